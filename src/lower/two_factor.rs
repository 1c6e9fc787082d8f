//! Which links cannot be among any set with two links at every vertex.
//!
//! Such a set is a flow in which each vertex sends two units and gets two, one along each direction
//! of a link. With one such flow in hand, a direction that it leaves empty can be used in another
//! only if it lies on a cycle of the residual graph.

use super::graphs::Link;
use crate::engine::Table;

/// Node `2v` sends for vertex `v`, and node `2v + 1` receives. Arc `2l + d` is direction `d` of link `l`.
struct Flow {
    /// By node: the node at the other end of each arc, and the arc.
    arcs: Table<(u32, u32)>,
    used: Vec<bool>,
    units: Vec<u8>,
}

impl Flow {
    /// The steps out of a node in the residual graph, or into it.
    fn steps(&self, node: usize, forwards: bool) -> impl Iterator<Item = (usize, usize)> {
        let over_used = (node % 2 == 1) == forwards;
        self.arcs
            .row(node)
            .iter()
            .map(|&(to, arc)| (to as usize, arc as usize))
            .filter(move |&(_, arc)| self.used[arc] == over_used)
    }

    /// Sends one more unit from a node, by the shortest way to one that still lacks a unit.
    fn augment(&mut self, source: usize, came_by: &mut [(usize, usize, usize)], round: usize) -> bool {
        let (mut queue, mut next) = (vec![source], 0);
        came_by[source].0 = round;
        while let Some(&node) = queue.get(next) {
            if node % 2 == 1 && self.units[node] < 2 {
                (self.units[source], self.units[node]) = (self.units[source] + 1, self.units[node] + 1);
                let mut here = node;
                while here != source {
                    self.used[came_by[here].2] ^= true;
                    here = came_by[here].1;
                }
                return true;
            }
            for (to, arc) in self.steps(node, true) {
                if came_by[to].0 != round {
                    came_by[to] = (round, node, arc);
                    queue.push(to);
                }
            }
            next += 1;
        }
        false
    }

    /// By node: its strongly connected component, by two searches.
    fn components(&self) -> Vec<usize> {
        let nodes = self.units.len();
        let (mut finished, mut seen) = (Vec::with_capacity(nodes), vec![false; nodes]);
        let mut stack: Vec<(usize, bool)> = (0..nodes).map(|node| (node, false)).collect();
        while let Some((node, is_finished)) = stack.pop() {
            if is_finished {
                finished.push(node);
            } else if !std::mem::replace(&mut seen[node], true) {
                stack.push((node, true));
                stack.extend(self.steps(node, true).filter(|&(to, _)| !seen[to]).map(|(to, _)| (to, false)));
            }
        }
        let mut component = vec![usize::MAX; nodes];
        let mut stack: Vec<(usize, usize)> = finished.into_iter().map(|node| (node, node)).collect();
        while let Some((node, root)) = stack.pop() {
            if component[node] == usize::MAX {
                component[node] = root;
                stack.extend(self.steps(node, false).map(|(from, _)| (from, root)));
            }
        }
        component
    }
}

pub fn unusable_links(vertices: usize, links: &[Link]) -> Vec<bool> {
    let arcs = || {
        links
            .iter()
            .zip(0..)
            .flat_map(|(&(_, [a, b]), link)| [(2 * a, 2 * b + 1, 2 * link), (2 * b, 2 * a + 1, 2 * link + 1)])
    };
    let ends = arcs().flat_map(|(from, to, arc)| [(from as usize, (to, arc)), (to as usize, (from, arc))]);
    let mut flow = Flow {
        arcs: Table::new(2 * vertices, ends),
        used: vec![false; 2 * links.len()],
        units: vec![0; 2 * vertices],
    };
    let mut came_by = vec![(usize::MAX, 0, 0); 2 * vertices];
    if !(0..2 * vertices).all(|unit| flow.augment(unit & !1, &mut came_by, unit)) {
        return vec![true; links.len()];
    }
    let (component, mut unusable) = (flow.components(), vec![false; links.len()]);
    for (from, to, arc) in arcs() {
        unusable[arc as usize / 2] |=
            !flow.used[arc as usize] && component[from as usize] != component[to as usize];
    }
    unusable
}
