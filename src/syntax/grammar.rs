//! Runs pest, and puts its errors in the user's words.

use pest::Parser;
use pest::error::{ErrorVariant, InputLocation};

use super::slips;
use crate::error::{Fallible, Fault, Span};
use crate::limits::{NESTING, deeper};

#[derive(pest_derive::Parser)]
#[grammar = "../grammar/btsolve.pest"]
struct Grammar;

pub type Node<'a> = pest::iterators::Pair<'a, Rule>;

/// The top-level statements of a file.
pub fn parse(text: &str, file: u32) -> Fallible<impl Iterator<Item = Node<'_>>> {
    let at =
        |start: usize, token: &str| Span { file, start: start as u32, end: (start + token.len()) as u32 };
    if let Some((start, token)) = too_deep(text) {
        return Err(nesting_fault().at(at(start, token)));
    }
    let error = match deeper(|| Grammar::parse(Rule::file, text)) {
        Ok(nodes) => return Ok(nodes.filter(|node| node.as_rule() != Rule::EOI)),
        Err(error) => error,
    };
    let (InputLocation::Pos(start) | InputLocation::Span((start, _))) = error.location;
    if let Some((start, token, fault)) =
        slips::foreign_sign(text, start).or_else(|| slips::unclosed(text, start))
    {
        return Err(fault.at(at(start, token)));
    }
    let expected = match error.variant {
        ErrorVariant::ParsingError { positives, .. } => positives,
        ErrorVariant::CustomError { .. } => Vec::new(),
    };
    let found = token_at(&text[start..]);
    Err(syntax_fault(&expected, found).at(at(start.min(text.trim_end().len()), found)))
}

/// A node's children, less the punctuation.
pub fn parts(node: Node<'_>) -> impl DoubleEndedIterator<Item = Node<'_>> {
    use Rule::*;
    let punctuation =
        [comma, colon, equals, arrow, paren_end, bracket_end, block_end, IN, THEN, ELSE, IF, OF, RETURN];
    node.into_inner().filter(move |part| !punctuation.contains(&part.as_rule()))
}

/// The next child, which the grammar guarantees.
pub fn next<'a>(parts: &mut impl Iterator<Item = Node<'a>>) -> Node<'a> {
    parts.next().expect("the grammar requires this part")
}

pub fn nesting_fault() -> Fault {
    Fault::new(format!("this nests deeper than the limit of {NESTING}")).help("name a part of it with `let`")
}

/// The word, or else the character, that `text` starts with.
fn token_at(text: &str) -> &str {
    let word = text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len());
    &text[..word.max(text.chars().next().map_or(0, char::len_utf8))]
}

/// Each word or other character with its position. A comment or a text in quotes is one token.
pub fn tokens(text: &str) -> impl Iterator<Item = (usize, &str)> {
    let mut next = 0;
    std::iter::from_fn(move || {
        let (start, rest) = (next, &text[next..]);
        next += match token_at(rest) {
            "" => return None,
            "#" => rest.find('\n').unwrap_or(rest.len()),
            "\"" => quoted_length(rest),
            token => token.len(),
        };
        Some((start, &text[start..next]))
    })
}

/// Where brackets, `if`s or types first nest past the limit. pest recurses on them, so this comes first.
fn too_deep(text: &str) -> Option<(usize, &str)> {
    let (mut outer_depths, mut depth) = (Vec::new(), 0usize);
    let (mut containers, mut last_word) = (0, "");
    tokens(text).filter(|(_, token)| !token.trim().is_empty() && !token.starts_with('#')).find(
        |&(_, token)| {
            match token {
                "given" => containers = 0,
                "of" if matches!(last_word, "list" | "lines" | "grid") => containers += 1,
                "(" | "[" | "{" => {
                    outer_depths.push(depth);
                    depth += 1;
                }
                ")" | "]" => depth = outer_depths.pop().unwrap_or(0),
                "}" => {
                    outer_depths.pop();
                    depth = outer_depths.last().map_or(0, |outer| outer + 1);
                }
                "if" => depth += 1,
                "else" => {
                    depth = depth.saturating_sub(1).max(outer_depths.last().map_or(0, |outer| outer + 1))
                }
                _ => {}
            }
            last_word = token;
            depth > NESTING || containers > NESTING
        },
    )
}

fn quoted_length(text: &str) -> usize {
    if let Some(inner) = text.strip_prefix("\"\"\"") {
        return inner.find("\"\"\"").map_or(text.len(), |end| end + 6);
    }
    let mut escaped = true;
    let closes = |c: char| {
        let closes = !escaped && c == '"';
        escaped = !escaped && c == '\\';
        closes
    };
    text.find(closes).map_or(text.len(), |end| end + 1)
}

fn syntax_fault(expected: &[Rule], found: &str) -> Fault {
    let mut wanted: Vec<&str> = expected.iter().filter_map(|&rule| describe(rule)).collect();
    wanted.sort_unstable();
    wanted.dedup();
    if wanted.contains(&"a statement") {
        wanted.retain(|&other| other != "a value");
    }
    let message = match (found, wanted.is_empty()) {
        ("", true) => "the file ends too early".to_owned(),
        ("", false) => format!("the file ends where {} should follow", wanted.join(" or ")),
        (_, true) => format!("`{found}` does not belong here"),
        (_, false) => format!("expected {}, found `{found}`", wanted.join(" or ")),
    };
    let fault = Fault::new(message);
    match found {
        "\"" => fault.help("a text needs its closing quote on the same line; use \"\"\" for several lines"),
        "." => fault.help("numbers are whole, and a range has two dots: `1..9`"),
        ":" if expected.contains(&Rule::block) => fault.help("the body goes between braces: `{ ... }`"),
        ":" | "=" if expected.contains(&Rule::IN) => {
            fault.help("a name takes its values with `in`: `var x in 1..9`")
        }
        "{" if wanted.contains(&"a value") => fault.help("a list goes between square brackets: `[1, 2]`"),
        "if" | "else" if !expected.contains(&Rule::name) => fault.help(slips::CONDITIONAL),
        _ if expected.contains(&Rule::name) && Grammar::parse(Rule::reserved, found).is_ok() => {
            fault.help(format!("`{found}` is a reserved word, so it cannot be a name"))
        }
        _ => fault,
    }
}

fn describe(rule: Rule) -> Option<&'static str> {
    use Rule::*;
    Some(match rule {
        EOI | GIVEN | given => "a statement",
        expression | operand | item | allowed => "a value",
        name | pattern => "a name",
        container | word_shape | tuple_shape | LIST => "a type, such as `int` or `grid of 1..9`",
        short_text | long_text => "a text in quotes",
        block => "`{`",
        parameters => "`(`",
        comma => "`,`",
        equals => "`=`",
        colon => "`:`",
        arrow => "`=>`",
        paren_end => "`)`",
        bracket_end => "`]`",
        block_end => "`}`",
        IN => "`in`",
        OF => "`of`",
        THEN => "`then`",
        ELSE => "`else`",
        RETURN => "`return`",
        _ => return None,
    })
}
