//! What is written in one square. The usual shorthands of puzzle data become the usual signs.

use super::canvas::{Canvas, Layer, Position, size_to_fit};
use super::grid::SQUARE;

const LABEL_SIZE: i64 = 22;
const SMALL_SIZE: i64 = 11;
pub const TOKEN_RADIUS: i64 = 14;

pub fn label(canvas: &mut Canvas, class: &str, center: Position, text: &str) {
    canvas.text(class, center, size_to_fit(text, LABEL_SIZE, SQUARE - 8), text);
}

pub fn corner(canvas: &mut Canvas, class: &str, (x, y): Position, text: &str) {
    let size = size_to_fit(text, SMALL_SIZE, SQUARE - 8);
    canvas.text(&format!("start {class}"), (x - SQUARE / 2 + 5, y - SQUARE / 2 + 10), size, text);
}

/// A label in a ring, which lines end at or pass behind.
pub fn token(canvas: &mut Canvas, class: &str, center: Position, text: &str) {
    canvas.disc(Layer::Token, "token", center, TOKEN_RADIUS);
    in_disc(canvas, class, center, text);
}

pub fn in_disc(canvas: &mut Canvas, class: &str, (x, y): Position, text: &str) {
    match text {
        // Fonts set it small and high.
        "*" => canvas.text(class, (x, y + 4), 30, text),
        _ => canvas.text(class, (x, y), size_to_fit(text, 18, 2 * TOKEN_RADIUS - 6), text),
    }
}

pub fn is_stone(text: &str) -> bool {
    matches!(text, "w" | "b")
}

/// `w` is a white one, which lines show through, and `b` a black one.
pub fn stone(canvas: &mut Canvas, center: Position, text: &str) {
    let (layer, class) = if text == "w" { (Layer::Border, "token") } else { (Layer::Token, "clue") };
    canvas.disc(layer, class, center, TOKEN_RADIUS - 2);
}

/// `17,4` as a square that a diagonal splits. `None` for any other text.
pub fn split(canvas: &mut Canvas, (x, y): Position, text: &str) -> Option<()> {
    let (below, beside) = text.split_once(',')?;
    let (half, offset) = (SQUARE / 2, SQUARE / 5 + 1);
    canvas.lines(Layer::Border, "rule", [[(x - half, y - half), (x + half, y + half)]]);
    for (part, at) in [(below, (x - offset, y + offset + 1)), (beside, (x + offset, y - offset))] {
        if !part.is_empty() {
            canvas.text("clue", at, size_to_fit(part, 14, half - 2), part);
        }
    }
    Some(())
}

/// `2e` as `2→`. Any other text stays.
pub fn with_arrow(text: &str) -> String {
    let number = text.trim_end_matches(|last: char| last.is_ascii_alphabetic());
    let arrow = match text[number.len()..].to_ascii_lowercase().as_str() {
        _ if number.parse::<u64>().is_err() => return text.into(),
        "n" => '↑',
        "e" => '→',
        "s" => '↓',
        "w" => '←',
        _ => return text.into(),
    };
    format!("{number}{arrow}")
}

/// The values that are left, each where it would stand among all of them.
pub fn candidates(canvas: &mut Canvas, (x, y): Position, candidates: &[Option<String>]) {
    let columns = (1..).find(|side| side * side >= candidates.len() as i64).unwrap_or(1).max(3);
    let pitch = (SQUARE - 4) / columns;
    for (text, at) in candidates.iter().zip(0..) {
        if let Some(text) = text {
            let offset = |steps: i64| pitch * steps - pitch * (columns - 1) / 2;
            let center = (x + offset(at % columns), y + offset(at / columns));
            canvas.text("quiet", center, size_to_fit(text, pitch - 2, pitch), text);
        }
    }
}
