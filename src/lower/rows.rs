//! The tables that a model spells out, as in `(x, y) in [...]`, and look-ups by a tuple of variables.

use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::Lowering;
use super::booleans::Lits;
use super::relations::Relation;
use super::views::MOST_LISTED;
use crate::engine::{Int, Lit, State};
use crate::model::{Intervals, Term};
use crate::propagators::{TupleTable, Values, View};

impl Lowering<'_> {
    /// Requires the arguments of a `Row` to equal one of the rows whose numbers are in the set.
    pub(super) fn require_rows(&mut self, term: Term, set: &Intervals) -> bool {
        let (arguments, data) = (self.terms.arguments(term), self.terms.data(term));
        if !arguments.iter().all(|&argument| self.is_listable(argument, MOST_LISTED)) {
            return false;
        }
        let rows = set.values().map(|row| &data[row as usize * arguments.len()..][..arguments.len()]);
        let (mut columns, mut places) = (Vec::new(), Vec::new());
        for &argument in arguments {
            let view = self.view(argument);
            let view = self.one_to_one(view);
            places.push(
                self.engine
                    .positions(view.variable)
                    .map(|position| (view.at(position), position as u32))
                    .collect::<FxHashMap<_, _>>(),
            );
            columns.push(view.variable);
        }
        let numbered = |row: &[i64]| {
            row.iter()
                .zip(&places)
                .map(|(value, places)| places.get(value).copied())
                .collect::<Option<Vec<u32>>>()
        };
        let rows: Vec<u32> = rows.filter_map(numbered).flatten().collect();
        let sizes: Vec<u32> = columns.iter().map(|column| column.size).collect();
        self.post_relation(&columns, Relation::Rows(TupleTable::new(&sizes, &rows)));
        true
    }

    /// The same values, with one position for each.
    fn one_to_one(&mut self, view: View) -> View {
        let values: Intervals =
            self.engine.positions(view.variable).map(|position| view.at(position)).collect();
        if values.size() == u64::from(self.engine.size(view.variable)) {
            return view;
        }
        let own = View {
            variable: self.engine.new_enum(values.size() as usize),
            values: Values::Table(values.values().collect()),
        };
        self.relate(&view, &own, |a, b| a == b);
        own
    }

    /// Posts `result == term` for a `Row`, by clauses.
    pub(super) fn define_row(&mut self, term: Term, result: Int) {
        let (arguments, data, result) =
            (self.terms.arguments(term), self.terms.data(term), self.view_of_int(result));
        let count = data.len() / arguments.len();
        let is_row = |row: usize| {
            let position = usize::try_from(row as i64 - result.at(0))
                .ok()
                .filter(|&position| position < result.variable.size as usize);
            position.map_or(Lit::FALSE, |position| result.variable.is(position))
        };
        // By column and value: the literal for it, and the rows that have it.
        let mut cells = indexmap::IndexMap::<(usize, i64), (Lit, Lits)>::new();
        for (number, row) in data.chunks(arguments.len()).enumerate() {
            let mut clause: Lits = smallvec![is_row(number)];
            for (column, &value) in row.iter().enumerate() {
                let equal = || {
                    (
                        self.within(arguments[column], &Intervals::range(value, value)),
                        smallvec![is_row(count)],
                    )
                };
                let (equal, rows) = cells.entry((column, value)).or_insert_with(equal);
                self.engine.clause(&[!is_row(number), *equal]);
                rows.push(is_row(number));
                clause.push(!*equal);
            }
            self.engine.clause(&clause);
        }
        cells.into_values().for_each(|(equal, rows)| self.clause_with(&[!equal], &rows));
    }
}
