//! What lies near a rule: the other rules, in the order that shared variables reach them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::engine::Table;
use crate::lower::{conjuncts, variables_under};
use crate::model::graph::Graph;
use crate::model::{Op, Term, Terms};

pub struct Vicinity {
    /// The variables of each rule, and then of each vertex in a rule about a graph.
    groups: Vec<Vec<Term>>,
    rules: usize,
    /// By term.
    groups_of: Table<u32>,
}

impl Vicinity {
    pub fn new(terms: &Terms, rules: &[Term], scopes: &[Vec<Term>]) -> Self {
        let mut groups = scopes.to_vec();
        for part in conjuncts(terms, rules) {
            if matches!(terms.op(part), Op::Loop | Op::Connected) {
                let (graph, arguments) = (Graph::new(terms.data(part)), terms.arguments(part));
                let (vertices, links) = arguments.split_at(arguments.len() - graph.links().len());
                let mut around = vec![Vec::new(); graph.vertices];
                for ([a, b], link) in graph.links().zip(links) {
                    for (end, other) in [(a, b), (b, a)] {
                        around[end].extend([link].into_iter().chain(vertices.get(other)));
                    }
                }
                groups.extend(around.into_iter().map(|near| variables_under(terms, near)));
            }
        }
        let members =
            groups.iter().zip(0..).flat_map(|(group, at)| group.iter().map(move |term| (term.index(), at)));
        Self { groups_of: Table::new(terms.count(), members), groups, rules: rules.len() }
    }

    /// To cross a rule costs as much as it has variables.
    pub fn nearest_first(&self, center: usize) -> Vec<usize> {
        let mut found = vec![center];
        let (mut is_reached, mut is_passed) =
            (vec![false; self.groups.len()], vec![false; self.groups_of.rows()]);
        let mut crossings = BinaryHeap::from([Reverse((0, center))]);
        is_reached[center] = true;
        while let Some(Reverse((distance, crossed))) = crossings.pop() {
            for &variable in &self.groups[crossed] {
                if std::mem::replace(&mut is_passed[variable.index()], true) {
                    continue;
                }
                for group in self.groups_of.row(variable.index()).iter().map(|&group| group as usize) {
                    if !std::mem::replace(&mut is_reached[group], true) {
                        found.extend((group < self.rules).then_some(group));
                        crossings.push(Reverse((distance + self.groups[group].len(), group)));
                    }
                }
            }
        }
        found
    }
}
