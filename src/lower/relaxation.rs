//! Sums over the values of the same variables, which together say more than each alone.

use super::Lowering;
use super::sums::Sum;
use crate::engine::{Int, Lit, Method, State};
use crate::propagators::{Relaxation, Row};

const FEWEST_ROWS: usize = 4;
const ROWS_PER_WORD: usize = 3;
/// Shorter sums propagate well enough.
const FEWEST_LITS: usize = 6;
/// With more, one run would take as long as many nodes.
const MOST_LITS: usize = 1 << 13;
/// No number in a row is larger, which keeps errors of rounding small.
const LARGEST: i128 = 1 << 20;

impl Lowering<'_> {
    /// Remembers a tidy sum that holds outright, if it is about variables that have several values.
    ///
    /// One about Booleans alone, as an objective often is, only joins others.
    pub(super) fn note_row(&mut self, sum: &Sum, range: (Option<i64>, Option<i64>)) {
        let has_several = |&(_, lit): &(i64, Lit)| self.engine.word(lit.index()).count_ones() > 2;
        let is_candidate = sum.lits.len() >= FEWEST_LITS
            && sum.ints.len() < 2
            && (!self.counts.rows.is_empty() || sum.lits.iter().any(has_several));
        let row = (is_candidate && self.settings.method == Method::Adaptive).then(|| self.row(sum, range));
        self.counts.rows.extend(row.flatten());
    }

    fn row(&self, sum: &Sum, (least, most): (Option<i64>, Option<i64>)) -> Option<Row> {
        let small = |number: i128| (number.abs() <= LARGEST).then_some(number as i64);
        let (mut lits, mut constant) = (Vec::with_capacity(sum.lits.len()), sum.constant);
        for &(weight, lit) in &sum.lits {
            let (word, mask) = lit.as_mask()?;
            let (domain, weight) = (self.engine.word(word as usize), small(weight.into())?);
            // The fewer values a literal has, the less there is to add up.
            let flips = 2 * (domain & mask).count_ones() > domain.count_ones();
            constant += i128::from(if flips { weight } else { 0 });
            lits.push(if flips {
                (-weight, Lit::among(word, domain & !mask))
            } else {
                (weight, Lit::among(word, domain & mask))
            });
        }
        let (factor, int) = sum.ints.first().copied().unwrap_or((0, Int::constant(0)));
        for end in [self.engine.low(int), self.engine.high(int)] {
            small(i128::from(factor) * i128::from(end))?;
        }
        let (lowest, highest) = sum.bounds(&self.engine);
        let [least, most] = [least.map_or(lowest, i128::from), most.map_or(highest, i128::from)];
        Some(Row { lits, int: (factor, int), range: (small(least - constant)?, small(most - constant)?) })
    }

    pub(super) fn add_relaxation(&mut self) {
        let rows = std::mem::take(&mut self.counts.rows);
        let mut words: Vec<u32> =
            rows.iter().flat_map(|row| &row.lits).map(|(_, lit)| lit.index() as u32).collect();
        let lits = words.len();
        words.sort_unstable();
        words.dedup();
        // Sums that hardly overlap have nothing to tell each other.
        if rows.len() >= FEWEST_ROWS && (ROWS_PER_WORD * words.len()..=MOST_LITS).contains(&lits) {
            self.engine.post(Relaxation::new(words, rows));
        }
    }
}
