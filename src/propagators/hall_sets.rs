//! `distinct(xs)` in full: k variables with only k values between them keep those to themselves.
//!
//! Each variable is matched to a value of its own. From a value one may step to any other that its
//! variable could take instead; what can be reached that way is such a set, unless it holds a free
//! value. The matching is repaired, never undone. O(n) words when there is nothing to find.

use crate::engine::{Lit, Outcome, Propagator, State, Store, Subscriptions, bits, is_single};

#[derive(Clone)]
pub struct HallSets {
    /// Each word, with how far left it shifts to line up with the others.
    members: Vec<(u32, u32)>,
    /// By member: its value as a bit, or 0.
    matched: Vec<u64>,
    /// By value that is matched: its member, and that member's domain.
    owners: [u8; 64],
    domains: [u64; 64],
    facts: Vec<Lit>,
}

impl HallSets {
    pub fn new(members: Vec<(u32, u32)>) -> Self {
        Self {
            matched: vec![0; members.len()],
            members,
            owners: [0; 64],
            domains: [0; 64],
            facts: Vec::new(),
        }
    }

    /// Finds a value for a member, moving others aside. Gives the free value that was used up.
    fn augment(&mut self, member: usize, domain: u64, taken: u64, tried: &mut u64) -> Option<u64> {
        let mut end = bits(domain & !taken).next().map(|value| (value, 1 << value));
        while let (None, Some(value)) = (end, bits(domain & !*tried).next()) {
            *tried |= 1 << value;
            end = self
                .augment(self.owners[value].into(), self.domains[value], taken, tried)
                .map(|used| (value, used));
        }
        let (value, used) = end?;
        (self.matched[member], self.owners[value], self.domains[value]) = (1 << value, member as u8, domain);
        Some(used)
    }

    /// The values that can be reached from these, up to the first that is free.
    #[inline]
    fn closure(&self, mut reached: u64, taken: u64) -> u64 {
        let mut done = 0;
        while reached != done && reached & !taken == 0 {
            (done, reached) = (
                reached,
                bits(reached & !done).fold(reached, |reached, value| reached | self.domains[value]),
            );
        }
        reached
    }

    /// The goals, and those of some matched values from which a goal can be reached.
    #[inline]
    fn leading_to(&self, mut goals: u64, among: u64) -> u64 {
        let mut before = 0;
        while goals != before && among & !goals != 0 {
            before = goals;
            bits(among & !goals)
                .for_each(|value| goals |= u64::from(self.domains[value] & goals != 0) << value);
        }
        goals
    }

    /// The members that are matched within the set have nothing outside it, so the others lose it.
    fn reserve(&mut self, store: &mut Store, set: u64) -> Outcome {
        let members = || self.members.iter().zip(&self.matched);
        self.facts.clear();
        self.facts.extend(
            members()
                .filter(|&(_, value)| value & set != 0)
                .map(|(&(word, shift), _)| Lit::among(word, set >> shift)),
        );
        store.infer_all(
            members()
                .filter(|&(_, value)| value & set == 0)
                .map(|(&(word, shift), _)| Lit::among(word, !(set >> shift))),
            &self.facts,
        )
    }
}

impl Propagator for HallSets {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        self.members.iter().for_each(|&(word, _)| on.change_while_learning(Lit::among(word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        // It pays only where the search has proved hard.
        if !store.explaining() {
            return Ok(());
        }
        let (mut taken, mut open, mut unmatched) = (0, 0, 0u64);
        for (member, (&(word, shift), value)) in self.members.iter().zip(&mut self.matched).enumerate() {
            let domain = store.word(word as usize) << shift;
            *value &= domain;
            (taken, open) = (taken | *value, open | if is_single(domain) { 0 } else { domain });
            match *value {
                0 => unmatched |= 1 << member,
                value => self.domains[value.trailing_zeros() as usize] = domain,
            }
        }
        for member in bits(unmatched) {
            let ((word, shift), mut tried) = (self.members[member], 0);
            match self.augment(member, store.word(word as usize) << shift, taken, &mut tried) {
                Some(used) => taken |= used,
                None => return self.reserve(store, tried),
            }
        }
        let mut left = open & taken & !self.leading_to(open & !taken, open & taken);
        while let Some(root) = bits(left).next() {
            let set = self.closure(1 << root, taken);
            if bits(open & taken & !set).any(|other| self.domains[other] & set != 0) {
                return self.reserve(store, set);
            }
            // The values that lead back to the root have the same closure.
            left &= !self.leading_to(1 << root, set);
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let members: Vec<_> = (0..5).map(|_| (case.variable(4).first, case.random.u32(0..3))).collect();
        for (at, &(a, a_shift)) in members.iter().enumerate() {
            members[..at]
                .iter()
                .for_each(|&(b, b_shift)| case.engine.differ((a, a_shift.into()), (b, b_shift.into())));
        }
        case.post(HallSets::new(members.clone()), move |at| {
            members.iter().fold(0, |all, &(word, shift)| all | at.word(word as usize) << shift).count_ones()
                == 5
        })
    });
}
