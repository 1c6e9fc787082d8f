//! Branching without learning: by the order of declaration, by domain size, or by failures over size.

use super::network::Network;
use super::store::Reason;
use super::{Domain, Enum, Lit, Role, State, Store, Variable, bits, is_single};

/// Which variable to branch on next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Order {
    /// As declared.
    Input,
    /// The one with the fewest values left.
    Smallest,
    /// Choose by the model and the task.
    #[default]
    Auto,
}

/// An order from outside the engine, which goes before its own.
pub trait Choose: Send + Sync {
    /// An open literal on a variable that tells solutions apart, and into how many like branches it splits.
    fn choose(&self, store: &mut Store) -> Option<(Lit, u32)>;
}

/// Only this many open variables are compared, so that a node's cost does not grow with the model.
const MOST_COMPARED: usize = 1024;
/// A failure is blamed on all the variables of a propagator only if it has no more than this.
const MOST_BLAMED: usize = 128;
/// Each failure counts this much more than the one before.
const WEIGHT_GROWTH: f32 = 1.01;
/// With this many values the middle ones are tried first, as they leave the others more room.
const MANY_VALUES: u32 = 32;

#[derive(Clone, Copy)]
pub(super) struct Decision {
    pub lit: Lit,
    /// Into how many like branches the node splits.
    pub ways: u32,
    /// Whether its two branches differ in a variable that tells solutions apart.
    pub primary: bool,
}

/// How many variables of each group are known to be fixed. Backtracking restores it.
pub(super) type Settled = [u32; 4];

#[derive(Clone, Default)]
pub(super) struct Branching {
    /// What to branch on: the promoted, those that tell solutions apart, helpers, then the rest.
    groups: [Vec<Variable>; 4],
    /// By group: the word of each variable, if each is one word.
    words: [Vec<u32>; 4],
    /// By word: the size of its variable, if that is the one word.
    sizes: Vec<u8>,
    pub settled: Settled,
    pub weights: Weights,
    first_weights: Weights,
    /// Whether only the model's own variables may come first.
    projected: bool,
}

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
    fn heaviest_value(&self, word: usize, domain: u64) -> Option<(f32, usize)> {
        let first = Some(self.first_value[word] as usize).filter(|&first| first != 0)?;
        bits(domain)
            .map(|bit| (self.values[first + bit], bit))
            .reduce(|best, next| if next.0 > best.0 { next } else { best })
    }
}

impl Branching {
    pub fn new(variables: &[Variable], store: &Store, network: &Network, order: Order) -> Self {
        let projected =
            order != Order::Auto || variables.iter().any(|variable| variable.role == Role::Helper);
        let mut groups = [const { Vec::new() }; 4];
        for &variable in variables.iter().filter(|variable| variable.size(store) > 1) {
            let group = match variable.role {
                Role::Promoted if !projected => 0,
                Role::Primary => 1,
                Role::Helper => 2,
                _ => 3,
            };
            groups[group].push(variable);
        }
        groups.iter_mut().for_each(|group| group.sort_by_key(|variable| variable.place));
        let word = |variable: &Variable| (variable.words().len() == 1).then(|| variable.words().start as u32);
        let words =
            groups.each_ref().map(|group| group.iter().map(word).collect::<Option<_>>().unwrap_or_default());
        let count = store.words.len();
        let mut weights =
            Weights { words: vec![1.0; count], first_value: vec![0; count], values: vec![0.0], step: 1.0 };
        let counted = (0..network.scopes.rows()).flat_map(|propagator| network.scopes.row(propagator));
        counted
            .filter(|lit| !lit.is_bound() && lit.payload != 0)
            .for_each(|&lit| weights.add(lit, store.words[lit.index()]));
        let mut sizes = vec![0; count];
        for variable in variables {
            if let Domain::Values(Enum { first, size: size @ ..=64 }) = variable.domain {
                sizes[first as usize] = size as u8;
            }
        }
        Self {
            groups,
            words,
            sizes,
            settled: [0; 4],
            weights: Weights::default(),
            first_weights: weights,
            projected,
        }
    }

    pub fn reset(&mut self) {
        for (words, variables) in self.words.iter_mut().zip(&self.groups) {
            words
                .iter_mut()
                .zip(variables)
                .for_each(|(word, variable)| *word = variable.words().start as u32);
        }
        let (weights, first) = (&mut self.weights, &self.first_weights);
        weights.words.clone_from(&first.words);
        weights.first_value.clone_from(&first.first_value);
        weights.values.clone_from(&first.values);
        (weights.step, self.settled) = (first.step, [0; 4]);
    }

    /// `root` is the words before any search.
    pub fn blame(&mut self, store: &Store, network: &Network, root: &[u64]) {
        let ((claim, Reason { source, data }), weights) = (store.conflict, &mut self.weights);
        weights.words[claim.index()] += weights.step;
        match (source, network.culprits(store)) {
            (Reason::PEER, _) => weights.words[data as usize] += weights.step,
            (Reason::CLAUSE, clause) => {
                clause.iter().for_each(|lit| weights.words[lit.index()] += weights.step)
            }
            (_, scope) if scope.len() <= MOST_BLAMED => {
                scope.iter().for_each(|&lit| weights.add(lit, root[lit.index()]))
            }
            _ => {}
        }
        weights.step *= WEIGHT_GROWTH;
        if weights.step > 1e20 {
            weights
                .words
                .iter_mut()
                .chain(&mut weights.values)
                .for_each(|weight| *weight = (*weight / 1e20).max(1e-20));
            weights.step /= 1e20;
        }
    }

    /// The next decision, or `None` if everything is fixed. `phases` holds the values to try first.
    pub fn choose(
        &mut self,
        store: &Store,
        network: &Network,
        order: Order,
        phases: &[u64],
    ) -> Option<Decision> {
        for group in 0..4 {
            let order = if group == 3 { Order::Input } else { order };
            let Some(variable) = self.select(store, group, order) else { continue };
            let size = variable.size(store);
            if !self.projected
                && let Some((lit, ways)) = network.suggestion(store, size)
            {
                return Some(Decision { lit, ways, primary: true });
            }
            let (lit, ways) = self.first_branch(store, variable.domain, size, order, phases);
            return Some(Decision { lit, ways, primary: group <= 1 });
        }
        None
    }

    #[inline]
    fn select(&mut self, store: &Store, group: usize, order: Order) -> Option<Variable> {
        let (variables, words, settled) =
            (&mut self.groups[group], &mut self.words[group], &mut self.settled[group]);
        if order == Order::Auto && words.len() <= MOST_COMPARED {
            // The fixed ones move to the front, where deeper nodes need not look at them.
            for at in *settled as usize..words.len() {
                if is_single(store.words[words[at] as usize]) {
                    words.swap(*settled as usize, at);
                    *settled += 1;
                }
            }
        }
        let variable = |at: usize| {
            variables.get(at).map(|&variable| {
                words.get(at).map_or(variable, |&word| Variable {
                    domain: Domain::Values(Enum { first: word, size: self.sizes[word as usize].into() }),
                    ..variable
                })
            })
        };
        let is_fixed = |at: usize| {
            words
                .get(at)
                .map_or_else(|| variables[at].size(store) == 1, |&word| is_single(store.words[word as usize]))
        };
        *settled =
            (*settled as usize..variables.len()).find(|&at| !is_fixed(at)).unwrap_or(variables.len()) as u32;
        let open = *settled as usize..variables.len().min(*settled as usize + MOST_COMPARED);
        if order == Order::Input || open.is_empty() {
            return variable(open.start);
        }
        let weight = |word: usize| if order == Order::Auto { self.weights.words[word] } else { 1.0 };
        let scores_values = order == Order::Auto && self.weights.values.len() > 1;
        // A positive float orders as its bits do, which lets one integer hold both score and place.
        let ranked = |score: f32, at: usize| u64::from(score.to_bits()) << 32 | u64::from(!(at as u32));
        let best = if words.is_empty() {
            let score = |variable: &Variable| {
                Some(variable.size(store))
                    .filter(|&size| size > 1)
                    .map_or(0.0, |size| weight(variable.words().start) / size as f32)
            };
            open.map(|at| ranked(score(&variables[at]), at)).max()
        } else {
            let score = |word: usize, domain: u64| {
                let of_value = if scores_values && !is_single(domain) {
                    self.weights.heaviest_value(word, domain)
                } else {
                    None
                };
                weight(word) * INVERSES[domain.count_ones() as usize]
                    + of_value.map_or(0.0, |(weight, _)| weight)
            };
            words[open.clone()]
                .iter()
                .zip(open)
                .map(|(&word, at)| ranked(score(word as usize, store.words[word as usize]), at))
                .max()
        };
        variable(!(best? as u32) as usize)
    }

    fn first_branch(
        &self,
        store: &Store,
        domain: Domain,
        size: u32,
        order: Order,
        phases: &[u64],
    ) -> (Lit, u32) {
        let variable = match domain {
            Domain::Values(variable) => variable,
            Domain::Bounds(int) => {
                let (low, high) = store.bounds(int);
                let middle = low + (high.abs_diff(low) / 2) as i64;
                let upwards = order == Order::Auto && phases[int.at_most(0).index()] as i64 > middle;
                return (if upwards { !int.at_most(middle) } else { int.at_most(middle) }, 2);
            }
        };
        let (word, mask) = (variable.first as usize, store.mask(variable, 0));
        let nth = |skipped: u32| store.positions(variable).nth(skipped as usize);
        let position = match order {
            Order::Auto if variable.is_one_word() && mask & phases[word] != 0 => {
                bits(mask & phases[word]).next()
            }
            Order::Auto if variable.size >= MANY_VALUES => nth((size - 1) / 2),
            Order::Auto if let Some((_, heaviest)) = self.weights.heaviest_value(word, mask) => {
                Some(heaviest)
            }
            _ => nth(0),
        };
        (variable.is(position.unwrap_or(0)), size)
    }
}

/// One over each size, and 0 for a variable that is fixed.
static INVERSES: [f32; 65] = {
    let (mut inverses, mut size) = ([0.0; 65], 2);
    while size <= 64 {
        inverses[size] = 1.0 / size as f32;
        size += 1;
    }
    inverses
};
