//! The variables increase, and the distances between any two of them are all different.
//!
//! The distances among the fixed ones are a bit set, which shifted to a fixed variable rules out
//! values of the later ones. The gaps still open need different unused distances, which bounds how
//! close the variables can be. O(n^2) for a run, with no variable for a distance.

use super::{Values, View};
use crate::engine::{Enum, Lit, Outcome, Propagator, State, Store, Subscriptions};

#[derive(Clone)]
pub struct Distances {
    /// Each with the value of its position 0. No value is negative.
    members: Vec<(Enum, i64)>,
    bounds: Vec<(i64, i64)>,
    used: Vec<u64>,
    forbidden: Vec<u64>,
    /// By number of open gaps in a row: the least that they can add up to.
    shortest: Vec<i64>,
}

/// The 64 bits of a set from `start` on.
#[inline]
fn window(set: &[u64], start: i64) -> u64 {
    let word = |at: i64| u128::from(set.get(at as usize).copied().unwrap_or(0));
    ((word((start >> 6) + 1) << 64 | word(start >> 6)) >> (start & 63)) as u64
}

impl Distances {
    pub fn new(mut members: Vec<(Enum, i64)>) -> Self {
        let lowest = members.iter().map(|&(_, base)| base).min().unwrap_or(0);
        members.iter_mut().for_each(|(_, base)| *base -= lowest);
        let words = members
            .iter()
            .map(|&(variable, base)| (base as usize + variable.size as usize).div_ceil(64))
            .max()
            .unwrap_or(0);
        Self {
            members,
            bounds: Vec::new(),
            used: vec![0; words],
            forbidden: vec![0; words],
            shortest: Vec::new(),
        }
    }

    /// Notes the distances among the fixed variables. False if they are out of order or two are equal.
    fn measure(&mut self) -> bool {
        self.used.fill(0);
        let fixed =
            |before: usize| self.bounds[..before].iter().enumerate().filter(|(_, (low, high))| low == high);
        fixed(self.bounds.len()).all(|(at, &(value, _))| {
            fixed(at).all(|(_, &(earlier, _))| {
                let Some(word) =
                    self.used.get_mut((value - earlier) as usize / 64).filter(|_| earlier < value)
                else {
                    return false;
                };
                let bit = 1 << ((value - earlier) % 64);
                std::mem::replace(word, *word | bit) & bit == 0
            })
        })
    }

    fn bound_gaps(&mut self, most: usize) {
        let unused = (1..).filter(|&distance| window(&self.used, distance) & 1 == 0);
        self.shortest.clear();
        self.shortest.push(0);
        for (gaps, distance) in unused.take(most).enumerate() {
            self.shortest.push(self.shortest[gaps] + distance);
        }
    }
}

impl Propagator for Distances {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.members.iter().for_each(|&(variable, _)| on.variable(variable));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        self.bounds.clear();
        for &(variable, base) in &self.members {
            let words = || {
                (0..variable.word_count())
                    .map(|word| (base + 63 * word as i64, store.mask(variable, word)))
                    .filter(|&(_, mask)| mask != 0)
            };
            let Some(((first, lowest), (last, highest))) = words().next().zip(words().next_back()) else {
                return Ok(());
            };
            self.bounds.push((first + i64::from(lowest.trailing_zeros()), last + i64::from(highest.ilog2())));
        }
        if !self.measure() {
            return store.enforce(Lit::FALSE, 0);
        }
        let is_open = |bounds: &(i64, i64)| bounds.0 < bounds.1;
        self.bound_gaps(self.bounds.iter().filter(|bounds| is_open(bounds)).count());
        self.forbidden.fill(0);
        let (mut previous, mut next, mut floor) = (0, 0, 0);
        for (at, &(variable, base)) in self.members.iter().enumerate() {
            let (low, high) = self.bounds[at];
            if low == high {
                self.forbidden
                    .iter_mut()
                    .zip(0..)
                    .for_each(|(word, at)| *word |= window(&self.used, 64 * at - low));
                (previous, floor) = (at, low + 1);
                continue;
            }
            while next < at || (next + 1 < self.bounds.len() && is_open(&self.bounds[next])) {
                next += 1;
            }
            let least = low.max(floor).max(self.bounds[previous].0 + self.shortest[at - previous]);
            let most = self.bounds[next].1 - self.shortest[next - at];
            for word in 0..variable.word_count() {
                let start = base + 63 * word as i64;
                let within = View { variable, values: Values::From(base) }.mask_within(word, least, most);
                store.enforce(variable.keeps(word, within & !window(&self.forbidden, start)), 0)?;
            }
            floor = least + 1;
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let members = vec![
            (case.variable(3), -2),
            (case.variable(5), -1),
            (case.variable(5), 1),
            (case.variable_of_any_size(), 4),
        ];
        if case.random.bool() {
            case.engine.post(super::Completion::new(members.clone()));
        }
        case.post(Distances::new(members.clone()), move |at| {
            let values: Vec<i64> = members
                .iter()
                .map(|&(variable, base)| base + at.position(variable).unwrap() as i64)
                .collect();
            let distances: std::collections::HashSet<i64> = (0..4)
                .flat_map(|b| (0..b).map(move |a| (a, b)))
                .map(|(a, b)| values[b] - values[a])
                .collect();
            distances.len() == 6 && distances.iter().all(|&distance| distance > 0)
        })
    });
}
