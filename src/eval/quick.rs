//! Reads simple expressions where their values lie, since moving values is much of evaluation's cost.
//!
//! Each function gives `None` for whatever is unusual, an error included, and leaves it to `eval`.

use super::Value;
use crate::model::{self, Op};
use crate::syntax::{Expr, ExprKind, Operator, Slot};

/// The values of the names in scope.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub stack: &'a [Value],
    pub frame: usize,
}

/// `+ - * / %` on integers, unless it overflows or divides by zero.
#[inline]
pub fn on_integers(operator: Operator, a: i64, b: i64) -> Option<i64> {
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

impl<'a> Names<'a> {
    #[inline]
    pub fn slot(self, slot: Slot) -> &'a Value {
        match slot {
            Slot::Global(slot) => &self.stack[slot],
            Slot::Local(slot) => &self.stack[self.frame + slot],
        }
    }

    /// The value of a name, or of one of its elements.
    #[inline]
    pub fn peek(self, expression: &Expr) -> Option<&'a Value> {
        match &expression.kind {
            ExprKind::Name(slot) => Some(self.slot(*slot)),
            ExprKind::Index(array, key) => self.element(array, key),
            _ => None,
        }
    }

    fn element(self, array: &Expr, key: &Expr) -> Option<&'a Value> {
        let Value::Array(array) = self.peek(array)? else { return None };
        let position = match (&key.kind, &array.keys) {
            (ExprKind::Name(_) | ExprKind::Index(..), _) => array.position(self.peek(key)?)?,
            (_, None) => usize::try_from(self.integer(key)? - 1).ok()?,
            (ExprKind::Tuple(ends), Some(keys)) if keys.frame.is_none() => {
                let [from, to] = &ends[..] else { return None };
                keys.link_position([self.cell(from)?, self.cell(to)?])?
            }
            (_, Some(keys)) => keys.cell_position(self.cell(key)?)?,
        };
        array.values.get(position)
    }

    /// As [`Self::peek`], but also a literal or an integer, which it keeps in `spare`.
    #[inline]
    pub fn operand(self, expression: &Expr, spare: &'a mut Option<Value>) -> Option<&'a Value> {
        Some(match expression.kind {
            ExprKind::Name(_) | ExprKind::Index(..) => self.peek(expression)?,
            ExprKind::Blank => &Value::Blank,
            ExprKind::Char(only) => spare.insert(Value::Char(only)),
            _ => spare.insert(Value::Int(self.integer(expression)?)),
        })
    }

    #[inline]
    pub fn integer(self, expression: &Expr) -> Option<i64> {
        match &expression.kind {
            ExprKind::Int(value) => Some(*value),
            ExprKind::Chain(first, rest) => self.integer_chain(first, rest),
            _ => match self.peek(expression)? {
                Value::Int(value) => Some(*value),
                _ => None,
            },
        }
    }

    fn integer_chain(self, first: &Expr, rest: &[(Operator, Expr)]) -> Option<i64> {
        let step = |left, (operator, right): &(_, Expr)| on_integers(*operator, left, self.integer(right)?);
        rest.iter().try_fold(self.integer(first)?, step)
    }

    #[inline]
    pub fn cell(self, expression: &Expr) -> Option<(i64, i64)> {
        match &expression.kind {
            ExprKind::Tuple(halves) if let [row, column] = &halves[..] => {
                Some((self.integer(row)?, self.integer(column)?))
            }
            ExprKind::Chain(first, rest) => self.cell_chain(first, rest),
            _ => self.peek(expression)?.as_cell(),
        }
    }

    fn cell_chain(self, first: &Expr, rest: &[(Operator, Expr)]) -> Option<(i64, i64)> {
        let both =
            |operator, (a, b), (c, d)| Some((on_integers(operator, a, c)?, on_integers(operator, b, d)?));
        if let [(Operator::Multiply, step)] = rest {
            let factor = self.integer(first)?;
            return both(Operator::Multiply, (factor, factor), self.cell(step)?);
        }
        rest.iter().try_fold(self.cell(first)?, |left, (operator, right)| match operator {
            Operator::Add | Operator::Subtract => both(*operator, left, self.cell(right)?),
            _ => None,
        })
    }
}
