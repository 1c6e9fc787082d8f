//! The plain meaning of every term: the one definition that all the propagators must agree with.

use smallvec::SmallVec;

use super::graph::Graph;
use super::sequence::{Automaton, fits_capacity, runs};
use super::{Intervals, Op, Term, Terms};
use crate::limits::deeper;
use crate::plugins::Named;

/// `Multiply`, `Divide`, `Remainder` or `Power`, saturating far beyond 64 bits.
pub(super) fn wide_binary(op: Op, a: i64, b: i64) -> i128 {
    match op {
        Op::Multiply => i128::from(a) * i128::from(b),
        Op::Power if b < 0 => 0,
        // Past 128 only the exponent's parity still matters.
        Op::Power => i128::from(a).saturating_pow(b.min(128 + b % 2) as u32),
        _ if b == 0 => 0,
        _ => {
            let rounded_up = a % b != 0 && (a < 0) != (b < 0);
            i128::from(if op == Op::Divide {
                a / b - i64::from(rounded_up)
            } else {
                a % b + b * i64::from(rounded_up)
            })
        }
    }
}

/// `Multiply`, `Divide`, `Remainder` or `Power`, unless it overflows.
pub fn binary(op: Op, a: i64, b: i64) -> Option<i64> {
    i64::try_from(wide_binary(op, a, b)).ok().filter(|&value| value != i64::MIN)
}

/// The value of a term, given those of its arguments. `Regions` leaves its sums in `pool`.
#[inline(always)]
pub fn apply(op: Op, data: &[i64], values: &[i64], pool: &mut Vec<i64>, plugins: &[Named]) -> i64 {
    match op {
        Op::Constant | Op::Variable => data.first().copied().unwrap_or(0),
        Op::Not => 1 - values[0],
        Op::And => values.iter().all(|&value| value != 0).into(),
        Op::Or => values.iter().any(|&value| value != 0).into(),
        Op::In => Intervals::ends_contain(data, values[0]).into(),
        Op::Equal => (values[0] == values[1]).into(),
        Op::AtMost => (values[0] <= values[1]).into(),
        // The total fits, though a partial sum may not.
        Op::Linear => data[1..]
            .iter()
            .zip(values)
            .fold(data[0], |sum, (factor, value)| sum.wrapping_add(factor * value)),
        Op::Multiply | Op::Divide | Op::Remainder | Op::Power => wide_binary(op, values[0], values[1]) as i64,
        Op::Abs => values[0].abs(),
        Op::Min => values.iter().copied().fold(i64::MAX, i64::min),
        Op::Max => values.iter().copied().fold(i64::MIN, i64::max),
        Op::Element => values[1 + values[0] as usize],
        Op::Lookup => data[values[0] as usize],
        Op::Row => data.chunks(values.len()).take_while(|&row| row != values).count() as i64,
        Op::Distinct => distinct(values).into(),
        _ => apply_global(op, data, values, pool, plugins),
    }
}

fn apply_global(op: Op, data: &[i64], values: &[i64], pool: &mut Vec<i64>, plugins: &[Named]) -> i64 {
    let halves = || values.split_at(values.len() / 2);
    i64::from(match op {
        Op::DistinctPresent => {
            let (values, present) = halves();
            distinct(
                &values
                    .iter()
                    .zip(present)
                    .filter(|(_, present)| **present != 0)
                    .map(|(value, _)| *value)
                    .collect::<Vec<_>>(),
            )
        }
        Op::Runs => {
            let (cells, lengths) = values.split_at(data[0] as usize);
            runs(cells).eq(lengths.iter().copied())
        }
        Op::Accepts => Automaton::new(data).accepts(values),
        Op::NoOverlap => fits_capacity(halves().0, halves().1, |_| 1, 1),
        Op::Cumulative => {
            let tasks = values.len() / 3;
            fits_capacity(
                &values[..tasks],
                &values[tasks..2 * tasks],
                |task| values[2 * tasks + task],
                values[3 * tasks],
            )
        }
        Op::Connected => {
            let graph = Graph::new(data);
            let (vertices, links) = values.split_at(graph.vertices);
            graph.is_connected(vertices, links)
        }
        Op::Loop => Graph::new(data).tour(values).is_some(),
        Op::Plugin => plugins[data[0] as usize].holds(&data[1..], values),
        Op::Regions => {
            let start = pool.len();
            pool.extend(Graph::new(data).region_sums(values));
            return start as i64;
        }
        Op::RegionSum => return pool[(values[0] + data[0]) as usize],
        _ => unreachable!("`apply` handles {op:?}"),
    })
}

fn distinct(values: &[i64]) -> bool {
    // Different remainders prove it without sorting, and small values nearly always have them.
    let add = |seen: u64, value: &i64| (seen >> (value & 63) & 1 == 0).then_some(seen | 1 << (value & 63));
    if values.iter().try_fold(0, add).is_some() {
        return true;
    }
    let mut sorted = SmallVec::<[i64; 32]>::from_slice(values);
    sorted.sort_unstable();
    sorted.windows(2).all(|pair| pair[0] != pair[1])
}

/// A value for each variable, and from those the value of any term.
#[derive(Default)]
pub struct Assignment {
    /// By term: the round in which it was last worked out, and its value then.
    known: Vec<(u64, i64)>,
    round: u64,
    /// By walk: its vertices.
    pub routes: Vec<Vec<u32>>,
    pool: Vec<i64>,
    /// The arguments of the terms under way.
    values: Vec<i64>,
}

impl Assignment {
    /// Forgets every value.
    pub fn clear(&mut self, terms: &Terms) {
        self.round += 1;
        self.pool.clear();
        self.routes.resize(terms.walks.len(), Vec::new());
        self.known.resize(self.known.len().max(terms.count()), (0, 0));
    }

    #[inline]
    pub fn set(&mut self, variable: Term, value: i64) {
        self.known[variable.index()] = (self.round, value);
    }

    #[inline]
    pub fn value(&mut self, terms: &Terms, term: Term) -> i64 {
        self.nested_value(terms, term, 0)
    }

    #[inline(always)]
    fn nested_value(&mut self, terms: &Terms, term: Term, depth: usize) -> i64 {
        match self.known.get(term.index()) {
            Some(&(round, value)) if round == self.round => value,
            _ => self.compute(terms, term, depth),
        }
    }

    fn compute(&mut self, terms: &Terms, term: Term, depth: usize) -> i64 {
        if depth == 256 {
            return self.compute_afresh(terms, term);
        }
        let (op, data, plugins) = (terms.op(term), terms.data(term), &terms.plugins.constraints);
        let mut value_of = |argument: Term| self.nested_value(terms, argument, depth + 1);
        let value = match *terms.arguments(term) {
            [a] => apply(op, data, &[value_of(a)], &mut self.pool, plugins),
            [a, b] => apply(op, data, &[value_of(a), value_of(b)], &mut self.pool, plugins),
            // The first argument that decides it spares the rest.
            ref parts if op == Op::Or => parts.iter().any(|&part| value_of(part) != 0).into(),
            ref parts if op == Op::And => parts.iter().all(|&part| value_of(part) != 0).into(),
            [position, ref items @ ..] if op == Op::Element => {
                let position = value_of(position);
                value_of(items[position as usize])
            }
            _ => self.compute_of_many(terms, term, depth),
        };
        if let Some(known) = self.known.get_mut(term.index()) {
            *known = (self.round, value);
        }
        value
    }

    #[cold]
    fn compute_afresh(&mut self, terms: &Terms, term: Term) -> i64 {
        deeper(|| self.compute(terms, term, 0))
    }

    #[inline(never)]
    fn compute_of_many(&mut self, terms: &Terms, term: Term, depth: usize) -> i64 {
        let (start, arguments) = (self.values.len(), terms.arguments(term));
        // Arguments are mostly known already, and then one tight loop gathers them.
        let (known, round, mut are_known) = (&self.known[..], self.round, true);
        self.values.extend(arguments.iter().map(|argument| {
            let &(when, value) = known.get(argument.index()).unwrap_or(&(u64::MAX, 0));
            are_known &= when == round;
            value
        }));
        for (at, &argument) in arguments.iter().enumerate().take_while(|_| !are_known) {
            self.values[start + at] = self.nested_value(terms, argument, depth + 1);
        }
        let value = apply(
            terms.op(term),
            terms.data(term),
            &self.values[start..],
            &mut self.pool,
            &terms.plugins.constraints,
        );
        self.values.truncate(start);
        value
    }
}
