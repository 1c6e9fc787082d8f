//! An engine, with the way from the model's variables to its words and back.

use rustc_hash::FxHashMap;

use super::narrowing::restrictions;
use super::sources::plain_lit;
use super::trails::Trails;
use super::walks::Route;
use super::{Lowering, Memo};
use crate::engine::{Engine, Int, Lit, Outlook};
use crate::model::{Assignment, Op, Term, Terms};
use crate::propagators::{Input, View};

#[derive(Clone)]
pub struct Problem {
    pub engine: Engine,
    pub objective: Option<Int>,
    pub variables: Vec<(Term, Input)>,
    pub(super) routes: Vec<Route>,
    /// The literal of each watched term.
    pub watched: Vec<Lit>,
    /// By route: where the listing of the current solution's walks has come to.
    trails: Vec<Trails>,
    pub(super) views: Memo<View>,
    pub(super) ints: Memo<Int>,
    /// Whether [`Self::pass_trail`] has more to go.
    pub is_amid_trails: bool,
}

impl Lowering<'_> {
    pub(super) fn finish(
        mut self,
        variables: Vec<(Term, Input)>,
        routes: Vec<Route>,
        objective: Option<Int>,
        watched: Vec<Lit>,
    ) -> Problem {
        let is_boolean = |(variable, _): &&(Term, Input)| self.terms.is_boolean(*variable);
        let mostly_boolean = 2 * variables.iter().filter(is_boolean).count() >= variables.len();
        if mostly_boolean {
            self.settings.outlook.note(Outlook::Pays);
        }
        if self.settings.stop.requested() {
            self.engine.abandon();
        }
        let engine = self.engine.build(self.settings);
        Problem {
            engine,
            objective,
            watched,
            variables,
            routes,
            trails: Vec::new(),
            is_amid_trails: false,
            views: self.views,
            ints: self.ints,
        }
    }
}

impl Problem {
    /// Adds the literals that together mean a constraint, if it only restricts single variables.
    pub fn as_clues(&self, terms: &Terms, constraint: Term, clues: &mut Vec<Lit>) -> bool {
        if let Some(lit) = plain_lit(terms, &self.views, constraint) {
            clues.push(lit);
            return true;
        }
        restrictions(terms, constraint, true, &mut |term, set| {
            match (self.views.get(term), self.ints.get(term), set.pieces()) {
                _ if terms.op(term) != Op::Variable => return false,
                (Some(view), ..) => clues.extend(Lowering::restrictions(view, &set)),
                (_, Some(int), &[[low, high]]) => clues.extend([int.at_least(low), int.at_most(high)]),
                _ => return false,
            }
            true
        })
    }

    /// Whether a solution of the engine may stand for several of the model.
    pub fn has_trails(&self, terms: &Terms) -> bool {
        !self.routes.iter().all(|route| route.is_single(&terms.walks[route.walk]))
    }

    /// To be called on each new solution of the engine, before it is read.
    pub fn first_trails(&mut self, terms: &Terms) {
        self.trails.clear();
        self.trails.extend(
            self.routes.iter().map(|route| route.trails(&terms.walks[route.walk], self.engine.store())),
        );
    }

    /// Moves to the next solution of the model that the engine's solution stands for, if there is one.
    pub fn next_trails(&mut self) -> bool {
        self.trails.iter_mut().zip(&self.routes).any(|(trails, route)| route.primary && trails.advance())
    }

    /// For counting: leaves one solution of the model behind. False if the engine's stands for no more.
    pub fn pass_trail(&mut self, terms: &Terms) -> bool {
        if !self.is_amid_trails {
            self.first_trails(terms);
        }
        self.is_amid_trails = self.next_trails();
        self.is_amid_trails
    }

    /// The variables that have one value left in these words of the engine.
    pub fn fixed_in(&self, words: &[u64]) -> FxHashMap<Term, i64> {
        self.variables.iter().filter_map(|(variable, input)| Some((*variable, input.value(words)?))).collect()
    }

    /// Reads the first solution of the model that a new one of the engine stands for.
    pub fn read_first(&mut self, terms: &Terms, assignment: &mut Assignment) {
        self.first_trails(terms);
        self.read(terms, assignment);
    }

    pub fn read(&self, terms: &Terms, assignment: &mut Assignment) {
        assignment.clear(terms);
        for (variable, input) in &self.variables {
            assignment
                .set(*variable, input.value(self.engine.store()).expect("a solution fixes every variable"));
        }
        for (route, trails) in self.routes.iter().zip(&self.trails) {
            terms.walks[route.walk].assign(&trails.route, assignment);
            assignment.routes[route.walk].clone_from(&trails.route);
        }
    }
}
