//! Removes the groups of clues that can go, in order, on one engine.
//!
//! To test a group, the engine needs all the others. Halving the list shares that work: one half is
//! switched on while the other is thinned. Since the puzzle has one solution with the group, a second
//! one without it must differ in the group's own variables, and only those are looked at.
//!
//! A check that plain search does not soon finish goes to a second engine, which keeps the clauses
//! that it learns from one check to the next.

use std::ops::Range;

use super::Difficulty;
use super::catalog::{Catalog, Clue};
use super::pins::pins;
use super::prober::Prober;
use super::sample::Sample;
use crate::Stop;
use crate::engine::{Engine, Lit, State, Step};
use crate::error::{Fallible, Fault};
use crate::lower::Problem;
use crate::model::{Intervals, Term};

/// The failures allowed to plain search, and then to learning, before the model itself is asked.
const PLAIN_PATIENCE: u64 = 100;
const LEARNING_PATIENCE: u64 = 5000;
/// Probing is shared among this many groups or fewer.
const MOST_SHARING: usize = 32;

/// What all the puzzles of a run share.
pub struct Thinner {
    /// The empty grid.
    empty: Problem,
    /// By cell: a variable that is false while its clue is switched on.
    switches: Vec<Term>,
}

/// Some clues that go or stay together.
#[derive(Default)]
struct Group {
    on: Vec<Lit>,
    off: Vec<Lit>,
    /// Once these hold, the clues have nothing to add.
    goal: Vec<Lit>,
}

pub struct Thinned {
    /// By group.
    pub kept: Vec<bool>,
    /// The extent of the empty grid's engine, if the clues added only clauses over its Booleans.
    pub plain_extent: Option<(usize, usize)>,
}

impl Thinner {
    pub fn new(catalog: &mut Catalog) -> Self {
        let terms = &mut catalog.translator.terms;
        let mut switch = || {
            let on = terms.variable(&Intervals::range(0, 1));
            terms.not(on)
        };
        let switches = (0..catalog.clues.len()).map(|_| switch()).collect();
        Self { empty: catalog.lower([], &[]), switches }
    }

    /// The puzzle with all the groups must meet the level. `judge` says whether it does with only some.
    pub fn thin(
        &self,
        catalog: &mut Catalog,
        (sample, cells): (&Sample, &[Vec<usize>]),
        level: Difficulty,
        judge: &mut dyn FnMut(&[bool]) -> Fallible<bool>,
    ) -> Fallible<Thinned> {
        let mut groups: Vec<Group> = cells.iter().map(|_| Group::default()).collect();
        let are_literals = cells.iter().zip(&mut groups).all(|(cells, group)| {
            let mut rules = clues(catalog, sample, cells).flat_map(|clue| &clue.rules);
            rules.all(|&rule| self.empty.as_clues(&catalog.translator.terms, rule, &mut group.on))
        });
        let switched = (!are_literals).then(|| self.with_switches(catalog, (sample, cells), &mut groups));
        let problem = switched.as_ref().unwrap_or(&self.empty);
        let pin = |at: usize| pins(&problem.variables[at].1, sample.values[at]);
        let is_helper = |&at: &usize| catalog.integers[at].1;
        let primary = || (0..catalog.integers.len()).filter(|at| !is_helper(at));
        for (cells, group) in cells.iter().zip(&mut groups) {
            let scope = || clues(catalog, sample, cells).flat_map(|clue| clue.scope.iter().copied());
            // Helpers may differ in one and the same solution, so they cannot show that the rest does not.
            match scope().any(|at| is_helper(&at)) {
                true => group.goal.extend(primary().flat_map(pin)),
                false => group.goal.extend(scope().flat_map(pin)),
            }
        }

        let (mut engine, stop) = (problem.engine.clone(), &catalog.stop);
        let all_off = groups.iter().flat_map(|group| group.off.iter().copied());
        let is_solved = engine.begin_trials().is_ok()
            && engine.push(all_off.chain((0..sample.values.len()).flat_map(pin))).is_ok()
            && engine.dive(PLAIN_PATIENCE, None, |_| None) == Step::Solution;
        let solution = is_solved.then(|| engine.words().to_vec());
        engine.pop_to(1);
        let mut run = Run {
            prober: (level == Difficulty::Probe).then(|| Prober::new(&engine, solution.as_deref(), stop)),
            engine,
            learner: None,
            unused: &problem.engine,
            groups: &groups,
            kept: vec![true; groups.len()],
            assumed: Vec::new(),
            solution,
            level,
            judge,
            stop,
        };
        run.thin(0..groups.len())?;

        let (words, propagators) = self.empty.engine.extent();
        let switches = groups.iter().map(|group| group.on.len()).sum::<usize>();
        let is_plain = problem.engine.extent() == (words + switches, propagators)
            && catalog.integers.iter().all(|&(term, _)| catalog.translator.terms.is_boolean(term));
        Ok(Thinned { kept: run.kept, plain_extent: is_plain.then_some((words, propagators)) })
    }

    /// An engine in which each clue holds under a literal of its own.
    fn with_switches(
        &self,
        catalog: &mut Catalog,
        (sample, cells): (&Sample, &[Vec<usize>]),
        groups: &mut [Group],
    ) -> Problem {
        let mut rules = Vec::new();
        for (cell, clue) in cells.iter().flatten().filter_map(|&cell| Some((cell, sample.clues[cell]?))) {
            for &rule in &catalog.clues[cell][clue].rules {
                rules.push(catalog.translator.terms.or(&[self.switches[cell], rule]));
            }
        }
        let problem = catalog.lower(rules, &[]);
        for (cells, group) in cells.iter().zip(groups) {
            // A switch that nothing needs has no literal.
            for &cell in cells {
                problem.as_clues(&catalog.translator.terms, self.switches[cell], &mut group.off);
            }
            group.on = group.off.iter().map(|&off| !off).collect();
        }
        problem
    }
}

fn clues<'a>(catalog: &'a Catalog, sample: &'a Sample, cells: &'a [usize]) -> impl Iterator<Item = &'a Clue> {
    cells.iter().filter_map(|&cell| sample.clue(catalog, cell))
}

/// The thinning of one puzzle.
struct Run<'a> {
    engine: Engine,
    learner: Option<Engine>,
    unused: &'a Engine,
    prober: Option<Prober>,
    groups: &'a [Group],
    kept: Vec<bool>,
    /// The literals that `engine` has been given.
    assumed: Vec<Lit>,
    /// The engine's words in the solution.
    solution: Option<Vec<u64>>,
    level: Difficulty,
    judge: &'a mut dyn FnMut(&[bool]) -> Fallible<bool>,
    stop: &'a Stop,
}

impl Run<'_> {
    /// The engine holds every group outside the range that is still kept.
    fn thin(&mut self, range: Range<usize>) -> Fallible<()> {
        let goal = || self.groups[range.clone()].iter().flat_map(|group| &group.goal);
        if self.stop.requested() {
            return Err(Fault::stopped());
        } else if goal().all(|&lit| self.engine.store().holds(lit)) {
            self.kept[range].fill(false);
            return Ok(());
        } else if range.len() == 1 {
            self.kept[range.start] = self.is_needed(range.start)?;
            return Ok(());
        }
        if let Some(prober) = self.prober.as_mut().filter(|_| range.len() <= MOST_SHARING) {
            prober.make_a_start(&mut self.engine);
        }
        let (depth, assumed, middle) =
            (self.engine.depth(), self.assumed.len(), range.start.midpoint(range.end));
        let halves = [range.start..middle, middle..range.end];
        for (half, other) in halves.iter().zip(halves.iter().rev()) {
            for (group, &is_kept) in self.groups[other.clone()].iter().zip(&self.kept[other.clone()]) {
                self.assumed.extend(if is_kept { &group.on } else { &group.off });
            }
            if self.engine.push(self.assumed[assumed..].iter().copied()).is_ok() {
                self.thin(half.clone())?;
            }
            self.engine.pop_to(depth);
            self.assumed.truncate(assumed);
        }
        Ok(())
    }

    fn is_needed(&mut self, at: usize) -> Fallible<bool> {
        let Group { off, goal, .. } = &self.groups[at];
        if self.level != Difficulty::Search {
            return Ok(!self.prober.as_mut().is_some_and(|prober| prober.reach(&mut self.engine, goal)));
        }
        let depth = self.engine.depth();
        for &lit in goal {
            if self.engine.store().holds(lit) {
                continue;
            }
            let mut step = match self.engine.push(off.iter().copied().chain([!lit])) {
                Ok(()) => self.engine.dive(PLAIN_PATIENCE, self.solution.as_deref(), |_| None),
                Err(_) => Step::Exhausted,
            };
            self.engine.pop_to(depth);
            if step == Step::Pause {
                let learner = self.learner.get_or_insert_with(|| {
                    let mut learner = self.unused.clone();
                    learner.start(&[], 1);
                    learner
                });
                learner.assume(&[&self.assumed[..], off, &[!lit]].concat());
                step = learner.persist(LEARNING_PATIENCE);
            }
            match step {
                Step::Exhausted if self.engine.add([lit]).is_ok() => {}
                Step::Pause => {
                    self.kept[at] = false;
                    return (self.judge)(&self.kept).map(|is_sound| !is_sound);
                }
                _ => return Ok(true),
            }
        }
        Ok(false)
    }
}
