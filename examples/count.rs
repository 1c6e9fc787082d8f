//! Counts the solutions of one model at each pruning level: `cargo run --example count`.

use btsolve::{Data, Options, Program, Prune, Solver, Task};

fn main() -> miette::Result<()> {
    let program = Program::load("queens")?;
    for prune in [Prune::None, Prune::Check, Prune::Forward, Prune::Propagate, Prune::Probe, Prune::Learn] {
        let mut solver = Solver::new(&program, Options { prune, ..Options::default() });
        if let Some(mut search) = solver.next_puzzle(&mut Data::text("size", "6"), Task::Count)? {
            search.next_solution()?;
            let summary = search.summary();
            println!("{prune:?}: {} solutions in {} nodes", summary.count, summary.stats.nodes);
        }
    }
    Ok(())
}
