//! Forward checking on the matrix, a limited number of nodes at a time.

use std::sync::Arc;

use super::matrix::{MOST, Pairs};
use crate::count::symmetry::Weight;
use crate::count::tree::Tree;
use crate::engine::{Lit, State, bits, is_single};

/// About a millisecond's work.
const NODES_AT_A_TIME: u64 = 1 << 15;

type Domains = [u64; MOST];

pub struct Subtree {
    domains: Vec<u64>,
    weight: Arc<Weight>,
    /// Of the branch that it is in.
    share: f64,
}

struct Search<'a> {
    pairs: &'a Pairs,
    weight: &'a Arc<Weight>,
    is_even: bool,
    /// By variable: the value that it was last set to, as a bit.
    taken: Domains,
    words: Vec<u64>,
    counted: Tree,
    /// What there was no time for, each with its share of the node that the search has come back to.
    rest: Vec<Subtree>,
}

impl Subtree {
    /// What is left of the variables in these words of the engine.
    pub fn new(pairs: &Pairs, words: &[u64], weight: &Arc<Weight>) -> Self {
        let left = |(facts, domain): (&Vec<(usize, Lit)>, &u64)| {
            domain & facts.iter().fold(0, |left, &(bit, lit)| left | u64::from(!words.refutes(lit)) << bit)
        };
        Self {
            domains: pairs.facts.iter().zip(&pairs.domains).map(left).collect(),
            weight: weight.clone(),
            share: 1.0,
        }
    }

    /// What was counted, and the subtrees that are left, the smallest last.
    pub fn search(self, pairs: &Pairs) -> (Tree, Vec<Subtree>) {
        let (count, weight) = (self.domains.len(), &self.weight);
        let (counted, rest) = (Tree::default(), Vec::new());
        let mut search = Search {
            pairs,
            weight,
            is_even: weight.is_even(),
            taken: [0; MOST],
            words: pairs.root.clone(),
            counted,
            rest,
        };
        let mut levels = vec![[0; MOST]; count + 1];
        levels[0][..count].copy_from_slice(&self.domains);
        let first = (0..count).min_by_key(|&variable| self.domains[variable].count_ones()).unwrap_or(0);
        search.branch(&mut levels, u64::MAX >> (MOST - count), first, self.domains[first]);
        let Search { mut counted, mut rest, is_even, .. } = search;
        if is_even && counted.solutions > 0 {
            counted.census.note(weight, &pairs.root[..], counted.solutions);
        }
        rest.reverse();
        rest.iter_mut().for_each(|subtree| subtree.share *= self.share);
        counted.share = self.share - rest.iter().map(|subtree| subtree.share).sum::<f64>();
        (counted, rest)
    }
}

/// What one pass over the open variables' domains has seen.
#[derive(Clone, Copy)]
struct Survey {
    /// The size of the smallest, times the number of variables, plus its variable.
    smallest: usize,
    once: u64,
    twice: u64,
}

impl Survey {
    #[inline]
    fn of(open: u64, mut domain_of: impl FnMut(usize) -> u64) -> Self {
        bits(open).fold(
            Self { smallest: usize::MAX, once: 0, twice: 0 },
            |Self { smallest, once, twice }, variable| {
                let domain = domain_of(variable);
                let rank = MOST * domain.count_ones() as usize + variable;
                Self { smallest: smallest.min(rank), once: once | domain, twice: twice | once & domain }
            },
        )
    }
}

impl Search<'_> {
    /// Tries the values for one of the open variables, whose domains are the first of the levels.
    fn branch(&mut self, levels: &mut [Domains], open: u64, variable: usize, values: u64) {
        let Some((here, below)) = levels.split_first_mut() else { return };
        let (others, ways) = (open & !(1 << variable), values.count_ones());
        for bit in bits(values) {
            self.taken[variable] = 1 << bit;
            self.counted.nodes += 1;
            let row = self.pairs.row(variable, bit);
            if is_single(others) {
                let last = others.trailing_zeros() as usize;
                self.note_solutions(last, here[last] & row[last]);
            } else if let Some((next, values)) = self.narrow(here, row, &mut below[0], others) {
                self.branch(below, others, next, values);
            } else {
                self.counted.failures += 1;
            }
            if self.counted.nodes >= NODES_AT_A_TIME {
                return self.put_off(here, open, (variable, values & !1 << bit), ways);
            }
        }
    }

    /// Sets `to` to what the row leaves of `from`. Gives the next variable and its values, unless that fails.
    #[inline]
    fn narrow(&self, from: &Domains, row: &[u64], to: &mut Domains, open: u64) -> Option<(usize, u64)> {
        let survey = Survey::of(open, |variable| {
            to[variable] = from[variable] & row[variable];
            to[variable]
        });
        let (variable, values) = self.narrowest(survey, to, open)?;
        if is_single(values) || open & self.pairs.tied == 0 {
            return Some((variable, values));
        }
        let mut revise = |arcs: &[super::matrix::Arc], variable: usize| {
            for arc in arcs.iter().filter(|arc| open >> arc.to & 1 == 1) {
                to[arc.to % MOST] &=
                    bits(to[variable]).fold(0, |supported, bit| supported | arc.supports[bit]);
            }
        };
        let [up, down] = &self.pairs.arcs;
        bits(open).for_each(|variable| revise(&up[variable], variable));
        bits(open.reverse_bits())
            .map(|bit| MOST - 1 - bit)
            .for_each(|variable| revise(&down[variable], variable));
        self.narrowest(Survey::of(open, |variable| to[variable]), to, open)
    }

    #[inline]
    fn narrowest(
        &self,
        Survey { smallest, once, twice }: Survey,
        domains: &Domains,
        open: u64,
    ) -> Option<(usize, u64)> {
        let is_permutation = self.pairs.is_permutation;
        if smallest < MOST || (is_permutation && once.count_ones() < open.count_ones()) {
            return None;
        }
        if is_permutation && smallest >= 2 * MOST && once != twice {
            let lonely = 1 << (once ^ twice).trailing_zeros();
            return bits(open)
                .find(|&variable| domains[variable] & lonely != 0)
                .map(|variable| (variable, lonely));
        }
        Some((smallest % MOST, domains[smallest % MOST]))
    }

    /// Each of the values of the last variable makes a solution.
    #[inline]
    fn note_solutions(&mut self, last: usize, values: u64) {
        self.counted.solutions += u64::from(values.count_ones());
        self.counted.failures += u64::from(values == 0);
        for bit in bits(if self.is_even { 0 } else { values }) {
            self.taken[last] = 1 << bit;
            self.words.copy_from_slice(&self.pairs.root);
            for (facts, taken) in self.pairs.facts.iter().zip(self.taken) {
                let fact =
                    facts.iter().find(|&&(bit, _)| taken == 1 << bit).and_then(|(_, lit)| lit.as_mask());
                fact.into_iter().for_each(|(word, mask)| self.words[word as usize] &= mask);
            }
            self.counted.census.note(self.weight, &self.words[..], 1);
        }
    }

    #[cold]
    fn put_off(&mut self, here: &Domains, open: u64, (variable, untried): (usize, u64), ways: u32) {
        self.rest.iter_mut().for_each(|subtree| subtree.share /= f64::from(ways));
        let domain = |other: usize| match other {
            _ if other == variable => untried,
            _ if open >> other & 1 == 1 => here[other],
            _ => self.taken[other],
        };
        if untried != 0 {
            let domains = (0..self.pairs.domains.len()).map(domain).collect();
            let share = f64::from(untried.count_ones()) / f64::from(ways);
            self.rest.push(Subtree { domains, weight: self.weight.clone(), share });
        }
    }
}
