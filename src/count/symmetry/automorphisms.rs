//! Finds automorphisms of a graph, by singling out vertices until each has a color of its own.
//!
//! Two ways of doing that which end in the same colors propose a map, and the graph then checks it.

use rustc_hash::FxHashMap;

use super::Budget;
use super::graph::{Colors, Graph, Vertex, scramble};
use super::group::Group;
use crate::model::graph::Groups;

/// A graph that needs more vertices singled out than this is left alone.
const MOST_LEVELS: usize = 256;
/// Vertices that colors cannot tell apart are nearly always symmetric, which is worth this much more work.
const LIKELY_SYMMETRY_BONUS: u64 = 16;

/// One vertex that the first way singles out.
struct Level {
    before: Colors,
    vertex: usize,
    /// The hash after each spreading of the colors.
    hashes: Vec<u64>,
}

struct Search<'a, 's> {
    graph: &'a Graph,
    budget: &'a mut Budget<'s>,
}

/// The group, as it acts on the first `points` vertices. A budget that runs out leaves a subgroup.
pub fn find(graph: &Graph, points: usize, budget: &mut Budget) -> Option<Group> {
    let (mut search, mut colors, mut levels) = (Search { graph, budget }, graph.first_colors(), Vec::new());
    let mut next = search.refine(&mut colors, &mut Vec::new())?;
    search.budget.left *= LIKELY_SYMMETRY_BONUS;
    while let Some(vertex) = next {
        (levels.len() < MOST_LEVELS).then_some(())?;
        let mut level = Level { before: colors.clone(), vertex, hashes: Vec::new() };
        colors[vertex] = scramble(colors[vertex]);
        next = search.refine(&mut colors, &mut level.hashes)?;
        levels.push(level);
    }
    let (mut orbits, mut group) = (Groups::joined_by(colors.len(), []), Group::default());
    for (depth, level) in levels.iter().enumerate().rev() {
        let (mut size, mut unlike) = (0, Vec::new());
        for other in level.candidates(&level.before) {
            let orbit = orbits.leader(other);
            if orbit == orbits.leader(level.vertex) {
                size += 1;
            } else if unlike.iter().any(|&known| orbits.leader(known) == orbit) {
            } else if let Some(images) = search.follow(&levels[depth..], &level.before, other, &colors) {
                images.iter().enumerate().for_each(|(vertex, &image)| orbits.join(vertex, image as usize));
                group.add(images[..points].to_vec());
                size += 1;
            } else if search.budget.spend(unlike.len()).is_some() {
                unlike.push(other);
            }
        }
        group.order *= f64::from(size);
    }
    Some(group).filter(|group| !group.is_trivial())
}

impl Level {
    /// The vertices that could play the part of this level's.
    fn candidates<'a>(&'a self, colors: &'a Colors) -> impl Iterator<Item = usize> + 'a {
        (0..colors.len()).filter(|&vertex| colors[vertex] == self.before[self.vertex])
    }
}

impl Search<'_, '_> {
    /// Spreads the colors while that tells more vertices apart. Gives one of the commonest, if any is shared.
    fn refine(&mut self, colors: &mut Colors, hashes: &mut Vec<u64>) -> Option<Option<usize>> {
        let mut sizes = FxHashMap::<u64, u32>::with_capacity_and_hasher(colors.len(), Default::default());
        loop {
            self.budget.spend(4 * self.graph.cost())?;
            let known = sizes.len();
            hashes.push(self.graph.spread(colors));
            sizes.clear();
            colors.iter().for_each(|&color| *sizes.entry(color).or_default() += 1);
            if sizes.len() <= known || sizes.len() == colors.len() {
                let commonest = (0..colors.len()).rev().max_by_key(|&vertex| sizes[&colors[vertex]]);
                return Some(commonest.filter(|_| sizes.len() < colors.len()));
            }
        }
    }

    /// An automorphism that takes the vertex of the first of the levels to `vertex`.
    fn follow(
        &mut self,
        levels: &[Level],
        before: &Colors,
        vertex: usize,
        goal: &Colors,
    ) -> Option<Vec<Vertex>> {
        self.budget.spend(before.len())?;
        let mut colors = before.clone();
        colors[vertex] = scramble(colors[vertex]);
        for &hash in &levels[0].hashes {
            self.budget.spend(2 * self.graph.cost())?;
            (self.graph.spread(&mut colors) == hash).then_some(())?;
        }
        if let Some(next) = levels.get(1) {
            return next
                .candidates(&colors)
                .find_map(|other| self.follow(&levels[1..], &colors, other, goal));
        }
        self.budget.spend(8 * self.graph.cost())?;
        let owners: FxHashMap<u64, Vertex> = colors.into_iter().zip(0..).collect();
        let images: Vec<Vertex> =
            goal.iter().map(|color| owners.get(color).copied()).collect::<Option<_>>()?;
        self.graph.is_kept_by(&images).then_some(images)
    }
}
