//! `given`: works out the type, and asks the data for a value of it.

use std::rc::Rc;

use super::{Evaluator, Keys, Value};
use crate::error::{Cause, Error, Fallible, Fault};
use crate::model::Intervals;
use crate::syntax::{self, Container, Given, Shape};

#[derive(Clone, Debug)]
pub enum Type {
    Word { word: Word, or_blank: bool },
    Tuple(Vec<Type>),
    Container(Container, Box<Type>),
}

#[derive(Clone, Debug)]
pub enum Word {
    Text,
    Integers(Intervals),
    /// Texts, Booleans and integers.
    OneOf(Rc<Keys>),
}

/// Where the values of the `given`s come from.
pub trait Inputs {
    /// `None` if the data has ended, or omits the name.
    fn read(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error>;
}

impl Evaluator<'_> {
    pub(super) fn given(&mut self, given: &Given, index: usize, inputs: &mut dyn Inputs) -> Fallible<Value> {
        let Given { name, span, default, .. } = given;
        let wanted = self.types[index].as_ref().expect("the type is worked out first");
        match (inputs.read(name, wanted, default.is_some()), default) {
            (Err(error), _) => Err(Fault::caused(Cause::Data(error), "")),
            (Ok(Some(value)), _) => Ok(value),
            (Ok(None), Some(default)) => self.constant(default, "a default"),
            (Ok(None), None) => Err(Fault::new(format!("there is no value for `{name}`"))
                .at(*span)
                .help(format!("name a data file after the model, or pass `-D {name}=...`"))),
        }
    }

    pub(super) fn type_of(&mut self, shape: &Shape) -> Fallible<Type> {
        Ok(match shape {
            Shape::Word { word, or_blank } => Type::Word { word: self.word(word)?, or_blank: *or_blank },
            Shape::Tuple(parts) => {
                Type::Tuple(parts.iter().map(|part| self.type_of(part)).collect::<Fallible<_>>()?)
            }
            Shape::Container(container, element, span) => {
                let element = self.type_of(element)?;
                if *container != Container::Lines && !element.has_fixed_width() {
                    let fault = Fault::new("the data could not show where one element ends").at(*span);
                    return Err(fault.help("for several lists, write `lines of list of ...`"));
                }
                Type::Container(*container, Box::new(element))
            }
        })
    }

    fn word(&mut self, word: &syntax::Word) -> Fallible<Word> {
        let allowed = match word {
            syntax::Word::Int => return Ok(Word::Integers(Intervals::range(-i64::MAX, i64::MAX))),
            syntax::Word::Text => return Ok(Word::Text),
            syntax::Word::OneOf(allowed) => allowed,
        };
        let values = self.constant(allowed, "a type")?;
        if let Some(set) = values.as_intervals() {
            return Ok(Word::Integers(set));
        }
        let values = self.array(&values).map_err(|fault| fault.at(allowed.span))?;
        match values.values.iter().find(|value| !value.is_text() && !value.is_numeric()) {
            Some(other) => {
                Err(Fault::new(format!("a word of data cannot be {}", other.kind())).at(allowed.span))
            }
            None => Ok(Word::OneOf(values.as_keys().clone())),
        }
    }
}

impl Type {
    /// Whether every value is the same number of words.
    fn has_fixed_width(&self) -> bool {
        match self {
            Self::Word { .. } => true,
            Self::Tuple(parts) => parts.iter().all(Self::has_fixed_width),
            Self::Container(..) => false,
        }
    }
}
