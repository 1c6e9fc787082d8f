//! Literals and variables, as places in the store's array of words.

use std::ops::Not;

/// In a word's number, marks a word that holds an upper bound rather than a bit mask.
const BOUND: u32 = 1 << 31;

/// A fact about one word: "its value is among these bits", or "its value is at most this".
///
/// So `x = v`, `x != v`, `x <= v` and `x in S` are all one literal, and need no channeling.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[repr(C, packed(4))]
pub struct Lit {
    // First, so that a copy moves it in one piece: reading across two stores stalls the processor.
    pub(super) payload: u64,
    pub(super) word: u32,
}

impl Lit {
    /// Word 0 is a variable with one value.
    pub const TRUE: Lit = Lit { word: 0, payload: !0 };
    pub const FALSE: Lit = Lit { word: 0, payload: 0 };

    #[inline]
    pub fn among(word: u32, mask: u64) -> Self {
        Self { word, payload: mask }
    }

    #[inline]
    pub fn index(self) -> usize {
        (self.word & !BOUND) as usize
    }

    #[inline]
    pub fn is_bound(self) -> bool {
        self.word & BOUND != 0
    }

    /// The word and the bits, unless this is a bound.
    #[inline]
    pub fn as_mask(self) -> Option<(u32, u64)> {
        (!self.is_bound()).then_some((self.word, self.payload))
    }

    /// Whether the literal is true while its word holds `value`.
    #[inline]
    pub(super) fn holds_in(self, value: u64) -> bool {
        if self.is_bound() {
            // Without the hint both tests are computed, which lengthens every clause visit.
            std::hint::cold_path();
            return value as i64 <= self.payload as i64;
        }
        value & !self.payload == 0
    }

    /// Both literals at once. They must be on one word.
    #[inline]
    pub(super) fn meet(self, other: Lit) -> Lit {
        let (a, b) = (self.payload, other.payload);
        Lit { payload: if self.is_bound() { (a as i64).min(b as i64) as u64 } else { a & b }, ..self }
    }

    /// Either literal, if that is one literal.
    #[inline]
    pub fn or(self, other: Lit) -> Option<Lit> {
        let (a, b) = (self.payload, other.payload);
        let payload = if self.is_bound() { (a as i64).max(b as i64) as u64 } else { a | b };
        (self.word == other.word).then_some(Lit { payload, ..self })
    }

    /// For `dedup_by` on a sorted clause: makes `kept` either literal, if that is one literal.
    #[inline]
    pub fn widen_to_cover(next: &mut Lit, kept: &mut Lit) -> bool {
        kept.or(*next).map(|either| *kept = either).is_some()
    }

    /// Both literals, if that is one literal.
    pub fn and(self, other: Lit) -> Option<Lit> {
        (self.word == other.word).then(|| self.meet(other))
    }

    /// Sorts literals on one word together.
    pub fn key(self) -> (u32, u64) {
        (self.word, self.payload)
    }
}

impl From<bool> for Lit {
    fn from(truth: bool) -> Self {
        if truth { Self::TRUE } else { Self::FALSE }
    }
}

impl Not for Lit {
    type Output = Lit;

    /// The other word of a pair bounds `-x`, and `x > t` is `-x <= !t`.
    #[inline]
    fn not(self) -> Lit {
        Lit { word: self.word ^ (self.word >> 31), payload: !self.payload }
    }
}

/// An integer variable: one word with a bit for each value from `base`, or a pair of bounds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Int {
    word: u32,
    base: i64,
}

impl Int {
    pub fn constant(value: i64) -> Self {
        Self { word: 0, base: value }
    }

    pub fn small(word: u32, base: i64) -> Self {
        Self { word, base }
    }

    /// The even word bounds the value, and the next one its negation.
    pub(super) fn wide(word: u32) -> Self {
        Self { word: word | BOUND, base: 0 }
    }

    /// The word and the value of its bit 0, unless only bounds are kept.
    #[inline]
    pub fn as_small(self) -> Option<(u32, i64)> {
        (self.word & BOUND == 0).then_some((self.word, self.base))
    }

    #[inline]
    pub fn at_most(self, value: i64) -> Lit {
        if self.word & BOUND != 0 {
            return Lit { word: self.word, payload: value as u64 };
        }
        let kept = value.saturating_sub(self.base).clamp(-1, 63) + 1;
        Lit { word: self.word, payload: ((1u128 << kept) - 1) as u64 }
    }

    #[inline]
    pub fn at_least(self, value: i64) -> Lit {
        !self.at_most(value.saturating_sub(1))
    }

    /// `None` if only bounds are kept.
    #[inline]
    pub fn equals(self, value: i64) -> Option<Lit> {
        self.as_small().and_then(|_| self.at_most(value).and(self.at_least(value)))
    }

    /// For a small variable: its value is among those of `mask`, whose bit 0 stands for `base`.
    #[inline]
    pub fn among(self, base: i64, mask: u64) -> Lit {
        let distance = u32::try_from(base.abs_diff(self.base)).unwrap_or(u32::MAX);
        Lit::among(
            self.word,
            if base >= self.base { mask.unbounded_shl(distance) } else { mask.unbounded_shr(distance) },
        )
    }

    /// The smallest value that `lit` rules out, if `upwards`, or else the largest.
    #[inline]
    pub fn nearest_outside(self, lit: Lit, upwards: bool) -> i64 {
        match (lit.as_mask(), upwards) {
            (Some((_, kept)), true) => self.base.saturating_add(kept.trailing_ones().into()),
            (Some((_, kept)), false) => self.base.saturating_add(63 - i64::from(kept.leading_ones())),
            (None, true) => lit.payload as i64 + 1,
            (None, false) => !lit.payload as i64,
        }
    }
}

/// A variable whose values are the positions `0..size`, with a bit for each.
///
/// Past 64 values it takes several words. Each then holds 63 positions and the bit [`ELSEWHERE`],
/// which makes every word a small variable in its own right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Enum {
    pub first: u32,
    pub size: u32,
}

pub const ELSEWHERE: u64 = 1 << 63;

impl Enum {
    #[inline]
    pub fn is_one_word(self) -> bool {
        self.size <= 64
    }

    #[inline]
    pub fn word_count(self) -> usize {
        if self.is_one_word() { 1 } else { self.size.div_ceil(63) as usize }
    }

    /// The bit of each word that is no position.
    #[inline]
    pub fn elsewhere(self) -> u64 {
        if self.is_one_word() { 0 } else { ELSEWHERE }
    }

    /// Which of the words, and which bit of it.
    #[inline]
    pub fn place(self, position: usize) -> (usize, u32) {
        if self.is_one_word() { (0, position as u32) } else { (position / 63, (position % 63) as u32) }
    }

    #[inline]
    pub fn is(self, position: usize) -> Lit {
        let (word, bit) = self.place(position);
        Lit::among(self.first + word as u32, 1 << bit)
    }

    /// Rules out every position of one word but those in `mask`.
    #[inline]
    pub fn keeps(self, word: usize, mask: u64) -> Lit {
        Lit::among(self.first + word as u32, mask | self.elsewhere())
    }

    /// A mask for each word, of the positions that pass the test.
    pub fn masks(self, mut test: impl FnMut(usize) -> bool) -> smallvec::SmallVec<[u64; 4]> {
        let mut masks = smallvec::smallvec![0; self.word_count()];
        for position in 0..self.size as usize {
            let (word, bit) = self.place(position);
            masks[word] |= u64::from(test(position)) << bit;
        }
        masks
    }
}

/// The numbers of the set bits, from the lowest.
#[inline]
pub fn bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (mask != 0).then(|| mask.trailing_zeros() as usize);
        mask &= mask.wrapping_sub(1);
        bit
    })
}

/// Whether a domain, which is never empty, has one value.
#[inline]
pub fn is_single(mask: u64) -> bool {
    mask & mask.wrapping_sub(1) == 0
}

/// The domains at some moment: now, or just before an inference that is being explained.
pub trait State {
    fn word(&self, index: usize) -> u64;

    #[inline]
    fn holds(&self, lit: Lit) -> bool {
        match lit.as_mask() {
            Some((word, mask)) => self.word(word as usize) & !mask == 0,
            None => {
                std::hint::cold_path();
                lit.holds_in(self.word(lit.index()))
            }
        }
    }

    #[inline]
    fn refutes(&self, lit: Lit) -> bool {
        match lit.as_mask() {
            Some((word, mask)) => self.word(word as usize) & mask == 0,
            None => {
                std::hint::cold_path();
                self.holds(!lit)
            }
        }
    }

    #[inline]
    fn truth(&self, lit: Lit) -> Option<bool> {
        let Some((word, mask)) = lit.as_mask() else {
            return if self.holds(lit) { Some(true) } else { self.refutes(lit).then_some(false) };
        };
        let domain = self.word(word as usize);
        if domain & !mask == 0 { Some(true) } else { (domain & mask == 0).then_some(false) }
    }

    #[inline]
    fn low(&self, int: Int) -> i64 {
        match int.as_small() {
            Some((word, base)) => base + i64::from(self.word(word as usize).trailing_zeros()),
            None => -(self.word((int.word & !BOUND) as usize + 1) as i64),
        }
    }

    #[inline]
    fn high(&self, int: Int) -> i64 {
        match int.as_small() {
            Some((word, base)) => base + i64::from(63 - self.word(word as usize).leading_zeros()),
            None => self.word((int.word & !BOUND) as usize) as i64,
        }
    }

    #[inline]
    fn bounds(&self, int: Int) -> (i64, i64) {
        (self.low(int), self.high(int))
    }

    /// The last value of the lower half.
    #[inline]
    fn middle(&self, int: Int) -> i64 {
        let (low, high) = self.bounds(int);
        low + (high.abs_diff(low) / 2) as i64
    }

    #[inline]
    fn fixed(&self, int: Int) -> Option<i64> {
        let (low, high) = self.bounds(int);
        (low == high).then_some(low)
    }

    /// The positions left in one of the variable's words.
    #[inline]
    fn mask(&self, variable: Enum, word: usize) -> u64 {
        self.word(variable.first as usize + word) & !variable.elsewhere()
    }

    #[inline]
    fn positions(&self, variable: Enum) -> impl Iterator<Item = usize> {
        (0..variable.word_count())
            .flat_map(move |word| bits(self.mask(variable, word)).map(move |bit| 63 * word + bit))
    }

    #[inline]
    fn size(&self, variable: Enum) -> u32 {
        (0..variable.word_count()).map(|word| self.mask(variable, word).count_ones()).sum()
    }

    /// The one position left, if only one is.
    #[inline]
    fn position(&self, variable: Enum) -> Option<usize> {
        let mut positions = self.positions(variable);
        positions.next().filter(|_| positions.next().is_none())
    }
}

impl State for [u64] {
    #[inline]
    fn word(&self, index: usize) -> u64 {
        self[index]
    }
}
