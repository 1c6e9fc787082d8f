//! How to search, and when `auto` changes its mind.

use super::{Engine, Lit, Order};
use crate::limits::Stop;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// In order, without learning.
    #[default]
    Plain,
    /// The same, trying every value at every node.
    Probe,
    Learn,
    /// Plain at first, since most puzzles fall to it at once; then whichever seems to pay.
    Adaptive,
}

#[derive(Clone, Default)]
pub struct Settings {
    pub method: Method,
    pub order: Order,
    pub seed: u64,
    pub stop: Stop,
    /// With learning, decide all else before any variable that is only bounds.
    pub bounds_last: bool,
    /// How many failures the adaptive method allows before it tries learning.
    pub patience: u64,
}

#[derive(Default)]
pub(super) struct Strategy {
    wanted: u64,
    /// Solutions that were left behind by [`Engine::move_on`].
    pub found: u64,
    /// Rules out the first solution, should the search go back to the root.
    pub to_block: Option<Vec<Lit>>,
    /// The number of failures at which to call [`Engine::review`].
    pub next_review: u64,
}

impl Strategy {
    /// For two solutions, one clause is cheaper than giving up restarts.
    pub fn is_blocking(&self) -> bool {
        self.wanted <= 2
    }

    pub fn may_block(&self) -> bool {
        self.is_blocking() && self.found == 0
    }
}

pub fn tune(name: &str, default: f64) -> f64 {
    std::env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
}

impl Engine {
    pub(super) fn plan(&mut self, wanted: u64) {
        let next_review = match self.settings.method {
            Method::Plain | Method::Probe => u64::MAX,
            Method::Learn => 0,
            Method::Adaptive => self.settings.patience,
        };
        self.strategy = Strategy { wanted, next_review, ..Strategy::default() };
    }

    /// Called at a fixpoint.
    pub(super) fn review(&mut self) {
        if self.learning.is_some() {
            self.strategy.next_review = self.failures + 1;
            return self.maintain();
        }
        let projected = self.failures as f64 / self.done;
        let enumerating = !self.strategy.is_blocking() && self.strategy.found > 0;
        if self.settings.method == Method::Adaptive
            && self.failures > 0
            && (projected < 8.0 * self.failures as f64 || enumerating)
        {
            self.strategy.next_review = 2 * self.failures;
            return;
        }
        if !enumerating {
            self.backtrack(0);
        }
        self.start_learning();
        self.strategy.next_review = self.failures + 1;
        if let Some(clause) = self.strategy.to_block.take() {
            self.block(clause);
        }
    }
}
