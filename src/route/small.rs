//! The route for small boards under no rule, on which building a problem would take longer than the answer.
//!
//! Each function gives `None` where its kernel does not apply or gives up, and the usual route then follows.
//! That depends only on the board and the options.

use super::{Engine, Method, Options, Outline, Search, Taken, Verdict};
use crate::board::Board;
use crate::cover::Piece;
use crate::engine::quick::Quick;
use crate::engine::tiny::{Stamps, Tiny};
use crate::problem::{Proof, area_proof};
use std::sync::OnceLock;

/// A tile set, prepared for the kernels if it suits them.
#[derive(Default)]
pub struct SmallKernels {
    quick: OnceLock<Option<Quick>>,
    stamps: OnceLock<Stamps>,
}

impl std::fmt::Debug for SmallKernels {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

impl Options {
    #[inline]
    fn quick(&self, board: &Board) -> Option<&Quick> {
        if self.engine != Engine::Auto || !self.rules.are_only_tiles() || !board.is_plain() {
            return None;
        }
        self.small.quick.get_or_init(|| Quick::new(&self.rules.tiles)).as_ref()
    }

    /// Passes `ask` a tiny board with its placements.
    #[inline]
    pub fn on_tiny<T>(&self, board: &Board, ask: impl FnOnce(&Tiny, &Stamps) -> Option<T>) -> Option<T> {
        self.quick(board)?;
        let stamps = self.small.stamps.get_or_init(|| Stamps::new(&self.rules.tiles));
        Tiny::with(board, stamps, |tiny| ask(tiny, stamps))?
    }

    #[inline]
    pub fn quick_count(&self, board: &Board) -> Option<u64> {
        let mut count = self.quick(board)?.count(board)?;
        if self.distinct && count > 1 {
            count = self.on_tiny(board, |tiny, stamps| tiny.distinct(count, stamps).ok())?;
        }
        Some(self.modulus.map_or(count, |modulus| count % modulus))
    }

    pub fn quick_verdict(&self, board: &Board) -> Option<Verdict<Piece>> {
        // The kernel has one order only.
        self.quick(board).filter(|_| self.seed.is_none())?;
        let area = board.area() as u128;
        if let Some(proof) = area_proof(&self.rules.tiles, area, area) {
            return Some(Verdict::Impossible(proof));
        }
        self.on_tiny(board, |tiny, stamps| {
            if let Some(cell) = tiny.first_of(tiny.stranded()) {
                return Some(Verdict::Impossible(Proof::Stranded(cell)));
            }
            let mut chosen = Vec::with_capacity(board.area());
            if tiny.first_cover(&mut chosen).ok()? {
                let pieces = chosen.into_iter().map(|placement| tiny.piece(placement)).collect();
                return Some(Verdict::Cover { pieces, method: Search::Complete });
            }
            let unit = self.rules.tiles.area_unit();
            let pocket = tiny.regions().find(|region| !(region.count_ones() as usize).is_multiple_of(unit));
            let proof = match pocket {
                Some(cells) => Proof::Pocket { cell: tiny.first_of(cells)?, area: cells.count_ones() as usize, unit },
                // The usual route may find a reason that a person can check.
                None if stamps.may_have_colourings => return None,
                None => Proof::Search,
            };
            Some(Verdict::Impossible(proof))
        })
    }

    pub fn quick_packing(&self, board: &Board) -> Option<Taken<Vec<Piece>>> {
        self.on_tiny(board, |tiny, stamps| {
            let mut chosen = Vec::with_capacity(board.area());
            tiny.best_packing(stamps, &mut chosen).ok()?;
            let pieces = chosen.into_iter().map(|placement| tiny.piece(placement)).collect();
            Some(Taken::by(Method::Search(Search::Complete), pieces))
        })
    }
}

impl Outline {
    pub fn of_small(method: Method) -> Self {
        Self::of(method, &format!("{method}, on a board that fits one word"))
    }
}
