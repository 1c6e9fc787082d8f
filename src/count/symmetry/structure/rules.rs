//! Draws what must hold. A `distinct` or a bounded sum is drawn by its facts, whichever variables they are of.

use std::collections::BTreeMap;

use super::{Drawing, Kind};
use crate::count::symmetry::graph::Edges;
use crate::model::{Op, Term};

impl<'t> Drawing<'t, '_> {
    pub(super) fn require(&mut self, constraint: Term) -> Option<()> {
        let (terms, arguments) = (self.terms, self.terms.arguments(constraint));
        match (terms.op(constraint), terms.data(constraint)) {
            (Op::Distinct, _) if let Some(takers) = self.takers(arguments) => {
                let has_none_to_spare = takers.len() == arguments.len();
                takers.into_values().try_for_each(|(taken, facts)| match (taken, facts.len()) {
                    (0, _) if has_none_to_spare => self.require_one(facts),
                    (0, 1) | (1, 0) => Some(()),
                    _ => self.require_vertex(Kind::AtMost(1 - taken), facts),
                })
            }
            (Op::In, &[low, high]) if terms.op(arguments[0]) == Op::Linear => {
                self.require_sum(arguments[0], low, high)
            }
            _ => self.vertex(constraint).map(|vertex| self.required.push(vertex)),
        }
    }

    /// By value: how many of the terms are sure to take it, and the facts by which the others do.
    fn takers(&mut self, members: &[Term]) -> Option<BTreeMap<i64, (i128, Edges)>> {
        let mut takers = BTreeMap::<i64, (i128, Edges)>::new();
        for &member in members {
            let (least, above) = self.table(member, 1)?;
            let Some(variable) = self.scopes[member.index()].as_ref()?.first() else {
                takers.entry(least).or_default().0 += 1;
                continue;
            };
            let mut above = above.into_iter().peekable();
            for &(_, fact) in &self.values[variable] {
                let more = above.next_if(|&(other, _)| other == fact).map_or(0, |(_, more)| more);
                takers.entry(least + more).or_default().1.push((fact, 1));
            }
        }
        Some(takers)
    }

    /// Each bound is drawn as an upper one, so that a symmetry may turn the sum upside down.
    fn require_sum(&mut self, sum: Term, low: i64, high: i64) -> Option<()> {
        let data = self.terms.data(sum);
        for (sign, bound) in [(1, high), (-1, low)] {
            let (mut edges, mut room) =
                (Edges::new(), i128::from(sign) * (i128::from(bound) - i128::from(data[0])));
            for (&summand, factor) in self.terms.arguments(sum).iter().zip(&data[1..]) {
                match self.table(summand, sign * factor) {
                    Some((least, above)) => {
                        room -= i128::from(least);
                        edges.extend(above);
                    }
                    None => edges.push((self.vertex(summand)?, sign * factor)),
                }
            }
            if low == high && room == 1 && edges.iter().all(|&(_, label)| label == 1) && sign == 1 {
                return self.require_one(edges);
            }
            self.require_vertex(Kind::AtMost(room), edges)?;
        }
        Some(())
    }

    pub(super) fn require_one(&mut self, edges: Edges) -> Option<()> {
        if edges.iter().all(|&(child, _)| self.is_helper.get(child as usize) == Some(&false)) {
            self.structure.choices.push(edges.iter().map(|&(fact, _)| fact).collect());
        }
        self.require_vertex(Kind::ExactlyOne, edges)
    }

    fn require_vertex(&mut self, kind: Kind<'t>, edges: Edges) -> Option<()> {
        self.shared(kind, edges).map(|vertex| self.required.push(vertex))
    }
}
