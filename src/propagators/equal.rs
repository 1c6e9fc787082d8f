//! `same implies a == b`, and `different implies a != b`.
//!
//! Full domain reasoning where both variables have a bit for each value, and bounds otherwise. O(1).

use crate::engine::{Difference, Int, Lit, Outcome, Propagator, State, Store, Subscriptions};

#[derive(Clone)]
pub struct Equal {
    pub a: Int,
    pub b: Int,
    pub same: Lit,
    pub different: Lit,
}

impl Equal {
    /// What follows for `to` from the domain of `from`.
    #[inline]
    fn transfer(&self, store: &mut Store, from: Int, to: Int) -> Outcome {
        let (low, high) = store.bounds(from);
        let (at_least, at_most) = (from.at_least(low), from.at_most(high));
        if low == high {
            let equal = [to.at_least(low), to.at_most(low)];
            if equal.iter().all(|&half| store.holds(half)) {
                return store.infer(!self.different, [at_least, at_most, equal[0], equal[1]]);
            }
            if store.holds(self.different) {
                let (lit, edge) = match to.equals(low) {
                    Some(equal) => (!equal, Lit::TRUE),
                    None if store.holds(equal[0]) => (!equal[1], equal[0]),
                    None if store.holds(equal[1]) => (!equal[0], equal[1]),
                    None => (Lit::TRUE, Lit::TRUE),
                };
                store.infer(lit, [at_least, at_most, self.different, edge])?;
            }
        }
        if let Some(((word, base), _)) = from.as_small().zip(to.as_small()) {
            let mask = store.word(word as usize);
            return self.if_same(store, to.among(base, mask), Lit::among(word, mask));
        }
        self.if_same(store, to.at_least(low), at_least)?;
        self.if_same(store, to.at_most(high), at_most)
    }

    /// Were the variables equal, `fact` would imply `lit`.
    #[inline]
    fn if_same(&self, store: &mut Store, lit: Lit, fact: Lit) -> Outcome {
        match store.truth(self.same) {
            Some(true) => store.infer(lit, [fact, self.same]),
            None if store.refutes(lit) => store.infer(!self.same, [fact, !lit]),
            _ => Ok(()),
        }
    }
}

impl Propagator for Equal {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.int(self.a);
        on.int(self.b);
        on.truth(self.same);
        on.truth(self.different);
    }

    fn differences(&self, store: &Store, differences: &mut Vec<Difference>) {
        let both_ways = [(self.a, self.b), (self.b, self.a)].into_iter().filter(|_| store.holds(self.same));
        differences.extend(both_ways.filter_map(|(a, b)| Difference::between(a, 0, b, self.same)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        self.transfer(store, self.a, self.b)?;
        self.transfer(store, self.b, self.a)
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (a, b, same, different) = (case.int(-1, 3), case.int(1, 4), case.lit(), case.lit());
        case.post(Equal { a, b, same, different }, move |at| {
            !at.holds(if at.low(a) == at.low(b) { different } else { same })
        })
    });
}
