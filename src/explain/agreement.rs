//! Which values are the same in every solution, and which of a player's entries are in none.

use super::bench::{Halting, Workshop};
use crate::engine::State;
use crate::model::Term;

/// By claim: whether it holds in every solution of the constraints, which have at least one.
///
/// If stopped, it leaves `None` for the claims that are not settled.
pub fn settle(
    workshop: &mut Workshop,
    constraints: Vec<Term>,
    claims: &[Term],
    holds: &mut [Option<bool>],
) -> Halting<()> {
    let mut bench = workshop.bench(constraints, &[], claims.to_vec());
    let lits = bench.watched().to_vec();
    for (claim, &lit) in lits.iter().enumerate() {
        if holds[claim].is_some() {
            continue;
        }
        workshop.keep_going()?;
        if bench.engine().rules_out(!lit) {
            holds[claim] = Some(true);
            continue;
        }
        // A solution that differs in many places settles them all at once.
        let unsettled = lits.iter().zip(&*holds).skip(claim).filter(|(_, holds)| holds.is_none());
        bench.engine().assume(&[!lit]);
        bench.engine().lean_to(unsettled.map(|(&lit, _)| !lit));
        if bench.finish(workshop)? {
            let store = bench.engine().store();
            let refuted = lits.iter().zip(&mut *holds).filter(|&(&lit, _)| store.refutes(lit));
            refuted.for_each(|(_, holds)| *holds = Some(false));
        } else {
            holds[claim] = Some(true);
        }
    }
    Ok(())
}

/// Sets of entries that no solution has, each as small as can be, without which the rest fit together.
///
/// The workshop holds a solution of the constraints.
pub fn misfits(
    workshop: &mut Workshop,
    constraints: Vec<Term>,
    entries: &[Term],
) -> Halting<Vec<Vec<usize>>> {
    let doubtful: Vec<usize> =
        (0..entries.len()).filter(|&entry| workshop.value(entries[entry]) == 0).collect();
    if doubtful.is_empty() {
        return Ok(Vec::new());
    }
    let mut bench = workshop.bench(constraints, &[], entries.to_vec());
    let mut allows = |entries: &[usize]| {
        let lits: Vec<_> = entries.iter().map(|&entry| bench.watched()[entry]).collect();
        bench.allows(&lits, workshop)
    };
    let (mut misfits, mut rest) = (Vec::new(), Vec::from_iter(0..entries.len()));
    for entry in doubtful {
        if !allows(&[entry])? {
            misfits.push(vec![entry]);
            rest.retain(|&other| other != entry);
        }
    }
    while !allows(&rest)? {
        let mut misfit = rest.clone();
        for at in (0..misfit.len()).rev() {
            let entry = misfit.remove(at);
            if allows(&misfit)? {
                misfit.insert(at, entry);
            }
        }
        rest.retain(|entry| !misfit.contains(entry));
        misfits.push(misfit);
    }
    Ok(misfits)
}
