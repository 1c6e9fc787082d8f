//! Parts of a graph that a loop can no longer get into and out of.
//!
//! Path ends alone would show that only after trying every way to draw the part. A look costs
//! O(links), so it is taken now and then, and more often while it finds something.

use crate::engine::{Lit, Outcome, State, Store, Table};

#[derive(Clone, Default)]
pub struct LoopCuts {
    /// The links to be drawn between two looks, and those drawn since the last.
    interval: usize,
    drawn: usize,
    /// By vertex: the number of its part, or 0.
    parts: Vec<u32>,
    members: Vec<u32>,
}

/// Links with their ends, and by vertex each neighbor and the link to it.
type Graph<'a> = (&'a [(Lit, [u32; 2])], &'a Table<(u32, u32)>);

impl LoopCuts {
    /// Whether to look, now that so many more links are drawn.
    pub fn is_due(&mut self, more: usize, links: usize) -> bool {
        self.drawn += more;
        self.drawn > if self.interval == 0 { links / 2 } else { self.interval }
    }

    /// `drawn` is the true links, oldest first.
    pub fn look(&mut self, store: &mut Store, graph: Graph, drawn: &[u32]) -> Outcome {
        let (links, drawn_since) = (graph.0.len(), std::mem::take(&mut self.drawn));
        let facts = self.odd_part(store, graph, drawn).or_else(|| self.stranded_part(store, graph, drawn));
        let interval = if facts.is_some() { drawn_since / 4 } else { drawn_since + drawn_since / 4 };
        self.interval = interval.clamp(1 + links / 16, 1 + 2 * links);
        facts.map_or(Ok(()), |facts| store.infer(Lit::FALSE, facts))
    }

    /// Numbers the vertices without a number that a vertex reaches, and leaves them in `members`.
    fn gather(&mut self, (links, beside): Graph, start: u32, part: u32, is_way: impl Fn(Lit) -> bool) {
        self.members.clear();
        self.members.push(start);
        self.parts[start as usize] = part;
        let mut next = 0;
        while let Some(&vertex) = self.members.get(next) {
            for &(to, link) in beside.row(vertex as usize) {
                if self.parts[to as usize] == 0 && is_way(links[link as usize].0) {
                    self.parts[to as usize] = part;
                    self.members.push(to);
                }
            }
            next += 1;
        }
    }

    /// The links out of the last part gathered.
    fn border<'a>(&'a self, (links, beside): Graph<'a>) -> impl Iterator<Item = Lit> + 'a {
        let steps = self.members.iter().flat_map(|&vertex| beside.row(vertex as usize));
        let own = self.parts[self.members[0] as usize];
        steps.filter(move |&&(to, _)| self.parts[to as usize] != own).map(|&(_, link)| links[link as usize].0)
    }

    /// A loop crosses any border an even number of times.
    fn odd_part(&mut self, store: &Store, graph: Graph, drawn: &[u32]) -> Option<Vec<Lit>> {
        self.parts.clear();
        self.parts.resize(graph.1.rows(), 0);
        let (is_open, mut best) = (|lit: Lit| store.truth(lit).is_none(), None::<Vec<Lit>>);
        for vertex in drawn.iter().flat_map(|&link| graph.0[link as usize].1) {
            let mut steps = graph.1.row(vertex as usize).iter();
            if self.parts[vertex as usize] != 0 || !steps.any(|&(_, link)| is_open(graph.0[link as usize].0))
            {
                continue;
            }
            self.gather(graph, vertex, vertex + 1, is_open);
            if self.border(graph).filter(|&lit| store.holds(lit)).count() % 2 == 1 {
                let facts = self.border(graph).map(|lit| if store.holds(lit) { lit } else { !lit });
                best = best.into_iter().chain([facts.collect()]).min_by_key(Vec::len);
            }
        }
        best
    }

    /// A loop has a way between any two of its links.
    fn stranded_part(&mut self, store: &Store, graph: Graph, drawn: &[u32]) -> Option<Vec<Lit>> {
        let (mut drawn, is_possible) =
            (drawn.iter().map(|&link| graph.0[link as usize]), |lit| !store.refutes(lit));
        let (first, [start, _]) = drawn.next()?;
        self.parts.fill(0);
        self.gather(graph, start, 1, is_possible);
        let (other, [far, _]) = drawn.find(|(_, [end, _])| self.parts[*end as usize] == 0)?;
        // What borders only on the stranded part counts as within it, so that fewer links are cited.
        self.parts.fill(0);
        self.gather(graph, far, 1, is_possible);
        self.gather(graph, start, 2, |_| true);
        Some(self.border(graph).map(|lit| !lit).chain([first, other]).collect())
    }
}
