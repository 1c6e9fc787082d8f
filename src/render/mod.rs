//! Solutions and summaries as text for people, as JSON for scripts, and as data.

mod json;
mod text;

use crate::eval::Array;
use crate::limits::ELEMENTS;

/// The height and width from (1, 1) of an array whose keys are all cells, if rows can hold it.
fn extent(array: &Array) -> Option<(i64, i64)> {
    let frame = array.keys.as_ref()?.frame?;
    let fits =
        frame.top >= 1 && frame.left >= 1 && frame.bottom.saturating_mul(frame.right) <= ELEMENTS as i64;
    fits.then_some((frame.bottom, frame.right))
}
