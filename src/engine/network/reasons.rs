//! What stands behind an entry of the trail, or a conflict.

use super::*;
use crate::engine::history::Past;

impl Network {
    /// Adds facts, true in `past`, that imply `lit`, which follows from `claim`.
    #[inline]
    pub fn explain(&self, past: &Past, (claim, reason): (Lit, Reason), lit: Lit, facts: &mut Vec<Lit>) {
        let data = reason.data as usize;
        match reason.source {
            Reason::CLAUSE => {
                facts.extend(
                    self.clauses
                        .literals(reason.data)
                        .iter()
                        .filter(|other| other.word != claim.word)
                        .map(|&other| !other),
                );
            }
            Reason::PEER => facts.push(Lit::among(reason.data, past.store.words[data])),
            Reason::STORED => facts
                .extend_from_slice(&past.store.stored[data + 1..][..past.store.stored[data].word as usize]),
            source => {
                if let Some(Some(propagator)) = self.propagators.get(source as usize) {
                    propagator.explain(past, lit, reason.data, facts);
                }
            }
        }
    }

    /// The literals of the clause, or the scope of the propagator, that the store's conflict came from.
    #[inline]
    pub fn culprits(&self, store: &Store) -> &[Lit] {
        let (Reason { source, data }, rows) = (store.conflict.1, self.scopes.rows());
        match source {
            Reason::CLAUSE => self.clauses.literals(data),
            _ if (source == Reason::STORED && (store.running as usize) < rows)
                || (source as usize) < rows =>
            {
                self.scopes.row(store.running as usize)
            }
            _ => &[],
        }
    }

    pub fn is_costly(&self, reason: Reason) -> bool {
        (64 * self.agenda.first_costly_block..self.propagators.len()).contains(&(reason.source as usize))
    }
}
