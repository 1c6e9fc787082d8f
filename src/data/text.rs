//! Values from a text, in order.

use std::ops::Range;
use std::rc::Rc;

use super::Layout;
use super::fields::{Cut, Fields};
use super::lines::Lines;
use super::word::{Slot, quoted};
use crate::error::Error;
use crate::eval::{Array, Keys, Type, Value, Values};
use crate::syntax::Container;

/// The next word to read: its line, and how far that line has been read.
#[derive(Clone, Copy, PartialEq)]
pub struct Cursor {
    pub line: usize,
    pub word: usize,
    pub cut: Cut,
}

impl Cursor {
    pub fn at_line(line: usize) -> Self {
        Self { line, word: 0, cut: Cut::Words }
    }
}

/// Why a reading fails. Most are dropped when another reading fits, so no [`Error`] is made yet.
pub struct Misfit {
    pub line: usize,
    pub bytes: Range<usize>,
    pub message: String,
    pub label: Option<String>,
    pub help: Option<String>,
}

pub type Reading<T> = Result<T, Box<Misfit>>;

impl Misfit {
    pub fn new(line: usize, bytes: Range<usize>, message: String) -> Box<Self> {
        Box::new(Self { line, bytes, message, label: None, help: None })
    }

    pub fn word(line: usize, bytes: Range<usize>, found: &str, slot: Slot) -> Box<Self> {
        Self::new(line, bytes, format!("{} does not fit", quoted(found)))
            .label(format!("expected {}", slot.description()))
    }

    pub fn label(mut self: Box<Self>, label: impl Into<String>) -> Box<Self> {
        self.label = Some(label.into());
        self
    }

    pub fn help(mut self: Box<Self>, help: impl Into<String>) -> Box<Self> {
        self.help = Some(help.into());
        self
    }

    pub fn report(self, name: &str, lines: &Lines) -> Error {
        let Self { line, bytes, message, label, help } = self;
        let error = lines.error(line, bytes, format!("in the data for `{name}`, {message}"), label);
        help.into_iter().fold(error, Error::with_help)
    }
}

pub struct Text {
    pub lines: Lines,
    pub cursor: Cursor,
    pub fields: Fields,
    /// The line and the cut that `fields` holds.
    cut_last: Option<(usize, Cut)>,
    /// How the puzzle's first grid was written.
    pub layout: Option<Layout>,
    /// Where the puzzle's first value is, below any title.
    pub first_value: Option<usize>,
    grid_keys: GridKeys,
}

/// The keys of the last grid, which the next of that size shares.
#[derive(Default)]
pub struct GridKeys(Option<(usize, usize, Rc<Keys>)>);

impl GridKeys {
    pub fn grid(&mut self, values: Vec<Value>, width: usize) -> Value {
        let height = values.len().checked_div(width).unwrap_or(0);
        let keys = match &self.0 {
            Some((rows, columns, keys)) if (*rows, *columns) == (height, width) => keys,
            _ => &self.0.insert((height, width, Keys::grid(height as i64, width as i64))).2,
        };
        Value::Array(Array::new(Some(keys.clone()), Values::from_vec(values)))
    }
}

impl Text {
    pub fn new(lines: Lines) -> Self {
        Self {
            cursor: Cursor::at_line(lines.first()),
            lines,
            fields: Fields::default(),
            cut_last: None,
            layout: None,
            first_value: None,
            grid_keys: GridKeys::default(),
        }
    }

    pub fn begin_puzzle(&mut self) {
        self.lines.release(self.cursor.line);
        (self.layout, self.first_value) = (None, None);
    }

    /// Fills `fields` with a line's words. False past the last line.
    pub fn cut(&mut self, line: usize, cut: Cut) -> bool {
        if self.cut_last != Some((line, cut)) {
            let Some(text) = self.lines.get(line) else { return false };
            self.fields.cut(text, cut);
            self.cut_last = Some((line, cut));
        }
        true
    }

    /// The first line from `line` on that is not empty.
    pub fn next_filled(&mut self, mut line: usize) -> Option<usize> {
        while self.lines.get(line)?.trim_start().is_empty() {
            line += 1;
        }
        Some(line)
    }

    /// `None` if the text has ended.
    pub fn read(&mut self, name: &str, wanted: &Type) -> Result<Option<Value>, Error> {
        let value = self.has_more(wanted).then(|| self.value(wanted)).transpose();
        self.lines.check()?;
        value.map_err(|misfit| misfit.report(name, &self.lines))
    }

    /// Whether anything is left that could be meant as a value.
    pub fn has_more(&mut self, _wanted: &Type) -> bool {
        self.next_filled(self.cursor.line).is_some()
    }

    pub fn value(&mut self, wanted: &Type) -> Reading<Value> {
        match wanted {
            Type::Container(Container::Lines, element) => self.lines_of(element),
            Type::Container(Container::Grid, element) => self.grid(element, false),
            Type::Container(Container::SquareGrid, element) => self.grid(element, true),
            Type::Tuple(parts) => {
                Ok(Value::tuple(parts.iter().map(|part| self.value(part)).collect::<Reading<_>>()?))
            }
            Type::Word { .. } | Type::Container(Container::List, _) => self.within_line(wanted),
        }
    }

    pub fn grid_of(&mut self, values: Vec<Value>, width: usize) -> Value {
        self.grid_keys.grid(values, width)
    }

    /// A misfit of a whole line.
    pub fn misfit(&self, line: usize, message: impl Into<String>) -> Box<Misfit> {
        Misfit::new(line, self.lines.extent(line), message.into())
    }

    /// An error at the next word.
    pub fn error_at_cursor(&mut self, message: String, label: &str) -> Error {
        let Cursor { line, word, cut } = self.cursor;
        let line = self.next_filled(line).unwrap_or(line);
        let mut bytes = self.lines.extent(line);
        if word > 0 && self.cut(line, cut) {
            bytes = self.fields.place(word);
        }
        self.lines.error(line, bytes, message, Some(label.into()))
    }
}
