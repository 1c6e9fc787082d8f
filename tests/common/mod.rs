//! Solving through the public API, for the tests of the language.

use btsolve::{Data, Error, Options, Program, Prune, Solver, Summary, Task};
use serde_json::Value as Json;

/// From the weakest to the strongest.
pub const LEVELS: [Prune; 7] =
    [Prune::None, Prune::Check, Prune::Forward, Prune::Propagate, Prune::Probe, Prune::Learn, Prune::Auto];

/// What one puzzle gave.
pub struct Outcome {
    /// Each an object from the name of a `show` to its value.
    pub solutions: Vec<Json>,
    pub summary: Summary,
}

pub fn at_level(prune: Prune) -> Options {
    Options { prune, ..Options::default() }
}

/// Takes every puzzle of `data` through one solver. Without data, the model's example serves.
pub fn solve(
    program: &Program,
    data: Option<&str>,
    options: Options,
    task: Task,
) -> Result<Vec<Outcome>, Error> {
    let data = data.map_or_else(|| Data::example(program), |text| Data::text("data.txt", text));
    solve_on(Solver::new(program, options), data, task)
}

pub fn solve_on(mut solver: Solver, mut data: Data, task: Task) -> Result<Vec<Outcome>, Error> {
    let mut outcomes = Vec::new();
    while let Some(mut search) = solver.next_puzzle(&mut data, task)? {
        let mut solutions = Vec::new();
        while let Some(solution) = search.next_solution()? {
            let mut line = Vec::new();
            solution.write_json(1, &mut line)?;
            let mut line: Json = serde_json::from_slice(&line).expect("a solution is one line of JSON");
            solutions.push(line["solution"].take());
        }
        outcomes.push(Outcome { solutions, summary: search.summary() });
    }
    Ok(outcomes)
}
