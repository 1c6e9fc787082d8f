//! Writes terms anew, with some of their variables replaced.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Intervals, Op, Term, Terms, apply};
use crate::limits::deeper;

#[derive(Default)]
pub struct Substitution {
    /// By old term: what it becomes, if that is known yet.
    new: Vec<Option<Term>>,
    /// The new terms that are tables: their position, and their value at each.
    columns: FxHashMap<Term, (Term, Vec<i64>)>,
}

impl Substitution {
    pub fn is_empty(&self) -> bool {
        self.new.is_empty()
    }

    /// The bounds of `term` must lie within those of `variable`.
    pub fn replace(&mut self, variable: Term, term: Term) {
        self.new.resize(self.new.len().max(variable.index() + 1), None);
        self.new[variable.index()] = Some(term);
    }

    /// Replaces a variable by a look-up. What depends on one position alone becomes one look-up too.
    pub fn tabulate(&mut self, terms: &mut Terms, variable: Term, position: Term, values: Vec<i64>) {
        let column = self.column(terms, position, values);
        self.replace(variable, column);
    }

    fn column(&mut self, terms: &mut Terms, position: Term, values: Vec<i64>) -> Term {
        if values.iter().all(|&value| value == values[0]) {
            return terms.constant(values[0]);
        }
        let column = terms.lookup(position, &values);
        self.columns.insert(column, (position, values));
        column
    }

    pub fn apply(&mut self, terms: &mut Terms, term: Term) -> Term {
        if let Some(&Some(new)) = self.new.get(term.index()) {
            return new;
        }
        let mut arguments = SmallVec::<[Term; 8]>::from_slice(terms.arguments(term));
        arguments.iter_mut().for_each(|argument| *argument = deeper(|| self.apply(terms, *argument)));
        let mut new = term;
        if arguments[..] != *terms.arguments(term) {
            new = terms.with_arguments(term, &arguments);
            new = self.as_column(terms, new).unwrap_or(new);
        }
        self.replace(term, new);
        new
    }

    fn as_column(&mut self, terms: &mut Terms, term: Term) -> Option<Term> {
        let (op, arguments) = (terms.op(term), terms.arguments(term));
        let (position, first) = arguments.iter().find_map(|argument| self.columns.get(argument))?;
        let column = |argument: &Term| match self.columns.get(argument) {
            Some((its, values)) => (its == position).then_some(&values[..]),
            None => terms.value(*argument).map(|_| terms.data(*argument)),
        };
        if op == Op::Regions || self.columns.contains_key(&term) {
            return None;
        }
        let columns: Vec<&[i64]> = arguments.iter().map(column).collect::<Option<_>>()?;
        let value = |at: usize| {
            let values: SmallVec<[i64; 4]> =
                columns.iter().map(|column| column[at.min(column.len() - 1)]).collect();
            apply(op, terms.data(term), &values, &mut Vec::new(), &terms.plugins.constraints)
        };
        let (position, values) = (*position, (0..first.len()).map(value).collect());
        Some(self.column(terms, position, values))
    }
}

impl Terms {
    /// The same operation on arguments whose bounds are no wider. Nor are the result's.
    fn with_arguments(&mut self, term: Term, arguments: &[Term]) -> Term {
        let (op, data, bounds) =
            (self.op(term), SmallVec::<[i64; 8]>::from_slice(self.data(term)), self.bounds(term));
        let simplified = match op {
            Op::Not => Some(self.not(arguments[0])),
            Op::And => Some(self.and(arguments)),
            Op::Or => Some(self.or(arguments)),
            Op::In => Some(self.within(arguments[0], &Intervals::from_ends(&data))),
            Op::Equal => Some(self.equal(arguments[0], arguments[1])),
            Op::AtMost => Some(self.at_most(arguments[0], arguments[1])),
            Op::Linear => {
                let summands: Vec<_> = data[1..].iter().copied().zip(arguments.iter().copied()).collect();
                self.linear(data[0], &summands).ok()
            }
            Op::Multiply => self.binary(op, arguments[0], arguments[1]).ok(),
            Op::Min | Op::Max => Some(self.extreme(op, arguments)),
            Op::Element => Some(self.element(arguments[0], &arguments[1..])),
            // It has no value of its own to be folded to.
            Op::Regions => Some(self.intern(op, arguments, &data, bounds)),
            _ => None,
        };
        simplified
            .filter(|&new| self.bounds(new).0 >= bounds.0 && self.bounds(new).1 <= bounds.1)
            .unwrap_or_else(|| self.make(op, arguments, &data, bounds))
    }
}
