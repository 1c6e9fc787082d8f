//! `btsolve generate`: prints new puzzles for a model.

use std::path::PathBuf;
use std::time::Duration;

use btsolve::{Difficulty, Ending, Error, Generator, Program, Puzzle, Recipe, Stop, Symmetry};
use clap::{Args, ValueEnum, value_parser};

use super::arguments::{seconds, setting};
use super::console::SharedConsole;
use super::tally::Exit;
use super::{append, input, report};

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
    let mut run = Run { arguments, recipe, console, made: [0; 3] };
    let result = run.generate();
    let mut console = console.borrow_mut();
    if let Some(exit) = console.close() {
        return exit;
    }
    if run.made != [0; 3] {
        console.remark(&run.summary());
    }
    let (message, exit) = match result {
        Ok(exit) if exit != Exit::Stopped => return exit,
        Err(error) if !stop.requested() => (report(error), Exit::BadInput),
        _ => ("stopped".into(), Exit::Stopped),
    };
    console.remark(&message);
    exit
}

struct Run<'a> {
    arguments: &'a GenerateArguments,
    recipe: Recipe,
    console: &'a SharedConsole,
    /// By difficulty.
    made: [u64; 3],
}

impl Run<'_> {
    fn generate(&mut self) -> Result<Exit, Error> {
        let GenerateArguments { model, data: path, settings, size, .. } = self.arguments;
        let program = Program::load(model)?;
        let mut data = input::all_data(path.as_slice(), settings, self.console, &self.recipe.stop);
        if path.is_none() {
            return self.make(&Generator::empty(&program, *size, &mut data)?, "");
        }
        let (mut exit, mut drafts) = (Exit::Solved, 0);
        while exit != Exit::Stopped
            && let Some(generator) = Generator::draft(&program, &mut data)?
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

    fn print(&mut self, Puzzle { text, clues, difficulty, .. }: &Puzzle) {
        self.made[*difficulty as usize] += 1;
        let (mut console, number) = (self.console.borrow_mut(), self.made.iter().sum::<u64>());
        match self.arguments.format {
            GenerateFormat::Data => console.buffer.extend_from_slice(text.as_bytes()),
            GenerateFormat::Json => {
                let data = serde_json::Value::from(text.as_str());
                let fields = format_args!(
                    r#""puzzle":{number},"clues":{clues},"difficulty":"{difficulty}","data":{data}"#
                );
                append(&mut console.buffer, format_args!("{{{fields}}}\n"));
            }
        }
        console.puzzle_done();
        // The next puzzle may be a long time coming.
        console.flush();
    }

    fn summary(&self) -> String {
        let levels = Difficulty::value_variants().iter().zip(self.made).filter(|&(_, count)| count > 0);
        let levels: Vec<String> = levels.map(|(level, count)| format!("{count} {level}")).collect();
        let total: u64 = self.made.iter().sum();
        let noun = if total == 1 { "puzzle" } else { "puzzles" };
        format!("{total} {noun} from seed {}: {}", self.recipe.seed, levels.join(", "))
    }
}
