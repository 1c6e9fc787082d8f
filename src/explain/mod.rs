//! Reasons: why a puzzle has no solution or several, and what follows next.
//!
//! ```
//! use btsolve::explain::Inquiry;
//! use btsolve::{Data, Options, Program};
//!
//! let text = "var x in 1..9\nrequire x > 5\nrequire x % 2 == 0\nrequire x < 3";
//! let program = Program::parse("clash.bt", text)?;
//! let mut data = Data::example(&program);
//! while let Some(inquiry) = Inquiry::next(&program, &mut data, &Options::default())? {
//!     let lines: Vec<usize> = inquiry.why().clash.iter().map(|rule| rule.line).collect();
//!     assert_eq!(lines, [2, 4]);
//! }
//! # Ok::<(), btsolve::Error>(())
//! ```

// `puzzle` lists the rules and the variables, and `oracle` says what follows from some of those rules,
// on engines from `bench`. `why` asks it through `clash`, and `hints` through `deduction`.
mod agreement;
mod attempt;
mod bench;
mod citation;
mod clash;
mod deduction;
mod entries;
mod fewest;
mod hints;
mod implied;
mod json;
mod layout;
mod oracle;
mod picture;
mod puzzle;
mod text;
mod vicinity;
mod why;

pub use attempt::Attempt;
pub use citation::{Fact, Rule};
pub use hints::{Hint, Hints};
pub use why::Why;

use crate::eval::Shown;
use crate::model::{Assignment, Unknown};
use crate::{Data, Error, Options, Program, Solver, Status, Task};
use bench::Workshop;
use puzzle::Puzzle;

/// One puzzle, solved far enough to know whether it has no solution, one or several.
///
/// With an objective, only optimal solutions count.
pub struct Inquiry<'p> {
    status: Status,
    objective: Option<i64>,
    warnings: Vec<Error>,
    /// `None` after a stop. The workshop holds a solution, if there is one.
    parts: Option<(Puzzle<'p>, Workshop)>,
    /// What that solution shows.
    shown: Vec<Shown<'p>>,
}

impl<'p> Inquiry<'p> {
    /// Reads and solves the next puzzle, or gives `None` if the data has ended.
    ///
    /// Of the options, only the seed and the stop are used.
    pub fn next(program: &'p Program, data: &mut Data, options: &Options) -> Result<Option<Self>, Error> {
        let options = Options { seed: options.seed, stop: options.stop.clone(), ..Options::default() };
        let mut solver = Solver::new(program, options.clone());
        solver.evaluator.keep_record();
        let Some(mut search) = solver.next_puzzle(data, Task::Unique)? else { return Ok(None) };
        let mut shown = Vec::new();
        while let Some(solution) = search.next_solution()? {
            shown = solution.shown;
        }
        let (status, objective) = (search.summary().status, search.summary().objective);
        let Solver { mut evaluator, mut assignment, .. } = solver;
        let warnings = evaluator.take_warnings().into_iter();
        let warnings = warnings.map(|warning| warning.report(&program.tree.sources).into_warning()).collect();
        let parts = (status != Status::Unknown).then(|| {
            let (puzzle, mut workshop) = Puzzle::new(&program.tree, evaluator, objective, &options);
            if status != Status::Unsolvable {
                adopt(&mut workshop, &mut assignment);
            }
            (puzzle, workshop)
        });
        Ok(Some(Self { status, objective, warnings, parts, shown }))
    }

    /// `Unsolvable`, `Unique` or `Multiple`, or after a stop `Unknown`.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The likely slips in the model.
    pub fn take_warnings(&mut self) -> Vec<Error> {
        std::mem::take(&mut self.warnings)
    }
}

/// Copies a solution from before the steps of each walk were given variables.
fn adopt(workshop: &mut Workshop, solution: &mut Assignment) {
    let Workshop { terms, variables, assignment, .. } = workshop;
    assignment.clear(terms);
    for variable in variables {
        match variable.unknown {
            Unknown::Integer(term) => assignment.set(term, solution.value(terms, term)),
            Unknown::Walk(walk) => terms.walks[walk].assign(&solution.routes[walk], assignment),
        }
    }
}
