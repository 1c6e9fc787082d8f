//! Finds where a function is sure to branch, as in `f(n - 1) + f(n - 2)`, so that its work can be forecast.

use super::{Expr, ExprKind, Function};
use crate::error::Span;
use crate::limits::deeper;

/// The calls of function number `index` in its own body that another one is sure to follow.
pub fn of(function: &Function, index: usize) -> Vec<Span> {
    let mut finder = Finder { index, forks: Vec::new() };
    finder.together(function.bindings.iter().map(|binding| &binding.value).chain([&function.result]));
    finder.forks
}

struct Finder {
    index: usize,
    forks: Vec<Span>,
}

impl Finder {
    /// Goes through expressions that are either all evaluated or none.
    fn together<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>) {
        let mut calls = Vec::new();
        self.visit_all(expressions, &mut calls);
        calls.pop();
        self.forks.extend(calls);
    }

    fn visit_all<'e>(&mut self, expressions: impl IntoIterator<Item = &'e Expr>, calls: &mut Vec<Span>) {
        expressions.into_iter().for_each(|expression| deeper(|| self.visit(expression, calls)));
    }

    /// Adds the calls that are sure to be made. Loops are left out, since they have their own forecast.
    fn visit(&mut self, expression: &Expr, calls: &mut Vec<Span>) {
        match &expression.kind {
            ExprKind::Call(function, arguments) => {
                self.visit_all(arguments, calls);
                calls.extend((*function == self.index).then_some(expression.span));
            }
            ExprKind::Tuple(parts) | ExprKind::Builtin(_, parts) => self.visit_all(parts, calls),
            ExprKind::List(items) => self.visit_all(items.iter().map(|item| &item.value), calls),
            ExprKind::Index(array, key) => self.visit_all([&**array, key], calls),
            ExprKind::Negate(operand) | ExprKind::Not(operand) => self.visit(operand, calls),
            ExprKind::Chain(first, rest) => {
                self.visit(first, calls);
                self.visit_all(rest.iter().map(|(_, operand)| operand), calls);
            }
            ExprKind::Compare(first, rest) => {
                self.visit(first, calls);
                self.first_decides(rest.iter().map(|(_, operand)| operand), calls);
            }
            ExprKind::And(parts) | ExprKind::Or(parts) => self.first_decides(parts.iter(), calls),
            ExprKind::If(parts) => self.first_decides(parts.iter(), calls),
            _ => {}
        }
    }

    /// Only the first of these is sure to be evaluated.
    fn first_decides<'e>(&mut self, mut parts: impl Iterator<Item = &'e Expr>, calls: &mut Vec<Span>) {
        self.visit_all(parts.next(), calls);
        parts.for_each(|part| self.together([part]));
    }
}
