//! The number of records in a sequence of distinct variables lies in a set. A record exceeds all before it.
//!
//! A pass forward finds, for each count of records, what the greatest value so far can be. A pass
//! back keeps what leads to an allowed count. O(n) words for each count.

use std::cell::RefCell;

use smallvec::SmallVec;

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions};

type Masks = SmallVec<[u64; 16]>;

#[derive(Clone)]
pub struct Records {
    /// Each a word, and how far its bits are shifted. No value is at bit 0, which stands for "none yet".
    items: Vec<(u32, u32)>,
    /// A bit for each allowed count.
    counts: u64,
    /// The values, if the items take every one of them.
    needed: u64,
    /// By the number of items read, then by count: the greatest values so far.
    peaks: RefCell<Vec<u64>>,
}

/// The bits above the lowest one.
fn above(mask: u64) -> u64 {
    mask ^ mask.wrapping_neg()
}

/// The bits below the highest one.
fn below(mask: u64) -> u64 {
    (u64::MAX >> 1).unbounded_shr(mask.leading_zeros())
}

impl Records {
    pub fn new(state: &impl State, items: Vec<(u32, u32)>, counts: u64) -> Self {
        let width = (counts | 1).ilog2() as usize + 2;
        let mut records = Self { peaks: vec![0; width * (items.len() + 1)].into(), items, counts, needed: 0 };
        let values = records.domains(state).iter().fold(0, |all, domain| all | domain);
        records.needed = if values.count_ones() as usize == records.items.len() { values } else { 0 };
        records
    }

    fn domains(&self, state: &impl State) -> Masks {
        self.items.iter().map(|&(word, shift)| state.word(word as usize) << shift).collect()
    }

    fn lit(&self, item: usize, values: u64) -> Lit {
        Lit::among(self.items[item].0, values >> self.items[item].1)
    }

    /// Narrows the domains from `first` on. If no count can be reached they become empty.
    fn narrow(&self, domains: &mut [u64], first: usize) {
        let (peaks, length) = (&mut self.peaks.borrow_mut()[..], domains.len());
        let width = (self.counts | 1).ilog2() as usize + 2;
        // What no later item can take has been taken, so the peak is at least that.
        let (mut floors, mut later) = (Masks::from_elem(0, length), 0);
        for (floor, domain) in floors.iter_mut().zip(&*domains).rev() {
            *floor = !below(self.needed & !later);
            later |= domain;
        }
        peaks[..width].fill(0);
        peaks[0] = 1;
        let mut seen = 0;
        for (at, (&domain, &floor)) in domains.iter().zip(&floors).enumerate() {
            let (now, next) = peaks[at * width..].split_at_mut(width);
            seen |= domain;
            // So many distinct values reach at least this high.
            let allowed = floor & (0..at).fold(seen, |left, _| left & left.wrapping_sub(1));
            let mut records = 0;
            for (&peaks, next) in now[..width - 1].iter().zip(next) {
                *next = (peaks & above(domain) | records) & allowed;
                records = domain & above(peaks);
            }
        }
        for (count, peaks) in peaks[length * width..].iter_mut().enumerate() {
            *peaks &= (self.counts.unbounded_shr(count as u32) & 1).wrapping_neg();
        }
        for (at, domain) in domains.iter_mut().enumerate().skip(first).rev() {
            let ((now, next), mut kept) = (peaks[at * width..].split_at_mut(width), 0);
            for (peaks, next) in now.iter_mut().zip(next[..width].windows(2)) {
                let (stays, records) = (*peaks & next[0] & above(*domain), next[1] & *domain & above(*peaks));
                kept |= below(stays) | records;
                *peaks = stays | *peaks & below(records);
            }
            *domain &= kept;
        }
    }
}

impl Propagator for Records {
    fn subscribe(&self, on: &mut Subscriptions) {
        (0..self.items.len()).for_each(|item| on.change(self.lit(item, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let mut domains = self.domains(store);
        self.narrow(&mut domains, 0);
        domains
            .iter()
            .enumerate()
            .try_for_each(|(item, &kept)| store.enforce(self.lit(item, kept), item as u32))
    }

    /// Gives each item back as many of its values as leave the conclusion standing.
    fn explain(&self, past: &Past, lit: Lit, item: u32, facts: &mut Vec<Lit>) {
        let (item, root, mut domains) = (item as usize, self.domains(&past.root()), self.domains(past));
        let removed = root[item] & lit.as_mask().map_or(0, |(_, kept)| !kept) << self.items[item].1;
        let follows = |domains: &Masks| {
            let mut trial = domains.clone();
            trial[item] = removed;
            self.narrow(&mut trial, item);
            trial[item] == 0
        };
        if !follows(&domains) {
            return facts.extend((0..root.len()).map(|at| self.lit(at, domains[at])));
        }
        for at in (0..root.len()).rev().filter(|&at| at != item) {
            for more in [!0, below(domains[at]), above(domains[at])] {
                let known = domains[at];
                domains[at] |= root[at] & more;
                if domains[at] != known && !follows(&domains) {
                    domains[at] = known;
                }
            }
            facts.extend((domains[at] != root[at]).then(|| self.lit(at, domains[at])));
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (length, spare) = (case.random.usize(2..=5), case.random.usize(..2));
        let variables: Vec<_> = (0..length).map(|_| case.variable(length + spare)).collect();
        for (at, a) in variables.iter().enumerate() {
            variables[..at].iter().for_each(|b| case.engine.differ((a.first, 0), (b.first, 0)));
        }
        let counts = 1 << case.random.usize(1..=length) | 1 << case.random.usize(..8);
        let records = Records::new(&case.engine, variables.iter().map(|it| (it.first, 1)).collect(), counts);
        case.post(records, move |at| {
            let values: Vec<_> = variables.iter().map(|&variable| at.position(variable)).collect();
            let is_record = |&at: &usize| values[..at].iter().all(|&earlier| earlier < values[at]);
            (0..length).all(|at| !values[..at].contains(&values[at]))
                && counts >> (0..length).filter(is_record).count() & 1 == 1
        })
    });
}
