//! Beside a sum of costs between the neighbors in a permutation: a bound on that sum.
//!
//! The cheapest route through the domains may repeat a value, though not at once or after one other. A toll
//! on each value, which a true permutation pays once, is raised where the route repeats it. O(n^3) a round.

use std::sync::Arc;

use crate::engine::{Int, Lit, Outcome, Propagator, State, Store, Subscriptions, bits, is_single};

const ROUNDS: usize = 24;
/// The first round aims this many times as far as a refutation, and each later one a little less.
const BOLDNESS: f64 = 1.5;
const DAMPING: f64 = 0.9;
/// Far above any error of rounding.
const TOLERANCE: f64 = 0.05;
const HIGHEST_TOLL: f64 = 1e10;

/// One variable. Equal bits of all their words stand for equal values.
#[derive(Clone)]
pub struct Stage {
    pub word: u32,
    /// By bit.
    pub costs: Vec<f64>,
    /// By its bit and then that of the next variable, where the first follows the last.
    pub steps: Vec<Vec<f64>>,
}

/// The rest of a route from one value of one variable.
#[derive(Clone, Copy, Default)]
struct Onward {
    /// The cheapest, and the cheapest with another next value.
    costs: [f64; 2],
    next: [usize; 2],
}

#[derive(Clone)]
pub struct Route {
    stages: Arc<[Stage]>,
    /// The costs are at most this times the objective, plus the offset.
    sign: i64,
    objective: Int,
    offset: f64,
    /// The difference between the dearest and the cheapest step.
    spread: f64,
    tolls: [f64; 64],
    onward: Vec<[Onward; 64]>,
    /// The start of the cheapest route at the last run.
    favorite: Lit,
}

impl Route {
    /// Each cost must be a whole number below 2^30.
    pub fn new(stages: Vec<Stage>, (sign, objective): (i64, Int), offset: f64) -> Self {
        let onward = vec![[Onward::default(); 64]; stages.len()];
        let steps = || stages.iter().flat_map(|stage| stage.steps.iter().flatten().copied());
        let spread = steps().fold(f64::MIN, f64::max) - steps().fold(f64::MAX, f64::min);
        Self {
            stages: stages.into(),
            sign,
            objective,
            offset,
            spread,
            tolls: [0.0; 64],
            onward,
            favorite: Lit::TRUE,
        }
    }

    /// Works out the cheapest ways on from each value of the variables from `first` on.
    fn sweep(&mut self, domains: &[u64], first: usize) {
        for (at, stage) in self.stages.iter().enumerate().skip(first).rev() {
            let (here, later) = self.onward[at..].split_first_mut().expect("each stage has one");
            for bit in bits(domains[at]) {
                let (steps, mut best) =
                    (&stage.steps[bit], Onward { costs: [f64::INFINITY; 2], next: [usize::MAX; 2] });
                let next_domain = domains[if later.is_empty() { 0 } else { at + 1 }];
                for next in bits(next_domain & !(1 << bit)) {
                    let rest = later
                        .first()
                        .map_or(0.0, |later| later[next].costs[usize::from(later[next].next[0] == bit)]);
                    let cost = steps[next] + rest;
                    if cost < best.costs[0] {
                        best = Onward { costs: [cost, best.costs[0]], next: [next, best.next[0]] };
                    } else if cost < best.costs[1] {
                        (best.costs[1], best.next[1]) = (cost, next);
                    }
                }
                here[bit] = Onward {
                    costs: best.costs.map(|cost| cost + stage.costs[bit] + self.tolls[bit]),
                    ..best
                };
            }
        }
    }

    /// By value: how many more times than once the cheapest route from `bit` takes it.
    fn repeats(&self, first: usize, mut bit: usize) -> [f64; 64] {
        let (mut repeats, mut previous) = ([-1.0; 64], usize::MAX);
        for onward in &self.onward[first..] {
            repeats[bit] += 1.0;
            let next = onward[bit].next;
            (previous, bit) = (bit, next[usize::from(next[0] == previous)]);
        }
        repeats
    }
}

impl Propagator for Route {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        on.suggests();
        on.change(if self.sign > 0 { self.objective.at_most(0) } else { self.objective.at_least(0) });
        self.stages.iter().for_each(|stage| on.change(Lit::among(stage.word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let domains: smallvec::SmallVec<[u64; 64]> =
            self.stages.iter().map(|stage| store.word(stage.word as usize)).collect();
        let first = domains.iter().take_while(|&&domain| is_single(domain)).count();
        let values = domains[first..].iter().fold(0, |values, domain| values | domain);
        if values == 0 || values.count_ones() as usize != domains.len() - first {
            return Ok(());
        }
        // What the fixed variables before the first open one cost, if that takes a bit.
        let taken = |at: usize| domains[at].trailing_zeros() as usize;
        let paid: f64 = (0..first).map(|at| self.stages[at].costs[taken(at)]).sum::<f64>()
            + (1..first).map(|at| self.stages[at - 1].steps[taken(at - 1)][taken(at)]).sum::<f64>();
        let entries = first.checked_sub(1).map(|last| self.stages[last].steps[taken(last)].clone());
        let (low, high) = store.bounds(self.objective);
        let most = (self.sign * if self.sign > 0 { high } else { low }) as f64 + self.offset + TOLERANCE;
        let (mut kept, mut boldness) = (domains[first], BOLDNESS);
        for _ in 0..ROUNDS {
            self.sweep(&domains, first);
            let base = paid - bits(values).map(|bit| self.tolls[bit]).sum::<f64>();
            let bound = |bit: usize| {
                base + entries.as_ref().map_or(0.0, |steps| steps[bit]) + self.onward[first][bit].costs[0]
            };
            kept = bits(kept).filter(|&bit| bound(bit) <= most).fold(0, |kept, bit| kept | 1 << bit);
            let Some(best) = bits(kept).min_by(|&a, &b| bound(a).total_cmp(&bound(b))) else { break };
            self.favorite = Lit::among(self.stages[first].word, 1 << best);
            let repeats = self.repeats(first, best);
            let squares: f64 = bits(values).map(|bit| repeats[bit] * repeats[bit]).sum();
            if squares == 0.0 {
                break;
            }
            let length = boldness * (most + 1.0 - bound(best)).min(self.spread / 4.0) / squares;
            bits(values).for_each(|bit| {
                self.tolls[bit] = (self.tolls[bit] + length * repeats[bit]).clamp(-HIGHEST_TOLL, HIGHEST_TOLL)
            });
            boldness *= DAMPING;
        }
        store.enforce(Lit::among(self.stages[first].word, kept | !domains[first]), 0)
    }

    fn suggest(&self, store: &Store, _: u32) -> Option<(Lit, u32)> {
        store.truth(self.favorite).is_none().then_some((self.favorite, 2))
    }
}
