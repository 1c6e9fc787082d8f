//! `a[key]`.

use super::partial::never_defined;
use super::{Array, Evaluator, Value, try_map};
use crate::error::{Cause, Fallible, Fault};
use crate::model::{Intervals, Term};
use crate::syntax::Expr;

/// The element under a key that is there as it stands.
#[inline]
pub fn element(collection: &Value, key: &Value) -> Option<Value> {
    match (collection, key) {
        (Value::Array(array), _) => array.get(key).cloned(),
        (Value::Pair(a, b), Value::Int(at @ (1 | 2))) => Some(Value::Int(if *at == 1 { *a } else { *b })),
        (Value::Text(text), &Value::Int(at @ 1..))
            if let Some(start) = text.as_bytes().get(..at as usize)
                && start.is_ascii() =>
        {
            start.last().map(|&byte| Value::Char(byte.into()))
        }
        (Value::Text(text), &Value::Int(at @ 1..)) => text.chars().nth(at as usize - 1).map(Value::Char),
        _ => None,
    }
}

/// The elements under some keys, if each is there as it stands.
fn elements(array: &Array, keys: &[Value]) -> Option<Vec<Value>> {
    let mut is_whole = true;
    let found = keys
        .iter()
        .map(|key| {
            array
                .get(key)
                .unwrap_or_else(|| {
                    is_whole = false;
                    key
                })
                .clone()
        })
        .collect();
    is_whole.then_some(found)
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn indexed(&mut self, array: &Expr, key: &Expr) -> Fallible<Value> {
        let index = self.eval(key)?;
        // The usual cases, without copying the collection's handle.
        if let Some(value) = self.quick().peek(array).and_then(|collection| element(collection, &index)) {
            return Ok(value);
        }
        let collection = self.eval(array)?;
        if let Some(value) = element(&collection, &index) {
            return Ok(value);
        }
        if let (Value::Array(array), Value::Array(keys)) = (&collection, &index)
            && keys.values.first().is_some_and(|key| key.plain().is_some())
            && array.keys.as_ref().is_none_or(|own| own.plain.is_some())
            && let Some(found) = elements(array, &keys.values)
        {
            self.spend(found.len() as u64)?;
            return Ok(Value::Array(Array::new(None, found.into())));
        }
        let boolean =
            matches!(&collection, Value::Array(array) if array.values.first().is_some_and(Value::is_boolean));
        let value = self.strictly(boolean && !index.is_array(), |this| this.index(&collection, &index));
        value.map_err(|mut fault| {
            if matches!(fault.0.cause, Cause::Undefined) {
                let name = self.tree.text(array.span);
                fault.0.message.push_str(&format!(" in `{name}`"));
                fault = fault.at(key.span).label(format!("this is {index}")).help(self.key_help(
                    name,
                    &collection,
                    &index,
                ));
            }
            fault
        })
    }

    pub(super) fn index(&mut self, collection: &Value, key: &Value) -> Fallible<Value> {
        let (collection, key) = (self.defined(collection)?, self.defined(key)?);
        let missing = || Fault::caused(Cause::Undefined, format!("there is no key {key}"));
        match (collection, key) {
            (Value::Pair(..), Value::Int(1 | 2)) | (Value::Text(_), Value::Int(1..)) => {
                return element(collection, key).ok_or_else(missing);
            }
            (Value::Range(low, _), Value::Int(at)) => {
                let inside = *at >= 1 && *at as u64 <= collection.range_length();
                return if inside { Ok(Value::Int(low + (at - 1))) } else { Err(missing()) };
            }
            (Value::Choice(position, options), _)
                if key.is_constant() || self.sequence(collection).is_err() =>
            {
                return self.lift(*position, options, &mut |this, option| this.index(option, key));
            }
            (Value::Array(array), Value::Choice(position, options))
                if array.keys.as_ref() == Some(options) =>
            {
                self.spend(array.values.len() as u64)?;
                return self.select(*position, &array.values);
            }
            (Value::Array(array), Value::Choice(position, options))
                if let Some(found) = elements(array, &options.values) =>
            {
                self.spend(found.len() as u64)?;
                return self.select(*position, &found);
            }
            (_, Value::Choice(position, options)) => {
                return self.lift(*position, options, &mut |this, option| this.index(collection, option));
            }
            (Value::Walk(walk, network), _) if !key.is_array() => return self.walk_at(*walk, network, key),
            (Value::Walk(..), _) => return self.index_by_list(collection, key),
            _ => {}
        }
        let array = self.sequence(collection).map_err(|fault| match fault.0.cause {
            Cause::Mistake if collection.is_numeric() => {
                Fault::new(format!("{} cannot be indexed", collection.kind()))
            }
            _ => fault,
        })?;
        if let Some(value) = array.get(key) {
            return Ok(value.clone());
        }
        let keys_are_lists = array.keys.as_ref().is_some_and(|keys| keys.values[0].is_array());
        if key.is_array() && !keys_are_lists {
            return self.index_by_list(collection, key);
        }
        if key.is_constant() {
            let key = self.canonical(key)?;
            let keys =
                array.keys.as_ref().filter(|keys| keys.plain.is_none()).map_or(&[][..], |keys| &keys.values);
            for (other, value) in keys.iter().zip(&array.values) {
                if self.canonical(other)? == key {
                    return Ok(value.clone());
                }
            }
            return array.get(&key).cloned().ok_or_else(missing);
        }
        self.index_by_variable(&array, key)
    }

    fn index_by_list(&mut self, collection: &Value, keys: &Value) -> Fallible<Value> {
        let keys = self.array(keys)?;
        let listed =
            if collection.is_text() { Value::Array(self.array(collection)?) } else { collection.clone() };
        let values = try_map(&keys.values, |key| {
            self.keep_going()?;
            element(&listed, key).map_or_else(|| self.strictly(false, |this| this.index(&listed, key)), Ok)
        })?;
        if collection.is_text()
            && let Some(text) = values.iter().map(Value::as_str).collect::<Option<String>>()
        {
            return Ok(Value::text(&text));
        }
        Ok(Value::Array(Array::new(None, values.into())))
    }

    fn index_by_variable(&mut self, array: &Array, key: &Value) -> Fallible<Value> {
        if array.values.is_empty() {
            return Err(never_defined());
        }
        let Some(keys) = &array.keys else {
            let number = self.number(key)?;
            return self.select_from(number, 1, &array.values);
        };
        if let (Some(set), true) = (Value::Array(keys.as_list().clone()).as_intervals(), key.is_numeric())
            && let &[[low, high]] = set.pieces()
        {
            let in_order: Vec<Value> =
                (low..=high).filter_map(|key| array.get(&Value::Int(key)).cloned()).collect();
            let number = self.number(key)?;
            return self.select_from(number, low, &in_order);
        }
        let found = if key.is_numeric() {
            let alone = |value: &Value| Value::list([value.clone()]);
            self.find_row(&alone(key), &keys.values.iter().map(alone).collect::<Vec<_>>())?
        } else {
            self.find_row(key, &keys.values)?
        };
        if let Some((row, positions)) = found {
            return self.select_from(
                row,
                0,
                &positions.into_iter().map(|at| array.values[at].clone()).collect::<Vec<_>>(),
            );
        }
        let equal = keys.values.iter().map(|other| self.equal(key, other)).collect::<Fallible<Vec<_>>>()?;
        let number = self.model.terms.linear(0, &(1..).zip(equal).collect::<Vec<_>>())?;
        self.select_from(number, 1, &array.values)
    }

    /// The option that `number` names, counting from `first`; undefined if it names none.
    pub(super) fn select_from(&mut self, number: Term, first: i64, options: &[Value]) -> Fallible<Value> {
        let last = first + (options.len() as i64 - 1);
        let inside = self.model.terms.within(number, &Intervals::range(first, last));
        self.guard(inside)?;
        let clamped = self.model.terms.clamp(number, first, last);
        let position = self.model.terms.linear(-first, &[(1, clamped)])?;
        self.select(position, options)
    }

    fn key_help(&mut self, name: &str, collection: &Value, key: &Value) -> String {
        let keys = match collection {
            Value::Array(array) => array.keys.clone(),
            _ => None,
        };
        let described = match (&keys, self.length(collection)) {
            (Some(keys), _) => match keys.frame {
                Some(frame) => format!(
                    "cells from ({}, {}) to ({}, {})",
                    frame.top, frame.left, frame.bottom, frame.right
                ),
                None => Value::Array(keys.as_list().clone()).to_string(),
            },
            (None, Ok(length @ 1..)) => format!("1..{length}"),
            _ => return format!("`{name}` is empty"),
        };
        if keys.is_some_and(|keys| keys.frame.is_some()) && key.is_numeric() {
            return format!("the keys of `{name}` are {described}: write `{name}[row, column]`");
        }
        let from_zero = matches!(key, Value::Int(0) | Value::Pair(0, _) | Value::Pair(_, 0));
        format!(
            "the keys of `{name}` are {described}{}",
            if from_zero { ": counting starts at 1" } else { "" }
        )
    }
}
