//! The members of a region are reached from its anchor, through members, within its total weight.
//!
//! The weight that the true members leave over is all that may be spent on others, so whatever lies
//! farther is no member. A member not yet joined to the anchor takes its share of that first, and
//! forces the places that every path to it must pass. While weight is missing, a region with one
//! way out takes it. A run is a few searches of the candidates that are left.

use std::collections::VecDeque;

use crate::engine::{Builder, Cell, Lit, Outcome, Past, Propagator, State, Store, Subscriptions, Table};

const FAR: i32 = i32::MAX / 4;
/// The hint of an inference that involves a member not yet joined. Any other is a candidate too far away.
const DETACHED: u32 = u32::MAX;

#[derive(Clone)]
pub struct Reach {
    map: Map,
    /// The candidates, those that may still be members first.
    live: Vec<u32>,
    live_count: Cell,
    costs: Vec<i32>,
    from_anchor: Search,
    from_member: Search,
}

#[derive(Clone)]
struct Map {
    /// Whether each candidate is a member, and its positive weight. The anchor comes first.
    members: Vec<(Lit, i32)>,
    /// By candidate: each neighbor, and whether the link to it is there.
    beside: Table<(u32, Lit)>,
    total: i32,
}

/// The cheapest ways to the candidates, each with its own cost.
#[derive(Clone)]
struct Search {
    distances: Vec<i32>,
    reached: Vec<u32>,
    queue: VecDeque<u32>,
}

impl Search {
    fn new(candidates: usize) -> Self {
        Self { distances: vec![FAR; candidates], reached: Vec::new(), queue: VecDeque::new() }
    }

    fn from(&mut self, start: u32) -> &mut Self {
        self.reached.drain(..).for_each(|at| self.distances[at as usize] = FAR);
        self.distances[start as usize] = 0;
        self.reached.push(start);
        self.queue.push_back(start);
        self
    }

    fn spread(&mut self, map: &Map, state: &impl State, costs: &[i32], budget: i32) {
        while let Some(from) = self.queue.pop_front() {
            let so_far = self.distances[from as usize];
            for &(to, link) in map.beside.row(from as usize) {
                let (cost, known) = (costs[to as usize], self.distances[to as usize]);
                if so_far + cost < known.min(budget + 1) && (link == Lit::TRUE || !state.refutes(link)) {
                    self.distances[to as usize] = so_far + cost;
                    self.reached.extend((known == FAR).then_some(to));
                    if cost == 0 { self.queue.push_front(to) } else { self.queue.push_back(to) }
                }
            }
        }
    }
}

impl Map {
    /// What entering a candidate costs.
    #[inline]
    fn cost(&self, state: &impl State, at: usize) -> i32 {
        let (lit, weight) = self.members[at];
        state.truth(lit).map_or(weight, |is_member| if is_member { 0 } else { FAR })
    }

    /// The costs of all the candidates, and how much may be spent.
    fn prices(&self, state: &impl State, is_possible: impl Fn(usize) -> bool) -> (Vec<i32>, i32) {
        let costs: Vec<i32> = (0..self.members.len())
            .map(|at| if is_possible(at) { self.cost(state, at) } else { FAR })
            .collect();
        let spent: i32 = costs
            .iter()
            .zip(&self.members)
            .map(|(&cost, &(_, weight))| if cost == 0 { weight } else { 0 })
            .sum();
        (costs, self.total - spent)
    }

    /// The fact that blocks a step, if one does.
    #[inline]
    fn obstacle(&self, state: &(impl State + ?Sized), (to, link): (u32, Lit)) -> Option<Lit> {
        [self.members[to as usize].0, link].into_iter().find(|&lit| state.refutes(lit)).map(|lit| !lit)
    }
}

impl Reach {
    pub const HEAVIEST: i64 = 1 << 28;

    /// The total times the number of candidates may be at most [`Self::HEAVIEST`].
    pub fn new(
        engine: &mut Builder,
        members: Vec<(Lit, i64)>,
        links: &[(Lit, [u32; 2])],
        total: i64,
    ) -> Self {
        let (count, ends) = (
            members.len(),
            links.iter().flat_map(|&(lit, [a, b])| [(a as usize, (b, lit)), (b as usize, (a, lit))]),
        );
        let members = members.into_iter().map(|(lit, weight)| (lit, weight as i32)).collect();
        Self {
            map: Map { members, beside: Table::new(count, ends), total: total as i32 },
            live: (0..count as u32).collect(),
            live_count: engine.new_cells([count as i64]),
            costs: vec![FAR; count],
            from_anchor: Search::new(count),
            from_member: Search::new(count),
        }
    }

    /// Brings the costs up to date. Gives how many candidates are left, and how much may be spent.
    fn update(&mut self, store: &mut Store) -> (usize, i32) {
        let (mut count, mut budget) = (store.cell(self.live_count) as usize, self.map.total);
        for place in (0..count).rev() {
            let at = self.live[place] as usize;
            self.costs[at] = self.map.cost(store, at);
            budget -= if self.costs[at] == 0 { self.map.members[at].1 } else { 0 };
            if self.costs[at] == FAR {
                count -= 1;
                self.live.swap(place, count);
            }
        }
        store.set_cell(self.live_count, count as i64);
        (count, budget)
    }

    /// Reasons from the cheapest tree that holds the anchor, a detached member and one more candidate.
    fn join(&mut self, store: &mut Store, member: u32, budget: i32) -> Outcome {
        let Self { map, costs, from_anchor, from_member, .. } = self;
        from_member.from(member).spread(map, store, costs, budget);
        // By distance from the anchor: how many places on a path to the member lie there, and one of them.
        let mut layers = smallvec::SmallVec::<[(u32, u32); 32]>::from_elem(
            (0, 0),
            from_anchor.distances[member as usize] as usize + 1,
        );
        let mut is_uniform = true;
        for &at in &from_member.reached {
            let (cost, distance) = (costs[at as usize], from_anchor.distances[at as usize]);
            let through = &mut from_member.distances[at as usize];
            *through = (*through + distance - cost).min(budget + 1);
            if *through <= budget {
                from_member.queue.push_back(at);
                is_uniform &= cost <= 1;
                layers
                    .get_mut(distance as usize)
                    .into_iter()
                    .filter(|_| cost > 0)
                    .for_each(|layer| *layer = (layer.0 + 1, at));
            }
        }
        from_member.spread(map, store, costs, budget);
        for &at in from_anchor.reached.iter().filter(|&&at| from_member.distances[at as usize] > budget) {
            store.enforce(!map.members[at as usize].0, DETACHED)?;
        }
        layers
            .iter()
            .filter(|&&(count, _)| is_uniform && count == 1)
            .try_for_each(|&(_, at)| store.enforce(map.members[at as usize].0, DETACHED))
    }

    fn take_only_exit(&self, store: &mut Store) -> Outcome {
        let (map, search) = (&self.map, &self.from_anchor);
        let inside = || search.reached.iter().filter(|&&at| search.distances[at as usize] == 0);
        let exits = || {
            inside()
                .flat_map(|&at| map.beside.row(at as usize))
                .copied()
                .filter(|&(to, _)| search.distances[to as usize] != 0)
        };
        let mut open = exits().filter(|&exit| map.obstacle(store, exit).is_none());
        let Some((only, _)) = open.next().filter(|&(only, _)| open.all(|(other, _)| other == only)) else {
            return Ok(());
        };
        store.enforce_because(map.members[only as usize].0, |now, facts| {
            facts.extend(exits().filter(|&(to, _)| to != only).filter_map(|exit| map.obstacle(now, exit)));
        })
    }
}

impl Propagator for Reach {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        for (from, &(lit, _)) in self.map.members.iter().enumerate() {
            on.change(lit);
            self.map
                .beside
                .row(from)
                .iter()
                .filter(|&&(to, _)| from < to as usize)
                .for_each(|&(_, link)| on.truth(!link));
        }
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (count, budget) = self.update(store);
        // Too much weight is for the sum over the members to refuse.
        if budget < 0 {
            return Ok(());
        }
        self.from_anchor.from(0).spread(&self.map, store, &self.costs, budget);
        let distance = |at: &u32| self.from_anchor.distances[*at as usize];
        if self.from_anchor.reached.len() < count {
            let mut too_far = self.live[..count].iter().filter(|at| distance(at) == FAR);
            return too_far.try_for_each(|&at| store.enforce(!self.map.members[at as usize].0, at));
        }
        let members = self.live[..count].iter().copied().filter(|&at| self.costs[at as usize] == 0);
        match members.max_by_key(distance).filter(|at| distance(at) > 0) {
            Some(detached) => self.join(store, detached, budget),
            _ if budget > 0 => self.take_only_exit(store),
            _ => Ok(()),
        }
    }

    /// Cites only the obstacles that were in the way.
    fn explain(&self, past: &Past, _: Lit, target: u32, facts: &mut Vec<Lit>) {
        let (map, count) = (&self.map, self.costs.len());
        let (mut open_costs, whole) = map.prices(&past.root(), |_| true);
        let (costs, mut budget) = map.prices(past, |at| open_costs[at] != FAR);
        let (mut from_anchor, mut to_target) = (Search::new(count), Search::new(count));
        // If the target is too far even with all the weight to spend, the members need not be cited.
        let plain: Vec<i32> = costs.iter().zip(&open_costs).map(|(&cost, &open)| cost.max(open)).collect();
        if target != DETACHED {
            from_anchor.from(0).spread(map, past, &plain, whole);
        }
        if from_anchor.distances.get(target as usize) == Some(&FAR) {
            budget = whole;
        } else {
            from_anchor.from(0).spread(map, past, &costs, budget);
            for at in (0..count).filter(|&at| costs[at] == 0) {
                open_costs[at] = 0;
                facts.extend((at != target as usize).then_some(map.members[at].0));
            }
        }
        if target != DETACHED {
            to_target.from(target).spread(map, &past.root(), &open_costs, budget);
        }
        let still_to_pay = |to: u32| {
            open_costs
                .get(target as usize)
                .map_or(open_costs[to as usize], |entry| entry + to_target.distances[to as usize])
        };
        for &from in &from_anchor.reached {
            let steps = map
                .beside
                .row(from as usize)
                .iter()
                .filter(|&&(to, _)| from_anchor.distances[from as usize] + still_to_pay(to) <= budget);
            facts.extend(steps.filter_map(|&step| map.obstacle(past, step)));
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    use super::Linear;
    use crate::model::graph::Graph;
    crate::engine::harness::check(|case| {
        let heaviest = case.random.i64(1..3);
        let members: Vec<_> = (0..8)
            .map(|at| {
                (if at == 0 { Lit::TRUE } else { case.variable(2).is(1) }, case.random.i64(1..=heaviest))
            })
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
        let reach = Reach::new(&mut case.engine, members.clone(), &links, total);
        case.post(reach, move |at| {
            let inside: Vec<i64> = members.iter().map(|&(lit, _)| at.holds(lit).into()).collect();
            let links: Vec<i64> = links.iter().map(|&(lit, _)| at.holds(lit).into()).collect();
            members.iter().zip(&inside).map(|((_, weight), inside)| weight * inside).sum::<i64>() == total
                && Graph::new(&data).is_connected(&inside, &links)
        })
    });
}
