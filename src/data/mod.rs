//! Reads the values of a model's `given`s as people write them, led by their declared types.

mod fields;
mod grid;
mod lines;
mod records;
mod text;
mod word;

use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use crate::Program;
use crate::error::{Error, nearest};
use crate::eval::{Inputs, Type, Value};
pub(crate) use fields::Cut;
use lines::Lines;
use text::{Cursor, Text};

/// The puzzles to solve: any number of files or texts, and settings that hold for all of them.
///
/// Files are opened and read as their puzzles are asked for, so that one of any length takes the
/// memory of one puzzle. [`Data::default`] is one puzzle with every `given` at its default.
#[derive(Default)]
pub struct Data {
    waiting: VecDeque<Origin>,
    current: Option<Text>,
    settings: Vec<Setting>,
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
}

struct Setting {
    name: String,
    text: Text,
}

/// How a grid was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Layout {
    pub cut: Cut,
    pub one_line: bool,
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
        Self::from(Origin::Open(Box::new(Lines::new(name.into(), Box::new(crate::decoded(bytes)), 0))))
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

    fn add_setting(&mut self, setting: Setting) {
        self.settings.retain(|other| other.name != setting.name);
        self.settings.push(setting);
    }

    /// False when no puzzle is left. A file with nothing in it is one puzzle, of defaults.
    pub(crate) fn begin_puzzle(&mut self) -> Result<bool, Error> {
        let mut more = false;
        if let (Some(text), Some(wanted)) = (&mut self.current, &self.leading_type) {
            text.begin_puzzle();
            more = text.has_more(wanted);
            text.lines.check()?;
        }
        if !more {
            match self.waiting.pop_front() {
                Some(origin) => (self.current, self.puzzles_in_file) = (Some(Text::new(origin.open()?)), 0),
                None if self.puzzles > 0 => return Ok(false),
                None => {}
            }
        }
        self.misread = false;
        self.puzzles += 1;
        self.puzzles_in_file += 1;
        Ok(true)
    }

    /// Refuses what the model has left unread, once it has read all its `given`s.
    pub(crate) fn end_puzzle(&mut self) -> Result<(), Error> {
        if self.puzzles == 1 {
            if let Some(stray) = self.settings.iter().find(|setting| !self.names.contains(&setting.name)) {
                let message = format!("`-D {0}`: the model has no `given {0}`", stray.name);
                return Err(Error::new(message).with_help(advice_on_name(&stray.name, &self.names)));
            }
        }
        let Some(text) = &mut self.current else { return Ok(()) };
        if self.leading_type.is_none() && text.next_filled(text.cursor.line).is_some() {
            let help = match self.names.is_empty() {
                true => "declare an input with `given`",
                false => "`-D` has set every `given`",
            };
            let error = text.error_at_cursor("the model reads none of this data".into(), "left over");
            return Err(error.with_help(help));
        }
        text.lines.check()
    }

    /// Adds the place of the current puzzle to an error that the model met on it.
    pub(crate) fn blame(&self, error: Error) -> Error {
        let Some((lines, line)) =
            self.current.as_ref().and_then(|text| Some((&text.lines, text.first_value?)))
        else {
            return error;
        };
        if self.misread {
            return error;
        }
        let message = format!("in puzzle {} of {}", self.puzzles_in_file, lines.name());
        let place = lines.error(line, lines.extent(line), message, Some("which starts here".into()));
        error.with_related(vec![place])
    }

    /// How the current puzzle's first grid was written.
    pub(crate) fn layout(&self) -> Option<Layout> {
        self.current.as_ref()?.layout
    }

    fn read_given(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error> {
        if self.puzzles == 1 {
            self.names.push(name.into());
        }
        if let Some(setting) = self.settings.iter_mut().find(|setting| setting.name == name) {
            return setting.read(wanted).map(Some);
        }
        let Some(text) = &mut self.current else { return Ok(None) };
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

impl Origin {
    fn open(self) -> Result<Lines, Error> {
        match self {
            Self::Open(lines) => Ok(*lines),
            Self::Path(path) => {
                let name = path.display().to_string();
                let file =
                    File::open(path).map_err(|error| Error::new(format!("cannot read {name}: {error}")))?;
                Ok(Lines::new(name, Box::new(crate::decoded(file)), 0))
            }
        }
    }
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
