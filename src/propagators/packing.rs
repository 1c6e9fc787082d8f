//! At least `needed` of some literals hold, where certain pairs of literals exclude each other.
//!
//! It asks whether that many compatible ones are left, and whether they still would be without one
//! of them, or with some literal true. The question is a small search on one word, which ends at
//! once while there is room. A reason is the false literals that the question turned on.

use crate::engine::{Lit, Outcome, Past, Propagator, State, Store, Subscriptions, bits};

#[derive(Clone)]
pub struct Packing {
    /// The counted literals, at most 64, then others. Each has the counted ones that it excludes.
    lits: Vec<(Lit, u64)>,
    /// By counted literal: the literals that exclude it.
    spoilers: Vec<u128>,
    counted: usize,
    needed: u32,
}

impl Packing {
    pub fn new(counted: Vec<(Lit, u64)>, others: Vec<(Lit, u64)>, needed: u32) -> Self {
        let mut spoilers = vec![0; counted.len()];
        let lits: Vec<_> = counted.into_iter().chain(others).take(128).collect();
        for (at, &(_, excluded)) in lits.iter().enumerate() {
            bits(excluded).for_each(|counted| spoilers[counted] |= 1 << at);
        }
        Self { counted: spoilers.len(), spoilers, lits, needed }
    }

    /// Some `count` compatible literals among these.
    fn pick(&self, mut among: u64, count: u32) -> Option<u64> {
        if count <= 1 {
            return if count == 0 { Some(0) } else { (among != 0).then(|| among & among.wrapping_neg()) };
        }
        while among != 0 {
            let first = among.trailing_zeros();
            among &= among - 1;
            if let Some(rest) = self.pick(among & !self.lits[first as usize].1, count - 1) {
                return Some(rest | 1 << first);
            }
        }
        None
    }

    /// What is ruled out, and how many are then needed, if a literal is true or a counted one is false.
    #[inline]
    fn supposing(&self, at: usize, truth: bool) -> (u64, u32) {
        let own = if at < self.counted { 1 << at } else { 0 };
        if truth { (own | self.lits[at].1, self.needed - u32::from(own != 0)) } else { (own, self.needed) }
    }

    #[inline]
    fn possible(&self, state: &impl State) -> u64 {
        self.lits[..self.counted]
            .iter()
            .rev()
            .fold(0, |possible, &(lit, _)| possible << 1 | u64::from(!state.refutes(lit)))
    }
}

const NO_ROOM: u32 = u32::MAX;

impl Propagator for Packing {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        self.lits[..self.counted].iter().for_each(|&(lit, _)| on.change(!lit));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let possible = self.possible(store);
        let Some(witness) = self.pick(possible, self.needed) else {
            return store.enforce(Lit::FALSE, NO_ROOM);
        };
        if bits(witness).all(|at| store.holds(self.lits[at].0)) {
            return Ok(());
        }
        // Whatever leaves one whole way open needs no closer look.
        let spoiling = |way: u64| bits(way).fold(0, |spoiling, at| spoiling | self.spoilers[at]);
        let impossible = !possible & u64::MAX >> (64 - self.counted);
        let (mut suspects, mut vital) = (spoiling(witness) & !u128::from(impossible), witness);
        while suspects != 0 {
            let at = suspects.trailing_zeros() as usize;
            suspects &= suspects - 1;
            let ((lit, _), (gone, needed)) = (self.lits[at], self.supposing(at, true));
            if store.truth(lit).is_some() {
                continue;
            }
            match self.pick(possible & !gone, needed) {
                Some(rest) => {
                    let way = rest | if at < self.counted { 1 << at } else { 0 };
                    (suspects, vital) = (suspects & spoiling(way), vital & way);
                }
                None => store.enforce(!lit, 2 * at as u32 + 1)?,
            }
        }
        for at in bits(vital) {
            if !store.holds(self.lits[at].0) && self.pick(possible & !(1 << at), self.needed).is_none() {
                store.enforce(self.lits[at].0, 2 * at as u32)?;
            }
        }
        Ok(())
    }

    fn explain(&self, past: &Past, _: Lit, hint: u32, facts: &mut Vec<Lit>) {
        let (gone, needed) =
            if hint == NO_ROOM { (0, self.needed) } else { self.supposing(hint as usize / 2, hint % 2 == 1) };
        let mut allowed = self.possible(past) & !gone;
        for at in bits(self.possible(&past.root()) & !allowed & !gone) {
            if self.pick(allowed & !self.lits[at].1, needed - 1).is_some() {
                facts.push(!self.lits[at].0);
            } else {
                allowed |= 1 << at;
            }
        }
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let lits: Vec<Lit> = (0..9).map(|_| case.variable(2).is(1)).collect();
        let mut excluded = vec![0; 9];
        for (a, b) in
            (0..9).flat_map(|b| (0..b.min(7)).map(move |a| (a, b))).filter(|_| case.random.u8(..3) == 0)
        {
            case.engine.clause(&[!lits[a], !lits[b]]);
            (excluded[a], excluded[b]) = (excluded[a] | 1 << b & 127, excluded[b] | 1 << a);
        }
        let (all, needed): (Vec<_>, _) =
            (lits.iter().copied().zip(excluded).collect(), case.random.u32(1..4));
        case.post(Packing::new(all[..7].to_vec(), all[7..].to_vec(), needed), move |at| {
            let true_ones = (0..7).fold(0u64, |mask, place| mask | u64::from(at.holds(lits[place])) << place);
            true_ones.count_ones() >= needed
                && all.iter().all(|&(lit, excluded)| !at.holds(lit) || excluded & true_ones == 0)
        })
    });
}
