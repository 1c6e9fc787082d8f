//! Words, lists and `lines of`: values that a line holds side by side.

use super::Layout;
use super::fields::{Cut, SEPARATORS};
use super::lines::{SLOW_TO_READ, until};
use super::notes::{MOST_TITLES, is_comment, is_empty_row, is_prose, is_rule, size_line};
use super::text::{Cursor, Misfit, Reading, Text};
use super::word::Slot;
use crate::error::counted;
use crate::eval::{Array, Type, Value, try_map};
use crate::syntax::Container;

impl Text {
    /// One word, or the rest of the line.
    pub fn within_line(&mut self, wanted: &Type) -> Reading<Value> {
        let (value, cursor) = match self.cursor.word {
            0 => self.below_titles(wanted, false)?,
            _ => self.record_from(self.cursor, wanted, false)?,
        };
        self.first_value.get_or_insert(cursor.line);
        let is_spent = cursor.word >= self.fields.unpadded_len();
        self.cursor = if is_spent { Cursor::at_line(cursor.line + 1) } else { cursor };
        Ok(value)
    }

    pub fn lines_of(&mut self, element: &Type) -> Reading<Value> {
        let start = self.cursor.line;
        let misfit = match self.lines_below_titles(element) {
            Ok(values) => return Ok(Value::list(values)),
            Err(misfit) => misfit,
        };
        // A number that counts the lines below it is no element.
        if let Some(&[count]) = self.lines.get(misfit.line).and_then(size_line).as_deref()
            && self.cursor.word == 0
            && self
                .next_filled(start)
                .is_some_and(|top| (top..misfit.line).all(|line| self.is_record_title(line, element)))
        {
            self.cursor = Cursor::at_line(misfit.line + 1);
            match self.lines_below_titles(element) {
                Ok(values) if values.len() == count => return Ok(Value::list(values)),
                Ok(values) => {
                    let lines = counted(values.len(), "line");
                    return Err(
                        misfit.help(format!("as a count it does not fit either, with {lines} below it"))
                    );
                }
                Err(_) => {}
            }
        }
        Err(misfit)
    }

    fn lines_below_titles(&mut self, element: &Type) -> Reading<Vec<Value>> {
        let (first, Cursor { line: top, .. }) = match self.cursor.word {
            0 => self.below_titles(element, true)?,
            _ => self.record_from(self.cursor, element, true)?,
        };
        self.first_value.get_or_insert(top);
        let is_titled = top > self.cursor.line && !is_empty_row(self.lines.held(top - 1));
        let (slots, mut values, mut line) = (Slot::all(element), vec![first], top + 1);
        while let Some(text) = self.lines.get(line).filter(|text| !is_empty_row(text)) {
            if let Some(value) = plain_record(text, element) {
                values.push(value);
                line += 1;
                continue;
            }
            match self.record(line, element, true) {
                Ok((value, _)) => values.push(value),
                Err(_) if self.only_comments_follow(line, &slots) => break,
                Err(_) if is_comment(self.lines.held(line), &slots) && is_titled => {
                    let misfit = self.misfit(line, "two readings fit");
                    return Err(misfit
                        .label("a comment among the lines, or the title of the next value")
                        .help("put an empty line above it if it is a title, and else take it out"));
                }
                Err(_) if is_comment(self.lines.held(line), &slots) || is_rule(self.lines.held(line)) => {}
                Err(_) if is_titled && self.is_record_title(line, element) => break,
                Err(misfit) => return Err(misfit),
            }
            line += 1;
        }
        self.cursor = Cursor::at_line(line);
        Ok(values)
    }

    /// Reads from the first line that is neither empty nor a title.
    fn below_titles(&mut self, wanted: &Type, whole: bool) -> Reading<(Value, Cursor)> {
        let (mut first_misfit, mut titles) = (None, 0);
        for line in self.cursor.line.. {
            match self.lines.get(line) {
                None => break,
                Some(text) if is_empty_row(text) => continue,
                // Text would take a comment's first word for a value.
                Some(text) if text.starts_with("# ") && is_comment(text, &Slot::all(wanted)) => continue,
                Some(_) => {}
            }
            let misfit = match self.record(line, wanted, whole) {
                Err(misfit) => misfit,
                read => return read,
            };
            if !self.is_record_title(line, wanted) {
                return Err(misfit);
            }
            titles += usize::from(!is_comment(self.lines.held(line), &Slot::all(wanted)));
            first_misfit.get_or_insert(misfit);
            if titles > MOST_TITLES {
                break;
            }
        }
        Err(first_misfit.unwrap_or_else(|| self.misfit(usize::MAX, "a value is missing")))
    }

    /// Whether a line that does not read as a value is a title, and not a damaged value.
    fn is_record_title(&mut self, line: usize, wanted: &Type) -> bool {
        let (text, slots) = (self.lines.held(line), Slot::all(wanted));
        if is_empty_row(text) || is_comment(text, &slots) || is_rule(text) {
            return true;
        }
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '|');
        let words: Vec<&str> =
            until(&self.lines.stop, text.split(is_gap)).filter(|word| !word.is_empty()).collect();
        // Words that any text would fit say nothing either way.
        let telling = || {
            until(&self.lines.stop, words.iter())
                .zip(slots.iter().cycle())
                .filter(|(_, slot)| !slot.takes_anything())
        };
        let fitting: Vec<_> = telling().filter_map(|(word, slot)| slot.read(word)).collect();
        let prose = telling().filter(|(word, slot)| is_prose(word) && slot.read(word).is_none()).count();
        let opens_with_words = telling().next().is_some_and(|(word, slot)| {
            slot.read(word).is_none() && !word.starts_with(|c: char| c.is_ascii_digit())
        });
        let could_be_misspelt = words.len() == 1 && !slots[0].is_numeric();
        words.last().is_some_and(|last| last.ends_with(':'))
            || (opens_with_words
                && !could_be_misspelt
                && prose >= fitting.len().max(1)
                && fitting.iter().all(Value::is_numeric))
    }

    /// Reads from a line's start, cutting it at spaces or else as a spreadsheet does.
    fn record(&mut self, line: usize, wanted: &Type, whole: bool) -> Reading<(Value, Cursor)> {
        let text = self.lines.held(line);
        // Cutting at spaces would lose the empty cells between tabs.
        let has = |wanted: u8| text.bytes().any(|byte| byte == wanted);
        let keeps_gaps = has(b'\t') && Slot::all(wanted).iter().any(|slot| slot.or_blank);
        let first = if keeps_gaps { Cut::At(b'\t') } else { Cut::Words };
        // No number holds a comma, and wording that misfit on every line of a sheet would be slow.
        let is_sheet = !keeps_gaps
            && has(b',')
            && text.split_whitespace().next().is_some_and(|word| word.contains(','))
            && Slot::all(wanted)[0].is_numeric();
        let mut misfit = match is_sheet {
            true => Misfit::new(line, 0..0, String::new()),
            false => match self.record_from(Cursor { line, word: 0, cut: first }, wanted, whole) {
                Err(misfit) => misfit,
                read => return read,
            },
        };
        let mut progress = self.words_before(&misfit);
        let text = self.lines.held(line);
        let mut cuts: Vec<Cut> =
            SEPARATORS.into_iter().filter(|&byte| text.contains(char::from(byte))).map(Cut::At).collect();
        cuts.extend(keeps_gaps.then_some(Cut::Words));
        cuts.extend(text.trim_start().starts_with(['[', '(', '|']).then_some(Cut::FramedWords));
        for cut in cuts {
            self.cut(line, cut);
            // A sheet may have empty columns at its left.
            let margin = self.fields.iter().take_while(|field| field.is_empty()).count();
            let word = if Slot::all(wanted)[0].or_blank { 0 } else { margin };
            match self.record_from(Cursor { line, word, cut }, wanted, whole) {
                Err(other) if self.words_before(&other) >= progress => {
                    (progress, misfit) = (self.words_before(&other), other);
                }
                Err(_) => {}
                read => {
                    if let Cut::At(separator) = cut {
                        self.layout.get_or_insert(Layout::Separated(separator));
                    }
                    return read;
                }
            }
        }
        Err(misfit)
    }

    /// How far the reading of the line in `fields` came.
    fn words_before(&self, misfit: &Misfit) -> usize {
        (0..self.fields.len())
            .take_while(|&index| self.fields.place(index).start < misfit.bytes.start)
            .count()
    }

    /// With `whole`, the value must be all that the line holds.
    fn record_from(&mut self, mut cursor: Cursor, wanted: &Type, whole: bool) -> Reading<(Value, Cursor)> {
        self.cut(cursor.line, cursor.cut);
        let value = self.take(&mut cursor, wanted)?;
        if whole && cursor.word < self.fields.unpadded_len() && !self.opens_comment(cursor.word) {
            let place = self.fields.place(cursor.word).start..self.lines.extent(cursor.line).end;
            let message = format!("a line has more than {}", counted(cursor.word, "word"));
            return Err(Misfit::new(cursor.line, place, message).label("left over"));
        }
        Ok((value, cursor))
    }

    fn opens_comment(&self, word: usize) -> bool {
        word > 0 && matches!(self.fields.get(word), Some("#" | "//")) && word + 1 < self.fields.len()
    }

    /// Reads on in the line that `fields` holds.
    fn take(&self, cursor: &mut Cursor, wanted: &Type) -> Reading<Value> {
        let line = cursor.line;
        match wanted {
            Type::Word { word, or_blank } => {
                let (slot, place) = (Slot::new(word, *or_blank), self.fields.place(cursor.word));
                let Some(text) = self.fields.get(cursor.word) else {
                    return Err(Misfit::new(line, place, "a line ends too soon".into())
                        .label(format!("expected {}", slot.description())));
                };
                cursor.word += 1;
                slot.read(text).ok_or_else(|| Misfit::word(line, place, text, slot))
            }
            Type::Tuple(parts) if let [a, b] = &parts[..] => {
                Ok(Value::pair(self.take(cursor, a)?, self.take(cursor, b)?))
            }
            Type::Tuple(parts) => Ok(Value::tuple(try_map(parts, |part| self.take(cursor, part))?.into())),
            Type::Container(Container::List, element) => {
                let keeps_gaps = Slot::all(element).iter().all(|slot| slot.or_blank);
                let end = if keeps_gaps { self.fields.len() } else { self.fields.unpadded_len() };
                let mut values = Vec::new();
                while cursor.word < end && !self.lines.is_stopped() {
                    let is_at_comment = self.opens_comment(cursor.word);
                    match self.take(cursor, element) {
                        Err(_) if is_at_comment => cursor.word = end,
                        value => values.push(value?),
                    }
                }
                Ok(Value::list(values))
            }
            Type::Container(..) => Err(self
                .misfit(line, "one line cannot hold a grid or further lines")
                .help("give this value in a `.json` file")),
        }
    }
}

/// The usual line, of letters and digits among spaces, read as `record` would. Else `None`.
fn plain_record(line: &str, wanted: &Type) -> Option<Value> {
    (line.len() < SLOW_TO_READ && line.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b' '))
        .then_some(())?;
    let read = |wanted: &Type, text: &str| match wanted {
        Type::Word { word, or_blank } => Slot::new(word, *or_blank).read(text),
        _ => None,
    };
    let mut words = line.split_ascii_whitespace();
    let value = match wanted {
        Type::Tuple(parts) if let [a, b] = &parts[..] => {
            Value::pair(read(a, words.next()?)?, read(b, words.next()?)?)
        }
        Type::Tuple(parts) => Value::tuple(
            try_map(parts, |part| words.next().and_then(|text| read(part, text)).ok_or(())).ok()?.into(),
        ),
        Type::Container(Container::List, element) => {
            let mut values = Vec::with_capacity(line.len().div_ceil(2).min(16));
            words.try_for_each(|text| read(element, text).map(|value| values.push(value)))?;
            Value::Array(Array::new(None, values.into()))
        }
        _ => read(wanted, words.next()?)?,
    };
    words.next().is_none().then_some(value)
}
