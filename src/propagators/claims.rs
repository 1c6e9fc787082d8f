//! Where some of the variables of a [`ValueSets`] lie in a permutation.
//!
//! A value that the rest of the permutation has lost must be in the set. A value that is in the set,
//! and that its other variables have lost, leaves the rest of the permutation. O(n) for each overlap.

use std::sync::Arc;

use super::ValueSets;
use crate::engine::{Enum, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits};

#[derive(Clone)]
struct Claim {
    sets: Arc<[u64]>,
    choice: Enum,
    /// The permutation's values.
    values: u64,
    /// Between these lie the set's words that are not in the permutation, and then the reverse.
    places: [usize; 3],
}

#[derive(Clone, Default)]
pub struct Claims {
    claims: Vec<Claim>,
    words: Vec<u32>,
}

impl Claims {
    /// Adds the overlap of the members of a set with a permutation of these values.
    pub fn add(&mut self, set: &ValueSets, permutation: &[u32], values: u64) {
        let mut places = [self.words.len(); 3];
        self.words.extend(set.members.iter().filter(|word| !permutation.contains(word)));
        places[1] = self.words.len();
        self.words.extend(permutation.iter().filter(|word| !set.members.contains(word)));
        places[2] = self.words.len();
        self.claims.push(Claim { sets: set.sets.clone(), choice: set.choice, values, places });
    }

    pub fn is_empty(&self) -> bool {
        self.claims.is_empty()
    }

    /// The set's words outside the permutation, and the rest of the permutation.
    #[inline]
    fn sides(&self, Claim { places: [start, middle, end], .. }: &Claim) -> (&[u32], &[u32]) {
        (&self.words[*start..*middle], &self.words[*middle..*end])
    }
}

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
        on.costly_and_after_any_change();
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (mut choice, mut certain) = (None, 0);
        for (claim, at) in self.claims.iter().zip(0..) {
            let (outside, rest) = self.sides(claim);
            let elsewhere = union(store, rest);
            if choice.replace(claim.choice) != Some(claim.choice) {
                certain =
                    bits(store.mask(claim.choice, 0)).fold(!0, |certain, set| certain & claim.sets[set]);
            }
            for value in bits(claim.values & !elsewhere & !certain) {
                store.enforce(claim.sets_with(1 << value), at << 7 | 64 | value as u32)?;
            }
            for value in bits(certain & elsewhere & !union(store, outside)) {
                rest.iter().try_for_each(|&word| {
                    store.enforce(Lit::among(word, !(1 << value)), at << 7 | value as u32)
                })?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, _: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let (claim, value) = (&self.claims[hint as usize >> 7], 1 << (hint & 63));
        let (outside, rest) = self.sides(claim);
        let lost_by = if hint & 64 != 0 { rest } else { outside };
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
        let (set, mut claims) =
            (ValueSets { members: members.clone(), sets: sets.clone(), choice }, Claims::default());
        claims.add(&set, &house, 15);
        case.engine.post(set);
        case.post(claims, move |at| {
            union(at, &house) == 15 && union(at, &members) == sets[at.position(choice).unwrap()]
        })
    });
}
