//! Values that may be undefined, and values chosen by a variable.
//!
//! An operation runs under [`Evaluator::strictly`]. Whatever it needs in order to be defined goes
//! on the stack of guards. A Boolean result absorbs those guards, and any other carries them on.

use std::rc::Rc;

use super::{Array, Evaluator, Keys, Phase, Value, Values, try_map};
use crate::error::{Cause, Fallible, Fault};
use crate::model::Term;

pub fn never_defined() -> Fault {
    Fault::caused(Cause::NeverDefined, "this is undefined, whatever values the variables take")
}

impl Evaluator<'_> {
    /// `boolean` says what the result would have been, should it prove never to be defined.
    #[inline]
    pub(super) fn strictly(
        &mut self,
        boolean: bool,
        operation: impl FnOnce(&mut Self) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let mark = self.guards.len();
        let outcome = operation(self);
        if outcome.is_ok() && self.guards.len() == mark {
            outcome
        } else {
            self.settle(outcome, mark, boolean)
        }
    }

    fn settle(&mut self, outcome: Fallible<Value>, mark: usize, boolean: bool) -> Fallible<Value> {
        let defined = self.take_guards(mark);
        let showing = self.phase == Phase::Showing;
        match outcome {
            Ok(value) => Ok(self.guarded(defined, value)),
            Err(fault) => match fault.0.cause {
                // On a solution, only an undefined value is no constant.
                Cause::NeverDefined | Cause::Undefined | Cause::NeedsConstant if showing => {
                    Ok(if boolean { Value::Bool(false) } else { Value::Undefined })
                }
                Cause::NeverDefined if boolean => Ok(Value::Condition(Term::FALSE)),
                Cause::NeverDefined => Ok(Value::Undefined),
                _ => Err(fault),
            },
        }
    }

    fn take_guards(&mut self, mark: usize) -> Term {
        let defined = self.model.terms.and(&self.guards[mark..]);
        self.guards.truncate(mark);
        defined
    }

    pub(super) fn guard(&mut self, defined: Term) -> Fallible<()> {
        match defined {
            Term::FALSE => return Err(never_defined()),
            Term::TRUE => {}
            _ => self.guards.push(defined),
        }
        Ok(())
    }

    /// Notes a guard that matters only where `present` holds.
    pub(super) fn guard_where(&mut self, present: Term, defined: Term) -> Fallible<()> {
        let absent = self.model.terms.not(present);
        let allowed = self.model.terms.or(&[absent, defined]);
        self.guard(allowed)
    }

    pub(super) fn guarded(&mut self, defined: Term, value: Value) -> Value {
        let terms = &mut self.model.terms;
        match value {
            _ if defined == Term::TRUE => value,
            Value::Bool(truth) => Value::Condition(if truth { defined } else { Term::FALSE }),
            Value::Condition(term) => Value::Condition(terms.and(&[defined, term])),
            Value::Guarded(also, inner) => Value::Guarded(terms.and(&[defined, also]), inner),
            Value::Undefined => value,
            _ => Value::Guarded(defined, Rc::new(value)),
        }
    }

    /// The value inside, with its guard noted.
    #[inline]
    pub(super) fn defined<'v>(&mut self, value: &'v Value) -> Fallible<&'v Value> {
        match value {
            Value::Guarded(defined, inner) => self.guard(*defined).map(|()| &**inner),
            Value::Undefined => Err(never_defined()),
            _ => Ok(value),
        }
    }

    /// Notes the guards of a value and of all its elements.
    pub(super) fn wholly_defined(&mut self, value: &Value) -> Fallible<()> {
        match self.defined(value)? {
            Value::Array(array) | Value::Tuple(array) if !array.constant => {
                array.values.iter().try_for_each(|element| self.wholly_defined(element))
            }
            _ => Ok(()),
        }
    }

    /// Runs an operation, and gives the term that says where it is defined instead of noting it.
    pub(super) fn apart<T>(
        &mut self,
        operation: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<(Term, Option<T>)> {
        let mark = self.guards.len();
        let outcome = operation(self);
        let defined = self.take_guards(mark);
        match outcome {
            Ok(value) => Ok((defined, Some(value))),
            Err(fault) if matches!(fault.0.cause, Cause::NeverDefined) => Ok((Term::FALSE, None)),
            Err(fault) => Err(fault),
        }
    }

    pub(super) fn partial_number(&mut self, value: &Value) -> Fallible<(Term, Term)> {
        let (defined, number) = self.apart(|this| this.number(value))?;
        Ok((defined, number.unwrap_or(Term::FALSE)))
    }

    /// Applies an operation to a choice, by applying it to each option.
    ///
    /// An option that the operation cannot take leaves the result undefined there, so that
    /// `x != blank and x > 3` means what it does for a constant. If it takes none, that is an error.
    pub(super) fn lift(
        &mut self,
        position: Term,
        options: &Keys,
        operation: &mut dyn FnMut(&mut Self, &Value) -> Fallible<Value>,
    ) -> Fallible<Value> {
        let (mut results, mut defined, mut refusal) = (Vec::new(), Vec::new(), None);
        for option in &options.values {
            self.keep_going()?;
            let (guard, result) = match self.apart(|this| operation(this, option)) {
                Ok(outcome) => outcome,
                Err(fault) => match fault.0.cause {
                    Cause::Undefined => (Term::FALSE, None),
                    Cause::Mistake if options.plain.is_none() => {
                        refusal.get_or_insert(fault);
                        (Term::FALSE, None)
                    }
                    _ => return Err(fault),
                },
            };
            defined.push(guard);
            results.push(result.unwrap_or(Value::Undefined));
        }
        if let Some(fault) = refusal.filter(|_| defined.iter().all(|&guard| guard == Term::FALSE)) {
            return Err(fault);
        }
        let defined = self.model.terms.element(position, &defined);
        self.guard(defined)?;
        self.select(position, &results)
    }

    /// The option at `position`, counted from 0, whose bounds must lie within the options.
    pub(super) fn select(&mut self, position: Term, options: &[Value]) -> Fallible<Value> {
        if options.iter().all(|option| matches!(option, Value::Condition(_))) {
            let term = |option: &Value| if let Value::Condition(term) = *option { term } else { Term::FALSE };
            let items: Vec<Term> = options.iter().map(term).collect();
            return Ok(Value::Condition(self.model.terms.element(position, &items)));
        }
        if options.iter().any(|option| matches!(option, Value::Guarded(..) | Value::Undefined)) {
            return self.select_partial(position, options);
        }
        if options.iter().all(Value::is_numeric) {
            let items = try_map(options, |option| self.number(option))?;
            let term = self.model.terms.element(position, &items);
            return Ok(if options.iter().all(Value::is_boolean) {
                Value::Condition(term)
            } else {
                Value::Number(term)
            });
        }
        if !options.iter().all(Value::is_constant)
            && let Some(merged) = self.merge(position, options)?
        {
            return Ok(merged);
        }
        if options.iter().any(|option| matches!(option, Value::Choice(..))) {
            return Ok(self.select_among_choices(position, options));
        }
        let distinct = Keys::new(options.to_vec());
        if distinct.repeated.is_none() {
            return Ok(Value::Choice(position, distinct));
        }
        let places: Vec<i64> =
            options.iter().filter_map(|option| Some(distinct.position(option)? as i64)).collect();
        Ok(Value::Choice(self.model.terms.lookup(position, &places), distinct))
    }

    /// One choice among all that the options can be, so that no choice holds another.
    fn select_among_choices(&mut self, position: Term, options: &[Value]) -> Value {
        fn outcomes(option: &Value) -> (Term, &[Value]) {
            match option {
                Value::Choice(position, inner) => (*position, &inner.values),
                _ => (Term::FALSE, std::slice::from_ref(option)),
            }
        }
        let all = Keys::new(options.iter().flat_map(|option| outcomes(option).1).cloned().collect());
        let place = |(position, inner): (Term, &[Value])| {
            let places: Vec<i64> =
                inner.iter().filter_map(|value| Some(all.position(value)? as i64)).collect();
            self.model.terms.lookup(position, &places)
        };
        let places: Vec<Term> = options.iter().map(outcomes).map(place).collect();
        Value::Choice(self.model.terms.element(position, &places), all)
    }

    fn select_partial(&mut self, position: Term, options: &[Value]) -> Fallible<Value> {
        let split = |option: &Value| match option {
            Value::Guarded(defined, inner) => (*defined, Some((**inner).clone())),
            Value::Undefined => (Term::FALSE, None),
            _ => (Term::TRUE, Some(option.clone())),
        };
        let (defined, values): (Vec<Term>, Vec<Option<Value>>) = options.iter().map(split).unzip();
        let stand_in = values.iter().flatten().next().ok_or_else(never_defined)?.clone();
        let defined = self.model.terms.element(position, &defined);
        self.guard(defined)?;
        self.select(
            position,
            &values.into_iter().map(|value| value.unwrap_or_else(|| stand_in.clone())).collect::<Vec<_>>(),
        )
    }

    /// A choice among collections of one shape, as one collection of choices.
    pub(super) fn merge(&mut self, position: Term, options: &[Value]) -> Fallible<Option<Value>> {
        if options.iter().all(|option| option.as_cell().is_some()) {
            let half = |pick: fn((i64, i64)) -> i64| {
                options.iter().map(|cell| cell.as_cell().map_or(0, pick)).collect::<Vec<_>>()
            };
            let (rows, columns) = (half(|cell| cell.0), half(|cell| cell.1));
            let [row, column] =
                [rows, columns].map(|half| Value::Number(self.model.terms.lookup(position, &half)));
            return Ok(Some(Value::pair(row, column)));
        }
        let tuples = options.iter().all(Value::may_be_tuple);
        if !tuples && !options.iter().all(|option| option.is_array() || option.is_text()) {
            return Ok(None);
        }
        let arrays =
            options.iter().map(|option| self.sequence(option)).collect::<Fallible<Vec<Rc<Array>>>>()?;
        if !arrays.iter().all(|array| array.same_keys(&arrays[0])) {
            return Ok(None);
        }
        let mut merged = Values::new();
        for at in 0..arrays[0].values.len() {
            let column: Vec<Value> = arrays.iter().map(|array| array.values[at].clone()).collect();
            merged.push(self.strictly(false, |this| this.select(position, &column))?);
        }
        Ok(Some(if tuples {
            Value::Tuple(Array::new(None, merged))
        } else {
            Value::like(&arrays[0], merged)
        }))
    }
}
