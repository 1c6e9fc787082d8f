//! Counts of literals: small ones as clauses, and the totals that several imply.

use rustc_hash::FxHashMap;

use super::Lowering;
use super::booleans::Lits;
use super::sums::Sum;
use crate::engine::{Int, Lit, Role, State};

/// A count is written as clauses if it takes no more than this many.
const MOST_CLAUSES: usize = 10;

/// The counts that have a variable, by the words that they look at.
#[derive(Default)]
pub struct Counts(FxHashMap<Vec<u32>, Vec<Count>>);

struct Count {
    /// By word: the values that are counted.
    masks: Vec<u64>,
    /// How many of the words have such a value is `total - offset`.
    total: Int,
    offset: i128,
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

    /// Remembers `total == sum` if it counts which of some many-valued variables have certain values.
    pub(super) fn note_count(&mut self, sum: &Sum, total: Int) {
        let counted = |&(weight, lit): &(i64, Lit)| {
            let (word, mask) = lit.as_mask().filter(|_| weight == 1)?;
            Some((word, mask & self.engine.word(word as usize)))
        };
        let Some((words, masks)) = sum.lits.iter().map(counted).collect::<Option<(Vec<u32>, Vec<u64>)>>()
        else {
            return;
        };
        if sum.ints.is_empty() && words.len() > 1 && words.is_sorted_by(|a, b| a < b) {
            self.counts.0.entry(words).or_default().push(Count { masks, total, offset: sum.constant });
        }
    }

    /// Counts of different values over the same variables add up to the number of variables, or less.
    pub(super) fn add_count_totals(&mut self) {
        for (words, counts) in std::mem::take(&mut self.counts.0) {
            let (mut covered, mut sum) = (vec![0; words.len()], Sum::default());
            for Count { masks, total, offset } in counts {
                if covered.iter().zip(&masks).all(|(covered, mask)| covered & mask == 0) {
                    covered.iter_mut().zip(masks).for_each(|(covered, mask)| *covered |= mask);
                    sum.ints.push((1, total));
                    sum.constant -= offset;
                }
            }
            if sum.ints.len() > 1 {
                sum.ints.iter().for_each(|&(_, total)| self.engine.declare(total.at_most(0), Role::Promoted));
                sum.lits.extend(
                    words.iter().zip(covered).map(|(&word, covered)| (-1, Lit::among(word, covered))),
                );
                self.require_sum(sum, (Some(0), Some(0)), &[]);
            }
        }
    }
}
