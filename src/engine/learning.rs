//! What learning adds to the search: clauses from dead ends, backjumps and restarts.

use super::activity::Activity;
use super::analysis::Analysis;
use super::branching::Decision;
use super::probing::Turns;
use super::store::Reason;
use super::watch::Move;
use super::{Engine, Role, Store, Variable};

/// Conflicts are local if their clauses span less than this share of the levels.
const LOCAL_GLUE: f64 = 0.35;
/// Restarts then come this much sooner, since most of the decisions are beside the point.
const LOCAL_HASTE: u64 = 5;
/// The clauses are thinned out after this many conflicts, and each time a little later.
const REDUCTION_INTERVAL: u64 = 500;
const REDUCTION_GROWTH: u64 = 25;

/// How restless a search is.
#[derive(Clone, Copy)]
pub(super) struct Temper {
    /// Restarts come after this many conflicts times the next term of Luby's sequence.
    restart_unit: u64,
    /// What is left of each activity after a conflict.
    decay: f64,
}

impl Temper {
    pub const USUAL: Self = Self { restart_unit: 500, decay: 0.9 };

    /// The usual one for 0, and then ones unlike it.
    pub fn numbered(number: usize) -> Self {
        Self { restart_unit: [500, 100, 2000][number % 3], decay: [0.9, 0.95, 0.8, 0.99][number % 4] }
    }
}

#[derive(Clone)]
pub(super) struct Learning {
    temper: Temper,
    analysis: Analysis,
    pub activity: Activity,
    /// By word: whether a decision on it tells solutions apart.
    primary: Vec<bool>,
    /// Present if the search takes turns with probing.
    pub turns: Option<Turns>,
    pub conflicts: u64,
    /// Totals over all conflicts: the levels that a clause spans, and the depth of the search.
    glue: u64,
    depth: u64,
    restarts: u64,
    last_restart: u64,
    reductions: u64,
    next_reduction: u64,
}

impl Learning {
    /// Whether its clauses have spanned at most this share of the levels.
    pub fn spans_at_most(&self, share: f64) -> bool {
        self.glue as f64 <= share * self.depth as f64
    }

    #[inline]
    pub fn choose(&mut self, store: &Store, at_root: bool) -> Option<Decision> {
        self.activity.choose(store, at_root).map(|lit| Decision {
            lit,
            ways: 2,
            primary: self.primary[lit.index()],
        })
    }

    #[inline]
    pub fn release(&mut self, store: &Store, length: usize) {
        self.activity.release(store, length);
        if let Some(turns) = &mut self.turns {
            turns.work += (store.trail.len() - length) as u64;
        }
    }

    /// Searches near the solution in the store from now on.
    pub fn follow(&mut self, store: &Store, variables: &[Variable]) {
        self.activity.following = true;
        for variable in variables.iter().filter(|variable| !variable.is_wide()) {
            self.activity.phases[variable.words()].copy_from_slice(&store.words[variable.words()]);
        }
    }
}

impl Engine {
    /// Turns learning on, at the root.
    pub(super) fn start_learning(&mut self, temper: Temper) {
        // While solutions are enumerated, those that tell them apart must be decided before helpers.
        let projected = !self.strategy.is_blocking()
            && self.variables.iter().any(|variable| variable.role == Role::Helper);
        let mut primary = vec![!projected; self.store.words.len()];
        let mut random = fastrand::Rng::with_seed(self.settings.seed);
        let (weights, seeded, count) =
            (&self.branching.weights.words, self.settings.seed != 0, self.variables.len() as f64);
        let mut place = 0.0;
        let mut activity =
            Activity::new(&self.variables, &self.root_words, self.phases.clone(), |variable| {
                let later = projected && variable.role != Role::Primary;
                primary[variable.words()].fill(!later);
                place += 1.0;
                let tie_break = if seeded { random.f64() } else { 1.0 - place / (count + 1.0) };
                let declared = f64::from(u8::from(variable.role != Role::Derived));
                let blamed = f64::from(weights[variable.words().start]).ln();
                let rank = 2 * u8::from(later) + u8::from(variable.is_wide() && self.settings.bounds_last);
                (rank, 1e-3 * (blamed + 0.01 * (declared + tie_break)))
            });
        activity.by_variable = self.settings.by_variable;
        self.learning = Some(Box::new(Learning {
            temper,
            analysis: Analysis::default(),
            activity,
            primary,
            turns: None,
            conflicts: 0,
            glue: 0,
            depth: 0,
            restarts: 0,
            last_restart: 0,
            reductions: 0,
            next_reduction: REDUCTION_INTERVAL,
        }));
        self.store.explaining = true;
    }

    /// Turns learning off again, at the root.
    pub(super) fn stop_learning(&mut self) {
        self.store.trail.iter_mut().for_each(|entry| entry.reason = Reason::AXIOM);
        self.network.clauses.forget(&mut self.store, false);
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
        learning.activity.bump(&learning.analysis.cited, learning.temper.decay);
        let (glue, backjump) = (learning.analysis.glue, learning.analysis.backjump_level.max(self.floor));
        learning.conflicts += 1;
        learning.glue += u64::from(glue);
        learning.depth += level as u64;
        let clause = std::mem::take(&mut learning.analysis.clause);
        if let Some(seat) = &mut self.seat {
            seat.offer(&clause, glue);
        }
        self.backtrack(backjump);
        let reason = match clause.len() {
            1 => Reason::AXIOM,
            _ => Reason { source: Reason::CLAUSE, data: self.network.clauses.add(&clause, Some(glue)) },
        };
        self.last_move = Some(Move::Learned(clause[0]));
        self.pending = self.store.assign(clause[0], reason);
        if let Some(learning) = &mut self.learning {
            learning.analysis.clause = clause;
        }
    }

    /// Restarts, probes or thins out the clauses, if that is due.
    pub(super) fn maintain(&mut self) {
        let Some(learning) = &mut self.learning else { return };
        if learning.conflicts >= learning.next_reduction {
            learning.reductions += 1;
            learning.next_reduction += REDUCTION_INTERVAL + REDUCTION_GROWTH * learning.reductions;
            self.network.clauses.reduce(&mut self.store);
        }
        let haste = if learning.spans_at_most(LOCAL_GLUE) { LOCAL_HASTE } else { 1 };
        if haste * (learning.conflicts - learning.last_restart)
            >= learning.temper.restart_unit * luby(learning.restarts + 1)
        {
            learning.restarts += 1;
            learning.last_restart = learning.conflicts;
            self.backtrack(self.floor);
        }
        self.probe_if_due();
    }
}

/// 1, 1, 2, 1, 1, 2, 4, ... from the place 1.
fn luby(mut place: u64) -> u64 {
    while !(place + 1).is_power_of_two() {
        place -= (1 << place.ilog2()) - 1;
    }
    place.div_ceil(2)
}
