//! The value of a `given`, in a form that threads can share.

use super::text::GridKeys;
use crate::eval::{Array, Keys, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Blank,
    Bool(bool),
    Int(i64),
    Char(char),
    Text(Box<str>),
    Pair(i64, i64),
    Tuple(Box<[Constant]>),
    Range(i64, i64),
    List(Box<[Constant]>),
    /// Its width, and its cells in reading order.
    Grid(u32, Box<[Constant]>),
    /// Any other array: its keys, and its values.
    Keyed(Box<[Box<[Constant]>; 2]>),
}

impl Constant {
    pub fn of(value: &Value) -> Self {
        let all = |values: &[Value]| values.iter().map(Self::of).collect();
        match value {
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(number) => Self::Int(*number),
            Value::Char(only) => Self::Char(*only),
            Value::Text(text) => Self::Text((**text).into()),
            Value::Pair(a, b) => Self::Pair(*a, *b),
            Value::Tuple(parts) => Self::Tuple(all(&parts.values)),
            Value::Range(low, high) => Self::Range(*low, *high),
            Value::Array(array) => match &array.keys {
                Some(keys) if let Some(width) = grid_width(keys) => Self::Grid(width, all(&array.values)),
                Some(keys) => Self::Keyed([all(&keys.values), all(&array.values)].into()),
                None => Self::List(all(&array.values)),
            },
            _ => Self::Blank,
        }
    }

    pub fn value(&self) -> Value {
        self.value_with(&mut GridKeys::default())
    }

    pub(super) fn value_with(&self, grids: &mut GridKeys) -> Value {
        let mut all = |items: &[Self]| items.iter().map(|item| item.value_with(grids)).collect::<Vec<_>>();
        match self {
            Self::Blank => Value::Blank,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(number) => Value::Int(*number),
            Self::Char(only) => Value::Char(*only),
            Self::Text(text) => Value::text(text),
            Self::Pair(a, b) => Value::Pair(*a, *b),
            Self::Tuple(parts) => Value::tuple(all(parts).into()),
            Self::Range(low, high) => Value::Range(*low, *high),
            Self::List(items) => Value::list(all(items)),
            Self::Grid(width, cells) => {
                let cells = all(cells);
                grids.grid(cells, *width as usize)
            }
            Self::Keyed(halves) => {
                Value::Array(Array::new(Some(Keys::new(all(&halves[0]))), all(&halves[1]).into()))
            }
        }
    }
}

/// `None` unless the keys are those of a whole grid, in reading order.
fn grid_width(keys: &Keys) -> Option<u32> {
    let frame = keys
        .frame
        .filter(|frame| (frame.top, frame.left, frame.area()) == (1, 1, keys.values.len() as u64))?;
    keys.values.iter().map(Value::as_cell).is_sorted().then_some(frame.right as u32)
}
