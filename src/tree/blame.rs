//! Finds the rule that fails at a dead end, or the few that fail together.
//!
//! The engine knows only words, and one propagator may serve many rules. So its words just say where
//! to look: rules are named only once a trial shows that they have no solution in the values left.

use rustc_hash::FxHashSet;

use super::cause::{Cause, Citation};
use super::plain::broken_part;
use super::trial::{Effort, Trials};
use super::unknowns::Unknowns;
use crate::error::Span;
use crate::eval::{Evaluator, LoopValues, Names};
use crate::lower::{Options, Prune, variables_under};
use crate::model::{Intervals, Term, Terms, Unknown};

/// So many of the likeliest rules are tried alone at each dead end.
const MOST_SUSPECTS: usize = 32;
/// The root has no move to go by.
const MOST_SUSPECTS_AT_ROOT: usize = 500;
/// So many of the likeliest are tried together.
const GROUP_SIZES: [usize; 3] = [3, 8, 24];
const UNMET: &str = "This rule can no longer be met.";

/// The variables are places in [`Unknowns::all`].
pub struct Failure {
    pub cause: Cause,
    /// All that the rules are about.
    pub involved: Vec<usize>,
    /// Those that they fail on.
    pub blamed: Vec<usize>,
}

struct Rule {
    term: Term,
    span: Span,
    loop_values: LoopValues,
    unknowns: Vec<usize>,
}

pub struct Blame {
    rules: Vec<Rule>,
    names: Names,
    /// By unknown: the rules about it.
    about: Vec<Vec<usize>>,
    trials: Trials,
    prune: Prune,
    /// Once a solution is known, the last of the rules is that the objective lies in this set.
    bound: Option<Bound>,
}

struct Bound {
    best: i64,
    wanted: Intervals,
}

impl Blame {
    pub fn new(evaluator: &Evaluator, unknowns: &Unknowns, Options { prune, stop, .. }: Options) -> Self {
        let (mut rules, mut about) = (Vec::new(), vec![Vec::new(); unknowns.all.len()]);
        let constraints = evaluator.model.constraints().zip(evaluator.record().constraints());
        for (constraint, loop_values) in constraints.take_while(|_| !stop.requested()) {
            let (term, span) = (constraint.term, constraint.span);
            let unknowns = unknowns_under(unknowns, &evaluator.model.terms, vec![term]);
            unknowns.iter().for_each(|&at| about[at].push(rules.len()));
            rules.push(Rule { term, span, loop_values: loop_values.clone(), unknowns });
        }
        let (names, trials) = (evaluator.variable_names(), Trials::new(stop));
        Self { rules, names, about, trials, prune, bound: None }
    }

    /// From now on a solution must beat `best`, or if that is `None`, match the last one.
    pub fn demand(
        &mut self,
        evaluator: &mut Evaluator,
        unknowns: &Unknowns,
        best: Option<i64>,
    ) -> Option<()> {
        let objective = evaluator.model.objective()?;
        let (best, wanted) = match (best, objective.maximize) {
            (None, _) => {
                self.bound.as_ref().map(|bound| (bound.best, Intervals::range(bound.best, bound.best)))?
            }
            (Some(best), true) => (best, Intervals::range(best.saturating_add(1), i64::MAX)),
            (Some(best), false) => (best, Intervals::range(-i64::MAX, best - 1)),
        };
        let span = evaluator.tree().objective_span()?;
        let term = evaluator.model.terms.within(objective.term, &wanted);
        if self.bound.replace(Bound { best, wanted }).is_some() {
            self.rules.pop();
        }
        let unknowns = unknowns_under(unknowns, &evaluator.model.terms, vec![term]);
        self.rules.push(Rule { term, span, loop_values: Vec::new(), unknowns });
        Some(())
    }

    /// `words` are those of the engine's conflict, and `decided` is the variable of the last move.
    pub fn find(
        &mut self,
        evaluator: &mut Evaluator,
        unknowns: &Unknowns,
        words: &[usize],
        decided: Option<usize>,
        is_root: bool,
    ) -> Failure {
        let culprits: FxHashSet<usize> =
            words.iter().flat_map(|&word| unknowns.on_word(word)).copied().collect();
        let mut suspects = self.suspects(&culprits, decided);
        let terms = &evaluator.model.terms;
        let mut partial = unknowns.partial(terms);
        let broken = |&rule: &usize| Some((rule, broken_part(terms, &mut partial, self.rules[rule].term)?));
        if let Some((rule, parts)) = suspects.iter().find_map(broken) {
            let blamed = unknowns_under(unknowns, terms, parts);
            return Failure { blamed, ..self.failure(evaluator, &[rule], "This rule is broken.") };
        }
        if let Some(Bound { wanted, .. }) = &self.bound {
            let last = self.rules.len() - 1;
            let reach = unknowns.objective().map(|(low, high)| Intervals::range(low, high));
            if reach.is_some_and(|reach| reach.intersection(wanted).bounds().is_none()) {
                return self.failure(evaluator, &[last], UNMET);
            }
            suspects.retain(|&rule| rule != last);
            suspects.insert(0, last);
        }
        suspects.truncate(if is_root { MOST_SUSPECTS_AT_ROOT } else { MOST_SUSPECTS });
        let mut failure = match &self.convict(&mut evaluator.model.terms, unknowns, &suspects)[..] {
            [] => {
                let cause = self.unnamed(evaluator, is_root);
                Failure { cause, involved: culprits.iter().copied().collect(), blamed: Vec::new() }
            }
            [rule] => self.failure(evaluator, &[*rule], UNMET),
            rules => self.failure(evaluator, rules, "These rules can no longer be met together."),
        };
        failure.blamed = failure.involved.iter().copied().filter(|at| culprits.contains(at)).collect();
        failure
    }

    /// All the rules, the likeliest first.
    fn suspects(&self, culprits: &FxHashSet<usize>, decided: Option<usize>) -> Vec<usize> {
        let mut shared = vec![0i64; self.rules.len()];
        for (&at, weight) in culprits.iter().map(|at| (at, 2)).chain(decided.iter().map(|at| (at, 1))) {
            self.about[at].iter().for_each(|&rule| shared[rule] += weight);
        }
        let mut suspects: Vec<usize> = (0..self.rules.len()).collect();
        suspects.sort_by_key(|&rule| (-shared[rule], self.rules[rule].unknowns.len()));
        suspects
    }

    /// A few of the suspects that fail together, or none if the trials find none.
    fn convict(&mut self, terms: &mut Terms, unknowns: &Unknowns, suspects: &[usize]) -> Vec<usize> {
        let mut fail = |rules: &[usize], effort| {
            self.trials.fail(
                terms,
                unknowns,
                rules.iter().map(|&rule| self.rules[rule].term).collect(),
                effort,
            )
        };
        for effort in [Effort::Propagate, Effort::Search] {
            let groups = GROUP_SIZES.iter().map(|&size| &suspects[..size.min(suspects.len())]);
            if let Some(group) = suspects.chunks(1).chain(groups).find(|group| fail(group, effort)) {
                let mut group = group.to_vec();
                for at in (0..group.len()).rev() {
                    let rest = [&group[..at], &group[at + 1..]].concat();
                    if !rest.is_empty() && fail(&rest, effort) {
                        group = rest;
                    }
                }
                group.sort_unstable();
                return group;
            }
        }
        Vec::new()
    }

    fn failure(&self, evaluator: &Evaluator, rules: &[usize], finding: &str) -> Failure {
        let finding = match self.bound.as_ref().filter(|_| rules.contains(&(self.rules.len() - 1))) {
            Some(Bound { best, wanted }) => {
                let verb = if wanted.contains(*best) { "match" } else { "beat" };
                let under = if rules.len() > 1 { " under these rules" } else { "" };
                format!("The objective can no longer {verb} {best}{under}.")
            }
            None => finding.into(),
        };
        let (tree, rules) = (evaluator.tree(), rules.iter().map(|&rule| &self.rules[rule]));
        let cite = |rule: &Rule| {
            Citation::of(
                tree,
                rule.span,
                &self.names.spell_loops(&rule.loop_values, tree, &evaluator.model.terms),
            )
        };
        Failure {
            cause: Cause { finding, rules: rules.clone().map(cite).collect() },
            involved: rules
                .flat_map(|rule| &rule.unknowns)
                .copied()
                .collect::<FxHashSet<_>>()
                .into_iter()
                .collect(),
            blamed: Vec::new(),
        }
    }

    fn unnamed(&self, evaluator: &Evaluator, is_root: bool) -> Cause {
        let mut declared = evaluator.model.variables().zip(evaluator.record().variables());
        let walk = declared.find(|(variable, _)| matches!(variable.unknown, Unknown::Walk(_)));
        let (finding, span) = match (self.prune, walk) {
            _ if is_root => ("The rules clash before any guess. `btsolve why` names them.", None),
            // These levels combine no rules, which leaves only the walk's own.
            (Prune::None | Prune::Check | Prune::Forward, Some((_, walk))) => {
                ("The walk cannot go on as the rules ask.", Some(walk.span))
            }
            (Prune::Propagate | Prune::Probe, Some(_)) => {
                ("The rules fail together with the moves and limits of the walk.", None)
            }
            (Prune::Learn | Prune::Auto, _) => {
                ("Several rules fail together, or with what the search has learned.", None)
            }
            _ => ("Several rules fail together.", None),
        };
        Cause {
            finding: finding.into(),
            rules: span.iter().map(|&span| Citation::of(evaluator.tree(), span, "")).collect(),
        }
    }
}

fn unknowns_under(unknowns: &Unknowns, terms: &Terms, roots: Vec<Term>) -> Vec<usize> {
    variables_under(terms, roots).into_iter().filter_map(|variable| unknowns.place(variable)).collect()
}
