//! The search of one puzzle: optimizes if there is an objective, then lists or counts solutions.

use std::time::Instant;

use num_bigint::BigUint;

use crate::count::Counter;
use crate::crew::Crew;
use crate::engine::{Cube, Engine, Int, Lit, Rivals, State, Step};
use crate::error::{Error, Fault};
use crate::eval::Shown;
use crate::solver::Solver;
use crate::task::{Progress, Shard, Stats, Status, Summary, Task};

/// A race gains less from threads than a count does, so it waits this many times as long for them.
const RACE_DELAYS: u32 = 10;
/// After this many improvements in a row that each came at once, the search tries larger steps.
const EASY_IMPROVEMENTS: u32 = 8;
/// "At once" is within this many failures.
const EASY_FAILURES: u64 = 100;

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
    large_count: Option<BigUint>,
    best: Option<i64>,
    /// Less the work that the engine is counting now.
    stats: Stats,
    /// Threads are due some time after this.
    started: Instant,
    rivals: Option<Rivals>,
    /// The subtrees of a shard that are still to be listed.
    cubes: Vec<Cube>,
}

impl<'s, 'p> Search<'s, 'p> {
    pub(crate) fn new(solver: &'s mut Solver<'p>, task: Task, started: Instant) -> Self {
        let (stage, now) =
            (if solver.problem.is_some() { Stage::Fresh } else { Stage::Stopped }, Instant::now());
        let stats = Stats { build_time: now - started, ..Stats::default() };
        solver.crew.reporter.last = Some(now);
        // A thread needs a copy of the engine, which is small beside a search as long as the building.
        let started = now + stats.build_time;
        Self {
            solver,
            task,
            stage,
            count: 0,
            large_count: None,
            best: None,
            stats,
            started,
            rivals: None,
            cubes: Vec::new(),
        }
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
            (Stage::Exhausted, 0, _) if self.shard().is_some() => {
                if self.best.is_some() {
                    Status::Optimal
                } else {
                    Status::Solved
                }
            }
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
            large_count: self.large_count.clone(),
            shard: self.shard(),
            exhausted: self.stage == Stage::Exhausted,
            objective: self.best,
            stats: self.stats,
        }
    }

    fn shard(&self) -> Option<Shard> {
        self.solver.shard.filter(|_| matches!(self.task, Task::All | Task::Count))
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
                // Shards must cut up the same engine, whatever has happened to it in the meantime.
                let unused = self.shard().and_then(|_| self.solver.problem.clone());
                self.optimize(objective, maximize);
                self.solver.problem = unused.or(self.solver.problem.take());
                let Some(best) = self.best else { return false };
                if wanted == 1 || self.stage == Stage::Stopped {
                    self.count = (self.task != Task::Count).into();
                    self.stage = if self.stage == Stage::Stopped { Stage::Stopped } else { Stage::Enough };
                    return self.count == 1;
                }
                self.solver.clues.extend([objective.at_least(best), objective.at_most(best)]);
                self.stage = Stage::Searching;
            }
            if self.task == Task::Count {
                self.count_all();
                return false;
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
            self.rivals = None;
            match self.solver.shard.filter(|_| self.task == Task::All && wanted > 1) {
                Some(shard) => {
                    self.cubes = shard.cubes(&mut problem.engine, &self.solver.clues);
                    problem.engine.start(&[Lit::FALSE], wanted);
                }
                None => problem.engine.start(&self.solver.clues, wanted),
            }
        }
    }

    fn count_all(&mut self) {
        let Solver { problem: Some(problem), evaluator, clues, crew, options, cache, shard, .. } =
            self.solver
        else {
            return;
        };
        let (stats, shard, best, started) = (&mut self.stats, *shard, self.best, self.started);
        let count = Counter { crew, options, cache, stats, shard, best, started }.count(
            problem,
            &mut evaluator.model,
            clues,
        );
        self.stage = if count.is_complete { Stage::Exhausted } else { Stage::Stopped };
        self.count = u128::try_from(&count.solutions).unwrap_or(u128::MAX);
        self.large_count = Some(count.solutions).filter(|_| self.count == u128::MAX);
    }

    fn enumerate(&mut self) -> bool {
        let stopped = self.solver.is_stopped();
        let Some(problem) = self.solver.problem.as_mut().filter(|_| self.stage != Stage::Enough) else {
            return false;
        };
        if !(self.stage == Stage::Found && !stopped && problem.next_trails()) {
            if self.stage == Stage::Found {
                self.rivals.iter_mut().for_each(|rivals| rivals.pass_over(&problem.engine));
                let nodes = problem.engine.nodes;
                problem.engine.move_on();
                self.stats.nodes += problem.engine.nodes - nodes;
            }
            if !self.run() {
                // A stop may come before the first optimal solution is found again.
                let is_best_kept = self.stage == Stage::Stopped && self.best.is_some() && self.count == 0;
                self.count += u128::from(is_best_kept);
                return is_best_kept;
            }
        }
        self.count += 1;
        self.stage = if self.count == self.wanted().into() { Stage::Enough } else { Stage::Found };
        self.read();
        true
    }

    /// Runs the engine to its next solution. If there is none, the stage says why.
    fn run(&mut self) -> bool {
        while !self.solver.is_stopped() {
            let Solver { problem: Some(problem), evaluator, crew, .. } = &mut *self.solver else { break };
            let (engine, Crew { threads, reporter }) = (&mut problem.engine, crew);
            let work = |engine: &Engine, rivals: &Option<Rivals>| {
                let (nodes, failures) = rivals.as_ref().map_or((0, 0), Rivals::work);
                (nodes + engine.nodes, failures + engine.failures)
            };
            let mut report = |engine: &Engine| {
                reporter.report(Progress { count: self.count, share: engine.share(), objective: self.best })
            };
            let before = work(engine, &self.rivals);
            let step = match &mut self.rivals {
                Some(rivals) if let Some(pool) = threads.pool_after(self.started, 0) => {
                    rivals.race(engine, pool, &mut report)
                }
                _ => engine.search(),
            };
            let after = work(engine, &self.rivals);
            self.stats.nodes += after.0 - before.0;
            self.stats.failures += after.1 - before.1;
            match step {
                Step::Solution => {
                    problem.first_trails(&evaluator.model.terms);
                    return true;
                }
                Step::Exhausted if let Some(cube) = self.cubes.pop() => engine.start(&cube, u64::MAX),
                Step::Exhausted => {
                    self.stage = Stage::Exhausted;
                    return false;
                }
                Step::Stopped => break,
                Step::Pause => {
                    report(engine);
                    if engine.can_race()
                        && let Some(pool) = threads.pool_after(self.started, RACE_DELAYS)
                    {
                        self.rivals = Some(Rivals::of(engine, pool.current_num_threads() - 1));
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
        while self.run() {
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
            easy = if self.stats.failures <= failures + EASY_FAILURES { easy + 1 } else { 0 };
            failures = self.stats.failures;
            let mut steps = (1..easy.saturating_sub(EASY_IMPROVEMENTS).min(62))
                .rev()
                .map(|doublings| better_by(1 << doublings));
            let wish = steps.find(|&wish| !problem.engine.rules_out(wish));
            self.rivals.iter_mut().for_each(|rivals| rivals.demand(better_by(1), &problem.engine));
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
