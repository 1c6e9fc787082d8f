//! Which squares of the board a rule or a variable is about, and the board with those marked.

use super::puzzle::{Puzzle, Requirement};
use crate::eval::{Array, Keys, Partial, Value};
use crate::model::{Op, Terms};
use crate::render::{Mark, Marked, boxes_among, marked_board};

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

    /// A grid that numbers the boxes, if the subjects are the cells of a rectangle that `distinct` rules tile.
    fn boxes(&self, terms: &Terms) -> Option<Value> {
        let keys = self.subjects.iter().map(|subject| subject.key.clone());
        let keys = Keys::new(keys.collect::<Option<_>>()?);
        let frame = keys.frame.filter(|frame| frame.area() == self.subjects.len() as u64)?;
        let width = frame.right.abs_diff(frame.left) as usize + 1;
        let cells = self.subjects.iter().filter_map(|subject| subject.key.as_ref()?.as_cell());
        let squares: Vec<usize> = cells
            .map(|(row, column)| (row - frame.top) as usize * width + (column - frame.left) as usize)
            .collect();
        let group = |rule: &Requirement| {
            let members = terms.arguments(rule.term).iter();
            let mut group: Vec<usize> =
                members.map(|term| Some(squares[*self.subject_of.get(term)?])).collect::<Option<_>>()?;
            group.sort_unstable();
            Some(group)
        };
        let groups = self.rules.iter().filter(|rule| terms.op(rule.term) == Op::Distinct).filter_map(group);
        let boxes = boxes_among(&groups.collect(), squares.len(), width)?;
        let numbers = squares.iter().map(|&at| Value::Int(boxes[at] as i64)).collect();
        (keys.values.len() == squares.len()).then(|| Value::Array(Array::new(Some(keys), numbers)))
    }
}
