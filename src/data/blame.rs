//! Finds what is wrong with a grid that no reading fits: the first row that differs from the rest.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fields::{Cut, SEPARATORS};
use super::grid::{Outline, Wanted, is_spaced};
use super::lines::SLOW_TO_READ;
use super::notes::{is_comment, is_empty_row, is_prose, is_rule, size_line};
use super::one_line::FEWEST_CELLS;
use super::text::{Misfit, Text};
use crate::error::counted;

/// How many rows decide how the grid was meant to be cut.
const SAMPLE: usize = 40;

impl Text {
    pub fn blame_grid(&mut self, wanted: &Wanted) -> Box<Misfit> {
        let mut rows = self.likely_rows(wanted);
        let Some(&top) = rows.first().filter(|_| !self.lines.is_stopped()) else {
            return self.no_grid(usize::MAX, wanted);
        };
        if let Some(misfit) = self.blame_one_line(&rows, wanted) {
            return misfit;
        }
        let mut grid = self.likely_outline(&rows, wanted);
        let size = size_line(self.lines.held(top)).filter(|size| match size[..] {
            [count] => count < 1000 && grid.width > 3,
            _ => grid.width > 2,
        });
        rows.retain(|&line| (line != top || size.is_none()) && !self.is_heading(line, top, grid, wanted));
        if rows.is_empty() {
            return self.no_grid(top, wanted);
        } else if wanted.square {
            rows.truncate(grid.width.max(2) + 1);
        }
        grid.height = rows.len();
        let sound = self.sound.take().filter(|sound| (sound.cut, sound.width) == (grid.cut, grid.width));
        let is_suspect = |line: &&usize| sound.as_ref().is_none_or(|sound| !sound.lines.contains(line));
        if let Some(misfit) =
            rows.iter().filter(is_suspect).find_map(|&line| self.blame_row(line, grid, wanted))
        {
            return misfit;
        }
        let measures = format!("{} of {}", counted(grid.height, "row"), counted(grid.width, "cell"));
        let last = rows.last().map_or(top, |&last| last);
        if wanted.square && (grid.height != grid.width || grid.width < 2) {
            let help =
                format!("a square grid has 2 or more rows; on one line, it has {FEWEST_CELLS} or more cells");
            let misfit = self.misfit(last, "the grid is not square");
            let misfit = misfit.label(format!("this makes {measures}"));
            return if grid.height == 1 { misfit.help(help) } else { misfit };
        }
        match size {
            Some(_) => self
                .misfit(top, "this is neither a row nor the grid's size")
                .label(format!("the grid below has {measures}")),
            None => (self.misfit(top, "the rows that start here do not make a grid"))
                .help("write every row and every blank in the same way, and end the grid with an empty line"),
        }
    }

    fn no_grid(&self, line: usize, wanted: &Wanted) -> Box<Misfit> {
        let cell = wanted.slots[0].description();
        self.misfit(line, "there is no grid here").label(format!("expected cells, each {cell}"))
    }

    /// The lines that were meant as the grid's rows, and those among them that were not.
    fn likely_rows(&mut self, wanted: &Wanted) -> Vec<usize> {
        let mut rows: Vec<usize> = Vec::new();
        // How many rows lie above each empty line.
        let mut gaps = Vec::new();
        for line in self.cursor.line.. {
            let Some(text) = self.lines.get(line) else { break };
            let is_blank_row = wanted.slots[0].or_blank
                && !rows.is_empty()
                && text.contains(['\t', ',', ';'])
                && is_empty_row(text);
            if is_empty_row(text) && !is_blank_row {
                let after_size = rows.len() == 1 && size_line(self.lines.held(rows[0])).is_some();
                if !(rows.is_empty() || after_size || (wanted.square && self.ends_a_band(&rows, wanted))) {
                    break;
                }
                gaps.extend((rows.len() > 1).then_some(rows.len()));
            } else if is_rule(text) && !text.trim().chars().all(|c| c == '-') {
                continue;
            } else if !rows.is_empty()
                || !(is_comment(text, &wanted.slots) || self.is_plain_title(line, wanted))
            {
                rows.push(line);
            }
            if wanted.square && rows.len() > SAMPLE && rows.len() > self.lines.held(rows[1]).len() {
                break;
            }
        }
        // More rows than a band has are the next grid.
        if let (Some(&band), Some(&last)) = (gaps.first(), gaps.last())
            && rows.len() > last + band + 1
        {
            rows.truncate(last);
        }
        rows
    }

    fn is_plain_title(&mut self, line: usize, wanted: &Wanted) -> bool {
        let text = self.lines.held(line);
        let cells = || text.chars().filter(|c| c.is_alphanumeric() || *c == '.' || *c == '#');
        let strangers = cells().filter(|&cell| wanted.slots[0].read_character(cell).is_none()).count();
        let is_title = is_rule(text) || (is_prose(text) && 2 * strangers > cells().count());
        is_title && self.next_filled(line + 1).is_some()
    }

    fn ends_a_band(&mut self, rows: &[usize], wanted: &Wanted) -> bool {
        let band = (1..rows.len()).find(|&at| rows[at] > rows[at - 1] + 1).unwrap_or(rows.len());
        let width = self.likely_outline(rows, wanted).width;
        rows.len() < width.min(SAMPLE) && width.is_multiple_of(band) && rows.len().is_multiple_of(band)
    }

    /// A rule or column headings above the rows, or a comment or the next title in a square grid.
    fn is_heading(&mut self, line: usize, top: usize, grid: Outline, wanted: &Wanted) -> bool {
        let text = self.lines.held(line);
        let may_be = line == top || is_rule(text) || (wanted.square && is_comment(text, &wanted.slots));
        may_be && !is_empty_row(text) && size_line(text).is_none() && self.is_note(line, grid, wanted)
    }

    fn blame_one_line(&mut self, rows: &[usize], wanted: &Wanted) -> Option<Box<Misfit>> {
        /// A line this long is more likely a damaged grid than a row.
        const NEARLY_A_GRID: usize = 64;
        let is_count = wanted.square && rows.len() > 1 && size_line(self.lines.held(rows[0])).is_some();
        let rows = &rows[usize::from(is_count && !self.last_on_one_line)..];
        let is_long = |&line: &usize| {
            self.long_field(line, 0, wanted).is_some_and(|field| field.len() >= NEARLY_A_GRID)
        };
        if !wanted.square || !(self.last_on_one_line || rows.iter().take(2).any(is_long)) {
            return None;
        }
        let (line, slot) = (rows[0], wanted.slots[0]);
        let field = match self.long_field(line, 0, wanted) {
            None if self.lines.held(line).contains([',', ';', '\t']) || is_prose(self.lines.held(line)) => {
                return Some(self.no_grid(line, wanted));
            }
            field => field.unwrap_or(self.lines.extent(line)),
        };
        let text = &self.lines.held(line)[field.clone()];
        if let Some((at, cell)) = text.char_indices().find(|&(_, cell)| slot.read_character(cell).is_none()) {
            let bytes = field.start + at..field.start + at + cell.len_utf8();
            return Some(Misfit::word(line, bytes, &cell.to_string(), slot));
        }
        let count = text.chars().count();
        let side = (count + count.isqrt()).isqrt().max(FEWEST_CELLS.isqrt());
        let message = format!("this line has {}", counted(count, "cell"));
        Some(
            Misfit::new(line, field, message)
                .label(format!("a {side} x {side} grid on one line has {}", side * side)),
        )
    }

    /// The cut under which the most rows are alike and sound, and the most common width under it.
    fn likely_outline(&mut self, rows: &[usize], wanted: &Wanted) -> Outline {
        let cuts = [Cut::At(b'\t'), Cut::Words, Cut::Characters].into_iter();
        let cuts = cuts.chain(SEPARATORS.map(Cut::At)).chain([Cut::FramedWords, Cut::FramedCharacters]);
        let mut cuts: Vec<Cut> = cuts.collect();
        let mut sample = &rows[..rows.len().min(SAMPLE)];
        // Cutting a very long line in every way would take seconds, and its opening tells as much.
        if let Some(&long) = sample.iter().find(|&&line| self.lines.held(line).len() > SLOW_TO_READ / 8) {
            let text = self.lines.held(long);
            cuts.retain(|&cut| match cut {
                Cut::At(separator) => text.as_bytes().contains(&separator),
                Cut::Words => is_spaced(text),
                _ => true,
            });
            let misfit = |cut| -self.opening_fit(long, cut, wanted);
            cuts = cuts.into_iter().min_by(|&a, &b| misfit(a).total_cmp(&misfit(b))).into_iter().collect();
            sample = &sample[..sample.len().min(5)];
        }
        let mut best =
            ((0, 0), Outline { height: rows.len(), width: 1, cut: Cut::Characters, one_line: false });
        for cut in cuts {
            // By width: its rows, whether it makes a square, its first row, and its sound rows.
            let mut widths = BTreeMap::new();
            let (mut sound_words, mut all_words) = (0, 1);
            for &line in sample {
                self.cut(line, cut);
                let words = self.fields.iter().zip(wanted.slots.iter().cycle());
                let sound = words.filter(|(word, slot)| slot.read(word).is_some()).count();
                let is_sound = sound == self.fields.len()
                    && !self.fields.hides_a_cell
                    && !(cut == Cut::Characters && is_spaced(self.lines.held(line)));
                let (count, width) = (self.fields.len(), self.fields.len() / wanted.slots.len());
                let is_sound = is_sound && (cut != Cut::FramedCharacters || self.groups(line).is_some());
                let tally = widths.entry(width).or_insert((
                    0,
                    wanted.square && width == rows.len(),
                    Reverse(line),
                    0,
                ));
                (tally.0, tally.3) = (tally.0 + 1, tally.3 + usize::from(is_sound));
                (sound_words, all_words) = (sound_words + sound, all_words + count);
            }
            let Some((&width, &(.., sound_rows))) = widths.iter().max_by_key(|&(_, tally)| tally) else {
                continue;
            };
            let score = (sound_rows, 1 + 4 * sound_words / all_words);
            let is_better = score.0 > best.0.0 || (best.0.0 == 0 && score > best.0);
            if is_better && (width > 1 || cut == Cut::Characters) {
                best = (score, Outline { width, cut, ..best.1 });
            }
        }
        best.1
    }

    fn blame_row(&mut self, line: usize, grid: Outline, wanted: &Wanted) -> Option<Box<Misfit>> {
        if self.row(line, grid.cut, wanted, &mut Vec::new()) == Some(grid.width) {
            return None;
        }
        let text = self.lines.held(line);
        if self.lines.is_stopped()
            || is_comment(text, &wanted.slots)
            || (self.is_title(line, grid, wanted) && self.lines.held(line).contains(' '))
        {
            let misfit = self.misfit(line, "a title or comment stands where a row should");
            return Some(match wanted.square {
                true => misfit.label(format!("expected {} in all", counted(grid.width, "row"))),
                false => misfit.help("to end the grid here, put an empty line above this one"),
            });
        }
        self.cut(line, grid.cut);
        let words = self.fields.iter().zip(wanted.slots.iter().cycle()).enumerate();
        let expected = grid.width * wanted.slots.len();
        if let Some((index, (word, slot))) =
            words.into_iter().find(|(_, (word, slot))| slot.read(word).is_none())
            && !(word.is_empty() && index >= expected)
        {
            return Some(Misfit::word(line, self.fields.place(index), word, *slot));
        }
        let unit = if wanted.slots.len() == 1 { "cell" } else { "word" };
        Some(match self.fields.len() {
            count if count == expected => {
                self.misfit(line, "this row has spaces between its cells, unlike the others")
            }
            count => (self.misfit(line, format!("this row has {}", counted(count, unit))))
                .label(format!("expected {expected}, like the other rows")),
        })
    }
}
