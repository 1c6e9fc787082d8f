//! `distinct`, and not-equal.

use smallvec::{SmallVec, smallvec};

use super::Lowering;
use super::booleans::Lits;
use super::distinct_sums::Group;
use super::views::MOST_LISTED;
use crate::engine::{ELSEWHERE, Enum, Lit, Outlook, State};
use crate::model::{Intervals, Op, Term, Terms};
use crate::propagators::{DistinctBounds, DistinctWide, HallSets, HiddenSingles, Overlaps, Values, View};

/// Among fewer variables a guess costs less than looking for Hall sets, or at how permutations overlap.
const LARGE_GROUP: usize = 12;

const MOST_SEARCHED: usize = 256;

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

/// Variables whose positions, each plus a constant, are equal just when the views are.
fn line_up(views: &[View]) -> Option<Vec<Member>> {
    let member = |view: &View| match &view.values {
        Values::From(base) => Some((view.variable, *base)),
        Values::Table(_) => None,
    };
    let is_one_table = matches!(&views[0].values, Values::Table(table) if table.is_sorted_by(|a, b| a < b))
        && views.iter().all(|view| view.values == views[0].values);
    if is_one_table {
        Some(views.iter().map(|view| (view.variable, 0)).collect())
    } else {
        views.iter().map(member).collect()
    }
}

/// The two variables of a constraint that is `x != y`.
pub fn unequal_variables(terms: &Terms, constraint: Term) -> Option<[Term; 2]> {
    let inner = *terms.arguments(constraint).first().filter(|_| terms.op(constraint) == Op::Not)?;
    let sides = terms.arguments(inner);
    (terms.op(inner) == Op::Equal && sides.iter().all(|&side| terms.op(side) == Op::Variable))
        .then(|| [sides[0], sides[1]])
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
        if views.len() < 2 || self.is_over() {
            return;
        }
        if self.distinct_as_tiling(&views).is_some() {
            return;
        }
        match line_up(&views) {
            Some(members) if span(&members).1 <= 64 => self.distinct_in_one_word(&members),
            Some(members) if self.are_roomy(&views) || DistinctWide::are_aligned(&members) => {
                self.distinct_in_several(members)
            }
            _ => self.distinct_by_value(&views),
        }
    }

    /// Whether a view has, on average, over half as many values as there are views.
    fn are_roomy(&self, views: &[View]) -> bool {
        let positions: usize = views.iter().map(|view| self.engine.size(view.variable) as usize).sum();
        positions > views.len() * views.len() / 2
    }

    /// For views that do not line up: each value is taken at most once, and if none is to spare, once.
    fn distinct_by_value(&mut self, views: &[View]) {
        let takers = self.takers(views, &vec![Lit::TRUE; views.len()]);
        if views.len() > 64 {
            self.settings.outlook.note(Outlook::Pays);
        }
        self.engine.require((takers.len() >= views.len()).into());
        let rows = self.counts.rows.len();
        for lits in &takers {
            self.at_most_of(lits, 1, &[]);
            if takers.len() == views.len() {
                self.engine.clause(lits);
            }
        }
        // Relaxing these counts costs more than the matching that it would amount to.
        self.counts.rows.truncate(rows);
    }

    /// For each value, the literals for a view being present and having it.
    pub(super) fn takers(&mut self, views: &[View], presence: &[Lit]) -> Vec<Lits> {
        let mut takers = Vec::new();
        for (view, &present) in views.iter().zip(presence) {
            let start = takers.len();
            takers.extend(
                self.engine
                    .positions(view.variable)
                    .map(|position| (view.at(position), view.variable.is(position))),
            );
            if present != Lit::TRUE
                || matches!(view.values, Values::Table(_)) && !takers[start..].is_sorted_by(|a, b| a.0 < b.0)
            {
                let mut own: SmallVec<[(i64, Lit); 8]> = takers.drain(start..).collect();
                own.sort_by_key(|&(value, _)| value);
                for same in own.chunk_by(|a, b| a.0 == b.0) {
                    let equal = self.any(&same.iter().map(|&(_, lit)| lit).collect::<Lits>());
                    takers.push((same[0].0, self.all(&[present, equal])));
                }
            }
        }
        takers.sort_by_key(|&(value, _)| value);
        takers.chunk_by(|a, b| a.0 == b.0).map(|same| same.iter().map(|&(_, lit)| lit).collect()).collect()
    }

    fn distinct_in_one_word(&mut self, members: &[Member]) {
        self.engine.all_differ(members.iter().map(|&(variable, base)| (variable.first, base)));
        self.note_group(members);
    }

    /// Adds what follows from the members being distinct. Returns whether they have few values to spare.
    fn note_group(&mut self, members: &[Member]) -> bool {
        let (low, _) = span(members);
        let members: Vec<_> =
            members.iter().map(|&(variable, base)| (variable.first, (base - low) as u32)).collect();
        let values = members
            .iter()
            .fold(0, |values, &(word, shift)| values | self.engine.word(word as usize) << shift);
        let needed = members.len() as u32;
        self.engine.require((values.count_ones() >= needed).into());
        if members.iter().all(|&(_, shift)| shift == 0) {
            let (words, permuted) = (
                members.iter().map(|&(word, _)| word).collect(),
                (values.count_ones() == needed).then_some(values),
            );
            self.groups.push(Group { words, base: low, permuted });
        }
        // With many values to spare it would seldom find anything.
        let is_tight = needed > 2 && (needed..=needed + needed / 4).contains(&values.count_ones());
        if is_tight && members.len() >= LARGE_GROUP {
            self.engine.post(HallSets::new(members.clone()));
        }
        if is_tight {
            self.engine.post(HiddenSingles { members, values, needed });
        }
        is_tight
    }

    /// Whether the words are known never to have the same bit.
    pub(super) fn are_grouped(&self, words: &[u32]) -> bool {
        // Looking through very many groups for each constraint would take quadratic time.
        self.groups
            .iter()
            .take(MOST_SEARCHED)
            .any(|group| words.iter().all(|word| group.words.contains(word)))
    }

    /// The same for variables whose inequalities are posted one by one.
    pub(super) fn note_clique(&mut self, variables: &[Term]) -> bool {
        let members =
            variables.iter().map(|&variable| self.offset_word(variable)).collect::<Option<Vec<_>>>();
        members.is_some_and(|members| span(&members).1 <= 64 && self.note_group(&members))
    }

    /// Notes each `x != y` as a group, if there are sums that could use it.
    pub(super) fn note_pairs(&mut self, constraints: &[Term]) {
        for &constraint in if self.pinned.is_empty() { &[] } else { constraints } {
            if let Some(sides) = unequal_variables(self.terms, constraint) {
                self.note_clique(&sides);
            }
        }
    }

    pub(super) fn add_overlaps(&mut self) {
        let is_large = |group: &&Group| group.permuted.is_some() && group.words.len() >= LARGE_GROUP;
        let mut large: Vec<&Group> = self.groups.iter().filter(is_large).collect();
        large.sort_by_key(|group| group.base);
        for aligned in large.chunk_by(|a, b| a.base == b.base).filter(|aligned| aligned.len() > 1) {
            let groups: Vec<&[u32]> = aligned.iter().map(|group| &group.words[..]).collect();
            Overlaps::new(&groups).into_iter().for_each(|overlaps| self.engine.post(overlaps));
        }
    }

    fn distinct_in_several(&mut self, members: Vec<Member>) {
        if DistinctWide::are_aligned(&members) {
            let union = |word| {
                members.iter().fold(0, |values, &(variable, _)| values | self.engine.mask(variable, word))
            };
            let unions: Vec<u64> = (0..members[0].0.word_count()).map(union).collect();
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
            return self.engine.post(DistinctWide::new(members));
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
    fn rivals(&mut self, terms: &[Term], presence: &[Term]) -> Vec<Lits> {
        let presence = self.lits_of(presence);
        if !terms.iter().all(|&term| self.is_listable(term, 64.max(terms.len() as u64).min(MOST_LISTED))) {
            let pairs = (0..terms.len()).flat_map(|second| (0..second).map(move |first| (first, second)));
            let pairs = pairs.map_while(|(a, b)| {
                (!self.is_over())
                    .then(|| smallvec![self.equal(terms[a], terms[b]), self.all(&[presence[a], presence[b]])])
            });
            return pairs.collect();
        }
        let views: Vec<View> = terms.iter().map(|&term| self.view(term)).collect();
        let takers = self.takers(&views, &presence);
        takers.into_iter().filter(|takers| takers.len() > 1).collect()
    }
}
