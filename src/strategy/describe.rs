//! What a strategy says about itself: its method, its cost, and which steps it takes.

use super::{Strategy, Unit};
use crate::costs;
use crate::engine::{Strip, Tuning, packed};
use crate::number::Modulus;
use crate::plan::{Kind, Plan, count_bits};
use crate::problem::Proof;
use std::fmt::{self, Write};
use std::hash::{DefaultHasher, Hash, Hasher};

/// The lines that a long list of like strategies is cut down to.
const SHOWN_CHILDREN: usize = 6;

/// A method of counting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
#[non_exhaustive]
pub enum Method {
    /// Areas and forced placements settled it.
    Pruning,
    /// The sweep for small boards.
    Quick,
    /// One sweep on the hashed table.
    Hashed,
    /// Half a sweep on the hashed table, joined with its own image.
    Folded,
    /// A tree of sweeps and joins.
    Tree,
    /// A tree in which open rooms get the packed table.
    TreeWithRooms,
    /// The packed table.
    Packed,
    /// One row, swept again and again.
    Strip,
    /// A proved linear recurrence.
    Recurrence,
    /// The reference backtracker.
    Backtracking,
    /// One sweep by the first uncovered cell, with no plan.
    Plain,
    /// Kasteleyn's determinant, for dominoes and lozenges.
    Determinant,
    /// A colouring showed that there is no cover.
    Colouring,
    /// Sets of pieces, carried along the graph of frontiers from both ends.
    PieceGraph,
}

impl Method {
    fn of(plan: &Plan) -> Self {
        let has = |wanted: fn(&Kind) -> bool| plan.nodes.iter().any(|node| wanted(&node.kind));
        match (has(|kind| matches!(kind, Kind::Join)), has(|kind| matches!(kind, Kind::Packed(_)))) {
            (true, true) => Self::TreeWithRooms,
            (true, false) => Self::Tree,
            (false, true) => Self::Packed,
            _ if has(|kind| matches!(kind, Kind::Fold(_))) => Self::Folded,
            _ => Self::Hashed,
        }
    }
}

impl fmt::Display for Method {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Pruning => "pruning",
            Self::Quick => "quick sweep",
            Self::Hashed => "hashed sweep",
            Self::Folded => "folded hashed sweep",
            Self::Tree => "join tree",
            Self::TreeWithRooms => "join tree with packed rooms",
            Self::Packed => "packed table",
            Self::Strip => "strip sweep",
            Self::Recurrence => "recurrence",
            Self::Backtracking => "backtracking",
            Self::Plain => "plain sweep",
            Self::Determinant => "determinant",
            Self::Colouring => "colouring",
            Self::PieceGraph => "piece graph",
        })
    }
}

/// What counting a board would take. The estimates can be off by a factor of ten, or by more on
/// boards with few covers.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Explanation {
    /// The regions that leave a choice after pruning.
    pub regions: usize,
    /// The method for the hardest region.
    pub method: Method,
    /// The most cells that are open at once in any table.
    pub frontier: usize,
    /// The estimated time on the counter's threads.
    pub seconds: f64,
    /// The estimated memory of the tables.
    pub bytes: u64,
    /// The whole strategy as a tree, with a line for each part of it.
    pub strategy: String,
    /// The most [parts](crate::parts) that are of use, which is 1 if the count cannot be split.
    pub parts: usize,
    /// The estimated memory of the largest of them.
    pub part_bytes: u64,
}

pub fn fingerprint(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}

impl Strategy<'_> {
    fn children(&self) -> Vec<&Self> {
        match self {
            Self::Product { factors, .. } => factors.iter().collect(),
            Self::Sum { terms, .. } => terms.iter().map(|(_, strategy)| strategy).collect(),
            Self::Slice(strategy, _) => vec![strategy],
            _ => Vec::new(),
        }
    }

    /// The strategies that an engine runs.
    pub fn leaves(&self) -> Vec<&Self> {
        match self {
            Self::Zero(_) => Vec::new(),
            Self::Product { .. } | Self::Sum { .. } | Self::Slice(..) => {
                self.children().into_iter().flat_map(Self::leaves).collect()
            }
            leaf => vec![leaf],
        }
    }

    pub fn is_refused(&self) -> bool {
        self.leaves().iter().any(|leaf| matches!(leaf, Self::Plan(_, Some(_))))
    }

    /// Estimated nanoseconds on one core.
    pub fn cost(&self) -> f64 {
        let row = |strip: &Strip| (strip.estimated_states() * costs::STATE_STEP + costs::STEP) * strip.width as f64;
        match self {
            Self::Zero(_) => 0.0,
            Self::Finished(finished) => finished.cost,
            Self::Product { .. } | Self::Sum { .. } => self.children().into_iter().map(Self::cost).sum(),
            Self::Slice(strategy, slice) => strategy.cost().min(slice.cost()),
            Self::Plan(plan, _) => plan.estimate.cost,
            Self::PieceGraph(slice) => slice.cost(),
            Self::Determinant(matrix) => matrix.cost(),
            Self::Strip(strip, rows) => row(strip) * *rows as f64,
            Self::Recurrence { strip, lengths, states, .. } => row(strip) * (3 * *states as u64 * lengths.step) as f64,
            Self::Reference(puzzle, _) => costs::REFERENCE_TRY * (puzzle.board.area() as f64 / 3.0).exp2(),
        }
    }

    /// The method of its dearest part.
    pub fn method(&self) -> Method {
        match self {
            Self::Zero(Proof::Colouring(_)) => Method::Colouring,
            Self::Zero(_) => Method::Pruning,
            Self::Finished(finished) => finished.method,
            Self::Sum { terms, divisor: 2.. } => terms[0].1.method(),
            Self::Product { .. } | Self::Sum { .. } | Self::Slice(..) => {
                let dearest = self.children().into_iter().max_by(|a, b| a.cost().total_cmp(&b.cost()));
                dearest.map_or(Method::Pruning, Self::method)
            }
            Self::Plan(plan, _) => Method::of(plan),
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
            Self::Plan(plan, _) => {
                let cells = Vec::from_iter(plan.problem.items.iter().map(|item| item.place));
                fingerprint(&(&plan.problem.ids, cells, plan.as_packed().map(|blocks| (&blocks.cells, plan.meets))))
            }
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
            Self::Plan(plan, _) => plan.estimate.frontier,
            Self::Determinant(matrix) => matrix.frontier,
            Self::PieceGraph(slice) => slice.frontier(),
            Self::Strip(strip, _) | Self::Recurrence { strip, .. } => strip.width + 1,
            _ => self.children().into_iter().map(Self::frontier).max().unwrap_or(0),
        }
    }

    /// The likely memory of its largest tables.
    pub fn bytes(&self, modulus: Modulus) -> u64 {
        match self {
            Self::Plan(plan, _) => {
                let (bits, tuning) =
                    (if modulus.is_some() { 64.0 } else { count_bits(&plan.problem) }, Tuning::default());
                let planes = |blocks| packed::likely_bytes(blocks, modulus, bits, tuning);
                let hashed = 2.0 * plan.estimate.states * (16.0 + bits / 16.0);
                plan.packed_areas().map(planes).fold(hashed as u64, u64::max)
            }
            Self::Determinant(matrix) => matrix.bytes(),
            Self::PieceGraph(slice) => slice.bytes(),
            Self::Slice(strategy, slice) => strategy.bytes(modulus).min(slice.bytes()),
            _ => self.children().into_iter().map(|child| child.bytes(modulus)).max().unwrap_or(0),
        }
    }

    fn regions(&self) -> usize {
        match self {
            Self::Sum { terms, .. } => terms.iter().map(|(_, term)| term.regions()).max().unwrap_or(0),
            _ => self.leaves().len(),
        }
    }

    pub fn explanation(&self, modulus: Modulus, units: &[Unit], threads: usize) -> Explanation {
        let mut strategy = String::new();
        self.write_tree(0, &mut strategy).expect("a string takes any text");
        Explanation {
            regions: self.regions(),
            method: self.method(),
            frontier: self.frontier(),
            seconds: self.cost() / 1e9 / threads as f64,
            bytes: self.bytes(modulus),
            strategy,
            parts: units.len().max(1),
            part_bytes: units.iter().map(Unit::bytes).max().unwrap_or(0),
        }
    }

    fn write_tree(&self, depth: usize, text: &mut String) -> fmt::Result {
        let mut children = self.children();
        if let (Self::Product { .. } | Self::Slice(..), [only]) = (self, &children[..]) {
            return only.write_tree(depth, text);
        }
        write!(text, "{:1$}", "", 2 * depth)?;
        match self {
            Self::Zero(proof) => writeln!(text, "no cover: {proof}"),
            Self::Product { factors, .. } => writeln!(text, "product of {} regions", factors.len()),
            Self::Sum { terms, divisor: 1 } => writeln!(text, "sum of {} slices", terms.len()),
            Self::Sum { terms, divisor } => {
                writeln!(text, "mean over {divisor} symmetries, in {} classes", terms.len())
            }
            Self::Plan(_, Some(refusal)) => writeln!(text, "{}, which is refused: {refusal}", self.method()),
            Self::Plan(plan, None) => writeln!(text, "{} of {} cells", self.method(), plan.problem.item_count()),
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
