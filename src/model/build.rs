//! Makes terms, and folds what is constant. Truths are here, and numbers in `numbers.rs`.

use smallvec::SmallVec;

use super::meaning::apply;
use super::{Intervals, Op, Term, Terms};

pub(super) type Few<T> = SmallVec<[T; 8]>;

impl Terms {
    /// A term with no simpler form than its value, if its arguments are constants.
    #[inline(always)]
    pub fn make(&mut self, op: Op, arguments: &[Term], data: &[i64], bounds: (i64, i64)) -> Term {
        if bounds.0 == bounds.1 {
            return self.constant(bounds.0);
        }
        if arguments.iter().all(|&argument| self.op(argument) == Op::Constant) {
            return self.folded(op, arguments, data);
        }
        self.intern(op, arguments, data, bounds)
    }

    fn folded(&mut self, op: Op, arguments: &[Term], data: &[i64]) -> Term {
        let values: Few<i64> = arguments.iter().map(|&argument| self.bounds(argument).0).collect();
        self.constant(apply(op, data, &values, &mut Vec::new(), &self.plugins.constraints))
    }

    pub fn predicate(&mut self, op: Op, arguments: &[Term], data: &[i64]) -> Term {
        self.make(op, arguments, data, (0, 1))
    }

    #[inline]
    pub fn not(&mut self, term: Term) -> Term {
        match self.op(term) {
            Op::Not => self.arguments(term)[0],
            Op::Constant => (term == Term::FALSE).into(),
            _ => self.negation(term),
        }
    }

    pub fn and(&mut self, terms: &[Term]) -> Term {
        self.connect(Op::And, Term::TRUE, terms)
    }

    pub fn or(&mut self, terms: &[Term]) -> Term {
        self.connect(Op::Or, Term::FALSE, terms)
    }

    fn connect(&mut self, op: Op, neutral: Term, terms: &[Term]) -> Term {
        if let [a, b] = *terms {
            return match (a.min(b), a.max(b)) {
                (first, second) if first == second || first == neutral => second,
                (first, second) if second == neutral => first,
                (deciding @ (Term::FALSE | Term::TRUE), _) => deciding,
                (first, second) => self.intern(op, &[first, second], &[], (0, 1)),
            };
        }
        let mut kept = Few::from_slice(terms);
        kept.sort_unstable();
        kept.dedup();
        // The two constants sort first.
        kept.retain(|term| *term != neutral);
        match kept[..] {
            [] => neutral,
            [only] => only,
            [deciding @ (Term::FALSE | Term::TRUE), ..] => deciding,
            _ => self.intern(op, &kept, &[], (0, 1)),
        }
    }

    pub fn within(&mut self, term: Term, set: &Intervals) -> Term {
        let (low, high) = self.bounds(term);
        let trimmed;
        let set = if set.bounds().is_some_and(|(first, last)| first < low || last > high) {
            trimmed = set.intersection(&Intervals::range(low, high));
            &trimmed
        } else {
            set
        };
        match (self.op(term), set.ends(), self.data(term)) {
            (_, [], _) => Term::FALSE,
            (_, ends, _) if ends == [low, high] => Term::TRUE,
            (_, [1, 1], _) if (low, high) == (0, 1) => term,
            _ if (low, high) == (0, 1) => self.not(term),
            (Op::Linear, _, &[offset, factor @ (1 | -1)]) => {
                self.within(self.arguments(term)[0], &set.preimage(factor, offset))
            }
            (Op::Lookup, _, values) => {
                let positions =
                    (0..).zip(values).filter(|(_, value)| set.contains(**value)).map(|(at, _)| at).collect();
                self.within(self.arguments(term)[0], &positions)
            }
            _ => self.intern(Op::In, &[term], set.ends(), (0, 1)),
        }
    }

    #[inline]
    pub fn equals(&mut self, term: Term, value: i64) -> Term {
        if let Some(equality) = self.small_equality(term, value) {
            return equality;
        }
        match (self.bounds(term), value) {
            ((0, 1), 1) => term,
            ((0, 1), 0) => self.not(term),
            ((low, high), _) if low < high && (low..=high).contains(&value) && !self.is_view(term) => {
                self.intern(Op::In, &[term], &[value, value], (0, 1))
            }
            _ => self.within(term, &Intervals::range(value, value)),
        }
    }

    /// Whether [`Self::within`] asks about the term's one argument instead.
    fn is_view(&self, term: Term) -> bool {
        matches!((self.op(term), self.arguments(term)), (Op::Linear | Op::Lookup, [_]))
    }

    pub fn equal(&mut self, a: Term, b: Term) -> Term {
        match (self.bounds(a), self.bounds(b)) {
            _ if a == b => Term::TRUE,
            (_, (value, _)) if self.op(b) == Op::Constant => self.equals(a, value),
            ((value, _), _) if self.op(a) == Op::Constant => self.equals(b, value),
            (x, y) if x.1 < y.0 || y.1 < x.0 => Term::FALSE,
            _ => self.intern(Op::Equal, &[a.min(b), a.max(b)], &[], (0, 1)),
        }
    }

    pub fn at_most(&mut self, a: Term, b: Term) -> Term {
        match (self.bounds(a), self.bounds(b)) {
            (x, y) if a == b || x.1 <= y.0 => Term::TRUE,
            (x, y) if x.0 > y.1 => Term::FALSE,
            (x, y) if self.op(b) == Op::Constant => self.within(a, &Intervals::range(x.0, y.0)),
            (x, y) if self.op(a) == Op::Constant => self.within(b, &Intervals::range(x.0, y.1)),
            _ => self.intern(Op::AtMost, &[a, b], &[], (0, 1)),
        }
    }

    pub fn less(&mut self, a: Term, b: Term) -> Term {
        let at_least = self.at_most(b, a);
        self.not(at_least)
    }
}
