//! What the route of a count says of itself: its method, its cost, and which steps it takes.

use super::CountRoute;
use crate::costs;
use crate::engine::{Strip, Tuning, packed};
use crate::number::Modulus;
use crate::plan::{Kind, Line, Plan, count_bits};
use crate::problem::{Problem, Proof};
use crate::route::{Forecast, Method, Outline, Search};
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The lines that a long list of like routes is cut down to.
const SHOWN_CHILDREN: usize = 6;

impl Method {
    fn of_plan(plan: &Plan) -> Self {
        let has = |wanted: fn(&Kind) -> bool| plan.nodes.iter().any(|node| wanted(&node.kind));
        match (has(|kind| matches!(kind, Kind::Join)), has(|kind| matches!(kind, Kind::Packed(_)))) {
            (true, true) => Self::TreeWithRooms,
            (true, false) => Self::Tree,
            (false, true) => Self::Packed,
            _ if has(|kind| matches!(kind, Kind::Fold(_))) => Self::Folded,
            _ => Self::Hashed,
        }
    }

    pub(crate) fn of_proof(proof: &Proof) -> Self {
        match proof {
            Proof::Colouring(_) => Self::Colouring,
            Proof::Matching { .. } => Self::Search(Search::Matching),
            Proof::Search => Self::Search(Search::Complete),
            _ => Self::Pruning,
        }
    }
}

pub fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

/// Tells a plain sweep from any other. One item has no order to vary, so there a second route says that it `is_other`.
pub fn steps_along(line: &Line, problem: &Problem, is_other: bool) -> u64 {
    let mut order = Vec::from_iter(line.ranks.iter().zip(problem.items.iter().map(|item| item.place)));
    order.sort_unstable();
    fingerprint(&(is_other && order.len() < 2, order))
}

impl CountRoute<'_> {
    fn children(&self) -> Vec<&Self> {
        match self {
            Self::Product { factors, .. } => factors.iter().collect(),
            Self::Sum { terms, .. } => terms.iter().map(|term| &term.route).collect(),
            Self::OrFiner(first, _) => vec![first],
            _ => Vec::new(),
        }
    }

    /// The routes that an engine runs.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Zero(_) => Vec::new(),
            Self::Product { .. } | Self::Sum { .. } | Self::OrFiner(..) => {
                self.children().into_iter().flat_map(Self::leaves).collect()
            }
            leaf => vec![leaf],
        }
    }

    pub fn is_refused(&self) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf, Self::Refused(..)))
    }

    /// Estimated nanoseconds on one core.
    pub fn cost(&self) -> f64 {
        let row = |strip: &Strip| (strip.estimated_states() * costs::STATE_STEP + costs::STEP) * strip.width as f64;
        match self {
            Self::Zero(_) => 0.0,
            Self::Finished(finished) => finished.cost,
            Self::Product { .. } | Self::Sum { .. } => self.children().into_iter().map(Self::cost).sum(),
            Self::OrFiner(first, slice) => first.cost().min(slice.cost()),
            Self::Plan(plan) | Self::Refused(plan, _) => plan.estimate.cost,
            Self::Sweep(problem, _) => costs::PLAIN_MOVE * problem.placements.len() as f64,
            Self::PieceGraph(slice) => slice.cost(),
            Self::Determinant(matrix) => matrix.cost(),
            Self::Strip(strip, rows) => row(strip) * *rows as f64,
            Self::Recurrence { strip, lengths, states, .. } => row(strip) * (3 * *states as u64 * lengths.step) as f64,
            Self::Reference(puzzle, _) => costs::REFERENCE_TRY * (puzzle.board.area() as f64 / 3.0).exp2(),
        }
    }

    /// The index of the dearest of some routes, and of the first among equals.
    pub(super) fn dearest(routes: &[&Self]) -> Option<usize> {
        let costs = routes.iter().map(|route| route.cost()).enumerate().rev();
        costs.max_by(|(_, a), (_, b)| a.total_cmp(b)).map(|(index, _)| index)
    }

    /// The method of its dearest part.
    pub fn method(&self) -> Method {
        match self {
            Self::Zero(proof) => Method::of_proof(proof),
            Self::Finished(finished) => finished.method,
            Self::Product { .. } | Self::Sum { .. } | Self::OrFiner(..) => {
                let children = self.children();
                Self::dearest(&children).map_or(Method::Pruning, |index| children[index].method())
            }
            Self::Plan(plan) | Self::Refused(plan, _) => Method::of_plan(plan),
            Self::Sweep(..) => Method::Plain,
            Self::PieceGraph(_) => Method::PieceGraph,
            Self::Determinant(_) => Method::Determinant,
            Self::Strip(..) => Method::Strip,
            Self::Recurrence { .. } => Method::Recurrence,
            Self::Reference(..) => Method::Backtracking,
        }
    }

    /// For each leaf, a number that is the same only for the same computation.
    pub fn steps(&self, modulus: Modulus) -> Vec<u64> {
        let steps = |leaf: &Self| match leaf {
            Self::Finished(finished) => finished.steps,
            Self::Plan(plan) | Self::Refused(plan, _) => {
                let cells = Vec::from_iter(plan.problem.items.iter().map(|item| item.place));
                fingerprint(&(&plan.problem.ids, cells, plan.as_packed().map(|blocks| (&blocks.cells, plan.meets))))
            }
            Self::Sweep(problem, line) => steps_along(line, problem, false),
            Self::Determinant(matrix) => fingerprint(&(matrix.by_columns, matrix.origin, matrix.bits.to_bits())),
            Self::Strip(strip, _) => strip.is_packed(modulus).into(),
            Self::Recurrence { lengths, .. } => fingerprint(lengths),
            Self::PieceGraph(slice) => slice.steps(),
            _ => 0,
        };
        self.leaves().into_iter().map(|leaf| fingerprint(&(leaf.method(), steps(leaf)))).collect()
    }

    fn frontier(&self) -> usize {
        match self {
            Self::Plan(plan) | Self::Refused(plan, _) => plan.estimate.frontier,
            Self::Determinant(matrix) => matrix.frontier,
            Self::PieceGraph(slice) => slice.frontier(),
            Self::Strip(strip, _) | Self::Recurrence { strip, .. } => strip.width + 1,
            _ => self.children().into_iter().map(Self::frontier).max().unwrap_or(0),
        }
    }

    /// The memory of its largest tables, if the size of each follows from the board.
    pub fn known_bytes(&self, modulus: Modulus) -> Option<u64> {
        let bytes = |leaf: &Self| match leaf {
            Self::Finished(_) => Some(0),
            Self::Plan(plan) | Self::Refused(plan, _) => {
                let bits = if modulus.is_some() { 64.0 } else { count_bits(&plan.problem) };
                Some(packed::likely_bytes(plan.as_packed()?, modulus, bits, Tuning::default()))
            }
            Self::Determinant(matrix) => Some(matrix.bytes()),
            _ => None,
        };
        self.leaves().into_iter().try_fold(0, |most, leaf| Some(bytes(leaf)?.max(most)))
    }

    /// The units of progress that running it reports, if each of its leaves reports any.
    fn progress_units(&self) -> Option<f64> {
        let units = |leaf: &Self| match leaf {
            Self::Finished(_) => Some(0.0),
            Self::Plan(_) | Self::Determinant(_) | Self::PieceGraph(_) => Some(leaf.cost()),
            Self::Strip(_, rows) => Some(*rows as f64),
            _ => None,
        };
        self.leaves().into_iter().map(units).sum()
    }

    fn regions(&self) -> usize {
        match self {
            Self::Sum { terms, .. } => terms.iter().map(|term| term.route.regions()).max().unwrap_or(0),
            _ => self.leaves().len(),
        }
    }

    pub fn outline(&self, modulus: Modulus) -> Outline {
        let mut tree = String::new();
        self.write_tree(0, &mut tree).expect("a string takes any text");
        let forecast = match (self.known_bytes(modulus), self.progress_units()) {
            (Some(bytes), _) => Forecast::Known { nanoseconds: self.cost(), bytes },
            (None, Some(units)) => Forecast::ByProgress { units },
            (None, None) => Forecast::Unknown,
        };
        Outline { method: self.method(), tree, regions: self.regions(), frontier: self.frontier(), forecast }
    }

    fn write_tree(&self, depth: usize, text: &mut String) -> fmt::Result {
        let mut children = self.children();
        if let (Self::Product { .. } | Self::OrFiner(..), [only]) = (self, &children[..]) {
            return only.write_tree(depth, text);
        }
        write!(text, "{:1$}", "", 2 * depth)?;
        match self {
            Self::Zero(proof) => writeln!(text, "no cover: {proof}"),
            Self::Product { factors, .. } => writeln!(text, "product of {} regions", factors.len()),
            Self::Sum { terms, divisor: 1 } => {
                writeln!(text, "sum of {} slices, each cut finer if it does not fit", terms.len())
            }
            Self::Sum { terms, divisor } => {
                writeln!(text, "mean over {divisor} symmetries, in {} classes", terms.len())
            }
            Self::Refused(_, refusal) => writeln!(text, "{}, which is refused: {refusal}", self.method()),
            Self::Plan(plan) => writeln!(text, "{} of {} cells", self.method(), plan.problem.item_count()),
            Self::Determinant(matrix) => writeln!(text, "determinant modulo {} primes", matrix.prime_count()),
            Self::Recurrence { states, .. } => writeln!(text, "recurrence from {states} states"),
            _ => writeln!(text, "{}", self.method()),
        }?;
        children.sort_by(|a, b| b.cost().total_cmp(&a.cost()));
        children.iter().take(SHOWN_CHILDREN).try_for_each(|child| child.write_tree(depth + 1, text))?;
        match children.len().saturating_sub(SHOWN_CHILDREN) {
            0 => Ok(()),
            more => writeln!(text, "{:1$}and {more} cheaper ones", "", 2 * depth + 2),
        }
    }
}
