//! `result == max(items)`, or `min`, on bounds. O(n).

use crate::engine::{Difference, Int, Lit, Outcome, Propagator, State, Store, Subscriptions};

#[derive(Clone)]
pub struct Extreme {
    pub items: Vec<Int>,
    pub result: Int,
    pub is_max: bool,
}

// A minimum is a maximum of the negated values, and these three do the negating.
impl Extreme {
    fn bounds(&self, store: &Store, int: Int) -> (i64, i64) {
        let (low, high) = store.bounds(int);
        if self.is_max { (low, high) } else { (-high, -low) }
    }

    fn at_least(&self, int: Int, value: i64) -> Lit {
        if self.is_max { int.at_least(value) } else { int.at_most(-value) }
    }

    fn at_most(&self, int: Int, value: i64) -> Lit {
        if self.is_max { int.at_most(value) } else { int.at_least(-value) }
    }
}

impl Propagator for Extreme {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.int(self.result);
        self.items.iter().for_each(|&item| on.int(item));
    }

    fn differences(&self, _: &Store, differences: &mut Vec<Difference>) {
        let ordered = self
            .items
            .iter()
            .map(|&item| if self.is_max { (item, self.result) } else { (self.result, item) });
        differences.extend(ordered.filter_map(|(a, b)| Difference::between(a, 0, b, Lit::TRUE)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (floor, ceiling) = self.bounds(store, self.result);
        let (mut highest, mut able, mut last_able) = (i64::MIN, 0, 0);
        for (at, &item) in self.items.iter().enumerate() {
            store.infer(self.at_most(item, ceiling), [self.at_most(self.result, ceiling)])?;
            let (low, high) = self.bounds(store, item);
            store.infer(self.at_least(self.result, low), [self.at_least(item, low)])?;
            highest = highest.max(high);
            if high >= floor {
                (able, last_able) = (able + 1, at);
            }
        }
        store.infer(
            self.at_most(self.result, highest),
            self.items.iter().map(|&item| self.at_most(item, highest)),
        )?;
        if able == 1 {
            let others = self.items.iter().enumerate().filter(|&(at, _)| at != last_able);
            let facts = others
                .map(|(_, &item)| !self.at_least(item, floor))
                .chain([self.at_least(self.result, floor)]);
            store.infer(self.at_least(self.items[last_able], floor), facts)?;
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (items, result, is_max) =
            (vec![case.int(-2, 2), case.int(0, 3), case.int(-1, 1)], case.int(-2, 3), case.random.bool());
        case.post(Extreme { items: items.clone(), result, is_max }, move |at| {
            let values = items.iter().map(|&item| at.low(item));
            at.fixed(result) == if is_max { values.max() } else { values.min() }
        })
    });
}
