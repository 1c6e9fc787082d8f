//! A log of the states that a search passes through, from which its tree can be drawn.

use super::store::Reason;
use super::{Engine, Lit};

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
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum End {
    Open,
    Solution,
    /// The literal that could not be made true, and the words of the constraint that asked for it.
    Dead {
        lit: Lit,
        words: Vec<usize>,
    },
}

#[derive(Clone, Debug)]
pub struct Visit {
    /// How many guesses are in force.
    pub depth: usize,
    pub step: Move,
    pub end: End,
    /// The words that differ from the visit before, or for the first visit all of them.
    pub changes: Vec<(usize, u64)>,
}

#[derive(Clone, Default)]
pub struct Log {
    pub visits: Vec<Visit>,
    /// Whether the search went on past the last visit.
    pub is_cut: bool,
    most_visits: usize,
    words: Vec<u64>,
}

impl Engine {
    /// Logs up to `most_visits` states from now on, across calls of [`Self::start`].
    pub fn watch(&mut self, most_visits: usize) {
        self.log = Some(Box::new(Log { most_visits, ..Log::default() }));
    }

    pub fn take_log(&mut self) -> Option<Log> {
        self.log.take().map(|log| *log)
    }

    /// Logs the state after a propagation, if a move led to it.
    #[cold]
    pub(super) fn log_visit(&mut self, has_failed: bool) {
        let end = if has_failed { self.dead_end() } else { End::Open };
        let Some(log) = &mut self.log else { return };
        let Some(step) = self.last_move.take() else {
            // A tighter bound on the objective can end the state that was logged last.
            let last =
                log.visits.last_mut().filter(|last| has_failed && !log.is_cut && last.end == End::Open);
            return last.into_iter().for_each(|last| last.end = end.clone());
        };
        log.is_cut |= log.visits.len() == log.most_visits;
        if !log.is_cut {
            let words = self.store.words.iter().copied().enumerate();
            let changes = words.filter(|(at, word)| log.words.get(*at) != Some(word)).collect();
            log.words.clone_from(&self.store.words);
            log.visits.push(Visit { depth: self.levels.len(), step, end, changes });
        }
    }

    pub(super) fn log_solution(&mut self) {
        if let Some(last) = self.log.as_mut().filter(|log| !log.is_cut).and_then(|log| log.visits.last_mut())
        {
            last.end = End::Solution;
        }
    }

    fn dead_end(&self) -> End {
        let (lit, reason) = self.store.conflict;
        let words = match reason.source {
            Reason::PEER => vec![lit.index(), reason.data as usize],
            _ => self.network.culprits(&self.store).iter().map(|lit| lit.index()).collect(),
        };
        End::Dead { lit, words }
    }
}
