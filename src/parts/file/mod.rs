//! The stored form of a part. Every later release must read each version as it was written.

mod version_1;

use super::digest::digest_of_json;
use super::error::PartError;
use super::part::{Job, Outcome, Part};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::Value;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::sync::Arc;

const FORMAT: &str = "boardcover part";
const VERSION: u64 = 2;

/// What every version has.
#[derive(Deserialize)]
struct Header {
    format: Option<Value>,
    version: Option<u64>,
}

/// The current version. Its checksum is taken of these keys in this order, so a tool may reformat the file.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<'a> {
    format: String,
    version: u64,
    fingerprint: String,
    part: usize,
    job: Arc<Job>,
    values: Cow<'a, BTreeMap<usize, Outcome>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    checksum: Option<String>,
}

impl Part {
    /// The text of its file: one line of JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("it has no keys but strings and numbers") + "\n"
    }

    /// Reads the text of a file, and checks it.
    ///
    /// # Errors
    /// A [`PartError`] that says what is wrong with it.
    pub fn from_json(text: &str) -> Result<Self, PartError> {
        let header: Header = serde_json::from_str(text).map_err(PartError::unreadable)?;
        if header.format.is_none_or(|format| format != FORMAT) {
            return Err(PartError::NotAPart("it does not name the format".into()));
        }
        let part = match header.version {
            Some(1) => version_1::read(text)?,
            Some(later) if later > VERSION => return Err(PartError::Version(later)),
            _ => read(text)?,
        };
        if (1..=part.job.parts).contains(&part.number) { Ok(part) } else { Err(PartError::Altered) }
    }
}

fn read(text: &str) -> Result<Part, PartError> {
    let mut stored: Stored = serde_json::from_str(text).map_err(|_| PartError::Altered)?;
    let checksum = stored.checksum.take();
    if checksum != Some(digest_of_json(&stored)) || stored.fingerprint != stored.job.fingerprint() {
        return Err(PartError::Altered);
    }
    let Stored { fingerprint, part: number, job, values, .. } = stored;
    Ok(Part { fingerprint, number, job, values: values.into_owned() })
}

impl Serialize for Part {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut stored = Stored {
            format: FORMAT.into(),
            version: VERSION,
            fingerprint: self.fingerprint.clone(),
            part: self.number,
            job: self.job.clone(),
            values: Cow::Borrowed(&self.values),
            checksum: None,
        };
        stored.checksum = Some(digest_of_json(&stored));
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Part {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::from_json(&Value::deserialize(deserializer)?.to_string()).map_err(serde::de::Error::custom)
    }
}
