//! Sets of integers as sorted intervals that do not touch.

use smallvec::SmallVec;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Intervals(SmallVec<[[i64; 2]; 2]>);

impl Intervals {
    #[inline]
    pub fn range(low: i64, high: i64) -> Self {
        Self(SmallVec::from_buf_and_len([[low, high]; 2], usize::from(low <= high)))
    }

    /// From the ends of the intervals in order, as [`Self::ends`] gives them.
    pub fn from_ends(ends: &[i64]) -> Self {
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

impl FromIterator<i64> for Intervals {
    fn from_iter<I: IntoIterator<Item = i64>>(values: I) -> Self {
        let mut sorted = SmallVec::<[i64; 32]>::new();
        values.into_iter().for_each(|value| sorted.push(value));
        sorted.sort_unstable();
        let mut set = Self::default();
        for &value in &sorted {
            match set.0.last_mut() {
                Some([_, high]) if value <= high.saturating_add(1) => *high = value,
                _ => set.0.push([value, value]),
            }
        }
        set
    }
}
