//! JSON Lines: a line for each solution, then a line for its puzzle.

use crate::error::Error;
use crate::eval::{Array, Value};
use crate::{Code, Solution, Status, Summary};

impl Solution<'_> {
    /// Appends the line `{"puzzle":1,"solution":{...}}`. Fails on a range too long to list.
    pub fn write_json(&self, puzzle: u64, out: &mut Vec<u8>) -> Result<(), Error> {
        let start = out.len();
        out.extend_from_slice(b"{\"puzzle\":");
        integer(puzzle, out);
        out.extend_from_slice(b",\"solution\":{");
        for shown in &self.shown {
            string(shown.name, out);
            out.push(b':');
            if value(&shown.value, out).is_none() {
                out.truncate(start);
                return Err(super::too_large(shown.name));
            }
            out.push(b',');
        }
        close(b'}', out);
        out.extend_from_slice(b"}\n");
        Ok(())
    }
}

impl Summary {
    /// Appends the line `{"puzzle":1,"status":"solved","count":1}`, with the statistics if asked.
    pub fn write_json(&self, puzzle: u64, with_stats: bool, out: &mut Vec<u8>) {
        out.extend_from_slice(b"{\"puzzle\":");
        integer(puzzle, out);
        out.extend_from_slice(b",\"status\":\"");
        out.extend_from_slice(self.status.name().as_bytes());
        out.extend_from_slice(b"\",\"count\":");
        match u64::try_from(self.count) {
            Ok(count) => integer(count, out),
            Err(_) => out.extend_from_slice(self.exact_count().to_string().as_bytes()),
        }
        if let Some(shard) = self.shard {
            out.extend_from_slice(format!(",\"shard\":\"{shard}\"").as_bytes());
        }
        if let Some(objective) = self.objective {
            out.extend_from_slice(b",\"objective\":");
            integer(objective, out);
        }
        if with_stats {
            let stats = format!(
                ",\"stats\":{{\"nodes\":{},\"failures\":{},\"build_seconds\":{:.6},\"search_seconds\":{:.6}}}",
                self.stats.nodes,
                self.stats.failures,
                self.stats.build_time.as_secs_f64(),
                self.stats.search_time.as_secs_f64(),
            );
            out.extend_from_slice(stats.as_bytes());
        }
        out.extend_from_slice(b"}\n");
    }
}

impl Code {
    /// As a solution's JSON has such a value.
    pub fn to_json(&self) -> String {
        to_json(&self.value).unwrap_or_default()
    }
}

/// `None` for a range too long to list.
pub fn to_json(constant: &Value) -> Option<String> {
    let mut out = Vec::new();
    value(constant, &mut out).map(|()| String::from_utf8_lossy(&out).into())
}

impl Status {
    /// The word for it in JSON, such as `unique`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unknown => "unknown",
            Self::Unsolvable => "unsolvable",
            Self::Unique => "unique",
            Self::Multiple => "multiple",
            Self::Optimal => "optimal",
            Self::Solved => "solved",
        }
    }
}

fn integer(number: impl itoa::Integer, out: &mut Vec<u8>) {
    out.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
}

fn string(text: &str, out: &mut Vec<u8>) {
    serde_json::to_writer(out, text).expect("writing to memory cannot fail");
}

/// Every element is followed by a comma, and the last one gives way to the bracket.
#[inline]
fn close(bracket: u8, out: &mut Vec<u8>) {
    match out.last_mut() {
        Some(last @ b',') => *last = bracket,
        _ => out.push(bracket),
    }
}

/// `None` for a range too long to list.
fn value(shown: &Value, out: &mut Vec<u8>) -> Option<()> {
    match shown {
        Value::Bool(true) => out.extend_from_slice(b"true"),
        Value::Bool(false) => out.extend_from_slice(b"false"),
        Value::Int(number) => integer(*number, out),
        Value::Char(only) => string(only.encode_utf8(&mut [0; 4]), out),
        Value::Text(text) => string(text, out),
        Value::Pair(row, column) => list(&[Value::Int(*row), Value::Int(*column)], out)?,
        Value::Range(low, high) if !super::can_list(*low, *high) => return None,
        Value::Range(low, high) => {
            out.push(b'[');
            (*low..=*high).try_for_each(|number| element(&Value::Int(number), out))?;
            close(b']', out);
        }
        Value::Tuple(array) | Value::Array(array) if array.keys.is_none() => list(&array.values, out)?,
        Value::Array(array) => keyed(array, out)?,
        _ => out.extend_from_slice(b"null"),
    }
    Some(())
}

#[inline(always)]
fn element(shown: &Value, out: &mut Vec<u8>) -> Option<()> {
    match *shown {
        Value::Int(digit @ 0..=9) => out.extend_from_slice(&[b'0' + digit as u8, b',']),
        Value::Int(number @ 10..=99) => {
            out.extend_from_slice(&[b'0' + number as u8 / 10, b'0' + number as u8 % 10, b','])
        }
        Value::Char(letter) if letter.is_ascii_alphanumeric() => {
            out.extend_from_slice(&[b'"', letter as u8, b'"', b','])
        }
        Value::Bool(true) => out.extend_from_slice(b"true,"),
        Value::Bool(false) => out.extend_from_slice(b"false,"),
        _ => {
            value(shown, out)?;
            out.push(b',');
        }
    }
    Some(())
}

fn list(values: &[Value], out: &mut Vec<u8>) -> Option<()> {
    out.push(b'[');
    values.iter().try_for_each(|shown| element(shown, out))?;
    close(b']', out);
    Some(())
}

fn keyed(array: &Array, out: &mut Vec<u8>) -> Option<()> {
    out.push(b'[');
    match (super::extent(array), &array.keys) {
        (Some((height, width)), Some(keys))
            if keys.is_in_reading_order && keys.values.len() as i64 == height * width =>
        {
            for row in array.values.chunks(width as usize) {
                list(row, out)?;
                out.push(b',');
            }
        }
        (Some((height, width)), _) => {
            for row in 1..=height {
                out.push(b'[');
                for column in 1..=width {
                    let shown = array.get(&Value::Pair(row, column)).unwrap_or(&Value::Blank);
                    element(shown, out)?;
                }
                close(b']', out);
                out.push(b',');
            }
        }
        _ => {
            for (key, shown) in array.entries() {
                list(&[key, shown.clone()], out)?;
                out.push(b',');
            }
        }
    }
    close(b']', out);
    Some(())
}
