//! A variable order of your own, against two built-in ones: `cargo run --example order`.

use btsolve::{
    Data, Domains, Options, Order, Plugins, Program, Prune, Solver, Task, Variable, VariableOrder,
};

const QUEENS: usize = 24;

/// The queen with the fewest squares left, and of those the one nearest the middle row.
struct MiddleOut;

impl VariableOrder for MiddleOut {
    fn choose(&self, open: &[Variable], domains: &Domains) -> Variable {
        let rank = |row: &Variable| (domains.size(*row), row.index().abs_diff(QUEENS / 2));
        open.iter().copied().min_by_key(rank).expect("there is always an open variable")
    }
}

fn report(name: &str, plugins: &Plugins, order: Order) -> miette::Result<()> {
    let program = Program::load_with("queens", plugins)?;
    let mut solver = Solver::new(&program, Options { prune: Prune::Propagate, order, ..Options::default() });
    let mut data = Data::text("size", &QUEENS.to_string());
    if let Some(mut search) = solver.next_puzzle(&mut data, Task::First(1))? {
        search.next_solution()?;
        let summary = search.summary();
        println!("{name}: {summary} in {} nodes", summary.stats.nodes);
    }
    Ok(())
}

fn main() -> miette::Result<()> {
    report("as declared", &Plugins::default(), Order::Input)?;
    report("smallest first", &Plugins::default(), Order::Smallest)?;
    report("middle out", &Plugins::default().order(MiddleOut), Order::Auto)
}
