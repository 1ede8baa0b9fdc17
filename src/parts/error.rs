//! Why parts cannot be read or merged.

/// Why parts cannot be merged.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PartError {
    /// The text ends too soon.
    #[error("it is cut short")]
    CutShort,
    /// The text is something else.
    #[error("it is not a part file: {0}")]
    NotAPart(String),
    /// It is in a format of a later release.
    #[error("it has format version {0}, which needs a later boardcover")]
    Version(u64),
    /// Its checksum does not match.
    #[error("it has been altered: its checksum does not match")]
    Altered,
    /// The part at this place in the list belongs to another job than the others.
    #[error("it is from another count, or from another split of it")]
    Foreign(usize),
    /// The part at this place in the list repeats an earlier one, with other values.
    #[error("it repeats an earlier part, with other values")]
    Conflicting(usize),
    /// These parts, of so many, are not there.
    #[error("missing, of {of} parts: {}", Vec::from_iter(.missing.iter().map(usize::to_string)).join(", "))]
    Missing {
        /// Their numbers, from 1; of very many, the first hundred.
        missing: Vec<usize>,
        /// The number of all parts.
        of: usize,
    },
}

impl PartError {
    pub(super) fn unreadable(error: serde_json::Error) -> Self {
        if error.is_eof() { Self::CutShort } else { Self::NotAPart(error.to_string()) }
    }
}
