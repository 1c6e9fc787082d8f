//! The ways to cut a line into words.

use std::ops::Range;

use super::lines::{range_in, until};
use crate::Stop;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cut {
    /// At spaces.
    Words,
    /// After each character, spaces aside.
    Characters,
    /// As [`Self::Words`], with the bars of a frame as spaces.
    FramedWords,
    /// As [`Self::Characters`], with the bars of a frame as spaces.
    FramedCharacters,
    /// At a separator, as a spreadsheet does, so that a field may be empty or quoted.
    At(u8),
}

pub const SEPARATORS: [u8; 4] = *b"\t,;|";

/// What frames a row or divides it.
pub fn is_bar(character: char) -> bool {
    matches!(character, '|' | '!' | ':' | '¦' | '\u{2500}'..='\u{257f}')
}

/// The words of one line.
#[derive(Default)]
pub struct Fields {
    stop: Stop,
    text: String,
    fields: Vec<Field>,
    /// Whether a framed cut passed over an empty cell between two bars.
    pub hides_a_cell: bool,
    /// Building one takes far longer than reading a line.
    csv_readers: Vec<(u8, csv_core::Reader)>,
    unquoted: Vec<u8>,
}

struct Field {
    in_text: Range<usize>,
    in_line: Range<usize>,
}

impl Fields {
    pub fn new(stop: Stop) -> Self {
        Self { stop, ..Self::default() }
    }

    pub fn cut(&mut self, line: &str, cut: Cut) {
        self.text.clear();
        self.fields.clear();
        self.hides_a_cell = false;
        let (framed, single) = match cut {
            Cut::At(separator) => return self.cut_at(line, separator),
            Cut::Words => (false, false),
            Cut::Characters => (false, true),
            Cut::FramedWords => (true, false),
            Cut::FramedCharacters => (true, true),
        };
        self.text.push_str(line);
        if cut == Cut::Words && line.bytes().all(|byte| matches!(byte, b' '..=b'~')) {
            for word in until(&self.stop, line.split_ascii_whitespace()) {
                self.fields.push(Field { in_text: range_in(line, word), in_line: range_in(line, word) });
            }
            return;
        }
        // Outside a program's brackets, a comma may stand beside an empty cell.
        let is_bracketed = framed && line.trim_start().starts_with(['[', '(']);
        self.hides_a_cell =
            framed && line.trim().split(is_bar).any(|cell| !cell.is_empty() && cell.trim().is_empty());
        let mut in_word = false;
        for (start, character) in until(&self.stop, line.char_indices()) {
            let end = start + character.len_utf8();
            let is_gap = character.is_whitespace()
                || (framed && is_bar(character))
                || (is_bracketed && "[](),".contains(character));
            match self.fields.last_mut() {
                _ if is_gap => {}
                Some(word) if in_word => (word.in_text.end, word.in_line.end) = (end, end),
                _ => self.fields.push(Field { in_text: start..end, in_line: start..end }),
            }
            in_word = !is_gap && !single;
        }
    }

    fn cut_at(&mut self, line: &str, separator: u8) {
        use csv_core::ReadFieldResult::{End, Field as Complete, InputEmpty, OutputFull};
        if !line.is_empty() && !line.contains('"') {
            self.text.push_str(line);
            for field in until(&self.stop, line.split([char::from(separator)])) {
                self.fields
                    .push(Field { in_text: range_in(line, field.trim()), in_line: range_in(line, field) });
            }
            return;
        }
        let known = self.csv_readers.iter().position(|(other, _)| *other == separator).unwrap_or_else(|| {
            self.csv_readers.push((separator, csv_core::ReaderBuilder::new().delimiter(separator).build()));
            self.csv_readers.len() - 1
        });
        let reader = &mut self.csv_readers[known].1;
        reader.reset();
        self.unquoted.resize(line.len() + 1, 0);
        let (mut start, mut read, mut written) = (0, 0, 0);
        for () in until(&self.stop, std::iter::repeat(())) {
            let (result, taken, given) =
                reader.read_field(&line.as_bytes()[read..], &mut self.unquoted[written..]);
            (read, written) = (read + taken, written + given);
            match result {
                InputEmpty => {}
                End | OutputFull => return,
                Complete { record_end } => {
                    let from = self.text.len();
                    self.text.push_str(String::from_utf8_lossy(&self.unquoted[..written]).trim());
                    let in_line = start..read - usize::from(!record_end);
                    self.fields.push(Field { in_text: from..self.text.len(), in_line });
                    (start, written) = (read, 0);
                }
            }
        }
    }

    pub fn len(&self) -> usize {
        self.fields.len()
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&str> {
        self.fields.get(index).map(|field| &self.text[field.in_text.clone()])
    }

    pub fn iter(&self) -> impl Iterator<Item = &str> {
        until(&self.stop, self.fields.iter()).map(|field| &self.text[field.in_text.clone()])
    }

    /// How many there are, less the empty ones with which a spreadsheet pads a short row.
    pub fn unpadded_len(&self) -> usize {
        self.fields.iter().rposition(|field| !field.in_text.is_empty()).map_or(0, |last| last + 1)
    }

    /// Where a field is in its line. Past the last, the place just after it.
    pub fn place(&self, index: usize) -> Range<usize> {
        let end = self.fields.last().map_or(0, |last| last.in_line.end);
        self.fields.get(index).map_or(end..end, |field| field.in_line.clone())
    }
}
