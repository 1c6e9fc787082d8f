//! `result == items[index]`.
//!
//! An item that cannot equal the result loses its position, and the result keeps what the other
//! items can reach. Once the index is fixed, its item follows the result. O(n).

use crate::engine::{Enum, Int, Lit, Outcome, Propagator, State, Store, Subscriptions, bits};

#[derive(Clone)]
pub struct Element {
    pub index: Enum,
    pub items: Vec<Int>,
    pub result: Int,
}

/// The literals on `to` that would hold if it equalled `from`, each with the fact behind it.
#[inline]
fn if_equal(state: &(impl State + ?Sized), from: Int, to: Int) -> [(Lit, Lit); 2] {
    if let Some(((word, base), _)) = from.as_small().zip(to.as_small()) {
        let mask = state.word(word as usize);
        return [(to.among(base, mask), Lit::among(word, mask)); 2];
    }
    let (low, high) = state.bounds(from);
    [(to.at_least(low), from.at_least(low)), (to.at_most(high), from.at_most(high))]
}

impl Propagator for Element {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.variable(self.index);
        on.int(self.result);
        self.items.iter().for_each(|&item| on.int(item));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let Self { index, ref items, result } = *self;
        let mut reachable: Option<[Lit; 2]> = None;
        for word in 0..index.word_count() {
            for position in bits(store.mask(index, word)).map(|bit| 63 * word + bit) {
                let consequences = if_equal(store, items[position], result);
                if let Some(&(lit, fact)) = consequences.iter().find(|(lit, _)| store.refutes(*lit)) {
                    store.infer(!index.is(position), [fact, !lit])?;
                    continue;
                }
                let widened =
                    |side: usize| reachable.and_then(|so_far| so_far[side].or(consequences[side].0));
                reachable = Some([0, 1].map(|side| widened(side).unwrap_or(consequences[side].0)));
            }
        }
        for (side, lit) in reachable.into_iter().flatten().enumerate() {
            store.enforce_because(lit, |now, facts| {
                facts.extend((0..index.word_count()).map(|word| index.keeps(word, now.mask(index, word))));
                facts.extend(
                    now.positions(index).map(|position| if_equal(now, items[position], result)[side].1),
                );
            })?;
        }
        if let Some(position) = store.position(index).filter(|&position| store.holds(index.is(position))) {
            for (lit, fact) in if_equal(store, result, items[position]) {
                store.infer(lit, [fact, index.is(position)])?;
            }
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (index, result) = (case.variable(3), case.int(0, 3));
        let items = vec![case.int(-1, 1), Int::constant(case.random.i64(0..4)), case.int(1, 4)];
        case.post(Element { index, items: items.clone(), result }, move |at| {
            at.position(index).is_some_and(|position| at.low(items[position]) == at.low(result))
        })
    });
}
