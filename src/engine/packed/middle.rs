//! Meets in the middle: the sum of `forward[a] × backward[b]` over the pairs of states that, with
//! some of the placements on the very centre, cover each cell once.

use super::addressing::{row_number, subsets};
use super::plane::Plane;
use super::table::Table;
use super::word::{Word, with_word};
use crate::error::{Error, Excess, Result};
use crate::number::{Counts, limbs};
use crate::plan::Blocks;
use crate::work::Work;
use dashu_int::UBig;
use std::cmp::Ordering;

/// Where an entry lies in any plane.
#[derive(Clone, Copy)]
struct Place {
    row: u32,
    lane: u32,
}

/// How a forward state fixes its partner, for one choice of middle placements.
#[derive(Default)]
struct Pairing {
    /// The forward bits that must be set; all others outside `free` must be clear.
    required: u64,
    free: u64,
    /// The partner of the state with no free bit set.
    partner: u64,
    /// Each free forward bit, with the partner's bit that it clears.
    links: Vec<(u64, u64)>,
    /// Whether both states come from one table by one rule, so that each pair occurs both ways round.
    is_mutual: bool,
}

impl Pairing {
    /// `None` if a cell is left that neither half can cover.
    fn new(blocks: &Blocks, forward: &Table, backward: &Table, taken: &[usize]) -> Option<Self> {
        let last = blocks.cells.len() - 1;
        let bit = |table: &Table, position: usize| {
            let in_window = position < table.schedule.position && position + blocks.slots() >= table.schedule.position;
            if in_window { 1 << table.schedule.bit(position) & table.schedule.live_bits() } else { 0 }
        };
        let mut pairing = Self { is_mutual: std::ptr::eq(forward, backward) && taken.is_empty(), ..Self::default() };
        let first = forward.schedule.position.saturating_sub(blocks.slots());
        for position in (first..=last - first).filter(|position| blocks.is_free(*position) && !taken.contains(position))
        {
            let (ours, theirs) = (bit(forward, position), bit(backward, last - position));
            pairing.partner |= theirs;
            match (ours, theirs) {
                (0, 0) => return None,
                (_, 0) => pairing.required |= ours,
                (0, _) => {}
                _ => {
                    pairing.free |= ours;
                    pairing.links.push((ours, theirs));
                }
            }
        }
        Some(pairing)
    }

    /// The partner's bits that the forward bits `state` clear.
    fn cleared(&self, state: u64) -> u64 {
        self.links.iter().fold(0, |cleared, &(ours, theirs)| if state & ours == 0 { cleared } else { cleared | theirs })
    }
}

/// The counts of the whole area, for each degree.
pub fn meet(blocks: &Blocks, middle: &[(usize, u8)], forward: &Table, backward: &Table, work: &Work) -> Result<Counts> {
    // Each choice of middle placements, as its positions and its degree.
    let mut choices = vec![(Vec::new(), 0)];
    for &(gate, mask) in middle {
        let disjoint =
            choices.iter().filter(|(taken, _)| blocks.positions(gate, mask).all(|position| !taken.contains(&position)));
        let with_it = |(taken, degree): &(Vec<usize>, usize)| {
            (
                taken.iter().copied().chain(blocks.positions(gate, mask)).collect(),
                degree + usize::from(blocks.is_counted(mask)),
            )
        };
        choices.extend(Vec::from_iter(disjoint.map(with_it)));
    }
    let mut counts = Counts::default();
    for (taken, degree) in choices {
        let Some(pairing) = Pairing::new(blocks, forward, backward, &taken) else { continue };
        for ours in 0..forward.degrees() {
            // Only where the area allows the sum of the degrees do partners have matching classes.
            let partners =
                Vec::from_iter((0..backward.degrees()).filter(|theirs| blocks.allows_degree(ours + theirs + degree)));
            if !partners.is_empty() {
                let products = dot(&pairing, forward, ours, backward, &partners, work)?;
                partners.iter().zip(products).for_each(|(theirs, product)| counts.add(ours + theirs + degree, product));
            }
        }
    }
    Ok(counts)
}

/// For each degree of `partners`, the sum of its products with the forward entries of `degree`.
///
/// ```text
/// for each setting of the outer high bits, on any thread:
///     list the words of the states with those bits, each with its partner's word
///     for each pair of limbs: add up the products over that list
/// ```
///
/// A mutual pairing meets each pair both ways round, and for every sum of degrees. So it takes half
/// of the settings, twice.
fn dot(
    pairing: &Pairing,
    forward: &Table,
    degree: usize,
    backward: &Table,
    partners: &[usize],
    work: &Work,
) -> Result<Vec<UBig>> {
    let (addressing, low_bits) = (&forward.addressing, forward.addressing.low_bits);
    let low_mask = (1u64 << low_bits) - 1;
    if addressing.high_bits > 31 {
        return Err(Error::Limit(Excess::Table("a packed table has 2^32 rows or more")));
    }
    // For each class, the lanes that take part: what each takes off the partner's row and low bits.
    let lanes_of = |class: &Vec<u16>| -> Vec<_> {
        let lanes = class
            .iter()
            .map(|&low| u64::from(low))
            .enumerate()
            .filter(|(_, low)| low & !pairing.free == pairing.required & low_mask);
        lanes
            .map(|(lane, low)| (lane, row_number(pairing.cleared(low) >> low_bits), pairing.cleared(low) & low_mask))
            .collect()
    };
    let lanes: Vec<_> = addressing.classes.iter().map(lanes_of).collect();
    // Running through the partner's low bits first uses up each of its rows while it is cached.
    let inner = pairing
        .links
        .iter()
        .filter(|(_, theirs)| theirs & low_mask != 0)
        .fold(0, |inner, (ours, _)| inner | ours >> low_bits);
    let inner_rows: Vec<_> = subsets(inner).map(|high| (high, pairing.cleared(high << low_bits))).collect();
    let ours = Vec::from_iter(forward.limbs(degree));
    let sum_limbs = ours.len() + backward.limbs(0).count();
    let start = || (vec![[0u64; 3]; partners.len() * sum_limbs], Vec::new());
    let is_shared = addressing.plane_bytes() > 1 << 18;
    let outer_bits = pairing.free >> low_bits & !inner;
    let workers = work.pool.share(is_shared, subsets(outer_bits), start, |(sums, words), outer| {
        let outer_partner = pairing.partner ^ pairing.cleared(outer << low_bits);
        let times = match outer.cmp(&(outer_partner >> low_bits & outer_bits)) {
            Ordering::Greater if pairing.is_mutual => return Ok(()),
            Ordering::Less if pairing.is_mutual => 2,
            _ => 1,
        };
        work.advance(0.0)?;
        words.clear();
        for &(high, cleared) in &inner_rows {
            let (high, partner) = (pairing.required >> low_bits | outer | high, outer_partner ^ cleared);
            let (row, partner_row) = (row_number(high), row_number(partner >> low_bits));
            words.extend(lanes[addressing.rest_class(forward.class(degree), high)].iter().map(
                |&(lane, rows_back, low)| {
                    let partner_lane = addressing.ranks[(partner & low_mask ^ low) as usize];
                    [
                        Place { row: row as u32, lane: lane as u32 },
                        Place { row: (partner_row - rows_back) as u32, lane: partner_lane.into() },
                    ]
                },
            ));
        }
        for (&partner, sums) in partners.iter().zip(sums.chunks_mut(sum_limbs)) {
            for (j, theirs) in backward.limbs(partner).enumerate() {
                for (i, ours) in ours.iter().enumerate() {
                    let sum = with_word!(ours.word_bytes, A => {
                        with_word!(theirs.word_bytes, B => sum_of_products::<A, B>(words, ours, theirs))
                    });
                    (0..times).for_each(|_| _ = limbs::add(&mut sums[i + j], &sum, None));
                }
            }
        }
        Ok(())
    })?;
    let value = |sums: &[[u64; 3]]| {
        sums.iter().rfold(UBig::ZERO, |value, sum| (value << forward.tuning.limb_bits as usize) + limbs::to_big(sum))
    };
    Ok((0..partners.len())
        .map(|index| workers.iter().map(|(sums, _)| value(&sums[index * sum_limbs..][..sum_limbs])).sum())
        .collect())
}

fn sum_of_products<A: Word, B: Word>(pairs: &[[Place; 2]], ours: &Plane, theirs: &Plane) -> [u64; 3] {
    let (mut sum, mut overflows) = (0u128, 0);
    let (our_words, their_words) = (ours.words::<A>(), theirs.words::<B>());
    for &[place, partner] in pairs {
        let a = our_words[place.row as usize * ours.lanes + place.lane as usize].into();
        let b = their_words[partner.row as usize * theirs.lanes + partner.lane as usize].into();
        let overflow;
        (sum, overflow) = sum.overflowing_add(u128::from(a) * u128::from(b));
        overflows += u64::from(overflow);
    }
    [sum as u64, (sum >> 64) as u64, overflows]
}
