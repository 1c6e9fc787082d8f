//! What each clue in each cell means, and whether the model is one whose clues only narrow.

use rustc_hash::FxHashMap;

use super::givens::Givens;
use super::translator::{Difference, Translator};
use crate::data::Constant;
use crate::engine::Step;
use crate::error::{Cause, Fallible, Fault, Span};
use crate::eval::{Keys, Type, Value, Word};
use crate::lower::{self, Cache, Problem, Rules, variables_under};
use crate::model::{Intervals, Term, Variable};
use crate::syntax::Statement;
use crate::{Options, Stop};

/// The most values that are tried in a cell, and in all the cells together.
const MOST_VALUES: usize = 10_000;
const MOST_CLUES: usize = 4_000_000;
/// Numbers are tried outwards from 0, until this many in a row do not serve: at first, and after one has.
const LONGEST_LEAD: usize = 1000;
const LONGEST_GAP: usize = 32;
/// How many failures a proof that a clue keeps a rule may take.
const PROOF_PATIENCE: u64 = 20_000;
/// The most combinations of values that a clue's own helpers may have.
const MOST_COMBINATIONS: u64 = 1 << 16;

pub struct Clue {
    pub value: Value,
    /// What it adds to the rules of the empty grid.
    pub rules: Vec<Term>,
    /// The variables that it declares.
    pub helpers: Vec<Variable>,
    /// The places in [`Catalog::integers`] of the other variables that it is about.
    pub scope: Vec<usize>,
}

pub struct Catalog<'g> {
    pub givens: &'g Givens<'g>,
    pub translator: Translator<'g>,
    /// By cell. A cell that the draft fills has that clue alone.
    pub clues: Vec<Vec<Clue>>,
    /// The variables of the empty grid but for walks, and whether each is a helper.
    pub integers: Vec<(Term, bool)>,
    pub has_walks: bool,
    pub stop: Stop,
    places: FxHashMap<Term, usize>,
    cache: Cache,
    /// The first error that the model gave for a clue.
    refusal: Option<Fault>,
    has_taken_any: bool,
    has_tried_empty: bool,
}

impl<'g> Catalog<'g> {
    pub fn new(givens: &'g Givens, stop: &Stop) -> Fallible<Self> {
        let translator = Translator::new(givens, stop)
            .map_err(|fault| fault.help("to make puzzles, the model must also take a grid with no clues"))?;
        let variables = translator.variables();
        let integer = |variable: &Variable| Some((variable.term()?, variable.helper));
        let integers: Vec<_> = variables.iter().filter_map(integer).collect();
        let mut this = Self {
            givens,
            translator,
            clues: Vec::new(),
            places: integers.iter().map(|&(term, _)| term).zip(0..).collect(),
            has_walks: integers.len() < variables.len(),
            integers,
            stop: stop.clone(),
            cache: Cache::default(),
            refusal: None,
            has_taken_any: false,
            has_tried_empty: false,
        };
        if this.translator.has_objective() {
            return Err(Fault::new("puzzles cannot be made for a model with an objective").help(
                "a clue could rule out the best solutions and let others in, but clues may only narrow",
            ));
        }
        let (mut grid, mut count) = (vec![Value::Blank; givens.cells()], 0);
        for cell in 0..grid.len() {
            let clues = this.clues_at(cell, &mut grid)?;
            count += clues.len();
            // The first cells tell how many there will be.
            if cell >= 8 && count * grid.len() > MOST_CLUES * (cell + 1) {
                return Err(
                    Fault::new("this grid allows over 4 million different clues").help("try a smaller one")
                );
            }
            this.clues.push(clues);
        }
        if this.clues.iter().flatten().all(|clue| clue.rules.is_empty()) {
            return Err(this.refusal.filter(|_| !this.has_taken_any).unwrap_or_else(|| {
                let given = givens.all[givens.grid].given;
                Fault::new(format!("no clue in `{}` narrows the solutions by itself", given.name))
                    .at(given.span)
                    .help("alone on the grid, each clue must rule out some solutions and keep others")
            }));
        }
        Ok(this)
    }

    pub fn nothing_to_narrow(&self) -> Fault {
        let Givens { height, width, .. } = self.givens;
        Fault::new(format!("the model has no solution on an empty {height}x{width} grid"))
            .help("puzzles can be made only where clues narrow the solutions of the empty grid")
    }

    /// The rules of the empty grid and some more, with some more variables.
    pub fn lower(&mut self, rules: impl IntoIterator<Item = Term>, helpers: &[Variable]) -> Problem {
        let constraints = self.translator.rules().map(|rule| rule.term).chain(rules).collect();
        self.lower_only(constraints, helpers)
    }

    fn lower_only(&mut self, constraints: Vec<Term>, helpers: &[Variable]) -> Problem {
        let variables = [&self.translator.variables()[..], helpers].concat();
        let options = Options { stop: self.stop.clone(), ..Options::default() };
        let rules = Rules { variables, constraints, ..Rules::default() };
        lower::lower(&mut self.translator.terms, rules, &options, &mut self.cache)
    }

    fn clues_at(&mut self, cell: usize, grid: &mut [Value]) -> Fallible<Vec<Clue>> {
        let mut clues = Vec::new();
        if self.givens.draft[cell] != Constant::Blank {
            let value = self.givens.draft[cell].value();
            let bare =
                Clue { value: value.clone(), rules: Vec::new(), helpers: Vec::new(), scope: Vec::new() };
            return Ok(vec![self.clue(cell, value, grid)?.unwrap_or(bare)]);
        }
        for (values, may_end) in self.candidates() {
            let mut allowed = if clues.is_empty() { LONGEST_LEAD } else { LONGEST_GAP };
            for value in values.take(MOST_VALUES) {
                let serves = |clue: &Clue| !clue.rules.is_empty() && !clue.rules.contains(&Term::FALSE);
                let clue = self.clue(cell, value, grid)?.filter(serves);
                allowed = if clue.is_some() { LONGEST_GAP } else { allowed - usize::from(may_end) };
                clues.extend(clue);
                if allowed == 0 {
                    break;
                }
            }
        }
        Ok(clues)
    }

    /// Runs of values that a cell's type allows, and whether each may be cut short.
    fn candidates(&self) -> Vec<(Box<dyn Iterator<Item = Value>>, bool)> {
        let Some(Type::Container(_, cell)) = &self.translator.supply.types[self.givens.grid] else {
            return Vec::new();
        };
        let listed = |values: Vec<Value>| vec![(Box::new(values.into_iter()) as _, false)];
        match &**cell {
            Type::Word { word: Word::Integers(set), .. } => {
                let run = |sign: i64, least: i64| {
                    let sizes = set.preimage(sign, 0).intersection(&Intervals::range(least, i64::MAX));
                    let sizes = sizes.pieces().to_vec().into_iter().flat_map(|[low, high]| low..=high);
                    (Box::new(sizes.map(move |size| Value::Int(sign * size))) as _, true)
                };
                vec![run(1, 0), run(-1, 1)]
            }
            Type::Word { word: Word::OneOf(values), .. } => listed(values.values.clone()),
            _ => listed(self.texts()),
        }
    }

    /// Texts cannot be listed. These are those of the example and the draft, words in quotes, and characters.
    fn texts(&self) -> Vec<Value> {
        let seen = self.givens.example.iter().chain(&self.givens.draft).map(Constant::value);
        let quoted =
            self.givens.program.tree.sources.iter().flat_map(|source| source.text.split('"').skip(1));
        let words = quoted.filter(|text| !text.is_empty() && text.chars().all(char::is_alphanumeric));
        let characters = ('0'..='z').filter(char::is_ascii_alphanumeric).map(Value::Char);
        let all = seen.chain(words.map(Value::text)).chain(characters);
        Keys::new(all.filter(Value::is_text).collect()).values.clone()
    }

    /// `None` if the model refuses this clue.
    fn clue(&mut self, cell: usize, value: Value, grid: &mut [Value]) -> Fallible<Option<Clue>> {
        if self.stop.requested() {
            return Err(Fault::stopped());
        }
        grid[cell] = value;
        let difference = self.translator.difference(grid);
        let value = std::mem::take(&mut grid[cell]);
        let difference = match difference {
            Ok(difference) => difference,
            Err(fault) if matches!(fault.0.cause, Cause::Stopped) => return Err(fault),
            Err(fault) => {
                self.refusal.get_or_insert(fault);
                return Ok(None);
            }
        };
        self.has_taken_any = true;
        // This plainer reason is also much quicker to find.
        if !difference.lost.is_empty() && !std::mem::replace(&mut self.has_tried_empty, true) {
            let mut engine = self.lower([], &[]).engine;
            engine.start(&[], 1);
            if engine.persist(PROOF_PATIENCE) == Step::Exhausted {
                return Err(self.nothing_to_narrow());
            }
        }
        if let Some((reason, span)) = self.misfit(&difference) {
            let mut fault = Fault::new(format!("the clue {value} at {} {reason}", self.givens.place(cell)));
            fault.0.span = span;
            return Err(
                fault.help("puzzles can be made only where a clue does nothing but rule out solutions")
            );
        }
        let under = variables_under(&self.translator.terms, difference.added.iter().copied());
        let scope = under.iter().filter_map(|term| self.places.get(term).copied()).collect();
        Ok(Some(Clue { value, rules: difference.added, helpers: difference.helpers, scope }))
    }

    /// What a clue does besides narrowing, and where.
    fn misfit(&mut self, difference: &Difference) -> Option<(&'static str, Option<Span>)> {
        if let Some(index) = difference.redeclared {
            let span = match &self.givens.program.tree.statements[index].statement {
                Statement::Var(declaration) => Some(declaration.span),
                Statement::For { items, .. } => Some(items.span),
                _ => None,
            };
            return Some(("changes which variables there are", span));
        }
        let size =
            |helper: &Variable| helper.term().map_or(u64::MAX, |term| self.translator.terms.set(term).size());
        if difference.helpers.iter().map(size).fold(1, u64::saturating_mul) > MOST_COMBINATIONS {
            return Some(("declares helpers with over 65,536 combinations of values", None));
        }
        // A rule that is gone may still follow from what took its place.
        difference.lost.iter().find_map(|lost| {
            let is_kept = |term: &Term| difference.lost.iter().all(|other| other.term != *term);
            let kept = self.translator.rules().map(|rule| rule.term).filter(is_kept);
            let mut rules: Vec<Term> = kept.chain(difference.added.iter().copied()).collect();
            rules.push(self.translator.terms.not(lost.term));
            let mut engine = self.lower_only(rules, &difference.helpers).engine;
            engine.start(&[], 1);
            match engine.persist(PROOF_PATIENCE) {
                Step::Exhausted => None,
                Step::Solution => Some(("lifts a rule that holds without it", Some(lost.span))),
                _ => Some(("changes a rule that holds without it", Some(lost.span))),
            }
        })
    }
}
