//! What a route gives: a count for each number of the tiles that covers are counted by.

use super::{Modulus, reduce};
use dashu_int::UBig;

/// The covers with 0, 1, 2, … tallied tiles, up to the last that is not zero. Where no tile is
/// tallied there is at most one entry.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Counts(Vec<UBig>);

impl Counts {
    pub fn add(&mut self, tally: usize, ways: UBig) {
        if !ways.is_zero() {
            self.0.resize(self.0.len().max(tally + 1), UBig::ZERO);
            self.0[tally] += ways;
        }
    }

    pub fn terms(&self) -> &[UBig] {
        &self.0
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn total(&self) -> UBig {
        self.0.iter().sum()
    }

    pub fn map(self, change: impl FnMut(UBig) -> UBig) -> Self {
        self.0.into_iter().map(change).collect()
    }

    pub fn reduced(self, modulus: Modulus) -> Self {
        if modulus.is_some() { self.map(|ways| reduce(ways, modulus)) } else { self }
    }

    pub fn plus(mut self, other: Self) -> Self {
        other.0.into_iter().enumerate().for_each(|(tally, ways)| self.add(tally, ways));
        self
    }
}

impl From<UBig> for Counts {
    fn from(count: UBig) -> Self {
        Self::from_iter([count])
    }
}

impl FromIterator<UBig> for Counts {
    fn from_iter<I: IntoIterator<Item = UBig>>(terms: I) -> Self {
        let mut terms = Vec::from_iter(terms);
        terms.truncate(terms.iter().rposition(|term| !term.is_zero()).map_or(0, |last| last + 1));
        Self(terms)
    }
}

/// The terms, split by commas.
impl std::fmt::Display for Counts {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let terms = Vec::from_iter(self.0.iter().map(UBig::to_string));
        f.write_str(&if terms.is_empty() { "0".into() } else { terms.join(",") })
    }
}
