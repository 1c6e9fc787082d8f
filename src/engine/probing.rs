//! Probing: looking one guess ahead.

use super::branching::Decision;
use super::store::Reason;
use super::{Domain, Engine, Lit, Outcome, Role, State, Variable};

impl Engine {
    /// Tries each value of each open variable, and drops those that fail at once, until none does.
    pub(super) fn probe(&mut self) -> Outcome {
        let (mut at, mut since_change) = (0, 0);
        while since_change < self.variables.len() && !self.settings.stop.requested() {
            let trials: Vec<Lit> = match self.variables[at] {
                Variable { role: Role::Derived, .. } => Vec::new(),
                Variable { domain: Domain::Values(values), .. } => {
                    self.store.positions(values).map(|position| values.is(position)).collect()
                }
                // Halves, since shaving a wide range value by value could take for ever.
                Variable { domain: Domain::Bounds(int), .. } => {
                    let (low, high) = self.store.bounds(int);
                    let lower = int.at_most(low + (high.abs_diff(low) / 2) as i64);
                    vec![lower, !lower]
                }
            };
            since_change += 1;
            for lit in trials {
                if self.store.truth(lit).is_some() {
                    continue;
                }
                self.decide(Decision { lit, ways: 2, primary: false });
                let outcome = self.network.propagate(&mut self.store, false);
                self.backtrack(self.levels.len() - 1);
                if outcome.is_err() {
                    self.store.assign(!lit, Reason::CHOICE)?;
                    self.network.propagate(&mut self.store, self.levels.is_empty())?;
                    since_change = 0;
                }
            }
            at = (at + 1) % self.variables.len();
        }
        Ok(())
    }
}
