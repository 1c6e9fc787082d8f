//! Times each feature of the library on a small input and a large one: `cargo bench --bench library [-- TEXT]`.

use std::fmt::Write;
use std::time::{Duration, Instant};

use btsolve::explain::Inquiry;
use btsolve::{
    Data, Difficulty, Game, Generator, Options, Program, Recipe, SearchTree, Shard, Sheet, Solver, Strategy,
    Task, TreeFormat,
};
use miette::Result;

const SHARDS: u64 = 7;
const MOST_RUNS: usize = 20;
const TIME_FOR_A_JOB: Duration = Duration::from_secs(1);

/// Runs the jobs whose names contain `filter`.
struct Bench {
    filter: String,
}

impl Bench {
    /// Prints the best time of `job`, and how many of `unit` it says that it made.
    fn time(&self, name: &str, unit: &str, mut job: impl FnMut() -> Result<usize>) -> Result<()> {
        if !name.contains(&self.filter) {
            return Ok(());
        }
        let (first_started, mut best, mut made) = (Instant::now(), Duration::MAX, 0);
        for _ in (0..MOST_RUNS).take_while(|&run| run == 0 || first_started.elapsed() < TIME_FOR_A_JOB) {
            let started = Instant::now();
            made = job()?;
            best = best.min(started.elapsed());
        }
        println!("{name:<40} {:>10.3} ms {made:>10} {unit}", best.as_secs_f64() * 1000.0);
        Ok(())
    }
}

/// Not `Program::load`, for which a file of that name would come first.
fn shipped(model: &str) -> Result<Program> {
    Ok(Program::parse("bench.bt", &format!(r#"use "{model}.bt""#))?)
}

fn data(text: &str) -> Data {
    Data::text("bench", text)
}

/// Sudokus with boxes of `side` by `side`, a row a line. About two thirds of the cells are clues.
fn sudokus(side: usize, count: usize) -> String {
    let (n, mut random, mut text) = (side * side, fastrand::Rng::with_seed(1), String::new());
    let mut digits: Vec<usize> = (1..=n).collect();
    for _ in 0..count {
        random.shuffle(&mut digits);
        for row in 0..n {
            for column in 0..n {
                match random.u8(..3) {
                    0 => text += ". ",
                    _ => _ = write!(text, "{} ", digits[(row % side * side + row / side + column) % n]),
                }
            }
            text.push('\n');
        }
        text.push('\n');
    }
    text
}

#[derive(Clone, Copy, Debug)]
enum Format {
    Text,
    Json,
    Data,
    Svg,
}

/// Solves each puzzle, and gives the size of the output.
fn printed(mut solver: Solver, text: &str, task: Task, format: Format) -> Result<usize> {
    let (mut data, mut out, mut sheet) = (data(text), Vec::new(), Sheet::default());
    while let Some(mut search) = solver.next_puzzle(&mut data, task)? {
        while let Some(solution) = search.next_solution()? {
            match format {
                Format::Text => out.extend(solution.to_string().bytes()),
                Format::Json => solution.write_json(1, &mut out)?,
                Format::Data => solution.write_data(&data, &mut out)?,
                Format::Svg => sheet.push(search.picture(&solution))?,
            }
        }
    }
    Ok(if sheet.is_empty() { out.len() } else { sheet.to_string().len() })
}

/// The solutions of all the puzzles.
fn counted(mut solver: Solver, text: &str) -> Result<usize> {
    let (mut data, mut count) = (data(text), 0);
    while let Some(mut search) = solver.next_puzzle(&mut data, Task::Count)? {
        search.next_solution()?;
        count += usize::try_from(search.summary().count).expect("the counts here are small");
    }
    Ok(count)
}

fn solver(program: &Program) -> Solver<'_> {
    Solver::new(program, Options::default())
}

fn solving(bench: &Bench) -> Result<()> {
    bench.time("parse the Sudoku model", "model", || shipped("sudoku").map(|_| 1))?;
    let (sudoku, queens) = (shipped("sudoku")?, shipped("queens")?);
    let reader = Program::parse("read.bt", "given clues: square grid of 1..9 or blank")?;
    for count in [1, 1000] {
        let text = sudokus(3, count);
        bench.time(&format!("read {count} Sudokus"), "puzzles", || counted(solver(&reader), &text))?;
        for format in [Format::Text, Format::Json, Format::Data, Format::Svg] {
            let job = || printed(solver(&sudoku), &text, Task::First(1), format);
            bench.time(&format!("{format:?} of {count} Sudokus").to_lowercase(), "bytes", job)?;
        }
    }
    for n in ["6", "12"] {
        bench.time(&format!("count {n} queens"), "solutions", || counted(solver(&queens), n))?;
        let job = || printed(solver(&queens), n, Task::All, Format::Json);
        bench.time(&format!("all of {n} queens"), "bytes", job)?;
    }
    Ok(())
}

fn spreading(bench: &Bench) -> Result<()> {
    let queens = shipped("queens")?;
    for n in ["6", "12"] {
        bench.time(&format!("count {n} queens on 2 threads"), "solutions", || {
            let mut solver = solver(&queens);
            solver.use_threads(2, Duration::ZERO);
            counted(solver, n)
        })?;
        bench.time(&format!("count {n} queens in {SHARDS} shards, in turn"), "solutions", || {
            let shards = (1..=SHARDS).filter_map(|number| Shard::new(number, SHARDS));
            let counts = shards.map(|shard| {
                let mut solver = solver(&queens);
                solver.use_shard(shard);
                counted(solver, n)
            });
            counts.sum()
        })?;
    }
    Ok(())
}

fn explaining(bench: &Bench) -> Result<()> {
    let (sudoku, queens) = (shipped("sudoku")?, shipped("queens")?);
    let inquiry = |text: &str| -> Result<Inquiry> {
        Ok(Inquiry::next(&sudoku, &mut data(text), &Options::default())?.expect("the text holds a puzzle"))
    };
    for side in [3, 5] {
        let (text, size) = (sudokus(side, 1), format!("{0}x{0}", side * side));
        let broken = text.replacen('.', "1", side);
        bench.time(&format!("why of a {size} Sudoku"), "facts", || Ok(inquiry(&text)?.why().same.len()))?;
        let job = || Ok(inquiry(&broken)?.why().clash.len());
        bench.time(&format!("why of a broken {size} Sudoku"), "rules", job)?;
        for (name, most) in [("first hint", 1), ("all hints", usize::MAX)] {
            let job = || Ok(inquiry(&text)?.hints(None)?.take(most).count());
            bench.time(&format!("{name} of a {size} Sudoku"), "hints", job)?;
        }
    }
    for n in ["4", "8"] {
        bench.time(&format!("tree of {n} queens"), "bytes", || {
            let tree = SearchTree::draw(
                &queens,
                &mut data(n),
                Options::default(),
                Task::Count,
                TreeFormat::Html,
                2000,
            );
            Ok(tree?.text().len())
        })?;
    }
    Ok(())
}

fn playing(bench: &Bench) -> Result<()> {
    let mastermind = shipped("mastermind")?;
    for (settings, secret) in [("4 ABCDEF", "FCBE"), ("8 ABCDEFGHIJ", "JACFHBBE")] {
        bench.time(&format!("play {} pegs", secret.len()), "turns", || {
            let mut game = Game::new(&mastermind, &mut data(settings), Options::default())?;
            let secret = game.read_secret(secret)?;
            while let Some(question) = game.suggest(Strategy::WorstCase)? {
                game.put_to(&secret, &question)?;
            }
            Ok(game.turns())
        })?;
    }
    Ok(())
}

fn generating(bench: &Bench) -> Result<()> {
    for (model, side, count, level) in [
        ("sudoku", 9, 1, Difficulty::Search),
        ("sudoku", 9, 1000, Difficulty::Search),
        ("slitherlink", 10, 10, Difficulty::Probe),
    ] {
        let (program, mut recipe) = (shipped(model)?, Recipe::default());
        (recipe.count, recipe.solvable_by, recipe.seed, recipe.threads) = (count, level, 1, 1);
        bench.time(&format!("generate {count} of {model}"), "clues", || {
            let (generator, mut clues) =
                (Generator::empty(&program, Some((side, side)), &mut Data::default())?, 0);
            generator.run(&recipe, |puzzle| clues += puzzle.clues)?;
            Ok(clues)
        })?;
    }
    Ok(())
}

fn main() -> Result<()> {
    // Cargo passes `--bench`.
    let filter = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let bench = Bench { filter };
    [solving, spreading, explaining, playing, generating].iter().try_for_each(|group| group(&bench))
}
