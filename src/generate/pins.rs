//! Holds a variable of the model at one value.

use smallvec::{SmallVec, smallvec};

use crate::engine::Lit;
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
