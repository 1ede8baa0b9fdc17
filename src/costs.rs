//! What each kind of work costs, in nanoseconds on one core. These choose between routes, and
//! never change a count. They are constants, so that a choice is the same on every machine.
//!
//! Each group names the rows of `cargo bench` that set it.

// The hashed table: the rows "scattered", "band-90" and "rooms-41".

/// One state in one step, and a step itself.
pub const STATE_STEP: f64 = 7.0;
pub const STEP: f64 = 200.0;
/// One pair of states in a join, one state entering or leaving it, and a join itself.
pub const JOIN_PAIR: f64 = 10.0;
pub const JOIN_STATE: f64 = 30.0;
pub const JOIN: f64 = 3000.0;
/// A count of this many limbs doubles the time of a hashed sweep: the row "corridor".
pub const DOUBLING_LIMBS: f64 = 12.0;

// The packed table: the rows "open" and "holed".

/// Setting up a table, and one gate.
pub const PACKED_TABLE: f64 = 30_000.0;
pub const GATE: f64 = 600.0;
/// What each further plane adds to a gate.
pub const GATE_PLANE: f64 = 200.0;
/// The first touch of an entry, and one entry in one gate.
pub const ENTRY_TOUCH: f64 = 8.0;
pub const ENTRY_GATE: f64 = 0.07;
/// How many plain gates a gate that counts copies is worth: the row "one monomino".
pub const COUNTED_GATE: f64 = 2.0;
/// The bits of a count for each plane that is held on average, as half a sweep has half the bits.
pub const BITS_PER_MEAN_PLANE: f64 = 220.0;
/// Blocked slots save no work among this many, which share a cached slab.
pub const CACHED_SLOTS: usize = 17;

// The rows "100,000".

/// One board on the quick sweep.
pub const QUICK_BOARD: f64 = 2000.0;

// The plain sweep and the planner: the benchmark "random".

/// In the plain sweep: testing a move on a state, making it, and listing a shape at a cell.
pub const PLAIN_TRY: f64 = 1.5;
pub const PLAIN_MOVE: f64 = 25.0;
pub const PLAIN_LISTING: f64 = 12.0;
/// One move of the reference, for each shape.
pub const REFERENCE_TRY: f64 = 3.0;
/// For each cell of each placement: listing and pruning it, planning one sweep, planning a first
/// tree, and deep probing.
pub const PROBLEM_INCIDENCE: f64 = 30.0;
pub const LINE_INCIDENCE: f64 = 100.0;
pub const TREE_INCIDENCE: f64 = 600.0;
pub const DEEP_INCIDENCE: f64 = 20_000.0;
/// One open cell that the greedy rule reads.
pub const GREEDY_CELL: f64 = 4.0;
/// A rotation of the annealer, and each open cell that it reads.
pub const ROTATION: f64 = 60.0;
pub const ROTATION_CELL: f64 = 4.0;
/// The first round of annealing, for each leaf.
pub const ANNEALING_LEAF: f64 = 4000.0;
/// Counting the states of two narrow strips, to correct an estimate.
pub const GROWTH_PILOT: f64 = 5e6;

// The determinant: the rows "dominoes".

/// For one prime: one cell, and one entry that it adds up.
pub const DETERMINANT_CELL: f64 = 40.0;
pub const DETERMINANT_ENTRY: f64 = 0.3;

// The searches: the rows "solve" and "pack".

/// One placement ruled out, with its undoing, and one choice.
pub const SEARCH_DROP: f64 = 15.0;
pub const SEARCH_MOVE: f64 = 300.0;
/// One state of a beam, and each placement that it tries.
pub const BEAM_STATE: f64 = 150.0;
pub const BEAM_TRY: f64 = 15.0;

// Puzzles of single pieces: the rows of the 12 and the 18 pentominoes, and of the hexiamonds.

/// A puzzle costs this, times the root of its estimated frontiers, times the next for each piece.
pub const PUZZLE: f64 = 0.275;
pub const PUZZLE_PIECE: f64 = 2.4;
/// Holding a piece in place divides that by so much.
pub const HELD_PIECE: f64 = 10.0;
