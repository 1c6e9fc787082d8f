//! Declares variables.

use std::rc::Rc;

use super::pace::{check_room_for_variables, make_room};
use super::value::Network;
use super::{Array, Evaluator, Keys, Value, Values, within_limit};
use crate::error::{Fallible, Fault};
use crate::model::{Intervals, Unknown, Variable};
use crate::syntax::{Declaration, Expr};

/// Itself, its term, and the two ends of its domain.
pub const ELEMENTS_PER_VARIABLE: u64 = 4;

enum Domain {
    Integers(Intervals),
    Booleans(Intervals),
    Options(Rc<Keys>),
    Walks(Rc<Network>),
}

impl Evaluator<'_> {
    pub(super) fn declare(&mut self, declaration: &Declaration) -> Fallible<()> {
        if !self.unless.is_empty() {
            return Err(Fault::new("no variable may be declared under a condition on variables")
                .help("declare it before the `if`"));
        }
        let keys = self.declared_keys(&declaration.dimensions)?;
        let domain = self.domain(&declaration.domain)?;
        self.stack[declaration.slot] = match keys {
            None => self.new_variable(&domain, declaration.helper)?,
            Some((keys, count)) => {
                let mut variables = Vec::new();
                make_room(&mut variables, count)?;
                self.part.variables.reserve(count);
                for _ in 0..count {
                    variables.push(self.new_variable(&domain, declaration.helper)?);
                }
                Value::Array(Array::new(keys, variables.into()))
            }
        };
        Ok(())
    }

    /// The keys of an array of variables and their number, or `None` for a single variable.
    fn declared_keys(&mut self, dimensions: &[Expr]) -> Fallible<Option<(Option<Rc<Keys>>, usize)>> {
        let (mut axes, mut count) = (Vec::new(), 1u64);
        for dimension in dimensions {
            let axis = self.constant(dimension, "the keys of an array")?;
            count = count.saturating_mul(self.length(&axis).map_err(|fault| fault.at(dimension.span))?);
            axes.push(axis);
        }
        within_limit(count.saturating_mul(ELEMENTS_PER_VARIABLE))?;
        let count = count as usize;
        check_room_for_variables(count)?;
        let keys = match &axes[..] {
            [] => return Ok(None),
            [Value::Range(1, _)] => return Ok(Some((None, count))),
            _ if count == 0 => return Ok(Some((None, 0))),
            [axis] => self.array(axis)?.as_keys().clone(),
            &[Value::Range(1, height), Value::Range(1, width)] => Keys::grid(height, width),
            _ => {
                let mut tuples = vec![Values::new()];
                for axis in &axes {
                    let axis = self.array(axis)?;
                    let longer = |tuple: &Values, key: &Value| tuple.iter().chain([key]).cloned().collect();
                    tuples = tuples
                        .iter()
                        .flat_map(|tuple| axis.values.iter().map(move |key| longer(tuple, key)))
                        .collect();
                }
                Keys::new(tuples.into_iter().map(Value::tuple).collect())
            }
        };
        self.no_repeats(&keys)?;
        Ok(Some((Some(keys), count)))
    }

    fn domain(&mut self, domain: &Expr) -> Fallible<Domain> {
        let values = self.constant(domain, "a domain")?;
        if let Value::Walks(network) = values {
            return Ok(Domain::Walks(network));
        }
        if let Some(set) = values.as_intervals() {
            return Ok(Domain::Integers(set));
        }
        let array = self.array(&values).map_err(|fault| fault.at(domain.span))?;
        if let [range @ Value::Range(..)] = &array.values[..] {
            let fault = Fault::new("this domain has one value, which is a list").at(domain.span);
            return Err(fault.help(format!("write the range without brackets: `{range}`")));
        }
        Ok(match array.values.iter().map(Value::as_int).collect::<Option<Intervals>>() {
            Some(set) if array.values.iter().all(Value::is_boolean) => Domain::Booleans(set),
            Some(set) => Domain::Integers(set),
            None => Domain::Options(self.without_equals(&array)?),
        })
    }

    #[inline(always)]
    fn new_variable(&mut self, domain: &Domain, helper: bool) -> Fallible<Value> {
        self.keep_going()?;
        let terms = &mut self.model.terms;
        let mut integer = |set: &Intervals| {
            let term = terms.variable(set);
            self.part.variables.push(Variable { unknown: Unknown::Integer(term), helper });
            term
        };
        Ok(match domain {
            Domain::Integers(set) | Domain::Booleans(set) if set.bounds().is_none() => {
                integer(set);
                Value::Undefined
            }
            Domain::Walks(network) if network.limits.is_empty() => {
                integer(&Intervals::default());
                Value::Undefined
            }
            Domain::Integers(set) => Value::Number(integer(set)),
            Domain::Booleans(set) => Value::Condition(integer(set)),
            Domain::Options(options) => {
                Value::Choice(integer(&Intervals::range(0, options.values.len() as i64 - 1)), options.clone())
            }
            Domain::Walks(network) => {
                let walk = terms.new_walk(network.numbered_moves(), network.limits.clone());
                self.part.variables.push(Variable { unknown: Unknown::Walk(walk), helper });
                Value::Walk(walk, network.clone())
            }
        })
    }
}
