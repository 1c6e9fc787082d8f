//! `has_runs(cells, lengths)`, with a variable for where each run starts.
//!
//! The cells are read into two masks, and each rule is then a few shifts for each run: a run covers
//! no false cell and touches no true one, the runs keep their order, and a cell is true just when a
//! run covers it. O(cells + runs).

use num_traits::{AsPrimitive, PrimInt};

use crate::engine::{Builder, Cell, Lit, Outcome, Past, Propagator, State, Store, Subscriptions};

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

/// A bit for each cell of a line, and one to spare.
pub trait Line: PrimInt + From<u64> + AsPrimitive<u64> + Send {}

impl Line for u64 {}
impl Line for u128 {}

#[derive(Clone)]
pub struct Runs<L> {
    cells: Vec<Lit>,
    runs: Vec<Run>,
    /// The cells that were true at the last run, then the false ones, each in two halves.
    known: Cell,
    /// The last cells and starts at which nothing more followed. Its own changes wake it to these.
    settled_cells: Option<(L, L)>,
    settled_starts: Vec<u64>,
}

#[inline]
fn places<L: Line>(mut mask: L) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        (!mask.is_zero()).then(|| mask.trailing_zeros()).inspect(|_| mask = mask & (mask - L::one()))
    })
}

#[inline]
fn only<L: Line>(place: u32) -> L {
    L::one() << place as usize
}

#[inline]
fn from<L: Line>(place: u32) -> L {
    L::max_value() << place as usize
}

#[inline]
fn last<L: Line>(mask: L) -> u32 {
    L::zero().count_zeros() - 1 - mask.leading_zeros()
}

impl Run {
    #[inline]
    fn starts<L: Line>(self, state: &impl State) -> L {
        <L as From<u64>>::from(state.word(self.word as usize)) << self.earliest as usize
    }

    #[inline]
    fn starts_in<L: Line>(self, places: L) -> Lit {
        Lit::among(self.word, (places >> self.earliest as usize).as_())
    }

    /// The cells that the run covers from any of these starts.
    #[inline]
    fn covered_from<L: Line>(self, starts: L) -> L {
        self.smear(starts, |starts, step| starts << step)
    }

    #[inline]
    fn smear<L: Line>(self, mut mask: L, shift: impl Fn(L, usize) -> L) -> L {
        let mut done = 1;
        // Steps of 0 do no harm, and cost less than a loop whose length varies from run to run.
        loop {
            for _ in 0..3 {
                let step = done.min(self.length - done);
                (mask, done) = (mask | shift(mask, step as usize), done + step);
            }
            if done == self.length {
                break;
            }
        }
        mask
    }

    /// The starts from which the run covers any of these cells.
    #[inline]
    fn covering<L: Line>(self, cells: L) -> L {
        self.smear(cells, |cells, step| cells >> step)
    }

    /// The starts from which the run covers this cell.
    #[inline]
    fn over<L: Line>(self, cell: u32) -> L {
        from::<L>((cell + 1).saturating_sub(self.length)) & !from::<L>(cell + 1)
    }

    /// The starts from which the run would touch any of these cells.
    #[inline]
    fn touching<L: Line>(self, cells: L) -> L {
        cells << 1 | cells >> self.length as usize
    }
}

impl<L: Line> Runs<L> {
    pub const MOST_CELLS: usize = 8 * size_of::<L>() - 1;

    pub fn new(engine: &mut Builder, cells: Vec<Lit>, runs: Vec<Run>) -> Self {
        Self {
            cells,
            settled_starts: vec![0; runs.len()],
            runs,
            known: engine.new_cells([0; 4]),
            settled_cells: None,
        }
    }

    /// The true cells and the false ones, as the last run saw them.
    #[inline]
    fn remembered(&self, store: &Store) -> [L; 2] {
        let half = |side: usize, half: usize| {
            <L as From<u64>>::from(store.cell(self.known.at(2 * side + half)) as u64) << (64 * half)
        };
        [0, 1].map(|side| (0..size_of::<L>() / 8).fold(L::zero(), |line, at| line | half(side, at)))
    }

    /// The same as they are now.
    #[inline]
    fn update(&self, store: &mut Store) -> [L; 2] {
        let before @ [mut full, mut empty] = self.remembered(store);
        for cell in places(!(full | empty | from(self.cells.len() as u32))) {
            let bit = |truth: bool| <L as From<u64>>::from(truth.into()) << cell as usize;
            full = full | bit(store.holds(self.cells[cell as usize]));
            empty = empty | bit(store.refutes(self.cells[cell as usize]));
        }
        for (side, now) in [full, empty].into_iter().enumerate().filter(|&(side, now)| now != before[side]) {
            for half in 0..size_of::<L>() / 8 {
                store.set_cell(self.known.at(2 * side + half), (now >> (64 * half)).as_() as i64);
            }
        }
        [full, empty]
    }

    /// Cites cells that rule out each of these starts.
    fn explain_blocked(&self, past: &Past, run: Run, mut starts: L, facts: &mut Vec<Lit>) {
        // No cell was known then that is not known now.
        let [full, mut empty] = self.remembered(past.now());
        while let Some(start) = places(starts).next() {
            let under = empty & from(start) & !from::<L>(start + run.length);
            if under.is_zero() {
                let after = start + run.length;
                let is_after = !(full & only(after)).is_zero() && past.holds(self.cells[after as usize]);
                let cell = if is_after { after } else { start - 1 };
                facts.push(self.cells[cell as usize]);
                starts = starts & !run.touching::<L>(only(cell));
                continue;
            }
            // The last false cell under the run rules out the most later starts as well.
            let cell = last(under);
            if past.refutes(self.cells[cell as usize]) {
                facts.push(!self.cells[cell as usize]);
                starts = starts & !run.over::<L>(cell);
            } else {
                empty = empty ^ only(cell);
            }
        }
    }
}

impl<L: Line> Propagator for Runs<L> {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.cells.iter().flat_map(|&cell| [cell, !cell]).for_each(|lit| on.change(lit));
        self.runs.iter().for_each(|run| on.change(Lit::among(run.word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let [full, empty] = self.update(store);
        let is_settled = |(run, &starts): (&Run, &u64)| store.word(run.word as usize) == starts;
        if Some((full, empty)) == self.settled_cells
            && self.runs.iter().zip(&self.settled_starts).all(is_settled)
        {
            return Ok(());
        }
        let mut free_from = 0;
        for (&run, at) in self.runs.iter().zip(0..) {
            store.enforce(run.starts_in(from::<L>(free_from)), at << 3 | AFTER_PREVIOUS)?;
            // Starts that were lost already keep their earlier reasons, which are mostly shorter.
            let blocked = (run.covering(empty) | run.touching(full)) & run.starts::<L>(store);
            store.enforce(run.starts_in(!blocked), at << 3 | CELLS_IN_THE_WAY)?;
            free_from = run.starts::<L>(store).trailing_zeros() + run.length + 1;
        }
        for (pair, at) in self.runs.windows(2).zip(0..self.runs.len() as u32).rev() {
            let too_late = last::<L>(pair[1].starts(store)) - pair[0].length;
            store.enforce(pair[0].starts_in(!from::<L>(too_late)), at << 3 | BEFORE_NEXT)?;
        }
        let [mut once, mut twice, mut sure] = [L::zero(); 3];
        for (&run, at) in self.runs.iter().zip(0..) {
            let starts: L = run.starts(store);
            let (reach, core) = (
                run.covered_from(starts),
                from::<L>(last(starts)) & !from::<L>(starts.trailing_zeros() + run.length),
            );
            (once, twice, sure) = (once | reach, twice | once & reach, sure | core);
            places(core & !full).try_for_each(|cell| {
                store.enforce(self.cells[cell as usize], cell << 10 | at << 3 | SURELY_COVERED)
            })?;
        }
        let (uncovered, lonely) = (!(once | from(self.cells.len() as u32)), full & !twice & !sure);
        self.settled_starts
            .iter_mut()
            .zip(&self.runs)
            .for_each(|(starts, run)| *starts = store.word(run.word as usize));
        // A run that must cover a true cell may lose starts, so then there is more to do.
        self.settled_cells = lonely.is_zero().then_some((full | sure, empty | uncovered));
        for cell in places(uncovered & !empty) {
            store.enforce(!self.cells[cell as usize], cell << 10 | NEVER_COVERED)?;
        }
        for cell in places(lonely) {
            let can_cover = |(run, _): &(&Run, u32)| !(run.starts::<L>(store) & run.over(cell)).is_zero();
            if let Some((&run, at)) = self.runs.iter().zip(0..).find(can_cover) {
                store.enforce(run.starts_in(run.over::<L>(cell)), cell << 10 | at << 3 | ONLY_COVER)?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, lit: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let (cell, at) = (hint >> 10, (hint >> 3 & 127) as usize);
        let none_cover = |except: usize| {
            let others = self.runs.iter().enumerate().filter(move |&(other, _)| other != except);
            others
                .map(|(_, run)| !run.starts_in(run.over::<L>(cell)))
                .filter(|lit| lit.as_mask().is_some_and(|(_, kept)| kept != !0))
        };
        if hint & 7 == NEVER_COVERED {
            return facts.extend(none_cover(usize::MAX));
        }
        let run = self.runs[at];
        let removed = || {
            let kept = lit.as_mask().map_or(0, |(_, kept)| kept);
            Some(run.starts::<L>(&past.root()) & <L as From<u64>>::from(!kept) << run.earliest as usize)
                .filter(|removed| !removed.is_zero())
        };
        match hint & 7 {
            CELLS_IN_THE_WAY => self.explain_blocked(past, run, removed().unwrap_or(L::zero()), facts),
            AFTER_PREVIOUS => {
                let previous = self.runs[at - 1];
                facts.extend(
                    removed().map(|removed| previous.starts_in(from::<L>(last(removed) - previous.length))),
                );
            }
            BEFORE_NEXT => facts.extend(removed().map(|removed| {
                !self.runs[at + 1].starts_in(from::<L>(removed.trailing_zeros() + run.length) << 1)
            })),
            SURELY_COVERED => facts.push(run.starts_in(run.over::<L>(cell))),
            _ => facts.extend(none_cover(at).chain([self.cells[cell as usize]])),
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    check::<u64>();
    check::<u128>();
}

#[cfg(test)]
fn check<L: Line>() {
    crate::engine::harness::check(|case| {
        let cells: Vec<Lit> = (0..7).map(|_| case.lit()).collect();
        let lengths: Vec<u32> = (0..case.random.usize(0..3)).map(|_| case.random.u32(1..3)).collect();
        let (slack, mut next) = (8 - lengths.iter().map(|length| length + 1).sum::<u32>(), 0);
        let mut run = |&length: &u32| {
            next += length + 1;
            Run { word: case.variable(slack as usize + 1).first, earliest: next - length - 1, length }
        };
        let runs: Vec<Run> = lengths.iter().map(&mut run).collect();
        let propagator = Runs::<L>::new(&mut case.engine, cells.clone(), runs.clone());
        case.post(propagator, move |at| {
            let start = |run: &Run| run.earliest + at.word(run.word as usize).trailing_zeros();
            let is_covered =
                |cell: u32| runs.iter().any(|run| (start(run)..start(run) + run.length).contains(&cell));
            runs.windows(2).all(|pair| start(&pair[0]) + pair[0].length < start(&pair[1]))
                && (0..7).all(|cell| at.holds(cells[cell as usize]) == is_covered(cell))
        })
    });
}
