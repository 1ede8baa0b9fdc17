//! How each question is answered. A [`Chooser`] makes a route under a [`Policy`]. The route can be
//! outlined or run, and running it tells which way was [`Taken`].
//!
//! | Question | Route |
//! |---|---|
//! | A count, its parts, or a list of covers | `count/`: a tree of sums and products, with an engine at each leaf |
//! | One cover | `solve/`: stages that are tried in turn |
//! | The most tiles | `pack/`: the same |
//! | A series, a table or a recurrence | `series.rs`: one strip, or each board apart |
//! | A check of any of these | `check.rs`: stages that share nothing with the first route |
//! | Any of these on a judge's board | `small.rs`: kernels that need no problem built |

mod check;
mod count;
mod method;
mod options;
mod outline;
mod pack;
mod policy;
mod series;
mod small;
mod solve;
mod subject;

pub use check::{Claim, Route};
pub use count::{Choice, CountRoute, Unit};
pub use method::{Method, Search, Taken};
pub use options::{Engine, Options, Setting};
pub use outline::{Forecast, Outline};
pub use pack::PackRoute;
pub use policy::Policy;
pub use series::{RecurrenceRoute, SharedSweep};
pub use solve::{SolveRoute, Verdict};
pub use subject::Subject;

use crate::work::Work;

#[derive(Clone, Copy)]
pub struct Chooser<'a> {
    pub options: &'a Options,
    pub policy: Policy,
    pub work: &'a Work<'a>,
}

impl<'a> Chooser<'a> {
    /// Under the usual policy for the `options`.
    pub fn new(options: &'a Options, work: &'a Work<'a>) -> Self {
        Self { options, policy: Policy::new(options), work }
    }

    pub fn under(self, change: impl FnOnce(Policy) -> Policy) -> Self {
        Self { policy: change(self.policy), ..self }
    }
}
