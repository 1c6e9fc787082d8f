//! Reads what a term says, through the several ways in which that may be written.

use smallvec::SmallVec;

use crate::model::{Op, Term, Terms};

/// A Boolean term, and the truth that it is to have.
pub type Claim = (Term, bool);

/// Offsets and bounds stay below this, so that adding a few of them cannot overflow.
const LARGEST: u64 = 1 << 40;
const MOST_GAPS: u64 = 4;

/// The same claim, on a term that is no negation.
#[inline]
pub fn bare(terms: &Terms, (term, truth): Claim) -> Claim {
    if terms.op(term) == Op::Not { (terms.arguments(term)[0], !truth) } else { (term, truth) }
}

/// The claims of which a constraint needs one, if there are exactly `N`.
pub fn alternatives<const N: usize>(terms: &Terms, constraint: Term) -> Option<[Claim; N]> {
    fn gather(
        terms: &Terms,
        claim: Claim,
        room: usize,
        found: &mut [Claim],
        count: &mut usize,
    ) -> Option<()> {
        let (term, truth) = bare(terms, claim);
        if terms.op(term) == if truth { Op::Or } else { Op::And } {
            let room = room.checked_sub(1)?;
            return terms
                .arguments(term)
                .iter()
                .try_for_each(|&part| gather(terms, (part, truth), room, found, count));
        }
        *found.get_mut(*count)? = (term, truth);
        *count += 1;
        Some(())
    }
    let (mut found, mut count) = ([(Term::TRUE, true); N], 0);
    gather(terms, (constraint, true), N, &mut found, &mut count)?;
    (count == N).then_some(found)
}

/// The Booleans that a term counts, if that is all it does.
pub fn counted(terms: &Terms, term: Term) -> Option<&[Term]> {
    let is_sum = terms.op(term) == Op::Linear
        && terms.data(term)[0] == 0
        && terms.data(term)[1..].iter().all(|&factor| factor == 1);
    Some(terms.arguments(term))
        .filter(|items| is_sum && items.iter().all(|&item| terms.bounds(item) == (0, 1)))
}

/// If a claim says that some Booleans are all true, or all false: those, and which.
pub fn unanimous(terms: &Terms, claim: Claim) -> Option<(&[Term], bool)> {
    let (term, truth) = bare(terms, claim);
    match (terms.op(term), truth) {
        (Op::And, true) | (Op::Or, false) => Some((terms.arguments(term), truth)),
        (Op::In, _) => {
            let items = counted(terms, terms.arguments(term)[0])?;
            let all = items.len() as i64;
            match (terms.data(term), truth) {
                ([0, 0], true) => Some((items, false)),
                (&[1, high], false) if high == all => Some((items, false)),
                (&[low, _], true) if low == all => Some((items, true)),
                _ => None,
            }
        }
        _ => None,
    }
}

/// For a term that is true just when `a - b` has one of a few values: the two variables, and those values.
#[inline]
pub fn gaps(terms: &Terms, term: Term) -> Option<([Term; 2], SmallVec<[i64; 2]>)> {
    let (arguments, mut values) = (terms.arguments(term), SmallVec::new());
    let sides: &[(i64, Term)] = match terms.op(term) {
        Op::Equal => {
            values.push(0);
            &[(1, arguments[0]), (-1, arguments[1])]
        }
        Op::In if let op @ (Op::Linear | Op::Abs) = terms.op(arguments[0]) => {
            let set = Some(terms.set(term)).filter(|set| set.size() <= MOST_GAPS)?;
            set.values().for_each(|value| match op {
                Op::Abs if value < 0 => {}
                Op::Abs => [value, -value].into_iter().for_each(|value| values.push(value)),
                _ => values.push(value),
            });
            &[(1, if op == Op::Abs { terms.arguments(arguments[0])[0] } else { arguments[0] })]
        }
        _ => return None,
    };
    let is_modest =
        |term: Term| terms.bounds(term).0.unsigned_abs().max(terms.bounds(term).1.unsigned_abs()) < LARGEST;
    let (mut pair, mut offset) = ([None; 2], 0);
    for &(sign, side) in sides {
        let (data, variables) = match terms.op(side) {
            Op::Linear => (terms.data(side), terms.arguments(side)),
            _ => (&[0, 1][..], &[side][..]),
        };
        for (&factor, &variable) in data[1..].iter().zip(variables) {
            let is_plain = terms.op(variable) == Op::Variable && factor.abs() == 1 && is_modest(variable);
            if !is_plain
                || !is_modest(side)
                || pair[usize::from(sign * factor < 0)].replace(variable).is_some()
            {
                return None;
            }
        }
        offset += sign * data[0];
    }
    let pair = Some([pair[0]?, pair[1]?]).filter(|[a, b]| a != b)?;
    values.iter_mut().for_each(|value| *value -= offset);
    Some((pair, values))
}
