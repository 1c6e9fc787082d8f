//! Links the trail's entries by word, so that earlier domains can be read back.
//!
//! The links are made only when a conflict is analysed, so search without learning never pays for them.

use super::store::{Entry, Store};
use super::{Lit, State};

pub(super) const NEVER: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Stamp {
    /// The entry before this one on the same word.
    previous: u32,
    pub level: u32,
}

#[derive(Clone, Default)]
pub(super) struct History {
    /// For a prefix of the trail.
    pub stamps: Vec<Stamp>,
    /// By word: its last stamped entry.
    last: Vec<u32>,
    /// By word that has a stamped entry: what it was before the first.
    first: Vec<u64>,
}

impl History {
    /// Stamps the rest of the trail. `level_starts` gives where each level after the root begins.
    pub fn catch_up(&mut self, store: &Store, level_starts: impl Fn(usize) -> Option<u32>) {
        self.last.resize(store.words.len(), NEVER);
        self.first.resize(store.words.len(), 0);
        let mut level = self.stamps.last().map_or(0, |stamp| stamp.level);
        for (at, entry) in store.trail.iter().enumerate().skip(self.stamps.len()) {
            while level_starts(level as usize).is_some_and(|start| start as usize <= at) {
                level += 1;
            }
            let previous = std::mem::replace(&mut self.last[entry.claim.index()], at as u32);
            let first = &mut self.first[entry.claim.index()];
            *first = if previous == NEVER { entry.old } else { *first };
            self.stamps.push(Stamp { previous, level });
        }
    }

    /// To be called before the trail is cut to `length`.
    #[inline]
    pub fn rewind(&mut self, trail: &[Entry], length: usize) {
        for at in (length..self.stamps.len()).rev() {
            self.last[trail[at].claim.index()] = self.stamps[at].previous;
        }
        self.stamps.truncate(length);
    }

    /// A word as it was before the first decision.
    #[inline]
    pub fn at_root(&self, store: &Store, word: usize) -> u64 {
        std::hint::select_unpredictable(self.last[word] == NEVER, store.words[word], self.first[word])
    }

    /// The entry that made a true fact true, or [`NEVER`] if it is true at the root.
    #[inline]
    pub fn origin(&self, trail: &[Entry], fact: Lit) -> u32 {
        let mut at = self.last[fact.index()];
        while at != NEVER && fact.holds_in(trail[at as usize].old) {
            at = self.stamps[at as usize].previous;
        }
        at
    }
}

/// The domains just before some entry of the trail.
pub struct Past<'a> {
    pub(super) store: &'a Store,
    pub(super) history: &'a History,
    pub(super) moment: u32,
}

impl State for Past<'_> {
    #[inline(always)]
    fn word(&self, index: usize) -> u64 {
        let (mut value, mut at) = (self.store.words[index], self.history.last[index]);
        while at != NEVER && at >= self.moment {
            value = self.store.trail[at as usize].old;
            at = self.history.stamps[at as usize].previous;
        }
        value
    }
}

impl Past<'_> {
    /// Whether the literal is true at the root, where citing it costs nothing.
    #[inline]
    pub fn is_given(&self, lit: Lit) -> bool {
        lit.holds_in(self.history.at_root(self.store, lit.index()))
    }

    /// Adds the facts that are not given. Where many are, that is quicker than looking for their origins.
    #[inline]
    pub fn cite(&self, more: impl ExactSizeIterator<Item = Lit>, facts: &mut Vec<Lit>) {
        let mut end = facts.len();
        facts.resize(end + more.len(), Lit::TRUE);
        for fact in more {
            facts[end] = fact;
            end += usize::from(!self.is_given(fact));
        }
        facts.truncate(end);
    }

    /// The store as it is at the conflict.
    #[inline]
    pub fn now(&self) -> &Store {
        self.store
    }

    /// The domains before the first decision.
    #[inline]
    pub fn root(&self) -> Past<'_> {
        Past { moment: 0, ..*self }
    }

    pub(super) fn everything_about(&self, word: u32) -> Lit {
        let lit = Lit { word, payload: 0 };
        Lit { payload: self.word(lit.index()), ..lit }
    }
}
