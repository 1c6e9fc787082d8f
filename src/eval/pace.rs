//! The limit on elements. Loops and recursions that are bound to pass it are refused long before they do.

use super::expression::checked;
use super::recursion::Recursion;
use super::{Array, Evaluator, Phase, Value, Values};
use crate::error::{Cause, Fallible, Fault};
use crate::limits::ELEMENTS;
use crate::syntax::Expr;

/// How many elements go by between two forecasts. Work this small is never refused.
const FORECAST_INTERVAL: u64 = 2_000_000;
/// How many elements are listed between two looks at the stop switch.
const BATCH: usize = 1 << 16;
/// Less than a variable takes by the time that the search starts, even with one value and no constraint.
const LEAST_BYTES_PER_VARIABLE: usize = 128;

/// Counts a puzzle's elements: rounds of loops, calls, listed values, and terms.
pub struct Pace {
    /// Less the terms, which the model counts.
    spent: u64,
    terms: u64,
    next_forecast: u64,
    /// The loops under way, outermost first.
    loops: Vec<Loop>,
    /// By function.
    recursions: Vec<Recursion>,
}

struct Loop {
    rounds: u64,
    begun: u64,
    spent_before: u64,
}

impl Default for Pace {
    fn default() -> Self {
        Self {
            spent: 0,
            terms: 0,
            next_forecast: FORECAST_INTERVAL,
            loops: Vec::new(),
            recursions: Vec::new(),
        }
    }
}

impl Pace {
    pub fn restart(&mut self) {
        (self.spent, self.next_forecast) = (0, self.terms + FORECAST_INTERVAL);
    }

    /// Gives the loop's level, for [`Self::advance`].
    #[inline]
    pub fn enter(&mut self, rounds: u64) -> Fallible<usize> {
        within_limit(rounds)?;
        self.loops.push(Loop { rounds, begun: 0, spent_before: self.now() });
        Ok(self.loops.len() - 1)
    }

    #[inline]
    pub fn advance(&mut self, level: usize) {
        self.loops[level].begun += 1;
    }

    #[inline]
    pub fn leave(&mut self) {
        self.loops.pop();
    }

    #[inline]
    pub fn now(&self) -> u64 {
        self.spent + self.terms
    }

    /// Refuses if the total would pass the limit, were each loop's rounds to come like those so far.
    #[cold]
    fn forecast(&mut self) -> Fallible<()> {
        let now = self.now();
        self.next_forecast = now + FORECAST_INTERVAL;
        // A young loop is no evidence: in a deep recursion their guesses would multiply.
        let proven = self.loops.iter().filter(|running| now - running.spent_before >= FORECAST_INTERVAL / 2);
        let total = proven.rfold(now, |total, &Loop { rounds, begun, spent_before }| {
            let each = (total - spent_before) / begun.max(1);
            total.saturating_add(each.saturating_mul(rounds - begun))
        });
        within_limit(total).map(drop)
    }
}

#[inline]
pub fn within_limit(elements: u64) -> Fallible<usize> {
    if elements > ELEMENTS as u64 { Err(too_many()) } else { Ok(elements as usize) }
}

#[cold]
fn too_many() -> Fault {
    let millions = ELEMENTS / 1_000_000;
    Fault::caused(Cause::TooLarge, format!("this needs more than the limit of {millions} million elements"))
        .help("every call and every round of a loop counts, and those within each other multiply")
}

#[inline]
pub fn make_room(values: &mut Vec<Value>, more: usize) -> Fallible<()> {
    values.try_reserve_exact(more).map_err(|_| out_of_memory("this collection"))
}

/// Refuses at once if so many variables could not be searched in the memory that there is.
pub fn check_room_for_variables(count: usize) -> Fallible<()> {
    if count > BATCH {
        let mut trial = Vec::<u8>::new();
        let bytes = count.saturating_mul(LEAST_BYTES_PER_VARIABLE);
        trial.try_reserve_exact(bytes).map_err(|_| out_of_memory("this many variables"))?;
        // Or the compiler would leave the trial out.
        std::hint::black_box(trial);
    }
    Ok(())
}

#[cold]
fn out_of_memory(what: &str) -> Fault {
    Fault::caused(Cause::TooLarge, format!("there is not enough memory for {what}"))
        .help("make the model smaller, or run it with more memory")
}

impl Evaluator<'_> {
    /// Called on every round of every loop.
    #[inline]
    pub(super) fn keep_going(&mut self) -> Fallible<()> {
        self.spend(1)
    }

    /// Called before making that many elements.
    #[inline]
    pub(super) fn spend(&mut self, elements: u64) -> Fallible<()> {
        // A solution that was found is still shown after a stop.
        if self.stop.requested() && self.phase != Phase::Showing {
            return Err(Fault::stopped());
        }
        let pace = &mut self.pace;
        pace.spent += within_limit(elements)? as u64;
        pace.terms = self.model.terms.size() as u64;
        if pace.now() < pace.next_forecast { Ok(()) } else { pace.forecast() }
    }

    /// Makes a call that another is sure to follow, and refuses if they show that the limit will be passed.
    pub(super) fn fork(&mut self, function: usize, arguments: &[Expr]) -> Fallible<Value> {
        if self.pace.recursions.is_empty() {
            self.pace.recursions.resize(self.tree.functions.len(), Recursion::default());
        }
        self.pace.recursions[function].enter();
        let before = self.pace.now();
        let value = self.call(&self.tree.functions[function], arguments);
        let elements = self.pace.now().saturating_sub(before);
        match self.pace.recursions[function].leave(elements) {
            Some(total) if value.is_ok() && total > ELEMENTS as u64 => Err(too_many()),
            _ => value,
        }
    }

    pub(super) fn list(&mut self, values: impl ExactSizeIterator<Item = Value>) -> Fallible<Value> {
        checked(Value::Array(Array::new(None, self.listing(values.len() as u64, values)?)))
    }

    /// Lists `count` values, however many, without running past a stop or out of memory.
    pub(super) fn listing(
        &mut self,
        count: u64,
        mut values: impl Iterator<Item = Value>,
    ) -> Fallible<Values> {
        self.spend(count)?;
        let mut listed = Vec::new();
        make_room(&mut listed, count as usize)?;
        for _ in (BATCH as u64..count).step_by(BATCH) {
            listed.extend(values.by_ref().take(BATCH));
            self.spend(0)?;
        }
        listed.extend(values);
        Ok(listed.into())
    }
}
