//! Reads simple expressions where their values lie, since moving values is much of evaluation's cost.
//!
//! Each function gives `None` for whatever is unusual, an error included, and leaves it to `eval`.

use std::mem::ManuallyDrop;

use super::builtins::{Shortcut, shortcut};
use super::index::element;
use super::small::Small;
use super::value::Plain;
use super::{Array, Value};
use crate::model::Terms;
use crate::syntax::{Expr, ExprKind, Operator, Slot};

/// The values of the names in scope.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub stack: &'a [Value],
    pub frame: usize,
}

impl<'a> Scope<'a> {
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
}

pub struct Quick<'a> {
    pub scope: Scope<'a>,
    pub terms: &'a mut Terms,
}

impl<'a> Quick<'a> {
    /// The value of a name, or of one of its elements.
    #[inline(always)]
    pub fn peek(&mut self, expression: &Expr) -> Option<&'a Value> {
        match &expression.kind {
            ExprKind::Name(slot) => Some(self.scope.slot(*slot)),
            ExprKind::Index(array, key) => self.element(array, key),
            ExprKind::Builtin(builtin, arguments) if shortcut(*builtin) == Some(Shortcut::Get) => {
                self.get(arguments)
            }
            _ => None,
        }
    }

    /// The usual look-up, of a name in a name, is kept apart so that it saves few registers.
    #[inline(never)]
    fn element(&mut self, array: &Expr, key: &Expr) -> Option<&'a Value> {
        let scope = self.scope;
        if let (ExprKind::Name(array), ExprKind::Name(key)) = (&array.kind, &key.kind)
            && let Some(Value::Array(array)) = scope.stack.get(scope.place(*array))
            && let Some(key) = scope.stack.get(scope.place(*key))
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
    fn any_element(&mut self, array: &Expr, key: &Expr) -> Option<&'a Value> {
        let (Value::Array(array) | Value::Tuple(array)) = self.peek(array)? else { return None };
        array.values.get(self.position(array, key)?.ok()?)
    }

    /// Where the key is, or else its kind.
    #[inline(always)]
    fn position(&mut self, array: &Array, key: &Expr) -> Option<Result<usize, Plain>> {
        Some(match (&key.kind, &array.keys) {
            (ExprKind::Name(_) | ExprKind::Index(..), _) => {
                let key = self.peek(key)?;
                match array.position(key) {
                    Some(position) => Ok(position),
                    None => Err(key.plain()?),
                }
            }
            (ExprKind::Tuple(ends), Some(keys)) if keys.frame.is_none() => {
                let [from, to] = &ends[..] else { return None };
                keys.link_position([self.cell(from)?, self.cell(to)?]).ok_or(Plain::Link)
            }
            (_, Some(keys)) if keys.frame.is_some() => keys.cell_position(self.cell(key)?).ok_or(Plain::Pair),
            _ => array.position(&ManuallyDrop::new(Value::Int(self.integer(key)?))).ok_or(Plain::Int),
        })
    }

    #[inline(never)]
    fn get(&mut self, arguments: &[Expr]) -> Option<&'a Value> {
        let [array, key, default] = arguments else { return None };
        let default = match default.kind {
            ExprKind::Bool(false) => &Value::Bool(false),
            ExprKind::Bool(true) => &Value::Bool(true),
            ExprKind::Int(0) => &Value::Int(0),
            ExprKind::Blank => &Value::Blank,
            _ => self.peek(default)?,
        };
        let Value::Array(array) = self.peek(array)? else { return None };
        match self.position(array, key)? {
            Ok(position) => array.values.get(position),
            Err(kind) => (array.keys.as_ref().map_or(Some(Plain::Int), |keys| keys.plain) == Some(kind))
                .then_some(default),
        }
    }

    /// As [`Self::peek`], but also a literal or a small value, which it keeps in `spare`.
    #[inline(always)]
    pub fn operand(&mut self, expression: &Expr, spare: &'a mut ManuallyDrop<Value>) -> Option<&'a Value> {
        *spare = ManuallyDrop::new(match &expression.kind {
            ExprKind::Int(number) => Value::Int(*number),
            ExprKind::Char(only) => Value::Char(*only),
            ExprKind::Blank => return Some(&Value::Blank),
            _ if let Some(value) = self.peek(expression) => return Some(value),
            ExprKind::Index(array, key) => self.part(array, key)?,
            _ => self.computed(expression)?.value(),
        });
        Some(spare)
    }

    /// A half of a named cell, or a character of a named text.
    #[inline(never)]
    fn part(&mut self, whole: &Expr, key: &Expr) -> Option<Value> {
        let ExprKind::Name(whole) = whole.kind else { return None };
        let whole =
            Some(self.scope.slot(whole)).filter(|whole| matches!(whole, Value::Pair(..) | Value::Text(_)))?;
        element(whole, &ManuallyDrop::new(Value::Int(self.integer(key)?)))
    }

    #[inline(always)]
    pub fn small(&mut self, expression: &Expr) -> Option<Small> {
        match expression.kind {
            ExprKind::Name(slot) => Small::of(self.scope.slot(slot)),
            ExprKind::Int(number) => Some(Small::Int(number)),
            _ => self.computed(expression),
        }
    }

    fn computed(&mut self, expression: &Expr) -> Option<Small> {
        match &expression.kind {
            ExprKind::Index(array, key) => match self.element(array, key) {
                Some(element) => Small::of(element),
                None => Small::of(&ManuallyDrop::new(self.part(array, key)?)),
            },
            ExprKind::Tuple(halves) if let [row, column] = &halves[..] => {
                Some(Small::Cell(self.integer(row)?, self.integer(column)?))
            }
            ExprKind::Chain(first, rest) => {
                let mut left = self.small(first)?;
                for (operator, right) in rest {
                    let right = self.small(right)?;
                    left = left.combined(*operator, right, self.terms)?;
                }
                Some(left)
            }
            ExprKind::Negate(operand) => {
                let operand = self.small(operand)?;
                Small::Int(-1).combined(Operator::Multiply, operand, self.terms)
            }
            ExprKind::Builtin(builtin, arguments) => self.builtin(shortcut(*builtin)?, arguments),
            _ => None,
        }
    }

    #[inline(never)]
    pub fn builtin(&mut self, shortcut: Shortcut, arguments: &[Expr]) -> Option<Small> {
        match (shortcut, arguments) {
            (Shortcut::Extreme(op), [a, b]) => {
                let (a, b) = (self.small(a)?, self.small(b)?);
                a.extreme(op, b, self.terms)
            }
            (Shortcut::Abs, [only]) => self.small(only)?.abs(self.terms),
            (Shortcut::Len, [only]) if let Value::Array(array) = self.peek(only)? => {
                Some(Small::Int(array.values.len() as i64))
            }
            (Shortcut::Int, [only]) => super::builtins::spelt_integer(self.peek(only)?).map(Small::Int),
            _ => None,
        }
    }

    #[inline(always)]
    pub fn integer(&mut self, expression: &Expr) -> Option<i64> {
        if let Small::Int(number) = self.small(expression)? { Some(number) } else { None }
    }

    #[inline(always)]
    fn cell(&mut self, expression: &Expr) -> Option<(i64, i64)> {
        if let Small::Cell(row, column) = self.small(expression)? { Some((row, column)) } else { None }
    }
}
