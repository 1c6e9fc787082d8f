//! What a term is a function of, and how many values that has.

use super::views::MOST_LISTED;
use super::{Lowering, Memo};
use crate::engine::{Enum, Int, Lit};
use crate::limits::deeper;
use crate::model::{Op, Term, Terms};
use crate::propagators::{Values, View};

#[inline]
fn plain_word(terms: &Terms, views: &Memo<View>, term: Term) -> Option<(Enum, i64)> {
    match *views.get(term)? {
        View { variable: variable @ Enum { first: 1.., size: ..=64 }, values: Values::From(base) }
            if terms.op(term) == Op::Variable =>
        {
            Some((variable, base))
        }
        _ => None,
    }
}

/// The literal of a [plain](Lowering::plain_word) variable that is Boolean, or of its lying in a range.
#[inline]
pub fn plain_lit(terms: &Terms, views: &Memo<View>, term: Term) -> Option<Lit> {
    let (variable, low, high) = match terms.op(term) {
        Op::Variable => (term, 1, 1),
        Op::In if let [low, high] = *terms.data(term) => (terms.arguments(term)[0], low, high),
        _ => return None,
    };
    let (variable, base) = plain_word(terms, views, variable)?;
    if low == high {
        return Some(Lit::among(
            variable.first,
            if low < base { 0 } else { 1u64.unbounded_shl(low.abs_diff(base).min(64) as u32) },
        ));
    }
    let int = Int::small(variable.first, base);
    int.at_least(low).and(int.at_most(high))
}

impl Lowering<'_> {
    /// The innermost term that this one is a function of, perhaps itself. `None` for a constant.
    #[inline]
    pub(super) fn source(&mut self, mut term: Term) -> Option<Term> {
        loop {
            return match self.terms.op(term) {
                Op::Variable => Some(self.bounds(term)).filter(|(low, high)| low < high).map(|_| term),
                Op::Constant => None,
                Op::In | Op::Not => {
                    term = self.terms.arguments(term)[0];
                    continue;
                }
                _ if let Some(&source) = self.sources.get(term) => source,
                _ => deeper(|| self.new_source(term)),
            };
        }
    }

    #[inline(never)]
    fn new_source(&mut self, term: Term) -> Option<Term> {
        if matches!(self.terms.op(term), Op::Regions | Op::RegionSum) {
            return Some(term);
        }
        let mut source = None;
        for &argument in self.terms.arguments(term) {
            match (source, self.source(argument)) {
                (Some(one), Some(other)) if one != other => {
                    source = Some(term);
                    break;
                }
                (_, other) => source = source.or(other),
            }
        }
        self.sources.insert(term, source);
        source
    }

    /// The word of an open variable whose values count up from a base, as most do. It answers much at once.
    #[inline]
    pub(super) fn plain_word(&self, term: Term) -> Option<(Enum, i64)> {
        plain_word(self.terms, &self.views, term)
    }

    #[inline]
    pub(super) fn fixed(&mut self, term: Term) -> Option<i64> {
        if self.plain_word(term).is_some() { None } else { self.fixed_otherwise(term) }
    }

    fn fixed_otherwise(&mut self, term: Term) -> Option<i64> {
        self.fixed_leaf(term).or_else(|| self.source(term).is_none().then(|| self.tabulated(term).at(0)))
    }

    /// Whether the term's own values fit in one word.
    #[inline]
    pub(super) fn is_small(&self, term: Term) -> bool {
        let (low, high) = self.bounds(term);
        high.abs_diff(low) < 64 || (self.terms.op(term) == Op::Variable && self.domain(term).size() <= 64)
    }

    /// Whether [`Self::view`] would give one word.
    #[inline]
    pub(super) fn has_small_view(&mut self, term: Term) -> bool {
        self.plain_word(term).is_some() || self.source(term).is_none_or(|source| self.is_small(source))
    }

    /// How many positions [`Self::view`] would give, or a little less.
    pub(super) fn view_size(&mut self, term: Term) -> u64 {
        match self.source(term) {
            Some(source) if self.is_small(source) || self.terms.op(source) == Op::Variable => {
                self.domain(source).size()
            }
            Some(source) => self.bounds(source).1.abs_diff(self.bounds(source).0).saturating_add(1),
            None => 1,
        }
    }

    /// Whether a view of the term would have no more than `most` positions.
    #[inline]
    pub(super) fn is_listable(&mut self, term: Term, most: u64) -> bool {
        if self.plain_word(term).is_some_and(|(variable, _)| u64::from(variable.size) <= most) {
            return true;
        }
        let (low, high) = self.bounds(term);
        let size = self.view_size(term);
        size <= most || (size > MOST_LISTED && high.abs_diff(low) < most)
    }
}
