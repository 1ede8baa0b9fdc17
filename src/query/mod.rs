//! The questions that a [`Counter`](crate::Counter) answers. Each has a strategy chosen, and runs that.

mod batch;
mod count;
mod covers;
mod report;
mod series;
mod subject;
mod verify;

pub use batch::{Answer, Feed};
pub use count::count;
pub use covers::Covers;
pub use report::{Report, Route};
pub use series::Series;
pub use subject::Subject;
