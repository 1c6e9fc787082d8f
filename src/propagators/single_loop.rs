//! The true links, at most two at a vertex, form no cycle unless it holds them all.
//!
//! Each end of a path knows the other end, so a new link is dealt with in O(1): it joins two paths,
//! and the link that would close the result goes. The reason is the path and one link outside it.

use super::loop_cuts::LoopCuts;
use crate::engine::{Builder, Cell, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, Table};

#[derive(Clone)]
pub struct SingleLoop {
    links: Vec<(Lit, [u32; 2])>,
    /// By vertex: each neighbor, and the link to it.
    beside: Table<(u32, u32)>,
    /// By vertex: the links attached so far, in order.
    attached: Vec<[u32; 2]>,
    /// The true links, oldest first.
    drawn: Vec<u32>,
    drawn_count: Cell,
    /// By vertex: a packed [`End`].
    ends: Cell,
    /// The link that would close the only path, or -1. It must go once there is another path.
    spared: Cell,
    cuts: LoopCuts,
}

#[derive(Clone, Copy)]
struct End {
    degree: u32,
    /// The other end of the path and its links, if this is an end.
    other: u32,
    length: u32,
}

impl SingleLoop {
    pub fn new(engine: &mut Builder, vertices: usize, links: Vec<(Lit, [u32; 2])>) -> Self {
        Self {
            beside: super::neighbors(vertices, &links),
            attached: vec![[0; 2]; vertices],
            drawn: Vec::new(),
            drawn_count: engine.new_cells([0]),
            ends: engine.new_cells((0..vertices as i64).map(|vertex| vertex << 2)),
            spared: engine.new_cells([-1]),
            cuts: LoopCuts::default(),
            links,
        }
    }

    fn end(&self, store: &Store, vertex: u32) -> End {
        let packed = store.cell(self.ends.at(vertex as usize));
        End { degree: packed as u32 & 3, other: packed as u32 >> 2, length: (packed >> 32) as u32 }
    }

    fn set_end(&self, store: &mut Store, vertex: u32, End { degree, other, length }: End) {
        store.set_cell(
            self.ends.at(vertex as usize),
            i64::from(length) << 32 | i64::from(other << 2 | degree),
        );
    }

    /// The links of the path that a link closes, from one of its ends to the other.
    fn path(&self, closing: u32) -> impl Iterator<Item = u32> {
        let [mut vertex, goal] = self.links[closing as usize].1;
        let mut link = closing;
        std::iter::from_fn(move || {
            (vertex != goal).then(|| {
                let [first, second] = self.attached[vertex as usize];
                link = if first == link { second } else { first };
                let [a, b] = self.links[link as usize].1;
                vertex ^= a ^ b;
                link
            })
        })
    }

    /// Removes a link that closes a path, if another is drawn.
    fn keep_open(&self, store: &mut Store, closing: u32) -> Outcome {
        let (lit, [a, b]) = self.links[closing as usize];
        let End { degree, other, length } = self.end(store, a);
        if (degree, other) != (1, b) {
            Ok(())
        } else if self.drawn.len() > length as usize + usize::from(store.holds(lit)) {
            store.enforce(!lit, closing)
        } else {
            store.set_cell(self.spared, closing.into());
            Ok(())
        }
    }

    /// The path that a link closes is the loop, so no other link is drawn.
    fn close(&self, store: &mut Store, closing: u32, length: u32) -> Outcome {
        if self.drawn.len() > length as usize + 1 {
            return store.enforce(!self.links[closing as usize].0, closing);
        }
        let mut on_loop = vec![false; self.links.len()];
        let cycle = self.path(closing).chain([closing]).inspect(|&link| on_loop[link as usize] = true);
        let facts: Vec<Lit> = cycle.map(|link| self.links[link as usize].0).collect();
        store.infer_all(
            self.links.iter().zip(on_loop).filter(|(_, on_loop)| !on_loop).map(|(&(lit, _), _)| !lit),
            &facts,
        )
    }
}

impl Propagator for SingleLoop {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.links.iter().zip(0..).for_each(|(&(lit, _), link)| on.event(lit, link));
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        self.drawn.truncate(store.cell(self.drawn_count) as usize);
        self.drawn.extend_from_slice(events);
        store.set_cell(self.drawn_count, self.drawn.len() as i64);
        for &link in events {
            let [a, b] = self.links[link as usize].1;
            let (from, to) = (self.end(store, a), self.end(store, b));
            // A third link at a vertex is for the constraint on degrees to refuse.
            if from.degree == 2 || to.degree == 2 {
                continue;
            }
            for (vertex, end) in [(a, from), (b, to)] {
                self.attached[vertex as usize][end.degree as usize] = link;
                self.set_end(store, vertex, End { degree: end.degree + 1, ..end });
            }
            if from.other == b {
                return self.close(store, link, from.length);
            }
            let length = from.length + to.length + 1;
            self.set_end(store, from.other, End { degree: 1, other: to.other, length });
            self.set_end(store, to.other, End { degree: 1, other: from.other, length });
            if let Some(&(_, closing)) =
                self.beside.row(from.other as usize).iter().find(|&&(other, _)| other == to.other)
                && closing != link
            {
                self.keep_open(store, closing)?;
            }
        }
        if store.explaining() && self.cuts.is_due(events.len(), self.links.len()) {
            self.cuts.look(store, (&self.links, &self.beside), &self.drawn)?;
        }
        let Ok(spared) = u32::try_from(store.cell(self.spared)) else { return Ok(()) };
        store.set_cell(self.spared, -1);
        self.keep_open(store, spared)
    }

    fn explain(&self, _: &Past, _: Lit, closing: u32, facts: &mut Vec<Lit>) {
        let mut path: Vec<u32> = self.path(closing).collect();
        path.sort_unstable();
        let outside = self.drawn.iter().find(|&&link| link != closing && path.binary_search(&link).is_err());
        facts.extend(path.iter().chain(outside).map(|&link| self.links[link as usize].0));
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::model::graph::Graph;
    crate::engine::harness::check(|case| {
        let mut ends: Vec<[u32; 2]> = (0..7).flat_map(|b| (0..b).map(move |a| [a, b])).collect();
        case.random.shuffle(&mut ends);
        ends.retain(|&[a, b]| b - a < 3);
        let links: Vec<_> = ends.iter().map(|&ends| (case.variable(2).is(1), ends)).collect();
        for vertex in 0..7 {
            let here: Vec<Lit> =
                links.iter().filter(|(_, ends)| ends.contains(&vertex)).map(|&(lit, _)| lit).collect();
            for drawn in (0..1u32 << here.len()).filter(|drawn| !matches!(drawn.count_ones(), 0 | 2)) {
                case.engine.clause(
                    &here
                        .iter()
                        .zip(0..)
                        .map(|(&lit, at)| if drawn >> at & 1 == 1 { !lit } else { lit })
                        .collect::<Vec<_>>(),
                );
            }
        }
        case.engine.clause(&links.iter().map(|&(lit, _)| lit).collect::<Vec<_>>());
        let (single, data) =
            (SingleLoop::new(&mut case.engine, 7, links.clone()), Graph::encode(7, &ends, &[]));
        case.post(single, move |at| {
            Graph::new(&data)
                .tour(&links.iter().map(|&(lit, _)| at.holds(lit).into()).collect::<Vec<_>>())
                .is_some()
        })
    });
}
