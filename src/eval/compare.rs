//! Equality and order.

use smallvec::SmallVec;

use super::membership::contains_simply;
use super::truth::Truth;
use super::{Array, Evaluator, Value};
use crate::error::{Fallible, Fault};
use crate::model::{Term, Terms};
use crate::syntax::Comparison;

/// The commonest comparisons, which need no guard and cannot fail.
#[inline(always)]
pub fn compare_simply(
    terms: &mut Terms,
    comparison: Comparison,
    left: &Value,
    right: &Value,
) -> Option<Truth> {
    let order = match (left, right, comparison) {
        (_, _, Comparison::In | Comparison::NotIn) => {
            return Some((contains_simply(right, left)? == (comparison == Comparison::In)).into());
        }
        (Value::Int(a), Value::Int(b), _) => a.cmp(b),
        (Value::Char(a), Value::Char(b), _) => a.cmp(b),
        (Value::Pair(a, b), Value::Pair(c, d), _) => (a, b).cmp(&(c, d)),
        (_, _, Comparison::Equal) => return equal_simply(terms, left, right),
        (_, _, Comparison::Unequal) => return Some(equal_simply(terms, left, right)?.negated(terms)),
        _ => return order_simply(terms, comparison, left, right).map(Truth::varying),
    };
    Some(Truth::from(match comparison {
        Comparison::Less => order.is_lt(),
        Comparison::AtMost => order.is_le(),
        Comparison::Greater => order.is_gt(),
        Comparison::AtLeast => order.is_ge(),
        _ => order.is_eq() == (comparison == Comparison::Equal),
    }))
}

fn order_simply(terms: &mut Terms, comparison: Comparison, left: &Value, right: &Value) -> Option<Term> {
    let (a, b) = match (left, right) {
        (&Value::Number(a), &Value::Number(b)) => (a, b),
        (&Value::Number(a), &Value::Int(b)) => (a, terms.constant(b)),
        (&Value::Int(a), &Value::Number(b)) => (terms.constant(a), b),
        _ => return None,
    };
    Some(match comparison {
        Comparison::Less => terms.less(a, b),
        Comparison::Greater => terms.less(b, a),
        Comparison::AtMost => terms.at_most(a, b),
        _ => terms.at_most(b, a),
    })
}

fn equal_simply(terms: &mut Terms, left: &Value, right: &Value) -> Option<Truth> {
    use Value::{Blank, Char, Choice, Condition, Int, Number, Pair, Text};
    Some(Truth::varying(match (left, right) {
        (Number(a) | Condition(a), Number(b) | Condition(b)) => terms.equal(*a, *b),
        (Number(term) | Condition(term), _) => terms.equals(*term, right.as_int()?),
        (Choice(position, options), Char(_) | Pair(..)) if options.plain.is_some() => {
            terms.equals(*position, options.position(right)? as i64)
        }
        (Int(value), Number(term)) => terms.equals(*term, *value),
        (Text(a), Text(b)) => return Some((a == b).into()),
        (Text(_), Char(_) | Blank) | (Char(_), Text(_)) => return Some(false.into()),
        (Blank, Blank) => return Some(true.into()),
        (Int(_) | Char(_), Blank) | (Blank, Int(_) | Char(_)) => return Some(false.into()),
        _ => return None,
    }))
}

impl Evaluator<'_> {
    pub(super) fn compare(&mut self, comparison: Comparison, left: &Value, right: &Value) -> Fallible<Truth> {
        if let Some(truth) = compare_simply(&mut self.model.terms, comparison, left, right) {
            return Ok(truth);
        }
        let value = self.strictly(true, |this| this.compare_any(comparison, left, right))?;
        self.truth_of(&value)
    }

    fn compare_any(&mut self, comparison: Comparison, left: &Value, right: &Value) -> Fallible<Value> {
        let (term, negated) = match comparison {
            Comparison::Equal => (self.equal(left, right)?, false),
            Comparison::Unequal => (self.equal(left, right)?, true),
            Comparison::Less => (self.less(left, right)?, false),
            Comparison::AtLeast => (self.less(left, right)?, true),
            Comparison::Greater => (self.less(right, left)?, false),
            Comparison::AtMost => (self.less(right, left)?, true),
            Comparison::In => (self.contains(right, left)?, false),
            Comparison::NotIn => (self.contains(right, left)?, true),
        };
        let term = if negated { self.model.terms.not(term) } else { term };
        Ok(if left.is_constant() && right.is_constant() {
            Value::Bool(term == Term::TRUE)
        } else {
            Value::Condition(term)
        })
    }

    pub(super) fn equal(&mut self, left: &Value, right: &Value) -> Fallible<Term> {
        let (left, right) = (self.defined(left)?, self.defined(right)?);
        if left.plain().is_some() && left.plain() == right.plain() {
            return Ok((left == right).into());
        }
        match (left, right) {
            _ if left.is_numeric() && right.is_numeric() => {
                let (a, b) = (self.number(left)?, self.number(right)?);
                Ok(self.model.terms.equal(a, b))
            }
            (Value::Choice(position, options), other) | (other, Value::Choice(position, options))
                if options.plain.is_some() && options.plain == other.plain() =>
            {
                Ok(options
                    .position(other)
                    .map_or(Term::FALSE, |at| self.model.terms.equals(*position, at as i64)))
            }
            (Value::Choice(..), _) | (_, Value::Choice(..)) => self.compare_choice(left, right, false),
            (Value::Blank, _) | (_, Value::Blank) => Ok((left == right).into()),
            (Value::Range(..), Value::Range(..)) => Ok((left.as_intervals() == right.as_intervals()).into()),
            (Value::Walk(walk, network), list) | (list, Value::Walk(walk, network)) if list.is_array() => {
                self.walk_equals(*walk, network, list)
            }
            _ => {
                let (left, right) = self.comparable_sequences(left, right)?;
                if left.values.len() != right.values.len() {
                    return Ok(Term::FALSE);
                }
                let (mut all, in_step) = (SmallVec::<[Term; 8]>::new(), left.same_keys(&right));
                for (at, a) in left.values.iter().enumerate() {
                    let b = if in_step { Some(&right.values[at]) } else { right.get(&left.key(at)) };
                    all.push(b.map_or(Ok(Term::FALSE), |b| self.equal(a, b))?);
                }
                Ok(self.model.terms.and(&all))
            }
        }
    }

    pub(super) fn less(&mut self, left: &Value, right: &Value) -> Fallible<Term> {
        let (left, right) = (self.defined(left)?, self.defined(right)?);
        if left.plain().is_some() && left.plain() == right.plain() {
            return Ok(left.plain_order(right).is_lt().into());
        }
        if left.is_numeric() && right.is_numeric() {
            let (a, b) = (self.number(left)?, self.number(right)?);
            return Ok(self.model.terms.less(a, b));
        }
        if matches!((left, right), (Value::Choice(..), _) | (_, Value::Choice(..))) {
            return self.compare_choice(left, right, true);
        }
        let (left, right) = self.comparable_sequences(left, right)?;
        if left.keys.is_some() || right.keys.is_some() {
            return Err(
                Fault::new("arrays with keys have no order").help("make lists of them: `[v for v in a]`")
            );
        }
        let mut steps = Vec::new();
        for (a, b) in left.values.iter().zip(&right.values) {
            steps.push((self.less(a, b)?, self.less(b, a)?));
        }
        let terms = &mut self.model.terms;
        Ok(steps.into_iter().rfold(
            (left.values.len() < right.values.len()).into(),
            |rest, (less, greater)| {
                let at_most = terms.not(greater);
                let decided = terms.or(&[less, rest]);
                terms.and(&[at_most, decided])
            },
        ))
    }

    fn comparable_sequences(
        &mut self,
        left: &Value,
        right: &Value,
    ) -> Fallible<(std::rc::Rc<Array>, std::rc::Rc<Array>)> {
        let is_list = |value: &Value| value.is_array() || value.is_text();
        if left.is_tuple() && right.is_tuple() || is_list(left) && is_list(right) {
            let (left, right) = (self.sequence(left)?, self.sequence(right)?);
            // Where the keys differ, not every element is compared.
            if !left.same_keys(&right) {
                left.values.iter().chain(&right.values).try_for_each(|value| self.wholly_defined(value))?;
            }
            return Ok((left, right));
        }
        if let Some(walk) =
            [left, right].into_iter().find(|value| matches!(value, Value::Walk(..) | Value::Steps(..)))
        {
            return Err(self.expected("a value to compare", walk));
        }
        let fault =
            Fault::new(format!("cannot compare {} with {}", self.describe(left), self.describe(right)));
        Err(match (left, right) {
            (Value::Blank, _) | (_, Value::Blank) => fault.help("test `!= blank` first"),
            _ if left.is_text() != right.is_text() && (left.is_numeric() || right.is_numeric()) => {
                fault.help("`int(t)` makes a number of a text")
            }
            _ => fault,
        })
    }

    /// `left < right` if `ordering`, or else `left == right`, where one of them is a choice.
    fn compare_choice(&mut self, left: &Value, right: &Value, ordering: bool) -> Fallible<Term> {
        if let Some(codes) = self.ranks(&[left.clone(), right.clone()]) {
            let terms = &mut self.model.terms;
            return Ok(if ordering {
                terms.less(codes[0], codes[1])
            } else {
                terms.equal(codes[0], codes[1])
            });
        }
        let flipped = !matches!(left, Value::Choice(..));
        let (choice, other) = if flipped { (right, left) } else { (left, right) };
        let mut compare = |this: &mut Self, option: &Value| {
            let (left, right) = if flipped { (other, option) } else { (option, other) };
            if ordering { this.less(left, right) } else { this.equal(left, right) }.map(Value::Condition)
        };
        let Value::Choice(position, options) = choice else { unreachable!("the caller saw a choice") };
        // Against variables, element by element is far smaller than option by option.
        let elementwise = matches!(other, Value::Tuple(_) | Value::Array(_)) && !other.is_constant();
        let result = match if elementwise { self.merge(*position, &options.values)? } else { None } {
            Some(merged) => compare(self, &merged)?,
            None => self.lift(*position, options, &mut compare)?,
        };
        self.condition(&result)
    }

    /// Sorts constants by the language's order.
    pub(super) fn sort(&mut self, values: &mut Vec<Value>) -> Fallible<()> {
        const LONGEST_RUN: usize = 1 << 16;
        let is_plain = |value: &Value| value.plain().is_some() && value.plain() == values[0].plain();
        if values.len() <= LONGEST_RUN && values.iter().all(is_plain) {
            values.sort_unstable_by(Value::plain_order);
            return Ok(());
        }
        if values.len() < 2 {
            return Ok(());
        }
        // A merge sort of our own, since a comparison can fail and a stop can come.
        let mut upper = values.split_off(values.len() / 2);
        self.sort(values)?;
        self.sort(&mut upper)?;
        let mut lower = std::mem::take(values).into_iter().peekable();
        for high in upper {
            self.spend(0)?;
            while let Some(low) = lower.peek()
                && self.less(&high, low)? == Term::FALSE
            {
                values.extend(lower.next());
            }
            values.push(high);
        }
        values.extend(lower);
        Ok(())
    }
}
