//! Reads the part files of release 0.2.0.

use crate::number::Recipe;
use crate::parts::digest::digest_of_json;
use crate::parts::error::PartError;
use crate::parts::part::{Job, Outcome, Part, Run, StoredLayout};
use crate::route::Method;
use serde::Deserialize;
use serde_json::Value;
use std::collections::BTreeMap;
use std::num::NonZeroU64;

#[derive(Deserialize)]
struct Stored {
    part: usize,
    job: StoredJob,
    values: BTreeMap<usize, Outcome>,
}

#[derive(Deserialize)]
struct StoredJob {
    problem: String,
    parts: usize,
    modulus: Option<NonZeroU64>,
    by: bool,
    answers: Vec<(Method, Recipe)>,
    layout: Value,
}

pub fn read(text: &str) -> Result<Part, PartError> {
    let mut object: Value = text.parse().map_err(PartError::unreadable)?;
    let checksum = object.as_object_mut().and_then(|object| object.remove("checksum"));
    // Its digests are taken with the keys in order.
    object.sort_all_objects();
    if checksum.is_none_or(|it| it != digest_of_json(&object))
        || object["fingerprint"] != digest_of_json(&object["job"])
    {
        return Err(PartError::Altered);
    }
    let Stored { part: number, job, values } = serde_json::from_value(object).map_err(PartError::unreadable)?;
    let mut answers = Vec::new();
    job.answers.into_iter().for_each(|(method, recipe)| Run::extend(&mut answers, method, recipe));
    let StoredJob { problem, parts, modulus, by, layout, .. } = job;
    let job = Job { problem, parts, modulus, by, answers, layout: StoredLayout::new(layout) };
    Ok(Part { fingerprint: job.fingerprint(), number, job: job.into(), values })
}
