//! Cuts a job into units, and deals them to parts. Nothing here depends on the budget or the threads.

use super::part::Run;
use crate::counter::Counter;
use crate::error::{Error, Result};
use crate::grid::Motion;
use crate::number::Recipe;
use crate::route::{Choice, Chooser, Method, Policy, Subject, Unit};
use crate::work::Work;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap};
use std::ops::Range;

/// In a job of more subjects than this, those of up to this area are units without being planned.
const MANY_SUBJECTS: usize = 1000;
const SMALL_AREA: u128 = 100;
/// The nanoseconds that such a subject is taken to cost, and one that the quick sweep counts.
const SMALL_COST: f64 = 1e5;
const QUICK_COST: f64 = 300.0;
/// The subjects that a thread takes at a time for the quick sweep.
const BUNDLE: usize = 512;
/// About the bytes for each subject, while its job is cut, run and merged.
const SUBJECT_BYTES: u64 = 400;

/// Where the values of a subject's units come from.
#[derive(Clone, Copy, PartialEq)]
pub enum Origin {
    /// It is counted when its part runs.
    Own,
    /// The quick sweep has this count already.
    Known(u64),
    /// An earlier subject has the same count.
    Repeat(usize),
}

pub struct Units {
    pub answers: Vec<Run>,
    pub origins: Vec<Origin>,
    /// The cost of all subjects, before they are cut.
    pub whole_cost: f64,
    /// The cost of each unit that is worked out.
    costs: Vec<f64>,
    /// For each subject, those of them that give its values.
    sources: Vec<Range<usize>>,
}

/// A subject before it is cut.
#[derive(Clone, Copy)]
struct Whole {
    method: Method,
    cost: f64,
}

impl Units {
    pub fn new(counter: &Counter, subjects: &[Subject], work: &Work) -> Result<Self> {
        work.budget.check_room(SUBJECT_BYTES * subjects.len() as u64)?;
        let origins = origins(counter, subjects, work)?;
        // The last boards of a series are the largest, so a job that cannot be planned is refused at once.
        let looks = subjects.iter().zip(&origins).rev().map(|(&subject, origin)| match origin {
            Origin::Known(_) => Ok(Whole { method: Method::Quick, cost: QUICK_COST }),
            Origin::Own if subjects.len() > 1 && !is_unplanned(subject, subjects) => first_look(counter, subject, work),
            _ => Ok(Whole::SMALL),
        });
        let mut wholes = looks.collect::<Result<Vec<_>>>()?;
        wholes.reverse();
        let whole_cost = wholes.iter().map(|whole| whole.cost).sum();

        let (mut costs, mut sources) = (Vec::new(), Vec::<Range<usize>>::new());
        let mut answers = Vec::<(Method, Recipe)>::new();
        for ((&subject, &origin), whole) in subjects.iter().zip(&origins).zip(wholes) {
            if let Origin::Repeat(original) = origin {
                answers.push(answers[original].clone());
                sources.push(sources[original].clone());
                continue;
            }
            let first = costs.len();
            // Only the few that may be cut up are planned again.
            let may_be_cut = origin == Origin::Own && Unit::is_dear(whole.cost, whole_cost);
            if may_be_cut && let Ok(Choice { route, .. }) = &choose(&*counter.for_subject(subject)?, subject, work)? {
                let (mut units, job_cost) = (Vec::new(), route.cost().max(whole_cost));
                answers.push((route.method(), route.split(counter.options.modulus, job_cost, &mut units, work)?));
                costs.extend(units.iter().map(Unit::cost));
            } else {
                answers.push((whole.method, Recipe::Value));
                costs.push(whole.cost);
            }
            sources.push(first..costs.len());
        }
        let mut runs = Vec::new();
        answers.into_iter().for_each(|(method, recipe)| Run::extend(&mut runs, method, recipe));
        Ok(Self { answers: runs, origins, whole_cost, costs, sources })
    }

    /// The most parts that each get a unit, and `least_cost` on average.
    pub fn useful_parts(&self, least_cost: f64) -> usize {
        self.costs.len().min((self.costs.iter().sum::<f64>() / least_cost) as usize)
    }

    /// The part of each unit of each subject. Each unit, the dearest first, goes to the part that has the least so far.
    pub fn deal(&self, parts: usize) -> Vec<usize> {
        let costs = &self.costs;
        let (mut order, mut owners) = (Vec::from_iter(0..costs.len()), vec![0; costs.len()]);
        order.sort_by(|&a, &b| costs[b].total_cmp(&costs[a]));
        // The bits of a positive float are in its own order.
        let mut loads = BinaryHeap::from_iter((1..=parts.min(costs.len())).map(|part| Reverse((0, part))));
        for unit in order {
            let Reverse((load, part)) = loads.pop().expect("there is a part");
            owners[unit] = part;
            loads.push(Reverse(((f64::from_bits(load) + costs[unit] + 1.0).to_bits(), part)));
        }
        self.sources.iter().cloned().flatten().map(|unit| owners[unit]).collect()
    }
}

impl Whole {
    const SMALL: Self = Self { method: Method::Quick, cost: SMALL_COST };
}

fn is_unplanned(subject: Subject, all: &[Subject]) -> bool {
    all.len() > MANY_SUBJECTS && subject.area() <= SMALL_AREA
}

fn first_look(counter: &Counter, subject: Subject, work: &Work) -> Result<Whole> {
    work.advance(0.0)?;
    Ok(match &choose(&*counter.for_subject(subject)?, subject, work)? {
        Ok(Choice { route, .. }) => Whole { method: route.method(), cost: route.cost().min(1e30) },
        Err(_) => Whole::SMALL,
    })
}

fn origins(counter: &Counter, subjects: &[Subject], work: &Work) -> Result<Vec<Origin>> {
    let quick = |subject: &Subject| match subject {
        Subject::Board(board) => counter.options.quick_count(board).map_or(Origin::Own, Origin::Known),
        _ => Origin::Own,
    };
    let bundle = |subjects: &[Subject]| work.advance(0.0).map(|()| Vec::from_iter(subjects.iter().map(quick)));
    let mut origins = work.pool.map(true, subjects.chunks(BUNDLE), bundle)?.concat();

    // A rectangle and the same one turned have one count.
    if subjects.len() > 1 && counter.tile_set().images(Motion::TRANSPOSE).is_some() {
        let (chooser, mut firsts) = (Chooser::new(&counter.options, work), BTreeMap::new());
        for (index, subject) in subjects.iter().enumerate() {
            if let Subject::Open(sides @ [_, _]) = subject {
                let first = *firsts.entry(chooser.longest_first(sides).1).or_insert(index);
                if first < index {
                    origins[index] = Origin::Repeat(first);
                }
            }
        }
    }
    Ok(origins)
}

/// The route, or a refusal that holds on every machine. Any other error ends the job.
/// The `counter` must be that of [`Counter::for_subject`].
pub fn choose<'a>(counter: &'a Counter, subject: Subject, work: &'a Work) -> Result<Result<Choice<'a>, String>> {
    match Chooser::new(&counter.options, work).under(Policy::in_parts).count(subject) {
        Err(Error::Limit(cause)) => Ok(Err(cause.to_string())),
        choice => choice.map(Ok),
    }
}
