//! A group of permutations, as some that generate it.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Budget;
use crate::model::graph::Groups;

/// This many random members nearly always generate a group. If not, they give a subgroup, which is safe.
const ENOUGH_GENERATORS: usize = 6;
const MOST_DRAWS: usize = 16;

/// By point: its image.
type Permutation = Vec<u32>;

pub struct Group {
    generators: Vec<Permutation>,
    /// About how many members it has.
    pub order: f64,
}

/// Each point of an orbit, with the place of an earlier one and the generator that leads from there.
pub type Orbit = IndexMap<u32, (usize, usize), FxBuildHasher>;

impl Default for Group {
    fn default() -> Self {
        Self { generators: Vec::new(), order: 1.0 }
    }
}

impl Group {
    pub fn add(&mut self, member: Permutation) {
        if !member.is_sorted() && !self.generators.contains(&member) {
            self.generators.push(member);
        }
    }

    pub fn is_trivial(&self) -> bool {
        self.generators.is_empty()
    }

    /// The steps of one pass over it.
    pub fn cost(&self) -> usize {
        self.generators.iter().map(Vec::len).sum()
    }

    /// By point: the smallest of its orbit.
    pub fn leaders(&self, points: usize) -> Vec<usize> {
        let links = self.generators.iter().flat_map(|images| images.iter().enumerate());
        let mut orbits = Groups::joined_by(points, links.map(|(point, &image)| [point, image as usize]));
        (0..points).map(|point| orbits.leader(point)).collect()
    }

    /// The point itself comes first.
    pub fn orbit(&self, point: u32) -> Orbit {
        let (mut orbit, mut at) = (Orbit::from_iter([(point, (0, 0))]), 0);
        while let Some((&from, _)) = orbit.get_index(at) {
            for (generator, images) in self.generators.iter().enumerate() {
                orbit.entry(images[from as usize]).or_insert((at, generator));
            }
            at += 1;
        }
        orbit
    }

    /// Members that leave the first point of the orbit where it is.
    pub fn stabilizer(&self, orbit: &Orbit, random: &mut fastrand::Rng, budget: &mut Budget) -> Self {
        let mut kept = Self { generators: Vec::new(), order: self.order / orbit.len() as f64 };
        let wanted = ENOUGH_GENERATORS.min(kept.order.round().max(1.0) as usize - 1);
        let Some((&point, _)) = orbit.first().filter(|_| wanted > 0) else { return kept };
        let after = |first: &Permutation, second: &Permutation| -> Permutation {
            first.iter().map(|&between| second[between as usize]).collect()
        };
        let identity: Permutation = (0..self.generators[0].len() as u32).collect();
        let mut drawn = identity.clone();
        for _ in 0..MOST_DRAWS {
            if kept.generators.len() == wanted || budget.spend(2 * self.cost()).is_none() {
                break;
            }
            for generator in self.generators.iter().filter(|_| random.bool()) {
                drawn = after(&drawn, generator);
            }
            // The way through the orbit has the same effect on the point, so it is undone.
            let mut way = identity.clone();
            let mut at = orbit.get_index_of(&drawn[point as usize]).expect("an orbit is closed");
            while at > 0 {
                way = after(&self.generators[orbit[at].1], &way);
                at = orbit[at].0;
            }
            let mut back = identity.clone();
            way.iter().zip(0..).for_each(|(&image, from)| back[image as usize] = from);
            kept.add(after(&drawn, &back));
        }
        kept
    }
}
