//! Many `a != b + c` on variables too wide to be peers: each clique of them becomes a `distinct`.

use super::Rewriting;
use crate::lower::Memo;
use crate::lower::forms::{bare, gaps};
use crate::model::{Op, Term};

const SMALLEST_CLIQUE: usize = 5;
/// The neighbors looked at in the hunt for cliques, for each inequality.
const EFFORT: usize = 32;
/// In place of a constraint: a clique says this too.
const SAID: u32 = u32::MAX;

/// A variable plus a constant, in one number that sorts by both. Adding to it adds to the constant.
type Member = i64;

fn member(variable: Term, offset: i64) -> Member {
    ((variable.index() as i64) << 32) + offset
}

/// What a variable differs from.
struct Row {
    variable: Term,
    /// In order, each with the constraint that says so.
    others: Vec<(Member, u32)>,
}

impl Row {
    /// Keeps those of some sorted members that differ from the variable plus `offset`, and visits their constraints.
    #[inline]
    fn keep_beside(&mut self, members: &mut Vec<Member>, offset: i64, mut visit: impl FnMut(&mut u32)) {
        let mut at = 0;
        members.retain(|&member| {
            let mut is_beside = false;
            while let Some((other, constraint)) =
                self.others.get_mut(at).filter(|(other, _)| *other <= member - offset)
            {
                if *other == member - offset {
                    is_beside = true;
                    visit(constraint);
                }
                at += 1;
            }
            is_beside
        });
    }
}

impl Rewriting<'_> {
    /// The rows, and by constraint how many entries it has in them.
    fn differences(&self) -> (Vec<Row>, Vec<Option<u8>>) {
        let terms = &*self.terms;
        let (mut rows, mut numbers) = (Vec::new(), Memo::new(terms.count()));
        let entries = |(&constraint, at): (&Term, u32)| {
            let (term, truth) = bare(terms, (constraint, true));
            let ([a, b], gaps) = (!truth && !self.stop.requested()).then(|| gaps(terms, term))??;
            ((self.is_wide(a) || self.is_wide(b)) && gaps.iter().all(|gap| gap.abs() < 1 << 29))
                .then_some(())?;
            for (variable, other, sign) in [(a, b, 1), (b, a, -1)] {
                let number = numbers.get(variable).copied().unwrap_or_else(|| {
                    numbers.insert(variable, rows.len());
                    rows.push(Row { variable, others: Vec::new() });
                    rows.len() - 1
                });
                gaps.iter().for_each(|gap| rows[number].others.push((member(other, sign * gap), at)));
            }
            Some(2 * gaps.len() as u8)
        };
        let entries = self.rules.constraints.iter().zip(0..).map(entries).collect();
        for row in rows.iter_mut().take_while(|_| !self.stop.requested()) {
            sort_nearly_sorted(&mut row.others);
        }
        (rows, entries)
    }

    fn is_wide(&self, variable: Term) -> bool {
        let (low, high) = self.terms.bounds(variable);
        high.abs_diff(low) >= 64
    }

    pub(super) fn gather_offsets(&mut self) {
        if self.rules.integers().filter(|&variable| self.is_wide(variable)).count() < SMALLEST_CLIQUE
            || self.terms.count() >= 1 << 30
        {
            return;
        }
        let (mut rows, mut unsaid) = self.differences();
        let numbers: rustc_hash::FxHashMap<i64, usize> =
            rows.iter().zip(0..).map(|(row, number)| (row.variable.index() as i64, number)).collect();
        let parts = |member: Member| (numbers[&((member + (1 << 31)) >> 32)], i64::from(member as i32));
        let (mut work, budget) = (0, EFFORT * rows.iter().map(|row| row.others.len()).sum::<usize>());
        let mut cliques = Vec::new();
        for number in 0..rows.len() {
            for at in 0..rows[number].others.len() {
                let Row { variable, others } = &rows[number];
                if others[at].1 == SAID || work > budget || self.stop.requested() {
                    continue;
                }
                let (mut clique, mut next) = (vec![member(*variable, 0)], Some(others[at].0));
                let mut candidates: Vec<Member> = others.iter().map(|&(member, _)| member).collect();
                candidates.dedup();
                while let Some(member) = next {
                    let (number, offset) = parts(member);
                    work += candidates.len() + rows[number].others.len();
                    rows[number].keep_beside(&mut candidates, offset, |_| {});
                    clique.push(member);
                    // The farthest is the least likely to fit by chance.
                    next = candidates.pop();
                }
                if clique.len() >= SMALLEST_CLIQUE {
                    clique.sort_unstable();
                    for (number, offset) in clique.iter().copied().map(parts) {
                        rows[number].keep_beside(&mut clique.clone(), offset, |constraint| {
                            if let Some(Some(left)) =
                                unsaid.get_mut(std::mem::replace(constraint, SAID) as usize)
                            {
                                *left -= 1;
                            }
                        });
                    }
                    cliques.push(clique);
                }
            }
        }
        let mut unsaid = unsaid.into_iter();
        self.rules.constraints.retain(|_| unsaid.next() != Some(Some(0)));
        for clique in cliques {
            let shifted = |(number, offset): (usize, i64)| {
                self.terms.linear(offset, &[(1, rows[number].variable)]).expect("gaps are modest")
            };
            let members: Vec<Term> = clique.into_iter().map(parts).map(shifted).collect();
            self.rules.constraints.push(self.terms.predicate(Op::Distinct, &members, &[]));
        }
    }
}

/// Loops over pairs give each row in order but for the offsets of one variable.
fn sort_nearly_sorted(others: &mut [(Member, u32)]) {
    let variable = |&(member, _): &(Member, u32)| (member + (1 << 31)) >> 32;
    if others.is_sorted_by_key(variable) {
        others
            .chunk_by_mut(|a, b| variable(a) == variable(b))
            .for_each(|same| same.sort_unstable_by_key(|&(member, _)| member));
    } else {
        others.sort_by_key(|&(member, _)| member);
    }
}
