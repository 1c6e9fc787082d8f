//! `no_overlap` and `cumulative`.

use super::Lowering;
use crate::engine::{Int, Lit, Outlook};
use crate::model::Term;
use crate::propagators::{Cumulative, Disjunctive, Task};

/// More tasks than this get no literal for each two, but share a capacity of one.
const MOST_ORDERED: usize = 300;

impl Lowering<'_> {
    pub(super) fn no_overlap(&mut self, term: Term, unless: &[Lit]) {
        let arguments = self.terms.arguments(term);
        let (starts, lengths) = arguments.split_at(arguments.len() / 2);
        let known: Option<Vec<i64>> = lengths.iter().map(|&length| self.fixed(length)).collect();
        let Some(lengths) = known.filter(|_| unless.is_empty() && starts.len() <= MOST_ORDERED) else {
            let needs = vec![Int::constant(1); starts.len()];
            return self.share(starts, lengths, needs, Int::constant(1), unless);
        };
        let tasks: Vec<_> = starts
            .iter()
            .zip(lengths)
            .filter(|&(_, length)| length > 0)
            .map(|(&start, length)| (self.int(start), length))
            .collect();
        if tasks.len() > 1 {
            self.settings.bounds_last = true;
            self.settings.outlook.note(Outlook::Pays);
            let disjunctive = Disjunctive::new(tasks, || self.engine.new_lit());
            self.engine.post(disjunctive);
        }
    }

    pub(super) fn cumulative(&mut self, term: Term, unless: &[Lit]) {
        let (arguments, count) = (self.terms.arguments(term), self.terms.arguments(term).len() / 3);
        let (needs, capacity) =
            (self.ints_of(&arguments[2 * count..3 * count]), self.int(arguments[3 * count]));
        self.share(&arguments[..count], &arguments[count..2 * count], needs, capacity, unless);
    }

    fn share(&mut self, starts: &[Term], lengths: &[Term], needs: Vec<Int>, capacity: Int, unless: &[Lit]) {
        let task =
            |((&start, &length), need)| Task { start: self.int(start), length: self.int(length), need };
        let tasks = starts.iter().zip(lengths).zip(needs).map(task).collect();
        let condition = !self.any(unless);
        self.settings.outlook.note(Outlook::Pays);
        self.engine.post(Cumulative::new(tasks, capacity, condition));
    }
}
