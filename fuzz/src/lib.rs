//! What the fuzz targets share.

use btsolve::{Data, Error, Options, Program, Solver, Stop, Task};

/// Formats an error as the command line does, which checks that its place lies within its text.
pub fn report(error: &Error) {
    miette::GraphicalReportHandler::new().render_report(&mut String::new(), error).unwrap();
}

/// Solves each puzzle, and writes its first solution in every format.
pub fn solve(program: &Program, mut data: Data, stop: Stop) -> Result<(), Error> {
    let mut solver = Solver::new(program, Options { stop: stop.clone(), ..Options::default() });
    while !stop.requested() {
        let Some(mut search) = solver.next_puzzle(&mut data, Task::First(1))? else { break };
        if let Some(solution) = search.next_solution()? {
            let mut out = solution.to_string().into_bytes();
            solution.write_json(1, &mut out)?;
            solution.write_data(&data, &mut out)?;
            search.picture(&solution);
        }
    }
    Ok(())
}
