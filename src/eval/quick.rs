//! Reads simple expressions where their values lie, since moving values is much of evaluation's cost.
//!
//! Each function gives `None` for whatever is unusual, an error included, and leaves it to `eval`.

use std::mem::ManuallyDrop;

use super::Value;
use crate::model::{self, Op};
use crate::syntax::{Expr, ExprKind, Operator, Slot};

/// The values of the names in scope.
#[derive(Clone, Copy)]
pub struct Names<'a> {
    pub stack: &'a [Value],
    pub frame: usize,
}

/// An integer or a cell.
#[derive(Clone, Copy)]
pub enum Small {
    Int(i64),
    Cell(i64, i64),
}

impl Small {
    #[inline(always)]
    fn of(value: &Value) -> Option<Self> {
        match *value {
            Value::Int(number) => Some(Self::Int(number)),
            Value::Pair(row, column) => Some(Self::Cell(row, column)),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn value(self) -> Value {
        match self {
            Self::Int(number) => Value::Int(number),
            Self::Cell(row, column) => Value::Pair(row, column),
        }
    }

    #[inline(always)]
    fn combined(self, operator: Operator, other: Self) -> Option<Self> {
        use Operator::{Add, Multiply, Subtract};
        let both = |a, b, c, d| Some(Self::Cell(on_integers(operator, a, c)?, on_integers(operator, b, d)?));
        match (self, operator, other) {
            (Self::Int(a), _, Self::Int(b)) => on_integers(operator, a, b).map(Self::Int),
            (Self::Cell(a, b), Add | Subtract, Self::Cell(c, d)) => both(a, b, c, d),
            (Self::Int(factor), Multiply, Self::Cell(a, b))
            | (Self::Cell(a, b), Multiply, Self::Int(factor)) => both(factor, factor, a, b),
            _ => None,
        }
    }
}

/// `+ - * / %` on integers, unless it overflows or divides by zero.
#[inline(always)]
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
    #[inline(always)]
    pub fn slot(self, slot: Slot) -> &'a Value {
        &self.stack[self.place(slot)]
    }

    #[inline(always)]
    pub fn place(self, slot: Slot) -> usize {
        match slot {
            Slot::Global(slot) => slot,
            Slot::Local(slot) => self.frame + slot,
        }
    }

    /// The value of a name, or of one of its elements.
    #[inline(always)]
    pub fn peek(&self, expression: &Expr) -> Option<&'a Value> {
        match &expression.kind {
            ExprKind::Name(slot) => Some(self.slot(*slot)),
            ExprKind::Index(array, key) => self.element(array, key),
            _ => None,
        }
    }

    /// The usual look-up, of a name in a name, is kept apart so that it saves few registers.
    #[inline(never)]
    fn element(&self, array: &Expr, key: &Expr) -> Option<&'a Value> {
        if let (ExprKind::Name(array), ExprKind::Name(key)) = (&array.kind, &key.kind)
            && let Some(Value::Array(array)) = self.stack.get(self.place(*array))
            && let Some(key) = self.stack.get(self.place(*key))
        {
            match (&array.keys, key) {
                (None, &Value::Int(key)) => return array.values.get(usize::try_from(key - 1).ok()?),
                (Some(keys), &Value::Pair(row, column))
                    if let Some(position) = keys.dense_position(row, column) =>
                {
                    return array.values.get(position);
                }
                _ => {}
            }
        }
        self.any_element(array, key)
    }

    #[inline(never)]
    fn any_element(&self, array: &Expr, key: &Expr) -> Option<&'a Value> {
        let (Value::Array(array) | Value::Tuple(array)) = self.peek(array)? else { return None };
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

    /// As [`Self::peek`], but also a literal, an integer or a cell, which it keeps in `spare`.
    #[inline(always)]
    pub fn operand(&self, expression: &Expr, spare: &'a mut ManuallyDrop<Value>) -> Option<&'a Value> {
        *spare = ManuallyDrop::new(match expression.kind {
            ExprKind::Name(_) | ExprKind::Index(..) => return self.peek(expression),
            ExprKind::Blank => return Some(&Value::Blank),
            ExprKind::Int(number) => Value::Int(number),
            ExprKind::Char(only) => Value::Char(only),
            _ => self.computed(expression)?.value(),
        });
        Some(spare)
    }

    #[inline(always)]
    pub fn small(&self, expression: &Expr) -> Option<Small> {
        match expression.kind {
            ExprKind::Name(slot) => Small::of(self.slot(slot)),
            ExprKind::Int(number) => Some(Small::Int(number)),
            _ => self.computed(expression),
        }
    }

    fn computed(&self, expression: &Expr) -> Option<Small> {
        match &expression.kind {
            ExprKind::Index(array, key) => Small::of(self.element(array, key)?),
            ExprKind::Tuple(halves) if let [row, column] = &halves[..] => {
                Some(Small::Cell(self.integer(row)?, self.integer(column)?))
            }
            ExprKind::Chain(first, rest) => {
                let mut left = self.small(first)?;
                for (operator, right) in rest {
                    left = left.combined(*operator, self.small(right)?)?;
                }
                Some(left)
            }
            ExprKind::Negate(operand) => Small::Int(-1).combined(Operator::Multiply, self.small(operand)?),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn integer(&self, expression: &Expr) -> Option<i64> {
        if let Small::Int(number) = self.small(expression)? { Some(number) } else { None }
    }

    #[inline(always)]
    fn cell(&self, expression: &Expr) -> Option<(i64, i64)> {
        if let Small::Cell(row, column) = self.small(expression)? { Some((row, column)) } else { None }
    }
}
