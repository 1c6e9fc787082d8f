//! `connected` and `loop`.

use rustc_hash::FxHashMap;

use super::Lowering;
use super::booleans::Lits;
use super::two_factor::unusable_links;
use crate::engine::{Lit, State, Table};
use crate::model::graph::{Graph, Groups};
use crate::model::{Op, Term};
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
        vertices
            .iter()
            .chain(links.iter().map(|(lit, _)| lit))
            .filter(|_| tune!(PCON, 1) > 0.0)
            .for_each(|&lit| self.engine.prefer(lit));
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
        if tune!(FACES, 1) > 0.0 {
            self.color_faces(&graph, &links);
        }
        let single = SingleLoop::new(&mut self.engine, graph.vertices, links);
        self.engine.post(single);
    }

    /// By vertex: whether a constraint of its own says that two of its links are true.
    fn surely_visited(&self, term: Term, beside: &Table<(u32, u32)>) -> Vec<bool> {
        let is_count = |sum: Term| {
            self.terms
                .data(sum)
                .split_first()
                .is_some_and(|(&offset, factors)| offset == 0 && factors.iter().all(|&factor| factor == 1))
        };
        let counts = self
            .pinned
            .iter()
            .filter(|&&sum| self.terms.op(sum) == Op::Linear && self.bounds(sum) == (2, 2) && is_count(sum));
        let counts: rustc_hash::FxHashSet<&[Term]> = counts.map(|&sum| self.terms.arguments(sum)).collect();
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

    /// On a planar grid each face is inside the loop or outside, and the links are where that changes.
    fn color_faces(&mut self, graph: &Graph, links: &[Link]) {
        let cells = graph.extra.as_chunks::<2>().0;
        let corner = |at: usize, pick: fn(i64, i64) -> i64| {
            cells.iter().map(|cell| cell[at]).reduce(pick).unwrap_or(0)
        };
        let (top, left) = (corner(0, i64::min), corner(1, i64::min));
        let side = |low: i64, high: i64| high.abs_diff(low).saturating_add(2);
        let (height, width) = (side(top, corner(0, i64::max)), side(left, corner(1, i64::max)));
        let is_short = |&(_, [a, b]): &Link| {
            (0..2).map(|axis| cells[a as usize][axis].abs_diff(cells[b as usize][axis])).sum::<u64>() == 1
        };
        if cells.is_empty()
            || height.saturating_mul(width) > 16 * cells.len() as u64
            || !links.iter().all(is_short)
        {
            return;
        }
        // Each square is named after its bottom right corner, and there is a ring of them outside.
        let (height, width) = (height as usize, width as usize);
        let mut walls = FxHashMap::default();
        for &(lit, [a, b]) in links.iter().filter(|&&(lit, _)| !self.engine.refutes(lit)) {
            let (first, [row, column]) =
                (cells[a as usize].min(cells[b as usize]), cells[a as usize].max(cells[b as usize]));
            let square = (row - top) as usize * width + (column - left) as usize;
            walls.insert([square, if first[0] == row { square + width } else { square + 1 }], lit);
        }
        let sides = (0..height * width).flat_map(|square| [[square, square + 1], [square, square + width]]);
        let mut faces = Groups::joined_by(
            height * width,
            sides.filter(|pair| pair[1] < height * width && !walls.contains_key(pair)),
        );
        let mut inside = vec![Lit::FALSE; height * width];
        for square in 1..height * width {
            inside[square] = if faces.leader(square) == square {
                self.engine.new_lit()
            } else {
                inside[faces.leader(square)]
            };
            for other in [square - 1, square.wrapping_sub(width)] {
                if let Some(&lit) = walls.get(&[other, square]) {
                    self.require_odd(&[lit, inside[other], inside[square]], false, &[]);
                }
            }
        }
    }
}
