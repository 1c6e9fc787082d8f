//! Evaluates expressions.

use smallvec::SmallVec;

use super::compare::compare_simply;
use super::convert::needs_constant;
use super::{Array, Evaluator, Keys, Value, Values, within_limit};
use crate::error::{Fallible, Fault};
use crate::limits::{CALL_DEPTH, NESTING, deeper};
use crate::model::Term;
use crate::syntax::{Clause, Comparison, Comprehension, Expr, ExprKind, Item, Operator, Slot};

/// A Boolean. Its term may be constant though a variable went into it, and then it is not `known`.
#[derive(Clone, Copy)]
pub struct Truth {
    pub term: Term,
    known: bool,
}

impl Truth {
    pub fn constant(self) -> Option<bool> {
        self.known.then_some(self.term == Term::TRUE)
    }

    fn value(self) -> Value {
        self.constant().map_or(Value::Condition(self.term), Value::Bool)
    }
}

/// The values of the names in scope.
#[derive(Clone, Copy)]
pub struct Frame<'a> {
    stack: &'a [Value],
    start: usize,
}

impl<'a> Frame<'a> {
    #[inline]
    fn slot(self, slot: Slot) -> &'a Value {
        match slot {
            Slot::Global(slot) => &self.stack[slot],
            Slot::Local(slot) => &self.stack[self.start + slot],
        }
    }

    /// The value of a name, or of an element under a key made of names, without copying it.
    #[inline]
    pub fn peek(self, expression: &Expr) -> Option<&'a Value> {
        let name = |expression: &Expr| {
            if let ExprKind::Name(slot) = expression.kind { Some(self.slot(slot)) } else { None }
        };
        let ExprKind::Index(array, key) = &expression.kind else { return name(expression) };
        let Value::Array(array) = name(array)? else { return None };
        match &key.kind {
            ExprKind::Tuple(halves) if let [row, column] = &halves[..] => match (name(row)?, name(column)?) {
                (&Value::Int(row), &Value::Int(column)) => array.get(&Value::Pair(row, column)),
                _ => None,
            },
            _ => array.get(name(key)?),
        }
    }
}

/// What a list or a comprehension has produced so far.
#[derive(Default)]
pub struct Collected {
    keys: Vec<Value>,
    values: Values,
    /// Whether filters may depend on variables.
    filters_may_vary: bool,
    filters: Vec<Term>,
    /// For each value, when it passes those filters. Empty until one does vary.
    pub presence: Vec<Term>,
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn slot(&self, slot: Slot) -> &Value {
        self.names().slot(slot)
    }

    #[inline]
    pub(super) fn names(&self) -> Frame<'_> {
        Frame { stack: &self.stack, start: self.frame }
    }

    #[inline]
    pub(super) fn eval(&mut self, expression: &Expr) -> Fallible<Value> {
        match expression.kind {
            ExprKind::Name(slot) => Ok(self.slot(slot).clone()),
            ExprKind::Int(value) => Ok(Value::Int(value)),
            ExprKind::Index(..) if let Some(value) = self.names().peek(expression) => Ok(value.clone()),
            _ => self.compound(expression),
        }
    }

    fn compound(&mut self, expression: &Expr) -> Fallible<Value> {
        let value = match &expression.kind {
            ExprKind::Name(_) | ExprKind::Int(_) => self.eval(expression),
            ExprKind::Blank => Ok(Value::Blank),
            ExprKind::Bool(truth) => Ok(Value::Bool(*truth)),
            ExprKind::Booleans => Ok(Value::list([false, true].map(Value::Bool))),
            ExprKind::Text(text) => Ok(Value::text(text)),
            ExprKind::Tuple(elements) => self.tuple_of(elements),
            ExprKind::List(items) => self.list_of(items),
            ExprKind::Comprehension(comprehension) => self
                .recall(comprehension, |this| this.comprehend(comprehension, false).map(|(array, _)| array)),
            ExprKind::Index(array, key) => self.indexed(array, key),
            ExprKind::Call(function, arguments) => self.call(*function, arguments),
            ExprKind::Builtin(builtin, arguments) => self.call_builtin(*builtin, arguments),
            ExprKind::Negate(operand) => self
                .eval(operand)
                .and_then(|operand| self.operate(Operator::Multiply, &Value::Int(-1), &operand)),
            ExprKind::Not(operand) => self
                .truth(operand)
                .map(|truth| Truth { term: self.model.terms.not(truth.term), ..truth }.value()),
            ExprKind::Chain(first, rest) => self.chain(first, rest),
            ExprKind::Compare(first, rest) => self.comparisons(first, rest),
            ExprKind::And(operands) => self.connective(operands, false),
            ExprKind::Or(operands) => self.connective(operands, true),
            ExprKind::If(parts) => self.conditional(parts),
        };
        value.map_err(|fault| fault.at(expression.span))
    }

    /// `what` names the thing for the error.
    pub(super) fn constant(&mut self, expression: &Expr, what: &str) -> Fallible<Value> {
        let value = self.eval(expression)?;
        if value.is_constant() { Ok(value) } else { Err(needs_constant(what).at(expression.span)) }
    }

    #[inline]
    pub(super) fn truth(&mut self, expression: &Expr) -> Fallible<Truth> {
        Ok(match self.eval(expression)? {
            Value::Bool(truth) => Truth { term: truth.into(), known: true },
            Value::Condition(term) => Truth { term, known: false },
            other => {
                let term = self.condition(&other).map_err(|fault| fault.at(expression.span))?;
                Truth { term, known: self.phase == super::Phase::Showing }
            }
        })
    }

    fn chain(&mut self, first: &Expr, rest: &[(Operator, Expr)]) -> Fallible<Value> {
        let mut left = self.eval(first)?;
        for (operator, operand) in rest {
            let right = self.eval(operand)?;
            left = self
                .operate(*operator, &left, &right)
                .map_err(|fault| fault.at(first.span.to(operand.span)))?;
        }
        Ok(left)
    }

    fn comparisons(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Fallible<Value> {
        // The usual case reads its operands where they are: moving values is much of evaluation's cost.
        if let [(comparison, second)] = rest
            && let frame = (Frame { stack: &self.stack, start: self.frame })
            && let Some(left) = frame.peek(first)
            && let Some(value) = match second.kind {
                ExprKind::Int(right) => {
                    compare_simply(&mut self.model.terms, *comparison, left, &Value::Int(right))
                }
                _ => frame
                    .peek(second)
                    .and_then(|right| compare_simply(&mut self.model.terms, *comparison, left, right)),
            }
        {
            return Ok(value);
        }
        let mut left = self.eval(first)?;
        let mut all = Truth { term: Term::TRUE, known: true };
        for (comparison, operand) in rest {
            let right = self.eval(operand)?;
            match self.compare(*comparison, &left, &right)? {
                only if rest.len() == 1 => return Ok(only),
                Value::Condition(term) => {
                    all = Truth { term: self.model.terms.and(&[all.term, term]), known: false }
                }
                Value::Bool(true) => {}
                _ => return Ok(Truth { term: Term::FALSE, ..all }.value()),
            }
            left = right;
        }
        Ok(all.value())
    }

    /// `and` or `or`: the first constant operand that equals `deciding` ends it.
    fn connective(&mut self, operands: &[Expr], deciding: bool) -> Fallible<Value> {
        let mut terms = SmallVec::<[Term; 8]>::new();
        for operand in operands {
            let truth = self.truth(operand)?;
            match truth.constant() {
                Some(constant) if constant == deciding => {
                    return Ok(Truth { known: terms.is_empty(), ..truth }.value());
                }
                Some(_) => {}
                None => terms.push(truth.term),
            }
        }
        let term = if deciding { self.model.terms.or(&terms) } else { self.model.terms.and(&terms) };
        Ok(Truth { term, known: terms.is_empty() }.value())
    }

    fn conditional(&mut self, [condition, yes, no]: &[Expr; 3]) -> Fallible<Value> {
        let truth = self.truth(condition)?;
        if let Some(constant) = truth.constant() {
            return self.eval(if constant { yes } else { no });
        }
        let (yes, no) = (self.eval(yes)?, self.eval(no)?);
        self.strictly(false, |this| this.select(truth.term, &[no, yes]))
    }

    fn call(&mut self, function: usize, arguments: &[Expr]) -> Fallible<Value> {
        self.keep_going()?;
        if self.call_depth == CALL_DEPTH {
            return Err(Fault::new(format!("calls nest deeper than the limit of {CALL_DEPTH}"))
                .help("does the recursion reach a case that ends it?"));
        }
        let function = &self.tree.functions[function];
        let mut values = SmallVec::<[Value; 4]>::new();
        for argument in arguments {
            values.push(self.eval(argument)?);
        }
        let (caller, start) = (self.frame, self.stack.len());
        self.stack.resize(start + function.local_slots, Value::Blank);
        (self.frame, self.call_depth) = (start, self.call_depth + 1);
        let result = deeper(|| {
            function
                .parameters
                .iter()
                .zip(values)
                .try_for_each(|(parameter, value)| self.bind(parameter, value))?;
            let bound = function.bindings.iter().try_for_each(|binding| self.binding(binding));
            bound
                .and_then(|()| self.eval(&function.result))
                .map_err(|fault| self.with_bindings(fault, &function.parameters))
        });
        self.stack.truncate(start);
        (self.frame, self.call_depth) = (caller, self.call_depth - 1);
        result
    }

    fn tuple_of(&mut self, elements: &[Expr]) -> Fallible<Value> {
        if let [first, second] = elements {
            return match (self.eval(first)?, self.eval(second)?) {
                (Value::Int(a), Value::Int(b)) => Ok(Value::Pair(a, b)),
                (a, b) => checked(Value::pair(a, b)),
            };
        }
        let values = elements.iter().map(|element| self.eval(element)).collect::<Fallible<_>>()?;
        checked(Value::tuple(values))
    }

    fn list_of(&mut self, items: &[Item]) -> Fallible<Value> {
        let mut collected = Collected::default();
        collected.values.reserve_exact(items.len());
        items.iter().try_for_each(|item| self.collect(item, &mut collected))?;
        collected.finish()
    }

    /// The array, and for each element when it is present, if any filter depends on variables.
    pub(super) fn comprehend(
        &mut self,
        Comprehension { clauses, item, .. }: &Comprehension,
        filters_may_vary: bool,
    ) -> Fallible<(Value, Vec<Term>)> {
        let mut collected = Collected { filters_may_vary, ..Collected::default() };
        self.clauses(clauses, item, &mut collected)?;
        Ok((collected.finish()?, collected.presence))
    }

    fn clauses(&mut self, clauses: &[Clause], item: &Item, collected: &mut Collected) -> Fallible<()> {
        match clauses {
            [] => self.collect(item, collected),
            [Clause::For(pattern, items)] => {
                self.for_each(pattern, items, |this| this.collect(item, collected))
            }
            [Clause::For(pattern, items), rest @ ..] => {
                self.for_each(pattern, items, |this| this.clauses(rest, item, collected))
            }
            [Clause::If(filter), rest @ ..] => {
                let truth = self.truth(filter)?;
                match truth.constant() {
                    Some(false) => Ok(()),
                    Some(true) => self.clauses(rest, item, collected),
                    None if collected.filters_may_vary => {
                        collected.filters.push(truth.term);
                        self.clauses(rest, item, collected)?;
                        collected.filters.pop();
                        Ok(())
                    }
                    None => Err(needs_constant("this filter")
                        .at(filter.span)
                        .help("only in `sum`, `count`, `all`, `any` and `distinct` may a filter depend on variables")),
                }
            }
        }
    }

    #[inline]
    fn collect(&mut self, item: &Item, collected: &mut Collected) -> Fallible<()> {
        if let Some(key) = &item.key {
            let key = self.constant(key, "a key")?;
            collected.keys.push(if let Value::Range(..) = key {
                Value::Array(self.array(&key)?)
            } else {
                key
            });
        }
        if !collected.filters.is_empty() || !collected.presence.is_empty() {
            collected.presence.resize(collected.values.len(), Term::TRUE);
            collected.presence.push(self.model.terms.and(&collected.filters));
        }
        let value = self.eval(&item.value)?;
        if collected.values.len() == collected.values.capacity() {
            collected.values.reserve(within_limit(collected.values.len() as u64)?.max(8));
        }
        collected.values.push(value);
        Ok(())
    }
}

impl Collected {
    fn finish(&mut self) -> Fallible<Value> {
        let keys = (!self.keys.is_empty()).then(|| Keys::new(std::mem::take(&mut self.keys)));
        keys.as_deref().map_or(Ok(()), no_repeats)?;
        checked(Value::Array(Array::new(keys, std::mem::take(&mut self.values))))
    }
}

pub fn no_repeats(keys: &Keys) -> Fallible<()> {
    keys.repeated.as_ref().map_or(Ok(()), |key| Err(Fault::new(format!("the key {key} is given twice"))))
}

/// Refuses a value that is past the limits, as sharing can make one that took no time to build.
pub fn checked(value: Value) -> Fallible<Value> {
    if let Value::Array(array) | Value::Tuple(array) = &value {
        within_limit(array.size.into())?;
        if usize::from(array.depth) > NESTING {
            return Err(Fault::new(format!("this value nests deeper than the limit of {NESTING}")));
        }
    }
    Ok(value)
}
