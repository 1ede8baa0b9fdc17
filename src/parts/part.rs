//! A job, and one finished part of it.

use super::digest::digest_of_json;
use crate::number::{Recipe, decimal};
use crate::route::Method;
use serde::{Deserialize, Serialize};
use serde_json::Value;
use std::collections::BTreeMap;
use std::num::NonZeroU64;
use std::sync::{Arc, OnceLock};

/// What all parts of a job have in common. Part files store this, so its form is fixed.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Job {
    /// A digest of the boards, the rules, and which part has which units.
    pub problem: String,
    pub parts: usize,
    #[serde(with = "decimal::optional")]
    pub modulus: Option<NonZeroU64>,
    /// Whether covers are counted by some tiles.
    pub by: bool,
    pub answers: Vec<Run>,
    pub layout: StoredLayout,
}

/// So many answers in a row that have one method, and are made alike of the next units.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Run {
    pub times: usize,
    pub method: Method,
    pub recipe: Recipe,
}

/// A JSON value as text, in which no tool rounds a number.
#[derive(Debug, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct StoredLayout {
    text: String,
    #[serde(skip)]
    value: OnceLock<Value>,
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

/// One finished part of a job. It is serialized as its file.
#[derive(Clone, Debug, PartialEq)]
pub struct Part {
    pub(super) fingerprint: String,
    pub(super) number: usize,
    pub(super) job: Arc<Job>,
    pub(super) values: BTreeMap<usize, Outcome>,
}

impl Job {
    pub fn fingerprint(&self) -> String {
        digest_of_json(self)
    }

    /// The run of each answer, in order.
    pub fn each_answer(&self) -> impl Iterator<Item = &Run> {
        self.answers.iter().flat_map(|run| std::iter::repeat_n(run, run.times))
    }
}

impl Run {
    /// Appends an answer. Only those that take units are joined, so the units bound the length of a run.
    pub fn extend(runs: &mut Vec<Self>, method: Method, recipe: Recipe) {
        match runs.last_mut() {
            Some(last) if last.method == method && last.recipe == recipe && recipe.units() > 0 => last.times += 1,
            _ => runs.push(Self { times: 1, method, recipe }),
        }
    }
}

impl StoredLayout {
    pub fn new(mut value: Value) -> Self {
        value.sort_all_objects();
        Self { text: value.to_string(), value: OnceLock::new() }
    }

    pub fn bytes(&self) -> usize {
        self.text.len()
    }
}

impl PartialEq for StoredLayout {
    fn eq(&self, other: &Self) -> bool {
        self.text == other.text
    }
}

impl Part {
    /// Its number, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// What was given to [`Counter::split`](crate::Counter::split) to say how the answers are written.
    pub fn layout(&self) -> &Value {
        let StoredLayout { text, value } = &self.job.layout;
        value.get_or_init(|| text.parse().unwrap_or_default())
    }

    /// Why a unit of it was past a limit, if one was.
    pub fn refusal(&self) -> Option<&str> {
        self.values.values().find_map(|outcome| match outcome {
            Outcome::Refused(cause) => Some(cause.as_str()),
            Outcome::Counts(_) => None,
        })
    }
}
