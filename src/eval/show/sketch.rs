//! What a `show` looks like while some variables are still open, or all of them.

use rustc_hash::FxHashMap;

use super::{Plain, Shown, concrete};
use crate::eval::{Array, Evaluator, Keys, Value, Values};
use crate::limits::deeper;
use crate::model::{Assignment, Op, Term, Terms};
use crate::syntax::{Expr, Show, Statement, Tree};

/// Values for some of the variables. A walk has the vertices that it is known to start with.
pub struct Partial {
    pub assignment: Assignment,
    is_known: FxHashMap<Term, bool>,
}

/// What is known of a `show` before any search.
pub struct Outline {
    /// With its variables in it. `None` if its shape depends on them.
    pub value: Option<Value>,
    /// Whether the links behind it are numbers, and not only there or not.
    pub counts_links: bool,
}

impl Partial {
    /// With every variable open.
    pub fn new(terms: &Terms) -> Self {
        let mut assignment = Assignment::default();
        assignment.clear(terms);
        Self { assignment, is_known: FxHashMap::default() }
    }

    /// All variables are set before any term is read.
    pub fn set(&mut self, variable: Term, value: i64) {
        self.assignment.set(variable, value);
        self.is_known.insert(variable, true);
    }

    /// Whether every variable under the term is set.
    pub fn knows(&mut self, terms: &Terms, term: Term) -> bool {
        if let Some(&is_known) = self.is_known.get(&term) {
            return is_known;
        }
        let is_known = terms.op(term) != Op::Variable
            && deeper(|| terms.arguments(term).iter().all(|&argument| self.knows(terms, argument)));
        self.is_known.insert(term, is_known);
        is_known
    }

    /// The constant that a value stands for, with what `open` gives for each part that is not known.
    fn settle(&mut self, value: &Value, terms: &Terms, open: fn(&Value) -> Value) -> Value {
        match value {
            Value::Number(term)
            | Value::Condition(term)
            | Value::Choice(term, _)
            | Value::Guarded(term, _)
                if !self.knows(terms, *term) =>
            {
                open(value)
            }
            Value::Guarded(defined, inner) if self.assignment.value(terms, *defined) != 0 => {
                self.settle(inner, terms, open)
            }
            Value::Array(array) | Value::Tuple(array) if !array.constant => {
                let values = array.values.iter().map(|value| self.settle(value, terms, open)).collect();
                if value.is_tuple() { Value::tuple(values) } else { Value::like(array, values) }
            }
            _ => concrete(value, terms, &mut self.assignment, &open(&Value::Undefined)),
        }
    }
}

impl<'t> Evaluator<'t> {
    pub fn tree(&self) -> &'t Tree {
        self.tree
    }

    /// The data of the current puzzle, by name.
    pub fn givens(&self) -> impl Iterator<Item = (&'t str, &Value)> {
        self.tree.statements.iter().filter_map(|top| match &top.statement {
            Statement::Given(given) => Some((given.name.as_str(), &self.stack[given.slot])),
            _ => None,
        })
    }

    /// One for each `show`.
    pub fn outlines(&self) -> impl Iterator<Item = Outline> {
        let counts_links = |array: &Array| {
            array.keys.as_ref().is_some_and(|keys| keys.plain == Some(Plain::Link))
                && !array.values.iter().all(Value::is_boolean)
        };
        self.tree.shows.iter().zip(&self.plans).map(move |(show, plan)| Outline {
            value: plan.value.clone(),
            counts_links: self.unknowns_behind(show).any(counts_links),
        })
    }

    /// Each `show`, as far as it is known.
    pub fn sketched(&mut self, partial: &mut Partial) -> Vec<Shown<'t>> {
        let mut sketches = Vec::new();
        for (index, show) in self.tree.shows.iter().enumerate() {
            let plan = &self.plans[index];
            let (value, backdrop, link_reach) = (plan.value.clone(), plan.backdrop.clone(), plan.link_reach);
            let value = self.sketch(show, &show.value, value, partial);
            let value = value.unwrap_or_else(|| self.placed_so_far(show, partial));
            let backdrop = show.backdrop.as_ref().and_then(|on| self.sketch(show, on, backdrop, partial));
            sketches.push(Shown { name: &show.name, value, backdrop, link_reach });
        }
        sketches
    }

    /// If the shape depends on variables, open Booleans count as false, so that `chosen` gives those so far.
    fn sketch(
        &mut self,
        show: &Show,
        expression: &Expr,
        plan: Option<Value>,
        partial: &mut Partial,
    ) -> Option<Value> {
        let open = |value: &Value| if value.is_boolean() { Value::Bool(false) } else { Value::Undefined };
        let value = plan.or_else(|| {
            self.eval_with(show, expression, |value, terms| partial.settle(value, terms, open)).ok()
        })?;
        Some(partial.settle(&value, &self.model.terms, |_| Value::Blank))
            .filter(|value| *value != Value::Blank)
    }

    /// For a `show` that needs all its variables: if they choose cells, a grid with each key in its cell.
    fn placed_so_far(&self, show: &Show, partial: &mut Partial) -> Value {
        let grid = |array: &Array| {
            let Value::Choice(_, cells) = array.values.first()? else { return None };
            let cells: &std::rc::Rc<Keys> = cells.frame.map(|_| cells)?;
            let mut keys = Values::from_elem(Value::Blank, cells.values.len());
            for (key, value) in array.entries() {
                if let Some(at) = cells.position(&partial.settle(value, &self.model.terms, |_| Value::Blank))
                {
                    keys[at] = key;
                }
            }
            Some(Value::Array(Array::new(Some(cells.clone()), keys)))
        };
        self.unknowns_behind(show).find_map(grid).unwrap_or_else(|| Value::list([]))
    }
}
