//! Differently configured searches that race for the next solution, and share short clauses.
//!
//! The engine that the race began with only gives clauses, and takes none. So it runs as it would
//! alone, and the race ends no later than it would.

use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};

use rayon::ThreadPool;

use super::learning::Temper;
use super::{Engine, Lit, Method, Order, State, Step};

/// Learned clauses are shared up to this glue and this length.
const SHARED: (u32, usize) = (4, 30);
/// The losers notice the end of a race within this many nodes and failures.
const WORK_BETWEEN_PAUSES: u64 = 16;
/// Taking in clauses means a restart, so a rival waits for this many failures in between.
const FAILURES_BETWEEN_IMPORTS: u64 = 100;

/// Clauses, each with its glue.
type Clauses = Vec<(Vec<Lit>, u32)>;

/// An engine's part in a race.
#[derive(Clone, Default)]
pub(super) struct Seat {
    /// 0 for the engine that the race began with.
    number: usize,
    outbox: Clauses,
    next_import: u64,
}

impl Seat {
    pub fn offer(&mut self, clause: &[Lit], glue: u32) {
        if glue <= SHARED.0 && clause.len() <= SHARED.1 {
            self.outbox.push((clause.to_vec(), glue));
        }
    }
}

pub struct Rivals {
    engines: Vec<Engine>,
    /// By seat, from 1.
    inboxes: Vec<Mutex<Clauses>>,
    /// A clause that only the first solution breaks, once a second is sought.
    seen: Option<Vec<Lit>>,
}

impl Rivals {
    /// Clones of a paused engine that [can race](Engine::can_race).
    pub fn of(engine: &mut Engine, count: usize) -> Self {
        (engine.seat, engine.pause_interval) = (Some(Seat::default()), WORK_BETWEEN_PAUSES);
        let engines = (1..=count).map(|number| engine.clone().into_rival(number)).collect();
        Self { engines, inboxes: (0..count).map(|_| Mutex::default()).collect(), seen: None }
    }

    /// Searches until any engine has an answer, and leaves that one in `own`.
    pub fn race(&mut self, own: &mut Engine, pool: &ThreadPool, mut on_pause: impl FnMut(&Engine)) -> Step {
        let (is_over, inboxes) = (AtomicBool::new(false), &self.inboxes[..]);
        let run = |engine: &mut Engine, on_pause: &mut dyn FnMut(&Engine)| {
            while !is_over.load(Ordering::Relaxed) {
                let step = engine.search();
                let is_broken = |clause: &Vec<Lit>| clause.iter().all(|&lit| engine.store.refutes(lit));
                if step == Step::Solution && self.seen.as_ref().is_some_and(is_broken) {
                    engine.move_on();
                } else if step != Step::Pause {
                    is_over.store(true, Ordering::Relaxed);
                    return step;
                }
                engine.exchange(inboxes);
                on_pause(engine);
            }
            Step::Pause
        };
        let mut steps = vec![Step::Pause; self.engines.len()];
        let own_step = pool.in_place_scope(|scope| {
            for (engine, step) in self.engines.iter_mut().zip(&mut steps) {
                scope.spawn(|_| *step = run(engine, &mut |_| {}));
            }
            run(own, &mut on_pause)
        });
        let is_answer = |step: &Step| matches!(step, Step::Solution | Step::Exhausted);
        match steps.iter().position(is_answer) {
            _ if is_answer(&own_step) => own_step,
            Some(winner) => {
                std::mem::swap(own, &mut self.engines[winner]);
                steps[winner]
            }
            None => Step::Stopped,
        }
    }

    /// Has the others pass over the solution in `winner`, should they come to it.
    pub fn pass_over(&mut self, winner: &Engine) {
        self.seen = Some(winner.blocking_clause());
    }

    /// Passes on the bound that the solution in `winner` has given.
    pub fn demand(&mut self, bound: Lit, winner: &Engine) {
        for engine in &mut self.engines {
            if let Some(learning) = &mut engine.learning {
                learning.follow(&winner.store, &engine.variables);
            }
            engine.tighten(bound, None);
        }
    }

    /// The nodes and the failures so far, of all but the last winner.
    pub fn work(&self) -> (u64, u64) {
        self.engines.iter().fold((0, 0), |sum, engine| (sum.0 + engine.nodes, sum.1 + engine.failures))
    }
}

impl Engine {
    /// Whether it has met a dead end, wants few solutions, and is free to choose its way of searching.
    pub fn can_race(&self) -> bool {
        matches!(self.settings.method, Method::Adaptive | Method::Learn)
            && self.settings.order == Order::Auto
            && self.settings.chooser.is_none()
            && self.strategy.is_blocking()
            && self.failures > 0
            && self.log.is_none()
    }

    fn into_rival(mut self, number: usize) -> Self {
        self.settings.seed = self.settings.seed.wrapping_mul(1 << 16).wrapping_add(number as u64);
        self.seat = Some(Seat { number, ..Seat::default() });
        self.restart_learning(Temper::numbered(number));
        self
    }

    fn exchange(&mut self, inboxes: &[Mutex<Clauses>]) {
        let Some(seat) = &mut self.seat else { return };
        let mut received = Vec::new();
        for (inbox, number) in inboxes.iter().zip(1..) {
            let Ok(mut inbox) = inbox.lock() else { continue };
            if number != seat.number {
                inbox.extend_from_slice(&seat.outbox);
            } else if self.failures >= seat.next_import {
                received = std::mem::take(&mut inbox);
            }
        }
        seat.outbox.clear();
        if !received.is_empty() {
            seat.next_import = self.failures + FAILURES_BETWEEN_IMPORTS;
            self.backtrack(0);
            self.add_at_root(received.into_iter().map(|(clause, glue)| (clause, Some(glue))));
        }
    }
}
