//! Sums over variables that are distinct, and the sums that those imply.
//!
//! Such a sum becomes the sets of values that reach its total. A permutation has a known total as
//! well, so what the sums inside it leave over is one more sum.

use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lowering;
use super::leftovers::{Leftover, Parts, Tally, families};
use super::sums::Sum;
use crate::engine::{Enum, Int, Lit, Outlook, State, Table, bits};
use crate::model::{Op, Term};
use crate::propagators::{Claims, ValueSets};

/// An implied sum of more variables than this would prune too little. Distinct ones may be one more.
const LONGEST_IMPLIED: usize = 5;

type Masks = Arc<[u64]>;

/// Distinct variables that line up.
pub struct Group {
    pub words: Vec<u32>,
    /// The value of bit 0.
    pub base: i64,
    /// The values, if the variables take every one of them.
    pub permuted: Option<u64>,
}

#[derive(Default)]
pub struct Sets(FxHashMap<(u64, usize, i64), Option<Masks>>);

impl Sets {
    pub fn count(&self) -> usize {
        self.0.len()
    }

    /// The sets of `size` of the values that add up to `total`, unless there are over 64.
    fn reaching(&mut self, values: u64, size: usize, total: i64) -> Option<Masks> {
        fn extend(values: u64, size: usize, total: i64, chosen: u64, sets: &mut Vec<u64>) {
            let (count, sum) = (values.count_ones() as usize, |skipped| {
                bits(values).skip(skipped).take(size).sum::<usize>() as i64
            });
            if count < size || sets.len() > 64 || !(sum(0)..=sum(count - size)).contains(&total) {
                return;
            }
            let Some(lowest) = bits(values).next().filter(|_| size > 0) else { return sets.push(chosen) };
            extend(values ^ 1 << lowest, size - 1, total - lowest as i64, chosen | 1 << lowest, sets);
            extend(values ^ 1 << lowest, size, total, chosen, sets);
        }
        let list = || {
            let mut sets = Vec::new();
            extend(values, size, total, 0, &mut sets);
            (sets.len() <= 64).then(|| sets.into())
        };
        self.0.entry((values, size, total)).or_insert_with(list).clone()
    }
}

impl Lowering<'_> {
    /// Takes out of the constraints the sums that it can do better. The groups must be known.
    pub(super) fn add_distinct_sums(&mut self, constraints: &mut Vec<Term>) {
        if self.groups.is_empty() || self.pinned.is_empty() {
            return;
        }
        let members = self
            .groups
            .iter()
            .zip(0..)
            .flat_map(|(group, at)| group.words.iter().map(move |&word| (word as usize, at)));
        let homes: Table<u32> = Table::new(self.engine.word_count(), members);
        let (mut cages, mut claims) = (Vec::new(), Claims::default());
        constraints.retain(|&constraint| {
            let Some(cage) =
                self.as_cage(constraint).filter(|cage| self.by_value_sets(cage, &homes, &mut claims))
            else {
                return true;
            };
            cages.push(cage);
            false
        });
        self.add_leftover_sums(&cages, &homes, &mut claims);
        if !claims.is_empty() {
            self.engine.post(claims);
            self.settings.outlook.note(Outlook::PaysIfHard);
            self.settings.by_variable = true;
        }
    }

    /// The words whose bit numbers a constraint adds up.
    fn as_cage(&mut self, constraint: Term) -> Option<Tally> {
        let (Op::In, &[sum], &[total, same]) =
            (self.terms.op(constraint), self.terms.arguments(constraint), self.terms.data(constraint))
        else {
            return None;
        };
        let (&offset, factors) = self
            .terms
            .data(sum)
            .split_first()
            .filter(|_| self.terms.op(sum) == Op::Linear && total == same)?;
        let mut cage = Tally {
            items: SmallVec::new(),
            total: total.checked_sub(offset).filter(|_| factors.iter().all(|&factor| factor == 1))?,
        };
        for &term in self.terms.arguments(sum) {
            let (variable, base) = match self.fixed_leaf(term) {
                Some(value) => (None, value),
                None => (self.terms.op(term) == Op::Variable)
                    .then(|| self.offset_word(term))?
                    .map(|(variable, base)| (Some(variable), base))?,
            };
            cage.items.extend(variable.map(|variable: Enum| variable.first));
            cage.total = cage.total.checked_sub(base).filter(|total| total.unsigned_abs() < 1 << 62)?;
        }
        Some(cage)
    }

    /// False if the words are not known to be distinct, or have too many sets.
    fn by_value_sets(
        &mut self,
        Tally { items: words, total }: &Tally,
        homes: &Table<u32>,
        claims: &mut Claims,
    ) -> bool {
        let homes_of =
            |word: u32| if (word as usize) < homes.rows() { homes.row(word as usize) } else { &[] };
        let Some((&first, rest)) = words.split_first() else { return false };
        if rest.contains(&first)
            || !homes_of(first).iter().any(|home| rest.iter().all(|&word| homes_of(word).contains(home)))
        {
            return false;
        }
        let values = words.iter().fold(0, |values, &word| values | self.engine.word(word as usize));
        let Some(sets) = self.tables.sets.reaching(values, words.len(), *total) else { return false };
        if sets.is_empty() {
            self.engine.require(Lit::FALSE);
        } else {
            let set = ValueSets { members: words.to_vec(), choice: self.engine.new_enum(sets.len()), sets };
            let mut overlapped = SmallVec::<[u32; 32]>::new();
            words.iter().for_each(|&word| overlapped.extend_from_slice(homes_of(word)));
            overlapped.sort_unstable();
            for shared in overlapped.chunk_by(|a, b| a == b).filter(|shared| shared.len() > 1) {
                if let Group { words: house, permuted: Some(values), .. } = &self.groups[shared[0] as usize]
                    && house[..] != words[..]
                {
                    claims.add(&set, house, *values);
                }
            }
            self.engine.post(set);
        }
        true
    }

    /// Adds what the cages leave over of bands of permutations.
    fn add_leftover_sums(&mut self, cages: &[Tally], homes: &Table<u32>, claims: &mut Claims) {
        let tally = |group: &Group| {
            Some(Tally { total: bits(group.permuted?).sum::<usize>() as i64, items: group.words[..].into() })
        };
        let families = families(self.groups.iter().filter_map(tally), homes.rows());
        if families.is_empty() || cages.len() < 2 {
            return;
        }
        let (parts, mut leftovers) = (Parts::new(cages, homes.rows()), Vec::new());
        for units in &families {
            let longest = (LONGEST_IMPLIED + 1).min(units[0].items.len() - 1);
            leftovers.extend(parts.leftovers(units, units.len(), longest));
        }
        leftovers.sort_unstable();
        leftovers.dedup();
        for Leftover { items, total } in leftovers {
            let cage = Tally { items: items.iter().map(|&(word, _)| word).collect(), total };
            let is_cage =
                items.iter().all(|&(_, factor)| factor == 1) && self.by_value_sets(&cage, homes, claims);
            if !is_cage && items.len() <= LONGEST_IMPLIED {
                let sum = Sum::of(items.iter().map(|&(word, factor)| (factor, Int::small(word, 0))));
                self.require_sum(sum, (Some(total), Some(total)), &[]);
            }
        }
    }
}
