//! Walks a plan from its root to its leaves, turning indices into placements.
//!
//! The covers that lead to a state are ordered by the placements alone, last one first, so the
//! order is the same whichever tables happen to be kept on the way.

use super::request::{Request, Requests, State, locate, starts};
use super::rewind::{HashedReplay, PackedReplay, rewind};
use super::split::split;
use crate::engine::Runner;
use crate::engine::hashed::{Store, Sweeper, Table};
use crate::error::Result;
use crate::number::limbs;
use crate::plan::{Kind, Plan};
use crate::work::Work;
use dashu_int::UBig;

/// The placements of the covers at `indices`, each of which is below the plan's count.
pub fn placements_at(plan: &Plan, indices: Vec<UBig>, work: &Work) -> Result<Vec<Vec<u32>>> {
    let store = Store::new(work.budget);
    let run = Runner { plan, sweeper: Sweeper::new(&plan.problem, &store, None, work) };
    let is_limited = !plan.problem.quota.is_empty();
    // Forwards, keeping a copy of each node's inputs. Without limits the root has just one state.
    let (mut stack, mut inputs) = (Vec::new(), Vec::new());
    for (index, node) in plan.nodes.iter().enumerate() {
        let arity = usize::from(matches!(node.kind, Kind::Sweep(_))) + 2 * usize::from(matches!(node.kind, Kind::Join));
        for table in &stack[stack.len() - arity..] {
            inputs.push(run.sweeper.copy(table)?);
        }
        if is_limited || index + 1 < plan.nodes.len() {
            run.apply(node, &mut stack)?;
        }
    }
    let typical = plan.problem.item_count() as usize / plan.problem.placements[0].len();
    let mut chosen: Vec<_> = indices.iter().map(|_| Vec::with_capacity(typical)).collect();
    let mut requests = Requests { states: vec![State::default()], ways: Vec::new() };
    requests.ways.extend((0..).zip(indices).map(|(cover, index)| Request { cover, state: 0, index }));
    if is_limited {
        choose_totals(plan, &stack[0], &mut requests);
    }
    drop(stack);

    let mut pending = vec![requests];
    for node in plan.nodes.iter().rev() {
        let requests = pending.pop().expect("each node's parent left requests");
        let mut input = || inputs.pop().expect("each input was kept");
        match &node.kind {
            Kind::Start => {}
            Kind::Sweep(steps) => {
                let replay =
                    HashedReplay::new(&run.sweeper, input(), &plan.steps[steps.clone()], node.placements.start);
                pending.push(rewind(&replay, &plan.problem, requests, &mut chosen, work)?);
            }
            Kind::Join => {
                let (right, left) = (input(), input());
                pending.extend(split(&plan.problem, [&left, &right], &node.placements, requests, work)?);
            }
            Kind::Packed(blocks) => {
                for requests in by_state(requests) {
                    let replay = PackedReplay::new(plan, blocks, node, &requests, work);
                    rewind(&replay, &plan.problem, requests, &mut chosen, work)?;
                }
            }
            Kind::Fold(_) => unreachable!("covers are planned with no fold"),
        }
    }
    Ok(chosen)
}

/// Covers are ordered first by how many copies of each limited tile they use.
fn choose_totals(plan: &Plan, root: &Table, requests: &mut Requests) {
    let finished = root.rows().filter(|(key, _)| plan.problem.quota.is_met(key));
    let mut totals: Vec<_> = finished.map(|(key, count)| (root.layout.counters(key), limbs::to_big(count))).collect();
    totals.sort();
    let starts = starts(totals.iter().map(|(_, count)| count));
    requests.ways.iter_mut().for_each(|request| request.state = locate(&starts, &mut request.index) as u32);
    requests.states = totals.into_iter().map(|(counters, _)| State { covered: Vec::new(), counters }).collect();
}

fn by_state(requests: Requests) -> impl Iterator<Item = Requests> {
    let mut groups: Vec<_> =
        requests.states.into_iter().map(|state| Requests { states: vec![state], ways: Vec::new() }).collect();
    requests
        .ways
        .into_iter()
        .for_each(|request| groups[request.state as usize].ways.push(Request { state: 0, ..request }));
    groups.into_iter().filter(|group| !group.ways.is_empty())
}
