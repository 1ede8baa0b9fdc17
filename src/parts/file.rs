//! The stored form of a part. Every later release must read version 1 as it is written here.

use crate::number::Recipe;
use crate::strategy::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use sha2::{Digest, Sha256};
use std::collections::BTreeMap;
use std::num::NonZeroU64;

const FORMAT: &str = "boardcover part";
const VERSION: u64 = 1;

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

/// What all parts of a job have in common.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Job {
    /// A digest of the boards, the rules, and which part has which units.
    pub problem: String,
    pub parts: usize,
    pub modulus: Option<NonZeroU64>,
    /// Whether covers are counted by some tiles.
    pub by: bool,
    /// For each answer, its method and how the next units make it.
    pub answers: Vec<(Method, Recipe)>,
    pub layout: Value,
}

/// The value of a unit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Outcome {
    /// In decimal, for each number of tallied tiles.
    Counts(Vec<String>),
    /// Why it was past a limit.
    Refused(String),
}

/// One finished part of a job.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub(super) fingerprint: String,
    pub(super) part: usize,
    pub(super) job: Job,
    pub(super) values: BTreeMap<usize, Outcome>,
}

/// The SHA-256 of a value's compact JSON, with the keys of its objects in order.
pub(super) fn digest(value: &impl Serialize) -> String {
    let mut value = serde_json::to_value(value).expect("it has no keys but strings and numbers");
    value.sort_all_objects();
    Sha256::digest(value.to_string()).iter().map(|byte| format!("{byte:02x}")).collect()
}

impl Part {
    /// Its number, from 1.
    pub fn number(&self) -> usize {
        self.part
    }

    /// What was given to [`Counter::split`](crate::Counter::split) to say how the answers are written.
    pub fn layout(&self) -> &Value {
        &self.job.layout
    }

    /// Why a unit of it was past a limit, if one was.
    pub fn refusal(&self) -> Option<&str> {
        self.values
            .values()
            .find_map(|outcome| if let Outcome::Refused(cause) = outcome { Some(&**cause) } else { None })
    }

    /// The text of its file: one line of JSON.
    pub fn to_json(&self) -> String {
        let mut object = serde_json::to_value(self).expect("it has no keys but strings and numbers");
        (object["format"], object["version"]) = (FORMAT.into(), VERSION.into());
        object["checksum"] = digest(&object).into();
        format!("{object}\n")
    }

    /// Reads the text of a file, and checks it.
    ///
    /// # Errors
    /// A [`PartError`] that says what is wrong with it.
    pub fn from_json(text: &str) -> Result<Self, PartError> {
        let unreadable = |error: serde_json::Error| {
            if error.is_eof() { PartError::CutShort } else { PartError::NotAPart(error.to_string()) }
        };
        let mut object: serde_json::Map<String, Value> = serde_json::from_str(text).map_err(unreadable)?;
        if object.get("format").is_none_or(|format| format != FORMAT) {
            return Err(PartError::NotAPart("it does not name the format".into()));
        } else if let Some(version) = object.get("version").and_then(Value::as_u64).filter(|&version| version > VERSION)
        {
            return Err(PartError::Version(version));
        } else if object.remove("checksum").is_none_or(|checksum| checksum != digest(&object)) {
            return Err(PartError::Altered);
        }
        let is_of_its_job =
            object.get("job").zip(object.get("fingerprint")).is_some_and(|(job, it)| *it == digest(job));
        let part: Self = serde_json::from_value(object.into()).map_err(unreadable)?;
        (is_of_its_job && (1..=part.job.parts).contains(&part.part)).then_some(part).ok_or(PartError::Altered)
    }
}
