//! A product of several small variables that has one value: a table of the few ways to reach it.

use super::Lowering;
use super::relations::Relation;
use super::rewrite::{MOST_VARIABLES, Tie, solutions};
use crate::model::{Intervals, Term};
use crate::propagators::TupleTable;

impl Lowering<'_> {
    /// `None` if the variables or the ways are too many.
    pub(super) fn require_product(&mut self, constraint: Term) -> Option<()> {
        let variables = Tie::of_at_most(MOST_VARIABLES, self.terms, constraint)?.variables;
        variables
            .iter()
            .all(|&variable| self.is_small(variable) && !self.terms.is_boolean(variable))
            .then_some(())?;
        let domains: Vec<Intervals> = variables.iter().map(|&variable| self.domain(variable)).collect();
        let mut rows =
            solutions(self.terms, &variables, &domains, &[(constraint, (1 << variables.len()) - 1)])?;
        let views = variables.iter().map(|&variable| self.view(variable)).enumerate();
        let views: Vec<_> = views.filter(|(_, view)| view.variable.first != 0).collect();
        for (later, (b, b_view)) in views.iter().enumerate() {
            for (a, a_view) in views[..later].iter().filter(|(_, view)| view.values == b_view.values) {
                let words = [a_view, b_view].map(|view| view.variable.first);
                if self.are_grouped(&words) {
                    rows.retain(|row| row[*a] != row[*b]);
                }
            }
        }
        let positions = rows
            .iter()
            .flat_map(|row| views.iter().map(|(at, view)| Some(view.position_of(row[*at])? as u32)));
        let (columns, sizes): (Vec<_>, Vec<_>) =
            views.iter().map(|(_, view)| (view.variable, view.variable.size)).unzip();
        let positions = positions.collect::<Option<Vec<u32>>>().filter(|_| !views.is_empty())?;
        self.post_relation(&columns, Relation::Rows(TupleTable::new(&sizes, &positions)));
        Some(())
    }
}
