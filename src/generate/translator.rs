//! Evaluates the model on any grid of clues, and says how that differs from the empty grid.
//!
//! The terms are copied to an arena of their own. There a variable stays the same term even if the
//! evaluator declares it again, so two rules are the same rule just when they are the same term.

use rustc_hash::{FxHashMap, FxHashSet};

use super::givens::Givens;
use super::supply::Supply;
use crate::Stop;
use crate::error::{Fallible, Span};
use crate::eval::{Evaluator, Value};
use crate::limits::deeper;
use crate::lower::conjuncts;
use crate::model::{Constraint, Op, Term, Terms, Unknown, Variable};

/// The evaluator is replaced once it has made this many terms beyond those of the empty grid.
const MOST_SPARE_TERMS: usize = 1 << 20;

pub struct Translator<'g> {
    pub terms: Terms,
    pub supply: Supply<'g>,
    /// The model on the empty grid, by top-level statement.
    base: Vec<Base>,
    base_rules: FxHashSet<Term>,
    evaluator: Evaluator<'g>,
    most_terms: usize,
    /// From the evaluator's terms and walks to their copies.
    copies: FxHashMap<Term, Term>,
    walks: FxHashMap<usize, usize>,
    blanks: Vec<Value>,
    stop: Stop,
}

#[derive(Default)]
struct Base {
    stamp: u64,
    variables: Vec<Variable>,
    rules: Vec<Constraint>,
}

#[derive(Default)]
pub struct Difference {
    pub added: Vec<Term>,
    pub lost: Vec<Constraint>,
    /// Helpers that the empty grid lacks.
    pub helpers: Vec<Variable>,
    /// A top-level statement that declares other variables than it did.
    pub redeclared: Option<usize>,
}

impl<'g> Translator<'g> {
    pub fn new(givens: &'g Givens, stop: &Stop) -> Fallible<Self> {
        let supply = Supply::new(givens);
        let evaluator = supply.evaluator(stop);
        let mut this = Self {
            terms: Terms::with(&evaluator.model.terms.plugins),
            base: Vec::new(),
            base_rules: FxHashSet::default(),
            evaluator,
            supply,
            most_terms: 0,
            copies: FxHashMap::default(),
            walks: FxHashMap::default(),
            blanks: vec![Value::Blank; givens.cells()],
            stop: stop.clone(),
        };
        this.evaluator.next_variant(this.supply.with(&this.blanks))?;
        this.most_terms = this.evaluator.model.terms.count() + MOST_SPARE_TERMS;
        for index in 0..this.evaluator.model.parts.len() {
            let part = &this.evaluator.model.parts[index];
            let (stamp, declared) = (part.stamp, part.variables.clone());
            let variables = declared.into_iter().map(|variable| this.declare(variable)).collect();
            let rules = this.rules_of(index);
            this.base_rules.extend(rules.iter().map(|rule| rule.term));
            this.base.push(Base { stamp, variables, rules });
        }
        Ok(this)
    }

    pub fn variables(&self) -> Vec<Variable> {
        self.base.iter().flat_map(|part| part.variables.iter().copied()).collect()
    }

    pub fn rules(&self) -> impl Iterator<Item = &Constraint> {
        self.base.iter().flat_map(|part| &part.rules)
    }

    pub fn has_objective(&self) -> bool {
        self.evaluator.model.objective().is_some()
    }

    /// Fails if the model refuses these clues.
    pub fn difference(&mut self, clues: &[Value]) -> Fallible<Difference> {
        let mut difference = Difference::default();
        if self.evaluator.model.terms.count() > self.most_terms {
            self.evaluator = self.supply.evaluator(&self.stop);
            self.copies.clear();
            self.evaluator.next_variant(self.supply.with(&self.blanks))?;
            (0..self.base.len()).for_each(|index| _ = self.match_variables(index, &mut Vec::new()));
        }
        self.evaluator.next_variant(self.supply.with(clues))?;
        for index in 0..self.base.len() {
            if self.evaluator.model.parts[index].stamp == self.base[index].stamp {
                continue;
            } else if !self.match_variables(index, &mut difference.helpers) {
                return Ok(Difference { redeclared: Some(index), ..difference });
            }
            let mut terms: Vec<Term> = self.rules_of(index).iter().map(|rule| rule.term).collect();
            difference.added.extend(terms.iter().filter(|term| !self.base_rules.contains(term)));
            terms.sort_unstable();
            let is_lost = |rule: &&Constraint| terms.binary_search(&rule.term).is_err();
            difference.lost.extend(self.base[index].rules.iter().filter(is_lost));
        }
        Ok(difference)
    }

    /// Pairs a statement's variables with those on the empty grid. Only helpers may be left over.
    fn match_variables(&mut self, index: usize, helpers: &mut Vec<Variable>) -> bool {
        let (declared, mut matched) = (self.evaluator.model.parts[index].variables.clone(), 0);
        for variable in declared {
            let (theirs, ours) = (&self.evaluator.model.terms, &self.terms);
            let twin = self.base[index].variables.get(matched).filter(|twin| twin.helper == variable.helper);
            match (variable.unknown, twin.map(|twin| twin.unknown)) {
                (Unknown::Integer(term), Some(Unknown::Integer(twin)))
                    if theirs.data(term) == ours.data(twin) =>
                {
                    self.copies.insert(term, twin);
                }
                (Unknown::Walk(walk), Some(Unknown::Walk(twin)))
                    if theirs.walks[walk].moves == ours.walks[twin].moves
                        && theirs.walks[walk].limits == ours.walks[twin].limits =>
                {
                    self.walks.insert(walk, twin);
                }
                (Unknown::Integer(term), None) if variable.helper => {
                    let known = self
                        .copies
                        .get(&term)
                        .map(|&copy| Variable { unknown: Unknown::Integer(copy), ..variable });
                    helpers.push(known.unwrap_or_else(|| self.declare(variable)));
                    continue;
                }
                _ => return false,
            }
            matched += 1;
        }
        matched == self.base[index].variables.len()
    }

    fn declare(&mut self, variable: Variable) -> Variable {
        let theirs = &self.evaluator.model.terms;
        let unknown = match variable.unknown {
            Unknown::Integer(term) => {
                Unknown::Integer(*self.copies.entry(term).or_insert(self.terms.variable(&theirs.set(term))))
            }
            Unknown::Walk(walk) => {
                let copy =
                    self.terms.new_walk(theirs.walks[walk].moves.clone(), theirs.walks[walk].limits.clone());
                Unknown::Walk(*self.walks.entry(walk).or_insert(copy))
            }
        };
        Variable { unknown, ..variable }
    }

    /// A statement's constraints, with each `and` taken apart.
    fn rules_of(&mut self, index: usize) -> Vec<Constraint> {
        let model = &self.evaluator.model;
        let parts = |&Constraint { term, span }: &Constraint| {
            conjuncts(&model.terms, &[term]).into_iter().map(move |term| (term, span))
        };
        let rules: Vec<(Term, Span)> = model.parts[index].constraints.iter().flat_map(parts).collect();
        rules.into_iter().map(|(term, span)| Constraint { term: self.copy(term), span }).collect()
    }

    fn copy(&mut self, term: Term) -> Term {
        if let Some(&copy) = self.copies.get(&term) {
            return copy;
        }
        let mut arguments = self.evaluator.model.terms.arguments(term).to_vec();
        arguments.iter_mut().for_each(|argument| *argument = deeper(|| self.copy(*argument)));
        let theirs = &self.evaluator.model.terms;
        let (op, mut data, bounds) = (theirs.op(term), theirs.data(term).to_vec(), theirs.bounds(term));
        // Where their order is free, arguments are in the order of the arena.
        if op == Op::Linear {
            let mut summands: Vec<(Term, i64)> = arguments.iter().copied().zip(data.drain(1..)).collect();
            summands.sort_unstable();
            data.extend(summands.iter().map(|&(_, factor)| factor));
        }
        if matches!(op, Op::Linear | Op::And | Op::Or | Op::Equal | Op::Multiply | Op::Min | Op::Max) {
            arguments.sort_unstable();
        }
        let copy = match op {
            Op::Variable => self.copy_of_walk_variable(term).expect("every other variable is declared"),
            _ => self.terms.make(op, &arguments, &data, bounds),
        };
        *self.copies.entry(term).or_insert(copy)
    }

    fn copy_of_walk_variable(&mut self, term: Term) -> Option<Term> {
        self.evaluator.model.terms.walks.iter().enumerate().find_map(|(index, walk)| {
            let copy = *self.walks.get(&index)?;
            let key = |(&key, &other): (&usize, &Term)| (other == term).then_some(key);
            if let Some(step) = walk.uses.iter().find_map(key) {
                return Some(self.terms.walk_uses(copy, step));
            } else if let Some(position) = walk.positions.iter().find_map(key) {
                return Some(self.terms.walk_position(copy, position));
            }
            let copy = &self.terms.walks[copy];
            let ends = [(&walk.first, &copy.first), (&walk.last, &copy.last)];
            walk.visits
                .iter()
                .zip(&copy.visits)
                .chain(ends)
                .find(|(other, _)| **other == term)
                .map(|(_, copy)| *copy)
        })
    }
}
