//! One JSON value as a value of its declared type.

use serde_json::value::RawValue;

use super::json::reason;
use super::lines::Lines;
use super::text::{GridKeys, Text};
use super::word::{Slot, quoted};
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

fn elements(json: &str) -> Decoding<'_, Vec<&str>> {
    let elements: Vec<&RawValue> = serde_json::from_str(json).map_err(|_| unfit(json, "an array"))?;
    Ok(elements.into_iter().map(RawValue::get).collect())
}

fn string(json: &str) -> Decoding<'_, String> {
    serde_json::from_str(json).map_err(|error| Flaw { json, message: reason(&error), label: None })
}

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
                let elements = elements(json)?;
                if elements.len() != parts.len() {
                    let message = format!("this array has {}", counted(elements.len(), "element"));
                    return Err(Flaw { json, message, label: Some(format!("expected {}", parts.len())) });
                }
                let values = elements.into_iter().zip(parts).map(|(json, part)| self.value(json, part));
                Ok(Value::tuple(values.collect::<Decoding<_>>()?))
            }
            Type::Container(Container::List | Container::Lines, element) => {
                Ok(Value::list(self.values(&elements(json)?, element)?))
            }
            Type::Container(kind, element) => self.grid(json, element, *kind == Container::SquareGrid),
        }
    }

    fn values<'j>(&mut self, elements: &[&'j str], wanted: &Type) -> Decoding<'j, Vec<Value>> {
        elements.iter().map(|json| self.value(json, wanted)).collect()
    }

    /// A string that holds a value as a text file would.
    fn embedded<'j>(&mut self, json: &'j str, wanted: &Type) -> Decoding<'j, Value> {
        let mut lines = lines_of_text("", &string(json)?, 0);
        lines.stop = self.lines.stop.clone();
        let mut text = Text::new(lines);
        std::mem::swap(&mut text.grid_keys, self.grid_keys);
        let value = text.value(wanted);
        std::mem::swap(&mut text.grid_keys, self.grid_keys);
        *self.layout = self.layout.or(text.layout);
        match value {
            Err(misfit) => Err(Flaw { json, message: misfit.message, label: misfit.label }),
            Ok(_) if text.has_more(wanted) => {
                Err(Flaw { json, message: "this string holds more than one value".into(), label: None })
            }
            Ok(value) => Ok(value),
        }
    }

    /// An array of rows, each an array or a string; or, for a square, one array of all its cells.
    fn grid<'j>(&mut self, json: &'j str, element: &Type, square: bool) -> Decoding<'j, Value> {
        let rows = elements(json)?;
        let is_cell =
            |json: &&str| matches!(element, Type::Word { .. }) && word(json, Slot::all(element)[0]).is_ok();
        let side = rows.len().isqrt();
        let is_flat =
            !rows.iter().any(|row| row.starts_with('[') || row.len() > side + 2 && row.starts_with('"'));
        if square && side >= 2 && side * side == rows.len() && is_flat && rows.iter().any(is_cell) {
            let cells = self.values(&rows, element)?;
            return Ok(self.grid_keys.grid(cells, side));
        }
        let cells: Vec<Vec<Value>> =
            rows.iter().map(|row| self.row(row, element)).collect::<Decoding<_>>()?;
        let mut widths: Vec<usize> = cells.iter().map(Vec::len).collect();
        widths.sort_unstable();
        let width = widths.get(widths.len() / 2).map_or(0, |&middle| middle);
        if let Some(odd) = cells.iter().position(|row| row.len() != width) {
            let message = format!("this row has {}", counted(cells[odd].len(), "cell"));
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
        Ok(self.grid_keys.grid(cells.into_iter().flatten().collect(), width))
    }

    fn row<'j>(&mut self, json: &'j str, element: &Type) -> Decoding<'j, Vec<Value>> {
        if !json.starts_with('"') {
            return self.values(&elements(json)?, element);
        }
        match self.embedded(json, &Type::Container(Container::Grid, Box::new(element.clone())))? {
            Value::Array(row) => Ok(row.values.to_vec()),
            _ => Err(unfit(json, "a row")),
        }
    }
}
