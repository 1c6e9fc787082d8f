//! Counts the many solutions of a small model whose rules are all about pairs of variables.
//!
//! Such a model is one bit matrix. Setting a variable is then one pass over the others' domains, with
//! nothing to wake or undo, which is several times quicker than a node of the engine.

mod matrix;
mod search;

use std::sync::Mutex;

use crossbeam_channel::Sender;
use rayon::Scope;

use super::symmetry::Branch;
use super::tree::{Tree, watch};
use super::{Count, Counter};
use crate::limits::Stop;
use crate::lower::Problem;
pub use matrix::Pairs;
use search::Subtree;

/// The engine prunes more. It takes over after this many nodes, and this many more for each solution.
const MOST_NODES: (u64, u64) = (1 << 22, 4000);

struct Tally<'a> {
    pairs: &'a Pairs,
    stop: &'a Stop,
    /// What is done, and whether some subtree was dropped.
    done: Mutex<(Tree, bool)>,
}

impl Counter<'_, '_> {
    /// `None` if the branches are not about single values, or if solutions prove to be too rare for this way of counting.
    pub(super) fn count_pairs(
        &mut self,
        pairs: &Pairs,
        problem: &mut Problem,
        branches: &[Branch],
    ) -> Option<Count> {
        let (stop, objective) = (&self.options.stop, self.best);
        pairs.can_follow(branches.iter().flat_map(|branch| &branch.cube).copied()).then_some(())?;
        let mut open = Vec::new();
        for branch in branches.iter().take_while(|_| !stop.requested()) {
            problem.engine.start(&branch.cube, u64::MAX);
            let words = problem.engine.look_at_root();
            open.extend(words.map(|words| Subtree::new(pairs, &words, &branch.weight)));
        }
        let (tally, whole) = (Tally { pairs, stop, done: Mutex::default() }, open.len() as f64);
        let progress = || tally.done().0.progress(whole, objective);
        while let Some(subtree) = open.pop() {
            open.extend(tally.advance(subtree));
            self.crew.reporter.report(progress());
            if let Some(pool) = self.crew.threads.pool_after(self.started, 1) {
                let report = || self.crew.reporter.report(progress());
                watch(pool, report, |scope, working| tally.spawn(scope, std::mem::take(&mut open), working));
            }
        }
        let (tree, is_cut_short) = &*tally.done();
        tree.add_work_to(self.stats);
        let is_stopped = stop.requested();
        (is_stopped || !is_cut_short)
            .then(|| Count { solutions: tree.census.total(), is_complete: !is_stopped })
    }
}

impl Tally<'_> {
    fn done(&self) -> std::sync::MutexGuard<'_, (Tree, bool)> {
        self.done.lock().expect("no thread panics")
    }

    /// Searches a little of a subtree, and gives what is left of it.
    fn advance(&self, subtree: Subtree) -> Vec<Subtree> {
        if self.done().1 {
            return Vec::new();
        }
        let (counted, rest) = subtree.search(self.pairs);
        let (tree, is_cut_short) = &mut *self.done();
        tree.add(counted);
        *is_cut_short |=
            self.stop.requested() || tree.nodes > MOST_NODES.0 + MOST_NODES.1.saturating_mul(tree.solutions);
        rest
    }

    fn spawn<'s>(&'s self, scope: &Scope<'s>, subtrees: Vec<Subtree>, working: Sender<()>) {
        for subtree in subtrees {
            let working = working.clone();
            scope.spawn(move |scope| self.spawn(scope, self.advance(subtree), working));
        }
    }
}
