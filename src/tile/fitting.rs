//! The families whose members are all that fit the board.

use super::shape::Shape;
use crate::error::{Error, Excess, Result};
use crate::grid::Extent;

pub const MAX_TILES: usize = 10_000;
/// The most cells in all members of one family.
const MAX_CELLS: usize = 5_000_000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fitting {
    Squares,
    Rectangles,
    Bars,
    Cubes,
}

impl Fitting {
    /// Whether a shape is a member on a board that is large enough.
    pub fn contains(self, shape: &Shape) -> bool {
        let mut sides = shape.extent();
        sides.sort_unstable();
        shape.is_brick()
            && match self {
                Self::Squares => sides[0] == 1 && sides[1] == sides[2],
                Self::Rectangles => sides[0] == 1,
                Self::Bars => sides[1] == 1,
                Self::Cubes => sides[0] == sides[2],
            }
    }

    /// Whether a board has the same members however much its longest side grows.
    pub fn is_settled_by_width(self) -> bool {
        matches!(self, Self::Squares | Self::Cubes)
    }

    /// The extents of the members that fit a board with these `sides`, each tile once.
    pub fn members(self, sides: &[usize], may_turn: bool) -> Result<Vec<Extent>> {
        let mut board = [1; 3];
        board.iter_mut().rev().zip(sides.iter().rev()).for_each(|(side, &given)| *side = given);
        if board.contains(&0) {
            return Ok(Vec::new());
        } else if may_turn {
            board.sort_unstable();
        }
        let [layers, height, width] = board;
        let extents: Box<dyn Iterator<Item = Extent>> = match self {
            Self::Squares => Box::new((1..=height.min(width)).map(|side| [1, side, side])),
            Self::Cubes => Box::new((1..=layers.min(height).min(width)).map(|side| [side; 3])),
            Self::Rectangles => {
                Box::new((1..=height).flat_map(|a| (if may_turn { a } else { 1 }..=width).map(move |b| [1, a, b])))
            }
            Self::Bars if may_turn => Box::new((1..=width).map(|length| [1, length, 1])),
            Self::Bars => {
                let (across, down) = ((1..=width).map(|it| [1, 1, it]), (2..=height).map(|it| [1, it, 1]));
                Box::new(across.chain(down).chain((2..=layers).map(|it| [it, 1, 1])))
            }
        };
        let members = Vec::from_iter(extents.take(MAX_TILES + 1));
        if members.len() > MAX_TILES || members.iter().map(|it| it.iter().product::<usize>()).sum::<usize>() > MAX_CELLS
        {
            let cause = format!("the tiles that fit a board may number {MAX_TILES}, with {MAX_CELLS} cells in all");
            return Err(Error::Limit(Excess::Tiles(cause)));
        }
        Ok(members)
    }
}
