//! Counts of literals: small ones as clauses, and the totals that several imply.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Lowering;
use super::booleans::Lits;
use super::sums::Sum;
use crate::engine::{Int, Lit, Role, State};

/// A count is written as clauses if it takes no more than this many.
const MOST_CLAUSES: usize = 10;

/// The counts that have a variable, by the words that they look at.
#[derive(Default)]
pub struct Counts(IndexMap<Words, Vec<(Counted, Int)>, FxBuildHasher>);

type Words = SmallVec<[u32; 8]>;

/// `offset` plus how many of the words have one of certain values.
pub struct Counted {
    words: Words,
    masks: SmallVec<[u64; 8]>,
    offset: i128,
}

impl Counts {
    pub fn note(&mut self, mut counted: Counted, total: Int) {
        self.0.entry(std::mem::take(&mut counted.words)).or_default().push((counted, total));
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
            .fold((0, i64::MAX), |(total, lightest), &(weight, _)| (total + weight, lightest.min(weight)));
        let too_many = if total - lightest <= bound { lits.len() } else { (bound / lightest) as usize + 1 };
        let clauses = (0..too_many.min(lits.len() - too_many)).try_fold(1, |ways, taken| {
            Some(ways * (lits.len() - taken) / (taken + 1)).filter(|&ways| ways <= MOST_CLAUSES)
        });
        let is_uniform = too_many == 1 || total - lightest <= bound || total == lightest * lits.len() as i64;
        if !is_uniform || (clauses.is_none() && too_many > 1) {
            return false;
        }
        self.forbid_together(lits, too_many, &mut Lits::from_slice(unless));
        true
    }

    /// Adds to `clause` the negations of each `size` of the literals, and posts it.
    fn forbid_together(&mut self, lits: &[(i64, Lit)], size: usize, clause: &mut Lits) {
        let length = clause.len();
        if size == 0 || size == lits.len() {
            clause.extend(lits[..size].iter().map(|&(_, lit)| !lit));
            self.engine.clause(clause);
        } else {
            for at in 0..=lits.len() - size {
                clause.truncate(length);
                clause.push(!lits[at].1);
                self.forbid_together(&lits[at + 1..], size - 1, clause);
            }
        }
        clause.truncate(length);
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
        for (words, counts) in std::mem::take(&mut self.counts.0) {
            let (mut covered, mut sum) = (vec![0; words.len()], Sum::default());
            for (Counted { masks, offset, .. }, total) in counts {
                if covered.iter().zip(&masks).all(|(covered, mask)| covered & mask == 0) {
                    covered.iter_mut().zip(masks).for_each(|(covered, mask)| *covered |= mask);
                    sum.ints.push((1, total));
                    sum.constant -= offset;
                }
            }
            if sum.ints.len() > 1 {
                self.settings.doubts_learning = true;
                sum.ints.iter().for_each(|&(_, total)| self.engine.declare(total.at_most(0), Role::Promoted));
                sum.lits.extend(
                    words.iter().zip(covered).map(|(&word, covered)| (-1, Lit::among(word, covered))),
                );
                self.require_sum(sum, (Some(0), Some(0)), &[]);
            }
        }
    }
}
