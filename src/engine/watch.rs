//! A log of the states that a search passes through, from which its tree can be drawn.

use super::store::Reason;
use super::{Engine, Lit};

/// A log is cut once it holds this many words.
const MOST_CHANGES: usize = 1 << 24;

/// What the search did to reach a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Start,
    Guess(Lit),
    /// The negation of a guess whose subtree is done. `is_last` if the guess had no other alternative.
    Otherwise {
        lit: Lit,
        is_last: bool,
    },
    /// What a learned clause gives after a jump back.
    Learned(Lit),
    /// Nothing is assumed that was not before: the search went back, or has a new bound or new clauses.
    Resume,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    Open,
    Solution,
    /// The words of the literal that could not be made true, and of the constraint that asked for it.
    Dead {
        words: Vec<usize>,
    },
}

#[derive(Clone, Debug)]
pub struct Visit {
    /// How many guesses are in force.
    pub depth: usize,
    pub step: Move,
    pub end: End,
    /// The words that differ from the visit before, or from [`Engine::first_words`].
    pub changes: Vec<(usize, u64)>,
}

#[derive(Clone, Default)]
pub struct Log {
    pub visits: Vec<Visit>,
    /// Whether the log is full, which stops the search.
    pub is_cut: bool,
    most_visits: usize,
    changes: usize,
    words: Vec<u64>,
}

impl Engine {
    /// Logs up to `most_visits` states from now on, across calls of [`Self::start`].
    pub fn watch(&mut self, most_visits: usize) {
        let mut log = Log { most_visits, words: self.root_words.clone(), ..Log::default() };
        // There will be no search, and the words may mean nothing.
        if !self.consistent {
            let end = End::Dead { words: Vec::new() };
            log.visits.push(Visit { depth: 0, step: Move::Start, end, changes: Vec::new() });
        }
        self.log = Some(Box::new(log));
    }

    /// The state before any search, and whether it may have a solution.
    pub fn first_words(&self) -> (&[u64], bool) {
        (&self.root_words, self.consistent)
    }

    pub fn take_log(&mut self) -> Option<Log> {
        self.log.take().map(|log| *log)
    }

    /// Logs the state after a propagation, if it is a new one. False if the log is full.
    #[cold]
    pub(super) fn log_visit(&mut self, has_failed: bool) -> bool {
        let end = if has_failed { self.dead_end() } else { End::Open };
        let (step, depth) = (self.last_move.take(), self.levels.len());
        let Some(log) = &mut self.log else { return true };
        let is_known = |last: &Visit| {
            // A solution fails once a better one is demanded.
            last.depth == depth
                && if has_failed { last.end == End::Solution } else { log.words == self.store.words }
        };
        if step.is_none() && log.visits.last().is_some_and(is_known) {
            return true;
        }
        log.is_cut |= log.visits.len() == log.most_visits || log.changes > MOST_CHANGES;
        if !log.is_cut {
            let words = self.store.words.iter().copied().enumerate();
            let changes: Vec<_> = words.filter(|&(at, word)| log.words[at] != word).collect();
            changes.iter().for_each(|&(at, word)| log.words[at] = word);
            log.changes += changes.len();
            log.visits.push(Visit { depth, step: step.unwrap_or(Move::Resume), end, changes });
        }
        !log.is_cut
    }

    pub(super) fn log_solution(&mut self) {
        if let Some(last) = self.log.as_mut().and_then(|log| log.visits.last_mut()) {
            last.end = End::Solution;
        }
    }

    fn dead_end(&self) -> End {
        let (lit, reason) = self.store.conflict;
        let mut words = match reason.source {
            Reason::PEER => vec![reason.data as usize],
            _ => self.network.culprits(&self.store).iter().map(|lit| lit.index()).collect(),
        };
        words.push(lit.index());
        End::Dead { words }
    }
}
