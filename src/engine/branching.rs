//! Branching without learning: by the order of declaration, by domain size, or by failures over size.

use super::network::Network;
use super::store::Reason;
use super::{Domain, Lit, Role, State, Store, Variable, bits};

/// Which variable to branch on next.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Order {
    /// The first one declared that is not yet set.
    Input,
    /// The one with the fewest values left.
    Smallest,
    /// The solver's choice, guided by where the search has failed.
    #[default]
    Auto,
}

/// Only this many open variables are compared, so that a node's cost does not grow with the model.
const MOST_COMPARED: usize = 1024;
/// A failure is blamed on all the variables of a propagator only if it has no more than this.
const MOST_BLAMED: usize = 128;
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

/// How many variables of the three groups are known to be fixed. Backtracking restores it.
pub(super) type Settled = [u32; 3];

#[derive(Default)]
pub(super) struct Branching {
    /// What to branch on: first those that tell solutions apart, then helpers, then the rest.
    groups: [Vec<Variable>; 3],
    pub settled: Settled,
    /// By word: one more than the failures blamed on it.
    pub weights: Vec<f32>,
    /// Whether only the model's own variables may come first.
    projected: bool,
}

impl Branching {
    pub fn new(variables: &[Variable], words: usize, order: Order) -> Self {
        let projected =
            order != Order::Auto || variables.iter().any(|variable| variable.role == Role::Helper);
        let mut groups = [Vec::new(), Vec::new(), Vec::new()];
        for &variable in variables {
            let group = match variable.role {
                Role::Primary => 0,
                Role::Promoted if !projected => 0,
                Role::Helper => 1,
                _ => 2,
            };
            groups[group].push(variable);
        }
        groups.iter_mut().for_each(|group| group.sort_by_key(|variable| variable.place));
        Self { groups, settled: [0; 3], weights: vec![1.0; words], projected }
    }

    pub fn reset(&mut self) {
        self.settled = [0; 3];
        self.weights.fill(1.0);
    }

    pub fn blame(&mut self, store: &Store, network: &Network) {
        let (claim, Reason { source, data }) = store.conflict;
        let mut blame = |word: usize| self.weights[word] += 1.0;
        blame(claim.index());
        match source {
            Reason::PEER => blame(data as usize),
            Reason::CLAUSE => network.clauses.literals(data).iter().for_each(|lit| blame(lit.index())),
            _ if source == Reason::STORED || (source as usize) < network.scopes.rows() => {
                let scope = network.scopes.row(store.running as usize);
                scope.iter().filter(|_| scope.len() <= MOST_BLAMED).for_each(|&word| blame(word as usize));
            }
            _ => {}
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
        for group in 0..3 {
            let order = if group == 2 { Order::Input } else { order };
            let Some((variable, size)) = self.select(store, group, order) else { continue };
            if !self.projected
                && let Some((lit, ways)) = network.suggestion(store, size)
            {
                return Some(Decision { lit, ways, primary: true });
            }
            let (lit, ways) = first_branch(store, variable.domain, size, order, phases);
            return Some(Decision { lit, ways, primary: group == 0 });
        }
        None
    }

    #[inline]
    fn select(&mut self, store: &Store, group: usize, order: Order) -> Option<(Variable, u32)> {
        let (variables, settled) = (&self.groups[group], &mut self.settled[group]);
        while variables.get(*settled as usize)?.size(store) == 1 {
            *settled += 1;
        }
        let open = &variables[*settled as usize..];
        let compared = &open[..if order == Order::Input { 1 } else { open.len().min(MOST_COMPARED) }];
        let (mut best, mut best_score) = (0, 0.0);
        for (at, variable) in compared.iter().enumerate() {
            let size = variable.size(store);
            let weight = if order == Order::Auto { self.weights[variable.words().start] } else { 1.0 };
            let score = if size > 1 { weight / size as f32 } else { 0.0 };
            if score > best_score {
                (best, best_score) = (at, score);
            }
        }
        Some((compared[best], compared[best].size(store)))
    }
}

fn first_branch(store: &Store, domain: Domain, size: u32, order: Order, phases: &[u64]) -> (Lit, u32) {
    match domain {
        Domain::Bounds(int) => {
            let (low, high) = store.bounds(int);
            let middle = low + (high.abs_diff(low) / 2) as i64;
            let upwards =
                order == Order::Auto && int.words().next().is_some_and(|word| phases[word] as i64 > middle);
            (if upwards { !int.at_most(middle) } else { int.at_most(middle) }, 2)
        }
        Domain::Values(variable) if variable.is_one_word() => {
            let (domain, phase) = (store.mask(variable, 0), phases[variable.first as usize]);
            let wanted = if order == Order::Auto && domain & phase != 0 { domain & phase } else { domain };
            let skipped = if order == Order::Auto && variable.size >= MANY_VALUES && phase == 0 {
                (size - 1) / 2
            } else {
                0
            };
            (variable.is(bits(wanted).nth(skipped as usize).unwrap_or(0)), size)
        }
        Domain::Values(variable) => {
            let skipped = if order == Order::Auto { (size - 1) / 2 } else { 0 };
            (variable.is(store.positions(variable).nth(skipped as usize).unwrap_or(0)), size)
        }
    }
}
