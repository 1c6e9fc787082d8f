//! A square grid on one line, perhaps beside other fields.

use std::ops::Range;

use super::fields::{Cut, SEPARATORS};
use super::grid::{Block, Outline, Wanted};
use super::lines::{SLOW_TO_READ, range_in, until};
use super::text::Text;
use crate::eval::Value;

/// A shorter line is one row of a grid.
pub const FEWEST_CELLS: usize = 81;

fn whole(words: Vec<Value>, line: usize, cut: Cut, wanted: &Wanted) -> Option<Block> {
    let cells = words.len() / wanted.slots.len();
    let side = cells.isqrt();
    let outline = Outline { height: side, width: side, cut, one_line: true };
    (cells >= FEWEST_CELLS && side * side == cells).then_some(Block { words, outline, end: line + 1 })
}

/// Counting the characters of a very long line is far quicker than reading them.
fn is_surely_unsquare(text: &str, wanted: &Wanted) -> bool {
    let is_square = |cells: usize| cells.isqrt().pow(2) == cells;
    text.len() > SLOW_TO_READ && wanted.slots.len() == 1 && !is_square(text.chars().count())
}

impl Text {
    fn may_hold_grid(&self, line: usize, wanted: &Wanted) -> bool {
        wanted.square && self.lines.held(line).len() >= FEWEST_CELLS
    }

    /// A line that is a grid and nothing else.
    pub fn one_line(&mut self, line: usize, wanted: &Wanted) -> Option<Block> {
        self.may_hold_grid(line, wanted).then_some(())?;
        (!is_surely_unsquare(self.lines.held(line).trim(), wanted)).then_some(())?;
        let mut words = Vec::with_capacity(self.lines.held(line).len());
        self.row(line, Cut::Characters, wanted, &mut words)?;
        whole(words, line, Cut::Characters, wanted)
    }

    /// The first field from byte `from` on that is meant as a grid, even if a damaged one: the
    /// solution beside a damaged puzzle must not be read in its place.
    pub fn long_field(&self, line: usize, from: usize, wanted: &Wanted) -> Option<Range<usize>> {
        const FEWEST_CHARACTERS: usize = 20;
        let text = self.lines.held(line);
        let is_gap = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '|' | '"' | '\'' | ':' | '=');
        let is_mostly_cells = |field: &&str| {
            let mut cells = until(&self.lines.stop, field.chars()).zip(wanted.slots.iter().cycle());
            let allowance = field.len() / 8;
            cells
                .by_ref()
                .filter(|(cell, slot)| slot.read_character(*cell).is_none())
                .nth(allowance)
                .is_none()
        };
        let field = until(&self.lines.stop, text[from..].split(is_gap))
            .filter(|field| field.len() >= FEWEST_CHARACTERS)
            .find(is_mostly_cells)?;
        Some(range_in(text, field))
    }

    pub fn one_line_field(&mut self, line: usize, from: usize, wanted: &Wanted) -> Option<Block> {
        let ([slot], true) = (&wanted.slots[..], self.may_hold_grid(line, wanted)) else { return None };
        let field = &self.lines.held(line)[self.long_field(line, from, wanted)?];
        (!is_surely_unsquare(field, wanted)).then_some(())?;
        let mut words = Vec::with_capacity(field.len());
        self.alphabet.read(*slot, field, &mut words, &self.lines.stop).then_some(())?;
        whole(words, line, Cut::Characters, wanted)
    }

    /// A line of cells that are set apart, one by one or a row at a time.
    pub fn one_line_of_cells(&mut self, line: usize, wanted: &Wanted) -> Option<Block> {
        self.may_hold_grid(line, wanted).then_some(())?;
        let cuts = SEPARATORS.map(Cut::At).into_iter().chain([Cut::Words, Cut::FramedCharacters]);
        let block = cuts.into_iter().find_map(|cut| {
            let (text, mut words) = (self.lines.held(line), Vec::new());
            (cut != Cut::FramedCharacters || text.contains(|c: char| !c.is_alphanumeric() && c != '.'))
                .then_some(())?;
            self.row(line, cut, wanted, &mut words)?;
            let block = whole(words, line, cut, wanted)?;
            let is_by_rows = |text: &mut Self| {
                text.cut(line, Cut::FramedWords);
                text.fields.iter().all(|row| row.chars().count() == block.outline.width)
            };
            (cut != Cut::FramedCharacters || is_by_rows(self)).then_some(block)
        })?;
        // About as many lines as cells are the rows of one large grid, even if a damaged one.
        let cells = block.outline.width * block.outline.width;
        let is_large_grid = !self.last_on_one_line
            && (line..line + cells + 3)
                .take_while(|&below| !self.is_empty_line(below))
                .count()
                .abs_diff(cells)
                <= 2;
        (!is_large_grid).then_some(block)
    }
}
