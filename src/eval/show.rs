//! `show`: what a solution looks like.

mod sketch;

use super::value::Plain;
use super::{Array, Evaluator, Phase, Value};
use crate::error::{Cause, Fallible};
use crate::model::{Assignment, Terms};
use crate::syntax::{Expr, Show};
pub use sketch::{Outline, Partial};

/// One `show` on one solution. Both values are constants.
#[derive(Clone, Debug)]
pub struct Shown<'t> {
    pub name: &'t str,
    pub value: Value,
    pub backdrop: Option<Value>,
    /// The last row and column that the variable links behind the value could reach. A loop on the
    /// corners of a grid need not touch its far edges, so the value alone cannot tell them from cells.
    pub link_reach: Option<(i64, i64)>,
}

/// A `show` evaluated with the variables unknown. `None` where its shape depends on them.
#[derive(Default)]
pub struct Plan {
    stamp: u64,
    value: Option<Value>,
    backdrop: Option<Value>,
    link_reach: Option<(i64, i64)>,
}

impl<'t> Evaluator<'t> {
    /// Finds mistakes before the search, and saves evaluating most `show`s on every solution.
    pub(super) fn plan_shows(&mut self) -> Fallible<()> {
        self.plans.resize_with(self.tree.shows.len(), Plan::default);
        for (index, show) in self.tree.shows.iter().enumerate() {
            if self.changed_since(&show.reads, self.plans[index].stamp) {
                let value = self.plan(&show.value)?;
                let backdrop =
                    show.backdrop.as_ref().map(|backdrop| self.plan(backdrop)).transpose()?.flatten();
                let link_reach = self.link_reach(show);
                self.plans[index] = Plan { stamp: self.stamp, value, backdrop, link_reach };
            }
        }
        Ok(())
    }

    /// The arrays that a `show` reads, and that depend on variables.
    fn unknowns_behind(&self, show: &Show) -> impl Iterator<Item = &Array> {
        show.reads.iter().filter_map(|read| match &self.stack[read.slot] {
            Value::Array(array) if !array.constant => Some(&**array),
            _ => None,
        })
    }

    fn link_reach(&self, show: &Show) -> Option<(i64, i64)> {
        let keys = self.unknowns_behind(show).filter_map(|array| array.keys.as_ref());
        let links = keys.filter(|keys| keys.plain == Some(Plain::Link)).flat_map(|keys| &keys.values);
        let ends = links.filter_map(Value::as_pair).flatten().filter_map(|end| end.as_cell());
        ends.reduce(|(bottom, right), (row, column)| (bottom.max(row), right.max(column)))
    }

    fn plan(&mut self, expression: &Expr) -> Fallible<Option<Value>> {
        self.phase = Phase::Planning;
        let value = self.eval(expression);
        self.phase = Phase::Building;
        match value {
            Err(fault)
                if matches!(fault.0.cause, Cause::NeedsConstant | Cause::NeverDefined | Cause::TooLarge) =>
            {
                self.pace.restart();
                Ok(None)
            }
            value => value.map(Some),
        }
    }

    pub fn shown(&mut self, assignment: &mut Assignment) -> Fallible<Vec<Shown<'t>>> {
        let mut shown = Vec::with_capacity(self.plans.len());
        for (index, show) in self.tree.shows.iter().enumerate() {
            let mut part =
                |planned: fn(&Plan) -> &Option<Value>, expression: &Expr| match planned(&self.plans[index]) {
                    Some(value) => Ok(concrete(value, &self.model.terms, assignment, &Value::Blank)),
                    None => self.show_late(show, expression, assignment),
                };
            let value = part(|plan| &plan.value, &show.value)?;
            let backdrop =
                show.backdrop.as_ref().map(|backdrop| part(|plan| &plan.backdrop, backdrop)).transpose()?;
            let link_reach = self.plans[index].link_reach;
            shown.push(Shown { name: &show.name, value, backdrop, link_reach });
        }
        Ok(shown)
    }

    /// Evaluates with each name that the `show` reads standing for its value in the solution.
    fn show_late(&mut self, show: &Show, expression: &Expr, assignment: &mut Assignment) -> Fallible<Value> {
        let solved = |value: &Value, terms: &Terms| concrete(value, terms, assignment, &Value::Undefined);
        match self.eval_with(show, expression, solved) {
            Err(fault) if matches!(fault.0.cause, Cause::NeverDefined | Cause::NeedsConstant) => {
                Ok(Value::Blank)
            }
            value => Ok(concrete(&value?, &self.model.terms, assignment, &Value::Blank)),
        }
    }

    /// Evaluates with a stand-in for each name that the `show` reads.
    fn eval_with(
        &mut self,
        show: &Show,
        expression: &Expr,
        mut stand_in: impl FnMut(&Value, &Terms) -> Value,
    ) -> Fallible<Value> {
        let mut saved = Vec::new();
        for read in &show.reads {
            let value = stand_in(&self.stack[read.slot], &self.model.terms);
            saved.push(std::mem::replace(&mut self.stack[read.slot], value));
        }
        self.phase = Phase::Showing;
        self.pace.restart();
        let value = self.eval(expression);
        self.phase = Phase::Building;
        show.reads.iter().zip(saved).for_each(|(read, value)| self.stack[read.slot] = value);
        value
    }
}

/// The constant that a value stands for, with `undefined` wherever it is not defined.
pub fn concrete(value: &Value, terms: &Terms, assignment: &mut Assignment, undefined: &Value) -> Value {
    match value {
        Value::Number(term) => Value::Int(assignment.value(terms, *term)),
        Value::Condition(term) => Value::Bool(assignment.value(terms, *term) != 0),
        Value::Choice(position, options) => concrete(
            &options.values[assignment.value(terms, *position) as usize],
            terms,
            assignment,
            undefined,
        ),
        Value::Guarded(defined, inner) if assignment.value(terms, *defined) != 0 => {
            concrete(inner, terms, assignment, undefined)
        }
        Value::Guarded(..) | Value::Undefined => undefined.clone(),
        Value::Array(array) | Value::Tuple(array) if !array.constant => {
            let values = array.values.iter().map(|value| match *value {
                Value::Number(term) => Value::Int(assignment.value(terms, term)),
                Value::Condition(term) => Value::Bool(assignment.value(terms, term) != 0),
                _ => concrete(value, terms, assignment, undefined),
            });
            let values = values.collect::<Vec<_>>().into();
            if value.is_tuple() { Value::tuple(values) } else { Value::like(array, values) }
        }
        Value::Walk(walk, network) | Value::Steps(walk, network) => {
            let (route, vertex) =
                (&assignment.routes[*walk], |&at: &u32| network.vertices.values[at as usize].clone());
            match value {
                Value::Walk(..) => Value::list(route.iter().map(vertex)),
                _ => {
                    Value::list(route.windows(2).map(|step| Value::pair(vertex(&step[0]), vertex(&step[1]))))
                }
            }
        }
        _ => value.clone(),
    }
}
