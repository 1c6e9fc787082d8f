//! Which squares of the board a rule or a variable is about, and the board with those marked.

use rustc_hash::FxHashMap;

use super::puzzle::Puzzle;
use crate::eval::{Array, Keys, Partial, Value};
use crate::model::{Op, Terms};
use crate::render::{Mark, Marked, marked_board};

/// A rule over more variables than this, and over most of them, is about no place in particular.
const FEW_VARIABLES: usize = 4;

impl Puzzle<'_> {
    /// The cell that is a subject's key or value, or the two ends of the link that is its key.
    pub fn subject_marks(
        &self,
        subject: usize,
        value: Option<i64>,
        mark: Mark,
    ) -> impl Iterator<Item = Marked> {
        let subject = &self.subjects[subject];
        let key = subject.key.as_ref();
        let cell = key.and_then(Value::as_cell).filter(|_| !subject.is_of_walk);
        let value = value.and_then(|value| subject.value(value).as_cell());
        let cell = cell.or(value).map(|point| Marked { point, is_link_end: false, mark });
        let ends = key.and_then(Value::as_link).into_iter().flatten();
        cell.into_iter().chain(ends.map(move |point| Marked { point, is_link_end: true, mark }))
    }

    /// `own` is for the one cell that a rule belongs to, as a clue does.
    pub fn rule_marks(&self, rules: &[usize], values: &[Option<i64>], own: Mark) -> Vec<Marked> {
        let mut marks = Vec::new();
        for &rule in rules {
            let cells = self.rules[rule].loop_values.iter().filter_map(|(_, value)| value.as_cell());
            marks.extend(cells.map(|point| Marked { point, is_link_end: false, mark: own }));
            let scope = &self.scopes[rule];
            if scope.len() <= FEW_VARIABLES.max(self.subjects.len() / 2) {
                let mark = if scope.len() == 1 { own } else { Mark::Part };
                let subjects = scope.iter().filter_map(|variable| self.subject_of.get(variable));
                marks
                    .extend(subjects.flat_map(|&subject| self.subject_marks(subject, values[subject], mark)));
            }
        }
        marks
    }

    /// The first `show` that is drawn on a board, with these values of the subjects.
    pub fn picture(&mut self, values: &[Option<i64>], marks: &[Marked], terms: &mut Terms) -> Option<String> {
        let mut partial = Partial::new(terms);
        let known = self.subjects.iter().zip(values).filter_map(|(subject, &value)| Some((subject, value?)));
        known
            .filter(|(subject, _)| !subject.is_of_walk)
            .for_each(|(subject, value)| partial.set(subject.term, value));
        let mut boxes = self.boxes(terms);
        let mut sketches = self.evaluating(terms, |evaluator| evaluator.sketched(&mut partial));
        if let Some(first) = sketches.first_mut() {
            first.backdrop = first.backdrop.take().or_else(|| boxes.take());
            if let Some(steps) = self.steps_taken(values) {
                first.value = steps;
            }
        }
        sketches.iter().find_map(|sketch| marked_board(sketch, marks))
    }

    /// If all the subjects are of walks: the steps that are known to be taken.
    fn steps_taken(&self, values: &[Option<i64>]) -> Option<Value> {
        let taken = self.subjects.iter().zip(values).filter(|&(_, &value)| value == Some(1));
        let are_walks = !self.subjects.is_empty() && self.subjects.iter().all(|subject| subject.is_of_walk);
        are_walks.then(|| Value::list(taken.filter_map(|(subject, _)| subject.key.clone())))
    }

    /// A grid that numbers the boxes, if `distinct` rules over several rows and columns tile the board.
    fn boxes(&self, terms: &Terms) -> Option<Value> {
        let cell = |variable| self.subjects[*self.subject_of.get(variable)?].key.as_ref()?.as_cell();
        let mut numbers = FxHashMap::default();
        for (rule, number) in
            self.rules.iter().zip(0..).filter(|(rule, _)| terms.op(rule.term) == Op::Distinct)
        {
            let cells: Vec<_> = terms.arguments(rule.term).iter().map(cell).collect::<Option<_>>()?;
            let frame =
                Keys::new(cells.iter().map(|&(row, column)| Value::Pair(row, column)).collect()).frame?;
            if frame.top < frame.bottom && frame.left < frame.right && frame.area() == cells.len() as u64 {
                numbers.extend(cells.into_iter().map(|cell| (cell, number)));
            }
        }
        let keys: Vec<Value> =
            self.subjects.iter().map(|subject| subject.key.clone()).collect::<Option<_>>()?;
        let numbered = keys.iter().map(|key| numbers.get(&key.as_cell()?).copied().map(Value::Int));
        let numbered = numbered.collect::<Option<_>>().filter(|_| numbers.len() == keys.len())?;
        let has_several = numbers.values().min() < numbers.values().max();
        has_several.then(|| Value::Array(Array::new(Some(Keys::new(keys)), numbered)))
    }
}
