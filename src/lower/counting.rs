//! Counts of literals: small ones as clauses, and the totals that several imply.

use std::borrow::Cow;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Lowering;

use super::sums::Sum;
use crate::engine::{Int, Lit, Outlook, Role, State, bits};
use crate::propagators::Row;

/// A count is written as clauses if it takes no more than this many.
const MOST_CLAUSES: usize = 10;

/// A long count has a partial sum after each this many literals.
const PART: usize = 4;
/// A count that needs fewer true ones than this has short reasons as it is.
const FEWEST_SUMMED: i64 = 4;

#[derive(Default)]
pub struct Counts {
    /// Those that have a variable, by the words that they look at.
    totals: IndexMap<Words, Vec<(Counted, Int)>, FxBuildHasher>,
    /// Those that may join a relaxation.
    pub rows: Vec<Row>,
}

type Sets = Vec<u64>;
type Words = SmallVec<[u32; 8]>;

/// `offset` plus how many of the words have one of certain values.
pub struct Counted {
    words: Words,
    masks: SmallVec<[u64; 8]>,
    offset: i128,
}

impl Counts {
    pub fn note(&mut self, mut counted: Counted, total: Int) {
        self.totals.entry(std::mem::take(&mut counted.words)).or_default().push((counted, total));
    }
}

/// Lists the least sets of literals, from `at` on and with those `chosen`, that weigh more than `room`.
///
/// The literals are heaviest first, and `left` is the weight from `at` on. False if there are too many.
fn too_heavy(lits: &[(i64, Lit)], at: usize, (room, left): (i64, i64), chosen: u64, sets: &mut Sets) -> bool {
    if room < 0 {
        sets.push(chosen);
        return sets.len() <= MOST_CLAUSES;
    }
    left <= room || {
        let weight = lits[at].0;
        too_heavy(lits, at + 1, (room - weight, left - weight), chosen | 1 << at, sets)
            && too_heavy(lits, at + 1, (room, left - weight), chosen, sets)
    }
}

impl Lowering<'_> {
    pub(super) fn at_most_of(&mut self, lits: &[Lit], most: i64, unless: &[Lit]) {
        self.require_sum(Sum::count(lits.iter().copied()), (None, Some(most)), unless);
    }

    pub(super) fn at_least_of(&mut self, lits: &[Lit], least: i64, unless: &[Lit]) {
        self.require_sum(Sum::count(lits.iter().copied()), (Some(least), None), unless);
    }

    /// Bounds a sum of positive weights by clauses, if a few will do.
    pub(super) fn count_by_clauses(&mut self, lits: &[(i64, Lit)], bound: i64, unless: &[Lit]) -> bool {
        let (total, lightest) = lits
            .iter()
            .fold((0, i64::MAX), |(total, least), &(weight, _)| (total + weight, least.min(weight)));
        if lits.len() > MOST_CLAUSES && lightest <= bound && total - lightest > bound {
            return false;
        }
        let mut lits = Cow::Borrowed(lits);
        if !lits.is_sorted_by_key(|&(weight, _)| -weight) {
            lits.to_mut().sort_by_key(|&(weight, _)| -weight);
        }
        if lightest > bound {
            lits.iter().for_each(|&(_, lit)| self.clause_with(unless, &[!lit]));
        } else if total - lightest <= bound {
            self.engine.clause_of(unless.iter().copied().chain(lits.iter().map(|&(_, lit)| !lit)));
        } else {
            let list = || {
                let mut sets = Sets::new();
                too_heavy(&lits, 0, (bound, total), 0, &mut sets).then_some(sets)
            };
            let weights = lits
                .iter()
                .try_fold(0, |all, &(weight, _)| (weight < 64).then_some(all << 6 | weight as u64));
            let sets = match weights {
                Some(weights) => self.tables.clauses.entry((weights, bound)).or_insert_with(list),
                None => &list(),
            };
            let Some(sets) = sets else { return false };
            for &set in sets {
                self.engine.clause_of(unless.iter().copied().chain(bits(set).map(|at| !lits[at].1)));
            }
        }
        true
    }

    /// Gives the first parts of a long count variables of their own, for learning to reason with.
    pub(super) fn add_partial_sums(&mut self, sum: &mut Sum, least: i64, most: i64) {
        let is_plain = |&(weight, lit): &(i64, Lit)| {
            weight == 1 && lit.as_mask().is_some_and(|(word, _)| self.engine.word(word as usize) <= 3)
        };
        if least < 2
            || sum.lits.len() < 2 * PART + 2
            || !sum.ints.is_empty()
            || sum.constant != 0
            || !sum.lits.iter().all(is_plain)
        {
            return;
        }
        if 2 * least < sum.lits.len() as i64 {
            // Where few are true, a true one says more.
            sum.lits.iter().for_each(|&(_, lit)| self.engine.prefer(lit));
        }
        if least < FEWEST_SUMMED || most >= 64 {
            return;
        }
        let lits = std::mem::take(&mut sum.lits);
        for chunk in lits.chunks(PART) {
            if !sum.lits.is_empty() {
                let so_far = self.int_of_sum(std::mem::take(sum), (0, most));
                self.engine.treat_as_ordered(so_far);
                sum.ints.push((1, so_far));
            }
            sum.lits = chunk.to_vec();
        }
    }

    pub(super) fn as_count(&self, sum: &Sum) -> Option<Counted> {
        let mut counted = Counted { words: Words::new(), masks: SmallVec::new(), offset: sum.constant };
        let mut lits = SmallVec::<[(u32, u64); 16]>::new();
        for &(weight, lit) in &sum.lits {
            match lit.as_mask().filter(|_| weight == 1 && sum.ints.is_empty())? {
                (0, _) => counted.offset += i128::from(self.engine.holds(lit)),
                mask => lits.push(mask),
            }
        }
        lits.sort_unstable();
        (counted.words, counted.masks) = lits.into_iter().unzip();
        (counted.words.len() > 1 && counted.words.is_sorted_by(|a, b| a < b)).then_some(counted)
    }

    /// Counts of different values over the same variables add up to the number of variables, or less.
    pub(super) fn add_count_totals(&mut self) {
        for (words, counts) in std::mem::take(&mut self.counts.totals) {
            let (mut covered, mut sum) = (vec![0; words.len()], Sum::default());
            for (Counted { masks, offset, .. }, total) in counts {
                if covered.iter().zip(&masks).all(|(covered, mask)| covered & mask == 0) {
                    covered.iter_mut().zip(masks).for_each(|(covered, mask)| *covered |= mask);
                    sum.ints.push((1, total));
                    sum.constant -= offset;
                }
            }
            if sum.ints.len() > 1 {
                self.settings.outlook.note(Outlook::Doubtful);
                sum.ints.iter().for_each(|&(_, total)| self.engine.declare(total.at_most(0), Role::Promoted));
                sum.lits.extend(
                    words.iter().zip(covered).map(|(&word, covered)| (-1, Lit::among(word, covered))),
                );
                self.require_sum(sum, (Some(0), Some(0)), &[]);
            }
        }
    }
}
