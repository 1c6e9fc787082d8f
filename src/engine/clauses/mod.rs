//! Clauses in one arena, each watched on two of its literals.

mod thinning;

use super::slots::Slots;
use super::store::{Reason, Store};
use super::{Lit, Outcome, State, bits};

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
        clauses.make_room();
        let mut clause = 0;
        while clause < clauses.original_end {
            clauses.attach(clause as u32);
            clause += 1 + clauses.arena[clause].word as usize;
        }
        (clauses, units.into_iter().try_for_each(|unit| store.assign(unit, Reason::AXIOM)))
    }

    /// Gives each list room for its first watches, and one more.
    fn make_room(&mut self) {
        let mut clause = 0;
        while let Some(&[Lit { word: length, .. }, first, second]) = self.arena[clause..].first_chunk() {
            for lit in [first, second] {
                let list = self.slots.open(lit);
                self.lists[list][2] += 1;
            }
            clause += 1 + length as usize;
        }
        let mut used = 0;
        for (list, [start, _, capacity]) in self.lists.iter_mut().enumerate().filter(|(_, list)| list[2] > 0)
        {
            (*start, *capacity) = (used, *capacity + 1);
            used += *capacity;
            self.open_lists.push(list as u32);
        }
        self.pool.reserve(2 * used as usize);
        self.pool.resize(used as usize, Watch { blocker: Lit::TRUE, clause: 0, payload: 0 });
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
    pub fn propagate(
        &mut self,
        store: &mut Store,
        changed: Lit,
        (old, new, last): (u64, u64, u64),
    ) -> Outcome {
        Slots::fire(self, (changed.index(), old ^ new, last), |this, list, is_general| {
            if !is_general {
                this.visit_all(store, list, changed.word)
            } else if changed.is_bound() {
                let fell = |payload: u64| (!payload).wrapping_sub(new) < old.wrapping_sub(new);
                this.visit_some(store, list, (!changed).word, fell)
            } else {
                this.visit_some(store, list, changed.word, |payload| {
                    (payload & new == 0) & (payload & old != 0)
                })
            }
        })
    }

    /// `word` is that of the watched literals.
    fn visit_all(&mut self, store: &mut Store, list: usize, word: u32) -> Outcome {
        let [start, length, _] = self.lists[list];

        for at in (start as usize..(start + length) as usize).rev() {
            if !store.holds(self.pool[at].blocker) {
                self.visit(store, list, at, word)?;
            }
        }
        Ok(())
    }

    /// The same for the watches whose payloads show that their literals have just become false.
    fn visit_some(
        &mut self,
        store: &mut Store,
        list: usize,
        word: u32,
        fell: impl Fn(u64) -> bool,
    ) -> Outcome {
        let [start, length, _] = self.lists[list];
        let (start, mut end) = (start as usize, (start + length) as usize);

        while end > start {
            // Finding the hits first keeps unpredictable branches out of the scan.
            let chunk = &self.pool[start.max(end.saturating_sub(64))..end];
            let hits = chunk.iter().fold(0, |hits, watch| hits << 1 | u64::from(fell(watch.payload)));
            let is_blocked = |back: usize| store.holds(self.pool[end - 1 - back].blocker);
            let hits = bits(hits).fold(0, |hits, back| hits | u64::from(!is_blocked(back)) << back);
            let seen = chunk.len();
            bits(hits).try_for_each(|back| self.visit(store, list, end - 1 - back, word))?;
            end -= seen;
        }
        Ok(())
    }

    /// Deals with the watch of a false literal. If it moves, the last of its list takes its place.
    #[inline(always)]
    fn visit(&mut self, store: &mut Store, list: usize, at: usize, word: u32) -> Outcome {
        let Watch { blocker: mut implied, clause, .. } = self.pool[at];
        if clause & BINARY == 0 {
            let first = clause as usize + 1;
            let Lit { word: length, payload: header } = self.arena[first - 1];
            let (length, resume) = (length as usize, (header >> RESUME) as usize + 2);
            let literals = &mut self.arena[first..first + length];
            let own = usize::from(literals[0].word != word);
            implied = literals[1 - own];
            if store.holds(implied) {
                self.pool[at].blocker = implied;
                return Ok(());
            }
            let is_open = |&lit: &Lit| !store.refutes(lit);
            let (before, after) = literals.split_at(resume);
            let next = after.iter().position(is_open).map(|at| at + resume);
            if let Some(next) = next.or_else(|| before[2..].iter().position(is_open).map(|at| at + 2)) {
                let lit = literals[next];
                if store.holds(lit) {
                    self.pool[at].blocker = lit;
                } else {
                    literals.swap(own, next);
                    let [start, length, _] = &mut self.lists[list];
                    *length -= 1;
                    self.pool[at] = self.pool[(*start + *length) as usize];
                    self.watch(lit, implied, clause);
                }
                self.arena[first - 1].payload = header & FLAGS | (next as u64 - 2) << RESUME;
                return Ok(());
            }
        }
        store.assign(implied, Reason { source: Reason::CLAUSE, data: clause & !BINARY })
    }

    #[inline]
    pub fn note_use(&mut self, clause: u32) {
        self.arena[clause as usize].payload |= USED;
    }
}
