//! Guessing games: a model's `var`s are a secret, and its `ask` says how to find that out.

mod finder;
mod form;
mod replies;
mod setup;
mod strategy;

use std::collections::BTreeMap;

use crate::data::Data;
use crate::error::{Error, Fallible, Fault};
use crate::eval::Evaluator;
use crate::lower::Options;
use crate::model::Term;
use crate::program::Program;
use crate::solver::evaluate;
use finder::MOST_LISTED;
pub use form::Code;
use replies::Row;
use setup::Setup;
pub use strategy::Strategy;

/// With this many secrets in a sample, no others are wanted.
const FAIR_SAMPLE: usize = 100;

/// How many secrets fit the replies so far.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Remaining {
    /// All were listed.
    Exactly(usize),
    /// An estimate from a sample.
    About(f64),
}

/// What became of a reply. The game moves on only if it was accepted.
#[derive(Clone, Debug, PartialEq)]
pub enum Verdict {
    /// Some secret gives it, and all the earlier replies too.
    Accepted,
    /// No secret gives it to that question.
    Impossible,
    /// No secret gives both it and the replies of these turns, counted from 1.
    Contradicts(Vec<usize>),
}

/// One game, from the side of the player who asks.
///
/// ```
/// use btsolve::{Data, Game, Options, Program, Strategy};
///
/// let program = Program::parse("halves.bt", "var x in 1..64  ask k in 1..63 => x <= k")?;
/// let mut game = Game::new(&program, &mut Data::default(), Options::default())?;
/// let secret = game.read_secret("37")?;
/// while let Some(question) = game.suggest(Strategy::WorstCase)? {
///     game.put_to(&secret, &question)?;
/// }
/// assert_eq!((game.found(), game.turns()), (Some(secret), 6));
/// # Ok::<(), btsolve::Error>(())
/// ```
pub struct Game<'p> {
    program: &'p Program,
    setup: Setup<'p>,
    start: Position,
    turns: Vec<Turn>,
}

struct Turn {
    question: Code,
    /// That the secret gives the reply that it got.
    constraint: Term,
    after: Position,
}

struct Position {
    /// All of them or a sample, in order.
    secrets: Vec<Row>,
    remaining: Remaining,
}

impl Position {
    fn exactly(secrets: Vec<Row>) -> Self {
        Self { remaining: Remaining::Exactly(secrets.len()), secrets }
    }

    /// How many secrets `kept` of these stand for. Even none of a sample may stand for a few.
    fn share(&self, kept: usize) -> f64 {
        match self.remaining {
            Remaining::Exactly(_) => kept as f64,
            Remaining::About(count) => count * (kept as f64 + 0.5) / (self.secrets.len() as f64 + 1.0),
        }
    }

    fn is_listed(&self) -> bool {
        matches!(self.remaining, Remaining::Exactly(_))
    }
}

impl<'p> Game<'p> {
    /// A game that starts from the one puzzle in `data`. After a stop, its methods give errors.
    pub fn new(program: &'p Program, data: &mut Data, options: Options) -> Result<Self, Error> {
        let Some(ask) = &program.tree.ask else {
            return Err(Error::new("this model has no `ask`, so there is no game to play")
                .with_help("declare the questions and their replies, as in `ask k in 1..9 => x <= k`"));
        };
        let report = |fault: Fault| fault.report(&program.tree.sources);
        let mut evaluator = Evaluator::new(&program.tree, options.stop.clone());
        if !(data.begin_puzzle()? && evaluate(&mut evaluator, program, data)?) {
            return Err(report(Fault::stopped()));
        } else if data.begin_puzzle()? {
            return Err(Error::new("a game starts from one puzzle, but the data has more"));
        }
        let setup = Setup::new(evaluator, ask, options).map_err(report)?;
        let mut game = Self { program, setup, start: Position::exactly(Vec::new()), turns: Vec::new() };
        game.start = game.search(&[], Vec::new(), None).map_err(report)?;
        Ok(game)
    }

    fn report<T>(&self, result: Fallible<T>) -> Result<T, Error> {
        result.map_err(|fault| fault.report(&self.program.tree.sources))
    }

    fn position(&self) -> &Position {
        self.turns.last().map_or(&self.start, |turn| &turn.after)
    }

    /// How many replies have been accepted, and not taken back.
    pub fn turns(&self) -> usize {
        self.turns.len()
    }

    /// How many secrets fit them.
    pub fn remaining(&self) -> Remaining {
        self.position().remaining
    }

    /// The secret, once it is the only one left and, if it can be asked as a question, has been.
    pub fn found(&self) -> Option<Code> {
        let (position, last) = (self.position(), self.turns.last().map(|turn| &turn.question.numbers[..]));
        let secret = position.secrets.first().filter(|_| position.remaining == Remaining::Exactly(1))?;
        self.ends_on(secret, last).then(|| self.setup.secret.code(secret))
    }

    /// Whether the game is over if only this secret is left after this question.
    fn ends_on(&self, secret: &[i64], question: Option<&[i64]>) -> bool {
        !self.setup.is_guessing || question.is_some_and(|asked| asked.starts_with(&self.setup.guess(secret)))
    }

    /// The question to ask next. `None` if the secret is found, or no question can tell more.
    pub fn suggest(&mut self, strategy: Strategy) -> Result<Option<Code>, Error> {
        if self.found().is_some() {
            return Ok(None);
        }
        let best = self.setup.choose(strategy, &self.position().secrets.clone(), self.turns());
        Ok(self.report(best)?.map(|row| self.setup.question.code(&row)))
    }

    /// Reads a question as a person types it.
    pub fn read_question(&self, text: &str) -> Result<Code, Error> {
        self.setup.question.read(text)
    }

    /// Reads a reply as a person types it.
    pub fn read_reply(&self, text: &str) -> Result<Code, Error> {
        self.setup.reply.read(text)
    }

    /// Reads a secret as a person types it, and checks it against the model's rules.
    pub fn read_secret(&mut self, text: &str) -> Result<Code, Error> {
        let secret = self.setup.secret.read(text)?;
        let constraints = self.setup.is_secret(&secret);
        if self.setup.finder(constraints).insist(1).is_complete {
            return Err(Error::new(format!("{secret} breaks the model's rules, or does not fit its data")));
        }
        Ok(secret)
    }

    /// One of the secrets that remain, as `seed` picks it.
    pub fn random_secret(&self, seed: u64) -> Option<Code> {
        let row = fastrand::Rng::with_seed(seed).choice(&self.position().secrets)?;
        Some(self.setup.secret.code(row))
    }

    /// Records and gives the reply of a secret, which must be one of those that remain.
    pub fn put_to(&mut self, secret: &Code, question: &Code) -> Result<Code, Error> {
        let rows = (self.setup.secret_row(&secret.numbers), self.setup.question_row(&question.numbers));
        let key = self.setup.replies.of(&[rows.0]).keys(&rows.1)[0];
        let reply = self.setup.reply.code(&self.setup.replies.numbers(key));
        match self.record(question, &reply)? {
            Verdict::Accepted => Ok(reply),
            _ => Err(Error::new(format!("{secret} does not fit the replies so far"))),
        }
    }

    /// Keeps only the secrets that give `reply` to `question`, unless there are none.
    pub fn record(&mut self, question: &Code, reply: &Code) -> Result<Verdict, Error> {
        let verdict = self.try_record(question, reply);
        self.report(verdict)
    }

    fn try_record(&mut self, question: &Code, reply: &Code) -> Fallible<Verdict> {
        let constraint = self.setup.gets_reply(question, reply)?;
        let row = self.setup.question_row(&question.numbers);
        let mut parts = self.split(&self.position().secrets, &row);
        let kept = parts.remove(&self.setup.replies.key(&reply.numbers)).unwrap_or_default();
        let after = if self.position().is_listed() {
            Position::exactly(kept)
        } else {
            let earlier = self.turns.iter().map(|turn| turn.constraint);
            self.search(&earlier.chain([constraint]).collect::<Vec<_>>(), kept, Some(&row))?
        };
        if after.secrets.is_empty() {
            return self.blame(constraint);
        }
        self.turns.push(Turn { question: question.clone(), constraint, after });
        Ok(Verdict::Accepted)
    }

    /// Takes the last reply back, and gives its question.
    pub fn undo(&mut self) -> Option<Code> {
        self.turns.pop().map(|turn| turn.question)
    }

    /// The secrets by the key of their reply.
    fn split(&self, secrets: &[Row], question: &Row) -> BTreeMap<i64, Vec<Row>> {
        let mut parts = BTreeMap::<_, Vec<Row>>::new();
        for (&key, secret) in self.setup.replies.of(secrets).keys(question).iter().zip(secrets) {
            parts.entry(key).or_default().push(secret.clone());
        }
        parts
    }

    /// Asks the solver for the secrets under some constraints, to add to the `secrets` that are known.
    fn search(
        &mut self,
        constraints: &[Term],
        mut secrets: Vec<Row>,
        asked: Option<&[i64]>,
    ) -> Fallible<Position> {
        let mut random = self.setup.random(constraints.len());
        let mut finder = self.setup.finder(constraints.iter().copied());
        let mut listing = finder.list(MOST_LISTED + 1);
        let mut estimate = listing.secrets.len() as f64;
        if !listing.is_complete {
            let (sample, count) = finder.sample(&mut random);
            // The first secrets of a list are much alike, so they only make up for a poor sample.
            listing.secrets =
                random.choose_multiple(listing.secrets, FAIR_SAMPLE.saturating_sub(sample.len()));
            listing.secrets.extend(sample);
            estimate = estimate.max(count.unwrap_or_else(|| self.position().share(secrets.len())));
        }
        loop {
            self.setup.keep_going()?;
            secrets.extend(listing.secrets.iter().map(|secret| self.setup.secret_row(secret)));
            secrets.sort_unstable();
            secrets.dedup();
            match &secrets[..] {
                _ if listing.is_complete => return Ok(Position::exactly(secrets)),
                [] => {}
                // Guessing a secret is far less work than proving that there is no other.
                [only] if self.ends_on(only, asked) => {}
                _ => {
                    let remaining = Remaining::About(estimate.max(secrets.len() as f64));
                    return Ok(Position { secrets, remaining });
                }
            }
            listing = self.setup.finder(constraints.iter().copied()).insist(secrets.len() + 1);
        }
    }

    /// Drops each earlier turn that the contradiction can do without.
    fn blame(&mut self, constraint: Term) -> Fallible<Verdict> {
        let mut blamed: Vec<usize> = (1..=self.turns()).collect();
        for dropped in (1..=self.turns()).rev() {
            let others: Vec<usize> = blamed.iter().copied().filter(|&turn| turn != dropped).collect();
            let constraints = others.iter().map(|turn| self.turns[turn - 1].constraint).chain([constraint]);
            if self.setup.finder(constraints).list(1).is_complete {
                blamed = others;
            }
        }
        self.setup.keep_going()?;
        Ok(if blamed.is_empty() { Verdict::Impossible } else { Verdict::Contradicts(blamed) })
    }

    /// Plays on against each secret that remains, and tells `finished` how many turns that game had.
    pub fn play_all(&mut self, strategy: Strategy, mut finished: impl FnMut(usize)) -> Result<(), Error> {
        if !self.position().is_listed() {
            return Err(Error::new("there are too many secrets to play against every one")
                .with_help(format!("the limit is {MOST_LISTED}, and less where they are hard to find")));
        }
        let last = self.turns.last().map(|turn| Row::from(&turn.question.numbers[..]));
        let mut waiting = vec![(self.position().secrets.clone(), last, self.turns())];
        while let Some((secrets, asked, turns)) = waiting.pop() {
            match &secrets[..] {
                [] => {}
                [only] if self.ends_on(only, asked.as_deref()) => finished(turns),
                _ => {
                    let best = self.setup.choose(strategy, &secrets, turns);
                    let Some(question) = self.report(best)? else {
                        let [a, b] = [0, 1].map(|at| self.setup.secret.code(&secrets[at]));
                        return Err(Error::new(format!("no question was found that tells {a} from {b}")));
                    };
                    let parts = self.split(&secrets, &question).into_values();
                    waiting.extend(parts.map(|part| (part, Some(question.clone()), turns + 1)));
                }
            }
        }
        Ok(())
    }
}
