//! `btsolve generate`: prints new puzzles for a model.

mod sheets;

use std::path::PathBuf;
use std::time::Duration;

use btsolve::{Difficulty, Ending, Error, Generator, Program, Puzzle, Recipe, Stop, Symmetry};
use clap::{Args, ValueEnum, value_parser};

use super::console::SharedConsole;
use super::exit::{Exit, Halt};
use super::flags::{seconds, setting};
use super::{append, input};
use sheets::Sheets;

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

fn size(text: &str) -> Result<(usize, usize), &'static str> {
    let (rows, columns) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |digits: &str| digits.trim().parse().ok().filter(|&side| side > 0);
    side(rows).zip(side(columns)).ok_or("write it as ROWSxCOLUMNS, such as 9x9")
}

pub fn run(arguments: &GenerateArguments, console: &SharedConsole, stop: &Stop) -> Result<Exit, Halt> {
    sheets::check(arguments).map_err(Halt::Refused)?;
    let program = Program::load(&arguments.model).map_err(Halt::Failed)?;
    let mut recipe = Recipe::default();
    (recipe.count, recipe.symmetry, recipe.solvable_by) =
        (arguments.count, arguments.symmetry, arguments.solvable_by);
    recipe.seed = arguments.seed.unwrap_or_else(|| fastrand::u32(..).into());
    (recipe.threads, recipe.stop) = (arguments.threads.unwrap_or(0) as usize, stop.clone());
    let sheets = Sheets::new(&program, arguments, stop);
    let mut run = Run { arguments, program: &program, recipe, console, made: [0; 3], sheets, failure: None };
    let generated = run.generate();
    let mut console = console.borrow_mut();
    let printed = run.sheets.print(run.recipe.seed, &mut console);
    if run.made != [0; 3] {
        console.sum_up(&run.summary());
    }
    printed.map_err(Halt::Refused)?;
    match (run.failure, generated) {
        (Some(error), _) => Err(Halt::Failed(error)),
        (_, Ok(exit)) if exit != Exit::Stopped => Ok(exit),
        (_, generated) => Halt::unless_stopped(generated, stop),
    }
}

struct Run<'a> {
    arguments: &'a GenerateArguments,
    program: &'a Program,
    recipe: Recipe,
    console: &'a SharedConsole,
    /// By difficulty.
    made: [u64; 3],
    sheets: Sheets<'a>,
    /// Why a puzzle could not be drawn.
    failure: Option<Error>,
}

impl Run<'_> {
    fn generate(&mut self) -> Result<Exit, Error> {
        let GenerateArguments { data: path, settings, size, .. } = self.arguments;
        let stop = &self.recipe.stop;
        let mut data = input::joined(input::files(path.as_slice(), self.console, stop), settings, stop);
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
            GenerateFormat::Svg => match self.sheets.draw(puzzle, number) {
                Ok(true) => {}
                undrawn => {
                    self.failure = undrawn.err();
                    return self.recipe.stop.request();
                }
            },
        }
        self.made[*difficulty as usize] += 1;
        console.borrow_mut().puzzle_done();
        // The next puzzle may be a long time coming.
        console.borrow_mut().flush();
    }

    fn summary(&self) -> String {
        let levels = Difficulty::value_variants().iter().zip(self.made).filter(|&(_, count)| count > 0);
        let levels: Vec<String> = levels.map(|(level, count)| format!("{count} {level}")).collect();
        let total: u64 = self.made.iter().sum();
        let noun = if total == 1 { "puzzle" } else { "puzzles" };
        format!("{total} {noun} from seed {}: {}", self.recipe.seed, levels.join(", "))
    }
}
