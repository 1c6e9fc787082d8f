//! Turns the propagators' subscriptions into the tables that propagation reads.

use super::*;
use crate::engine::Subscriptions;
use crate::engine::propagator::Trigger;

/// The propagators under their numbers, with their subscriptions in that order.
struct Roster {
    propagators: Vec<Option<Box<dyn Propagator>>>,
    on: Subscriptions,
    suggesters: Vec<u32>,
    followers: Vec<Wake>,
    first_costly_block: usize,
}

impl Roster {
    fn new(posted: Vec<Box<dyn Propagator>>) -> Self {
        let (mut on, mut suggesters, mut followers) = (Subscriptions::default(), Vec::new(), Vec::new());
        let (mut propagators, mut costly, mut costly_triggers) =
            (Vec::with_capacity(posted.len()), Vec::new(), Vec::new());
        on.triggers.reserve(8 * posted.len());
        for propagator in posted {
            (on.current, on.costly, on.follows_all, on.suggests) =
                (propagators.len() as u32, false, false, false);
            let start = on.triggers.len();
            propagator.subscribe(&mut on);
            let tier = if on.costly { &mut costly } else { &mut propagators };
            let rank = tier.len() as u32;
            tier.push(Some(propagator));
            suggesters.extend(on.suggests.then_some((on.costly, rank)));
            followers.extend(on.follows_all.then_some(rank));
            if on.costly {
                costly_triggers
                    .extend(on.triggers.drain(start..).map(|(word, _, trigger)| (word, rank, trigger)));
            }
        }
        let first_costly_block = propagators.len().div_ceil(64);
        let first = 64 * first_costly_block as u32;
        if !costly.is_empty() {
            propagators.resize_with(first as usize, || None);
            propagators.extend(costly);
            on.triggers.extend(
                costly_triggers.into_iter().map(|(word, rank, trigger)| (word, first + rank, trigger)),
            );
        }
        let suggesters =
            suggesters.into_iter().map(|(costly, rank)| rank + first * u32::from(costly)).collect();
        let followers = followers.into_iter().map(|rank| Wake::of(first + rank)).collect();
        Self { propagators, on, suggesters, followers, first_costly_block }
    }
}

impl Network {
    /// `initial` is the words as they were when the trail was last empty. Every propagator is woken.
    pub fn new(
        clauses: Clauses,
        peers: Table<Peer>,
        propagators: Vec<Box<dyn Propagator>>,
        store: &mut Store,
        (initial, widths): (&[u64], &[u8]),
    ) -> (Self, Outcome) {
        let Roster { propagators, on, suggesters, followers, first_costly_block } = Roster::new(propagators);
        let (words, blocks) = (initial.len(), propagators.len().div_ceil(64));
        let mut agenda = Agenda {
            dirty: vec![0; blocks],
            queued: (0..blocks).map(|block| block >= first_costly_block).collect(),
            first_costly_block,
            events: (0..propagators.len()).map(|_| Vec::new()).collect(),
            ..Agenda::default()
        };
        let mut hooks = vec![Hooks { bits: 0, block: 0, is_charged: false, more: More::Never }; words];
        let (mut wakes, mut events, mut charges, mut charge_slots) =
            (Vec::new(), Vec::new(), Vec::new(), Slots::default());
        for &(word, propagator, trigger) in &on.triggers {
            let index = Lit::among(word, 0).index();
            let (hook, wake) = (&mut hooks[index], Wake::of(propagator));
            let (when, tag, has_happened) = match trigger {
                Trigger::ChangeWhileLearning => {
                    hook.more = hook.more.max(More::WhileLearning);
                    wakes.push((index, wake));
                    continue;
                }
                Trigger::Change => {
                    if hook.bits == 0 || hook.block == wake.block {
                        (hook.block, hook.bits) = (wake.block, hook.bits | wake.bits);
                    } else {
                        hook.more = More::Always;
                        wakes.push((index, wake));
                    }
                    continue;
                }
                Trigger::Spend(payload, weight, Cell(cell)) => {
                    let lit = Lit { word, payload };
                    if let Some(truth) = initial.truth(lit) {
                        store.cells[cell as usize] -= weight * i64::from(truth);
                        continue;
                    }
                    if charges.is_empty() {
                        charge_slots = Slots::new(widths, initial);
                        charges.reserve(on.triggers.len());
                    }
                    hook.is_charged = true;
                    charges.push((charge_slots.open(!lit), Charge { payload, weight, cell, propagator }));
                    continue;
                }
                Trigger::True(payload, tag) => {
                    (When::True(payload), tag, initial.holds(Lit { word, payload }))
                }
                Trigger::Fixed(tag) => (When::Fixed, tag, is_single(initial[index])),
                Trigger::Tagged(tag) => (When::Changed, tag, false),
            };
            if has_happened {
                agenda.notify(propagator, tag);
            } else {
                hook.more = More::Always;
                events.push((index, Event { when, propagator, tag }));
            }
        }
        for propagator in (0..propagators.len()).filter(|&at| propagators[at].is_some()) {
            agenda.notify(propagator as u32, UNTAGGED);
        }
        let mut wakes = Table::new(words, wakes.iter().copied());
        wakes.merge_by_key(
            blocks,
            |wake| wake.block as usize,
            |kept, next| Wake { bits: kept.bits | next.bits, ..kept },
        );
        let mut rest = &on.triggers[..];
        let scopes = Table::row_by_row(propagators.len(), rest.len(), |propagator, scope| {
            let own;
            (own, rest) =
                rest.split_at(rest.iter().take_while(|&&(_, by, _)| by as usize == propagator).count());
            scope.extend(own.iter().map(|&(word, _, trigger)| Lit {
                word,
                payload: if let Trigger::Spend(payload, ..) = trigger { payload } else { 0 },
            }));
        });
        let mut fixed = (0..words).filter(|&word| is_single(initial[word]) && !peers.row(word).is_empty());
        let outcome =
            fixed.try_for_each(|word| remove_from_peers(peers.row(word), store, word as u32, initial[word]));
        let network = Self {
            clauses,
            propagators,
            scopes,
            suggesters,
            followers,
            peers,
            wakes,
            events: Table::new(words, events.iter().copied()),
            charges: Table::new(charge_slots.count, charges.iter().copied()),
            charge_slots,
            hooks,
            agenda,
            narrowed: Vec::new(),
            head: 0,
            stop: Stop::default(),
        };
        (network, outcome)
    }
}
