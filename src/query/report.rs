//! A count, and how it was found.

use crate::number::{Count, Counts, Modulus, reduce};
use crate::problem::Proof;
use crate::route::{Method, Options, Route};
use std::fmt;

/// A count, and how it was found.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The number of covers.
    pub count: Count,
    /// The method used on the hardest region.
    pub method: Method,
    /// The methods that were tried first, and did not fit.
    pub abandoned: Vec<Method>,
    /// The route that confirmed the count, if it was verified.
    pub confirmed_by: Option<Route>,
    /// Under [`Counter::by`](crate::Counter::by), the counts with 0, 1, 2, … of those tiles, up to
    /// the last that is not zero. There is at least one.
    pub counts: Option<Vec<Count>>,
    /// Why there is no cover, if a proof spared the count.
    pub proof: Option<Box<Proof>>,
}

impl Report {
    #[inline]
    pub(crate) fn plain(count: Count, method: Method) -> Self {
        Self { count, method, abandoned: Vec::new(), confirmed_by: None, counts: None, proof: None }
    }

    pub(crate) fn new(counts: &Counts, method: Method, options: &Options) -> Self {
        Self::of(counts, method, options.modulus, options.rules.has_tally())
    }

    pub(crate) fn of(counts: &Counts, method: Method, modulus: Modulus, is_by: bool) -> Self {
        let terms = counts.terms().iter().cloned().map(Count).chain(counts.is_zero().then(Count::default));
        let count = Count(reduce(counts.total(), modulus));
        Self { counts: is_by.then(|| terms.collect()), ..Self::plain(count, method) }
    }
}

/// The count, or under [`Counter::by`](crate::Counter::by) the counts, split by commas.
impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.counts {
            Some(counts) => f.write_str(&Vec::from_iter(counts.iter().map(Count::to_string)).join(",")),
            None => self.count.fmt(f),
        }
    }
}
