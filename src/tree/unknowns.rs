//! All the variables of a search, what is left of each in one state of it, and what a move says of them.

use std::fmt::{self, Display};
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::shortened;
use super::unknown::{LONGEST_NAME, Spelling, Unknown};
use crate::engine::{Lit, State};
use crate::eval::{Evaluator, Keys, Value};
use crate::lower::{Problem, Subject, clued_domains};
use crate::model::{self, Intervals, Term, Terms};
use crate::propagators::Input;
use crate::render::label;
use crate::render::svg::Spot;

/// What a move says: `answer[1,2]` and `= 4`.
pub struct Label {
    /// Empty if the rest stands alone.
    pub name: String,
    pub rest: String,
}

impl Label {
    pub fn words(words: &str) -> Self {
        Self { name: String::new(), rest: words.into() }
    }
}

impl Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.name, if self.name.is_empty() { "" } else { " " }, self.rest)
    }
}

pub struct Unknowns {
    pub all: Vec<Unknown>,
    by_term: FxHashMap<Term, usize>,
    by_word: FxHashMap<usize, Vec<usize>>,
    clued: FxHashMap<Term, Intervals>,
    words: Vec<u64>,
    /// The words before any search.
    first_words: Vec<u64>,
}

/// A name, a spelling and a home.
type Description = (String, Spelling, Option<Spot>);

fn spot_of(key: &Value) -> Option<Spot> {
    key.as_cell().map(Spot::Cell).or_else(|| key.as_link().map(|[from, to]| Spot::Link(from, to)))
}

/// Of the variables through which rules see a walk.
fn describe_parts(walk: &model::Walk, name: &str, vertices: &Rc<Keys>) -> Vec<(Term, Description)> {
    let vertex = |name: String| (name, Spelling::Options(vertices.clone()), None);
    let visits = |at: &Value| (format!("visits to {}", label(at)), Spelling::Number, spot_of(at));
    let mut parts =
        vec![(walk.first, vertex(format!("first({name})"))), (walk.last, vertex(format!("last({name})")))];
    parts.extend(walk.visits.iter().copied().zip(vertices.values.iter().map(visits)));
    parts.extend(walk.positions.iter().map(|(at, &term)| (term, vertex(format!("{name}[{}]", at + 1)))));
    parts.extend(walk.uses.iter().map(|(&at, &term)| (term, describe_move(walk.moves[at], vertices))));
    parts
}

fn describe_move(ends: [u32; 2], vertices: &Keys) -> Description {
    let [from, to] = ends.map(|end| &vertices.values[end as usize]);
    let home = from.as_cell().zip(to.as_cell()).map(|(from, to)| Spot::Link(from, to));
    (format!("steps {}–{}", label(from), label(to)), Spelling::Number, home)
}

impl Unknowns {
    pub fn new(problem: &Problem, evaluator: &Evaluator) -> Self {
        let (names, terms) = (evaluator.variable_names(), &evaluator.model.terms);
        let (mut own, mut parts, mut walks) =
            (FxHashMap::default(), FxHashMap::default(), FxHashMap::default());
        for (variable, declared) in evaluator.model.variables().zip(evaluator.record().variables()) {
            let name = names.of(variable.unknown);
            let spelling = match &declared.value {
                Value::Walk(walk, network) => {
                    parts.extend(describe_parts(&terms.walks[*walk], name, &network.vertices));
                    walks.insert(*walk, (name, network.vertices.clone()));
                    continue;
                }
                Value::Choice(_, options) => Spelling::Options(options.clone()),
                Value::Condition(_) => Spelling::Truth,
                _ => Spelling::Number,
            };
            if let model::Unknown::Integer(term) = variable.unknown {
                own.insert(term, (name.to_owned(), spelling, declared.key.as_ref().and_then(spot_of)));
            }
        }
        let clued = clued_domains(terms, evaluator.model.constraints().map(|constraint| constraint.term));
        let (first_words, is_consistent) = problem.engine.first_words();
        let first_words = first_words.to_vec();
        let (by_term, by_word) = Default::default();
        let mut this =
            Self { all: Vec::new(), by_term, by_word, clued, words: first_words.clone(), first_words };
        for (subject, input) in problem.subjects(terms) {
            let (name, spelling, home) = match subject {
                Subject::Variable(term) => own.get(&term).unwrap_or_else(|| &parts[&term]).clone(),
                Subject::Position { walk, at } => (
                    format!("{}[{}]", walks[&walk].0, at + 1),
                    Spelling::Options(walks[&walk].1.clone()),
                    None,
                ),
                Subject::Move { walk, ends } => describe_move(ends, &walks[&walk].1),
                Subject::Objective => ("objective".into(), Spelling::Number, None),
            };
            let (declared, domain, is_listed) = match subject {
                Subject::Variable(term) => {
                    let clued = this.domain(term, terms);
                    let domain = if is_consistent { input.domain(&this.words[..]) } else { clued };
                    this.by_term.insert(term, this.all.len());
                    (terms.set(term), domain, own.contains_key(&term))
                }
                _ => {
                    let domain = input.domain(&this.words[..]);
                    (domain.clone(), domain, is_consistent && subject != Subject::Objective)
                }
            };
            input.words().for_each(|word| this.by_word.entry(word).or_default().push(this.all.len()));
            let name = shortened(&name, LONGEST_NAME);
            this.all.push(Unknown { subject, name, spelling, home, is_listed, declared, domain, input });
        }
        this
    }

    /// Moves on to the next state of the log.
    pub fn apply(&mut self, changes: &[(usize, u64)]) {
        changes.iter().for_each(|&(word, value)| self.words[word] = value);
        for &at in changes.iter().filter_map(|(word, _)| self.by_word.get(word)).flatten() {
            let unknown = &mut self.all[at];
            // At a dead end, the words of one variable may be at odds.
            let domain = unknown.input.domain(&self.words[..]).intersection(&unknown.declared);
            unknown.domain = if domain.bounds().is_some() { domain } else { unknown.declared.clone() };
        }
    }

    pub fn place(&self, variable: Term) -> Option<usize> {
        self.by_term.get(&variable).copied()
    }

    pub fn domain(&self, variable: Term, terms: &Terms) -> Intervals {
        let known = self.place(variable).map(|at| &self.all[at].domain).or(self.clued.get(&variable));
        known.cloned().unwrap_or_else(|| terms.set(variable))
    }

    pub fn on_word(&self, word: usize) -> &[usize] {
        self.by_word.get(&word).filter(|_| word != 0).map_or(&[], Vec::as_slice)
    }

    pub fn are_on_one_variable(&self, a: Lit, b: Lit) -> bool {
        self.on_word(a.index()).iter().any(|at| self.on_word(b.index()).contains(at))
    }

    /// The bounds of the objective.
    pub fn objective(&self) -> Option<(i64, i64)> {
        self.all.last().filter(|last| last.subject == Subject::Objective)?.domain.bounds()
    }

    /// The variable that a move is about, and what it says of it. `is_last` if it leaves one way only.
    pub fn describe(&self, lit: Lit, is_last: bool) -> (Option<usize>, Label) {
        let state =
            Assuming { words: if is_last && !lit.is_bound() { &self.words } else { &self.first_words }, lit };
        let told = self.on_word(lit.index()).iter().filter_map(|&at| {
            let Unknown { input, declared, .. } = &self.all[at];
            let set = input.domain(&state).intersection(declared);
            let wider = input.domain(&self.first_words[..]).intersection(declared);
            (set.bounds().is_some() && set != wider).then_some((at, set, wider))
        });
        // Booleans of which one is true may share a word, and that one says it all.
        let is_lit = |at: usize| matches!(self.all[at].input, Input::Lit(_));
        let Some((at, set, wider)) = told.clone().min_by_key(|(at, set, _)| is_lit(*at) && !set.contains(1))
        else {
            return (None, Label::words("inner choice"));
        };
        let mut rest = self.all[at].relation(&set, &wider);
        // Variables that were merged into one are guessed together.
        for (other, set, wider) in
            told.filter(|(other, set, _)| *other != at && !is_lit(*other) && set.size() == 1)
        {
            rest += &format!(", {} {}", self.all[other].name, self.all[other].relation(&set, &wider));
        }
        (Some(at), Label { name: self.all[at].name.clone(), rest })
    }
}

/// A state with one literal made true.
struct Assuming<'w> {
    words: &'w [u64],
    lit: Lit,
}

impl State for Assuming<'_> {
    fn word(&self, index: usize) -> u64 {
        match self.lit.key() {
            _ if index != self.lit.index() => self.words[index],
            (_, bound) if self.lit.is_bound() => bound,
            (_, mask) => self.words[index] & mask,
        }
    }

    /// Where the value is known to be in one word, the other words have none.
    fn mask(&self, variable: crate::engine::Enum, word: usize) -> u64 {
        let (index, elsewhere) = (variable.first as usize + word, variable.elsewhere());
        let is_elsewhere = index != self.lit.index() && self.lit.key().1 & elsewhere == 0;
        if is_elsewhere { 0 } else { self.word(index) & !elsewhere }
    }
}
