//! Sets of integers as sorted intervals that do not touch.

use smallvec::SmallVec;

#[derive(Debug, Default, PartialEq, Eq, Hash)]
pub struct Intervals(SmallVec<[[i64; 2]; 2]>);

impl Intervals {
    #[inline]
    pub fn range(low: i64, high: i64) -> Self {
        Self(SmallVec::from_buf_and_len([[low, high]; 2], usize::from(low <= high)))
    }

    /// From the ends of the intervals in order, as [`Self::ends`] gives them.
    #[inline]
    pub fn from_ends(ends: &[i64]) -> Self {
        if let [low, high] = *ends {
            return Self::range(low, high);
        }
        Self(SmallVec::from_slice(ends.as_chunks().0))
    }

    #[inline]
    pub fn ends(&self) -> &[i64] {
        self.0.as_flattened()
    }

    #[inline]
    pub fn pieces(&self) -> &[[i64; 2]] {
        &self.0
    }

    #[inline]
    pub fn bounds(&self) -> Option<(i64, i64)> {
        Some((self.0.first()?[0], self.0.last()?[1]))
    }

    pub fn size(&self) -> u64 {
        self.0.iter().map(|[low, high]| high.abs_diff(*low).saturating_add(1)).sum()
    }

    pub fn values(&self) -> impl Iterator<Item = i64> {
        self.0.iter().flat_map(|&[low, high]| low..=high)
    }

    #[inline]
    pub fn contains(&self, value: i64) -> bool {
        Self::ends_contain(self.ends(), value)
    }

    #[inline]
    pub fn ends_contain(ends: &[i64], value: i64) -> bool {
        if let [low, high] = *ends {
            return low <= value && value <= high;
        }
        let pieces = ends.as_chunks::<2>().0;
        pieces.get(pieces.partition_point(|piece| piece[1] < value)).is_some_and(|piece| piece[0] <= value)
    }

    pub fn intersection(&self, other: &Self) -> Self {
        if let ([a], [b]) = (self.pieces(), other.pieces()) {
            return Self::range(a[0].max(b[0]), a[1].min(b[1]));
        }
        let (mut both, mut i, mut j) = (Self::default(), 0, 0);
        while let (Some(a), Some(b)) = (self.0.get(i), other.0.get(j)) {
            let piece = [a[0].max(b[0]), a[1].min(b[1])];
            if piece[0] <= piece[1] {
                both.0.push(piece);
            }
            if a[1] < b[1] { i += 1 } else { j += 1 }
        }
        both
    }

    pub fn complement(&self) -> Self {
        let (mut rest, mut next) = (Self::default(), Some(i64::MIN));
        for &[low, high] in &self.0 {
            if let Some(start) = next.filter(|&start| start < low) {
                rest.0.push([start, low - 1]);
            }
            next = high.checked_add(1);
        }
        rest.0.extend(next.map(|start| [start, i64::MAX]));
        rest
    }

    /// The integers `x` for which `factor * x + offset` is in the set, where `factor` is 1 or -1.
    pub fn preimage(&self, factor: i64, offset: i64) -> Self {
        let back = |end: i64| (i128::from(end) - i128::from(offset)) * i128::from(factor);
        let mut set = Self::default();
        for &[low, high] in &self.0 {
            let (low, high) = (back(low).min(back(high)), back(low).max(back(high)));
            let (low, high) = (low.max(i64::MIN.into()), high.min(i64::MAX.into()));
            if low <= high {
                set.0.push([low as i64, high as i64]);
            }
        }
        if factor < 0 {
            set.0.reverse();
        }
        set
    }
}

impl Clone for Intervals {
    #[inline]
    fn clone(&self) -> Self {
        Self::from_ends(self.ends())
    }
}

impl FromIterator<i64> for Intervals {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        // The usual values, which are small, need no sorting.
        let (mut small, mut sorted) = (0u64, Vec::new());
        values.into_iter().for_each(|value| match value {
            0..63 => small |= 1 << value,
            _ => sorted.push(value),
        });
        let mut set = Self(SmallVec::with_capacity((small & !(small << 1)).count_ones() as usize));
        while small != 0 {
            let (low, carried) = (small.trailing_zeros().into(), small + (small & small.wrapping_neg()));
            let high = i64::from(carried.trailing_zeros()) - 1;
            if sorted.is_empty() {
                set.0.push([low, high])
            } else {
                sorted.extend(low..=high)
            }
            small &= carried;
        }
        sorted.sort_unstable();
        for &value in &sorted {
            match set.0.last_mut() {
                Some([_, high]) if value <= high.saturating_add(1) => *high = value,
                _ => set.0.push([value, value]),
            }
        }
        set
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::Intervals;

    #[test]
    fn a_collected_set_has_its_values_in_pieces_that_do_not_touch() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..2000 {
            let (low, count) = (random.i64(-8..64), random.usize(..20));
            let values: Vec<i64> = (0..count).map(|_| random.i64(low..low + 12)).collect();
            let set: Intervals = values.iter().copied().collect();
            assert!(set.values().eq(BTreeSet::from_iter(values)));
            assert!(set.pieces().windows(2).all(|pair| pair[0][1] + 1 < pair[1][0]));
        }
    }
}
