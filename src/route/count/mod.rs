//! The route of a count, as a tree: chosen, and then outlined, compared, split or run.

mod choose;
mod describe;
mod open;
mod race;
mod run;
mod slices;
mod split;
mod symmetric;

pub use choose::SHARED_ITEMS;
pub use split::Unit;

use super::Method;
use crate::engine::Strip;
use crate::engine::determinant::Kasteleyn;
use crate::engine::recurrence::Lengths;
use crate::error::Error;
use crate::grid::Symmetry;
use crate::number::Counts;
use crate::plan::{Line, Plan};
use crate::problem::{Problem, Proof};
use crate::rule::Puzzle;
use crate::work::Lease;
use slices::Slice;

pub enum CountRoute<'a> {
    Zero(Proof),
    /// A count that ended while the choice was being made, since that took less than a plan would.
    Finished(Finished),
    /// Regions that no placement links, beside the ids of the placements that are forced.
    Product {
        factors: Vec<CountRoute<'a>>,
        forced: Vec<u32>,
    },
    /// A weighted sum and its divisor: Burnside's lemma, or the slices of a puzzle.
    Sum {
        terms: Vec<Term<'a>>,
        divisor: u64,
    },
    Plan(Box<Plan>),
    /// A plan that is not even tried, and why it is hopeless.
    Refused(Box<Plan>, Error),
    /// The plain sweep along a line, however long that takes.
    Sweep(Box<Problem>, Line),
    /// A slice of a puzzle on the piece graph.
    PieceGraph(Slice<'a>),
    /// A route for a slice. If that does not fit, the slice is cut finer.
    OrFiner(Box<CountRoute<'a>>, Slice<'a>),
    Determinant(Box<Kasteleyn>),
    /// So many rows of a strip.
    Strip(Box<Strip<'a>>, u64),
    /// Term `n` of the recurrence of a strip with so many `states`.
    Recurrence {
        strip: Box<Strip<'a>>,
        lengths: Lengths,
        states: usize,
        n: u64,
    },
    Reference(Box<Puzzle<'a>>, Vec<Symmetry>),
}

pub struct Term<'a> {
    pub weight: u64,
    pub route: CountRoute<'a>,
}

pub struct Finished {
    pub counts: Counts,
    pub method: Method,
    /// Tells its steps from those of any other sweep.
    pub steps: u64,
    pub cost: f64,
}

/// A route, with what it rests on.
pub struct Choice<'a> {
    pub route: CountRoute<'a>,
    /// Under a reversible policy, the problem that the ids of placements refer to.
    pub problem: Option<Problem>,
    pub lease: Lease<'a>,
}
