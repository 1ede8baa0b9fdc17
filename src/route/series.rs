//! Routes for many open boards at once: one sweep of a strip, or its recurrence.

use super::{Chooser, Engine, Method, Outline, Subject};
use crate::engine::Strip;
use crate::engine::recurrence::{Lengths, MAX_STATES, Recurrence};
use crate::error::{Error, Excess, Misuse, Result};
use crate::grid::Motion;
use crate::rule::Shortcut;
use crate::work::Work;

/// From this step on, a series may be quicker by the far terms of a recurrence.
const LONG_STEP: u64 = 1000;

/// One sweep that passes all rectangles of a table that have one width.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct SharedSweep {
    width: u64,
    /// Whether the tiles must be transposed for it.
    is_transposed: bool,
}

/// The proof of a strip's recurrence, once its states are known.
pub struct RecurrenceRoute<'a> {
    strip: Strip<'a>,
    lengths: Lengths,
    pub states: usize,
}

impl<'a> Chooser<'a> {
    /// The strip whose one sweep gives every term of a series; `None` if each board is best counted apart.
    pub fn series(self, section: &[u64], step: u64, length: u64) -> Result<Option<Strip<'a>>> {
        check_section(section)?;
        let too_long = || Error::Limit(Excess::Rows("a strip may have fewer than 2^64 rows".into()));
        let rows = step.checked_mul(length).ok_or_else(too_long)?;
        // Boards that are wider than long are better swept the other way, one by one.
        let is_wide = section.iter().any(|&side| side > rows);
        if is_wide || !self.shares_sweeps(section) || (step >= LONG_STEP && self.has_far_terms(section, step)) {
            return Ok(None);
        }
        // A proof or a plan may still settle a board whose strip does not fit.
        let area = Subject::Open(&[&[rows], section].concat()).area();
        self.policy.if_it_fits(self.strip(section, None, area))
    }

    fn has_far_terms(self, section: &[u64], step: u64) -> bool {
        self.open(&[&[step], section].concat()).is_ok_and(|choice| choice.route.method() == Method::Recurrence)
    }

    /// Whether one sweep is the way to the counts of all lengths. A verified count needs a route of its own.
    fn shares_sweeps(self, section: &[u64]) -> bool {
        !self.options.verify && self.has_strip(section) && !self.prefers_determinants(section)
    }

    /// The sweep that passes a rectangle, and after how many rows. The tiles are `symmetric` if transposing keeps them.
    pub fn place_in_sweep(self, (height, width): (u64, u64), symmetric: bool) -> Option<(SharedSweep, u64)> {
        let (motion, sides) = self.longest_first(&[height, width]);
        let sweep = SharedSweep { width: sides[1], is_transposed: motion.is_some() && !symmetric };
        let is_open = || matches!(self.open_proof(&[height, width], false), Ok(None));
        (height > 0 && self.shares_sweeps(&sides[1..]) && is_open()).then_some((sweep, sides[0]))
    }

    pub fn shared_strip(self, sweep: SharedSweep, rows: u64) -> Result<Strip<'a>> {
        let area = u128::from(rows) * u128::from(sweep.width);
        self.strip(&[sweep.width], sweep.is_transposed.then_some(Motion::TRANSPOSE), area)
    }

    pub fn recurrence(self, section: &[u64], step: u64) -> Result<RecurrenceRoute<'a>> {
        check_section(section)?;
        let rules = &self.options.rules;
        let misuse = if section.contains(&0) || step == 0 {
            Some(Misuse::Board("a recurrence needs a width and a step of at least 1".into()))
        } else if !step.is_multiple_of(rules.tiles.grid().period() as u64) {
            Some(Misuse::Board("triangles repeat every two rows, so a recurrence needs an even step".into()))
        } else if matches!(self.policy.engine, Engine::Backtrack | Engine::Plain) {
            Some(Misuse::Engine("this engine cannot prove a recurrence"))
        } else if !self.has_strip(section) {
            Some(Misuse::Rule(
                "a recurrence needs a fixed set of tiles, and rules under which the rows of a strip repeat",
            ))
        } else if !rules.allow(Shortcut::Recurrences) {
            Some(Misuse::Rule("a recurrence needs counters that repeat: give each tile with a minimum a maximum too"))
        } else {
            None
        };
        if let Some(misuse) = misuse {
            return Err(Error::Unsupported(misuse));
        }
        let (strip, lengths) = (self.strip(section, None, u128::MAX)?, Lengths { step, offset: 0 });
        let states = strip.count_states(lengths, MAX_STATES, self.work)?;
        Ok(RecurrenceRoute {
            strip,
            lengths,
            states: states.ok_or(Error::Limit(Excess::RecurrenceStates(MAX_STATES)))?,
        })
    }
}

fn check_section(section: &[u64]) -> Result<()> {
    match section.len() {
        1 | 2 => Ok(()),
        _ => Err(Error::Unsupported(Misuse::Board("a strip has one side across, and a box has two".into()))),
    }
}

impl RecurrenceRoute<'_> {
    pub fn outline(&self) -> Outline {
        let words = format!("recurrence from {} states", self.states);
        Outline { frontier: self.strip.width + 1, ..Outline::of(Method::Recurrence, &words) }
    }

    pub fn run(&self, work: &Work) -> Result<Recurrence> {
        self.strip.prove(self.lengths, self.states, work)
    }
}

impl Outline {
    /// One sweep of so many `rows`.
    pub fn of_sweep(strip: &Strip, rows: u64) -> Self {
        let words = format!("one strip sweep of {rows} rows; if that does not fit, each further board apart");
        Self { frontier: strip.width + 1, ..Self::of(Method::Strip, &words) }
    }
}
