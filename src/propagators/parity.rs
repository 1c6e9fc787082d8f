//! A solved system of parity equations: each literal is the XOR of some of up to 63 free bits.
//!
//! Each literal that is set is one more equation. Gauss-Jordan elimination takes it out of all the
//! rows, and a row with no free bit left sets its literal. That finds everything that follows.
//! O(rows) for each new equation; there is a copy of the rows for each, so nothing is undone.
//! Once few bits are free, it bounds an objective by the least that the literals can add to it.

use super::spectrum::Spectrum;
use crate::engine::{Builder, Cell, Int, Lit, Outcome, Past, Propagator, Store, Subscriptions, bits};

/// Among a row's free bits: the literal is the negation of their XOR.
const ODD: u64 = 1 << 63;
/// With this many free bits, all their settings take about as long as ten nodes of the search.
const MOST_SWEPT: u32 = 15;

/// The objective, negated if it is to be large, is at least `least` plus the weights of the true literals.
#[derive(Clone)]
pub struct Cost {
    /// By row. One that is negative is the weight of the negated literal.
    weights: Vec<i16>,
    /// Twice `least`, plus the sizes of the weights.
    doubled_mean: i64,
    objective: Int,
    maximize: bool,
    spectrum: Spectrum,
}

impl Cost {
    /// `None` if the weights are all 0, or too large.
    pub fn new(
        weights: impl Iterator<Item = i64>,
        least: i128,
        (objective, maximize): (Int, bool),
    ) -> Option<Self> {
        let weights: Vec<i16> = weights.map(|weight| weight.try_into().ok()).collect::<Option<_>>()?;
        let all: i128 = weights.iter().map(|&weight| i128::from(weight).abs()).sum();
        let doubled_mean =
            ((1..=i16::MAX.into()).contains(&all) && least.abs() < 1 << 60).then(|| 2 * least + all)? as i64;
        Some(Self { weights, doubled_mean, objective, maximize, spectrum: Spectrum::default() })
    }

    /// What the objective must satisfy, if few enough bits are free to say.
    fn bound(&mut self, rows: &[Row]) -> Option<Lit> {
        let free = Some(rows.iter().fold(0, |free, row| free | row.free) & !ODD)
            .filter(|free| free.count_ones() <= MOST_SWEPT)?;
        let signed = |(row, &weight): (&Row, &i16)| {
            (row.free & !ODD, if row.free & ODD == 0 { weight } else { -weight })
        };
        let peak = self.spectrum.peak(free, rows.iter().zip(&self.weights).map(signed));
        let least = (self.doubled_mean - i64::from(peak)) / 2;
        Some(if self.maximize { self.objective.at_most(-least) } else { self.objective.at_least(least) })
    }
}

#[derive(Clone, Copy)]
struct Row {
    free: u64,
    /// The equations that were added into the row, by their rank.
    added: u64,
}

#[derive(Clone)]
pub struct Parity {
    lits: Vec<Lit>,
    /// The rows after no equation, after one, and so on.
    layers: Vec<Vec<Row>>,
    /// By rank: the true literal that gave the equation.
    equations: [Lit; 64],
    /// How many equations there are, and then how many there were at the last bound on the cost.
    rank: Cell,
    cost: Option<Cost>,
    solved: Vec<u32>,
}

impl Parity {
    pub const MOST_FREE: usize = 63;

    /// Each row is a literal and its free bits, of which it has at least one.
    pub fn new(engine: &mut Builder, rows: &[(Lit, u64)], cost: Option<Cost>) -> Self {
        let layers = vec![rows.iter().map(|&(_, free)| Row { free, added: 0 }).collect()];
        let lits = rows.iter().map(|&(lit, _)| lit).collect();
        Self {
            lits,
            layers,
            equations: [Lit::TRUE; 64],
            rank: engine.new_cells([0, -1]),
            cost,
            solved: Vec::new(),
        }
    }

    /// Enforces what a row with no free bit says.
    #[inline]
    fn settle(&self, store: &mut Store, rank: usize, row: usize) -> Outcome {
        let odd = self.layers[rank][row].free == ODD;
        store.enforce(if odd { self.lits[row] } else { !self.lits[row] }, (row << 7 | rank) as u32)
    }
}

impl Propagator for Parity {
    fn subscribe(&self, on: &mut Subscriptions) {
        for (&lit, row) in self.lits.iter().zip(0..) {
            on.event(!lit, 2 * row);
            on.event(lit, 2 * row + 1);
        }
    }

    fn propagate(&mut self, store: &mut Store, events: &[u32]) -> Outcome {
        for &event in events {
            let (row, truth, rank) = (event as usize / 2, event % 2 == 1, store.cell(self.rank) as usize);
            let Row { free, added } = self.layers[rank][row];
            if free & !ODD == 0 {
                if (free == ODD) != truth {
                    self.settle(store, rank, row)?;
                }
                continue;
            }
            self.equations[rank] = if truth { self.lits[row] } else { !self.lits[row] };
            store.set_cell(self.rank, rank as i64 + 1);
            if self.layers.len() == rank + 1 {
                self.layers.push(self.layers[0].clone());
            }
            let (pivot, free, added) =
                (free.trailing_zeros(), if truth { free ^ ODD } else { free }, added | 1 << rank);
            let (before, after) = self.layers.split_at_mut(rank + 1);
            self.solved.resize(self.lits.len() + 1, 0);
            let mut count = 0;
            for ((old, new), at) in before[rank].iter().zip(&mut after[0]).zip(0..) {
                let take = (old.free >> pivot & 1).wrapping_neg();
                *new = Row { free: old.free ^ free & take, added: old.added ^ added & take };
                self.solved[count] = at;
                count += usize::from((old.free ^ free) & !ODD == 0);
            }
            self.solved[..count].iter().try_for_each(|&row| self.settle(store, rank + 1, row as usize))?;
        }
        let rank = store.cell(self.rank);
        let Some(cost) = self.cost.as_mut().filter(|_| store.cell(self.rank.at(1)) != rank) else {
            return Ok(());
        };
        store.set_cell(self.rank.at(1), rank);
        let bound = cost.bound(&self.layers[rank as usize]).unwrap_or(Lit::TRUE);
        store.infer(bound, self.equations[..rank as usize].iter().copied())
    }

    fn explain(&self, _: &Past, _: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let row = self.layers[hint as usize & 127][hint as usize >> 7];
        facts.extend(bits(row.added).map(|rank| self.equations[rank]));
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::engine::State;
    crate::engine::harness::check(|case| {
        let rows: Vec<_> = (0..6).map(|_| (case.lit(), case.random.u64(1..16))).collect();
        let parity = Parity::new(&mut case.engine, &rows, None);
        case.post(parity, move |at| {
            (0..16).any(|free: u64| {
                rows.iter().all(|&(lit, row)| at.holds(lit) == ((row & free).count_ones() % 2 == 1))
            })
        })
    });
}
