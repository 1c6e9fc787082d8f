//! Small steps on an engine that the rest of the module shares.

use smallvec::{SmallVec, smallvec};

use crate::engine::{Engine, Lit, Step};
use crate::propagators::Input;

/// The literals that together give a variable a value.
#[inline]
pub fn pins(input: &Input, value: i64) -> SmallVec<[Lit; 2]> {
    match input {
        Input::Lit(lit) => smallvec![if value == 1 { *lit } else { !*lit }],
        Input::View(view) => smallvec![view.position_of(value).map_or(Lit::FALSE, |at| view.variable.is(at))],
        Input::Int(int) => smallvec![int.at_least(value), int.at_most(value)],
    }
}

/// Searches on, and pauses only after about `patience` more failures.
pub fn finish(engine: &mut Engine, patience: u64) -> Step {
    let most = engine.failures.saturating_add(patience);
    loop {
        match engine.search() {
            Step::Pause if engine.failures < most => {}
            step => return step,
        }
    }
}
