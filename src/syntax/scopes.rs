//! Which names are in scope, and which top-level names each statement reads.

use rustc_hash::FxHashMap;

use super::{Read, Slot};

#[derive(Clone, Copy)]
pub enum Meaning {
    Value(Slot),
    Function { index: usize, arity: usize },
}

#[derive(Default)]
pub struct Scopes {
    blocks: Vec<FxHashMap<String, Meaning>>,
    pub global_slots: usize,
    /// The slots used so far by the function being built, if there is one.
    pub local_slots: Option<usize>,
    pub reads: Vec<Read>,
    pub writes: Vec<usize>,
    /// The global slots that each function reads, directly or through others.
    pub function_reads: Vec<Vec<Read>>,
}

impl Scopes {
    pub fn open(&mut self) {
        self.blocks.push(FxHashMap::default());
    }

    pub fn close(&mut self) {
        self.blocks.pop();
    }

    pub fn at_top_level(&self) -> bool {
        self.blocks.len() == 1
    }

    pub fn new_slot(&mut self) -> Slot {
        if let Some(used) = &mut self.local_slots {
            *used += 1;
            return Slot::Local(*used - 1);
        }
        if self.at_top_level() {
            self.writes.push(self.global_slots);
        }
        self.global_slots += 1;
        Slot::Global(self.global_slots - 1)
    }

    /// False if this block already has the name.
    pub fn declare(&mut self, name: &str, meaning: Meaning) -> bool {
        self.blocks.last_mut().is_some_and(|block| block.insert(name.to_owned(), meaning).is_none())
    }

    /// What the name means in each enclosing block, innermost first.
    pub fn meanings(&self, name: &str) -> impl Iterator<Item = Meaning> {
        self.blocks.iter().rev().filter_map(move |block| block.get(name).copied())
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.blocks.iter().flat_map(|block| block.keys().map(String::as_str))
    }

    /// The slots below `end` that were read since the last call, each once.
    pub fn take_reads(&mut self, end: usize) -> Vec<Read> {
        let mut reads = std::mem::take(&mut self.reads);
        reads.retain(|read| read.slot < end);
        reads.sort_unstable();
        reads.dedup_by_key(|read| read.slot);
        reads
    }
}
