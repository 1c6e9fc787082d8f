//! `ask`: the parts of a guessing game, evaluated only when one is played.

use super::{Evaluator, Value};
use crate::error::{Fallible, Span};
use crate::model::Term;
use crate::syntax::{Ask, Statement};

impl Evaluator<'_> {
    /// What each top-level `var` of the current puzzle declares.
    pub fn secrets(&self) -> Vec<(Value, Span)> {
        let secret = |statement: &Statement| match statement {
            Statement::Var(var) if !var.helper => Some((self.stack[var.slot].clone(), var.span)),
            _ => None,
        };
        self.tree.statements.iter().filter_map(|top| secret(&top.statement)).collect()
    }

    /// Any question, as new variables that are no part of the model.
    pub fn question(&mut self, ask: &Ask) -> Fallible<Value> {
        self.declare(&ask.question).map_err(|fault| fault.at(ask.question.span))?;
        self.part.variables.clear();
        Ok(self.stack[ask.question.slot].clone())
    }

    pub fn reply(&mut self, ask: &Ask, question: &Value) -> Fallible<Value> {
        self.stack[ask.question.slot] = question.clone();
        self.eval(&ask.reply)
    }

    /// The constraint that the secret gives `reply` to `question`.
    pub fn gets_reply(&mut self, ask: &Ask, question: &Value, reply: &Value) -> Fallible<Term> {
        let given = self.reply(ask, question)?;
        self.equal(&given, reply).map_err(|fault| fault.at(ask.reply.span))
    }
}
