//! Why a count was not given.

use bytesize::ByteSize;

/// The result of counting or listing covers.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a count was not given. A count of zero is an answer, never an error.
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
    Limit(String),
    /// The options have no meaning together, or not for this board.
    #[error("{0}")]
    Unsupported(String),
    /// The second route of a verified count disagreed.
    #[error("verification failed: {0}")]
    Mismatch(String),
    /// No second route fits the limits, so the count could not be verified.
    #[error("verification failed: {0}")]
    Unverified(String),
    /// The [`Monitor`](crate::Monitor) asked for a stop.
    #[error("the count was cancelled")]
    Cancelled,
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
