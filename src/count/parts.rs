//! Finds the parts of a model that share no open variable.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;

use crate::lower::{Rules, conjuncts, restrictions};
use crate::model::graph::Groups;
use crate::model::{Op, Term, Terms, Unknown, Variable};

pub struct Parts {
    /// How many values are left to each variable that is tied to no other.
    pub free_sizes: Vec<u64>,
    /// The other parts, less their fixed variables, from the smallest to the largest.
    pub bound: Vec<Rules>,
    fixed: FxHashMap<Term, i64>,
}

impl Parts {
    /// `None` if there is nothing to take apart. `fixed` has the variables that can take only one value.
    pub fn of(terms: &Terms, rules: &Rules, fixed: FxHashMap<Term, i64>) -> Option<Self> {
        let constraints = conjuncts(terms, &rules.constraints);
        let mut groups = ties(terms, &constraints, &rules.variables, &fixed);
        let mut parts = IndexMap::<usize, Rules>::new();
        for &variable in &rules.variables {
            let term = match variable.unknown {
                Unknown::Integer(term) if fixed.contains_key(&term) => continue,
                Unknown::Integer(term) => term,
                Unknown::Walk(walk) => terms.walks[walk].first,
            };
            parts.entry(groups.leader(term.index())).or_default().variables.push(variable);
        }
        let is_divided = parts.len() > 1;
        for constraint in constraints {
            // One on fixed variables alone must still be checked, and any part will do for that.
            let at = parts.get_index_of(&groups.leader(constraint.index())).unwrap_or(0);
            parts.get_index_mut(at)?.1.constraints.push(constraint);
        }
        let (mut free_sizes, mut bound) = (Vec::new(), Vec::new());
        for part in parts.into_values() {
            match free_size(terms, &part, &fixed) {
                Some(size) => free_sizes.push(size),
                None => bound.push(part),
            }
        }
        bound.sort_by_key(|part| part.variables.len());
        (is_divided || !free_sizes.is_empty()).then_some(Self { free_sizes, bound, fixed })
    }

    /// A part as a model of its own, so that lowering it takes no longer for the size of the whole.
    pub fn extract(&self, terms: &Terms, part: &Rules) -> (Terms, Rules) {
        let (mut variables, mut constraints) = (part.variables.clone(), part.constraints.clone());
        let copy = terms.extract(&mut variables, &mut constraints, &self.fixed);
        (copy, Rules { variables, constraints, ..Rules::default() })
    }
}

/// Joins each term that the constraints use to the open variables under it.
fn ties(terms: &Terms, constraints: &[Term], variables: &[Variable], fixed: &FxHashMap<Term, i64>) -> Groups {
    let (mut groups, mut is_open) = (Groups::joined_by(terms.count(), []), vec![false; terms.count()]);
    for term in terms.under(constraints.iter().copied()) {
        is_open[term.index()] = terms.op(term) == Op::Variable && !fixed.contains_key(&term);
        for argument in terms.arguments(term) {
            if is_open[argument.index()] {
                is_open[term.index()] = true;
                groups.join(term.index(), argument.index());
            }
        }
    }
    for variable in variables {
        if let Unknown::Walk(walk) = variable.unknown {
            let walk = &terms.walks[walk];
            walk.variables().for_each(|term| groups.join(walk.first.index(), term.index()));
        }
    }
    groups
}

/// The count of a part that is one variable, if its constraints only say which values each may take.
fn free_size(terms: &Terms, part: &Rules, fixed: &FxHashMap<Term, i64>) -> Option<u64> {
    let [Variable { unknown: Unknown::Integer(variable), helper }] = part.variables[..] else { return None };
    let mut values = terms.set(variable);
    for &constraint in &part.constraints {
        let is_understood = restrictions(terms, constraint, true, &mut |term, set| {
            if term == variable {
                values = values.intersection(&set);
            }
            term == variable || fixed.get(&term).is_some_and(|&value| set.contains(value))
        });
        is_understood.then_some(())?;
    }
    Some(if helper { values.size().min(1) } else { values.size() })
}
