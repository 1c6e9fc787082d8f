//! Turns the propagators' subscriptions into the tables that propagation reads.

use super::*;
use crate::engine::Subscriptions;
use crate::engine::propagator::Trigger;

impl Network {
    /// `initial` is the words as they were when the trail was last empty.
    pub fn new(
        clauses: Clauses,
        peers: Table<Peer>,
        propagators: Vec<Box<dyn Propagator>>,
        store: &mut Store,
        (initial, widths): (&[u64], &[u8]),
    ) -> (Self, Outcome) {
        let (mut on, mut tiers, mut suggesters) =
            (Subscriptions::default(), [Vec::new(), Vec::new()], Vec::new());
        on.triggers.reserve(8 * propagators.len());
        let mut places = Vec::with_capacity(propagators.len());
        for propagator in propagators {
            (on.current, on.costly, on.suggests) = (places.len() as u32, false, false);
            propagator.subscribe(&mut on);
            suggesters.extend(on.suggests.then_some(on.current));
            places.push((on.costly, tiers[usize::from(on.costly)].len()));
            tiers[usize::from(on.costly)].push(Some(propagator));
        }
        let [mut propagators, costly] = tiers;
        let first_costly_block = propagators.len().div_ceil(64);
        if !costly.is_empty() {
            propagators.resize_with(64 * first_costly_block, || None);
            propagators.extend(costly);
        }
        let number = |given: u32| {
            let (costly, rank) = places[given as usize];
            (rank + if costly { 64 * first_costly_block } else { 0 }) as u32
        };
        on.triggers.iter_mut().for_each(|(_, propagator, _)| *propagator = number(*propagator));
        suggesters.iter_mut().for_each(|propagator| *propagator = number(*propagator));

        let blocks = propagators.len().div_ceil(64);
        let agenda = Agenda {
            dirty: vec![0; blocks],
            queued: (0..blocks).map(|block| block >= first_costly_block).collect(),
            first_costly_block,
            events: vec![Vec::new(); propagators.len()],
            ..Agenda::default()
        };
        let (words, triggers) = (initial.len(), || {
            on.triggers.iter().map(|&(word, by, trigger)| (Lit::among(word, 0).index(), by, trigger))
        });
        let mut wakes = Table::new(
            words,
            triggers().filter_map(|(word, propagator, trigger)| {
                matches!(trigger, Trigger::Change)
                    .then_some((word, Wake { block: propagator / 64, bits: 1 << (propagator % 64) }))
            }),
        );
        wakes.merge_by_key(
            blocks,
            |wake| wake.block as usize,
            |kept, next| Wake { bits: kept.bits | next.bits, ..kept },
        );
        let events = Table::new(
            words,
            triggers().filter_map(|(word, propagator, trigger)| match trigger {
                Trigger::True(payload, tag) => {
                    Some((word, Event { when: When::True(payload), propagator, tag }))
                }
                Trigger::Fixed(tag) => Some((word, Event { when: When::Fixed, propagator, tag })),
                Trigger::Tagged(tag) => Some((word, Event { when: When::Changed, propagator, tag })),
                _ => None,
            }),
        );
        let (mut charge_slots, mut is_charged, mut charges) =
            (Slots::default(), vec![false; words], Vec::new());
        for &(word, propagator, trigger) in &on.triggers {
            if let Trigger::Spend(payload, weight, Cell(cell)) = trigger
                && let lit = (Lit { word, payload })
                && initial.truth(lit).is_none()
            {
                if charges.is_empty() {
                    charge_slots = Slots::new(widths, initial);
                }
                is_charged[lit.index()] = true;
                charges.push((charge_slots.open(!lit), Charge { payload, weight, cell, propagator }));
            }
        }
        let charges = Table::new(charge_slots.count, charges.iter().copied());
        let hook = |word: usize| {
            let Wake { block, bits } = wakes.row(word).first().copied().unwrap_or_default();
            Hooks {
                bits,
                block,
                is_charged: is_charged[word],
                has_more: wakes.row(word).len() > 1 || !events.row(word).is_empty(),
            }
        };
        let hooks = (0..words).map(hook).collect();
        let scope = |&(word, propagator, trigger): &(u32, u32, Trigger)| {
            (
                propagator as usize,
                Lit { word, payload: if let Trigger::Spend(payload, ..) = trigger { payload } else { 0 } },
            )
        };
        let scopes = Table::new(propagators.len(), on.triggers.iter().map(scope));
        let stop = Stop::default();
        let mut network = Self {
            clauses,
            propagators,
            scopes,
            suggesters,
            peers,
            wakes,
            events,
            charges,
            charge_slots,
            hooks,
            agenda,
            narrowed: Vec::new(),
            head: 0,
            stop,
        };
        let outcome = network.start(&on, store, initial);
        (network, outcome)
    }

    /// Reports what was true before the trail began, and wakes everything.
    fn start(&mut self, on: &Subscriptions, store: &mut Store, initial: &[u64]) -> Outcome {
        for &(word, propagator, trigger) in &on.triggers {
            match trigger {
                Trigger::True(payload, tag) if initial.holds(Lit { word, payload }) => {
                    self.agenda.notify(propagator, tag)
                }
                Trigger::Fixed(tag) if is_single(initial[word as usize]) => {
                    self.agenda.notify(propagator, tag)
                }
                Trigger::Spend(payload, weight, cell) if initial.holds(Lit { word, payload }) => {
                    store.cells[cell.0 as usize] -= weight
                }
                _ => {}
            }
        }
        for propagator in (0..self.propagators.len()).filter(|&at| self.propagators[at].is_some()) {
            self.agenda.notify(propagator as u32, UNTAGGED);
        }
        let mut fixed =
            (0..initial.len()).filter(|&word| !self.peers.row(word).is_empty() && is_single(initial[word]));
        fixed.try_for_each(|word| remove_from_peers(self.peers.row(word), store, word as u32, initial[word]))
    }
}
