//! `distinct`, and not-equal.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::Lowering;
use super::views::MOST_LISTED;
use crate::engine::{ELSEWHERE, Enum, Lit, State};
use crate::model::{Intervals, Op, Term};
use crate::propagators::{DistinctBounds, DistinctWide, HiddenSingles, Overlaps, Values, View};

/// Among smaller permutations a guess costs less than reasoning about how they overlap.
const SMALLEST_OVERLAPPED: u32 = 12;

/// A variable, and the value of its position 0.
type Member = (Enum, i64);

fn span(members: &[Member]) -> (i64, u64) {
    let low = members.iter().map(|&(_, base)| base).min().unwrap_or(0);
    (
        low,
        members
            .iter()
            .map(|&(variable, base)| base.abs_diff(low).saturating_add(variable.size.into()))
            .max()
            .unwrap_or(0),
    )
}

impl Lowering<'_> {
    /// The term as a variable plus a constant, if it is one of a single word.
    pub(super) fn offset_word(&mut self, term: Term) -> Option<Member> {
        match self.has_small_view(term).then(|| self.view(term))? {
            View { variable, values: Values::From(base) } if variable.first != 0 => Some((variable, base)),
            _ => None,
        }
    }

    /// Makes two terms differ through the engine's peer lists, if they can.
    pub(super) fn differ(&mut self, a: Term, b: Term) -> bool {
        let Some((a, b)) =
            self.offset_word(a).zip(self.offset_word(b)).filter(|&(a, b)| span(&[a, b]).1 <= 64)
        else {
            return false;
        };
        self.engine.differ((a.0.first, a.1), (b.0.first, b.1));
        true
    }

    pub(super) fn distinct(&mut self, terms: &[Term]) {
        if !terms.iter().all(|&term| self.is_listable(term, MOST_LISTED)) {
            let members = self.ints_of(terms);
            return self.engine.post(DistinctBounds::new(members));
        }
        let (mut views, mut taken) = (Vec::with_capacity(terms.len()), Vec::new());
        for &term in terms {
            match self.fixed(term) {
                Some(value) => taken.push(value),
                None => views.push(self.view(term)),
            }
        }
        let set: Intervals = taken.iter().copied().collect();
        self.engine.require((set.size() == taken.len() as u64).into());
        if !taken.is_empty() {
            let free = set.complement();
            views.iter().for_each(|view| self.restrict(view, &free, &[]));
        }
        if views.len() > 1 && !self.is_over() {
            let members = self.line_up(&views);
            if span(&members).1 <= 64 {
                self.distinct_in_one_word(&members)
            } else {
                self.distinct_in_several(members)
            }
        }
    }

    /// Variables whose positions, each plus a constant, are equal just when the views are.
    fn line_up(&mut self, views: &[View]) -> Vec<Member> {
        let offset = |view: &View| {
            if let Values::From(base) = view.values { Some((view.variable, base)) } else { None }
        };
        if let Some(members) = views.iter().map(offset).collect() {
            return members;
        }
        let values_of = |view: &View| {
            (0..view.variable.size as usize).map(|position| view.at(position)).collect::<Vec<_>>()
        };
        let values: Rc<[i64]> = views.iter().flat_map(values_of).collect::<Intervals>().values().collect();
        let member = |view: &View| {
            if values_of(view) == *values {
                return (view.variable, 0);
            }
            let (low, high) = view.bounds(&self.engine);
            // Where all fit in a word, or may be a permutation, they line up exactly.
            let is_tight = values.len() <= views.len().max(64);
            let range = if is_tight {
                0..values.len()
            } else {
                values.partition_point(|&value| value < low)..values.partition_point(|&value| value <= high)
            };
            let own = View {
                variable: self.engine.new_enum(range.len()),
                values: Values::Table(values[range.clone()].into()),
            };
            self.relate(view, &own, |a, b| a == b);
            (own.variable, range.start as i64)
        };
        views.iter().map(member).collect()
    }

    fn distinct_in_one_word(&mut self, members: &[Member]) {
        for (at, &(a, a_base)) in members.iter().enumerate() {
            members[..at]
                .iter()
                .for_each(|&(b, b_base)| self.engine.differ((a.first, a_base), (b.first, b_base)));
        }
        let (low, _) = span(members);
        let members: Vec<_> =
            members.iter().map(|&(variable, base)| (variable.first, (base - low) as u32)).collect();
        let values = members
            .iter()
            .fold(0, |values, &(word, shift)| values | self.engine.word(word as usize) << shift);
        let needed = members.len() as u32;
        self.engine.require((values.count_ones() >= needed).into());
        // With many values to spare it would seldom find anything.
        if needed > 2 && (needed..=needed + needed / 4).contains(&values.count_ones()) {
            self.engine.post(HiddenSingles { members: members.clone(), values, needed });
        }
        if values.count_ones() == needed
            && needed >= SMALLEST_OVERLAPPED
            && members.iter().all(|&(_, shift)| shift == 0)
        {
            self.permutations.push((low, members.into_iter().map(|(word, _)| word).collect()));
        }
    }

    pub(super) fn add_overlaps(&mut self) {
        self.permutations.sort_by_key(|&(base, _)| base);
        for aligned in self.permutations.chunk_by(|a, b| a.0 == b.0).filter(|aligned| aligned.len() > 1) {
            let groups: Vec<&[u32]> = aligned.iter().map(|(_, words)| &words[..]).collect();
            Overlaps::new(&groups).into_iter().for_each(|overlaps| self.engine.post(overlaps));
        }
    }

    fn distinct_in_several(&mut self, members: Vec<Member>) {
        let (first, base) = members[0];
        if members.iter().all(|&(variable, other)| (variable.size, other) == (first.size, base)) {
            let union = |word| {
                members.iter().fold(0, |values, &(variable, _)| values | self.engine.mask(variable, word))
            };
            let unions: Vec<u64> = (0..first.word_count()).map(union).collect();
            let values: usize = unions.iter().map(|values| values.count_ones() as usize).sum();
            self.engine.require((values >= members.len()).into());
            for (&values, word) in unions.iter().zip(0..).filter(|_| values == members.len()) {
                let members = members.iter().map(|(variable, _)| (variable.first + word, 0));
                let members =
                    members.filter(|&(word, _)| self.engine.word(word as usize) != ELSEWHERE).collect();
                self.engine.post(HiddenSingles { members, values, needed: values.count_ones() });
            }
        }
        if members.iter().all(|(variable, _)| variable.word_count() <= DistinctWide::MOST_WORDS) {
            return self.engine.post(DistinctWide { members });
        }
        let members = members
            .into_iter()
            .map(|(variable, base)| self.int_of_view(&View { variable, values: Values::From(base) }))
            .collect();
        self.engine.post(DistinctBounds::new(members));
    }

    pub(super) fn distinct_if_present(&mut self, terms: &[Term], presence: &[Term], unless: &[Lit]) {
        let unless = [self.any(unless)];
        for takers in self.rivals(terms, presence) {
            self.at_most_of(&takers, 1, &unless);
        }
    }

    /// The literal for "a `Distinct` or `DistinctPresent` is broken".
    pub(super) fn has_repeat(&mut self, term: Term) -> Lit {
        let (arguments, always) =
            (self.terms.arguments(term), vec![Term::TRUE; self.terms.arguments(term).len()]);
        let (terms, presence) = if self.terms.op(term) == Op::Distinct {
            (arguments, &always[..])
        } else {
            arguments.split_at(arguments.len() / 2)
        };
        let mut repeats = Vec::new();
        for takers in self.rivals(terms, presence) {
            repeats.push(if takers.len() == 2 {
                self.all(&takers)
            } else {
                let repeat = self.engine.new_lit();
                self.at_least_of(&takers, 2, &[!repeat]);
                self.at_most_of(&takers, 1, &[repeat]);
                repeat
            });
        }
        self.any(&repeats)
    }

    /// Groups of literals such that the present terms are distinct if no two of a group hold.
    fn rivals(&mut self, terms: &[Term], presence: &[Term]) -> Vec<Vec<Lit>> {
        let presence = self.lits_of(presence);
        if !terms.iter().all(|&term| self.is_listable(term, 64.max(terms.len() as u64).min(MOST_LISTED))) {
            let pairs = (0..terms.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
            let pairs = pairs.map_while(|(a, b)| {
                (!self.is_over())
                    .then(|| vec![self.equal(terms[a], terms[b]), self.all(&[presence[a], presence[b]])])
            });
            return pairs.collect();
        }
        let mut takers = BTreeMap::<i64, Vec<Lit>>::new();
        for (&term, present) in terms.iter().zip(presence) {
            let view = self.view(term);
            for value in self
                .engine
                .positions(view.variable)
                .map(|position| view.at(position))
                .collect::<Intervals>()
                .values()
            {
                let equal = self.view_within(&view, &Intervals::range(value, value));
                let takes = self.all(&[present, equal]);
                takers.entry(value).or_default().extend((takes != Lit::FALSE).then_some(takes));
            }
        }
        takers.into_values().filter(|takers| takers.len() > 1).collect()
    }
}
