//! The operators `+ - * / % .. ++`, and `pow`.

use super::convert::needs_constant;
use super::expression::checked;
use super::small::Small;
use super::{Array, Evaluator, Value, Values};
use crate::error::{Cause, Fallible, Fault};
use crate::model::{self, Intervals, Op, Overflow};
use crate::syntax::Operator;

impl From<Overflow> for Fault {
    fn from(_: Overflow) -> Self {
        Fault::caused(Cause::TooLarge, "this can overflow: integers have 64 bits")
            .help("use smaller numbers, or narrow the domains that go into it")
    }
}

/// An integer, unless it overflowed. The range is symmetric.
pub fn fitting(value: Option<i64>) -> Fallible<i64> {
    value.filter(|&value| value != i64::MIN).ok_or_else(|| Overflow.into())
}

impl Evaluator<'_> {
    #[inline]
    pub(super) fn operate(&mut self, operator: Operator, left: &Value, right: &Value) -> Fallible<Value> {
        if let Some((a, b)) = Small::of(left).zip(Small::of(right))
            && let Some(result) = a.combined(operator, b, &mut self.model.terms)
        {
            return Ok(result.value());
        }
        self.strictly(false, |this| this.operate_on_any(operator, left, right))
    }

    fn operate_on_any(&mut self, operator: Operator, left: &Value, right: &Value) -> Fallible<Value> {
        let sign = match operator {
            Operator::Range => return self.range(left, right),
            Operator::Concatenate => return self.concatenate(left, right),
            Operator::Divide => return self.binary(Op::Divide, left, right),
            Operator::Remainder => return self.binary(Op::Remainder, left, right),
            Operator::Add | Operator::Multiply => 1,
            Operator::Subtract => -1,
        };
        let is_tuple = Value::may_be_tuple;
        if !(left.is_numeric() && right.is_numeric()) && (is_tuple(left) || is_tuple(right)) {
            let (left, right) = (self.defined(left)?, self.defined(right)?);
            return self.operate_on_tuples(operator, [(left, is_tuple(left)), (right, is_tuple(right))]);
        }
        if operator == Operator::Multiply {
            return self.binary(Op::Multiply, left, right);
        }
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
            return Ok(Value::Int(fitting(a.checked_add(sign * b))?));
        }
        let joinable = |value: &Value| value.is_text() || value.is_array();
        if operator == Operator::Add && joinable(left) {
            return Err(self.expected("a number", left).help("to join lists or texts, write `++`"));
        }
        let summands = [(1, self.number(left)?), (sign, self.number(right)?)];
        Ok(Value::Number(self.model.terms.linear(0, &summands)?))
    }

    fn operate_on_tuples(&mut self, operator: Operator, operands: [(&Value, bool); 2]) -> Fallible<Value> {
        let elements: Fallible<Values> = match (operator, operands) {
            (Operator::Multiply, [(factor, false), (tuple, true)] | [(tuple, true), (factor, false)]) => self
                .sequence(tuple)?
                .values
                .iter()
                .map(|element| self.operate(operator, factor, element))
                .collect(),
            (Operator::Add | Operator::Subtract, [(left, true), (right, true)]) => {
                let (left, right) = (self.sequence(left)?, self.sequence(right)?);
                if left.values.len() != right.values.len() {
                    return Err(Fault::new("these tuples differ in length"));
                }
                left.values.iter().zip(&right.values).map(|(a, b)| self.operate(operator, a, b)).collect()
            }
            (_, [(left, _), (right, _)]) => {
                Err(Fault::new(format!("cannot combine {} with {}", left.kind(), right.kind()))
                    .help("tuples add to and subtract from each other, and scale by a number"))
            }
        };
        Ok(Value::tuple(elements?))
    }

    /// `Multiply`, `Divide`, `Remainder` or `Power`.
    pub(super) fn binary(&mut self, op: Op, left: &Value, right: &Value) -> Fallible<Value> {
        let ((low, high), complaint) = match op {
            Op::Multiply => ((1, 0), ""),
            Op::Power => ((i64::MIN, -1), "the exponent is negative"),
            _ => ((0, 0), "division by zero"),
        };
        if right.as_int().is_some_and(|right| (low..=high).contains(&right)) {
            return Err(Fault::caused(Cause::Undefined, complaint));
        }
        if let (Some(a), Some(b)) = (left.as_int(), right.as_int()) {
            return Ok(Value::Int(fitting(model::binary(op, a, b))?));
        }
        let (a, b) = (self.number(left)?, self.number(right)?);
        if op != Op::Multiply && !right.is_constant() {
            let defined = self.model.terms.within(b, &Intervals::range(low, high).complement());
            self.guard(defined)?;
        }
        Ok(Value::Number(self.model.terms.binary(op, a, b)?))
    }

    fn range(&mut self, low: &Value, high: &Value) -> Fallible<Value> {
        if let (Value::Char(low), Value::Char(high)) = (low, high) {
            return Ok(Value::list((*low..=*high).map(Value::Char)));
        }
        if [low, high].into_iter().any(|end| !end.is_constant() && *end != Value::Undefined) {
            return Err(needs_constant("a range")
                .help("go over the widest range with a filter, as in `for i in 1..9 if i <= n`, or write `low <= x <= high`"));
        }
        Ok(Value::Range(self.integer(low, "a range")?, self.integer(high, "a range")?))
    }

    fn concatenate(&mut self, left: &Value, right: &Value) -> Fallible<Value> {
        let (left, right) = (self.defined(left)?, self.defined(right)?);
        match (left, right) {
            (Value::Choice(..), _) | (_, Value::Choice(..)) if self.phase == super::Phase::Planning => {
                Err(needs_constant("this"))
            }
            (Value::Choice(position, options), _) if right.is_constant() => {
                self.lift(*position, options, &mut |this, option| this.concatenate(option, right))
            }
            (_, Value::Choice(position, options)) if left.is_constant() || !same_lengths(&options.values) => {
                self.lift(*position, options, &mut |this, option| this.concatenate(left, option))
            }
            (Value::Choice(position, options), _) if !same_lengths(&options.values) => {
                self.lift(*position, options, &mut |this, option| this.concatenate(option, right))
            }
            _ if left.is_text() && right.is_text() => {
                let texts = [left, right].map(|text| text.as_text().unwrap_or_default());
                self.spend(2 * (texts[0].len() + texts[1].len()) as u64)?;
                Ok(Value::text(&texts.concat()))
            }
            _ => {
                // Counting the elements read as well as those made refuses a doubling while memory lasts.
                let length = self.length(left)?.saturating_add(self.length(right)?);
                self.spend(length)?;
                let (left, right) = (self.array(left)?, self.array(right)?);
                let values = self.listing(length, left.values.iter().chain(&right.values).cloned())?;
                checked(Value::Array(Array::new(None, values)))
            }
        }
    }
}

fn same_lengths(options: &[Value]) -> bool {
    let length = |option: &Value| match option {
        Value::Array(array) => array.values.len() as u64,
        _ => option.as_text().map_or(option.range_length(), |text| text.chars().count() as u64),
    };
    options.iter().all(|option| length(option) == length(&options[0]))
}
