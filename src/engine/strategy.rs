//! How to search, and when `auto` changes its mind.
//!
//! A failure costs several times more with learning than without. So the adaptive method starts
//! plainly, which most small puzzles fall to at once, and then gives learning a trial. It stays while
//! its clauses are shorter than the search is deep; otherwise it gets a longer trial later.

use super::learning::Temper;
use super::probing::Turns;
use super::store::Reason;
use super::{Engine, Lit, Order};
use crate::limits::Stop;

/// The failures that the adaptive method allows plain search, where that has a chance.
const PATIENCE: u64 = 1000;
/// Plain search goes on while it seems to have at most this many times its work still to do.
const NEARLY_DONE: f64 = 3.0;
/// A trial of learning lasts for one conflict in this many failures so far.
const FAILURES_PER_TRIAL_CONFLICT: u64 = 64;
/// Where solutions come more often than this, there is little for learning to cut.
const FAILURES_PER_SOLUTION: u64 = 100;
const SHORTEST_TRIAL: u64 = 60;
/// Learning pays if its clauses span at most this share of the levels: where it is in doubt, and where not.
const USEFUL_GLUE: (f64, f64) = (0.5, 0.8);
/// Where it is not, the trial lasts for one conflict in this many failures that plain search seems to need.
const FAILURES_TO_COME_PER_CONFLICT: f64 = 32.0;
/// The first review comes after this part of the patience.
const EARLY: u64 = 8;
/// An early review turns to learning if plain search seems to need this many more failures.
const HOPELESS: f64 = 1e5;
/// Plain search starts again, with what it now knows of the variables, if it has this many times its work to do.
const WORTH_A_RESTART: f64 = 10.0;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Method {
    /// In order, without learning.
    #[default]
    Plain,
    /// The same, trying every value at every node.
    Probe,
    Learn,
    Adaptive,
}

/// What a model's structure says of learning. Of two signs the later one counts.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Outlook {
    #[default]
    Unknown,
    /// Even long clauses pay, so it needs no trial.
    PaysIfHard,
    /// Plain search is bad at such models, so it comes at once.
    Pays,
    /// It must pass a trial, even where only a solution or two are wanted.
    Doubtful,
}

impl Outlook {
    pub fn note(&mut self, sign: Self) {
        *self = sign.max(*self);
    }

    fn patience(self) -> u64 {
        if self == Self::Pays { 0 } else { PATIENCE }
    }
}

#[derive(Clone, Default)]
pub struct Settings {
    pub method: Method,
    pub order: Order,
    pub chooser: Option<std::sync::Arc<dyn super::Choose>>,
    pub seed: u64,
    pub stop: Stop,
    /// With learning, decide all else before any variable that is only bounds.
    pub bounds_last: bool,
    /// With learning, score whole variables rather than their values.
    pub by_variable: bool,
    /// Without learning, prefer the variables whose values take most from their peers.
    pub weighs_peers: bool,
    pub outlook: Outlook,
}

#[derive(Clone, Default)]
pub(super) struct Strategy {
    wanted: u64,
    pub solutions: u64,
    /// The number of failures at which to call [`Engine::review`].
    pub next_review: u64,
    /// The failures, and the share done, at the last review without learning.
    last_review: (u64, f64),
    /// The number of failures at which the trial of learning ends.
    trial_end: Option<u64>,
    /// The share of the levels that a clause may span, for learning to pass its trial.
    useful_glue: f64,
}

impl Strategy {
    /// For two solutions, one clause that blocks the first is cheaper than giving up restarts.
    pub fn is_blocking(&self) -> bool {
        self.wanted <= 2
    }
}

impl Engine {
    pub(super) fn plan(&mut self, wanted: u64) {
        let next_review = match self.settings.method {
            Method::Plain | Method::Probe => u64::MAX,
            Method::Learn => 0,
            Method::Adaptive => self.settings.outlook.patience() / EARLY,
        };
        self.strategy = Strategy { wanted, next_review, ..Strategy::default() };
    }

    /// Turns learning on for good, at the root.
    pub(super) fn commit_to_learning(&mut self) {
        self.strategy = Strategy { wanted: 1, ..Strategy::default() };
        self.start_learning(Temper::USUAL);
    }

    /// At a fixpoint: searches what is left from the root, and with learning for good.
    pub(super) fn restart_learning(&mut self, temper: Temper) {
        (self.strategy.trial_end, self.strategy.next_review) = (None, 0);
        self.resume_learning(temper);
    }

    fn resume_learning(&mut self, temper: Temper) {
        self.return_to_root();
        self.start_learning(temper);
    }

    /// Called at a fixpoint.
    pub(super) fn review(&mut self) {
        self.strategy.next_review = self.failures + 1;
        let Some(learning) = &self.learning else { return self.consider_learning() };
        let is_judged = self.strategy.trial_end.take_if(|end| self.failures >= *end).is_some();
        if is_judged {
            self.strategy.trial_end = Some(self.failures + learning.conflicts);
        }
        if is_judged && !learning.spans_at_most(self.strategy.useful_glue) {
            self.return_to_root();
            self.stop_learning();
            self.strategy.trial_end = None;
            self.strategy.next_review = 4 * self.failures.max(250);
            self.strategy.last_review = (self.failures, self.done);
        } else {
            self.maintain();
        }
    }

    fn consider_learning(&mut self) {
        let (last_failures, last_done) =
            std::mem::replace(&mut self.strategy.last_review, (self.failures, self.done));
        let to_come =
            (self.failures - last_failures) as f64 * (self.end - self.done) / (self.done - last_done);
        let is_rich =
            self.strategy.solutions * FAILURES_PER_SOLUTION > self.failures && !self.strategy.is_blocking();
        let is_doubtful = self.settings.outlook == Outlook::Doubtful || !self.strategy.is_blocking();
        let is_early = self.settings.method == Method::Adaptive
            && self.failures < self.settings.outlook.patience()
            && (is_doubtful || to_come < HOPELESS);
        if is_rich || is_early || to_come < NEARLY_DONE * self.failures as f64 {
            self.strategy.next_review += self.failures / if is_early { 1 } else { 2 };
            if !is_doubtful && self.bound == Lit::TRUE && to_come > WORTH_A_RESTART * self.failures as f64 {
                self.return_to_root();
            }
            return;
        }
        let trial = if is_doubtful {
            Some((SHORTEST_TRIAL.max(self.failures / FAILURES_PER_TRIAL_CONFLICT), USEFUL_GLUE.0))
        } else {
            let rest = (to_come / FAILURES_TO_COME_PER_CONFLICT) as u64;
            (self.failures > 0 && self.settings.outlook != Outlook::PaysIfHard && rest < u32::MAX.into())
                .then(|| (rest.max(2 * self.failures), USEFUL_GLUE.1))
        };
        if let Some((length, useful_glue)) = trial.filter(|_| self.settings.method == Method::Adaptive) {
            (self.strategy.trial_end, self.strategy.useful_glue) =
                (Some(self.failures + length), useful_glue);
        }
        self.resume_learning(Temper::USUAL);
        if let Some(learning) = &mut self.learning
            && self.settings.method == Method::Adaptive
            && !is_doubtful
        {
            learning.turns = Some(Turns::new(self.strategy.wanted == 2));
        }
    }

    /// Backtracks all the way, leaving a clause for each branch below the floor that is done.
    fn return_to_root(&mut self) {
        let (done, mut clauses) = (self.done, Vec::new());
        if self.learning.is_some() {
            self.backtrack(self.floor);
        }
        for (depth, level) in self.levels.iter().enumerate() {
            let end =
                self.levels.get(depth + 1).map_or(self.store.trail.len(), |next| next.mark.trail as usize);
            let other_branches = self.store.trail[level.mark.trail as usize..end]
                .iter()
                .skip(1)
                .filter(|entry| entry.reason == Reason::CHOICE);
            let unless = || self.levels[..=depth].iter().map(|level| !level.decision.lit);
            clauses.extend(other_branches.map(|entry| unless().chain([entry.claim]).collect::<Vec<Lit>>()));
        }
        clauses.extend(self.levels[..self.base].iter().map(|level| vec![level.decision.lit]));
        self.backtrack(0);
        (self.floor, self.base, self.done, self.left) = (0, 0, done, self.end - done);
        self.add_at_root(clauses.into_iter().map(|clause| (clause, None)));
    }
}
