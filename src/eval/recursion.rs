//! Forecasts the work of a function that branches, from how its finished calls have grown.

/// Calls that take fewer elements than this tell little.
const LEAST_NOTED: u64 = 1 << 10;
/// Nothing is forecast from calls smaller than this.
const LEAST_EVIDENCE: u64 = 1 << 20;
/// Growth is measured over this factor in size.
const STRETCH: u64 = 16;
/// Growth that has slowed below this share of its earlier rate is not exponential.
const STEADY: f64 = 0.95;
/// Growth may yet slow down, so a forecast is divided by this.
const MARGIN: f64 = 100.0;

/// One function's *forks*: its calls of itself that another such call is sure to follow.
#[derive(Clone, Default)]
pub struct Recursion {
    /// How many forks are under way.
    open: usize,
    /// Finished forks, each within the next: how many were open around it, and its elements.
    finished: Vec<(usize, u64)>,
}

impl Recursion {
    #[inline]
    pub fn enter(&mut self) {
        self.open += 1;
    }

    /// Ends a fork that took `elements`. Gives what the whole recursion is bound to take, if that shows.
    #[inline]
    pub fn leave(&mut self, elements: u64) -> Option<u64> {
        self.open -= 1;
        if self.open == 0 {
            self.finished.clear();
        } else if elements >= LEAST_NOTED && self.finished.last().is_none_or(|&(open, _)| self.open < open) {
            self.finished.push((self.open, elements));
            return self.forecast().filter(|_| elements >= LEAST_EVIDENCE);
        }
        None
    }

    #[cold]
    fn forecast(&self) -> Option<u64> {
        let smaller = |(_, than): (usize, u64)| {
            self.finished[..self.finished.partition_point(|&(_, elements)| elements <= than / STRETCH)].last()
        };
        let rate = |large: (usize, u64), small: (usize, u64)| {
            (large.1 as f64 / small.1 as f64).ln() / (small.0 - large.0) as f64
        };
        let last = *self.finished.last()?;
        let middle = *smaller(last)?;
        let (now, before) = (rate(last, middle), rate(middle, *smaller(middle)?));
        (now >= STEADY * before)
            .then(|| (last.1 as f64 * (now * (self.open + 1) as f64).exp() / MARGIN) as u64)
    }
}
