//! `btsolve MODEL [DATA]`: solves each puzzle and prints the results.

use std::time::{Duration, Instant};

use btsolve::{Data, Program, Shard, Solver, Stop, Task};

use super::arguments::{Arguments, Format};
use super::console::{Console, SharedConsole};
use super::exit::{Exit, Halt};
use super::results::{self, Results};
use super::{append, pictures, spread, tree};

/// Work that takes less than this would gain nothing from threads.
pub const THREAD_DELAY: Duration = Duration::from_millis(3);
/// Each thread must repeat what the first puzzle prepared for the rest, which seldom takes longer than this.
const LONGEST_WARM_UP: Duration = Duration::from_millis(5);

pub fn run(arguments: &Arguments, console: &SharedConsole, stop: &Stop) -> Result<Exit, Halt> {
    if arguments.format == Format::Svg && arguments.shard.is_some() {
        return Err(Halt::Refused("`--shard` is for scripts: use it with text, json or data".into()));
    }
    let program = Program::load(&arguments.model).map_err(Halt::Failed)?;
    let solved = solve_all(&program, &Results { arguments, stop, outlet: console }, console);
    let mut console = console.borrow_mut();
    if console.tally.puzzles() > 1 && !matches!(solved, Err(Halt::Failed(_))) {
        let mut summary = console.tally.to_string();
        if arguments.stats {
            summary += &format!(" in {:.1?}", console.started.elapsed());
        }
        match arguments.format {
            Format::Text => append(&mut console.buffer, format_args!("\n{summary}\n")),
            _ => console.sum_up(&summary),
        }
    }
    solved.map(|()| console.tally.exit())
}

fn solve_all(program: &Program, results: &Results<Console>, console: &SharedConsole) -> Result<(), Halt> {
    let &Results { arguments, stop, .. } = results;
    let mut data = tree::data_after_drawing(program, arguments, console, stop)
        .map_err(|error| Halt::while_reading(error, stop))?;
    // The process ends with this run, and freeing a large model piece by piece would only delay it.
    let mut solver = std::mem::ManuallyDrop::new(results::solver(program, arguments, stop, console));
    let (threads, started) = (arguments.threads(), Instant::now());
    solver.use_threads(threads, THREAD_DELAY);
    if arguments.format == Format::Svg {
        return pictures::draw_all(&mut solver, &mut data, results);
    } else if let Some(shard) = arguments.shard {
        return solve_shard(program, data, shard, &mut solver, results, console);
    }
    let (mut done, mut warm_up) = (0, Duration::ZERO);
    while threads == 1 || done == 0 || started.elapsed() < THREAD_DELAY + 2 * warm_up {
        done += 1;
        if !results.solve(&mut solver, &mut data, done)? {
            return Ok(());
        }
        if done == 1 {
            warm_up = started.elapsed().min(LONGEST_WARM_UP);
        }
    }
    spread::solve((done + 1..).zip(data.into_puzzles(program)), program, arguments, stop, console)
}

/// Several puzzles are dealt out in turn. Of a single one, the solutions are.
fn solve_shard(
    program: &Program,
    data: Data,
    shard: Shard,
    solver: &mut Solver,
    results: &Results<Console>,
    console: &SharedConsole,
) -> Result<(), Halt> {
    let &Results { arguments, stop, .. } = results;
    let mut puzzles = data.into_puzzles(program).peekable();
    let first = puzzles.next().transpose().map_err(|error| Halt::while_reading(error, stop))?;
    if matches!(arguments.task(), Task::Count | Task::All) && puzzles.peek().is_none() {
        solver.use_shard(shard);
        return results.solve(solver, &mut first.into_iter().collect(), 1).map(drop);
    }
    let numbered = (1..).zip(first.map(Ok).into_iter().chain(puzzles));
    spread::solve(
        numbered.filter(|(number, read)| shard.owns(*number) || read.is_err()),
        program,
        arguments,
        stop,
        console,
    )
}
