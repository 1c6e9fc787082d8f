//! Permutations of the same values that share variables.
//!
//! If a value's only places in one group lie in the part that it shares with another, the value
//! leaves the rest of that other group. One pass over the domains: O(n) words.

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions, Table};

#[derive(Clone)]
pub struct Overlaps {
    /// The words of each part. They all line up.
    parts: Table<u32>,
    /// By group: the parts that it is made of, each with the other group that has it, or else this one.
    groups: Table<(u32, u32)>,
    /// Each part with a group that has it, and the other one.
    sides: Vec<[u32; 3]>,
    /// By part: its values. By group: the values that are in several of its parts.
    unions: Vec<u64>,
    spread: Vec<u64>,
}

impl Overlaps {
    /// Each group is the words of a permutation. `None` if no two share several.
    pub fn new(groups: &[&[u32]]) -> Option<Self> {
        let members = || {
            groups
                .iter()
                .zip(0..)
                .flat_map(|(words, group)| words.iter().map(move |&word| (word as usize, group)))
        };
        let homes: Table<u32> = Table::new(members().map(|(word, _)| word + 1).max()?, members());
        // A group may be cut up in several ways, as a box is by rows and by columns. Each is a cut.
        let mut cuts: Vec<Vec<(Vec<u32>, u32)>> = vec![Vec::new(); groups.len()];
        let mut owners: Vec<usize> = (0..groups.len()).collect();
        for (group, words) in groups.iter().enumerate() {
            let mut shared: Vec<(u32, u32)> = words
                .iter()
                .flat_map(|&word| homes.row(word as usize).iter().map(move |&other| (other, word)))
                .collect();
            shared.sort_unstable();
            for part in
                shared.chunk_by(|a, b| a.0 == b.0).filter(|part| part.len() > 1 && part[0].0 as usize > group)
            {
                let part_words: Vec<u32> = part.iter().map(|&(_, word)| word).collect();
                let [mine, theirs] = [group, part[0].0 as usize].map(|owner| {
                    let has_room = |&cut: &usize| {
                        owners[cut] == owner
                            && cuts[cut]
                                .iter()
                                .all(|(taken, _)| taken.iter().all(|word| !part_words.contains(word)))
                    };
                    std::iter::once(owner).chain(groups.len()..cuts.len()).find(has_room).unwrap_or_else(
                        || {
                            owners.push(owner);
                            cuts.push(Vec::new());
                            cuts.len() - 1
                        },
                    )
                });
                cuts[mine].push((part_words.clone(), theirs as u32));
                cuts[theirs].push((part_words, mine as u32));
            }
        }
        let (mut parts, mut entries) =
            (indexmap::IndexSet::<Vec<u32>, rustc_hash::FxBuildHasher>::default(), Vec::new());
        for (cut, pieces) in cuts.into_iter().enumerate().filter(|(_, pieces)| !pieces.is_empty()) {
            let rest = groups[owners[cut]]
                .iter()
                .copied()
                .filter(|word| pieces.iter().all(|(taken, _)| !taken.contains(word)));
            let rest = Some((rest.collect::<Vec<u32>>(), cut as u32)).filter(|(rest, _)| !rest.is_empty());
            entries.extend(
                pieces
                    .into_iter()
                    .chain(rest)
                    .map(|(words, other)| (cut, (parts.insert_full(words).0 as u32, other))),
            );
        }
        let words =
            parts.iter().enumerate().flat_map(|(part, words)| words.iter().map(move |&word| (part, word)));
        let (unions, groups) = (vec![0; parts.len()], Table::new(owners.len(), entries.iter().copied()));
        let sides = entries.iter().map(|&(cut, (part, other))| [part, cut as u32, other]);
        let (sides, spread) = (sides.filter(|[_, cut, other]| cut != other).collect(), vec![0; owners.len()]);
        (!parts.is_empty()).then(|| Self {
            parts: Table::new(parts.len(), words),
            groups,
            sides,
            unions,
            spread,
        })
    }

    /// The parts of a group other than one.
    fn rest(&self, group: usize, part: u32) -> impl Iterator<Item = usize> {
        self.groups
            .row(group)
            .iter()
            .filter(move |&&(other, _)| other != part)
            .map(|&(other, _)| other as usize)
    }
}

impl Propagator for Overlaps {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly_and_after_any_change();
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        for (union, part) in self.unions.iter_mut().zip(0..) {
            *union = self.parts.row(part).iter().fold(0, |union, &word| union | store.word(word as usize));
        }
        for (spread, group) in self.spread.iter_mut().zip(0..) {
            let unions = self.groups.row(group).iter().map(|&(part, _)| self.unions[part as usize]);
            (_, *spread) = unions.fold((0, 0), |(once, twice), union| (once | union, twice | once & union));
        }
        for (&[part, group, other], hint) in self.sides.iter().zip(0..) {
            let confined =
                self.unions[part as usize] & !self.spread[group as usize] & self.spread[other as usize];
            if confined == 0 {
                continue;
            }
            for &word in self.rest(other as usize, part).flat_map(|target| self.parts.row(target)) {
                let lost = store.word(word as usize) & confined;
                store.enforce(Lit::among(word, !lost), hint)?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let ([part, group, _], kept) = (self.sides[hint as usize], lit.as_mask().map_or(0, |(_, kept)| kept));
        for part in self.rest(group as usize, part) {
            past.cite(self.parts.row(part).iter().map(|&word| Lit::among(word, kept)), facts);
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let words: Vec<u32> = (0..7).map(|_| case.variable(4).first).collect();
        let groups = [[0, 1, 2, 3], [2, 3, 4, 5], [1, 2, 5, 6]].map(|group| group.map(|at| words[at]));
        for group in &groups {
            (0..4).for_each(|second| {
                (0..second).for_each(|first| case.engine.differ((group[first], 0), (group[second], 0)))
            });
        }
        case.post(Overlaps::new(&groups.each_ref().map(|group| &group[..])).unwrap(), move |at| {
            groups
                .iter()
                .all(|group| group.iter().fold(0, |taken, &word| taken | at.word(word as usize)) == 15)
        })
    });
}
