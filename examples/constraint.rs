//! A constraint with its own propagator, called from a model: `cargo run --example constraint`.

use btsolve::{Conflict, Constraint, Data, Domains, Options, Plugins, Program, Solver, Task, Variable};

/// `thermometer(cells)`: the values rise from the bulb to the tip.
struct Thermometer;

impl Constraint for Thermometer {
    fn holds(&self, arguments: &[&[i64]]) -> bool {
        arguments[0].is_sorted_by(|a, b| a < b)
    }

    fn propagate(&self, arguments: &[&[Variable]], domains: &mut Domains) -> Result<(), Conflict> {
        for step in arguments[0].windows(2) {
            let (lower, upper) = (step[0], step[1]);
            domains.at_least(upper, domains.min(lower) + 1)?;
            domains.at_most(lower, domains.max(upper) - 1)?;
        }
        Ok(())
    }
}

fn main() -> miette::Result<()> {
    let plugins = Plugins::default().constraint("thermometer", 1, Thermometer);
    let program =
        Program::load_with(concat!(env!("CARGO_MANIFEST_DIR"), "/examples/thermometers.bt"), &plugins)?;
    let mut solver = Solver::new(&program, Options::default());
    if let Some(mut search) = solver.next_puzzle(&mut Data::example(&program), Task::Unique)? {
        while let Some(solution) = search.next_solution()? {
            println!("{solution}");
        }
        println!("{}", search.summary());
    }
    Ok(())
}
