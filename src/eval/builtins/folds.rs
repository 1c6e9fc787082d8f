//! `sum`, `count`, `all` and `any`. Over a comprehension they never build its list.

use std::mem::ManuallyDrop;

use crate::error::Fallible;
use crate::eval::arithmetic::fitting;
use crate::eval::compare::compare_simply;
use crate::eval::comprehension::Rounds;
use crate::eval::quick::{Quick, Scope};
use crate::eval::truth::Truth;
use crate::eval::{Evaluator, Phase, Value};
use crate::model::Term;
use crate::syntax::{Clause, Comparison, Comprehension, ExprKind, Item, Pattern, PatternKind};

#[derive(Clone, Copy, PartialEq)]
pub enum Fold {
    Sum,
    Count,
    All,
    Any,
}

/// A weighted sum. `all` counts the items that are false, and `any` those that are true.
struct Total {
    fold: Fold,
    constant: i128,
    /// Where its summands start among the evaluator's.
    start: usize,
}

impl Fold {
    pub fn of_collection(self, this: &mut Evaluator, collection: &Value) -> Fallible<Value> {
        self.total(this, |this, total| {
            for item in &this.array(collection)?.values {
                if let Value::Condition(term) = *item
                    && this.phase != Phase::Showing
                {
                    this.summands.push((1, term));
                } else if self == Self::Sum {
                    total.add_number(this, item, true.into())?;
                } else {
                    let truth = this.truth_of(item)?;
                    total.add_truth(this, truth, true.into());
                }
            }
            Ok(())
        })
    }

    pub fn of_comprehension(self, this: &mut Evaluator, comprehension: &Comprehension) -> Fallible<Value> {
        this.strictly(matches!(self, Self::All | Self::Any), |this| {
            self.total(this, |this, total| match total.add_comparisons(this, comprehension) {
                Some(rounds) => this.spend(rounds),
                None => {
                    total.restart(this);
                    this.each_round(comprehension, total)
                }
            })
        })
    }

    #[inline]
    fn total(
        self,
        this: &mut Evaluator,
        add: impl FnOnce(&mut Evaluator, &mut Total) -> Fallible<()>,
    ) -> Fallible<Value> {
        let mut total = Total { fold: self, constant: 0, start: this.summands.len() };
        let value = add(this, &mut total).and_then(|()| total.value(this));
        this.summands.truncate(total.start);
        value
    }
}

impl Rounds for Total {
    fn filters_may_vary(&self) -> bool {
        true
    }

    #[inline(always)]
    fn round(&mut self, this: &mut Evaluator, item: &Item, present: Truth) -> Fallible<()> {
        if self.fold == Fold::Sum {
            let number = this.eval(&item.value)?;
            return self.add_number(this, &number, present).map_err(|fault| fault.at(item.value.span));
        }
        let truth = this.truth(&item.value)?;
        self.add_truth(this, truth, present);
        Ok(())
    }
}

impl Total {
    /// Runs a short `x == y for x in xs`, or the like, without binding `x`. Gives the number of rounds,
    /// or `None` for anything unusual.
    fn add_comparisons(&mut self, this: &mut Evaluator, comprehension: &Comprehension) -> Option<u64> {
        const MOST_ROUNDS: usize = 1 << 10;
        let [Clause::For(Pattern { kind: PatternKind::Name(bound), .. }, items)] = &comprehension.clauses[..]
        else {
            return None;
        };
        let ExprKind::Compare(left, rest) = &comprehension.item.value.kind else { return None };
        let [(comparison, right)] = &rest[..] else { return None };
        let is_fixed = match right.kind {
            ExprKind::Name(other) => other != *bound,
            _ => matches!(right.kind, ExprKind::Int(_) | ExprKind::Char(_)),
        };
        (is_fixed && self.fold != Fold::Sum && matches!(left.kind, ExprKind::Name(slot) if slot == *bound))
            .then_some(())?;
        let scope = Scope { stack: &this.stack, frame: this.frame };
        let (mut quick, mut spare) =
            (Quick { scope, terms: &mut this.model.terms }, ManuallyDrop::new(Value::Blank));
        let (items, right) = (quick.peek(items)?, quick.operand(right, &mut spare)?);
        let is_all = self.fold == Fold::All;
        let mut add = |item: &Value| {
            let truth = compare_simply(quick.terms, *comparison, item, right)?;
            match truth.constant() {
                Some(truth) => self.constant += i128::from(truth != is_all),
                None => this.summands.push((1, truth.term)),
            }
            Some(1)
        };
        match (items, right) {
            (Value::Array(array), _) if array.values.len() <= MOST_ROUNDS => {
                array.values.iter().map(add).sum()
            }
            (Value::Text(text), _) if text.len() > MOST_ROUNDS => None,
            (Value::Text(text), Value::Char(wanted)) if *comparison == Comparison::Equal => {
                self.constant += text.chars().filter(|only| (only == wanted) != is_all).count() as i128;
                Some(text.len() as u64)
            }
            (Value::Text(text), _) => {
                text.chars().map(|only| add(&ManuallyDrop::new(Value::Char(only)))).sum()
            }
            _ => None,
        }
    }

    fn restart(&mut self, this: &mut Evaluator) {
        self.constant = 0;
        this.summands.truncate(self.start);
    }

    #[inline]
    fn add_number(&mut self, this: &mut Evaluator, item: &Value, present: Truth) -> Fallible<()> {
        match (item.as_int(), present.known) {
            (Some(value), true) => self.constant += i128::from(value),
            (Some(value), false) => this.summands.push((value, present.term)),
            (None, true) => this.number(item).map(|number| this.summands.push((1, number)))?,
            (None, false) => {
                let (defined, number) = this.partial_number(item)?;
                let terms = &mut this.model.terms;
                this.summands.push((1, terms.element(present.term, &[Term::FALSE, number])));
                let defined = terms.element(present.term, &[Term::TRUE, defined]);
                this.guard(defined)?;
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add_truth(&mut self, this: &mut Evaluator, truth: Truth, present: Truth) {
        let terms = &mut this.model.terms;
        let is_all = self.fold == Fold::All;
        let term = match (truth.constant(), present.known) {
            (Some(truth), true) => return self.constant += i128::from(truth != is_all),
            (_, true) => truth.term,
            _ if is_all => {
                let absent = terms.not(present.term);
                terms.or(&[absent, truth.term])
            }
            _ => terms.and(&[present.term, truth.term]),
        };
        this.summands.push((1, term));
    }

    fn value(&self, this: &mut Evaluator) -> Fallible<Value> {
        let (terms, summands) = (&mut this.model.terms, &this.summands[self.start..]);
        let known = summands.is_empty();
        if let Fold::Sum | Fold::Count = self.fold {
            let constant = fitting(self.constant.try_into().ok())?;
            return Ok(if known {
                Value::Int(constant)
            } else {
                Value::Number(terms.linear(constant, summands)?)
            });
        }
        let truths = || summands.iter().map(|&(_, truth)| truth).collect::<Vec<_>>();
        let term = match self.fold {
            _ if self.constant > 0 => (self.fold == Fold::Any).into(),
            _ if known => (self.fold == Fold::All).into(),
            Fold::All => terms.and(&truths()),
            _ => terms.or(&truths()),
        };
        Ok(Truth { term, known }.value())
    }
}
