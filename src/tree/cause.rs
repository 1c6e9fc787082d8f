//! Why a node is a dead end, in the model's own words.

use super::shortened;
use crate::error::Span;
use crate::syntax::Tree;

const LONGEST_QUOTE: usize = 300;
const KEYWORDS: [&str; 6] = ["require", "minimize", "maximize", "var", "helper", "for"];

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Cause {
    /// A sentence.
    pub finding: String,
    /// Empty if they are not known.
    pub rules: Vec<Citation>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Citation {
    pub file: String,
    pub line: usize,
    pub quote: String,
    /// `row = 1, k = 2`.
    pub loop_values: String,
}

impl Citation {
    /// Quotes the span from the keyword before it. Of a declaration, it quotes the rest of the line too.
    pub fn of(tree: &Tree, span: Span, loop_values: &str) -> Self {
        let source = &tree.sources[span.file as usize];
        let (before, after) = (&source.text[..span.start as usize], &source.text[span.end as usize..]);
        let start = before.rsplit('\n').next().unwrap_or_default();
        let keyword = KEYWORDS.iter().filter_map(|word| start.rfind(word)).max();
        let start = &start[keyword.unwrap_or(start.len())..];
        let is_declaration = start.starts_with("var") || start.starts_with("helper");
        let end = after.lines().next().filter(|_| is_declaration).unwrap_or_default();
        Self {
            file: source.name.clone(),
            line: before.matches('\n').count() + 1,
            quote: shortened(&[start, tree.text(span), end].concat(), LONGEST_QUOTE),
            loop_values: shortened(loop_values, LONGEST_QUOTE),
        }
    }
}
