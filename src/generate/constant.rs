//! The value of a `given`, in a form that threads can share.

use crate::eval::{Array, Keys, Value};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Constant {
    Blank,
    Bool(bool),
    Int(i64),
    Text(String),
    Tuple(Vec<Constant>),
    Range(i64, i64),
    /// The keys, unless it is a list, and the values.
    Array(Option<Vec<Constant>>, Vec<Constant>),
}

impl Constant {
    pub fn of(value: &Value) -> Self {
        let all = |values: &[Value]| values.iter().map(Self::of).collect();
        match value {
            Value::Bool(truth) => Self::Bool(*truth),
            Value::Int(number) => Self::Int(*number),
            Value::Pair(a, b) => Self::Tuple(vec![Self::Int(*a), Self::Int(*b)]),
            Value::Tuple(parts) => Self::Tuple(all(&parts.values)),
            Value::Range(low, high) => Self::Range(*low, *high),
            Value::Array(array) => {
                Self::Array(array.keys.as_ref().map(|keys| all(&keys.values)), all(&array.values))
            }
            _ => value.as_text().map_or(Self::Blank, Self::Text),
        }
    }

    pub fn value(&self) -> Value {
        match self {
            Self::Blank => Value::Blank,
            Self::Bool(truth) => Value::Bool(*truth),
            Self::Int(number) => Value::Int(*number),
            Self::Text(text) => Value::text(text),
            Self::Tuple(parts) => Value::tuple(parts.iter().map(Self::value).collect()),
            Self::Range(low, high) => Value::Range(*low, *high),
            Self::Array(keys, values) => {
                let keys = keys.as_ref().map(|keys| Keys::new(keys.iter().map(Self::value).collect()));
                Value::Array(Array::new(keys, values.iter().map(Self::value).collect()))
            }
        }
    }
}
