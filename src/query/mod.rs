//! The questions that a [`Counter`](crate::Counter) answers. Each checks its options, has a route chosen, and runs that.

mod batch;
mod count;
mod covers;
mod exact_cover;
mod explain;
mod pack;
mod report;
mod series;
mod solve;

pub use batch::{Answer, Feed};
pub use count::count;
pub use covers::Covers;
pub use exact_cover::Selection;
pub use explain::{Explanation, Question};
pub use pack::Packing;
pub use report::Report;
pub use series::{Section, Series};
pub use solve::{Solution, Uniqueness};
