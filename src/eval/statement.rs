//! Runs statements.

use super::pace::{check_room_for_variables, make_room};
use super::{Array, Evaluator, Keys, Value, Values, within_limit};
use crate::error::{Fallible, Fault, Span, counted};
use crate::model::{Constraint, Intervals, Objective, Term, Unknown, Variable};
use crate::syntax::{Binding, Declaration, Expr, Pattern, PatternKind, Slot, Statement};

/// More loop values than this would crowd a message.
const MOST_BINDINGS: usize = 6;
/// Itself, its term, and the two ends of its domain.
pub const ELEMENTS_PER_VARIABLE: u64 = 4;

enum Domain {
    Integers(Intervals),
    Booleans(Intervals),
    Options(std::rc::Rc<Keys>),
    Walks(std::rc::Rc<super::value::Network>),
}

impl Evaluator<'_> {
    /// The commonest statements need none of the large frame that the others do.
    #[inline]
    pub(super) fn statement(&mut self, statement: &Statement) -> Fallible<()> {
        match statement {
            Statement::Require(rule) => self.truth(rule).map(|truth| self.require(truth.term, rule.span)),
            Statement::Assert { condition, message } => match self.truth(condition)?.constant() {
                Some(true) => Ok(()),
                truth => self.refuse(truth.is_some(), condition, message),
            },
            Statement::Let(binding) => self.binding(binding),
            _ => self.other_statement(statement),
        }
    }

    #[inline(never)]
    fn other_statement(&mut self, statement: &Statement) -> Fallible<()> {
        match statement {
            Statement::Given(_) => unreachable!("`given` stands at the top level only"),
            Statement::Var(declaration) => {
                self.declare(declaration).map_err(|fault| fault.at(declaration.span))?;
                if self.record.is_some() {
                    self.note_variables(declaration);
                }
                Ok(())
            }
            Statement::Require(_) | Statement::Assert { .. } | Statement::Let(_) => {
                unreachable!("`statement` runs these")
            }
            Statement::For { .. } => self.repeat(statement, Self::block),
            Statement::If { branches, otherwise } => self.branch(branches, otherwise),
            Statement::Objective { maximize, value } => {
                let objective = self.eval(value)?;
                let (defined, term) =
                    self.partial_number(&objective).map_err(|fault| fault.at(value.span))?;
                self.require(defined, value.span);
                self.part.objective = Some(Objective { term, maximize: *maximize });
                Ok(())
            }
        }
    }

    /// Goes through a `for` statement, leaving each round's body to `run`.
    #[inline]
    pub(super) fn repeat(
        &mut self,
        statement: &Statement,
        mut run: impl FnMut(&mut Self, &[Statement]) -> Fallible<()>,
    ) -> Fallible<()> {
        let Statement::For { pattern, items, body } = statement else {
            unreachable!("the caller saw a `for`")
        };
        let (defined, collection) = self.collection(items)?;
        if defined != Term::TRUE {
            self.require(defined, items.span);
        }
        let outer = self.record.as_mut().map_or(0, |record| record.enter(pattern));
        self.for_each(pattern, items, &collection, |this| run(this, body))?;
        if let Some(record) = &mut self.record {
            record.leave(outer);
        }
        Ok(())
    }

    pub(super) fn block(&mut self, statements: &[Statement]) -> Fallible<()> {
        statements.iter().try_for_each(|statement| self.statement(statement))
    }

    #[inline]
    fn require(&mut self, mut term: Term, span: Span) {
        if !self.unless.is_empty() {
            self.unless.push(term);
            term = self.model.terms.or(&self.unless);
            self.unless.pop();
        }
        if term != Term::TRUE {
            self.part.constraints.push(Constraint { term, span });
            if self.record.is_some() {
                self.note_constraint();
            }
        }
    }

    /// The error of an `assert` that does not hold.
    #[cold]
    fn refuse(&mut self, is_constant: bool, condition: &Expr, message: &Expr) -> Fallible<()> {
        if !is_constant {
            return Err(Fault::new("an `assert` cannot depend on variables")
                .at(condition.span)
                .help("for a constraint, write `require`"));
        }
        let text = self.constant(message, "a message")?;
        Err(Fault::new(text.as_text().unwrap_or_else(|| text.to_string()))
            .at(condition.span)
            .label("this fails"))
    }

    fn branch(&mut self, branches: &[(Expr, Vec<Statement>)], otherwise: &[Statement]) -> Fallible<()> {
        let outer = self.unless.len();
        let mut last = otherwise;
        for (condition, body) in branches {
            let truth = self.truth(condition)?;
            match truth.constant() {
                Some(false) => {}
                Some(true) => {
                    last = body;
                    break;
                }
                None => {
                    let negated = self.model.terms.not(truth.term);
                    self.unless.push(negated);
                    self.block(body)?;
                    self.unless.pop();
                    self.unless.push(truth.term);
                }
            }
        }
        self.block(last)?;
        self.unless.truncate(outer);
        Ok(())
    }

    pub(super) fn binding(&mut self, Binding { pattern, value }: &Binding) -> Fallible<()> {
        let value = self.eval(value)?;
        self.bind_owned(pattern, value)
    }

    #[inline(always)]
    pub(super) fn bind_owned(&mut self, pattern: &Pattern, value: Value) -> Fallible<()> {
        let PatternKind::Name(slot) = pattern.kind else { return self.bind_parts(pattern, &value) };
        std::mem::replace(self.slot_mut(slot), value).discard();
        Ok(())
    }

    #[inline(always)]
    pub(super) fn bind(&mut self, pattern: &Pattern, value: &Value) -> Fallible<()> {
        let PatternKind::Name(slot) = pattern.kind else { return self.bind_parts(pattern, value) };
        self.slot_mut(slot).set(value);
        Ok(())
    }

    #[inline(always)]
    fn slot_mut(&mut self, slot: Slot) -> &mut Value {
        let place = self.scope().place(slot);
        &mut self.stack[place]
    }

    #[inline(never)]
    fn bind_parts(&mut self, pattern: &Pattern, value: &Value) -> Fallible<()> {
        let PatternKind::Tuple(parts) = &pattern.kind else { return Ok(()) };
        self.take_apart(parts, value).map_err(|fault| fault.at(pattern.span))
    }

    #[inline]
    fn take_apart(&mut self, parts: &[Pattern], value: &Value) -> Fallible<()> {
        match (value, parts) {
            (&Value::Pair(a, b), [first, second]) => {
                self.bind_owned(first, Value::Int(a))?;
                self.bind_owned(second, Value::Int(b))
            }
            (Value::Undefined, _) => parts.iter().try_for_each(|part| self.bind(part, value)),
            _ => {
                let elements =
                    self.sequence(value).ok().filter(|elements| elements.values.len() == parts.len());
                let Some(elements) = elements else {
                    let message = format!("this pattern needs a tuple of {}", counted(parts.len(), "value"));
                    return Err(Fault::new(message).label(format!("it is given {}", self.describe(value))));
                };
                parts.iter().zip(&elements.values).try_for_each(|(part, element)| self.bind(part, element))
            }
        }
    }

    /// Notes in the fault what the constant names of the patterns stand for.
    #[cold]
    pub(super) fn with_bindings(&self, mut fault: Fault, patterns: &[Pattern]) -> Fault {
        for pattern in patterns.iter().rev() {
            match &pattern.kind {
                PatternKind::Name(slot)
                    if self.slot(*slot).is_constant() && fault.0.bindings.len() < MOST_BINDINGS =>
                {
                    fault.0.bindings.push(format!("{} = {}", self.tree.text(pattern.span), self.slot(*slot)));
                }
                PatternKind::Tuple(parts) => fault = self.with_bindings(fault, parts),
                _ => {}
            }
        }
        fault
    }

    pub(super) fn declare(&mut self, declaration: &Declaration) -> Fallible<()> {
        if !self.unless.is_empty() {
            return Err(Fault::new("no variable may be declared under a condition on variables")
                .help("declare it before the `if`"));
        }
        let keys = self.declared_keys(&declaration.dimensions)?;
        let domain = self.domain(&declaration.domain)?;
        self.stack[declaration.slot] = match keys {
            None => self.new_variable(&domain, declaration.helper)?,
            Some((keys, count)) => {
                let mut variables = Vec::new();
                make_room(&mut variables, count)?;
                self.part.variables.reserve(count);
                for _ in 0..count {
                    variables.push(self.new_variable(&domain, declaration.helper)?);
                }
                Value::Array(Array::new(keys, variables.into()))
            }
        };
        Ok(())
    }

    /// The keys of an array of variables and their number, or `None` for a single variable.
    fn declared_keys(&mut self, dimensions: &[Expr]) -> Fallible<Option<(Option<std::rc::Rc<Keys>>, usize)>> {
        let (mut axes, mut count) = (Vec::new(), 1u64);
        for dimension in dimensions {
            let axis = self.constant(dimension, "the keys of an array")?;
            count = count.saturating_mul(self.length(&axis).map_err(|fault| fault.at(dimension.span))?);
            axes.push(axis);
        }
        within_limit(count.saturating_mul(ELEMENTS_PER_VARIABLE))?;
        let count = count as usize;
        check_room_for_variables(count)?;
        let keys = match &axes[..] {
            [] => return Ok(None),
            [Value::Range(1, _)] => return Ok(Some((None, count))),
            _ if count == 0 => return Ok(Some((None, 0))),
            [axis] => self.array(axis)?.as_keys().clone(),
            &[Value::Range(1, height), Value::Range(1, width)] => Keys::grid(height, width),
            _ => {
                let mut tuples = vec![Values::new()];
                for axis in &axes {
                    let axis = self.array(axis)?;
                    let longer = |tuple: &Values, key: &Value| tuple.iter().chain([key]).cloned().collect();
                    tuples = tuples
                        .iter()
                        .flat_map(|tuple| axis.values.iter().map(move |key| longer(tuple, key)))
                        .collect();
                }
                Keys::new(tuples.into_iter().map(Value::tuple).collect())
            }
        };
        self.no_repeats(&keys)?;
        Ok(Some((Some(keys), count)))
    }

    fn domain(&mut self, domain: &Expr) -> Fallible<Domain> {
        let values = self.constant(domain, "a domain")?;
        if let Value::Walks(network) = values {
            return Ok(Domain::Walks(network));
        }
        if let Some(set) = values.as_intervals() {
            return Ok(Domain::Integers(set));
        }
        let array = self.array(&values).map_err(|fault| fault.at(domain.span))?;
        if let [range @ Value::Range(..)] = &array.values[..] {
            let fault = Fault::new("this domain has one value, which is a list").at(domain.span);
            return Err(fault.help(format!("write the range without brackets: `{range}`")));
        }
        Ok(match array.values.iter().map(Value::as_int).collect::<Option<Intervals>>() {
            Some(set) if array.values.iter().all(Value::is_boolean) => Domain::Booleans(set),
            Some(set) => Domain::Integers(set),
            None => Domain::Options(self.without_equals(&array)?),
        })
    }

    #[inline(always)]
    fn new_variable(&mut self, domain: &Domain, helper: bool) -> Fallible<Value> {
        self.keep_going()?;
        let terms = &mut self.model.terms;
        let mut integer = |set: &Intervals| {
            let term = terms.variable(set);
            self.part.variables.push(Variable { unknown: Unknown::Integer(term), helper });
            term
        };
        Ok(match domain {
            Domain::Integers(set) | Domain::Booleans(set) if set.bounds().is_none() => {
                integer(set);
                Value::Undefined
            }
            Domain::Walks(network) if network.limits.is_empty() => {
                integer(&Intervals::default());
                Value::Undefined
            }
            Domain::Integers(set) => Value::Number(integer(set)),
            Domain::Booleans(set) => Value::Condition(integer(set)),
            Domain::Options(options) => {
                Value::Choice(integer(&Intervals::range(0, options.values.len() as i64 - 1)), options.clone())
            }
            Domain::Walks(network) => {
                let walk = terms.new_walk(network.numbered_moves(), network.limits.clone());
                self.part.variables.push(Variable { unknown: Unknown::Walk(walk), helper });
                Value::Walk(walk, network.clone())
            }
        })
    }
}
