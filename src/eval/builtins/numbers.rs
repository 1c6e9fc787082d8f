//! Sums, extremes and the like, of numbers and of Booleans.

use smallvec::SmallVec;

use crate::error::{Cause, Fallible, Fault};
use crate::eval::arithmetic::fitting;
use crate::eval::{Evaluator, Value};
use crate::model::{Op, Term};

type Few<T> = SmallVec<[T; 16]>;

pub fn abs(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    if let Some(value) = arguments[0].as_int() {
        return Ok(Value::Int(value.abs()));
    }
    let number = this.number(&arguments[0])?;
    Ok(Value::Number(this.model.terms.abs(number)))
}

pub fn sum(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let items = this.array(&arguments[0])?;
    let presence = arguments.get(1).map(|presence| this.conditions(presence)).transpose()?;
    let (mut constant, mut summands) = (0i128, Few::new());
    for (at, item) in items.values.iter().enumerate() {
        match (&presence, item.as_int()) {
            (None, Some(value)) => constant += i128::from(value),
            (None, None) => summands.push((1, this.number(item)?)),
            (Some(presence), Some(value)) => summands.push((value, presence[at])),
            (Some(presence), None) => {
                let counted = this.select(presence[at], &[Value::Int(0), item.clone()])?;
                summands.push((1, this.number(&counted)?));
            }
        }
    }
    let constant = fitting(constant.try_into().ok())?;
    if items.constant && presence.is_none() {
        return Ok(Value::Int(constant));
    }
    Ok(Value::Number(this.model.terms.linear(constant, &summands)?))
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
        [Value::Int(a), Value::Int(b)] => {
            return Ok(Value::Int(if op == Op::Min { *a.min(b) } else { *a.max(b) }));
        }
        [collection] => {
            listed = this.array(collection)?;
            &listed.values[..]
        }
        _ => arguments,
    };
    let Some((first, rest)) = items.split_first() else {
        return Err(Fault::caused(Cause::Undefined, "there is no smallest or largest of nothing"));
    };
    if items.iter().any(|item| item.kind() == "a number") {
        let numbers = items.iter().map(|item| this.number(item)).collect::<Fallible<Few<Term>>>()?;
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

/// The Booleans of a collection, with `absent` standing for each that its filter drops.
fn truths(this: &mut Evaluator, arguments: &[Value], absent: bool) -> Fallible<Few<Term>> {
    let mut truths = Few::new();
    for item in &this.array(&arguments[0])?.values {
        truths.push(if let Value::Condition(term) = item { *term } else { this.condition(item)? });
    }
    if let Some(presence) = arguments.get(1) {
        for (truth, present) in truths.iter_mut().zip(this.conditions(presence)?) {
            let terms = &mut this.model.terms;
            let dropped = terms.not(present);
            *truth = if absent { terms.or(&[dropped, *truth]) } else { terms.and(&[present, *truth]) };
        }
    }
    Ok(truths)
}

pub fn count(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let truths = truths(this, arguments, false)?;
    if arguments.iter().all(Value::is_constant) {
        return Ok(Value::Int(truths.iter().filter(|&&truth| truth == Term::TRUE).count() as i64));
    }
    let summands: Few<_> = truths.iter().map(|&truth| (1, truth)).collect();
    Ok(Value::Number(this.model.terms.linear(0, &summands)?))
}

pub fn all(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let truths = truths(this, arguments, true)?;
    Ok(Value::Condition(this.model.terms.and(&truths)))
}

pub fn any(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let truths = truths(this, arguments, false)?;
    Ok(Value::Condition(this.model.terms.or(&truths)))
}
