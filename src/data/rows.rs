//! Grids written a row to a line: bare, or among frames, rules and empty lines.

use std::ops::Range;

use super::fields::{Cut, Fields, is_bar};
use super::grid::{Block, Outline, Wanted};
use super::lines::{SLOW_TO_READ, until};
use super::notes::{is_comment, is_prose, is_rule};
use super::rules::{DASHES, may_be_rule};
use super::text::{Reading, Text};
use crate::eval::Value;
use crate::limits::PUZZLE_BYTES;

/// Whether cutting at spaces would lose an empty cell between two tabs.
fn hides_a_blank(line: &str, wanted: &Wanted) -> bool {
    wanted.slots[0].or_blank && line.contains('\t') && line.trim().contains("\t\t")
}

/// Lines that are each a row of this width under this cut.
pub struct SoundRows {
    pub lines: Range<usize>,
    pub cut: Cut,
    pub width: usize,
}

/// Why some lines were not read as rows among rules.
enum Unread {
    /// A row has a dash, so that a rule may be a row too.
    HasDashes,
    Misfit,
}

impl Text {
    /// Appends a line's words, and gives the number of cells. On `None` it appends nothing.
    pub fn row(&mut self, line: usize, cut: Cut, wanted: &Wanted, words: &mut Vec<Value>) -> Option<usize> {
        let is_long = self.lines.get(line)?.len() > SLOW_TO_READ;
        if is_long && (self.unfit.contains(&(line, cut)) || self.opening_fit(line, cut, wanted) < 1.0) {
            return None;
        }
        let count = self.read_row(line, cut, wanted, words);
        self.unfit.extend((is_long && count.is_none()).then_some((line, cut)));
        count
    }

    /// The share of the first words of a long line that fit, which is quick to tell.
    pub fn opening_fit(&self, line: usize, cut: Cut, wanted: &Wanted) -> f64 {
        const OPENING_BYTES: usize = 1000;
        let (text, mut fields) = (self.lines.held(line), Fields::default());
        fields.cut(&text[..text.floor_char_boundary(OPENING_BYTES)], cut);
        // The last may be half a word.
        let count = fields.len().saturating_sub(1);
        let words = fields.iter().take(count).zip(wanted.slots.iter().cycle());
        let misfits = words.filter(|(word, slot)| slot.read(word).is_none()).count();
        1.0 - misfits as f64 / count.max(1) as f64
    }

    fn read_row(&mut self, line: usize, cut: Cut, wanted: &Wanted, words: &mut Vec<Value>) -> Option<usize> {
        let (start, stop) = (words.len(), &self.lines.stop);
        let count = match (&wanted.slots[..], cut) {
            ([slot], Cut::Characters) => {
                let text = self.lines.held(line).trim();
                self.alphabet.read(*slot, text, words, stop).then(|| words.len() - start)
            }
            ([slot], Cut::Words) => {
                let text = Some(self.lines.held(line)).filter(|text| !hides_a_blank(text, wanted))?;
                let mut read = |cell: &str| slot.read(cell).map(|value| words.push(value));
                match text.bytes().fold(true, |is_plain, byte| is_plain & matches!(byte, b' '..=b'~')) {
                    true => until(stop, text.split_ascii_whitespace()).try_for_each(&mut read),
                    false => until(stop, text.split_whitespace()).try_for_each(&mut read),
                }
                .map(|()| words.len() - start)
            }
            (slots, _) => {
                (self.cut(line, cut) && !self.fields.hides_a_cell).then_some(())?;
                (matches!(cut, Cut::At(_)) || !hides_a_blank(self.lines.held(line), wanted)).then_some(())?;
                let mut cells = self.fields.iter().zip(slots.iter().cycle());
                let read = cells.try_for_each(|(cell, slot)| slot.read(cell).map(|value| words.push(value)));
                read.filter(|()| self.fields.len().is_multiple_of(slots.len()))
                    .map(|()| self.fields.len() / slots.len())
            }
        };
        let count = count.filter(|&count| count > 0);
        if count.is_none() {
            words.truncate(start);
        }
        count
    }

    /// Whether a square with this row would be over the limit on a puzzle's size.
    fn is_too_wide(&self, line: usize, cut: Cut, wanted: &Wanted) -> bool {
        let text = self.lines.held(line);
        let widest = (PUZZLE_BYTES * wanted.slots.len()).isqrt();
        let mut characters = text.chars().filter(|c| c.is_alphanumeric() || *c == '.');
        wanted.square
            && text.len() > widest
            && match cut {
                Cut::Characters | Cut::FramedCharacters => characters.nth(widest).is_some(),
                _ => text.split_whitespace().filter(|word| !word.contains(is_bar)).nth(widest).is_some(),
            }
    }

    /// Rows up to an empty line, or until they make a square.
    pub fn plain_rows(&mut self, top: usize, cut: Cut, wanted: &Wanted) -> Option<Block> {
        (!self.is_too_wide(top, cut, wanted)).then_some(())?;
        let mut words = Vec::new();
        let width = self.row(top, cut, wanted, &mut words)?;
        let mut end = top + 1;
        // A whole square does not wait for the line after it.
        while !((wanted.square && end - top == width) || self.is_empty_line(end)) {
            if self.row(end, cut, wanted, &mut words) != Some(width) {
                self.sound = Some(SoundRows { lines: top..end, cut, width });
                return None;
            }
            end += 1;
        }
        let outline = Outline { height: end - top, width, cut, one_line: false };
        (!wanted.square || (width >= 2 && outline.height == width)).then_some(Block { words, outline, end })
    }

    /// The line at which a reading from `top` failed, if it got through very many rows first.
    pub fn came_far(&self, top: usize) -> Option<usize> {
        let lines = &self.sound.as_ref()?.lines;
        (lines.start == top && lines.len() > 1 && self.lines.span(lines.clone()).len() > SLOW_TO_READ)
            .then_some(lines.end)
    }

    /// Whether that line is one that no frame, rule or title explains.
    fn has_damaged_row(&self, top: usize, wanted: &Wanted) -> bool {
        self.came_far(top).is_some_and(|line| {
            let text = self.lines.held_or_empty(line);
            let is_note = is_rule(text) || is_prose(text) || is_comment(text, &wanted.slots);
            !(is_note || text.trim().is_empty() || text.contains(is_bar))
        })
    }

    /// Rows among rules, comments and gaps between bands, which the next title may end.
    pub fn adorned_rows(
        &mut self,
        top: usize,
        cut: Cut,
        wanted: &Wanted,
        titled: bool,
    ) -> Reading<Option<Block>> {
        if self.has_damaged_row(top, wanted) || self.is_too_wide(top, cut, wanted) {
            return Ok(None);
        }
        match self.rows_among_rules(top, cut, wanted, titled, None) {
            Err(Unread::HasDashes) => {
                let rules = self.rules(top, cut, wanted)?;
                Ok(self.rows_among_rules(top, cut, wanted, titled, Some(&rules)).ok())
            }
            block => Ok(block.ok()),
        }
    }

    /// A plain square, unless some of its rows prove to be rules.
    pub fn without_rules(&mut self, plain: Block, top: usize, wanted: &Wanted) -> Reading<Block> {
        if !wanted.square || !(top..plain.end).any(|line| may_be_rule(self.lines.held(line))) {
            return Ok(plain);
        }
        let rules = self.rules(top, plain.outline.cut, wanted)?;
        let is_ruled = rules.first().is_some_and(|&rule| rule < plain.end);
        let ruled =
            is_ruled.then(|| self.rows_among_rules(top, plain.outline.cut, wanted, false, Some(&rules)).ok());
        Ok(ruled.flatten().filter(|ruled| self.is_empty_line(ruled.end)).unwrap_or(plain))
    }

    /// A grid that writes its blanks as dashes needs its `rules` named. In any other, `---|---` is one.
    fn rows_among_rules(
        &mut self,
        top: usize,
        cut: Cut,
        wanted: &Wanted,
        titled: bool,
        rules: Option<&[usize]>,
    ) -> Result<Block, Unread> {
        let dashes = rules.is_some();
        let is_named = |line: usize| rules.is_some_and(|rules| rules.binary_search(&line).is_ok());
        let mut grid = Outline { height: 0, width: 0, cut, one_line: false };
        let (mut words, mut first_groups, mut gaps) = (Vec::new(), None, Vec::new());
        let (mut line, mut has_rule_like_row) = (top, false);
        while !(wanted.square && grid.height == grid.width.max(1)) && self.lines.get(line).is_some() {
            let start = words.len();
            let is_passed = if dashes { is_named(line) } else { is_rule(self.lines.held(line)) };
            let count = if is_passed { None } else { self.row(line, cut, wanted, &mut words) };
            let fits = count.is_some_and(|count| grid.height == 0 || count == grid.width);
            let text = self.lines.held(line);
            if text.trim_start().is_empty() {
                if !wanted.square || grid.height == 0 {
                    break;
                }
                gaps.push(grid.height);
            } else if is_passed || (dashes && !fits && is_rule(text)) {
                words.truncate(start);
            } else if fits {
                has_rule_like_row |= is_rule(text);
                if !dashes && text.contains(DASHES) {
                    return Err(Unread::HasDashes);
                }
                (grid.height, grid.width) = (grid.height + 1, count.unwrap_or(0));
                if cut == Cut::FramedCharacters {
                    let groups = self.groups(line).ok_or(Unread::Misfit)?;
                    if *first_groups.get_or_insert_with(|| groups.clone()) != groups {
                        return Err(self.failed(top..line, grid));
                    }
                }
            } else {
                words.truncate(start);
                let is_comment = is_comment(text, &wanted.slots);
                let is_note = grid.height > 0 && (is_comment || self.is_title(line, grid, wanted));
                if is_note
                    && !wanted.square
                    && (titled || (is_comment && self.only_comments_follow(line, &wanted.slots)))
                {
                    break;
                } else if !(is_note && is_comment && wanted.square) {
                    return Err(self.failed(top..line, grid));
                }
            }
            line += 1;
        }
        let has_rules =
            line - top > grid.height || (top > self.cursor.line && is_rule(self.lines.held(top - 1)));
        let is_whole = match wanted.square {
            true => grid.height == grid.width && grid.width >= 2,
            false => grid.height > 0 && (grid.width > 1 || cut == Cut::Characters),
        };
        let are_even =
            |&band: &usize| gaps.iter().copied().chain([grid.height]).eq((band..=grid.height).step_by(band));
        let may_be_off = (has_rule_like_row && !is_named(line)) || !gaps.first().is_none_or(are_even);
        // A row would be left over had a rule been taken for one, or one borrowed from the next grid.
        let is_in_doubt = may_be_off && self.row(line, cut, wanted, &mut Vec::new()) == Some(grid.width);
        if wanted.square
            && has_rules
            && (is_named(line) || (!dashes && self.lines.get(line).is_some_and(is_rule)))
        {
            line += 1;
        }
        match is_whole && !is_in_doubt {
            true => Ok(Block { words, outline: grid, end: line }),
            false => Err(self.failed(top..line, grid)),
        }
    }

    /// Notes how far a reading came, if that is too far to go over again.
    fn failed(&mut self, lines: Range<usize>, grid: Outline) -> Unread {
        if grid.height > 1 && self.lines.span(lines.clone()).len() > SLOW_TO_READ {
            self.sound = Some(SoundRows { lines, cut: grid.cut, width: grid.width });
        }
        Unread::Misfit
    }

    /// A note below some rows, where a number is a short row and not a count.
    pub fn is_title(&mut self, line: usize, grid: Outline, wanted: &Wanted) -> bool {
        is_prose(self.lines.held(line)) && self.is_note(line, grid, wanted)
    }

    /// The sizes of a row's groups of characters.
    ///
    /// Rows must agree on them, and groups of one are words, or `4 12` would pass for three cells.
    pub fn groups(&mut self, line: usize) -> Option<Vec<usize>> {
        self.cut(line, Cut::FramedWords);
        let sizes: Vec<usize> = self.fields.iter().map(|group| group.chars().count()).collect();
        (sizes.iter().all(|&size| size > 1) || sizes.first() > Some(&2)).then_some(sizes)
    }
}
