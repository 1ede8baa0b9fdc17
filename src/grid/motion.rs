//! The turns and flips of a grid about its origin.

use super::{Grid, Point};

/// The orders of three axes; the last three are odd.
const AXES: [[usize; 3]; 6] = [[0, 1, 2], [1, 2, 0], [2, 0, 1], [0, 2, 1], [2, 1, 0], [1, 0, 2]];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    /// For squares and cubes: reverses the axes whose bits are set, and then takes them in an order.
    Axes { reversed: u8, order: usize },
    /// For hexagons and triangles: flips or not, and then turns by some sixths.
    Sixths { grid: Grid, flips: bool, turns: u8 },
}

impl Motion {
    pub const TRANSPOSE: Self = Self::Axes { reversed: 0, order: 3 };

    /// The flip that swaps top and bottom.
    pub fn upside_down(grid: Grid) -> Self {
        match grid {
            Grid::Square | Grid::Cube => Self::Axes { reversed: 0b010, order: 0 },
            Grid::Triangle => Self::Sixths { grid, flips: true, turns: 3 },
            Grid::Hex => Self::Sixths { grid, flips: true, turns: 5 },
        }
    }

    /// Every motion of `grid`, the identity first.
    pub fn all(grid: Grid) -> Vec<Self> {
        let axes = |index: usize| Self::Axes { reversed: index as u8 % 8, order: index / 8 };
        match grid {
            Grid::Square => [0, 2, 4, 6, 24, 26, 28, 30].map(axes).into(),
            Grid::Cube => (0..48).map(axes).collect(),
            Grid::Hex | Grid::Triangle => {
                (0..12).map(|index| Self::Sixths { grid, flips: index >= 6, turns: index % 6 }).collect()
            }
        }
    }

    /// Whether it keeps handedness.
    pub fn is_turn(self) -> bool {
        match self {
            Self::Axes { reversed, order } => reversed.count_ones() % 2 == u32::from(order >= 3),
            Self::Sixths { flips, .. } => !flips,
        }
    }

    pub fn apply(self, point: Point) -> Point {
        let [layer, row, column] = point;
        match self {
            Self::Axes { reversed, order } => {
                AXES[order].map(|axis| if reversed >> axis & 1 == 1 { -point[axis] } else { point[axis] })
            }
            Self::Sixths { grid: Grid::Hex, flips, turns } => {
                let start = if flips { (column, row) } else { (row, column) };
                let (row, column) = (0..turns).fold(start, |(row, column), _| (row + column, -row));
                [layer, row, column]
            }
            Self::Sixths { grid, flips, turns } => {
                // A triangle's centre, from the tip of cell (0, 0), in half sides and thirds of a row.
                let centre = (if flips { -column } else { column }, 3 * row + 2 - grid.phase(point));
                let (x, y) = (0..turns).fold(centre, |(x, y), _| ((x - y) / 2, (3 * x + y) / 2));
                [layer, y.div_euclid(3), x]
            }
        }
    }
}

#[test]
fn motions_are_distinct_and_keep_neighbours_together() {
    for (grid, turns) in [(Grid::Square, 4), (Grid::Hex, 6), (Grid::Triangle, 6), (Grid::Cube, 24)] {
        let (motions, far) = (Motion::all(grid), [i32::from(grid == Grid::Cube), 3, 14]);
        assert_eq!(motions.iter().filter(|motion| motion.is_turn()).count(), turns);
        assert_eq!(hashbrown::HashSet::<Point>::from_iter(motions.iter().map(|it| it.apply(far))).len(), 2 * turns);
        for (motion, point) in motions.iter().flat_map(|motion| [(motion, [0, 2, 5]), (motion, [0, -3, 1])]) {
            let around = Vec::from_iter(grid.neighbours(motion.apply(point)));
            assert!(grid.neighbours(point).all(|next| around.contains(&motion.apply(next))), "{motion:?}");
        }
    }
}
