//! What known totals leave over: the rows of a band hold so much, and the regions inside it so much.
//!
//! The difference is one more total, of the few items where the two do not match. A search would
//! need a long pigeonhole argument to find it.

use smallvec::SmallVec;

use super::Lowering;
use super::sums::Sum;
use crate::engine::Table;
use crate::model::Term;

/// Bands are sets of the members of one family, as the bits of a word.
const LARGEST_FAMILY: usize = 64;
/// The steps of the search for bands, for each member of the family.
const EFFORT: usize = 256;
const MOST_FAMILIES: usize = 8;
/// Smaller families of counts, and counts that are shorter on average, are left to the search.
const SMALLEST_FAMILY: usize = 5;
const SHORTEST_COUNT: usize = 5;
/// With more on average the counts are a cover by pieces, whose families are accidents of order.
const MOST_COUNTS_PER_VARIABLE: usize = 4;

/// Numbered items that add up to a total.
pub struct Tally {
    pub items: SmallVec<[u32; 8]>,
    pub total: i64,
}

/// The same with a factor for each item, of which the first is positive.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub struct Leftover {
    pub items: SmallVec<[(u32, i64); 8]>,
    pub total: i64,
}

impl Tally {
    /// Whether its items are the other's, all moved by one amount, as a row's are the last row's.
    fn is_shift_of(&self, other: &Self) -> bool {
        let shifts = self.items.iter().zip(&other.items).map(|(a, b)| a.wrapping_sub(*b));
        self.items.len() == other.items.len() && shifts.clone().min() == shifts.max()
    }
}

/// Sorts tallies into families that share no item, as far as there is room. The items are below `items`.
pub fn families(tallies: impl Iterator<Item = Tally>, items: usize) -> Vec<Vec<Tally>> {
    // By item: a bit for each family that has it.
    let (mut families, mut homes) = (Vec::<Vec<Tally>>::new(), vec![0u8; items]);
    for tally in tallies {
        let taken = tally.items.iter().fold(0, |taken, &item| taken | homes[item as usize]);
        let open =
            (0..families.len()).filter(|&at| taken >> at & 1 == 0 && families[at].len() < LARGEST_FAMILY);
        let best = open.max_by_key(|&at| tally.is_shift_of(&families[at][0]));
        let at = best.unwrap_or(families.len());
        if at < MOST_FAMILIES {
            families.resize_with(families.len().max(at + 1), Vec::new);
            tally.items.iter().for_each(|&item| homes[item as usize] |= 1 << at);
            families[at].push(tally);
        }
    }
    families
}

/// The tallies to be taken from bands.
pub struct Parts<'a> {
    tallies: &'a [Tally],
    by_item: Table<u32>,
}

/// A search for the bands that cut through the fewest items of the parts.
struct Cuts {
    /// By unit: each part that it shares items with and how many, and how many it shares with none.
    shared: Table<(u32, u32)>,
    unshared: Vec<u32>,
    /// By part: its items outside the band and inside it, so far.
    sides: Vec<[u32; 2]>,
    /// The shortest leftovers' lengths, in order, and their bands.
    best: Vec<(u32, u64)>,
    wanted: usize,
    longest: u32,
    effort: usize,
}

impl Cuts {
    fn extend(&mut self, unit: usize, band: u64, length: u32) {
        if length > self.longest || self.effort == 0 {
            return;
        }
        self.effort -= 1;
        if unit < self.unshared.len() {
            self.place(unit, false, band, length);
            return self.place(unit, true, band, length);
        }
        // Without a part on each side, the leftover is only some of the units again.
        let inside = self.sides.iter().filter(|[outside, inside]| inside > outside).count();
        if (1..self.sides.len()).contains(&inside) || (inside > 0 && self.unshared.iter().any(|&it| it > 0)) {
            self.best.insert(self.best.partition_point(|&(other, _)| other <= length), (length, band));
            self.best.truncate(self.wanted);
            if self.best.len() == self.wanted {
                self.longest = self.best[self.wanted - 1].0.saturating_sub(1);
            }
        }
    }

    fn place(&mut self, unit: usize, is_inside: bool, band: u64, mut length: u32) {
        let side = usize::from(is_inside);
        for &(part, count) in self.shared.row(unit) {
            let sides = &mut self.sides[part as usize];
            length -= sides[0].min(sides[1]);
            sides[side] += count;
            length += sides[0].min(sides[1]);
        }
        let unshared = if is_inside { self.unshared[unit] } else { 0 };
        self.extend(unit + 1, band | u64::from(is_inside) << unit, length + unshared);
        self.shared.row(unit).iter().for_each(|&(part, count)| self.sides[part as usize][side] -= count);
    }
}

impl<'a> Parts<'a> {
    pub fn new(tallies: &'a [Tally], items: usize) -> Self {
        let members = tallies
            .iter()
            .zip(0..)
            .flat_map(|(tally, at)| tally.items.iter().map(move |&it| (it as usize, at)));
        Self { tallies, by_item: Table::new(items, members) }
    }

    /// Of the bands of a family, the `wanted` shortest leftovers that have at most `longest` items.
    pub fn leftovers(&self, units: &[Tally], wanted: usize, longest: usize) -> Vec<Leftover> {
        let mut sides: Vec<[u32; 2]> = self.tallies.iter().map(|part| [part.items.len() as u32, 0]).collect();
        let mut unshared = vec![0; units.len()];
        let mut shared = Table::row_by_row(units.len(), units.len() * units[0].items.len(), |unit, row| {
            for parts in units[unit].items.iter().map(|&item| self.by_item.row(item as usize)) {
                unshared[unit] += u32::from(parts.is_empty());
                parts.iter().for_each(|&part| sides[part as usize][0] -= 1);
                row.extend(parts.iter().map(|&part| (part, 1)));
            }
        });
        shared.merge_by_key(sides.len(), |&(part, _)| part as usize, |kept, next| (kept.0, kept.1 + next.1));
        if (0..units.len()).all(|unit| shared.row(unit).iter().all(|&(_, count)| count == 1)) {
            return Vec::new();
        }
        let is_closed = unshared.iter().all(|&count| count == 0) && sides.iter().all(|sides| sides[0] == 0);
        let (longest, effort) = (longest as u32, EFFORT * units.len());
        let mut cuts = Cuts { shared, unshared, sides, best: Vec::new(), wanted, longest, effort };
        // Where both cover the same items, a band and the rest of its family leave the same.
        if is_closed {
            cuts.place(0, false, 0, 0)
        } else {
            cuts.extend(0, 0, 0)
        }
        cuts.best.iter().map(|&(_, band)| self.leftover(units, band, &cuts.shared)).collect()
    }

    fn leftover(&self, units: &[Tally], band: u64, shared: &Table<(u32, u32)>) -> Leftover {
        let (mut inside, mut factors) =
            (SmallVec::<[u32; 64]>::from_elem(0, self.tallies.len()), vec![0; self.by_item.rows()]);
        let mut total = 0;
        let mut add = |tally: &Tally, sign: i64| {
            tally.items.iter().for_each(|&item| factors[item as usize] += sign);
            total += sign * tally.total;
        };
        for unit in crate::engine::bits(band) {
            add(&units[unit], 1);
            shared.row(unit).iter().for_each(|&(part, count)| inside[part as usize] += count);
        }
        let parts = self.tallies.iter().zip(inside);
        parts
            .filter(|(part, inside)| 2 * *inside as usize > part.items.len())
            .for_each(|(part, _)| add(part, -1));
        let sign = factors.iter().find(|&&factor| factor != 0).map_or(1, |factor| factor.signum());
        let items = (0..).zip(factors).filter(|&(_, factor)| factor != 0);
        Leftover { items: items.map(|(item, factor)| (item, sign * factor)).collect(), total: sign * total }
    }
}

impl Lowering<'_> {
    /// Adds what each family of exact counts of Booleans leaves over of the others.
    pub(super) fn add_leftover_counts(&mut self) {
        let exact = |&count: &Term| {
            let (items, (low, high)) = (self.counted_variables(count)?, self.bounds(count));
            (low == high).then_some((items, low))
        };
        let counts: Vec<(&[Term], i64)> = self.pinned.iter().filter_map(exact).collect();
        let total: usize = counts.iter().map(|(items, _)| items.len()).sum();
        if counts.len() < 2 * SMALLEST_FAMILY || total < SHORTEST_COUNT * counts.len() {
            return;
        }
        let mut variables: Vec<Term> = counts.iter().flat_map(|(items, _)| *items).copied().collect();
        variables.sort_unstable();
        variables.dedup();
        if total > MOST_COUNTS_PER_VARIABLE * variables.len() {
            return;
        }
        let tally = |&(items, total): &(&[Term], i64)| Tally {
            items: items.iter().map(|item| variables.partition_point(|other| other < item) as u32).collect(),
            total,
        };
        let mut families = families(counts.iter().map(tally), variables.len());
        families.retain(|family| family.len() >= SMALLEST_FAMILY);
        for (at, later) in families.iter().enumerate().skip(1) {
            let parts = Parts::new(later, variables.len());
            for units in &families[..at] {
                let longest = 2 * units.iter().map(|unit| unit.items.len()).sum::<usize>() / units.len();
                for Leftover { items, total } in parts.leftovers(units, units.len() / 2, longest) {
                    let lits =
                        items.iter().map(|&(item, factor)| (factor, self.lit(variables[item as usize])));
                    let sum = Sum { lits: lits.collect(), ..Sum::default() };
                    self.require_sum(sum, (Some(total), Some(total)), &[]);
                }
            }
        }
    }
}
