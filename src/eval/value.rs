//! The values of the language. Some depend on variables, and hold terms of the model.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::{self, Display};
use std::rc::Rc;

use super::array::{Array, Values, gather};
use super::keys::Keys;
use crate::model::Term;

/// `==` compares form, not meaning: the language's equality is in `compare.rs`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Value {
    #[default]
    Blank,
    Bool(bool),
    Int(i64),
    /// A text of one character. It is never a `Text`.
    Char(char),
    /// A tuple of two integers. It is never a `Tuple`.
    Pair(i64, i64),
    /// The integers from one to the other, not listed.
    Range(i64, i64),
    /// An integer that depends on variables.
    Number(Term),
    /// A Boolean that depends on variables.
    Condition(Term),
    /// Defined for no values of the variables.
    Undefined,
    // The kinds above own no memory. They stand together so that one comparison tells.
    Text(Rc<str>),
    Tuple(Rc<Array>),
    Array(Rc<Array>),
    /// Anything else that depends on variables: the option at a position.
    Choice(Term, Rc<Keys>),
    /// Defined only where the term holds.
    Guarded(Term, Rc<Value>),
    /// What `walks(...)` gives: a domain.
    Walks(Rc<Network>),
    /// A walk variable, by its index in the model.
    Walk(usize, Rc<Network>),
    /// `steps` of a walk variable.
    Steps(usize, Rc<Network>),
}

/// Where a walk may go.
#[derive(Debug, PartialEq, Eq, Hash)]
pub struct Network {
    pub vertices: Rc<Keys>,
    /// Pairs of positions in `vertices`.
    pub moves: Rc<Keys>,
    pub limits: Vec<u32>,
}

/// Constants of one such kind are equal exactly when they have the same form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plain {
    Int,
    Text,
    Pair,
    Link,
}

impl Value {
    pub fn text(text: &str) -> Self {
        let mut characters = text.chars();
        match (characters.next(), characters.next()) {
            (Some(only), None) => Self::Char(only),
            _ => Self::Text(text.into()),
        }
    }

    pub fn tuple(elements: Values) -> Self {
        match elements[..] {
            [Self::Int(a), Self::Int(b)] => Self::Pair(a, b),
            _ => Self::Tuple(Array::new(None, elements)),
        }
    }

    #[inline]
    pub fn pair(a: Value, b: Value) -> Self {
        match (&a, &b) {
            (&Self::Int(a), &Self::Int(b)) => Self::Pair(a, b),
            _ => Self::Tuple(Array::of_two(a, b)),
        }
    }

    #[inline]
    pub fn list(values: impl IntoIterator<Item = Value>) -> Self {
        Self::Array(Array::new(None, gather(values)))
    }

    /// `values` under the keys of `array`.
    pub fn like(array: &Array, values: Values) -> Self {
        Self::Array(Array::new(array.keys.clone(), values))
    }

    #[inline(always)]
    pub fn owns_memory(&self) -> bool {
        use Value::{Blank, Bool, Char, Condition, Int, Number, Pair, Range, Undefined};
        !matches!(
            self,
            Blank | Bool(_) | Int(_) | Char(_) | Pair(..) | Range(..) | Number(_) | Condition(_) | Undefined
        )
    }

    /// Drops the value, without the call that dropping is if it owns no memory.
    #[inline(always)]
    pub fn discard(self) {
        if !self.owns_memory() {
            std::mem::forget(self);
        }
    }

    /// Becomes a copy of `other`: in place if they are of one kind, as in the rounds of a loop.
    #[inline(always)]
    pub fn set(&mut self, other: &Self) {
        match (self, other) {
            (Self::Int(old), Self::Int(new)) => *old = *new,
            (Self::Char(old), Self::Char(new)) => *old = *new,
            (Self::Pair(row, column), Self::Pair(a, b)) => (*row, *column) = (*a, *b),
            (this, _) => std::mem::replace(this, other.clone()).discard(),
        }
    }

    /// `==`, with no call for the commonest keys.
    #[inline(always)]
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Char(a), Self::Char(b)) => a == b,
            (Self::Pair(a, b), Self::Pair(c, d)) => (a, b) == (c, d),
            _ => self == other,
        }
    }

    /// The row and the column of a cell.
    #[inline]
    pub fn as_cell(&self) -> Option<(i64, i64)> {
        if let Self::Pair(row, column) = *self { Some((row, column)) } else { None }
    }

    /// The two cells of a link.
    #[inline]
    pub fn as_link(&self) -> Option<[(i64, i64); 2]> {
        let Self::Tuple(ends) = self else { return None };
        if let [Self::Pair(a, b), Self::Pair(c, d)] = ends.values[..] { Some([(a, b), (c, d)]) } else { None }
    }

    #[inline]
    pub fn is_constant(&self) -> bool {
        match self {
            Self::Tuple(array) | Self::Array(array) => array.constant,
            Self::Number(_) | Self::Condition(_) | Self::Choice(..) | Self::Guarded(..) => false,
            Self::Undefined | Self::Walk(..) | Self::Steps(..) => false,
            _ => true,
        }
    }

    #[inline]
    pub fn is_boolean(&self) -> bool {
        matches!(self, Self::Bool(_) | Self::Condition(_))
    }

    #[inline]
    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Int(_) | Self::Bool(_) | Self::Number(_) | Self::Condition(_))
    }

    #[inline]
    pub fn is_text(&self) -> bool {
        matches!(self, Self::Char(_) | Self::Text(_))
    }

    #[inline]
    pub fn is_tuple(&self) -> bool {
        matches!(self, Self::Pair(..) | Self::Tuple(_))
    }

    /// Also if variables choose it, or leave it undefined.
    pub fn may_be_tuple(&self) -> bool {
        match self {
            Self::Choice(_, options) => options.values[0].is_tuple(),
            Self::Guarded(_, inner) => inner.may_be_tuple(),
            _ => self.is_tuple(),
        }
    }

    #[inline]
    pub fn is_array(&self) -> bool {
        matches!(self, Self::Array(_) | Self::Range(..))
    }

    #[inline]
    pub fn as_int(&self) -> Option<i64> {
        match *self {
            Self::Int(value) => Some(value),
            Self::Bool(truth) => Some(truth.into()),
            _ => None,
        }
    }

    pub fn as_text(&self) -> Option<String> {
        self.as_str().map(Cow::into_owned)
    }

    pub fn as_str(&self) -> Option<Cow<'_, str>> {
        match self {
            Self::Char(only) => Some(String::from(*only).into()),
            Self::Text(text) => Some(Cow::Borrowed(text)),
            _ => None,
        }
    }

    /// The two halves of a tuple of two.
    #[inline]
    pub fn as_pair(&self) -> Option<[Value; 2]> {
        match self {
            Self::Pair(a, b) => Some([Self::Int(*a), Self::Int(*b)]),
            Self::Tuple(tuple) if let [a, b] = &tuple.values[..] => Some([a.clone(), b.clone()]),
            _ => None,
        }
    }

    #[inline]
    pub fn plain(&self) -> Option<Plain> {
        match self {
            Self::Int(_) => Some(Plain::Int),
            Self::Char(_) | Self::Text(_) => Some(Plain::Text),
            Self::Pair(..) => Some(Plain::Pair),
            _ => self.as_link().map(|_| Plain::Link),
        }
    }

    /// Whether it is plain, or tuples of such, and so has the form that stands for all its equals.
    pub fn is_canonical(&self) -> bool {
        match self {
            Self::Int(_) | Self::Char(_) | Self::Text(_) | Self::Pair(..) => true,
            Self::Tuple(parts) => parts.values.iter().all(Self::is_canonical),
            _ => false,
        }
    }

    /// The order of two constants of one [`Plain`] kind.
    pub fn plain_order(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a.cmp(b),
            (Self::Char(a), Self::Char(b)) => a.cmp(b),
            (Self::Pair(a, b), Self::Pair(c, d)) => (a, b).cmp(&(c, d)),
            (Self::Tuple(a), Self::Tuple(b)) => {
                a.values[0].plain_order(&b.values[0]).then_with(|| a.values[1].plain_order(&b.values[1]))
            }
            (Self::Text(a), Self::Text(b)) => a.cmp(b),
            _ => self.as_str().cmp(&other.as_str()),
        }
    }

    /// What to call the value in a message.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Blank => "a blank",
            Self::Bool(_) | Self::Condition(_) => "a Boolean",
            Self::Int(_) | Self::Number(_) => "a number",
            Self::Char(_) | Self::Text(_) => "a text",
            Self::Pair(..) | Self::Tuple(_) => "a tuple",
            Self::Array(array) if array.keys.is_some() => "an array",
            Self::Range(..) | Self::Array(_) => "a list",
            Self::Choice(_, options) => options.values[0].kind(),
            Self::Guarded(_, value) => value.kind(),
            Self::Undefined => "an undefined value",
            Self::Walks(_) => "a domain of walks",
            Self::Walk(..) => "a walk",
            Self::Steps(..) => "the steps of a walk",
        }
    }
}

/// As the language writes it, cut short for a message.
impl Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        const MOST_ELEMENTS: usize = 8;
        const MOST_CHARACTERS: usize = 40;
        let elements = |f: &mut fmt::Formatter, array: &Array, [open, close]: [&str; 2]| {
            f.write_str(open)?;
            let shown = if array.depth > 3 { 0 } else { MOST_ELEMENTS };
            for (position, value) in array.values.iter().enumerate().take(shown) {
                f.write_str(if position > 0 { ", " } else { "" })?;
                if array.keys.is_some() {
                    write!(f, "{}: ", array.key(position))?;
                }
                write!(f, "{value}")?;
            }
            f.write_str(if array.values.len() > shown { " ..." } else { "" })?;
            f.write_str(close)
        };
        match self {
            Self::Blank => f.write_str("blank"),
            Self::Bool(truth) => write!(f, "{truth}"),
            Self::Int(value) => write!(f, "{value}"),
            Self::Char(only) => write!(f, "{:?}", only.to_string()),
            Self::Text(text) => match text.char_indices().nth(MOST_CHARACTERS) {
                Some((cut, _)) => write!(f, "{:?}...", &text[..cut]),
                None => write!(f, "{text:?}"),
            },
            Self::Pair(a, b) => write!(f, "({a}, {b})"),
            Self::Range(low, high) => write!(f, "{low}..{high}"),
            Self::Tuple(tuple) => elements(f, tuple, ["(", ")"]),
            Self::Array(array) => elements(f, array, ["[", "]"]),
            _ => f.write_str("?"),
        }
    }
}
