//! Hands numbered attempts to threads, and gives out the puzzles in the order of their numbers.

use std::collections::BTreeMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::num::NonZero;
use std::time::Duration;

use crossbeam_channel::{Receiver, Sender, unbounded};
use rustc_hash::FxHashSet;

use super::givens::Givens;
use super::workshop::{Attempt, Workshop};
use super::{Ending, Puzzle, Recipe};
use crate::{Error, Stop};

/// A run ends after this many repeats, or this many failures, with no new puzzle between them.
const MOST_REPEATS: u64 = 500;
const MOST_FAILURES: u64 = 50;
/// How many attempts each thread may be ahead of the slowest.
const LEAD: u64 = 64;
const POLL_INTERVAL: Duration = Duration::from_millis(10);

type Report = (u64, Result<Attempt, Error>);

pub fn run(givens: &Givens, recipe: &Recipe, each: impl FnMut(Puzzle)) -> Result<Ending, Error> {
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let threads =
        (if recipe.threads == 0 { cores } else { recipe.threads.min(4 * cores) } as u64).min(recipe.count);
    let ((numbers, waiting), (reporter, reports)) = (unbounded(), unbounded());
    // The threads have a switch of their own, which is also thrown when the run ends early.
    let stop = Stop::default();
    std::thread::scope(|scope| {
        let spawn = |_| scope.spawn(|| work(givens, recipe, &stop, &waiting, &reporter));
        let workers: Vec<_> = (0..threads).map(spawn).collect();
        // A thread ends early only in a panic, which the scope then passes on.
        let is_over = || recipe.stop.requested() || workers.iter().any(|thread| thread.is_finished());
        let ending = collect(recipe.count, threads, (numbers, &reports), is_over, each);
        stop.request();
        ending
    })
}

fn work(givens: &Givens, recipe: &Recipe, stop: &Stop, waiting: &Receiver<u64>, reporter: &Sender<Report>) {
    let mut workshop = None;
    for number in waiting.iter().take_while(|_| !stop.requested()) {
        let attempt = match &mut workshop {
            Some(workshop) => Ok(workshop),
            none => Workshop::new(givens, recipe, stop).map(|workshop| none.insert(workshop)),
        }
        .and_then(|workshop: &mut Workshop| workshop.attempt(number));
        let report = (number, attempt.map_err(|fault| fault.report(&givens.program.tree.sources)));
        reporter.send(report).expect("the receiver outlives the run");
    }
}

fn collect(
    count: u64,
    threads: u64,
    (numbers, reports): (Sender<u64>, &Receiver<Report>),
    is_over: impl Fn() -> bool,
    mut each: impl FnMut(Puzzle),
) -> Result<Ending, Error> {
    let (mut made, mut early) = (FxHashSet::default(), BTreeMap::new());
    let (mut sent, mut taken, mut repeats, mut failures) = (0, 0, 0, 0);
    while (made.len() as u64) < count {
        while sent < taken + (count - made.len() as u64).min(LEAD * threads) {
            numbers.send(sent).expect("the receiver outlives the run");
            sent += 1;
        }
        if is_over() {
            return Ok(Ending::Stopped);
        }
        let Some(attempt) = early.remove(&taken) else {
            early.extend(reports.recv_timeout(POLL_INTERVAL));
            continue;
        };
        taken += 1;
        match attempt? {
            Attempt::Made(puzzle)
                if made.insert(BuildHasherDefault::<DefaultHasher>::new().hash_one(&puzzle.text)) =>
            {
                (repeats, failures) = (0, 0);
                each(puzzle);
            }
            Attempt::Made(_) => (repeats, failures) = (repeats + 1, 0),
            Attempt::Failed => failures += 1,
            Attempt::Unsolvable => return Ok(Ending::Unsolvable),
        }
        if repeats == MOST_REPEATS {
            return Ok(Ending::OnlyRepeats);
        } else if failures == MOST_FAILURES {
            return Ok(Ending::TooFewClues);
        }
    }
    Ok(Ending::Done)
}
