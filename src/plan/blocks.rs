//! The sweep of 2×2 blocks that the packed table runs.
//!
//! Positions number the cells of a rectangle of width `W` in reading order. Gate `i` lays the
//! placements whose bounding box ends at position `i`, and retires position `i − W − 1`:
//!
//! ```text
//! i−W−1  i−W
//!   i−1    i
//! ```

use crate::costs;
use crate::problem::{NONE, Problem};
use num_integer::Integer;

/// The cells of a block, as the bits of a placement's mask.
pub mod corner {
    pub const TOP_LEFT: u8 = 1;
    pub const TOP_RIGHT: u8 = 2;
    pub const BOTTOM_LEFT: u8 = 4;
    pub const BOTTOM_RIGHT: u8 = 8;
}

/// Narrower areas are padded, so that a gate's three slots are distinct.
const MIN_WIDTH: usize = 4;
/// The most positions for each placement.
const MAX_SPARSENESS: usize = 1000;

/// Whether a gate can lay the shape with these corners.
pub fn is_layable(mask: u8) -> bool {
    mask != corner::TOP_LEFT | corner::BOTTOM_RIGHT && mask != corner::TOP_RIGHT | corner::BOTTOM_LEFT
}

/// What happens at one block.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Gate {
    /// Bit `m` is set if the placement with the corners `m` is laid here.
    pub placements: u16,
    /// Whether the top left cell is free, and so must be covered.
    pub retires_free: bool,
    /// Those of the placements whose copies are counted.
    pub counted: u16,
}

impl Gate {
    pub const fn new(placements: u16, retires_free: bool) -> Self {
        Self { placements, retires_free, counted: 0 }
    }

    pub fn masks(self) -> impl Iterator<Item = u8> + Clone {
        (1..16).filter(move |mask| self.placements >> mask & 1 == 1)
    }
}

#[derive(Clone, Debug)]
pub struct Blocks {
    pub width: usize,
    /// The cell at each position, or `NONE` where it is blocked.
    pub cells: Vec<u32>,
    /// The placements of the gate at each position.
    placements: Vec<u16>,
    /// The shapes whose copies are counted. A state's *degree* is how many of them it has laid.
    counted: u16,
    pub max_degree: usize,
    /// Modulo `unit`, a counted placement has `counted_area` cells, and any other none.
    pub unit: usize,
    pub counted_area: usize,
}

impl Blocks {
    /// Arranges some of a problem's placements, and returns them in the order of the gates. `None`
    /// if one does not fit 2×2, or if there is more than one number of copies to keep.
    pub fn new(problem: &Problem, placements: &[u32], by_columns: bool) -> Option<(Self, Vec<u32>)> {
        let cells_of = |placement: u32| problem.placements[placement].iter().copied();
        let fits = |&placement: &u32| {
            let bounds = problem.bounds(cells_of(placement));
            bounds.height <= 2 && bounds.width <= 2
        };
        if !(problem.quota.is_empty() || problem.quota.lone_maximum().is_some())
            || !placements.iter().all(fits)
            || !problem.is_flat()
        {
            return None;
        }
        let bounds = problem.bounds(placements.iter().flat_map(|&placement| cells_of(placement)));
        let turned = |row, column| if by_columns { (column, row) } else { (row, column) };
        let (height, width) = turned(bounds.height, bounds.width);
        let width = width.max(MIN_WIDTH);
        // A sparse region can have huge bounds, which no array should be laid over.
        if height * width > MAX_SPARSENESS * (placements.len() + width) {
            return None;
        }
        let place = |cell| {
            let (row, column) = problem.place(cell);
            turned(row - bounds.top, column - bounds.left)
        };
        let mut blocks = Self {
            width,
            cells: vec![NONE; height * width],
            placements: vec![0; height * width],
            counted: 0,
            max_degree: 0,
            unit: 0,
            counted_area: 0,
        };
        let (mut shapes_by_charge, mut key) = ([0u16; 2], problem.quota.start());
        let mut order = Vec::with_capacity(placements.len());
        for &placement in placements {
            let (bottom, right) =
                cells_of(placement).map(place).fold((0, 0), |end, at| (end.0.max(at.0), end.1.max(at.1)));
            let mut mask = 0u8;
            for cell in cells_of(placement) {
                let (row, column) = place(cell);
                blocks.cells[row * width + column] = cell;
                mask |= corner::BOTTOM_RIGHT >> (2 * (bottom - row) + right - column);
            }
            // A gate has one switch for each shape, and none for two cells that share only a corner.
            if !is_layable(mask) || blocks.placements[bottom * width + right] >> mask & 1 == 1 {
                return None;
            }
            blocks.placements[bottom * width + right] |= 1 << mask;
            key.fill(0);
            problem.quota.charge(&problem.tiles[placement], &mut key);
            *shapes_by_charge.get_mut(key.first().map_or(0, |&charge| charge as usize))? |= 1 << mask;
            order.push((bottom * width + right, placement));
        }
        let [plain, counted] = shapes_by_charge;
        if plain & counted != 0 {
            return None;
        }
        let areas = |shapes| Gate::new(shapes, true).masks().map(|mask| mask.count_ones() as usize);
        (blocks.counted, blocks.counted_area) = (counted, areas(counted).min().unwrap_or(0));
        let unit = areas(plain)
            .chain(areas(counted).map(|area| area - blocks.counted_area))
            .fold(0, |unit, area| area.gcd(&unit));
        blocks.unit = if unit == 0 { blocks.counted_area.max(1) } else { unit };
        let room = problem.items.len().checked_div(blocks.counted_area).unwrap_or(0);
        blocks.max_degree = problem.quota.lone_maximum().map_or(0, |max| max.min(room as u64) as usize);
        order.sort_unstable();
        Some((blocks, order.into_iter().map(|(_, placement)| placement).collect()))
    }

    /// About how many degrees a half sweep holds on average.
    pub fn mean_degrees(&self) -> f64 {
        1.0 + (self.max_degree as f64).min(self.cells.len() as f64 / (4 * self.counted_area.max(1)) as f64)
    }

    /// Whether the area allows a cover of this degree.
    pub fn allows_degree(&self, degree: usize) -> bool {
        let area = self.cells.iter().filter(|&&cell| cell != NONE).count();
        degree <= self.max_degree
            && area.checked_sub(degree * self.counted_area).is_some_and(|rest| rest.is_multiple_of(self.unit))
    }

    pub fn is_counted(&self, mask: u8) -> bool {
        self.counted >> mask & 1 == 1
    }

    /// Cuts the area into upright bands of at most `widest` columns. Each has the placements that end
    /// in it, and may leave the columns that it shares uncovered. So a cover of the whole gives one
    /// of each band, and the product of their counts bounds its count.
    pub fn loose_bands(&self, widest: usize) -> Vec<Self> {
        let (bands, height) = (self.width.div_ceil(widest).max(2), self.cells.len() / self.width);
        let band = |index: usize| {
            let (start, end) = (index * self.width / bands, (index + 1) * self.width / bands);
            // Column 0 is the last of the band before. A row at the end lets the last cells retire.
            let width = (end - start + 1).max(MIN_WIDTH);
            let (mut cells, mut placements) = (vec![NONE; (height + 2) * width], vec![0; (height + 2) * width]);
            for (row, column) in (0..height).flat_map(|row| (start..end).map(move |column| (row, column))) {
                let (from, to) = (row * self.width + column, row * width + column + 1 - start);
                placements[to] = self.placements[from];
                // A gate takes a blocked cell as done whether it is covered or not.
                cells[to] = if column + 1 == end && end < self.width { NONE } else { self.cells[from] };
            }
            Self { width, cells, placements, unit: 1, ..*self }
        };
        (0..bands).map(band).collect()
    }

    /// The cells that the table holds at once.
    pub fn slots(&self) -> usize {
        self.width + 1
    }

    /// Whether a position is a free cell; those before and after the rectangle are not.
    pub fn is_free(&self, position: usize) -> bool {
        self.cells.get(position).is_some_and(|&cell| cell != NONE)
    }

    /// The positions of the corners `mask` of a gate.
    pub fn positions(&self, gate: usize, mask: u8) -> impl DoubleEndedIterator<Item = usize> + use<> {
        let behind = [self.width + 1, self.width, 1, 0];
        (0..4).filter(move |corner| mask >> corner & 1 == 1).map(move |corner| gate - behind[corner])
    }

    pub fn gates(&self) -> Vec<Gate> {
        let gate = |(position, &placements): (usize, _)| Gate {
            placements,
            retires_free: self.is_free(position.wrapping_sub(self.slots())),
            counted: placements & self.counted,
        };
        self.placements.iter().enumerate().map(gate).collect()
    }

    /// A gate with every placement that any gate has.
    pub fn open_gate(&self) -> Gate {
        Gate::new(self.placements.iter().fold(0, |all, placements| all | placements), true)
    }

    /// Every placement, as its gate and its corners.
    fn laid(&self) -> impl Iterator<Item = (usize, u8)> {
        let masks = |&placements| Gate::new(placements, false).masks();
        self.placements
            .iter()
            .enumerate()
            .flat_map(move |(gate, placements)| masks(placements).map(move |mask| (gate, mask)))
    }

    /// The first position of a placement's bounding box.
    fn box_start(&self, gate: usize, mask: u8) -> usize {
        let reaches = |corners: u8| usize::from(mask & corners != 0);
        gate - self.width * reaches(corner::TOP_LEFT | corner::TOP_RIGHT)
            - reaches(corner::TOP_LEFT | corner::BOTTOM_LEFT)
    }

    /// The same area after a half turn.
    pub fn reversed(&self) -> Self {
        let mut placements = vec![0; self.cells.len()];
        // Monominoes and dominoes are their own images.
        let image = |mask: u8| 1 << if mask.count_ones() > 2 { mask.reverse_bits() >> 4 } else { mask };
        for (gate, mask) in self.laid() {
            placements[self.cells.len() - 1 - self.box_start(gate, mask)] |= image(mask);
        }
        let counted = Gate::new(self.counted, true).masks().map(image).sum();
        Self { cells: self.cells.iter().rev().copied().collect(), placements, counted, ..*self }
    }

    /// The gates that lay the placements centred before the middle, and the placements centred on
    /// it. No later placement covers a position that these gates retire.
    pub fn first_half(&self) -> (Vec<Gate>, Vec<(usize, u8)>) {
        let (mut gates, mut middle) = (self.gates(), Vec::new());
        for (gate, mask) in self.laid() {
            let side = (self.box_start(gate, mask) + gate).cmp(&(self.cells.len() - 1));
            if side.is_ge() {
                gates[gate].placements &= !(1 << mask);
                gates[gate].counted &= !(1 << mask);
            }
            if side.is_eq() {
                middle.push((gate, mask));
            }
        }
        gates.truncate((self.cells.len() + self.width).div_ceil(2));
        (gates, middle)
    }

    /// The same area with the cells where `is_blocked` taken out.
    pub fn without(&self, is_blocked: impl Fn(u32) -> bool) -> Self {
        let cells = self.cells.iter().map(|&cell| if is_blocked(cell) { NONE } else { cell }).collect();
        let mut blocks = Self { cells, ..self.clone() };
        for (gate, mask) in self.laid() {
            if !self.positions(gate, mask).all(|position| blocks.is_free(position)) {
                blocks.placements[gate] &= !(1 << mask);
            }
        }
        blocks
    }

    /// Nanoseconds for a count of about `bits` bits, once for each state of `doors` open cells.
    pub fn cost(&self, bits: f64, doors: usize) -> f64 {
        let power = |exponent: usize| libm::exp2(exponent.min(400) as f64);
        let (mut free, mut entries) = (0, 0.0);
        for position in 0..self.cells.len() {
            free = free + usize::from(self.is_free(position))
                - usize::from(self.is_free(position.wrapping_sub(self.slots())));
            // Only blocked slots outside the cached tile save work.
            entries += power(free.max(self.slots().min(costs::CACHED_SLOTS)).midpoint(self.slots()));
        }
        let degrees = if self.max_degree == 0 { 1.0 } else { costs::COUNTED_GATE * self.mean_degrees() };
        let runs = degrees * (power(doors) / self.unit as f64).max(1.0);
        let further_planes = bits / costs::BITS_PER_MEAN_PLANE;
        let per_gate = costs::GATE + costs::GATE_PLANE * further_planes;
        let fixed = costs::PACKED_TABLE
            + per_gate * self.cells.len() as f64
            + costs::ENTRY_TOUCH * power(self.slots()) / self.unit as f64;
        runs * (fixed + costs::ENTRY_GATE * entries / self.unit as f64 * (1.0 + further_planes))
    }
}
