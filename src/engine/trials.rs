//! Levels that the caller opens and closes, to try many related sets of facts without learning.

use super::branching::Decision;
use super::store::Reason;
use super::{Domain, Engine, Lit, Outcome, Role, State, Step, Store};

impl Engine {
    /// Forgets any search, and opens a first level. The rest of this file needs one.
    pub fn begin_trials(&mut self) -> Outcome {
        self.start(&[], 1);
        self.consequences(&[], false)
    }

    pub fn depth(&self) -> usize {
        self.levels.len()
    }

    /// Opens a level on which the literals hold, and propagates. After a conflict it is closed again.
    #[inline]
    pub fn push(&mut self, lits: impl IntoIterator<Item = Lit>) -> Outcome {
        self.decide(Decision { lit: Lit::TRUE, ways: 1, primary: false });
        self.add(lits).inspect_err(|_| self.backtrack(self.levels.len() - 1))
    }

    /// Adds to the last level. After a conflict, that level must be closed.
    #[inline]
    pub fn add(&mut self, lits: impl IntoIterator<Item = Lit>) -> Outcome {
        self.pending = lits.into_iter().try_for_each(|lit| self.store.assign(lit, Reason::CHOICE));
        self.settle()
    }

    #[inline]
    pub fn pop_to(&mut self, depth: usize) {
        self.backtrack(depth);
    }

    /// The words that the last level has changed.
    #[inline]
    pub fn changed(&self) -> impl Iterator<Item = usize> {
        let start = self.levels.last().map_or(0, |level| level.mark.trail as usize);
        self.store.trail[start..].iter().map(|entry| entry.claim.index())
    }

    /// Searches under the last level, which must be closed afterwards. Pauses after `patience` failures.
    ///
    /// `guess` has the first say on each decision. After that, the values in `phases` are tried first.
    pub fn dive(
        &mut self,
        patience: u64,
        phases: Option<&[u64]>,
        mut guess: impl FnMut(&Store) -> Option<Lit>,
    ) -> Step {
        let (depth, mut failures) = (self.levels.len(), 0);
        loop {
            let outcome = self.settle();
            if self.settings.stop.requested() {
                return Step::Stopped;
            }
            if outcome.is_err() {
                failures += 1;
                if self.levels.len() == depth {
                    return Step::Exhausted;
                } else if failures > patience {
                    return Step::Pause;
                }
                self.branching.weights.blame(&self.store, &self.network, &self.root_words);
                self.other_branch(self.levels.len());
                continue;
            }
            let guessed = guess(&self.store).map(|lit| Decision { lit, ways: 2, primary: true });
            let (order, phases) = (self.settings.order, phases.unwrap_or(&self.phases));
            match guessed.or_else(|| self.branching.choose(&self.store, &self.network, order, phases)) {
                Some(decision) => self.decide(decision),
                None => return Step::Solution,
            }
        }
    }

    /// Searches on, and pauses only after about `patience` more failures.
    pub fn persist(&mut self, patience: u64) -> Step {
        let most = self.failures.saturating_add(patience);
        loop {
            match self.search() {
                Step::Pause if self.failures < most => {}
                step => return step,
            }
        }
    }

    pub fn words(&self) -> &[u64] {
        &self.store.words
    }

    /// A literal for each open value that probing tries, but for variables that are only bounds.
    pub fn open_values(&self) -> Vec<Lit> {
        let mut lits = Vec::new();
        for variable in self.variables.iter().filter(|variable| variable.role != Role::Derived) {
            if let (Domain::Values(values), 2..) = (variable.domain, variable.size(&self.store)) {
                lits.extend(self.store.positions(values).map(|position| values.is(position)));
            }
        }
        lits
    }

    /// Whether every variable that tells solutions apart has one value left.
    pub fn is_decided(&self) -> bool {
        self.variables
            .iter()
            .all(|variable| variable.role != Role::Primary || variable.size(&self.store) == 1)
    }

    /// How many words and propagators there are. Clauses add to neither.
    pub fn extent(&self) -> (usize, usize) {
        let propagators =
            (0..self.network.scopes.rows()).filter(|&at| !self.network.scopes.row(at).is_empty());
        (self.store.words.len(), propagators.count())
    }
}
