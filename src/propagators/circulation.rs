//! What flows into each node flows out again, where an arc carries a multiple of an integer.
//!
//! It keeps one flow within the bounds, and mends it along a shortest path when a bound passes it.
//! If there is no path, the bounds on the arcs round what was reached are the reason. It prunes
//! nothing and ignores the multiples, so it only backs up constraints that say the same.

use crate::engine::{Int, Lit, Outcome, Propagator, State, Store, Subscriptions, Table};

#[derive(Clone, Copy)]
pub struct Pipe {
    pub ends: [u32; 2],
    /// Both small, and the factor positive.
    pub amount: Int,
    pub factor: i64,
}

#[derive(Clone)]
pub struct Circulation {
    pipes: Vec<Pipe>,
    /// By node: twice the number of each of its pipes, plus which end it is.
    touching: Table<u32>,
    /// Backtracking leaves these alone, since it only widens the bounds.
    flows: Vec<i64>,
    /// By node: what flows in, less what flows out.
    excess: Vec<i64>,
    unbalanced: Vec<u32>,
    /// By node: the last search that reached it, and the end of the pipe that it came from.
    reached: Vec<(u64, u32)>,
    search: u64,
    queue: Vec<u32>,
}

impl Circulation {
    /// Node 0 balances if all the others do, so no search passes through it.
    pub fn new(nodes: usize, pipes: Vec<Pipe>) -> Self {
        let ends = pipes.iter().flat_map(|pipe| pipe.ends).zip(0..).map(|(node, end)| (node as usize, end));
        Self {
            touching: Table::new(nodes, ends),
            flows: vec![0; pipes.len()],
            pipes,
            excess: vec![0; nodes],
            unbalanced: Vec::new(),
            reached: vec![(0, 0); nodes],
            search: 0,
            queue: Vec::new(),
        }
    }

    fn node(&self, end: u32) -> usize {
        self.pipes[end as usize / 2].ends[end as usize % 2] as usize
    }

    fn add_flow(&mut self, pipe: usize, more: i64) {
        let [from, to] = self.pipes[pipe].ends;
        self.flows[pipe] += more;
        self.excess[from as usize] -= more;
        self.excess[to as usize] += more;
    }

    /// The bound that keeps a pipe from passing on an excess of this sign from one end, if one does.
    fn block(&self, store: &Store, end: u32, sign: i64) -> Option<Lit> {
        let (Pipe { amount, factor, .. }, flow) =
            (self.pipes[end as usize / 2], self.flows[end as usize / 2]);
        let (low, high) = store.bounds(amount);
        if end.is_multiple_of(2) == (sign > 0) {
            (flow >= factor * high).then(|| amount.at_most(high))
        } else {
            (flow <= factor * low).then(|| amount.at_least(low))
        }
    }

    /// Passes one unit of a node's excess on to a node that can take it.
    fn relieve(&mut self, store: &mut Store, start: u32) -> Outcome {
        let sign = self.excess[start as usize].signum();
        self.search += 1;
        self.reached[start as usize].0 = self.search;
        self.queue.clear();
        self.queue.push(start);
        let mut next = 0;
        while let Some(&node) = self.queue.get(next) {
            if node == 0 || self.excess[node as usize] * sign < 0 {
                let mut node = node as usize;
                while node != start as usize {
                    let end = self.reached[node].1;
                    self.add_flow(end as usize / 2, if end.is_multiple_of(2) { sign } else { -sign });
                    node = self.node(end);
                }
                return Ok(());
            }
            for &end in self.touching.row(node as usize) {
                let other = self.node(end ^ 1);
                if self.reached[other].0 != self.search && self.block(store, end, sign).is_none() {
                    self.reached[other] = (self.search, end);
                    self.queue.push(other as u32);
                }
            }
            next += 1;
        }
        let ends = self.queue.iter().flat_map(|&node| self.touching.row(node as usize));
        let leaving = ends.filter(|&&end| self.reached[self.node(end ^ 1)].0 != self.search);
        let facts: Vec<Lit> = leaving.filter_map(|&end| self.block(store, end, sign)).collect();
        store.infer(Lit::FALSE, facts)
    }
}

impl Propagator for Circulation {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        for (pipe, at) in self.pipes.iter().zip(0..) {
            on.event(Lit::TRUE, at);
            on.int_event(pipe.amount, at);
        }
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        for pipe in events.iter().map(|&pipe| pipe as usize) {
            let (Pipe { ends, amount, factor }, flow) = (self.pipes[pipe], self.flows[pipe]);
            let within = flow.clamp(factor * store.low(amount), factor * store.high(amount));
            if within != flow {
                self.add_flow(pipe, within - flow);
                self.unbalanced.extend(ends);
            }
        }
        while let Some(&node) = self.unbalanced.last() {
            if node == 0 || self.excess[node as usize] == 0 {
                self.unbalanced.pop();
            } else {
                self.relieve(store, node)?;
            }
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let pipe = |_| Pipe {
            ends: [case.random.u32(..4), case.random.u32(..4)],
            amount: case.int(0, 2),
            factor: case.random.i64(1..=2),
        };
        let pipes: Vec<Pipe> = (0..6).map(pipe).collect();
        case.post(Circulation::new(4, pipes.clone()), move |at| {
            let through = |node: u32, end: usize| {
                pipes
                    .iter()
                    .filter(|pipe| pipe.ends[end] == node)
                    .map(|pipe| pipe.factor * at.low(pipe.amount))
                    .sum::<i64>()
            };
            (0..4).all(|node| through(node, 0) == through(node, 1))
        })
    });
}
