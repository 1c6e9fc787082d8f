//! Why a puzzle has no solution, or how far its solutions agree.

use super::bench::Workshop;
use super::citation::{Fact, Kind, Rule};
use super::oracle::Oracle;
use super::puzzle::Puzzle;
use super::{Inquiry, agreement, clash};
use crate::Status;
use crate::model::Term;
use crate::render::Mark;

/// What [`Inquiry::why`] found. It displays as text for people.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Why {
    /// As [`Inquiry::status`], but `Unknown` if a stop cut the explanation short.
    pub status: Status,
    /// With no solution: rules that cannot all hold, though they can without any one of them.
    /// After a stop they still clash, but some may not be needed.
    pub clash: Vec<Rule>,
    /// The variables that have one value in all solutions. Helpers are left out.
    pub same: Vec<Fact>,
    /// The variables in which solutions differ.
    pub open: Vec<String>,
    /// The best value of the objective.
    pub objective: Option<i64>,
    pub(super) board: Option<String>,
}

impl Inquiry<'_> {
    /// Finds a clash if there is no solution, and otherwise what all solutions share.
    pub fn why(self) -> Why {
        let (clash, same, open, board) = Default::default();
        let mut why = Why { status: self.status, clash, same, open, objective: self.objective, board };
        match self.parts {
            Some((puzzle, workshop)) if self.status == Status::Unsolvable => why.find_clash(puzzle, workshop),
            Some((puzzle, workshop)) => why.find_agreement(puzzle, workshop),
            None => {}
        }
        why
    }
}

impl Why {
    fn find_clash(&mut self, mut puzzle: Puzzle, mut workshop: Workshop) {
        if let Some((name, span)) = puzzle.empty.first() {
            return self.clash.push(Rule::at(puzzle.tree, *span, Kind::EmptyDomain(name.clone())));
        }
        let rules = puzzle.rule_terms();
        let mut clash: Vec<usize> = rules.iter().position(|&rule| rule == Term::FALSE).into_iter().collect();
        if clash.is_empty() {
            clash.extend(0..rules.len());
            let mut oracle = Oracle::new(workshop, rules, vec![Term::FALSE]);
            if clash::narrow(&mut oracle, &puzzle.scopes, &mut clash).is_err() {
                self.status = Status::Unknown;
                // All the rules together would say nothing.
                if clash.len() == puzzle.rules.len() {
                    return;
                }
            }
            workshop = oracle.workshop;
        }
        let terms = &mut workshop.terms;
        self.clash = puzzle.cite(&clash, terms);
        let clues = puzzle.clues(terms);
        let marks = puzzle.rule_marks(&clash, &clues, Mark::Focus);
        self.board = puzzle.picture(&clues, &marks, terms);
    }

    fn find_agreement(&mut self, mut puzzle: Puzzle, mut workshop: Workshop) {
        let (values, claims) = puzzle.claims(&mut workshop);
        let mut holds = vec![(self.status == Status::Unique).then_some(true); claims.len()];
        if self.status == Status::Multiple
            && agreement::settle(&mut workshop, puzzle.rule_terms(), &claims, &mut holds).is_err()
        {
            self.status = Status::Unknown;
        }
        let same: Vec<Option<i64>> = values
            .iter()
            .zip(&holds)
            .map(|(&value, &holds)| (holds == Some(true)).then_some(value))
            .collect();
        let open: Vec<usize> = (0..holds.len()).filter(|&subject| holds[subject] == Some(false)).collect();
        self.same = puzzle.facts(&same, &workshop.terms);
        self.open = open.iter().map(|&subject| puzzle.subjects[subject].name.clone()).collect();
        if self.status == Status::Multiple && open.is_empty() {
            self.open = puzzle.walk_names();
        }
        let marks: Vec<_> =
            open.iter().flat_map(|&subject| puzzle.subject_marks(subject, None, Mark::Part)).collect();
        self.board = puzzle.picture(&same, &marks, &mut workshop.terms);
    }
}
