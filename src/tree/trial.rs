//! Shows that some rules have no solution in the values that are left.

use rustc_hash::FxHashMap;

use super::unknowns::Unknowns;
use crate::engine::{Engine, Step};
use crate::limits::Stop;
use crate::lower::{self, Options, Prune, Rules, Subject, variables_under};
use crate::model::{Term, Terms, Unknown, Variable};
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
type Refuter = (Engine, Vec<(Subject, Input)>);

pub struct Trials {
    refuters: FxHashMap<Vec<Term>, Refuter>,
    options: Options,
}

impl Trials {
    pub fn new(stop: Stop) -> Self {
        Self {
            refuters: FxHashMap::default(),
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
        if self.refuters.len() == MOST_ENGINES {
            self.refuters.clear();
        }
        rules.sort_unstable();
        let (engine, subjects) = self.refuters.entry(rules).or_insert_with_key(|rules| {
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
