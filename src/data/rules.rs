//! Tells a rule from a row of blanks, in a grid that writes its blanks as dashes.
//!
//! `---|---|---` can be either. Rules part a grid into equal bands, so their places decide.

use super::fields::{Cut, is_bar};
use super::grid::Wanted;
use super::notes::is_rule;
use super::text::{Reading, Text};

/// What both a blank and a rule may be written with.
pub const DASHES: [char; 2] = ['-', '_'];

/// A rule, or a line such as `- - - | - - -`, which is a row unless nothing else fits.
pub fn may_be_rule(line: &str) -> bool {
    let is_part = |c: char| c == ' ' || DASHES.contains(&c) || is_bar(c);
    is_rule(line) || (line.chars().all(is_part) && line.contains(DASHES))
}

/// Taller bands are not looked for, which keeps a very long grid quick to read.
const TALLEST_BAND: usize = 100;

/// A rule after every `band` rows, and one above the first row if `framed`.
#[derive(Clone, Copy)]
struct Ruling {
    band: usize,
    framed: bool,
}

impl Ruling {
    /// Where its rules are among the first `lines`.
    fn places(self, lines: usize) -> impl Iterator<Item = usize> {
        (if self.framed { 0 } else { self.band }..lines).step_by(self.band + 1)
    }

    /// How many lines it takes to reach the last of `rows`.
    fn lines(self, rows: usize) -> usize {
        rows + rows / self.band - 1 + usize::from(self.framed)
    }
}

/// The lines from a grid's top that read as rows. Those that could be rules too are its *twins*.
struct Stack {
    is_twin: Vec<bool>,
    width: usize,
    /// False if a damaged row, or anything else but an empty line, comes next.
    is_complete: bool,
    /// Whether the twins are unbroken lines that bars cross, which makes them likelier to be rules.
    is_crossed: bool,
    /// Whether the other rows have dashes too.
    has_dashed_blanks: bool,
}

enum Verdict {
    Rows,
    /// The twins in these places are rules.
    Rules(Vec<usize>),
    InDoubt(usize),
}

impl Stack {
    fn rulings(&self, lines: impl Fn(Ruling) -> usize) -> impl Iterator<Item = Ruling> {
        let bands = 1..self.is_twin.len().min(TALLEST_BAND);
        let rulings = bands.flat_map(|band| [false, true].map(|framed| Ruling { band, framed }));
        rulings.filter(move |&ruling| {
            let mut places = ruling.places(lines(ruling)).peekable();
            places.peek().is_some() && places.all(|place| self.is_twin.get(place) == Some(&true))
        })
    }

    fn of_square(&self) -> Verdict {
        let (side, count) = (self.width, self.is_twin.len());
        let divides = |ruling: &Ruling| side.is_multiple_of(ruling.band);
        let with_foot = |ruling: Ruling| {
            ruling.lines(side) + usize::from(self.is_twin.get(ruling.lines(side)) == Some(&true))
        };
        let whole = || self.rulings(with_foot).filter(divides).filter(|&ruling| with_foot(ruling) <= count);
        let rules = |ruling: Ruling| Verdict::Rules(ruling.places(with_foot(ruling).min(count)).collect());
        let exact: Vec<Ruling> = whole().filter(|&ruling| with_foot(ruling) == count).collect();
        let doubt = |ruling: Ruling| Verdict::InDoubt(ruling.places(count).find(|&at| at > 0).unwrap_or(0));
        if !self.is_crossed {
            // A bare line of blanks is a row, unless only rules explain the number of lines.
            return match exact[..] {
                // One line more than a square might also be the next value.
                [only] if count == side + 1 && self.has_dashed_blanks => doubt(only),
                [only] if count % side != 0 => rules(only),
                [first, ..] if count % side != 0 => doubt(first),
                _ => Verdict::Rows,
            };
        }
        let has_inner_rule = |ruling: &Ruling| ruling.band < side && ruling.places(count).any(|at| at > 0);
        let begun =
            || self.rulings(|ruling| with_foot(ruling).min(count)).filter(divides).filter(has_inner_rule);
        // A frame that lacks a row has its foot where the last row would be.
        let lacks_rows = |ruling: &Ruling| {
            ruling.lines(side) > count
                || (ruling.framed && ruling.lines(side) == count && self.is_twin[count - 1])
        };
        match (&exact[..], begun().next()) {
            ([_], _) if let Some(ruling) = begun().find(lacks_rows) => doubt(ruling),
            (&[only], _) => rules(only),
            ([first, ..], _) => doubt(*first),
            ([], Some(ruling)) if count == side && self.is_complete => doubt(ruling),
            ([], Some(ruling)) => rules(ruling),
            ([], None) => Verdict::Rows,
        }
    }

    /// With no height to go by, twins at even distances could be either.
    fn of_any_height(&self) -> Verdict {
        let count = self.is_twin.len();
        let is_even = |ruling: &Ruling| {
            let rules = ruling.places(count).count();
            let is_parted = count - rules > ruling.band || rules == 2;
            ruling.band > 1 && is_parted && (count - rules).is_multiple_of(ruling.band)
        };
        match self.rulings(|_| count).find(is_even).and_then(|ruling| ruling.places(count).next()) {
            Some(place) if self.is_crossed => Verdict::InDoubt(place),
            _ => Verdict::Rows,
        }
    }
}

impl Text {
    /// The lines from `top` on that are rules, in order. It fails where two readings fit.
    pub fn rules(&mut self, top: usize, cut: Cut, wanted: &Wanted) -> Reading<Vec<usize>> {
        let first = (top..).find(|&line| !self.lines.get(line).is_some_and(may_be_rule)).unwrap_or(top);
        let Some(width) = self.row(first, cut, wanted, &mut Vec::new()) else { return Ok(Vec::new()) };
        let most = if wanted.square { first + 2 * width + 2 } else { usize::MAX };
        let end = (first..most).find(|&line| self.is_empty_line(line)).unwrap_or(most);
        let (drawn, written): (Vec<usize>, Vec<usize>) =
            (top..end).partition(|&line| may_be_rule(self.lines.held(line)));
        if drawn.is_empty() {
            return Ok(drawn);
        }
        let is_blank = |dash: char| written.iter().any(|&line| self.lines.held(line).contains(dash));
        let blanks: Vec<char> = DASHES.into_iter().filter(|&dash| is_blank(dash)).collect();
        let (twins, mut rules): (Vec<usize>, Vec<usize>) = drawn.into_iter().partition(|&line| {
            let text = self.lines.held(line);
            (text.contains(&blanks[..]) || !is_rule(text))
                && self.row(line, cut, wanted, &mut Vec::new()) == Some(width)
        });
        rules.retain(|&line| is_rule(self.lines.held(line)));
        let Some(&twin) = twins.first() else { return Ok(rules) };
        let lines: Vec<usize> = (top..end)
            .filter(|line| rules.binary_search(line).is_err())
            .take_while(|&line| self.row(line, cut, wanted, &mut Vec::new()) == Some(width))
            .collect();
        // Where some rules between the rows are drawn in another way, all are.
        let last = lines.iter().take(if wanted.square { width } else { usize::MAX }).next_back();
        if last.is_none_or(|&last| rules.iter().any(|rule| (first..last).contains(rule))) {
            return Ok(rules);
        }
        let twin = self.lines.held(twin);
        let stack = Stack {
            is_twin: lines.iter().map(|line| twins.binary_search(line).is_ok()).collect(),
            width,
            has_dashed_blanks: !blanks.is_empty(),
            is_complete: lines.len() + rules.len() == end - top,
            is_crossed: is_rule(twin) && twin.trim().trim_matches(is_bar).contains(is_bar),
        };
        match if wanted.square { stack.of_square() } else { stack.of_any_height() } {
            Verdict::Rows => {}
            Verdict::Rules(places) => rules.extend(places.into_iter().map(|place| lines[place])),
            Verdict::InDoubt(place) => {
                let label = match wanted.square && lines.len() <= width {
                    true => "this may be a row of blanks, or a rule in a grid that lacks rows",
                    false => "this may be a row of blanks or a rule",
                };
                let misfit = self.misfit(lines[place], "two readings fit").label(label);
                return Err(misfit.help("write the blanks as `.`, or draw the rules as `---+---`"));
            }
        }
        rules.sort_unstable();
        Ok(rules)
    }
}
