//! The names of the ways to an answer, and which of them a route took.

use std::fmt;

/// A method of counting, or of answering another question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// Areas and forced placements settled it.
    Pruning,
    /// The sweep for small boards.
    Quick,
    /// One sweep on the hashed table.
    Hashed,
    /// Half a sweep on the hashed table, joined with its own image.
    Folded,
    /// A tree of sweeps and joins.
    Tree,
    /// A tree in which open rooms get the packed table.
    TreeWithRooms,
    /// The packed table.
    Packed,
    /// One row, swept again and again.
    Strip,
    /// A proved linear recurrence.
    Recurrence,
    /// The reference backtracker.
    Backtracking,
    /// One sweep by the first uncovered cell, with no plan.
    Plain,
    /// Kasteleyn's determinant, for dominoes and lozenges.
    Determinant,
    /// A colouring showed that there is no cover.
    Colouring,
    /// Sets of pieces, carried along the graph of frontiers from both ends.
    PieceGraph,
    /// A search for one cover, or for a best packing.
    Search(Search),
    /// None yet: choosing takes long, or any stage of a search may settle it. Only an explanation has this.
    Undecided,
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pruning => "pruning",
            Self::Quick => "quick sweep",
            Self::Hashed => "hashed sweep",
            Self::Folded => "folded hashed sweep",
            Self::Tree => "join tree",
            Self::TreeWithRooms => "join tree with packed rooms",
            Self::Packed => "packed table",
            Self::Strip => "strip sweep",
            Self::Recurrence => "recurrence",
            Self::Backtracking => "backtracking",
            Self::Plain => "plain sweep",
            Self::Determinant => "determinant",
            Self::Colouring => "colouring",
            Self::PieceGraph => "piece graph",
            Self::Search(search) => return search.fmt(f),
            Self::Undecided => "no method chosen yet",
        })
    }
}

/// A method of finding a cover.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Search {
    /// Every placement was forced.
    Pruning,
    /// A complete search, by the fewest options first.
    Complete,
    /// The broken-profile DP, on its most promising states.
    Beam,
    /// A sweep that takes up tiles at a dead end.
    Repair,
    /// A matching, for tiles of two cells.
    Matching,
    /// Cutting the board into small rectangles.
    Cutting,
    /// Laying whatever fits first, for a packing that meets the bound by area.
    Greedy,
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pruning => "pruning",
            Self::Complete => "complete search",
            Self::Beam => "beam sweep",
            Self::Repair => "repairing sweep",
            Self::Matching => "matching",
            Self::Cutting => "cutting",
            Self::Greedy => "greedy packing",
        })
    }
}

/// An answer, and the way that a route took to it.
pub struct Taken<T> {
    pub answer: T,
    /// The method of the dearest part.
    pub method: Method,
    /// The methods that were tried and given up, each once.
    pub abandoned: Vec<Method>,
}

impl<T> Taken<T> {
    pub fn by(method: Method, answer: T) -> Self {
        Self { answer, method, abandoned: Vec::new() }
    }

    /// Notes that `methods` were given up before.
    pub fn after(mut self, methods: impl IntoIterator<Item = Method>) -> Self {
        let later = std::mem::take(&mut self.abandoned);
        for method in methods.into_iter().chain(later) {
            if !self.abandoned.contains(&method) {
                self.abandoned.push(method);
            }
        }
        self
    }

    pub fn map<U>(self, change: impl FnOnce(T) -> U) -> Taken<U> {
        Taken { answer: change(self.answer), method: self.method, abandoned: self.abandoned }
    }
}
