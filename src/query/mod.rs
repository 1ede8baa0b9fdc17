//! The questions that a [`Counter`](crate::Counter) answers. Each has a strategy chosen, and runs that.

mod batch;
mod count;
mod covers;
mod exact_cover;
mod pack;
mod report;
mod series;
mod solve;
mod subject;
mod verify;

pub use batch::{Answer, Feed};
pub use count::count;
pub use covers::Covers;
pub use exact_cover::Selection;
pub use pack::Packing;
pub use report::{Report, Route};
pub use series::Series;
pub use solve::{Solution, SolveOptions, Uniqueness};
pub use subject::Subject;
