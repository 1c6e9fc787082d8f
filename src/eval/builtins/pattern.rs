//! `matches(xs, pattern)`: a regular expression over a sequence, as an automaton.

use indexmap::IndexSet;
use regex_automata::dfa::{Automaton, StartKind, dense};
use regex_automata::nfa::thompson;
use regex_automata::util::start;
use regex_automata::{Anchored, MatchKind};

use crate::error::{Fallible, Fault};
use crate::eval::convert::needs_constant;
use crate::eval::{Evaluator, Keys, Value};
use crate::model::{Intervals, Op, Term};

/// The most memory, in bytes, that compiling one pattern may take.
const PATTERN_BYTES: usize = 4 << 20;

pub fn matches(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let pattern = match arguments[1].as_text() {
        Some(pattern) => pattern,
        None if arguments[1].is_constant() => return Err(this.expected("a pattern in quotes", &arguments[1])),
        None => return Err(needs_constant("a pattern")),
    };
    let items = this.array(&arguments[0])?;
    let items = items.values.iter().map(|item| spellings(this, item)).collect::<Fallible<Vec<_>>>()?;
    let alphabet: IndexSet<&String> = items.iter().flat_map(|(_, spellings)| spellings).collect();
    let symbol = |spelling: &String| alphabet.get_index_of(&spelling).map_or(0, |symbol| symbol as i64);
    let mut symbols = Vec::new();
    for (position, spellings) in &items {
        symbols.push(this.model.terms.lookup(*position, &spellings.iter().map(symbol).collect::<Vec<_>>()));
    }
    let automaton = compile(&pattern, &alphabet)?;
    Ok(Value::Condition(this.model.terms.predicate(Op::Accepts, &symbols, &automaton)))
}

/// How an element may be spelt, and a term for the position of its spelling.
fn spellings(this: &mut Evaluator, item: &Value) -> Fallible<(Term, Vec<String>)> {
    let (position, options) = match this.defined(item)? {
        Value::Choice(position, options) => (*position, options.clone()),
        &(Value::Number(term) | Value::Condition(term)) => {
            let (low, high) = this.model.terms.bounds(term);
            if low < 0 || high > 9 {
                return Err(Fault::new(format!(
                    "this number ranges over {low}..{high}, but a pattern sees digits"
                ))
                .help("give each value a letter, as in `\"abc\"[x]`"));
            }
            (term, Keys::new((0..=high).map(Value::Int).collect()))
        }
        constant => (Term::FALSE, Keys::new(vec![constant.clone()])),
    };
    let spell = |option: &Value| {
        let digit = option.as_int().filter(|&value| Intervals::range(0, 9).contains(value));
        let spelling = option.as_text().or(digit.map(|digit| digit.to_string()));
        spelling.ok_or_else(|| this.expected("a text, a digit or a Boolean", option))
    };
    Ok((position, options.values.iter().map(spell).collect::<Fallible<_>>()?))
}

/// The data of an [`Automaton`](crate::model::sequence::Automaton) for whole matches of the pattern.
fn compile(pattern: &str, alphabet: &IndexSet<&String>) -> Fallible<Vec<i64>> {
    let bad = |error: &dyn std::error::Error| {
        let cause =
            std::iter::successors(Some(error), |error| error.source()).last().unwrap_or(error).to_string();
        Fault::new(format!(
            "bad pattern: {}",
            cause.lines().last().unwrap_or_default().trim_start_matches("error: ")
        ))
    };
    let limit = Some(PATTERN_BYTES);
    let config =
        dense::Config::new().match_kind(MatchKind::All).start_kind(StartKind::Anchored).accelerate(false);
    let dfa = dense::Builder::new()
        .configure(config.dfa_size_limit(limit).determinize_size_limit(limit))
        .thompson(thompson::Config::new().nfa_size_limit(limit))
        .build(pattern)
        .map_err(|error| bad(&error))?;
    let first =
        dfa.start_state(&start::Config::new().anchored(Anchored::Yes)).map_err(|error| bad(&error))?;
    let (mut states, mut data) = (IndexSet::from([first]), vec![alphabet.len() as i64]);
    let mut done = 0;
    while let Some(&state) = states.get_index(done) {
        data.push(dfa.is_match_state(dfa.next_eoi_state(state)).into());
        for spelling in alphabet {
            let next = spelling.bytes().fold(state, |state, byte| dfa.next_state(state, byte));
            data.push(if dfa.is_dead_state(next) { -1 } else { states.insert_full(next).0 as i64 });
        }
        done += 1;
    }
    Ok(data)
}
