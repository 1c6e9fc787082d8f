//! Stops a long count from another thread: `cargo run --example cancel`.

use std::thread;
use std::time::Duration;

use btsolve::{Data, Options, Program, Solver, Task};

fn main() -> miette::Result<()> {
    let (program, options) = (Program::load("queens")?, Options::default());
    let stop = options.stop.clone();
    thread::spawn(move || {
        thread::sleep(Duration::from_millis(200));
        stop.request();
    });
    let mut solver = Solver::new(&program, options);
    if let Some(mut search) = solver.next_puzzle(&mut Data::text("size", "20"), Task::Count)? {
        search.next_solution()?;
        println!("{}", search.summary());
    }
    Ok(())
}
