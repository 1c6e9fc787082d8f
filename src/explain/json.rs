//! Explanations as JSON Lines.

use super::citation::{Fact, Kind, Rule};
use super::{Hint, Hints, Why};
use crate::Status;

/// Each name with the JSON of its value.
type Fields<'a> = Vec<(&'a str, String)>;

impl Why {
    /// Appends the line `{"puzzle":1,"clash":[...]}`, or else one with `status`, `same` and `open`.
    pub fn write_json(&self, puzzle: u64, out: &mut Vec<u8>) {
        let mut fields = Fields::new();
        if self.status != Status::Unsolvable {
            fields.push(("status", string(self.status.name())));
        }
        if self.clash.is_empty() {
            fields.extend(self.objective.map(|best| ("objective", best.to_string())));
            fields.extend([("same", facts(&self.same)), ("open", list(&self.open, |name| string(name)))]);
        } else {
            fields.push(("clash", list(&self.clash, rule)));
        }
        write_line(puzzle, fields, out);
    }
}

impl Hint {
    /// Appends the line `{"puzzle":1,"hint":{"variable":"x","value":4,"rules":[...]}}`.
    pub fn write_json(&self, puzzle: u64, out: &mut Vec<u8>) {
        let Self { fact, rules } = self;
        let hint = vec![
            ("variable", string(&fact.name)),
            ("value", fact.json.clone()),
            ("rules", list(rules, rule)),
        ];
        write_line(puzzle, vec![("hint", object(hint))], out);
    }
}

impl Hints<'_> {
    /// Appends the line that follows the hints, with `status`, `known`, `wrong` and `left`.
    pub fn write_json(&self, puzzle: u64, out: &mut Vec<u8>) {
        let entry =
            |fact: &Fact| object(vec![("variable", string(&fact.name)), ("value", fact.json.clone())]);
        let fields = vec![
            ("status", string(self.status.name())),
            ("known", facts(&self.known)),
            ("wrong", list(&self.wrong, |group| list(group, entry))),
            ("left", self.left().to_string()),
        ];
        write_line(puzzle, fields, out);
    }
}

fn rule(rule: &Rule) -> String {
    // Of two loops that use one name, the rule sees the inner.
    let loops: indexmap::IndexMap<_, _> =
        rule.loop_json.iter().map(|(name, json)| (&**name, json.clone())).collect();
    let mut fields = vec![("line", rule.line.to_string()), ("where", object(loops.into_iter().collect()))];
    fields.extend((rule.span.file != 0).then(|| ("file", string(&rule.file))));
    match &rule.kind {
        Kind::Require => {}
        Kind::Best(best) => fields.push(("objective", best.to_string())),
        Kind::EmptyDomain(name) => fields.push(("empty", string(name))),
    }
    object(fields)
}

fn facts(facts: &[Fact]) -> String {
    object(facts.iter().map(|fact| (&*fact.name, fact.json.clone())).collect())
}

fn write_line(puzzle: u64, mut fields: Fields, out: &mut Vec<u8>) {
    fields.insert(0, ("puzzle", puzzle.to_string()));
    out.extend(object(fields).bytes().chain([b'\n']));
}

fn string(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn list<T>(items: &[T], json: impl Fn(&T) -> String) -> String {
    format!("[{}]", items.iter().map(json).collect::<Vec<_>>().join(","))
}

fn object(fields: Fields) -> String {
    let field = |(name, json): &(&str, String)| format!("{}:{json}", string(name));
    format!("{{{}}}", fields.iter().map(field).collect::<Vec<_>>().join(","))
}
