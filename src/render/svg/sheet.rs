//! Finished pictures, and the SVG document that holds them.

use std::fmt::{self, Display};

use super::STYLE;
use super::canvas::Canvas;
use crate::error::Error;

const MARGIN: i64 = 16;
const GUTTER: i64 = 64;
/// Pictures stand side by side up to this width, at which they still read well across a page.
const PAGE_WIDTH: i64 = 900;
const CAPTION_SIZE: i64 = 15;

/// A drawing of one puzzle or solution, to be put on a [`Sheet`].
#[derive(Clone, Debug, Default)]
pub struct Picture {
    shapes: String,
    width: i64,
    height: i64,
}

impl Picture {
    pub(crate) fn of(canvas: Canvas) -> Self {
        Self::default().extended(|empty| *empty = canvas)
    }

    /// Adds a line of text below.
    #[must_use]
    pub fn with_caption(self, caption: &str) -> Self {
        self.extended(|canvas| canvas.line_of_text("quiet", CAPTION_SIZE, caption))
    }

    fn extended(mut self, draw: impl FnOnce(&mut Canvas)) -> Self {
        let mut canvas = Canvas::default();
        (canvas.width, canvas.height) = (self.width, self.height);
        draw(&mut canvas);
        canvas.shapes.sort_by_key(|&(layer, _)| layer);
        self.shapes.extend(canvas.shapes.iter().flat_map(|(_, shape)| [shape, "\n"]));
        Self { width: canvas.width, height: canvas.height, ..self }
    }
}

/// Pictures in rows. It displays as one SVG document.
#[derive(Clone, Debug, Default)]
pub struct Sheet {
    pictures: Vec<Picture>,
}

impl Sheet {
    /// The most pictures that it holds.
    pub const CAPACITY: usize = 1000;

    /// Adds a picture after the others. Fails if the sheet is full.
    pub fn push(&mut self, picture: Picture) -> Result<(), Error> {
        if self.pictures.len() == Self::CAPACITY {
            let error = Error::new("an SVG sheet holds at most 1,000 pictures");
            return Err(error.with_help("ask for fewer solutions or puzzles at a time"));
        }
        self.pictures.push(picture);
        Ok(())
    }

    /// Whether it has no picture.
    pub fn is_empty(&self) -> bool {
        self.pictures.is_empty()
    }
}

impl Display for Sheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let pitch = self.pictures.iter().map(|picture| picture.width).max().unwrap_or(0) + GUTTER;
        let columns = (((PAGE_WIDTH + GUTTER) / pitch) as usize).min(self.pictures.len()).max(1);
        let rows = || self.pictures.chunks(columns);
        let height_of =
            |row: &[Picture]| row.iter().map(|picture| picture.height).max().unwrap_or(0) + GUTTER;
        let width = 2 * MARGIN + columns as i64 * pitch - GUTTER;
        let height = 2 * MARGIN + (rows().map(height_of).sum::<i64>() - GUTTER).max(0);
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" class="bt" width="{width}" height="{height}" viewBox="0 0 {width} {height}">"#
        )?;
        writeln!(f, "<style>\n{STYLE}</style>")?;
        writeln!(f, r#"<rect class="light" width="{width}" height="{height}"/>"#)?;
        let mut top = MARGIN;
        for row in rows() {
            for (picture, column) in row.iter().zip(0..) {
                let left = MARGIN + column * pitch;
                writeln!(f, "<g transform=\"translate({left} {top})\">\n{}</g>", picture.shapes)?;
            }
            top += height_of(row);
        }
        writeln!(f, "</svg>")
    }
}
