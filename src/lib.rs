//! Counts exactly the ways to cover a board with tiles.
//!
//! ```
//! let board: boardcover::Board = "......\n......\n......\n......".parse()?;
//! let covers = boardcover::count(&board)?;
//! assert_eq!(covers.to_string(), "18");
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! [`count`] uses L-trominoes. A [`Counter`] takes any [`TileSet`] and all other options:
//!
//! ```
//! use boardcover::{Board, Counter};
//!
//! let puzzle = Counter::new().tiles("pentominoes:1".parse()?).distinct(true);
//! assert_eq!(puzzle.count(&Board::open(3, 20)?)?, 2);
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | read files of boards | [`Reader`] |
//! | read tiles, or a board with its pieces | [`TileReader`], [`Kit`] |
//! | ask about many boards on all threads | [`Counter::batch`], [`Counter::each`] |
//! | see how a question would be answered | [`Counter::explain`] |
//! | count strips, tables, and very long rectangles | [`Counter::series`], [`Counter::rectangles`], [`Counter::rectangle`] |
//! | prove a linear recurrence | [`Counter::recurrence`] |
//! | list, index and sample covers | [`Counter::covers`] |
//! | find one cover, or the reason for none | [`Counter::solve`] |
//! | find the most tiles that fit | [`Counter::pack`] |
//! | use other grids and rules | [`Grid`], [`Figure`], [`Counter::wrap`], [`Counter::by`], [`Counter::tatami`] |
//! | count any exact-cover problem | [`ExactCover`] |
//! | split a long count | [`parts`] |
//! | draw covers | [`render`] |
//! | make judge input, and shrink a failing one | [`judge`] |
//! | check a count by brute force | [`mod@reference`] |
//!
//! The library never prints or exits. A [`Monitor`] sees progress and can cancel.

mod board;
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
mod costs;
mod counter;
mod cover;
mod dlx;
mod drawing;
mod engine;
mod error;
mod grid;
pub mod judge;
mod kit;
mod number;
pub mod parts;
mod plan;
mod problem;
#[cfg(feature = "python")]
mod python;
mod query;
pub mod reference;
pub mod render;
mod route;
mod rule;
mod sweep;
mod tile;
mod work;

pub use board::{Board, Case, Figure, Note, ParseError, ReadError, Reader};
pub use counter::{Counter, Reservation};
pub use cover::{Cover, Piece};
pub use dlx::{ExactCover, ExactCoverBuilder};
pub use drawing::{Layout, Notation};
pub use engine::recurrence::Recurrence;
pub use error::{Error, Excess, Misuse, Result};
pub use grid::{Cell, Grid, Wrap};
pub use kit::Kit;
pub use number::{Count, ParseCountError};
pub use problem::{Colouring, Proof};
pub use query::{
    Answer, Covers, Explanation, Feed, Packing, Question, Report, Section, Selection, Series, Solution, Uniqueness,
    count,
};
pub use route::{Engine, Method, Route, Search, Subject};
pub use tile::{Copies, Orientations, Shape, SpecError, Tile, TileReader, TileSet};
pub use work::Monitor;
