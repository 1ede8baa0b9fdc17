//! Linear recurrences of strips: finding them, proving them, and their far terms.

mod berlekamp;
mod far_term;
mod formula;
mod proof;

pub use far_term::check_length;
pub use formula::Recurrence;
pub use proof::{Lengths, MAX_STATES};
