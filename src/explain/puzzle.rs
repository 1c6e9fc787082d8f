//! One puzzle as an explanation sees it: its rules, and the things whose values are asked for.

use rustc_hash::FxHashMap;

use super::bench::Workshop;
use crate::error::Span;
use crate::eval::{Declared, Evaluator, LoopValues, Names, Value};
use crate::lower::{Options, restrictions, variables_under};
use crate::model::{Intervals, Op, Term, Terms, Unknown};
use crate::syntax::Tree;

/// One executed `require`, or that the objective is at its best.
pub struct Requirement {
    pub term: Term,
    pub span: Span,
    pub loop_values: LoopValues,
    /// For the objective.
    pub best: Option<i64>,
}

/// A variable that is no helper. A walk is asked about by its two ends, and each step that it may take.
pub struct Subject {
    pub name: String,
    pub term: Term,
    /// A `Number`, a `Condition` or a `Choice` of the term.
    pub form: Value,
    /// The name in its `var` statement.
    pub family: Span,
    /// Its key in an array, or the step.
    pub key: Option<Value>,
    pub is_of_walk: bool,
}

pub struct Puzzle<'p> {
    pub tree: &'p Tree,
    pub rules: Vec<Requirement>,
    pub subjects: Vec<Subject>,
    /// The variables that have no value to take, each with the name in its statement.
    pub empty: Vec<(String, Span)>,
    pub names: Names,
    /// By rule: its variables.
    pub scopes: Vec<Vec<Term>>,
    /// By the term of a subject: its place in `subjects`.
    pub subject_of: FxHashMap<Term, usize>,
    /// Its terms are in the workshop.
    evaluator: Evaluator<'p>,
}

impl Subject {
    /// What a value of the term stands for.
    pub fn value(&self, number: i64) -> Value {
        match &self.form {
            Value::Condition(_) => Value::Bool(number != 0),
            Value::Choice(_, options) => options.values[number as usize].clone(),
            _ => Value::Int(number),
        }
    }
}

impl<'p> Puzzle<'p> {
    /// From an evaluator that has kept a record. `best` is the objective's value, if that is proven.
    pub fn new(
        tree: &'p Tree,
        evaluator: Evaluator<'p>,
        best: Option<i64>,
        options: &Options,
    ) -> (Self, Workshop) {
        let (model, record) = (&evaluator.model, evaluator.record());
        let rules = model.constraints().zip(record.constraints());
        let rules = rules.map(|(rule, loop_values)| Requirement {
            term: rule.term,
            span: rule.span,
            loop_values: loop_values.clone(),
            best: None,
        });
        let (rules, names) = (rules.collect(), evaluator.variable_names());
        let variables: Vec<_> = model.variables().copied().zip(record.variables().cloned()).collect();
        let objective = model.objective();
        let (subjects, empty, scopes, subject_of) = Default::default();
        let mut puzzle = Self { tree, rules, subjects, empty, names, scopes, subject_of, evaluator };
        let mut workshop = Workshop {
            terms: std::mem::take(&mut puzzle.evaluator.model.terms),
            variables: variables.iter().map(|&(variable, _)| variable).collect(),
            options: options.clone(),
            cache: Default::default(),
            assignment: Default::default(),
        };
        let terms = &mut workshop.terms;
        for (variable, declared) in variables {
            let name = puzzle.names.of(variable.unknown).to_owned();
            match variable.unknown {
                _ if declared.value == Value::Undefined => puzzle.empty.push((name, declared.span)),
                Unknown::Walk(walk) if terms.walks[walk].longest() == 0 => {
                    puzzle.empty.push((name, declared.span))
                }
                _ if variable.helper => {}
                Unknown::Walk(_) => puzzle.add_walk(&name, &declared, terms),
                Unknown::Integer(term) => {
                    let Declared { span: family, key, value: form, .. } = declared;
                    puzzle.subjects.push(Subject { name, term, form, family, key, is_of_walk: false });
                }
            }
        }
        if let (Some(objective), Some(value), Some(span)) = (objective, best, tree.objective_span()) {
            let as_good = if objective.maximize { (value, i64::MAX) } else { (-i64::MAX, value) };
            let term = terms.within(objective.term, &Intervals::range(as_good.0, as_good.1));
            puzzle.rules.push(Requirement { term, span, loop_values: Vec::new(), best });
        }
        let scope = |rule: &Requirement| match options.stop.requested() {
            true => Vec::new(),
            false => variables_under(terms, [rule.term]),
        };
        puzzle.scopes = puzzle.rules.iter().map(scope).collect();
        puzzle.subject_of = puzzle.subjects.iter().map(|subject| subject.term).zip(0..).collect();
        (puzzle, workshop)
    }

    /// Runs something of the evaluator's, with the terms back in their place.
    pub fn evaluating<T>(&mut self, terms: &mut Terms, run: impl FnOnce(&mut Evaluator<'p>) -> T) -> T {
        std::mem::swap(terms, &mut self.evaluator.model.terms);
        let result = run(&mut self.evaluator);
        std::mem::swap(terms, &mut self.evaluator.model.terms);
        result
    }

    /// By subject: its value in the workshop's solution, and the claim that it has it.
    pub fn claims(&self, workshop: &mut Workshop) -> (Vec<i64>, Vec<Term>) {
        let claim = |subject: &Subject| {
            let value = workshop.value(subject.term);
            (value, workshop.terms.equals(subject.term, value))
        };
        self.subjects.iter().map(claim).unzip()
    }

    fn add_walk(&mut self, name: &str, declared: &Declared, terms: &mut Terms) {
        let Value::Walk(walk, network) = &declared.value else { return };
        let (vertices, family) = (&network.vertices, declared.span);
        for (end, term) in [("first", terms.walks[*walk].first), ("last", terms.walks[*walk].last)] {
            let (name, form) = (format!("{end}({name})"), Value::Choice(term, vertices.clone()));
            self.subjects.push(Subject { name, term, form, family, key: None, is_of_walk: true });
        }
        for (index, ends) in network.numbered_moves().into_iter().enumerate() {
            let uses = terms.walk_uses(*walk, index);
            if terms.bounds(uses).1 == 0 {
                continue;
            }
            let term = terms.within(uses, &Intervals::range(1, i64::MAX));
            let [from, to] = ends.map(|end| vertices.values[end as usize].clone());
            let step = Value::pair(from, to);
            let name = format!("{} in steps({name})", self.names.tight(&step, terms));
            let form = Value::Condition(term);
            self.subjects.push(Subject { name, term, form, family, key: Some(step), is_of_walk: true });
        }
    }

    /// Walks with the same ends and steps can still differ, in the order and number of those steps.
    pub fn walk_names(&self) -> Vec<String> {
        let walks = self.evaluator.model.variables().filter(|variable| !variable.helper);
        let walks = walks.filter(|variable| matches!(variable.unknown, Unknown::Walk(_)));
        walks.map(|variable| self.names.of(variable.unknown).to_owned()).collect()
    }

    pub fn rule_terms(&self) -> Vec<Term> {
        self.rules.iter().map(|rule| rule.term).collect()
    }

    /// By subject: its value, if its domain has only one, or a rule does nothing but give such values.
    pub fn clues(&self, terms: &Terms) -> Vec<Option<i64>> {
        let only = |set: Intervals| set.bounds().filter(|(low, high)| low == high).map(|(low, _)| low);
        let mut clues = FxHashMap::default();
        for rule in self.rules.iter().filter(|rule| rule.best.is_none()) {
            let mut values = Vec::new();
            let is_clue = restrictions(terms, rule.term, true, &mut |term, set| {
                let value =
                    (terms.op(term) == Op::Variable).then(|| only(set.intersection(&terms.set(term))));
                values.extend(value.flatten().map(|value| (term, value)));
                value.flatten().is_some()
            });
            clues.extend(values.into_iter().filter(|_| is_clue));
        }
        let clue = |subject: &Subject| {
            let (low, high) = terms.bounds(subject.term);
            clues.get(&subject.term).copied().or((low == high).then_some(low))
        };
        self.subjects.iter().map(clue).collect()
    }
}
