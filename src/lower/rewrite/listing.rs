//! Lists the solutions of a few small constraints, by halving ranges until their bounds decide.

use smallvec::SmallVec;

use crate::model::{Intervals, Op, Term, Terms, apply};

pub const MOST_VARIABLES: usize = 6;
const MOST_SOLUTIONS: usize = 4096;
/// The most ranges and points that are looked at.
const BUDGET: u32 = 100_000;

/// A value for each variable.
pub type Row = [i64; MOST_VARIABLES];
type Range = (i64, i64);
type Ranges = [Range; MOST_VARIABLES];

/// The bounds of a term while each variable keeps to its range. They are exact if each range is one value.
pub fn bounds_within(terms: &Terms, term: Term, variables: &[Term], ranges: &[Range]) -> Range {
    let (op, arguments, data) = (terms.op(term), terms.arguments(term), terms.data(term));
    let of = |argument: Term| match variables.iter().position(|&variable| variable == argument) {
        Some(at) => ranges[at],
        None => bounds_within(terms, argument, variables, ranges),
    };
    let truth = |is_sure: bool, is_possible: bool| (is_sure.into(), is_possible.into());
    match op {
        Op::Variable if variables.contains(&term) => of(term),
        Op::Constant | Op::Variable => terms.bounds(term),
        Op::Not => {
            let (low, high) = of(arguments[0]);
            (1 - high, 1 - low)
        }
        Op::In => {
            let ((low, high), pieces) = (of(arguments[0]), data.as_chunks::<2>().0);
            let piece = pieces.get(pieces.partition_point(|piece| piece[1] < low));
            piece.map_or((0, 0), |&[first, last]| truth(first <= low && high <= last, first <= high))
        }
        Op::AtMost => {
            let (a, b) = (of(arguments[0]), of(arguments[1]));
            truth(a.1 <= b.0, a.0 <= b.1)
        }
        Op::Equal => {
            let (a, b) = (of(arguments[0]), of(arguments[1]));
            truth(a.1 <= b.0 && b.1 <= a.0, a.0 <= b.1 && b.0 <= a.1)
        }
        Op::And => arguments.iter().map(|&part| of(part)).fold((1, 1), |a, b| (a.0 & b.0, a.1 & b.1)),
        Op::Or => arguments.iter().map(|&part| of(part)).fold((0, 0), |a, b| (a.0 | b.0, a.1 | b.1)),
        // The total fits, though a partial sum may not.
        Op::Linear => data[1..].iter().zip(arguments).fold((data[0], data[0]), |sum, (factor, &summand)| {
            let (low, high) = of(summand);
            let (a, b) = (factor * low, factor * high);
            (sum.0.wrapping_add(a.min(b)), sum.1.wrapping_add(a.max(b)))
        }),
        Op::Multiply => {
            let (a, b) = (of(arguments[0]), of(arguments[1]));
            let corners = [a.0 * b.0, a.0 * b.1, a.1 * b.0, a.1 * b.1];
            corners
                .iter()
                .fold((i64::MAX, i64::MIN), |(low, high), &corner| (low.min(corner), high.max(corner)))
        }
        _ => {
            let ranges: SmallVec<[Range; 4]> = arguments.iter().map(|&argument| of(argument)).collect();
            let values: SmallVec<[i64; 4]> = ranges.iter().map(|range| range.0).collect();
            if ranges.iter().all(|(low, high)| low == high) {
                let value = apply(op, data, &values, &mut Vec::new(), &terms.plugins.constraints);
                (value, value)
            } else if op == Op::Row {
                let fits = |row: &[i64]| {
                    row.iter().zip(&ranges).all(|(value, (low, high))| (low..=high).contains(&value))
                };
                let none = (data.len() / ranges.len()) as i64;
                (data.chunks(ranges.len()).position(fits).map_or(none, |row| row as i64), none)
            } else {
                terms.bounds(term)
            }
        }
    }
}

struct Listing<'m> {
    terms: &'m Terms,
    variables: &'m [Term],
    domains: &'m [Intervals],
    rows: Vec<Row>,
    budget: u32,
}

/// Each constraint comes with a bit for each variable in it. `None` if the list is long or slow to make.
pub fn solutions(
    terms: &Terms,
    variables: &[Term],
    domains: &[Intervals],
    constraints: &[(Term, u64)],
) -> Option<Vec<Row>> {
    let mut ranges = Ranges::default();
    for (range, domain) in ranges.iter_mut().zip(domains) {
        *range = domain.bounds()?;
    }
    let mut listing = Listing { terms, variables, domains, rows: Vec::new(), budget: BUDGET };
    listing.halve(ranges, constraints).map(|()| listing.rows)
}

impl Listing<'_> {
    fn halve(&mut self, mut ranges: Ranges, mut constraints: &[(Term, u64)]) -> Option<()> {
        while let Some((&(constraint, scope), rest)) = constraints.split_first() {
            self.budget = self.budget.checked_sub(1)?;
            match bounds_within(self.terms, constraint, self.variables, &ranges) {
                (_, 0) => return Some(()),
                (1, _) => constraints = rest,
                _ => {
                    let widest =
                        crate::engine::bits(scope).max_by_key(|&at| ranges[at].1.abs_diff(ranges[at].0))?;
                    let (low, high) = ranges[widest];
                    let middle = low + (high.abs_diff(low) / 2) as i64;
                    ranges[widest] = (low, middle);
                    self.halve(ranges, constraints)?;
                    ranges[widest] = (middle + 1, high);
                }
            }
        }
        self.list(&ranges, 0, Row::default())
    }

    fn list(&mut self, ranges: &Ranges, at: usize, mut row: Row) -> Option<()> {
        let Some(domain) = self.domains.get(at) else {
            self.rows.push(row);
            return (self.rows.len() <= MOST_SOLUTIONS).then_some(());
        };
        for value in ranges[at].0..=ranges[at].1 {
            self.budget = self.budget.checked_sub(1)?;
            row[at] = value;
            if domain.contains(value) {
                self.list(ranges, at + 1, row)?;
            }
        }
        Some(())
    }
}
