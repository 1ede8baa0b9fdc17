//! `cargo bench --bench random [-- SEED [PROBLEMS [SECONDS]]]` draws problems of every sort, and holds
//! the default strategy against each forced engine that answers within the time.
//!
//! The default should take at most twice the best of them plus 10 ms, and should not be refused
//! under a budget of 1.5 times its peak. A problem that is over is timed twice more, on both sides,
//! and is saved with its command line.

#[path = "../tests/support/boards.rs"]
#[allow(dead_code)]
mod boards;

use boardcover::{Board, Count, Counter, Engine, Error, Monitor, Orientations, TileSet, judge};
use rand::{RngExt, SeedableRng, rngs::ChaCha8Rng};
use std::sync::Arc;
use std::time::{Duration, Instant};

const ALLOWANCE: f64 = 0.010;
const RIVALS: [Engine; 4] = [Engine::Plain, Engine::Backtrack, Engine::Packed, Engine::Hashed];

struct Deadline(Instant);

impl Monitor for Deadline {
    fn is_cancelled(&self) -> bool {
        Instant::now() > self.0
    }
}

/// A number from `low` to `high`, with each doubling as likely as the next.
fn spread(rng: &mut ChaCha8Rng, low: usize, high: usize) -> usize {
    rng.random_range((low as f64).ln()..(high as f64 + 1.0).ln()).exp() as usize
}

fn tile(rng: &mut ChaCha8Rng, most_cells: usize) -> String {
    let (area, mut cells) = (spread(rng, 2, most_cells), vec![(64, 64)]);
    if rng.random_bool(0.25) {
        let height = spread(rng, 1, area.isqrt());
        return format!("{height}x{}", area / height);
    }
    while cells.len() < area {
        let (row, column) = cells[rng.random_range(0..cells.len())];
        let next = [(row - 1, column), (row + 1, column), (row, column - 1), (row, column + 1)][rng.random_range(0..4)];
        cells.extend(Some(next).filter(|next| !cells.contains(next)));
    }
    let tiles =
        TileSet::from_cells(Default::default(), [(cells, boardcover::Copies::ANY)], Orientations::Fixed).unwrap();
    tiles.tiles()[0].shape().to_string()
}

/// A problem, with the arguments that give the command the same counter.
fn problem(rng: &mut ChaCha8Rng) -> (String, Counter, Board) {
    let most_cells = [4, 6, 8, 16, 64][rng.random_range(0..5)];
    let limited = [0.0, 0.0, 0.3, 1.0][rng.random_range(0..4)];
    let amount = spread(rng, 1, 30);
    let item = |_| {
        tile(rng, most_cells)
            + if rng.random_bool(limited) { [":1", ":0-1", ":0-3", ":1-"][rng.random_range(0..4)] } else { "" }
    };
    let mut items = Vec::from_iter((0..amount).map(item));
    items.extend(rng.random_bool(0.3).then(|| "monomino".into()));
    let rules = [(Orientations::Free, "free"), (Orientations::OneSided, "one-sided"), (Orientations::Fixed, "fixed")];
    let (spec, (rule, rule_name)) = (items.join(","), rules[rng.random_range(0..3)]);
    let (tiles, height, width) = (TileSet::parse(&spec, rule).unwrap(), spread(rng, 4, 40), spread(rng, 4, 40));
    let (kind, distinct) = (["open", "holed", "ragged"][rng.random_range(0..3)], rng.random_bool(0.2));
    let board = match kind {
        "open" => Board::open(height, width).unwrap(),
        "holed" => Board::from_fn(height, width, |_, _| rng.random_bool(0.96)).unwrap(),
        _ => boards::dropped(rng, &tiles, height, width, 1.0),
    };
    let args = format!("--orientations {rule_name}{} --tiles '{spec}'", if distinct { " --distinct" } else { "" });
    (args, Counter::new().tiles(tiles).distinct(distinct), board)
}

fn timed(counter: &Counter, board: &Board, seconds: f64) -> (Result<Count, Error>, f64) {
    let start = Instant::now();
    let count = counter.clone().monitor(Arc::new(Deadline(start + Duration::from_secs_f64(seconds)))).count(board);
    (count, start.elapsed().as_secs_f64())
}

fn save(name: &str, args: &str, board: &Board) {
    let path = format!("{}/random-{name}", env!("CARGO_TARGET_TMPDIR"));
    std::fs::write(format!("{path}.txt"), judge::input(std::slice::from_ref(board))).unwrap();
    std::fs::write(format!("{path}.args"), args).unwrap();
}

fn main() {
    let numbers = Vec::from_iter(std::env::args().filter_map(|word| word.parse::<f64>().ok()));
    let [seed, problems, limit] =
        std::array::from_fn(|index| numbers.get(index).copied().unwrap_or([1.0, 500.0, 2.0][index]));
    let (mut rng, mut rows, mut refused) = (ChaCha8Rng::seed_from_u64(seed as u64), Vec::new(), 0);
    for index in 0..problems as usize {
        let (args, counter, board) = problem(&mut rng);
        let counter = counter.memory(8 << 30);
        let (count, mut seconds) = timed(&counter, &board, 2.0 * limit + ALLOWANCE);
        // A rival matters only if it takes under half of the default's time.
        let mut best = (if count.is_ok() { seconds / 2.0 } else { limit }, None);
        for engine in RIVALS {
            if let (Ok(other), time) = timed(&counter.clone().engine(engine), &board, best.0) {
                assert!(
                    count.as_ref().ok().is_none_or(|count| *count == other),
                    "{engine:?} disagrees on {args}\n{board}"
                );
                best = if time < best.0 { (time, Some(engine)) } else { best };
            }
        }
        if count.is_ok() {
            let tight = counter.clone().memory(counter.peak_memory() * 3 / 2);
            if let Err(error @ Error::Memory { .. }) = timed(&tight, &board, 4.0 * limit).0 {
                println!("Problem {index} is refused: {error}");
                save(&format!("{seed}-{index}"), &args, &board);
                refused += 1;
            }
        }
        if let (mut time, Some(engine)) = best {
            for _ in 0..2 {
                if count.is_ok() && seconds > 2.0 * time + ALLOWANCE {
                    seconds = seconds.min(timed(&counter, &board, seconds).1);
                    time = time.min(timed(&counter.clone().engine(engine), &board, time).1);
                }
            }
            if count.is_err() || seconds > 2.0 * time + ALLOWANCE {
                save(&format!("{seed}-{index}"), &args, &board);
            }
            let (share, outcome) = (
                seconds / (2.0 * time + ALLOWANCE),
                count.as_ref().map_or_else(ToString::to_string, |_| format!("{seconds:.3} s")),
            );
            rows.push((
                if count.is_ok() { share } else { share.max(100.0) },
                format!(
                    "| {index} | {}x{} {args:.90} | {outcome} | {engine:?} {time:.3} s |",
                    board.height(),
                    board.width()
                ),
            ));
        }
    }
    rows.sort_by(|a, b| b.0.total_cmp(&a.0));
    println!("| Share of the allowance | Problem | | Default | Best other |\n|--:|--:|---|--:|---|");
    rows.iter()
        .enumerate()
        .filter(|(rank, row)| *rank < 5 || row.0 > 1.0)
        .for_each(|(_, (share, row))| println!("| {share:.2} {row}"));
    let over = rows.iter().filter(|row| row.0 > 1.0).count();
    println!(
        "\nOf {problems} problems, {over} are over the allowance, and {refused} are refused at 1.5 times their peak."
    );
}
