//! A variable whose value is a walk, and the integer variables through which constraints see it.

use indexmap::IndexMap;

use super::{Assignment, Intervals, Term, Terms};

pub struct Walk {
    /// Distinct pairs of vertices.
    pub moves: Vec<[u32; 2]>,
    /// By vertex: the most visits.
    pub limits: Vec<u32>,
    pub first: Term,
    pub last: Term,
    pub visits: Vec<Term>,
    /// How often a move is made, by its index. Only those that were asked for are here.
    pub uses: IndexMap<usize, Term>,
    /// The vertex at a position from 0, or past the end the vertex count. As sparse as `uses`.
    pub positions: IndexMap<usize, Term>,
}

impl Walk {
    pub fn longest(&self) -> usize {
        self.limits.iter().map(|&limit| limit as usize).sum()
    }

    /// The integer variables through which constraints see it.
    pub fn variables(&self) -> impl Iterator<Item = Term> {
        let asked = self.uses.values().chain(self.positions.values());
        [self.first, self.last].into_iter().chain(self.visits.iter().chain(asked).copied())
    }

    pub fn most_uses(&self, [from, to]: [u32; 2]) -> i64 {
        i64::from(
            self.limits[from as usize].min(self.limits[to as usize]).saturating_sub((from == to).into()),
        )
    }

    /// Gives each of the walk's integer variables its value on `route`.
    pub fn assign(&self, route: &[u32], assignment: &mut Assignment) {
        assignment.set(self.first, route[0].into());
        assignment.set(self.last, route[route.len() - 1].into());
        let mut visits = vec![0; self.visits.len()];
        route.iter().for_each(|&vertex| visits[vertex as usize] += 1);
        self.visits.iter().zip(visits).for_each(|(&term, count)| assignment.set(term, count));
        if !self.uses.is_empty() {
            let mut uses = rustc_hash::FxHashMap::<&[u32], i64>::default();
            route.windows(2).for_each(|step| *uses.entry(step).or_default() += 1);
            for (&index, &term) in &self.uses {
                assignment.set(term, uses.get(&self.moves[index][..]).copied().unwrap_or(0));
            }
        }
        for (&position, &term) in &self.positions {
            assignment
                .set(term, route.get(position).map_or(self.limits.len() as i64, |&vertex| vertex.into()));
        }
    }
}

impl Terms {
    pub fn new_walk(&mut self, moves: Vec<[u32; 2]>, limits: Vec<u32>) -> usize {
        let vertices = Intervals::range(0, limits.len() as i64 - 1);
        let (first, last) = (self.variable(&vertices), self.variable(&vertices));
        let visits = limits.iter().map(|&limit| self.variable(&Intervals::range(0, limit.into()))).collect();
        self.walks.push(Walk {
            moves,
            limits,
            first,
            last,
            visits,
            uses: IndexMap::new(),
            positions: IndexMap::new(),
        });
        self.walks.len() - 1
    }

    pub fn walk_uses(&mut self, walk: usize, index: usize) -> Term {
        if let Some(&term) = self.walks[walk].uses.get(&index) {
            return term;
        }
        let term =
            self.variable(&Intervals::range(0, self.walks[walk].most_uses(self.walks[walk].moves[index])));
        *self.walks[walk].uses.entry(index).or_insert(term)
    }

    pub fn walk_position(&mut self, walk: usize, position: usize) -> Term {
        if let Some(&term) = self.walks[walk].positions.get(&position) {
            return term;
        }
        let term = self.variable(&Intervals::range(0, self.walks[walk].limits.len() as i64));
        *self.walks[walk].positions.entry(position).or_insert(term)
    }
}
