//! Ends a propagation in which bounds chase each other round a cycle.
//!
//! `x < y` and `y < x` fail only after as many steps as the domains are wide. When a propagation
//! runs long, the differences that the propagators enforce are searched for a cycle that falls.

use rustc_hash::FxHashMap;

use super::{Int, Lit, Outcome, Store};

/// While the facts hold, one bounded quantity is at most another plus `offset`.
///
/// Each quantity, a wide variable or its negation, is named by any literal that bounds it from above.
pub struct Difference {
    pub smaller: Lit,
    pub larger: Lit,
    pub offset: i128,
    pub facts: Vec<Lit>,
}

impl Difference {
    /// `a + offset <= b` while the fact holds, if both are wide.
    pub fn between(a: Int, offset: i64, b: Int, fact: Lit) -> Option<Self> {
        let (smaller, larger) = (a.at_most(0), b.at_most(0));
        (smaller.is_bound() && larger.is_bound()).then(|| Self {
            smaller,
            larger,
            offset: -i128::from(offset),
            facts: vec![fact],
        })
    }
}

/// Fails if the differences cannot all hold. It is Bellman and Ford's search.
pub(super) fn refute(differences: &[Difference], store: &mut Store) -> Outcome {
    let mut numbers = FxHashMap::default();
    let mut number = |lit: Lit| {
        let next = numbers.len();
        *numbers.entry(lit.word).or_insert(next)
    };
    // `a <= b + c` also says `-b <= -a + c`.
    let both_ways = |(at, &Difference { smaller, larger, .. }): (usize, _)| {
        [(larger, smaller, at), (!smaller, !larger, at)]
    };
    let edges: Vec<_> = differences
        .iter()
        .enumerate()
        .flat_map(both_ways)
        .map(|(from, to, at)| (number(from), number(to), at))
        .collect();
    let (mut heights, mut came_by, mut last) = (vec![0; numbers.len()], vec![(0, 0); numbers.len()], None);
    for _ in 0..numbers.len() {
        last = None;
        for &(from, to, at) in &edges {
            if heights[from] + differences[at].offset < heights[to] {
                (heights[to], came_by[to], last) =
                    (heights[from] + differences[at].offset, (from, at), Some(to));
            }
        }
        if last.is_none() {
            break;
        }
    }
    let Some(last) = last else { return Ok(()) };
    let start = (0..numbers.len()).fold(last, |node, _| came_by[node].0);
    let cycle =
        std::iter::successors(Some(start), |&node| Some(came_by[node].0).filter(|&before| before != start));
    let facts: Vec<Lit> = cycle.flat_map(|node| differences[came_by[node].1].facts.iter().copied()).collect();
    store.infer_all([Lit::FALSE], &facts)
}
