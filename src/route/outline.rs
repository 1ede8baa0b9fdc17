//! What a route says of itself before it runs.

use super::Method;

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
    /// The share of the work that so many units of progress are.
    pub fn share_of(self, done: f64) -> Option<f64> {
        if let Self::ByProgress { units } = self { Some((done / units).min(1.0)) } else { None }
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
