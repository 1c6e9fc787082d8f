//! Runs statements.

use super::{Evaluator, Value};
use crate::error::{Fallible, Fault, Span, counted};
use crate::model::{Constraint, Objective, Term};
use crate::syntax::{Binding, Expr, Pattern, PatternKind, Slot, Statement};

/// More loop values than this would crowd a message.
const MOST_BINDINGS: usize = 6;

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
}
