//! `connected` and `loop`.

use super::Lowering;
use super::booleans::Lits;
use super::two_factor::unusable_links;
use crate::engine::{Lit, State, Table};
use crate::model::graph::{Graph, Groups};
use crate::model::Term;
use crate::propagators::{Connected, SingleLoop, neighbors};

pub type Link = (Lit, [u32; 2]);

impl Lowering<'_> {
    pub(super) fn links(&mut self, graph: &Graph, terms: &[Term]) -> Vec<Link> {
        terms
            .iter()
            .zip(graph.links())
            .map(|(&term, ends)| (self.lit(term), ends.map(|end| end as u32)))
            .collect()
    }

    pub(super) fn connected(&mut self, term: Term, unless: &[Lit]) {
        let graph = Graph::new(self.terms.data(term));
        let (vertices, links) = self.terms.arguments(term).split_at(graph.vertices);
        let (vertices, links, condition) =
            (self.lits_of(vertices), self.links(&graph, links), !self.any(unless));
        let connected = Connected::new(&mut self.engine, vertices, links, condition);
        self.engine.post(connected);
    }

    /// Requires two of the links at a vertex to be used if it is, and none otherwise.
    pub(super) fn two_or_none(&mut self, links: &[Lit], used: Lit) {
        links.iter().for_each(|&link| self.engine.clause(&[!link, used]));
        self.at_most_of(links, 2, &[]);
        self.at_least_of(links, 2, &[!used]);
    }

    pub(super) fn single_loop(&mut self, term: Term, unless: &[Lit]) {
        let (graph, condition) = (Graph::new(self.terms.data(term)), !self.any(unless));
        let mut links = self.links(&graph, self.terms.arguments(term));
        // Where the condition fails, the rest sees no links at all.
        links.iter_mut().for_each(|(lit, _)| *lit = self.all(&[*lit, condition]));
        self.clause_with(unless, &links.iter().map(|&(lit, _)| lit).collect::<Vec<_>>());
        let beside = neighbors(graph.vertices, &links);
        let visited = self.surely_visited(term, &beside);
        for (vertex, &visited) in visited.iter().enumerate() {
            let here: Lits = beside.row(vertex).iter().map(|&(_, link)| links[link as usize].0).collect();
            if visited && condition == Lit::TRUE {
                continue;
            }
            self.at_most_of(&here, 2, &[]);
            for alone in 0..here.len() {
                self.engine.clause(
                    &here
                        .iter()
                        .enumerate()
                        .map(|(at, &lit)| if at == alone { !lit } else { lit })
                        .collect::<Lits>(),
                );
            }
        }
        if condition == Lit::TRUE && visited.iter().all(|&visited| visited) {
            self.hamiltonian(graph.vertices, &links);
        }
        let single = SingleLoop::new(&mut self.engine, graph.vertices, links);
        self.engine.post(single);
    }

    /// By vertex: whether a constraint of its own says that two of its links are true.
    fn surely_visited(&self, term: Term, beside: &Table<(u32, u32)>) -> Vec<bool> {
        let counts = self.pinned.iter().filter(|&&sum| self.bounds(sum) == (2, 2));
let counts: rustc_hash::FxHashSet<&[Term]> = counts.filter_map(|&sum| self.counted_variables(sum)).collect();
let is_counted = |vertex: usize| {
            let mut here: smallvec::SmallVec<[Term; 8]> = beside
                .row(vertex)
                .iter()
                .map(|&(_, link)| self.terms.arguments(term)[link as usize])
                .collect();
            here.sort_unstable();
            counts.contains(&here[..])
        };
        (0..beside.rows()).map(|vertex| !counts.is_empty() && is_counted(vertex)).collect()
    }

    /// A loop through every vertex is a connected set of links with two at each.
    fn hamiltonian(&mut self, vertices: usize, links: &[Link]) {
        let possible: Vec<Link> =
            links.iter().copied().filter(|&(lit, _)| !self.engine.refutes(lit)).collect();
        let unusable = unusable_links(vertices, &possible);
        possible
            .iter()
            .zip(unusable)
            .filter(|(_, unusable)| *unusable)
            .for_each(|(&(lit, _), _)| self.engine.require(!lit));
        let left = possible
            .iter()
            .filter(|&&(lit, _)| !self.engine.refutes(lit))
            .map(|(_, ends)| ends.map(|end| end as usize));
        let mut groups = Groups::joined_by(vertices, left);
        self.engine.require((0..vertices).all(|vertex| groups.leader(vertex) == 0).into());
    }
}
