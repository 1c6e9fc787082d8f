//! A stream of text as numbered lines, of which only the current puzzle's are held.

use std::io::{self, BufRead};
use std::ops::Range;

use crate::error::{Error, Place};
use crate::limits::{PUZZLE_BYTES, Stop};

/// Longer lines are not quoted in an error.
const LONGEST_QUOTED: usize = 700;

/// With less than this held, reading takes no time, and a stop is left for the solver to report.
pub const SLOW_TO_READ: usize = 1 << 16;

/// The parts of a line, which a stop cuts short if they are many. [`Lines::check`] then reports it.
#[inline]
pub fn until<I: Iterator>(stop: &Stop, parts: I) -> impl Iterator<Item = I::Item> {
    parts
        .enumerate()
        .take_while(|&(index, _)| index < SLOW_TO_READ || !stop.requested())
        .map(|(_, part)| part)
}

/// Where `part` lies in `whole`.
pub fn range_in(whole: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - whole.as_ptr().addr();
    start..start + part.len()
}

pub struct Lines {
    pub stop: Stop,
    name: String,
    /// `None` once it has ended.
    input: Option<Box<dyn BufRead>>,
    /// The lines held, each ended by `\n`.
    text: String,
    /// Where each held line starts in `text`, and where the last one ends.
    starts: Vec<usize>,
    /// The index of the first line held, counted from 0.
    first: usize,
    /// The first line that counts towards the limit on a puzzle's size.
    puzzle_start: usize,
    pending: Vec<u8>,
    after_carriage_return: bool,
    failure: Option<Error>,
}

impl Lines {
    /// `first` is the index of the input's first line in the file called `name`.
    pub fn new(name: String, input: Box<dyn BufRead>, first: usize) -> Self {
        Self {
            stop: Stop::default(),
            name,
            input: Some(input),
            text: String::new(),
            starts: vec![0],
            first,
            puzzle_start: first,
            pending: Vec::new(),
            after_carriage_return: false,
            failure: None,
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn first(&self) -> usize {
        self.first
    }

    /// `None` past the end, and after a failure to read or a stop: see [`Self::check`].
    #[inline]
    pub fn get(&mut self, index: usize) -> Option<&str> {
        if self.is_stopped() {
            return None;
        }
        while index >= self.end() {
            if !self.load() {
                return None;
            }
        }
        Some(self.held(index))
    }

    #[inline]
    pub fn is_stopped(&self) -> bool {
        self.text.len() > SLOW_TO_READ && self.stop.requested()
    }

    /// Reports a stop or a failure to read, which until now looked like the end of the text.
    pub fn check(&mut self) -> Result<(), Error> {
        if self.is_stopped() {
            return Err(Error::new(format!("stopped while reading {}", self.name)));
        }
        self.failure.take().map_or(Ok(()), Err)
    }

    /// A line that [`Self::get`] has given.
    #[inline]
    pub fn held(&self, index: usize) -> &str {
        self.span(index..index + 1).strip_suffix('\n').unwrap_or_default()
    }

    pub fn held_or_empty(&self, index: usize) -> &str {
        if index < self.end() { self.held(index) } else { "" }
    }

    /// Several such lines, with their line ends.
    #[inline]
    pub fn span(&self, lines: Range<usize>) -> &str {
        &self.text[self.starts[lines.start - self.first]..self.starts[lines.end - self.first]]
    }

    /// All that is held from such a line on.
    pub fn held_from(&self, index: usize) -> &str {
        self.span(index..self.end())
    }

    fn end(&self) -> usize {
        self.first + self.starts.len() - 1
    }

    /// Lets go of the lines before `index`, but for one to quote in an error.
    pub fn release(&mut self, index: usize) {
        self.puzzle_start = index.min(self.end());
        let dropped = (self.puzzle_start - self.first).saturating_sub(1);
        let bytes = self.starts[dropped];
        if bytes > 4096 && 2 * bytes > self.text.len() {
            self.text.drain(..bytes);
            self.starts.drain(..dropped);
            self.starts.iter_mut().for_each(|start| *start -= bytes);
            self.first += dropped;
        }
    }

    fn load(&mut self) -> bool {
        match self.read_line() {
            Ok(true) => {
                // Only titles and comments can hold bytes that are not UTF-8, and those are skipped.
                let line = match str::from_utf8(&self.pending) {
                    Ok(line) => line.into(),
                    Err(_) => String::from_utf8_lossy(&self.pending),
                };
                // Files that were joined end to end keep their byte-order marks.
                self.text.push_str(line.trim_start_matches('\u{feff}'));
                self.text.push('\n');
                self.starts.push(self.text.len());
                return true;
            }
            Ok(false) => {}
            Err(error) => self.failure = Some(error),
        }
        self.input = None;
        false
    }

    /// Fills `pending` with the next line, which LF, CRLF or CR ends.
    fn read_line(&mut self) -> Result<bool, Error> {
        let number = self.end() + 1;
        let room = PUZZLE_BYTES.saturating_sub(self.text.len() - self.starts[self.puzzle_start - self.first]);
        let Some(input) = &mut self.input else { return Ok(false) };
        self.pending.clear();
        loop {
            let bytes = match input.fill_buf() {
                Ok([]) => return Ok(!self.pending.is_empty()),
                Ok(bytes) => bytes,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => return Err(Error::new(format!("cannot read {}: {error}", self.name))),
            };
            if std::mem::take(&mut self.after_carriage_return) && bytes[0] == b'\n' {
                input.consume(1);
                continue;
            }
            let stop = memchr::memchr3(b'\n', b'\r', 0, bytes);
            let (length, ending) = (stop.unwrap_or(bytes.len()), stop.map(|at| bytes[at]));
            self.pending.extend_from_slice(&bytes[..length]);
            input.consume(length + usize::from(stop.is_some()));
            if self.pending.len() >= room {
                let (name, megabytes) = (&self.name, PUZZLE_BYTES >> 20);
                let message = format!("{name}:{number}:1: a puzzle is over the limit of {megabytes} MB");
                return Err(Error::new(message));
            }
            match ending {
                Some(0) => {
                    let (name, column) = (&self.name, self.pending.len() + 1);
                    return Err(Error::new(format!("{name}:{number}:{column}: this is not a text file"))
                        .with_help("save it as text or CSV, in UTF-8 or in UTF-16 with a byte-order mark"));
                }
                Some(ending) => {
                    self.after_carriage_return = ending == b'\r';
                    return Ok(true);
                }
                None => {}
            }
        }
    }

    /// An error that points at some bytes of a line. Past the end, it points at the last line's end.
    pub fn error(&self, index: usize, bytes: Range<usize>, message: String, label: Option<String>) -> Error {
        if self.end() == self.first {
            return Error::new(format!("{}:{}:1: {message}", self.name, self.first + 1));
        }
        let (index, bytes) = if index < self.end() {
            (index, bytes)
        } else {
            let end = self.held(self.end() - 1).len();
            (self.end() - 1, end..end)
        };
        let quotable =
            |at: usize| (self.first..self.end()).contains(&at) && self.held(at).len() <= LONGEST_QUOTED;
        if !quotable(index) {
            let column = self.held(index)[..bytes.start].chars().count() + 1;
            let label = label.map(|label| format!(" ({label})")).unwrap_or_default();
            return Error::new(format!("{}:{}:{column}: {message}{label}", self.name, index + 1));
        }
        let top = index.checked_sub(1).filter(|&above| quotable(above)).unwrap_or(index);
        let bottom = if quotable(index + 1) { index + 1 } else { index };
        let offset = self.span(top..index).len();
        // Control characters would act on the terminal that shows the error.
        let harmful = |c: char| c.is_ascii_control() && c != '\n' && c != '\t';
        let text = &self.span(top..bottom + 1).replace(harmful, "?");
        let range = offset + bytes.start..offset + bytes.end;
        Error::new(message).at(Place { name: &self.name, text, first_line: top + 1, range }, label)
    }

    /// The bytes of a line, less the spaces around them.
    pub fn extent(&self, index: usize) -> Range<usize> {
        let line = self.held_or_empty(index).trim_end();
        line.len() - line.trim_start().len()..line.len()
    }
}
