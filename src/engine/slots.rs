//! Numbers the ways in which a word can make a literal false, so that lists can hang on each.
//!
//! `x = v` has a slot on the loss of `v`, and `x != v` one on `x` being fixed to `v`, so what hangs
//! there is seen only when its literal is false. Any other literal shares its word's general slot,
//! which fires on every change.

use super::{Lit, Outcome, bits, is_single};

#[derive(Clone, Copy, Default)]
struct WordSlots {
    /// The bits whose loss has an open slot, and those that have one when they are the last.
    on_loss: u64,
    on_fix: u64,
    /// The domain at the start.
    values: u64,
    /// The slots lie in a row: one for the loss of each bit, the general one, then one for each fix.
    first: u32,
    width: u8,
    has_general: bool,
}

#[derive(Clone, Default)]
pub(super) struct Slots {
    words: Vec<WordSlots>,
    pub count: usize,
}

impl Slots {
    /// `widths` says how many of each word's bits get slots of their own.
    pub fn new(widths: &[u8], domains: &[u64]) -> Self {
        let mut count = 0;
        let word = |(&width, &values): (&u8, &u64)| {
            let first = count as u32;
            count += if width == 2 { 2 } else { 2 * usize::from(width) + 1 };
            WordSlots { values, first, width, ..WordSlots::default() }
        };
        Self { words: widths.iter().zip(domains).map(word).collect(), count }
    }

    /// The slot that fires when the literal, which was open at the start, becomes false.
    #[inline]
    pub fn open(&mut self, lit: Lit) -> usize {
        let word = &mut self.words[(!lit).index()];
        let (inside, outside, width) =
            (word.values & lit.payload, word.values & !lit.payload, u32::from(word.width));
        let offset = if width > 0 && is_single(inside) {
            word.on_loss |= inside;
            inside.trailing_zeros()
        } else if width > 0 && is_single(outside) {
            word.on_fix |= outside;
            width + 1 + outside.trailing_zeros()
        } else {
            word.has_general = true;
            width
        };
        (word.first + offset) as usize
    }

    /// Visits each open slot that a change fires, and says whether it is the general one.
    ///
    /// `last` is the word's only bit, or else 0.
    #[inline]
    pub fn fire<T: AsRef<Self>>(
        owner: &mut T,
        (word, lost, last): (usize, u64, u64),
        mut visit: impl FnMut(&mut T, usize, bool) -> Outcome,
    ) -> Outcome {
        let WordSlots { on_loss, on_fix, first, width, has_general, .. } = owner.as_ref().words[word];
        let general = first as usize + usize::from(width);
        for bit in bits(on_loss & lost) {
            visit(owner, first as usize + bit, false)?;
        }
        if on_fix & last != 0 {
            visit(owner, general + 1 + last.trailing_zeros() as usize, false)?;
        }
        if has_general { visit(owner, general, true) } else { Ok(()) }
    }
}
