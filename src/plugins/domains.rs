//! The engine's variables as plain integers.

use std::fmt;

use crate::engine::{Lit, State, Store};
use crate::propagators::Input;

/// An integer of the model, to be looked up in [`Domains`]. It may stand for an expression or a constant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Variable(pub(super) usize);

impl Variable {
    /// Its place from 0: among the items of a constraint's arguments, or among the model's `var`s.
    pub fn index(self) -> usize {
        self.0
    }
}

/// The constraint cannot hold with the values that are left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Conflict;

impl fmt::Display for Conflict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("no value is left")
    }
}

impl std::error::Error for Conflict {}

/// The values that each variable may still take. There is always at least one.
///
/// Of a variable with more than 4,096 values only the bounds may be kept, and then removing a value
/// between them does nothing.
pub struct Domains<'a> {
    pub(super) store: &'a mut Store,
    pub(super) inputs: &'a [Input],
}

impl Domains<'_> {
    fn bounds(&self, variable: Variable) -> (i64, i64) {
        match &self.inputs[variable.0] {
            Input::Lit(lit) => (self.store.holds(*lit).into(), (!self.store.refutes(*lit)).into()),
            Input::View(view) => view.bounds(self.store),
            Input::Int(int) => self.store.bounds(*int),
        }
    }

    /// The smallest value left.
    pub fn min(&self, variable: Variable) -> i64 {
        self.bounds(variable).0
    }

    /// The largest value left.
    pub fn max(&self, variable: Variable) -> i64 {
        self.bounds(variable).1
    }

    /// The one value left, if only one is.
    pub fn value(&self, variable: Variable) -> Option<i64> {
        let (low, high) = self.bounds(variable);
        (low == high).then_some(low)
    }

    /// Whether the value is left.
    pub fn contains(&self, variable: Variable, value: i64) -> bool {
        match &self.inputs[variable.0] {
            Input::View(view) => {
                self.store.positions(view.variable).any(|position| view.at(position) == value)
            }
            _ => (self.min(variable)..=self.max(variable)).contains(&value),
        }
    }

    /// The values left, smallest first. They may be removed along the way.
    pub fn values(&self, variable: Variable) -> impl Iterator<Item = i64> + use<> {
        let (mut listed, mut range) = (Vec::new(), None);
        match &self.inputs[variable.0] {
            Input::View(view) => {
                listed.extend(self.store.positions(view.variable).map(|position| view.at(position)))
            }
            _ => range = Some(self.min(variable)..=self.max(variable)),
        }
        listed.sort_unstable();
        listed.dedup();
        listed.into_iter().chain(range.into_iter().flatten())
    }

    /// How many values are left.
    pub fn size(&self, variable: Variable) -> u64 {
        match &self.inputs[variable.0] {
            Input::View(_) => self.values(variable).count() as u64,
            _ => self.max(variable).abs_diff(self.min(variable)) + 1,
        }
    }

    /// Removes one value.
    pub fn remove(&mut self, variable: Variable, value: i64) -> Result<(), Conflict> {
        self.exclude(variable, value, value)
    }

    /// Removes all values but one.
    pub fn fix(&mut self, variable: Variable, value: i64) -> Result<(), Conflict> {
        if !self.contains(variable, value) {
            return Err(Conflict);
        }
        self.at_least(variable, value)?;
        self.at_most(variable, value)
    }

    /// Removes the values below `least`.
    pub fn at_least(&mut self, variable: Variable, least: i64) -> Result<(), Conflict> {
        least.checked_sub(1).map_or(Ok(()), |below| self.exclude(variable, i64::MIN, below))
    }

    /// Removes the values above `most`.
    pub fn at_most(&mut self, variable: Variable, most: i64) -> Result<(), Conflict> {
        most.checked_add(1).map_or(Ok(()), |above| self.exclude(variable, above, i64::MAX))
    }

    /// Removes the values from `from` to `to`, unless those are all that are left.
    fn exclude(&mut self, variable: Variable, from: i64, to: i64) -> Result<(), Conflict> {
        let (low, high) = self.bounds(variable);
        if from <= low && high <= to {
            return Err(Conflict);
        } else if to < low || high < from {
            return Ok(());
        }
        let mut enforce = |lit: Lit| self.store.enforce(lit, 0).map_err(|_| Conflict);
        match &self.inputs[variable.0] {
            Input::Lit(lit) => enforce(if from <= low { *lit } else { !*lit }),
            Input::View(view) => (0..view.variable.word_count())
                .try_for_each(|word| enforce(view.variable.keeps(word, !view.mask_within(word, from, to)))),
            Input::Int(int) if from <= low => enforce(int.at_least(to + 1)),
            Input::Int(int) if high <= to => enforce(int.at_most(from - 1)),
            Input::Int(_) => Ok(()),
        }
    }

    /// A literal that splits an open variable's values, and into how many like branches.
    pub(super) fn first_branch(&self, variable: Variable) -> Option<(Lit, u32)> {
        let (low, high) = Some(self.bounds(variable)).filter(|(low, high)| low < high)?;
        match &self.inputs[variable.0] {
            Input::Lit(lit) => Some((!*lit, 2)),
            Input::View(view) => {
                let position =
                    self.store.positions(view.variable).find(|&position| view.at(position) == low)?;
                let lit = match view.variable.is_one_word() {
                    true => view.variable.keeps(0, view.mask_within(0, low, low)),
                    false => view.variable.is(position),
                };
                Some((lit, self.store.size(view.variable)))
            }
            Input::Int(int) => Some((int.at_most(low + (high.abs_diff(low) / 2) as i64), 2)),
        }
    }
}
