//! Beside [`ExactCover`](super::ExactCover): once few items are open, keeps only the options of some cover.
//!
//! The items of an option then fit in a word, and the covers are listed by filtering a list of such
//! words. How few items that takes is learned from the runs that prove too long.

use super::exact_cover::{items_by_option, words_of};
use crate::engine::{
    Builder, Cell, Lit, Outcome, Propagator, State, Store, Subscriptions, Table, bits, is_single,
};

/// So that a short search never pays for it.
const FIRST_REST: u32 = 600;
const FIRST_LIMIT: usize = 48;
/// A run gives up once it has read this many options, or found this many covers.
const MOST_STEPS: usize = 1 << 19;
const MOST_COVERS: usize = 8;
/// After this many runs that end, one more open item is allowed.
const RUNS_PER_RAISE: u32 = 16;

/// In `places`: an item that has no bit yet, and one that is covered.
const UNSEEN: u8 = u8::MAX;
const COVERED: u8 = u8::MAX - 1;

#[derive(Clone)]
pub struct CoverSearch {
    words: Vec<u32>,
    /// The options of each item, until the first run turns them into `items`.
    unindexed: Vec<Vec<Lit>>,
    /// By 64 times the word's place in `words`, plus the bit: the items that it covers.
    items: Table<u32>,
    /// By item: its bit in this run.
    places: Vec<u8>,
    /// The options that are left, as literals and as sets of items.
    lits: Vec<Lit>,
    sets: Vec<u64>,
    spare: Vec<u64>,
    /// How many items were open at the last run above this node.
    last_open: Cell,
    limit: usize,
    rest: u32,
    ended: u32,
}

#[derive(Default)]
struct Listing {
    steps: usize,
    covers: usize,
    /// The options of those covers.
    used: Vec<u64>,
}

impl CoverSearch {
    /// Each item is the literals of its options.
    pub fn new(engine: &mut Builder, items: Vec<Vec<Lit>>) -> Self {
        Self {
            words: words_of(&items),
            items: Table::new(0, std::iter::empty()),
            places: vec![UNSEEN; items.len()],
            unindexed: items,
            lits: Vec::new(),
            sets: Vec::new(),
            spare: Vec::new(),
            last_open: engine.new_cells([i64::MAX]),
            limit: FIRST_LIMIT,
            rest: FIRST_REST,
            ended: 0,
        }
    }

    /// Marks the items of the chosen options, and gives the number of the others.
    fn count_open(&mut self, store: &Store) -> usize {
        self.places.fill(UNSEEN);
        for (place, &word) in self.words.iter().enumerate() {
            let domain = store.word(word as usize);
            if is_single(domain) {
                let items = self.items.row(64 * place + domain.trailing_zeros() as usize);
                items.iter().for_each(|&item| self.places[item as usize] = COVERED);
            }
        }
        self.places.iter().filter(|&&place| place == UNSEEN).count()
    }

    fn gather_options(&mut self, store: &Store) {
        self.lits.clear();
        self.sets.clear();
        let mut numbered = 0;
        for (place, &word) in self.words.iter().enumerate() {
            for bit in bits(store.word(word as usize)) {
                let set = self.items.row(64 * place + bit).iter().try_fold(0, |set, &item| {
                    let place = &mut self.places[item as usize];
                    if *place == UNSEEN {
                        (*place, numbered) = (numbered, numbered + 1);
                    }
                    (*place != COVERED).then(|| set | 1 << *place)
                });
                if let Some(set @ 1..) = set {
                    self.lits.push(Lit::among(word, 1 << bit));
                    self.sets.push(set);
                }
            }
        }
    }
}

/// One of the open items that have the fewest options, as its bit.
#[inline]
fn scarcest(options: &[u64], open: u64) -> u64 {
    // Each item's count is in binary across these, and the last stays set once it is.
    let mut digits = [0u64; 5];
    for &option in options {
        let carry = digits[..4]
            .iter_mut()
            .fold(option, |carry, digit| carry & std::mem::replace(digit, *digit ^ carry));
        digits[4] |= carry;
    }
    let fewest = digits
        .iter()
        .rev()
        .fold(open, |fewest, digit| if fewest & !digit == 0 { fewest } else { fewest & !digit });
    fewest & fewest.wrapping_neg()
}

impl Listing {
    /// Whether the open items have a cover, or `None` on giving up. `spare` has room for all deeper lists.
    fn list(&mut self, options: &[u64], open: u64, spare: &mut [u64]) -> Option<bool> {
        if open == 0 {
            self.covers += 1;
            return (self.covers <= MOST_COVERS).then_some(true);
        }
        let (item, covers) = (scarcest(options, open), self.covers);
        for &chosen in options.iter().filter(|&&option| option & item != 0) {
            self.steps += options.len();
            (self.steps <= MOST_STEPS).then_some(())?;
            let (mut kept, mut reached) = (0, chosen);
            for &option in options {
                spare[kept] = option;
                kept += usize::from(option & chosen == 0);
            }
            let (rest, spare) = spare.split_at_mut(kept);
            rest.iter().for_each(|option| reached |= option);
            if reached == open && self.list(rest, open ^ chosen, spare)? {
                self.used.push(chosen);
            }
        }
        Some(self.covers > covers)
    }
}

impl Propagator for CoverSearch {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        self.words.iter().for_each(|&word| on.change(Lit::among(word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        self.rest = self.rest.saturating_sub(1);
        if self.rest > 0 || store.explaining() || store.cell(self.last_open) == 0 {
            return Ok(());
        }
        if !self.unindexed.is_empty() {
            self.items = items_by_option(&std::mem::take(&mut self.unindexed), &self.words);
        }
        let open = self.count_open(store);
        if !(1..=self.limit).contains(&open) || open as i64 >= store.cell(self.last_open) {
            return Ok(());
        }
        self.gather_options(store);
        let (mut listing, count) = (Listing::default(), self.sets.len());
        self.spare.resize(self.spare.len().max(count * (open + 1)), 0);
        let Some(is_covered) = listing.list(&self.sets, u64::MAX >> (64 - open), &mut self.spare) else {
            store.set_cell(self.last_open, open as i64);
            (self.limit, self.ended) = (open - 1, 0);
            return Ok(());
        };
        self.ended += 1;
        self.limit = 64.min(self.limit + usize::from(self.ended.is_multiple_of(RUNS_PER_RAISE)));
        // Below here the engine has only these few covers to go through.
        store.set_cell(self.last_open, 0);
        store.enforce(is_covered.into(), 0)?;
        let unused = self.lits.iter().zip(&self.sets).filter(|(_, set)| !listing.used.contains(set));
        unused.map(|(&lit, _)| !lit).try_for_each(|lit| store.enforce(lit, 0))
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (items, meaning) = super::exact_cover::random_items(case);
        let cover = super::ExactCover::new(&mut case.engine, &items);
        case.engine.post(cover);
        let eager = CoverSearch { rest: 0, ..CoverSearch::new(&mut case.engine, items) };
        case.post(eager, meaning)
    });
}
