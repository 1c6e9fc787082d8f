//! Branches on whole orbits, for as long as some symmetry is left.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::group::Group;
use super::structure::Structure;
use super::{Branch, Budget, Weight};
use crate::engine::{Cube, Engine, Lit, State};

/// Each branch is searched afresh, without what the others have learned.
const MOST_BRANCHES: usize = 2048;
/// Orbits that are smaller than this on average do not make up for overruling the engine's order.
const LEAST_GAIN: f64 = 1.5;
/// No further choice is compared at a node once this many facts have been tried there.
const MOST_TRIED: usize = 48;

/// The group keeps the solutions of the cube, and their weights.
struct Node {
    cube: Cube,
    weight: Weight,
    group: Rc<Group>,
}

/// The open facts of a choice, one for each orbit, and each with the leader of that.
type Fork = Vec<(u32, usize)>;

struct Planner<'a, 's> {
    structure: &'a Structure,
    engine: &'a mut Engine,
    budget: &'a mut Budget<'s>,
}

/// `None`, with the engine untouched, if the group is of no use.
pub fn plan(
    structure: &Structure,
    group: Group,
    engine: &mut Engine,
    (clues, root): (&[Lit], &[u64]),
    budget: &mut Budget,
) -> Option<Vec<Branch>> {
    let mut planner = Planner { structure, engine, budget };
    planner.narrowest_forks(&group, root).first()?;
    let first = Node { cube: clues.to_vec(), weight: Weight::default(), group: group.into() };
    let (mut open, mut branches) = (VecDeque::from([first]), Vec::new());
    let mut random = fastrand::Rng::with_seed(0);
    while let Some(Node { mut cube, mut weight, group }) = open.pop_front()
        && !planner.budget.stop.requested()
    {
        let Some(words) = planner.propagate(&cube) else { continue };
        weight.settle(&words);
        let (before, has_room) = (open.len(), open.len() + branches.len() < MOST_BRANCHES);
        let forks = if has_room { planner.narrowest_forks(&group, &words) } else { Vec::new() };
        for fact in planner.strongest(forks, &cube) {
            let orbit = group.orbit(fact);
            let lits: Vec<Lit> = orbit.keys().map(|&fact| structure.facts[fact as usize]).collect();
            let Some(weight) = weight.times(lits.clone()) else { break };
            let group = group.stabilizer(&orbit, &mut random, planner.budget).into();
            open.push_back(Node { cube: [&cube, &lits[..1]].concat(), weight, group });
            cube.extend(lits.iter().map(|&lit| !lit));
        }
        if open.len() > before {
            open.push_back(Node { cube, weight, group });
        } else {
            branches.push(Branch { cube, weight: weight.into() });
        }
    }
    Some(branches)
}

impl Planner<'_, '_> {
    fn propagate(&mut self, cube: &[Lit]) -> Option<Vec<u64>> {
        self.budget.spend(self.structure.graph.cost());
        self.engine.start(cube, u64::MAX);
        self.engine.look_at_root()
    }

    /// The choices with the fewest and largest orbits. A Boolean's come last, and each fact is then a fork.
    fn narrowest_forks(&mut self, group: &Group, words: &[u64]) -> Vec<Fork> {
        let Structure { facts, choices, graph } = self.structure;
        let (mut best, mut forks, mut fork) = (None, Vec::new(), Fork::new());
        if group.is_trivial() || self.budget.spend(4 * group.cost() + graph.cost()).is_none() {
            return forks;
        }
        let leaders = group.leaders(facts.len());
        let (mut sizes, mut last_seen) = (vec![0; facts.len()], vec![usize::MAX; facts.len()]);
        leaders.iter().for_each(|&leader| sizes[leader] += 1);
        for (at, choice) in choices.iter().enumerate() {
            fork.clear();
            fork.extend(choice.iter().map(|&fact| (fact, leaders[fact as usize])).filter(
                |&(fact, leader)| {
                    words.truth(facts[fact as usize]).is_none()
                        && std::mem::replace(&mut last_seen[leader], at) != at
                },
            ));
            let covered: usize = fork.iter().map(|&(_, leader)| sizes[leader]).sum();
            let is_boolean = choice.len() == 2 && fork.len() == 2;
            let rank = (is_boolean, fork.len(), Reverse(covered));
            if covered as f64 / (fork.len().max(1) as f64) < LEAST_GAIN
                || best.is_some_and(|best| best < rank)
            {
                continue;
            }
            if best.replace(rank) != Some(rank) {
                forks.clear();
            }
            forks.extend(fork.chunks(if is_boolean { 1 } else { fork.len() }).map(<[_]>::to_vec));
        }
        forks
    }

    /// The facts of the fork that rules out the most, the strongest first.
    fn strongest(&mut self, forks: Vec<Fork>, cube: &[Lit]) -> Vec<u32> {
        let (facts, mut tried, mut best) = (&self.structure.facts, FxHashMap::default(), (0, Vec::new()));
        for mut fork in forks {
            if tried.len() >= MOST_TRIED {
                break;
            }
            for &(fact, leader) in &fork {
                tried.entry(leader).or_insert_with(|| {
                    let words = self.propagate(&[cube, &[facts[fact as usize]]].concat());
                    words.map_or(facts.len(), |words| {
                        facts.iter().filter(|&&fact| words.refutes(fact)).count()
                    })
                });
            }
            let strength: usize = fork.iter().map(|(_, leader)| tried[leader]).sum();
            if strength > best.0 {
                fork.sort_by_key(|(_, leader)| Reverse(tried[leader]));
                best = (strength, fork);
            }
        }
        best.1.into_iter().map(|(fact, _)| fact).collect()
    }
}
