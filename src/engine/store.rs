//! All the state that search undoes, and the trail that records how it came about.

use super::{Lit, State};

/// Some domain became empty. The store holds the details.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

pub type Outcome = Result<(), Conflict>;

/// Why a literal was enforced: a propagator's number and its hint, or one of the constants here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Reason {
    pub source: u32,
    pub data: u32,
}

impl Reason {
    /// A decision, or the other branch of one. Nothing explains it.
    pub const CHOICE: Reason = Reason { source: u32::MAX, data: 0 };
    /// True of every solution still wanted.
    pub const AXIOM: Reason = Reason { source: u32::MAX - 1, data: 0 };
    /// The same, for a value that its peers have lost already.
    pub const CLUE: Reason = Reason { data: 1, ..Self::AXIOM };
    /// The data is the clause.
    pub const CLAUSE: u32 = u32::MAX - 2;
    /// The data is the word whose fixed value was removed from its peers.
    pub const PEER: u32 = u32::MAX - 3;
    /// The data is where the facts start in [`Store::stored`].
    pub const STORED: u32 = u32::MAX - 4;
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Entry {
    /// What was enforced. It may say more than what changed.
    pub claim: Lit,
    pub reason: Reason,
    pub old: u64,
}

/// A number that belongs to a propagator, and that backtracking restores.
#[derive(Clone, Copy, Debug)]
pub struct Cell(pub(super) u32);

impl Cell {
    /// A later cell of those that were made together.
    #[inline]
    pub fn at(self, offset: usize) -> Cell {
        Cell(self.0 + offset as u32)
    }
}

/// How long the store's logs were at some moment.
#[derive(Clone, Copy, Default)]
pub(super) struct Mark {
    pub trail: u32,
    cell_trail: u32,
    stored: u32,
}

#[derive(Clone)]
pub struct Store {
    pub(super) words: Vec<u64>,
    /// Also the queue of events.
    pub(super) trail: Vec<Entry>,
    pub(super) cells: Vec<i64>,
    cell_trail: Vec<(Cell, i64)>,
    /// Explanations given up front: each is a literal whose word is the length, then the facts.
    pub(super) stored: Vec<Lit>,
    /// The false literal that could not be enforced.
    pub(super) conflict: (Lit, Reason),
    /// The propagator that is running.
    pub(super) running: u32,
    pub(super) explaining: bool,
}

impl Default for Store {
    fn default() -> Self {
        Self {
            words: vec![1],
            trail: Vec::new(),
            cells: Vec::new(),
            cell_trail: Vec::new(),
            stored: Vec::new(),
            conflict: (Lit::FALSE, Reason::AXIOM),
            running: 0,
            explaining: false,
        }
    }
}

impl State for Store {
    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.words[index]
    }
}

impl Store {
    /// Makes the literal true. If a reason is needed later, the propagator's `explain` gets `hint`.
    #[inline]
    pub fn enforce(&mut self, lit: Lit, hint: u32) -> Outcome {
        self.assign(lit, Reason { source: self.running, data: hint })
    }

    /// Makes the literal true. `explain` adds the true facts that imply it, and runs only while learning.
    #[inline]
    pub fn enforce_because(&mut self, lit: Lit, explain: impl FnOnce(&[u64], &mut Vec<Lit>)) -> Outcome {
        if self.holds(lit) {
            return Ok(());
        }
        let start = self.stored.len();
        if self.explaining {
            self.stored.push(Lit::TRUE);
            explain(&self.words, &mut self.stored);
            self.stored[start].word = (self.stored.len() - start - 1) as u32;
        }
        self.assign(lit, Reason { source: Reason::STORED, data: start as u32 })
    }

    /// Makes the literal true, because of these true facts.
    #[inline]
    pub fn infer(&mut self, lit: Lit, facts: impl IntoIterator<Item = Lit>) -> Outcome {
        self.enforce_because(lit, |_, reason| reason.extend(facts))
    }

    /// Makes all the literals true, for one shared reason.
    pub fn infer_all(&mut self, lits: impl IntoIterator<Item = Lit>, facts: &[Lit]) -> Outcome {
        let reason = Reason { source: Reason::STORED, data: self.stored.len() as u32 };
        if self.explaining {
            self.stored.push(Lit { word: facts.len() as u32, payload: 0 });
            self.stored.extend_from_slice(facts);
        }
        lits.into_iter().try_for_each(|lit| self.assign(lit, reason))
    }

    #[inline]
    pub(super) fn assign(&mut self, claim: Lit, reason: Reason) -> Outcome {
        let old = self.words[claim.index()];
        if claim.holds_in(old) {
            return Ok(());
        }
        let (new, emptied) = match claim.as_mask() {
            Some((_, mask)) => (old & mask, old & mask == 0),
            None => (claim.payload, self.refutes(claim)),
        };
        if emptied {
            self.conflict = (claim, reason);
            return Err(Conflict);
        }
        self.words[claim.index()] = new;
        self.trail.push(Entry { claim, reason, old });
        Ok(())
    }

    /// [`Self::assign`] for bits of a mask, at least one of which is there.
    #[inline]
    pub(super) fn remove(&mut self, word: u32, bits: u64, reason: Reason) -> Outcome {
        let (claim, old) = (Lit::among(word, !bits), self.words[word as usize]);
        if old & !bits == 0 {
            self.conflict = (claim, reason);
            return Err(Conflict);
        }
        self.words[word as usize] = old & !bits;
        self.trail.push(Entry { claim, reason, old });
        Ok(())
    }

    #[inline]
    pub fn cell(&self, cell: Cell) -> i64 {
        self.cells[cell.0 as usize]
    }

    #[inline]
    pub fn set_cell(&mut self, cell: Cell, value: i64) {
        let old = std::mem::replace(&mut self.cells[cell.0 as usize], value);
        self.cell_trail.push((cell, old));
    }

    /// Whether explanations are being used.
    #[inline]
    pub fn explaining(&self) -> bool {
        self.explaining
    }

    #[inline]
    pub(super) fn mark(&self) -> Mark {
        Mark {
            trail: self.trail.len() as u32,
            cell_trail: self.cell_trail.len() as u32,
            stored: self.stored.len() as u32,
        }
    }

    #[inline]
    pub(super) fn undo(&mut self, mark: Mark) {
        for entry in self.trail[mark.trail as usize..].iter().rev() {
            self.words[entry.claim.index()] = entry.old;
        }
        for &(cell, old) in self.cell_trail[mark.cell_trail as usize..].iter().rev() {
            self.cells[cell.0 as usize] = old;
        }
        self.forget(mark);
    }

    /// Drops the logs after `mark`, so that those changes can no longer be undone.
    #[inline]
    pub(super) fn forget(&mut self, mark: Mark) {
        self.trail.truncate(mark.trail as usize);
        self.cell_trail.truncate(mark.cell_trail as usize);
        self.stored.truncate(mark.stored as usize);
    }
}
