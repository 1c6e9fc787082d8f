//! One term copied out of the arena, as a function of chosen inputs that is quick to call again.

use rustc_hash::FxHashMap;

use super::meaning::apply;
use super::{Op, Term, Terms};
use crate::limits::deeper;
use crate::plugins::Named;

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
    /// Empty unless a step calls one.
    plugins: Vec<Named>,
}

/// Working space for [`Formula::value`].
#[derive(Clone, Default)]
pub struct Registers {
    values: Vec<i64>,
    arguments: Vec<i64>,
    pool: Vec<i64>,
}

impl Formula {
    /// Every variable under `term` must be under an input, or have its value given by `fixed`.
    pub fn new(terms: &Terms, term: Term, inputs: &[Term], fixed: &dyn Fn(Term) -> Option<i64>) -> Self {
        let mut formula = Self { inputs: inputs.len(), ..Self::default() };
        let mut registers = FxHashMap::with_capacity_and_hasher(inputs.len() + 24, Default::default());
        registers.extend(inputs.iter().copied().zip(0..));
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
        if op == Op::Plugin {
            self.plugins.clone_from(&terms.plugins.constraints);
        }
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
            values.push(apply(
                op,
                &self.data[first_datum..data_end as usize],
                arguments,
                pool,
                &self.plugins,
            ));
            (first_argument, first_datum) = (arguments_end as usize, data_end as usize);
        }
        values[self.result as usize]
    }

    /// For a formula of two inputs: calls `visit` with each position in `rows`, and the values along `columns`.
    ///
    /// Each step works on a whole row at once, and one that the first input does not reach runs only once.
    pub fn for_each_row(&self, rows: &[i64], columns: &[i64], mut visit: impl FnMut(usize, &[i64])) {
        let mut lines = vec![vec![0; columns.len()]; 2 + self.steps.len()];
        // By register: bit 0 if it depends on the row, and bit 1 if on the column.
        let mut depends = vec![1, 2];
        let (mut values, mut pool) = (Vec::new(), Vec::new());
        lines[1].copy_from_slice(columns);
        for (row, &value) in rows.iter().enumerate() {
            lines[0].fill(value);
            let (mut first_argument, mut first_datum) = (0, 0);
            for (&(op, arguments_end, data_end), register) in self.steps.iter().zip(2..) {
                let (arguments, data) = (
                    &self.arguments[first_argument..arguments_end as usize],
                    &self.data[first_datum..data_end as usize],
                );
                (first_argument, first_datum) = (arguments_end as usize, data_end as usize);
                if row == 0 {
                    depends.push(arguments.iter().fold(0, |all, &argument| all | depends[argument as usize]));
                } else if depends[register] & 1 == 0 {
                    continue;
                }
                let (earlier, [line, ..]) = lines.split_at_mut(register) else { continue };
                let argument = |at: usize| &earlier[arguments[at] as usize][..];
                let mut at_column = |column: usize| {
                    values.clear();
                    values.extend((0..arguments.len()).map(|at| argument(at)[column]));
                    apply(op, data, &values, &mut pool, &self.plugins)
                };
                // Naming the operation and the number of arguments lets the compiler make a tight loop of each.
                macro_rules! along {
                    ($op:expr, $data:expr, $($at:literal)*) => {{
                        let inputs = [$(&argument($at)[..line.len()]),*];
                        (0..line.len()).for_each(|column| line[column] = apply($op, $data, &inputs.map(|input| input[column]), &mut Vec::new(), &[]))
                    }};
                }
                match (op, arguments.len(), data) {
                    _ if depends[register] & 2 == 0 => line.fill(at_column(0)),
                    (Op::Linear, 2, &[offset, a, b]) => along!(Op::Linear, &[offset, a, b], 0 1),
                    (Op::In, _, &[low, high]) => along!(Op::In, &[low, high], 0),
                    (Op::Abs, ..) => along!(Op::Abs, &[], 0),
                    (Op::Max, 2, _) => along!(Op::Max, &[], 0 1),
                    (Op::And, 2, _) => along!(Op::And, &[], 0 1),
                    (Op::Or, 2, _) => along!(Op::Or, &[], 0 1),
                    _ => line.iter_mut().enumerate().for_each(|(column, value)| *value = at_column(column)),
                }
            }
            visit(row, &lines[self.result as usize]);
        }
    }
}
