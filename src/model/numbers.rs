//! Makes the terms that are numbers, and works out their bounds, which is where overflow is caught.

use super::build::Few;
use super::meaning::wide_binary;
use super::{Op, Term, Terms};

/// A term could leave the 64-bit range.
#[derive(Debug)]
pub struct Overflow;

/// The parts of a sum that is being built.
#[derive(Default)]
pub(super) struct Sum {
    merged: Vec<(Term, i128)>,
    arguments: Vec<Term>,
    data: Vec<i64>,
}

/// The range is symmetric, so that any value can be negated.
fn narrow((low, high): (i128, i128)) -> Result<(i64, i64), Overflow> {
    if low < -i128::from(i64::MAX) || high > i128::from(i64::MAX) {
        Err(Overflow)
    } else {
        Ok((low as i64, high as i64))
    }
}

/// Bounds on `Multiply`, `Divide`, `Remainder` or `Power`; exact if both arguments are fixed.
pub fn binary_bounds(op: Op, a: (i64, i64), b: (i64, i64)) -> (i128, i128) {
    if op == Op::Remainder && (a.0 < a.1 || b.0 < b.1) {
        let one_period = b.0 == b.1 && wide_binary(Op::Divide, a.0, b.0) == wide_binary(Op::Divide, a.1, b.0);
        if one_period {
            return (wide_binary(op, a.0, b.0), wide_binary(op, a.1, b.0));
        }
        let high = if a.0 >= 0 { a.1.min(b.1 - 1) } else { b.1 - 1 };
        return ((i128::from(b.0) + 1).min(0), high.max(0).into());
    }
    // The others are monotone between these points, but for the sign of an odd or even power.
    let turning_points = |(low, high): (i64, i64)| {
        [low, high, low.saturating_add(1), high - 1, -1, 0, 1]
            .into_iter()
            .filter(move |x| (low..=high).contains(x))
    };
    let values = turning_points(a).flat_map(|x| turning_points(b).map(move |y| wide_binary(op, x, y)));
    values.fold((i128::MAX, i128::MIN), |(low, high), value| (low.min(value), high.max(value)))
}

impl Terms {
    /// A sum of several terms inside another stays one term, so that lowering sees what is shared.
    pub fn linear(&mut self, constant: i64, summands: &[(i64, Term)]) -> Result<Term, Overflow> {
        let is_plain = |&(factor, term): &(i64, Term)| {
            matches!(factor, 1 | -1) && !matches!(self.op(term), Op::Constant | Op::Linear)
        };
        if summands.len() > 1
            && constant != i64::MIN
            && summands.iter().all(is_plain)
            && let Some(term) = match *summands {
                [a, b] => self.plain_sum(constant, &[a, b]),
                _ => self.plain_sum(constant, summands),
            }
        {
            return term;
        }
        let mut sum = std::mem::take(&mut self.sum);
        let term = self.linear_in(&mut sum, constant.into(), summands);
        self.sum = sum;
        term
    }

    /// The commonest sums, of a few different terms that are each added or taken away. Else `None`.
    #[inline(always)]
    fn plain_sum(&mut self, constant: i64, summands: &[(i64, Term)]) -> Option<Result<Term, Overflow>> {
        const MOST: usize = 12;
        let (mut arguments, mut data) = ([Term::FALSE; MOST], [constant; MOST + 1]);
        let (arguments, data) = (arguments.get_mut(..summands.len())?, &mut data[..=summands.len()]);
        let (mut least, mut most) = (i128::from(constant), i128::from(constant));
        for &(sign, term) in summands {
            // Counting has no branches to mispredict, as sorting has.
            let rank = summands.iter().filter(|(_, other)| *other < term).count();
            if std::mem::replace(&mut arguments[rank], term) != Term::FALSE {
                return None;
            }
            data[rank + 1] = sign;
            let (low, high) = self.bounds(term);
            let (low, high) =
                if sign < 0 { (-i128::from(high), -i128::from(low)) } else { (low.into(), high.into()) };
            (least, most) = (least + low, most + high);
        }
        Some(narrow((least, most)).map(|bounds| self.make(Op::Linear, arguments, data, bounds)))
    }

    #[inline]
    fn linear_in(
        &mut self,
        sum: &mut Sum,
        mut constant: i128,
        summands: &[(i64, Term)],
    ) -> Result<Term, Overflow> {
        let Sum { merged, arguments, data } = sum;
        merged.clear();
        arguments.clear();
        data.clear();
        for &(factor, term) in summands {
            let factor = i128::from(factor);
            let (offset, scale, inner) = match self.op(term) {
                Op::Constant => (self.bounds(term).0, 0, term),
                Op::Linear if let [offset, scale] = *self.data(term) => {
                    (offset, scale, self.arguments(term)[0])
                }
                _ => {
                    merged.push((term, factor));
                    continue;
                }
            };
            constant = constant.checked_add(factor * i128::from(offset)).ok_or(Overflow)?;
            merged.push((inner, factor * i128::from(scale)));
        }
        if !merged.is_sorted_by(|a, b| a.0 < b.0) {
            merged.sort_unstable_by_key(|&(term, _)| term);
            merged.dedup_by(|next, kept| {
                let same = next.0 == kept.0;
                if same {
                    kept.1 = kept.1.saturating_add(next.1);
                }
                same
            });
        }
        let mut bounds = (constant, constant);
        data.push(narrow(bounds)?.0);
        for &(term, factor) in merged.iter().filter(|(_, factor)| *factor != 0) {
            arguments.push(term);
            let (factor, _) = narrow((factor, factor))?;
            data.push(factor);
            let (low, high) = self.bounds(term);
            let (least, most) = if factor < 0 { (high, low) } else { (low, high) };
            let (least, most) =
                narrow((i128::from(factor) * i128::from(least), i128::from(factor) * i128::from(most)))?;
            bounds = (bounds.0 + i128::from(least), bounds.1 + i128::from(most));
        }
        Ok(match data[..] {
            [0, 1] => arguments[0],
            _ => self.make(Op::Linear, arguments, data, narrow(bounds)?),
        })
    }

    /// `Multiply`, `Divide`, `Remainder` or `Power`.
    pub fn binary(&mut self, op: Op, a: Term, b: Term) -> Result<Term, Overflow> {
        let arguments = match (op, self.value(a), self.value(b)) {
            (Op::Multiply, Some(factor), _) => return self.linear(0, &[(factor, b)]),
            (Op::Multiply, _, Some(factor)) => return self.linear(0, &[(factor, a)]),
            (Op::Multiply, ..) if self.is_boolean(a) && self.is_boolean(b) => return Ok(self.and(&[a, b])),
            (Op::Multiply, ..) if self.is_boolean(a) => return Ok(self.element(a, &[Term::FALSE, b])),
            (Op::Multiply, ..) if self.is_boolean(b) => return Ok(self.element(b, &[Term::FALSE, a])),
            (Op::Multiply, ..) => [a.min(b), a.max(b)],
            (Op::Divide | Op::Power, _, Some(1)) => return Ok(a),
            _ => [a, b],
        };
        let bounds = narrow(binary_bounds(op, self.bounds(a), self.bounds(b)))?;
        Ok(self.make(op, &arguments, &[], bounds))
    }

    pub fn abs(&mut self, term: Term) -> Term {
        match self.bounds(term) {
            (0.., _) => term,
            (low, high) => self.make(Op::Abs, &[term], &[], ((-high).max(0), high.max(-low))),
        }
    }

    /// `Min` or `Max` of at least one term.
    pub fn extreme(&mut self, op: Op, terms: &[Term]) -> Term {
        let sign = if op == Op::Max { 1 } else { -1 };
        let signed = |(low, high): (i64, i64)| if op == Op::Max { (low, high) } else { (-high, -low) };
        if let [a, b] = *terms {
            let (x, y) = (signed(self.bounds(a)), signed(self.bounds(b)));
            if x.1 <= y.0 || y.1 <= x.0 {
                return if x > y { a } else { b };
            } else if a != b && !(self.is_boolean(a) && self.is_boolean(b)) {
                return self.make(op, &[a.min(b), a.max(b)], &[], signed((x.0.max(y.0), x.1.max(y.1))));
            }
        }
        let floor = terms.iter().copied().max_by_key(|&term| signed(self.bounds(term)));
        let floor = floor.expect("the caller checks for an empty list");
        let (low, _) = signed(self.bounds(floor));
        let can_win = |&term: &Term| term == floor || signed(self.bounds(term)).1 > low;
        let mut kept = Few::new();
        terms.iter().copied().filter(can_win).for_each(|term| kept.push(term));
        kept.sort_unstable();
        kept.dedup();
        let high = kept.iter().map(|&term| signed(self.bounds(term)).1).fold(low, i64::max);
        match kept[..] {
            [only] => only,
            _ if kept.iter().all(|&term| self.is_boolean(term)) => {
                if sign > 0 {
                    self.or(&kept)
                } else {
                    self.and(&kept)
                }
            }
            _ => self.make(op, &kept, &[], signed((low, high))),
        }
    }

    pub fn clamp(&mut self, term: Term, low: i64, high: i64) -> Term {
        let (low, high) = (self.constant(low), self.constant(high));
        let raised = self.extreme(Op::Max, &[term, low]);
        self.extreme(Op::Min, &[raised, high])
    }

    /// The item at `position`, whose bounds must lie within the items.
    pub fn element(&mut self, position: Term, items: &[Term]) -> Term {
        let (low, high) = self.bounds(position);
        let reachable = &items[low as usize..=high as usize];
        if reachable.iter().all(|&item| item == reachable[0]) {
            return reachable[0];
        }
        if let Some(values) = items.iter().map(|&item| self.value(item)).collect::<Option<Vec<i64>>>() {
            return self.lookup(position, &values);
        }
        if let [no, yes] = *items
            && self.is_boolean(no)
            && self.is_boolean(yes)
        {
            let otherwise = self.not(position);
            let cases = [self.or(&[position, no]), self.or(&[otherwise, yes])];
            return self.and(&cases);
        }
        let bounds =
            reachable.iter().map(|&item| self.bounds(item)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)));
        let arguments = [&[position], items].concat();
        self.make(Op::Element, &arguments, &[], bounds.unwrap_or_default())
    }

    /// As [`Self::element`], for constant items.
    pub fn lookup(&mut self, position: Term, values: &[i64]) -> Term {
        let (low, high) = self.bounds(position);
        let reachable = || (low..=high).map(|at| (at, values[at as usize]));
        let bounds = values[low as usize..=high as usize]
            .iter()
            .fold((i64::MAX, i64::MIN), |(low, high), &value| (low.min(value), high.max(value)));
        if bounds.0 >= 0 && bounds.1 <= 1 {
            return self
                .within(position, &reachable().filter(|&(_, value)| value == 1).map(|(at, _)| at).collect());
        }
        if let Some(offset) = values[low as usize].checked_sub(low)
            && reachable().all(|(at, value)| value.checked_sub(at) == Some(offset))
            && let Ok(shifted) = self.linear(offset, &[(1, position)])
        {
            return shifted;
        }
        self.make(Op::Lookup, &[position], values, bounds)
    }

    /// For each vertex of the weighted graph in `data`, the total weight of its region.
    pub fn region_sums(&mut self, links: &[Term], data: &[i64]) -> Result<Vec<Term>, Overflow> {
        let graph = super::graph::Graph::new(data);
        let (_, total) = narrow((0, graph.extra.iter().map(|&weight| i128::from(weight)).sum()))?;
        if let Some(joined) = links.iter().map(|&link| self.value(link)).collect::<Option<Vec<i64>>>() {
            return Ok(graph.region_sums(&joined).into_iter().map(|sum| self.constant(sum)).collect());
        }
        let regions = self.intern(Op::Regions, links, data, (0, i64::MAX));
        let sums = graph.extra.iter().zip(0..);
        Ok(sums
            .map(|(&weight, vertex)| self.make(Op::RegionSum, &[regions], &[vertex], (weight, total)))
            .collect())
    }
}
