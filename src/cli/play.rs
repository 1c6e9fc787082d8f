//! `btsolve play`: a guessing game against a person, a given secret or every secret.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, IsTerminal};
use std::path::{Path, PathBuf};
use std::time::Duration;

use btsolve::{Code, Error, Game, Options, Program, Remaining, Stop, Strategy, Verdict};
use clap::Args;
use indicatif::HumanCount;

use super::console::SharedConsole;
use super::exit::{Exit, Halt};
use super::flags::{TextOrJson, seconds, setting};
use super::{append, input};

#[derive(Args)]
#[command(arg_required_else_help = true)]
pub struct PlayArguments {
    /// The rules, with an `ask`: a .bt file, or the name of a shipped model
    model: PathBuf,
    /// The position to start from [default: the model's defaults]
    data: Option<PathBuf>,
    /// Set a `given`
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = setting)]
    settings: Vec<(String, String)>,

    /// Play against this secret, and print the game
    #[arg(long, group = "keeper", allow_negative_numbers = true)]
    secret: Option<String>,
    /// Keep a secret, and let you guess
    #[arg(long, group = "keeper")]
    host: bool,
    /// Play against each secret, and print how long the games were
    #[arg(long, group = "keeper")]
    every_secret: bool,

    /// What makes a guess good
    #[arg(long, default_value = "worst-case")]
    strategy: Strategy,
    /// How to print the game
    #[arg(long, default_value = "text")]
    format: TextOrJson,
    /// Stop the whole run after this long
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub time_limit: Option<Duration>,
    /// The seed of the samples, and of the secret under --host [default: 0, and a new secret each time]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

pub fn run(arguments: &PlayArguments, console: &SharedConsole, stop: &Stop) -> Result<Exit, Halt> {
    let played = Program::load(&arguments.model).and_then(|program| {
        let mut data =
            input::joined(input::files(arguments.data.as_slice(), console, stop), &arguments.settings, stop);
        let options = Options { seed: arguments.seed.unwrap_or(0), stop: stop.clone(), ..Options::default() };
        Table {
            game: Game::new(&program, &mut data, options)?,
            strategy: arguments.strategy,
            is_json: arguments.format == TextOrJson::Json,
            typed: BufReader::new(input::Stream::new(Path::new("-"), console, stop)),
            console,
        }
        .play(arguments)
    });
    match Halt::unless_stopped(played, stop)? {
        Exit::Stopped => Err(Halt::Stopped("the game was left unfinished")),
        exit => Ok(exit),
    }
}

struct Table<'t> {
    game: Game<'t>,
    strategy: Strategy,
    is_json: bool,
    typed: BufReader<input::Stream>,
    console: &'t SharedConsole,
}

/// What a person answers to a prompt.
enum Typed {
    Code(Code),
    Undo,
    Quit,
}

impl<'t> Table<'t> {
    fn play(&mut self, arguments: &PlayArguments) -> Result<Exit, Error> {
        let secret = match &arguments.secret {
            Some(text) => Some(self.game.read_secret(text)?),
            None => None,
        };
        let Some(hosted) = self.game.random_secret(arguments.seed.unwrap_or_else(|| fastrand::u64(..)))
        else {
            self.say("no secret fits the model and its data", r#"{"status":"unsolvable"}"#);
            return Ok(Exit::Unsolved);
        };
        if arguments.every_secret {
            return self.play_all();
        }
        let (text, json) = self.remaining();
        self.say(&format!("possible secrets: {text}"), &format!("{{{json}}}"));
        loop {
            if let Some(found) = self.game.found() {
                let turns = self.game.turns();
                self.say(
                    &format!("the secret is {found}, found in {}", guesses(turns)),
                    &format!(r#"{{"status":"solved","secret":{},"guesses":{turns}}}"#, found.to_json()),
                );
                return Ok(Exit::Solved);
            }
            let ending = if arguments.host { self.answer(&hosted)? } else { self.ask(secret.as_ref())? };
            if let Some(exit) = ending {
                return Ok(exit);
            }
        }
    }

    /// One turn in which the person guesses.
    fn answer(&mut self, secret: &Code) -> Result<Option<Exit>, Error> {
        match self.prompt(&format!("guess {}", self.game.turns() + 1), Game::read_question) {
            Typed::Code(question) => self.put_to(secret, &question)?,
            Typed::Undo => self.undo(),
            Typed::Quit => {
                let json = format!(r#"{{"status":"unknown","secret":{}}}"#, secret.to_json());
                self.say(&format!("the secret was {secret}"), &json);
                return Ok(Some(Exit::Stopped));
            }
        }
        Ok(None)
    }

    /// One turn in which the strategy guesses, and the secret or else the person replies.
    fn ask(&mut self, secret: Option<&Code>) -> Result<Option<Exit>, Error> {
        let Some(question) = self.game.suggest(self.strategy)? else {
            self.say("no question was found that tells these secrets apart", r#"{"status":"multiple"}"#);
            return Ok(Some(Exit::Unsolved));
        };
        if let Some(secret) = secret {
            return self.put_to(secret, &question).map(|()| None);
        }
        let turn = self.game.turns() + 1;
        let json = format!(r#"{{"turn":{turn},"guess":{}}}"#, question.to_json());
        self.say(&format!("guess {turn}: {question}"), &json);
        loop {
            let reply = match self.prompt("reply", Game::read_reply) {
                Typed::Code(reply) => reply,
                Typed::Undo => break self.undo(),
                Typed::Quit => return Ok(Some(Exit::Stopped)),
            };
            let verdict = self.game.record(&question, &reply)?;
            self.complain(&match verdict {
                Verdict::Accepted => {
                    let (text, json) = self.remaining();
                    break self
                        .say(&format!("secrets left: {text}"), &turn_json(turn, &question, &reply, &json));
                }
                Verdict::Impossible => format!("no secret replies {reply} to {question}"),
                Verdict::Contradicts(turns) => {
                    let turns: Vec<String> = turns.iter().map(|turn| format!("guess {turn}")).collect();
                    format!("{reply} contradicts what you replied to {}", turns.join(" and "))
                }
            });
        }
        Ok(None)
    }

    fn put_to(&mut self, secret: &Code, question: &Code) -> Result<(), Error> {
        let reply = self.game.put_to(secret, question)?;
        let (turn, (text, json)) = (self.game.turns(), self.remaining());
        self.say(
            &format!("guess {turn}: {question}   reply: {reply}   secrets left: {text}"),
            &turn_json(turn, question, &reply, &json),
        );
        Ok(())
    }

    fn undo(&mut self) {
        let turn = self.game.turns();
        match self.game.undo() {
            Some(_) => self.say(&format!("took back turn {turn}"), &format!(r#"{{"undone":{turn}}}"#)),
            None => self.console.borrow_mut().remark("there is nothing to take back"),
        }
    }

    fn play_all(&mut self) -> Result<Exit, Error> {
        let mut lengths = BTreeMap::<usize, usize>::new();
        self.game.play_all(self.strategy, |turns| {
            *lengths.entry(turns).or_default() += 1;
            self.console.borrow_mut().puzzle_done();
        })?;
        let (mut games, mut total, mut worst) = (0, 0, 0);
        for (turns, count) in lengths {
            let json = format!(r#"{{"guesses":{turns},"games":{count}}}"#);
            self.say(&format!("{:<10} {count:>6}", guesses(turns)), &json);
            (games, total, worst) = (games + count, total + turns * count, turns);
        }
        let mean = total as f64 / games as f64;
        self.say(
            &format!("games: {games}, guesses: {total}, average: {mean:.3}, worst: {worst}"),
            &format!(r#"{{"games":{games},"total":{total},"worst":{worst}}}"#),
        );
        Ok(Exit::Solved)
    }

    /// Reads lines until one makes sense.
    fn prompt(&mut self, label: &str, read: fn(&Game<'t>, &str) -> Result<Code, Error>) -> Typed {
        loop {
            if io::stdin().is_terminal() {
                self.console.borrow_mut().prompt(label);
            }
            let mut line = Vec::new();
            if !matches!(self.typed.read_until(b'\n', &mut line), Ok(1..)) {
                return Typed::Quit;
            }
            let line = String::from_utf8_lossy(&line);
            match (read(&self.game, &line), line.trim().to_lowercase().as_str()) {
                // Where a command is also a word of the game, the game comes first.
                (Ok(code), _) => return Typed::Code(code),
                (_, "undo") => return Typed::Undo,
                (_, "quit") => return Typed::Quit,
                (_, "") => {}
                (Err(error), _) => self.complain(&error.to_string()),
            }
        }
    }

    fn complain(&self, problem: &str) {
        self.console.borrow_mut().remark(&format!("{problem}; try again, or type undo or quit"));
    }

    /// As text, and as fields of a JSON object.
    fn remaining(&self) -> (String, String) {
        match self.game.remaining() {
            Remaining::Exactly(count) => {
                (HumanCount(count as u64).to_string(), format!(r#""remaining":{count},"exact":true"#))
            }
            Remaining::About(count) => {
                let rough = format!("{:.1e}", count.min(1e308));
                let text = match rough.parse::<f64>() {
                    Ok(count) if count < 1e15 => HumanCount(count.round() as u64).to_string(),
                    _ => rough.clone(),
                };
                (format!("about {text}"), format!(r#""remaining":{rough},"exact":false"#))
            }
        }
    }

    fn say(&self, text: &str, json: &str) {
        let mut console = self.console.borrow_mut();
        append(&mut console.buffer, format_args!("{}\n", if self.is_json { json } else { text }));
        console.settle();
    }
}

fn guesses(count: usize) -> String {
    format!("{count} {}", if count == 1 { "guess" } else { "guesses" })
}

fn turn_json(turn: usize, question: &Code, reply: &Code, remaining: &str) -> String {
    format!(r#"{{"turn":{turn},"guess":{},"reply":{},{remaining}}}"#, question.to_json(), reply.to_json())
}
