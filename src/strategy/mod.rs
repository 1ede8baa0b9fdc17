//! The route of a count, as a value: chosen in one place, and then explained, compared or run.

mod choose;
mod cut;
mod describe;
mod find;
mod open;
mod options;
mod pack;
mod race;
mod run;
mod second;
mod slices;
mod split;
mod symmetric;

pub use choose::{Choice, Chooser, Purpose};
pub use describe::{Explanation, Method};
pub use find::{Finder, Search};
pub use open::open_board;
pub use options::{Engine, Options};
pub use race::axes;
pub use split::Unit;

use crate::engine::Strip;
use crate::engine::determinant::Kasteleyn;
use crate::engine::recurrence::Lengths;
use crate::error::Error;
use crate::grid::Symmetry;
use crate::number::Counts;
use crate::plan::Plan;
use crate::problem::Proof;
use crate::rule::Puzzle;
use slices::Slice;

pub enum Strategy<'a> {
    Zero(Proof),
    /// A count that ended while the choice was being made, since that took less than a plan would.
    Finished(Finished),
    /// Regions that no placement links, beside the ids of the placements that are forced.
    Product {
        factors: Vec<Strategy<'a>>,
        forced: Vec<u32>,
    },
    /// A weighted sum and its divisor: Burnside's lemma, or the slices of a puzzle.
    Sum {
        terms: Vec<(u64, Strategy<'a>)>,
        divisor: u64,
    },
    /// A plan, and why it is not even tried, if it is hopeless.
    Plan(Box<Plan>, Option<Error>),
    /// A slice of a puzzle: on the piece graph, or by any strategy. Either is cut finer if it does not fit.
    PieceGraph(Slice<'a>),
    Slice(Box<Strategy<'a>>, Slice<'a>),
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

pub struct Finished {
    pub counts: Counts,
    pub method: Method,
    /// Tells its steps from those of any other sweep.
    pub steps: u64,
    pub cost: f64,
}
