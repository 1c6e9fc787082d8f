//! `before + gap <= after`, for two variables of one word each. O(1).

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions};

#[derive(Clone)]
pub struct Precedes {
    pub before: u32,
    pub after: u32,
    /// Between their bit numbers.
    pub gap: i32,
}

/// The bits from this one up.
fn from(bit: i32) -> u64 {
    u64::MAX.unbounded_shl(bit.max(0) as u32)
}

impl Propagator for Precedes {
    fn subscribe(&self, on: &mut Subscriptions) {
        [self.before, self.after].into_iter().for_each(|word| on.change(Lit::among(word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let lowest = store.word(self.before as usize).trailing_zeros() as i32;
        store.enforce(Lit::among(self.after, from(lowest + self.gap)), 0)?;
        let highest = store.word(self.after as usize).ilog2() as i32;
        store.enforce(Lit::among(self.before, !from(highest - self.gap + 1)), 0)
    }

    fn explain(&self, past: &Past, lit: Lit, _: u32, facts: &mut Vec<Lit>) {
        let (word, kept) = lit.as_mask().unwrap_or_default();
        let removed = past.root().word(word as usize) & !kept;
        facts.extend(removed.checked_ilog2().map(|highest| match word == self.after {
            true => Lit::among(self.before, from(highest as i32 - self.gap + 1)),
            false => Lit::among(self.after, !from(removed.trailing_zeros() as i32 + self.gap)),
        }));
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (before, after, gap) = (case.variable(6), case.variable(5), case.random.i32(-5..5));
        case.post(Precedes { before: before.first, after: after.first, gap }, move |at| {
            at.position(before).zip(at.position(after)).is_some_and(|(a, b)| a as i32 + gap <= b as i32)
        })
    });
}
