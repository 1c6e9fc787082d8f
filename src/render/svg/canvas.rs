//! SVG shapes, in whole pixels. All text is escaped here.

use std::fmt::Write;

use unicode_width::UnicodeWidthStr;

/// Across, then down.
pub type Position = (i64, i64);

/// Later layers cover earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layer {
    Fill,
    Mark,
    Shade,
    Grid,
    Border,
    Line,
    Token,
    Text,
}

/// Each shape stands alone, so two pictures can be told apart by the shapes that differ.
#[derive(Default)]
pub struct Canvas {
    pub shapes: Vec<(Layer, String)>,
    pub width: i64,
    pub height: i64,
    /// What positions are measured from.
    origin: Position,
}

/// The room between two parts of a picture.
const GAP: i64 = 12;

impl Canvas {
    /// Makes room for a part below the others. Positions then count from `inset` within it.
    pub fn begin(&mut self, (width, height): Position, inset: Position) {
        let top = if self.height == 0 { 0 } else { self.height + GAP };
        self.origin = (inset.0, top + inset.1);
        (self.width, self.height) = (self.width.max(width), top + height);
    }

    fn absolute(&self, (x, y): Position) -> Position {
        (self.origin.0 + x, self.origin.1 + y)
    }

    /// `paint` is a class, or a color such as `#fff`.
    pub fn rectangle(&mut self, layer: Layer, paint: &str, corner: Position, (width, height): Position) {
        let ((x, y), by) = (self.absolute(corner), if paint.starts_with('#') { "fill" } else { "class" });
        let shape = format!(r#"<rect {by}="{paint}" x="{x}" y="{y}" width="{width}" height="{height}"/>"#);
        self.shapes.push((layer, shape));
    }

    pub fn disc(&mut self, layer: Layer, class: &str, center: Position, radius: i64) {
        let (x, y) = self.absolute(center);
        self.shapes.push((layer, format!(r#"<circle class="{class}" cx="{x}" cy="{y}" r="{radius}"/>"#)));
    }

    /// Straight lines, as one shape.
    pub fn lines(&mut self, layer: Layer, class: &str, lines: impl IntoIterator<Item = [Position; 2]>) {
        let (mut path, mut pen) = (String::new(), None);
        for ends in lines {
            let [from, to] = ends.map(|end| self.absolute(end));
            if pen.replace(to) != Some(from) {
                let _ = write!(path, "M{} {}", from.0, from.1);
            }
            let _ = write!(path, "L{} {}", to.0, to.1);
        }
        if !path.is_empty() {
            self.shapes.push((layer, format!(r#"<path class="{class}" d="{path}"/>"#)));
        }
    }

    pub fn cross(&mut self, (x, y): Position, reach: i64) {
        let stroke = |slope: i64| [(x - reach, y - slope * reach), (x + reach, y + slope * reach)];
        self.lines(Layer::Line, "cross", [stroke(1), stroke(-1)]);
    }

    /// Centered on `at`, unless the class has it `start` or `end` there.
    pub fn text(&mut self, class: &str, at: Position, size: i64, text: &str) {
        // Not every viewer can center text by itself.
        let (x, y) = self.absolute((at.0, at.1 + (size * 36 + 50) / 100));
        let shape =
            format!(r#"<text class="{class}" x="{x}" y="{y}" font-size="{size}">{}</text>"#, escaped(text));
        self.shapes.push((Layer::Text, shape));
    }

    /// A part that is one line of text.
    pub fn line_of_text(&mut self, class: &str, size: i64, text: &str) {
        self.begin((text_width(text, size), size), (0, size / 2));
        self.text(&format!("start {class}"), (0, 0), size, text);
    }

    /// A line of a list, with a color behind it if it has a `light`.
    pub fn lit_line(&mut self, light: Option<&str>, class: &str, text: &str) {
        let (size, width) = (15, text_width(text, 15) + 12);
        self.height = (self.height - GAP).max(0);
        self.begin((width, 22), (6, 11));
        light.into_iter().for_each(|light| self.rectangle(Layer::Mark, light, (-6, -11), (width, 22)));
        self.text(&format!("start {class}"), (0, 0), size, text);
    }
}

/// An estimate on the generous side, as the viewer picks the font.
pub fn text_width(text: &str, size: i64) -> i64 {
    let capitals = text.chars().filter(|character| character.is_uppercase()).count();
    let arrows = text.matches(['←', '→']).count();
    (58 * text.width() + 16 * capitals + 42 * arrows) as i64 * size / 100
}

/// The largest size up to `size` at which the text is no wider than `room`.
pub fn size_to_fit(text: &str, size: i64, room: i64) -> i64 {
    (100 * room / text_width(text, 100).max(1)).clamp(1, size)
}

/// A character that can be seen, and that XML allows: a control character becomes its symbol.
pub fn visible(character: char) -> char {
    match character {
        '\0'..' ' => char::from_u32(0x2400 + u32::from(character)).unwrap_or(char::REPLACEMENT_CHARACTER),
        '\u{7f}'..'\u{a0}' | '\u{fffe}' | '\u{ffff}' => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

/// Text for an element or a quoted attribute, of XML or HTML.
pub fn escaped(text: &str) -> String {
    let mut out = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' => out.push_str("&amp;"),
            '<' => out.push_str("&lt;"),
            '>' => out.push_str("&gt;"),
            '"' => out.push_str("&quot;"),
            _ => out.push(visible(character)),
        }
    }
    out
}
