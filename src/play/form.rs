//! The form of a secret, a question or a reply: a row of numbers, and how people write it.

use std::fmt::{self, Display};
use std::rc::Rc;

use crate::error::{Error, Fallible, Fault, counted};
use crate::eval::{Keys, Value};
use crate::model::{Intervals, Op, Term, Terms};

/// A message lists the values that a field may take only if they are this few.
const MOST_NAMED: u64 = 30;

/// A secret, a question or a reply. It is displayed as it may be typed.
#[derive(Clone, Debug, PartialEq)]
pub struct Code {
    /// By field.
    pub(super) numbers: Vec<i64>,
    pub(crate) value: Value,
}

/// One variable, or one part of a reply.
pub struct Field {
    pub term: Term,
    pub numbers: Intervals,
    /// What the numbers stand for, unless they are just that.
    options: Option<Rc<Keys>>,
}

pub struct Form {
    shape: Value,
    pub fields: Vec<Field>,
}

impl Form {
    /// `what` names the value in an error.
    pub fn of(shape: Value, terms: &Terms, what: &str) -> Fallible<Self> {
        let (mut fields, mut waiting) = (Vec::new(), vec![&shape]);
        while let Some(value) = waiting.pop() {
            let (term, options) = match value {
                Value::Array(parts) | Value::Tuple(parts) if !parts.constant => {
                    waiting.extend(parts.values.iter().rev());
                    continue;
                }
                Value::Number(term) => (*term, None),
                Value::Condition(term) => (*term, Some(Keys::new([false, true].map(Value::Bool).into()))),
                Value::Choice(term, options) if options.as_list().constant => (*term, Some(options.clone())),
                Value::Guarded(..) | Value::Undefined => {
                    return Err(Fault::new(format!("{what} may be undefined"))
                        .help("look for an empty domain, a missing key or a division by zero"));
                }
                _ if value.is_constant() => (Term::FALSE, Some(Keys::new(vec![value.clone()]))),
                _ => {
                    return Err(Fault::new(format!("{what} is made of numbers, Booleans and texts"))
                        .label(format!("this has {}", value.kind())));
                }
            };
            let (low, high) = terms.bounds(term);
            let is_variable = terms.op(term) == Op::Variable;
            let numbers = if is_variable { terms.set(term) } else { Intervals::range(low, high) };
            fields.push(Field { term, numbers, options });
        }
        Ok(Self { shape, fields })
    }

    pub fn terms(&self) -> Vec<Term> {
        self.fields.iter().map(|field| field.term).collect()
    }

    /// Numbers past the last field are ignored.
    pub fn code(&self, numbers: &[i64]) -> Code {
        let mut values = self.fields.iter().zip(numbers).map(|(field, &number)| field.value(number));
        Code { numbers: numbers[..self.fields.len()].into(), value: filled(&self.shape, &mut values) }
    }

    /// Whether each code of `other` is one of these too.
    pub fn covers(&self, other: &Self) -> bool {
        let covers = |(field, other): (&Field, &Field)| match (&field.options, &other.options) {
            (None, None) => field.numbers.intersection(&other.numbers) == other.numbers,
            (Some(_), Some(_)) => other.numbers.values().all(|at| field.number(&other.value(at)).is_some()),
            _ => false,
        };
        self.fields.len() == other.fields.len() && self.fields.iter().zip(&other.fields).all(covers)
    }

    /// The numbers in this form for those in `other`, which it covers.
    pub fn translate(&self, other: &Self, numbers: &[i64]) -> Vec<i64> {
        let fields = self.fields.iter().zip(&other.fields).zip(numbers);
        fields.filter_map(|((field, other), &number)| field.number(&other.value(number))).collect()
    }

    /// Reads the fields in order, set apart or run together.
    pub fn read(&self, text: &str) -> Result<Code, Error> {
        let (mut rest, mut numbers) = (text, Vec::new());
        let miscounted = |how| format!("too {how}: expected {}", counted(self.fields.len(), "value"));
        for field in &self.fields {
            let Some((number, after)) = field.read(rest) else {
                return Err(Error::new(match rest.split(is_gap).find(|word| !word.is_empty()) {
                    Some(word) => format!("`{}` does not fit: expected {field}", word.escape_debug()),
                    None => miscounted("short"),
                }));
            };
            numbers.push(number);
            rest = after;
        }
        if rest.chars().all(is_gap) { Ok(self.code(&numbers)) } else { Err(Error::new(miscounted("long"))) }
    }
}

fn filled(shape: &Value, values: &mut impl Iterator<Item = Value>) -> Value {
    match shape {
        Value::Array(parts) | Value::Tuple(parts) if !parts.constant => {
            let values = parts.values.iter().map(|part| filled(part, values)).collect();
            if shape.is_tuple() { Value::tuple(values) } else { Value::like(parts, values) }
        }
        _ => values.next().unwrap_or_default(),
    }
}

impl Field {
    fn value(&self, number: i64) -> Value {
        self.options.as_ref().map_or(Value::Int(number), |options| options.values[number as usize].clone())
    }

    fn number(&self, value: &Value) -> Option<i64> {
        let position = |options: &Rc<Keys>| Some(options.position(value)? as i64);
        self.options.as_ref().map_or(value.as_int(), position).filter(|&number| self.numbers.contains(number))
    }

    /// The number that the text starts with, and the rest of the text.
    fn read<'t>(&self, text: &'t str) -> Option<(i64, &'t str)> {
        if self.options.is_some() {
            let longest = |any_case| {
                let read = |number| Some((number, after(&self.value(number), text, any_case)?));
                self.numbers.values().filter_map(read).min_by_key(|(_, rest)| rest.len())
            };
            return longest(false).or_else(|| longest(true));
        }
        let text = text.trim_start_matches(is_gap);
        let sign = usize::from(text.starts_with('-'));
        let mut digits = text[sign..].bytes().take_while(u8::is_ascii_digit).count();
        if self.numbers.bounds()?.1 <= 9 && sign == 0 {
            digits = digits.min(1);
        }
        let (number, rest) = text.split_at(sign + digits);
        Some((number.parse().ok().filter(|&number| self.numbers.contains(number))?, rest))
    }
}

/// What the field may be, for a message.
impl Display for Field {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match (&self.options, self.numbers.pieces()) {
            (None, [[low, high]]) => write!(f, "a number from {low} to {high}"),
            _ if self.numbers.size() > MOST_NAMED => write!(f, "one of the model's {}", self.numbers.size()),
            _ => {
                let names: Vec<String> = self.numbers.values().map(|at| spelt(&self.value(at))).collect();
                write!(f, "one of {}", names.join(", "))
            }
        }
    }
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || ",;()[]\"".contains(character)
}

fn parts(value: &Value) -> Option<Vec<Value>> {
    match value {
        Value::Tuple(parts) | Value::Array(parts) => Some(parts.values.to_vec()),
        _ => value.as_pair().map(Vec::from),
    }
}

/// What follows a value that the text starts with.
fn after<'t>(value: &Value, text: &'t str, any_case: bool) -> Option<&'t str> {
    if let Some(parts) = parts(value) {
        return parts.iter().try_fold(text, |text, part| after(part, text, any_case));
    }
    let text = text.trim_start_matches(is_gap);
    let strip = |word: &str| {
        let (start, rest) = text.split_at_checked(word.len())?;
        (start == word || (any_case && start.to_lowercase() == word.to_lowercase())).then_some(rest)
    };
    match value {
        Value::Bool(true) => ["yes", "true", "y", "1"].into_iter().find_map(strip),
        Value::Bool(false) => ["no", "false", "n", "0"].into_iter().find_map(strip),
        _ => strip(&spelt(value)),
    }
}

/// Letters are run together, and anything else is set apart.
fn spelt(value: &Value) -> String {
    let Some(parts) = parts(value) else {
        return match value {
            Value::Bool(truth) => if *truth { "yes" } else { "no" }.into(),
            _ => value.as_text().unwrap_or_else(|| value.to_string()),
        };
    };
    let is_word = parts.iter().all(|part| matches!(part, Value::Char(_)));
    parts.iter().map(spelt).collect::<Vec<_>>().join(if is_word { "" } else { " " })
}

impl Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&spelt(&self.value))
    }
}
