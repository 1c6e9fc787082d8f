//! `distinct` over all the distances within an increasing sequence.

use rustc_hash::FxHashSet;

use super::Lowering;
use super::views::MOST_LISTED;
use crate::engine::{Method, Order, Outlook};
use crate::model::{Op, Term, Terms};
use crate::propagators::{Completion, Distances, Values};

/// The variables of a term that is `later - earlier`, as `[earlier, later]`.
fn distance(terms: &Terms, term: Term) -> Option<[Term; 2]> {
    let ends = match (terms.op(term), terms.data(term), terms.arguments(term)) {
        (Op::Linear, [0, -1, 1], &[earlier, later]) | (Op::Linear, [0, 1, -1], &[later, earlier]) => {
            [earlier, later]
        }
        _ => return None,
    };
    ends.iter().all(|&end| terms.op(end) == Op::Variable).then_some(ends)
}

/// The terms of a constraint that is `a < b`.
fn less(terms: &Terms, constraint: Term) -> Option<[Term; 2]> {
    let at_most = *terms.arguments(constraint).first().filter(|_| terms.op(constraint) == Op::Not)?;
    (terms.op(at_most) == Op::AtMost).then(|| [terms.arguments(at_most)[1], terms.arguments(at_most)[0]])
}

impl Lowering<'_> {
    /// Posts a `Distinct` of that kind, and takes the order that it enforces out of `others`.
    pub(super) fn distinct_distances(&mut self, distinct: Term, others: &mut Vec<Term>) -> Option<()> {
        let (terms, distances) = (self.terms, self.terms.arguments(distinct));
        let pairs: FxHashSet<[Term; 2]> =
            distances.iter().map(|&term| distance(terms, term)).collect::<Option<_>>()?;
        let mut chain: Vec<Term> = pairs.iter().flatten().copied().collect();
        chain.sort_unstable();
        chain.dedup();
        chain.sort_by_cached_key(|&variable| pairs.iter().filter(|[_, later]| *later == variable).count());
        let mut in_order = (0..chain.len()).flat_map(|later| (0..later).map(move |earlier| (earlier, later)));
        let is_whole = in_order.clone().count() == distances.len()
            && in_order.all(|(a, b)| pairs.contains(&[chain[a], chain[b]]));
        let ordered: FxHashSet<[Term; 2]> =
            others.iter().filter_map(|&constraint| less(terms, constraint)).collect();
        let (low, high) = chain
            .iter()
            .map(|&variable| terms.bounds(variable))
            .reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        if !is_whole
            || high.abs_diff(low) >= MOST_LISTED
            || !chain.windows(2).all(|step| ordered.contains(step))
            || self.is_over()
        {
            return None;
        }
        let member = |&variable: &Term| {
            let view = self.view(variable);
            if let Values::From(base) = view.values { Some((view.variable, base)) } else { None }
        };
        let members: Vec<_> = chain.iter().map(member).collect::<Option<_>>()?;
        if self.settings.method == Method::Adaptive {
            self.engine.post(Completion::new(members.clone()));
        }
        self.engine.post(Distances::new(members));
        others.retain(|&constraint| less(terms, constraint).is_none_or(|pair| !pairs.contains(&pair)));
        // It prunes from the first variable on, and gives learning nothing to work with.
        self.settings.outlook.note(Outlook::Doubtful);
        if self.settings.order == Order::Auto {
            self.settings.order = Order::Input;
        }
        Some(())
    }
}
