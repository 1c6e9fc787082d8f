//! A `distinct` in which a variable takes several values at once, as `x` and `x + 3` do.
//!
//! If no value is to spare, the values are an exact cover.

use super::Lowering;
use crate::engine::{Lit, Outlook, State};
use crate::model::Intervals;
use crate::propagators::View;

/// For fewer values than these peers are quicker, and an exact cover looks at all of them on each run.
const COVERED: std::ops::RangeInclusive<usize> = 33..=1024;

impl Lowering<'_> {
    /// `None` if the views are yet to be made distinct.
    pub(super) fn distinct_as_tiling(&mut self, views: &[View]) -> Option<()> {
        let is_repeat = |at: usize| views[..at].iter().any(|other| other.variable == views[at].variable);
        let is_sorted = views.is_sorted_by(|a, b| a.variable.first < b.variable.first);
        (!is_sorted && views.len() <= *COVERED.end() && (0..views.len()).any(is_repeat)).then_some(())?;
        let values: Intervals = views
            .iter()
            .flat_map(|view| self.engine.positions(view.variable).map(|at| view.at(at)))
            .collect();
        (values.size() == views.len() as u64).then_some(())?;
        self.settings.outlook.note(Outlook::Doubtful);
        COVERED.contains(&views.len()).then_some(())?;
        // By word: how many places its variable has. The one with the fewest is tried first.
        let mut sizes = vec![0; self.engine.word_count()];
        for View { variable, .. } in views {
            sizes[variable.first as usize..][..variable.word_count()].fill(self.engine.size(*variable));
        }
        let is_one_value =
            |lit: &Lit| lit.as_mask().is_some_and(|(word, mask)| word != 0 && mask.is_power_of_two());
        let mut items = Vec::new();
        for mut lits in self.takers(views, &vec![Lit::TRUE; views.len()]) {
            lits.sort_unstable_by_key(|lit| (sizes.get(lit.index()), lit.key()));
            (lits.iter().all(is_one_value) && lits.windows(2).all(|pair| pair[0] != pair[1])).then_some(())?;
            lits.dedup_by(Lit::widen_to_cover);
            items.push(lits.into_vec());
        }
        let mut variables: Vec<_> = views.iter().map(|view| view.variable).collect();
        variables.sort_unstable_by_key(|variable| variable.first);
        variables.dedup();
        self.cover(items, &variables);
        Some(())
    }
}
