//! Grids written a row to a line: bare, or among frames, rules and empty lines.

use super::fields::Cut;
use super::grid::{Block, Outline, Wanted};
use super::notes::{is_comment, is_rule};
use super::text::Text;
use crate::eval::Value;

/// Whether cutting at spaces would lose an empty cell between two tabs.
fn hides_a_blank(line: &str, wanted: &Wanted) -> bool {
    wanted.slots[0].or_blank && line.contains('\t') && line.trim().contains("\t\t")
}

impl Text {
    /// Appends a line's words, and gives the number of cells. On `None` it appends nothing.
    pub fn row(&mut self, line: usize, cut: Cut, wanted: &Wanted, words: &mut Vec<Value>) -> Option<usize> {
        let start = words.len();
        let count = match (&wanted.slots[..], cut) {
            ([slot], Cut::Characters) => {
                let text = self.lines.get(line)?.trim();
                self.alphabet.read(*slot, text, words).then(|| words.len() - start)
            }
            ([slot], Cut::Words) => {
                let text = self.lines.get(line).filter(|text| !hides_a_blank(text, wanted))?;
                let mut cells = text.split_whitespace();
                cells
                    .try_for_each(|cell| slot.read(cell).map(|value| words.push(value)))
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

    /// Rows up to an empty line, or until they make a square.
    pub fn plain_rows(&mut self, top: usize, cut: Cut, wanted: &Wanted) -> Option<Block> {
        let mut words = Vec::new();
        let width = self.row(top, cut, wanted, &mut words)?;
        let mut end = top + 1;
        // A whole square does not wait for the line after it.
        while !((wanted.square && end - top == width) || self.is_empty_line(end)) {
            self.row(end, cut, wanted, &mut words).filter(|&count| count == width)?;
            end += 1;
        }
        let outline = Outline { height: end - top, width, cut, one_line: false };
        (!wanted.square || (width >= 2 && outline.height == width)).then_some(Block { words, outline, end })
    }

    /// Rows among rules, comments and gaps between bands, which the next title may end.
    pub fn adorned_rows(&mut self, top: usize, cut: Cut, wanted: &Wanted, titled: bool) -> Option<Block> {
        [false, true].into_iter().find_map(|dashes| self.rows_among_rules(top, cut, wanted, titled, dashes))
    }

    /// `---|---` is a row of blanks in a grid that writes its blanks as `dashes`, and else a rule.
    fn rows_among_rules(
        &mut self,
        top: usize,
        cut: Cut,
        wanted: &Wanted,
        titled: bool,
        dashes: bool,
    ) -> Option<Block> {
        let mut grid = Outline { height: 0, width: 0, cut, one_line: false };
        let (mut words, mut first_groups, mut gaps) = (Vec::new(), None, Vec::new());
        let (mut line, mut has_dashes, mut has_rule_like_row) = (top, false, false);
        while !(wanted.square && grid.height == grid.width.max(1)) && self.lines.get(line).is_some() {
            let start = words.len();
            let count = self.row(line, cut, wanted, &mut words);
            let fits = count.is_some_and(|count| grid.height == 0 || count == grid.width);
            let text = self.lines.held(line);
            if text.trim_start().is_empty() {
                if !wanted.square || grid.height == 0 {
                    break;
                }
                gaps.push(grid.height);
            } else if is_rule(text) && !(dashes && fits) {
                words.truncate(start);
            } else if fits {
                has_rule_like_row |= is_rule(text);
                has_dashes |= !is_rule(text) && text.contains(['-', '_']);
                (grid.height, grid.width) = (grid.height + 1, count?);
                if cut == Cut::FramedCharacters {
                    let groups = self.groups(line)?;
                    (*first_groups.get_or_insert_with(|| groups.clone()) == groups).then_some(())?;
                }
            } else {
                words.truncate(start);
                let is_comment = is_comment(text, &wanted.slots);
                if grid.height == 0 || !(is_comment || self.is_title(line, grid, wanted)) {
                    return None;
                } else if !wanted.square {
                    (titled || (is_comment && self.only_comments_follow(line, &wanted.slots)))
                        .then_some(())?;
                    break;
                } else if !is_comment {
                    return None;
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
        let may_be_off = has_rule_like_row || !gaps.first().is_none_or(are_even);
        // A row would be left over had a rule been taken for one, or one borrowed from the next grid.
        let is_in_doubt = may_be_off && self.row(line, cut, wanted, &mut Vec::new()) == Some(grid.width);
        if wanted.square && has_rules && !dashes && self.lines.get(line).is_some_and(is_rule) {
            line += 1;
        }
        (is_whole && has_dashes == dashes && !is_in_doubt).then_some(Block {
            words,
            outline: grid,
            end: line,
        })
    }

    /// A note below some rows, where a number is a short row and not a count.
    pub fn is_title(&mut self, line: usize, grid: Outline, wanted: &Wanted) -> bool {
        super::notes::is_prose(self.lines.held(line)) && self.is_note(line, grid, wanted)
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
