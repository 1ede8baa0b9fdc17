//! The covers of a board that fits one word, with no problem and no plan.

use crate::board::Board;
use crate::cover::{Catalogue, Cover};
use crate::engine::tiny::Tiny;
use crate::grid::Wrap;
use crate::number::Count;
use crate::route::Options;
use dashu_int::UBig;
use std::sync::{Arc, OnceLock};

pub struct TinyCovers<'a> {
    options: &'a Options,
    board: Board,
    /// Listing every piece takes far longer than finding one cover, so it waits until it is needed.
    catalogue: OnceLock<Arc<Catalogue>>,
}

impl<'a> TinyCovers<'a> {
    /// The number of covers, if the board is one for this route.
    pub fn count(options: &Options, board: &Board) -> Option<u64> {
        Tiny::takes(board).then(|| options.quick_count(board))?
    }

    pub fn new(options: &'a Options, board: Board) -> Self {
        Self { options, board, catalogue: OnceLock::new() }
    }

    fn on_board<T>(&self, ask: impl FnOnce(&Tiny) -> T) -> T {
        self.options.on_tiny(&self.board, |tiny, _| Some(ask(tiny))).expect("the board was counted as tiny")
    }

    /// Placements are numbered in the order of their pieces, so each piece keeps its number as its id.
    fn catalogue_of(&self, tiny: &Tiny, placements: impl IntoIterator<Item = u32>) -> Catalogue {
        let pieces = placements.into_iter().map(|placement| tiny.piece(placement)).collect();
        Catalogue { pieces, board: self.board.clone(), tiles: self.options.rules.tiles.clone(), wrap: Wrap::None }
    }

    pub fn catalogue(&self) -> &Arc<Catalogue> {
        self.catalogue.get_or_init(|| self.on_board(|tiny| self.catalogue_of(tiny, 0..tiny.placement_count()).into()))
    }

    pub fn covers_at(&self, indices: Vec<UBig>) -> Vec<Cover> {
        let shared = (indices.len() > 1).then(|| self.catalogue());
        let cover = |tiny: &Tiny, index: UBig, mut placements: Vec<u32>| {
            if let Some(catalogue) = shared {
                return Cover::new(Count(index), placements, catalogue.clone());
            }
            placements.sort_unstable();
            let ids = (0..placements.len() as u32).collect();
            Cover::new(Count(index), ids, self.catalogue_of(tiny, placements).into())
        };
        let words = Vec::from_iter(indices.iter().map(|index| u64::try_from(index).expect("the count fits a word")));
        self.on_board(|tiny| {
            indices
                .into_iter()
                .zip(tiny.covers_at(&words))
                .map(|(index, placements)| cover(tiny, index, placements))
                .collect()
        })
    }
}
