//! Tiles: shapes, orientations, names, and the sets that specs describe.

mod entry;
mod excerpt;
mod file;
mod names;
mod set;
mod shape;
mod spec;

pub use entry::{Copies, Tile};
pub use excerpt::SpecError;
pub use set::TileSet;
pub use shape::{Orientations, Shape};
