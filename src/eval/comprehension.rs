//! Loops, and the lists that they and brackets make.

use super::convert::needs_constant;
use super::expression::checked;
use super::pace::make_room;
use super::truth::Truth;
use super::{Array, Evaluator, Keys, Value};
use crate::error::{Cause, Fallible, Fault};
use crate::model::Term;
use crate::syntax::{Clause, Comprehension, Expr, Item, Pattern};

/// What a comprehension does in each round that its filters let through, given when they do.
pub trait Rounds {
    fn filters_may_vary(&self) -> bool;
    fn round(&mut self, evaluator: &mut Evaluator, item: &Item, present: Truth) -> Fallible<()>;
}

/// What a list or a comprehension has produced so far.
#[derive(Default)]
struct Collected {
    keys: Vec<Value>,
    values: Vec<Value>,
    filters_may_vary: bool,
    /// For each value, when it passes the filters. Empty until one does vary.
    presence: Vec<Term>,
}

impl Rounds for Collected {
    fn filters_may_vary(&self) -> bool {
        self.filters_may_vary
    }

    #[inline]
    fn round(&mut self, evaluator: &mut Evaluator, item: &Item, present: Truth) -> Fallible<()> {
        if let Some(key) = &item.key {
            self.keys.push(match evaluator.constant(key, "a key")? {
                range @ Value::Range(..) => Value::Array(evaluator.array(&range)?),
                key => key,
            });
        }
        let length = self.values.len();
        if !present.known || !self.presence.is_empty() {
            self.presence.resize(length, Term::TRUE);
            self.presence.push(present.term);
        }
        if length == self.values.capacity() {
            make_room(&mut self.values, length.max(8))?;
        }
        self.values.push(evaluator.eval(&item.value)?);
        Ok(())
    }
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn list_of(&mut self, items: &[Item]) -> Fallible<Value> {
        if let [Item { key: None, value }] = items {
            return checked(Value::list([self.eval(value)?]));
        }
        let mut collected = Collected::default();
        collected.values.reserve_exact(items.len());
        let listed = items.iter().try_for_each(|item| collected.round(self, item, true.into()));
        listed.inspect_err(|fault| self.abandon(fault, &mut collected))?;
        self.finish(&mut collected)
    }

    /// The array, and for each element when it is present, if any filter depends on variables.
    pub(super) fn comprehend(
        &mut self,
        comprehension: &Comprehension,
        filters_may_vary: bool,
    ) -> Fallible<(Value, Vec<Term>)> {
        let mut collected = Collected { filters_may_vary, ..Collected::default() };
        let array = self.strictly(false, |this| {
            this.each_round(comprehension, &mut collected)
                .inspect_err(|fault| this.abandon(fault, &mut collected))?;
            this.finish(&mut collected)
        })?;
        Ok((array, collected.presence))
    }

    #[cold]
    fn abandon(&mut self, fault: &Fault, collected: &mut Collected) {
        if matches!(fault.0.cause, Cause::Stopped) {
            self.remains.extend([
                std::mem::take(&mut collected.values).into(),
                std::mem::take(&mut collected.keys).into(),
            ]);
        }
    }

    fn finish(&mut self, collected: &mut Collected) -> Fallible<Value> {
        let keys = (!collected.keys.is_empty()).then(|| Keys::new(std::mem::take(&mut collected.keys)));
        keys.as_deref().map_or(Ok(()), |keys| self.no_repeats(keys))?;
        checked(Value::Array(Array::new(keys, std::mem::take(&mut collected.values).into())))
    }

    pub(super) fn no_repeats(&mut self, keys: &Keys) -> Fallible<()> {
        let mut repeated = keys.repeated.clone();
        // Keys of other kinds may be equal in different forms, as 1 and `true` are.
        if repeated.is_none()
            && keys.plain.is_none()
            && keys.values.len() > 1
            && !keys.values.iter().all(Value::is_canonical)
        {
            let forms = keys.values.iter().map(|key| self.canonical(key)).collect::<Fallible<_>>()?;
            repeated = Keys::new(forms).repeated.clone();
        }
        repeated.map_or(Ok(()), |key| Err(Fault::new(format!("the key {key} is given twice"))))
    }

    /// It notes a guard for each collection that may be undefined, so it runs under `strictly`.
    pub(super) fn each_round(
        &mut self,
        comprehension: &Comprehension,
        rounds: &mut impl Rounds,
    ) -> Fallible<()> {
        self.clauses(&comprehension.clauses, &comprehension.item, true.into(), rounds)
    }

    fn clauses(
        &mut self,
        clauses: &[Clause],
        item: &Item,
        present: Truth,
        rounds: &mut impl Rounds,
    ) -> Fallible<()> {
        match clauses {
            [] => rounds.round(self, item, present),
            [Clause::For(pattern, items), rest @ ..] => {
                let (defined, collection) = self.collection(items)?;
                if defined != Term::TRUE {
                    self.guard_where(present.term, defined)?;
                }
                self.for_each(pattern, items, &collection, |this| match rest {
                    [] => rounds.round(this, item, present),
                    _ => this.clauses(rest, item, present, rounds),
                })
            }
            [Clause::If(filter), rest @ ..] => {
                let truth = self.truth(filter)?;
                match truth.constant() {
                    Some(false) => Ok(()),
                    Some(true) => self.clauses(rest, item, present, rounds),
                    None if rounds.filters_may_vary() => {
                        let present = Truth::varying(self.model.terms.and(&[present.term, truth.term]));
                        self.clauses(rest, item, present, rounds)
                    }
                    None => Err(needs_constant("this filter").at(filter.span).help(
                        "only in `sum`, `count`, `all`, `any` and `distinct` may a filter depend on variables",
                    )),
                }
            }
        }
    }

    /// Where the items of a loop are defined, and what they are there.
    #[inline]
    pub(super) fn collection(&mut self, items: &Expr) -> Fallible<(Term, Value)> {
        Ok(match self.eval(items)? {
            Value::Guarded(defined, inner) => (defined, (*inner).clone()),
            Value::Undefined => (Term::FALSE, Value::Range(1, 0)),
            collection => (Term::TRUE, collection),
        })
    }

    /// Runs `body` with `pattern` bound to each element of `collection`, the value of `items`.
    #[inline]
    pub(super) fn for_each(
        &mut self,
        pattern: &Pattern,
        items: &Expr,
        collection: &Value,
        mut body: impl FnMut(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        let here = |fault: Fault| fault.at(items.span);
        let listed;
        let mut characters = "".chars();
        let (elements, length) = match collection {
            Value::Range(..) => (&[][..], collection.range_length()),
            Value::Text(text) => {
                characters = text.chars();
                (&[][..], if text.is_ascii() { text.len() } else { text.chars().count() } as u64)
            }
            Value::Array(array) => (&array.values[..], array.values.len() as u64),
            _ => {
                listed = self.sequence(collection).map_err(here)?;
                (&listed.values[..], listed.values.len() as u64)
            }
        };
        let level = self.pace.enter(length).map_err(here)?;
        let done = (0..length).try_for_each(|round| {
            self.pace.advance(level);
            self.keep_going().map_err(here)?;
            match (elements.get(round as usize), collection) {
                (Some(element), _) => self.bind(pattern, element)?,
                (_, Value::Range(low, _)) => self.bind_owned(pattern, Value::Int(low + round as i64))?,
                _ => self.bind_owned(pattern, Value::Char(characters.next().unwrap_or_default()))?,
            }
            body(self).map_err(|fault| self.with_bindings(fault, std::slice::from_ref(pattern)))
        });
        self.pace.leave();
        done
    }
}
