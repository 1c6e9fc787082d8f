//! One word of data as a value of its declared type.

use crate::eval::{Keys, Type, Value, Word};

/// The type of one word.
#[derive(Clone, Copy)]
pub struct Slot<'t> {
    word: &'t Word,
    pub or_blank: bool,
}

impl<'t> Slot<'t> {
    /// The words of a value of fixed width, or of one element of a container.
    pub fn all(wanted: &'t Type) -> Slots<'t> {
        match wanted {
            Type::Word { word, or_blank } => Slots::from_iter([Self { word, or_blank: *or_blank }]),
            Type::Tuple(parts) => parts.iter().flat_map(Self::all).collect(),
            Type::Container(_, element) => Self::all(element),
        }
    }

    pub fn takes_anything(self) -> bool {
        matches!(self.word, Word::Text)
    }

    #[inline]
    pub fn read(self, text: &str) -> Option<Value> {
        let blank = || (self.or_blank && is_blank_mark(text)).then_some(Value::Blank);
        match self.word {
            Word::Text => blank().or_else(|| (!text.is_empty()).then(|| Value::text(text))),
            Word::Integers(allowed) => match integer(text) {
                Some(number) if allowed.contains(number) => Some(Value::Int(number)),
                Some(0) if self.or_blank => Some(Value::Blank),
                _ => blank(),
            },
            Word::OneOf(allowed) => one_of(allowed, text)
                .or_else(blank)
                .or_else(|| (self.or_blank && text == "0").then_some(Value::Blank)),
        }
    }

    pub fn read_character(self, character: char) -> Option<Value> {
        self.read(character.encode_utf8(&mut [0; 4]))
    }

    /// What a message calls the words that fit.
    pub fn description(self) -> String {
        const MOST_LISTED: usize = 12;
        let mut choices: Vec<String> = match self.word {
            Word::Text => vec!["a word".into()],
            Word::Integers(allowed) if allowed.bounds() == Some((-i64::MAX, i64::MAX)) => {
                vec!["a whole number".into()]
            }
            Word::Integers(allowed) => (allowed.pieces().iter())
                .map(|&[low, high]| match low == high {
                    true => low.to_string(),
                    false => format!("a number from {low} to {high}"),
                })
                .collect(),
            Word::OneOf(allowed) => (allowed.values.iter())
                .map(|value| format!("`{}`", value.as_text().unwrap_or_else(|| value.to_string())))
                .collect(),
        };
        if choices.len() > MOST_LISTED {
            choices.splice(3..choices.len() - 1, ["...".into()]);
        }
        if self.or_blank {
            choices.push("`.` for a blank".into());
        }
        match choices.split_last() {
            None => "nothing, since its type has no values".into(),
            Some((only, [])) => only.clone(),
            Some((last, others)) => format!("{} or {last}", others.join(", ")),
        }
    }
}

pub type Slots<'t> = smallvec::SmallVec<[Slot<'t>; 4]>;

/// Word processors turn a hyphen into a dash, and web pages draw a blank as a centered dot.
pub fn is_blank_mark(text: &str) -> bool {
    matches!(text, "." | "-" | "_" | "" | "–" | "—" | "·")
}

/// Programs that hold a column with gaps as floating point write 4 as `4.0`.
#[inline]
fn integer(text: &str) -> Option<i64> {
    text.parse().ok().or_else(|| match text.strip_prefix('−') {
        Some(digits) => digits.parse::<u64>().ok().and_then(|size| 0i64.checked_sub_unsigned(size)),
        None => text.strip_suffix(".0")?.parse().ok(),
    })
}

fn one_of(allowed: &Keys, text: &str) -> Option<Value> {
    let known = |value: Value| allowed.position(&value).map(|_| value);
    let truth = || match text.to_ascii_lowercase().as_str() {
        "true" | "1" => known(Value::Bool(true)),
        "false" | "0" => known(Value::Bool(false)),
        _ => None,
    };
    let in_another_case = || {
        let lower = text.to_lowercase();
        let alike = |value: &&Value| value.as_text().is_some_and(|other| other.to_lowercase() == lower);
        let mut matches = allowed.values.iter().filter(alike);
        matches.next().filter(|_| matches.next().is_none()).cloned()
    };
    match known(Value::text(text)) {
        None if !is_blank_mark(text) => {
            integer(text).and_then(|number| known(Value::Int(number))).or_else(truth).or_else(in_another_case)
        }
        found => found,
    }
}

/// A word as a message quotes it.
pub fn quoted(text: &str) -> String {
    const MOST_CHARACTERS: usize = 24;
    let mut shown = String::new();
    for character in text.chars().take(MOST_CHARACTERS) {
        match character {
            '"' | '\'' | '\\' => shown.push(character),
            _ => shown.extend(character.escape_debug()),
        }
    }
    match text.chars().nth(MOST_CHARACTERS) {
        _ if text.is_empty() => "an empty cell".into(),
        Some(_) => format!("`{shown}...`"),
        None => format!("`{shown}`"),
    }
}

/// A value of a type of fixed width, from its words' values in order.
pub fn assemble(wanted: &Type, words: &mut impl Iterator<Item = Value>) -> Value {
    match wanted {
        Type::Tuple(parts) => Value::tuple(parts.iter().map(|part| assemble(part, words)).collect()),
        _ => words.next().unwrap_or_default(),
    }
}
