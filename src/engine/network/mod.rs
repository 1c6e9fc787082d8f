//! The constraints, wired to the words that they read, and propagation to a fixpoint.
//!
//! There are three tiers. Peers, clauses and weighted counts run inline as the trail is read. Then
//! come the cheap propagators, and the costly ones only when nothing else has work.

mod peers;
mod reasons;
mod wiring;

use super::agenda::{Agenda, Wake};
use super::clauses::Clauses;
use super::propagator::UNTAGGED;
use super::slots::Slots;
use super::store::{Cell, Entry, Reason};
use super::table::Table;
use super::{Lit, Outcome, Propagator, State, Store, bits, is_single};
use crate::limits::Stop;
pub(super) use peers::Peers;
use peers::{Peer, remove_from_peers};

/// After this many rounds, and each doubling of them, a propagation is checked for a cycle.
const LONG_PROPAGATION: u64 = 1 << 13;

#[derive(Clone, Copy, Default)]
enum When {
    #[default]
    Changed,
    Fixed,
    /// The literal with this payload has become true.
    True(u64),
}

#[derive(Clone, Copy, Default)]
struct Event {
    when: When,
    propagator: u32,
    tag: u32,
}

#[derive(Clone, Copy, Default)]
struct Charge {
    payload: u64,
    weight: i64,
    cell: u32,
    propagator: u32,
}

/// When a word has further wakes, or events.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum More {
    Never,
    WhileLearning,
    Always,
}

/// What every change to a word needs to know.
#[derive(Clone, Copy)]
struct Hooks {
    /// The first of its wakes.
    bits: u64,
    block: u32,
    is_charged: bool,
    more: More,
}

#[derive(Clone)]
pub(super) struct Network {
    pub clauses: Clauses,
    /// The cheap ones, then a gap up to a multiple of 64, then the costly ones.
    propagators: Vec<Option<Box<dyn Propagator>>>,
    /// By propagator: the literals that it counts, and one with an empty payload for each other word that it reads.
    pub scopes: Table<Lit>,
    suggesters: Vec<u32>,
    /// The costly ones that any change wakes.
    followers: Vec<Wake>,
    peers: Table<Peer>,
    /// By word: those after the one in its hooks.
    wakes: Table<Wake>,
    events: Table<Event>,
    /// By slot: the literals that have become true when it fires.
    charges: Table<Charge>,
    charge_slots: Slots,
    hooks: Vec<Hooks>,
    agenda: Agenda,
    narrowed: Vec<u64>,
    /// How much of the trail has been read.
    pub head: usize,
    pub stop: Stop,
}

impl AsRef<Slots> for Network {
    fn as_ref(&self) -> &Slots {
        &self.charge_slots
    }
}

impl Network {
    /// Runs to a fixpoint, unless a stop is asked for. `at_root` lets it drop the trail as it goes.
    #[inline]
    pub fn propagate(&mut self, store: &mut Store, at_root: bool) -> Outcome {
        let outcome = self.fixpoint(store, at_root);
        if outcome.is_err() || !self.agenda.notified.is_empty() {
            self.agenda.clear();
        }
        outcome
    }

    /// Enforces literals at the root. Their peers lose all their values at once, for one entry each.
    pub fn give(&mut self, store: &mut Store, lits: &[Lit]) -> Outcome {
        let narrowed = &mut self.narrowed;
        narrowed.clear();
        narrowed.resize(if lits.is_empty() { 0 } else { store.words.len() }, !0);
        for &lit in lits {
            match lit.as_mask() {
                Some((word, mask)) if is_single(mask) && mask != 0 => {
                    narrowed[word as usize] &= mask;
                    for peer in self.peers.row(word as usize) {
                        narrowed[peer.word as usize] &= !peer.pattern.rotate_left(mask.trailing_zeros());
                    }
                }
                _ => store.assign(lit, Reason::AXIOM)?,
            }
        }
        for (word, mask) in lits.iter().filter_map(|lit| lit.as_mask()).filter(|&(_, mask)| is_single(mask)) {
            store.assign(Lit::among(word, mask), Reason::CLUE)?;
        }
        // A mask of every bit holds of any word, a bound's too.
        narrowed
            .iter()
            .zip(0..)
            .try_for_each(|(&mask, word)| store.assign(Lit::among(word, mask), Reason::AXIOM))
    }

    pub fn discard_work(&mut self) {
        self.agenda.clear();
    }

    #[inline]
    fn fixpoint(&mut self, store: &mut Store, at_root: bool) -> Outcome {
        self.read_trail(store)?;
        let mut rounds = 0u64;
        while !self.stop.requested() {
            rounds += 1;
            if rounds >= LONG_PROPAGATION && rounds.is_power_of_two() {
                self.refute_cycles(store)?;
            }
            if let Some(&block) = self.agenda.cheap.front() {
                for bit in bits(self.agenda.dirty[block as usize]) {
                    self.run(store, block as usize, bit)?;
                }
                self.agenda.cheap.pop_front();
                if self.agenda.dirty[block as usize] == 0 {
                    self.agenda.queued[block as usize] = false;
                } else {
                    self.agenda.cheap.push_back(block);
                }
            } else if let Some(block) = (self.agenda.first_costly_block..self.agenda.dirty.len())
                .find(|&block| self.agenda.dirty[block] != 0)
            {
                self.run(store, block, self.agenda.dirty[block].trailing_zeros() as usize)?;
            } else {
                break;
            }
            if at_root {
                store.forget(Default::default());
                self.head = 0;
            }
        }
        Ok(())
    }

    #[cold]
    fn refute_cycles(&self, store: &mut Store) -> Outcome {
        let mut differences = Vec::new();
        self.propagators
            .iter()
            .flatten()
            .for_each(|propagator| propagator.differences(store, &mut differences));
        super::cycles::refute(&differences, store)
    }

    #[inline]
    fn run(&mut self, store: &mut Store, block: usize, bit: usize) -> Outcome {
        let number = 64 * block + bit;
        self.agenda.dirty[block] &= !(1 << bit);
        store.running = number as u32;
        if let Some(propagator) = &mut self.propagators[number] {
            let events = &mut self.agenda.events[number];
            propagator.propagate(store, events)?;
            events.clear();
        }
        if self.head < store.trail.len() { self.read_trail(store) } else { Ok(()) }
    }

    fn read_trail(&mut self, store: &mut Store) -> Outcome {
        // Neighboring words mostly wake the same block, so that is gathered in a register.
        let (mut gathered, has_clauses) = (Wake::default(), !self.clauses.is_empty());
        let enough = if store.explaining { More::WhileLearning } else { More::Always };
        while let Some(&Entry { claim, old, reason }) = store.trail.get(self.head) {
            self.head += 1;
            let (word, is_mask) = (claim.index(), !claim.is_bound());
            let new = if is_mask { old & claim.payload } else { claim.payload };
            let last = if is_mask && is_single(new) { new } else { 0 };
            if last != 0 && reason != Reason::CLUE {
                remove_from_peers(self.peers.row(word), store, claim.word, new)?;
            }
            if has_clauses {
                self.clauses.propagate(store, claim, (old, new, last))?;
            }
            let Hooks { bits, block, is_charged, more } = self.hooks[word];
            if block != gathered.block && bits != 0 {
                self.agenda.wake(std::mem::replace(&mut gathered, Wake { block, bits: 0 }));
            }
            gathered.bits |= bits;
            if is_charged {
                self.charge(store, claim, (old, new, last))?;
            }
            if more >= enough {
                self.tell_subscribers(claim, (old, new, last));
            }
        }
        self.agenda.wake(gathered);
        self.followers.iter().for_each(|wake| self.agenda.dirty[wake.block as usize] |= wake.bits);
        Ok(())
    }

    #[inline(never)]
    fn charge(&mut self, store: &mut Store, changed: Lit, (old, new, last): (u64, u64, u64)) -> Outcome {
        Slots::fire(self, (changed.index(), old ^ new, last), |this, slot, is_general| {
            for charge in this.charges.row(slot) {
                if !is_general || became_true(Lit { payload: charge.payload, ..changed }, old, new) {
                    let left = store.cell(Cell(charge.cell)) - charge.weight;
                    store.set_cell(Cell(charge.cell), left);
                    if left < 0 {
                        this.agenda.notify(charge.propagator, UNTAGGED);
                    }
                }
            }
            Ok(())
        })
    }

    #[inline(never)]
    fn tell_subscribers(&mut self, changed: Lit, (old, new, last): (u64, u64, u64)) {
        self.wakes.row(changed.index()).iter().for_each(|&wake| self.agenda.wake(wake));
        for event in self.events.row(changed.index()) {
            let has_happened = match event.when {
                When::Changed => true,
                When::Fixed => last != 0,
                When::True(payload) => became_true(Lit { payload, ..changed }, old, new),
            };
            if has_happened {
                self.agenda.notify(event.propagator, event.tag);
            }
        }
    }

    pub fn pressure(&self, store: &Store, word: usize) -> f32 {
        peers::pressure(self.peers.row(word), store, store.words[word])
    }

    /// The narrowest branch that any propagator suggests, if it has fewer than `ways` ways.
    pub fn suggestion(&self, store: &Store, mut ways: u32) -> Option<(Lit, u32)> {
        let mut best = None;
        for propagator in self.suggesters.iter().filter_map(|&at| self.propagators[at as usize].as_ref()) {
            if ways <= 2 {
                break;
            }
            best = propagator.suggest(store, ways).or(best);
            ways = best.map_or(ways, |(_, ways)| ways);
        }
        best
    }
}

#[inline]
fn became_true(lit: Lit, old: u64, new: u64) -> bool {
    lit.holds_in(new) & !lit.holds_in(old)
}
