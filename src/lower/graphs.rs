//! `connected` and `loop`.

use super::Lowering;
use crate::engine::Lit;
use crate::model::Term;
use crate::model::graph::Graph;
use crate::propagators::Connected;

impl Lowering<'_> {
    pub(super) fn connected(&mut self, term: Term, unless: &[Lit]) {
        let graph = Graph::new(self.terms.data(term));
        let mut vertices = self.lits_of(self.terms.arguments(term));
        let links = vertices
            .split_off(graph.vertices)
            .into_iter()
            .zip(graph.links().map(|ends| ends.map(|end| end as u32)));
        let condition = !self.any(unless);
        let connected = Connected::new(&mut self.engine, vertices, links.collect(), condition);
        self.engine.post(connected);
    }

    /// Requires two of the links at a vertex to be used if it is, and none otherwise.
    pub(super) fn two_or_none(&mut self, links: &[Lit], used: Lit, unless: &[Lit]) {
        links.iter().for_each(|&link| self.clause_with(unless, &[!link, used]));
        self.at_most_of(links, 2, unless);
        self.at_least_of(links, 2, &[unless, &[!used]].concat());
    }
}
