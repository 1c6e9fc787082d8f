//! From a model's terms to an engine's variables and propagators.
//!
//! A term is lowered on demand, and once, to what its user needs: a literal, an integer or a view.
//! Every variable made here is a function of the model's own, so none can multiply a count.

mod booleans;
mod cliques;
mod counting;
mod covers;
mod distances;
mod distinct;
mod distinct_sums;
mod elimination;
mod exclusions;
mod forms;
mod graphs;
mod integers;
mod knapsacks;
mod leftovers;
mod literals;
mod memo;
mod narrowing;
mod parity;
mod plain;
mod plugins;
mod pointers;
mod problem;
mod products;
mod reading;
mod records;
mod regions;
mod relations;
mod relaxation;
mod rewrite;
mod routes;
mod rows;
mod schedules;
mod sequences;
mod sources;
mod steps;
mod sums;
mod tables;
mod tilings;
mod trails;
mod two_factor;
mod views;
mod walk_colors;
mod walks;
mod wide_pairs;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::engine::{Builder, Int, Lit, Method, Order, Role, Settings};
use crate::limits::Stop;
use crate::model::{Intervals, Objective, Op, Part, Term, Terms, Unknown, Variable};
use crate::propagators::{Input, View};
use memo::Memo;
pub use narrowing::restrictions;
pub use plain::variables_under;
pub use problem::Problem;
pub use reading::{Subject, clued_domains};
pub use tables::Cache;

/// How much the search prunes. Each level gives the same solutions.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Prune {
    /// Generate every assignment, then test it.
    None,
    /// Test a constraint once its variables are set.
    Check,
    /// Remove the values that conflict with each guess.
    Forward,
    /// Propagate until nothing changes.
    Propagate,
    /// Also try values, and drop those that fail at once.
    Probe,
    /// Propagate, and learn a clause from each dead end.
    Learn,
    /// Choose by the model and the task.
    #[default]
    Auto,
}

impl Prune {
    /// Whether constraints are only checked, as in a textbook, with no propagator of their own.
    pub(crate) fn is_plain(self) -> bool {
        matches!(self, Self::None | Self::Check | Self::Forward)
    }
}

/// How to search.
#[derive(Clone, Debug, Default)]
pub struct Options {
    /// How much to prune.
    pub prune: Prune,
    /// Which variable to branch on next.
    pub order: Order,
    /// Breaks ties in the search. One seed always gives the same output.
    pub seed: u64,
    /// Stops the run when thrown.
    pub stop: Stop,
}

/// The constraints to lower, and the variables that they are about.
#[derive(Clone, Default)]
pub struct Rules {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Term>,
    pub objective: Option<Objective>,
    /// Whether one solution is all that is wanted, so that its symmetric twins may be cut.
    pub any_solution: bool,
    /// Boolean terms that need not hold, but whose literals are wanted.
    pub watched: Vec<Term>,
}

impl Rules {
    fn integers(&self) -> impl Iterator<Item = Term> {
        self.variables.iter().filter_map(|variable| {
            if let Unknown::Integer(term) = variable.unknown { Some(term) } else { None }
        })
    }

    pub fn of<'a>(parts: impl IntoIterator<Item = &'a Part>) -> Self {
        let mut rules = Self::default();
        for part in parts {
            rules.variables.extend_from_slice(&part.variables);
            rules.constraints.extend(part.constraints.iter().map(|constraint| constraint.term));
            rules.objective = rules.objective.or(part.objective);
        }
        rules
    }
}

struct Lowering<'m> {
    terms: &'m Terms,
    engine: Builder,
    settings: Settings,
    /// What the top-level constraints say that a term's value must be.
    narrowed: Memo<Intervals>,
    lits: Memo<Lit>,
    ints: Memo<Int>,
    views: Memo<View>,
    sources: Memo<Option<Term>>,
    scopes: Memo<Option<tables::Scope>>,
    /// The terms that a `require` has already gone into.
    entered: Memo<()>,
    /// `x == v` for integers that are only bounds.
    equalities: FxHashMap<(Int, i64), Lit>,
    tables: &'m mut Cache,
    /// Whether no variable has more than two values.
    is_all_boolean: bool,
    counts: counting::Counts,
    /// Each solved system of parity equations, as literals and their free bits.
    parities: Vec<Vec<(Lit, u64)>>,
    /// The arguments of each `distinct` that holds outright.
    distinct_lists: FxHashSet<&'m [Term]>,
    groups: Vec<distinct_sums::Group>,
    /// The terms other than variables that are in `narrowed`.
    pinned: Vec<Term>,
    region_totals: regions::Totals,
}

pub fn lower(terms: &mut Terms, mut rules: Rules, options: &Options, cache: &mut Cache) -> Problem {
    let is_plain = options.prune.is_plain();
    rules.constraints = if is_plain {
        plain::pieces(terms, &rules.constraints, options)
    } else {
        conjuncts(terms, &rules.constraints)
    };
    let readings = if is_plain { None } else { rewrite::rewrite(terms, &mut rules, options) };
    cache.renew();
    let mut this = Lowering::new(terms, options, cache);
    this.is_all_boolean = rules.integers().count() == rules.variables.len()
        && rules.integers().all(|variable| terms.is_boolean(variable));
    if options.prune != Prune::None {
        rules.constraints.retain(|&constraint| !this.narrow(constraint));
    }
    let mut wide_pairs = Vec::new();
    if !is_plain {
        wide_pairs = this.take_wide_pairs(&mut rules);
        this.solve_parity(&mut rules.constraints);
        // Packed with a helper, a variable could no longer tell solutions apart by itself.
        if rules.variables.iter().all(|variable| !variable.helper) {
            this.pack_choices(&mut rules.constraints);
        }
    }
    let mut walks = Vec::new();
    for &Variable { unknown, helper } in &rules.variables {
        match unknown {
            Unknown::Integer(_) if options.stop.requested() => {}
            Unknown::Integer(variable) => this.prepare(variable),
            Unknown::Walk(walk) => walks.push(this.walk(walk, role(helper), &rules, options.prune)),
        }
    }
    readings.iter().flatten().for_each(|&(variable, term)| this.view_as(variable, term));
    wide_pairs.iter().for_each(|pair| this.relate_wide(pair));
    let objective =
        if is_plain { this.check_all(&rules, options.prune) } else { this.propagate_all(&mut rules) };
    let mut variables = Vec::with_capacity(rules.variables.len());
    for &Variable { unknown, helper } in &rules.variables {
        if let Unknown::Integer(variable) = unknown {
            if options.stop.requested() && !this.engine.has_failed() {
                this.engine.abandon();
            }
            variables.push((variable, this.declare(variable, role(helper))));
        }
    }
    if let Some(readings) = readings {
        variables = readings.into_iter().map(|(variable, term)| (variable, this.input(term))).collect();
    }
    let watched = this.lits_of(&rules.watched);
    this.plug_in_order(&rules);
    this.finish(variables, walks, objective, watched)
}

/// Takes apart each `all(...)` or `a and b` that holds outright, so that the parts can be recognized.
pub fn conjuncts(terms: &Terms, constraints: &[Term]) -> Vec<Term> {
    let is_conjunction = |term: &Term| terms.op(*term) == Op::And;
    let (mut parts, mut open, mut seen) =
        (Vec::with_capacity(constraints.len()), Vec::new(), FxHashSet::default());
    for &constraint in constraints {
        open.push(constraint);
        while let Some(term) = open.pop() {
            if !is_conjunction(&term) {
                parts.push(term);
            } else if seen.insert(term) {
                open.extend(terms.arguments(term).iter().rev());
            }
        }
    }
    parts
}

fn role(helper: bool) -> Role {
    if helper { Role::Helper } else { Role::Primary }
}

impl<'m> Lowering<'m> {
    fn new(terms: &'m Terms, options: &Options, tables: &'m mut Cache) -> Self {
        let method = match options.prune {
            Prune::Probe => Method::Probe,
            Prune::Learn => Method::Learn,
            Prune::Auto => Method::Adaptive,
            _ => Method::Plain,
        };
        let Options { order, seed, ref stop, .. } = *options;
        let count = terms.count();
        Self {
            terms,
            engine: Builder::default(),
            settings: Settings { method, order, seed, stop: stop.clone(), ..Settings::default() },
            narrowed: Memo::new(count),
            lits: Memo::new(count),
            ints: Memo::new(count),
            views: Memo::new(count),
            sources: Memo::new(count),
            scopes: Memo::new(count),
            entered: Memo::new(count),
            equalities: FxHashMap::default(),
            tables,
            is_all_boolean: false,
            counts: counting::Counts::default(),
            parities: Vec::new(),
            distinct_lists: FxHashSet::default(),
            groups: Vec::new(),
            pinned: Vec::new(),
            region_totals: Default::default(),
        }
    }

    /// Whether further work is pointless. The engine then reports a stop, or no solution.
    fn is_over(&self) -> bool {
        self.engine.has_failed() || self.settings.stop.requested()
    }

    /// Posts the constraints, and gives the objective.
    fn propagate_all(&mut self, rules: &mut Rules) -> Option<Int> {
        self.add_cliques(rules);
        // `distinct` goes first: it decides how wide variables are kept, and what sums can assume.
        let is_distinct = |&constraint: &Term| self.terms.op(constraint) == Op::Distinct;
        let (distinct, mut others): (Vec<Term>, Vec<Term>) =
            rules.constraints.iter().copied().partition(is_distinct);
        for constraint in distinct {
            if self.distinct_distances(constraint, &mut others).is_none() {
                self.require(constraint, true, &[]);
            }
        }
        self.note_pairs(&others);
        self.add_distinct_sums(&mut others);
        self.add_pointers(&rules.constraints);
        let record_counts = self.take_record_counts(&mut others);
        others.into_iter().for_each(|constraint| self.require(constraint, true, &[]));
        record_counts.into_iter().for_each(|count| self.add_record_count(count));
        let objective = rules.objective.map(|objective| self.objective(objective));
        rules.objective.zip(objective).into_iter().for_each(|(goal, total)| self.add_knapsacks(goal, total));
        rules.objective.zip(objective).and_then(|(goal, total)| self.add_route(goal, total));
        self.add_parities(rules.objective.zip(objective));
        self.add_packings(&rules.constraints);
        self.add_leftover_counts();
        self.add_regions();
        self.add_relaxation();
        self.add_count_totals();
        self.add_overlaps();
        objective
    }

    /// Tells the engine to branch on a variable of the model, and gives the way to read its value.
    fn declare(&mut self, variable: Term, role: Role) -> Input {
        let input = self.input(variable);
        self.engine.declare(input.about(), role);
        input
    }
}
