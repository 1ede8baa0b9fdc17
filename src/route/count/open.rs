//! Chooses for open rectangles and boxes of any length: a board, a strip, or a recurrence.

use super::race::{FLAT_MARGIN, ROUGH_MARGIN, STATE_BYTES};
use super::{Choice, CountRoute};
use crate::board::Board;
use crate::engine::recurrence::{Lengths, MAX_STATES, check_length};
use crate::engine::{Strip, Tuning, packed};
use crate::error::{Error, Excess, Result};
use crate::grid::{Grid, Motion, Wrap};
use crate::plan;
use crate::problem::colouring::Folded;
use crate::problem::{Proof, area_proof};
use crate::route::{Chooser, Engine, Policy, Subject};
use crate::rule::{Rules, Shortcut};
use crate::tile::TileSet;
use dashu_int::ops::BitTest;
use num_integer::Integer;
use std::num::NonZeroU64;
use std::ops::ControlFlow::{Break, Continue};

/// Shorter rectangles are counted as boards.
const LONG: u64 = 200;
/// The most rows that are swept one by one.
const MAX_ROWS: u64 = 1 << 32;
/// Up to this many cells, a long rectangle may be built as a board: for a count, and for a second route.
const BOARD_CELLS: u128 = 1_000_000;
const CHECKED_BOARD_CELLS: u128 = 4_000_000;
/// The packed table is slower on narrower strips, for exact counts and for residues.
const NARROWEST_PACKING: [usize; 2] = [10, 6];
/// It is also slower where fewer than one mask in this many occurs.
const SPARSEST_PACKING: f64 = 8.0;
/// On wider strips, a determinant for each length beats one sweep.
const WIDEST_DOMINO_STRIP: u64 = 18;
/// Narrow strips are measured until one has this many states, up to this width.
const PILOT_STATES: usize = 3000;
const PILOT_WIDTH: usize = 26;
/// Slower growth per column may not be exponential.
const CLEAR_GROWTH: f64 = 1.25;
/// Nanoseconds for a proof by colouring.
const COLOURING_EFFORT: f64 = 1e6;

fn area(sides: &[u64]) -> u128 {
    Subject::Open(sides).area()
}

impl<'a> Chooser<'a> {
    /// The motion that brings the longest side first, and the sides then, where the grid allows that.
    pub fn longest_first(self, sides: &[u64]) -> (Option<Motion>, Vec<u64>) {
        let rules = &self.options.rules;
        let may_turn = rules.allow(Shortcut::Turning) && rules.tiles.grid() != Grid::Triangle;
        let (motion, order) = match *sides {
            [height, width] if height < width && may_turn => (Motion::TRANSPOSE, vec![width, height]),
            [a, b, c] if c > a.max(b) && may_turn => (Motion::Axes { reversed: 0, order: 2 }, vec![c, a, b]),
            [a, b, c] if b > a && may_turn => (Motion::Axes { reversed: 0, order: 1 }, vec![b, c, a]),
            _ => return (None, sides.to_vec()),
        };
        (Some(motion), order)
    }

    /// Whether boards with these sides across are the first rows of one strip, which is the best way to count them.
    pub fn has_strip(self, section: &[u64]) -> bool {
        let rules = &self.options.rules;
        rules.allow(if section.len() == 2 { Shortcut::LayerStrips } else { Shortcut::RowStrips })
            && !self.options.distinct
            && rules.tiles.is_settled_by_width()
            && !section.contains(&0)
            && matches!(self.policy.engine, Engine::Auto | Engine::Hashed | Engine::Packed)
    }

    pub fn prefers_determinants(self, section: &[u64]) -> bool {
        let rules = &self.options.rules;
        let is_domino = rules.tiles.are_all_pairs() && rules.tiles.grid() != Grid::Hex;
        is_domino
            && rules.are_only_tiles()
            && self.policy.is_auto()
            && matches!(*section, [width] if width > WIDEST_DOMINO_STRIP)
    }

    /// A proof that the open board has no cover, with no need to build it.
    pub fn open_proof(self, sides: &[u64], colours: bool) -> Result<Option<Proof>> {
        let rules = &self.options.rules;
        if !rules.allow(Shortcut::OpenProofs) || rules.tiles.depends_on_board() || sides.contains(&0) {
            return Ok(None);
        }
        // A small board with the same kinds of side stands in for the rules.
        let small_sides = Vec::from_iter(sides.iter().map(|&side| if side > 4 { 4 + side % 2 } else { side }));
        let model = Subject::Open(&small_sides).board()?;
        let puzzle = rules.puzzle(&model, self.work.budget)?;
        let has_gaps = puzzle.board.optional_area() > 0;
        let by_area = area_proof(&puzzle.tiles, if has_gaps { 0 } else { area(sides) }, area(sides));
        let may_colour =
            colours && puzzle.wrap == Wrap::None && !has_gaps && self.policy.is_auto() && area(sides) < u128::MAX;
        let extent = if let [a, b, c] = *sides { [a, b, c] } else { [1, sides[0], sides[1]] };
        let colouring = || puzzle.colouring_of(COLOURING_EFFORT, 0.0, |period| Folded::open(extent, period));
        Ok(by_area.or_else(|| may_colour.then(colouring).flatten().map(Proof::Colouring)))
    }

    pub fn open(self, sides: &[u64]) -> Result<Choice<'a>> {
        if !(2..=3).contains(&sides.len()) {
            return self.board(&*Subject::Open(sides).board()?);
        }
        let (motion, turned) = self.longest_first(sides);
        let (rows, section) = (turned[0], &turned[1..]);
        let is_long = rows >= LONG && section.iter().all(|&side| rows / 8 >= side) && self.has_strip(section);
        let is_large = is_long || area(sides) > BOARD_CELLS;
        if is_large
            && self.policy.takes_proofs
            && let Some(proof) = self.open_proof(sides, true)?
        {
            return Ok(self.settled(CountRoute::Zero(proof)));
        }
        let is_board =
            (self.policy.takes_other_steps && area(sides) <= CHECKED_BOARD_CELLS) || self.prefers_determinants(section);
        if !is_long || is_board {
            return self.board(&*Subject::Open(sides).board()?);
        }
        if self.policy.modulus.is_none() && matches!(*section, [width] if width > 8) {
            self.refuse_endless_digits(section[0], rows, motion)?;
        }
        let strip = self.strip(section, motion, area(sides))?;
        let (rules, width) = (&self.options.rules, strip.width as u64);
        let unit = strip.area_unit();
        // A second route proves a recurrence for twice the step.
        let step = (unit / unit.gcd(&width)).lcm(&strip.period()) << u32::from(self.policy.takes_other_steps);
        let lengths = Lengths { step, offset: rows % step };
        // A proof sweeps up to twice as many steps as there are states, and on exact numbers.
        let against_residues = self
            .policy
            .modulus
            .filter(|_| !self.policy.takes_other_steps)
            .map_or(u64::MAX, |_| 4 * (rows / step / width).isqrt());
        let affordable = (rows / step / 8).min(against_residues).min(MAX_STATES as u64) as usize;
        let may_recur = rules.allow(Shortcut::Recurrences);
        let states = if may_recur { strip.count_states(lengths, affordable, self.work)? } else { None };
        Ok(self.settled(match states {
            Some(states) => CountRoute::Recurrence { strip: strip.into(), lengths, states, n: rows / step },
            None if rows > MAX_ROWS => {
                let cause =
                    format!("{}; nor can {rows} rows be swept one by one", Excess::RecurrenceStates(MAX_STATES));
                return Err(Error::Limit(Excess::Rows(cause)));
            }
            // Meeting in the middle halves the rows and the digits.
            None if self.policy.modulus.is_none() && area(sides) <= BOARD_CELLS => {
                return self.board(&*Subject::Open(sides).board()?);
            }
            None => CountRoute::Strip(strip.into(), rows),
        }))
    }

    fn moved_rules(self, section: &[usize], motion: Option<Motion>) -> Result<Rules> {
        let (rules, longest) = (&self.options.rules, section.iter().copied().max().unwrap_or(1));
        let tiles = rules.tiles_for(&[&[longest], section].concat(), self.work.budget)?;
        Ok(rules.with_tiles(match motion {
            Some(motion) => tiles.moved(motion),
            None => tiles.into_owned(),
        }))
    }

    /// The strip with these sides across, for up to `area` cells, with its table chosen.
    pub fn strip(self, section: &[u64], motion: Option<Motion>, area: u128) -> Result<Strip<'a>> {
        let section = Vec::from_iter(section.iter().map(|&side| side.min(Board::MAX_CELLS as u64) as usize));
        let rules = self.moved_rules(&section, motion)?;
        let may_refuse = rules.allow(Shortcut::EarlyRefusal);
        if may_refuse && let [width @ (65..)] = section[..] {
            self.refuse_wide_strip(width, &rules.tiles)?;
        }
        let mut strip = Strip::new(&section, &rules, area.try_into().unwrap_or(u64::MAX), self.work)?;
        let is_dense = strip.blocks.as_ref().is_some_and(|blocks| {
            let fits = self.work.budget.allows(packed::plane_bytes(blocks, None, Tuning::default()).saturating_mul(2));
            let states = || strip.estimated_states() * plan::state_bias(blocks, strip.width);
            fits && strip.width >= NARROWEST_PACKING[1]
                && states() > libm::exp2(strip.width as f64) / blocks.unit as f64 / SPARSEST_PACKING
        });
        strip.packs = match self.policy.engine {
            Engine::Packed if strip.blocks.is_none() => return Err(Engine::unfit_for_packing()),
            Engine::Packed => [true; 2],
            Engine::Auto => NARROWEST_PACKING.map(|narrowest| is_dense && strip.width >= narrowest),
            _ => [false; 2],
        };
        if may_refuse && let ([width @ 11..=64], [false, _]) = (&section[..], strip.packs) {
            self.refuse_wide_strip(*width, &rules.tiles)?;
        }
        Ok(strip)
    }

    /// Fails if narrow strips show that the states of one `width` wide miss the budget by a wide margin.
    pub(super) fn refuse_wide_strip(self, width: usize, tiles: &TileSet) -> Result<()> {
        let (depth, rules, mut narrower) = (tiles.reach()[1], Rules::default().with_tiles(tiles.clone()), 0);
        for pilot in (2..width.min(PILOT_WIDTH + 1)).step_by(2) {
            let (mut rows, mut states) = (0, 0);
            Strip::new(&[pilot], &rules, u64::MAX, self.work)?.sweep_hashed(
                Some(NonZeroU64::MAX),
                self.work,
                |row| {
                    (rows, states) = (rows + 1, states.max(row.state_count()));
                    let is_enough = rows > 2 * depth || rows >= width / 2 || states > 100 * PILOT_STATES;
                    Ok(if is_enough { Break(()) } else { Continue(()) })
                },
            )?;
            if states >= PILOT_STATES {
                let growth = (states as f64 / narrower.max(1) as f64).sqrt();
                // Tall tiles grow fastest on narrow strips, which leave out some of their placements.
                let bytes =
                    states as f64 * growth.min(depth as f64).powi((width - pilot).min(1000) as i32) * STATE_BYTES;
                let fits =
                    self.work.budget.allows((bytes / if depth <= 2 { FLAT_MARGIN } else { ROUGH_MARGIN }) as u64);
                let is_hopeless = growth >= CLEAR_GROWTH && narrower >= PILOT_STATES / 100 && !fits;
                return if is_hopeless { Err(self.work.budget.refusal(bytes as u64)) } else { Ok(()) };
            }
            narrower = states;
        }
        Ok(())
    }

    /// Judges the length of an exact count by the growth per cell of a narrower strip, which is
    /// quick to measure and a little too low.
    fn refuse_endless_digits(self, width: u64, rows: u64, motion: Option<Motion>) -> Result<()> {
        const PILOT_ROWS: u64 = 120;
        const PILOT_COLUMNS: u64 = 6;
        if self.options.rules.tiles.has_limits()
            || !self.options.rules.are_only_tiles()
            || width.saturating_mul(rows) < 1 << 26
        {
            return Ok(());
        }
        let (mut bits, pilot) = (
            [0; 2],
            self.under(|policy| Policy { engine: Engine::Auto, ..policy }).strip(
                &[PILOT_COLUMNS],
                motion,
                u128::MAX,
            )?,
        );
        pilot.sweep(PILOT_ROWS, None, self.work, |row, counts| {
            bits[usize::from(row > PILOT_ROWS / 2)] = counts.total().bit_len();
            Continue(())
        })?;
        // Polynomial growth would add only a few bits over the second half.
        let gained = bits[1].saturating_sub(bits[0]);
        let per_cell = if gained < 20 { 0.0 } else { gained as f64 / (PILOT_COLUMNS * PILOT_ROWS / 2) as f64 };
        check_length(per_cell * width as f64 * rows as f64, 16, self.work)
    }
}
