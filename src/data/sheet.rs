//! Grids saved from a spreadsheet, where an empty cell may be a blank or lie outside the grid.
//!
//! If the grid writes its blanks out, or can have none, empty rows and columns are margins.
//! Otherwise they belong to it, as far as a square leaves room for them.

use std::ops::Range;

use super::fields::Cut;
use super::grid::{Block, Outline, Wanted};
use super::lines::until;
use super::notes::{is_comment, is_empty_row, is_rule};
use super::rows::SoundRows;
use super::text::{Reading, Text};
use crate::eval::Value;

struct Row {
    line: usize,
    /// `None` where empty.
    cells: Vec<Option<Value>>,
}

impl Row {
    fn is_empty(&self) -> bool {
        self.cells.iter().all(Option::is_none)
    }
}

struct Sheet {
    rows: Vec<Row>,
    empty_is_blank: bool,
    /// The line that ended the rows, if it is neither a row nor empty.
    stopped_by: Option<usize>,
}

/// Which rows and columns of a sheet are the grid.
type Selection = (Vec<usize>, Vec<usize>);

impl Sheet {
    fn used_columns(&self) -> Vec<usize> {
        let mut used = vec![false; self.rows.iter().map(|row| row.cells.len()).max().unwrap_or(0)];
        for row in &self.rows {
            used.iter_mut().zip(&row.cells).for_each(|(used, cell)| *used |= cell.is_some());
        }
        (0..used.len()).filter(|&column| used[column]).collect()
    }

    fn leading_empty_rows(&self) -> usize {
        self.rows.iter().take_while(|row| row.is_empty()).count()
    }

    fn without_margins(&self, words_per_cell: usize, square: bool) -> Option<Selection> {
        let columns = self.used_columns();
        let (top, side) = (self.leading_empty_rows(), columns.len() / words_per_cell);
        let is_filled = |&index: &usize| !self.rows[index].is_empty();
        if !square {
            return Some(((top..self.rows.len()).take_while(is_filled).collect(), columns));
        }
        let rows: Vec<usize> = (top..self.rows.len()).filter(is_filled).take(side).collect();
        let end = rows.last()? + 1;
        let ends_well = self.rows.get(end).is_none_or(Row::is_empty) || self.is_stacked(top, side);
        (rows.len() == side && ends_well).then_some((rows, columns))
    }

    /// Whether a second grid follows the one at `top`, with nothing between or within them.
    fn is_stacked(&self, top: usize, side: usize) -> bool {
        self.rows.get(top..top + 2 * side).is_some_and(|rows| {
            let has_gaps = rows[side].line != rows[0].line + side
                || (!self.empty_is_blank && rows[..side].iter().any(Row::is_empty));
            !has_gaps && !rows[side].is_empty()
        })
    }

    /// The first two of the largest squares that hold all the filled cells and end before an empty row.
    fn squares(&self, words_per_cell: usize) -> Vec<(Range<usize>, Range<usize>)> {
        let (used, width) = (self.used_columns(), self.rows[0].cells.len());
        let (first, last) = (used.first().map_or(0, |&at| at), used.last().map_or(0, |at| at + 1));
        let (height, margin) = (self.rows.len(), self.leading_empty_rows());
        let widest = width / words_per_cell;
        for side in (2..=widest).rev().take_while(|side| side * words_per_cell >= last - first) {
            let span = side * words_per_cell;
            let ends_well = |&top: &usize| {
                top + side <= height
                    && top + side > margin.min(height - 1)
                    && self.rows.get(top + side).is_none_or(Row::is_empty)
            };
            let lefts =
                || (last.saturating_sub(span)..=first.min(width - span)).map(|left| left..left + span);
            let tops = (0..=margin).filter(ends_well).map(|top| top..top + side);
            let squares: Vec<_> =
                tops.flat_map(|rows| lefts().map(move |columns| (rows.clone(), columns))).take(2).collect();
            if !squares.is_empty() {
                return squares;
            } else if side == widest && span == width && self.is_stacked(0, side) {
                return vec![(0..side, 0..width)];
            }
        }
        Vec::new()
    }
}

impl Text {
    /// It fails where the grid could lie in two places.
    pub fn sheet(
        &mut self,
        top: usize,
        separator: u8,
        wanted: &Wanted,
        titled: bool,
    ) -> Reading<Option<Block>> {
        let Some(sheet) = self.sheet_rows(top, separator, wanted) else { return Ok(None) };
        let (words_per_cell, width) = (wanted.slots.len(), sheet.rows[0].cells.len());
        let is_ragged = |row: &Row| row.cells.len() != width;
        let is_sound = |&(row, line): &(&Row, usize)| {
            let is_full = || wanted.slots.iter().all(|slot| slot.or_blank) || !row.cells.contains(&None);
            row.line == line && !is_ragged(row) && is_full()
        };
        let lines = top..top + sheet.rows.iter().zip(top..).take_while(is_sound).count();
        if separator != b'|' && width.is_multiple_of(words_per_cell) {
            self.sound = Some(SoundRows { lines, cut: Cut::At(separator), width: width / words_per_cell });
        }
        // Tabs that only indent are no spreadsheet's.
        if separator == b'\t' && sheet.used_columns().len() < 2 {
            return Ok(None);
        }
        let in_doubt = |text: &Self, what: &str| {
            let misfit =
                text.misfit(top, "two readings fit").label(format!("{what} may be blanks or a margin"));
            Err(misfit.help("write `.` in the grid's blank cells, or delete the empty cells around it"))
        };
        let selection: Option<Selection> = match (sheet.empty_is_blank, wanted.square) {
            (false, _) => sheet.without_margins(words_per_cell, wanted.square),
            (true, true) => match &sheet.squares(words_per_cell)[..] {
                [(rows, columns)] => Some((rows.clone().collect(), columns.clone().collect())),
                [(rows, _), (other, _)] if !sheet.rows.iter().any(is_ragged) => {
                    return in_doubt(self, if rows == other { "an empty column" } else { "an empty row" });
                }
                _ => None,
            },
            (true, false) if titled && sheet.rows[0].is_empty() && sheet.stopped_by.is_none() => {
                return in_doubt(self, "an empty row");
            }
            (true, false) => Some(((0..sheet.rows.len()).collect(), (0..width).collect())),
        };
        let Some((rows, columns)) = selection else { return Ok(None) };
        let (Some(&last), true) = (rows.last(), columns.len().is_multiple_of(words_per_cell)) else {
            return Ok(None);
        };
        let (height, width) = (rows.len(), columns.len() / words_per_cell);
        let outline = Outline { height, width, cut: Cut::At(separator), one_line: false };
        let ends_well = match sheet.stopped_by {
            Some(line) if !wanted.square && last + 1 == sheet.rows.len() => {
                (titled && self.is_title(line, outline, wanted))
                    || self.only_comments_follow(line, &wanted.slots)
            }
            _ => true,
        };
        if !ends_well || width < 2 {
            return Ok(None);
        }
        let mut words = Vec::new();
        for row in rows.iter().map(|&index| &sheet.rows[index]).take_while(|_| !self.lines.is_stopped()) {
            for (&column, slot) in until(&self.lines.stop, columns.iter()).zip(wanted.slots.iter().cycle()) {
                match row.cells.get(column) {
                    _ if sheet.empty_is_blank && is_ragged(row) => return Ok(None),
                    Some(Some(value)) => words.push(value.clone()),
                    Some(None) if slot.or_blank => words.push(Value::Blank),
                    _ => return Ok(None),
                }
            }
        }
        Ok(Some(Block { words, outline, end: sheet.rows[last].line + 1 }))
    }

    /// The rows from `top` on: enough of them to tell where the first grid ends.
    fn sheet_rows(&mut self, top: usize, separator: u8, wanted: &Wanted) -> Option<Sheet> {
        let empty_is_blank = wanted.slots.iter().all(|slot| slot.or_blank);
        let mut sheet = Sheet { rows: Vec::new(), empty_is_blank, stopped_by: None };
        let (mut margin, mut is_after_gap) = (0, false);
        for line in top.. {
            let Some(text) = self.lines.get(line) else { break };
            if text.trim_start().is_empty() && !text.contains(char::from(separator)) {
                // An empty line may stand within a square that still lacks rows.
                let rows = sheet.rows.len() - if sheet.empty_is_blank { 0 } else { margin };
                let lacks_rows = || rows * wanted.slots.len() < sheet.used_columns().len();
                if wanted.square && (is_after_gap || lacks_rows()) {
                    is_after_gap = true;
                    continue;
                }
                break;
            } else if !(text.contains(char::from(separator)) || (line > top && is_rule(text))) {
                sheet.stopped_by = Some(line);
                break;
            } else if is_rule(text) || (wanted.square && line > top && is_comment(text, &wanted.slots)) {
                continue;
            }
            let is_between_bars =
                separator == b'|' && text.trim_start().starts_with('|') && text.trim_end().ends_with('|');
            let is_gap = is_empty_row(text);
            self.cut(line, Cut::At(separator));
            let inner =
                usize::from(is_between_bars)..self.fields.len().saturating_sub(usize::from(is_between_bars));
            let Some(cells) = self.sheet_cells(inner, wanted) else {
                sheet.stopped_by = Some(line);
                break;
            };
            sheet.empty_is_blank &= !cells.contains(&Some(Value::Blank));
            margin += usize::from(is_gap && margin == sheet.rows.len());
            let is_enough = match wanted.square {
                true => sheet.rows.len() - margin.min(sheet.rows.len()) > 2 * cells.len(),
                false => is_gap && !sheet.empty_is_blank && margin < sheet.rows.len(),
            };
            sheet.rows.push(Row { line, cells });
            is_after_gap = false;
            if is_enough {
                break;
            }
        }
        (!sheet.rows.is_empty() && !self.lines.is_stopped()).then_some(sheet)
    }

    fn sheet_cells(&self, fields: Range<usize>, wanted: &Wanted) -> Option<Vec<Option<Value>>> {
        let mut cells = Vec::with_capacity(fields.len());
        let texts = self.fields.iter().take(fields.end).skip(fields.start);
        for (cell, slot) in texts.zip(wanted.slots.iter().cycle()) {
            cells.push(if cell.is_empty() { None } else { Some(slot.read(cell)?) });
        }
        Some(cells)
    }
}
