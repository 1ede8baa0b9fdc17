//! Tiles: shapes, orientations, names, and the sets that specs describe.

mod entry;
mod excerpt;
pub(crate) mod file;
mod fitting;
mod merge;
mod names;
mod reader;
mod select;
mod set;
mod shape;
mod spec;

pub use entry::{Copies, Tile};
pub(crate) use excerpt::Excerpt;
pub use excerpt::SpecError;
pub use reader::TileReader;
pub(crate) use reader::{ListedTile, read_text};
pub use set::TileSet;
pub use shape::{Orientations, Shape};
