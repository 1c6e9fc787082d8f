//! One JSON value as a value of its declared type.

use super::json::reason;
use super::lines::Lines;
use super::text::{GridKeys, Text};
use super::word::{Alphabet, Slot, quoted};
use super::{Layout, lines_of_text};
use crate::error::counted;
use crate::eval::{Type, Value};
use crate::syntax::Container;

/// What is wrong, and with which part of the JSON.
pub struct Flaw<'j> {
    pub json: &'j str,
    pub message: String,
    pub label: Option<String>,
}

type Decoding<'j, T> = Result<T, Flaw<'j>>;

pub struct Decoder<'d> {
    pub grid_keys: &'d mut GridKeys,
    pub alphabet: &'d mut Alphabet,
    pub layout: &'d mut Option<Layout>,
    pub lines: &'d Lines,
}

fn unfit<'j>(json: &'j str, expected: &str) -> Flaw<'j> {
    let found = match json.as_bytes().first() {
        Some(b'[') => "an array".into(),
        Some(b'{') => "an object".into(),
        _ => quoted(json),
    };
    Flaw { json, message: format!("{found} does not fit"), label: Some(format!("expected {expected}")) }
}

/// The elements of an array that the parser has found sound, so that only its commas are left to find.
fn elements(json: &str) -> Decoding<'_, impl Iterator<Item = &str>> {
    let mut rest = json.strip_prefix('[').ok_or_else(|| unfit(json, "an array"))?;
    Ok(std::iter::from_fn(move || {
        let (bytes, mut end, mut arrays, mut objects) = (rest.as_bytes(), 0, 0usize, 0usize);
        loop {
            match *bytes.get(end)? {
                b',' | b']' if arrays + objects == 0 => break,
                // Within an inner array, only brackets and quotes matter.
                b'[' => {
                    arrays += 1;
                    end += memchr::memchr3(b'[', b']', b'"', &bytes[end + 1..])?;
                }
                b']' => arrays -= 1,
                b'{' if arrays == 0 => objects += 1,
                b'}' if arrays == 0 => objects -= 1,
                b'"' => {
                    end += 1;
                    while bytes[end] != b'"' {
                        end += if bytes[end] == b'\\' { 2 } else { 1 };
                    }
                }
                _ => {}
            }
            end += 1;
        }
        let element = rest[..end].trim_ascii();
        rest = &rest[end + 1..];
        Some(element).filter(|element| !element.is_empty())
    }))
}

fn string(json: &str) -> Decoding<'_, String> {
    serde_json::from_str(json).map_err(|error| Flaw { json, message: reason(&error), label: None })
}

#[inline]
fn word<'j>(json: &'j str, slot: Slot) -> Decoding<'j, Value> {
    let value = match json.as_bytes().first() {
        Some(b'"') if slot.takes_anything() && !slot.or_blank => Some(Value::text(&string(json)?)),
        Some(b'"') => slot.read(string(json)?.trim()),
        Some(b'n') => slot.or_blank.then_some(Value::Blank),
        Some(b'[' | b'{') => None,
        _ => slot.read(json),
    };
    value.ok_or_else(|| unfit(json, &slot.description().replace("`.` for a blank", "null")))
}

impl Decoder<'_> {
    pub fn value<'j>(&mut self, json: &'j str, wanted: &Type) -> Decoding<'j, Value> {
        match wanted {
            _ if self.lines.is_stopped() => Err(Flaw { json, message: "stopped".into(), label: None }),
            Type::Word { word: allowed, or_blank } => word(json, Slot::new(allowed, *or_blank)),
            _ if json.starts_with('"') => self.embedded(json, wanted),
            Type::Tuple(parts) => {
                let elements: Vec<&str> = elements(json)?.collect();
                if elements.len() != parts.len() {
                    let message = format!("this array has {}", counted(elements.len(), "element"));
                    return Err(Flaw { json, message, label: Some(format!("expected {}", parts.len())) });
                }
                let values = elements.into_iter().zip(parts).map(|(json, part)| self.value(json, part));
                Ok(Value::tuple(values.collect::<Decoding<_>>()?))
            }
            Type::Container(Container::List | Container::Lines, element) => {
                let mut values = Vec::new();
                self.append(elements(json)?, element, &mut values).map(|()| Value::list(values))
            }
            Type::Container(kind, element) => self.grid(json, element, *kind == Container::SquareGrid),
        }
    }

    fn append<'j>(
        &mut self,
        elements: impl Iterator<Item = &'j str>,
        wanted: &Type,
        values: &mut Vec<Value>,
    ) -> Decoding<'j, ()> {
        for json in elements {
            values.push(match wanted {
                Type::Word { word: allowed, or_blank } if !self.lines.is_stopped() => {
                    word(json, Slot::new(allowed, *or_blank))?
                }
                _ => self.value(json, wanted)?,
            });
        }
        Ok(())
    }

    /// A string that holds a value as a text file would.
    fn embedded<'j>(&mut self, json: &'j str, wanted: &Type) -> Decoding<'j, Value> {
        let mut lines = lines_of_text("", &string(json)?, 0);
        lines.stop = self.lines.stop.clone();
        let mut text = Text::new(lines);
        self.swap_caches(&mut text);
        let value = text.value(wanted);
        self.swap_caches(&mut text);
        *self.layout = self.layout.or(text.layout);
        match value {
            Err(misfit) => Err(Flaw { json, message: misfit.message, label: misfit.label }),
            Ok(_) if text.has_more(wanted) => {
                Err(Flaw { json, message: "this string holds more than one value".into(), label: None })
            }
            Ok(value) => Ok(value),
        }
    }

    fn swap_caches(&mut self, text: &mut Text) {
        std::mem::swap(&mut text.grid_keys, self.grid_keys);
        std::mem::swap(&mut text.alphabet, self.alphabet);
    }

    /// An array of rows, each an array or a string; or, for a square, one array of all its cells.
    fn grid<'j>(&mut self, json: &'j str, element: &Type, square: bool) -> Decoding<'j, Value> {
        let rows: Vec<&str> = elements(json)?.collect();
        let mut cells = Vec::with_capacity(rows.len().saturating_mul(rows.len()).min(json.len() / 2));
        let is_cell =
            |json: &&str| matches!(element, Type::Word { .. }) && word(json, Slot::all(element)[0]).is_ok();
        let side = rows.len().isqrt();
        let is_flat =
            !rows.iter().any(|row| row.starts_with('[') || row.len() > side + 2 && row.starts_with('"'));
        if square && side >= 2 && side * side == rows.len() && is_flat && rows.iter().any(is_cell) {
            self.append(rows.into_iter(), element, &mut cells)?;
            return Ok(self.grid_keys.grid(cells, side));
        }
        let mut lengths = Vec::with_capacity(rows.len());
        for row in &rows {
            let before = cells.len();
            self.row(row, element, &mut cells)?;
            lengths.push(cells.len() - before);
        }
        let mut widths = lengths.clone();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).map_or(0, |&middle| middle);
        if let Some(odd) = lengths.iter().position(|&length| length != width) {
            let message = format!("this row has {}", counted(lengths[odd], "cell"));
            return Err(Flaw {
                json: rows[odd],
                message,
                label: Some(format!("expected {width}, like the other rows")),
            });
        }
        if width == 0 || (square && (width != rows.len() || width < 2)) {
            let message = if width == 0 { "the grid has no cells" } else { "the grid is not square" };
            let label = format!("{} of {}", counted(rows.len(), "row"), counted(width, "cell"));
            return Err(Flaw { json, message: message.into(), label: Some(label) });
        }
        Ok(self.grid_keys.grid(cells, width))
    }

    fn row<'j>(&mut self, json: &'j str, element: &Type, cells: &mut Vec<Value>) -> Decoding<'j, ()> {
        if !json.starts_with('"') {
            return self.append(elements(json)?, element, cells);
        }
        match self.embedded(json, &Type::Container(Container::Grid, Box::new(element.clone())))? {
            Value::Array(row) => cells.extend_from_slice(&row.values),
            _ => return Err(unfit(json, "a row")),
        }
        Ok(())
    }
}
