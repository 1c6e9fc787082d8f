//! Evaluates Boolean expressions.

use std::mem::ManuallyDrop;

use smallvec::SmallVec;

use super::compare::compare_simply;
use super::expression::address;
use super::quick::{Quick, Scope};
use super::{Evaluator, Phase, Value};
use crate::error::Fallible;
use crate::model::{Term, Terms};
use crate::syntax::{Comparison, Expr, ExprKind};

/// A Boolean. Its term may be constant though a variable went into it, and then it is not `known`.
#[derive(Clone, Copy)]
pub struct Truth {
    pub term: Term,
    pub known: bool,
}

impl From<bool> for Truth {
    #[inline]
    fn from(truth: bool) -> Self {
        Self { term: truth.into(), known: true }
    }
}

impl Truth {
    #[inline]
    pub fn varying(term: Term) -> Self {
        Self { term, known: false }
    }

    #[inline]
    pub fn constant(self) -> Option<bool> {
        self.known.then_some(self.term == Term::TRUE)
    }

    #[inline]
    pub fn value(self) -> Value {
        self.constant().map_or(Value::Condition(self.term), Value::Bool)
    }

    #[inline]
    pub fn negated(self, terms: &mut Terms) -> Self {
        self.constant().map_or_else(|| Self::varying(terms.not(self.term)), |truth| (!truth).into())
    }
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn truth(&mut self, expression: &Expr) -> Fallible<Truth> {
        let truth = match &expression.kind {
            ExprKind::Compare(first, rest) if let [(comparison, second)] = &rest[..] => {
                self.comparison(first, *comparison, second)
            }
            _ => self.other_truth(expression),
        };
        truth.map_err(|fault| fault.at(expression.span))
    }

    fn other_truth(&mut self, expression: &Expr) -> Fallible<Truth> {
        match &expression.kind {
            ExprKind::Compare(first, rest) => self.chained_comparisons(first, rest),
            ExprKind::Not(operand) => Ok(self.truth(operand)?.negated(&mut self.model.terms)),
            ExprKind::And(operands) => self.connective(operands, false),
            ExprKind::Or(operands) => self.connective(operands, true),
            _ => match self.quick().peek(expression) {
                Some(&Value::Condition(term)) => Ok(Truth::varying(term)),
                Some(&Value::Bool(truth)) => Ok(truth.into()),
                _ => {
                    self.eval(expression).and_then(|value| self.truth_of(&value).inspect(|_| value.discard()))
                }
            },
        }
    }

    #[inline]
    pub(super) fn truth_of(&mut self, value: &Value) -> Fallible<Truth> {
        match *value {
            Value::Bool(truth) => Ok(truth.into()),
            Value::Condition(term) => Ok(Truth { term, known: self.phase == Phase::Showing }),
            _ => Ok(Truth { term: self.condition(value)?, known: self.phase == Phase::Showing }),
        }
    }

    fn comparison(&mut self, first: &Expr, comparison: Comparison, second: &Expr) -> Fallible<Truth> {
        let mut quick =
            Quick { scope: Scope { stack: &self.stack, frame: self.frame }, terms: &mut self.model.terms };
        let mut spares = (ManuallyDrop::new(Value::Blank), ManuallyDrop::new(Value::Blank));
        if let Some(left) = quick.operand(first, &mut spares.0)
            && let Some(right) = match second.kind {
                ExprKind::Text(_) | ExprKind::List(_) => self.literals.get(&address(second)),
                _ => quick.operand(second, &mut spares.1),
            }
            && let Some(truth) = compare_simply(quick.terms, comparison, left, right)
        {
            return Ok(truth);
        }
        self.evaluated_comparison(first, comparison, second)
    }

    #[inline(never)]
    fn evaluated_comparison(
        &mut self,
        first: &Expr,
        comparison: Comparison,
        second: &Expr,
    ) -> Fallible<Truth> {
        let (left, right) = (self.eval(first)?, self.eval(second)?);
        if let (Value::Choice(..), _) | (_, Value::Choice(..)) = (&left, &right) {
            self.warn_of_foreign_text(comparison, [(first, &left), (second, &right)]);
        }
        let truth = self.compare(comparison, &left, &right);
        left.discard();
        right.discard();
        truth
    }

    #[inline(never)]
    fn chained_comparisons(&mut self, first: &Expr, rest: &[(Comparison, Expr)]) -> Fallible<Truth> {
        let (mut left, mut all) = (self.eval(first)?, Truth::from(true));
        for (comparison, operand) in rest {
            let right = self.eval(operand)?;
            let truth = self.compare(*comparison, &left, &right)?;
            match truth.constant() {
                Some(true) => {}
                Some(false) => return Ok(Truth { term: Term::FALSE, ..all }),
                None => all = Truth::varying(self.model.terms.and(&[all.term, truth.term])),
            }
            left = right;
        }
        Ok(all)
    }

    /// `and` or `or`: the first constant operand that equals `deciding` ends it.
    fn connective(&mut self, operands: &[Expr], deciding: bool) -> Fallible<Truth> {
        let mut terms = SmallVec::<[Term; 8]>::new();
        for operand in operands {
            let truth = self.truth(operand)?;
            match truth.constant() {
                Some(constant) if constant == deciding => {
                    return Ok(Truth { known: terms.is_empty(), ..truth });
                }
                Some(_) => {}
                None => terms.push(truth.term),
            }
        }
        Ok(match deciding {
            _ if terms.is_empty() => (!deciding).into(),
            true => Truth::varying(self.model.terms.or(&terms)),
            false => Truth::varying(self.model.terms.and(&terms)),
        })
    }
}
