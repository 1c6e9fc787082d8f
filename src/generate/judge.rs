//! Asks the model itself about a grid of clues: it is evaluated, lowered and solved as any puzzle is.

use super::Difficulty;
use super::givens::Givens;
use super::supply::Supply;
use crate::engine::Step;
use crate::error::{Fallible, Fault};
use crate::eval::{Evaluator, Value};
use crate::lower::{self, Cache, Problem, Rules};
use crate::model::Assignment;
use crate::{Options, Stop};

#[derive(PartialEq)]
pub enum Verdict {
    /// There is one solution, and this level finds it.
    Sound(Difficulty),
    /// There are several, or the level is stuck. These are the places of the variables in doubt.
    Open(Vec<usize>),
    /// There is none, or the model refuses the clues.
    Broken,
}

pub struct Judge<'g> {
    pub supply: Supply<'g>,
    /// That of the last grid's engine.
    pub extent: (usize, usize),
    evaluator: Evaluator<'g>,
    cache: Cache,
    assignment: Assignment,
    options: Options,
}

impl<'g> Judge<'g> {
    pub fn new(givens: &'g Givens, stop: &Stop) -> Self {
        let supply = Supply::new(givens);
        Self {
            evaluator: supply.evaluator(stop),
            supply,
            extent: (0, 0),
            cache: Cache::default(),
            assignment: Assignment::default(),
            options: Options { stop: stop.clone(), ..Options::default() },
        }
    }

    /// Forgets the terms of earlier grids, whose order could steer a search.
    pub fn renew(&mut self) {
        self.evaluator = self.supply.evaluator(&self.options.stop);
    }

    /// Whether the level solves the puzzle. A lower one may do so too.
    pub fn check(&mut self, clues: &[Value], level: Difficulty) -> Fallible<Verdict> {
        self.try_levels(clues, &[level])
    }

    /// The lowest level that solves the puzzle, up to `hardest`.
    pub fn rate(&mut self, clues: &[Value], hardest: Difficulty) -> Fallible<Verdict> {
        self.try_levels(
            clues,
            &[Difficulty::Propagate, Difficulty::Probe, Difficulty::Search][..=hardest as usize],
        )
    }

    fn try_levels(&mut self, clues: &[Value], levels: &[Difficulty]) -> Fallible<Verdict> {
        let mut verdict = Verdict::Broken;
        if self.evaluator.next_puzzle(self.supply.with(clues)).is_ok() {
            let model = &mut self.evaluator.model;
            let mut problem =
                lower::lower(&mut model.terms, Rules::of(&model.parts), &self.options, &mut self.cache);
            self.extent = problem.engine.extent();
            for &level in levels {
                verdict = self.solve(&mut problem, level);
                if !matches!(verdict, Verdict::Open(_)) {
                    break;
                }
            }
        }
        if self.options.stop.requested() { Err(Fault::stopped()) } else { Ok(verdict) }
    }

    fn solve(&mut self, problem: &mut Problem, level: Difficulty) -> Verdict {
        let values = |problem: &Problem| -> Vec<Option<i64>> {
            problem.variables.iter().map(|(_, input)| input.value(problem.engine.store())).collect()
        };
        let engine = &mut problem.engine;
        engine.start(&[], 2);
        let step = match level {
            Difficulty::Search => engine.persist(u64::MAX),
            _ if engine.consequences(&[], level == Difficulty::Probe).is_err() => Step::Exhausted,
            _ if engine.is_decided() => engine.dive(u64::MAX, None, |_| None),
            _ => {
                return Verdict::Open(
                    (0..)
                        .zip(values(problem))
                        .filter(|(_, value)| value.is_none())
                        .map(|(at, _)| at)
                        .collect(),
                );
            }
        };
        if step != Step::Solution {
            return Verdict::Broken;
        }
        let (model, assignment) = (&self.evaluator.model, &mut self.assignment);
        problem.read_first(&model.terms, assignment);
        if model.constraints().any(|rule| assignment.value(&model.terms, rule.term) == 0) {
            return Verdict::Broken;
        } else if problem.next_trails() {
            return Verdict::Open(Vec::new());
        } else if level == Difficulty::Search {
            let first = values(problem);
            problem.engine.move_on();
            if problem.engine.persist(u64::MAX) != Step::Exhausted {
                let second = values(problem);
                return Verdict::Open((0..first.len()).filter(|&at| first[at] != second[at]).collect());
            }
        }
        Verdict::Sound(level)
    }
}

impl Verdict {
    pub fn difficulty(&self) -> Option<Difficulty> {
        if let Self::Sound(difficulty) = *self { Some(difficulty) } else { None }
    }
}
