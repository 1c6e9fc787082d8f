//! What a propagator is: a small type that subscribes, propagates and explains.
//!
//! It never undoes anything itself: what it must remember goes in [`Cell`]s. It is run once at the
//! start, and again after every change that it subscribed to, its own included. When all its
//! variables are fixed it must fail unless its constraint holds.

use super::history::Past;
use super::{Cell, Difference, Enum, Int, Lit, Outcome, Store};

/// Each thread of a search works on a clone.
pub trait Propagator: dyn_clone::DynClone + Send {
    fn subscribe(&self, on: &mut Subscriptions);

    /// `events` holds the tags of the tagged subscriptions that fired since the last call.
    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome;

    /// Adds facts, true in `past`, that imply `lit`. It follows from what was enforced with `hint`.
    ///
    /// By default: everything that was known about the words subscribed to.
    fn explain(&self, past: &Past, _lit: Lit, _hint: u32, facts: &mut Vec<Lit>) {
        let mut on = Subscriptions::default();
        self.subscribe(&mut on);
        facts.extend(on.words().map(|word| past.everything_about(word)));
    }

    /// Adds the differences between wide variables that it now enforces, so that a cycle of them is seen.
    fn differences(&self, _store: &Store, _differences: &mut Vec<Difference>) {}

    /// A literal to branch on that is one of fewer than `ways` ways to meet a need, and how many there are.
    fn suggest(&self, _store: &Store, _ways: u32) -> Option<(Lit, u32)> {
        None
    }
}

dyn_clone::clone_trait_object!(Propagator);

/// The tag of a subscription that only wakes its propagator.
pub(super) const UNTAGGED: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum Trigger {
    Change,
    /// The same, but it may be missed without learning.
    ChangeWhileLearning,
    /// A literal on the word became true.
    True(u64, u32),
    /// Any change, with a tag.
    Tagged(u32),
    /// The word was left with one bit.
    Fixed(u32),
    /// A literal on the word became true, and its weight comes off a cell.
    Spend(u64, i64, Cell),
}

#[derive(Default)]
pub struct Subscriptions {
    /// Each with its word, as a literal names it, and its propagator.
    pub(super) triggers: Vec<(u32, u32, Trigger)>,
    pub(super) current: u32,
    pub(super) costly: bool,
    pub(super) follows_all: bool,
    pub(super) suggests: bool,
}

impl Subscriptions {
    fn add(&mut self, word: u32, trigger: Trigger) {
        if word != 0 {
            self.triggers.push((word, self.current, trigger));
        }
    }

    pub(super) fn words(&self) -> impl Iterator<Item = u32> {
        self.triggers.iter().map(|&(word, ..)| word)
    }

    /// Any change to the word of a literal: for a bound, any tightening on that side.
    pub fn change(&mut self, lit: Lit) {
        if !matches!(self.triggers.last(), Some(&(word, by, Trigger::Change)) if (word, by) == (lit.word, self.current))
        {
            self.add(lit.word, Trigger::Change);
        }
    }

    /// The same, for a propagator that does nothing unless the store is explaining.
    pub fn change_while_learning(&mut self, lit: Lit) {
        self.add(lit.word, Trigger::ChangeWhileLearning);
    }

    pub fn int(&mut self, int: Int) {
        self.change(int.at_most(0));
        if int.as_small().is_none() {
            self.change(int.at_least(0));
        }
    }

    pub fn variable(&mut self, variable: Enum) {
        (0..variable.word_count()).for_each(|word| self.change(variable.keeps(word, 0)));
    }

    pub fn truth(&mut self, lit: Lit) {
        self.event(lit, UNTAGGED);
    }

    /// Sends `tag` once, when the literal becomes true or if it is true at the start.
    pub fn event(&mut self, lit: Lit, tag: u32) {
        if lit.as_mask().is_none_or(|(_, mask)| mask != 0) {
            self.triggers.push((lit.word, self.current, Trigger::True(lit.payload, tag)));
        }
    }

    /// Sends `tag` on every change to the word of a literal.
    pub fn change_event(&mut self, lit: Lit, tag: u32) {
        self.add(lit.word, Trigger::Tagged(tag));
    }

    /// Sends `tag` on every change to the variable.
    pub fn int_event(&mut self, int: Int, tag: u32) {
        let sides = if int.as_small().is_some() { 1 } else { 2 };
        [int.at_most(0), int.at_least(0)][..sides].iter().for_each(|side| self.change_event(*side, tag));
    }

    /// Sends `tag` when the word is down to one bit.
    pub fn fixed(&mut self, word: u32, tag: u32) {
        self.add(word, Trigger::Fixed(tag));
    }

    /// When the literal becomes true, takes `weight` off the cell. Wakes only if that leaves it negative.
    pub fn spend(&mut self, lit: Lit, weight: i64, cell: Cell) {
        self.triggers.push((lit.word, self.current, Trigger::Spend(lit.payload, weight, cell)));
    }

    /// Runs the propagator only when the cheap ones have nothing left to do.
    pub fn costly(&mut self) {
        self.costly = true;
    }

    /// The same, for one that reads so many words that it may as well run whichever has changed.
    pub fn costly_and_after_any_change(&mut self) {
        (self.costly, self.follows_all) = (true, true);
    }

    /// Has [`Propagator::suggest`] asked at each node.
    pub fn suggests(&mut self) {
        self.suggests = true;
    }
}
