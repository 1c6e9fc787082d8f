//! Views: a term that is a function of one small variable is a table over that variable's word.

use std::sync::Arc;

use super::Lowering;
use crate::engine::{Enum, Int, Lit, State};
use crate::limits::deeper;
use crate::model::{Intervals, Op, Term, apply};
use crate::propagators::{Input, Lookup, Values, View};

/// The most values for which a wide term gets a bit each, unless it indexes a table of that size.
pub const MOST_LISTED: u64 = 4096;

impl Lowering<'_> {
    /// Gives a variable its word if one is enough. A wider one waits to see how it is used.
    pub(super) fn prepare(&mut self, variable: Term) {
        if let [low, high] = *self.terms.data(variable)
            && (1..64).contains(&high.abs_diff(low))
            && !self.narrowed.contains(variable)
        {
            if !(self.lits.contains(variable) || self.views.contains(variable)) {
                let own = self.engine.new_enum((high - low + 1) as usize);
                self.views.insert(variable, View { variable: own, values: Values::From(low) });
            }
        } else if self.domain(variable).bounds().is_none() {
            self.engine.require(Lit::FALSE);
        } else if self.fixed_leaf(variable).is_none()
            && self.is_small(variable)
            && !self.lits.contains(variable)
        {
            self.own_view(variable);
        }
    }

    /// Lets a variable that was replaced by a term be read, and given clues, through the term's view.
    pub(super) fn view_as(&mut self, variable: Term, term: Term) {
        if variable != term && !self.engine.has_failed() {
            let view = self.view(term);
            self.views.insert(variable, view);
        }
    }

    /// The term with a bit for each value. The caller has seen to it that those are not too many.
    #[inline]
    pub(super) fn view(&mut self, term: Term) -> View {
        match self.plain_word(term) {
            Some((variable, base)) => View { variable, values: Values::From(base) },
            None => self.view_otherwise(term),
        }
    }

    fn view_otherwise(&mut self, term: Term) -> View {
        match self.source(term) {
            Some(source)
                if source == term || (!self.is_small(source) && self.view_size(term) > MOST_LISTED) =>
            {
                self.own_view(term)
            }
            _ => self.tabulated(term),
        }
    }

    /// A view on a variable that stands for this very term.
    fn own_view(&mut self, term: Term) -> View {
        if let Some(view) = self.views.get(term) {
            return view.clone();
        }
        let is_variable = self.terms.op(term) == Op::Variable;
        let view = if self.lits.contains(term) || (!is_variable && self.terms.is_boolean(term)) {
            let lit = self.lit(term);
            self.view_of_lit(lit)
        } else if is_variable {
            self.new_view(term)
        } else {
            let int = self.int(term);
            self.view_of_int(int)
        };
        self.views.insert(term, view.clone());
        view
    }

    fn new_view(&mut self, variable: Term) -> View {
        let (domain, declared) = (self.domain(variable), self.terms.bounds(variable));
        // The declared range is kept where it can be, so that variables declared together line up.
        let dense = |(low, high): &(i64, i64)| {
            high.abs_diff(*low) < 64
                || high.abs_diff(*low) < 2 * self.terms.set(variable).size().min(MOST_LISTED)
        };
        let narrow = |(low, high): &(i64, i64)| high.abs_diff(*low) < 64;
        let range = if self.is_small(variable) {
            [declared, self.bounds(variable)].into_iter().find(narrow)
        } else {
            Some(declared).filter(dense)
        };
        let view = match range {
            Some((low, high)) => {
                View { variable: self.engine.new_enum((high - low + 1) as usize), values: Values::From(low) }
            }
            None => {
                let values: Arc<[i64]> = domain.values().collect();
                View { variable: self.engine.new_enum(values.len()), values: Values::Table(values) }
            }
        };
        if domain.size() < view.variable.size.into() {
            self.restrict(&view, &domain, &[]);
        }
        if let Some(&result) = self.ints.get(variable) {
            self.link(&view, result);
        }
        view
    }

    pub(super) fn view_of_lit(&mut self, mut lit: Lit) -> View {
        if let Some(truth) = self.engine.truth(lit) {
            return View::constant(truth.into());
        }
        if lit.is_bound() {
            let own = self.engine.new_lit();
            self.engine.equate(own, std::mem::replace(&mut lit, own));
        }
        let (first, mask) = lit.as_mask().unwrap_or_default();
        let variable = Enum { first, size: self.engine.word(first as usize).ilog2() + 1 };
        match (variable.size, mask & 3) {
            (2, 2) => View { variable, values: Values::From(0) },
            _ => View {
                variable,
                values: Values::Table((0..variable.size).map(|bit| (mask >> bit & 1) as i64).collect()),
            },
        }
    }

    pub(super) fn view_of_int(&mut self, int: Int) -> View {
        let (low, high) = self.engine.bounds(int);
        match int.as_small() {
            Some((first, base)) => {
                View { variable: Enum { first, size: (high - base + 1) as u32 }, values: Values::From(base) }
            }
            None => {
                let view = View {
                    variable: self.engine.new_enum((high - low + 1) as usize),
                    values: Values::From(low),
                };
                self.link(&view, int);
                view
            }
        }
    }

    /// Makes an integer equal a view.
    pub(super) fn link(&mut self, view: &View, result: Int) {
        if result.as_small().is_some() && view.variable.is_one_word() {
            let result = self.view_of_int(result);
            self.relate(view, &result, |a, b| a == b);
        } else {
            self.engine.post(Lookup { view: view.clone(), result });
        }
    }

    /// Works out the term at each position of its source.
    pub(super) fn tabulated(&mut self, term: Term) -> View {
        if let Some(value) = self.fixed_leaf(term) {
            return View::constant(value);
        }
        if self.source(term) == Some(term) {
            return self.own_view(term);
        }
        if let Some(view) = self.views.get(term) {
            return view.clone();
        }
        let (op, data) = (self.terms.op(term), self.terms.data(term));
        let arguments: Vec<View> =
            deeper(|| self.terms.arguments(term).iter().map(|&argument| self.tabulated(argument)).collect());
        let variable = arguments
            .iter()
            .map(|view| view.variable)
            .max_by_key(|variable| variable.first)
            .unwrap_or(View::constant(0).variable);
        let view = match (op, data, &arguments[..]) {
            (Op::Linear, &[offset, 1], [View { values: Values::From(base), .. }])
                if base.checked_add(offset).is_some() =>
            {
                View { variable, values: Values::From(base + offset) }
            }
            _ => {
                let (mut values, mut pool): (Vec<i64>, _) =
                    (arguments.iter().map(|view| view.at(0)).collect(), Vec::new());
                // A position that is ruled out may lie outside the bounds that make the term safe.
                let safe = self.engine.positions(variable).next().filter(|_| !self.engine.has_failed());
                let table = (0..variable.size as usize).map(|position| {
                    let Some(safe) = safe else { return self.terms.bounds(term).0 };
                    let position = if self.engine.refutes(variable.is(position)) { safe } else { position };
                    for (value, view) in
                        values.iter_mut().zip(&arguments).filter(|(_, view)| view.variable == variable)
                    {
                        *value = view.at(position);
                    }
                    apply(op, data, &values, &mut pool, &self.terms.plugins.constraints)
                });
                View { variable, values: Values::Table(table.collect()) }
            }
        };
        self.views.insert(term, view.clone());
        view
    }

    /// For each word of the view, the literal that rules out its values outside the set.
    pub(super) fn restrictions<'a>(view: &'a View, set: &'a Intervals) -> impl Iterator<Item = Lit> + 'a {
        (0..view.variable.word_count()).map(move |word| {
            let mask = match view.values {
                Values::From(_) if set.pieces().len() < 16 => {
                    set.pieces().iter().fold(0, |mask, &[low, high]| mask | view.mask_within(word, low, high))
                }
                _ => view.mask_where(word, |value| set.contains(value)),
            };
            view.variable.keeps(word, mask)
        })
    }

    /// Requires the view to lie in the set, unless one of the literals holds.
    pub(super) fn restrict(&mut self, view: &View, set: &Intervals, unless: &[Lit]) {
        Self::restrictions(view, set).for_each(|lit| self.clause_with(unless, &[lit]));
    }

    /// The literal for "the view lies in the set".
    pub(super) fn view_within(&mut self, view: &View, set: &Intervals) -> Lit {
        let mut kept = Self::restrictions(view, set);
        if view.variable.is_one_word() {
            return kept.next().unwrap_or(Lit::FALSE);
        }
        let kept: Vec<Lit> = kept.collect();
        let here: Vec<Lit> = kept
            .iter()
            .enumerate()
            .filter_map(|(word, lit)| lit.and(!view.variable.keeps(word, 0)))
            .collect();
        let open = |lits: &[Lit]| lits.iter().filter(|&&lit| self.engine.truth(lit).is_none()).count();
        if open(&kept) < open(&here) { self.all(&kept) } else { self.any(&here) }
    }

    /// The best way to read a variable's value, made now if there is none yet.
    #[inline]
    pub(super) fn input(&mut self, variable: Term) -> Input {
        if self.engine.has_failed() {
            Input::Int(Int::constant(self.terms.bounds(variable).0))
        } else if let Some(&lit) = self.lits.get(variable) {
            Input::Lit(lit)
        } else if self.views.contains(variable) || self.has_small_view(variable) {
            Input::View(self.view(variable))
        } else {
            Input::Int(self.int(variable))
        }
    }
}
