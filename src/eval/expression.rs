//! Evaluates expressions.

use super::builtins::shortcut;
use super::convert::needs_constant;
use super::quick::{Quick, Scope};
use super::repeats::LONG_CALL;
use super::truth::Truth;
use super::{Evaluator, Value, try_map, within_limit};
use crate::error::{Cause, Fallible, Fault};
use crate::limits::{CALL_DEPTH, NESTING, deeper};
use crate::syntax::{Expr, ExprKind, Function, Item, Operator, Slot};

impl Evaluator<'_> {
    #[inline]
    pub(super) fn slot(&self, slot: Slot) -> &Value {
        self.scope().slot(slot)
    }

    #[inline]
    pub(super) fn scope(&self) -> Scope<'_> {
        Scope { stack: &self.stack, frame: self.frame }
    }

    #[inline]
    pub(super) fn quick(&mut self) -> Quick<'_> {
        Quick { scope: Scope { stack: &self.stack, frame: self.frame }, terms: &mut self.model.terms }
    }

    #[inline(always)]
    pub(super) fn eval(&mut self, expression: &Expr) -> Fallible<Value> {
        match expression.kind {
            ExprKind::Name(slot) => Ok(self.slot(slot).clone()),
            _ => self.compute(expression),
        }
    }

    /// Each case that can fail places its own fault, so that no result is copied on the way out.
    fn compute(&mut self, expression: &Expr) -> Fallible<Value> {
        match &expression.kind {
            ExprKind::Int(value) => Ok(Value::Int(*value)),
            ExprKind::Blank => Ok(Value::Blank),
            ExprKind::Bool(truth) => Ok(Value::Bool(*truth)),
            ExprKind::Char(only) => Ok(Value::Char(*only)),
            ExprKind::Index(..) | ExprKind::Builtin(..)
                if let Some(value) = self.quick().peek(expression) =>
            {
                Ok(value.clone())
            }
            ExprKind::Builtin(builtin, arguments)
                if let Some(shortcut) = shortcut(*builtin)
                    && let Some(small) = self.quick().builtin(shortcut, arguments) =>
            {
                Ok(small.value())
            }
            ExprKind::Chain(..) | ExprKind::Tuple(_) | ExprKind::Negate(_)
                if let Some(small) = self.quick().small(expression) =>
            {
                Ok(small.value())
            }
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Not(_) | ExprKind::Compare(..) | ExprKind::And(_) | ExprKind::Or(_) => {
                self.truth(expression).map(Truth::value)
            }
            ExprKind::If(parts) => {
                let (truth, [_, yes, no]) = (self.truth(&parts[0])?, &**parts);
                match truth.constant() {
                    Some(constant) => self.eval(if constant { yes } else { no }),
                    None => self.either(truth, yes, no).map_err(|fault| fault.at(expression.span)),
                }
            }
            _ => {
                let mut value = self.compound(expression);
                if let Err(fault) = &mut value {
                    fault.0.span.get_or_insert(expression.span);
                }
                value
            }
        }
    }

    #[inline]
    fn compound(&mut self, expression: &Expr) -> Fallible<Value> {
        match &expression.kind {
            ExprKind::Booleans => {
                self.literal(expression, |_| Ok(Value::list([false, true].map(Value::Bool))))
            }
            ExprKind::Text(text) => self.literal(expression, |_| Ok(Value::text(text))),
            ExprKind::Tuple(elements) => self.tuple_of(elements),
            ExprKind::List(items) if items.iter().all(is_written_out) => {
                self.literal(expression, |this| this.list_of(items))
            }
            ExprKind::List(items) => self.list_of(items),
            ExprKind::Comprehension(comprehension) => self
                .recall(comprehension, |this| this.comprehend(comprehension, false).map(|(array, _)| array)),
            ExprKind::Index(array, key) => self.indexed(array, key),
            ExprKind::Call(function, arguments)
                if self.tree.functions[*function].forks.contains(&expression.span) =>
            {
                self.fork(*function, arguments)
            }
            ExprKind::Call(function, arguments) => self.call(&self.tree.functions[*function], arguments),
            ExprKind::Builtin(builtin, arguments) => self.call_builtin(*builtin, arguments),
            ExprKind::Negate(operand) => self.negation(operand),
            _ => unreachable!("`compute` handles the other kinds"),
        }
    }

    /// Makes the value of an expression with no names in it, once.
    #[inline(never)]
    fn literal(
        &mut self,
        expression: &Expr,
        make: impl FnOnce(&mut Self) -> Fallible<Value>,
    ) -> Fallible<Value> {
        if let Some(value) = self.literals.get(&address(expression)) {
            return Ok(value.clone());
        }
        make(self).inspect(|value| drop(self.literals.insert(address(expression), value.clone())))
    }

    /// `what` names the thing for the error.
    #[inline]
    pub(super) fn constant(&mut self, expression: &Expr, what: &str) -> Fallible<Value> {
        let value = self.eval(expression)?;
        if value.is_constant() { Ok(value) } else { Err(needs_constant(what).at(expression.span)) }
    }

    #[inline(never)]
    fn negation(&mut self, operand: &Expr) -> Fallible<Value> {
        let operand = self.eval(operand)?;
        self.operate(Operator::Multiply, &Value::Int(-1), &operand)
    }

    #[inline(never)]
    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Fallible<Value> {
        if let [(Operator::Range, second)] = rest
            && let Some((low, high)) = self.quick().integer(first).zip(self.quick().integer(second))
        {
            return Ok(Value::Range(low, high));
        }
        let mut left = self.eval(first)?;
        for (operator, operand) in rest {
            let right = self.eval(operand)?;
            left = self
                .operate(*operator, &left, &right)
                .map_err(|fault| fault.at(first.span.to(operand.span)))?;
        }
        Ok(left)
    }

    #[inline(never)]
    fn either(&mut self, condition: Truth, yes: &Expr, no: &Expr) -> Fallible<Value> {
        let (yes, no) = (self.eval(yes)?, self.eval(no)?);
        self.strictly(false, |this| this.select(condition.term, &[no, yes]))
    }

    #[inline(never)]
    pub(super) fn call(&mut self, function: &Function, arguments: &[Expr]) -> Fallible<Value> {
        self.keep_going()?;
        if self.call_depth == CALL_DEPTH {
            return Err(Fault::caused(
                Cause::TooLarge,
                format!("calls nest deeper than the limit of {CALL_DEPTH}"),
            )
            .help("does the recursion reach a case that ends it? A condition on variables ends nothing"));
        }
        let (caller, start) = (self.frame, self.stack.len());
        self.stack.resize_with(start + function.local_slots, Value::default);
        let depth = self.call_depth;
        let result = deeper(|| {
            for (parameter, argument) in function.parameters.iter().zip(arguments) {
                self.frame = caller;
                let value = self.eval(argument)?;
                self.frame = start;
                self.bind_owned(parameter, value)?;
            }
            (self.frame, self.call_depth) = (start, depth + 1);
            if self.repeats.is_active
                && let Some(result) = self.repeated_call(function)
            {
                return result;
            }
            let before = self.pace.now();
            let bound = function.bindings.iter().try_for_each(|binding| self.binding(binding));
            let result = bound.and_then(|()| self.eval(&function.result));
            if depth > 0
                && self.pace.now() >= before + LONG_CALL
                && let Ok(value) = &result
            {
                self.note_call(function, value, self.pace.now() - before);
            }
            result.map_err(|fault| self.with_bindings(fault, &function.parameters))
        });
        if depth == 0 {
            self.repeats.forget();
        }
        self.stack.drain(start..).for_each(Value::discard);
        (self.frame, self.call_depth) = (caller, depth);
        result
    }

    #[inline(never)]
    fn tuple_of(&mut self, elements: &[Expr]) -> Fallible<Value> {
        if let [first, second] = elements {
            return checked(Value::pair(self.eval(first)?, self.eval(second)?));
        }
        let values = try_map(elements, |element| self.eval(element))?.into();
        checked(Value::tuple(values))
    }
}

pub fn address(expression: &Expr) -> usize {
    std::ptr::from_ref(expression).addr()
}

fn is_written_out(item: &Item) -> bool {
    let is_word = |word: &Expr| matches!(word.kind, ExprKind::Int(_) | ExprKind::Char(_) | ExprKind::Text(_));
    let is_plain = |value: &Expr| match &value.kind {
        ExprKind::Tuple(parts) => parts.iter().all(is_word),
        _ => is_word(value),
    };
    is_plain(&item.value) && item.key.as_ref().is_none_or(is_plain)
}

/// Refuses a value that is past the limits, as sharing can make one that took no time to build.
#[inline]
pub fn checked(value: Value) -> Fallible<Value> {
    if let Value::Array(array) | Value::Tuple(array) = &value {
        within_limit(array.size.into())?;
        if usize::from(array.depth) > NESTING {
            return Err(too_deep());
        }
    }
    Ok(value)
}

#[cold]
fn too_deep() -> Fault {
    Fault::caused(Cause::TooLarge, format!("this value nests deeper than the limit of {NESTING}"))
}
