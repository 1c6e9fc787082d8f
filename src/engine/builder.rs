//! Collects variables and constraints for an engine.

use smallvec::SmallVec;

use super::clauses::Clauses;
use super::network::{Network, Peers};
use super::slots::Slots;
use super::store::Reason;
use super::{Cell, ELSEWHERE, Engine, Enum, Int, Lit, Propagator, Settings, State, Store};

/// Lists start with room for a small puzzle, which would otherwise spend much of its time growing them.
const ROOM: usize = 128;

/// From the weakest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Role {
    /// The primary variables and the helpers decide its value.
    Derived,
    /// Derived, but better to branch on than the primary ones.
    Promoted,
    /// It may take several values in one solution.
    Helper,
    /// Solutions that differ in it are different solutions.
    Primary,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Domain {
    Values(Enum),
    Bounds(Int),
}

#[derive(Clone, Copy, Debug)]
pub struct Variable {
    pub domain: Domain,
    pub role: Role,
    /// Its place in the order of declaration.
    pub place: u32,
    /// Whether constraints speak of ranges of its values, rather than of single ones.
    pub is_ordered: bool,
}

impl Variable {
    #[inline]
    pub(super) fn words(&self) -> std::ops::Range<usize> {
        match self.domain {
            Domain::Values(values) => values.first as usize..values.first as usize + values.word_count(),
            Domain::Bounds(int) => int.at_most(0).index()..int.at_most(0).index() + 2,
        }
    }

    pub(super) fn is_wide(&self) -> bool {
        matches!(self.domain, Domain::Bounds(_))
    }

    #[inline]
    pub(super) fn size(&self, store: &Store) -> u32 {
        match self.domain {
            Domain::Values(values) if values.is_one_word() => store.mask(values, 0).count_ones(),
            Domain::Values(values) => store.size(values),
            Domain::Bounds(int) => store.high(int).abs_diff(store.low(int)).min(1 << 30) as u32 + 1,
        }
    }
}

pub struct Builder {
    store: Store,
    /// By word: how many of its bits get watch lists of their own.
    widths: Vec<u8>,
    /// By word: the index of its variable.
    owners: Vec<u32>,
    phases: Vec<u64>,
    variables: Vec<Variable>,
    declared: u32,
    clauses: Vec<Lit>,
    peers: Peers,
    propagators: Vec<Box<dyn Propagator>>,
    failed: bool,
}

fn with_room<T>(first: T) -> Vec<T> {
    let mut items = Vec::with_capacity(ROOM);
    items.push(first);
    items
}

impl Default for Builder {
    fn default() -> Self {
        let mut store = Store::default();
        store.words.reserve(ROOM);
        store.trail.reserve(ROOM);
        Self {
            store,
            widths: with_room(1),
            owners: with_room(u32::MAX),
            phases: with_room(0),
            variables: Vec::with_capacity(ROOM),
            declared: 0,
            clauses: Vec::with_capacity(4 * ROOM),
            peers: Peers::default(),
            propagators: Vec::with_capacity(ROOM),
            failed: false,
        }
    }
}

/// The domains so far.
impl State for Builder {
    #[inline]
    fn word(&self, index: usize) -> u64 {
        self.store.words[index]
    }
}

impl Builder {
    #[inline(always)]
    fn new_word(&mut self, value: u64, width: u32, phase: u64) -> u32 {
        self.store.words.push(value);
        self.widths.push(width as u8);
        self.owners.push(self.variables.len() as u32);
        self.phases.push(phase);
        self.store.words.len() as u32 - 1
    }

    fn register(&mut self, domain: Domain) {
        self.variables.push(Variable { domain, role: Role::Derived, place: u32::MAX, is_ordered: false });
    }

    /// A variable with the positions `0..size`, of which there must be at least one.
    pub fn new_enum(&mut self, size: usize) -> Enum {
        let variable = Enum { first: self.store.words.len() as u32, size: size as u32 };
        let low_bits = |count: usize| ((1u128 << count) - 1) as u64;
        if variable.is_one_word() {
            self.new_word(low_bits(size), size as u32, 0);
            self.register(Domain::Values(variable));
            return variable;
        }
        for word in 0..variable.word_count() {
            self.new_word(low_bits((size - 63 * word).min(63)) | ELSEWHERE, 0, 0);
        }
        self.register(Domain::Values(variable));
        let selector = self.new_enum(variable.word_count());
        for word in 0..variable.word_count() {
            self.equate(!variable.keeps(word, 0), selector.is(word));
        }
        variable
    }

    pub fn new_lit(&mut self) -> Lit {
        self.new_enum(2).is(1)
    }

    /// Keeps a bit for each value if one word holds them, and otherwise only bounds.
    pub fn new_int(&mut self, low: i64, high: i64) -> Int {
        match high.abs_diff(low) {
            0 => Int::constant(low),
            span @ ..64 => Int::small(self.new_enum(span as usize + 1).first, low),
            _ => self.new_bounds(low, high),
        }
    }

    pub fn new_bounds(&mut self, low: i64, high: i64) -> Int {
        if self.store.words.len() % 2 == 1 {
            self.new_word(1, 1, 0);
        }
        let int = Int::wide(self.new_word(high as u64, 0, low as u64));
        self.new_word(-low as u64, 0, 0);
        self.register(Domain::Bounds(int));
        int
    }

    pub fn new_cells(&mut self, values: impl IntoIterator<Item = i64>) -> Cell {
        let first = Cell(self.store.cells.len() as u32);
        self.store.cells.extend(values);
        first
    }

    /// Gives a role to the variable that a literal is about, unless it has a stronger one.
    pub fn declare(&mut self, about: Lit, role: Role) {
        let Some(variable) = self.variables.get_mut(self.owners[about.index()] as usize) else { return };
        if role > variable.role {
            (variable.role, variable.place) = (role, self.declared);
            self.declared += 1;
        }
    }

    pub fn treat_as_ordered(&mut self, int: Int) {
        if let Some(variable) = self.variables.get_mut(self.owners[int.at_most(0).index()] as usize) {
            variable.is_ordered = true;
        }
    }

    /// Has the search try to make the literal true first.
    pub fn prefer(&mut self, lit: Lit) {
        match lit.as_mask() {
            Some((word, mask)) => self.phases[word as usize] = mask,
            None => {
                self.phases[lit.index() & !1] =
                    if lit.index().is_multiple_of(2) { i64::MIN } else { i64::MAX } as u64
            }
        }
    }

    pub fn word_count(&self) -> usize {
        self.store.words.len()
    }

    /// Whether it is already plain that there is no solution.
    pub fn has_failed(&self) -> bool {
        self.failed
    }

    pub fn require(&mut self, lit: Lit) {
        self.failed |= self.store.assign(lit, Reason::AXIOM).is_err();
        self.store.trail.clear();
    }

    pub fn clause(&mut self, literals: &[Lit]) {
        self.clause_of(literals.iter().copied());
    }

    #[inline]
    pub fn clause_of(&mut self, literals: impl Iterator<Item = Lit>) {
        let (start, mut words, mut may_repeat) = (self.clauses.len(), 0u64, false);
        self.clauses.push(Lit::FALSE);
        for lit in literals {
            match self.truth(lit) {
                Some(true) => return self.clauses.truncate(start),
                Some(false) => {}
                None => {
                    may_repeat |= words >> (lit.word & 63) & 1 == 1;
                    words |= 1 << (lit.word & 63);
                    self.clauses.push(lit);
                }
            }
        }
        match self.clauses.len() - start - 1 {
            length @ 2..=8 if !may_repeat => self.clauses[start].word = length as u32,
            _ => self.finish_clause(start),
        }
    }

    /// Merges the last clause's literals on one word, and enforces it at once if fewer than two are left.
    fn finish_clause(&mut self, start: usize) {
        let mut open = SmallVec::<[Lit; 16]>::from_slice(&self.clauses[start + 1..]);
        self.clauses.truncate(start);
        if open.len() > 8
            || (1..open.len()).any(|at| open[..at].iter().any(|other| other.word == open[at].word))
        {
            open.sort_unstable_by_key(|lit| lit.key());
            open.dedup_by(Lit::widen_to_cover);
        }
        match open[..] {
            [] => self.failed = true,
            [unit] => self.require(unit),
            _ => {
                self.clauses.push(Lit { word: open.len() as u32, payload: 0 });
                self.clauses.extend_from_slice(&open);
            }
        }
    }

    pub fn equate(&mut self, a: Lit, b: Lit) {
        self.clause(&[!a, b]);
        self.clause(&[a, !b]);
    }

    /// Makes two one-word variables differ. Together their values must span at most 64.
    pub fn differ(&mut self, a: (u32, i64), b: (u32, i64)) {
        self.peers.add([a, b]);
    }

    /// Makes any number of such variables differ. Each is a word, and the value of its bit 0.
    pub fn all_differ(&mut self, members: impl IntoIterator<Item = (u32, i64)>) {
        self.peers.add(members);
    }

    pub fn post(&mut self, propagator: impl Propagator + 'static) {
        self.propagators.push(Box::new(propagator));
    }

    /// Drops the constraints and the variables, to make [`Self::build`] quick when no search will follow.
    pub fn abandon(&mut self) {
        (self.clauses, self.peers, self.propagators, self.failed) =
            (Vec::new(), Peers::default(), Vec::new(), true);
        self.variables.clear();
    }

    pub fn build(mut self, settings: Settings) -> Engine {
        let initial = self.store.words.clone();
        let slots = Slots::new(&self.widths, &initial);
        let (clauses, units) = Clauses::new(std::mem::take(&mut self.clauses), slots, &mut self.store);
        if settings.stop.requested() {
            self.abandon();
        }
        let (peers, propagators) = (self.peers.by_word(initial.len()), std::mem::take(&mut self.propagators));
        let (network, started) =
            Network::new(clauses, peers, propagators, &mut self.store, (&initial, &self.widths));
        if settings.stop.requested() {
            self.abandon();
        }
        let is_consistent = !self.failed && units.is_ok() && started.is_ok();
        Engine::new(self.store, network, self.variables, self.phases, settings, is_consistent)
    }
}
