//! Which names are in scope, and which top-level names each statement reads.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::{Expr, ExprKind, Read, RoundReads, Slot};

#[derive(Clone, Copy)]
pub enum Meaning {
    Value(Slot),
    Function { index: usize, arity: usize },
}

#[derive(Clone, Copy)]
pub struct Mark {
    uses: usize,
    globals: usize,
    locals: usize,
    recursive_calls: usize,
}

#[derive(Default)]
pub struct Scopes {
    blocks: Vec<FxHashMap<String, Meaning>>,
    pub global_slots: usize,
    /// The slots used so far by the function being built, if there is one.
    pub local_slots: Option<usize>,
    /// Each use of a name so far, and whether it was only for the keys.
    pub uses: Vec<(Slot, bool)>,
    /// How often the function being built has called itself, before its reads are known.
    pub recursive_calls: usize,
    pub writes: Vec<usize>,
    /// The global slots that each function reads, directly or through others.
    pub function_reads: Vec<Vec<Read>>,
    top_loop: TopLoop,
}

/// The last loop that began outside any block.
#[derive(Default)]
struct TopLoop {
    own: Range<usize>,
    /// Where its body starts among the uses.
    body: usize,
    /// The uses that look an array up under the loop's own values.
    look_ups: Vec<usize>,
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

    pub fn mark(&self) -> Mark {
        Mark {
            uses: self.uses.len(),
            globals: self.global_slots,
            locals: self.local_slots.unwrap_or(0),
            recursive_calls: self.recursive_calls,
        }
    }

    /// The names older than the mark that were used after it, if that is known.
    pub fn inputs_since(&self, mark: Mark) -> Option<Vec<(Slot, bool)>> {
        let is_older = |(slot, _): &(Slot, bool)| match *slot {
            Slot::Global(slot) => slot < mark.globals,
            Slot::Local(slot) => slot < mark.locals,
        };
        let mut inputs: Vec<_> = self.uses[mark.uses..].iter().copied().filter(is_older).collect();
        inputs.sort_unstable();
        inputs.dedup_by_key(|(slot, _)| *slot);
        (self.recursive_calls == mark.recursive_calls).then_some(inputs)
    }

    /// To be called after a loop's pattern, with the number of global slots before it.
    pub fn begin_loop(&mut self, first_slot: usize) {
        if self.blocks.len() == 2 {
            self.top_loop =
                TopLoop { own: first_slot..self.global_slots, body: self.uses.len(), look_ups: Vec::new() };
        }
    }

    /// To be called after a name has been indexed by `keys`.
    pub fn note_look_up(&mut self, keys: &[Expr]) {
        let slot =
            |key: &Expr| if let ExprKind::Name(Slot::Global(slot)) = key.kind { Some(slot) } else { None };
        if self.local_slots.is_none() && keys.iter().map(slot).eq(self.top_loop.own.clone().map(Some)) {
            self.top_loop.look_ups.extend(self.uses.len().checked_sub(keys.len() + 1));
        }
    }

    /// What the body of the `for` that has just ended reads of the slots below `end`.
    pub fn round_reads(&self, end: usize) -> RoundReads {
        let TopLoop { own, body, look_ups } = &self.top_loop;
        let reads = |are_look_ups: bool| {
            let uses =
                (*body..self.uses.len()).filter(|at| look_ups.binary_search(at).is_ok() == are_look_ups);
            reads_below(end, uses.map(|at| self.uses[at]))
        };
        let elements = reads(true).iter().map(|read| read.slot).collect();
        RoundReads { own: own.clone(), elements, whole: reads(false) }
    }

    /// The slots below `end` that were read since the last call, each once.
    pub fn take_reads(&mut self, end: usize) -> Vec<Read> {
        reads_below(end, self.uses.drain(..))
    }
}

fn reads_below(end: usize, uses: impl Iterator<Item = (Slot, bool)>) -> Vec<Read> {
    let read = |(slot, keys_only)| {
        if let Slot::Global(slot) = slot
            && slot < end
        {
            Some(Read { slot, keys_only })
        } else {
            None
        }
    };
    let mut reads: Vec<Read> = uses.filter_map(read).collect();
    reads.sort_unstable();
    reads.dedup_by_key(|read| read.slot);
    reads
}
