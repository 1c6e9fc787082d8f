//! Calls of users' constraints.

use super::{ANY, BOOLEAN, Builtin, builtin};
use crate::error::Fallible;
use crate::eval::{Evaluator, Value};
use crate::model::Op;
use crate::syntax::Expr;

/// Stands for them all. Its first argument says which one is meant.
static PLUGIN: Builtin = builtin("", ANY, BOOLEAN, run);

impl Evaluator<'_> {
    pub(super) fn call_plugin(&mut self, index: usize, arguments: &[Expr]) -> Fallible<Value> {
        let mut values = vec![Value::Int(index as i64)];
        for argument in arguments {
            values.push(self.eval(argument)?);
        }
        self.run_builtin(&PLUGIN, &values)
    }
}

fn run(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let (mut items, mut data) = (Vec::new(), Vec::from_iter(arguments[0].as_int()));
    for argument in &arguments[1..] {
        let before = items.len();
        if argument.is_array() || argument.is_tuple() {
            items.extend(this.numbers(argument)?);
        } else {
            items.push(this.number(argument)?);
        }
        data.push((items.len() - before) as i64);
    }
    Ok(Value::Condition(this.model.terms.predicate(Op::Plugin, &items, &data)))
}
