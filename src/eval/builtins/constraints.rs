//! `distinct`, `has_runs` and the constraints on tasks.

use std::borrow::Cow;

use crate::error::{Fallible, Fault};
use crate::eval::{Evaluator, Value, within_limit};
use crate::model::{Op, Term};

pub fn distinct(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let array = this.array(&arguments[0])?;
    let mut items = Cow::Borrowed(&array.values[..]);
    let mut presence = arguments.get(1).map(|presence| this.conditions(presence)).transpose()?;
    if let Some(presence) = &mut presence {
        let items = items.to_mut();
        // An item need be defined only where it is present.
        for (item, &present) in items.iter_mut().zip(presence.iter()) {
            let (defined, inner) = this.apart(|this| this.defined(item).cloned())?;
            this.guard_where(present, defined)?;
            *item = inner.unwrap_or(Value::Undefined);
        }
        let mut kept = items.iter().map(|item| *item != Value::Undefined);
        presence.retain(|_| kept.next() == Some(true));
        items.retain(|item| *item != Value::Undefined);
    }
    let term = match (this.codes(&items)?, presence) {
        (Some(codes), _) if codes.len() < 2 => Term::TRUE,
        (Some(codes), None) if codes.len() > 2 => this.model.terms.predicate(Op::Distinct, &codes, &[]),
        (Some(codes), Some(presence)) if codes.len() > 2 => {
            this.model.terms.predicate(Op::DistinctPresent, &[codes, presence].concat(), &[])
        }
        (_, presence) => pairwise(this, &items, presence.as_deref())?,
    };
    Ok(Value::Condition(term))
}

fn pairwise(this: &mut Evaluator, items: &[Value], presence: Option<&[Term]>) -> Fallible<Term> {
    let present = |at: usize| presence.map_or(Term::TRUE, |presence| presence[at]);
    let mut differences = Vec::new();
    within_limit((items.len() as u64).pow(2) / 2)?;
    for (second, b) in items.iter().enumerate() {
        this.keep_going()?;
        for (first, a) in items[..second].iter().enumerate() {
            let equal = this.equal(a, b)?;
            let clash = this.model.terms.and(&[equal, present(first), present(second)]);
            differences.extend((clash != Term::FALSE).then(|| this.model.terms.not(clash)));
        }
    }
    Ok(this.model.terms.and(&differences))
}

pub fn has_runs(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let (cells, lengths) = (this.conditions(&arguments[0])?, this.numbers(&arguments[1])?);
    let count = cells.len() as i64;
    Ok(Value::Condition(this.model.terms.predicate(Op::Runs, &[cells, lengths].concat(), &[count])))
}

/// The starts, the lengths and any further lists, one after the other.
fn tasks(this: &mut Evaluator, lists: &[Value]) -> Fallible<Vec<Term>> {
    let lists = lists.iter().map(|list| this.numbers(list)).collect::<Fallible<Vec<_>>>()?;
    if let Some(odd) = lists.iter().find(|list| list.len() != lists[0].len()) {
        return Err(Fault::new(format!(
            "there are {} starts, but another list has {}",
            lists[0].len(),
            odd.len()
        )));
    }
    for (&start, &length) in lists[0].iter().zip(&lists[1]) {
        this.model.terms.linear(0, &[(1, start), (1, length)])?;
    }
    Ok(lists.concat())
}

pub fn no_overlap(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let tasks = tasks(this, arguments)?;
    Ok(Value::Condition(this.model.terms.predicate(Op::NoOverlap, &tasks, &[])))
}

pub fn cumulative(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let mut tasks = tasks(this, &arguments[..3])?;
    let needs: Vec<(i64, Term)> = tasks[tasks.len() / 3 * 2..].iter().map(|&need| (1, need)).collect();
    if needs.iter().any(|&(_, need)| this.model.terms.bounds(need).0 < 0) {
        return Err(Fault::new("a task's need cannot be negative"));
    }
    this.model.terms.linear(0, &needs)?;
    tasks.push(this.number(&arguments[3])?);
    Ok(Value::Condition(this.model.terms.predicate(Op::Cumulative, &tasks, &[])))
}
