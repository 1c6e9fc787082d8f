//! The chain of deductions, from the clues and a player's entries.

use super::attempt::Attempt;
use super::bench::{Halting, Workshop};
use super::citation::{Fact, Rule};
use super::deduction::Deduction;
use super::entries::Entry;
use super::oracle::Oracle;
use super::puzzle::Puzzle;
use super::{Inquiry, agreement};
use crate::model::Term;
use crate::render::{Mark, Marked};
use crate::{Error, Status};

/// One deduction. It displays as text for people.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Hint {
    /// The value that follows.
    pub fact: Fact,
    /// What it follows from, together with the values known before. None of them can be left out.
    pub rules: Vec<Rule>,
}

/// The deductions of one puzzle, easiest first. Each is worked out when it is asked for.
pub struct Hints<'p> {
    pub(super) status: Status,
    pub(super) wrong: Vec<Vec<Fact>>,
    pub(super) known: Vec<Fact>,
    chain: Option<Chain<'p>>,
}

struct Chain<'p> {
    puzzle: Puzzle<'p>,
    deduction: Deduction,
    /// By subject.
    solution: Vec<i64>,
    known: Vec<Option<i64>>,
    /// Each with its subject, until a hint has put that right.
    wrong_marks: Vec<(usize, Marked)>,
    /// For the last hint.
    marks: Vec<Marked>,
}

impl<'p> Inquiry<'p> {
    /// Deduces from the clues, and from those entries of `attempt` that are not wrong.
    ///
    /// A puzzle with no solution has no hints. Fails if the attempt cannot be read as an answer to it.
    pub fn hints(self, attempt: Option<&Attempt>) -> Result<Hints<'p>, Error> {
        let mut hints = Hints { status: self.status, wrong: Vec::new(), known: Vec::new(), chain: None };
        if let Some((mut puzzle, mut workshop)) = self.parts.filter(|_| self.status != Status::Unsolvable) {
            let entries = attempt.map(|attempt| attempt.entries(&mut puzzle, &mut workshop, &self.shown));
            if hints.begin(puzzle, workshop, entries.transpose()?.unwrap_or_default()).is_err() {
                hints.status = Status::Unknown;
            }
        }
        Ok(hints)
    }
}

impl<'p> Hints<'p> {
    fn begin(&mut self, puzzle: Puzzle<'p>, mut workshop: Workshop, entries: Vec<Entry>) -> Halting<()> {
        let (rules, mut given) =
            (puzzle.rule_terms(), Vec::from_iter(entries.iter().map(|entry| entry.term)));
        let mut wrong_marks = Vec::new();
        for misfit in agreement::misfits(&mut workshop, rules.clone(), &given)? {
            self.wrong.push(misfit.iter().map(|&entry| entries[entry].fact.clone()).collect());
            for entry in misfit {
                given[entry] = Term::TRUE;
                if let Some((subject, value)) = entries[entry].setting {
                    let marks = puzzle.subject_marks(subject, Some(value), Mark::Wrong);
                    wrong_marks.extend(marks.map(|mark| (subject, mark)));
                }
            }
        }
        let constraints = [&rules[..], &given].concat();
        if given.iter().any(|&entry| workshop.value(entry) == 0) {
            workshop.solve(constraints.clone())?;
        }
        let (solution, claims) = puzzle.claims(&mut workshop);
        let mut holds = vec![(self.status == Status::Unique).then_some(true); claims.len()];
        if self.status == Status::Multiple {
            agreement::settle(&mut workshop, constraints, &claims, &mut holds)?;
        }
        let mut known = puzzle.clues(&workshop.terms);
        let right = entries.iter().zip(&given).filter(|&(entry, &term)| entry.term == term);
        right
            .filter_map(|(entry, _)| entry.setting)
            .for_each(|(subject, value)| known[subject] = Some(value));
        self.known = puzzle.facts(&known, &workshop.terms);

        let subjects = 0..claims.len();
        let open = subjects.clone().filter(|&at| known[at].is_none() && holds[at] == Some(true)).collect();
        let accepted =
            subjects.filter(|&at| known[at].is_some()).chain(claims.len()..claims.len() + given.len());
        let oracle = Oracle::new(workshop, rules, [claims, given].concat());
        let deduction = Deduction::new(oracle, &puzzle, accepted, open);
        self.chain = Some(Chain { puzzle, deduction, solution, known, wrong_marks, marks: Vec::new() });
        Ok(())
    }

    /// As [`Inquiry::status`], but `Unknown` once a stop has ended the hints.
    pub fn status(&self) -> Status {
        self.status
    }

    /// The wrong entries of the attempt. No solution has all those of one group, and most groups have one.
    pub fn wrong(&self) -> &[Vec<Fact>] {
        &self.wrong
    }

    /// What the first hint starts from: the clues, and the other entries.
    pub fn known(&self) -> &[Fact] {
        &self.known
    }

    /// How many variables have no value yet. After the last hint, these differ between solutions.
    pub fn left(&self) -> usize {
        self.chain.as_ref().map_or(0, |chain| chain.known.iter().filter(|value| value.is_none()).count())
    }

    /// The board as far as it is known, with wrong entries and the last hint marked, if the model has one.
    pub fn board(&mut self) -> Option<String> {
        let Chain { puzzle, deduction, known, wrong_marks, marks, .. } = self.chain.as_mut()?;
        let marks: Vec<Marked> =
            wrong_marks.iter().map(|&(_, mark)| mark).chain(marks.iter().copied()).collect();
        puzzle.picture(known, &marks, &mut deduction.workshop().terms)
    }
}

impl Iterator for Hints<'_> {
    type Item = Hint;

    fn next(&mut self) -> Option<Hint> {
        let Chain { puzzle, deduction, solution, known, wrong_marks, marks } = self.chain.as_mut()?;
        marks.clear();
        if deduction.is_done() {
            return None;
        }
        let (subject, rules) = deduction.step().inspect_err(|_| self.status = Status::Unknown).ok()?;
        known[subject] = Some(solution[subject]);
        wrong_marks.retain(|&(wrong, _)| wrong != subject);
        *marks = puzzle.rule_marks(&rules, known, Mark::Part);
        marks.extend(puzzle.subject_marks(subject, known[subject], Mark::Focus));
        let terms = &deduction.workshop().terms;
        Some(Hint { fact: puzzle.fact(subject, solution[subject], terms), rules: puzzle.cite(&rules, terms) })
    }
}
