//! `has_runs(cells, lengths)`, with a variable for where each run starts.
//!
//! The cells are read into two masks, and each rule is then a few shifts for each run: a run covers
//! no false cell and touches no true one, the runs keep their order, and a cell is true just when a
//! run covers it. O(cells + runs).

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions};

// The low bits of a hint say which rule was used. The rest is a run, or a cell and a run.
const CELLS_IN_THE_WAY: u32 = 0;
const AFTER_PREVIOUS: u32 = 1;
const BEFORE_NEXT: u32 = 2;
const SURELY_COVERED: u32 = 3;
const NEVER_COVERED: u32 = 4;
const ONLY_COVER: u32 = 5;

#[derive(Clone, Copy)]
pub struct Run {
    /// Bit 0 of the word stands for a start at `earliest`.
    pub word: u32,
    pub earliest: u32,
    pub length: u32,
}

#[derive(Clone)]
pub struct Runs {
    cells: Vec<Lit>,
    runs: Vec<Run>,
    /// The last cells and starts at which nothing more followed. Its own changes wake it to these.
    settled_cells: (u128, u128),
    settled_starts: Vec<u64>,
}

fn places(mut mask: u128) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || (mask != 0).then(|| mask.trailing_zeros()).inspect(|_| mask &= mask - 1))
}

impl Run {
    #[inline]
    fn starts(self, state: &impl State) -> u128 {
        u128::from(state.word(self.word as usize)) << self.earliest
    }

    #[inline]
    fn starts_in(self, places: u128) -> Lit {
        Lit::among(self.word, (places >> self.earliest) as u64)
    }

    /// The cells that the run covers from any of these starts.
    #[inline]
    fn covered_from(self, starts: u128) -> u128 {
        self.smear(starts, |starts, step| starts << step)
    }

    #[inline]
    fn smear(self, mut mask: u128, shift: impl Fn(u128, u32) -> u128) -> u128 {
        let mut done = 1;
        while done < self.length {
            let step = done.min(self.length - done);
            (mask, done) = (mask | shift(mask, step), done + step);
        }
        mask
    }

    /// The starts from which the run covers any of these cells.
    #[inline]
    fn covering(self, cells: u128) -> u128 {
        self.smear(cells, |cells, step| cells >> step)
    }

    /// The starts from which the run would touch any of these cells.
    #[inline]
    fn touching(self, cells: u128) -> u128 {
        cells << 1 | cells >> self.length
    }
}

impl Runs {
    pub const MOST_CELLS: usize = 127;

    pub fn new(cells: Vec<Lit>, runs: Vec<Run>) -> Self {
        Self { cells, settled_starts: vec![0; runs.len()], runs, settled_cells: (!0, !0) }
    }

    /// The true cells and the false ones.
    #[inline]
    fn known(&self, state: &impl State) -> (u128, u128) {
        self.cells.chunks(64).rev().fold((0, 0), |(full, empty), chunk| {
            let add = |(full, empty): (u64, u64), &cell: &Lit| {
                (full << 1 | u64::from(state.holds(cell)), empty << 1 | u64::from(state.refutes(cell)))
            };
            let (more_full, more_empty) = chunk.iter().rev().fold((0, 0), add);
            (full << 64 | u128::from(more_full), empty << 64 | u128::from(more_empty))
        })
    }
}

impl Propagator for Runs {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.cells.iter().flat_map(|&cell| [cell, !cell]).for_each(|lit| on.change(lit));
        self.runs.iter().for_each(|run| on.change(run.starts_in(0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (full, empty) = self.known(store);
        if (full, empty) == self.settled_cells
            && self
                .runs
                .iter()
                .zip(&self.settled_starts)
                .all(|(run, &starts)| store.word(run.word as usize) == starts)
        {
            return Ok(());
        }
        let mut free_from = 0;
        for (&run, at) in self.runs.iter().zip(0..) {
            store.enforce(
                run.starts_in(!(run.covering(empty) | run.touching(full))),
                at << 3 | CELLS_IN_THE_WAY,
            )?;
            store.enforce(run.starts_in(u128::MAX << free_from), at << 3 | AFTER_PREVIOUS)?;
            free_from = run.starts(store).trailing_zeros() + run.length + 1;
        }
        for (pair, at) in self.runs.windows(2).zip(0..self.runs.len() as u32).rev() {
            let last = pair[1].starts(store).ilog2() - pair[0].length - 1;
            store.enforce(pair[0].starts_in(u128::MAX >> (127 - last)), at << 3 | BEFORE_NEXT)?;
        }
        let (mut once, mut twice, mut sure) = (0, 0, 0);
        for (&run, at) in self.runs.iter().zip(0..) {
            let (starts, whole) = (run.starts(store), (1 << run.length) - 1);
            let (reach, core) =
                (run.covered_from(starts), whole << starts.trailing_zeros() & whole << starts.ilog2());
            (once, twice, sure) = (once | reach, twice | once & reach, sure | core);
            places(core & !full).try_for_each(|cell| {
                store.enforce(self.cells[cell as usize], cell << 10 | at << 3 | SURELY_COVERED)
            })?;
        }
        let uncovered = !once & ((1 << self.cells.len()) - 1);
        self.settled_starts
            .iter_mut()
            .zip(&self.runs)
            .for_each(|(starts, run)| *starts = store.word(run.word as usize));
        // A run that must cover a true cell may lose starts, so then there is more to do.
        self.settled_cells =
            if full & !twice & !sure == 0 { (full | sure, empty | uncovered) } else { (!0, !0) };
        for cell in places(uncovered & !empty) {
            store.enforce(!self.cells[cell as usize], cell << 10 | NEVER_COVERED)?;
        }
        for cell in places(full & !twice & !sure) {
            if let Some((&run, at)) =
                self.runs.iter().zip(0..).find(|(run, _)| run.starts(store) & run.covering(1 << cell) != 0)
            {
                store.enforce(run.starts_in(run.covering(1 << cell)), cell << 10 | at << 3 | ONLY_COVER)?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let (cell, at) = (hint >> 10, (hint >> 3 & 127) as usize);
        let none_cover = |except: usize| {
            self.runs
                .iter()
                .enumerate()
                .filter(move |&(other, _)| other != except)
                .map(|(_, run)| !run.starts_in(run.covering(1 << cell)))
        };
        if hint & 7 == NEVER_COVERED {
            return facts.extend(none_cover(usize::MAX));
        }
        let run = self.runs[at];
        let mut removed =
            run.starts(&past.root()) & u128::from(lit.as_mask().map_or(0, |(_, kept)| !kept)) << run.earliest;
        match hint & 7 {
            CELLS_IN_THE_WAY => {
                let (full, empty) = self.known(past);
                while let Some(start) = places(removed).next() {
                    // The last false cell under the run rules out the most later starts as well.
                    if let Some(cell) = (empty & run.covered_from(1 << start)).checked_ilog2() {
                        facts.push(!self.cells[cell as usize]);
                        removed &= !run.covering(1 << cell);
                    } else {
                        let cell =
                            if full >> run.length >> start & 1 == 1 { start + run.length } else { start - 1 };
                        facts.push(self.cells[cell as usize]);
                        removed &= !run.touching(1 << cell);
                    }
                }
            }
            AFTER_PREVIOUS => {
                let previous = self.runs[at - 1];
                facts.extend(
                    removed
                        .checked_ilog2()
                        .map(|last| previous.starts_in(u128::MAX << (last - previous.length))),
                );
            }
            BEFORE_NEXT => facts.extend(
                places(removed)
                    .next()
                    .map(|first| !self.runs[at + 1].starts_in(u128::MAX << (first + run.length) << 1)),
            ),
            SURELY_COVERED => facts.push(run.starts_in(run.covering(1 << cell))),
            _ => facts.extend(none_cover(at).chain([self.cells[cell as usize]])),
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let cells: Vec<Lit> = (0..7).map(|_| case.lit()).collect();
        let lengths: Vec<u32> = (0..case.random.usize(0..3)).map(|_| case.random.u32(1..3)).collect();
        let (slack, mut next) = (8 - lengths.iter().map(|length| length + 1).sum::<u32>(), 0);
        let mut run = |&length: &u32| {
            next += length + 1;
            Run { word: case.variable(slack as usize + 1).first, earliest: next - length - 1, length }
        };
        let runs: Vec<Run> = lengths.iter().map(&mut run).collect();
        case.post(Runs::new(cells.clone(), runs.clone()), move |at| {
            let start = |run: &Run| run.earliest + at.word(run.word as usize).trailing_zeros();
            let is_covered =
                |cell: u32| runs.iter().any(|run| (start(run)..start(run) + run.length).contains(&cell));
            runs.windows(2).all(|pair| start(&pair[0]) + pair[0].length < start(&pair[1]))
                && (0..7).all(|cell| at.holds(cells[cell as usize]) == is_covered(cell))
        })
    });
}
