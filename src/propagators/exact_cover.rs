//! Each item is covered by exactly one of its options, where an option is one bit of some word.
//!
//! A chosen option takes its rivals out a word at a time. An item left with the options of a single
//! word narrows that word to them. It suggests branching on the item with the fewest options.

use crate::engine::{
    Builder, Cell, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, Table, bits,
};

#[derive(Clone)]
pub struct ExactCover {
    words: Vec<u32>,
    /// By item: its options, a literal for each word that has any.
    options: Table<Lit>,
    /// The same, each as the place of its word in `words`, and a mask.
    masks: Table<(u32, u64)>,
    rivals: Vec<u64>,
    /// By 64 times the word's place in `words`, plus the bit: the items that it covers.
    items: Table<u32>,
    /// A bit for each item that no chosen option covers yet.
    open: Cell,
    /// By item: two words that had options when last looked at, and likely still have.
    witnesses: Vec<[Lit; 2]>,
}

fn options(items: &[Vec<Lit>]) -> impl Iterator<Item = (usize, Lit)> + Clone {
    items.iter().enumerate().flat_map(|(item, lits)| lits.iter().map(move |&lit| (item, lit)))
}

/// Each item with the place of a word in `words`, and its options there.
fn masks(items: &[Vec<Lit>], words: &[u32]) -> Vec<(usize, (u32, u64))> {
    let placed = |(word, mask): (u32, u64)| (words.partition_point(|&other| other < word) as u32, mask);
    options(items).filter_map(|(item, lit)| Some((item, placed(lit.as_mask()?)))).collect()
}

/// The words that have options, in order.
pub(super) fn words_of(items: &[Vec<Lit>]) -> Vec<u32> {
    let mut words: Vec<u32> = options(items).map(|(_, lit)| lit.index() as u32).collect();
    words.sort_unstable();
    words.dedup();
    words
}

/// By 64 times a word's place, plus a bit: the items that it covers.
pub(super) fn items_by_option(items: &[Vec<Lit>], words: &[u32]) -> Table<u32> {
    let mut covered = Vec::new();
    for (item, (place, mask)) in masks(items, words) {
        covered.extend(bits(mask).map(|bit| (64 * place as usize + bit, item as u32)));
    }
    Table::new(64 * words.len(), covered.iter().copied())
}

impl ExactCover {
    /// No item may have two literals on one word.
    pub fn new(engine: &mut Builder, items: &[Vec<Lit>]) -> Self {
        let words = words_of(items);
        let open = engine.new_cells(items.chunks(64).map(|chunk| (u64::MAX >> (64 - chunk.len())) as i64));
        Self {
            options: Table::new(items.len(), options(items)),
            items: items_by_option(items, &words),
            masks: Table::new(items.len(), masks(items, &words).iter().copied()),
            rivals: vec![0; words.len()],
            words,
            open,
            witnesses: vec![[Lit::FALSE; 2]; items.len()],
        }
    }

    #[inline]
    fn open_items(&self, store: &Store, block: usize) -> impl Iterator<Item = usize> + use<> {
        bits(store.cell(self.open.at(block)) as u64).map(move |bit| 64 * block + bit)
    }

    fn blocks(&self) -> std::ops::Range<usize> {
        0..self.options.rows().div_ceil(64)
    }
}

/// On a hint: the rest is a word that was fixed, rather than an item.
const CHOSEN: u32 = 1 << 31;

impl Propagator for ExactCover {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.suggests();
        for (&word, place) in self.words.iter().zip(0..) {
            on.change(Lit::among(word, 0));
            on.fixed(word, place);
        }
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        for &place in events {
            let word = self.words[place as usize];
            for &item in
                self.items.row(64 * place as usize + store.word(word as usize).trailing_zeros() as usize)
            {
                let open = self.open.at(item as usize / 64);
                store.set_cell(open, store.cell(open) & !(1 << (item % 64)));
            }
        }
        for &place in events {
            let word = self.words[place as usize];
            let items =
                self.items.row(64 * place as usize + store.word(word as usize).trailing_zeros() as usize);
            // Gathered by word, the rivals go in one step, and without a branch for each.
            self.rivals.fill(0);
            for &(other, mask) in items.iter().flat_map(|&item| self.masks.row(item as usize)) {
                self.rivals[other as usize] |= mask;
            }
            self.rivals[place as usize] = 0;
            for (&other, &rivals) in self.words.iter().zip(&self.rivals) {
                store.enforce(Lit::among(other, !rivals), CHOSEN | word)?;
            }
        }
        for block in self.blocks() {
            for item in self.open_items(store, block) {
                let [first, second] = self.witnesses[item];
                if !store.refutes(first) & !store.refutes(second) {
                    continue;
                }
                let mut possible = self.options.row(item).iter().filter(|&&lit| !store.refutes(lit));
                match (possible.next(), possible.next()) {
                    (Some(&first), Some(&second)) => self.witnesses[item] = [first, second],
                    (only, _) => store.enforce(only.copied().unwrap_or(Lit::FALSE), item as u32)?,
                }
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        if hint & CHOSEN != 0 {
            return facts.push(Lit::among(hint & !CHOSEN, past.word((hint & !CHOSEN) as usize)));
        }
        facts.extend(
            self.options
                .row(hint as usize)
                .iter()
                .filter(|other| other.index() != lit.index())
                .map(|&other| !other),
        );
    }

    fn suggest(&self, store: &Store, mut ways: u32) -> Option<(Lit, u32)> {
        let left = |lit: &Lit| lit.as_mask().map_or(0, |(word, mask)| store.word(word as usize) & mask);
        let mut best = None;
        for item in self.blocks().flat_map(|block| self.open_items(store, block)) {
            let mut masks = self.options.row(item).iter().map(left).filter(|&mask| mask != 0);
            if let Some(count @ 2..) =
                masks.try_fold(0, |count, mask| Some(count + mask.count_ones()).filter(|&count| count < ways))
            {
                (best, ways) = (Some(item), count);
            }
            if ways == 2 {
                break;
            }
        }
        let lit = self.options.row(best?).iter().find(|lit| left(lit) != 0)?;
        Some((Lit::among(lit.index() as u32, 1 << left(lit).trailing_zeros()), ways))
            .filter(|&(lit, _)| !store.holds(lit))
    }
}

/// With what it means to cover them.
#[cfg(test)]
pub(super) fn random_items(
    case: &mut crate::engine::harness::Case,
) -> (Vec<Vec<Lit>>, impl Fn(&[u64]) -> bool + use<>) {
    let words: Vec<u32> = (0..4).map(|_| case.variable(4).first).collect();
    let mut item = |_| {
        words.iter().map(|&word| Lit::among(word, case.random.u64(..16) & case.random.u64(..16))).collect()
    };
    let items: Vec<Vec<Lit>> = (0..3).map(&mut item).collect();
    (items.clone(), move |at| {
        items.iter().all(|options| options.iter().filter(|&&lit| at.holds(lit)).count() == 1)
    })
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let (items, meaning) = random_items(case);
        let cover = ExactCover::new(&mut case.engine, &items);
        case.post(cover, meaning)
    });
}
