//! Reads a player's partly filled answer: the shown values as data, and lines of `NAME = VALUE`.

use std::io::Read;

use rustc_hash::FxHashMap;

use super::bench::Workshop;
use super::entries::{Entry, Form, Reader};
use super::puzzle::{Puzzle, Subject};
use crate::Data;
use crate::error::{Error, Place, nearest};
use crate::eval::{Inputs, Shown, Value};
use crate::limits::PUZZLE_BYTES;

/// A player's partly filled answer to one puzzle. `docs/explain.md` says how it is written.
#[derive(Clone, Debug)]
pub struct Attempt {
    name: String,
    text: String,
}

impl Attempt {
    /// Reads all the bytes, as a file called `name`.
    pub fn read(name: &str, bytes: impl Read) -> Result<Self, Error> {
        let mut text = String::new();
        let read = crate::decoded(bytes).take(PUZZLE_BYTES as u64 + 1).read_to_string(&mut text);
        if read.map_err(|error| Error::new(format!("cannot read {name}: {error}")))? > PUZZLE_BYTES {
            return Err(Error::new(format!("{name} is over the limit of {} MB", PUZZLE_BYTES >> 20)));
        }
        // A board that btsolve drew has a middle dot for a blank.
        Ok(Self {
            name: name.into(), text: text.replace("\r\n", "\n").replace('\r', "\n").replace('·', ".")
        })
    }

    /// The workshop holds a solution, which shows as `shown`.
    pub(super) fn entries(
        &self,
        puzzle: &mut Puzzle,
        workshop: &mut Workshop,
        shown: &[Shown],
    ) -> Result<Vec<Entry>, Error> {
        let plans: Vec<_> =
            puzzle.evaluating(&mut workshop.terms, |evaluator| evaluator.outlines().collect());
        let mut reader = Reader::new(puzzle, workshop);
        let is_json = self.text.trim_start().starts_with('{');
        let rest = match is_json {
            true => self.solution_in_json().unwrap_or_else(|| self.text.clone()),
            false => self.take_named_lines(&mut reader, shown)?,
        };
        if rest.lines().all(|line| line.trim().is_empty() || is_comment(line)) {
            return Ok(reader.entries);
        }
        // Data is told to be JSON by its name.
        let suffix = if is_json && !self.name.ends_with(".json") { ", read as .json" } else { "" };
        let mut data = Data::text(&format!("{}{suffix}", self.name), &rest);
        data.begin_puzzle()?;
        for (at, (shown, plan)) in shown.iter().zip(plans).enumerate() {
            let Some((form, wanted)) = Form::of(plan.value, &shown.value, &mut reader) else {
                if at > 0 {
                    continue;
                }
                let message =
                    format!("`{}` is shown in a form that does not tell the variables' values", shown.name);
                return Err(Error::new(message).with_help(advice(reader.puzzle)));
            };
            if let Some(written) = data.read(shown.name, &wanted, true)? {
                let misfit = |message| Error::new(format!("in {}, {message}", self.name));
                reader.read(&form, shown, &written).map_err(misfit)?;
            }
        }
        data.end_puzzle()?;
        if data.begin_puzzle()? {
            let error = Error::new(format!("{} goes on after the answer", self.name));
            return Err(error.with_help("it should hold one answer, with no empty line in it"));
        }
        Ok(reader.entries)
    }

    /// The inner object of a line that `--format json` wrote.
    fn solution_in_json(&self) -> Option<String> {
        let first =
            serde_json::Deserializer::from_str(&self.text).into_iter::<serde_json::Value>().next()?.ok()?;
        first.get("solution").filter(|solution| solution.is_object()).map(ToString::to_string)
    }

    /// Reads the lines of `NAME = VALUE`, and gives the text with those left empty.
    fn take_named_lines(&self, reader: &mut Reader, shown: &[Shown]) -> Result<String, Error> {
        let puzzle = reader.puzzle;
        let subjects: FxHashMap<String, usize> =
            puzzle.subjects.iter().map(|subject| bare(&subject.name)).zip(0..).collect();
        let mut rest = String::new();
        for (line, number) in self.text.lines().zip(1..) {
            let is_name = |name: &str| name.contains(char::is_alphabetic);
            let error = |message: String| {
                let place = Place { name: &self.name, text: line, first_line: number, range: 0..line.len() };
                Error::new(message).at(place, None)
            };
            match line.rsplit_once('=').filter(|(name, _)| is_name(name) && !is_comment(line)) {
                None => rest += line,
                Some((name, word)) if let Some(&subject) = subjects.get(&bare(name)) => {
                    if !matches!(word.trim(), "." | "?" | "_" | "") {
                        let value = value_of(word, &puzzle.subjects[subject]).ok_or_else(|| {
                            error(format!("`{}` is no value of `{}`", word.trim(), name.trim()))
                        })?;
                        reader.set(subject, &value);
                    }
                }
                Some((name, value)) if shown.iter().any(|shown| shown.name == name.trim()) => rest += value,
                Some((name, _)) => {
                    let names = puzzle.subjects.iter().map(|subject| &*subject.name);
                    let help = nearest(name.trim(), names).map(|near| format!("did you mean `{near}`?"));
                    let error = error(format!("the model has no variable `{}`", name.trim()));
                    return Err(error.with_help(help.unwrap_or_else(|| advice(puzzle))));
                }
            }
            rest.push('\n');
        }
        Ok(rest)
    }
}

/// A row of a grid may start with `#` too, but has no word in it.
fn is_comment(line: &str) -> bool {
    line.trim_start().starts_with('#')
        && line
            .split_whitespace()
            .any(|word| word.contains(|c: char| c.is_alphabetic() && c != 'x' && c != 'X'))
}

fn advice(puzzle: &Puzzle) -> String {
    let name = puzzle.subjects.first().map_or("x", |subject| &subject.name);
    format!("write a line for each entry, as hints give them: `{name} = ...`")
}

/// Without the spaces and quotes, which people may type as they like.
fn bare(text: &str) -> String {
    text.replace(|c: char| c.is_whitespace() || c == '"', "")
}

fn value_of(word: &str, subject: &Subject) -> Option<Value> {
    let word = bare(word);
    match &subject.form {
        Value::Condition(_) => match &*word.to_lowercase() {
            "true" | "1" | "#" => Some(Value::Bool(true)),
            "false" | "0" | "x" => Some(Value::Bool(false)),
            _ => None,
        },
        Value::Choice(_, options) => {
            let spelt = |option: &Value| bare(&option.as_text().unwrap_or_else(|| option.to_string()));
            let find = |is_same: fn(&str, &str) -> bool| {
                options.values.iter().find(|option| is_same(&spelt(option), &word))
            };
            find(str::eq).or_else(|| find(str::eq_ignore_ascii_case)).cloned()
        }
        _ => word.parse().ok().map(Value::Int),
    }
}
