//! The largest value that a weighted sum of parities takes over all settings of a few bits.
//!
//! One Walsh-Hadamard transform gives the sum at every setting, in about a nanosecond for each.

use smallvec::SmallVec;

/// The settings of the lowest bits lie side by side, where one vector instruction handles several.
const LANE_BITS: u32 = 4;
const LANES: usize = 1 << LANE_BITS;

/// By mask and setting: -1 if they share an odd number of bits, or else 1.
static SIGNS: [[i16; LANES]; LANES] = {
    let (mut signs, mut at) = ([[1; LANES]; LANES], 0);
    while at < LANES * LANES {
        signs[at / LANES][at % LANES] = 1 - 2 * (((at / LANES) & (at % LANES)).count_ones() % 2) as i16;
        at += 1;
    }
    signs
};

#[derive(Clone, Default)]
pub struct Spectrum(Vec<[i16; LANES]>);

impl Spectrum {
    /// Each term is a mask within `bits`, and a weight that is negated where an odd number of them are set.
    ///
    /// The sizes of the weights must add up to an `i16`.
    pub fn peak(&mut self, bits: u64, terms: impl Iterator<Item = (u64, i16)>) -> i16 {
        // Each run of adjacent bits, and how far it moves down to close the gaps.
        let (mut runs, mut rest) = (SmallVec::<[(u64, u32); 16]>::new(), bits);
        while rest != 0 {
            let run = rest & !rest.wrapping_add(rest & rest.wrapping_neg());
            runs.push((run, run.trailing_zeros() - (bits ^ rest).count_ones()));
            rest ^= run;
        }
        self.0.clear();
        self.0.resize(1 << bits.count_ones().saturating_sub(LANE_BITS), [0; LANES]);
        for (mask, weight) in terms {
            let at = runs.iter().fold(0, |at, &(run, shift)| at | (mask & run) >> shift) as usize;
            let sums = &mut self.0[at / LANES];
            *sums = std::array::from_fn(|lane| sums[lane] + weight * SIGNS[at % LANES][lane]);
        }
        for half in (0..self.0.len().ilog2()).map(|bit| 1 << bit) {
            for (clear, set) in self.0.chunks_exact_mut(2 * half).map(|block| block.split_at_mut(half)) {
                for (a, b) in clear.as_flattened_mut().iter_mut().zip(set.as_flattened_mut()) {
                    (*a, *b) = (*a + *b, *a - *b);
                }
            }
        }
        self.0.as_flattened().iter().fold(i16::MIN, |peak, &sum| peak.max(sum))
    }
}

#[test]
fn finds_the_largest_sum() {
    let (mut random, mut spectrum) = (fastrand::Rng::with_seed(0), Spectrum::default());
    for _ in 0..200 {
        let (shift, bits) = (random.u32(..54), random.u64(..1 << 10));
        let terms: Vec<_> = (0..12).map(|_| (random.u64(..) & bits, random.i16(-2000..2000))).collect();
        let sum = |setting: u64| -> i16 {
            terms
                .iter()
                .map(|&(mask, weight)| weight * [1, -1][(mask & setting).count_ones() as usize % 2])
                .sum()
        };
        let peak = spectrum.peak(bits << shift, terms.iter().map(|&(mask, weight)| (mask << shift, weight)));
        assert_eq!(Some(peak), (0..1 << 10).map(sum).max());
    }
}
