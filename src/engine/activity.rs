//! Branching with learning: the word most involved in recent conflicts, at its last value.

use super::store::Entry;
use super::{Int, Lit, State, Store, Variable, is_single};

const ABSENT: u32 = u32::MAX;
const DECAY: f64 = 0.95;
/// Words of a later rank are taken only when all those of the earlier ones are fixed.
const RANKS: usize = 4;

#[derive(Clone, Copy)]
struct Slot {
    activity: f64,
    /// Its place in its heap.
    place: u32,
    /// Where a pair of bounds is filed under its even word, this is that word.
    leader: u32,
    rank: u8,
    wide: bool,
}

#[derive(Default)]
pub(super) struct Activity {
    slots: Vec<Slot>,
    heaps: [Vec<u32>; RANKS],
    increment: f64,
    /// By word: the bits to try first, or for a pair of bounds the value.
    pub phases: Vec<u64>,
}

impl Activity {
    /// Gives each variable its rank and its first activity.
    pub fn new(
        variables: &[Variable],
        phases: Vec<u64>,
        mut start: impl FnMut(&Variable) -> (u8, f64),
    ) -> Self {
        let constant = Slot { activity: 0.0, place: 0, leader: 0, rank: 0, wide: false };
        let mut order =
            Self { slots: vec![constant; phases.len()], increment: 1.0, phases, ..Self::default() };
        for variable in variables {
            let ((rank, activity), words, wide) = (start(variable), variable.words(), variable.is_wide());
            for word in words.clone() {
                let leader = if wide { words.start } else { word } as u32;
                order.slots[word] = Slot { activity, place: ABSENT, leader, rank, wide };
                order.insert(leader);
            }
        }
        order
    }

    #[inline]
    fn insert(&mut self, word: u32) {
        let slot = self.slots[word as usize];
        if slot.place == ABSENT {
            let heap = &mut self.heaps[slot.rank as usize];
            heap.push(word);
            let last = heap.len() - 1;
            self.rise(word, last);
        }
    }

    fn rise(&mut self, word: u32, mut place: usize) {
        let Slot { activity, rank, .. } = self.slots[word as usize];
        let heap = &mut self.heaps[rank as usize];
        while place > 0 && self.slots[heap[(place - 1) / 2] as usize].activity < activity {
            heap[place] = heap[(place - 1) / 2];
            self.slots[heap[place] as usize].place = place as u32;
            place = (place - 1) / 2;
        }
        heap[place] = word;
        self.slots[word as usize].place = place as u32;
    }

    fn pop(&mut self, rank: usize) {
        let heap = &mut self.heaps[rank];
        self.slots[heap.swap_remove(0) as usize].place = ABSENT;
        let Some(&word) = heap.first() else { return };
        let (activity, mut place) = (self.slots[word as usize].activity, 0);
        while let Some(&left) = heap.get(2 * place + 1) {
            let right = heap.get(2 * place + 2).copied().unwrap_or(left);
            let take_right = self.slots[right as usize].activity > self.slots[left as usize].activity;
            let child = if take_right { right } else { left };
            if self.slots[child as usize].activity <= activity {
                break;
            }
            (heap[place], self.slots[child as usize].place) = (child, place as u32);
            place = 2 * place + 1 + usize::from(take_right);
        }
        (heap[place], self.slots[word as usize].place) = (word, place as u32);
    }

    /// Credits the words of one conflict.
    pub fn bump(&mut self, words: &[u32]) {
        for &word in words {
            let word = self.slots[word as usize].leader;
            let slot = &mut self.slots[word as usize];
            slot.activity += self.increment;
            if slot.place != ABSENT {
                let place = slot.place as usize;
                self.rise(word, place);
            }
        }
        self.increment /= DECAY;
        if self.increment > 1e100 {
            self.slots.iter_mut().for_each(|slot| slot.activity /= self.increment);
            self.increment = 1.0;
        }
    }

    /// To be called with the entries that are about to be undone.
    #[inline]
    pub fn release(&mut self, entries: &[Entry], words: &[u64], save_phases: bool) {
        for entry in entries {
            let word = entry.claim.index();
            if save_phases && !entry.claim.is_bound() && is_single(words[word]) {
                self.phases[word] = words[word];
            }
            self.insert(self.slots[word].leader);
        }
    }

    /// The next decision, or `None` if everything is fixed.
    pub fn choose(&mut self, store: &Store) -> Option<Lit> {
        for rank in 0..RANKS {
            while let Some(&word) = self.heaps[rank].first() {
                let (domain, phase) = (store.words[word as usize], self.phases[word as usize]);
                if self.slots[word as usize].wide {
                    let int = Int::wide(word);
                    let (low, high) = store.bounds(int);
                    if low < high {
                        let target = (phase as i64).clamp(low, high);
                        return Some(if target == high { int.at_least(target) } else { int.at_most(target) });
                    }
                } else if !is_single(domain) {
                    let wanted = if domain & phase == 0 { domain } else { domain & phase };
                    return Some(Lit::among(word, wanted & wanted.wrapping_neg()));
                }
                self.pop(rank);
            }
        }
        None
    }
}
