//! Takes a program through its puzzles: evaluate, lower, search.

use std::time::{Duration, Instant};

use crate::crew::Crew;
use crate::data::Data;
use crate::engine::Lit;
use crate::error::{Cause, Error, Fault};
use crate::eval::Evaluator;
use crate::lower::{self, Options, Problem, Prune, Rules};
use crate::model::{Assignment, Part};
use crate::program::Program;
use crate::search::Search;
use crate::task::{Progress, Shard, Task};

/// Solves the puzzles of one program, one after another.
///
/// It keeps whatever did not depend on the last puzzle's data, so use one solver for a whole file.
pub struct Solver<'p> {
    pub(crate) program: &'p Program,
    pub(crate) evaluator: Evaluator<'p>,
    pub(crate) options: Options,
    pub(crate) cache: lower::Cache,
    pub(crate) problem: Option<Problem>,
    /// If `problem` lacks the clues and can be used again: each part's stamp, or 0 for one that it lacks.
    reusable: Option<Vec<u64>>,
    /// Parts whose clues proved to be more than restrictions of single variables, in the same form.
    not_reusable: Option<Vec<u64>>,
    /// What the current puzzle adds to `problem`.
    pub(crate) clues: Vec<Lit>,
    pub(crate) assignment: Assignment,
    pub(crate) crew: Crew<'p>,
    pub(crate) shard: Option<Shard>,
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
            crew: Crew::default(),
            shard: None,
            warn: None,
        }
    }

    /// Lets a search that has lasted for `delay` go on with `threads` threads. The default is one.
    ///
    /// They share out a count, or after ten times as long race for an optimum or for one or two solutions.
    /// Counts, optima and verdicts are the same with any number, but which of several solutions comes
    /// first may vary. To spread many puzzles over threads, see [`Data::into_puzzles`].
    pub fn use_threads(&mut self, threads: usize, delay: Duration) {
        self.crew.threads.set(threads, delay);
    }

    /// Has [`Task::Count`] and [`Task::All`] cover only one share of each puzzle's solutions.
    ///
    /// The shares make up the whole if each solver has the same program, options and data.
    pub fn use_shard(&mut self, shard: Shard) {
        self.shard = Some(shard);
    }

    /// Has `report` called about every 50 ms during a search.
    pub fn on_progress(&mut self, report: impl FnMut(Progress) + 'p) {
        self.crew.reporter.listener = Some(Box::new(report));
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
        if self.shard.is_some() || !self.reuse() {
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
        Err(fault) => Err(explain_fault(fault, program, data)),
    }
}

/// An error with its places in the model and in the puzzle that `data` has begun.
pub(crate) fn explain_fault(fault: Fault, program: &Program, data: &Data) -> Error {
    match fault.0.cause {
        Cause::Data(_) => fault.report(&[]),
        _ => data.blame(fault.report(&program.tree.sources)),
    }
}
