//! Many `a != b + c` on variables too wide to be peers: each clique of them becomes a `distinct`.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Rewriting;
use crate::lower::forms::{bare, gaps};
use crate::model::{Op, Term};

const SMALLEST_CLIQUE: usize = 5;
/// The look-ups spent in the hunt for cliques, for each inequality.
const EFFORT: usize = 8;

/// A variable plus a constant.
type Member = (Term, i64);
/// Says that the first variable less the second is not the number.
type Edge = (Term, Term, i64);

fn edge((a, a_offset): Member, (b, b_offset): Member) -> Edge {
    if a < b { (a, b, b_offset - a_offset) } else { (b, a, a_offset - b_offset) }
}

impl Rewriting<'_> {
    pub(super) fn gather_offsets(&mut self) {
        let terms = &*self.terms;
        let is_wide = |variable: Term| terms.bounds(variable).1.abs_diff(terms.bounds(variable).0) >= 64;
        if self.rules.integers().filter(|&variable| is_wide(variable)).count() < SMALLEST_CLIQUE {
            return;
        }
        // Each with whether a clique has it.
        let mut edges = IndexMap::<Edge, bool, FxBuildHasher>::default();
        let (mut beside, mut sources) = (FxHashMap::<Term, Vec<Member>>::default(), Vec::new());
        for (at, &constraint) in
            self.rules.constraints.iter().enumerate().take_while(|_| !self.stop.requested())
        {
            let (term, false) = bare(terms, (constraint, true)) else { continue };
            let Some(([a, b], gaps)) = gaps(terms, term).filter(|&([a, b], _)| is_wide(a) || is_wide(b))
            else {
                continue;
            };
            for gap in gaps {
                let (key @ (a, b, gap), known) = (edge((a, 0), (b, gap)), edges.len());
                let number = edges.insert_full(key, false).0;
                sources.push((at, number));
                if number == known {
                    beside.entry(a).or_default().push((b, gap));
                    beside.entry(b).or_default().push((a, -gap));
                }
            }
        }
        let (mut work, mut lists) = (0, Vec::new());
        for number in 0..edges.len() {
            let Some((&(a, b, gap), false)) = edges.get_index(number) else { continue };
            if work > EFFORT * edges.len() || self.stop.requested() {
                break;
            }
            let (mut clique, mut candidates, mut next) = (vec![(a, 0)], beside[&a].clone(), Some((b, gap)));
            while let Some(member) = next {
                work += candidates.len();
                candidates.retain(|&other| edges.contains_key(&edge(member, other)));
                clique.push(member);
                // The farthest is the least likely to fit by chance.
                next = candidates.pop();
            }
            if clique.len() >= SMALLEST_CLIQUE {
                for (at, &member) in clique.iter().enumerate() {
                    clique[..at].iter().for_each(|&other| edges[&edge(member, other)] = true);
                }
                clique.sort_unstable();
                lists.push(clique);
            }
        }
        for sources in sources.chunk_by(|a, b| a.0 == b.0) {
            if sources.iter().all(|&(_, number)| edges[number]) {
                self.rules.constraints[sources[0].0] = Term::TRUE;
            }
        }
        self.rules.constraints.retain(|&constraint| constraint != Term::TRUE);
        for list in lists {
            let shifted =
                |(variable, offset)| self.terms.linear(offset, &[(1, variable)]).expect("gaps are modest");
            let members: Vec<Term> = list.into_iter().map(shifted).collect();
            self.rules.constraints.push(self.terms.predicate(Op::Distinct, &members, &[]));
        }
    }
}
