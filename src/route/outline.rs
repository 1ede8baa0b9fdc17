//! What a route says of itself before it runs.

use super::Method;
use crate::work::Progress;

/// A trial is steady if its second half does this much of what the first did, in at most so many times the memory.
const STEADY_PACE: f64 = 0.6;
const STEADY_GROWTH: f64 = 1.3;
/// The share of all work that a trial must have done to tell the rest: if it is steady, and if not.
const STEADY_SHARE: f64 = 0.01;
const SLOWING_SHARE: f64 = 0.5;

pub struct Outline {
    /// The method that is likeliest to take the most time.
    pub method: Method,
    /// A line for each node, indented under the one that it is part of.
    pub tree: String,
    /// The regions that leave a choice.
    pub regions: usize,
    /// The most cells that are open at once in any table.
    pub frontier: usize,
    pub forecast: Forecast,
}

#[derive(Clone, Copy)]
pub enum Forecast {
    /// The work follows from the sizes of the tables.
    Known {
        nanoseconds: f64,
        bytes: u64,
    },
    /// It depends on the states that occur, but a run tells its progress in about so many units in all.
    ByProgress {
        units: f64,
    },
    Unknown,
}

impl Forecast {
    /// How many times as long as a trial the whole run takes, if the trial's `progress` tells that.
    pub fn multiple_of_trial(self, progress: Progress) -> Option<f64> {
        let Self::ByProgress { units } = self else { return None };
        let (late, share) = (progress.done - progress.early, progress.done / units);
        let has_grown = progress.peak as f64 > STEADY_GROWTH * progress.early_peak as f64;
        let is_steady = !has_grown && progress.early > 0.0 && late >= STEADY_PACE * progress.early;
        let is_telling = late > 0.0 && share >= if is_steady { STEADY_SHARE } else { SLOWING_SHARE };
        is_telling.then(|| 1.0 + (units - progress.done).max(0.0) / late / 2.0)
    }
}

impl Outline {
    /// The same as a part of something larger.
    pub fn under(self, heading: &str) -> Self {
        let lines = self.tree.lines().map(|line| format!("  {line}\n"));
        Self { tree: format!("{heading}\n{}", String::from_iter(lines)), forecast: Forecast::Unknown, ..self }
    }

    /// Stages that are tried in turn. The last is taken to be the dearest.
    pub fn in_turn(stages: impl IntoIterator<Item = (Method, String)>) -> Self {
        let (mut method, mut tree) = (Method::Undecided, "the first of these that settles it\n".to_owned());
        for (its_method, words) in stages {
            method = its_method;
            tree += &format!("  {words}\n");
        }
        Self { method, tree, regions: 1, frontier: 0, forecast: Forecast::Unknown }
    }

    /// One line, and no more is known.
    pub fn of(method: Method, words: &str) -> Self {
        Self { method, tree: format!("{words}\n"), regions: 1, frontier: 0, forecast: Forecast::Unknown }
    }
}

#[test]
fn only_a_steady_trial_or_a_long_one_tells_the_rest() {
    let multiple = |early, done, peak| {
        let mut progress = Progress::default();
        (progress.early, progress.done, progress.early_peak, progress.peak) = (early, done, 10, peak);
        Forecast::ByProgress { units: 1000.0 }.multiple_of_trial(progress)
    };
    assert_eq!(multiple(50.0, 100.0, 11), Some(10.0));
    assert_eq!(multiple(500.0, 600.0, 20), Some(3.0));
    for (early, done, peak) in [(50.0, 100.0, 20), (90.0, 100.0, 10), (1.0, 2.0, 10), (600.0, 600.0, 10)] {
        assert_eq!(multiple(early, done, peak), None);
    }
}
