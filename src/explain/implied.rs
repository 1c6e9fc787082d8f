//! What a rule implies, stated outright where a search among only some of the rules would miss it.

use rustc_hash::FxHashMap;

use crate::lower::conjuncts;
use crate::model::graph::Graph;
use crate::model::{Op, Term, Terms};

/// A larger `distinct` is not told which values it must take.
const LARGEST_PERMUTATION: usize = 100;
/// A loop's sides are told apart only if its grid has at most this many squares for each vertex.
const SQUARES_PER_VERTEX: u64 = 4;

/// Terms that together mean the same as the rule.
pub fn spelled_out(terms: &mut Terms, rule: Term) -> Vec<Term> {
    let mut parts = conjuncts(terms, &[rule]);
    for at in 0..parts.len() {
        match terms.op(parts[at]) {
            Op::Distinct => parts.extend(every_value(terms, parts[at])),
            Op::Loop => parts.extend(two_sides(terms, parts[at]).unwrap_or_default()),
            _ => {}
        }
    }
    parts
}

/// A `distinct` with no value to spare takes every one. Under a guard, lowering does not see that.
fn every_value(terms: &mut Terms, distinct: Term) -> Vec<Term> {
    let members = terms.arguments(distinct).to_vec();
    let bounds = members.iter().map(|&member| terms.bounds(member));
    let (low, high) = bounds.fold((i64::MAX, i64::MIN), |(low, high), (a, b)| (low.min(a), high.max(b)));
    if members.len() > LARGEST_PERMUTATION || high.abs_diff(low) >= members.len() as u64 {
        return Vec::new();
    }
    let is_taken = |value| {
        let takers: Vec<Term> = members.iter().map(|&member| terms.equals(member, value)).collect();
        terms.or(&takers)
    };
    (low..=high).map(is_taken).collect()
}

/// A loop along the lines of a grid parts the squares inside it from those outside, and each side
/// hangs together.
///
/// With few clues left, a search that does not know this draws ends that can never meet.
fn two_sides(terms: &mut Terms, single_loop: Term) -> Option<Vec<Term>> {
    let graph = Graph::new(terms.data(single_loop));
    let points: &[[i64; 2]] = graph.extra.as_chunks().0;
    let mut links = FxHashMap::default();
    for (ends, &link) in graph.links().zip(terms.arguments(single_loop)) {
        let (a, b) = (*points.get(ends[0])?, *points.get(ends[1])?);
        (a[0].abs_diff(b[0]).saturating_add(a[1].abs_diff(b[1])) == 1).then_some(())?;
        links.insert((a.min(b), a.max(b)), link);
    }
    let range = |axis: usize| {
        points.iter().map(|point| point[axis]).min().zip(points.iter().map(|point| point[axis]).max())
    };
    let ((top, bottom), (left, right)) = (range(0)?, range(1)?);
    if bottom.abs_diff(top).saturating_mul(right.abs_diff(left)) > SQUARES_PER_VERTEX * points.len() as u64 {
        return None;
    }
    let link = |a, b| links.get(&(a, b)).copied().unwrap_or(Term::FALSE);
    let mut differ = |a, b| {
        let same = terms.equal(a, b);
        terms.not(same)
    };
    // Each square of the row above is inside if an odd number of links lie over it.
    let (mut inside, mut pairs) = (vec![Term::FALSE; right.abs_diff(left) as usize], Vec::new());
    let mut squares = Vec::new();
    for row in top..bottom {
        let mut before = Term::FALSE;
        for (column, inside) in (left..right).zip(&mut inside) {
            *inside = differ(*inside, link([row, column], [row, column + 1]));
            pairs.push((differ(before, *inside), link([row, column], [row + 1, column])));
            before = *inside;
        }
        pairs.push((before, link([row, right], [row + 1, right])));
        squares.extend_from_slice(&inside);
    }
    let width = inside.len();
    pairs.extend(
        (left..right)
            .zip(inside)
            .map(|(column, inside)| (inside, link([bottom, column], [bottom, column + 1]))),
    );
    let mut parts: Vec<Term> = pairs.into_iter().map(|(change, link)| terms.equal(change, link)).collect();
    let outside: Vec<Term> = squares.iter().map(|&square| terms.not(square)).collect();
    parts.extend([
        connected(terms, squares, width, Term::FALSE),
        connected(terms, outside, width, Term::TRUE),
    ]);
    Some(parts)
}

/// That the true squares of a rectangle hang together. All that lies `beyond` it is one more square.
fn connected(terms: &mut Terms, mut squares: Vec<Term>, width: usize, beyond: Term) -> Term {
    let (count, mut links) = (squares.len(), Vec::new());
    for at in 0..count {
        let (is_last_across, is_last_down) = ((at + 1) % width == 0, at + width >= count);
        let is_on_rim = is_last_across || is_last_down || at % width == 0 || at < width;
        let beside = [(!is_last_across, at + 1), (!is_last_down, at + width), (is_on_rim, count)];
        links
            .extend(beside.iter().filter(|(exists, _)| *exists).map(|&(_, other)| [at as u32, other as u32]));
    }
    squares.push(beyond);
    squares.extend(links.iter().map(|_| Term::TRUE));
    terms.predicate(Op::Connected, &squares, &Graph::encode(count + 1, &links, &[]))
}
