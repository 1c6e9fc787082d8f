//! Counts the leaves of one search tree. Once that has lasted, idle threads are given its branches.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use crossbeam_channel::{RecvTimeoutError, Sender};
use rayon::{Scope, ThreadPool};

use super::symmetry::{Branch, Census, Weight};
use super::{Count, Counter};
use crate::crew::REPORT_INTERVAL;
use crate::engine::Step;
use crate::lower::Problem;
use crate::model::Terms;
use crate::task::{Progress, Stats};

/// A search pauses at least once in this many solutions.
const SOLUTIONS_BETWEEN_PAUSES: u64 = 512;

/// What has been searched of a tree.
#[derive(Default)]
pub struct Tree {
    pub solutions: u64,
    pub census: Census,
    pub nodes: u64,
    pub failures: u64,
    /// In cubes.
    pub share: f64,
}

impl Tree {
    /// Counts up to the next pause, or to the end.
    pub fn advance(&mut self, problem: &mut Problem, terms: &Terms, weight: &Weight) -> Step {
        let before = (problem.engine.nodes, problem.engine.failures, problem.engine.share());
        let (has_trails, enough) = (problem.has_trails(terms), self.solutions + SOLUTIONS_BETWEEN_PAUSES);
        let (is_even, seen) = (weight.is_even(), self.solutions);
        let step = loop {
            let step = if problem.is_amid_trails { Step::Solution } else { problem.engine.search() };
            if step != Step::Solution {
                break step;
            }
            self.solutions += 1;
            if !is_even {
                self.census.note(weight, problem.engine.store(), 1);
            }
            if !(has_trails && problem.pass_trail(terms)) {
                problem.engine.move_on();
            } else if self.solutions >= enough {
                break Step::Pause;
            }
        };
        if is_even && self.solutions > seen {
            self.census.note(weight, problem.engine.store(), self.solutions - seen);
        }
        self.nodes += problem.engine.nodes - before.0;
        self.failures += problem.engine.failures - before.1;
        self.share += problem.engine.share() - before.2;
        step
    }

    pub fn add(&mut self, more: Self) {
        self.solutions += more.solutions;
        self.census.add(more.census);
        self.nodes += more.nodes;
        self.failures += more.failures;
        self.share += more.share;
    }

    /// `whole` is the number of cubes.
    pub fn progress(&self, whole: f64, objective: Option<i64>) -> Progress {
        Progress { count: self.census.roughly(), share: self.share / whole, objective }
    }

    /// For the whole tree.
    pub fn estimated_nodes(&self) -> f64 {
        (self.nodes + 1) as f64 / self.share.max(f64::MIN_POSITIVE)
    }

    pub fn add_work_to(&self, stats: &mut Stats) {
        stats.nodes += self.nodes;
        stats.failures += self.failures;
    }
}

impl Counter<'_, '_> {
    /// Counts the rest of the search that the engine is in, and then each of the branches.
    pub(super) fn finish(
        &mut self,
        mut tree: Tree,
        problem: &mut Problem,
        terms: &Terms,
        mut branches: Vec<Branch>,
    ) -> Count {
        let (whole, objective, stop) = ((branches.len() + 1) as f64, self.best, &self.options.stop);
        let progress = |tree: &Tree| tree.progress(whole, objective);
        let mut weight = Arc::default();
        let is_complete = loop {
            match tree.advance(problem, terms, &weight) {
                // An engine whose building was stopped seems to have no solution.
                _ if stop.requested() => break false,
                Step::Exhausted if let Some(branch) = branches.pop() => weight = enter(problem, branch),
                Step::Exhausted => break true,
                _ if let Some(pool) = self.crew.threads.pool_after(self.started, 1) => {
                    let (busy, threads) = (AtomicUsize::new(0), pool.current_num_threads());
                    let team =
                        Team { terms, stop, branches: branches.into(), tree: tree.into(), busy, threads };
                    let report = || self.crew.reporter.report(progress(&team.tree()));
                    watch(pool, report, |scope, working| {
                        team.spawn(scope, (problem.clone(), weight), working)
                    });
                    tree = std::mem::take(&mut team.tree());
                    break team.busy.into_inner() == 0;
                }
                _ => self.crew.reporter.report(progress(&tree)),
            }
        };
        tree.add_work_to(self.stats);
        Count { solutions: tree.census.total(), is_complete }
    }
}

/// Starts jobs, and reports at intervals until the last of them has dropped its sender.
pub fn watch<'s, T>(pool: &ThreadPool, mut report: impl FnMut(), start: impl FnOnce(&Scope<'s>, Sender<T>)) {
    let (working, finished) = crossbeam_channel::unbounded();
    pool.in_place_scope(|scope| {
        start(scope, working);
        while finished.recv_timeout(REPORT_INTERVAL).err() != Some(RecvTimeoutError::Disconnected) {
            report();
        }
    });
}

fn enter(problem: &mut Problem, branch: Branch) -> Arc<Weight> {
    problem.engine.start(&branch.cube, u64::MAX);
    branch.weight
}

/// An engine amid a subtree, and what the solutions there count for.
type Job = (Problem, Arc<Weight>);

/// What the threads of one count share.
struct Team<'a> {
    terms: &'a Terms,
    stop: &'a crate::Stop,
    branches: Mutex<Vec<Branch>>,
    tree: Mutex<Tree>,
    /// The subtrees that have been begun and not finished.
    busy: AtomicUsize,
    threads: usize,
}

impl Team<'_> {
    fn tree(&self) -> std::sync::MutexGuard<'_, Tree> {
        self.tree.lock().expect("no thread panics")
    }

    fn next_branch(&self) -> Option<Branch> {
        self.branches.lock().expect("no thread panics").pop()
    }

    /// `working` closes when the last subtree has ended.
    fn spawn<'s>(&'s self, scope: &Scope<'s>, (problem, weight): Job, working: Sender<Problem>) {
        self.busy.fetch_add(1, Ordering::Relaxed);
        scope.spawn(move |scope| {
            // A copy of its own keeps what two threads write off one cache line. The other thread's
            // memory is freed elsewhere, or this one would be handed it again.
            let own = problem.clone();
            drop(working.send(problem));
            self.work(scope, (own, weight), working);
        });
    }

    fn work<'s>(&'s self, scope: &Scope<'s>, (mut problem, mut weight): Job, working: Sender<Problem>) {
        while !self.stop.requested() {
            let mut counted = Tree::default();
            let step = counted.advance(&mut problem, self.terms, &weight);
            self.tree().add(counted);
            match step {
                Step::Exhausted if let Some(branch) = self.next_branch() => {
                    weight = enter(&mut problem, branch)
                }
                Step::Exhausted => {
                    self.busy.fetch_sub(1, Ordering::Relaxed);
                    return;
                }
                Step::Pause if self.busy.load(Ordering::Relaxed) < self.threads => {
                    if let Some(twin) = self.spare_work(&mut problem, &weight) {
                        self.spawn(scope, twin, working.clone());
                    }
                }
                _ => {}
            }
        }
    }

    fn spare_work(&self, problem: &mut Problem, weight: &Arc<Weight>) -> Option<Job> {
        let branch = self.next_branch();
        let mut twin = (branch.is_some() || problem.engine.has_branch_to_spare()).then(|| problem.clone())?;
        twin.is_amid_trails = false;
        let weight = match branch {
            Some(branch) => enter(&mut twin, branch),
            None => {
                problem.engine.hand_over(&mut twin.engine);
                weight.clone()
            }
        };
        Some((twin, weight))
    }
}
