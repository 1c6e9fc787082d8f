//! Which propagators have work to do, as bits in blocks of 64.

use std::collections::VecDeque;

use super::propagator::UNTAGGED;

/// Propagators to wake: a block of 64, and some of its bits.
#[derive(Clone, Copy, Default)]
pub(super) struct Wake {
    pub block: u32,
    pub bits: u64,
}

impl Wake {
    #[inline]
    pub fn of(propagator: u32) -> Self {
        Self { block: propagator / 64, bits: 1 << (propagator % 64) }
    }
}

#[derive(Clone, Default)]
pub(super) struct Agenda {
    pub dirty: Vec<u64>,
    /// Whether each block is in `cheap`. Costly blocks always claim to be.
    pub queued: Vec<bool>,
    pub cheap: VecDeque<u32>,
    pub first_costly_block: usize,
    pub events: Vec<Vec<u32>>,
    /// The propagators that may have events waiting.
    pub notified: Vec<u32>,
}

impl Agenda {
    #[inline]
    pub fn wake(&mut self, Wake { block, bits }: Wake) {
        if bits == 0 {
            return;
        }
        self.dirty[block as usize] |= bits;
        if !self.queued[block as usize] {
            self.queued[block as usize] = true;
            self.cheap.push_back(block);
        }
    }

    #[inline]
    pub fn notify(&mut self, propagator: u32, tag: u32) {
        self.wake(Wake::of(propagator));
        if tag != UNTAGGED {
            let events = &mut self.events[propagator as usize];
            if events.is_empty() {
                self.notified.push(propagator);
            }
            events.push(tag);
        }
    }

    #[inline]
    pub fn clear(&mut self) {
        while let Some(block) = self.cheap.pop_front() {
            (self.dirty[block as usize], self.queued[block as usize]) = (0, false);
        }
        self.dirty[self.first_costly_block..].iter_mut().for_each(|bits| *bits = 0);
        self.notified.drain(..).for_each(|propagator| self.events[propagator as usize].clear());
    }
}
