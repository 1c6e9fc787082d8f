//! Solves one case in every way, and compares each with a reference.

use std::collections::BTreeSet;
use std::time::Duration;

use btsolve::{Data, Error, Options, Order, Program, Prune, Shard, Solver, Status, Task};
use fastrand::Rng;

use crate::case::{Case, PUZZLES, pick};
use crate::common::{LEVELS, Outcome, at_level, solve, solve_on};

/// Up to this many assignments, the reference is the model's text evaluated on each of them.
const MOST_SWEPT: f64 = 5e3;
const MOST_SOLUTIONS: u64 = 1500;

#[derive(PartialEq)]
pub enum Verdict {
    Solvable,
    Unsolvable,
    /// It has too many solutions, or is rightly refused because it can overflow.
    Unfit,
}

struct Expected {
    solutions: BTreeSet<String>,
    objective: Option<i64>,
}

fn solutions_of(outcome: &Outcome) -> BTreeSet<String> {
    outcome.solutions.iter().map(|solution| solution["solution"].to_string()).collect()
}

fn swept(case: &Case, puzzle: &str) -> Result<Expected, Error> {
    let oracle = Program::parse("oracle.bt", &case.oracle())?;
    let outcomes = solve(&oracle, Some(puzzle), Options::default(), Task::First(1))?;
    let rows = outcomes[0].solutions[0]["rows"].as_array().expect("the oracle shows a list");
    let values = rows.iter().map(|row| row[1].as_i64().expect("an objective is a number"));
    let objective =
        case.objective.as_ref().and_then(|(_, maximize)| if *maximize { values.max() } else { values.min() });
    let best = rows.iter().filter(|row| objective.is_none() || row[1].as_i64() == objective);
    Ok(Expected { solutions: best.map(|row| row[0].to_string()).collect(), objective })
}

/// One puzzle on a solver of its own.
fn reference(case: &Case, program: &Program, puzzle: &str) -> Result<Expected, Error> {
    if case.assignments() <= MOST_SWEPT {
        return swept(case, puzzle);
    }
    // The plain meaning shares no mistake with lowering, so it has a try until the first report of progress.
    let (options, task) = (at_level(Prune::Forward), Task::First(MOST_SOLUTIONS + 1));
    let stop = options.stop.clone();
    let mut solver = Solver::new(program, options);
    solver.on_progress(move |_| stop.request());
    let mut outcomes = solve_on(solver, Data::text("data.txt", puzzle), task)?;
    if outcomes[0].summary.status == Status::Unknown {
        outcomes = solve(program, Some(puzzle), at_level(case.weakest), task)?;
    }
    Ok(Expected { solutions: solutions_of(&outcomes[0]), objective: outcomes[0].summary.objective })
}

fn agree(expected: &Expected, outcome: &Outcome, task: Task) -> Result<(), String> {
    let (found, total) = (solutions_of(outcome), expected.solutions.len());
    let count = match task {
        Task::First(wanted) => total.min(wanted as usize),
        Task::Unique => total.min(2),
        Task::All | Task::Count => total,
    };
    let status = match (count, task) {
        (0, _) => Status::Unsolvable,
        (1, Task::Unique) => Status::Unique,
        (_, Task::Unique) => Status::Multiple,
        _ if expected.objective.is_some() => Status::Optimal,
        _ => Status::Solved,
    };
    let listed = if task == Task::Count { 0 } else { count };
    let summary = &outcome.summary;
    let got =
        (summary.status, summary.objective, summary.count as usize, outcome.solutions.len(), found.len());
    let wanted = (status, expected.objective, count, listed, listed);
    if let Some(wrong) = found.difference(&expected.solutions).next() {
        return Err(format!("{wrong} is no solution"));
    }
    if got != wanted {
        let missing = expected.solutions.difference(&found).next();
        return Err(format!(
            "(status, objective, count, listed, different) is {got:?}, not {wanted:?}; not listed: {missing:?}"
        ));
    }
    Ok(())
}

/// What the shards come to together, each with threads from its first pause on.
fn divided(
    program: &Program,
    puzzle: &str,
    (prune, task): (Prune, Task),
    (threads, shards): (usize, u64),
) -> Result<Outcome, Error> {
    let share = |number| {
        let mut solver = Solver::new(program, at_level(prune));
        solver.use_threads(threads, Duration::ZERO);
        Shard::new(number, shards)
            .filter(|_| shards > 1)
            .into_iter()
            .for_each(|shard| solver.use_shard(shard));
        let data = Data::text("data.txt", puzzle).into_puzzles(program).collect::<Result<_, _>>()?;
        solve_on(solver, data, task).map(|mut outcomes| outcomes.remove(0))
    };
    let mut whole = share(1)?;
    for number in 2..=shards {
        let part = share(number)?;
        assert_eq!(
            (part.summary.status, part.summary.objective),
            (whole.summary.status, whole.summary.objective)
        );
        whole.solutions.extend(part.solutions);
        whole.summary.count += part.summary.count;
    }
    if shards > 1 && whole.summary.count == 0 {
        whole.summary.status = Status::Unsolvable;
    }
    Ok(whole)
}

pub fn compare(case: &Case, seed: u64) -> Result<Verdict, String> {
    match disagreement(case, seed) {
        Ok(outcome) => outcome,
        Err((_, error)) if error.to_string().contains("overflow") => Ok(Verdict::Unfit),
        Err((setting, error)) => Err(format!("{setting}: {error} at {:?}", error.position())),
    }
}

fn disagreement(case: &Case, seed: u64) -> Result<Result<Verdict, String>, (String, Error)> {
    let program = Program::parse("case.bt", &case.model()).map_err(|error| ("parsing".into(), error))?;
    let mut references = Vec::new();
    for puzzle in &PUZZLES[..3] {
        let expected = reference(case, &program, puzzle).map_err(|error| ("the reference".into(), error))?;
        if expected.solutions.len() as u64 > MOST_SOLUTIONS {
            return Ok(Ok(Verdict::Unfit));
        }
        references.push(expected);
    }
    let mut rng = Rng::with_seed(seed);
    for prune in LEVELS.into_iter().skip_while(|&level| level != case.weakest) {
        let mut orders = [Order::Input, Order::Smallest, Order::Auto];
        rng.shuffle(&mut orders);
        let few = pick(&mut rng, &[Task::Unique, Task::First(1), Task::First(5)]);
        for (order, task) in orders.into_iter().zip([Task::All, Task::Count, few]) {
            // Alone, a puzzle is lowered with its clues; among others, the clues are applied afterwards.
            let puzzles = if rng.u8(..3) == 0 { &PUZZLES[rng.usize(..3)..][..1] } else { &PUZZLES[..] };
            let options = Options { order, seed: rng.u64(..3), ..at_level(prune) };
            let setting = format!("{prune:?}, {order:?}, seed {}, {task:?}, k in {puzzles:?}", options.seed);
            let outcomes = solve(&program, Some(&puzzles.join("\n")), options, task)
                .map_err(|error| (setting.clone(), error))?;
            assert_eq!(outcomes.len(), puzzles.len());
            for (k, outcome) in puzzles.iter().zip(&outcomes) {
                let expected = &references[k.parse::<usize>().expect("`k` is a number")];
                if let Err(symptom) = agree(expected, outcome, task) {
                    return Ok(Err(format!("{setting}, at k = {k}: {symptom}")));
                }
            }
        }
    }
    let levels: Vec<Prune> = LEVELS.into_iter().skip_while(|&level| level != case.weakest).collect();
    for (prune, task) in [
        (Prune::Auto, Task::Count),
        (pick(&mut rng, &levels), Task::Count),
        (pick(&mut rng, &levels), Task::All),
        (Prune::Auto, Task::Unique),
        (Prune::Learn, Task::First(1)),
    ] {
        let (k, threads) = (rng.usize(..3), rng.usize(2..4));
        let shards = if matches!(task, Task::Count | Task::All) { rng.u64(1..4) } else { 1 };
        let setting = format!("{prune:?}, {task:?}, {threads} threads, {shards} shards, at k = {k}");
        let outcome = divided(&program, PUZZLES[k], (prune, task), (threads, shards))
            .map_err(|error| (setting.clone(), error))?;
        if let Err(symptom) = agree(&references[k], &outcome, task) {
            return Ok(Err(format!("{setting}: {symptom}")));
        }
    }
    let is_solvable = references.iter().any(|expected| !expected.solutions.is_empty());
    Ok(Ok(if is_solvable { Verdict::Solvable } else { Verdict::Unsolvable }))
}
