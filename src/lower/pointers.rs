//! Distinct variables that each point at a true Boolean, where no more than that many are true.
//!
//! Then each true Boolean is pointed at.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::views::MOST_LISTED;
use super::{Lowering, variables_under};
use crate::engine::{Lit, State};
use crate::model::{Op, Term};

impl Lowering<'_> {
    pub(super) fn add_pointers(&mut self, constraints: &[Term]) {
        let (terms, mut elements) = (self.terms, FxHashMap::default());
        for &element in constraints.iter().filter(|&&constraint| terms.op(constraint) == Op::Element) {
            elements.extend(self.only_variable(terms.arguments(element)[0]).map(|it| (it, element)));
        }
        for &constraint in if elements.is_empty() { &[] } else { constraints } {
            if terms.op(constraint) == Op::Distinct && !self.is_over() {
                self.add_pointers_of(terms.arguments(constraint), &elements);
            }
        }
    }

    /// The variable under a term, fixed or not, if there is just one.
    fn only_variable(&self, term: Term) -> Option<Term> {
        variables_under(self.terms, [term]).as_array().map(|&[variable]| variable)
    }

    /// `elements` holds, by the variable in its position, each `Element` that must be true.
    fn add_pointers_of(&mut self, pointers: &[Term], elements: &FxHashMap<Term, Term>) -> Option<()> {
        // By Boolean: the value that points at it, and the literals for a pointer having that.
        let mut targets = IndexMap::<Term, (i64, Vec<Lit>), FxBuildHasher>::default();
        for &pointer in pointers {
            let source = self.only_variable(pointer)?;
            let (&index, items) = self.terms.arguments(*elements.get(&source)?).split_first()?;
            let (pointer, index) =
                (self.view_size(source) <= MOST_LISTED).then(|| (self.view(pointer), self.view(index)))?;
            for position in
                self.engine.positions((pointer.variable == index.variable).then_some(index.variable)?)
            {
                let item = *items.get(index.at(position) as usize)?;
                if item != Term::FALSE {
                    let (value, lits) = targets.entry(item).or_insert((pointer.at(position), Vec::new()));
                    (*value == pointer.at(position)).then(|| lits.push(pointer.variable.is(position)))?;
                }
            }
        }
        for item in self.counted_with(&targets, pointers.len() as i64)? {
            let lit = self.lit(item);
            self.clause_with(&[!lit], targets.get(&item).map_or(&[], |(_, lits)| lits));
        }
        Some(())
    }

    /// Booleans that include the targets, and of which counts allow no more than `most` to be true.
    fn counted_with<T>(&self, targets: &IndexMap<Term, T, FxBuildHasher>, most: i64) -> Option<Vec<Term>> {
        let counts = self
            .pinned
            .iter()
            .filter_map(|&count| Some((self.counted_variables(count)?, self.bounds(count).1)));
        let mut counts: Vec<(&[Term], i64)> = counts.collect();
        counts.sort_by_key(|(items, _)| std::cmp::Reverse(items.len()));
        let (mut counted, mut total) = (indexmap::IndexSet::<Term, FxBuildHasher>::default(), 0);
        for (items, high) in counts {
            if items.iter().any(|item| targets.contains_key(item))
                && !items.iter().any(|item| counted.contains(item))
            {
                counted.extend(items);
                total += high;
            }
        }
        (total <= most && targets.keys().all(|item| counted.contains(item)))
            .then(|| counted.into_iter().collect())
    }
}
