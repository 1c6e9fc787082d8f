//! Where some of the variables of a [`ValueSets`](super::ValueSets) lie in a permutation.
//!
//! A value that the rest of the permutation has lost must be in the set. A value that is in the set,
//! and that its other variables have lost, leaves the rest of the permutation. O(n) for each overlap.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::engine::{Enum, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits};

type Words = SmallVec<[u32; 8]>;

#[derive(Clone)]
pub struct Claim {
    pub sets: Arc<[u64]>,
    pub choice: Enum,
    /// The set's variables that are not in the permutation.
    pub outside: Words,
    /// The permutation's variables that are not the set's.
    pub rest: Words,
    /// The permutation's values.
    pub values: u64,
}

#[derive(Clone)]
pub struct Claims(pub Vec<Claim>);

impl Claim {
    fn sets_with(&self, values: u64) -> Lit {
        self.choice
            .keeps(0, self.sets.iter().rev().fold(0, |mask, set| mask << 1 | u64::from(values & !set == 0)))
    }
}

fn union(state: &(impl State + ?Sized), words: &[u32]) -> u64 {
    words.iter().fold(0, |union, &word| union | state.word(word as usize))
}

impl Propagator for Claims {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        let mut seen = Vec::new();
        let words = self
            .0
            .iter()
            .flat_map(|claim| [&claim.outside[..], &claim.rest, std::slice::from_ref(&claim.choice.first)]);
        words.flatten().for_each(|&word| {
            if seen.len() <= word as usize {
                seen.resize(2 * word as usize + 1, false);
            }
            if !std::mem::replace(&mut seen[word as usize], true) {
                on.change(Lit::among(word, 0));
            }
        });
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (mut choice, mut certain) = (None, 0);
        for (claim, at) in self.0.iter().zip(0..) {
            let elsewhere = union(store, &claim.rest);
            if choice.replace(claim.choice) != Some(claim.choice) {
                certain =
                    bits(store.mask(claim.choice, 0)).fold(!0, |certain, set| certain & claim.sets[set]);
            }
            for value in bits(claim.values & !elsewhere & !certain) {
                store.enforce(claim.sets_with(1 << value), at << 7 | 64 | value as u32)?;
            }
            for value in bits(certain & elsewhere & !union(store, &claim.outside)) {
                claim.rest.iter().try_for_each(|&word| {
                    store.enforce(Lit::among(word, !(1 << value)), at << 7 | value as u32)
                })?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, _: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let (claim, value) = (&self.0[hint as usize >> 7], 1 << (hint & 63));
        let lost_by = if hint & 64 != 0 { &claim.rest } else { &claim.outside };
        past.cite(lost_by.iter().map(|&word| Lit::among(word, !value)), facts);
        facts.extend((hint & 64 == 0).then(|| claim.sets_with(value)));
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let words: Vec<u32> = (0..5).map(|_| case.variable(4).first).collect();
        let (members, house) = (vec![words[0], words[1], words[4]], words[..4].to_vec());
        for group in [&members, &house] {
            (0..group.len())
                .for_each(|b| (0..b).for_each(|a| case.engine.differ((group[a], 0), (group[b], 0))));
        }
        let (sets, choice): (Arc<[u64]>, _) = ([0b0111, 0b1011, 0b1110].into(), case.variable(3));
        case.engine.post(super::ValueSets { members: members.clone(), sets: sets.clone(), choice });
        let claim = Claim {
            sets: sets.clone(),
            choice,
            outside: words[4..].into(),
            rest: words[2..4].into(),
            values: 15,
        };
        case.post(Claims(vec![claim]), move |at| {
            union(at, &house) == 15 && union(at, &members) == sets[at.position(choice).unwrap()]
        })
    });
}
