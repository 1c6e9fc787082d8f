//! `y == x + c` among the members of a `distinct`: both become one variable, seen at two offsets.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Rewriting;
use crate::lower::forms::gaps;
use crate::lower::views::MOST_LISTED;
use crate::model::{Intervals, Op, Term};

impl Rewriting<'_> {
    pub(super) fn merge_aliases(&mut self) {
        let terms = &*self.terms;
        let is_listed = |variable: &Term| {
            let (low, high) = terms.bounds(*variable);
            self.distinct.contains(*variable)
                && terms.data(*variable).len() == 2
                && high.abs_diff(low) < MOST_LISTED
        };
        // By variable: the first of its family, and how much greater than that it is.
        let mut places = IndexMap::<Term, (Term, i64), FxBuildHasher>::default();
        for &constraint in &self.rules.constraints {
            let is_long_sum =
                terms.op(constraint) == Op::In && terms.arguments(terms.arguments(constraint)[0]).len() != 2;
            let Some(([a, b], gaps)) = (!is_long_sum).then(|| gaps(terms, constraint)).flatten() else {
                continue;
            };
            if let (&[gap], true) = (&gaps[..], [a, b].iter().all(is_listed)) {
                let (known, other, gap) = if places.contains_key(&a) { (a, b, -gap) } else { (b, a, gap) };
                let (first, offset) = *places.entry(known).or_insert((known, 0));
                places.entry(other).or_insert((first, offset + gap));
            }
        }
        places.sort_by(|_, a, _, b| a.0.cmp(&b.0));
        let places: Vec<_> = places.into_iter().collect();
        for family in places.chunk_by(|a, b| a.1.0 == b.1.0) {
            let allowed =
                family.iter().map(|&(variable, (_, offset))| self.terms.set(variable).preimage(1, offset));
            let domain: Intervals = allowed.reduce(|a, b| a.intersection(&b)).unwrap_or_default();
            if domain.bounds().is_none() {
                continue;
            }
            let heir = self.new_variable(&domain);
            for &(variable, (_, offset)) in family {
                let shifted =
                    self.terms.linear(offset, &[(1, heir)]).expect("it lies in the variable's domain");
                self.substitution.replace(variable, shifted);
                self.heirs.insert(variable, heir);
            }
        }
    }
}
