//! A solution as text for people: each value drawn on a board, or else set out as a table or a line.

use std::fmt::{self, Display};

use indexmap::IndexSet;
use unicode_width::UnicodeWidthStr;

use super::board::Board;
use super::drawing::{draw, end_line};
use super::label;
use crate::Solution;
use crate::eval::{Array, Value};

pub const TRUE_MARK: &str = "█";

impl Display for Solution<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut out = String::new();
        for shown in &self.shown {
            let heading = |out: &mut String| {
                if self.shown.len() > 1 {
                    out.extend([shown.name, ":\n"]);
                }
            };
            if let Some(board) = Board::depicting(shown) {
                heading(&mut out);
                draw(&board, &mut out);
            } else if let Some(table) = Table::of(&shown.value) {
                heading(&mut out);
                table.write(&mut out);
            } else {
                out.extend([shown.name, " = ", &on_one_line(&shown.value), "\n"]);
            }
        }
        f.write_str(&out)
    }
}

pub fn on_one_line(value: &Value) -> String {
    let is_word = |value: &Value| !label(value).contains(' ');
    match value {
        Value::Blank => "blank".into(),
        Value::Array(list) if !list.values.is_empty() && list.values.iter().all(is_word) => {
            list.values.iter().map(label).collect::<Vec<_>>().join(" ")
        }
        _ => label(value),
    }
}

pub struct Table(pub Vec<Vec<Entry>>);

#[derive(Clone, Default)]
pub struct Entry {
    pub text: String,
    pub is_number: bool,
}

impl Entry {
    fn of(value: &Value) -> Self {
        Self { text: label(value), is_number: matches!(value, Value::Int(_)) }
    }

    /// Among many of its kind, a Boolean reads best as a mark.
    fn in_row(value: &Value) -> Self {
        match value {
            Value::Bool(truth) => {
                Self { text: if *truth { TRUE_MARK } else { "·" }.into(), is_number: false }
            }
            _ => Self::of(value),
        }
    }

    /// A column for each element of a tuple or a list.
    fn spread(value: &Value) -> Vec<Self> {
        match value {
            Value::Tuple(parts) => parts.values.iter().map(Self::of).collect(),
            Value::Array(list) if list.keys.is_none() && !list.values.is_empty() => {
                list.values.iter().map(Self::in_row).collect()
            }
            _ => vec![Self::of(value)],
        }
    }
}

impl Table {
    /// `None` for a value that reads well on one line.
    pub fn of(value: &Value) -> Option<Self> {
        let Value::Array(array) = value else { return None };
        let is_row = |value: &Value| matches!(value, Value::Tuple(_) | Value::Array(_));
        match &array.keys {
            _ if array.values.is_empty() => None,
            None if array.values.iter().any(is_row) => {
                Some(Self(array.values.iter().map(Entry::spread).collect()))
            }
            None => None,
            Some(_) => Self::crossed(array).or_else(|| {
                let row = |(key, value)| [vec![Entry::of(&key)], Entry::spread(value)].concat();
                Some(Self(array.entries().map(row).collect()))
            }),
        }
    }

    /// An array with a value for each of some rows and each of some columns, under their headings.
    fn crossed(array: &Array) -> Option<Self> {
        let keys: Vec<[Value; 2]> = array.entries().map(|(key, _)| key.as_pair()).collect::<Option<_>>()?;
        let [rows, columns] = [0, 1].map(|half| keys.iter().map(|key| &key[half]).collect::<IndexSet<_>>());
        if rows.len() * columns.len() != keys.len() {
            return None;
        }
        let mut table = vec![vec![Entry::default(); columns.len() + 1]; rows.len() + 1];
        for ([row, column], value) in keys.iter().zip(&array.values) {
            let (down, across) = (rows.get_index_of(row)? + 1, columns.get_index_of(column)? + 1);
            let entry = Entry::in_row(value);
            table[down][0] = Entry::of(row);
            table[0][across] = Entry { text: label(column), is_number: entry.is_number };
            table[down][across] = entry;
        }
        Some(Self(table))
    }

    /// Of each column, in characters.
    pub fn widths(&self) -> Vec<usize> {
        let mut widths = Vec::new();
        for row in &self.0 {
            widths.resize(widths.len().max(row.len()), 0);
            widths.iter_mut().zip(row).for_each(|(width, entry)| *width = entry.text.width().max(*width));
        }
        widths
    }

    fn write(&self, out: &mut String) {
        let widths = self.widths();
        for row in &self.0 {
            for (entry, width) in row.iter().zip(&widths) {
                let room = " ".repeat(width - entry.text.width());
                out.extend(if entry.is_number {
                    [&room, &entry.text, "  "]
                } else {
                    [&entry.text, &room, "  "]
                });
            }
            end_line(out);
        }
    }
}
