//! Cuts a job into units, deals them to parts, and runs a part.

use super::file::{Job, Outcome, Part, digest};
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::grid::Motion;
use crate::number::Recipe;
use crate::query::Subject;
use crate::strategy::{Choice, Chooser, Method, Purpose, Unit};
use crate::work::Work;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

/// The most parts, if their number is left open, and the least nanoseconds of work for each.
const MOST_PARTS: usize = 256;
const LEAST_PART_COST: f64 = 1e6;
/// In a job of more subjects than this, those of up to this area are units without being planned.
const MANY_SUBJECTS: usize = 1000;
const SMALL_AREA: u128 = 100;
/// The nanoseconds that such a subject is taken to cost.
const SMALL_COST: f64 = 1e4;

/// A job, cut into parts. The cut is the same on every machine, whatever its budget and threads.
pub struct Split<'a> {
    counter: &'a Counter,
    subjects: &'a [Subject<'a>],
    pub(super) job: Job,
    pub(super) fingerprint: String,
    /// The cost of all subjects together, and the part of each unit.
    cost: f64,
    owners: Vec<usize>,
    /// For each subject, the first that has the same count.
    originals: Vec<usize>,
}

/// A job, cut into units.
struct Units {
    answers: Vec<(Method, Recipe)>,
    /// The cost of each unit that is worked out.
    costs: Vec<f64>,
    /// For each subject, those of them that give its values. A repeated subject has its original's.
    sources: Vec<Range<usize>>,
    /// The cost of all subjects, before they are cut.
    cost: f64,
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
        if self.verify || parts == Some(0) {
            let cause = "a count in parts has at least one, and no second route; to confirm it, count again with a modulus and --verify";
            return Err(Error::Unsupported(cause.into()));
        }
        let (work, options) = (self.work(1), &self.options);
        let originals = self.originals(subjects, &work);
        let Units { answers, costs, sources, cost } = self.units(subjects, &originals, &work)?;
        let worthwhile = (costs.iter().sum::<f64>() / LEAST_PART_COST) as usize;
        let parts = parts.unwrap_or(costs.len().min(worthwhile).clamp(1, MOST_PARTS));
        let dealt = deal(&costs, parts);
        let owners = Vec::from_iter(sources.into_iter().flatten().map(|unit| dealt[unit]));
        let rules = &options.rules;
        let tiles = Vec::from_iter(rules.tiles.tiles().iter().map(|tile| {
            (Vec::from_iter(tile.orientations().iter().map(ToString::to_string)), tile.copies().min, tile.copies().max)
        }));
        let settings =
            format!("{:?}", (rules.tiles.grid(), rules.wrap, rules.gaps, rules.tatami, &rules.by, options.distinct));
        let boards = Vec::from_iter(subjects.iter().map(|subject| format!("{subject:?}")));
        let problem = digest(&(env!("CARGO_PKG_VERSION"), tiles, settings, boards, &owners));
        let job = Job { problem, parts, modulus: options.modulus, by: rules.by.is_some(), answers, layout };
        Ok(Split { counter: self, subjects, fingerprint: digest(&job), job, cost, owners, originals })
    }

    fn units(&self, subjects: &[Subject], originals: &[usize], work: &Work) -> Result<Units> {
        let is_unplanned = |subject: &Subject| subjects.len() > MANY_SUBJECTS && subject.area() <= SMALL_AREA;
        let first_look = |(index, subject): (usize, &Subject)| {
            let is_skipped = is_unplanned(subject) || subjects.len() == 1 || originals[index] < index;
            let choice = if is_skipped { None } else { choose(self, *subject, work)?.ok() };
            Ok(choice.map_or((Method::Quick, SMALL_COST), |it| (it.strategy.method(), it.strategy.cost().min(1e30))))
        };
        let wholes = subjects.iter().enumerate().map(first_look).collect::<Result<Vec<_>>>()?;
        let cost = wholes.iter().map(|(_, cost)| cost).sum::<f64>();
        let (mut answers, mut costs, mut sources) =
            (Vec::<(Method, Recipe)>::new(), Vec::new(), Vec::<Range<usize>>::new());
        for (index, (subject, (method, own_cost))) in subjects.iter().zip(wholes).enumerate() {
            if originals[index] < index {
                answers.push(answers[originals[index]].clone());
                sources.push(sources[originals[index]].clone());
                continue;
            }
            let first = costs.len();
            // Only the few that may be cut up are planned again.
            let choice = if Unit::is_dear(own_cost, cost) { choose(self, *subject, work)?.ok() } else { None };
            if let Some(Choice { strategy, .. }) = &choice {
                let mut units = Vec::new();
                let recipe = strategy.split(self.options.modulus, cost.max(strategy.cost()), &mut units, work)?;
                answers.push((strategy.method(), recipe));
                costs.extend(units.iter().map(Unit::cost));
            } else {
                answers.push((method, Recipe::Value));
                costs.push(own_cost);
            }
            sources.push(first..costs.len());
        }
        Ok(Units { answers, costs, sources, cost })
    }

    /// For each subject, the first with the same count: itself, or the same rectangle turned.
    fn originals(&self, subjects: &[Subject], work: &Work) -> Vec<usize> {
        let (chooser, mut firsts) = (Chooser::new(&self.options, work), BTreeMap::new());
        let is_symmetric = subjects.len() > 1 && self.tile_set().images(Motion::TRANSPOSE).is_some();
        let original = |(index, subject): (usize, &Subject)| match subject {
            Subject::Open(sides @ [_, _]) if is_symmetric => {
                *firsts.entry(chooser.longest_first(sides).1).or_insert(index)
            }
            _ => index,
        };
        subjects.iter().enumerate().map(original).collect()
    }
}

/// The strategy, or a refusal that holds on every machine. Any other error ends the job.
fn choose<'a>(counter: &'a Counter, subject: Subject, work: &'a Work) -> Result<Result<Choice<'a>, String>> {
    match subject.choose(Chooser { purpose: Purpose::Split, ..Chooser::new(&counter.options, work) }) {
        Err(Error::Limit(cause)) => Ok(Err(cause)),
        choice => choice.map(Ok),
    }
}

/// Gives each unit, the dearest first, to the part that has the least so far.
fn deal(costs: &[f64], parts: usize) -> Vec<usize> {
    let (mut order, mut owners) = (Vec::from_iter(0..costs.len()), vec![0; costs.len()]);
    order.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]));
    // The bits of a positive float are in its own order.
    let mut loads = BinaryHeap::from_iter((1..=parts.min(costs.len())).map(|part| Reverse((0, part))));
    for unit in order {
        let Reverse((load, part)) = loads.pop().expect("there is a part");
        owners[unit] = part;
        loads.push(Reverse(((f64::from_bits(load) + costs[unit] + 1.0).to_bits(), part)));
    }
    owners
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
            return Err(Error::Unsupported(format!("there is no part {number} of {}", self.parts())));
        }
        let (mut values, mut first, mut done) = (BTreeMap::new(), 0, BTreeMap::new());
        for (index, (subject, (_, recipe))) in self.subjects.iter().zip(&self.job.answers).enumerate() {
            let own = Vec::from_iter((0..recipe.units()).filter(|unit| self.owners[first + unit] == number));
            if !own.is_empty() {
                if self.originals[index] == index {
                    done.insert(index, self.run_units(*subject, recipe, &own, &self.counter.work(index as u64 + 1))?);
                }
                values.extend(own.iter().map(|unit| first + unit).zip(done[&self.originals[index]].iter().cloned()));
            }
            first += recipe.units();
        }
        Ok(Part { fingerprint: self.fingerprint.clone(), part: number, job: self.job.clone(), values })
    }

    fn run_units(&self, subject: Subject, recipe: &Recipe, wanted: &[usize], work: &Work) -> Result<Vec<Outcome>> {
        let (choice, modulus) = match choose(self.counter, subject, work)? {
            Ok(choice) => (choice, self.counter.options.modulus),
            Err(cause) => return Ok(vec![Outcome::Refused(cause); wanted.len()]),
        };
        let (strategy, mut units) = (&choice.strategy, Vec::new());
        if *recipe == Recipe::Value {
            units.push(Unit::Whole(strategy, modulus));
        } else if strategy.split(modulus, self.cost.max(strategy.cost()), &mut units, work)? != *recipe {
            return Err(Error::Mismatch("the count was planned in two ways".into()));
        }
        work.pool.map(wanted.iter().all(|&unit| units[unit].is_light()), wanted.iter(), |&unit| {
            match units[unit].run(work) {
                Ok(counts) => Ok(Outcome::Counts(counts.terms().iter().map(ToString::to_string).collect())),
                Err(error @ (Error::Memory { .. } | Error::Limit(_))) => Ok(Outcome::Refused(error.to_string())),
                Err(error) => Err(error),
            }
        })
    }
}
