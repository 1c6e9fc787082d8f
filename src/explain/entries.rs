//! From a partly filled copy of a shown value back to what it says of the variables.

#![allow(clippy::mutable_key_type, reason = "a value's caches take no part in its hash")]

use indexmap::IndexMap;

use super::bench::Workshop;
use super::citation::Fact;
use super::layout::type_of;
use super::puzzle::Puzzle;
use crate::eval::{Array, Shown, Type, Value};
use crate::model::Term;
use crate::render::extent;

/// One thing that a player has filled in.
pub struct Entry {
    pub term: Term,
    pub fact: Fact,
    /// The subject and its value, if that is what the entry gives.
    pub setting: Option<(usize, i64)>,
}

/// The subjects of one `var`, by their keys.
type Family = IndexMap<Value, usize>;

/// How a shown value comes from the variables.
pub enum Form {
    /// Its shape is fixed, and this has a term in each place.
    Fixed(Value),
    /// A grid with each variable's key in the cell that is its value.
    Placed(Family),
    /// A list of the keys that are true, or of keys with their values.
    Listed(Family),
}

pub struct Reader<'a, 'p> {
    pub puzzle: &'a Puzzle<'p>,
    workshop: &'a mut Workshop,
    pub entries: Vec<Entry>,
}

/// Fails with what does not fit.
type Reading = Result<(), String>;

impl Form {
    /// With the type to read it as. A form that is guessed must give back the solution, which shows as `solved`.
    pub fn of(plan: Option<Value>, solved: &Value, reader: &mut Reader) -> Option<(Self, Type)> {
        if let Some(plan) = plan {
            let sample = if let Value::Walk(_, network) = &plan {
                Value::list(network.vertices.values.clone())
            } else {
                plan.clone()
            };
            return type_of(&sample, &reader.workshop.terms).map(|wanted| (Self::Fixed(plan), wanted));
        }
        let Value::Array(array) = solved else { return None };
        let subjects = &reader.puzzle.subjects;
        let places: Vec<usize> = (0..subjects.len()).collect();
        places.chunk_by(|&a, &b| subjects[a].family == subjects[b].family).find_map(|members| {
            let family: Family =
                members.iter().filter_map(|&at| Some((subjects[at].key.clone()?, at))).collect();
            let element = |(key, &at): (&Value, &usize)| match (&subjects[at].form, key) {
                (Value::Condition(_), _) => key.clone(),
                (form, Value::Tuple(parts)) => {
                    Value::tuple(parts.values.iter().chain([form]).cloned().collect())
                }
                (form, _) => Value::pair(key.clone(), form.clone()),
            };
            let (sample, form) = match array.keys {
                Some(_) => (solved.clone(), Self::Placed(family)),
                None => (Value::list(family.iter().map(element)), Self::Listed(family)),
            };
            let mut trial = Reader::new(reader.puzzle, reader.workshop);
            trial.read_guessed(&form, array).ok()?;
            let Reader { entries, workshop, .. } = trial;
            let fits = entries.iter().all(|entry| workshop.value(entry.term) != 0);
            type_of(&sample, &workshop.terms).filter(|_| fits).map(|wanted| (form, wanted))
        })
    }
}

impl<'a, 'p> Reader<'a, 'p> {
    pub fn new(puzzle: &'a Puzzle<'p>, workshop: &'a mut Workshop) -> Self {
        Self { puzzle, workshop, entries: Vec::new() }
    }

    pub fn read(&mut self, form: &Form, shown: &Shown, written: &Value) -> Reading {
        if let (Value::Array(solved), Value::Array(written)) = (&shown.value, written)
            && let Some((size, other)) =
                extent(solved).zip(extent(written)).filter(|(size, other)| size != other)
        {
            return Err(format!(
                "the grid is {}x{}, but the answer is {}x{}",
                other.0, other.1, size.0, size.1
            ));
        }
        match (form, written) {
            (Form::Fixed(plan), _) => self.read_fixed(shown.name, plan, written),
            (_, Value::Array(written)) => self.read_guessed(form, written),
            _ => Ok(()),
        }
    }

    pub fn set(&mut self, subject: usize, value: &Value) {
        let subject = &self.puzzle.subjects[subject];
        self.add(&subject.name, &subject.form, value);
    }

    /// `form` is a `Number`, a `Condition` or a `Choice`.
    fn add(&mut self, name: &str, form: &Value, written: &Value) {
        let (of, value, number) = match form {
            Value::Condition(term) => {
                let truth = written.as_int().map_or(*written == Value::Char('#'), |number| number != 0);
                (*term, Value::Bool(truth), Some(truth.into()))
            }
            Value::Choice(term, options) => {
                (*term, written.clone(), options.position(written).map(|at| at as i64))
            }
            Value::Number(term) => (*term, written.clone(), written.as_int()),
            _ => return,
        };
        let terms = &mut self.workshop.terms;
        let term = number.map_or(Term::FALSE, |number| terms.equals(of, number));
        // A text may be another reading of a variable's term, as when it is looked up.
        let subject =
            self.puzzle.subject_of.get(&of).copied().filter(|&at| self.puzzle.subjects[at].form == *form);
        let name = subject.map_or(name, |subject| &self.puzzle.subjects[subject].name);
        let fact = Fact::new(name.into(), &value, &self.puzzle.names, terms);
        self.entries.push(Entry { term, fact, setting: subject.zip(number) });
    }

    fn read_fixed(&mut self, name: &str, plan: &Value, written: &Value) -> Reading {
        match (plan, written) {
            (_, Value::Blank) => {}
            (Value::Guarded(_, inner), _) => self.read_fixed(name, inner, written)?,
            (Value::Number(term), Value::Int(0)) if self.workshop.terms.bounds(*term).0 > 0 => {}
            (Value::Walk(..), Value::Array(start)) => self.read_walk(plan, &start.values)?,
            (Value::Choice(..), Value::Tuple(parts)) if parts.values.contains(&Value::Blank) => {}
            (Value::Array(parts) | Value::Tuple(parts), _) if !parts.constant => {
                let written: Vec<(Value, Value)> = match written {
                    Value::Pair(a, b) => {
                        vec![(Value::Int(1), Value::Int(*a)), (Value::Int(2), Value::Int(*b))]
                    }
                    Value::Array(lines) if parts.keys.is_some() && lines.keys.is_none() => {
                        lines.values.iter().filter_map(Value::as_pair).map(Into::into).collect()
                    }
                    Value::Array(array) | Value::Tuple(array) => {
                        array.entries().map(|(key, value)| (key, value.clone())).collect()
                    }
                    _ => Vec::new(),
                };
                for (key, value) in written.iter().filter(|(_, value)| *value != Value::Blank) {
                    let name = format!("{name}[{}]", self.puzzle.names.tight(key, &self.workshop.terms));
                    self.read_fixed(
                        &name,
                        parts.get(key).ok_or_else(|| format!("there is no `{name}`"))?,
                        value,
                    )?;
                }
            }
            _ => self.add(name, plan, written),
        }
        Ok(())
    }

    fn read_walk(&mut self, walk: &Value, start: &[Value]) -> Reading {
        let name = self.puzzle.names.spell(walk, &self.workshop.terms);
        let steps = start.windows(2).filter(|step| !step.contains(&Value::Blank)).map(|step| {
            let step =
                self.puzzle.names.tight(&Value::pair(step[0].clone(), step[1].clone()), &self.workshop.terms);
            (format!("{step} in steps({name})"), Value::Bool(true))
        });
        let first = start.first().filter(|&first| *first != Value::Blank);
        let entries: Vec<_> =
            first.map(|first| (format!("first({name})"), first.clone())).into_iter().chain(steps).collect();
        for (name, value) in entries {
            let subject = self.puzzle.subjects.iter().position(|subject| subject.name == name);
            self.set(subject.ok_or_else(|| format!("`{name}` is no move that the walk may make"))?, &value);
        }
        Ok(())
    }

    fn read_guessed(&mut self, form: &Form, written: &Array) -> Reading {
        for (place, element) in written.entries().filter(|&(_, element)| *element != Value::Blank) {
            let (subject, value) = match form {
                Form::Placed(family) => (family.get(element), place),
                Form::Listed(family) if let Some(subject) = find(family, element) => {
                    (Some(subject), Value::Bool(true))
                }
                Form::Listed(family) if let Some((key, value)) = key_and_value(element) => {
                    (find(family, &key), value)
                }
                _ => (None, Value::Blank),
            };
            let is_truth = |subject: usize| self.puzzle.subjects[subject].form.is_boolean();
            let subject = subject.filter(|&&subject| is_truth(subject) == value.is_boolean());
            let subject = *subject.ok_or_else(|| format!("{element} names no variable"))?;
            if value != Value::Blank {
                self.set(subject, &value);
            }
        }
        Ok(())
    }
}

/// A link may be written from either end.
fn find<'f>(family: &'f Family, key: &Value) -> Option<&'f usize> {
    let reversed = || key.as_link().and(key.as_pair()).map(|[from, to]| Value::pair(to, from));
    family.get(key).or_else(|| family.get(&reversed()?))
}

fn key_and_value(element: &Value) -> Option<(Value, Value)> {
    match element {
        Value::Tuple(parts)
            if let [key @ .., value] = &parts.values[..]
                && key.len() > 1 =>
        {
            Some((Value::tuple(key.iter().cloned().collect()), value.clone()))
        }
        _ => element.as_pair().map(Into::into),
    }
}
