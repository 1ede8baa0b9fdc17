//! Pictures of covers, tiles and colourings, for the terminal and as SVG.

mod isometric;
mod mosaic;
mod outline;
mod svg;
mod terminal;

pub use svg::{Picture, sheet, svg};
#[cfg(feature = "cli")]
pub(crate) use terminal::text_bytes;
pub use terminal::{board, colouring, shape, shape_on, text};
