//! What the solutions of a branch count for, and their exact total.

use std::sync::Arc;

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::engine::{Cube, Lit, State};

pub struct Branch {
    pub cube: Cube,
    pub weight: Arc<Weight>,
}

impl From<Cube> for Branch {
    fn from(cube: Cube) -> Self {
        Self { cube, weight: Arc::default() }
    }
}

/// For each orbit, a solution counts for its size over how many of its facts hold.
#[derive(Clone, Default)]
pub struct Weight {
    orbits: Vec<Overlap>,
}

#[derive(Clone)]
struct Overlap {
    size: usize,
    /// How many of the facts are known to hold.
    sure: usize,
    open: Vec<Lit>,
}

impl Weight {
    /// The product of the sizes, if it fits.
    fn numerator(&self) -> Option<u128> {
        self.orbits.iter().try_fold(1u128, |product, orbit| product.checked_mul(orbit.size as u128))
    }

    /// `None` if the weight would be too large to hold.
    pub fn times(&self, mut orbit: Vec<Lit>) -> Option<Self> {
        let (mut weight, size) = (self.clone(), orbit.len());
        // Of different values of one word at most one holds, so one test does for all.
        orbit.sort_unstable_by_key(|lit| lit.key());
        orbit.dedup_by(|next, kept| {
            let are_apart = next.and(*kept).and_then(Lit::as_mask).is_some_and(|(_, both)| both == 0);
            are_apart && Lit::widen_to_cover(next, kept)
        });
        weight.orbits.push(Overlap { size, sure: 0, open: orbit });
        weight.numerator().map(|_| weight)
    }

    /// Takes in what all the branch's solutions have in common.
    pub fn settle(&mut self, words: &[u64]) {
        for Overlap { size, sure, open } in &mut self.orbits {
            open.retain(|&lit| words.truth(lit).inspect(|&truth| *sure += usize::from(truth)).is_none());
            if open.is_empty() && size.is_multiple_of(*sure) {
                (*size, *sure) = (*size / *sure, 1);
            }
        }
    }

    /// Whether all solutions weigh the same.
    pub fn is_even(&self) -> bool {
        self.orbits.iter().all(|orbit| orbit.open.is_empty())
    }

    /// The weight of a solution, as a numerator and a denominator.
    fn of(&self, solution: &(impl State + ?Sized)) -> [u128; 2] {
        self.orbits.iter().fold([1, 1], |[above, below], Overlap { size, sure, open }| {
            let holding = sure + open.iter().filter(|&&lit| solution.holds(lit)).count();
            [above * *size as u128, below * holding as u128]
        })
    }
}

/// How many solutions there are of each weight.
#[derive(Clone, Default)]
pub struct Census(FxHashMap<[u128; 2], u64>);

impl Census {
    pub fn note(&mut self, weight: &Weight, solution: &(impl State + ?Sized), times: u64) {
        *self.0.entry(weight.of(solution)).or_default() += times;
    }

    pub fn add(&mut self, more: Self) {
        more.0.into_iter().for_each(|(weight, times)| *self.0.entry(weight).or_default() += times);
    }

    /// At most the total, and quicker to work out.
    pub fn roughly(&self) -> u128 {
        let shares =
            self.0.iter().map(|(&[above, below], &times)| (above / below).saturating_mul(times.into()));
        shares.fold(0, u128::saturating_add)
    }

    /// Rounded down, though once every branch is done it is whole.
    pub fn total(&self) -> BigUint {
        let (mut sum, mut common) = (BigUint::ZERO, BigUint::from(1u8));
        for (&[above, below], &times) in &self.0 {
            if &common % below != BigUint::ZERO {
                sum *= below;
                common *= below;
            }
            sum += &common / below * above * times;
        }
        sum / common
    }
}
