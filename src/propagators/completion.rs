//! Beside [`Distances`](super::Distances): the next variable starts at a value from which the rest can be set.
//!
//! Once the first variables are fixed and few are left, those are searched on bit sets, where a step
//! costs a hundredth of one of the engine's.

use super::{Values, View};
use crate::engine::{Enum, Lit, Outcome, Propagator, State, Store, Subscriptions};

const MOST_OPEN: usize = 7;
/// A run gives up after this many steps, and keeps the value that it was trying.
const MOST_STEPS: u32 = 1 << 20;

/// A set of distances, or of places measured from the first variable.
type Set = u128;

#[derive(Clone)]
pub struct Completion {
    /// Each with the value of its position 0.
    members: Vec<(Enum, i64)>,
    domains: Vec<Set>,
    /// The highest place in each.
    tops: Vec<u32>,
    /// The places of the last way found to set them all, one bit each.
    witness: Vec<Set>,
    steps: u32,
}

/// The variables that are set so far.
#[derive(Clone, Copy)]
struct Prefix {
    /// The place of the last.
    end: u32,
    /// The distances from that back to each, itself included.
    back: Set,
    used: Set,
    /// The distances on from it that would repeat one.
    blocked: Set,
}

impl Prefix {
    #[inline]
    fn with_gap(self, gap: u32) -> Self {
        let back = self.back << gap | 1;
        let used = self.used | back;
        Self { end: self.end + gap, back, used, blocked: self.blocked >> gap | used }
    }
}

impl Completion {
    pub fn new(members: Vec<(Enum, i64)>) -> Self {
        let count = members.len();
        Self { members, domains: vec![0; count], tops: vec![0; count], witness: vec![0; count], steps: 0 }
    }

    /// `None` unless the first is fixed, and all lie within one set's reach of it.
    fn read(&mut self, store: &Store) -> Option<i64> {
        let origin = self.members[0].1 + store.position(self.members[0].0)? as i64;
        for ((domain, top), &(variable, base)) in
            self.domains.iter_mut().zip(&mut self.tops).zip(&self.members)
        {
            *domain = 0;
            for word in (0..variable.word_count()).filter(|&word| store.mask(variable, word) != 0) {
                let (mask, start) = (Set::from(store.mask(variable, word)), base + 63 * word as i64 - origin);
                (start + i64::from(mask.ilog2()) < Set::BITS.into()).then_some(())?;
                *domain |= if start < 0 { mask.unbounded_shr(-start as u32) } else { mask << start };
            }
            *top = domain.checked_ilog2()?;
        }
        Some(origin)
    }

    /// The lowest place of the variable `next` that is not known to fail.
    fn first_place(&mut self, prefix: Prefix, next: usize) -> Option<u32> {
        // Each gap after this one needs an unused distance, up to the last variable and up to the one before.
        let (last, mut unused) = (self.domains.len() - 1, !prefix.used as u64);
        let (mut span, mut shorter_span) = (0, 0);
        for _ in next..last {
            (shorter_span, span) = (span, span + unused.trailing_zeros());
            unused &= unused.wrapping_sub(1);
        }
        let mut highest = self.tops[last].checked_sub(span)?;
        if next < last {
            highest = highest.min(self.tops[last - 1].checked_sub(shorter_span)?);
        }
        let within = self.domains[next] & Set::MAX >> (Set::BITS - 1 - highest);
        let mut gaps = within >> prefix.end & !prefix.blocked;
        while gaps != 0 {
            let longer = prefix.with_gap(gaps.trailing_zeros());
            self.steps += 1;
            if next == last || self.steps > MOST_STEPS || self.first_place(longer, next + 1).is_some() {
                self.witness[next] = 1 << longer.end;
                return Some(longer.end);
            }
            gaps &= gaps - 1;
        }
        None
    }
}

impl Propagator for Completion {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        self.members.iter().for_each(|&(variable, _)| on.variable(variable));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let Some(origin) = self.read(store) else { return Ok(()) };
        let next = self.domains.iter().take_while(|domain| domain.is_power_of_two()).count();
        let is_witnessed = self.domains.iter().zip(&self.witness).all(|(domain, place)| domain & place != 0);
        if is_witnessed || !(2..=MOST_OPEN).contains(&(self.domains.len() - next)) {
            return Ok(());
        }
        let mut prefix = Prefix { end: 0, back: 1, used: 1, blocked: 1 };
        for &top in &self.tops[1..next] {
            // Fixed variables that are out of order are for `Distances` to refuse.
            prefix = prefix.with_gap(top.saturating_sub(prefix.end));
        }
        self.steps = 0;
        let Some(place) = self.first_place(prefix, next) else { return store.enforce(Lit::FALSE, 0) };
        self.witness[..next].copy_from_slice(&self.domains[..next]);
        let (variable, base) = self.members[next];
        let view = View { variable, values: Values::From(base) };
        (0..variable.word_count()).try_for_each(|word| {
            store
                .enforce(variable.keeps(word, view.mask_within(word, origin + i64::from(place), i64::MAX)), 0)
        })
    }
}
