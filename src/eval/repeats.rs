//! Long calls that a recursion makes again, as `fib` does. They are counted in full, but not run again.
//!
//! So a recursion that repeats itself meets the limit on elements at once.

use rustc_hash::FxHashMap;

use super::recall::{MOST_ELEMENTS, PATIENCE};
use super::{Evaluator, Value};
use crate::error::Fallible;
use crate::syntax::Function;

/// A call of fewer elements is as quickly made again.
pub const LONG_CALL: u64 = 1 << 10;

/// The long calls within one outermost call, during which no name outside the functions changes.
#[derive(Default)]
pub struct Repeats {
    /// By the function and its arguments: the result, and the elements that it took the second time.
    /// The first time may have taken more, since comprehensions remember their results.
    known: FxHashMap<Box<[i64]>, Option<(Value, u64)>>,
    /// The arguments whose addresses are in use, so that no other can take their place.
    held: Vec<Value>,
    hits: usize,
    /// Whether there are calls to look up, and they have been worth it so far.
    pub is_active: bool,
}

impl Repeats {
    #[inline]
    pub fn forget(&mut self) {
        if !self.known.is_empty() {
            *self = Self::default();
        }
    }
}

impl Evaluator<'_> {
    /// The result of the call whose arguments have just been bound, if it was made before.
    #[inline(never)]
    pub(super) fn repeated_call(&mut self, function: &Function) -> Option<Fallible<Value>> {
        self.spell_call(function).then_some(())?;
        let (value, elements) = self.repeats.known.get(&self.words.list[..])?.clone()?;
        self.repeats.hits += 1;
        Some(self.spend(elements).map(|()| value))
    }

    /// Notes a long call that is about to return.
    #[cold]
    pub(super) fn note_call(&mut self, function: &Function, value: &Value, elements: u64) {
        let Repeats { known, hits, .. } = &self.repeats;
        let is_plain = matches!(value, Value::Int(_) | Value::Bool(_) | Value::Pair(..));
        if known.len() >= hits + PATIENCE {
            self.repeats.is_active = false;
        } else if is_plain && self.spell_call(function) {
            let Repeats { known, held, is_active, .. } = &mut self.repeats;
            held.extend_from_slice(&self.stack[self.frame..][..function.argument_slots]);
            known
                .entry(self.words.list[..].into())
                .and_modify(|noted| *noted = Some((value.clone(), elements)))
                .or_default();
            *is_active = true;
        }
    }

    /// Returns whether the call is now in `words`.
    fn spell_call(&mut self, function: &Function) -> bool {
        self.words.list.clear();
        self.words.list.push(std::ptr::from_ref(function).addr() as i64);
        self.stack[self.frame..][..function.argument_slots].iter().all(|argument| {
            !matches!(argument, Value::Array(array) | Value::Tuple(array) if array.size > MOST_ELEMENTS)
                && self.words.spell(argument, false)
        })
    }
}
