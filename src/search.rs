//! The search of one puzzle: optimizes if there is an objective, then lists or counts solutions.

use std::time::{Duration, Instant};

use crate::engine::{Int, Lit, State, Step};
use crate::error::{Error, Fault};
use crate::eval::Shown;
use crate::solver::Solver;
use crate::task::{Progress, Stats, Status, Summary, Task};

const REPORT_INTERVAL: Duration = Duration::from_millis(50);
/// After this many improvements in a row that each came at once, the search tries larger steps.
const EASY_IMPROVEMENTS: u32 = 8;

/// One solution: the value of each `show`.
#[derive(Clone, Debug)]
pub struct Solution<'p> {
    pub(crate) shown: Vec<Shown<'p>>,
    pub(crate) objective: Option<i64>,
}

impl Solution<'_> {
    /// The value of the objective, if the model has one.
    pub fn objective(&self) -> Option<i64> {
        self.objective
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Fresh,
    Searching,
    /// The engine holds a solution that has been given out.
    Found,
    Enough,
    Exhausted,
    Stopped,
}

/// The search of one puzzle. It runs only as far as solutions are asked for.
pub struct Search<'s, 'p> {
    pub(crate) solver: &'s mut Solver<'p>,
    task: Task,
    stage: Stage,
    count: u128,
    best: Option<i64>,
    /// Less the work that the engine is counting now.
    stats: Stats,
    last_report: Instant,
}

impl<'s, 'p> Search<'s, 'p> {
    pub(crate) fn new(solver: &'s mut Solver<'p>, task: Task, started: Instant) -> Self {
        let (stage, now) =
            (if solver.problem.is_some() { Stage::Fresh } else { Stage::Stopped }, Instant::now());
        let stats = Stats { build_time: now - started, ..Stats::default() };
        Self { solver, task, stage, count: 0, best: None, stats, last_report: now }
    }

    /// The next solution that the task asks for. Under [`Task::Count`] it counts them, and gives none.
    ///
    /// If an optimization is stopped, it gives the best solution found so far.
    pub fn next_solution(&mut self) -> Result<Option<Solution<'p>>, Error> {
        if matches!(self.stage, Stage::Enough | Stage::Exhausted | Stage::Stopped) {
            return Ok(None);
        }
        let started = Instant::now();
        let found = self.advance();
        self.stats.search_time += started.elapsed();
        if found { self.solution().map(Some) } else { Ok(None) }
    }

    /// How the puzzle stands. It is final once [`Self::next_solution`] has given `None`.
    pub fn summary(&self) -> Summary {
        let status = match (self.stage, self.count, self.task) {
            (Stage::Stopped | Stage::Fresh, ..) => Status::Unknown,
            (Stage::Exhausted, 0, _) => Status::Unsolvable,
            (Stage::Exhausted, 1, Task::Unique) => Status::Unique,
            (_, 2.., Task::Unique) => Status::Multiple,
            (Stage::Found, _, Task::Unique) | (_, 0, _) => Status::Unknown,
            _ if self.best.is_some() => Status::Optimal,
            _ => Status::Solved,
        };
        Summary {
            status,
            count: self.count,
            exhausted: self.stage == Stage::Exhausted,
            objective: self.best,
            stats: self.stats,
        }
    }

    fn wanted(&self) -> u64 {
        match self.task {
            Task::First(wanted) => wanted,
            Task::Unique => 2,
            Task::All | Task::Count => u64::MAX,
        }
    }

    /// Returns whether the solver's assignment now holds a solution to give out.
    fn advance(&mut self) -> bool {
        if self.stage == Stage::Fresh {
            let wanted = self.wanted();
            self.stage = if wanted == 0 { Stage::Enough } else { Stage::Searching };
            if let Some((objective, maximize)) = self.objective() {
                self.optimize(objective, maximize);
                let Some(best) = self.best else { return false };
                if wanted == 1 || self.stage == Stage::Stopped {
                    self.count = (self.task != Task::Count).into();
                    self.stage = if self.stage == Stage::Stopped { Stage::Stopped } else { Stage::Enough };
                    return self.count == 1;
                }
                self.solver.clues.extend([objective.at_least(best), objective.at_most(best)]);
                self.stage = Stage::Searching;
            }
            self.start(wanted);
        }
        self.enumerate()
    }

    fn objective(&self) -> Option<(Int, bool)> {
        Some((self.solver.problem.as_ref()?.objective?, self.solver.evaluator.model.objective()?.maximize))
    }

    fn start(&mut self, wanted: u64) {
        if let Some(problem) = &mut self.solver.problem {
            problem.engine.start(&self.solver.clues, wanted);
        }
    }

    fn enumerate(&mut self) -> bool {
        let terms = &self.solver.evaluator.model.terms;
        let lists_trails = self.task != Task::Count
            || self.solver.problem.as_ref().is_some_and(|problem| problem.has_trails(terms));
        while self.stage != Stage::Enough {
            let stopped = self.solver.is_stopped();
            let Some(problem) = &mut self.solver.problem else { break };
            if !(self.stage == Stage::Found && lists_trails && !stopped && problem.next_trails()) {
                if self.stage == Stage::Found {
                    problem.engine.move_on();
                }
                if !self.run(lists_trails) {
                    // A stop may come before the first optimal solution is found again.
                    let is_best_kept = self.best.is_some() && self.count == 0 && self.task != Task::Count;
                    self.count += u128::from(is_best_kept);
                    return is_best_kept;
                }
            }
            self.count += 1;
            self.stage = if self.count == self.wanted().into() { Stage::Enough } else { Stage::Found };
            if self.task != Task::Count {
                self.read();
                return true;
            }
        }
        false
    }

    /// Runs the engine to its next solution. If there is none, the stage says why.
    fn run(&mut self, lists_trails: bool) -> bool {
        while !self.solver.is_stopped() {
            let Solver { problem: Some(problem), evaluator, report, .. } = &mut *self.solver else { break };
            let engine = &mut problem.engine;
            let (nodes, failures) = (engine.nodes, engine.failures);
            let step = engine.search();
            self.stats.nodes += engine.nodes - nodes;
            self.stats.failures += engine.failures - failures;
            match step {
                Step::Solution => {
                    if lists_trails {
                        problem.first_trails(&evaluator.model.terms);
                    }
                    return true;
                }
                Step::Exhausted => {
                    self.stage = Stage::Exhausted;
                    return false;
                }
                Step::Stopped => break,
                Step::Pause => {
                    if let Some(report) =
                        report.as_mut().filter(|_| self.last_report.elapsed() >= REPORT_INTERVAL)
                    {
                        report(Progress { count: self.count, share: engine.share(), objective: self.best });
                        self.last_report = Instant::now();
                    }
                }
            }
        }
        self.stage = Stage::Stopped;
        false
    }

    /// Branch and bound. The best solution is left in the solver's assignment.
    fn optimize(&mut self, objective: Int, maximize: bool) {
        self.start(1);
        let (mut easy, mut failures) = (0u32, 0);
        while self.run(true) {
            self.read();
            let Some(problem) = &mut self.solver.problem else { break };
            let best = *self.best.insert(problem.engine.store().low(objective));
            let better_by = |step: i64| -> Lit {
                if maximize {
                    !objective.at_most(best.saturating_add(step - 1))
                } else {
                    objective.at_most(best.saturating_sub(step))
                }
            };
            easy = if self.stats.failures <= failures + 100 { easy + 1 } else { 0 };
            failures = self.stats.failures;
            let mut steps = (1..easy.saturating_sub(EASY_IMPROVEMENTS).min(62))
                .rev()
                .map(|doublings| better_by(1 << doublings));
            let wish = steps.find(|&wish| !problem.engine.rules_out(wish));
            problem.engine.demand(better_by(1), wish);
        }
    }

    fn read(&mut self) {
        let Solver { problem, evaluator, assignment, .. } = &mut *self.solver;
        problem.iter().for_each(|problem| problem.read(&evaluator.model.terms, assignment));
    }

    /// Checks the assignment against the plain meaning of every constraint, and evaluates the `show`s.
    fn solution(&mut self) -> Result<Solution<'p>, Error> {
        let Solver { evaluator, assignment, program, .. } = &mut *self.solver;
        let model = &evaluator.model;
        let broken =
            model.constraints().find(|constraint| assignment.value(&model.terms, constraint.term) == 0);
        let bug = || {
            Fault::new("internal error: the solver's answer is wrong")
                .help("this is a bug in btsolve: please report it")
        };
        let shown = match broken {
            Some(constraint) => Err(bug().at(constraint.span).label("it breaks this rule")),
            None if model.objective().map(|objective| assignment.value(&model.terms, objective.term))
                != self.best =>
            {
                Err(bug())
            }
            None => evaluator.shown(assignment),
        };
        Ok(Solution {
            shown: shown.map_err(|fault| fault.report(&program.tree.sources))?,
            objective: self.best,
        })
    }
}
