//! The data type that a shown value is read back with.

use crate::eval::{Keys, Type, Value, Word};
use crate::model::{Intervals, Terms};
use crate::render::extent;
use crate::syntax::Container;

/// The type that reads a value as `--format data` writes it, with blanks allowed.
pub fn type_of(value: &Value, terms: &Terms) -> Option<Type> {
    let Value::Array(array) = value else { return element_type(std::slice::from_ref(value), terms) };
    let (container, element) = match (extent(array), &array.keys) {
        (Some((height, width)), _) if height == width && height > 1 => {
            (Container::SquareGrid, element_type(&array.values, terms)?)
        }
        (Some(_), _) => (Container::Grid, element_type(&array.values, terms)?),
        (None, Some(keys)) => (
            Container::Lines,
            Type::Tuple(vec![element_type(&keys.values, terms)?, element_type(&array.values, terms)?]),
        ),
        (None, None) if array.values.iter().any(Value::is_array) => {
            let rows = array
                .values
                .iter()
                .map(|row| if let Value::Array(row) = row { Some(row.values.to_vec()) } else { None });
            let element = element_type(&rows.collect::<Option<Vec<_>>>()?.concat(), terms)?;
            (Container::Lines, Type::Container(Container::List, Box::new(element)))
        }
        (None, None) => match element_type(&array.values, terms)? {
            word @ Type::Word { .. } => (Container::List, word),
            tuple => (Container::Lines, tuple),
        },
    };
    Some(Type::Container(container, Box::new(element)))
}

/// One type of a fixed number of words that reads each of the values.
fn element_type(values: &[Value], terms: &Terms) -> Option<Type> {
    let (mut leaves, mut open, mut last_options) = (Vec::new(), values.to_vec(), None);
    while let Some(value) = open.pop() {
        match value {
            Value::Blank | Value::Undefined => {}
            Value::Guarded(_, inner) => open.push((*inner).clone()),
            Value::Choice(_, options) => {
                if last_options.as_ref().is_none_or(|last| !std::rc::Rc::ptr_eq(last, &options)) {
                    open.extend_from_slice(&options.values);
                }
                last_options = Some(options);
            }
            leaf => leaves.push(leaf),
        }
    }
    let parts = |value: &Value| match value {
        Value::Tuple(parts) => Some(parts.values.to_vec()),
        _ => value.as_pair().map(Vec::from),
    };
    let bounds = |value: &Value| match *value {
        Value::Int(number) => Some((number, number)),
        Value::Number(term) => Some(terms.bounds(term)),
        _ => None,
    };
    if let Some(tuples) = leaves.iter().map(parts).collect::<Option<Vec<_>>>() {
        let column = |at: usize| {
            element_type(
                &tuples.iter().map(|tuple| tuple.get(at).cloned()).collect::<Option<Vec<_>>>()?,
                terms,
            )
        };
        return (0..tuples.first()?.len()).map(column).collect::<Option<_>>().map(Type::Tuple);
    }
    let word = if let Some(bounds) = leaves.iter().map(bounds).collect::<Option<Vec<_>>>() {
        let (low, high) = bounds.into_iter().reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        Word::Integers(Intervals::range(low, high))
    } else if leaves.iter().all(Value::is_boolean) {
        let words = [Value::Char('#'), Value::Char('x'), Value::Bool(true), Value::Bool(false)];
        Word::OneOf(Keys::new(words.into()))
    } else if leaves.iter().all(|leaf| leaf.is_text() || matches!(leaf, Value::Int(_))) {
        Word::OneOf(Keys::new(
            leaves.into_iter().rev().collect::<indexmap::IndexSet<_>>().into_iter().collect(),
        ))
    } else {
        return None;
    };
    Some(Type::Word { word, or_blank: true })
}
