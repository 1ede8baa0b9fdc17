//! Holds the default route of a count against each forced engine that answers within the time.
//!
//! The default should take at most twice the best of them plus 10 ms, and should not be refused
//! under a budget of 1.5 times its peak. A problem that is over is timed twice more, on both sides.

use crate::draw::Problem;
use boardcover::{Board, Count, Counter, Engine, Error};
use std::time::{Duration, Instant};

const ALLOWANCE: f64 = 0.010;
const RIVALS: [Engine; 4] = [Engine::Plain, Engine::Backtrack, Engine::Packed, Engine::Hashed];

#[derive(Default)]
pub struct Results {
    /// The share of its allowance that each problem took, with the rest of its row.
    rows: Vec<(f64, String)>,
    refused: usize,
    problems: usize,
}

fn timed(counter: &Counter, board: &Board, seconds: f64) -> (Result<Count, Error>, f64) {
    let start = Instant::now();
    let count = counter.clone().time_limit(Duration::from_secs_f64(seconds)).count(board);
    (count, start.elapsed().as_secs_f64())
}

impl Results {
    pub fn add(&mut self, name: &str, problem: &Problem, limit: f64) {
        let (counter, board) = (problem.for_counting(), &problem.board);
        let (count, mut seconds) = timed(&counter, board, 2.0 * limit + ALLOWANCE);
        if let Err(Error::Unsupported(_)) = count {
            return;
        }
        self.problems += 1;
        if count.is_ok() {
            let tight = counter.clone().memory(counter.peak_memory() * 3 / 2);
            if let Err(error @ Error::Memory { .. }) = timed(&tight, board, 4.0 * limit).0 {
                println!("Problem {name} is refused: {error}");
                problem.save(name);
                self.refused += 1;
            }
        }
        // A rival matters only if it takes under half of the default's time.
        let (mut best_time, mut best) = (if count.is_ok() { seconds / 2.0 } else { limit }, None);
        for engine in RIVALS {
            if let (Ok(other), time) = timed(&counter.clone().engine(engine), board, best_time) {
                let agrees = count.as_ref().ok().is_none_or(|count| *count == other);
                assert!(agrees, "{engine:?} disagrees on {}\n{board}", problem.args);
                if time < best_time {
                    (best_time, best) = (time, Some(engine));
                }
            }
        }
        let Some(engine) = best else { return };
        for _ in 0..2 {
            if count.is_ok() && seconds > 2.0 * best_time + ALLOWANCE {
                seconds = seconds.min(timed(&counter, board, seconds).1);
                best_time = best_time.min(timed(&counter.clone().engine(engine), board, best_time).1);
            }
        }
        let (share, outcome) = match count {
            Ok(_) => (seconds / (2.0 * best_time + ALLOWANCE), format!("{seconds:.3} s")),
            Err(error) => (f64::INFINITY, error.to_string()),
        };
        if share > 1.0 {
            problem.save(name);
        }
        self.rows
            .push((share, format!("| {name} | {} | {outcome} | {engine:?} {best_time:.3} s |", problem.describe())));
    }

    pub fn print(mut self) {
        self.rows.sort_by(|(a, _), (b, _)| b.total_cmp(a));
        let over = self.rows.iter().filter(|(share, _)| *share > 1.0).count();
        println!("| Share of the allowance | Problem | | Default | Best other |\n|--:|--:|---|--:|---|");
        self.rows.iter().take(over.max(5)).for_each(|(share, row)| println!("| {share:.2} {row}"));
        let Self { problems, refused, .. } = self;
        println!(
            "\nOf {problems} counts, {over} are over the allowance, and {refused} are refused at 1.5 times their peak."
        );
    }
}
