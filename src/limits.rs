//! The stated limits, and the switch that stops a run early.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

/// How deeply brackets, blocks and operators may nest.
pub const NESTING: usize = 200;
/// How deeply function calls may nest.
pub const CALL_DEPTH: usize = 10_000;
/// How many elements a collection, or the terms of a model, may have.
pub const ELEMENTS: usize = 100_000_000;
/// How large a model file may be, in bytes.
pub const MODEL_BYTES: usize = 2 << 20;
/// How large one puzzle's data may be, in bytes. A file may hold any number of puzzles.
pub const PUZZLE_BYTES: usize = 8 << 20;

/// A switch that any thread may throw to stop a run. Clones share the switch.
#[derive(Clone, Debug, Default)]
pub struct Stop(Arc<AtomicBool>);

impl Stop {
    /// Asks the run to stop. What it has found so far stays available.
    pub fn request(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    /// Whether a stop was asked for.
    #[inline]
    pub fn requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

impl From<Arc<AtomicBool>> for Stop {
    fn from(flag: Arc<AtomicBool>) -> Self {
        Self(flag)
    }
}

/// Runs one step of a recursion whose depth the user controls, growing the stack if it is low.
#[inline]
pub(crate) fn deeper<T>(step: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(1 << 20, 8 << 20, step)
}
