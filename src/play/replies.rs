//! The replies of many secrets to one question, which is nearly all the work of choosing a move.
//!
//! A term that depends on the secret alone is worked out once for each secret, and likewise for the
//! question. Only the terms that depend on both are left, and each is one loop over all the secrets.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::form::Form;
use crate::error::{Fallible, Fault};
use crate::limits::deeper;
use crate::model::{Assignment, Op, Term, Terms, apply};
use crate::plugins::Named;

/// The numbers of a secret or a question, then the values of the terms that depend on it alone.
pub type Row = Rc<[i64]>;

/// The terms of a [`Row`].
pub struct Side {
    terms: Vec<Term>,
    variables: usize,
}

impl Side {
    fn of(form: &Form) -> Self {
        Self { terms: form.terms(), variables: form.fields.len() }
    }

    pub fn row(&self, numbers: &[i64], terms: &Terms, assignment: &mut Assignment) -> Row {
        assignment.clear(terms);
        let variables = self.terms[..self.variables].iter().zip(numbers);
        variables.for_each(|(&variable, &number)| assignment.set(variable, number));
        self.terms.iter().map(|&term| assignment.value(terms, term)).collect()
    }
}

#[derive(Clone, Copy)]
enum Operand {
    Secret(usize),
    Question(usize),
    Step(usize),
}

struct Step {
    op: Op,
    operands: Vec<Operand>,
    data: Vec<i64>,
}

const SECRET: u8 = 1;
const QUESTION: u8 = 2;

/// A reply is known by its key: its fields as the digits of one number.
pub struct Replies {
    pub secret: Side,
    pub question: Side,
    /// The last gives the key.
    steps: Vec<Step>,
    plugins: Vec<Named>,
    /// By field: its least number, and the weight of its digit.
    digits: Vec<(i64, i64)>,
    /// Every key is below this.
    pub keys: i64,
}

impl Replies {
    pub fn new(terms: &mut Terms, secret: &Form, question: &Form, reply: &Form) -> Fallible<Self> {
        let too_many = || Fault::new("there are too many different replies");
        let (mut digits, mut summands, mut keys) = (Vec::new(), Vec::new(), 1i64);
        for field in &reply.fields {
            let (low, high) = terms.bounds(field.term);
            digits.push((low, keys));
            summands.push((keys, terms.linear(-low, &[(1, field.term)]).map_err(|_| too_many())?));
            let base = high.checked_sub(low).and_then(|most| most.checked_add(1));
            keys = base.and_then(|base| keys.checked_mul(base)).ok_or_else(too_many)?;
        }
        let key = terms.linear(0, &summands).map_err(|_| too_many())?;

        let mut this = Self {
            secret: Side::of(secret),
            question: Side::of(question),
            steps: Vec::new(),
            plugins: terms.plugins.constraints.clone(),
            digits,
            keys,
        };
        let mut sides = FxHashMap::default();
        sides.extend(this.secret.terms.iter().map(|&term| (term, SECRET)));
        sides.extend(this.question.terms.iter().map(|&term| (term, QUESTION)));
        mark_sides(terms, key, &mut sides)?;
        let result = this.operand(terms, key, &sides, &mut FxHashMap::default());
        if !matches!(result, Operand::Step(_)) {
            this.steps.push(Step { op: Op::Max, operands: vec![result], data: Vec::new() });
        }
        Ok(this)
    }

    fn operand(
        &mut self,
        terms: &Terms,
        term: Term,
        sides: &FxHashMap<Term, u8>,
        known: &mut FxHashMap<Term, Operand>,
    ) -> Operand {
        fn push<T>(list: &mut Vec<T>, item: T) -> usize {
            list.push(item);
            list.len() - 1
        }
        if let Some(&operand) = known.get(&term) {
            return operand;
        }
        let operand = match sides[&term] {
            SECRET => Operand::Secret(push(&mut self.secret.terms, term)),
            QUESTION | 0 => Operand::Question(push(&mut self.question.terms, term)),
            _ => {
                let arguments = terms.arguments(term).iter();
                let operands = arguments.map(|&term| deeper(|| self.operand(terms, term, sides, known)));
                let step =
                    Step { operands: operands.collect(), op: terms.op(term), data: terms.data(term).into() };
                Operand::Step(push(&mut self.steps, step))
            }
        };
        known.insert(term, operand);
        operand
    }

    /// Roughly the work for one secret and one question.
    pub fn cost(&self) -> usize {
        let cost = |step: &Step| step.operands.len() * if is_fold(step.op) { 1 } else { 6 };
        self.steps.iter().map(cost).sum::<usize>() + 4
    }

    pub fn key(&self, reply: &[i64]) -> i64 {
        self.digits.iter().zip(reply).map(|((low, weight), number)| (number - low) * weight).sum()
    }

    pub fn numbers(&self, mut key: i64) -> Vec<i64> {
        let digit = |&(low, weight): &(i64, i64)| {
            let number = low + key / weight;
            key %= weight;
            number
        };
        let mut numbers: Vec<i64> = self.digits.iter().rev().map(digit).collect();
        numbers.reverse();
        numbers
    }

    pub fn of<'r>(&'r self, secrets: &[Row]) -> Sweep<'r> {
        let column = |at: usize| secrets.iter().map(|row| row[at]).collect();
        Sweep {
            steps: &self.steps,
            plugins: &self.plugins,
            secrets: (0..self.secret.terms.len()).map(column).collect(),
            results: vec![vec![0; secrets.len()]; self.steps.len()],
        }
    }
}

/// Notes whether the term, and each under it, depends on the secret, the question or both.
fn mark_sides(terms: &Terms, term: Term, sides: &mut FxHashMap<Term, u8>) -> Fallible<u8> {
    if let Some(&side) = sides.get(&term) {
        return Ok(side);
    }
    let mut side = match terms.op(term) {
        Op::Variable => return Err(Fault::new("a reply cannot depend on a `helper`")),
        // Its value is a place in a pool, which a row cannot keep.
        Op::Regions => SECRET | QUESTION,
        _ => 0,
    };
    for &argument in terms.arguments(term) {
        side |= deeper(|| mark_sides(terms, argument, sides))?;
    }
    sides.insert(term, side);
    Ok(side)
}

/// Whether it can take its operands one at a time.
fn is_fold(op: Op) -> bool {
    matches!(op, Op::Linear | Op::Min | Op::Max | Op::And | Op::Or | Op::Equal | Op::AtMost)
}

/// Some secrets, laid out to answer one question after another.
pub struct Sweep<'r> {
    steps: &'r [Step],
    plugins: &'r [Named],
    /// A column for each term.
    secrets: Vec<Vec<i64>>,
    results: Vec<Vec<i64>>,
}

#[derive(Clone, Copy)]
enum Values<'v> {
    Each(&'v [i64]),
    Same(i64),
}

impl Values<'_> {
    #[inline(always)]
    fn fold_into(self, results: &mut [i64], combine: impl Fn(i64, i64) -> i64) {
        match self {
            Self::Each(values) => results.iter_mut().zip(values).for_each(|(a, &b)| *a = combine(*a, b)),
            Self::Same(b) => results.iter_mut().for_each(|a| *a = combine(*a, b)),
        }
    }
}

impl Sweep<'_> {
    /// The key of each secret's reply.
    pub fn keys(&mut self, question: &[i64]) -> &mut [i64] {
        let (mut arguments, mut pool) = (Vec::new(), Vec::new());
        for (index, Step { op, operands, data }) in self.steps.iter().enumerate() {
            let (earlier, results) = self.results.split_at_mut(index);
            let results = &mut results[0][..];
            let operands = operands.iter().map(|&operand| match operand {
                Operand::Secret(at) => Values::Each(&self.secrets[at]),
                Operand::Question(at) => Values::Same(question[at]),
                Operand::Step(at) => Values::Each(&earlier[at]),
            });
            if !is_fold(*op) {
                for (secret, result) in results.iter_mut().enumerate() {
                    arguments.clear();
                    arguments.extend(operands.clone().map(|values| match values {
                        Values::Each(values) => values[secret],
                        Values::Same(value) => value,
                    }));
                    *result = apply(*op, data, &arguments, &mut pool, self.plugins);
                }
                continue;
            }
            for (at, values) in operands.enumerate() {
                match (op, data.get(at + 1)) {
                    (_, Some(&factor)) if at == 0 => {
                        values.fold_into(results, |_, b| data[0].wrapping_add(factor * b));
                    }
                    (_, Some(1)) => values.fold_into(results, i64::wrapping_add),
                    (_, Some(&factor)) => values.fold_into(results, |a, b| a.wrapping_add(factor * b)),
                    _ if at == 0 => values.fold_into(results, |_, b| b),
                    (Op::Equal, _) => values.fold_into(results, |a, b| (a == b).into()),
                    (Op::AtMost, _) => values.fold_into(results, |a, b| (a <= b).into()),
                    (Op::Min | Op::And, _) => values.fold_into(results, i64::min),
                    _ => values.fold_into(results, i64::max),
                }
            }
        }
        self.results.last_mut().map_or(&mut [], |keys| keys)
    }
}
