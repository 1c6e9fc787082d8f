//! The failures that plain search has blamed on each variable, the recent ones counting most.

use super::network::Network;
use super::store::Reason;
use super::{Lit, Store, bits, is_single};

/// A failure is blamed on all the variables of a propagator only if it has no more than this.
const MOST_BLAMED: usize = 128;
/// Each failure counts this much more than the one before.
const WEIGHT_GROWTH: f32 = 1.01;

/// The failures blamed on each word, and on single values where constraints count those.
#[derive(Clone, Default)]
pub(super) struct Weights {
    pub words: Vec<f32>,
    /// By word: where its values start in `values`, or 0.
    first_value: Vec<u32>,
    values: Vec<f32>,
    step: f32,
}

impl Weights {
    /// At first a value is blamed once for each constraint that counts it.
    pub fn new(store: &Store, network: &Network) -> Self {
        let count = store.words.len();
        let mut weights =
            Weights { words: vec![1.0; count], first_value: vec![0; count], values: vec![0.0], step: 1.0 };
        let counted = (0..network.scopes.rows()).flat_map(|propagator| network.scopes.row(propagator));
        counted
            .filter(|lit| !lit.is_bound() && lit.payload != 0)
            .for_each(|&lit| weights.add(lit, store.words[lit.index()]));
        weights
    }

    pub fn reset_to(&mut self, first: &Self) {
        self.words.clone_from(&first.words);
        self.first_value.clone_from(&first.first_value);
        self.values.clone_from(&first.values);
        self.step = first.step;
    }

    pub fn has_values(&self) -> bool {
        self.values.len() > 1
    }

    /// `root` is the words before any search.
    pub fn blame(&mut self, store: &Store, network: &Network, root: &[u64]) {
        let (claim, Reason { source, data }) = store.conflict;
        self.words[claim.index()] += self.step;
        match (source, network.culprits(store)) {
            (Reason::PEER, _) => self.words[data as usize] += self.step,
            (Reason::CLAUSE, clause) => clause.iter().for_each(|lit| self.words[lit.index()] += self.step),
            (_, scope) if scope.len() <= MOST_BLAMED => {
                scope.iter().for_each(|&lit| self.add(lit, root[lit.index()]))
            }
            _ => {}
        }
        self.step *= WEIGHT_GROWTH;
        if self.step > 1e20 {
            self.words
                .iter_mut()
                .chain(&mut self.values)
                .for_each(|weight| *weight = (*weight / 1e20).max(1e-20));
            self.step /= 1e20;
        }
    }

    /// Blames a literal's word, or just its value if it is about one of many.
    #[inline]
    fn add(&mut self, lit: Lit, domain: u64) {
        let (word, sides) = (lit.index(), [domain & lit.payload, domain & !lit.payload]);
        let has_many = !lit.is_bound() && !is_single(domain & domain.wrapping_sub(1));
        let Some(value) = sides.into_iter().find(|&side| has_many && side != 0 && is_single(side)) else {
            return self.words[word] += self.step;
        };
        if self.first_value[word] == 0 {
            self.first_value[word] = self.values.len() as u32;
            self.values.resize(self.values.len() + domain.ilog2() as usize + 1, 0.0);
        }
        self.values[(self.first_value[word] + value.trailing_zeros()) as usize] += self.step;
    }

    /// The most blamed of a word's values, if any of them is blamed on its own.
    #[inline]
    pub fn heaviest_value(&self, word: usize, domain: u64) -> Option<(f32, usize)> {
        let first = Some(self.first_value[word] as usize).filter(|&first| first != 0)?;
        bits(domain)
            .map(|bit| (self.values[first + bit], bit))
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
    }
}
