//! A walk whose every move changes color, as on a chessboard, visits the two colors about equally.

use super::Lowering;
use super::sums::Sum;
use crate::engine::{Int, State};
use crate::model::graph::Groups;
use crate::model::{Intervals, Walk};
use crate::propagators::{Circulation, Pipe, View};

/// The balance of colors is enforced where it leaves at most half this many visits to spare.
const TIGHT: i128 = 8;
/// On fewer vertices than this, the search finds an imbalance in a part sooner than a flow is built.
const FEWEST_CIRCULATED: usize = 100;

impl Lowering<'_> {
    /// `links` is the uses of each link, if they have no direction.
    /// `at_ends` is each vertex that may be an end, and whether it is.
    pub(super) fn balance_colors(
        &mut self,
        walk: &Walk,
        visits: &[Int],
        ends: &[View; 2],
        links: Option<&[([u32; 2], Int)]>,
        at_ends: &[(usize, Int)],
    ) {
        let Some(signs) = colors(walk) else { return };
        self.balance_whole(&signs, visits, ends);
        if let Some(links) = links.filter(|_| visits.len() >= FEWEST_CIRCULATED) {
            self.circulate(&signs, visits, links, at_ends);
        }
    }

    /// The visits to the two colors differ only by the ends of the walk.
    fn balance_whole(&mut self, signs: &[i64], visits: &[Int], ends: &[View; 2]) {
        let mut sum = Sum::default();
        for (&sign, &visits) in signs.iter().zip(visits) {
            match self.engine.bounds(visits) {
                (_, high @ ..=2) => {
                    sum.lits.extend((1..=high).map(|count| (2 * sign, visits.at_least(count))))
                }
                _ => sum.ints.push((2 * sign, visits)),
            }
        }
        let light: Intervals =
            (0..signs.len()).filter(|&vertex| signs[vertex] > 0).map(|vertex| vertex as i64).collect();
        sum.lits.extend(ends.iter().map(|end| (-2, self.view_within(end, &light))));
        // With room to spare it would prune late, and for reasons that span the whole graph.
        self.tidy(&mut sum);
        let (least, most) = sum.bounds(&self.engine);
        self.require_sum(sum, ((most + 2 <= TIGHT).then_some(-2), (-2 - least <= TIGHT).then_some(-2)), &[]);
    }

    /// The same holds of each part of the graph, but for the moves that leave it.
    fn circulate(
        &mut self,
        signs: &[i64],
        visits: &[Int],
        uses: &[([u32; 2], Int)],
        at_ends: &[(usize, Int)],
    ) {
        // Node 0 feeds the vertices of one color and drains those of the other.
        let pipe = |vertex: usize, other: u32, is_inwards: bool, amount: Int, factor: i64| {
            let node = vertex as u32 + 1;
            Pipe {
                ends: if is_inwards == (signs[vertex] > 0) { [other, node] } else { [node, other] },
                amount,
                factor,
            }
        };
        let pipes = (visits.iter().enumerate().map(|(vertex, &visits)| pipe(vertex, 0, true, visits, 2)))
            .chain(at_ends.iter().map(|&(vertex, here)| pipe(vertex, 0, false, here, 1)))
            .chain(uses.iter().map(|&([from, to], uses)| pipe(from as usize, to + 1, false, uses, 1)));
        self.engine.post(Circulation::new(visits.len() + 1, pipes.collect()));
    }
}

/// By vertex: 1 or -1, if every move changes color.
fn colors(walk: &Walk) -> Option<Vec<i64>> {
    let opposite = walk
        .moves
        .iter()
        .flat_map(|&[a, b]| [[2 * a as usize, 2 * b as usize + 1], [2 * a as usize + 1, 2 * b as usize]]);
    let mut groups = Groups::joined_by(2 * walk.visits.len(), opposite);
    let sign = |vertex: usize| groups.leader(2 * vertex).cmp(&groups.leader(2 * vertex + 1)) as i64;
    (0..walk.visits.len()).map(sign).map(|sign| (sign != 0).then_some(sign)).collect()
}
