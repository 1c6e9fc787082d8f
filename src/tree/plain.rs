//! What the plain meaning of the terms says of one state of the search, with no engine.

use rustc_hash::{FxHashMap, FxHashSet};

use super::unknowns::Unknowns;
use crate::eval::Partial;
use crate::lower::Subject;
use crate::model::{Op, Term, Terms};

/// The terms that break a rule by its plain meaning: a part of it that is false, or two that must differ.
pub fn broken_part(terms: &Terms, partial: &mut Partial, rule: Term) -> Option<Vec<Term>> {
    let (mut open, mut seen) = (vec![rule], FxHashSet::default());
    while let Some(part) = open.pop() {
        let mut value =
            |term: Term| partial.knows(terms, term).then(|| partial.assignment.value(terms, term));
        match terms.op(part) {
            Op::And if seen.insert(part) => open.extend(terms.arguments(part).iter().rev()),
            Op::And => {}
            Op::Distinct => {
                let mut holders = FxHashMap::default();
                let clash = |&term: &Term| Some(vec![holders.insert(value(term)?, term)?, term]);
                if let Some(pair) = terms.arguments(part).iter().find_map(clash) {
                    return Some(pair);
                }
            }
            _ if value(part) == Some(0) => return Some(vec![part]),
            _ => {}
        }
    }
    None
}

impl Unknowns {
    /// The variables that are set, and the start of each walk.
    pub fn partial(&self, terms: &Terms) -> Partial {
        let (mut partial, mut has_ended) = (Partial::new(terms), vec![false; terms.walks.len()]);
        for (unknown, value) in self.all.iter().filter_map(|unknown| Some((unknown, unknown.value()?))) {
            match unknown.subject {
                Subject::Variable(term) => partial.set(term, value),
                Subject::Position { walk, at } if partial.assignment.routes[walk].len() == at => {
                    let is_vertex = (value as usize) < terms.walks[walk].limits.len();
                    partial.assignment.routes[walk].extend(is_vertex.then_some(value as u32));
                    has_ended[walk] = !is_vertex || at + 1 == terms.walks[walk].longest();
                }
                _ => {}
            }
        }
        // What the steps say counts, where the engine has found it at odds with a clue.
        for ((walk, route), has_ended) in
            terms.walks.iter().zip(partial.assignment.routes.clone()).zip(has_ended)
        {
            for (at, &term) in walk.positions.iter().chain([(&0, &walk.first)]) {
                route.get(*at).into_iter().for_each(|&vertex| partial.set(term, vertex.into()));
            }
            if has_ended && !route.is_empty() {
                walk.assign(&route, &mut partial.assignment);
                for term in walk.variables() {
                    let value = partial.assignment.value(terms, term);
                    partial.set(term, value);
                }
            }
        }
        partial
    }
}
