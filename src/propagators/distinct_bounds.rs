//! `distinct(xs)` where only bounds are kept: no bound rests on a value that is taken.
//!
//! O(n log n) for a run.

use crate::engine::{Int, Outcome, Propagator, State, Store, Subscriptions};

#[derive(Clone)]
pub struct DistinctBounds {
    members: Vec<Int>,
    /// The fixed values in order, each with its member.
    taken: Vec<(i64, usize)>,
}

impl DistinctBounds {
    pub fn new(members: Vec<Int>) -> Self {
        Self { members, taken: Vec::new() }
    }

    /// Moves the member's lower bound, or its upper one, past the values that others have taken.
    fn step_over(&self, store: &mut Store, member: usize, upwards: bool) -> Outcome {
        let int = self.members[member];
        loop {
            let value = if upwards { store.low(int) } else { store.high(int) };
            let from = self.taken.partition_point(|&(taken, _)| taken < value);
            let mut takers = self.taken[from..].iter().take_while(|&&(taken, _)| taken == value);
            let Some(&(_, taker)) = takers.find(|&&(_, taker)| taker != member) else { return Ok(()) };
            let (reached, passed) = if upwards {
                (int.at_least(value), !int.at_most(value))
            } else {
                (int.at_most(value), !int.at_least(value))
            };
            let taker = self.members[taker];
            store.infer(passed, [reached, taker.at_least(value), taker.at_most(value)])?;
        }
    }
}

impl Propagator for DistinctBounds {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.members.iter().for_each(|&int| on.int(int));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        self.taken.clear();
        self.taken.extend(
            self.members.iter().enumerate().filter_map(|(member, &int)| Some((store.fixed(int)?, member))),
        );
        self.taken.sort_unstable();
        (0..self.members.len()).try_for_each(|member| {
            [true, false].into_iter().try_for_each(|upwards| self.step_over(store, member, upwards))
        })
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let members: Vec<_> = (0..4).map(|_| case.int(0, 4)).collect();
        case.post(DistinctBounds::new(members.clone()), move |at| {
            members.iter().map(|&int| at.low(int)).collect::<std::collections::HashSet<_>>().len() == 4
        })
    });
}
