//! What stays the same throughout a game: its forms, its questions and the way to a reply.

use fastrand::Rng;

use super::finder::{Finder, MOST_LISTED};
use super::form::{Code, Field, Form};
use super::replies::{Replies, Row};
use super::strategy::{Chooser, Strategy};
use crate::error::{Fallible, Fault};
use crate::eval::{Evaluator, Value};
use crate::lower::{Options, Rules};
use crate::model::{Assignment, Term};
use crate::syntax::Ask;

/// How many random questions are tried where there are too many to list.
const RANDOM_QUESTIONS: usize = 2000;

pub struct Setup<'p> {
    evaluator: Evaluator<'p>,
    ask: &'p Ask,
    pub options: Options,
    pub secret: Form,
    pub question: Form,
    pub reply: Form,
    pub replies: Replies,
    /// Whether every secret can be asked as a question, as it then must be to win.
    pub is_guessing: bool,
    /// In order. Empty if they are too many.
    questions: Vec<Row>,
    assignment: Assignment,
    tallies: Vec<usize>,
}

impl<'p> Setup<'p> {
    /// The evaluator holds the model of the secret.
    pub fn new(mut evaluator: Evaluator<'p>, ask: &'p Ask, options: Options) -> Fallible<Self> {
        let secret = secret_form(&evaluator).map_err(|fault| fault.at(ask.question.span))?;
        let question = evaluator.question(ask)?;
        let reply = evaluator.reply(ask, &question)?;
        let terms = &mut evaluator.model.terms;
        let question =
            Form::of(question, terms, "a question").map_err(|fault| fault.at(ask.question.span))?;
        if question.terms().contains(&Term::FALSE) {
            return Err(Fault::new("this declares no question").at(ask.question.span));
        }
        let at_reply = |fault: Fault| fault.at(ask.reply.span);
        let reply = Form::of(reply, terms, "a reply").map_err(at_reply)?;
        let replies = Replies::new(terms, &secret, &question, &reply).map_err(at_reply)?;
        let mut assignment = Assignment::default();
        let row = |numbers: Vec<i64>| replies.question.row(&numbers, terms, &mut assignment);
        let questions = every_row(&question.fields).into_iter().map(row).collect();
        let (is_guessing, tallies) = (question.covers(&secret), Vec::new());
        Ok(Self {
            evaluator,
            ask,
            options,
            secret,
            question,
            reply,
            replies,
            is_guessing,
            questions,
            assignment,
            tallies,
        })
    }

    pub fn keep_going(&self) -> Fallible<()> {
        if self.options.stop.requested() { Err(Fault::stopped()) } else { Ok(()) }
    }

    /// One seed gives one game, however it is played and whatever was taken back.
    pub fn random(&self, turn: usize) -> Rng {
        Rng::with_seed(self.options.seed.wrapping_add(turn as u64))
    }

    pub fn secret_row(&mut self, numbers: &[i64]) -> Row {
        self.replies.secret.row(numbers, &self.evaluator.model.terms, &mut self.assignment)
    }

    pub fn question_row(&mut self, numbers: &[i64]) -> Row {
        self.replies.question.row(numbers, &self.evaluator.model.terms, &mut self.assignment)
    }

    /// The numbers of the question that names a secret, in a game of guessing.
    pub fn guess(&self, secret: &[i64]) -> Vec<i64> {
        self.question.translate(&self.secret, secret)
    }

    pub fn gets_reply(&mut self, question: &Code, reply: &Code) -> Fallible<Term> {
        self.evaluator.gets_reply(self.ask, &question.value, &reply.value)
    }

    /// The constraints that the secret is this one.
    pub fn is_secret(&mut self, secret: &Code) -> Vec<Term> {
        let fields = self.secret.fields.iter().zip(&secret.numbers);
        fields.map(|(field, &number)| self.evaluator.model.terms.equals(field.term, number)).collect()
    }

    /// A finder of the secrets that meet the model's constraints and these.
    pub fn finder(&mut self, constraints: impl IntoIterator<Item = Term>) -> Finder<'_> {
        let model = &mut self.evaluator.model;
        let mut rules = Rules { objective: None, ..Rules::of(&model.parts) };
        rules.constraints.extend(constraints);
        Finder::new(&mut model.terms, self.secret.terms(), rules, &self.options)
    }

    /// The question to put to these secrets, if any is of use.
    pub fn choose(&mut self, strategy: Strategy, secrets: &[Row], turn: usize) -> Fallible<Option<Row>> {
        let mut random = self.random(turn);
        let guessable = if self.is_guessing { secrets } else { &[] };
        let mut guesses: Vec<Vec<i64>> = guessable.iter().map(|secret| self.guess(secret)).collect();
        guesses.sort_unstable();
        if let [only] = &guesses[..] {
            return Ok(Some(self.question_row(only)));
        }
        let sampled: Vec<Row>;
        let questions = if self.questions.is_empty() {
            let any =
                |_| self.question.fields.iter().map(|field| random_number(field, &mut random)).collect();
            let mut others: Vec<Vec<i64>> = (0..RANDOM_QUESTIONS).map(any).collect();
            others.sort_unstable();
            sampled = guesses.iter().chain(&others).map(|numbers| self.question_row(numbers)).collect();
            sampled.iter().collect()
        } else {
            let is_guess = |row: &&Row| {
                guesses.binary_search_by(|guess| guess[..].cmp(&row[..self.question.fields.len()])).is_ok()
            };
            let (mut first, others): (Vec<&Row>, Vec<&Row>) = self.questions.iter().partition(is_guess);
            first.extend(others);
            first
        };
        let (replies, stop, tallies) = (&self.replies, &self.options.stop, &mut self.tallies);
        let best = Chooser { strategy, replies, stop, random, tallies }.choose(questions, secrets).cloned();
        self.keep_going().map(|()| best)
    }
}

fn secret_form(evaluator: &Evaluator) -> Fallible<Form> {
    let (model, mut values) = (&evaluator.model, Vec::new());
    for (value, span) in evaluator.secrets() {
        Form::of(value.clone(), &model.terms, "a secret").map_err(|fault| fault.at(span))?;
        values.extend((!value.is_constant()).then_some(value));
    }
    let declared = model.parts.iter().flat_map(|part| &part.variables).filter(|variable| !variable.helper);
    let whole = if values.len() == 1 { values.remove(0) } else { Value::tuple(values.into()) };
    match Form::of(whole, &model.terms, "a secret")? {
        form if form.terms().contains(&Term::FALSE) => {
            Err(Fault::new("this game has no secret").help("the secret is what `var` declares"))
        }
        form if form.fields.len() != declared.count() => {
            Err(Fault::new("a game's secret is declared at the top level")
                .help("move each `var` out of its braces, or make it a `helper`"))
        }
        form => Ok(form),
    }
}

/// Each way to fill the fields, in order, unless there are too many.
fn every_row(fields: &[Field]) -> Vec<Vec<i64>> {
    let count = fields.iter().fold(1u64, |count, field| count.saturating_mul(field.numbers.size()));
    if count > MOST_LISTED as u64 {
        return Vec::new();
    }
    fields.iter().fold(vec![Vec::new()], |rows, field| {
        let longer = |row: Vec<i64>| field.numbers.values().map(move |number| [&row[..], &[number]].concat());
        rows.into_iter().flat_map(longer).collect()
    })
}

fn random_number(field: &Field, random: &mut Rng) -> i64 {
    random.choice(field.numbers.pieces()).map_or(0, |&[low, high]| random.i64(low..=high))
}
