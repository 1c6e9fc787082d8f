//! A puzzle as data. Whatever is written is read back, so that it surely says what was checked.

use std::fmt::Write;

use super::Difficulty;
use super::givens::{Entry, Givens};
use super::supply::Supply;
use crate::Data;
use crate::data::Layout;
use crate::error::{Fallible, Fault};
use crate::eval::{Inputs, Type, Value};
use crate::syntax::Container;

/// The values in `supply`, which the model has read.
pub fn write(givens: &Givens, supply: &Supply, difficulty: Difficulty) -> Fallible<String> {
    let wanted = givens.all.iter().zip(&supply.values).zip(supply.types.iter().flatten());
    let wanted = || wanted.clone().filter(|((entry, _), _)| !entry.is_set);
    let reads_back = |text: &str| {
        let mut data = Data::text("puzzle.txt", text);
        let is_begun = matches!(data.begin_puzzle(), Ok(true));
        let is_same = |((entry, value), shape): ((&Entry, &Value), &Type)| {
            data.read(&entry.given.name, shape, false).is_ok_and(|read| read == Some(listed(value)))
        };
        is_begun && wanted().all(is_same) && matches!(data.begin_puzzle(), Ok(false))
    };
    let layouts = givens.layout.into_iter().chain([b' ', b','].map(Layout::Separated));
    for (layout, blank) in layouts.flat_map(|layout| [".", "-", "_"].map(|blank| (layout, blank))) {
        // Where a cell may be any text, a comment would be taken for a row.
        for heading in [format!("# difficulty: {difficulty}\n"), String::new()] {
            let mut writer = Writer { text: heading, layout, blank };
            wanted().for_each(|((_, value), shape)| writer.value(&listed(value), shape));
            if reads_back(&writer.text) {
                return Ok(writer.text);
            }
        }
    }
    Err(Fault::new("the puzzle cannot be written so that it reads back the same")
        .help("set the other `given`s with `-D`, or try another size"))
}

/// A default may be a range, where data would give a list.
fn listed(value: &Value) -> Value {
    match *value {
        Value::Range(low, high) => {
            Value::list((low..=high).take(crate::limits::PUZZLE_BYTES).map(Value::Int))
        }
        _ => value.clone(),
    }
}

struct Writer {
    text: String,
    layout: Layout,
    blank: &'static str,
}

impl Writer {
    fn value(&mut self, value: &Value, shape: &Type) {
        match (shape, value) {
            (Type::Container(Container::Lines, _), Value::Array(lines)) => {
                lines.values.iter().for_each(|line| self.line(line));
                self.text.push('\n');
            }
            (Type::Container(kind @ (Container::Grid | Container::SquareGrid), _), Value::Array(grid)) => {
                let width =
                    grid.keys.as_ref().and_then(|keys| keys.frame).map_or(1, |frame| frame.right.max(1));
                self.grid(&grid.values, width as usize, *kind == Container::SquareGrid);
            }
            _ => self.line(value),
        }
    }

    fn line(&mut self, value: &Value) {
        self.text += &self.words(value);
        self.text.push('\n');
    }

    fn grid(&mut self, cells: &[Value], width: usize, is_square: bool) {
        let words: Vec<String> = cells.iter().map(|cell| self.words(cell)).collect();
        let widest = words.iter().map(|word| word.chars().count()).max().unwrap_or(0);
        let (separator, padded) = match self.layout {
            Layout::Separated(separator) if separator != b' ' => (Some(char::from(separator)), 0),
            Layout::OneLine | Layout::Packed if widest == 1 => (None, 0),
            _ => (Some(' '), widest),
        };
        let is_one_line = is_square && separator.is_none() && self.layout == Layout::OneLine;
        for row in words.chunks(if is_one_line { words.len() } else { width }) {
            for (column, word) in row.iter().enumerate() {
                self.text.extend(separator.filter(|_| column > 0));
                write!(self.text, "{word:>padded$}").expect("writing to memory cannot fail");
            }
            self.text.push('\n');
        }
        self.text.extend((!is_one_line).then_some('\n'));
    }

    fn words(&self, value: &Value) -> String {
        match &listed(value) {
            Value::Blank => self.blank.into(),
            Value::Pair(a, b) => format!("{a} {b}"),
            Value::Tuple(parts) | Value::Array(parts) => {
                parts.values.iter().map(|part| self.words(part)).collect::<Vec<_>>().join(" ")
            }
            word => word.as_text().unwrap_or_else(|| word.to_string()),
        }
    }
}
