//! Words, lists and `lines of`.

use super::fields::Cut;
use super::text::{Cursor, Misfit, Reading, Text};
use super::word::Slot;
use crate::eval::{Type, Value};
use crate::syntax::Container;

impl Text {
    /// One word, or the rest of the line.
    pub fn within_line(&mut self, wanted: &Type) -> Reading<Value> {
        let Cursor { line, mut word, cut } = self.cursor;
        let line = self.next_filled(line).ok_or_else(|| self.misfit(usize::MAX, "a value is missing"))?;
        self.first_value.get_or_insert(line);
        self.cut(line, cut);
        let value = self.take(line, &mut word, wanted)?;
        self.cursor = if word < self.fields.unpadded_len() {
            Cursor { line, word, cut }
        } else {
            Cursor::at_line(line + 1)
        };
        Ok(value)
    }

    pub fn lines_of(&mut self, element: &Type) -> Reading<Value> {
        let Cursor { line, mut word, .. } = self.cursor;
        let mut line = self.next_filled(line).unwrap_or(line);
        self.first_value.get_or_insert(line);
        let mut values = Vec::new();
        while self.cut(line, Cut::Words) && self.fields.len() > 0 {
            values.push(self.take(line, &mut word, element)?);
            if word < self.fields.len() {
                return Err(Misfit::new(line, self.fields.place(word), "a line is too long".into()));
            }
            (line, word) = (line + 1, 0);
        }
        self.cursor = Cursor::at_line(line);
        Ok(Value::list(values))
    }

    /// Reads on from `word` in the line that `fields` holds.
    fn take(&self, line: usize, word: &mut usize, wanted: &Type) -> Reading<Value> {
        match wanted {
            Type::Word { .. } => {
                let (slot, place) = (Slot::all(wanted)[0], self.fields.place(*word));
                let Some(text) = self.fields.get(*word) else {
                    return Err(Misfit::new(line, place, "a line ends too soon".into())
                        .label(format!("expected {}", slot.description())));
                };
                *word += 1;
                slot.read(text).ok_or_else(|| Misfit::word(line, place, text, slot))
            }
            Type::Tuple(parts) => Ok(Value::tuple(
                parts.iter().map(|part| self.take(line, word, part)).collect::<Reading<_>>()?,
            )),
            Type::Container(Container::List, element) => {
                let (mut values, end) = (Vec::new(), self.fields.unpadded_len());
                while *word < end {
                    values.push(self.take(line, word, element)?);
                }
                Ok(Value::list(values))
            }
            Type::Container(..) => Err(self
                .misfit(line, "one line cannot hold a grid or further lines")
                .help("give this value in a `.json` file")),
        }
    }
}
