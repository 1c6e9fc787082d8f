//! Draws the values that are not on a board: rows of boxes, tables, and tables of choices.

use super::canvas::{Canvas, Layer, Position, size_to_fit, text_width};
use super::grid::SQUARE;
use crate::eval::Value;
use crate::render::label;
use crate::render::text::{TRUE_MARK, Table, on_one_line};

const TEXT_SIZE: i64 = 17;
const INDEX_SIZE: i64 = 11;
const ROW_HEIGHT: i64 = 30;
const PADDING: i64 = 12;
/// A list goes on in the next row past this width.
const MOST_WIDTH: i64 = 840;

/// Draws a value under its name if `is_titled`. `ink` is the class of its text.
pub fn draw(canvas: &mut Canvas, name: &str, value: &Value, ink: &str, is_titled: bool) {
    let table = Table::of(value);
    let list = match value {
        Value::Array(list) if !list.values.is_empty() => list,
        _ => return canvas.line_of_text(ink, TEXT_SIZE, &format!("{name} = {}", on_one_line(value))),
    };
    if is_titled {
        title(canvas, name);
    }
    match table {
        Some(table) => draw_table(canvas, &table, list.keys.is_some(), ink),
        None => draw_list(canvas, &list.values, ink),
    }
}

pub fn title(canvas: &mut Canvas, name: &str) {
    canvas.line_of_text("quiet", 14, name);
}

fn frame(canvas: &mut Canvas, layer: Layer, class: &str, (left, top): Position, (right, bottom): Position) {
    let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
    canvas.lines(layer, class, corners.windows(2).map(|side| [side[0], side[1]]));
}

fn draw_list(canvas: &mut Canvas, values: &[Value], ink: &str) {
    let texts: Vec<String> = values
        .iter()
        .map(|value| if *value == Value::Blank { String::new() } else { label(value) })
        .collect();
    let width = texts.iter().map(|text| text_width(text, TEXT_SIZE + 2) + PADDING).fold(SQUARE, i64::max);
    let mut index = 1..;
    for row in texts.chunks((MOST_WIDTH / width).max(1) as usize) {
        let top = INDEX_SIZE + 6;
        canvas.begin((row.len() as i64 * width + 2, top + SQUARE + 1), (1, top));
        for ((text, left), index) in row.iter().zip((0..).step_by(width as usize)).zip(&mut index) {
            frame(canvas, Layer::Border, "rule", (left, 0), (left + width, SQUARE));
            canvas.text("quiet", (left + width / 2, -INDEX_SIZE), INDEX_SIZE, &index.to_string());
            canvas.text(ink, (left + width / 2, SQUARE / 2), TEXT_SIZE + 2, text);
        }
    }
}

fn draw_table(canvas: &mut Canvas, table: &Table, has_keys: bool, ink: &str) {
    let mut edges = vec![0];
    for (column, characters) in table.widths().into_iter().enumerate() {
        let texts = table.0.iter().filter_map(|row| row.get(column));
        let widest = texts.map(|entry| text_width(&entry.text, TEXT_SIZE)).max().unwrap_or(0);
        edges.push(edges[column] + if characters <= 1 { ROW_HEIGHT } else { widest + 2 * PADDING });
    }
    let (width, height) = (edges[edges.len() - 1], table.0.len() as i64 * ROW_HEIGHT);
    canvas.begin((width, height + 2), (0, 1));
    let across = |y: i64| [(0, y), (width, y)];
    canvas.lines(Layer::Border, "rule", [across(0), across(height)]);
    canvas.lines(Layer::Grid, "lattice", (1..table.0.len() as i64).map(|row| across(row * ROW_HEIGHT)));
    let has_heading = has_keys && table.0[0][0].text.is_empty();
    for (entries, row) in table.0.iter().zip(0..) {
        let y = row * ROW_HEIGHT + ROW_HEIGHT / 2;
        for (column, (entry, sides)) in entries.iter().zip(edges.windows(2)).enumerate() {
            let is_key = (has_keys && column == 0) || (has_heading && row == 0);
            let (x, anchor) = match entry.is_number {
                _ if sides[1] - sides[0] == ROW_HEIGHT => (sides[0] + ROW_HEIGHT / 2, ""),
                true => (sides[1] - PADDING, " end"),
                false => (sides[0] + PADDING, " start"),
            };
            if entry.text == TRUE_MARK {
                canvas.disc(Layer::Shade, "shade", (sides[0].midpoint(sides[1]), y), 8);
            } else {
                canvas.text(
                    &format!("{}{anchor}", if is_key { "clue" } else { ink }),
                    (x, y),
                    TEXT_SIZE,
                    &entry.text,
                );
            }
        }
    }
}

/// How one value of one variable stands.
#[derive(Clone, Copy, PartialEq)]
pub enum Choice {
    Open,
    Taken,
    RuledOut,
}

/// A row for each variable and a column for each value, like a chessboard with a piece in each row.
pub struct Choices {
    pub values: Vec<String>,
    /// The variable's name, the class that lights it up, and a choice for each value.
    pub rows: Vec<(String, Option<&'static str>, Vec<Choice>)>,
}

impl Choices {
    pub fn draw(&self, canvas: &mut Canvas) {
        let side = (400 / self.rows.len().max(self.values.len()).max(1) as i64).clamp(20, SQUARE);
        let left = self.rows.iter().map(|(name, ..)| text_width(name, 13)).max().unwrap_or(0) + 8;
        let (width, height) = (self.values.len() as i64 * side, self.rows.len() as i64 * side);
        canvas.begin((left + width + 3, height + 25), (left, 22));
        frame(canvas, Layer::Border, "border", (0, 0), (width, height));
        for (value, column) in self.values.iter().zip(0..) {
            canvas.text("quiet", (column * side + side / 2, -13), size_to_fit(value, 13, side - 2), value);
        }
        for ((name, light, choices), row) in self.rows.iter().zip(0..) {
            canvas.text("quiet end", (-8, row * side + side / 2), 13, name);
            let is_set = choices.contains(&Choice::Taken);
            for (&choice, column) in choices.iter().zip(0..) {
                let (corner, (x, y)) =
                    ((column * side, row * side), (column * side + side / 2, row * side + side / 2));
                if (row + column) % 2 == 1 {
                    canvas.rectangle(Layer::Fill, "checker", corner, (side, side));
                }
                if let Some(class) = light.filter(|_| !is_set || choice == Choice::Taken) {
                    canvas.rectangle(Layer::Mark, class, corner, (side, side));
                }
                match choice {
                    Choice::Taken => canvas.disc(Layer::Token, "answer", (x, y), side * 3 / 10),
                    Choice::RuledOut if !is_set => canvas.cross((x, y), 4),
                    _ => {}
                }
            }
        }
    }
}
