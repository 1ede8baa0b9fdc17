//! Every table against the reference and against each other, with tunings so tiny that small boards
//! reach every path: shards, memos, lookahead, exchanges, carries and residues.

use super::hashed::{Store, Sweeper};
use super::quick::Quick;
use super::{Runner, Tuning};
use crate::board::Board;
use crate::number::{Modulus, reduce};
use crate::plan::{self, Anchor, Line, Plan};
use crate::problem::{Problem, Pruning};
use crate::reference;
use crate::rule::Puzzle;
use crate::tile::{Orientations, TileSet};
use crate::work::{Budget, Pool, Work};
use dashu_int::UBig;
use fearless_simd::Level;
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::num::NonZeroU64;

const SMALL_TILES: [&str; 11] = [
    "L3,monomino:0-2",
    "L3:1-,monomino",
    "L3,domino:1-,monomino",
    "L3,monomino:1-",
    "L3",
    "L3",
    "domino",
    "L3,O4",
    "L3,domino",
    "L3,monomino",
    "L3,O4,domino,monomino",
];
const OTHER_TILES: [&str; 6] = ["L3", "trominoes", "tetrominoes", "L4,domino", "L3,I3:0-2,O4:1", "P5,L3:2-9,domino"];

/// Every vector level that this processor has.
fn levels() -> Vec<Level> {
    let best = Level::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    let lesser = [best.as_sse4_2().map(fearless_simd::Simd::level), best.as_avx2().map(fearless_simd::Simd::level)];
    #[cfg(not(any(target_arch = "x86", target_arch = "x86_64")))]
    let lesser = [None];
    lesser.into_iter().flatten().chain([Level::baseline(), best]).collect()
}

struct Case {
    rng: ChaCha8Rng,
    tiles: TileSet,
    board: Board,
    problem: Problem,
}

impl Case {
    /// A board made by dropping tiles, so that it has a cover unless copies are limited.
    fn new(seed: u64, specs: &[&str], side: usize, is_symmetric: bool) -> Self {
        let mut rng = ChaCha8Rng::seed_from_u64(seed);
        let rule = [Orientations::Free, Orientations::Free, Orientations::Fixed][rng.random_range(0..3)];
        let tiles = TileSet::parse(
            specs[rng.random_range(0..specs.len())],
            if is_symmetric { Orientations::Free } else { rule },
        )
        .unwrap();
        let shapes: Vec<_> = tiles.shapes().map(|(_, shape)| shape).collect();
        let (height, width) = (rng.random_range(side / 2 + 2..=side), rng.random_range(side / 2 + 2..=side));
        let mut free = vec![false; height * width];
        for _ in 0..20 * height * width {
            let shape = shapes[rng.random_range(0..shapes.len())];
            let (top, left) =
                (rng.random_range(0..=height - shape.height()), rng.random_range(0..=width - shape.width()));
            let mut cells: Vec<_> =
                shape.cells().iter().map(|(row, column)| (top + row) * width + left + column).collect();
            cells.extend(cells.clone().iter().filter(|_| is_symmetric).map(|cell| height * width - 1 - cell));
            if cells.iter().enumerate().all(|(index, &cell)| !free[cell] && !cells[..index].contains(&cell)) {
                cells.iter().for_each(|&cell| free[cell] = true);
            }
        }
        let board = Board::build(height, width, |row, column| free[row * width + column]);
        Self::of(board, tiles, rng)
    }

    fn of(board: Board, tiles: TileSet, rng: ChaCha8Rng) -> Self {
        let (budget, pool) = (Budget::default(), Pool::with_size(1));
        let work = Work::new(&budget, &pool, None, 1);
        let problem = Problem::of(&Puzzle::plain(&board, &tiles), &budget.empty_lease(), &work).unwrap();
        Self { rng, tiles, board, problem }
    }

    fn tiny_tuning(&mut self, level: Level) -> Tuning {
        Tuning {
            level,
            shard_bytes: self.rng.random_range(64..2000),
            lookahead_work: self.rng.random_range(0..3),
            memoize: [None, Some(true), Some(false)][self.rng.random_range(0..3)],
            slab_bytes: 1 << self.rng.random_range(6..16),
            row_bytes: [64, 192, 704][self.rng.random_range(0..3)],
            narrow_slots: [0, 99][self.rng.random_range(0..2)],
            limb_bits: [20, 24, 55][self.rng.random_range(0..3)],
        }
    }

    fn modulus(&mut self) -> Modulus {
        NonZeroU64::new(
            [0, 0, 0, 1, 1000, 1 << 15, 1 << 31, 1 << 63, u64::MAX, self.rng.random()][self.rng.random_range(0..10)],
        )
    }

    fn packed_plan(&self) -> Plan {
        let plan = Plan::packed(&self.problem, self.board.height() < self.board.width()).unwrap();
        plan.validate(&self.problem);
        plan
    }

    /// The count by a row sweep with no pruning and no lookahead, checked by the reference if small.
    fn expected(&self) -> UBig {
        let plain = Tuning { lookahead_work: usize::MAX, memoize: Some(false), ..Tuning::default() };
        let count = run(&by_rows(&self.problem), None, plain, &Budget::default());
        if self.board.area() <= 45 && count < UBig::from(20_000u32) {
            assert_eq!(count, reference::count(&self.board, &self.tiles).into(), "{:?}", self.board);
        }
        count
    }
}

fn by_rows(problem: &Problem) -> Plan {
    Line::in_reading_order(problem).plan(problem, Anchor::First)
}

/// The memory that bounding the count of a packed plan takes.
fn bands_bytes(plan: &Plan, tuning: Tuning) -> u64 {
    let (budget, pool) = (Budget::default(), Pool::with_size(1));
    let work = Work::new(&budget, &pool, None, 1);
    super::packed::Packed { blocks: plan.as_packed().unwrap(), meets: true, cost: 0.0, tuning, work: &work }
        .bound()
        .unwrap();
    budget.peak()
}

fn run(plan: &Plan, modulus: Modulus, tuning: Tuning, budget: &Budget) -> UBig {
    let pool = Pool::with_size(3);
    let (work, store) = (Work::new(budget, &pool, None, 1), Store::new(budget));
    let mut sweeper = Sweeper::new(&plan.problem, &store, modulus, &work);
    sweeper.tuning = tuning;
    Runner { plan, sweeper }.count().unwrap().total()
}

#[test]
fn the_packed_table_agrees_at_every_vector_level() {
    for seed in 0..240 {
        let mut case = Case::new(seed, &SMALL_TILES, [5, 8, 13][seed as usize % 3], seed % 4 == 0);
        let (expected, mut plan) = (case.expected(), case.packed_plan());
        assert!(!expected.is_zero() || case.tiles.has_limits());
        for level in levels() {
            let (tuning, modulus) = (case.tiny_tuning(level), case.modulus());
            plan.meets = case.rng.random_range(0..4) > 0;
            // Room for one plane forces residues and the Chinese remainder theorem.
            let planes = [1, 2, 4, 1000][case.rng.random_range(0..4)];
            let budget = Budget::with_limit(
                planes * super::packed::least_bytes(plan.as_packed().unwrap(), tuning).max(bands_bytes(&plan, tuning)),
            );
            assert_eq!(
                run(&plan, modulus, tuning, &budget),
                reduce(expected.clone(), modulus),
                "seed {seed}, {tuning:?}"
            );
        }
    }
}

#[test]
fn the_longest_rows_agree_at_every_vector_level() {
    let case = Case::of(Board::open(18, 18).unwrap(), TileSet::default(), ChaCha8Rng::seed_from_u64(0));
    let (expected, plan) = (case.expected(), case.packed_plan());
    for level in levels() {
        assert_eq!(
            run(&plan, None, Tuning { level, limb_bits: 24, ..Tuning::default() }, &Budget::default()),
            expected
        );
    }
}

#[test]
fn hashed_sweeps_folds_and_random_trees_agree() {
    let (mut joins, mut folds, mut covered) = (0, 0, 0);
    for seed in 0..200 {
        let mut case = Case::new(seed, &OTHER_TILES, [6, 8, 9][seed as usize % 3], seed % 2 == 0);
        let expected = case.expected();
        covered += usize::from(!expected.is_zero());
        let (line, anchor) =
            (Line::in_reading_order(&case.problem), [Anchor::First, Anchor::Middle][seed as usize / 2 % 2]);
        let (tree, folded) = (plan::random_plan(&case.problem, seed), line.folded_plan(&case.problem, anchor));
        joins += tree.nodes.iter().filter(|node| matches!(node.kind, plan::Kind::Join)).count();
        folds += usize::from(folded.is_some());
        let affordable =
            [line.plan(&case.problem, anchor), tree].into_iter().chain(folded).filter(|plan| plan.estimate.cost < 2e8);
        for (plan, level) in affordable.zip(levels().into_iter().cycle().skip(seed as usize)) {
            plan.validate(&case.problem);
            let (tuning, modulus) = (case.tiny_tuning(level), case.modulus());
            assert_eq!(
                run(&plan, modulus, tuning, &Budget::default()),
                reduce(expected.clone(), modulus),
                "seed {seed}, {tuning:?}"
            );
        }
    }
    assert!(joins > 400 && folds > 80 && covered > 130, "{joins} joins, {folds} folds, {covered} with a cover");
}

#[test]
fn pruning_and_trees_keep_the_count_of_large_ragged_boards() {
    let mut dropped = 0;
    for seed in 0..40 {
        let mut case = Case::new(seed, &["L3", "L3", "domino"], 18, false);
        let expected = case.expected();
        let (budget, pool) = (Budget::default(), Pool::with_size(1));
        let pruning = [Pruning::Probing, Pruning::Deep][seed as usize % 2];
        let alive = case.problem.prune(pruning, &Work::new(&budget, &pool, None, 1)).unwrap().unwrap();
        dropped += alive.iter().filter(|&&alive| !alive).count();
        let (regions, tuning) = (case.problem.regions(&alive).ok().unwrap(), Tuning::default());
        let count = |region| run(&by_rows(&regions.extract(region)), None, tuning, &Budget::default());
        assert_eq!(regions.unforced().into_iter().map(count).product::<UBig>(), expected, "seed {seed}");
        for plan in [
            plan::random_plan(&case.problem, seed),
            plan::TreeSearch::new(&case.problem, true, 0, 0.0, f64::INFINITY, &Work::new(&budget, &pool, None, 1))
                .unwrap()
                .unwrap()
                .plan,
        ] {
            plan.validate(&case.problem);
            let tuning = case.tiny_tuning(Level::new());
            assert_eq!(run(&plan, None, tuning, &Budget::default()), expected, "seed {seed}");
        }
    }
    assert!(dropped > 1000);
}

#[test]
fn counts_outgrow_their_limbs_in_shards_and_memos() {
    let mut case = Case::of(Board::open(40, 8).unwrap(), "L3,monomino".parse().unwrap(), ChaCha8Rng::seed_from_u64(0));
    let expected = run(&case.packed_plan(), None, Tuning::default(), &Budget::default());
    assert!(expected > UBig::ONE << 256);
    for memoize in [Some(true), Some(false)] {
        let tuning = Tuning { memoize, ..case.tiny_tuning(Level::new()) };
        assert_eq!(run(&by_rows(&case.problem), None, tuning, &Budget::default()), expected);
    }
}

#[test]
fn the_quick_sweeps_agree_at_every_vector_level() {
    let mut answered = 0;
    for seed in 0..300 {
        let case = Case::new(
            seed,
            if seed % 3 == 0 { &OTHER_TILES[..4] } else { &SMALL_TILES[4..] },
            5 + seed as usize % 5,
            false,
        );
        let (expected, mut quick) = (case.expected(), Quick::new(&case.tiles).unwrap());
        for level in levels() {
            quick.level = level;
            let count =
                quick.count(&case.board).inspect(|&count| assert_eq!(UBig::from(count), expected, "seed {seed}"));
            answered += usize::from(count.is_some());
        }
    }
    assert!(answered > 250 * levels().len());
}

#[test]
fn keys_of_several_words_are_counted() {
    let case = Case::of(Board::open(4, 150).unwrap(), "O4,domino:0-2".parse().unwrap(), ChaCha8Rng::seed_from_u64(0));
    let (wide, narrow) =
        (by_rows(&case.problem), Line::new(&case.problem, [2, 1, 0], false).plan(&case.problem, Anchor::First));
    assert!(wide.estimate.frontier >= 150 && narrow.estimate.frontier < 10);
    let count = |plan| run(plan, None, Tuning::default(), &Budget::default());
    assert!(count(&wide) == count(&narrow) && count(&wide) > UBig::ONE);
}

#[test]
fn the_determinant_equals_the_sweep_around_odd_and_even_holes() {
    let (budget, pool, mut covered) = (Budget::default(), Pool::with_size(2), 0);
    let work = Work::new(&budget, &pool, None, 1);
    for seed in 0..300 {
        let mut case = Case::new(seed, &["domino"], 6 + seed as usize % 9, false);
        if seed % 3 == 0 {
            // Single holes in the open, which need not leave a cover.
            let board = Board::build(10, 11, |_, _| case.rng.random_range(0..25) > 0);
            case = Case::of(board, case.tiles, case.rng);
        }
        if case.problem.covering.iter().all(|placements| !placements.is_empty()) {
            let expected = case.expected();
            covered += usize::from(!expected.is_zero());
            for by_columns in [false, true] {
                let matrix = super::determinant::Kasteleyn::new(&case.problem, by_columns).unwrap();
                assert_eq!(matrix.count(&work).unwrap(), expected, "seed {seed}");
            }
        }
    }
    assert!(covered > 210, "{covered}");
}

#[test]
fn narrow_residues_give_the_exact_count_in_a_quarter_of_a_plane() {
    let case = Case::of(Board::open(21, 21).unwrap(), TileSet::default(), ChaCha8Rng::seed_from_u64(0));
    let (plan, tuning) = (case.packed_plan(), Tuning::default());
    let least = super::packed::least_bytes(plan.as_packed().unwrap(), tuning);
    assert!(3 * least <= super::packed::plane_bytes(plan.as_packed().unwrap(), None, tuning));
    for level in levels().into_iter().rev().take(3) {
        let count = run(&plan, None, Tuning { level, ..tuning }, &Budget::with_limit(least));
        assert_eq!(count.to_string(), "72796760340615757195058314694227648489479296");
    }
}
