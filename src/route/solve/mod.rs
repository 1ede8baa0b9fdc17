//! The route to one cover, or to a proof that there is none: stages that are tried in turn.

mod cut;
mod rounds;
mod second;

use super::{Chooser, Method, Outline, Search, Taken};
use crate::costs;
use crate::cover::Piece;
use crate::engine::search::Matching;
use crate::error::Result;
use crate::problem::{Problem, Proof, Pruning};
use crate::rule::Puzzle;
use rounds::{FIRST_REPAIR, SMALL_REGION};

/// Nanoseconds after which a search stops to look for a proof, and what that look may take.
const FIRST_ATTEMPT: f64 = 3e8;
/// The most nanoseconds for a colouring before any search.
const FIRST_COLOURING: f64 = FIRST_ATTEMPT / 50.0;
/// The first search has time for so many repairing sweeps beside that.
const FIRST_SWEEPS: f64 = 10.0;

/// What a search for one cover has come to.
pub enum Verdict<T> {
    Cover {
        pieces: Vec<T>,
        method: Search,
    },
    Impossible(Proof),
    /// The effort ran out.
    Undecided,
}

impl<T> Verdict<T> {
    pub fn method(&self) -> Method {
        match self {
            Self::Cover { method, .. } => Method::Search(*method),
            Self::Impossible(proof) => Method::of_proof(proof),
            Self::Undecided => Method::Undecided,
        }
    }

    pub fn into_cover(self) -> Option<Vec<T>> {
        match self {
            Self::Cover { pieces, .. } => Some(pieces),
            _ => None,
        }
    }
}

/// Efforts are in nanoseconds, which are counted in moves.
#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Area,
    Colouring {
        effort: f64,
    },
    Cutting,
    Matching,
    /// The effort is for each region.
    Search {
        pruning: Pruning,
        effort: f64,
    },
}

pub struct SolveRoute<'p> {
    puzzle: &'p Puzzle<'p>,
    stages: Vec<Stage>,
}

/// The nanoseconds that listing a puzzle's placements takes.
fn setup_cost(puzzle: &Puzzle) -> f64 {
    costs::PROBLEM_INCIDENCE * puzzle.incidence_bound()
}

impl<'p> SolveRoute<'p> {
    /// The route that gives each region about `effort` nanoseconds, which may be infinite.
    pub fn choose(puzzle: &'p Puzzle<'p>, effort: f64) -> Self {
        let mut stages = vec![Stage::Area];
        // A small board is searched sooner than it is coloured.
        if puzzle.board.area() > SMALL_REGION || puzzle.tiles.has_limits() {
            stages.push(Stage::Colouring { effort: (setup_cost(puzzle) / 4.0).min(FIRST_COLOURING) });
        }
        if cut::suits(puzzle) {
            stages.push(Stage::Cutting);
        }
        if puzzle.tiles.are_all_pairs() {
            stages.push(Stage::Matching);
        }
        let first_effort = FIRST_ATTEMPT + FIRST_SWEEPS * FIRST_REPAIR * puzzle.incidence_bound();
        stages.push(Stage::Search { pruning: Pruning::Probing, effort: effort.min(first_effort) });
        if effort > first_effort {
            stages.push(Stage::Colouring { effort: FIRST_ATTEMPT });
            stages.push(Stage::Search { pruning: Pruning::Deep, effort });
        }
        Self { puzzle, stages }
    }

    fn without_cutting(mut self) -> Self {
        self.stages.retain(|&stage| stage != Stage::Cutting);
        self
    }

    pub fn outline(&self) -> Outline {
        // Any stage may be the one that settles it.
        Outline {
            method: Method::Undecided,
            ..Outline::in_turn(self.stages.iter().map(|stage| (stage.method(), stage.words())))
        }
    }

    pub fn run(&self, chooser: Chooser) -> Result<Taken<Verdict<Piece>>> {
        let (puzzle, lease) = (self.puzzle, chooser.work.budget.empty_lease());
        let (mut problem, mut abandoned) = (None, Vec::new());
        for &stage in &self.stages {
            chooser.work.advance(0.0)?;
            if problem.is_none() && matches!(stage, Stage::Matching | Stage::Search { .. }) {
                problem = Some(Problem::of(puzzle, &lease, chooser.work)?);
            }
            let verdict = match (stage, &problem) {
                (Stage::Area, _) => puzzle.area_proof().map_or(Verdict::Undecided, Verdict::Impossible),
                (Stage::Colouring { effort }, _) => {
                    self.colouring(effort).map_or(Verdict::Undecided, Verdict::Impossible)
                }
                (Stage::Cutting, _) => chooser.cut(puzzle)?,
                (Stage::Matching, Some(problem)) => {
                    self.in_words(self.by_matching(problem, chooser)?, problem, chooser)?
                }
                (Stage::Search { pruning, effort }, Some(problem)) => {
                    self.in_words(chooser.search(problem, pruning, effort)?, problem, chooser)?
                }
                (_, None) => unreachable!("the problem was just built"),
            };
            match verdict {
                Verdict::Undecided if stage == Stage::Area => {}
                Verdict::Undecided => abandoned.push(stage.method()),
                _ => return Ok(Taken::by(verdict.method(), verdict).after(abandoned)),
            }
        }
        Ok(Taken::by(Method::Undecided, Verdict::Undecided).after(abandoned))
    }

    fn colouring(&self, effort: f64) -> Option<Proof> {
        self.puzzle.colouring(effort).map(Proof::Colouring)
    }

    fn by_matching(&self, problem: &Problem, chooser: Chooser) -> Result<Verdict<u32>> {
        let Some(matching) = Matching::largest(problem, chooser.work)? else { return Ok(Verdict::Undecided) };
        let board = &self.puzzle.board;
        let cells =
            |items: Vec<u32>| items.into_iter().map(|it| board.cell_at(problem.items[it as usize].place)).collect();
        Ok(match matching.shortage() {
            None => Verdict::Cover { pieces: matching.placements(), method: Search::Matching },
            // The cells that are left over may be optional ones.
            Some(_) if board.optional_area() > 0 => Verdict::Undecided,
            Some([short, partners]) => {
                Verdict::Impossible(Proof::Matching { cells: cells(short), partners: cells(partners) })
            }
        })
    }

    /// A verdict on the puzzle's problem as one on the puzzle: with pieces, or with the plainest reason.
    fn in_words(&self, verdict: Verdict<u32>, problem: &Problem, chooser: Chooser) -> Result<Verdict<Piece>> {
        Ok(match verdict {
            Verdict::Cover { pieces, method } => {
                Verdict::Cover { pieces: Piece::all_of(pieces, problem, self.puzzle), method }
            }
            Verdict::Impossible(proof) => Verdict::Impossible(self.plainest(proof, problem, chooser)?),
            Verdict::Undecided => Verdict::Undecided,
        })
    }

    /// A reason that a person can check beats the word of a search.
    fn plainest(&self, proof: Proof, problem: &Problem, chooser: Chooser) -> Result<Proof> {
        let diagnosis = self.puzzle.diagnose(problem, chooser.work)?;
        Ok(match proof {
            _ if diagnosis != Proof::Forced => diagnosis,
            Proof::Forced | Proof::Search => self.colouring(setup_cost(self.puzzle)).unwrap_or(proof),
            _ => proof,
        })
    }
}

impl Stage {
    fn method(self) -> Method {
        match self {
            Self::Area => Method::Pruning,
            Self::Colouring { .. } => Method::Colouring,
            Self::Cutting => Method::Search(Search::Cutting),
            Self::Matching => Method::Search(Search::Matching),
            Self::Search { .. } => Method::Search(Search::Complete),
        }
    }

    fn words(self) -> String {
        match self {
            Self::Area => "the area".into(),
            Self::Colouring { .. } => "a colouring".into(),
            Self::Cutting => "cutting into small rectangles".into(),
            Self::Matching => "a matching".into(),
            Self::Search { pruning, .. } => {
                let depth = if pruning == Pruning::Deep { "deep " } else { "" };
                format!("{depth}pruning, then {}", rounds::WORDS)
            }
        }
    }
}

impl Outline {
    /// That of [`Chooser::search`], which is the whole route where there is no board.
    pub fn of_search() -> Self {
        let stage = Stage::Search { pruning: Pruning::Probing, effort: f64::INFINITY };
        Self::of(stage.method(), &stage.words())
    }
}
