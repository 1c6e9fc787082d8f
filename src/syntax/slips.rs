//! The usual slips, most of them habits from other languages, and what to write instead.

use super::grammar::tokens;
use crate::error::{Fault, nearest};

pub const CONDITIONAL: &str = "to choose between two values, write `if c then a else b`";

const KEYWORDS: [&str; 14] = [
    "given", "example", "let", "var", "helper", "fn", "require", "assert", "for", "minimize", "maximize",
    "show", "ask", "use",
];

/// No valid model has any of these signs outside its texts and comments. Longer ones come first.
const SIGNS: &[(&[&str], &str)] = &[
    (&["<->", "<=>", "==="], "write `==`"),
    (&["<>", "!==", "≠"], "write `!=`"),
    (&["=<", "≤"], "write `<=`"),
    (&["≥"], "write `>=`"),
    (&["=>"], "write `implies`, or `>=` to compare"),
    (&["->"], "write `implies`"),
    (&["&&", "&", "/\\"], "write `and`"),
    (&["||", "|", "\\/"], "write `or`"),
    (&["**", "^"], "for a power, write `pow(a, b)`"),
    (&["//", "/*"], "a comment starts with `#`, and `/` already rounds down"),
    (&["+=", "-=", "*="], "a name keeps its value: add up with `sum(... for ...)`"),
    (&["..=", "..<", "..."], "a range is `low..high`, with both ends included"),
    (&[";"], "statements need nothing between them"),
    (&["?"], CONDITIONAL),
    (&["'", "“", "”", "‘", "’"], "text goes between plain double quotes: \"like this\""),
    (&["−", "–"], "write a plain `-`"),
    (&["!"], "write `not`"),
];

/// Our word for one that other languages have.
pub fn our_word(word: &str) -> Option<&'static str> {
    Some(match word.to_lowercase().replace('_', "").as_str() {
        "alldifferent" | "alldiff" | "alldistinct" | "unique" => "distinct",
        "range" => "1..n",
        "forall" => "all",
        "exists" => "any",
        "length" => "len",
        "none" | "null" => "blank",
        "str" => "text",
        "constraint" => "require",
        "def" | "function" | "predicate" => "fn",
        "print" | "output" => "show",
        "include" | "import" => "use",
        "const" => "let",
        _ => return None,
    })
}

pub fn single_equals() -> Fault {
    Fault::new("`=` is no operator here").help("to compare, write `==`")
}

/// The first sign of another language that starts no later than `end`, with its position.
pub fn foreign_sign(text: &str, end: usize) -> Option<(usize, &'static str, Fault)> {
    tokens(text).take_while(|&(start, _)| start <= end).find_map(|(start, _)| {
        let rest = &text[start..];
        let is_here = |sign: &str| rest.starts_with(sign) && !(sign == "!" && rest.starts_with("!="));
        let mut signs = SIGNS.iter().flat_map(|&(signs, help)| signs.iter().map(move |&sign| (sign, help)));
        let (sign, help) = signs.find(|(sign, _)| is_here(sign))?;
        Some((start, sign, Fault::new(format!("`{sign}` has no meaning here")).help(help)))
    })
}

/// The bracket that is still open at `end`, if the file ends there or a line starts a statement.
pub fn unclosed(text: &str, end: usize) -> Option<(usize, &str, Fault)> {
    let mut open = Vec::new();
    for (start, token) in tokens(&text[..end]) {
        match token {
            "(" | "[" | "{" => open.push((start, token)),
            ")" | "]" | "}" => drop(open.pop()),
            _ => {}
        }
    }
    let ((start, bracket), found) = (open.pop()?, tokens(&text[end..]).next());
    let starts_line = text[..end].trim_end_matches([' ', '\t']).ends_with('\n');
    found
        .is_none_or(|(_, word)| bracket != "{" && starts_line && (KEYWORDS.contains(&word) || word == "}"))
        .then(|| (start, bracket, Fault::new(format!("this `{bracket}` is never closed"))))
}

pub fn missing_keyword(statement: &str) -> Fault {
    let text = statement.trim();
    let word = text.split([' ', '(']).next().unwrap_or(text);
    let help = match text.split_once('=') {
        Some((name, value))
            if name.trim().chars().all(|c| c.is_alphanumeric() || c == '_') && !value.starts_with('=') =>
        {
            format!(
                "to name a value, write `let {0} = ...`; for a constraint, `require {0} == ...`",
                name.trim()
            )
        }
        _ => match our_word(word).filter(|ours| KEYWORDS.contains(ours)).or(nearest(word, KEYWORDS)) {
            Some(keyword) => format!("did you mean `{keyword}`?"),
            None => "to make this a constraint, put `require` before it".into(),
        },
    };
    Fault::new("a statement starts with a keyword").help(help)
}
