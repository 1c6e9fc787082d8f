//! Functions on any collection.

use std::borrow::Cow;

use rustc_hash::FxHashMap;

use crate::engine::bits;
use crate::error::{Cause, Fallible, Fault};
use crate::eval::arithmetic::fitting;
use crate::eval::convert::needs_constant;
use crate::eval::expression::checked;
use crate::eval::{Array, Evaluator, Keys, Phase, Value, gather, within_limit};
use crate::model::Term;

pub fn len(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    match &arguments[0] {
        Value::Walk(walk, _) => this.walk_length(*walk, 0).map(Value::Number),
        Value::Steps(walk, _) => this.walk_length(*walk, -1).map(Value::Number),
        other => Ok(Value::Int(fitting(this.length(other)?.try_into().ok())?)),
    }
}

pub fn keys(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    Ok(match &arguments[0] {
        Value::Array(array) if let Some(keys) = &array.keys => Value::Array(keys.as_list().clone()),
        other => Value::Range(1, fitting(this.length(other)?.try_into().ok())?),
    })
}

/// `first` or `last`.
pub fn end(this: &mut Evaluator, collection: &Value, last: bool) -> Fallible<Value> {
    match collection {
        Value::Walk(walk, network) => {
            let walk = &this.model.terms.walks[*walk];
            this.walk_vertex(if last { walk.last } else { walk.first }, network)
        }
        Value::Range(low, high) if low <= high => Ok(Value::Int(if last { *high } else { *low })),
        _ => {
            let array = this.array(collection)?;
            let end = if last { array.values.last() } else { array.values.first() };
            end.cloned().ok_or_else(|| Fault::caused(Cause::Undefined, "this collection is empty"))
        }
    }
}

pub fn reverse(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    if let Some(text) = arguments[0].as_text() {
        return Ok(Value::text(&text.chars().rev().collect::<String>()));
    }
    let reversed = gather(this.array(&arguments[0])?.values.iter().rev().cloned());
    Ok(if arguments[0].is_tuple() { Value::tuple(reversed) } else { Value::list(reversed) })
}

pub fn zip(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let length = this.length(&arguments[0])?.min(this.length(&arguments[1])?);
    let mut listed = |collection: &Value| match *collection {
        Value::Range(low, _) => this.array(&Value::Range(low, low + (within_limit(length)? as i64 - 1))),
        _ => this.array(collection),
    };
    let (left, right) = (listed(&arguments[0])?, listed(&arguments[1])?);
    this.list(left.values.iter().zip(&right.values).map(|(a, b)| Value::pair(a.clone(), b.clone())))
}

pub fn get(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let (collection, key, default) =
        (this.defined(&arguments[0])?, this.defined(&arguments[1])?, &arguments[2]);
    if let Value::Array(array) = collection
        && key.plain().is_some()
        && array.keys.as_ref().is_some_and(|keys| keys.plain == key.plain())
    {
        return Ok(array.get(key).unwrap_or(default).clone());
    }
    match this.apart(|this| this.index(collection, key)) {
        Ok((Term::TRUE, Some(found))) => Ok(found),
        Ok((present, found)) => {
            this.select(present, &[default.clone(), found.unwrap_or_else(|| default.clone())])
        }
        Err(fault) if matches!(fault.0.cause, Cause::Undefined) => Ok(default.clone()),
        Err(fault) => Err(fault),
    }
}

pub fn set(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let array = this.constants(&arguments[0], "the elements of `set`")?;
    let mut values = this.without_equals(&array)?.values.clone();
    this.sort(&mut values)?;
    Ok(Value::list(values))
}

pub fn pairs(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let length = this.length(&arguments[0])?;
    let count = within_limit(length.saturating_mul(length.saturating_sub(1)) / 2)?;
    let items = &this.array(&arguments[0])?.values;
    let after = |at: usize| items[at + 1..].iter().map(move |b| Value::pair(items[at].clone(), b.clone()));
    let pairs = this.listing(count as u64, (0..items.len()).flat_map(after))?;
    checked(Value::Array(Array::new(None, pairs)))
}

pub fn steps(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    if let Value::Walk(walk, network) = &arguments[0] {
        return Ok(Value::Steps(*walk, network.clone()));
    }
    let items = this.array(&arguments[0])?;
    this.list(items.values.windows(2).map(|step| Value::pair(step[0].clone(), step[1].clone())))
}

pub fn chosen(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let array = this.array(&arguments[0])?;
    if !array.constant && this.phase != Phase::Showing {
        return Err(needs_constant("the result of `chosen`")
            .help("it is for `show`; in a constraint, filter with `if`"));
    }
    let truths = this.conditions(&arguments[0])?;
    Ok(Value::list((0..truths.len()).filter(|&at| truths[at] == Term::TRUE).map(|at| array.key(at))))
}

pub fn filled(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let array = this.array(&arguments[0])?;
    let mut keys = Vec::with_capacity(array.values.len());
    // Finding the places first keeps an unpredictable branch out of the scan.
    let places = array.values.chunks(64).enumerate().flat_map(|(chunk, values)| {
        let mask =
            values.iter().rfold(0, |mask, value| mask << 1 | u64::from(!matches!(value, Value::Blank)));
        bits(mask).map(move |bit| 64 * chunk + bit)
    });
    for at in places {
        match &array.values[at] {
            Value::Undefined if this.phase == Phase::Showing => {}
            Value::Choice(_, options) if options.plain.is_none() => {
                return Err(needs_constant("the result of `filled`"));
            }
            Value::Guarded(..) | Value::Undefined => return Err(needs_constant("the result of `filled`")),
            _ => keys.push(array.key(at)),
        }
    }
    Ok(Value::Array(Array::new(None, keys.into())))
}

pub fn groups(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let array = this.constants(&arguments[0], "the values that `groups` sorts by")?;
    let mut places = FxHashMap::with_capacity_and_hasher(array.values.len().min(50), Default::default());
    let (mut keys, mut members) = (Vec::new(), Vec::new());
    for (at, value) in array.values.iter().enumerate().filter(|(_, value)| !matches!(value, Value::Blank)) {
        this.keep_going()?;
        let form =
            if value.is_canonical() { Cow::Borrowed(value) } else { Cow::Owned(this.canonical(value)?) };
        let place = *places.entry(form).or_insert_with(|| {
            keys.push(value.clone());
            members.push(Vec::with_capacity(8));
            keys.len() - 1
        });
        members[place].push(array.key(at));
    }
    let members = members.into_iter().map(|members| Value::Array(Array::new(None, members.into())));
    Ok(Value::Array(Array::new(Some(Keys::new(keys)), gather(members))))
}
