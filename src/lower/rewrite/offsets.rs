//! Many `a != b + c` on variables too wide to be peers: each clique of them becomes a `distinct`.

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::Rewriting;
use crate::lower::forms::{bare, gaps};
use crate::model::{Op, Term};

const SMALLEST_CLIQUE: usize = 5;
/// The neighbors looked at in the hunt for cliques, for each inequality.
const EFFORT: usize = 32;

/// A variable plus a constant.
type Member = (Term, i64);
/// What a variable differs from, in order, each with whether a clique says so.
type Row = Vec<(Member, bool)>;

/// Keeps those of some sorted members that differ from the row's variable plus `offset`, and visits their marks.
fn keep_beside(members: &mut Vec<Member>, row: &mut Row, offset: i64, mut visit: impl FnMut(&mut bool)) {
    let mut row = row.iter_mut().peekable();
    members.retain(|&(variable, its)| {
        while row.next_if(|(other, _)| *other < (variable, its - offset)).is_some() {}
        row.next_if(|(other, _)| *other == (variable, its - offset)).map(|(_, mark)| visit(mark)).is_some()
    });
}

impl Rewriting<'_> {
    pub(super) fn gather_offsets(&mut self) {
        let (terms, stop) = (&*self.terms, self.stop);
        let is_wide = |variable: Term| terms.bounds(variable).1.abs_diff(terms.bounds(variable).0) >= 64;
        if self.rules.integers().filter(|&variable| is_wide(variable)).count() < SMALLEST_CLIQUE {
            return;
        }
        let forbidden = |constraint: Term| match bare(terms, (constraint, true)) {
            (term, false) if !stop.requested() => {
                gaps(terms, term).filter(|&([a, b], _)| is_wide(a) || is_wide(b))
            }
            _ => None,
        };
        let mut rows = IndexMap::<Term, Row, FxBuildHasher>::default();
        for ([a, b], gaps) in self.rules.constraints.iter().filter_map(|&constraint| forbidden(constraint)) {
            rows.entry(a).or_default().extend(gaps.iter().map(|&gap| ((b, gap), false)));
            rows.entry(b).or_default().extend(gaps.iter().map(|&gap| ((a, -gap), false)));
        }
        for row in rows.values_mut().take_while(|_| !stop.requested()) {
            row.sort_unstable();
            row.dedup();
        }
        let lengths: Vec<usize> = rows.values().map(Vec::len).collect();
        let (mut work, budget, mut cliques) = (0, EFFORT * lengths.iter().sum::<usize>(), Vec::new());
        for (number, at) in
            lengths.iter().enumerate().flat_map(|(number, &length)| (0..length).map(move |at| (number, at)))
        {
            let Some((&first, row)) = rows.get_index(number).filter(|(_, row)| !row[at].1) else { continue };
            if work > budget || stop.requested() {
                break;
            }
            let (mut clique, mut next) = (vec![(first, 0)], Some(row[at].0));
            let mut candidates: Vec<Member> = row.iter().map(|&(member, _)| member).collect();
            while let Some((variable, offset)) = next {
                work += candidates.len() + rows[&variable].len();
                keep_beside(&mut candidates, &mut rows[&variable], offset, |_| {});
                clique.push((variable, offset));
                // The farthest is the least likely to fit by chance.
                next = candidates.pop();
            }
            if clique.len() >= SMALLEST_CLIQUE {
                clique.sort_unstable();
                for &(variable, offset) in &clique {
                    keep_beside(&mut clique.clone(), &mut rows[&variable], offset, |mark| *mark = true);
                }
                cliques.push(clique);
            }
        }
        if cliques.is_empty() {
            return;
        }
        let is_said = |a: Term, other: Member| {
            rows.get(&a).is_some_and(|row| row.binary_search(&(other, true)).is_ok())
        };
        self.rules.constraints.retain(|&constraint| {
            forbidden(constraint).is_none_or(|([a, b], gaps)| !gaps.iter().all(|&gap| is_said(a, (b, gap))))
        });
        for clique in cliques {
            let shifted =
                |(variable, offset)| self.terms.linear(offset, &[(1, variable)]).expect("gaps are modest");
            let members: Vec<Term> = clique.into_iter().map(shifted).collect();
            self.rules.constraints.push(self.terms.predicate(Op::Distinct, &members, &[]));
        }
    }
}
