//! The plain meaning of the constraints on sequences and on tasks in time.

/// The lengths of the runs of true.
pub fn runs(cells: &[i64]) -> impl Iterator<Item = i64> {
    cells.split(|&cell| cell == 0).filter(|run| !run.is_empty()).map(|run| run.len() as i64)
}

/// Whether the needs of the tasks under way never pass the capacity, idle times included.
pub fn fits_capacity(starts: &[i64], lengths: &[i64], need: impl Fn(usize) -> i64, capacity: i64) -> bool {
    let mut changes = Vec::new();
    for task in (0..starts.len()).filter(|&task| lengths[task] > 0) {
        let (start, need) = (i128::from(starts[task]), i128::from(need(task)));
        changes.extend([(start, need), (start + i128::from(lengths[task]), -need)]);
    }
    changes.sort_unstable();
    let mut load = 0;
    capacity >= 0
        && changes.iter().all(|(_, change)| {
            load += change;
            load <= capacity.into()
        })
}

/// A deterministic automaton over the symbols 0, 1, ..., which starts in state 0.
///
/// Laid out as the symbol count, then for each state whether it accepts and its successor on each
/// symbol, where -1 means none.
#[derive(Clone, Copy)]
pub struct Automaton<'a> {
    pub symbols: usize,
    rows: &'a [i64],
}

impl<'a> Automaton<'a> {
    pub fn new(data: &'a [i64]) -> Self {
        Self { symbols: data[0] as usize, rows: &data[1..] }
    }

    pub fn states(&self) -> usize {
        self.rows.len() / (self.symbols + 1)
    }

    pub fn is_final(&self, state: usize) -> bool {
        self.rows[state * (self.symbols + 1)] != 0
    }

    pub fn next(&self, state: usize, symbol: i64) -> Option<usize> {
        usize::try_from(self.rows[state * (self.symbols + 1) + 1 + symbol as usize]).ok()
    }

    pub fn accepts(&self, symbols: &[i64]) -> bool {
        symbols
            .iter()
            .try_fold(0, |state, &symbol| self.next(state, symbol))
            .is_some_and(|state| self.is_final(state))
    }
}
