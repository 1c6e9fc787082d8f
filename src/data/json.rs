//! Values from JSON, by name: an object for each puzzle, one after another or in an array.

use std::fmt;
use std::io::{self, Read};
use std::ops::Range;

use serde::Deserialize;
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::json_value::{Decoder, Flaw};
use super::lines::{Lines, range_in};
use super::text::GridKeys;
use super::word::{Alphabet, quoted};
use super::{Layout, advice_on_name};
use crate::error::{Error, nearest};
use crate::eval::{Type, Value, try_map};

/// A line, and a byte in it.
type Position = (usize, usize);

pub struct Json {
    pub lines: Lines,
    position: Position,
    /// Whether the position is inside an array of puzzles.
    in_array: bool,
    /// The current puzzle: its lines, and where it starts in the first.
    puzzle_lines: Range<usize>,
    puzzle_start: usize,
    entries: Vec<Entry>,
    pub layout: Option<Layout>,
    grid_keys: GridKeys,
    alphabet: Alphabet,
}

/// The ranges are bytes of the puzzle's lines.
struct Entry {
    /// `None` for an array that is the whole puzzle, which the first `given` takes.
    name: Option<String>,
    key: Range<usize>,
    value: Range<usize>,
    is_read: bool,
}

/// An object's keys and values in order, with any repeats.
struct Members<'j>(Vec<(&'j RawValue, &'j RawValue)>);

impl<'j> Visitor<'j> for Members<'j> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<M: MapAccess<'j>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

impl<'j> Deserialize<'j> for Members<'j> {
    fn deserialize<D: Deserializer<'j>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(Self(Vec::new()))
    }
}

/// Feeds the parser, which takes one byte at a time and so stops at the end of a value.
struct Feed<'j> {
    json: &'j mut Json,
    /// The next bytes of the current line, last first.
    ahead: Vec<u8>,
}

impl Feed<'_> {
    #[cold]
    fn refill(&mut self) {
        let (line, byte) = self.json.position;
        if let Some(text) = self.json.lines.get(line) {
            self.ahead.extend(text.as_bytes()[byte..].iter().chain(b"\n").take(256));
            self.ahead.reverse();
        }
    }
}

impl Read for Feed<'_> {
    #[inline]
    fn read(&mut self, into: &mut [u8]) -> io::Result<usize> {
        if self.ahead.is_empty() {
            self.refill();
        }
        let Some(first) = into.first_mut() else { return Ok(0) };
        let Some(next) = self.ahead.pop() else { return Ok(0) };
        let (line, byte) = self.json.position;
        (*first, self.json.position) = (next, if next == b'\n' { (line + 1, 0) } else { (line, byte + 1) });
        Ok(1)
    }
}

/// The entries of the object at byte `start` of `text`, and where it ends.
fn entries(text: &str, start: usize) -> serde_json::Result<(Vec<Entry>, usize)> {
    let mut objects = serde_json::Deserializer::from_str(&text[start..]).into_iter::<Members>();
    let members = objects.next().transpose()?.map_or(Vec::new(), |members| members.0);
    let entry = |&(key, value): &(&RawValue, &RawValue)| {
        let name = Some(serde_json::from_str(key.get())?);
        Ok(Entry { name, key: range_in(text, key.get()), value: range_in(text, value.get()), is_read: false })
    };
    try_map(&members, entry).map(|entries| (entries, start + objects.byte_offset()))
}

impl Json {
    pub fn new(lines: Lines) -> Self {
        Self {
            lines,
            position: (0, 0),
            in_array: false,
            puzzle_lines: 0..0,
            puzzle_start: 0,
            entries: Vec::new(),
            layout: None,
            grid_keys: GridKeys::default(),
            alphabet: Alphabet::default(),
        }
    }

    fn peek(&mut self) -> Option<u8> {
        let (line, byte) = self.position;
        Some(self.lines.get(line)?.as_bytes().get(byte).map_or(b'\n', |&byte| byte))
    }

    fn advance(&mut self) {
        let (line, byte) = self.position;
        self.position = if byte < self.lines.held(line).len() { (line, byte + 1) } else { (line + 1, 0) };
    }

    fn next_mark(&mut self) -> Option<u8> {
        while self.peek()?.is_ascii_whitespace() {
            self.advance();
        }
        self.peek()
    }

    /// Reads the next puzzle's names. False if there is none.
    pub fn begin_puzzle(&mut self) -> Result<bool, Error> {
        self.lines.release(self.position.0);
        let found = self
            .find_puzzle()
            .and_then(|found| if found { self.parse_puzzle().map(|()| true) } else { Ok(false) });
        self.lines.check()?;
        found
    }

    fn find_puzzle(&mut self) -> Result<bool, Error> {
        if self.in_array {
            let mark = self.next_mark().filter(|mark| matches!(mark, b',' | b']'));
            self.in_array = mark.ok_or_else(|| self.malformed(self.position, "expected `,` or `]`"))? == b',';
            self.advance();
        }
        match self.next_mark() {
            Some(b'{') => {}
            Some(b'[') if !self.in_array => {
                let bracket = self.position;
                self.advance();
                self.in_array = self.next_mark() == Some(b'{');
                if !self.in_array {
                    self.position = bracket;
                }
            }
            None if !self.in_array => return Ok(false),
            _ => return Err(self.malformed(self.position, "expected an object, such as {\"name\": 1}")),
        }
        Ok(true)
    }

    fn parse_puzzle(&mut self) -> Result<(), Error> {
        let (top, start) = self.position;
        // A sound object within one line takes one pass.
        if self.peek() == Some(b'{')
            && let Ok((entries, end)) = entries(self.lines.held(top), start)
        {
            (self.entries, self.position) = (entries, (top, end));
            (self.puzzle_lines, self.puzzle_start, self.layout) = (top..top + 1, start, None);
            return Ok(());
        }
        let feed = Feed { json: self, ahead: Vec::new() };
        if let Err(error) = IgnoredAny::deserialize(&mut serde_json::Deserializer::from_reader(feed)) {
            let (line, byte) = self.position;
            let place =
                if byte == 0 && line > top { (line - 1, usize::MAX) } else { (line, byte.saturating_sub(1)) };
            return Err(self.malformed(place, &reason(&error)));
        }
        (self.puzzle_lines, self.puzzle_start, self.layout) = (top..self.position.0 + 1, start, None);
        let text = self.lines.span(self.puzzle_lines.clone());
        let whole = start..self.lines.span(top..self.position.0).len() + self.position.1;
        if text[start..].starts_with('[') {
            self.entries = vec![Entry { name: None, key: start..start + 1, value: whole, is_read: false }];
            return Ok(());
        }
        (self.entries, _) =
            entries(text, start).map_err(|error| self.malformed((top, start), &reason(&error)))?;
        Ok(())
    }

    fn malformed(&self, (line, byte): Position, reason: &str) -> Error {
        let text = self.lines.held_or_empty(line);
        let start = (0..=byte.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let end = start + text[start..].chars().next().map_or(0, char::len_utf8);
        self.lines.error(line, start..end, "this is not valid JSON".into(), Some(reason.into()))
    }

    /// An error at some bytes of the current puzzle's lines.
    fn error(&self, bytes: Range<usize>, message: String, label: Option<String>) -> Error {
        let before = &self.lines.span(self.puzzle_lines.clone())[..bytes.start];
        let line = self.puzzle_lines.start + before.matches('\n').count();
        let start = before.len() - before.rfind('\n').map_or(0, |at| at + 1);
        self.lines.error(line, start..(start + bytes.len()).min(self.lines.held(line).len()), message, label)
    }

    pub fn error_at_puzzle(&self, message: String, label: &str) -> Error {
        self.error(self.puzzle_start..self.puzzle_start + 1, message, Some(label.into()))
    }

    /// Notes that `-D` has set a name, so that the file's value for it is not left over.
    pub fn pass_over(&mut self, name: &str) {
        self.entries.iter_mut().for_each(|entry| entry.is_read |= entry.name.as_deref() == Some(name));
    }

    pub fn value(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error> {
        let is_for_it =
            |entry: &&mut Entry| !entry.is_read && entry.name.as_deref().is_none_or(|key| key == name);
        let Some(entry) = self.entries.iter_mut().find(is_for_it) else {
            return if has_default { Ok(None) } else { Err(self.missing(name)) };
        };
        entry.is_read = true;
        let text = self.lines.span(self.puzzle_lines.clone());
        let json = &text[entry.value.clone()];
        if json == "null" && has_default && !matches!(wanted, Type::Word { or_blank: true, .. }) {
            return Ok(None);
        }
        let mut decoder = Decoder {
            grid_keys: &mut self.grid_keys,
            alphabet: &mut self.alphabet,
            layout: &mut self.layout,
            lines: &self.lines,
        };
        let value = match decoder.value(json, wanted) {
            Ok(value) => Ok(Some(value)),
            Err(Flaw { json, message, label }) => {
                Err(self.error(range_in(text, json), format!("in the data for `{name}`, {message}"), label))
            }
        };
        self.lines.check().and(value)
    }

    fn missing(&self, name: &str) -> Error {
        let error = self.error_at_puzzle(format!("there is no value for `{name}`"), "in this puzzle");
        let unread =
            self.entries.iter().filter(|entry| !entry.is_read).filter_map(|entry| entry.name.as_deref());
        match nearest(name, unread) {
            Some(other) => error.with_help(format!("is {} meant to be `{name}`?", quoted(other))),
            None => error.with_help(format!("add \"{name}\": ..., or pass `-D {name}=...`")),
        }
    }

    /// Refuses a name that no `given` has read: it may be a misspelling of one with a default.
    pub fn end_puzzle(&self, names: &[String]) -> Result<(), Error> {
        let Some(entry) = self.entries.iter().find(|entry| !entry.is_read) else { return Ok(()) };
        let error = |message| self.error(entry.key.clone(), message, Some("left over".into()));
        Err(match &entry.name {
            Some(name) if names.contains(name) => error(format!("`{name}` is given twice")),
            Some(name) => error(format!("the model has no `given` called {}", quoted(name)))
                .with_help(advice_on_name(name, names)),
            None => error("the model reads none of this data".into()),
        })
    }
}

/// The parser's message, less its position, which counts from the puzzle and not from the file.
pub fn reason(error: &serde_json::Error) -> String {
    error.to_string().split(" at line ").next().unwrap_or_default().into()
}
