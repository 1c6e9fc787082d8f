//! Users' constraints and variable orders.

use std::sync::Arc;

use super::views::MOST_LISTED;
use super::{Lowering, Rules};
use crate::engine::{Lit, Order};
use crate::model::{Formula, Term, Unknown};
use crate::plugins::{Chooser, Pruner};
use crate::propagators::{Check, Input};

impl Lowering<'_> {
    /// The literal of a call. The user's code prunes while it is true, and the plain meaning decides it.
    pub(super) fn plugin(&mut self, term: Term) -> Lit {
        let (arguments, data) = (self.terms.arguments(term), self.terms.data(term));
        let inputs: Vec<Input> = arguments.iter().map(|&argument| self.value_by_value(argument)).collect();
        let truth = self.engine.new_int(0, 1);
        if !self.is_over() {
            let constraint = self.terms.plugins.constraints[data[0] as usize].constraint.clone();
            self.engine.post(Pruner::new(constraint, truth.at_least(1), inputs.clone(), &data[1..]));
            self.engine.post(Check::new(
                Formula::new(self.terms, term, arguments, &|_| None),
                inputs,
                truth,
                true,
            ));
        }
        truth.at_least(1)
    }

    /// Falls back on bounds where the values are too many.
    fn value_by_value(&mut self, term: Term) -> Input {
        if self.terms.is_boolean(term) {
            Input::Lit(self.lit(term))
        } else if !self.is_over() && self.is_listable(term, MOST_LISTED) {
            Input::View(self.view(term))
        } else {
            Input::Int(self.int(term))
        }
    }

    /// Hands the search to the user's order, if there is one. The variables must have been declared.
    pub(super) fn plug_in_order(&mut self, rules: &Rules) {
        let Some(order) = self.terms.plugins.order.clone() else { return };
        let inputs = rules.variables.iter().filter_map(|variable| match variable.unknown {
            Unknown::Integer(term) if !variable.helper => Some(self.input(term)),
            _ => None,
        });
        let inputs = inputs.collect();
        // What it leaves, such as helpers and walks, follows as declared.
        self.settings.order = Order::Input;
        self.settings.chooser = Some(Arc::new(Chooser { order, inputs }));
    }
}
