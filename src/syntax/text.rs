//! The value of a text literal.

use crate::error::{Fallible, Fault};

pub fn unquote(literal: &str) -> Fallible<String> {
    match literal.strip_prefix("\"\"\"").and_then(|rest| rest.strip_suffix("\"\"\"")) {
        Some(block) => Ok(unindent(block)),
        None => unescape(&literal[1..literal.len() - 1]),
    }
}

/// Drops the rest of the opening line, the closing line and the common indentation.
fn unindent(block: &str) -> String {
    let mut lines: Vec<&str> = block.split('\n').map(str::trim_end).collect();
    if lines.last() == Some(&"") {
        lines.pop();
    }
    if lines.first() == Some(&"") {
        lines.remove(0);
    }
    let indent = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let common = lines.iter().filter(|line| !line.is_empty()).map(indent).min().unwrap_or(0);
    lines.iter().map(|line| line.get(common..).unwrap_or("")).collect::<Vec<_>>().join("\n")
}

fn unescape(inner: &str) -> Fallible<String> {
    let mut text = String::with_capacity(inner.len());
    let mut characters = inner.chars();
    while let Some(character) = characters.next() {
        text.push(match character {
            '\\' => match characters.next() {
                Some('n') => '\n',
                Some(plain @ ('"' | '\\')) => plain,
                other => {
                    return Err(Fault::new(format!("`\\{}` is no escape", other.unwrap_or(' ')))
                        .help("the escapes are `\\\"`, `\\\\` and `\\n`"));
                }
            },
            plain => plain,
        });
    }
    Ok(text)
}
