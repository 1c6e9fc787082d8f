//! A walk at the level `check`, which extends it step by step and tests it where it ends.

use super::Lowering;
use super::walks::Encoding;
use crate::engine::{Role, Table};
use crate::model::{Term, Walk};
use crate::propagators::{Fact, Steps, Values, View};

impl Lowering<'_> {
    /// `asked` and `uses` are the positions and the moves that rules are about.
    pub(super) fn by_steps(
        &mut self,
        walk: &Walk,
        role: Role,
        asked: &[(usize, Term)],
        uses: &[(usize, Term)],
    ) -> Encoding {
        let positions = self.new_positions(walk, role);
        // Like any clue, one on the first vertex or on the visits holds from the start.
        let first = View { variable: positions[0], values: Values::From(0) };
        Self::restrictions(&first, &self.domain(walk.first)).for_each(|lit| self.engine.require(lit));
        let limits = walk.visits.iter().map(|&visits| self.bounds(visits).1 as u32).collect();

        let moves = || walk.moves.iter().map(|step| step.map(|vertex| vertex as usize));
        let mut facts = vec![(Fact::At(0), walk.first), (Fact::Last, walk.last)];
        facts.extend(asked.iter().map(|&(at, term)| (Fact::At(at), term)));
        facts.extend(walk.visits.iter().enumerate().map(|(vertex, &term)| (Fact::Visits(vertex), term)));
        facts.extend(
            uses.iter().map(|&(at, term)| (Fact::Uses(walk.moves[at].map(|end| end as usize)), term)),
        );
        let facts = facts.into_iter().map(|(fact, term)| (fact, self.input(term))).collect();
        let exits = Table::new(walk.limits.len(), moves().map(|[from, to]| (from, to)));
        self.engine.post(Steps { positions: positions.clone(), exits, limits, facts });
        Encoding::Positions(positions)
    }
}
