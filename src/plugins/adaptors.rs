//! Users' objects, as the engine calls them.

use std::sync::Arc;

use super::{Constraint, Domains, Variable, VariableOrder, arguments};
use crate::engine::{Choose, Lit, Outcome, Propagator, State, Store, Subscriptions};
use crate::propagators::Input;

/// Runs a constraint's propagation while `condition` holds. Its plain meaning is checked elsewhere.
///
/// It sees nothing but its inputs, so all that was known of them explains whatever it does.
#[derive(Clone)]
pub struct Pruner {
    constraint: Arc<dyn Constraint>,
    condition: Lit,
    inputs: Vec<Input>,
    variables: Vec<Variable>,
    lengths: Vec<i64>,
}

impl Pruner {
    pub fn new(constraint: Arc<dyn Constraint>, condition: Lit, inputs: Vec<Input>, lengths: &[i64]) -> Self {
        let variables = (0..inputs.len()).map(Variable).collect();
        Self { constraint, condition, inputs, variables, lengths: lengths.into() }
    }
}

impl Propagator for Pruner {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.truth(self.condition);
        self.inputs.iter().for_each(|input| input.subscribe(on));
        // By then a variable of several words is settled, and so has a value.
        on.costly();
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        if !store.holds(self.condition) {
            return Ok(());
        }
        let mut domains = Domains { store, inputs: &self.inputs };
        let pruned = self.constraint.propagate(&arguments(&self.lengths, &self.variables), &mut domains);
        pruned.or_else(|_| store.enforce(!self.condition, 0))
    }
}

/// Offers the model's own variables to a user's order.
pub struct Chooser {
    pub order: Arc<dyn VariableOrder>,
    pub inputs: Vec<Input>,
}

impl Choose for Chooser {
    fn choose(&self, store: &mut Store) -> Option<(Lit, u32)> {
        let domains = Domains { store, inputs: &self.inputs };
        let variables = (0..self.inputs.len()).map(Variable);
        let open: Vec<Variable> = variables.filter(|&variable| domains.value(variable).is_none()).collect();
        let first = *open.first()?;
        let chosen = self.order.choose(&open, &domains);
        domains.first_branch(if open.binary_search(&chosen).is_ok() { chosen } else { first })
    }
}
