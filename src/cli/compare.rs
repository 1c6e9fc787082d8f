//! `btsolve compare`: the work that each pruning level does on the same puzzles.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::{Duration, Instant};

use btsolve::{
    BigUint, Data, Error, Options, Order, Program, Prune, Solver, Stats, Status, Stop, Summary, Task,
};
use clap::{Args, ValueEnum};
use indicatif::HumanCount;

use super::console::SharedConsole;
use super::exit::{Exit, Halt};
use super::flags::{Puzzles, TextOrJson, seconds};
use super::replay::Replay;
use super::results::Outlet;
use super::tally::Tally;
use super::{append, report};

const POLL_INTERVAL: Duration = Duration::from_millis(5);

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub struct CompareArguments {
    #[command(flatten)]
    puzzles: Puzzles,

    /// Compare on checking that there is exactly one solution
    #[arg(long, group = "task")]
    unique: bool,
    /// Compare on counting the solutions
    #[arg(long, group = "task")]
    count: bool,

    /// The levels to compare, with commas between [default: all]
    #[arg(long, value_name = "LEVELS", value_delimiter = ',')]
    prune: Vec<Prune>,
    /// Which variable to guess next
    #[arg(long, default_value = "auto")]
    order: Order,
    /// How to print the table
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// Stop each level after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds, default_value = "5")]
    time_limit: Duration,
    /// The seed of the search's random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
}

/// What one level did on all the puzzles.
#[derive(Default)]
struct Row {
    stats: Stats,
    count: BigUint,
    tally: Tally,
    last: Option<Summary>,
    is_finished: bool,
}

pub fn run(arguments: &CompareArguments, console: &SharedConsole, stop: &Stop) -> Result<Exit, Halt> {
    Halt::unless_stopped(compare(arguments, console, stop), stop)
}

/// The exit code is that of any level that finished.
fn compare(arguments: &CompareArguments, console: &SharedConsole, stop: &Stop) -> Result<Exit, Error> {
    let Puzzles { model, data: paths, settings } = &arguments.puzzles;
    let program = Program::load(model)?;
    let replay = Replay::new(paths, settings, console, stop);
    let levels = if arguments.prune.is_empty() { Prune::value_variants() } else { &arguments.prune };
    let (mut exit, whole_run) = (Exit::Stopped, stop);
    for (at, &prune) in levels.iter().enumerate().take_while(|_| !stop.requested()) {
        let row = under_limit(arguments.time_limit, stop, |stop| {
            let mut data = replay.data(&program, stop);
            let options = Options { prune, order: arguments.order, seed: arguments.seed, stop: stop.clone() };
            let mut solver = Solver::new(&program, options);
            solver.on_progress(|progress| console.borrow_mut().searching(progress));
            solver.on_warning(|warning| console.borrow_mut().warn(report(warning)));
            let mut row = Row::default();
            let measured = row.measure(&mut solver, &mut data, arguments.task());
            if whole_run.requested() || at + 1 == levels.len() {
                // The process is about to end, and freeing a large model would only delay it.
                std::mem::forget(solver);
            }
            measured.or_else(|error| if stop.requested() { Ok(()) } else { Err(error) }).map(|()| row)
        })?;
        if row.is_finished {
            exit = row.tally.exit();
        }
        let level = prune.to_possible_value().map(|value| value.get_name().to_owned()).unwrap_or_default();
        let text = match arguments.format {
            TextOrJson::Json => row.json(&level),
            TextOrJson::Text if at == 0 => {
                line("level", ["nodes", "failures", "time"], "result") + &row.text(&level)
            }
            TextOrJson::Text => row.text(&level),
        };
        let mut console = console.borrow_mut();
        append(&mut console.buffer, format_args!("{text}"));
        console.settle();
    }
    Ok(exit)
}

impl CompareArguments {
    fn task(&self) -> Task {
        match self {
            Self { unique: true, .. } => Task::Unique,
            Self { count: true, .. } => Task::Count,
            _ => Task::First(1),
        }
    }
}

/// Runs with a switch of its own, which the limit throws, and so does `stop`.
fn under_limit<T>(limit: Duration, stop: &Stop, run: impl FnOnce(&Stop) -> T) -> T {
    let (own, started, (running, ended)) = (&Stop::default(), Instant::now(), mpsc::channel::<()>());
    std::thread::scope(|scope| {
        scope.spawn(move || {
            while let Some(left) = limit.checked_sub(started.elapsed())
                && !stop.requested()
                && ended.recv_timeout(left.min(POLL_INTERVAL)) == Err(RecvTimeoutError::Timeout)
            {}
            own.request();
        });
        let _running = running;
        run(own)
    })
}

impl Row {
    fn measure(&mut self, solver: &mut Solver, data: &mut Data, task: Task) -> Result<(), Error> {
        while let Some(mut search) = solver.next_puzzle(data, task)? {
            while search.next_solution()?.is_some() {}
            let summary = self.last.insert(search.summary());
            let Summary { status, stats, .. } = *summary;
            self.stats.nodes += stats.nodes;
            self.stats.failures += stats.failures;
            self.stats.build_time += stats.build_time;
            self.stats.search_time += stats.search_time;
            self.count += summary.exact_count();
            self.tally.add(status);
            if status == Status::Unknown {
                return Ok(());
            }
        }
        self.is_finished = true;
        Ok(())
    }

    fn text(&self, level: &str) -> String {
        let Stats { nodes, failures, build_time, search_time, .. } = self.stats;
        let result = match &self.last {
            Some(last) if self.tally.puzzles() == 1 => last.to_string(),
            Some(_) => self.tally.to_string(),
            None => "no puzzle was read".into(),
        };
        let is_cut_between = !self.is_finished && self.tally.exit() != Exit::Stopped;
        let result = if is_cut_between { result + "; stopped early" } else { result };
        let time = format!("{:.2} ms", 1e3 * (build_time + search_time).as_secs_f64());
        line(level, [&HumanCount(nodes).to_string(), &HumanCount(failures).to_string(), &time], &result)
    }

    fn json(&self, level: &str) -> String {
        let Stats { nodes, failures, build_time, search_time, .. } = self.stats;
        let (puzzles, count, finished) = (self.tally.puzzles(), &self.count, self.is_finished);
        let only = self.last.as_ref().filter(|_| puzzles == 1);
        let status = if finished { only.map(|only| only.status) } else { Some(Status::Unknown) };
        let status = status.map_or(String::new(), |status| format!(r#","status":"{}""#, status.name()));
        let objective = only.and_then(|only| only.objective);
        let objective = objective.map_or(String::new(), |value| format!(r#","objective":{value}"#));
        let [build, search] = [build_time, search_time].map(|time| time.as_secs_f64());
        format!(
            "{{\"level\":\"{level}\",\"finished\":{finished},\"puzzles\":{puzzles}{status},\"count\":{count}{objective},\
             \"nodes\":{nodes},\"failures\":{failures},\"build_seconds\":{build:.6},\"search_seconds\":{search:.6}}}\n"
        )
    }
}

fn line(level: &str, [nodes, failures, time]: [&str; 3], result: &str) -> String {
    format!("{level:<9} {nodes:>13} {failures:>13} {time:>12}  {result}\n")
}
