//! `condition implies cumulative(starts, lengths, needs, capacity)`, by the timetable.
//!
//! A task surely runs from its latest start to its earliest end. Those stretches make a profile,
//! which must fit the capacity and which pushes other tasks aside. A reason names the tasks that
//! cover one moment. O(n^2) for a run at worst.

use crate::engine::{Int, Lit, Outcome, Propagator, State, Store, Subscriptions};

#[derive(Clone, Copy)]
pub struct Task {
    pub start: Int,
    pub length: Int,
    pub need: Int,
}

/// What is certain of a task.
#[derive(Clone, Copy)]
struct Known {
    earliest: i64,
    latest: i64,
    length: i64,
    need: i64,
}

impl Known {
    fn covers(&self, moment: i64) -> bool {
        self.need > 0 && (self.latest..self.earliest + self.length).contains(&moment)
    }
}

#[derive(Clone)]
pub struct Cumulative {
    tasks: Vec<Task>,
    capacity: Int,
    condition: Lit,
    known: Vec<Known>,
    /// Each moment at which the load changes, with the load from then on.
    profile: Vec<(i64, i64)>,
}

impl Cumulative {
    pub fn new(tasks: Vec<Task>, capacity: Int, condition: Lit) -> Self {
        Self { tasks, capacity, condition, known: Vec::new(), profile: Vec::new() }
    }

    /// Cites tasks other than `except` that cover a moment, until their needs pass `room`.
    fn cite_load(&self, moment: i64, mut room: i64, except: usize, facts: &mut Vec<Lit>) {
        for (at, (task, known)) in self.tasks.iter().zip(&self.known).enumerate() {
            if room >= 0 && at != except && known.covers(moment) {
                room -= known.need;
                facts.extend([task.start.at_most(moment), !task.start.at_most(moment - known.length)]);
                facts.extend([task.length.at_least(known.length), task.need.at_least(known.need)]);
            }
        }
    }

    /// Keeps a task from running at a moment where it does not fit, by moving it later or earlier.
    fn avoid(&self, store: &mut Store, at: usize, moment: i64, later: bool) -> Outcome {
        let (Task { start, length, need }, known, most) =
            (self.tasks[at], self.known[at], store.high(self.capacity));
        let (after, before) = (!start.at_most(moment), start.at_most(moment.saturating_sub(known.length)));
        store.enforce_because(if later { after } else { before }, |_, facts| {
            facts.extend([
                if later { !before } else { !after },
                length.at_least(known.length),
                need.at_least(known.need),
            ]);
            facts.extend([self.capacity.at_most(most), self.condition]);
            self.cite_load(moment, most - known.need, at, facts);
        })
    }
}

impl Propagator for Cumulative {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        on.truth(self.condition);
        on.int(self.capacity);
        self.tasks.iter().flat_map(|task| [task.start, task.length, task.need]).for_each(|int| on.int(int));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        self.known.clear();
        self.known.extend(self.tasks.iter().map(|&Task { start, length, need }| Known {
            earliest: store.low(start),
            latest: store.high(start),
            length: store.low(length),
            need: store.low(need),
        }));
        self.profile.clear();
        for known in self.known.iter().filter(|known| known.covers(known.latest)) {
            self.profile.extend([(known.latest, known.need), (known.earliest + known.length, -known.need)]);
        }
        self.profile.sort_unstable();
        let mut load = 0;
        self.profile.iter_mut().for_each(|(_, change)| (load, *change) = (load + *change, load + *change));
        let (moment, peak) = self.profile.iter().copied().max_by_key(|&(_, load)| load).unwrap_or((0, 0));
        let fits = self.capacity.at_least(peak);
        if store.refutes(fits) || store.holds(self.condition) {
            let (lit, given) =
                if store.refutes(fits) { (!self.condition, !fits) } else { (fits, self.condition) };
            store.enforce_because(lit, |_, facts| {
                facts.push(given);
                self.cite_load(moment, peak - 1, usize::MAX, facts);
            })?;
        }
        let most = store.high(self.capacity);
        let is_movable = |(_, known): &(usize, &Known)| {
            known.length > 0 && known.need > 0 && known.earliest < known.latest
        };
        for (at, known) in
            self.known.iter().enumerate().filter(is_movable).filter(|(_, known)| peak + known.need > most)
        {
            let start = self.tasks[at].start;
            let stretches = || self.profile.windows(2).map(|ends| (ends[0].0, ends[1].0, ends[0].1));
            let is_full = |&(from, to, load): &(i64, i64, i64)| {
                from < to && load + known.need > most && !known.covers(from)
            };
            if !store.holds(self.condition) {
                break;
            }
            for (from, to, _) in stretches().filter(is_full) {
                while store.low(start) < to && store.low(start) + known.length > from {
                    self.avoid(store, at, to.min(store.low(start) + known.length) - 1, true)?;
                }
            }
            for (from, to, _) in stretches().rev().filter(is_full) {
                while store.high(start) < to && store.high(start) + known.length > from {
                    self.avoid(store, at, from.max(store.high(start)), false)?;
                }
            }
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let mut task = |varies: bool| {
            let (length, need) = (case.random.i64(0..4), case.random.i64(0..3));
            let [length, need] = [length, need]
                .map(|low| if varies { case.int(low, low + 1) } else { Int::constant(low + 1) });
            Task { start: case.int(0, 4), length, need }
        };
        let tasks = vec![task(true), task(false), task(false)];
        let (capacity, condition) = (case.int(2, 3), case.condition());
        case.post(Cumulative::new(tasks.clone(), capacity, condition), move |at| {
            let (starts, lengths): (Vec<_>, Vec<_>) =
                tasks.iter().map(|task| (at.low(task.start), at.low(task.length))).unzip();
            !at.holds(condition)
                || crate::model::sequence::fits_capacity(
                    &starts,
                    &lengths,
                    |task| at.low(tasks[task].need),
                    at.low(capacity),
                )
        })
    });
}
