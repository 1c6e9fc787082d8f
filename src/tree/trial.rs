//! Shows that some rules have no solution in the values that are left.

use rustc_hash::{FxHashMap, FxHashSet};

use super::unknowns::Unknowns;
use crate::engine::{Engine, Step};
use crate::eval::Partial;
use crate::limits::Stop;
use crate::lower::{self, Options, Prune, Rules, Subject, variables_under};
use crate::model::{Op, Term, Terms, Unknown, Variable};
use crate::propagators::Input;

/// The nodes and failures of one search.
const MOST_WORK: u64 = 250;
const MOST_ENGINES: usize = 512;

#[derive(Clone, Copy)]
pub enum Effort {
    Propagate,
    Search,
}

/// An engine with a few rules alone, and its variables.
type Court = (Engine, Vec<(Subject, Input)>);

pub struct Trials {
    courts: FxHashMap<Vec<Term>, Court>,
    options: Options,
}

impl Trials {
    pub fn new(stop: Stop) -> Self {
        Self {
            courts: FxHashMap::default(),
            options: Options { prune: Prune::Propagate, stop, ..Options::default() },
        }
    }

    /// False also if that takes more effort to show.
    pub fn fail(
        &mut self,
        terms: &mut Terms,
        unknowns: &Unknowns,
        mut rules: Vec<Term>,
        effort: Effort,
    ) -> bool {
        if self.options.stop.requested() {
            return false;
        }
        if self.courts.len() == MOST_ENGINES {
            self.courts.clear();
        }
        rules.sort_unstable();
        let (engine, subjects) = self.courts.entry(rules).or_insert_with_key(|rules| {
            let variable = |term| Variable { unknown: Unknown::Integer(term), helper: false };
            let variables = variables_under(terms, rules.iter().copied()).into_iter().map(variable).collect();
            let rules = Rules { variables, constraints: rules.clone(), ..Rules::default() };
            let problem = lower::lower(terms, rules, &self.options, &mut lower::Cache::default());
            let subjects = problem.subjects(terms);
            (problem.engine, subjects)
        });
        let mut clues = Vec::new();
        for (subject, input) in subjects {
            if let Subject::Variable(term) = *subject {
                input.keep_within(&unknowns.domain(term, terms), &mut clues);
            }
        }
        engine.start(&clues, 1);
        let fails = match effort {
            Effort::Propagate => engine.consequences(&[], false).is_err(),
            Effort::Search => is_refuted(engine),
        };
        // An engine whose building was stopped has no solution either.
        fails && !self.options.stop.requested()
    }
}

fn is_refuted(engine: &mut Engine) -> bool {
    loop {
        match engine.search() {
            Step::Pause if engine.nodes + engine.failures < MOST_WORK => {}
            step => return step == Step::Exhausted,
        }
    }
}

/// The terms that break a rule by its plain meaning: a part of it that is false, or two that must differ.
pub fn broken_part(terms: &Terms, partial: &mut Partial, rule: Term) -> Option<Vec<Term>> {
    let (mut open, mut seen) = (vec![rule], FxHashSet::default());
    while let Some(part) = open.pop() {
        let mut value =
            |term: Term| partial.knows(terms, term).then(|| partial.assignment.value(terms, term));
        match terms.op(part) {
            Op::And if seen.insert(part) => open.extend(terms.arguments(part).iter().rev()),
            Op::And => {}
            Op::Distinct => {
                let mut holders = FxHashMap::default();
                let clash = |&term: &Term| Some(vec![holders.insert(value(term)?, term)?, term]);
                if let Some(pair) = terms.arguments(part).iter().find_map(clash) {
                    return Some(pair);
                }
            }
            _ if value(part) == Some(0) => return Some(vec![part]),
            _ => {}
        }
    }
    None
}

impl Unknowns {
    /// The variables that are set, and the start of each walk.
    pub fn partial(&self, terms: &Terms) -> Partial {
        let (mut partial, mut has_ended) = (Partial::new(terms), vec![false; terms.walks.len()]);
        for (unknown, value) in self.all.iter().filter_map(|unknown| Some((unknown, unknown.value()?))) {
            match unknown.subject {
                Subject::Variable(term) => partial.set(term, value),
                Subject::Position { walk, at } if partial.assignment.routes[walk].len() == at => {
                    let is_vertex = (value as usize) < terms.walks[walk].limits.len();
                    partial.assignment.routes[walk].extend(is_vertex.then_some(value as u32));
                    has_ended[walk] = !is_vertex || at + 1 == terms.walks[walk].longest();
                }
                _ => {}
            }
        }
        // What the steps say counts, where the engine has found it at odds with a clue.
        for ((walk, route), has_ended) in
            terms.walks.iter().zip(partial.assignment.routes.clone()).zip(has_ended)
        {
            for (at, &term) in walk.positions.iter().chain([(&0, &walk.first)]) {
                route.get(*at).into_iter().for_each(|&vertex| partial.set(term, vertex.into()));
            }
            if has_ended && !route.is_empty() {
                walk.assign(&route, &mut partial.assignment);
                for term in walk.variables() {
                    let value = partial.assignment.value(terms, term);
                    partial.set(term, value);
                }
            }
        }
        partial
    }
}
