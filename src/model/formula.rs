//! One term copied out of the arena, as a function of chosen inputs that is quick to call again.

use rustc_hash::FxHashMap;

use super::meaning::apply;
use super::{Op, Term, Terms};
use crate::limits::deeper;

/// Two formulas are equal when they compute the same thing, whichever terms their inputs were.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Formula {
    inputs: usize,
    /// Each with where its arguments and its data end.
    steps: Vec<(Op, u32, u32)>,
    /// Registers: the inputs come first, then the result of each step.
    arguments: Vec<u32>,
    data: Vec<i64>,
    result: u32,
}

/// Working space for [`Formula::value`].
#[derive(Default)]
pub struct Registers {
    values: Vec<i64>,
    arguments: Vec<i64>,
    pool: Vec<i64>,
}

impl Formula {
    /// Every variable under `term` must be under an input, or have its value given by `fixed`.
    pub fn new(terms: &Terms, term: Term, inputs: &[Term], fixed: &dyn Fn(Term) -> Option<i64>) -> Self {
        let mut formula = Self { inputs: inputs.len(), ..Self::default() };
        let mut registers = inputs.iter().copied().zip(0..).collect();
        formula.result = formula.copy(terms, term, &mut registers, fixed);
        formula
    }

    fn copy(
        &mut self,
        terms: &Terms,
        term: Term,
        registers: &mut FxHashMap<Term, u32>,
        fixed: &dyn Fn(Term) -> Option<i64>,
    ) -> u32 {
        if let Some(&register) = registers.get(&term) {
            return register;
        }
        let op = if let Some(value) = fixed(term) {
            self.data.push(value);
            Op::Constant
        } else {
            for &argument in terms.arguments(term) {
                deeper(|| self.copy(terms, argument, registers, fixed));
            }
            self.arguments.extend(terms.arguments(term).iter().map(|argument| registers[argument]));
            self.data.extend_from_slice(terms.data(term));
            terms.op(term)
        };
        let register = (self.inputs + self.steps.len()) as u32;
        self.steps.push((op, self.arguments.len() as u32, self.data.len() as u32));
        registers.insert(term, register);
        register
    }

    /// Roughly the work of one call.
    pub fn cost(&self) -> usize {
        self.steps.len() + self.arguments.len()
    }

    pub fn value(&self, inputs: &[i64], registers: &mut Registers) -> i64 {
        let Registers { values, arguments, pool } = registers;
        values.clear();
        pool.clear();
        values.extend_from_slice(inputs);
        let (mut first_argument, mut first_datum) = (0, 0);
        for &(op, arguments_end, data_end) in &self.steps {
            arguments.clear();
            arguments.extend(
                self.arguments[first_argument..arguments_end as usize].iter().map(|&at| values[at as usize]),
            );
            values.push(apply(op, &self.data[first_datum..data_end as usize], arguments, pool));
            (first_argument, first_datum) = (arguments_end as usize, data_end as usize);
        }
        values[self.result as usize]
    }
}
