//! Clauses in one arena, each watched on two of its literals.

use super::slots::Slots;
use super::store::{Reason, Store};
use super::{Lit, Outcome, State};

/// On a watch's clause: the blocker is the only other literal, so the clause need not be read.
const BINARY: u32 = 1 << 31;

// A clause's first slot is its header. The header's word is the length, and its payload holds these.
const GLUE: u64 = 0xFFFF;
const LEARNED: u64 = 1 << 16;
const USED: u64 = 1 << 17;
const DROPPED: u64 = 1 << 18;
const FLAGS: u64 = (1 << RESUME) - 1;
/// From this bit up: where the last search for a literal to watch ended, less the two watched.
const RESUME: u32 = 32;

/// Learned clauses of at most this glue and this length stay for good.
const CORE: (u64, u32) = (2, 8);

#[derive(Clone, Copy)]
struct Watch {
    /// While this is true there is nothing to do.
    blocker: Lit,
    clause: u32,
    /// Of the watched literal.
    payload: u64,
}

/// Where a list starts in the pool, its length and its capacity.
type List = [u32; 3];

#[derive(Clone, Default)]
pub(super) struct Clauses {
    arena: Vec<Lit>,
    /// Where the clauses added during search begin.
    original_end: usize,
    slots: Slots,
    /// By slot.
    lists: Vec<List>,
    /// The lists that have room in the pool.
    open_lists: Vec<u32>,
    pool: Vec<Watch>,
}

impl AsRef<Slots> for Clauses {
    fn as_ref(&self) -> &Slots {
        &self.slots
    }
}

impl Clauses {
    /// Takes over clauses laid out as in the arena, none with two literals on one word.
    pub fn new(arena: Vec<Lit>, slots: Slots, store: &mut Store) -> (Self, Outcome) {
        let mut clauses = Self { arena, lists: vec![[0; 3]; slots.count], slots, ..Self::default() };
        let units = clauses.simplify(&store.words);
        clauses.original_end = clauses.arena.len();
        clauses.pool.reserve(clauses.arena.len());
        let mut clause = 0;
        while clause < clauses.original_end {
            clauses.attach(clause as u32);
            clause += 1 + clauses.arena[clause].word as usize;
        }
        (clauses, units.into_iter().try_for_each(|unit| store.assign(unit, Reason::AXIOM)))
    }

    /// Drops what is already decided, and returns the clauses left with fewer than two literals.
    fn simplify(&mut self, words: &[u64]) -> Vec<Lit> {
        let (mut units, mut read, mut write) = (Vec::new(), 0, 0);
        while read < self.arena.len() {
            let (end, start) = (read + 1 + self.arena[read].word as usize, write);
            let mut satisfied = false;
            write += 1;
            for at in read + 1..end {
                let lit = self.arena[at];
                satisfied |= words.holds(lit);
                self.arena[write] =
                    lit.as_mask().map_or(lit, |(word, mask)| Lit::among(word, mask & words[word as usize]));
                write += usize::from(!words.refutes(lit));
            }
            let length = write - start - 1;
            self.arena[start] = Lit { word: length as u32, payload: 0 };
            if satisfied || length < 2 {
                units.extend(
                    (!satisfied).then(|| if length == 1 { self.arena[start + 1] } else { Lit::FALSE }),
                );
                write = start;
            }
            read = end;
        }
        self.arena.truncate(write);
        units
    }

    #[inline]
    pub fn is_empty(&self) -> bool {
        self.arena.is_empty()
    }

    #[inline]
    pub fn literals(&self, clause: u32) -> &[Lit] {
        let start = clause as usize + 1;
        &self.arena[start..start + self.arena[clause as usize].word as usize]
    }

    /// Adds a clause of at least two literals, which is kept for good if it has no glue.
    pub fn add(&mut self, literals: &[Lit], glue: Option<u32>) -> u32 {
        let clause = self.arena.len() as u32;
        let payload = glue.map_or(0, |glue| LEARNED | USED | u64::from(glue).min(GLUE));
        self.arena.push(Lit { word: literals.len() as u32, payload });
        self.arena.extend_from_slice(literals);
        self.attach(clause);
        clause
    }

    #[inline]
    fn attach(&mut self, clause: u32) {
        let literals = self.literals(clause);
        let (flag, first, second) = (if literals.len() == 2 { BINARY } else { 0 }, literals[0], literals[1]);
        self.watch(first, second, clause | flag);
        self.watch(second, first, clause | flag);
    }

    #[inline]
    fn watch(&mut self, lit: Lit, other: Lit, clause: u32) {
        let list = self.slots.open(lit);
        if self.lists[list][1] == self.lists[list][2] {
            self.grow(list);
        }
        let [start, length, _] = &mut self.lists[list];
        self.pool[(*start + *length) as usize] = Watch { blocker: other, clause, payload: lit.payload };
        *length += 1;
    }

    #[cold]
    fn grow(&mut self, list: usize) {
        let [start, length, capacity] = self.lists[list];
        if capacity == 0 {
            self.open_lists.push(list as u32);
        }
        let (moved, capacity) = (self.pool.len(), (2 * capacity).max(4));
        self.pool.extend_from_within(start as usize..(start + length) as usize);
        self.pool.resize(moved + capacity as usize, Watch { blocker: Lit::TRUE, clause: 0, payload: 0 });
        self.lists[list] = [moved as u32, length, capacity];
    }

    /// Visits the clauses that a change may have made unit. `last` is the word's only bit, or else 0.
    #[inline]
    pub fn propagate(&mut self, store: &mut Store, changed: Lit, lost: u64, last: u64) -> Outcome {
        Slots::fire(self, (changed.index(), lost, last), |this, list, is_general| {
            if is_general {
                this.visit::<true>(store, list, (!changed).word)
            } else {
                this.visit::<false>(store, list, changed.word)
            }
        })
    }

    /// `word` is that of the watched literals.
    fn visit<const GENERAL: bool>(&mut self, store: &mut Store, list: usize, word: u32) -> Outcome {
        let [start, length, _] = self.lists[list];
        let (mut at, mut end) = (start as usize, (start + length) as usize);
        let mut outcome = Ok(());
        while at < end {
            let Watch { blocker, clause, payload } = self.pool[at];
            at += 1;
            if (GENERAL && !store.refutes(Lit { word, payload })) | store.holds(blocker) {
                continue;
            }
            let mut implied = blocker;
            if clause & BINARY == 0 {
                let first = clause as usize + 1;
                let Lit { word: length, payload: header } = self.arena[first - 1];
                let (length, resume) = (length as usize, (header >> RESUME) as usize + 2);
                let literals = &mut self.arena[first..first + length];
                let own = usize::from(literals[0].word != word);
                implied = literals[1 - own];
                if store.holds(implied) {
                    self.pool[at - 1].blocker = implied;
                    continue;
                }
                let is_open = |&lit: &Lit| !store.refutes(lit);
                let (before, after) = literals.split_at(resume);
                let next = after.iter().position(is_open).map(|at| at + resume);
                if let Some(next) = next.or_else(|| before[2..].iter().position(is_open).map(|at| at + 2)) {
                    let lit = literals[next];
                    if store.holds(lit) {
                        self.pool[at - 1].blocker = lit;
                    } else {
                        literals.swap(own, next);
                        (at, end) = (at - 1, end - 1);
                        self.pool[at] = self.pool[end];
                        self.watch(lit, implied, clause);
                    }
                    self.arena[first - 1].payload = header & FLAGS | (next as u64 - 2) << RESUME;
                    continue;
                }
            }
            outcome = store.assign(implied, Reason { source: Reason::CLAUSE, data: clause & !BINARY });
            if outcome.is_err() {
                break;
            }
        }
        self.lists[list][1] = end as u32 - start;
        outcome
    }

    #[inline]
    pub fn note_use(&mut self, clause: u32) {
        self.arena[clause as usize].payload |= USED;
    }

    fn added_during_search(&self) -> impl Iterator<Item = usize> {
        let next = |&clause: &usize| Some(clause + 1 + self.arena.get(clause)?.word as usize);
        std::iter::successors(Some(self.original_end), next).take_while(|&clause| clause < self.arena.len())
    }

    /// Drops the less useful half of the learned clauses that are no reason on the trail.
    pub fn reduce(&mut self, store: &mut Store) {
        let reasons =
            store.trail.iter().map(|entry| entry.reason).filter(|reason| reason.source == Reason::CLAUSE);
        let locked: rustc_hash::FxHashSet<u32> = reasons.map(|reason| reason.data).collect();
        let mut candidates = Vec::new();
        for clause in self.added_during_search().collect::<Vec<_>>() {
            let Lit { word: length, payload } = self.arena[clause];
            let (glue, used) = (payload & GLUE, payload & USED != 0);
            self.arena[clause].payload &= !USED;
            let kept = payload & LEARNED == 0 || (glue <= CORE.0 && length <= CORE.1);
            if !kept && !locked.contains(&(clause as u32)) {
                candidates.push((!used, 4 * glue + u64::from(length), clause));
            }
        }
        candidates.sort_unstable();
        for &(.., clause) in &candidates[candidates.len() / 2..] {
            self.arena[clause].payload |= DROPPED;
        }
        self.compact(store);
    }

    /// Drops the learned clauses, and if `wholly` all others added during search. None may be a reason.
    pub fn forget(&mut self, store: &mut Store, wholly: bool) {
        if self.arena.len() > self.original_end {
            for clause in self.added_during_search().collect::<Vec<_>>() {
                if wholly || self.arena[clause].payload & LEARNED != 0 {
                    self.arena[clause].payload |= DROPPED;
                }
            }
            self.compact(store);
        }
    }

    fn compact(&mut self, store: &mut Store) {
        // Each old header's payload becomes the clause's new place, or `GONE`.
        const GONE: u64 = u64::MAX;
        let mut old = self.arena.split_off(self.original_end);
        let mut at = 0;
        while let Some(&Lit { word: length, payload }) = old.get(at) {
            let (end, place) = (at + 1 + length as usize, self.arena.len() as u64);
            if payload & DROPPED == 0 {
                self.arena.extend_from_slice(&old[at..end]);
            }
            old[at].payload = if payload & DROPPED == 0 { place } else { GONE };
            at = end;
        }
        let moved = |clause: u32| match (clause as usize).checked_sub(self.original_end) {
            Some(offset) => {
                Some(old[offset].payload).filter(|&place| place != GONE).map(|place| place as u32)
            }
            None => Some(clause),
        };
        for entry in store.trail.iter_mut().filter(|entry| entry.reason.source == Reason::CLAUSE) {
            entry.reason.data = moved(entry.reason.data).expect("reasons are never dropped");
        }
        for &list in &self.open_lists {
            let [start, length, _] = &mut self.lists[list as usize];
            let watches = &mut self.pool[*start as usize..(*start + *length) as usize];
            *length = 0;
            for at in 0..watches.len() {
                let Watch { clause, .. } = watches[at];
                if let Some(place) = moved(clause & !BINARY) {
                    watches[*length as usize] = Watch { clause: place | clause & BINARY, ..watches[at] };
                    *length += 1;
                }
            }
        }
    }
}
