//! Many searches on one engine, each under its own assumptions and with what the earlier ones learned.
//!
//! Call [`Engine::start`] once, with what all of them share. Each assumption is then decided on a level
//! of its own, so the levels of a prefix that the next search shares need not be made again.

use super::branching::Decision;
use super::history::{NEVER, Past};
use super::store::{Entry, Reason};
use super::{Conflict, Engine, Lit, Outcome, State};

#[derive(Clone, Default)]
pub(super) struct Assumptions {
    pub lits: Vec<Lit>,
    /// The one that those before it rule out.
    refuted: Option<Lit>,
}

impl Engine {
    /// Begins a search, with learning, for one solution in which the literals hold.
    pub fn assume(&mut self, lits: &[Lit]) {
        if self.prepare(lits).is_ok() && self.learning.is_none() {
            self.backtrack(0);
            self.commit_to_learning();
        }
    }

    /// Makes the literals hold in all further searches, which then learn shorter clauses.
    pub fn grant(&mut self, lits: &[Lit]) {
        if self.prepare(&[]).is_ok() {
            self.add_at_root(lits.iter().map(|&lit| (vec![lit], None)));
        }
    }

    /// After [`Self::assume`]: has the search stay near a solution, given as its words, or else roam.
    pub fn aim(&mut self, words: Option<&[u64]>) {
        if let Some(learning) = &mut self.learning {
            learning.activity.following = words.is_some();
            words.inspect(|words| learning.activity.phases.copy_from_slice(words));
        }
    }

    /// After [`Self::assume`]: has the search try these literals first, but for those that are bounds.
    pub fn lean_to(&mut self, lits: impl Iterator<Item = Lit>) {
        if let Some(learning) = &mut self.learning {
            learning.activity.following = true;
            for (word, mask) in lits.filter_map(Lit::as_mask) {
                learning.activity.phases[word as usize] = mask;
            }
        }
    }

    /// Only propagates the literals, and if asked probes. The store then holds what follows from them.
    ///
    /// Clauses that [`Self::assume`] has learned take part.
    pub fn consequences(&mut self, lits: &[Lit], probe: bool) -> Outcome {
        self.prepare(lits)?;
        // What probing finds goes on a last level, which no other list of assumptions shares.
        for &lit in lits[self.levels.len()..].iter().chain([&Lit::TRUE]) {
            self.decide(Decision { lit, ways: 1, primary: false });
            if self.settle().is_err() {
                self.backtrack(self.levels.len() - 1);
                return Err(Conflict);
            }
        }
        let outcome = if probe { self.probe() } else { Ok(()) };
        outcome.inspect_err(|_| self.backtrack(lits.len()))
    }

    /// Goes back to the levels that `lits` shares with the last assumptions, at a fixpoint.
    fn prepare(&mut self, lits: &[Lit]) -> Outcome {
        self.exhausted &= self.assumptions.refuted.take().is_none();
        let assumed = self.levels.iter().zip(&self.assumptions.lits).zip(lits);
        let shared = assumed.take_while(|((_, old), new)| old == new).count();
        if shared < self.levels.len() {
            self.network.discard_work();
            self.pending = Ok(());
            self.backtrack(shared);
        }
        lits.clone_into(&mut self.assumptions.lits);
        self.exhausted = self.exhausted || (self.levels.is_empty() && self.settle().is_err());
        if self.exhausted { Err(Conflict) } else { Ok(()) }
    }

    /// Decides the next assumption, or ends the search if it is false.
    pub(super) fn assume_next(&mut self, lit: Lit) {
        if self.store.refutes(lit) {
            (self.assumptions.refuted, self.exhausted) = (Some(lit), true);
        } else {
            self.decide(Decision { lit, ways: 1, primary: false });
        }
    }

    /// After a search under assumptions has found nothing: some of them that cannot all hold.
    pub fn core(&mut self) -> Vec<Lit> {
        let Some(refuted) = self.assumptions.refuted else { return Vec::new() };
        if self.levels.is_empty() {
            return vec![refuted];
        }
        let Self { store, history, network, levels, .. } = self;
        history.catch_up(store, |level| levels.get(level).map(|level| level.mark.trail));
        let (mut core, mut facts, mut seen) = (vec![refuted], vec![!refuted], vec![false; store.trail.len()]);
        while let Some(fact) = facts.pop() {
            let at = history.origin(&store.trail, fact);
            if at == NEVER {
                continue;
            }
            let Entry { claim, reason, .. } = store.trail[at as usize];
            facts.push(super::analysis::split(fact, claim).1);
            match std::mem::replace(&mut seen[at as usize], true) {
                true => {}
                false if reason == Reason::CHOICE => core.push(claim),
                false => {
                    network.explain(&Past { store, history, moment: at }, (claim, reason), claim, &mut facts)
                }
            }
        }
        core
    }
}

#[cfg(test)]
mod tests {
    use crate::engine::{Builder, Lit, Settings, State, Step};

    const VARIABLES: usize = 5;
    const VALUES: usize = 3;

    #[test]
    fn verdicts_and_cores_agree_with_brute_force() {
        let worlds: Vec<Vec<u64>> = (0..VALUES.pow(VARIABLES as u32))
            .map(|code| {
                let digits = (0..VARIABLES).map(|at| 1 << (code / VALUES.pow(at as u32) % VALUES));
                std::iter::once(1).chain(digits).collect()
            })
            .collect();
        let mut verdicts = [0; 2];
        for seed in 0..200 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut lit = || Lit::among(random.u32(1..=VARIABLES as u32), random.u64(1..7));
            let clauses: Vec<_> = (0..22).map(|_| [lit(), lit(), lit()]).collect();
            let is_possible = |lits: &[Lit]| {
                worlds.iter().any(|world| {
                    lits.iter().all(|&lit| world.holds(lit))
                        && clauses.iter().all(|clause| clause.iter().any(|&lit| world.holds(lit)))
                })
            };
            let mut builder = Builder::default();
            (0..VARIABLES).for_each(|_| _ = builder.new_enum(VALUES));
            clauses.iter().for_each(|clause| builder.clause(clause));
            let mut engine = builder.build(Settings::default());
            engine.start(&[], 1);
            let mut lits = Vec::new();
            for round in 0..12 {
                lits.truncate(round % 3);
                lits.extend([lit(), lit()]);
                if round % 4 == 0 && engine.consequences(&lits, true).is_err() {
                    assert!(!is_possible(&lits), "seed {seed}");
                }
                engine.assume(&lits);
                let is_solved = std::iter::repeat_with(|| engine.search()).find(|&step| step != Step::Pause)
                    == Some(Step::Solution);
                assert_eq!(is_solved, is_possible(&lits), "seed {seed}");
                verdicts[usize::from(is_solved)] += 1;
                if !is_solved {
                    let core = engine.core();
                    assert!(core.iter().all(|lit| lits.contains(lit)) && !is_possible(&core), "seed {seed}");
                }
            }
        }
        assert!(verdicts.iter().all(|&count| count > 200), "{verdicts:?}");
    }
}
