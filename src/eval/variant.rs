//! Evaluating many variants of one puzzle, of which the model may refuse most.

use super::{Evaluator, Inputs, Value};
use crate::error::Fallible;
use crate::syntax::Given;

impl Evaluator<'_> {
    /// As [`Self::next_puzzle`], but no `show` is planned and no term is dropped, even after a fault.
    pub fn next_variant(&mut self, inputs: &mut dyn Inputs) -> Fallible<()> {
        self.stamp += 1;
        self.pace.restart();
        (0..self.tree.statements.len()).try_for_each(|index| {
            self.top_statement(index, inputs).inspect_err(|_| {
                self.stack.truncate(self.tree.global_slots);
                self.guards.clear();
                self.unless.clear();
                (self.frame, self.call_depth, self.model.parts[index].stamp) = (0, 0, 0);
            })
        })
    }

    pub fn value_of(&self, given: &Given) -> &Value {
        &self.stack[given.slot]
    }
}
