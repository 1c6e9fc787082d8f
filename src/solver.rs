//! Takes a program through its puzzles: evaluate, lower, search.

use std::time::Instant;

use crate::data::Data;
use crate::engine::Lit;
use crate::error::{Cause, Error};
use crate::eval::Evaluator;
use crate::lower::{self, Options, Problem, Prune, Rules};
use crate::model::{Assignment, Part};
use crate::program::Program;
use crate::search::Search;
use crate::task::{Progress, Task};

/// Solves the puzzles of one program, one after another.
///
/// It keeps whatever did not depend on the last puzzle's data, so use one solver for a whole file.
pub struct Solver<'p> {
    pub(crate) program: &'p Program,
    pub(crate) evaluator: Evaluator<'p>,
    options: Options,
    cache: lower::Cache,
    pub(crate) problem: Option<Problem>,
    /// If `problem` lacks the clues and can be used again: each part's stamp, or 0 for one that it lacks.
    reusable: Option<Vec<u64>>,
    /// Parts whose clues proved to be more than restrictions of single variables, in the same form.
    not_reusable: Option<Vec<u64>>,
    /// What the current puzzle adds to `problem`.
    pub(crate) clues: Vec<Lit>,
    pub(crate) assignment: Assignment,
    pub(crate) report: Option<Box<dyn FnMut(Progress) + 'p>>,
    warn: Option<Box<dyn FnMut(Error) + 'p>>,
}

impl<'p> Solver<'p> {
    /// A solver for the puzzles of `program`.
    pub fn new(program: &'p Program, options: Options) -> Self {
        Self {
            program,
            evaluator: Evaluator::new(&program.tree, options.stop.clone()),
            options,
            cache: lower::Cache::default(),
            problem: None,
            reusable: None,
            not_reusable: None,
            clues: Vec::new(),
            assignment: Assignment::default(),
            report: None,
            warn: None,
        }
    }

    /// Has `report` called about every 50 ms during a search.
    pub fn on_progress(&mut self, report: impl FnMut(Progress) + 'p) {
        self.report = Some(Box::new(report));
    }

    /// Has `warn` called with each likely slip in the model, once, as puzzles are built.
    pub fn on_warning(&mut self, warn: impl FnMut(Error) + 'p) {
        self.warn = Some(Box::new(warn));
    }

    /// Reads and builds the next puzzle, or gives `None` if the data has ended.
    pub fn next_puzzle(&mut self, data: &mut Data, task: Task) -> Result<Option<Search<'_, 'p>>, Error> {
        if !data.begin_puzzle()? {
            return Ok(None);
        }
        let started = Instant::now();
        if evaluate(&mut self.evaluator, self.program, data)? {
            if let Some(warn) = &mut self.warn {
                for warning in self.evaluator.take_warnings() {
                    warn(warning.report(&self.program.tree.sources).into_warning());
                }
            }
            self.lower(task);
        } else {
            (self.problem, self.reusable) = (None, None);
        }
        Ok(Some(Search::new(self, task, started)))
    }

    pub(crate) fn is_stopped(&self) -> bool {
        self.options.stop.requested()
    }

    fn lower(&mut self, task: Task) {
        if !self.reuse() {
            self.clues.clear();
            let model = &mut self.evaluator.model;
            (self.problem, self.reusable) = (None, None);
            self.problem = Some(lower::lower(
                &mut model.terms,
                Rules { any_solution: task == Task::First(1), ..Rules::of(&model.parts) },
                &self.options,
                &mut self.cache,
            ));
        }
    }

    /// Sets up the puzzle as clues on an engine for the parts that it shares with the last, if it can be.
    fn reuse(&mut self) -> bool {
        let (now, model) = (self.evaluator.stamp(), &mut self.evaluator.model);
        let is_fresh = |part: &&Part| part.stamp == now;
        let stamps = || model.parts.iter().map(|part| if is_fresh(&part) { 0 } else { part.stamp });
        let is_known =
            |known: &Option<Vec<u64>>| known.as_ref().is_some_and(|known| known.iter().copied().eq(stamps()));
        let is_only_clues = |part: &Part| part.variables.is_empty() && part.objective.is_none();
        let fresh = || model.parts.iter().filter(is_fresh);
        if self.options.prune == Prune::None || is_known(&self.not_reusable) || !fresh().all(is_only_clues) {
            return false;
        }
        if !is_known(&self.reusable) {
            self.reusable = Some(stamps().collect());
            let rules = Rules::of(model.parts.iter().filter(|part| !is_fresh(part)));
            self.problem = Some(lower::lower(&mut model.terms, rules, &self.options, &mut self.cache));
        }
        self.clues.clear();
        let mut constraints = fresh().flat_map(|part| &part.constraints);
        let as_clues = |problem: &Problem| {
            constraints.all(|constraint| problem.as_clues(&model.terms, constraint.term, &mut self.clues))
        };
        let is_reused = self.problem.as_ref().is_some_and(as_clues);
        if !is_reused {
            self.not_reusable = self.reusable.take();
        }
        is_reused
    }
}

/// Builds the model of the puzzle that `data` has begun. False if a stop came first.
pub(crate) fn evaluate(evaluator: &mut Evaluator, program: &Program, data: &mut Data) -> Result<bool, Error> {
    match evaluator.next_puzzle(data) {
        Ok(()) => data.end_puzzle().map(|()| true),
        Err(fault) if matches!(fault.0.cause, Cause::Stopped) => Ok(false),
        Err(fault) if matches!(fault.0.cause, Cause::Data(_)) => Err(fault.report(&[])),
        Err(fault) => Err(data.blame(fault.report(&program.tree.sources))),
    }
}
