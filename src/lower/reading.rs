//! Reads and restricts the model's variables in any state of an engine, and not only in a solution.

use rustc_hash::FxHashMap;

use super::Problem;
use super::narrowing::restrictions;
use super::walks::Encoding;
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
            for term in terms.walks[walk].variables() {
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
