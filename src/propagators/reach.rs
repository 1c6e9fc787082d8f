//! The members of a region are reached from its anchor, through members, within its total weight.
//!
//! The weight that the true members leave over is all that a path may spend on others, so whatever
//! lies farther is no member. While weight is missing, a region with one way out takes it.
//! A run is one search of the candidates. A reason cites only the obstacles that were in the way.

use std::collections::VecDeque;

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions, Table};

const FAR: i64 = i64::MAX / 2;

pub struct Reach {
    /// Whether each candidate is a member, and its positive weight. The anchor comes first.
    members: Vec<(Lit, i64)>,
    /// By candidate: each neighbor, and whether the link to it is there.
    beside: Table<(u32, Lit)>,
    total: i64,
    costs: Vec<i64>,
    distances: Vec<i64>,
    queue: VecDeque<u32>,
}

impl Reach {
    pub fn new(members: Vec<(Lit, i64)>, links: &[(Lit, [u32; 2])], total: i64) -> Self {
        let ends = links.iter().flat_map(|&(lit, [a, b])| [(a as usize, (b, lit)), (b as usize, (a, lit))]);
        let beside = Table::new(members.len(), ends);
        Self { members, beside, total, costs: Vec::new(), distances: Vec::new(), queue: VecDeque::new() }
    }

    /// Sets what entering each candidate costs, and gives how much may be spent.
    fn price(&self, state: &impl State, costs: &mut Vec<i64>) -> i64 {
        let mut budget = self.total;
        costs.clear();
        costs.extend(self.members.iter().map(|&(lit, weight)| match state.truth(lit) {
            Some(true) => {
                budget -= weight;
                0
            }
            Some(false) => FAR,
            None => weight,
        }));
        budget
    }

    /// The cheapest way to each candidate within the budget, not counting the cost of the start.
    fn spread(
        &self,
        state: &impl State,
        (start, budget): (u32, i64),
        costs: &[i64],
        distances: &mut Vec<i64>,
        queue: &mut VecDeque<u32>,
    ) {
        distances.clear();
        distances.resize(costs.len(), FAR);
        distances[start as usize] = 0;
        queue.push_back(start);
        while let Some(from) = queue.pop_front() {
            for &(to, link) in self.beside.row(from as usize) {
                let (cost, so_far) = (costs[to as usize], distances[from as usize]);
                if so_far + cost < distances[to as usize].min(budget + 1) && !state.refutes(link) {
                    distances[to as usize] = so_far + cost;
                    if cost == 0 { queue.push_front(to) } else { queue.push_back(to) }
                }
            }
        }
    }

    /// The steps out of the part that is reached for nothing.
    fn exits(&self) -> impl Iterator<Item = (u32, Lit)> {
        let inside = (0..self.members.len()).filter(|&at| self.distances[at] == 0);
        inside.flat_map(|at| self.beside.row(at)).copied().filter(|&(to, _)| self.distances[to as usize] != 0)
    }
}

impl Propagator for Reach {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        self.members.iter().for_each(|&(lit, _)| on.change(lit));
        for from in 0..self.members.len() {
            self.beside
                .row(from)
                .iter()
                .filter(|&&(to, _)| from < to as usize)
                .for_each(|&(_, link)| on.change(!link));
        }
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (mut costs, mut distances, mut queue) = (
            std::mem::take(&mut self.costs),
            std::mem::take(&mut self.distances),
            std::mem::take(&mut self.queue),
        );
        let budget = self.price(store, &mut costs);
        self.spread(store, (0, budget), &costs, &mut distances, &mut queue);
        (self.costs, self.distances, self.queue) = (costs, distances, queue);
        let too_far =
            || (0..self.members.len()).filter(|&at| self.distances[at] == FAR && self.costs[at] != FAR);
        // Too much weight is for the sum over the members to refuse.
        if budget < 0 {
            return Ok(());
        }
        if too_far().next().is_some() {
            return too_far().try_for_each(|at| store.enforce(!self.members[at].0, at as u32));
        }
        let is_open = |state: &[u64], (to, link): (u32, Lit)| {
            !state.refutes(self.members[to as usize].0) && !state.refutes(link)
        };
        let mut open = self.exits().filter(|&exit| is_open(store.words(), exit));
        if let Some((only, _)) =
            open.next().filter(|&(only, _)| budget > 0 && open.all(|(other, _)| other == only))
        {
            store.enforce_because(self.members[only as usize].0, |now, facts| {
                for (to, link) in self.exits().filter(|&(to, _)| to != only) {
                    facts.push(if now.refutes(self.members[to as usize].0) {
                        !self.members[to as usize].0
                    } else {
                        !link
                    });
                }
            })?;
        }
        Ok(())
    }

    fn explain(&self, past: &Past, _: Lit, target: u32, facts: &mut Vec<Lit>) {
        let ([mut costs, mut open_costs, mut from_anchor, mut to_target], mut queue) =
            ([const { Vec::new() }; 4], VecDeque::new());
        let (mut budget, whole) = (self.price(past, &mut costs), self.price(&past.root(), &mut open_costs));
        // If the target is too far even with all the weight to spend, the members need not be cited.
        let plain: Vec<i64> = costs
            .iter()
            .zip(&open_costs)
            .map(|(&cost, &open)| if cost == FAR { FAR } else { open })
            .collect();
        self.spread(past, (0, whole), &plain, &mut from_anchor, &mut queue);
        if from_anchor[target as usize] == FAR {
            budget = whole;
        } else {
            self.spread(past, (0, budget), &costs, &mut from_anchor, &mut queue);
            for at in (0..costs.len()).filter(|&at| costs[at] == 0) {
                open_costs[at] = 0;
                facts.extend((at != target as usize).then_some(self.members[at].0));
            }
        }
        let entry = open_costs[target as usize];
        self.spread(&past.root(), (target, budget), &open_costs, &mut to_target, &mut queue);
        for from in (0..costs.len()).filter(|&from| from_anchor[from] != FAR) {
            for &(to, link) in self.beside.row(from).iter().filter(|&&(to, _)| to_target[to as usize] != FAR)
            {
                if from_anchor[from] + to_target[to as usize] + entry <= budget {
                    let member = self.members[to as usize].0;
                    facts.extend(if past.refutes(member) {
                        Some(!member)
                    } else {
                        past.refutes(link).then_some(!link)
                    });
                }
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use super::Linear;
    use crate::model::graph::Graph;
    crate::engine::harness::check(|case| {
        let members: Vec<_> = (0..8)
            .map(|at| (if at == 0 { Lit::TRUE } else { case.variable(2).is(1) }, case.random.i64(1..3)))
            .collect();
        let ends: Vec<_> = (0..13).map(|at| [at % 8, case.random.u32(..8)]).collect();
        let links: Vec<_> = ends
            .iter()
            .enumerate()
            .map(|(at, &ends)| (if at < 3 { case.variable(2).is(1) } else { Lit::TRUE }, ends))
            .collect();
        let (total, weight) = (case.random.i64(2..8), members.iter().map(|&(_, weight)| weight).sum::<i64>());
        for (negated, bound) in [(false, total), (true, weight - total)] {
            let lits =
                members.iter().map(|&(lit, weight)| (weight, if negated { !lit } else { lit })).collect();
            let sum = Linear::new(&mut case.engine, lits, Vec::new(), bound.into(), Lit::TRUE);
            case.engine.post(sum);
        }
        let data = Graph::encode(8, &ends, &[]);
        case.post(Reach::new(members.clone(), &links, total), move |at| {
            let inside: Vec<i64> = members.iter().map(|&(lit, _)| at.holds(lit).into()).collect();
            let links: Vec<i64> = links.iter().map(|&(lit, _)| at.holds(lit).into()).collect();
            members.iter().zip(&inside).map(|((_, weight), inside)| weight * inside).sum::<i64>() == total
                && Graph::new(&data).is_connected(&inside, &links)
        })
    });
}
