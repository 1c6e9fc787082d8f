//! Copies some of an arena's terms into an arena of their own.

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Intervals, Op, Term, Terms, Unknown, Variable, Walk};

impl Terms {
    /// The terms and all that they are made of, each after its arguments.
    pub fn under(&self, roots: impl IntoIterator<Item = Term>) -> Vec<Term> {
        let mut seen = FxHashSet::with_capacity_and_hasher(24, Default::default());
        let mut found: Vec<Term> = roots.into_iter().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&term) = found.get(next) {
            found.extend(self.arguments(term).iter().filter(|&&argument| seen.insert(argument)));
            next += 1;
        }
        found.sort_unstable();
        found
    }

    /// Rewrites the variables and the constraints to their copies.
    ///
    /// Any other variable in the constraints must be in `fixed`. It joins the lists, held to that value.
    pub fn extract(
        &self,
        variables: &mut Vec<Variable>,
        constraints: &mut Vec<Term>,
        fixed: &FxHashMap<Term, i64>,
    ) -> Terms {
        let mut roots = constraints.to_vec();
        for variable in variables.iter() {
            match variable.unknown {
                Unknown::Integer(term) => roots.push(term),
                Unknown::Walk(walk) => roots.extend(self.walks[walk].variables()),
            }
        }
        let (mut copy, mut copies, mut pinned) =
            (Terms::with(&self.plugins), FxHashMap::default(), Vec::new());
        for term in self.under(roots) {
            let arguments: Vec<Term> = self.arguments(term).iter().map(|argument| copies[argument]).collect();
            let new = match (self.op(term), fixed.get(&term)) {
                (Op::Constant, _) => copy.constant(self.data(term)[0]),
                (Op::Variable, value) => {
                    let new = copy.variable(&self.set(term));
                    pinned.extend(value.map(|&value| (new, value)));
                    new
                }
                (op, _) => copy.intern(op, &arguments, self.data(term), self.bounds(term)),
            };
            copies.insert(term, new);
        }
        constraints.iter_mut().for_each(|constraint| *constraint = copies[constraint]);
        for variable in variables.iter_mut() {
            variable.unknown = match variable.unknown {
                Unknown::Integer(term) => Unknown::Integer(copies[&term]),
                Unknown::Walk(walk) => {
                    copy.walks.push(self.walks[walk].with_terms(|term| copies[&term]));
                    Unknown::Walk(copy.walks.len() - 1)
                }
            };
        }
        for (term, value) in pinned {
            variables.push(Variable { unknown: Unknown::Integer(term), helper: false });
            constraints.push(copy.within(term, &Intervals::range(value, value)));
        }
        copy
    }
}

impl Walk {
    fn with_terms(&self, new: impl Fn(Term) -> Term) -> Self {
        let renamed = |old: &IndexMap<usize, Term>| old.iter().map(|(&at, &term)| (at, new(term))).collect();
        Self {
            moves: self.moves.clone(),
            limits: self.limits.clone(),
            first: new(self.first),
            last: new(self.last),
            visits: self.visits.iter().map(|&term| new(term)).collect(),
            uses: renamed(&self.uses),
            positions: renamed(&self.positions),
        }
    }
}
