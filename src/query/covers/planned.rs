//! The covers of any board, from the plans of its regions.

use crate::board::Board;
use crate::cover::{Catalogue, Cover, Piece};
use crate::engine::{count_plan, unrank};
use crate::error::Result;
use crate::number::{Count, product};
use crate::plan::Plan;
use crate::problem::{NONE, Problem};
use crate::route::{Chooser, CountRoute, Options, Policy};
use crate::work::{Lease, Work};
use dashu_int::{UBig, ops::DivRem};
use std::sync::Arc;

/// The bytes charged for each cell of a cover, and for each of its regions.
const CELL_BYTES: usize = 8;
const REGION_BYTES: usize = 64;

/// A region that leaves a choice.
struct Region {
    plan: Plan,
    count: UBig,
}

pub struct PlannedCovers<'a> {
    has_cover: bool,
    regions: Vec<Region>,
    /// The ids of the placements that every cover has.
    forced: Vec<u32>,
    pub catalogue: Arc<Catalogue>,
    /// For the id of each placement, its piece in the catalogue, or `NONE`.
    pieces: Vec<u32>,
    pub cover_bytes: u64,
    _lease: Lease<'a>,
}

impl<'a> PlannedCovers<'a> {
    pub fn new(board: &Board, options: &Options, work: &Work<'a>) -> Result<Self> {
        let puzzle = options.rules.puzzle(board, work.budget)?;
        let choice = Chooser::new(options, work).under(Policy::reversible).puzzle(&puzzle)?;
        let (mut plans, mut forced) = (Vec::new(), Vec::new());
        let has_cover = gather(choice.route, &mut plans, &mut forced)?;
        let regions = work.pool.map(true, plans.into_iter().filter(|_| has_cover), |plan| {
            Ok(Region { count: count_plan(&plan, None, work)?.total(), plan })
        })?;

        let problem = choice.problem.unwrap_or_default();
        drop(choice.lease);
        let lease = work.budget.lease(Problem::bytes(&problem.placements) * 3 / 2)?;
        let ids = regions.iter().flat_map(|region| &region.plan.problem.ids).chain(&forced);
        let mut listed = Vec::from_iter(ids.filter_map(|&id| Some((Piece::of(id, &problem, &puzzle)?, id))));
        listed.sort_unstable();
        let mut pieces = vec![NONE; problem.placements.len()];
        listed.iter().zip(0..).for_each(|(&(_, id), piece)| pieces[id as usize] = piece);
        let listed = listed.into_iter().map(|(piece, _)| piece).collect();
        let catalogue = Catalogue::new(listed, board, &puzzle.tiles, puzzle.wrap).into();
        let cover_bytes = (CELL_BYTES * problem.items.len() + REGION_BYTES * regions.len()) as u64;
        Ok(Self { has_cover, regions, forced, catalogue, pieces, cover_bytes, _lease: lease })
    }

    pub fn count(&self) -> Count {
        let counts = Vec::from_iter(self.regions.iter().map(|region| region.count.clone()));
        Count(product(&counts, None) * u8::from(self.has_cover))
    }

    pub fn covers_at(&self, indices: Vec<UBig>, work: &Work) -> Result<Vec<Cover>> {
        // An index has one digit for each region, in the base of that region's count.
        let mut rests = indices.clone();
        let digits = self.regions.iter().map(|region| {
            let digit = |rest: &mut UBig| {
                let digit;
                (*rest, digit) = std::mem::take(rest).div_rem(&region.count);
                digit
            };
            (region, Vec::from_iter(rests.iter_mut().map(digit)))
        });
        let mut chosen = work.pool.map(true, digits, |(region, digits)| {
            let mut placements = unrank::placements_at(&region.plan, digits, work)?;
            placements
                .iter_mut()
                .flatten()
                .for_each(|placement| *placement = region.plan.problem.ids[*placement as usize]);
            Ok(placements)
        })?;
        let cover = |(sample, index)| {
            let mut lists =
                chosen.iter_mut().map(|region: &mut Vec<Vec<u32>>| std::mem::take(&mut region[sample as usize]));
            let mut ids = lists.next().unwrap_or_default();
            ids.extend(lists.flatten().chain(self.forced.iter().copied()));
            ids.iter_mut().for_each(|id| *id = self.pieces[*id as usize]);
            ids.retain(|&piece| piece != NONE);
            Cover::new(Count(index), ids, self.catalogue.clone())
        };
        Ok((0u32..).zip(indices).map(cover).collect())
    }
}

/// Collects the plans and the forced placements of a reversible route; false if there is no cover.
fn gather(route: CountRoute, plans: &mut Vec<Plan>, all_forced: &mut Vec<u32>) -> Result<bool> {
    match route {
        CountRoute::Product { factors, forced } => {
            all_forced.extend(forced);
            let outcomes = Vec::from_iter(factors.into_iter().map(|factor| gather(factor, plans, all_forced)));
            if outcomes.contains(&Ok(false)) {
                Ok(false)
            } else {
                outcomes.into_iter().find(Result::is_err).unwrap_or(Ok(true))
            }
        }
        CountRoute::Refused(_, refusal) => Err(refusal),
        CountRoute::Plan(plan) => {
            plans.push(*plan);
            Ok(true)
        }
        CountRoute::Zero(_) => Ok(false),
        _ => unreachable!("covers are listed from plans alone"),
    }
}
