//! `has_runs` and `matches`.

use super::Lowering;
use crate::engine::{Enum, Int, Lit, State};
use crate::model::sequence::Automaton;
use crate::model::{Intervals, Op, Term};
use crate::propagators::{Run, Runs, TupleTable, Tuples, Values, View};

impl Lowering<'_> {
    /// The Booleans and the lengths of a `Runs`, if the lengths are known.
    fn runs_of(&mut self, term: Term) -> Option<(Vec<Lit>, Vec<i64>)> {
        let (cells, lengths) = self.terms.arguments(term).split_at(self.terms.data(term)[0] as usize);
        let lengths = lengths.iter().map(|&length| self.fixed(length)).collect::<Option<_>>()?;
        Some((self.lits_of(cells), lengths))
    }

    /// False if the lengths vary, or the runs have more room than a word.
    pub(super) fn require_runs(&mut self, term: Term) -> bool {
        let Some((cells, lengths)) = self.runs_of(term) else { return false };
        let Some(slack) = slack(cells.len(), &lengths) else {
            self.engine.require(Lit::FALSE);
            return true;
        };
        if cells.len() > Runs::<u128>::MOST_CELLS || (slack >= 64 && !lengths.is_empty()) {
            return false;
        }
        let (mut runs, mut earliest) = (Vec::new(), 0);
        for length in lengths.into_iter().map(|length| length as u32) {
            let start = self.engine.new_enum(slack as usize + 1);
            self.engine.treat_as_ordered(Int::small(start.first, 0));
            runs.push(Run { word: start.first, earliest, length });
            earliest += length + 1;
        }
        if cells.len() <= Runs::<u64>::MOST_CELLS {
            let runs = Runs::<u64>::new(&mut self.engine, cells, runs);
            self.engine.post(runs);
        } else {
            let runs = Runs::<u128>::new(&mut self.engine, cells, runs);
            self.engine.post(runs);
        }
        true
    }

    /// The literal of an `Accepts`, or of a `Runs` of known lengths, by a variable for each state.
    pub(super) fn accepted(&mut self, term: Term) -> Option<Lit> {
        let (symbols, data): (Vec<View>, _) = if self.terms.op(term) == Op::Accepts {
            let symbols = self.terms.arguments(term).iter().map(|&symbol| self.positions(symbol)).collect();
            (symbols, self.terms.data(term).to_vec())
        } else {
            let (cells, lengths) = self.runs_of(term)?;
            if slack(cells.len(), &lengths).is_none() {
                return Some(Lit::FALSE);
            }
            (cells.into_iter().map(|cell| self.view_of_lit(cell)).collect(), automaton_of_runs(&lengths))
        };
        let automaton = Automaton::new(&data);
        let (dead, mut state) = (automaton.states(), View::constant(0));
        for symbol in symbols {
            let mut steps = Vec::new();
            for from in self.engine.positions(state.variable) {
                let source = Some(state.at(from) as usize).filter(|&source| source != dead);
                let next = |position| {
                    source.and_then(|source| automaton.next(source, symbol.at(position))).unwrap_or(dead)
                        as i64
                };
                steps.extend(
                    self.engine
                        .positions(symbol.variable)
                        .map(|position| (from as u32, position as u32, next(position))),
                );
            }
            let reached: std::sync::Arc<[i64]> =
                steps.iter().map(|&(.., next)| next).collect::<Intervals>().values().collect();
            if self.is_over() {
                return Some(Lit::FALSE);
            }
            let columns: [Enum; 3] = [state.variable, symbol.variable, self.engine.new_enum(reached.len())];
            let row = |&(from, symbol, next): &(u32, u32, i64)| {
                [from, symbol, reached.partition_point(|&other| other < next) as u32]
            };
            let table = TupleTable::new(
                &columns.map(|column| column.size),
                &steps.iter().flat_map(row).collect::<Vec<_>>(),
            );
            self.engine.post(Tuples::new(columns.to_vec(), table));
            state = View { variable: columns[2], values: Values::Table(reached) };
        }
        Some(self.view_within(
            &state,
            &(0..dead).filter(|&state| automaton.is_final(state)).map(|state| state as i64).collect(),
        ))
    }
}

/// How many cells the runs leave free, or `None` if no cells have such runs.
fn slack(cells: usize, lengths: &[i64]) -> Option<i64> {
    let less_run = |free: i64, &length: &i64| (1..free).contains(&length).then(|| free - length - 1);
    lengths.iter().try_fold(cells as i64 + 1, less_run).map(|free| free.min(cells as i64))
}

/// The data of an automaton with a state for each true cell of the runs, and for each gap.
fn automaton_of_runs(lengths: &[i64]) -> Vec<i64> {
    let (mut data, mut state) = (vec![2], 0);
    for (run, &length) in lengths.iter().enumerate() {
        data.extend([0, state, state + 1]);
        (1..length).for_each(|done| data.extend([0, -1, state + done + 1]));
        state += length + 1;
        data.extend([(run + 1 == lengths.len()).into(), state, -1]);
    }
    data.extend([1, state, -1]);
    data
}
