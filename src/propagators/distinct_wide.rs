//! `distinct(xs)` where the values span more than a word: a fixed value leaves every other domain.
//!
//! O(n) for each variable that is fixed.

use crate::engine::{Enum, Lit, Outcome, Past, Propagator, State, Store, Subscriptions};

#[derive(Clone)]
pub struct DistinctWide {
    /// Each with the value of its position 0.
    members: Vec<(Enum, i64)>,
    is_aligned: bool,
}

impl DistinctWide {
    /// An event has a byte for the word.
    pub const MOST_WORDS: usize = 256;

    pub fn new(members: Vec<(Enum, i64)>) -> Self {
        Self { is_aligned: Self::are_aligned(&members), members }
    }

    /// Whether a value is the same bit of the same word of each.
    pub fn are_aligned(members: &[(Enum, i64)]) -> bool {
        members.windows(2).all(|pair| (pair[0].0.size, pair[0].1) == (pair[1].0.size, pair[1].1))
    }
}

impl Propagator for DistinctWide {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (&(variable, _), member) in self.members.iter().zip(0..) {
            (0..variable.word_count() as u32)
                .for_each(|word| on.fixed(variable.first + word, member << 8 | word));
        }
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        for &event in events {
            let (member, word) = (event as usize >> 8, event as usize & 255);
            let (variable, base) = self.members[member];
            let mask = store.mask(variable, word);
            if mask == 0 {
                continue;
            }
            if self.is_aligned {
                for (other, _) in self.members[..member].iter().chain(&self.members[member + 1..]) {
                    store.enforce(Lit::among(other.first + word as u32, !mask), event)?;
                }
                continue;
            }
            let value = base + (63 * word) as i64 + i64::from(mask.trailing_zeros());
            for (at, &(other, base)) in self.members.iter().enumerate() {
                let position = value.wrapping_sub(base) as u64;
                if position < other.size.into() && at != member {
                    store.enforce(!other.is(position as usize), event)?;
                }
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, _: Lit, event: u32, facts: &mut Vec<Lit>) {
        let word = self.members[event as usize >> 8].0.first + (event & 255);
        facts.push(Lit::among(word, past.word(word as usize)));
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let members: Vec<_> = (0..3).map(|_| (case.variable_of_any_size(), case.random.i64(-1..2))).collect();
        case.post(DistinctWide::new(members.clone()), move |at| {
            let values = members
                .iter()
                .map(|&(variable, base)| at.position(variable).map(|position| base + position as i64));
            values.collect::<std::collections::HashSet<_>>().len() == 3
        })
    });
}
