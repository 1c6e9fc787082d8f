//! Integers that stand for other values, in their order or as their equals.

use super::{Evaluator, Keys, Value, try_map};
use crate::error::Fallible;
use crate::model::Term;

impl Evaluator<'_> {
    /// Integers in the same order as the values, if all are constants and choices of one plain kind.
    pub(super) fn ranks(&mut self, values: &[Value]) -> Option<Vec<Term>> {
        let kind =
            |value: &Value| if let Value::Choice(_, options) = value { options.plain } else { value.plain() };
        let shared = kind(values.first()?)?;
        let (mut all, mut last_options) = (Vec::new(), None);
        for value in values {
            match value {
                _ if kind(value) != Some(shared) => return None,
                Value::Choice(_, options) if last_options == Some(options) => {}
                Value::Choice(_, options) => all.extend_from_slice(&last_options.insert(options).values),
                constant => all.push(constant.clone()),
            }
        }
        all.sort_unstable_by(Value::plain_order);
        let sorted = Keys::new(all);
        let rank = |value: &Value| sorted.position(value).map_or(0, |rank| rank as i64);
        let mut table: Option<(&std::rc::Rc<Keys>, Vec<i64>, bool)> = None;
        let mut codes = Vec::with_capacity(values.len());
        for value in values {
            codes.push(match value {
                Value::Choice(position, options) => {
                    table.take_if(|(known, ..)| *known != options);
                    let (_, ranks, is_identity) = table.get_or_insert_with(|| {
                        (options, options.values.iter().map(rank).collect(), sorted == *options)
                    });
                    if *is_identity { *position } else { self.model.terms.lookup(*position, ranks) }
                }
                constant => self.model.terms.constant(rank(constant)),
            });
        }
        Some(codes)
    }

    /// Integers that are equal exactly when the values are, where that is cheap to arrange.
    pub(super) fn codes(&mut self, values: &[Value]) -> Fallible<Option<Vec<Term>>> {
        if values.iter().all(Value::is_numeric) {
            return try_map(values, |value| self.number(value)).map(Some);
        }
        let values = try_map(values, |value| self.defined(value).cloned())?;
        if values.iter().all(Value::is_numeric) {
            return self.codes(&values);
        }
        if let Some(ranks) = self.ranks(&values) {
            return Ok(Some(ranks));
        }
        if !values.iter().all(Value::may_be_tuple) {
            return Ok(None);
        }
        let Ok(tuples) = values.iter().map(|value| self.sequence(value)).collect::<Fallible<Vec<_>>>() else {
            return Ok(None);
        };
        if !tuples.iter().all(|tuple| tuple.same_keys(&tuples[0])) {
            return Ok(None);
        }
        let mut codes = vec![Term::FALSE; values.len()];
        for at in 0..tuples[0].values.len() {
            let column: Vec<Value> = tuples.iter().map(|tuple| tuple.values[at].clone()).collect();
            let Some(digits) = self.codes(&column)? else { return Ok(None) };
            let terms = &mut self.model.terms;
            let (low, high) = digits
                .iter()
                .map(|&digit| terms.bounds(digit))
                .fold((i64::MAX, i64::MIN), |a, b| (a.0.min(b.0), a.1.max(b.1)));
            let Some(radix) = high.checked_sub(low).and_then(|span| span.checked_add(1)) else {
                return Ok(None);
            };
            for (code, digit) in codes.iter_mut().zip(digits) {
                let Ok(longer) = terms.linear(-low, &[(radix, *code), (1, digit)]) else { return Ok(None) };
                *code = longer;
            }
        }
        Ok(Some(codes))
    }
}
