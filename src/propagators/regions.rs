//! Each total equals the weight of its vertex's region: all that it reaches through true links.
//!
//! After a change, the region at that place is gathered again. Its weight raises the totals, a link
//! that would make it too heavy goes, a region that must grow takes its only way out, and one that
//! is walled in caps the totals. O(size of the region) for each change.

use crate::engine::{Conflict, Int, Lit, Outcome, Propagator, State, Store, Subscriptions, Table};

/// How many vertices beyond a region are searched for its walls.
const LOOK_AROUND: usize = 12;

#[derive(Clone)]
pub struct Regions {
    weights: Vec<i64>,
    totals: Vec<Option<Int>>,
    links: Vec<(Lit, [u32; 2])>,
    beside: Table<(u32, u32)>,
    /// By vertex: the last search that reached it.
    reached: Vec<u64>,
    /// By vertex: the last run in which its region was dealt with.
    done: Vec<u64>,
    search: u64,
    region: Part,
    other: Part,
    exits: Vec<(u32, u32)>,
}

/// Some vertices, and the facts that hold them together or keep them apart from the rest.
#[derive(Clone, Default)]
struct Part {
    vertices: Vec<u32>,
    facts: Vec<Lit>,
    weight: i64,
}

impl Regions {
    pub fn new(weights: Vec<i64>, totals: Vec<Option<Int>>, links: Vec<(Lit, [u32; 2])>) -> Self {
        let (beside, reached) = (super::neighbors(weights.len(), &links), vec![0; weights.len()]);
        let (region, other, exits) = Default::default();
        Self {
            weights,
            totals,
            links,
            beside,
            done: reached.clone(),
            reached,
            search: 0,
            region,
            other,
            exits,
        }
    }

    /// Gathers the region of a vertex, until its weight passes `enough`.
    fn gather(&mut self, store: &Store, start: u32, enough: i64, part: &mut Part) {
        self.search += 1;
        self.reached[start as usize] = self.search;
        part.vertices.clear();
        part.facts.clear();
        part.vertices.push(start);
        part.weight = self.weights[start as usize];
        let mut next = 0;
        while let Some(&vertex) = part.vertices.get(next) {
            for &(to, link) in self.beside.row(vertex as usize) {
                let lit = self.links[link as usize].0;
                if part.weight <= enough && self.reached[to as usize] != self.search && store.holds(lit) {
                    self.reached[to as usize] = self.search;
                    part.vertices.push(to);
                    part.facts.push(lit);
                    part.weight += self.weights[to as usize];
                }
            }
            next += 1;
        }
    }

    fn totals_of<'a>(&'a self, part: &'a Part) -> impl Iterator<Item = Int> + 'a {
        part.vertices.iter().filter_map(|&vertex| self.totals[vertex as usize])
    }

    fn examine(&mut self, store: &mut Store, start: u32, region: &mut Part, other: &mut Part) -> Outcome {
        self.gather(store, start, i64::MAX, region);
        self.exits.clear();
        let steps = region.vertices.iter().flat_map(|&vertex| self.beside.row(vertex as usize));
        self.exits.extend(steps.filter(|&&(to, _)| self.reached[to as usize] != self.search));
        let Some((floor, ceiling)) = self.level(store, region)? else { return Ok(()) };
        let (least, most) = (store.low(floor), store.high(ceiling));

        let mut open = self.exits.iter().filter(|&&(_, link)| !store.refutes(self.links[link as usize].0));
        if let (Some(&(_, only)), None, true) = (open.next(), open.next(), region.weight < least) {
            let walls = self
                .exits
                .iter()
                .filter(|&&(_, link)| link != only)
                .map(|&(_, link)| !self.links[link as usize].0);
            store.infer(self.links[only as usize].0, walls.chain([!floor.at_most(region.weight)]))?;
        }
        self.cap(store, region, other, least, most)?;
        for at in 0..self.exits.len() {
            let (to, link) = self.exits[at];
            let lit = self.links[link as usize].0;
            if store.truth(lit).is_some() {
                continue;
            }
            let tighter =
                self.totals[to as usize].filter(|&total| store.high(total) < most).unwrap_or(ceiling);
            let room = store.high(tighter) - region.weight;
            self.gather(store, to, room, other);
            if other.weight > room && self.is_apart(region) {
                let too_heavy = !tighter.at_least(region.weight + other.weight);
                store.infer(!lit, region.facts.iter().chain(&other.facts).copied().chain([too_heavy]))?;
            }
        }
        Ok(())
    }

    /// Whether the last search kept out of the part. A link just inferred may have joined the two.
    fn is_apart(&self, part: &Part) -> bool {
        part.vertices.iter().all(|&vertex| self.reached[vertex as usize] != self.search)
    }

    /// Gives the region's totals the same bounds, and returns those that set the lower and the upper.
    fn level(&self, store: &mut Store, region: &Part) -> Result<Option<(Int, Int)>, Conflict> {
        let floor = self.totals_of(region).max_by_key(|&total| store.low(total));
        let Some((floor, ceiling)) = floor.zip(self.totals_of(region).min_by_key(|&total| store.high(total)))
        else {
            return Ok(None);
        };
        let (least, most) = (store.low(floor), store.high(ceiling));
        for total in self.totals_of(region) {
            let because = |fact: Lit| region.facts.iter().copied().chain([fact]);
            store.infer(total.at_least(region.weight), because(Lit::TRUE))?;
            store.infer(total.at_least(least), because(floor.at_least(least)))?;
            store.infer(total.at_most(most), because(ceiling.at_most(most)))?;
        }
        Ok(Some((floor, ceiling)))
    }

    /// If the region is walled in with little room, no total in there can be more than what is there.
    fn cap(&mut self, store: &mut Store, region: &Part, pocket: &mut Part, least: i64, most: i64) -> Outcome {
        pocket.vertices.clone_from(&region.vertices);
        pocket.weight = region.weight;
        let mut next = 0;
        while let Some(&vertex) = pocket.vertices.get(next) {
            for &(to, link) in self.beside.row(vertex as usize) {
                if self.reached[to as usize] != self.search && !store.refutes(self.links[link as usize].0) {
                    self.reached[to as usize] = self.search;
                    pocket.vertices.push(to);
                    pocket.weight += self.weights[to as usize];
                }
            }
            if pocket.weight >= most
                || (pocket.weight >= least && pocket.vertices.len() > region.vertices.len() + LOOK_AROUND)
            {
                return Ok(());
            }
            next += 1;
        }
        let steps = pocket.vertices.iter().flat_map(|&vertex| self.beside.row(vertex as usize));
        pocket.facts.clear();
        pocket.facts.extend(
            steps
                .filter(|&&(to, _)| self.reached[to as usize] != self.search)
                .map(|&(_, link)| !self.links[link as usize].0),
        );
        store.infer_all(self.totals_of(pocket).map(|total| total.at_most(pocket.weight)), &pocket.facts)
    }
}

impl Propagator for Regions {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        for (total, vertex) in self.totals.iter().zip(0..) {
            on.event(Lit::TRUE, vertex);
            total.iter().for_each(|&total| on.int_event(total, vertex));
        }
        for &(lit, [a, b]) in &self.links {
            [(lit, a), (!lit, a), (!lit, b)].into_iter().for_each(|(lit, vertex)| on.event(lit, vertex));
        }
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        let (mut region, mut other, run) =
            (std::mem::take(&mut self.region), std::mem::take(&mut self.other), self.search + 1);
        let outcome = events.iter().try_for_each(|&vertex| {
            if self.done[vertex as usize] != run {
                self.examine(store, vertex, &mut region, &mut other)?;
                region.vertices.iter().for_each(|&member| self.done[member as usize] = run);
            }
            Ok(())
        });
        (self.region, self.other) = (region, other);
        outcome
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::model::graph::Graph;
    crate::engine::harness::check(|case| {
        let weights: Vec<i64> = (0..5).map(|_| case.random.i64(0..3)).collect();
        let totals: Vec<_> = (0..5).map(|vertex| (vertex % 2 == 0).then(|| case.int(1, 4))).collect();
        let ends: Vec<_> = (0..5).map(|at| [at, case.random.u32(..5)]).collect();
        let links: Vec<_> = ends.iter().map(|&ends| (case.lit(), ends)).collect();
        let data = Graph::encode(5, &ends, &weights);
        case.post(Regions::new(weights, totals.clone(), links.clone()), move |at| {
            let links: Vec<i64> = links.iter().map(|&(lit, _)| at.holds(lit).into()).collect();
            Graph::new(&data)
                .region_sums(&links)
                .into_iter()
                .zip(&totals)
                .all(|(sum, total)| total.is_none_or(|total| at.low(total) == sum))
        })
    });
}
