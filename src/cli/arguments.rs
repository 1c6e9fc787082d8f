//! The commands, and the flags for solving.

use std::path::PathBuf;
use std::time::Duration;

use btsolve::{Options, Order, Prune, Shard, Stop, Task};
use clap::{Args, Parser, Subcommand, ValueEnum, value_parser};

use super::flags::{seconds, setting};

const EXAMPLES: &str = "\
Examples:
  btsolve sudoku puzzle.txt           Solve with a shipped model
  btsolve sudoku many.csv --unique    Check that each puzzle has one solution
  btsolve queens -D n=12 --count      Set an input, and count the solutions
  btsolve rules.bt data.json          Solve with a model of your own
  btsolve generate sudoku             Make a puzzle with one solution
  btsolve models                      List the shipped models
  btsolve models nonogram             Print one, with its data format
  btsolve play mastermind             Have it guess your code";

const LAYOUT: &str = "{about}\n\n{before-help}{usage-heading} {usage}\n\n{all-args}{after-help}";

const EPILOGUE: &str = "\
Exit codes:
  0  every puzzle was solved
  1  a puzzle has no solution, or several under --unique
  2  a bad model, data file or command line
  3  the time limit or Ctrl-C stopped the search";

/// Solves puzzles from their rules.
#[derive(Parser)]
#[command(name = "btsolve", version, arg_required_else_help = true, after_help = EPILOGUE)]
#[command(before_help = EXAMPLES, help_template = LAYOUT)]
#[command(
    args_conflicts_with_subcommands = true,
    subcommand_negates_reqs = true,
    disable_help_subcommand = true
)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub solve: Option<Arguments>,
}

/// Each has its flags and its `run` in a file of its own.
#[derive(Subcommand)]
#[command(defer = true)]
pub enum Command {
    /// Make new puzzles, each with one solution and no clue to spare
    Generate(super::generate::GenerateArguments),
    /// Play the guessing game that a model's `ask` declares
    ///
    /// You keep the secret, unless a flag says otherwise.
    Play(super::play::PlayArguments),
    /// Compare the nodes, failures and time of each pruning level
    Compare(super::compare::CompareArguments),
    /// Say why a puzzle has no solution, or what its solutions share
    Why(super::explain::WhyArguments),
    /// Give the easiest next deduction, with the rules that it follows from
    Hint(super::explain::HintArguments),
    /// List the shipped models, or print one
    Models(super::models::ModelsArguments),
    /// Print a script that completes commands in a shell
    Completions(super::manual::CompletionsArguments),
    /// Print the manual page, or write all the pages to a folder
    Man(super::manual::ManArguments),
}

#[derive(Args)]
pub struct Arguments {
    /// The rules: a .bt file, or the name of a shipped model
    pub model: PathBuf,
    /// Files of puzzles, or - for standard input [default: the model's example]
    pub data: Vec<PathBuf>,
    /// Set a `given` for every puzzle
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = setting)]
    pub settings: Vec<(String, String)>,

    /// Check that there is exactly one solution
    #[arg(long, group = "task")]
    unique: bool,
    /// Count the solutions without printing them
    #[arg(long, group = "task")]
    count: bool,
    /// Print every solution
    #[arg(long, group = "task")]
    all: bool,
    /// Print up to K solutions [default: 1]
    #[arg(short = 'n', value_name = "K", group = "task", value_parser = value_parser!(u64).range(1..))]
    first: Option<u64>,

    /// How much reasoning to do between guesses
    #[arg(long, value_name = "LEVEL", default_value = "auto")]
    prune: Prune,
    /// Which variable to guess next
    #[arg(long, default_value = "auto")]
    order: Order,
    /// How to print the results
    #[arg(long, default_value = "text")]
    pub format: Format,
    /// Report nodes, failures and times for each puzzle
    #[arg(long)]
    pub stats: bool,
    /// Draw the search tree of the first puzzle, as a page (.html) or for Graphviz (.dot)
    #[arg(long, value_name = "FILE", value_parser = super::tree::file)]
    pub tree: Option<(PathBuf, btsolve::TreeFormat)>,
    /// Cut the tree after this many nodes
    #[arg(long, value_name = "N", requires = "tree", default_value_t = 2000)]
    #[arg(value_parser = value_parser!(u32).range(1..=20_000))]
    pub tree_nodes: u32,
    /// The most threads to use [default: one for each core, or 1 with --seed]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    threads: Option<u32>,
    /// Do only share K of N: of the puzzles, or of a single puzzle's --count or --all
    #[arg(long, value_name = "K/N", value_parser = shard, conflicts_with = "tree")]
    pub shard: Option<Shard>,
    /// Stop the whole run after this long, and print what was found
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// The seed of the search's random choices [default: 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    /// Drawn for people to read
    Text,
    /// JSON Lines, for scripts
    Json,
    /// Each answer in the layout of its input
    Data,
    /// One picture, to print
    Svg,
}

impl Arguments {
    pub fn task(&self) -> Task {
        match self {
            Self { unique: true, .. } => Task::Unique,
            Self { count: true, .. } => Task::Count,
            Self { all: true, .. } => Task::All,
            Self { first, .. } => Task::First(first.unwrap_or(1)),
        }
    }

    pub fn options(&self, stop: Stop) -> Options {
        Options { prune: self.prune, order: self.order, seed: self.seed.unwrap_or(0), stop }
    }

    /// Whoever names a seed wants the same output every time, which takes a single thread.
    pub fn threads(&self) -> usize {
        match self.threads.or(self.seed.map(|_| 1)) {
            Some(1) => 1,
            most => std::thread::available_parallelism()
                .map_or(1, usize::from)
                .min(most.unwrap_or(u32::MAX) as usize),
        }
    }
}

fn shard(text: &str) -> Result<Shard, &'static str> {
    let number = |part: &str| part.trim().parse().ok();
    let shard = text.split_once('/').and_then(|(share, count)| Shard::new(number(share)?, number(count)?));
    shard.ok_or("write it as K/N with K from 1 to N, such as 2/7")
}
