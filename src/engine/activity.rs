//! Branching with learning: on whatever took part most in recent conflicts.
//!
//! What is scored is a Boolean, a pair of bounds, or one value of a larger variable. The first two
//! are tried as they last were. A value of a recent conflict is tried for its variable, which fails
//! soonest. Most items never take part in a conflict, so they wait in a list, which is cheaper than a heap.

use super::store::Entry;
use super::{Int, Lit, Role, State, Store, Variable, bits, is_single};

const ABSENT: u32 = u32::MAX;
/// In place of a place: the item has been in no conflict.
const UNSCORED: u32 = u32::MAX - 1;
/// Below this share of the latest credit, a value's conflicts are old, and its variable keeps its phase.
const FADED: f64 = 0.05;
/// In place of a bit: the item is its whole word.
const WHOLE: u8 = 64;
/// In place of a bit: the item is the pair of bounds that starts at its word.
const BOUNDS: u8 = 65;
/// In place of a bit: the item is its whole word, to be split as in its last conflict, or else in the middle.
const HALVES: u8 = 66;
/// Items of a later rank are taken only when all those of the earlier ones are decided.
const RANKS: usize = 4;

/// A fact that sets a value counts this many times one that rules it out.
const SET_VALUE: f64 = 3.0;
/// Scored whole, a many-valued variable that sums up others counts this many times one of theirs.
const SUMMARY: u8 = 3;
/// Variables scored whole are compared by their sizes as well, if they are among this many at the top of the heap.
const COMPARED: usize = 31;

#[derive(Clone, Copy)]
struct Item {
    activity: f64,
    /// Its place in its heap.
    place: u32,
    word: u32,
    bit: u8,
    rank: u8,
    /// What its credit is multiplied by, if variables are scored whole.
    weight: u8,
    /// The last fact that was cited about a word to be split.
    cited: u64,
}

#[derive(Clone, Default)]
pub(super) struct Activity {
    /// One for each word, then those for single values.
    items: Vec<Item>,
    /// By word: its domain if that has over two values, and the item of its bit 0 once it has any.
    values: Vec<(u64, u32)>,
    heaps: [Vec<u32>; RANKS],
    /// The items that were found to be decided, each with the length of the trail then.
    set_aside: Vec<(u32, u32)>,
    /// By rank: the items of all the words, in their first order, and how many are known to be decided.
    lists: [(Vec<u32>, u32); RANKS],
    /// Each earlier such number, with its rank and the length of the trail when it was left.
    passed: Vec<(u8, u32, u32)>,
    increment: f64,
    /// By word: the bits to try first, or for a pair of bounds the value.
    pub phases: Vec<u64>,
    /// The phases are those of the best solution, and come before all else.
    pub following: bool,
    /// A value's score only picks it within its variable, which has a score of its own.
    pub by_variable: bool,
}

impl Activity {
    /// `start` gives each variable its rank and its first activity.
    pub fn new(
        variables: &[Variable],
        domains: &[u64],
        phases: Vec<u64>,
        mut start: impl FnMut(&Variable) -> (u8, f64),
    ) -> Self {
        let unused =
            Item { activity: 0.0, place: UNSCORED, word: 0, bit: WHOLE, rank: 0, weight: 1, cited: 0 };
        let (items, values) = (vec![unused; phases.len()], vec![(0, 0); phases.len()]);
        let mut order = Self { items, values, increment: 1.0, phases, ..Self::default() };
        for variable in variables {
            let ((rank, activity), wide) = (start(variable), variable.is_wide());
            for word in variable.words().take(if wide { 1 } else { usize::MAX }) {
                let domain = domains[word];
                order.items[word] = Item {
                    activity,
                    word: word as u32,
                    bit: if wide {
                        BOUNDS
                    } else if variable.is_ordered {
                        HALVES
                    } else {
                        WHOLE
                    },
                    rank,
                    weight: if variable.role == Role::Derived { SUMMARY } else { 1 },
                    ..unused
                };
                order.values[word].0 =
                    if wide || variable.is_ordered || is_single(domain & domain.wrapping_sub(1)) {
                        0
                    } else {
                        domain
                    };
                if wide || !is_single(domain) {
                    order.lists[rank as usize].0.push(word as u32);
                }
            }
        }
        let activity = |item: &u32| order.items[*item as usize].activity;
        order.lists.iter_mut().for_each(|(list, _)| list.sort_by(|a, b| activity(b).total_cmp(&activity(a))));
        order
    }

    #[inline]
    fn insert(&mut self, item: u32) {
        let heap = &mut self.heaps[self.items[item as usize].rank as usize];
        heap.push(item);
        let last = heap.len() - 1;
        self.rise(item, last);
    }

    #[inline]
    fn rise(&mut self, item: u32, mut place: usize) {
        let Item { activity, rank, .. } = self.items[item as usize];
        let heap = &mut self.heaps[rank as usize];
        while place > 0 && self.items[heap[(place - 1) / 2] as usize].activity < activity {
            heap[place] = heap[(place - 1) / 2];
            self.items[heap[place] as usize].place = place as u32;
            place = (place - 1) / 2;
        }
        heap[place] = item;
        self.items[item as usize].place = place as u32;
    }

    fn pop(&mut self, rank: usize) {
        let heap = &mut self.heaps[rank];
        self.items[heap.swap_remove(0) as usize].place = ABSENT;
        let Some(&item) = heap.first() else { return };
        let (activity, mut place) = (self.items[item as usize].activity, 0);
        while let Some(&left) = heap.get(2 * place + 1) {
            let right = heap.get(2 * place + 2).copied().unwrap_or(left);
            let take_right = self.items[right as usize].activity > self.items[left as usize].activity;
            let child = if take_right { right } else { left };
            if self.items[child as usize].activity <= activity {
                break;
            }
            (heap[place], self.items[child as usize].place) = (child, place as u32);
            place = 2 * place + 1 + usize::from(take_right);
        }
        (heap[place], self.items[item as usize].place) = (item, place as u32);
    }

    /// Credits the facts of one conflict.
    pub fn bump(&mut self, facts: &[Lit], decay: f64) {
        for fact in facts {
            let word = if fact.is_bound() { fact.index() & !1 } else { fact.index() };
            let (domain, mut first) = self.values[word];
            if domain == 0 {
                self.items[word].cited = fact.payload;
                self.raise(word as u32, self.increment);
                continue;
            }
            if first == 0 {
                first = self.items.len() as u32;
                self.values[word].1 = first;
                let whole = Item { activity: 0.0, place: UNSCORED, ..self.items[word] };
                self.items.extend((0..=domain.ilog2() as u8).map(|bit| Item { bit, ..whole }));
            }
            let kept = domain & fact.payload;
            let (values, credit) = if is_single(kept) {
                (kept, SET_VALUE * self.increment)
            } else {
                (domain & !kept, self.increment)
            };
            let values = bits(values).map(|bit| first + bit as u32);
            if self.by_variable {
                values.for_each(|item| self.items[item as usize].activity += credit);
                self.raise(word as u32, credit * f64::from(self.items[word].weight));
            } else {
                values.for_each(|item| self.raise(item, credit));
            }
        }
        // Credit that is spread over single values takes longer to tell them apart.
        let is_by_value = !self.by_variable && self.items.len() > self.values.len();
        self.increment /= if is_by_value { decay.sqrt() } else { decay };
        if self.increment > 1e100 {
            self.items.iter_mut().for_each(|item| item.activity /= self.increment);
            self.increment = 1.0;
        }
    }

    #[inline]
    fn raise(&mut self, item: u32, credit: f64) {
        self.items[item as usize].activity += credit;
        match self.items[item as usize].place {
            ABSENT => {}
            UNSCORED => self.insert(item),
            place => self.rise(item, place as usize),
        }
    }

    /// To be called before the trail is cut to `length`.
    #[inline]
    pub fn release(&mut self, store: &Store, length: usize) {
        let undone: &[Entry] = if self.following { &[] } else { &store.trail[length..] };
        for (word, _) in undone.iter().filter_map(|entry| entry.claim.as_mask()) {
            let (domain, phase) = (store.words[word as usize], &mut self.phases[word as usize]);
            *phase = if is_single(domain) { domain } else { *phase };
        }
        while let Some((item, _)) = self.set_aside.pop_if(|(_, since)| *since as usize > length) {
            self.insert(item);
        }
        while let Some((rank, decided, _)) = self.passed.pop_if(|(.., since)| *since as usize > length) {
            self.lists[rank as usize].1 = decided;
        }
    }

    /// The next decision, or `None` if everything is fixed.
    pub fn choose(&mut self, store: &Store, at_root: bool) -> Option<Lit> {
        for rank in 0..RANKS {
            while let Some(&item) = self.heaps[rank].first() {
                if let Some(lit) = self.decision(store, self.items[item as usize]) {
                    return if self.by_variable {
                        self.most_active_for_its_size(store, rank)
                    } else {
                        Some(lit)
                    };
                }
                self.pop(rank);
                if !at_root {
                    self.set_aside.push((item, store.trail.len() as u32));
                }
            }
            let (list, decided) = (&self.lists[rank].0, self.lists[rank].1);
            let mut rest = list[decided as usize..].iter().zip(decided..);
            let next =
                rest.find_map(|(&item, at)| Some((self.decision(store, self.items[item as usize])?, at)));
            let now = next.map_or(list.len() as u32, |(_, at)| at);
            if now != decided && !at_root {
                self.passed.push((rank as u8, decided, store.trail.len() as u32));
            }
            self.lists[rank].1 = now;
            if let Some((lit, _)) = next {
                return Some(lit);
            }
        }
        None
    }

    /// The most active value of an open variable near the top of a heap.
    fn most_active_for_its_size(&self, store: &Store, rank: usize) -> Option<Lit> {
        let scored = self.heaps[rank].iter().take(COMPARED).filter_map(|&item| {
            let item = self.items[item as usize];
            let size = if item.bit == WHOLE { store.words[item.word as usize].count_ones() } else { 2 };
            Some((item.activity / f64::from(size), item.word, self.decision(store, item)?))
        });
        let (_, word, lit) = scored.max_by_key(|(score, ..)| score.to_bits())?;
        let (_, first @ 1..) = self.values[word as usize] else { return Some(lit) };
        let values = &self.items[first as usize..];
        let value = bits(store.words[word as usize]).max_by_key(|&bit| values[bit].activity.to_bits())?;
        Some(Lit::among(word, 1 << value))
    }

    #[inline]
    fn decision(&self, store: &Store, Item { word, bit, activity, cited, .. }: Item) -> Option<Lit> {
        let (domain, phase) = (store.words[word as usize], self.phases[word as usize]);
        if bit == BOUNDS {
            let int = Int::wide(word);
            let (low, high) = store.bounds(int);
            let target = (phase as i64).clamp(low, high);
            return (low < high)
                .then(|| if target == high { int.at_least(target) } else { int.at_most(target) });
        }
        if bit == HALVES && domain & cited != 0 && domain & !cited != 0 {
            let is_smaller = (domain & cited).count_ones() <= (domain & !cited).count_ones();
            return Some(Lit::among(word, if is_smaller { cited } else { !cited }));
        }
        if bit == HALVES {
            let lower = u64::MAX >> (63 - (domain.trailing_zeros() + domain.ilog2()) / 2);
            return (!is_single(domain))
                .then(|| Lit::among(word, if phase & !lower == 0 { lower } else { !lower }));
        }
        let allowed = if bit == WHOLE { domain } else { domain & 1 << bit };
        let keeps_phase =
            domain & phase != 0 && (bit == WHOLE || self.following || activity < FADED * self.increment);
        let wanted = if keeps_phase { domain & phase } else { allowed };
        (allowed != 0 && !is_single(domain)).then(|| Lit::among(word, wanted & wanted.wrapping_neg()))
    }
}
