//! One thread's values of the givens, with a grid of clues that it may change.

use std::rc::Rc;

use super::givens::Givens;
use crate::eval::{Array, Evaluator, Inputs, Keys, Type, Value};
use crate::{Error, Stop};

pub struct Supply<'g> {
    givens: &'g Givens<'g>,
    pub values: Vec<Value>,
    /// Each is known once the model has read its `given`.
    pub types: Vec<Option<Type>>,
    keys: Rc<Keys>,
}

impl<'g> Supply<'g> {
    pub fn new(givens: &'g Givens) -> Self {
        Self {
            givens,
            values: givens.all.iter().map(|entry| entry.value.value()).collect(),
            types: vec![None; givens.all.len()],
            keys: Keys::grid(givens.height as i64, givens.width as i64),
        }
    }

    pub fn with(&mut self, clues: &[Value]) -> &mut Self {
        self.values[self.givens.grid] =
            Value::Array(Array::new(Some(self.keys.clone()), clues.to_vec().into()));
        self
    }

    pub fn evaluator(&self, stop: &Stop) -> Evaluator<'g> {
        Evaluator::new(&self.givens.program.tree, stop.clone())
    }
}

impl Inputs for Supply<'_> {
    fn read(&mut self, name: &str, wanted: &Type, _: bool) -> Result<Option<Value>, Error> {
        Ok(self.givens.all.iter().position(|entry| entry.given.name == name).map(|at| {
            self.types[at].get_or_insert_with(|| wanted.clone());
            self.values[at].clone()
        }))
    }
}
