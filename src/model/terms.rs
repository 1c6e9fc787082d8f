//! The arena of terms. Equal terms are stored once, so comparing two is comparing their numbers.

use std::hash::Hasher;

use hashbrown::HashTable;
use rustc_hash::FxHasher;

use super::{Intervals, Op, Walk};
use crate::plugins::Plugins;

/// A term's place in the arena, which comes after those of its arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Term(u32);

impl Term {
    pub const FALSE: Term = Term(0);
    pub const TRUE: Term = Term(1);

    #[inline]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl From<bool> for Term {
    fn from(truth: bool) -> Self {
        Term(truth.into())
    }
}

#[derive(Clone, Copy)]
struct Node {
    op: Op,
    arguments: [u32; 2],
    data: [u32; 2],
    /// For a Boolean, its negation; for a small variable, where its equalities start. 0 until needed.
    derived: u32,
    /// The first term whose latest argument this is, or 0. Most terms have just one, and it is never hashed.
    first_user: u32,
    bounds: (i64, i64),
}

pub struct Terms {
    nodes: Vec<Node>,
    arguments: Vec<Term>,
    data: Vec<i64>,
    /// Each term with its hash, so that growing the table reads no node.
    known: HashTable<(Term, u32)>,
    /// For each variable of few values that has been compared, the term for each `variable == value`.
    equalities: Vec<Term>,
    /// A bit for each operation that some term has.
    ops: u32,
    /// The terms of the smallest constants, once they are made.
    constants: [Term; 64],
    /// Working space for [`Self::linear`].
    pub(super) sum: super::numbers::Sum,
    pub walks: Vec<Walk>,
    pub plugins: Plugins,
}

impl Default for Terms {
    fn default() -> Self {
        let mut terms = Self {
            nodes: Vec::new(),
            arguments: Vec::new(),
            data: Vec::new(),
            known: HashTable::with_capacity(100),
            equalities: vec![Term::FALSE],
            ops: 0,
            constants: [Term::FALSE; 64],
            sum: Default::default(),
            walks: Vec::new(),
            plugins: Plugins::default(),
        };
        terms.push(Op::Constant, &[], &[0], (0, 0));
        terms.push(Op::Constant, &[], &[1], (1, 1));
        terms
    }
}

impl Terms {
    pub fn with(plugins: &Plugins) -> Self {
        Self { plugins: plugins.clone(), ..Self::default() }
    }

    pub fn count(&self) -> usize {
        self.nodes.len()
    }

    /// False if no term has this operation, so that nothing need look for one.
    pub fn has(&self, op: Op) -> bool {
        self.ops >> op as u32 & 1 == 1
    }

    /// The terms, their arguments and their data together.
    #[inline]
    pub fn size(&self) -> usize {
        self.nodes.len() + self.arguments.len() + self.data.len()
    }

    #[inline]
    pub fn op(&self, term: Term) -> Op {
        self.nodes[term.index()].op
    }

    #[inline]
    pub fn arguments(&self, term: Term) -> &[Term] {
        let [start, end] = self.nodes[term.index()].arguments;
        &self.arguments[start as usize..end as usize]
    }

    #[inline]
    pub fn data(&self, term: Term) -> &[i64] {
        let [start, end] = self.nodes[term.index()].data;
        &self.data[start as usize..end as usize]
    }

    /// No value of the term lies outside these.
    #[inline]
    pub fn bounds(&self, term: Term) -> (i64, i64) {
        self.nodes[term.index()].bounds
    }

    #[inline]
    pub fn value(&self, term: Term) -> Option<i64> {
        let node = &self.nodes[term.index()];
        (node.op == Op::Constant).then_some(node.bounds.0)
    }

    #[inline]
    pub fn is_boolean(&self, term: Term) -> bool {
        let (low, high) = self.bounds(term);
        low >= 0 && high <= 1
    }

    /// The set of an `In`, or the domain of a `Variable`.
    #[inline]
    pub fn set(&self, term: Term) -> Intervals {
        Intervals::from_ends(self.data(term))
    }

    #[inline]
    pub fn constant(&mut self, value: i64) -> Term {
        match value {
            0 | 1 => Term(value as u32),
            2..64 if self.constants[value as usize] != Term::FALSE => self.constants[value as usize],
            _ => self.new_constant(value),
        }
    }

    fn new_constant(&mut self, value: i64) -> Term {
        let term = self.intern(Op::Constant, &[], &[value], (value, value));
        if let 2..64 = value {
            self.constants[value as usize] = term;
        }
        term
    }

    #[inline]
    pub fn variable(&mut self, domain: &Intervals) -> Term {
        self.push(Op::Variable, &[], domain.ends(), domain.bounds().unwrap_or((0, 0)))
    }

    /// `term == value`, where the term is a variable of 3 to 64 values and `value` is within its bounds.
    #[inline]
    pub(super) fn small_equality(&mut self, term: Term, value: i64) -> Option<Term> {
        let Node { op, bounds: (low, high), derived, .. } = self.nodes[term.index()];
        if op != Op::Variable || !(2..64).contains(&high.abs_diff(low)) || !(low..=high).contains(&value) {
            return None;
        }
        if derived == 0 {
            self.nodes[term.index()].derived = self.equalities.len() as u32;
            self.equalities.resize(self.equalities.len() + (high - low + 1) as usize, Term::FALSE);
        }
        let at = self.nodes[term.index()].derived as usize + (value - low) as usize;
        if self.equalities[at] == Term::FALSE {
            self.equalities[at] = self.push(Op::In, &[term], &[value, value], (0, 1));
        }
        Some(self.equalities[at])
    }

    /// The `Not` of a Boolean.
    #[inline]
    pub(super) fn negation(&mut self, term: Term) -> Term {
        if self.nodes[term.index()].derived == 0 {
            self.nodes[term.index()].derived = self.push(Op::Not, &[term], &[], (0, 1)).0;
        }
        Term(self.nodes[term.index()].derived)
    }

    #[inline(always)]
    pub(super) fn intern(&mut self, op: Op, arguments: &[Term], data: &[i64], bounds: (i64, i64)) -> Term {
        match (op, arguments, data) {
            (Op::Not, &[term], _) => return self.negation(term),
            (Op::In, &[term], &[low, high])
                if low == high
                    && let Some(equality) = self.small_equality(term, low) =>
            {
                return equality;
            }
            _ => {}
        }
        if let Some(latest) = arguments.iter().max() {
            match Term(self.nodes[latest.index()].first_user) {
                Term::FALSE => {
                    self.nodes[latest.index()].first_user = self.nodes.len() as u32;
                    return self.push(op, arguments, data, bounds);
                }
                first if self.is(first, op, arguments, data) => return first,
                _ => {}
            }
        }
        self.intern_by_hash(op, arguments, data, bounds)
    }

    #[inline(always)]
    fn is(&self, term: Term, op: Op, arguments: &[Term], data: &[i64]) -> bool {
        self.op(term) == op && equal(self.arguments(term), arguments) && equal(self.data(term), data)
    }

    fn intern_by_hash(&mut self, op: Op, arguments: &[Term], data: &[i64], bounds: (i64, i64)) -> Term {
        // A loop mostly steps through the last argument, so neighbors there share a part of the table.
        let (last, rest) = arguments.split_last().map_or((0, arguments), |(last, rest)| (last.0, rest));
        let mut hasher = FxHasher::with_seed(op as usize + 1);
        rest.iter().for_each(|argument| hasher.write_u32(argument.0));
        data.iter().for_each(|&word| hasher.write_i64(word));
        hasher.write_u32(last >> 3);
        let hash = hasher.finish() as u32 ^ (last & 7) ^ last << 29;
        let spread = |hash: u32| u64::from(hash) << 32 | u64::from(hash);
        let same = |&(term, other): &(Term, u32)| other == hash && self.is(term, op, arguments, data);
        if let Some(&(term, _)) = self.known.find(spread(hash), same) {
            return term;
        }
        let term = self.push(op, arguments, data, bounds);
        self.known.insert_unique(spread(hash), (term, hash), |&(_, hash)| spread(hash));
        term
    }

    #[inline(always)]
    fn push(&mut self, op: Op, arguments: &[Term], data: &[i64], bounds: (i64, i64)) -> Term {
        let extent = |start: usize, length: usize| [start as u32, (start + length) as u32];
        self.ops |= 1 << op as u32;
        self.nodes.push(Node {
            derived: 0,
            first_user: 0,
            op,
            arguments: extent(self.arguments.len(), arguments.len()),
            data: extent(self.data.len(), data.len()),
            bounds,
        });
        append(&mut self.arguments, arguments);
        append(&mut self.data, data);
        Term(self.nodes.len() as u32 - 1)
    }
}

// Most of these slices are so short that calling `memcmp` or `memcpy` would take longer than the work.

#[inline(always)]
fn equal<T: PartialEq>(a: &[T], b: &[T]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a == b)
}

#[inline(always)]
fn append<T: Copy>(all: &mut Vec<T>, more: &[T]) {
    match *more {
        [] => {}
        [a] => all.push(a),
        [a, b] => all.extend([a, b]),
        [a, b, c] => all.extend([a, b, c]),
        _ => all.extend_from_slice(more),
    }
}
