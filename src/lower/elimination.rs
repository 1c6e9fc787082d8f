//! Gaussian elimination over GF(2).

use crate::engine::bits;
use crate::propagators::Parity;

/// The most words of bits that elimination may combine before it gives up.
const BUDGET: usize = 1 << 28;

pub enum Solved {
    Impossible,
    /// Too much work, or too many free variables.
    Unwieldy,
    /// By column: the free variables that it is the XOR of, and whether it is negated.
    Columns(Vec<(u64, bool)>),
}

/// The equation that ends at some column. Ending rows keep a banded system banded.
#[derive(Clone, Copy)]
struct Pivot {
    /// Its first word, and where that lies in the pool. Its last is the column's.
    first: usize,
    start: usize,
    odd: bool,
}

/// Each equation is some columns, and whether their XOR is odd.
pub fn eliminate(
    equations: impl Iterator<Item = (impl Iterator<Item = usize>, bool)>,
    columns: usize,
) -> Solved {
    let (mut pivots, mut pool) = (vec![None::<Pivot>; columns], Vec::with_capacity(columns));
    let (mut row, mut work) = (vec![0u64; columns.div_ceil(64)], 0);
    for (atoms, mut odd) in equations {
        let (mut first, mut last) = (usize::MAX, 0);
        for column in atoms {
            row[column / 64] ^= 1 << (column % 64);
            (first, last) = (first.min(column / 64), last.max(column / 64));
        }
        loop {
            let Some(bit) = row[last].checked_ilog2() else {
                match (last > first, odd) {
                    (true, _) => last -= 1,
                    (false, true) => return Solved::Impossible,
                    (false, false) => break,
                }
                continue;
            };
            let pivot = &mut pivots[64 * last + bit as usize];
            let Some(pivot) = pivot else {
                *pivot = Some(Pivot { first, start: pool.len(), odd });
                break pool.extend(row[first..=last].iter_mut().map(std::mem::take));
            };
            if pivot.first == last {
                row[last] ^= pool[pivot.start];
            } else {
                row[pivot.first..=last]
                    .iter_mut()
                    .zip(&pool[pivot.start..])
                    .for_each(|(word, more)| *word ^= more);
            }
            (first, odd, work) = (first.min(pivot.first), odd ^ pivot.odd, work + last + 1 - pivot.first);
        }
        if work > BUDGET {
            return Solved::Unwieldy;
        }
    }
    if pivots.iter().filter(|pivot| pivot.is_none()).count() > Parity::MOST_FREE {
        return Solved::Unwieldy;
    }
    let (mut solved, mut free) = (vec![(0, false); columns], 0..);
    for (column, pivot) in pivots.into_iter().enumerate() {
        let Some(Pivot { first, start, odd }) = pivot else {
            solved[column].0 = free.next().map_or(0, |bit| 1 << bit);
            continue;
        };
        // The column itself is still zero.
        solved[column] = (first..=column / 64).zip(&pool[start..]).fold((0, odd), |sum, (word, &mask)| {
            bits(mask)
                .map(|bit| solved[64 * word + bit])
                .fold(sum, |sum, term| (sum.0 ^ term.0, sum.1 ^ term.1))
        });
    }
    Solved::Columns(solved)
}
