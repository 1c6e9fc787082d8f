//! A solution in the notation of data files, with each grid laid out as the puzzle's own was.

use super::{can_list, extent, too_large};
use crate::data::Layout;
use crate::error::Error;
use crate::eval::{Array, Value};
use crate::{Data, Solution};

impl Solution<'_> {
    /// Appends each shown value as data, in the layout of the puzzle last read from `data`.
    ///
    /// A value of several lines ends with an empty line. Fails on a range too long to list.
    pub fn write_data(&self, data: &Data, out: &mut Vec<u8>) -> Result<(), Error> {
        let layout = data.layout().unwrap_or(Layout::Separated(b' '));
        let separator = if let Layout::Separated(separator) = layout { separator } else { b' ' };
        for shown in &self.shown {
            let start = out.len();
            if (Writer { out, separator }).value(&shown.value, layout).is_none() {
                out.truncate(start);
                return Err(too_large(shown.name));
            }
        }
        Ok(())
    }
}

struct Writer<'o> {
    out: &'o mut Vec<u8>,
    separator: u8,
}

/// The one character for a cell, if there is one.
#[inline]
fn character(cell: &Value) -> Option<char> {
    match *cell {
        Value::Int(digit @ 0..=9) => Some((b'0' + digit as u8).into()),
        Value::Char(only) => Some(only),
        Value::Bool(true) => Some('#'),
        Value::Bool(false) | Value::Blank => Some('.'),
        _ => None,
    }
}

impl Writer<'_> {
    fn value(&mut self, value: &Value, layout: Layout) -> Option<()> {
        let is_row = |value: &Value| value.is_tuple() || value.is_array();
        match value {
            Value::Array(array) if extent(array).is_some() => return self.grid(array, layout),
            Value::Array(array) if array.keys.is_some() => {
                array.entries().try_for_each(|(key, value)| self.line(&[key, value.clone()]))?;
            }
            Value::Array(list) if list.values.iter().any(is_row) => {
                list.values.chunks(1).try_for_each(|row| self.line(row))?;
            }
            _ => return self.line(std::slice::from_ref(value)),
        }
        self.out.push(b'\n');
        Some(())
    }

    fn grid(&mut self, grid: &Array, layout: Layout) -> Option<()> {
        let (height, width) = extent(grid)?;
        let is_packed = !matches!(layout, Layout::Separated(_))
            && grid.values.iter().all(|cell| character(cell).is_some());
        let on_one_line = is_packed && layout == Layout::OneLine && height == width;
        for row in 1..=height {
            for column in 1..=width {
                let cell = grid.get(&Value::Pair(row, column)).unwrap_or(&Value::Blank);
                match character(cell) {
                    Some(only) if is_packed && only.is_ascii() => self.out.push(only as u8),
                    Some(only) if is_packed => self.out.extend_from_slice(only.to_string().as_bytes()),
                    Some(only) => self.words(&Value::Char(only))?,
                    None => self.words(cell)?,
                }
            }
            if !is_packed {
                self.out.pop();
            }
            if !on_one_line {
                self.out.push(b'\n');
            }
        }
        self.out.push(b'\n');
        Some(())
    }

    fn line(&mut self, values: &[Value]) -> Option<()> {
        let start = self.out.len();
        values.iter().try_for_each(|value| self.words(value))?;
        self.out.truncate(start.max(self.out.len().saturating_sub(1)));
        self.out.push(b'\n');
        Some(())
    }

    /// Every word in a value, each followed by the separator.
    fn words(&mut self, value: &Value) -> Option<()> {
        match value {
            Value::Range(low, high) if !can_list(*low, *high) => return None,
            Value::Range(low, high) => return (*low..=*high).try_for_each(|n| self.words(&Value::Int(n))),
            Value::Pair(a, b) => return [*a, *b].into_iter().try_for_each(|n| self.words(&Value::Int(n))),
            Value::Tuple(parts) | Value::Array(parts) => {
                return parts.values.iter().try_for_each(|part| self.words(part));
            }
            Value::Int(number) => self.out.extend_from_slice(itoa::Buffer::new().format(*number).as_bytes()),
            Value::Blank => self.out.push(b'.'),
            _ => self.text(&super::label(value)),
        }
        self.out.push(self.separator);
        Some(())
    }

    fn text(&mut self, text: &str) {
        if self.separator == b' ' || !text.contains([char::from(self.separator), '"', '\n']) {
            return self.out.extend_from_slice(text.as_bytes());
        }
        let mut quoted = vec![0; 2 * text.len()];
        let (_, _, length) = csv_core::quote(text.as_bytes(), &mut quoted, b'"', b'"', true);
        self.out.extend([b"\"", &quoted[..length], b"\""].concat());
    }
}
