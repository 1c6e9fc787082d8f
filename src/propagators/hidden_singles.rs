//! Distinct variables must take `needed` of some values between them.
//!
//! When just that many values are left, a value with one place left is fixed there, explained by
//! its absence from all the other places. One pass over the domains: O(n) words.

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits, is_single};

const TOO_FEW: u32 = u32::MAX;

#[derive(Clone)]
pub struct HiddenSingles {
    /// Each word, with how far left it shifts to line up with the others.
    pub members: Vec<(u32, u32)>,
    /// The bits that are values, once lined up.
    pub values: u64,
    pub needed: u32,
}

impl HiddenSingles {
    #[inline]
    fn domains(&self, state: &impl State) -> impl Iterator<Item = u64> {
        self.members.iter().map(|&(word, shift)| state.word(word as usize) << shift)
    }
}

impl Propagator for HiddenSingles {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.members.iter().for_each(|&(word, _)| on.change(Lit::among(word, 0)));
        if self.values.count_ones() == self.needed {
            on.suggests();
        }
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (mut once, mut twice, mut placed) = (0, 0, 0);
        for domain in self.domains(store) {
            twice |= once & domain;
            once |= domain;
            placed |= if is_single(domain) { domain } else { 0 };
        }
        once &= self.values;
        let hidden = once & !twice & !placed;
        if hidden == 0 && once == self.values {
            return Ok(());
        }
        if once.count_ones() != self.needed {
            return if once.count_ones() < self.needed { store.enforce(Lit::FALSE, TOO_FEW) } else { Ok(()) };
        }
        for (&(word, shift), member) in self.members.iter().zip(0..) {
            for value in bits(store.word(word as usize) << shift & hidden) {
                store.enforce(Lit::among(word, 1 << value >> shift), member << 6 | value as u32)?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, _: Lit, hint: u32, facts: &mut Vec<Lit>) {
        // Only as many of the missing values as leave no value to spare.
        let spare = self.values.count_ones() - self.needed + u32::from(hint == TOO_FEW);
        let mut gone = if spare == 0 {
            0
        } else {
            self.values & !self.domains(past).fold(0, |once, domain| once | domain)
        };
        // The value to be placed may be missing too, once its one place has taken another.
        gone &= !(u64::from(hint != TOO_FEW) << (hint & 63));
        while gone.count_ones() > spare {
            gone &= gone - 1;
        }
        let absence = |(member, &(word, shift)): (usize, &(u32, u32))| {
            let is_rival = (hint != TOO_FEW) & (member as u32 != hint >> 6);
            Lit::among(word, !((gone | u64::from(is_rival) << (hint & 63)) >> shift))
        };
        past.cite(self.members.iter().enumerate().map(absence), facts);
    }

    fn suggest(&self, store: &Store, _: u32) -> Option<(Lit, u32)> {
        let (mut once, mut twice, mut thrice) = (0, 0, 0);
        for domain in self.domains(store) {
            thrice |= twice & domain;
            twice |= once & domain;
            once |= domain;
        }
        let value = bits(twice & !thrice & self.values).next()?;
        let places = self.members.iter().map(|&(word, shift)| Lit::among(word, 1 << value >> shift));
        places.into_iter().find(|&place| store.truth(place).is_none()).map(|place| (place, 2))
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let shifts: Vec<u32> = (0..case.random.usize(2..5)).map(|_| case.random.u32(0..2)).collect();
        let members: Vec<_> = shifts.iter().map(|&shift| (case.variable(4).first, shift)).collect();
        for (at, &(a, a_shift)) in members.iter().enumerate() {
            members[..at]
                .iter()
                .for_each(|&(b, b_shift)| case.engine.differ((a, a_shift.into()), (b, b_shift.into())));
        }
        let values =
            members.iter().fold(0, |all, &(word, shift)| all | case.engine.word(word as usize) << shift);
        let needed = (members.len() as u32).min(values.count_ones());
        case.post(HiddenSingles { members: members.clone(), values, needed }, move |at| {
            let taken = members.iter().fold(0, |all, &(word, shift)| all | at.word(word as usize) << shift);
            taken.count_ones() as usize == members.len()
        })
    });
}
