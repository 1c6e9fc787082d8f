//! Conflict analysis: from a dead end to a clause that avoids it.
//!
//! It keeps, for each word, one literal that sums up what the conflict needs of that word. The
//! trail is resolved backwards until a single word is needed from the last level.

use super::history::{History, NEVER, Past};
use super::network::Network;
use super::store::{Entry, Reason, Store};
use super::{Lit, State};

/// How far minimization follows reasons that are at hand, and those that a propagator must work out.
const MINIMIZING_DEPTHS: (u32, u32) = (30, 2);

#[derive(Clone, Copy)]
struct Need {
    fact: Lit,
    /// The entry that made the fact true, or [`NEVER`] if nothing is needed of the word.
    origin: u32,
    is_involved: bool,
}

const NO_NEED: Need = Need { fact: Lit::TRUE, origin: NEVER, is_involved: false };

#[derive(Clone, Copy, PartialEq)]
enum Verdict {
    Unknown,
    /// The entry's claim follows from the rest of the clause.
    Implied,
    Needed,
}

#[derive(Clone, Default)]
pub(super) struct Analysis {
    /// The clause learned. The first literal is asserted, and the second was falsified last of the rest.
    pub clause: Vec<Lit>,
    pub backjump_level: usize,
    pub glue: u32,
    /// The words that took part.
    involved: Vec<u32>,
    /// The facts that did.
    pub cited: Vec<Lit>,
    needs: Vec<Need>,
    /// How many needed facts come from the last level.
    open: usize,
    level_start: u32,
    facts: Vec<Lit>,
    verdicts: Vec<Verdict>,
    judged: Vec<u32>,
    /// By level: whether the clause has a literal from it.
    levels: Vec<bool>,
}

impl Analysis {
    /// Explains the store's conflict, and gives the last level that it depends on.
    pub fn begin(&mut self, store: &Store, history: &History, network: &mut Network) -> usize {
        let (claim, reason) = store.conflict;
        self.facts.clear();
        self.facts.push(!claim);
        network.explain(&Past { store, history, moment: NEVER }, store.conflict, claim, &mut self.facts);
        if reason.source == Reason::CLAUSE {
            network.clauses.note_use(reason.data);
        }
        debug_assert!(self.facts.iter().all(|&fact| store.holds(fact)));
        let origins = self.facts.iter().map(|&fact| history.origin(&store.trail, fact));
        origins
            .filter(|&origin| origin != NEVER)
            .max()
            .map_or(0, |origin| history.stamps[origin as usize].level as usize)
    }

    /// Learns from the conflict given to [`Self::begin`], whose last level starts at `level_start`.
    pub fn learn(&mut self, store: &Store, history: &History, network: &mut Network, level_start: u32) {
        self.needs.resize(store.words.len(), NO_NEED);
        self.involved.clear();
        self.cited.clear();
        (self.open, self.level_start) = (0, level_start);
        self.absorb(store, history);
        let mut at = store.trail.len();
        let asserted = loop {
            at -= 1;
            let Entry { claim, reason, .. } = store.trail[at];
            let need = &mut self.needs[claim.index()];
            if need.origin != at as u32 {
                continue;
            }
            if self.open == 1 {
                break claim.index();
            }
            (need.origin, self.open) = (NEVER, self.open - 1);
            let (from_claim, from_before) = split(need.fact, claim);
            self.cited.push(from_claim);
            self.facts.push(from_before);
            let past = Past { store, history, moment: at as u32 };
            network.explain(&past, (claim, reason), from_claim, &mut self.facts);
            debug_assert!(reason != Reason::CHOICE && self.facts.iter().all(|&fact| past.holds(fact)));
            if reason.source == Reason::CLAUSE {
                network.clauses.note_use(reason.data);
            }
            self.absorb(store, history);
        };
        self.finish(&Past { store, history, moment: NEVER }, network, asserted);
    }

    #[inline]
    fn absorb(&mut self, store: &Store, history: &History) {
        for fact in self.facts.drain(..) {
            let origin = history.origin(&store.trail, fact);
            if origin == NEVER {
                continue;
            }
            let need = &mut self.needs[fact.index()];
            let is_new = need.origin == NEVER;
            self.open +=
                usize::from(origin >= self.level_start && (is_new || need.origin < self.level_start));
            if !need.is_involved {
                self.involved.push(fact.index() as u32);
            }
            let (fact, origin) =
                if is_new { (fact, origin) } else { (need.fact.meet(fact), need.origin.max(origin)) };
            *need = Need { fact, origin, is_involved: true };
        }
    }

    /// Makes the clause of the facts still needed, less those that the others imply.
    fn finish(&mut self, now: &Past, network: &Network, asserted: usize) {
        let level = |origin: u32| now.history.stamps[origin as usize].level as usize;
        let involved = std::mem::take(&mut self.involved);
        self.verdicts.resize(self.verdicts.len().max(now.store.trail.len()), Verdict::Unknown);
        self.levels.clear();
        self.levels.resize(level(self.needs[asserted].origin) + 1, false);
        for need in involved.iter().map(|&word| self.needs[word as usize]).filter(|need| need.origin != NEVER)
        {
            self.levels[level(need.origin)] = true;
            self.cited.push(need.fact);
        }
        self.clause.clear();
        self.clause.push(!self.needs[asserted].fact);
        let mut latest = None;
        for &word in involved.iter().filter(|&&word| word as usize != asserted) {
            let Need { fact, origin, .. } = self.needs[word as usize];
            if origin == NEVER || self.follows(now, network, fact, origin, 0) {
                continue;
            }
            self.clause.push(!fact);
            if latest < Some(origin) {
                latest = Some(origin);
                let last = self.clause.len() - 1;
                self.clause.swap(1, last);
            }
        }
        self.backjump_level = latest.map_or(0, level);

        self.glue = 0;
        for lit in &self.clause {
            self.glue +=
                u32::from(std::mem::take(&mut self.levels[level(self.needs[(!*lit).index()].origin)]));
        }
        involved.iter().for_each(|&word| self.needs[word as usize] = NO_NEED);
        self.judged.drain(..).for_each(|entry| self.verdicts[entry as usize] = Verdict::Unknown);
        self.involved = involved;
    }

    /// Whether a fact follows from needed facts that came true before `limit`.
    fn follows(&mut self, now: &Past, network: &Network, mut fact: Lit, limit: u32, depth: u32) -> bool {
        let need = self.needs[fact.index()];
        if need.origin < limit {
            (_, fact) = split(fact, need.fact);
        }
        loop {
            let origin = now.history.origin(&now.store.trail, fact);
            if origin == NEVER {
                return true;
            }
            if !self.claim_follows(now, network, origin, depth) {
                return false;
            }
            (_, fact) = split(fact, now.store.trail[origin as usize].claim);
        }
    }

    fn claim_follows(&mut self, now: &Past, network: &Network, at: u32, depth: u32) -> bool {
        if self.verdicts[at as usize] == Verdict::Unknown {
            let Entry { claim, reason, .. } = now.store.trail[at as usize];
            let mut implied = reason != Reason::CHOICE
                && depth
                    < if reason.source >= Reason::STORED { MINIMIZING_DEPTHS.0 } else { MINIMIZING_DEPTHS.1 }
                && self.levels[now.history.stamps[at as usize].level as usize]
                && !network.is_costly(reason);
            if implied {
                let start = self.facts.len();
                network.explain(&Past { moment: at, ..*now }, (claim, reason), claim, &mut self.facts);
                implied = (start..self.facts.len())
                    .all(|next| self.follows(now, network, self.facts[next], at, depth + 1));
                self.facts.truncate(start);
            }
            self.verdicts[at as usize] = if implied { Verdict::Implied } else { Verdict::Needed };
            self.judged.push(at);
        }
        self.verdicts[at as usize] == Verdict::Implied
    }
}

/// Splits a fact into what a claim on the same word gives of it, and what must come from elsewhere.
#[inline]
pub(super) fn split(fact: Lit, claim: Lit) -> (Lit, Lit) {
    match fact.as_mask() {
        Some((word, mask)) => {
            (Lit::among(word, mask | claim.payload), Lit::among(word, mask | !claim.payload))
        }
        None if fact.holds_in(claim.payload) => (fact, Lit::TRUE),
        None => (Lit::TRUE, fact),
    }
}
