//! Grids.

use super::Layout;
use super::fields::Cut;
use super::text::{Cursor, Misfit, Reading, Text};
use super::word::{Slot, assemble};
use crate::eval::{Type, Value};

impl Text {
    pub fn grid(&mut self, element: &Type, square: bool) -> Reading<Value> {
        let slots = Slot::all(element);
        let top = self.next_filled(self.cursor.line).unwrap_or(self.cursor.line);
        self.first_value.get_or_insert(top);
        let spaced = self.lines.get(top).is_some_and(|row| row.trim().contains(char::is_whitespace));
        let cut = if spaced { Cut::Words } else { Cut::Characters };
        let (mut values, mut width, mut line) = (Vec::with_capacity(81), 0, top);
        while self.cut(line, cut) && self.fields.len() > 0 {
            let mut words = Vec::with_capacity(self.fields.len());
            for (index, (text, slot)) in self.fields.iter().zip(slots.iter().cycle()).enumerate() {
                words.push(
                    slot.read(text)
                        .ok_or_else(|| Misfit::word(line, self.fields.place(index), text, *slot))?,
                );
            }
            let count = words.len() / slots.len();
            if line > top && count != width {
                return Err(self.misfit(line, "the rows differ in length"));
            }
            let mut words = words.into_iter();
            values.extend((0..count).map(|_| assemble(element, &mut words)));
            (width, line) = (count, line + 1);
            if square && !spaced && width >= 81 {
                width = width.isqrt();
                break;
            }
            if square && line - top == width {
                break;
            }
        }
        if square && (width < 2 || values.len() != width * width) {
            return Err(self.misfit(top, "the grid is not square"));
        }
        self.cursor = Cursor::at_line(line);
        self.layout.get_or_insert(Layout { cut, one_line: square && line == top + 1 });
        Ok(self.grid_of(values, width))
    }
}
