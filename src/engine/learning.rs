//! What learning adds to the search: clauses from dead ends, backjumps and restarts.

use super::activity::Activity;
use super::analysis::Analysis;
use super::branching::Decision;
use super::store::Reason;
use super::{Domain, Engine, Lit, Role, State, Store, Variable};

/// A restart comes when recent clauses have this much more glue than the long-run average.
const RESTART_MARGIN: f64 = 1.1;
const FEWEST_CONFLICTS_PER_RESTART: u64 = 30;
const FIRST_REDUCTION: u64 = 2000;
const REDUCTION_GROWTH: u64 = 300;

pub(super) struct Learning {
    analysis: Analysis,
    activity: Activity,
    /// By word: whether a decision on it tells solutions apart.
    primary: Vec<bool>,
    /// The phases are those of the best solution, and stay so.
    following: bool,
    pub conflicts: u64,
    recent_glue: f64,
    /// Totals over all conflicts.
    pub glue: f64,
    pub depth: f64,
    last_restart: u64,
    reductions: u64,
    next_reduction: u64,
}

impl Learning {
    #[inline]
    pub fn choose(&mut self, store: &Store) -> Option<Decision> {
        self.activity.choose(store).map(|lit| Decision { lit, ways: 2, primary: self.primary[lit.index()] })
    }

    #[inline]
    pub fn release(&mut self, store: &Store, length: usize) {
        self.activity.release(&store.trail[length..], &store.words, !self.following);
    }

    /// Searches near the solution in the store from now on.
    pub fn follow(&mut self, store: &Store, variables: &[Variable]) {
        self.following = true;
        for variable in variables.iter().filter(|variable| !variable.is_wide()) {
            self.activity.phases[variable.words()].copy_from_slice(&store.words[variable.words()]);
        }
    }
}

impl Engine {
    /// Turns learning on. The levels so far become the floor.
    pub(super) fn start_learning(&mut self) {
        // While solutions are enumerated, those that tell them apart must be decided before helpers.
        let projected = !self.strategy.is_blocking()
            && self.variables.iter().any(|variable| variable.role == Role::Helper);
        let mut primary = vec![!projected; self.store.words.len()];
        let mut random = fastrand::Rng::with_seed(self.settings.seed);
        let (weights, seeded, count) =
            (&self.branching.weights, self.settings.seed != 0, self.variables.len() as f64);
        let mut place = 0.0;
        let activity = Activity::new(&self.variables, self.phases.clone(), |variable| {
            let later = projected && variable.role != Role::Primary;
            primary[variable.words()].fill(!later);
            place += 1.0;
            let tie_break = if seeded { random.f64() } else { 1.0 - place / (count + 1.0) };
            let declared = f64::from(u8::from(variable.role != Role::Derived));
            let blamed = f64::from(weights[variable.words().start]).ln();
            let is_wide = matches!(variable.domain, Domain::Bounds(_));
            (
                2 * u8::from(later) + u8::from(is_wide && self.settings.bounds_last),
                1e-3 * (blamed + 0.01 * (declared + tie_break)),
            )
        });
        self.learning = Some(Box::new(Learning {
            analysis: Analysis::default(),
            activity,
            primary,
            following: false,
            conflicts: 0,
            recent_glue: 0.0,
            glue: 0.0,
            depth: 0.0,
            last_restart: 0,
            reductions: 0,
            next_reduction: FIRST_REDUCTION,
        }));
        (self.floor, self.store.explaining) = (self.levels.len(), true);
        // The reasons so far were not recorded, so nothing may look behind them.
        self.store.trail.iter_mut().for_each(|entry| entry.reason = Reason::CHOICE);
    }

    /// Turns learning off again, at the floor.
    pub(super) fn stop_learning(&mut self) {
        self.backtrack(self.floor);
        self.history.rewind(&self.store.trail, 0);
        (self.learning, self.store.explaining) = (None, false);
    }

    /// Handles a conflict above the floor.
    pub(super) fn learn(&mut self) {
        let Some(learning) = &mut self.learning else { return };
        self.history.catch_up(&self.store, |level| self.levels.get(level).map(|level| level.mark.trail));
        let level = learning.analysis.begin(&self.store, &self.history, &mut self.network);
        if level <= self.floor {
            return self.other_branch(level);
        }
        learning.analysis.learn(
            &self.store,
            &self.history,
            &mut self.network,
            self.levels[level - 1].mark.trail,
        );
        learning.activity.bump(&learning.analysis.involved);
        let (glue, backjump) = (learning.analysis.glue, learning.analysis.backjump_level.max(self.floor));
        learning.conflicts += 1;
        learning.recent_glue += (f64::from(glue) - learning.recent_glue) / 32.0;
        (learning.glue, learning.depth) = (learning.glue + f64::from(glue), learning.depth + level as f64);
        let (clause, second_domain) =
            (std::mem::take(&mut learning.analysis.clause), learning.analysis.second_domain);
        self.backtrack(backjump);
        self.assert(&clause, glue, second_domain);
        if let Some(learning) = &mut self.learning {
            learning.analysis.clause = clause;
        }
    }

    fn assert(&mut self, clause: &[Lit], glue: u32, second_domain: u64) {
        let mut reason = Reason::AXIOM;
        if clause.len() > 1 {
            let domains = [self.store.word(clause[0].index()), second_domain];
            let data = self.network.clauses.add(clause, Some(glue), domains, &self.root_words);
            reason = Reason { source: Reason::CLAUSE, data };
        }
        self.pending = self.store.assign(clause[0], reason);
    }

    /// Restarts, or thins out the clauses, if either is due.
    pub(super) fn maintain(&mut self) {
        let Some(learning) = &mut self.learning else { return };
        if learning.conflicts >= learning.next_reduction {
            learning.reductions += 1;
            learning.next_reduction += FIRST_REDUCTION + REDUCTION_GROWTH * learning.reductions;
            self.network.clauses.reduce(&mut self.store);
        }
        let stalling = learning.recent_glue * learning.conflicts as f64 > RESTART_MARGIN * learning.glue;
        if stalling && learning.conflicts >= learning.last_restart + FEWEST_CONFLICTS_PER_RESTART {
            learning.last_restart = learning.conflicts;
            self.backtrack(self.floor);
        }
    }
}
