//! `abs`, `product`, `min` and `max`.

use std::cmp::Ordering;

use crate::error::{Cause, Fallible, Fault};
use crate::eval::{Evaluator, Value, try_map};
use crate::model::{Op, Term};

pub fn abs(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    if let Some(value) = arguments[0].as_int() {
        return Ok(Value::Int(value.abs()));
    }
    let number = this.number(&arguments[0])?;
    Ok(Value::Number(this.model.terms.abs(number)))
}

pub fn product(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    this.array(&arguments[0])?
        .values
        .iter()
        .try_fold(Value::Int(1), |product, item| this.binary(Op::Multiply, &product, item))
}

/// `min` or `max`.
pub fn extreme(this: &mut Evaluator, op: Op, arguments: &[Value]) -> Fallible<Value> {
    let listed;
    let items = match arguments {
        [Value::Range(low, high)] if low <= high => {
            return Ok(Value::Int(if op == Op::Min { *low } else { *high }));
        }
        &[Value::Pair(a, b)] => return Ok(Value::Int(if op == Op::Min { a.min(b) } else { a.max(b) })),
        [collection] => {
            listed = this.array(collection)?;
            &listed.values[..]
        }
        _ => arguments,
    };
    let Some((first, rest)) = items.split_first() else {
        return Err(Fault::caused(Cause::Undefined, "there is no smallest or largest of nothing"));
    };
    if let kind @ Some(_) = first.plain()
        && rest.iter().all(|item| item.plain() == kind)
    {
        let wanted = if op == Op::Min { Ordering::Less } else { Ordering::Greater };
        return Ok(rest
            .iter()
            .fold(first, |best, item| if item.plain_order(best) == wanted { item } else { best })
            .clone());
    }
    if items.iter().any(|item| matches!(item, Value::Int(_) | Value::Number(_)) || item.kind() == "a number")
    {
        let numbers = try_map(items, |item| this.number(item))?;
        return Ok(Value::Number(this.model.terms.extreme(op, &numbers)));
    }
    rest.iter().try_fold(first.clone(), |best, item| {
        let better = if op == Op::Min { this.less(item, &best)? } else { this.less(&best, item)? };
        if best.is_constant() && item.is_constant() {
            return Ok(if better == Term::TRUE { item.clone() } else { best });
        }
        this.select(better, &[best, item.clone()])
    })
}
