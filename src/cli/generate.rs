//! `btsolve generate`: prints new puzzles for a model.

use std::path::PathBuf;
use std::time::Duration;

use btsolve::{
    Data, Difficulty, Ending, Error, Generator, Options, Program, Puzzle, Recipe, Sheet, Solver, Stop,
    Symmetry, Task,
};
use clap::{Args, ValueEnum, value_parser};

use super::arguments::{seconds, setting};
use super::console::SharedConsole;
use super::tally::Exit;
use super::{append, input, report};

const MOST_ON_A_SHEET: u64 = 1000;

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub struct GenerateArguments {
    /// The rules, with a `grid of T or blank`: a .bt file, or the name of a shipped model
    model: PathBuf,
    /// Puzzles of your own to finish, or - for standard input [default: an empty grid]
    data: Option<PathBuf>,
    /// Set another `given`
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,

    /// The size of the empty grid [default: that of the model's example]
    #[arg(long, value_name = "ROWSxCOLUMNS", value_parser = size, conflicts_with = "data")]
    size: Option<(usize, usize)>,
    /// How many puzzles to make
    #[arg(short = 'n', value_name = "K", default_value_t = 1, value_parser = value_parser!(u64).range(1..))]
    count: u64,
    /// The pattern of the clues
    #[arg(long, default_value = "none")]
    symmetry: Symmetry,
    /// The most reasoning that a puzzle may need
    #[arg(long, value_name = "LEVEL", default_value = "search")]
    solvable_by: Difficulty,

    /// How to print the puzzles
    #[arg(long, default_value = "data")]
    format: GenerateFormat,
    /// Under --format svg, write a second sheet with the answers to this file
    #[arg(long, value_name = "FILE")]
    answers: Option<PathBuf>,
    /// The most threads to use [default: one for each core]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// Stop the whole run after this long, and print what was made
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// One seed always gives the same puzzles [default: a new one each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum GenerateFormat {
    /// As the model reads them
    Data,
    /// JSON Lines, for scripts
    Json,
    /// A sheet to print
    Svg,
}

impl GenerateArguments {
    fn check(&self) -> Result<(), String> {
        match self.format {
            GenerateFormat::Svg if self.count > MOST_ON_A_SHEET => {
                Err("an SVG sheet holds at most 1,000 puzzles".into())
            }
            GenerateFormat::Data | GenerateFormat::Json if self.answers.is_some() => {
                Err("`--answers` needs `--format svg`".into())
            }
            _ => Ok(()),
        }
    }
}

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |digits: &str| digits.trim().parse().ok().filter(|&side| side > 0);
    side(rows).zip(side(columns)).ok_or("write it as ROWSxCOLUMNS, such as 9x9")
}

pub fn run(arguments: &GenerateArguments, console: &SharedConsole, stop: &Stop) -> Exit {
    let mut recipe = Recipe::default();
    (recipe.count, recipe.symmetry, recipe.solvable_by) =
        (arguments.count, arguments.symmetry, arguments.solvable_by);
    recipe.seed = arguments.seed.unwrap_or_else(|| fastrand::u32(..).into());
    (recipe.threads, recipe.stop) = (arguments.threads.unwrap_or(0) as usize, stop.clone());
    let program = match arguments.check().and_then(|()| Program::load(&arguments.model).map_err(report)) {
        Ok(program) => program,
        Err(message) => {
            console.borrow_mut().remark(&message);
            return Exit::BadInput;
        }
    };
    let mut run = Run {
        arguments,
        program: &program,
        recipe,
        console,
        made: [0; 3],
        sheets: Default::default(),
        failure: None,
    };
    let result = run.generate();
    run.print_sheets();
    let mut console = console.borrow_mut();
    if let Some(exit) = console.close() {
        return exit;
    }
    if run.made != [0; 3] {
        console.remark(&run.summary());
    }
    let (message, exit) = match result {
        _ if let Some(failure) = run.failure => (failure, Exit::BadInput),
        Ok(exit) if exit != Exit::Stopped => return exit,
        Err(error) if !stop.requested() => (report(error), Exit::BadInput),
        _ => ("stopped".into(), Exit::Stopped),
    };
    console.remark(&message);
    exit
}

struct Run<'a> {
    arguments: &'a GenerateArguments,
    program: &'a Program,
    recipe: Recipe,
    console: &'a SharedConsole,
    /// By difficulty.
    made: [u64; 3],
    /// Under `--format svg`: the puzzles, and their answers.
    sheets: [Sheet; 2],
    /// Why the output could not be made.
    failure: Option<String>,
}

impl Run<'_> {
    fn generate(&mut self) -> Result<Exit, Error> {
        let GenerateArguments { data: path, settings, size, .. } = self.arguments;

        let mut data = input::all_data(path.as_slice(), settings, self.console, &self.recipe.stop);
        if path.is_none() {
            return self.make(&Generator::empty(self.program, *size, &mut data)?, "");
        }
        let (mut exit, mut drafts) = (Exit::Solved, 0);
        while exit != Exit::Stopped
            && let Some(generator) = Generator::draft(self.program, &mut data)?
        {
            drafts += 1;
            exit = exit.max(self.make(&generator, &format!("puzzle {drafts} of the data: "))?);
        }
        Ok(exit)
    }

    fn make(&mut self, generator: &Generator, source: &str) -> Result<Exit, Error> {
        let problem = match generator.run(&self.recipe.clone(), |puzzle| self.print(&puzzle))? {
            Ending::Done => return Ok(Exit::Solved),
            Ending::Stopped => return Ok(Exit::Stopped),
            Ending::Unsolvable => "it has no solution".into(),
            Ending::OnlyRepeats => "no more different puzzles were found".into(),
            Ending::TooFewClues => {
                let fault = match self.recipe.solvable_by {
                    Difficulty::Search => "had several solutions".into(),
                    level => format!("was not solved by `{level}`"),
                };
                format!("gave up: even with every clue that fits, each grid that was tried {fault}")
            }
        };
        self.console.borrow_mut().remark(&format!("{source}{problem}"));
        Ok(Exit::Unsolved)
    }

    fn print(&mut self, puzzle: &Puzzle) {
        let Puzzle { text, clues, difficulty, .. } = puzzle;
        let (number, console) = (self.made.iter().sum::<u64>() + 1, self.console);
        match self.arguments.format {
            GenerateFormat::Data => console.borrow_mut().buffer.extend_from_slice(text.as_bytes()),
            GenerateFormat::Json => {
                let data = serde_json::Value::from(text.as_str());
                let fields = format!(r#""puzzle":{number},"clues":{clues},"difficulty":"{difficulty}""#);
                append(&mut console.borrow_mut().buffer, format_args!("{{{fields},\"data\":{data}}}\n"));
            }
            GenerateFormat::Svg => match self.draw(puzzle, number) {
                Ok(true) => {}
                undrawn => {
                    self.failure = undrawn.err().map(report);
                    return self.recipe.stop.request();
                }
            },
        }
        self.made[*difficulty as usize] += 1;
        console.borrow_mut().puzzle_done();
        // The next puzzle may be a long time coming.
        console.borrow_mut().flush();
    }

    /// False if a stop came first.
    fn draw(&mut self, puzzle: &Puzzle, number: u64) -> Result<bool, Error> {
        let mut data = Data::text("puzzle.txt", &puzzle.text);
        self.arguments.settings.iter().for_each(|(name, value)| data.set(name, value));
        let mut solver =
            Solver::new(self.program, Options { stop: self.recipe.stop.clone(), ..Options::default() });
        let Some(mut search) = solver.next_puzzle(&mut data, Task::First(1))? else { return Ok(false) };
        let Some(solution) = search.next_solution()? else { return Ok(false) };
        let ([puzzles, answers], caption) =
            (&mut self.sheets, format!("puzzle {number}: {}", puzzle.difficulty));
        puzzles.push(search.puzzle_picture().with_caption(&caption))?;
        answers.push(search.picture(&solution).with_caption(&format!("answer {number}")))?;
        Ok(true)
    }

    fn print_sheets(&mut self) {
        let ([puzzles, answers], mut console) = (&self.sheets, self.console.borrow_mut());
        if puzzles.is_empty() {
            return;
        }
        append(&mut console.buffer, format_args!("{puzzles}"));
        let Some(path) = &self.arguments.answers else {
            return console.remark(&format!(
                "for a sheet of the answers, run again with `--seed {} --answers FILE`",
                self.recipe.seed
            ));
        };
        if let Err(error) = std::fs::write(path, answers.to_string()) {
            self.failure = Some(format!("cannot write {}: {error}", path.display()));
        }
    }

    fn summary(&self) -> String {
        let levels = Difficulty::value_variants().iter().zip(self.made).filter(|&(_, count)| count > 0);
        let levels: Vec<String> = levels.map(|(level, count)| format!("{count} {level}")).collect();
        let total: u64 = self.made.iter().sum();
        let noun = if total == 1 { "puzzle" } else { "puzzles" };
        format!("{total} {noun} from seed {}: {}", self.recipe.seed, levels.join(", "))
    }
}
