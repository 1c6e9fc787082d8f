//! Grids: the plain reading first, then the other ways that people write them.

use super::Layout;
use super::fields::{Cut, SEPARATORS, is_bar};
use super::notes::{MOST_TITLES, is_comment, is_empty_row, is_prose, is_rule, size_line};
use super::text::{Cursor, Misfit, Reading, Text};
use super::word::{Slot, Slots, assemble};
use crate::eval::{Type, Value};

/// What a grid is to hold.
pub struct Wanted<'t> {
    /// The words of one cell.
    pub slots: Slots<'t>,
    pub square: bool,
}

/// The measures of a grid in the text.
#[derive(Clone, Copy)]
pub struct Outline {
    pub height: usize,
    /// In cells.
    pub width: usize,
    pub cut: Cut,
    pub one_line: bool,
}

/// A grid that one of the readings has found.
pub struct Block {
    pub words: Vec<Value>,
    pub outline: Outline,
    /// The line after it.
    pub end: usize,
}

impl Text {
    pub fn grid(&mut self, element: &Type, square: bool) -> Reading<Value> {
        let wanted = Wanted { slots: Slot::all(element), square };
        self.sound = None;
        self.unfit.clear();
        let Block { mut words, outline, end } = match self.cursor.word {
            0 => self.find_block(&wanted)?,
            _ => self.block_within_line(&wanted)?,
        };
        if self.lines.is_stopped() {
            return Err(Misfit::new(self.cursor.line, 0..0, "stopped".into()));
        }
        self.cursor = Cursor::at_line(end);
        self.last_on_one_line = outline.one_line;
        self.layout.get_or_insert(match outline.cut {
            _ if outline.one_line => Layout::OneLine,
            Cut::Characters | Cut::FramedCharacters => Layout::Packed,
            Cut::Words | Cut::FramedWords => Layout::Separated(b' '),
            Cut::At(separator) => Layout::Separated(separator),
        });
        if let Type::Tuple(_) = element {
            let mut parts = words.into_iter();
            words = (0..outline.height * outline.width).map(|_| assemble(element, &mut parts)).collect();
        }
        Ok(self.grid_keys.grid(words, outline.width))
    }

    /// Only a grid on one line can follow other values on that line.
    fn block_within_line(&mut self, wanted: &Wanted) -> Reading<Block> {
        let Cursor { line, word, cut } = self.cursor;
        self.cut(line, cut);
        let place = self.fields.place(word);
        self.one_line_field(line, place.start, wanted).ok_or_else(|| {
            Misfit::new(line, place, "a grid starts on a line of its own".into()).label("left over")
        })
    }

    fn find_block(&mut self, wanted: &Wanted) -> Reading<Block> {
        let (mut top, mut notes, mut titles) = (self.cursor.line, Vec::new(), 0);
        let mut tabbed_lines = 0;
        while let Some(line) = self.lines.get(top) {
            // Tabs alone may be a spreadsheet's row of blanks.
            if line.trim_start().is_empty() {
                tabbed_lines += usize::from(line.contains('\t'));
                if line.contains('\t')
                    && tabbed_lines <= MOST_TITLES
                    && let Some(block) = self.sheet(top, b'\t', wanted, !notes.is_empty())?
                {
                    return self.under_notes(block, top, &notes, wanted);
                }
            } else if notes.len() > MOST_TITLES && is_comment(line, &wanted.slots) {
                // Below so many notes, a comment is not tried as a row.
            } else if let Some(block) = self.block_at(top, wanted, !notes.is_empty())? {
                return self.under_notes(block, top, &notes, wanted);
            } else {
                titles += usize::from(!is_comment(self.lines.held(top), &wanted.slots));
                let is_hopeless = self.came_far(top).is_some() || self.opens_many_rules(top);
                if titles > MOST_TITLES || is_hopeless || !self.may_be_note(top, wanted) {
                    break;
                }
                notes.push(top);
            }
            top += 1;
        }
        Err(self.blame_grid(wanted))
    }

    /// Whether more rules start here than may stand above a grid as titles.
    fn opens_many_rules(&mut self, top: usize) -> bool {
        (top..=top + MOST_TITLES).all(|line| self.lines.get(line).is_some_and(is_rule))
    }

    /// The block, unless one of the lines that were passed over is a damaged row of it.
    fn under_notes(&mut self, block: Block, top: usize, notes: &[usize], wanted: &Wanted) -> Reading<Block> {
        if notes.iter().all(|&line| self.is_note(line, block.outline, wanted)) {
            self.first_value.get_or_insert(top);
            Ok(block)
        } else {
            Err(self.blame_grid(wanted))
        }
    }

    /// The first reading that finds a grid at `top`. It fails where two readings fit.
    fn block_at(&mut self, top: usize, wanted: &Wanted, titled: bool) -> Reading<Option<Block>> {
        if let Some(block) = self.one_line(top, wanted) {
            return Ok(Some(block));
        }
        // The plain reading would lose the empty cells between tabs, and take commas for cells of text.
        let line = self.lines.held(top);
        let is_spaced = is_spaced(line);
        let hides =
            |&separator: &u8| match (separator, line.bytes().filter(|&byte| byte == separator).count()) {
                (b'\t', tabs) => tabs > 0,
                (b',' | b';', count) => count > 1 && !is_spaced && wanted.slots[0].takes_anything(),
                _ => false,
            };
        let hiding = SEPARATORS.into_iter().find(hides);
        if let Some(separator) = hiding
            && let Some(block) = self.sheet(top, separator, wanted, titled)?
        {
            return Ok(Some(block));
        }
        let plain = if is_spaced { Cut::Words } else { Cut::Characters };
        if !self.last_on_one_line
            && let Some(block) = self.plain_rows(top, plain, wanted)
        {
            return self.without_rules(block, top, wanted).map(Some);
        }
        if let Some(block) =
            self.one_line_field(top, 0, wanted).or_else(|| self.one_line_of_cells(top, wanted))
        {
            return Ok(Some(block));
        }
        for separator in SEPARATORS.into_iter().filter(|&separator| Some(separator) != hiding) {
            if let Some(block) = self.sheet(top, separator, wanted, titled)? {
                return Ok(Some(block));
            }
        }
        if let Some(block) = self.adorned_rows(top, plain, wanted, titled)? {
            return Ok(Some(block));
        }
        // Where there is nothing for a framed cut to pass over, it would only fail in the same way.
        let is_passed =
            |c: char| is_bar(c) || "[(".contains(c) || (!is_spaced && c != '\n' && c.is_whitespace());
        let same = if is_spaced { Cut::FramedWords } else { Cut::FramedCharacters };
        let is_bare = !self.lines.held_from(top).contains(is_passed);
        let mut cuts =
            [Cut::FramedWords, Cut::FramedCharacters].into_iter().filter(|&cut| !(is_bare && cut == same));
        cuts.find_map(|cut| self.adorned_rows(top, cut, wanted, titled).transpose()).transpose()
    }

    /// Whether a line that starts no grid could be something other than a row.
    fn may_be_note(&mut self, line: usize, wanted: &Wanted) -> bool {
        let text = self.lines.held(line);
        is_prose(text)
            || is_empty_row(text)
            || is_rule(text)
            || is_comment(text, &wanted.slots)
            || size_line(text).is_some()
            || [Cut::Words, Cut::Characters]
                .into_iter()
                .all(|cut| self.row(line, cut, wanted, &mut Vec::new()).is_none())
    }

    /// Whether a line beside a grid is a title, a comment, a count or a size, and not a damaged row.
    pub fn is_note(&mut self, line: usize, grid: Outline, wanted: &Wanted) -> bool {
        self.cut(line, grid.cut);
        let text = self.lines.held(line);
        let cells = self.fields.iter().zip(wanted.slots.iter().cycle()).filter(|(cell, _)| !cell.is_empty());
        let fits: Vec<bool> = cells.map(|(cell, slot)| slot.read(cell).is_some()).collect();
        let fitting = fits.iter().filter(|&&fits| fits).count();
        let row_length = grid.width * wanted.slots.len();
        if fits.is_empty() || is_empty_row(text) || is_comment(text, &wanted.slots) {
            return true;
        }
        match size_line(text).as_deref() {
            Some(&[a, b]) => return [(a, b), (b, a)].contains(&(grid.height, grid.width)),
            Some(&[count]) if grid.one_line => return count < 1_000_000_000,
            Some(&[count]) if count < 1000 => {
                return wanted.square || fitting == 0 || (count, count) == (grid.height, grid.width);
            }
            _ => {}
        }
        if is_rule(text) {
            return fitting < fits.len() || fits.len() != row_length;
        }
        if grid.one_line {
            let is_heading =
                is_prose(text) || (text.contains([',', ';']) && !text.contains(char::is_numeric));
            return is_heading && self.long_field(line, 0, wanted).is_none();
        }
        if wanted.slots.iter().all(|slot| slot.takes_anything()) {
            return is_prose(text)
                && (2 * fits.len() <= row_length || grid.cut == Cut::Characters && is_spaced(text));
        }
        let has_row_shape = fits.len() == row_length && !(grid.cut == Cut::Characters && is_spaced(text));
        if is_prose(text) {
            return fitting < fits.len() && !(has_row_shape && 3 * fitting >= row_length);
        }
        if fitting > 0 {
            return false;
        }
        // Column headings, such as `A,B,C`.
        let mut headings: Vec<&str> = self.fields.iter().filter(|cell| !cell.is_empty()).collect();
        headings.sort_unstable();
        headings.dedup();
        headings.len() == fits.len() && headings.iter().all(|cell| cell.starts_with(char::is_alphabetic))
    }
}

pub fn is_spaced(line: &str) -> bool {
    line.trim().contains(char::is_whitespace)
}
