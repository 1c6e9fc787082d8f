//! Takes a value as the kind that an operation needs, or says why it cannot be.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::{Array, Evaluator, Keys, Value, try_map};
use crate::error::{Cause, Fallible, Fault};
use crate::model::{Intervals, Term};

pub fn needs_constant(what: &str) -> Fault {
    Fault::caused(Cause::NeedsConstant, format!("{what} cannot depend on variables")).help(
        "shapes are fixed before the search: go over every candidate, and put the variable in a condition",
    )
}

impl Value {
    #[inline]
    pub(super) fn range_length(&self) -> u64 {
        match *self {
            Self::Range(low, high) if low <= high => high.abs_diff(low).saturating_add(1),
            _ => 0,
        }
    }

    /// A range, or a constant array of integers, as a set.
    pub(super) fn as_intervals(&self) -> Option<Intervals> {
        let integer = |value: &Value| if let Self::Int(value) = *value { Some(value) } else { None };
        match self {
            Self::Range(low, high) => Some(Intervals::range(*low, *high)),
            Self::Array(array) => array.values.iter().map(integer).collect(),
            _ => None,
        }
    }
}

impl Evaluator<'_> {
    pub(super) fn describe(&self, value: &Value) -> String {
        match value {
            Value::Blank | Value::Walks(_) => value.kind().into(),
            _ if value.is_constant() => format!("{}, {value}", value.kind()),
            _ => value.kind().into(),
        }
    }

    #[cold]
    pub(super) fn expected(&self, wanted: &str, found: &Value) -> Fault {
        let fault = Fault::new(format!("expected {wanted}, found {}", self.describe(found)));
        match found {
            Value::Blank => fault.help("skip empty cells with `filled(...)`, or test `!= blank` first"),
            Value::Walk(..) | Value::Steps(..) => Fault::caused(Cause::NeedsConstant, fault.0.message).help(
                "constraints see a walk through `first`, `last`, `len`, `v in walk`, `(a, b) in steps(walk)` and `walk[i]`",
            ),
            _ => fault,
        }
    }

    #[inline]
    pub(super) fn number(&mut self, value: &Value) -> Fallible<Term> {
        match *value {
            Value::Number(term) | Value::Condition(term) => Ok(term),
            Value::Int(value) => Ok(self.model.terms.constant(value)),
            Value::Bool(truth) => Ok(truth.into()),
            _ => self.indirect_number(value),
        }
    }

    fn indirect_number(&mut self, value: &Value) -> Fallible<Term> {
        match self.defined(value)? {
            Value::Choice(position, options) => {
                let number = self
                    .lift(*position, options, &mut |this, option| this.number(option).map(Value::Number))?;
                self.number(&number)
            }
            value if value.is_numeric() => self.number(value),
            other => Err(self.expected("a number", other)),
        }
    }

    pub(super) fn numbers(&mut self, values: &Value) -> Fallible<Vec<Term>> {
        try_map(&self.array(values)?.values, |value| self.number(value))
    }

    /// A Boolean, which is false where the value is undefined.
    pub(super) fn condition(&mut self, value: &Value) -> Fallible<Term> {
        match value {
            Value::Condition(term) => Ok(*term),
            Value::Bool(truth) => Ok((*truth).into()),
            Value::Undefined => Ok(Term::FALSE),
            Value::Guarded(..) | Value::Choice(..) => {
                let absorbed = self.strictly(true, |this| match this.defined(value)? {
                    Value::Choice(position, options) => this.lift(*position, options, &mut |this, option| {
                        this.condition(option).map(Value::Condition)
                    }),
                    inner => this.condition(inner).map(Value::Condition),
                })?;
                self.condition(&absorbed)
            }
            Value::Int(_) | Value::Number(_) => {
                Err(self.expected("a Boolean", value).help("compare it with something, as in `x != 0`"))
            }
            Value::Array(_) => {
                Err(self.expected("a Boolean", value).help("combine them with `all(...)` or `any(...)`"))
            }
            _ => Err(self.expected("a Boolean", value)),
        }
    }

    pub(super) fn conditions(&mut self, values: &Value) -> Fallible<Vec<Term>> {
        try_map(&self.array(values)?.values, |value| match *value {
            Value::Condition(term) => Ok(term),
            _ => self.condition(value),
        })
    }

    /// A constant integer. `what` names it for the error.
    pub(super) fn integer(&mut self, value: &Value, what: &str) -> Fallible<i64> {
        match value.as_int() {
            Some(integer) => Ok(integer),
            None if self.defined(value)?.is_constant() && !matches!(value, Value::Guarded(..)) => {
                Err(self.expected("a number", value))
            }
            None => Err(needs_constant(what)),
        }
    }

    /// A collection, listed.
    #[inline]
    pub(super) fn array(&mut self, value: &Value) -> Fallible<Rc<Array>> {
        match value {
            Value::Array(array) => Ok(array.clone()),
            _ => self.sequence(value),
        }
    }

    /// The elements of a collection or a tuple. Each carries the guard of the whole.
    pub(super) fn sequence(&mut self, value: &Value) -> Fallible<Rc<Array>> {
        let values = match value {
            Value::Array(array) | Value::Tuple(array) => return Ok(array.clone()),
            Value::Pair(a, b) => return Ok(Array::of_two(Value::Int(*a), Value::Int(*b))),
            Value::Range(low, high) => self.listing(value.range_length(), (*low..=*high).map(Value::Int))?,
            Value::Char(_) => [value.clone()].into_iter().collect(),
            Value::Text(text) => self.listing(text.chars().count() as u64, text.chars().map(Value::Char))?,
            Value::Guarded(defined, inner) => {
                let array = self.sequence(inner)?;
                let values = array.values.iter().map(|value| self.guarded(*defined, value.clone())).collect();
                return Ok(Array::new(array.keys.clone(), values));
            }
            Value::Choice(position, options) => {
                if let Some((_, known)) =
                    self.coordinates.get(position).filter(|(cells, _)| Rc::ptr_eq(cells, options))
                {
                    return Ok(known.clone());
                }
                let merged = self.merge(*position, &options.values)?;
                let parts =
                    self.sequence(&merged.ok_or_else(|| needs_constant("the keys of a collection"))?)?;
                if options.frame.is_some() {
                    self.coordinates.insert(*position, (options.clone(), parts.clone()));
                }
                return Ok(parts);
            }
            Value::Undefined => return Err(super::partial::never_defined()),
            Value::Int(count) => {
                return Err(self
                    .expected("a collection", value)
                    .help(format!("to count, write `1..{count}`")));
            }
            _ => return Err(self.expected("a collection", value)),
        };
        Ok(Array::new(None, values))
    }

    /// A constant collection. `what` names it for the error.
    pub(super) fn constants(&mut self, value: &Value, what: &str) -> Fallible<Rc<Array>> {
        let array = self.array(value)?;
        if array.constant { Ok(array) } else { Err(needs_constant(what)) }
    }

    #[inline]
    pub(super) fn length(&mut self, value: &Value) -> Fallible<u64> {
        Ok(match value {
            Value::Range(..) => value.range_length(),
            Value::Text(text) => text.chars().count() as u64,
            Value::Array(array) => array.values.len() as u64,
            _ => self.array(value)?.values.len() as u64,
        })
    }

    /// The values of a constant array, with those that the language calls equal counted once.
    pub(super) fn without_equals(&mut self, array: &Array) -> Fallible<Rc<Keys>> {
        let keys = array.as_keys();
        if keys.plain.is_some() {
            return Ok(keys.clone());
        }
        let mut by_form = IndexMap::<Value, &Value, FxBuildHasher>::default();
        for value in &keys.values {
            self.keep_going()?;
            by_form.entry(self.canonical(value)?).or_insert(value);
        }
        Ok(Keys::new(by_form.into_values().cloned().collect()))
    }

    /// One form for all the constants that the language calls equal.
    pub(super) fn canonical(&mut self, value: &Value) -> Fallible<Value> {
        if value.is_canonical() {
            return Ok(value.clone());
        }
        if !value.is_array() && !matches!(value, Value::Tuple(_)) {
            return Ok(value.as_int().map_or_else(|| value.clone(), Value::Int));
        }
        let array = self.sequence(value)?;
        let values =
            array.values.iter().map(|value| self.canonical(value)).collect::<Fallible<super::Values>>()?;
        let character = |value: &Value| if let Value::Char(only) = *value { Some(only) } else { None };
        Ok(match values.iter().map(character).collect::<Option<String>>() {
            _ if value.is_tuple() => Value::tuple(values),
            Some(text) if array.keys.is_none() => Value::text(&text),
            _ => Value::like(&array, values),
        })
    }
}
