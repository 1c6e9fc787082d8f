//! One word of data as a value of its declared type.

use super::lines::{SLOW_TO_READ, until};
use crate::Stop;
use crate::eval::{Keys, Type, Value, Word};
use crate::model::Intervals;

/// The type of one word.
#[derive(Clone, Copy)]
pub struct Slot<'t> {
    word: &'t Word,
    pub or_blank: bool,
}

impl<'t> Slot<'t> {
    pub fn new(word: &'t Word, or_blank: bool) -> Self {
        Self { word, or_blank }
    }

    /// The words of a value of fixed width, or of one element of a container.
    pub fn all(wanted: &'t Type) -> Slots<'t> {
        match wanted {
            Type::Word { word, or_blank } => Slots::from_buf_and_len([Self::new(word, *or_blank); 4], 1),
            Type::Tuple(parts) => parts.iter().flat_map(Self::all).collect(),
            Type::Container(_, element) => Self::all(element),
        }
    }

    pub fn takes_anything(self) -> bool {
        matches!(self.word, Word::Text)
    }

    pub fn is_numeric(self) -> bool {
        matches!(self.word, Word::Integers(_))
    }

    #[inline]
    pub fn read(self, text: &str) -> Option<Value> {
        let blank = || (self.or_blank && is_blank_mark(text)).then_some(Value::Blank);
        match self.word {
            Word::Text => blank().or_else(|| (!text.is_empty()).then(|| Value::text(text))),
            Word::Integers(allowed) if is_overpadded(text, allowed) => None,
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

/// What each ASCII character reads as under the type last used, for grids of a character to a cell.
#[derive(Default)]
pub struct Alphabet {
    made_for: Option<(Word, bool)>,
    /// By character: not yet met, met and no value, or a value.
    values: Vec<Option<Option<Value>>>,
    /// A bit for each byte from `-` to `9` that reads as a digit, and for each that reads as a blank.
    digits: u32,
    blanks: u32,
}

impl Alphabet {
    fn new(slot: Slot) -> Self {
        let mut alphabet = Self {
            made_for: Some((slot.word.clone(), slot.or_blank)),
            values: vec![None; 128],
            ..Self::default()
        };
        for byte in b'-'..=b'9' {
            match slot.read_character(byte.into()) {
                Some(Value::Int(_)) => alphabet.digits |= 1 << (byte - b'-'),
                Some(Value::Blank) => alphabet.blanks |= 1 << (byte - b'-'),
                _ => {}
            }
        }
        alphabet
    }

    /// Appends the value of each character. False at the first that has none.
    pub fn read(&mut self, slot: Slot, text: &str, values: &mut Vec<Value>, stop: &Stop) -> bool {
        let is_same = self.made_for.as_ref().is_some_and(|(word, or_blank)| {
            *or_blank == slot.or_blank
                && match (word, slot.word) {
                    (Word::Integers(a), Word::Integers(b)) => a.pieces() == b.pieces(),
                    (Word::OneOf(a), Word::OneOf(b)) => std::rc::Rc::ptr_eq(a, b),
                    (a, b) => matches!((a, b), (Word::Text, Word::Text)),
                }
        });
        if !is_same {
            *self = Self::new(slot);
        }
        // The usual grid, of digits and blanks, is read without a mispredicted branch at each cell.
        let bit = |byte: u8| 1 << byte.wrapping_sub(b'-').min(31);
        if text.len() < SLOW_TO_READ
            && text.bytes().fold(0, |seen, byte| seen | bit(byte)) & !(self.digits | self.blanks) == 0
        {
            let start = values.len();
            values.resize_with(start + text.len(), || Value::Blank);
            for (bytes, values) in text.as_bytes().chunks(64).zip(values[start..].chunks_mut(64)) {
                let is_digit = |byte: u8| u64::from(self.digits & bit(byte) != 0);
                let mut digits = bytes.iter().rfold(0, |digits, &byte| digits << 1 | is_digit(byte));
                while digits != 0 {
                    let at = digits.trailing_zeros() as usize;
                    values[at] = Value::Int((bytes[at] - b'0').into());
                    digits &= digits - 1;
                }
            }
            return true;
        }
        let read = |character: char| slot.read_character(character).filter(|_| !character.is_whitespace());
        values.reserve(text.len());
        until(stop, text.chars()).all(|character| {
            let value = match self.values.get_mut(character as usize) {
                Some(known) => known.get_or_insert_with(|| read(character)).clone(),
                None => read(character),
            };
            value.map(|value| values.push(value)).is_some()
        })
    }
}

/// Word processors turn a hyphen into a dash, and web pages draw a blank as a centered dot.
pub fn is_blank_mark(text: &str) -> bool {
    matches!(text, "." | "-" | "_" | "" | "–" | "—" | "·")
}

/// Zeros pad a number only as far as the widest one allowed: under `1..99`, `070` is three cells.
#[inline]
fn is_overpadded(text: &str, allowed: &Intervals) -> bool {
    let widest = || allowed.bounds().and_then(|(_, high)| high.checked_ilog10()).unwrap_or(0) as usize + 1;
    matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]) && text.len() > widest()
}

#[inline]
fn integer(text: &str) -> Option<i64> {
    match *text.as_bytes() {
        [digit @ b'0'..=b'9'] => Some((digit - b'0').into()),
        [tens @ b'0'..=b'9', units @ b'0'..=b'9'] => Some((10 * (tens - b'0') + (units - b'0')).into()),
        [] | [_] => None,
        _ => text.parse().ok().or_else(|| formatted_integer(text)),
    }
}

/// `−4`, `4.0` or `1.2E+01`, as spreadsheets write them; but not `1.2E+05`, which may have been rounded.
fn formatted_integer(text: &str) -> Option<i64> {
    let (number, exponent) = text.split_once("E+").or(text.split_once("e+")).unwrap_or((text, "0"));
    let (whole, decimals) = number.split_once('.').unwrap_or((number, ""));
    let (digits, zeros) = decimals.split_at_checked(exponent.parse().ok()?)?;
    // In `1.000` the point may set off thousands, and in `4.` it may be a blank cell.
    let is_whole = matches!(zeros, "0" | "00") || (zeros.is_empty() && !number.ends_with('.'));
    let has_digit = whole.ends_with(|c: char| c.is_ascii_digit());
    (is_whole && has_digit).then(|| format!("{}{digits}", whole.replace('−', "-")).parse().ok())?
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
