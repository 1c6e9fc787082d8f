//! Finds rules that cannot all hold, though any fewer of them can, and looks for a smaller such set.
//!
//! A slip is mostly in one place. So the search finds an assignment that breaks few rules, and
//! grows a neighbourhood around each of those until it clashes.

use super::bench::Halting;
use super::fewest::Fewest;
use super::oracle::{Oracle, Verdict};
use super::vicinity::Vicinity;
use crate::model::Term;

/// The oracle's only claim.
const CONTRADICTION: usize = 0;
/// The measure of the work that each stage of looking for a smaller clash may take.
const WORK: u64 = 250_000;
const MOST_CENTERS: usize = 8;
/// Where the neighbourhoods gave only a larger clash, the search for the fewest rules has little chance.
const LARGEST_TO_BEAT: usize = 40;

/// Narrows `clash`, which starts as all the rules. If stopped, it leaves rules that still clash.
pub fn narrow(oracle: &mut Oracle, scopes: &[Vec<Term>], clash: &mut Vec<usize>) -> Halting<()> {
    if let Verdict::Follows(core) = oracle.ask(clash, CONTRADICTION, u64::MAX)? {
        *clash = core;
    }
    // Rules over many variables go last, to be dropped first.
    clash.sort_by_key(|&rule| scopes[rule].len());
    let centers = nearly_solve(oracle, clash)?;
    let vicinity = Vicinity::new(&oracle.workshop.terms, oracle.rules(), scopes);
    let limit = oracle.work + WORK;
    for &center in centers.iter().take(MOST_CENTERS) {
        if let Some(near) = among_first(oracle, &vicinity.nearest_first(center), limit)?
            .filter(|near| near.len() <= clash.len())
        {
            *clash = near;
        }
    }
    let mut is_minimal = oracle.shrink(clash, CONTRADICTION, oracle.work + WORK / 2)?;
    if clash.len() <= LARGEST_TO_BEAT {
        let limit = oracle.work + 2 * WORK;
        if let Some((_, fewest)) =
            Fewest::new(scopes.len(), 1).find(oracle, &[CONTRADICTION], clash.len(), limit)?
        {
            (*clash, is_minimal) = (fewest, true);
        }
    }
    if is_minimal { Ok(()) } else { shrink_alone(oracle, scopes, clash) }
}

/// Drops the rules that are not needed, with an engine that is given up to this one clash.
fn shrink_alone(oracle: &mut Oracle, scopes: &[Vec<Term>], clash: &mut Vec<usize>) -> Halting<()> {
    let mut doubtful = clash.clone();
    // The widest rule gains most from having no guard, so it is judged first.
    let widest = doubtful.iter().copied().max_by_key(|&rule| scopes[rule].len());
    doubtful.sort_by_key(|&rule| Some(rule) == widest);
    while let Some(rule) = doubtful.pop() {
        let rest: Vec<usize> = clash.iter().copied().filter(|&other| other != rule).collect();
        let needed = match oracle.ask(&rest, CONTRADICTION, u64::MAX)? {
            Verdict::Follows(core) => {
                doubtful.retain(|rule| core.contains(rule));
                *clash = core;
                None
            }
            _ => Some(rule),
        };
        if Some(rule) == widest {
            oracle.confine(clash, needed.as_slice());
        } else {
            oracle.settle(clash, needed);
        }
    }
    Ok(())
}

/// Aims the oracle at an assignment that breaks few rules, and gives those. None if that takes too long.
fn nearly_solve(oracle: &mut Oracle, clash: &[usize]) -> Halting<Vec<usize>> {
    let limit = oracle.work + 2 * WORK;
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
                oracle.aim_at_counterexample()?;
                return Ok(broken);
            }
            Verdict::Undecided => break,
        }
    }
    Ok(Vec::new())
}

/// A clash among the shortest run of the first rules that has one, roughly.
fn among_first(oracle: &mut Oracle, order: &[usize], limit: u64) -> Halting<Option<Vec<usize>>> {
    let mut length = 1;
    while length < order.len() && oracle.work < limit {
        length = order.len().min(length + length.div_ceil(2));
        if let Verdict::Follows(core) = oracle.ask(&order[..length], CONTRADICTION, limit)? {
            return Ok(Some(core));
        }
    }
    Ok(None)
}
