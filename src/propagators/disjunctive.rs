//! Tasks of fixed, positive lengths do not overlap, with a literal for which of each two is first.
//!
//! An order that cannot fit is ruled out, and one that holds pushes the later task's start and the
//! earlier one's end. O(n) for each bound that moved, and O(1) for each order that was set.

use crate::engine::{Difference, Int, Lit, Outcome, Past, Propagator, State, Store, Subscriptions};

// The low bits of a hint say what was inferred about "the first task is before the second".
const CANNOT: u32 = 0;
const SECOND_STARTS_LATER: u32 = 1;
const FIRST_STARTS_EARLIER: u32 = 2;

// The low bits of an event say what happened to a task, or to a pair.
const LOW_ROSE: u32 = 0;
const HIGH_FELL: u32 = 1;
const ORDERED: u32 = 2;

#[derive(Clone)]
pub struct Disjunctive {
    /// Each start and length.
    tasks: Vec<(Int, i64)>,
    /// A row for each task, with whether it is before each other one.
    before: Vec<Lit>,
    /// By event on a task: the last run that dealt with it.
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
        Self { tasks, before, seen: vec![0; 4 * count], run: 0 }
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
        for (&(start, _), task) in self.tasks.iter().zip(0..) {
            for (side, event) in [(start.at_least(0), LOW_ROSE), (start.at_most(0), HIGH_FELL)] {
                on.event(Lit::TRUE, task << 2 | event);
                on.change_event(side, task << 2 | event);
            }
        }
        self.before.iter().zip(0..).for_each(|(&lit, pair)| on.event(lit, pair << 2 | ORDERED));
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        self.run += 1;
        for &event in events {
            let task = event as usize >> 2;
            if event & 3 == ORDERED {
                self.revise(store, task / self.tasks.len(), task % self.tasks.len())?;
                continue;
            }
            if std::mem::replace(&mut self.seen[event as usize], self.run) == self.run {
                continue;
            }
            let ((start, length), others) = (self.tasks[task], self.tasks.iter().enumerate());
            let (end, latest) = (store.low(start) + length, store.high(start));
            for (other, &(next, its_length)) in others.filter(|&(other, _)| other != task) {
                match event & 3 {
                    LOW_ROSE if end > store.low(next) => self.revise(store, task, other)?,
                    HIGH_FELL if store.high(next) + its_length > latest => self.revise(store, other, task)?,
                    _ => {}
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
