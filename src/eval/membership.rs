//! `in`, and tables.

use std::mem::discriminant;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::{Evaluator, Value};
use crate::error::{Fallible, Fault};
use crate::model::{Intervals, Op, Term};

/// Up to this length, searching a list beats indexing it.
const SHORT_LIST: usize = 12;

/// Whether a plain constant is among others of its kind. `None` for anything else.
pub fn contains_simply(collection: &Value, item: &Value) -> Option<bool> {
    match (collection, item) {
        (Value::Text(text), Value::Char(character)) => Some(text.chars().any(|other| other == *character)),
        (Value::Range(low, high), Value::Int(value)) => Some((low..=high).contains(&value)),
        (Value::Array(array), _) if let kind @ Some(_) = item.plain() => {
            if array.values.len() > SHORT_LIST {
                let keys = array.as_keys();
                return (keys.plain == kind).then(|| keys.position(item).is_some());
            }
            if !item.owns_memory()
                && array.values.iter().all(|value| discriminant(value) == discriminant(item))
            {
                return Some(array.values.iter().any(|value| value.is(item)));
            }
            let mut values = array.values.iter();
            values.try_fold(false, |found, value| (value.plain() == kind).then(|| found || value.is(item)))
        }
        _ => None,
    }
}

impl Evaluator<'_> {
    pub(super) fn contains(&mut self, collection: &Value, item: &Value) -> Fallible<Term> {
        let (collection, item) = (self.defined(collection)?, self.defined(item)?);
        if let Some(found) = contains_simply(collection, item) {
            return Ok(found.into());
        }
        match (collection, item) {
            (Value::Range(..) | Value::Text(_) | Value::Char(_), Value::Blank) => return Ok(Term::FALSE),
            (Value::Text(_) | Value::Char(_), Value::Text(_)) => {
                return Err(Fault::new(format!("{item} is not one character, so it cannot be in a text"))
                    .help("to choose among longer texts, put them in a list"));
            }
            (Value::Walk(walk, network), _) => return self.walk_visits(*walk, network, item),
            (Value::Steps(walk, network), _) => return self.walk_steps(*walk, network, item),
            (Value::Choice(position, options), _) => {
                let found = self.lift(*position, options, &mut |this, option| {
                    this.contains(option, item).map(Value::Condition)
                })?;
                return self.condition(&found);
            }
            (Value::Range(..) | Value::Text(_) | Value::Char(_), Value::Choice(position, options)) => {
                let found = self.lift(*position, options, &mut |this, option| {
                    this.contains(collection, option).map(Value::Condition)
                })?;
                return self.condition(&found);
            }
            (Value::Range(..), _) | (_, Value::Number(_) | Value::Condition(_)) => {
                if let Some(set) = collection.as_intervals() {
                    let number = self.number(item)?;
                    return Ok(self.model.terms.within(number, &set));
                }
            }
            _ => {}
        }
        let array = self.array(collection)?;
        match item {
            _ if array.values.is_empty() => return self.wholly_defined(item).map(|()| Term::FALSE),
            Value::Choice(position, options)
                if options.plain.is_some()
                    && array.values.iter().all(|value| value.plain() == options.plain) =>
            {
                let places = array.values.iter().filter_map(|value| Some(options.position(value)? as i64));
                return Ok(self.model.terms.within(*position, &places.collect()));
            }
            Value::Tuple(_) | Value::Array(_) if array.constant && !item.is_constant() => {
                if let Some((row, matches)) = self.find_row(item, &array.values)? {
                    return Ok(self.model.terms.within(row, &Intervals::range(0, matches.len() as i64 - 1)));
                }
            }
            _ => {}
        }
        let equal = array.values.iter().map(|value| self.equal(item, value)).collect::<Fallible<Vec<_>>>()?;
        Ok(self.model.terms.or(&equal))
    }

    /// Looks for a tuple or list of variables among constant rows, if they all have its shape.
    ///
    /// Gives a term and a list of positions in `rows`. The term indexes that list, or else is its length.
    pub(super) fn find_row(&mut self, probe: &Value, rows: &[Value]) -> Fallible<Option<(Term, Vec<usize>)>> {
        let elements = self.sequence(probe)?;
        let (mut columns, mut candidates): (Vec<Vec<Value>>, _) =
            (elements.values.iter().map(|element| vec![element.clone()]).collect(), Vec::new());
        for (position, row) in rows.iter().enumerate() {
            if if probe.is_tuple() { !row.is_tuple() } else { !row.is_array() && !row.is_text() } {
                return Ok(None);
            }
            let row = self.sequence(row)?;
            if row.values.len() == elements.values.len() {
                if !row.same_keys(&elements) {
                    return Ok(None);
                }
                columns.iter_mut().zip(&row.values).for_each(|(column, value)| column.push(value.clone()));
                candidates.push(position);
            }
        }
        let Some(columns) =
            columns.iter().map(|column| self.codes(column)).collect::<Fallible<Option<Vec<_>>>>()?
        else {
            return Ok(None);
        };
        let terms = &mut self.model.terms;
        let arguments: Vec<Term> = columns.iter().map(|column| column[0]).collect();
        let mut table = IndexSet::<Vec<i64>, FxBuildHasher>::default();
        let mut at = 0;
        candidates.retain(|_| {
            at += 1;
            table.insert(columns.iter().map(|column| terms.bounds(column[at]).0).collect())
        });
        let data: Vec<i64> = table.into_iter().flatten().collect();
        Ok(Some((terms.make(Op::Row, &arguments, &data, (0, candidates.len() as i64)), candidates)))
    }
}
