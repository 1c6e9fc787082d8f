//! A count of the items in a distinct sequence that exceed all before them.

use smallvec::SmallVec;

use super::forms::{Claim, bare, unanimous};
use super::{Lowering, Memo};
use crate::engine::State;
use crate::model::{Op, Term};
use crate::propagators::Records;

/// The most terms that are read for one item.
const EFFORT: usize = 600;
const LONGEST: usize = 62;

type Variables = SmallVec<[Term; 12]>;

pub struct RecordCount {
    constraint: Term,
    sequence: Variables,
    /// A bit for each allowed count.
    counts: u64,
}

struct Reader<'a, 'm> {
    lowering: &'a Lowering<'m>,
    /// What the constraints say that a variable equals.
    definitions: Memo<Term>,
    effort: usize,
}

impl Reader<'_, '_> {
    fn resolve(&mut self, mut term: Term) -> Option<Term> {
        loop {
            self.effort = self.effort.checked_sub(1)?;
            let Some(&definition) = self.definitions.get(term) else { return Some(term) };
            term = definition;
        }
    }

    /// Adds the variables of which the term is the greatest.
    fn greatest_of(&mut self, term: Term, found: &mut Variables) -> Option<()> {
        let (terms, term) = (self.lowering.terms, self.resolve(term)?);
        match terms.op(term) {
            Op::Max => terms.arguments(term).iter().try_for_each(|&item| self.greatest_of(item, found)),
            Op::Variable if found.contains(&term) => Some(()),
            op => (op == Op::Variable).then(|| found.push(term)),
        }
    }

    /// If the claim is that one variable exceeds some others, given that all differ: gives it, and adds them.
    fn exceeds(&mut self, claim: Claim, lesser: &mut Variables) -> Option<Term> {
        let terms = self.lowering.terms;
        let (term, truth) = bare(terms, claim);
        let resolved = self.resolve(term)?;
        if resolved != term {
            return self.exceeds((resolved, truth), lesser);
        }
        if let Some((parts, truth)) = unanimous(terms, (term, truth)) {
            let first = self.exceeds((parts[0], truth), lesser)?;
            return parts[1..]
                .iter()
                .all(|&part| self.exceeds((part, truth), lesser) == Some(first))
                .then_some(first);
        }
        let (op @ (Op::AtMost | Op::Equal), &[a, b]) = (terms.op(term), terms.arguments(term)) else {
            return None;
        };
        let [mut low, mut high] = [Variables::new(), Variables::new()];
        self.greatest_of(a, &mut low)?;
        self.greatest_of(b, &mut high)?;
        if if op == Op::AtMost { !truth } else { (low.len() < high.len()) == truth } {
            std::mem::swap(&mut low, &mut high);
        }
        let is_nested = if truth { low.contains(&high[0]) } else { low.iter().all(|it| high.contains(it)) };
        high.retain(|variable| truth || !low.contains(variable));
        let greatest = *high.first().filter(|_| high.len() == 1 && (op == Op::AtMost || is_nested))?;
        low.retain(|variable| *variable != greatest && !lesser.contains(variable));
        lesser.extend_from_slice(&low);
        Some(greatest)
    }

    /// The sum may rise with each record, for a `sign` of 1, or fall.
    fn read(&mut self, constraint: Term, sign: i64) -> Option<RecordCount> {
        let terms = self.lowering.terms;
        let (term, truth) = bare(terms, (constraint, true));
        let sum = *terms
            .arguments(term)
            .first()
            .filter(|&&sum| terms.op(term) == Op::In && terms.op(sum) == Op::Linear)?;
        let (mut sums, mut offset, mut items) =
            (SmallVec::<[_; 2]>::from_elem((sum, 1), 1), 0i64, Vec::new());
        for _ in 0..LONGEST {
            let Some((sum, outer)) = sums.pop() else { break };
            offset = offset.checked_add(outer * terms.data(sum)[0])?;
            for (&summand, inner) in terms.arguments(sum).iter().zip(&terms.data(sum)[1..]) {
                let factor: i64 = outer * inner;
                match self.lowering.fixed_leaf(summand) {
                    _ if factor.abs() != 1 || items.len() >= LONGEST - 1 => return None,
                    Some(value) => offset = offset.checked_add(factor * value)?,
                    None if terms.op(summand) == Op::Linear => sums.push((summand, factor)),
                    None => {
                        let mut lesser = Variables::new();
                        self.effort = terms.is_boolean(summand).then_some(EFFORT)?;
                        offset = offset.checked_add(if factor == sign { 0 } else { factor })?;
                        items.push((self.exceeds((summand, factor == sign), &mut lesser)?, lesser));
                    }
                }
            }
        }
        items.sort_unstable_by_key(|(_, lesser)| lesser.len());
        // The first item is always a record, so it is seldom written as one.
        let mut sequence =
            Some(items.first()?.1.clone()).filter(|first| first.len() <= 1 && sums.is_empty())?;
        let offset = offset.checked_sub(sign * sequence.len() as i64)?;
        for (item, lesser) in items {
            let is_next = lesser.len() == sequence.len() && lesser.iter().all(|it| sequence.contains(it));
            is_next.then(|| sequence.push(item))?;
        }
        let set = terms.set(term);
        let is_allowed = |&count: &usize| set.contains(offset.saturating_add(sign * count as i64)) == truth;
        let counts = (1..=sequence.len()).filter(is_allowed).fold(0, |counts, count| counts | 1 << count);
        Some(RecordCount { constraint, sequence, counts })
    }
}

impl Lowering<'_> {
    /// Takes such counts out of the constraints. The groups must be known.
    pub(super) fn take_record_counts(&self, constraints: &mut Vec<Term>) -> Vec<RecordCount> {
        let (terms, mut found) = (self.terms, Vec::new());
        if self.groups.is_empty() || self.pinned.is_empty() {
            return found;
        }
        let mut definitions = Memo::new(terms.count());
        for &constraint in constraints.iter().filter(|&&constraint| terms.op(constraint) == Op::Equal) {
            let &[a, b] = terms.arguments(constraint) else { continue };
            // Of two variables, the one declared later is defined by the other.
            if let Some((variable, term)) =
                [(b, a), (a, b)].into_iter().find(|it| terms.op(it.0) == Op::Variable)
            {
                definitions.insert(variable, term);
            }
        }
        let mut reader = Reader { lowering: self, definitions, effort: 0 };
        constraints.retain(|&constraint| {
            let count = [1, -1].into_iter().find_map(|sign| reader.read(constraint, sign));
            count.map(|count| found.push(count)).is_none()
        });
        found
    }

    /// Posts one, once the other constraints have taken the fixed values out of the domains.
    pub(super) fn add_record_count(&mut self, RecordCount { constraint, sequence, counts }: RecordCount) {
        match self.distinct_words(&sequence) {
            Some(items) => self.engine.post(Records::new(&self.engine, items, counts)),
            None => self.require(constraint, true, &[]),
        }
    }

    /// Each variable's word and shift, if they are known to be distinct and their values fit above bit 0.
    fn distinct_words(&mut self, variables: &[Term]) -> Option<Vec<(u32, u32)>> {
        let mut members = SmallVec::<[(u32, i64); 12]>::new();
        for &variable in variables.iter() {
            members.push(match self.fixed_leaf(variable) {
                _ if self.is_over() => return None,
                Some(value) => (0, value),
                None => self.offset_word(variable).map(|(variable, base)| (variable.first, base))?,
            });
        }
        let low = members.iter().map(|&(_, base)| base).min()?;
        let (mut items, mut fixed, mut open) = (Vec::with_capacity(members.len()), 0, 0);
        for &(word, base) in &members {
            let domain = self.engine.word(word as usize);
            let shift =
                Some(base.abs_diff(low)).filter(|&gap| gap < domain.leading_zeros().into())? as u32 + 1;
            if word == 0 && fixed & domain << shift != 0
                || word != 0 && items.iter().any(|&(other, _)| other == word)
            {
                return None;
            }
            *(if word == 0 { &mut fixed } else { &mut open }) |= domain << shift;
            items.push((word, shift));
        }
        members.retain(|(word, _)| *word != 0);
        let is_grouped = members.len() < 2
            || members.iter().all(|member| member.1 == members[0].1)
                && self.are_grouped(&members.iter().map(|member| member.0).collect::<SmallVec<[u32; 12]>>());
        (is_grouped && fixed & open == 0).then_some(items)
    }
}
