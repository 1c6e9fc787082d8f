//! Solutions and summaries as text and pictures for people, as JSON for scripts, and as data.
//!
//! `board` works out what a value depicts, from its structure alone. `drawing` puts that in
//! characters and `svg` in shapes, and `text` lays out the values that depict nothing.

mod board;
mod data;
mod drawing;
mod json;
mod marks;
mod paths;
mod regions;
pub mod svg;
mod text;
mod verdict;

use crate::error::Error;
use crate::eval::{Array, Value};
use crate::limits::ELEMENTS;
pub use json::to_json;
pub use marks::{Mark, Marked, marked_board};
pub use regions::{Groups, boxes_among};

/// The height and width from (1, 1) of an array whose keys are all cells, if rows can hold it.
pub fn extent(array: &Array) -> Option<(i64, i64)> {
    let frame = array.keys.as_ref()?.frame?;
    let fits =
        frame.top >= 1 && frame.left >= 1 && frame.bottom.saturating_mul(frame.right) <= ELEMENTS as i64;
    fits.then_some((frame.bottom, frame.right))
}

fn can_list(low: i64, high: i64) -> bool {
    high.saturating_sub(low) < ELEMENTS as i64
}

fn too_large(name: &str) -> Error {
    Error::new(format!("`{name}` is over the limit of {} million elements", ELEMENTS / 1_000_000))
}

/// A whole value on one line, with texts unquoted.
pub fn label(value: &Value) -> String {
    let joined = |parts: Vec<String>| parts.join(", ");
    match value {
        Value::Blank => "·".into(),
        Value::Int(number) => itoa::Buffer::new().format(*number).into(),
        Value::Char(only) => only.to_string(),
        Value::Text(text) => text.to_string(),
        Value::Tuple(tuple) => format!("({})", joined(tuple.values.iter().map(label).collect())),
        Value::Array(list) if list.keys.is_none() => {
            format!("[{}]", joined(list.values.iter().map(label).collect()))
        }
        Value::Array(array) => {
            let entry = |(key, value)| format!("{}: {}", label(&key), label(value));
            format!("[{}]", joined(array.entries().map(entry).collect()))
        }
        _ => value.to_string(),
    }
}
