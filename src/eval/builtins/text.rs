//! Functions on text. Text that depends on variables is a choice, or a list of characters.

use std::borrow::Cow;

use crate::error::{Fallible, Fault};
use crate::eval::convert::needs_constant;
use crate::eval::{Evaluator, Keys, Phase, Value};
use crate::syntax::Operator;

/// The widest number that `text` will spell out for each of its values.
const MOST_SPELLINGS: u64 = 100_000;

/// A text, or a constant list of characters.
fn string<'v>(this: &mut Evaluator, value: &'v Value) -> Fallible<Cow<'v, str>> {
    if let Some(text) = value.as_str() {
        return Ok(text);
    }
    if !value.is_constant() && !value.is_numeric() {
        return Err(needs_constant("this text"));
    }
    let text = if value.is_array() { this.canonical(value)? } else { value.clone() };
    text.as_text().map(Cow::Owned).ok_or_else(|| this.expected("a text", value))
}

#[inline]
pub fn spelt_integer(text: &Value) -> Option<i64> {
    match text {
        Value::Char(only) => only.to_digit(10).map(i64::from),
        Value::Text(text) => {
            text.parse().or_else(|_| text.trim().parse()).ok().filter(|&value| value != i64::MIN)
        }
        _ => None,
    }
}

pub fn int(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    Ok(match &arguments[0] {
        Value::Bool(truth) => Value::Int((*truth).into()),
        Value::Condition(term) => Value::Number(*term),
        same @ (Value::Int(_) | Value::Number(_) | Value::Blank) => same.clone(),
        text if text.is_text() => spelt_integer(text).map_or(Value::Blank, Value::Int),
        other => spelt_integer(&Value::text(&string(this, other)?)).map_or(Value::Blank, Value::Int),
    })
}

pub fn text(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    match &arguments[0] {
        same if same.is_text() => Ok(same.clone()),
        constant @ (Value::Int(_) | Value::Bool(_) | Value::Pair(..)) => {
            Ok(Value::text(&constant.to_string()))
        }
        varying if this.phase == Phase::Planning && !varying.is_constant() => {
            Err(needs_constant("this text"))
        }
        Value::Condition(term) => {
            Ok(Value::Choice(*term, Keys::new(vec![Value::text("false"), Value::text("true")])))
        }
        Value::Number(term) => {
            let (low, high) = this.model.terms.bounds(*term);
            if high.abs_diff(low) >= MOST_SPELLINGS {
                return Err(needs_constant(&format!(
                    "the text of a number with over {MOST_SPELLINGS} values"
                )));
            }
            this.select_from(
                *term,
                low,
                &(low..=high).map(|value| Value::text(&value.to_string())).collect::<Vec<_>>(),
            )
        }
        other => Err(this.expected("a number", other)),
    }
}

pub fn upper(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    match this.defined(&arguments[0])? {
        Value::Char(letter) if letter.is_ascii() => Ok(Value::Char(letter.to_ascii_uppercase())),
        same @ Value::Text(text)
            if text.is_ascii() && !text.bytes().any(|byte| byte.is_ascii_lowercase()) =>
        {
            Ok(same.clone())
        }
        Value::Choice(position, options) => {
            this.lift(*position, options, &mut |this, option| upper(this, std::slice::from_ref(option)))
        }
        Value::Array(array) => {
            let values = array.values.iter().map(|value| upper(this, std::slice::from_ref(value)));
            Ok(Value::like(array, values.collect::<Fallible<_>>()?))
        }
        text => Ok(Value::text(&string(this, text)?.to_uppercase())),
    }
}

pub fn split(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let text = string(this, &arguments[0])?;
    if let Value::Char(separator) = arguments[1] {
        return Ok(Value::list(text.split([separator]).map(Value::text)));
    }
    let separator = string(this, &arguments[1])?;
    if separator.is_empty() {
        return Err(
            Fault::new("the separator is empty").help("a text already serves as the list of its characters")
        );
    }
    Ok(Value::list(text.split(&*separator).map(Value::text)))
}

pub fn join(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let (pieces, separator) = (this.array(&arguments[0])?, string(this, &arguments[1])?);
    if pieces.constant {
        let length = |piece: &Value| if let Value::Text(text) = piece { text.len() } else { 1 };
        this.spend(pieces.values.iter().map(|piece| (length(piece) + separator.len()) as u64).sum())?;
        let pieces = pieces.values.iter().map(|piece| string(this, piece)).collect::<Fallible<Vec<_>>>()?;
        return Ok(Value::text(&pieces.join(&separator)));
    }
    if this.phase == Phase::Planning {
        return Err(needs_constant("this text"));
    }
    let mut joined = Value::list([]);
    for (at, piece) in pieces.values.iter().enumerate() {
        joined =
            this.operate(Operator::Concatenate, &joined, &Value::text(if at > 0 { &separator } else { "" }))?;
        let piece = this.sequence(piece).map_or_else(|_| piece.clone(), Value::Array);
        joined = this.operate(Operator::Concatenate, &joined, &piece)?;
    }
    Ok(joined)
}
