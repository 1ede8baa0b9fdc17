//! A job in parts, and how one of them is run.

use super::part::{Job, Outcome, Part, StoredLayout};
use super::units::{Origin, Units, choose};
use crate::counter::Counter;
use crate::error::{Error, Misuse, Result};
use crate::number::Recipe;
use crate::route::{Setting, Subject, Unit};
use std::sync::Arc;

/// The most parts, if their number is left open.
const MOST_PARTS: usize = 256;
/// The least nanoseconds of work that are worth a file, and a byte of the job that each file repeats.
const FILE_COST: f64 = 5e6;
const BYTE_COST: f64 = 100.0;

/// A job, cut into parts. The cut is the same on every machine, whatever its budget and threads.
pub struct Split<'a> {
    pub(super) counter: &'a Counter,
    subjects: &'a [Subject<'a>],
    pub(super) job: Arc<Job>,
    pub(super) fingerprint: String,
    /// The cost of all subjects together.
    cost: f64,
    /// The part of each unit.
    owners: Vec<usize>,
    origins: Vec<Origin>,
}

impl Counter {
    /// Cuts the counts of `subjects` into so many `parts`, or into as many as are of use. Each part
    /// carries `layout`, for whoever writes the merged answers.
    ///
    /// # Errors
    /// [`Error::Unsupported`] with [`Counter::verify`] or with no parts, and [`Error::Memory`] if even
    /// planning does not fit.
    pub fn split<'a>(
        &'a self,
        subjects: &'a [Subject<'a>],
        parts: Option<usize>,
        layout: serde_json::Value,
    ) -> Result<Split<'a>> {
        let question = "a count in parts; to confirm that, count again with a modulus";
        self.options.check(question, &[Setting::Modulus, Setting::Tally, Setting::Engine, Setting::Distinct])?;
        if parts == Some(0) {
            return Err(Error::Unsupported(Misuse::Part { number: 1, parts: 0 }));
        }
        let layout = StoredLayout::new(layout);
        let units = Units::new(self, subjects, &self.work())?;
        let least_cost = FILE_COST + BYTE_COST * layout.bytes() as f64;
        let parts = parts.unwrap_or_else(|| units.useful_parts(least_cost).clamp(1, MOST_PARTS));
        let owners = units.deal(parts);
        let Units { answers, origins, whole_cost: cost, .. } = units;
        let problem = self.problem_digest(subjects, &owners)?;
        let by = self.options.rules.has_tally();
        let job = Job { problem, parts, modulus: self.options.modulus, by, answers, layout };
        Ok(Split { counter: self, subjects, fingerprint: job.fingerprint(), job: job.into(), cost, owners, origins })
    }
}

impl Split<'_> {
    /// The number of parts.
    pub fn parts(&self) -> usize {
        self.job.parts
    }

    /// Works out part `number`, from 1. A unit that is past a limit is recorded as that.
    ///
    /// # Errors
    /// [`Error::Cancelled`], [`Error::Memory`] if planning does not fit, and [`Error::Unsupported`]
    /// if there is no such part.
    pub fn run(&self, number: usize) -> Result<Part> {
        if !(1..=self.parts()).contains(&number) {
            return Err(Error::Unsupported(Misuse::Part { number, parts: self.parts() }));
        }
        let mut values = Vec::<(usize, Outcome)>::new();
        // For each subject, the place of its first value in `values`.
        let mut places = Vec::with_capacity(self.subjects.len());
        let (mut first_unit, mut own) = (0, Vec::new());
        for (index, answer) in self.job.each_answer().enumerate() {
            let units = answer.recipe.units();
            own.clear();
            own.extend((0..units).filter(|unit| self.owners[first_unit + unit] == number));
            places.push(values.len());
            let outcomes = match self.origins[index] {
                _ if own.is_empty() => Vec::new(),
                Origin::Own => self.run_units(index, &answer.recipe, &own)?,
                Origin::Known(count) => vec![Outcome::Counts(vec![count.to_string()])],
                Origin::Repeat(original) => {
                    values[places[original]..][..own.len()].iter().map(|(_, outcome)| outcome.clone()).collect()
                }
            };
            values.extend(own.iter().map(|unit| first_unit + unit).zip(outcomes));
            first_unit += units;
        }
        let values = values.into_iter().collect();
        Ok(Part { fingerprint: self.fingerprint.clone(), number, job: self.job.clone(), values })
    }

    fn run_units(&self, index: usize, recipe: &Recipe, wanted: &[usize]) -> Result<Vec<Outcome>> {
        let subject = self.subjects[index];
        let mut counter = self.counter.for_subject(subject)?.into_owned();
        counter.earlier_cases = index as u64;
        let work = &counter.work();
        work.advance(0.0)?;
        let choice = match choose(&counter, subject, work)? {
            Ok(choice) => choice,
            Err(cause) => return Ok(vec![Outcome::Refused(cause); wanted.len()]),
        };
        let (route, modulus, mut units) = (&choice.route, counter.options.modulus, Vec::new());
        if *recipe == Recipe::Value {
            units.push(Unit::Whole(route, modulus));
        } else if route.split(modulus, self.cost.max(route.cost()), &mut units, work)? != *recipe {
            return Err(Error::Mismatch("the count was planned in two ways".into()));
        }
        work.pool.map(wanted.iter().all(|&unit| units[unit].is_light()), wanted.iter(), |&unit| {
            match units[unit].run(work) {
                Ok(counts) => Ok(Outcome::Counts(counts.terms().iter().map(ToString::to_string).collect())),
                Err(error) if error.is_shortage() => Ok(Outcome::Refused(error.to_string())),
                Err(error) => Err(error),
            }
        })
    }
}
