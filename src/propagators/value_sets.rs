//! Distinct variables take, between them, exactly one of some sets of values.
//!
//! That is a sum over distinct digits, with the sets that reach the total. A variable of its own
//! says which set it is, so that learning can speak of it. O(variables * sets) for a run.

use std::sync::Arc;

use crate::engine::{Enum, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits, is_single};

// The low bits of a hint say which rule was used.
const SET_MISSES_MEMBER: u32 = 0;
const SET_NEEDS_VALUE: u32 = 1;
const VALUE_IN_NO_SET: u32 = 2;
const LAST_PLACE: u32 = 3;

#[derive(Clone)]
pub struct ValueSets {
    /// Words that line up.
    pub members: Vec<u32>,
    /// At most 64, each with as many values as there are members.
    pub sets: Arc<[u64]>,
    pub choice: Enum,
}

impl ValueSets {
    /// The sets that pass a test, as a mask.
    #[inline]
    fn sets_where(&self, among: u64, test: impl Fn(u64) -> bool) -> u64 {
        bits(among).fold(0, |mask, at| mask | u64::from(test(self.sets[at])) << at)
    }

    fn values_of(&self, sets: u64) -> u64 {
        bits(sets).fold(0, |values, at| values | self.sets[at])
    }

    /// Each of these sets misses a member, or needs a value that is not among `values`.
    fn drop_sets(&self, store: &mut Store, mut sets: u64, values: u64) -> Outcome {
        let needy = self.sets_where(sets, |set| set & !values != 0);
        store.enforce(self.choice.keeps(0, !needy), SET_NEEDS_VALUE)?;
        sets &= !needy;
        for (&word, member) in self.members.iter().zip(0..) {
            let domain = store.word(word as usize);
            let missing = self.sets_where(sets, |set| set & domain == 0);
            store.enforce(self.choice.keeps(0, !missing), member << 2 | SET_MISSES_MEMBER)?;
            sets &= !missing;
        }
        Ok(())
    }

    fn all_sets(&self) -> u64 {
        u64::MAX >> (64 - self.sets.len())
    }
}

impl Propagator for ValueSets {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.variable(self.choice);
        self.members.iter().for_each(|&word| on.change(Lit::among(word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (mut once, mut twice, mut placed) = (0, 0, 0);
        for domain in self.members.iter().map(|&word| store.word(word as usize)) {
            (once, twice) = (once | domain, twice | once & domain);
            placed |= if is_single(domain) { domain } else { 0 };
        }
        let (mut allowed, mut certain, mut lost) = (0, !0, 0);
        for at in bits(store.mask(self.choice, 0)) {
            let set = self.sets[at];
            let misses = |misses: bool, &word: &u32| misses | (store.word(word as usize) & set == 0);
            let is_lost = u64::from(self.members.iter().fold(set & !once != 0, misses));
            (allowed, certain) =
                (allowed | set & is_lost.wrapping_sub(1), certain & (set | is_lost.wrapping_neg()));
            lost |= is_lost << at;
        }
        if lost != 0 {
            self.drop_sets(store, lost, once)?;
        }
        if once & !allowed != 0 {
            return self
                .members
                .iter()
                .try_for_each(|&word| store.enforce(Lit::among(word, allowed), VALUE_IN_NO_SET));
        }
        for value in bits(certain & once & !twice & !placed) {
            if let Some(&word) =
                self.members.iter().find(|&&word| store.word(word as usize) >> value & 1 == 1)
            {
                store.enforce(Lit::among(word, 1 << value), (value as u32) << 2 | LAST_PLACE)?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let ((target, kept), detail) = (lit.as_mask().unwrap_or_default(), hint as usize >> 2);
        let removed = !kept & past.root().word(target as usize);
        match hint & 3 {
            SET_MISSES_MEMBER => facts.push(Lit::among(self.members[detail], !self.values_of(removed))),
            SET_NEEDS_VALUE => {
                let gone = !self.members.iter().fold(0, |once, &word| once | past.word(word as usize));
                let one_each = bits(removed).map(|at| self.sets[at] & gone).fold(0, |cited, lost| {
                    if cited & lost == 0 { cited | lost & lost.wrapping_neg() } else { cited }
                });
                facts.extend(self.members.iter().map(|&word| Lit::among(word, !one_each)));
            }
            VALUE_IN_NO_SET => {
                facts.push(self.choice.keeps(0, self.sets_where(self.all_sets(), |set| set & removed == 0)))
            }
            _ => {
                facts.push(
                    self.choice.keeps(0, self.sets_where(self.all_sets(), |set| set >> detail & 1 == 1)),
                );
                facts.extend(
                    self.members
                        .iter()
                        .filter(|&&word| word != target)
                        .map(|&word| Lit::among(word, !(1 << detail))),
                );
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let members: Vec<u32> = (0..3).map(|_| case.variable(5).first).collect();
        [(0, 1), (0, 2), (1, 2)]
            .into_iter()
            .for_each(|(a, b)| case.engine.differ((members[a], 0), (members[b], 0)));
        let mut sets: Vec<u64> = (0..32u64).filter(|set| set.count_ones() == 3).collect();
        case.random.shuffle(&mut sets);
        let (sets, choice): (Arc<[u64]>, _) = (sets[..4].into(), case.variable(4));
        case.post(ValueSets { members: members.clone(), sets: sets.clone(), choice }, move |at| {
            members.iter().fold(0, |taken, &word| taken | at.word(word as usize))
                == sets[at.position(choice).unwrap()]
        })
    });
}
