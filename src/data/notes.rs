//! Tells the lines that people write around their data from the data itself.

use super::fields::SEPARATORS;
use super::word::Slot;

/// How many titles may stand above a value, comments aside.
pub const MOST_TITLES: usize = 8;

/// A comment mark that is also a value, as `#` often is, opens a comment only before words.
pub fn is_comment(line: &str, slots: &[Slot]) -> bool {
    let line = line.trim_start().trim_start_matches('"');
    let Some(mark) = line.chars().next().filter(|&mark| matches!(mark, '#' | '%') || line.starts_with("//"))
    else {
        return false;
    };
    let is_value = |character: char| slots.iter().any(|slot| slot.read_character(character).is_some());
    if slots.iter().any(|slot| slot.takes_anything()) {
        return line.trim_start_matches(mark).starts_with(' ') && is_prose(line);
    }
    !is_value(mark) || (is_prose(line) && line.chars().any(|c| c.is_alphabetic() && !is_value(c)))
}

/// The lengths of the runs of letters that could be words of a language.
fn prose_words(line: &str) -> impl Iterator<Item = usize> {
    let is_varied = |run: &&str| run.chars().any(|letter| !run.starts_with(letter));
    let runs = line.split(|c: char| !c.is_alphabetic()).filter(is_varied);
    // Two letters are a word in scripts that take three bytes for each.
    runs.filter(|run| run.len() >= 3).map(|run| run.chars().count())
}

/// Whether words make up a quarter of the line or more.
pub fn is_prose(line: &str) -> bool {
    let letters: usize = prose_words(line).sum();
    let is_filler = |c: char| c.is_whitespace() || matches!(c, ',' | ';' | '"' | '=' | '-' | '*');
    letters > 0 && 4 * letters >= line.chars().filter(|&c| !is_filler(c)).count()
}

/// A line drawn across a grid or under a title, such as `---+---`.
pub fn is_rule(line: &str) -> bool {
    let is_drawn = |c: char| matches!(c, '\u{2500}'..='\u{257f}');
    let is_part = |c: char| c.is_whitespace() || is_drawn(c) || "-+=|*_~!:.',;`".contains(c);
    let is_stroke = |pair: &[u8]| pair[0] == pair[1] && b"-=_~*".contains(&pair[0]);
    line.chars().all(is_part)
        && (line.as_bytes().windows(2).any(is_stroke)
            || line.contains(['+', '─', '━', '═'])
            || line.contains("```"))
}

/// A spreadsheet's row with nothing in it.
pub fn is_empty_row(line: &str) -> bool {
    let is_separator = |c: char| c != '|' && u8::try_from(c).is_ok_and(|byte| SEPARATORS.contains(&byte));
    line.chars().all(|c| c.is_whitespace() || c == '"' || is_separator(c))
}

/// The one or two numbers of a line that could give a count or a size, such as `9 9` or `5x7`.
pub fn size_line(line: &str) -> Option<Vec<usize>> {
    let is_gap = |c: char| c.is_whitespace() || matches!(c, 'x' | 'X' | '×' | ',' | ';' | '"');
    let number = |word: &str| word.parse().ok().filter(|_| word.starts_with(|c| matches!(c, '1'..='9')));
    let words = line.split(is_gap).filter(|word| !word.is_empty());
    let numbers: Vec<usize> = words.take(3).map(number).collect::<Option<_>>()?;
    let is_plain = !line.trim().starts_with(is_gap) && (numbers.len() == 2 || !line.contains(['x', 'X']));
    (is_plain && matches!(numbers.len(), 1 | 2)).then_some(numbers)
}
