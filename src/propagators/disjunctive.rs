//! Tasks of fixed, positive lengths do not overlap, with a literal for which of each two is first.
//!
//! An order that cannot fit is ruled out, and one that holds pushes the later task's start and the
//! earlier one's end. O(n) for each task whose bounds or orders changed.

use crate::engine::{Difference, Int, Lit, Outcome, Past, Propagator, State, Store, Subscriptions};

// The low bits of a hint say what was inferred about "the first task is before the second".
const CANNOT: u32 = 0;
const SECOND_STARTS_LATER: u32 = 1;
const FIRST_STARTS_EARLIER: u32 = 2;

#[derive(Clone)]
pub struct Disjunctive {
    /// Each start and length.
    tasks: Vec<(Int, i64)>,
    /// A row for each task, with whether it is before each other one.
    before: Vec<Lit>,
    /// By task: the last run that looked at it.
    seen: Vec<u64>,
    run: u64,
}

impl Disjunctive {
    /// `order` is asked once for each two tasks, for a literal that says the first is first.
    pub fn new(tasks: Vec<(Int, i64)>, mut order: impl FnMut() -> Lit) -> Self {
        let count = tasks.len();
        let mut before = vec![Lit::FALSE; count * count];
        for (a, b) in (0..count).flat_map(|b| (0..b).map(move |a| (a, b))) {
            before[a * count + b] = order();
            before[b * count + a] = !before[a * count + b];
        }
        Self { tasks, before, seen: vec![0; count], run: 0 }
    }

    #[inline]
    fn revise(&self, store: &mut Store, first: usize, second: usize) -> Outcome {
        let pair = first * self.tasks.len() + second;
        let ((start, length), (next, _), hint) = (self.tasks[first], self.tasks[second], (pair as u32) << 2);
        match store.truth(self.before[pair]) {
            Some(false) => Ok(()),
            _ if store.low(start) + length > store.high(next) => {
                store.enforce(!self.before[pair], hint | CANNOT)
            }
            None => Ok(()),
            Some(true) => {
                store.enforce(next.at_least(store.low(start) + length), hint | SECOND_STARTS_LATER)?;
                store.enforce(start.at_most(store.high(next) - length), hint | FIRST_STARTS_EARLIER)
            }
        }
    }
}

impl Propagator for Disjunctive {
    fn subscribe(&self, on: &mut Subscriptions) {
        for ((&(start, _), before), task) in
            self.tasks.iter().zip(self.before.chunks(self.tasks.len())).zip(0..)
        {
            on.event(Lit::TRUE, task);
            on.int_event(start, task);
            before.iter().for_each(|&lit| on.event(lit, task));
        }
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        self.run += 1;
        for task in events.iter().map(|&task| task as usize) {
            if std::mem::replace(&mut self.seen[task], self.run) != self.run {
                for other in (0..self.tasks.len()).filter(|&other| other != task) {
                    self.revise(store, task, other)?;
                    self.revise(store, other, task)?;
                }
            }
        }
        Ok(())
    }

    fn differences(&self, store: &Store, differences: &mut Vec<Difference>) {
        for (pair, &before) in self.before.iter().enumerate().filter(|&(_, &before)| store.holds(before)) {
            let ((start, length), (next, _)) =
                (self.tasks[pair / self.tasks.len()], self.tasks[pair % self.tasks.len()]);
            differences.extend(Difference::between(start, length, next, before));
        }
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let pair = hint as usize >> 2;
        let ((start, length), (next, _)) =
            (self.tasks[pair / self.tasks.len()], self.tasks[pair % self.tasks.len()]);
        facts.extend(match hint & 3 {
            CANNOT => {
                // Any point between the two bounds will do, and the middle asks least of both.
                let point = (past.low(start) + length).midpoint(past.high(next) + 1);
                [start.at_least(point - length), !next.at_least(point)]
            }
            SECOND_STARTS_LATER => {
                [self.before[pair], !start.at_most(next.nearest_outside(lit, false) - length)]
            }
            _ => [self.before[pair], !next.at_least(start.nearest_outside(lit, true) + length)],
        });
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let tasks: Vec<_> = (0..3).map(|_| (case.int(0, 5), case.random.i64(1..4))).collect();
        let disjunctive = Disjunctive::new(tasks.clone(), || case.variable(2).is(1));
        let before = disjunctive.before.clone();
        case.post(disjunctive, move |at| {
            (0..9).all(|pair| {
                !at.holds(before[pair])
                    || at.low(tasks[pair / 3].0) + tasks[pair / 3].1 <= at.low(tasks[pair % 3].0)
            })
        })
    });
}
