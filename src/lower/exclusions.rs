//! Counts of Booleans that exclude one another, as pieces that may not touch do.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::Lowering;
use super::forms::{Claim, alternatives, bare, counted, unanimous};
use crate::engine::Table;
use crate::model::{Op, Term};
use crate::propagators::Packing;

/// The search for compatible Booleans is exponential in how many are needed.
const MOST_NEEDED: i64 = 3;
/// "At most one" of more Booleans than this is not spelt out as pairs.
const LARGEST_CLIQUE: usize = 9;

impl<'m> Lowering<'m> {
    /// The Boolean variables that a term counts, if that is all it does.
    pub(super) fn counted_variables(&self, term: Term) -> Option<&'m [Term]> {
        counted(self.terms, term)
            .filter(|items| items.iter().all(|&item| self.terms.op(item) == Op::Variable))
    }

    /// The variables that a claim makes false.
    fn denied(&self, claim: Claim) -> SmallVec<[Term; 8]> {
        let only = [claim.0];
        let (parts, truth) = unanimous(self.terms, claim).unwrap_or((&only, claim.1));
        let claims = parts.iter().map(|&part| bare(self.terms, (part, truth)));
        claims
            .filter(|&(term, truth)| !truth && self.terms.op(term) == Op::Variable)
            .map(|(term, _)| term)
            .collect()
    }

    /// The pairs of variables that the constraints keep from both being true.
    fn excluded_pairs(&self, constraints: &[Term]) -> Vec<[Term; 2]> {
        let mut pairs = Vec::new();
        for claims in constraints.iter().filter_map(|&constraint| alternatives::<2>(self.terms, constraint)) {
            let [these, those] = claims.map(|claim| self.denied(claim));
            if these.len().min(those.len()) == 1 {
                pairs.extend(these.iter().flat_map(|&a| those.iter().map(move |&b| [a, b])));
            }
        }
        pairs
    }

    pub(super) fn add_packings(&mut self, constraints: &[Term]) {
        let terms = self.terms;
        let counts: Vec<Term> =
            self.pinned.iter().copied().filter(|&term| self.counted_variables(term).is_some()).collect();
        let is_needy = |&count: &Term| {
            (1..=MOST_NEEDED).contains(&self.bounds(count).0)
                && (5..=64).contains(&terms.arguments(count).len())
        };
        let needy: Vec<Term> = counts.iter().copied().filter(is_needy).collect();
        if needy.is_empty() {
            return;
        }
        let pairs = self.excluded_pairs(constraints);
        let at_most_one =
            counts.iter().filter(|&&count| self.bounds(count) == (0, 1)).map(|&count| terms.arguments(count));
        let cliques: Vec<&[Term]> = at_most_one
            .filter(|clique| clique.len() <= LARGEST_CLIQUE)
            .chain(pairs.iter().map(|pair| &pair[..]))
            .collect();
        let memberships = cliques
            .iter()
            .zip(0..)
            .flat_map(|(clique, at)| clique.iter().map(move |member| (member.index(), at)));
        let cliques_of: Table<u32> = Table::new(terms.count(), memberships);
        for count in needy.into_iter().filter(|_| !cliques.is_empty()) {
            let members = terms.arguments(count);
            let mut excluded: IndexMap<Term, u64, FxBuildHasher> =
                members.iter().map(|&member| (member, 0)).collect();
            for (at, member) in members.iter().enumerate() {
                let rivals =
                    cliques_of.row(member.index()).iter().flat_map(|&clique| cliques[clique as usize]);
                rivals
                    .filter(|&rival| rival != member)
                    .for_each(|&rival| *excluded.entry(rival).or_default() |= 1 << at);
            }
            if excluded.values().take(members.len()).any(|&mask| mask != 0) {
                let mut lits: Vec<_> =
                    excluded.into_iter().map(|(term, mask)| (self.lit(term), mask)).collect();
                let others = lits.split_off(members.len());
                self.engine.post(Packing::new(lits, others, self.bounds(count).0 as u32));
            }
        }
    }
}
