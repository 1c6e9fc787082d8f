//! Rules and values as an explanation cites them, with no tie to the puzzle that they came from.

use super::puzzle::Puzzle;
use crate::error::Span;
use crate::eval::{Names, Value};
use crate::model::Terms;
use crate::render::to_json;
use crate::syntax::Tree;

/// One executed `require`.
///
/// It may also be the objective, which stands for having its best value, or a variable with no value to take.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Rule {
    /// The file that it stands in.
    pub file: String,
    /// The line where it starts, from 1.
    pub line: usize,
    /// The lines that it stands on.
    pub source: String,
    /// The values of the loops around it, such as `c = (1, 2), k = 3`.
    pub loop_values: String,
    pub(super) span: Span,
    /// The name and the JSON of each loop value.
    pub(super) loop_json: Vec<(String, String)>,
    pub(super) kind: Kind,
}

#[derive(Clone, Debug)]
pub(super) enum Kind {
    Require,
    Best(i64),
    /// The name of the variable.
    EmptyDomain(String),
}

/// A variable and its value.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Fact {
    /// Such as `answer[1,2]`.
    pub name: String,
    /// As the language writes it.
    pub value: String,
    pub(super) json: String,
}

impl Rule {
    pub(super) fn at(tree: &Tree, span: Span, kind: Kind) -> Self {
        let source = &tree.sources[span.file as usize];
        let (text, start) = (&source.text, span.start as usize);
        let end = start + tree.text(span).trim_end().len();
        let first = text[..start].rfind('\n').map_or(0, |at| at + 1);
        let last = text[end..].find('\n').map_or(text.len(), |at| end + at);
        let indent = &text[first..last - text[first..last].trim_start().len()];
        let lines =
            text[first..last].lines().map(|line| line.strip_prefix(indent).unwrap_or(line).trim_end());
        Self {
            file: source.name.clone(),
            line: text[..start].matches('\n').count() + 1,
            source: lines.collect::<Vec<_>>().join("\n"),
            loop_values: String::new(),
            span,
            loop_json: Vec::new(),
            kind,
        }
    }
}

impl Fact {
    pub(super) fn new(name: String, value: &Value, names: &Names, terms: &Terms) -> Self {
        Self { name, value: names.tight(value, terms), json: json(value, names, terms) }
    }
}

impl Puzzle<'_> {
    /// The rules in the order of the source.
    pub fn cite(&self, rules: &[usize], terms: &Terms) -> Vec<Rule> {
        let mut rules = rules.to_vec();
        rules.sort_by_key(|&rule| (self.rules[rule].span.file, self.rules[rule].span.start, rule));
        let mut cited = Vec::new();
        for alike in rules.chunk_by(|&a, &b| self.rules[a].span == self.rules[b].span) {
            let place = Rule::at(self.tree, self.rules[alike[0]].span, Kind::Require);
            cited.extend(alike.iter().map(|&rule| &self.rules[rule]).map(|rule| {
                let named = |(name, value): &(Span, Value)| {
                    (self.tree.text(*name).to_owned(), json(value, &self.names, terms))
                };
                Rule {
                    loop_values: self.names.spell_loops(&rule.loop_values, self.tree, terms),
                    loop_json: rule.loop_values.iter().map(named).collect(),
                    kind: rule.best.map_or(Kind::Require, Kind::Best),
                    ..place.clone()
                }
            }));
        }
        cited
    }

    pub fn fact(&self, subject: usize, number: i64, terms: &Terms) -> Fact {
        let subject = &self.subjects[subject];
        Fact::new(subject.name.clone(), &subject.value(number), &self.names, terms)
    }

    /// For each subject that has a value.
    pub fn facts(&self, values: &[Option<i64>], terms: &Terms) -> Vec<Fact> {
        values
            .iter()
            .enumerate()
            .filter_map(|(subject, &value)| Some(self.fact(subject, value?, terms)))
            .collect()
    }
}

/// As a solution's JSON has the value, with each variable by its name.
fn json(value: &Value, names: &Names, terms: &Terms) -> String {
    let as_text = || serde_json::Value::from(names.spell(value, terms)).to_string();
    to_json(&with_names(value, names, terms)).unwrap_or_else(as_text)
}

fn with_names(value: &Value, names: &Names, terms: &Terms) -> Value {
    match value {
        _ if value.is_constant() => value.clone(),
        Value::Array(array) | Value::Tuple(array) => {
            let parts = array.values.iter().map(|part| with_names(part, names, terms)).collect();
            if value.is_tuple() { Value::tuple(parts) } else { Value::like(array, parts) }
        }
        _ => Value::text(&names.spell(value, terms)),
    }
}
