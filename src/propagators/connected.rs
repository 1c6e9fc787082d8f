//! `condition implies connected(vertices, links)`: the true vertices hang together by true links.
//!
//! Once a vertex is true, every vertex that could still be is kept reachable from it. When a vertex
//! or a link goes, a search spreads from all its ends at once and stops as soon as they meet, which
//! is mostly within a few steps. If they do not, it has found the smaller side of a cut. One side
//! must then be empty, and the boundary of the smaller is the reason.

use smallvec::SmallVec;

use crate::engine::{Builder, Cell, Conflict, Lit, Outcome, Propagator, State, Store, Subscriptions, Table};

// The low bits of an event say what happened.
const VERTEX_TRUE: u32 = 0;
const VERTEX_FALSE: u32 = 1;
const LINK_FALSE: u32 = 2;

#[derive(Clone)]
pub struct Connected {
    vertices: Vec<Lit>,
    links: Vec<(Lit, [u32; 2])>,
    /// By vertex: each neighbor, and the link to it.
    beside: Table<(u32, u32)>,
    condition: Lit,
    /// The vertices known to be true, oldest first, as older ones make better reasons.
    witnesses: Vec<u32>,
    witness_count: Cell,
    /// Whether every vertex that is not gone is reachable from the first witness.
    in_one_piece: Cell,
    /// 1 for each vertex, then each link, whose loss has been dealt with.
    gone: Cell,
    /// By vertex: the search that last reached it, and from which source.
    reached: Vec<(u64, u32)>,
    search: u64,
    queue: Vec<u32>,
    side: Vec<u32>,
    boundary: Vec<Lit>,
}

impl Connected {
    pub fn new(
        engine: &mut Builder,
        vertices: Vec<Lit>,
        links: Vec<(Lit, [u32; 2])>,
        condition: Lit,
    ) -> Self {
        Self {
            beside: super::neighbors(vertices.len(), &links),
            condition,
            witnesses: Vec::new(),
            witness_count: engine.new_cells([0]),
            in_one_piece: engine.new_cells([0]),
            gone: engine.new_cells(std::iter::repeat_n(0, vertices.len() + links.len())),
            reached: vec![(0, 0); vertices.len()],
            search: 0,
            queue: Vec::new(),
            side: Vec::new(),
            boundary: Vec::new(),
            vertices,
            links,
        }
    }

    #[inline]
    fn is_gone(&self, store: &Store, element: usize) -> bool {
        store.cell(self.gone.at(element)) != 0
    }

    #[inline]
    fn is_open(&self, store: &Store, (to, link): (u32, u32)) -> bool {
        !self.is_gone(store, to as usize) && !self.is_gone(store, self.vertices.len() + link as usize)
    }

    /// The vertex or link of an event that is a loss.
    fn element(&self, event: u32) -> usize {
        event as usize / 4 + if event % 4 == LINK_FALSE { self.vertices.len() } else { 0 }
    }

    /// Spreads from the sources until at most `unfinished` of their groups are still growing.
    /// Each group that stops growing is one side of a cut.
    fn spread(&mut self, store: &mut Store, sources: &[u32], unfinished: usize) -> Outcome {
        self.search += 1;
        self.queue.clear();
        // By source: the source that leads its group, and how many of the group are in the queue.
        let mut groups = SmallVec::<[(u32, u32); 8]>::new();
        for &source in sources {
            if self.reached[source as usize].0 != self.search {
                self.reached[source as usize] = (self.search, groups.len() as u32);
                groups.push((groups.len() as u32, 1));
                self.queue.push(source);
            }
        }
        let (mut growing, mut head, groups) = (groups.len(), 0, &mut groups[..]);
        while growing > unfinished {
            let vertex = self.queue[head] as usize;
            let leader = groups[self.reached[vertex].1 as usize].0;
            head += 1;
            for &step in self.beside.row(vertex) {
                if !self.is_open(store, step) {
                    continue;
                }
                let (search, source) = self.reached[step.0 as usize];
                if search != self.search {
                    self.reached[step.0 as usize] = (self.search, leader);
                    self.queue.push(step.0);
                    groups[leader as usize].1 += 1;
                } else if groups[source as usize].0 != leader {
                    let other = groups[source as usize].0;
                    groups[leader as usize].1 += groups[other as usize].1;
                    groups.iter_mut().filter(|group| group.0 == other).for_each(|group| group.0 = leader);
                    growing -= 1;
                }
            }
            groups[leader as usize].1 -= 1;
            if groups[leader as usize].1 == 0 && growing > unfinished {
                growing -= 1;
                let current = self.search;
                let in_side =
                    |&(search, source): &(u64, u32)| search == current && groups[source as usize].0 == leader;
                self.side.clear();
                self.side
                    .extend(self.queue.iter().filter(|&&vertex| in_side(&self.reached[vertex as usize])));
                if self.cut(store, in_side)? {
                    break;
                }
            }
        }
        Ok(())
    }

    /// Empties one side of the cut around `self.side`. Returns whether that side is the one kept.
    fn cut(&mut self, store: &mut Store, in_side: impl Fn(&(u64, u32)) -> bool) -> Result<bool, Conflict> {
        let inside = |vertex: u32| in_side(&self.reached[vertex as usize]);
        let mut boundary = std::mem::take(&mut self.boundary);
        boundary.clear();
        for &vertex in self.side.iter().filter(|_| store.explaining()) {
            for &(to, link) in self.beside.row(vertex as usize).iter().filter(|&&(to, _)| !inside(to)) {
                let link = self.links[link as usize].0;
                boundary.push(if store.refutes(link) { !link } else { !self.vertices[to as usize] });
            }
        }
        let kept = inside(self.witnesses[0]);
        boundary.push(self.vertices[self.witnesses[0] as usize]);
        let clashes = kept || self.side.iter().any(|&vertex| store.holds(self.vertices[vertex as usize]));
        if let Some(&other) =
            self.witnesses.iter().filter(|_| clashes).find(|&&vertex| inside(vertex) != kept)
        {
            store.infer(!self.condition, boundary.iter().copied().chain([self.vertices[other as usize]]))?;
        } else if store.holds(self.condition) {
            boundary.push(self.condition);
            let others: Vec<u32> = if kept {
                (0..self.vertices.len() as u32).filter(|&vertex| !inside(vertex)).collect()
            } else {
                Vec::new()
            };
            let doomed = if kept { &others } else { &self.side };
            store.infer_all(doomed.iter().map(|&vertex| !self.vertices[vertex as usize]), &boundary)?;
            for &vertex in doomed {
                if !self.is_gone(store, vertex as usize) {
                    store.set_cell(self.gone.at(vertex as usize), 1);
                }
            }
        }
        self.boundary = boundary;
        Ok(kept)
    }
}

impl Propagator for Connected {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        on.truth(self.condition);
        for (&lit, vertex) in self.vertices.iter().zip(0..) {
            on.event(lit, 4 * vertex + VERTEX_TRUE);
            on.event(!lit, 4 * vertex + VERTEX_FALSE);
        }
        self.links.iter().zip(0..).for_each(|(&(lit, _), link)| on.event(!lit, 4 * link + LINK_FALSE));
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        if store.refutes(self.condition) {
            return Ok(());
        }
        let known = store.cell(self.witness_count) as usize;
        self.witnesses.truncate(known);
        self.witnesses.extend(events.iter().filter(|&event| event % 4 == VERTEX_TRUE).map(|event| event / 4));
        store.set_cell(self.witness_count, self.witnesses.len() as i64);
        let losses = events.iter().copied().filter(|event| event % 4 != VERTEX_TRUE);
        // One search of the whole graph is cheaper than very many small ones.
        if store.cell(self.in_one_piece) == 0
            || 4 * (events.len() + known - self.witnesses.len()) > self.vertices.len()
        {
            losses.for_each(|event| store.set_cell(self.gone.at(self.element(event)), 1));
            let Some(&first) = self.witnesses.first() else { return Ok(()) };
            store.set_cell(self.in_one_piece, store.holds(self.condition).into());
            return self.spread(store, &[first], 0);
        }
        for event in losses {
            let element = self.element(event);
            if self.is_gone(store, element) {
                continue;
            }
            store.set_cell(self.gone.at(element), 1);
            let ends: SmallVec<[u32; 8]> = match element.checked_sub(self.vertices.len()) {
                Some(link) => {
                    self.links[link].1.into_iter().filter(|&end| !self.is_gone(store, end as usize)).collect()
                }
                None => self
                    .beside
                    .row(element)
                    .iter()
                    .filter(|&&step| self.is_open(store, step))
                    .map(|&(to, _)| to)
                    .collect(),
            };
            if ends.len() > 1 {
                self.spread(store, &ends, 1)?;
            }
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::model::graph::Graph;
    crate::engine::harness::check(|case| {
        let (count, condition) = (case.random.usize(2..11), case.condition());
        let vertices: Vec<_> = (0..count).map(|_| case.lit()).collect();
        let ends: Vec<_> =
            (0..2 * count).map(|_| [(); 2].map(|()| case.random.u32(..count as u32))).collect();
        let links: Vec<_> = ends
            .iter()
            .enumerate()
            .map(|(at, &ends)| (if at < 3 { case.lit() } else { Lit::TRUE }, ends))
            .collect();
        let (connected, data) = (
            Connected::new(&mut case.engine, vertices.clone(), links.clone(), condition),
            Graph::encode(count, &ends, &[]),
        );
        case.post(connected, move |at| {
            let vertices: Vec<i64> = vertices.iter().map(|&lit| at.holds(lit).into()).collect();
            let links: Vec<i64> = links.iter().map(|&(lit, _)| at.holds(lit).into()).collect();
            !at.holds(condition) || Graph::new(&data).is_connected(&vertices, &links)
        })
    });
}
