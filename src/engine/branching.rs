//! Branching without learning: by the order of declaration, by domain size, or by failures over size.

use super::network::Network;
use super::weights::Weights;
use super::{Domain, Enum, Lit, Role, Settings, State, Store, Variable, bits, is_single};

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
/// Peers are weighed only for a variable with no more values than this.
const MOST_WEIGHED_VALUES: u32 = 3;
/// Its rivals are those with at least this share of its failures.
const ALIKE: f32 = 0.1;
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
    weighs_peers: bool,
}

impl Branching {
    pub fn new(variables: &[Variable], store: &Store, network: &Network, settings: &Settings) -> Self {
        let order = settings.order;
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
            first_weights: Weights::new(store, network),
            projected,
            weighs_peers: settings.weighs_peers,
        }
    }

    pub fn reset(&mut self) {
        for (words, variables) in self.words.iter_mut().zip(&self.groups) {
            words
                .iter_mut()
                .zip(variables)
                .for_each(|(word, variable)| *word = variable.words().start as u32);
        }
        self.weights.reset_to(&self.first_weights);
        self.settled = [0; 4];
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
            let variable = if self.weighs_peers && order == Order::Auto && size <= MOST_WEIGHED_VALUES {
                self.most_pressing(store, network, group, variable)
            } else {
                variable
            };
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
                let is_fixed = is_single(store.words[words[at] as usize]);
                words.swap(std::hint::select_unpredictable(is_fixed, *settled as usize, at), at);
                *settled += u32::from(is_fixed);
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
        let scores_values = order == Order::Auto && self.weights.has_values();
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

    /// Of the variables that are like the one selected, the one whose values take most from its peers.
    fn most_pressing(&self, store: &Store, network: &Network, group: usize, selected: Variable) -> Variable {
        let (size, weights) = (selected.size(store), &self.weights.words);
        let least = weights[selected.words().start] * ALIKE;
        let open = self.words[group].iter().skip(self.settled[group] as usize).take(MOST_COMPARED);
        let alike = open
            .map(|&word| word as usize)
            .filter(|&word| (weights[word] >= least) & !is_single(store.words[word]));
        let alike = alike.filter(|&word| store.words[word].count_ones() == size);
        let best = alike.max_by_key(|&word| (network.pressure(store, word) * weights[word].sqrt()).to_bits());
        best.map_or(selected, |word| Variable {
            domain: Domain::Values(Enum { first: word as u32, size: self.sizes[word].into() }),
            ..selected
        })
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
                let middle = store.middle(int);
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
