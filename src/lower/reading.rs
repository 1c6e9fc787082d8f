//! Reads and restricts the model's variables in any state of an engine, and not only in a solution.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::narrowing::restrictions;
use super::walks::Encoding;
use super::{Lowering, Problem};
use crate::engine::{Lit, State, bits};
use crate::model::{Intervals, Op, Term, Terms};
use crate::propagators::{Input, Values, View};

/// What some of the engine's words stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Subject {
    /// A variable of the model, or one through which its rules see a walk.
    Variable(Term),
    /// The vertex of a walk at a position from 0, or past its end the vertex count.
    Position {
        walk: usize,
        at: usize,
    },
    /// How often a walk goes between two vertices.
    Move {
        walk: usize,
        ends: [u32; 2],
    },
    Objective,
}

impl Problem {
    pub fn subjects(&self, terms: &Terms) -> Vec<(Subject, Input)> {
        let variables = self.variables.iter().map(|(term, input)| (Subject::Variable(*term), input.clone()));
        let mut subjects: Vec<_> = variables.collect();
        for route in &self.routes {
            let walk = route.walk;
            match &route.encoding {
                Encoding::Positions(positions) => {
                    subjects.extend(positions.iter().enumerate().map(|(at, &variable)| {
                        (
                            Subject::Position { walk, at },
                            Input::View(View { variable, values: Values::From(0) }),
                        )
                    }));
                }
                Encoding::Moves { uses, .. } => {
                    subjects.extend(
                        uses.iter().map(|&(ends, int)| (Subject::Move { walk, ends }, Input::Int(int))),
                    );
                }
            }
            let walk = &terms.walks[walk];
            let parts = [&walk.first, &walk.last].into_iter().chain(&walk.visits);
            for &term in parts.chain(walk.uses.values()).chain(walk.positions.values()) {
                let view = self.views.get(term).cloned().map(Input::View);
                let input = view.or_else(|| self.ints.get(term).copied().map(Input::Int));
                subjects.extend(input.map(|input| (Subject::Variable(term), input)));
            }
        }
        subjects.extend(self.objective.map(|objective| (Subject::Objective, Input::Int(objective))));
        subjects
    }
}

/// The variables that the constraints restrict singly. A restriction that would leave no value is skipped.
pub fn clued_domains(terms: &Terms, constraints: impl Iterator<Item = Term>) -> FxHashMap<Term, Intervals> {
    let mut domains = FxHashMap::<Term, Intervals>::default();
    for constraint in constraints {
        restrictions(terms, constraint, true, &mut |term, set| {
            if terms.op(term) == Op::Variable {
                let domain = domains.entry(term).or_insert_with(|| terms.set(term));
                let narrower = domain.intersection(&set);
                if narrower.bounds().is_some() {
                    *domain = narrower;
                }
            }
            true
        });
    }
    domains
}

impl Input {
    pub fn words(&self) -> Range<usize> {
        let first = self.about().index();
        match self {
            Self::View(view) => first..first + view.variable.word_count(),
            _ => first..first + 1 + usize::from(self.about().is_bound()),
        }
    }

    pub fn domain(&self, state: &(impl State + ?Sized)) -> Intervals {
        match self {
            Self::Lit(lit) => Intervals::range(state.holds(*lit).into(), (!state.refutes(*lit)).into()),
            Self::View(view) => state.positions(view.variable).map(|position| view.at(position)).collect(),
            Self::Int(int) => match int.as_small() {
                Some((word, base)) => bits(state.word(word as usize)).map(|bit| base + bit as i64).collect(),
                None => Intervals::range(state.low(*int), state.high(*int)),
            },
        }
    }

    /// Adds literals that keep it in a set that is not empty, as far as its words can say so.
    pub fn keep_within(&self, set: &Intervals, lits: &mut Vec<Lit>) {
        let Some((low, high)) = set.bounds() else { return };
        match self {
            Self::Lit(lit) => lits.extend((low == high).then_some(if low == 0 { !*lit } else { *lit })),
            Self::View(view) => lits.extend(Lowering::restrictions(view, set)),
            Self::Int(int) => lits.extend([int.at_least(low), int.at_most(high)]),
        }
    }
}
