//! Holds the editors' grammar to the words of the real one.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::Plugins;
use crate::eval::signatures;

/// The words in those patterns of the editors' grammar whose scopes pass the test.
fn highlighted(is_wanted: impl Fn(&str) -> bool) -> BTreeSet<String> {
    let grammar: Json =
        serde_json::from_str(include_str!("../../grammar/vscode/btsolve.tmLanguage.json")).unwrap();
    let rules = grammar["patterns"]
        .as_array()
        .unwrap()
        .iter()
        .filter(|rule| is_wanted(rule["name"].as_str().unwrap()));
    let words = rules
        .filter_map(|rule| rule["match"].as_str())
        .flat_map(|pattern| pattern.split(['(', '|', ')', '\\']));
    words.filter(|word| word.len() > 1 && is_word(word)).map(String::from).collect()
}

fn is_word(text: &str) -> bool {
    text.chars().all(|c| c.is_ascii_lowercase() || c == '_')
}

#[test]
fn the_keywords_are_those_of_the_parser() {
    let lines =
        include_str!("../../grammar/btsolve.pest").lines().filter(|line| line.ends_with("~ !word_part }"));
    let quoted = lines.flat_map(|line| line.split('"').skip(1).step_by(2));
    let keywords: BTreeSet<String> =
        quoted.filter(|word| word.len() > 1 && is_word(word)).map(String::from).collect();
    assert_eq!(highlighted(|scope| scope != "support.function.bt"), keywords);
}

#[test]
fn the_functions_are_the_built_ins() {
    let builtins = signatures(&Plugins::default()).into_iter().map(|builtin| builtin.name.into()).collect();
    assert_eq!(highlighted(|scope| scope == "support.function.bt"), builtins);
}
