//! Why a question was not answered.

use bytesize::ByteSize;

/// The result of a question.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a question was not answered. A count of zero is an answer, never an error.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The tables do not fit the memory budget.
    #[error("{}", shortfall(*.needed, *.budget))]
    Memory {
        /// The bytes that were known or estimated to be needed; `u64::MAX` stands for more.
        needed: u64,
        /// The bytes allowed.
        budget: u64,
    },
    /// The job is past one of the stated limits.
    #[error("{0}")]
    Limit(Excess),
    /// The options have no meaning together, or not for this board.
    #[error("{0}")]
    Unsupported(Misuse),
    /// A second route disagreed, or a cover or a proof failed its check.
    #[error("verification failed: {0}")]
    Mismatch(String),
    /// No second route fits the limits, so the answer could not be verified.
    #[error("verification failed: {0}")]
    Unverified(String),
    /// The [`Monitor`](crate::Monitor) asked for a stop.
    #[error("the count was cancelled")]
    Cancelled,
    /// The [time limit](crate::Counter::time_limit) passed.
    #[error("the time limit passed")]
    Deadline,
}

/// Which limit a job is past.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Excess {
    /// The size of a board, in memory or in its file.
    #[error("{0}")]
    Board(String),
    /// The tiles of a family such as `squares`, or their placements.
    #[error("{0}")]
    Tiles(String),
    /// The entries that a table can number.
    #[error("{0}")]
    Table(&'static str),
    /// The rows of a strip.
    #[error("{0}")]
    Rows(String),
    /// The states behind a recurrence.
    #[error("a recurrence may rest on {0} states, and this strip has more")]
    RecurrenceStates(usize),
    /// The length of an exact count.
    #[error("{0}")]
    Digits(String),
    /// The width of a board that is swept for its best packing.
    #[error("no packing was found that meets a bound, and the board is too wide to sweep")]
    PackingWidth,
    /// A limit that one part of a job met, in the words of its file.
    #[error("{0}")]
    InPart(String),
}

/// What has no meaning.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Misuse {
    /// An option is set that does not apply to the question.
    #[error("the option `{option}` does not apply to {question}")]
    Inapplicable {
        /// Its name, as the command has it.
        option: &'static str,
        /// What was asked, in words.
        question: &'static str,
    },
    /// A rule does not suit the grid, the board, the tiles or the question.
    #[error("{0}")]
    Rule(&'static str),
    /// A forced engine cannot take the problem.
    #[error("{0}")]
    Engine(&'static str),
    /// There is no such board, or no such series of boards.
    #[error("{0}")]
    Board(String),
    /// The tiles do not suit the board or the question.
    #[error("{0}")]
    Tiles(String),
    /// A tile that is drawn on the board cannot be laid.
    #[error("at row {row}, column {column}, {cause}")]
    Misplaced {
        /// The row of its first cell.
        row: usize,
        /// The column of that.
        column: usize,
        /// Why not.
        cause: String,
    },
    /// An exact-cover problem cannot have this item, or not in this place.
    #[error("the item {name:?} {cause}")]
    Item {
        /// Its name.
        name: String,
        /// Why not.
        cause: &'static str,
    },
    /// There is no such part of a job.
    #[error("there is no part {number} of {parts}")]
    Part {
        /// The number that was asked for.
        number: usize,
        /// The number of all parts.
        parts: usize,
    },
}

impl Error {
    pub(crate) fn inapplicable(option: &'static str, question: &'static str) -> Self {
        Self::Unsupported(Misuse::Inapplicable { option, question })
    }

    /// Whether a larger machine, or another route, might not meet it.
    pub(crate) fn is_shortage(&self) -> bool {
        matches!(self, Self::Memory { .. } | Self::Limit(_))
    }

    /// Whether the work was stopped from outside.
    pub(crate) fn is_interruption(&self) -> bool {
        matches!(self, Self::Cancelled | Self::Deadline)
    }
}

fn shortfall(needed: u64, budget: u64) -> String {
    let shown = |bytes| ByteSize(bytes).display().si();
    match needed {
        u64::MAX => format!("by an estimate, it needs far more memory than the budget of {}", shown(budget)),
        // A table that meets the budget tells nothing of how far it would have grown.
        _ if needed / 2 <= budget => format!("it needs more memory than the budget of {}", shown(budget)),
        _ => format!("it needs an estimated {} of memory, and the budget is {}", shown(needed), shown(budget)),
    }
}

#[test]
fn a_refusal_gives_a_need_only_as_an_estimate() {
    let message = |needed| Error::Memory { needed, budget: 100_000_000 }.to_string();
    assert_eq!(message(100_000_001), "it needs more memory than the budget of 100.0 MB");
    assert_eq!(message(5_900_000_000), "it needs an estimated 5.9 GB of memory, and the budget is 100.0 MB");
    assert!(!message(u64::MAX).contains("EB"));
}
