//! Runs a syntax tree. The same code computes constants, builds terms and runs `show`.

mod arithmetic;
mod array;
mod ask;
mod builtins;
mod codes;
mod compare;
mod comprehension;
mod convert;
mod declaration;
mod expression;
mod index;
mod input;
mod keys;
mod membership;
mod pace;
mod partial;
mod quick;
mod recall;
mod record;
mod recursion;
mod repeats;
mod rounds;
mod show;
mod small;
mod statement;
mod truth;
mod value;
mod variant;
mod warnings;

use std::rc::Rc;

use crate::error::{Fallible, Fault};
use crate::limits::Stop;
use crate::model::{Model, Part, Term, Terms};
use crate::syntax::{Read, Statement, TopStatement, Tree};
pub use array::{Array, Values, gather, try_map};
pub use builtins::signatures;
pub use input::{Inputs, Type, Word};
pub use keys::Keys;
use pace::{Pace, within_limit};
pub use record::{Declared, LoopValues, Names};
pub use show::{Outline, Partial, Shown};
pub use value::Value;
use warnings::Warnings;

/// Evaluates one puzzle after another, running again only the statements whose inputs changed.
pub struct Evaluator<'t> {
    tree: &'t Tree,
    pub model: Model,
    stop: Stop,
    pace: Pace,
    warnings: Warnings,
    /// The global slots, then a frame for each call under way.
    stack: Vec<Value>,
    frame: usize,
    call_depth: usize,
    /// What must hold for the operation under way to be defined. See `partial.rs`.
    guards: Vec<Term>,
    /// The conditions of the enclosing `if` statements that depend on variables, each negated.
    unless: Vec<Term>,
    phase: Phase,
    /// What the running top-level statement has added.
    part: Part,
    /// Counts puzzles from 1.
    stamp: u64,
    /// By global slot.
    changes: Vec<Change>,
    /// By top-level statement: the type, if it is a `given`.
    types: Vec<Option<Type>>,
    plans: Vec<show::Plan>,
    /// By comprehension.
    results: Vec<recall::Results<Value>>,
    /// By top-level statement.
    rounds: Vec<rounds::Rounds>,
    repeats: repeats::Repeats,
    words: recall::Words,
    /// What the folds under way have gathered, the innermost last.
    summands: Vec<(i64, Term)>,
    /// The texts and lists that are written out in the model, by their address in the tree.
    literals: rustc_hash::FxHashMap<usize, Value>,
    /// How many terms a puzzle needs when none are left from earlier ones.
    fresh_terms: usize,
    /// The last result of `cells(height, width)`, which loops ask for again and again.
    last_grid: Option<((i64, i64), Rc<Keys>)>,
    /// By the term that chooses among some cells: those cells, and the chosen one's row and column.
    coordinates: rustc_hash::FxHashMap<Term, (Rc<Keys>, Rc<Array>)>,
    record: Option<Box<record::Record>>,
    /// Whether the last puzzle ended in a fault. Freeing its work takes time, which a stop must not wait for.
    has_failed: bool,
    /// The unfinished collections of that puzzle.
    remains: Vec<Values>,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Building,
    /// Trying a `show` with the variables still unknown.
    Planning,
    /// Running a `show` on a solution.
    Showing,
}

/// The last puzzles in which a slot's value, and its keys, were not what they had been.
#[derive(Clone, Copy, Default)]
struct Change {
    value: u64,
    keys: u64,
}

impl<'t> Evaluator<'t> {
    pub fn new(tree: &'t Tree, stop: Stop) -> Self {
        Self {
            tree,
            model: Model {
                parts: tree.statements.iter().map(|_| Part::default()).collect(),
                terms: Terms::with(&tree.plugins),
            },
            stop,
            pace: Pace::default(),
            warnings: Warnings::of(tree),
            stack: vec![Value::Blank; tree.global_slots],
            frame: 0,
            call_depth: 0,
            guards: Vec::new(),
            unless: Vec::new(),
            phase: Phase::Building,
            part: Part::default(),
            stamp: 0,
            changes: vec![Change::default(); tree.global_slots],
            types: tree.statements.iter().map(|_| None).collect(),
            plans: Vec::new(),
            results: (0..tree.comprehensions).map(|_| recall::Results::default()).collect(),
            repeats: repeats::Repeats::default(),
            words: recall::Words::default(),
            rounds: tree.statements.iter().map(|_| Default::default()).collect(),
            summands: Vec::new(),
            literals: Default::default(),
            fresh_terms: 0,
            last_grid: None,
            coordinates: Default::default(),
            record: None,
            has_failed: false,
            remains: Vec::new(),
        }
    }

    /// The number of the current puzzle, which the parts made for it bear.
    pub fn stamp(&self) -> u64 {
        self.stamp
    }

    /// Makes [`Self::model`] the model of the next puzzle that `inputs` holds.
    pub fn next_puzzle(&mut self, inputs: &mut dyn Inputs) -> Fallible<()> {
        self.run(self.tree.statements.len(), inputs, Self::plan_shows)
    }

    /// Goes only as far as it takes to read the next puzzle. An evaluator does either this or that.
    pub fn next_givens(&mut self, inputs: &mut dyn Inputs) -> Fallible<()> {
        let last = self.tree.statements.iter().rposition(|top| matches!(top.statement, Statement::Given(_)));
        self.run(last.map_or(0, |last| last + 1), inputs, |_| Ok(()))
    }

    fn run(
        &mut self,
        statements: usize,
        inputs: &mut dyn Inputs,
        then: fn(&mut Self) -> Fallible<()>,
    ) -> Fallible<()> {
        // Terms that earlier puzzles left behind are dropped all at once, when they are most of them.
        if self.has_failed || self.model.terms.count() > 4 * self.fresh_terms + 4096 {
            self.forget();
        }
        self.stamp += 1;
        self.pace.restart();
        let done = (0..statements).try_for_each(|index| self.top_statement(index, inputs));
        done.and_then(|()| then(self)).inspect_err(|_| self.has_failed = true)?;
        if self.fresh_terms == 0 {
            self.fresh_terms = self.model.terms.count();
        }
        Ok(())
    }

    /// The warnings that have come up since the last call.
    pub fn take_warnings(&mut self) -> Vec<Fault> {
        std::mem::take(&mut self.warnings.unreported)
    }

    fn forget(&mut self) {
        let warnings = std::mem::take(&mut self.warnings);
        let record = self.record.is_some().then(Box::default);
        *self = Self { stamp: self.stamp, warnings, record, ..Self::new(self.tree, self.stop.clone()) };
    }

    fn changed_since(&self, reads: &[Read], stamp: u64) -> bool {
        let last_change = |read: &Read| {
            let change = self.changes[read.slot];
            if read.keys_only { change.keys } else { change.value }
        };
        stamp == 0 || reads.iter().any(|read| last_change(read) > stamp)
    }

    fn top_statement(&mut self, index: usize, inputs: &mut dyn Inputs) -> Fallible<()> {
        let TopStatement { statement, reads, writes, rounds } = &self.tree.statements[index];
        let stale = self.changed_since(reads, self.model.parts[index].stamp);
        if !stale && !matches!(statement, Statement::Given(_)) {
            return Ok(());
        }
        let before: Values = gather(writes.iter().map(|&slot| std::mem::take(&mut self.stack[slot])));
        if stale {
            self.part = std::mem::take(&mut self.model.parts[index]);
            self.part.stamp = self.stamp;
            self.part.variables.clear();
            self.part.constraints.clear();
            if let Some(record) = &mut self.record {
                record.begin(index);
            }
            match statement {
                Statement::Given(given) => self.types[index] = Some(self.type_of(&given.shape)?),
                _ if let Some(rounds) = rounds => self.top_loop(index, statement, rounds)?,
                _ => self.statement(statement)?,
            }
            self.model.parts[index] = std::mem::take(&mut self.part);
        }
        if let Statement::Given(given) = statement {
            self.stack[given.slot] = self.given(given, index, inputs)?;
        }
        for (&slot, before) in writes.iter().zip(before) {
            let change = &mut self.changes[slot];
            match (&self.stack[slot], &before) {
                (now, before) if now == before => {}
                (Value::Array(now), Value::Array(before)) if now.keys.is_some() && now.same_keys(before) => {
                    change.value = self.stamp;
                }
                _ => *change = Change { value: self.stamp, keys: self.stamp },
            }
        }
        Ok(())
    }
}
