//! Values from a text, in order.

use std::ops::Range;
use std::rc::Rc;

use super::Layout;
use super::fields::{Cut, Fields};
use super::lines::Lines;
use super::notes::{is_comment, is_empty_row, is_rule};
use super::rows::SoundRows;
use super::word::{Alphabet, Slot, quoted};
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
    /// The rows that a failed reading of the current grid got through, so as not to go over them again.
    pub sound: Option<SoundRows>,
    /// Likewise, the very long lines that are no row under a cut.
    pub unfit: Vec<(usize, Cut)>,
    /// How the puzzle's first grid was written.
    pub layout: Option<Layout>,
    /// Where the puzzle's first value is, below any title.
    pub first_value: Option<usize>,
    /// Whether the last grid was on one line, as the next then likely is.
    pub last_on_one_line: bool,
    pub grid_keys: GridKeys,
    pub alphabet: Alphabet,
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
            fields: Fields::new(lines.stop.clone()),
            lines,
            sound: None,
            unfit: Vec::new(),
            cut_last: None,
            layout: None,
            first_value: None,
            last_on_one_line: false,
            grid_keys: GridKeys::default(),
            alphabet: Alphabet::default(),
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

    /// True past the last line, too.
    pub fn is_empty_line(&mut self, line: usize) -> bool {
        self.lines.get(line).is_none_or(|text| text.trim_start().is_empty())
    }

    /// Whether there is nothing but comments from `line` up to an empty one.
    pub fn only_comments_follow(&mut self, line: usize, slots: &[Slot]) -> bool {
        let is_comment = |text: &str| is_comment(text, slots);
        let end = (line..).find(|&line| !self.lines.get(line).is_some_and(is_comment)).unwrap_or(line);
        self.lines.get(end).is_none_or(is_empty_row)
    }

    /// Whether anything is left that could be meant as a value.
    pub fn has_more(&mut self, wanted: &Type) -> bool {
        let is_at_start = self.cursor.line == self.lines.first();
        let is_filler = |text: &str| {
            let could_be_value =
                || text.chars().all(|c| c == ' ' || Slot::all(wanted)[0].read_character(c).is_some());
            match text.trim_start().as_bytes().first() {
                Some(b'0'..=b'9' | b'.') => false,
                // What follows the last value of a sheet is margin, but a whole sheet may be blank.
                Some(_) if is_empty_row(text) => !is_at_start,
                Some(_) => {
                    is_comment(text, &Slot::all(wanted))
                        || text == "\x1a"
                        || (is_rule(text) && !is_at_start && !could_be_value())
                }
                None => true,
            }
        };
        let end = (self.cursor.line..).find(|&line| !self.lines.get(line).is_some_and(is_filler));
        self.cursor.word > 0 || end.is_some_and(|line| self.lines.get(line).is_some())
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
