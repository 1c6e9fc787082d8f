//! Solves a shipped model on data held in memory: `cargo run --example solve`.

use btsolve::{Data, Options, Program, Solver, Task};

fn main() -> miette::Result<()> {
    let program = Program::load("sudoku")?;
    let mut data = Data::text("puzzle", "1...\n..2.\n.3..\n...4");
    let mut solver = Solver::new(&program, Options::default());
    while let Some(mut search) = solver.next_puzzle(&mut data, Task::Unique)? {
        while let Some(solution) = search.next_solution()? {
            println!("{solution}");
        }
        println!("{}", search.summary());
    }
    Ok(())
}
