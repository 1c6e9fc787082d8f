//! Reads the values of a model's `given`s as people write them, led by their declared types.
//!
//! Text has a plain reading, which wins except over the two spreadsheet forms in `docs/data.md`. Only
//! where it fails are titles, frames, separators and the like looked for, and only where all of those
//! fail does `blame` work out the error.

mod blame;
mod constant;
mod fields;
mod grid;
mod json;
mod json_value;
mod lines;
mod notes;
mod one_line;
mod puzzle;
mod records;
mod rows;
mod rules;
mod sheet;
mod text;
mod word;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, BufReader, Read};
use std::path::{Path, PathBuf};

use crate::error::{Error, nearest};
use crate::eval::{Inputs, Type, Value};
use crate::{Program, Stop};
pub(crate) use constant::Constant;
use fields::Cut;
use json::Json;
use lines::Lines;
pub use puzzle::PuzzleData;
use text::{Cursor, GridKeys, Text};

/// The puzzles to solve: any number of files or texts, and settings that hold for all of them.
///
/// Files are opened and read as their puzzles are asked for, so that one of any length takes the
/// memory of one puzzle. [`Data::default`] is one puzzle with every `given` at its default.
#[derive(Default)]
pub struct Data {
    waiting: VecDeque<Origin>,
    current: Option<Source>,
    settings: Vec<Setting>,
    stop: Stop,
    /// How many puzzles were begun, in all and in the current file.
    puzzles: u64,
    puzzles_in_file: u64,
    /// Whether the last error was the data's own, which needs no further place.
    misread: bool,
    /// The names of the `given`s, and the type of the first that a file supplies.
    names: Vec<String>,
    leading_type: Option<Type>,
}

enum Origin {
    Path(PathBuf),
    Open(Box<Lines>),
    Read(PuzzleData),
}

enum Source {
    Text(Box<Text>),
    Json(Box<Json>),
    Read(PuzzleData, GridKeys),
}

struct Setting {
    name: String,
    text: Text,
}

/// How a grid was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Layout {
    OneLine,
    /// A row to a line, and a character to a cell.
    Packed,
    Separated(u8),
}

fn lines_of_text(name: &str, text: &str, first: usize) -> Lines {
    Lines::new(name.into(), Box::new(io::Cursor::new(text.to_owned())), first)
}

impl Data {
    fn from(origin: Origin) -> Self {
        Self { waiting: [origin].into(), ..Self::default() }
    }

    /// The puzzles in a file, which is JSON if its name ends in `.json` or `.jsonl`.
    pub fn file(path: impl AsRef<Path>) -> Self {
        Self::from(Origin::Path(path.as_ref().into()))
    }

    /// The puzzles in a stream of bytes, read as a file called `name` would be.
    pub fn reader(name: &str, bytes: impl Read + 'static) -> Self {
        Self::from(Origin::Open(Box::new(Lines::new(
            name.into(),
            Box::new(BufReader::new(crate::decoded(bytes))),
            0,
        ))))
    }

    /// The puzzles in a text, read as a file called `name` would be.
    pub fn text(name: &str, text: &str) -> Self {
        Self::from(Origin::Open(Box::new(lines_of_text(name, text, 0))))
    }

    /// The puzzles in a model's `example`, or else one puzzle with no data.
    pub fn example(program: &Program) -> Self {
        let Some(example) = &program.tree.example else { return Self::default() };
        // The text is put back where it stands in the model, for the sake of errors.
        let source = &program.tree.sources[example.span.file as usize];
        let statement = &source.text[example.span.start as usize..example.span.end as usize];
        let opening = example.text.lines().next().unwrap_or_default();
        let start = example.span.start as usize + statement.find(opening).unwrap_or(0);
        let before = &source.text[..start];
        let indent = " ".repeat(before.chars().rev().take_while(|&c| c != '\n').count());
        let text: String = example.text.lines().flat_map(|line| [&indent, line, "\n"]).collect();
        Self::from(Origin::Open(Box::new(lines_of_text(&source.name, &text, before.matches('\n').count()))))
    }

    /// These puzzles, then those of `more`. The settings of both hold for all.
    #[must_use]
    pub fn chain(mut self, more: Self) -> Self {
        self.waiting.extend(more.waiting);
        more.settings.into_iter().for_each(|setting| self.add_setting(setting));
        self
    }

    /// Gives `name` a value for every puzzle, as `-D name=value` does. The value is read as data.
    pub fn set(&mut self, name: &str, value: &str) {
        let text = Text::new(lines_of_text(&format!("-D {name}"), value, 0));
        self.add_setting(Setting { name: name.into(), text });
    }

    /// Lets `stop` cut short the reading of a very large puzzle, which then gives an error.
    pub fn stop_on(&mut self, stop: Stop) {
        self.stop = stop;
    }

    pub(crate) fn stop(&self) -> Stop {
        self.stop.clone()
    }

    pub(crate) fn is_set(&self, name: &str) -> bool {
        self.settings.iter().any(|setting| setting.name == name)
    }

    fn add_setting(&mut self, setting: Setting) {
        self.settings.retain(|other| other.name != setting.name);
        self.settings.push(setting);
    }

    /// False when no puzzle is left. A file with nothing in it is one puzzle, of defaults.
    pub(crate) fn begin_puzzle(&mut self) -> Result<bool, Error> {
        self.misread = false;
        let has_more = match (&mut self.current, &self.leading_type) {
            (Some(Source::Json(json)), _) => json.begin_puzzle()?,
            (Some(Source::Text(text)), Some(wanted)) => {
                text.begin_puzzle();
                let has_more = text.has_more(wanted);
                text.lines.check()?;
                has_more
            }
            _ => false,
        };
        if !has_more {
            match self.waiting.pop_front() {
                Some(origin) => {
                    self.current = Some(Source::open(origin, self.current.take(), &self.stop)?);
                    self.puzzles_in_file = 0;
                }
                None if self.puzzles > 0 => return Ok(false),
                None => {}
            }
        }
        self.puzzles += 1;
        self.puzzles_in_file += 1;
        Ok(true)
    }

    /// Refuses what the model has left unread, once it has read all its `given`s.
    pub(crate) fn end_puzzle(&mut self) -> Result<(), Error> {
        self.refuse_unread().inspect_err(|_| self.misread = true)
    }

    fn refuse_unread(&mut self) -> Result<(), Error> {
        if self.puzzles == 1
            && let Some(stray) = self.settings.iter().find(|setting| !self.names.contains(&setting.name))
        {
            let message = format!("`-D {0}`: the model has no `given {0}`", stray.name);
            return Err(Error::new(message).with_help(advice_on_name(&stray.name, &self.names)));
        }
        let text = match &mut self.current {
            Some(Source::Text(text)) => text,
            Some(Source::Json(json)) => return json.end_puzzle(&self.names),
            Some(Source::Read(..)) | None => return Ok(()),
        };
        if self.leading_type.is_none() && text.next_filled(text.cursor.line).is_some() {
            let help = match self.names.is_empty() {
                true => "declare an input with `given`",
                false => "`-D` has set every `given`",
            };
            let error = text.error_at_cursor("the model reads none of this data".into(), "left over");
            return Err(error.with_help(help));
        }
        // The next puzzle must not start with the half of `1,500`.
        if text.cursor.word > 0 && text.cursor.cut != Cut::Words {
            return Err(text.error_at_cursor("this line has more than the model reads".into(), "left over"));
        }
        text.lines.check()
    }

    /// Adds the place of the current puzzle to an error that the model met on it.
    pub(crate) fn blame(&self, error: Error) -> Error {
        match self.place() {
            Some(place) => error.with_related(vec![place]),
            None => error,
        }
    }

    fn place(&self) -> Option<Error> {
        let message = |lines: &Lines| format!("in puzzle {} of {}", self.puzzles_in_file, lines.name());
        let label = "which starts here";
        match self.current.as_ref().filter(|_| !self.misread) {
            Some(Source::Json(json)) => Some(json.error_at_puzzle(message(&json.lines), label)),
            Some(Source::Text(text)) => (text.first_value).map(|line| {
                text.lines.error(line, text.lines.extent(line), message(&text.lines), Some(label.into()))
            }),
            Some(Source::Read(puzzle, _)) => puzzle.place.clone(),
            None => None,
        }
    }

    /// How the current puzzle's first grid was written.
    pub(crate) fn layout(&self) -> Option<Layout> {
        match self.current.as_ref()? {
            Source::Text(text) => text.layout,
            Source::Json(json) => json.layout,
            Source::Read(puzzle, _) => puzzle.layout,
        }
    }

    fn read_given(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error> {
        if self.puzzles == 1 {
            self.names.push(name.into());
        }
        if let Some(setting) = self.settings.iter_mut().find(|setting| setting.name == name) {
            if let Some(Source::Json(json)) = &mut self.current {
                json.pass_over(name);
            }
            return setting.read(wanted).map(Some);
        }
        let text = match &mut self.current {
            Some(Source::Text(text)) => text,
            Some(Source::Json(json)) => return json.value(name, wanted, has_default),
            Some(Source::Read(puzzle, keys)) => {
                return Ok(puzzle.values.next().flatten().map(|value| value.value_with(keys)));
            }
            None => return Ok(None),
        };
        self.leading_type.get_or_insert_with(|| wanted.clone());
        match text.read(name, wanted)? {
            None if !has_default => {
                Err(text
                    .error_at_cursor(format!("the data ends before `{name}`"), "expected more after this"))
            }
            value => Ok(value),
        }
    }
}

impl Inputs for Data {
    fn read(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error> {
        self.read_given(name, wanted, has_default).inspect_err(|_| self.misread = true)
    }
}

impl Source {
    fn open(origin: Origin, last: Option<Self>, stop: &Stop) -> Result<Self, Error> {
        let mut lines = match origin {
            Origin::Read(puzzle) => return Ok(Self::read_earlier(puzzle, last)),
            Origin::Open(lines) => *lines,
            Origin::Path(path) => {
                let name = path.display().to_string();
                let file =
                    File::open(path).map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
                Lines::new(name, Box::new(BufReader::new(crate::decoded(file))), 0)
            }
        };
        lines.stop = stop.clone();
        let is_json = match Path::new(lines.name()).extension() {
            Some(extension) => ["json", "jsonl"].iter().any(|json| extension.eq_ignore_ascii_case(json)),
            // A pipe has no extension to tell by.
            None => lines.get(lines.first()).is_some_and(opens_an_object),
        };
        if !is_json {
            return Ok(Self::Text(Box::new(Text::new(lines))));
        }
        let mut json = Json::new(lines);
        if !json.begin_puzzle()? {
            return Err(json.lines.error(0, 0..0, "there is no JSON in this file".into(), None));
        }
        Ok(Self::Json(Box::new(json)))
    }
}

fn opens_an_object(line: &str) -> bool {
    let line = line.trim();
    let inside = line.strip_prefix('[').unwrap_or(line).trim_start().strip_prefix('{').map(str::trim_start);
    line == "[" || inside.is_some_and(|rest| rest.is_empty() || rest.starts_with(['"', '}']))
}

impl Setting {
    fn read(&mut self, wanted: &Type) -> Result<Value, Error> {
        use crate::syntax::Container::{Lines, List};
        let Self { name, text } = self;
        text.cursor = Cursor::at_line(0);
        match text.read(name, wanted)? {
            Some(_) if text.next_filled(text.cursor.line).is_some() => {
                Err(text.error_at_cursor(format!("this is more than `{name}` takes"), "left over"))
            }
            Some(value) => Ok(value),
            None if matches!(wanted, Type::Container(List | Lines, _)) => Ok(Value::list([])),
            None => Err(Error::new(format!("`-D {name}=` has no value"))),
        }
    }
}

/// What to say of a name that is none of the model's `given`s.
fn advice_on_name(stray: &str, names: &[String]) -> String {
    match nearest(stray, names.iter().map(String::as_str)) {
        Some(name) => format!("did you mean `{name}`?"),
        None if names.is_empty() => "the model takes no data".into(),
        None => format!("the model takes `{}`", names.join("`, `")),
    }
}
