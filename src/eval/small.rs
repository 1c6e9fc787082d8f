//! Arithmetic on the values that own no memory. Whatever could fail or be undefined gives `None`.

use super::Value;
use crate::model::{self, Op, Term, Terms};
use crate::syntax::Operator;

#[derive(Clone, Copy)]
pub enum Small {
    Int(i64),
    Cell(i64, i64),
    Number(Term),
}

impl Small {
    #[inline(always)]
    pub fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(number) => Some(Self::Int(number)),
            Value::Pair(row, column) => Some(Self::Cell(row, column)),
            Value::Number(term) => Some(Self::Number(term)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        match self {
            Self::Int(number) => Value::Int(number),
            Self::Cell(row, column) => Value::Pair(row, column),
            Self::Number(term) => Value::Number(term),
        }
    }

    #[inline(always)]
    fn term(self, terms: &mut Terms) -> Option<Term> {
        match self {
            Self::Int(number) => Some(terms.constant(number)),
            Self::Number(term) => Some(term),
            Self::Cell(..) => None,
        }
    }

    #[inline(always)]
    pub fn combined(self, operator: Operator, other: Self, terms: &mut Terms) -> Option<Self> {
        use Operator::{Add, Multiply, Subtract};
        let both = |a, b, c, d| Some(Self::Cell(on_integers(operator, a, c)?, on_integers(operator, b, d)?));
        match (self, operator, other) {
            (Self::Int(a), _, Self::Int(b)) => on_integers(operator, a, b).map(Self::Int),
            (Self::Cell(a, b), Add | Subtract, Self::Cell(c, d)) => both(a, b, c, d),
            (Self::Int(factor), Multiply, Self::Cell(a, b))
            | (Self::Cell(a, b), Multiply, Self::Int(factor)) => both(factor, factor, a, b),
            _ => self.on_terms(operator, other, terms).map(Self::Number),
        }
    }

    #[inline(never)]
    fn on_terms(self, operator: Operator, other: Self, terms: &mut Terms) -> Option<Term> {
        let (a, b) = (self.term(terms)?, other.term(terms)?);
        match (operator, other) {
            (Operator::Add, _) => terms.linear(0, &[(1, a), (1, b)]).ok(),
            (Operator::Subtract, _) => terms.linear(0, &[(1, a), (-1, b)]).ok(),
            (Operator::Multiply, _) => terms.binary(Op::Multiply, a, b).ok(),
            (Operator::Divide, Self::Int(1..)) => terms.binary(Op::Divide, a, b).ok(),
            (Operator::Remainder, Self::Int(1..)) => terms.binary(Op::Remainder, a, b).ok(),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn abs(self, terms: &mut Terms) -> Option<Self> {
        match self {
            Self::Int(number) => Some(Self::Int(number.abs())),
            Self::Number(term) => Some(Self::Number(terms.abs(term))),
            Self::Cell(..) => None,
        }
    }

    /// `Min` or `Max`.
    #[inline(always)]
    pub fn extreme(self, op: Op, other: Self, terms: &mut Terms) -> Option<Self> {
        let is_less = match (self, other) {
            (Self::Int(a), Self::Int(b)) => a < b,
            (Self::Cell(a, b), Self::Cell(c, d)) => (a, b) < (c, d),
            _ => {
                let both = [self.term(terms)?, other.term(terms)?];
                return Some(Self::Number(terms.extreme(op, &both)));
            }
        };
        Some(if is_less == (op == Op::Min) { self } else { other })
    }
}

/// `+ - * / %` on integers, unless it overflows or divides by zero.
#[inline(always)]
fn on_integers(operator: Operator, a: i64, b: i64) -> Option<i64> {
    let value = match operator {
        Operator::Add => a.checked_add(b),
        Operator::Subtract => a.checked_sub(b),
        Operator::Multiply => a.checked_mul(b),
        Operator::Divide if b != 0 => model::binary(Op::Divide, a, b),
        Operator::Remainder if b != 0 => model::binary(Op::Remainder, a, b),
        _ => None,
    };
    value.filter(|&value| value != i64::MIN)
}
