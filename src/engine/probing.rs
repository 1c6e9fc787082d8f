//! Probing: trying each value of each open variable, and dropping those that fail at once.
//!
//! The level `probe` does that at every node, until no value fails. `auto` does it at the root, in
//! turns with learning. Most puzzles made for people need little else, and a value that fails this
//! way costs a fraction of a conflict.

use super::store::{Mark, Reason};
use super::{Domain, Engine, Lit, Outcome, Role, State, Store, Variable, is_single};

// Work is counted in entries of the trail.
const FIRST_CREDIT: i64 = 2000;
const COST_OF_A_PROBE: i64 = 2;
/// What probing earns for each finding, and for each entry that follows from it.
const REWARDS: (i64, i64) = (300, 20);
/// It also earns this share of the search's work, which fades after each turn that earned little.
const SHARE: f64 = 0.5;
const FADING: f64 = 0.7;
/// A turn needs this much credit, and comes after this many failures.
const SMALLEST_TURN: i64 = 1000;
const FAILURES_BETWEEN_TURNS: u64 = 30;
/// The first comes sooner where the solution is thought to be unique, and luck will not find it.
const FAILURES_IF_UNIQUE: u64 = 10;

/// Passes over the open variables, which can be left off and taken up again.
#[derive(Clone)]
struct Passes {
    variables: Vec<Variable>,
    next: usize,
    has_findings: bool,
    /// By word: the values that it took in a probe of this pass that did not fail, so that they need none.
    survivors: Vec<u64>,
    /// Whether to keep what follows from every value of a variable.
    lifts: bool,
    /// What has followed from each value so far. It is empty between variables.
    common: Vec<Lit>,
    trials: Vec<Lit>,
    credit: i64,
    earned: i64,
}

impl Passes {
    fn new(engine: &Engine, lifts: bool, credit: i64) -> Self {
        let is_probed = |variable: &&Variable| {
            let is_declared = variable.role != Role::Derived;
            // Where the search leaves bounds for last, what lowering added is what it decides.
            let is_decided = !variable.is_wide() && (is_declared || engine.settings.bounds_last);
            (if lifts { is_decided } else { is_declared }) && variable.size(&engine.store) > 1
        };
        Self {
            variables: engine.variables.iter().filter(is_probed).copied().collect(),
            next: 0,
            has_findings: false,
            survivors: vec![0; engine.store.words.len()],
            lifts,
            common: Vec::new(),
            trials: Vec::new(),
            credit,
            earned: 0,
        }
    }

    /// `None` after a whole pass that found nothing.
    fn next_variable(&mut self, store: &Store) -> Option<Variable> {
        if self.next == self.variables.len() {
            self.variables.retain(|variable| variable.size(store) > 1);
            // A chain of findings that ran against the last pass runs with this one.
            self.variables.reverse();
            self.variables.iter().for_each(|variable| self.survivors[variable.words()].fill(0));
            self.next = 0;
            if !std::mem::take(&mut self.has_findings) || self.variables.is_empty() {
                return None;
            }
        }
        self.next += 1;
        Some(self.variables[self.next - 1])
    }

    fn has_survived(&self, lit: Lit) -> bool {
        lit.as_mask().is_some_and(|(word, value)| self.survivors[word as usize] & value != 0)
    }

    /// Takes note of a probe that did not fail, whose changes follow `mark`.
    fn note_survivor(&mut self, store: &Store, mark: Mark, is_first: bool) {
        self.common.iter_mut().for_each(|lit| lit.payload |= store.words[lit.index()]);
        for (word, _) in store.trail[mark.trail as usize..].iter().filter_map(|entry| entry.claim.as_mask()) {
            let domain = store.words[word as usize];
            self.survivors[word as usize] |= if is_single(domain) { domain } else { 0 };
            if is_first {
                self.common.push(Lit::among(word, domain));
            }
        }
    }
}

/// When `auto` probes.
#[derive(Clone)]
pub(super) struct Turns {
    passes: Option<Passes>,
    /// The number of failures before which there is no turn.
    earliest: u64,
    share: f64,
    /// The work of the search since the last turn.
    pub work: u64,
}

impl Turns {
    pub fn new(is_thought_unique: bool) -> Self {
        let earliest = if is_thought_unique { FAILURES_IF_UNIQUE } else { FAILURES_BETWEEN_TURNS };
        Self { passes: None, earliest, share: SHARE, work: 0 }
    }

    /// A debt is carried over from the last turn, but savings are not.
    fn credit(&self) -> i64 {
        let carried = self.passes.as_ref().map_or(FIRST_CREDIT, |passes| passes.credit.min(0));
        carried + (self.share * self.work as f64) as i64
    }
}

impl Engine {
    /// Probes until no value fails.
    pub(super) fn probe(&mut self) -> Outcome {
        self.go_on_probing(&mut Passes::new(self, false, i64::MAX / 2))
    }

    /// At a fixpoint: goes back to the root and probes, if that is due.
    pub(super) fn probe_if_due(&mut self) {
        let is_due = |turns: &mut Turns| {
            self.failures >= turns.earliest && self.floor == 0 && turns.credit() >= SMALLEST_TURN
        };
        let Some(turns) = self.learning.as_mut().and_then(|learning| learning.turns.take_if(is_due)) else {
            return;
        };
        self.backtrack(0);
        let (credit, share) = (turns.credit(), turns.share);
        let mut passes = turns.passes.unwrap_or_else(|| Passes::new(self, true, 0));
        passes.earned = 0;
        (passes.credit, self.store.explaining) = (credit, false);
        self.pending = self.settle().and_then(|()| self.go_on_probing(&mut passes));
        self.store.explaining = true;
        if let Some(learning) = &mut self.learning {
            let share = if 2 * passes.earned > credit { SHARE.min(2.0 * share) } else { share * FADING };
            let earliest = self.failures + FAILURES_BETWEEN_TURNS;
            learning.turns = Some(Turns { passes: Some(passes), earliest, share, work: 0 });
        }
    }

    fn go_on_probing(&mut self, passes: &mut Passes) -> Outcome {
        while passes.credit > 0
            && !self.settings.stop.requested()
            && let Some(variable) = passes.next_variable(&self.store)
        {
            if variable.size(&self.store) > 1 {
                self.probe_variable(variable, passes)?;
            }
        }
        Ok(())
    }

    fn probe_variable(&mut self, variable: Variable, passes: &mut Passes) -> Outcome {
        let (mut trials, store) = (std::mem::take(&mut passes.trials), &self.store);
        match variable.domain {
            Domain::Values(values) => trials.extend(store.positions(values).map(|at| values.is(at))),
            // Halves, since shaving a wide range value by value could take for ever.
            Domain::Bounds(int) => {
                let lower = int.at_most(store.middle(int));
                trials.extend([lower, !lower]);
            }
        }
        let lifts = passes.lifts && !trials.iter().any(|&lit| passes.has_survived(lit));
        let mut survivors = 0;
        for lit in trials.drain(..) {
            if self.store.truth(lit).is_some() || (!lifts && passes.has_survived(lit)) {
                continue;
            }
            let mark = self.store.mark();
            let outcome = self.enforce_all(&[lit]);
            passes.credit -= COST_OF_A_PROBE + (self.store.trail.len() - mark.trail as usize) as i64;
            if outcome.is_ok() {
                passes.note_survivor(&self.store, mark, lifts && survivors == 0);
                survivors += 1;
            }
            self.store.undo(mark);
            self.network.head = mark.trail as usize;
            passes.common.retain(|&lit| !self.store.holds(lit));
            if outcome.is_err() {
                self.keep_finding(&[!lit], passes)?;
            }
        }
        passes.trials = trials;
        let common = std::mem::take(&mut passes.common);
        let outcome =
            if lifts && variable.size(&self.store) > 1 { self.keep_finding(&common, passes) } else { Ok(()) };
        passes.common = common;
        passes.common.clear();
        outcome
    }

    fn keep_finding(&mut self, lits: &[Lit], passes: &mut Passes) -> Outcome {
        let before = self.store.trail.len();
        self.enforce_all(lits)?;
        if let entries @ 1.. = self.store.trail.len() - before {
            passes.has_findings = true;
            let reward = REWARDS.0 + REWARDS.1 * entries as i64;
            (passes.credit, passes.earned) = (passes.credit + reward, passes.earned + reward);
        }
        Ok(())
    }

    fn enforce_all(&mut self, lits: &[Lit]) -> Outcome {
        lits.iter().try_for_each(|&lit| self.store.assign(lit, Reason::CHOICE))?;
        self.network.propagate(&mut self.store, false)
    }
}
