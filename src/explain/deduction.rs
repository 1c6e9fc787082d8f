//! Finds one value after another, each from as few rules as it can.

use super::bench::{Halting, Workshop};
use super::fewest::Fewest;
use super::oracle::{Oracle, Verdict};
use super::puzzle::Puzzle;

/// The work allowed in each step for the search for fewer rules.
const WORK: u64 = 150_000;
/// So many of the shortest reasons at hand are made minimal, and compared.
const RIVALS: usize = 3;

/// The claims are that each subject has its value in one solution.
pub struct Deduction {
    oracle: Oracle,
    fewest: Fewest,
    solution: Option<Vec<u64>>,
    known: Vec<usize>,
    /// The claims that hold in every solution, and are not yet known.
    open: Vec<usize>,
    /// By claim: the fewest rules that it was seen to follow from. More knowledge keeps that true.
    reasons: Vec<Option<Vec<usize>>>,
    /// By rule: how many of its variables are not known. One with none has no more to say.
    unknowns: Vec<usize>,
    /// By claim: the rules over its variable.
    rules_of: Vec<Vec<usize>>,
}

impl Deduction {
    /// The oracle's workshop holds the solution.
    pub fn new(
        mut oracle: Oracle,
        puzzle: &Puzzle,
        known: impl Iterator<Item = usize>,
        open: Vec<usize>,
    ) -> Self {
        let Puzzle { scopes, subjects, subject_of, .. } = puzzle;
        let mut rules_of = vec![Vec::new(); oracle.claim_count()];
        for (rule, scope) in scopes.iter().enumerate() {
            scope
                .iter()
                .filter_map(|variable| subject_of.get(variable))
                .for_each(|&claim| rules_of[claim].push(rule));
        }
        // A stop is noticed again at the first step.
        _ = oracle.aim_at_solution();
        let mut this = Self {
            solution: oracle.aim.take(),
            fewest: Fewest::new(scopes.len(), oracle.claim_count()),
            oracle,
            known: Vec::new(),
            open,
            reasons: vec![None; subjects.len()],
            unknowns: scopes.iter().map(Vec::len).collect(),
            rules_of,
        };
        known.for_each(|claim| this.accept(claim));
        this
    }

    pub fn workshop(&mut self) -> &mut Workshop {
        &mut self.oracle.workshop
    }

    pub fn is_done(&self) -> bool {
        self.open.is_empty()
    }

    fn accept(&mut self, claim: usize) {
        self.known.push(claim);
        self.fewest.accept(claim);
        self.rules_of[claim].iter().for_each(|&rule| self.unknowns[rule] -= 1);
    }

    /// The next claim, and rules that it follows from, none of which it can do without.
    pub fn step(&mut self) -> Halting<(usize, Vec<usize>)> {
        let active = (0..self.unknowns.len()).filter(|&rule| self.unknowns[rule] > 0).collect();
        self.oracle.restart(self.known.clone(), active);
        if self.shortest().first().is_none_or(|&(length, _)| length > 1) {
            self.gather_reasons()?;
        }
        let mut best: Option<(usize, Vec<usize>)> = None;
        for (_, claim) in self.shortest().into_iter().take(RIVALS) {
            let rules = self.reasons[claim].get_or_insert_default();
            rules.retain(|&rule| self.unknowns[rule] > 0);
            if best.as_ref().is_none_or(|(_, best)| best.len() > 1) {
                self.oracle.shrink(rules, claim, u64::MAX)?;
            }
            if best.as_ref().is_none_or(|(_, best)| best.len() > rules.len().max(1)) {
                best = Some((claim, rules.clone()));
            }
        }
        let (claim, rules) = best.expect("every open claim follows from all the rules");
        let (limit, claims) = (self.oracle.work + WORK, self.likeliest());
        std::mem::swap(&mut self.oracle.aim, &mut self.solution);
        let fewer = self.fewest.find(&mut self.oracle, &claims, rules.len(), limit)?;
        std::mem::swap(&mut self.oracle.aim, &mut self.solution);
        let (claim, rules) = fewer.unwrap_or((claim, rules));
        self.open.retain(|&open| open != claim);
        self.accept(claim);
        Ok((claim, rules))
    }

    /// The open claims that have a reason, by its length.
    fn shortest(&self) -> Vec<(usize, usize)> {
        let length = |&claim: &usize| Some((self.reasons[claim].as_ref()?.len(), claim));
        let mut lengths: Vec<_> = self.open.iter().filter_map(length).collect();
        lengths.sort_unstable();
        lengths
    }

    /// All the open claims, those with short reasons first.
    fn likeliest(&self) -> Vec<usize> {
        let mut claims = self.open.clone();
        claims.sort_by_key(|&claim| self.reasons[claim].as_ref().map_or(usize::MAX, Vec::len));
        claims
    }

    /// Gives a reason to each claim that takes little search, or if none does, to a few others.
    fn gather_reasons(&mut self) -> Halting<()> {
        let mut claims = self.oracle.within_reach(&self.open)?;
        if claims.is_empty() {
            claims.extend(self.likeliest().into_iter().take(RIVALS));
        }
        let rules = self.oracle.active.clone();
        for claim in claims {
            if let Verdict::Follows(core) = self.oracle.ask(&rules, claim, u64::MAX)?
                && self.reasons[claim].as_ref().is_none_or(|reason| reason.len() > core.len())
            {
                self.reasons[claim] = Some(core);
            }
        }
        Ok(())
    }
}
