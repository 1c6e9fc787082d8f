//! The search for the fewest rules that a claim follows from.
//!
//! Any such set has one of the rules that a counterexample to the claim breaks. So the search picks a
//! counterexample that its rules allow, and branches on the rules which that breaks. Counterexamples
//! near a solution break few, and one serves for every claim that it goes against.

use std::rc::Rc;

use super::bench::Halting;
use super::oracle::{Counterexample, Oracle, Verdict};

#[derive(Clone, Copy, PartialEq)]
enum Standing {
    Free,
    Chosen,
    /// An earlier branch has tried it.
    Barred,
}

pub struct Fewest {
    /// By claim.
    counterexamples: Vec<Vec<Rc<Counterexample>>>,
    /// By rule.
    standings: Vec<Standing>,
    chosen: Vec<usize>,
}

impl Fewest {
    pub fn new(rules: usize, claims: usize) -> Self {
        Self {
            counterexamples: vec![Vec::new(); claims],
            standings: vec![Standing::Free; rules],
            chosen: Vec::new(),
        }
    }

    /// Drops the counterexamples to a claim that has become known.
    pub fn accept(&mut self, claim: usize) {
        for gone in std::mem::take(&mut self.counterexamples[claim]) {
            for &other in &gone.claims {
                self.counterexamples[other].retain(|kept| !Rc::ptr_eq(kept, &gone));
            }
        }
    }

    /// A claim that follows from fewer than `bound` rules, the fewest of all, if one is found within `limit`.
    pub fn find(
        &mut self,
        oracle: &mut Oracle,
        claims: &[usize],
        bound: usize,
        limit: u64,
    ) -> Halting<Option<(usize, Vec<usize>)>> {
        for size in 0..bound {
            for &claim in claims {
                if oracle.work >= limit {
                    return Ok(None);
                }
                if let Some(rules) = self.extend(oracle, claim, size, limit)? {
                    return Ok(Some((claim, rules)));
                }
            }
        }
        Ok(None)
    }

    /// The chosen rules and at most `room` more, such that the claim follows.
    fn extend(
        &mut self,
        oracle: &mut Oracle,
        claim: usize,
        room: usize,
        limit: u64,
    ) -> Halting<Option<Vec<usize>>> {
        oracle.workshop.keep_going()?;
        oracle.work += self.counterexamples[claim].len() as u64 / 4 + 1;
        let branches = match self.branches(claim, room) {
            Some(branches) => branches,
            None => match oracle.ask(&self.chosen, claim, limit)? {
                Verdict::Follows(rules) => return Ok(Some(rules)),
                Verdict::Undecided => return Ok(None),
                Verdict::Fails => {
                    let found = Rc::new(oracle.counterexample());
                    oracle.work += found.claims.len() as u64;
                    found.claims.iter().for_each(|&claim| self.counterexamples[claim].push(found.clone()));
                    self.branches(claim, room).expect("the chosen rules allow their counterexample")
                }
            },
        };
        let mut found = None;
        for &rule in &branches {
            if found.is_none() && oracle.work < limit {
                self.standings[rule] = Standing::Chosen;
                self.chosen.push(rule);
                found = self.extend(oracle, claim, room - 1, limit)?;
                self.chosen.pop();
                self.standings[rule] = Standing::Barred;
            }
        }
        branches.iter().for_each(|&rule| self.standings[rule] = Standing::Free);
        Ok(found)
    }

    /// The rules of which one must be chosen next. `None` if the chosen ones allow no known counterexample.
    fn branches(&self, claim: usize, room: usize) -> Option<Vec<usize>> {
        let is = |standing| move |&rule: &usize| self.standings[rule] == standing;
        let broken = self.counterexamples[claim].iter().map(|counterexample| &counterexample.rules);
        let mut allowed = broken.filter(|rules| !rules.iter().any(is(Standing::Chosen)));
        let fewest = match room {
            0 => return allowed.next().map(|_| Vec::new()),
            _ => allowed
                .clone()
                .min_by_key(|rules| rules.iter().copied().filter(is(Standing::Free)).count())?,
        };
        let mut branches: Vec<usize> = fewest.iter().copied().filter(is(Standing::Free)).collect();
        if room == 1 {
            allowed.for_each(|rules| branches.retain(|rule| rules.binary_search(rule).is_ok()));
        }
        Some(branches)
    }
}
