//! The one search loop.
//!
//! Levels up to the *floor* are searched in order: a dead end there takes the other branch of the
//! last decision. Above the floor a dead end is analysed, and the search may jump back or restart,
//! but never below the floor. Without learning the floor is always the top. With it, each solution
//! raises the floor, so that solutions are enumerated without clauses to block them.

use super::assumptions::Assumptions;
use super::branching::{Branching, Decision, Settled};
use super::history::History;
use super::learning::Learning;
use super::network::Network;
use super::rivals::Seat;
use super::store::{Mark, Reason};
use super::strategy::Strategy;
use super::watch::{Log, Move};
use super::{Domain, Lit, Method, Outcome, Role, Settings, State, Store, Variable};

/// The most nodes and failures between two [`Step::Pause`]s. The first pauses come sooner.
const WORK_BETWEEN_PAUSES: u64 = 512;
const FIRST_PAUSE: u64 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    /// The store holds a solution.
    Solution,
    Exhausted,
    Stopped,
    /// Nothing yet. The caller has a chance to report progress.
    Pause,
}

#[derive(Clone, Copy)]
pub(super) struct Level {
    pub mark: Mark,
    pub decision: Decision,
    settled: Settled,
    /// The shares of the whole tree that were done, and left in this node, at the decision.
    done: f64,
    left: f64,
}

#[derive(Clone)]
pub struct Engine {
    pub(super) store: Store,
    pub(super) network: Network,
    pub(super) history: History,
    pub(super) levels: Vec<Level>,
    pub(super) floor: usize,
    /// How many of the first levels have had their other branch handed to another engine.
    pub(super) base: usize,
    pub(super) variables: Vec<Variable>,
    pub(super) phases: Vec<u64>,
    pub(super) branching: Branching,
    /// Present while learning is on.
    pub(super) learning: Option<Box<Learning>>,
    pub(super) settings: Settings,
    pub(super) strategy: Strategy,
    /// The state before any search.
    pub(super) root_words: Vec<u64>,
    root_cells: Vec<i64>,
    pub(super) consistent: bool,
    /// What every further solution must satisfy.
    pub(super) bound: Lit,
    /// A decision to take first.
    pub(super) wish: Option<Lit>,
    /// Something was enforced outside the loop and failed.
    pub(super) pending: Outcome,
    pub(super) exhausted: bool,
    pub(super) done: f64,
    pub(super) left: f64,
    /// What `done` will be at the end.
    pub(super) end: f64,
    pub nodes: u64,
    pub failures: u64,
    next_pause: u64,
    pub(super) pause_interval: u64,
    /// Present in a race.
    pub(super) seat: Option<Seat>,
    pub(super) assumptions: Assumptions,
    pub(super) log: Option<Box<Log>>,
    /// The move that the log has yet to see.
    pub(super) last_move: Option<Move>,
}

impl Engine {
    pub(super) fn new(
        mut store: Store,
        mut network: Network,
        variables: Vec<Variable>,
        phases: Vec<u64>,
        settings: Settings,
        consistent: bool,
    ) -> Self {
        network.stop = settings.stop.clone();
        let consistent = consistent && network.propagate(&mut store, true).is_ok();
        Self {
            root_words: store.words.clone(),
            root_cells: store.cells.clone(),
            consistent,
            branching: Branching::new(&variables, &store, &network, &settings),
            strategy: Strategy::default(),
            store,
            network,
            history: History::default(),
            levels: Vec::new(),
            floor: 0,
            base: 0,
            variables,
            phases,
            learning: None,
            settings,
            bound: Lit::TRUE,
            wish: None,
            pending: Ok(()),
            exhausted: true,
            done: 0.0,
            left: 1.0,
            end: 1.0,
            nodes: 0,
            failures: 0,
            next_pause: 0,
            pause_interval: WORK_BETWEEN_PAUSES,
            seat: None,
            assumptions: Assumptions::default(),
            log: None,
            last_move: None,
        }
    }

    /// Begins a search for up to `wanted` solutions that satisfy `given`, forgetting any earlier one.
    pub fn start(&mut self, given: &[Lit], wanted: u64) {
        self.history.rewind(&self.store.trail, 0);
        self.store.forget(Mark::default());
        self.network.discard_work();
        self.network.head = 0;
        self.network.clauses.forget(&mut self.store, true);
        self.levels.clear();
        self.branching.reset();
        (self.learning, self.store.explaining, self.floor) = (None, false, 0);
        (self.bound, self.wish, self.done, self.left) = (Lit::TRUE, None, 0.0, 1.0);
        (self.nodes, self.failures, self.next_pause) = (0, 0, FIRST_PAUSE);
        (self.base, self.end, self.pause_interval, self.seat) = (0, 1.0, WORK_BETWEEN_PAUSES, None);
        (self.assumptions, self.last_move) = (Assumptions::default(), Some(Move::Start));
        self.exhausted = !self.consistent;
        self.store.words.copy_from_slice(&self.root_words);
        self.store.cells.copy_from_slice(&self.root_cells);
        self.pending = self.network.give(&mut self.store, given);
        self.plan(wanted);
    }

    /// Right after [`Self::start`]: the words once it has propagated, unless that fails.
    pub fn look_at_root(&mut self) -> Option<Vec<u64>> {
        self.pending = if self.exhausted { Err(super::Conflict) } else { self.settle() };
        self.pending.ok().map(|()| self.store.words.clone())
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    /// Whether the literal is false before any decision.
    pub fn rules_out(&self, lit: Lit) -> bool {
        let undone =
            self.levels.first().map_or(&[][..], |level| &self.store.trail[level.mark.trail as usize..]);
        let first_change = undone.iter().find(|entry| entry.claim.word == (!lit).word);
        first_change.map_or(self.store.refutes(lit), |entry| (!lit).holds_in(entry.old))
    }

    /// An estimate of the share of the tree that has been searched.
    pub fn share(&self) -> f64 {
        self.done
    }

    /// After a solution, call [`Self::move_on`] or [`Self::demand`] before calling this again.
    pub fn search(&mut self) -> Step {
        while !self.exhausted {
            let outcome = self.propagate();
            if self.settings.stop.requested() {
                return Step::Stopped;
            }
            if self.log.is_some() && !self.log_visit(outcome.is_err()) {
                return Step::Stopped;
            }
            if outcome.is_err() {
                self.failures += 1;
                self.recover();
            } else if self.failures >= self.strategy.next_review {
                self.review();
            } else if self.nodes + self.failures >= self.next_pause {
                self.next_pause = self.nodes + self.failures + self.next_pause.min(self.pause_interval);
                return Step::Pause;
            } else if let Some(&lit) = self.assumptions.lits.get(self.levels.len()) {
                self.assume_next(lit);
            } else if let Some(decision) = self.choose() {
                self.nodes += 1;
                self.last_move = Some(Move::Guess(decision.lit));
                self.decide(decision);
            } else {
                self.log_solution();
                return Step::Solution;
            }
        }
        Step::Exhausted
    }

    #[inline]
    fn propagate(&mut self) -> Outcome {
        self.settle()?;
        if self.settings.method == Method::Probe && self.learning.is_none() { self.probe() } else { Ok(()) }
    }

    #[inline]
    pub(super) fn settle(&mut self) -> Outcome {
        let enforced = std::mem::replace(&mut self.pending, Ok(()))
            .and_then(|()| self.store.assign(self.bound, Reason::AXIOM));
        enforced.inspect_err(|_| self.network.discard_work())?;
        self.network.propagate(&mut self.store, self.levels.is_empty())
    }

    #[inline]
    pub(super) fn choose(&mut self) -> Option<Decision> {
        let order = self.settings.order;
        if let Some(lit) = self.wish.take().filter(|&lit| self.store.truth(lit).is_none()) {
            return Some(Decision { lit, ways: 2, primary: true });
        }
        if let Some((lit, ways)) = self.settings.chooser.as_ref().and_then(|own| own.choose(&mut self.store))
        {
            return Some(Decision { lit, ways, primary: true });
        }
        match &mut self.learning {
            Some(learning) if order == super::Order::Auto => {
                learning.choose(&self.store, self.levels.is_empty())
            }
            _ => self.branching.choose(&self.store, &self.network, order, &self.phases),
        }
    }

    #[inline]
    pub(super) fn decide(&mut self, decision: Decision) {
        if self.levels.is_empty() {
            // What holds at the root needs no reason, and is never undone.
            self.store.forget(Mark::default());
            self.network.head = 0;
        }
        let (mark, settled) = (self.store.mark(), self.branching.settled);
        self.levels.push(Level { mark, decision, settled, done: self.done, left: self.left });
        self.left /= f64::from(decision.ways);
        self.pending = self.store.assign(decision.lit, Reason::CHOICE);
    }

    #[inline]
    pub(super) fn backtrack(&mut self, level: usize) {
        let Some(&Level { mark, settled, done, left, .. }) = self.levels.get(level) else { return };
        let length = mark.trail as usize;
        if let Some(learning) = &mut self.learning {
            self.history.rewind(&self.store.trail, length);
            learning.release(&self.store, length);
        }
        self.store.undo(mark);
        self.levels.truncate(level);
        (self.network.head, self.branching.settled, self.done, self.left) = (length, settled, done, left);
    }

    #[inline]
    fn recover(&mut self) {
        if self.learning.is_some() && self.levels.len() > self.floor {
            self.learn();
        } else {
            self.branching.weights.blame(&self.store, &self.network, &self.root_words);
            self.other_branch(self.levels.len());
        }
    }

    /// Everything under the decision of `level` is done: takes its negation, one level down.
    #[inline]
    pub(super) fn other_branch(&mut self, level: usize) {
        let Some(below) = level.checked_sub(1).filter(|&below| below >= self.base) else {
            (self.exhausted, self.done) = (true, self.end);
            return;
        };
        let Decision { lit, ways, .. } = self.levels[below].decision;
        self.backtrack(below);
        let share = self.left / f64::from(ways);
        (self.floor, self.done, self.left) = (below, self.done + share, self.left - share);
        self.nodes += u64::from(ways == 2);
        self.last_move = Some(Move::Otherwise { lit: !lit, is_last: ways == 2 });
        self.pending = self.store.assign(!lit, Reason::CHOICE);
    }

    /// Leaves the solution in the store behind, to look for a different one.
    pub fn move_on(&mut self) {
        let telling = self.levels.iter().rposition(|level| level.decision.primary).map_or(0, |at| at + 1);
        if self.learning.is_some() && self.strategy.is_blocking() {
            let clause = self.blocking_clause();
            self.backtrack(0);
            return self.add_at_root([(clause, None)]);
        }
        self.strategy.solutions += 1;
        self.other_branch(telling);
    }

    /// A clause that only the solution in the store breaks.
    pub(super) fn blocking_clause(&self) -> Vec<Lit> {
        if self.variables.iter().all(|variable| variable.role != Role::Helper) {
            return self.levels.iter().map(|level| !level.decision.lit).collect();
        }
        let mut clause = Vec::new();
        for variable in self.variables.iter().filter(|variable| variable.role == Role::Primary) {
            match variable.domain {
                Domain::Values(values) => {
                    clause.extend(self.store.position(values).map(|position| !values.is(position)))
                }
                Domain::Bounds(int) => {
                    clause.extend([!int.at_most(self.store.low(int)), !int.at_least(self.store.low(int))])
                }
            }
        }
        clause
    }

    /// Adds clauses for the rest of this search, or with a glue as if they had been learned.
    pub(super) fn add_at_root(&mut self, clauses: impl IntoIterator<Item = (Vec<Lit>, Option<u32>)>) {
        let mut units = Vec::new();
        for (mut clause, glue) in clauses {
            clause.sort_unstable_by_key(|lit| lit.key());
            clause.dedup_by(Lit::widen_to_cover);
            clause.retain(|&lit| !self.store.refutes(lit));
            match clause[..] {
                _ if clause.iter().any(|&lit| self.store.holds(lit)) => {}
                [_, _, ..] => drop(self.network.clauses.add(&clause, glue)),
                _ => units.push(clause.first().copied().unwrap_or(Lit::FALSE)),
            }
        }
        let mut units = units.into_iter();
        self.pending =
            self.pending.and_then(|()| units.try_for_each(|unit| self.store.assign(unit, Reason::AXIOM)));
    }

    /// From now on only solutions that satisfy `bound` are wanted; the one in the store does not.
    ///
    /// With a `wish`, the search starts again from the root, and tries that first.
    pub fn demand(&mut self, bound: Lit, wish: Option<Lit>) {
        if let Some(learning) = &mut self.learning {
            learning.follow(&self.store, &self.variables);
        }
        self.tighten(bound, wish);
    }

    pub(super) fn tighten(&mut self, bound: Lit, wish: Option<Lit>) {
        self.bound = bound;
        if self.learning.is_some() || wish.is_some() {
            self.backtrack(0);
            (self.floor, self.wish) = (0, wish);
        }
    }
}
