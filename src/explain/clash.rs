//! Finds rules that cannot all hold, though any fewer of them can, and looks for a smaller such set.
//!
//! A slip is mostly in one place. So the search finds an assignment that breaks few rules, and
//! grows a neighbourhood around each of those until it clashes.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::bench::Halting;
use super::fewest::Fewest;
use super::oracle::{Oracle, Verdict};
use crate::model::Term;

/// The oracle's only claim.
const CONTRADICTION: usize = 0;
/// The work allowed for each of the three stages of looking for a smaller clash.
const WORK: u64 = 1_000_000;
const MOST_CENTERS: usize = 8;

/// Narrows `clash`, which starts as all the rules. If stopped, it leaves rules that still clash.
pub fn narrow(oracle: &mut Oracle, scopes: &[Vec<Term>], clash: &mut Vec<usize>) -> Halting<()> {
    if let Verdict::Follows(core) = oracle.ask(clash, CONTRADICTION, u64::MAX)? {
        *clash = core;
    }
    // Rules over many variables go last, to be dropped first.
    clash.sort_by_key(|&rule| scopes[rule].len());
    oracle.shrink(clash, CONTRADICTION, u64::MAX)?;
    if clash.len() <= 1 || clash.len() == scopes.len() {
        return Ok(());
    }
    let centers = nearly_solve(oracle, clash)?;
    let (aim, limit) = (oracle.aim.take(), oracle.work + WORK);
    for &center in centers.iter().take(MOST_CENTERS) {
        if let Some(near) = around(oracle, &nearest_first(scopes, center), limit)? {
            keep_if_smaller(oracle, near, clash, limit)?;
        }
    }
    oracle.aim = aim;
    let limit = oracle.work + WORK;
    let fewest = Fewest::new(scopes.len(), 1).find(oracle, &[CONTRADICTION], clash.len(), limit)?;
    fewest.map_or(Ok(()), |(_, fewest)| keep_if_smaller(oracle, fewest, clash, u64::MAX))
}

fn keep_if_smaller(
    oracle: &mut Oracle,
    mut other: Vec<usize>,
    clash: &mut Vec<usize>,
    limit: u64,
) -> Halting<()> {
    if oracle.shrink(&mut other, CONTRADICTION, limit)? && other.len() < clash.len() {
        *clash = other;
    }
    Ok(())
}

/// Aims the oracle at an assignment that breaks few rules, and gives those. None if that takes too long.
fn nearly_solve(oracle: &mut Oracle, clash: &[usize]) -> Halting<Vec<usize>> {
    let limit = oracle.work + WORK;
    let (mut kept, mut core) = (oracle.active.clone(), clash.to_vec());
    // A rule whose loss is enough is in every clash. If none is, a whole clash goes.
    let mut suspects: Vec<usize> = clash.iter().rev().copied().collect();
    while oracle.work < limit {
        let suspect = suspects.pop();
        if suspect.is_none() {
            kept.retain(|rule| !core.contains(rule));
        }
        let rules: Vec<usize> = kept.iter().copied().filter(|&rule| Some(rule) != suspect).collect();
        match oracle.ask(&rules, CONTRADICTION, limit)? {
            Verdict::Follows(other) if suspect.is_some() => suspects.retain(|rule| other.contains(rule)),
            Verdict::Follows(other) => (suspects, core) = (other.clone(), other),
            Verdict::Fails => {
                let broken = oracle.counterexample().rules;
                oracle.aim_at_solution()?;
                return Ok(broken);
            }
            Verdict::Undecided => break,
        }
    }
    Ok(Vec::new())
}

/// A clash among the shortest run of the first rules that has one, roughly.
fn around(oracle: &mut Oracle, order: &[usize], limit: u64) -> Halting<Option<Vec<usize>>> {
    let mut length = 1;
    while length < order.len() && oracle.work < limit {
        length = order.len().min(length + length.div_ceil(2));
        if let Verdict::Follows(core) = oracle.ask(&order[..length], CONTRADICTION, limit)? {
            return Ok(Some(core));
        }
    }
    Ok(None)
}

/// The rules that shared variables join to `center`. To cross a rule costs as much as it has variables.
fn nearest_first(scopes: &[Vec<Term>], center: usize) -> Vec<usize> {
    let mut rules_of = FxHashMap::<Term, Vec<usize>>::default();
    for (rule, scope) in scopes.iter().enumerate() {
        scope.iter().for_each(|&variable| rules_of.entry(variable).or_default().push(rule));
    }
    let (mut order, mut is_reached) = (vec![center], vec![false; scopes.len()]);
    let mut crossings = BinaryHeap::from([Reverse((0, center))]);
    is_reached[center] = true;
    while let Some(Reverse((distance, crossed))) = crossings.pop() {
        for rule in scopes[crossed].iter().filter_map(|variable| rules_of.remove(variable)).flatten() {
            if !std::mem::replace(&mut is_reached[rule], true) {
                order.push(rule);
                crossings.push(Reverse((distance + scopes[rule].len(), rule)));
            }
        }
    }
    order
}
