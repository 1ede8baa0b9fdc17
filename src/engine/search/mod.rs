//! The engines that look for one cover, rather than counting them all.

mod beam;
mod complete;
mod matching;
mod repair;
#[cfg(test)]
mod tests;

pub use beam::{Allowance, Beam, Found, Goal, Track};
pub use complete::CompleteSearch;
pub use matching::Matching;
pub use repair::Repair;

/// What a search has come to.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Finding {
    /// The placements of a cover.
    Cover(Vec<u32>),
    /// It has proved that there is none.
    None,
    /// Its effort ran out.
    Undecided,
}
