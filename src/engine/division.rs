//! Divides a search tree into subtrees that share no solution, for threads and for shards.

use std::collections::BinaryHeap;

use super::{Engine, Lit};

/// A subtree: the solutions in which all these literals hold.
pub type Cube = Vec<Lit>;

/// The whole tree, in the units in which subtrees are weighed.
const WHOLE: u64 = 1 << 62;

impl Engine {
    /// Whether, at a pause, there is an untried branch with solutions of its own.
    pub fn has_branch_to_spare(&self) -> bool {
        self.levels.get(self.base).is_some_and(|level| level.decision.primary)
    }

    /// Leaves the untried branch nearest the root to `twin`, which must be a clone of this engine.
    pub fn hand_over(&mut self, twin: &mut Engine) {
        twin.other_branch(self.base + 1);
        self.base += 1;
        (self.floor, self.end) = (self.floor.max(self.base), twin.done);
    }

    /// At most `most` subtrees that together hold every solution under `given`, the largest first.
    ///
    /// They depend on nothing but the engine as it was built. A stop leaves them coarser.
    pub fn cubes(&mut self, given: &[Lit], most: usize) -> Vec<Cube> {
        // Each is a weight and a place in `cubes`.
        let (mut open, mut leaves) = (BinaryHeap::from([(WHOLE, 0)]), Vec::new());
        let mut cubes = vec![given.to_vec()];
        // Dead ends make room for more, but must not turn this into the whole search.
        while open.len() + leaves.len() < most
            && cubes.len() < 8 * most
            && !self.settings.stop.requested()
            && let Some((weight, at)) = open.pop()
        {
            self.start(&cubes[at], u64::MAX);
            if self.exhausted || self.settle().is_err() {
                continue;
            }
            let Some(decision) = self.choose().filter(|decision| decision.primary) else {
                leaves.push((weight, at));
                continue;
            };
            let first = weight / u64::from(decision.ways);
            open.extend([(first, at), (weight - first, cubes.len())]);
            cubes.push([&cubes[at][..], &[!decision.lit]].concat());
            cubes[at].push(decision.lit);
        }
        open.extend(leaves);
        open.into_sorted_vec().into_iter().rev().map(|(_, at)| std::mem::take(&mut cubes[at])).collect()
    }
}
