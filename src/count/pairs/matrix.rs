//! The rules as a matrix: for each value of each variable, the values that it leaves to the others.

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use crate::count::symmetry::facts_of;
use crate::engine::{Lit, State, bits};
use crate::limits::Stop;
use crate::lower::{Problem, Rules, conjuncts, variables_under};
use crate::model::{Formula, Op, Term, Terms};

/// The variables are the bits of a word, as are the values.
pub const MOST: usize = 64;
/// A rule that allows less than this share of the pairs prunes well before either variable is set.
const TIGHT: f64 = 0.6;

pub struct Pairs {
    /// By variable: the bit of each value, with the engine's literal for it.
    pub(super) facts: Vec<Vec<(usize, Lit)>>,
    /// By variable: the values that its own rules allow.
    pub(super) domains: Vec<u64>,
    /// By variable, then value, then other variable.
    rows: Vec<u64>,
    /// For a sweep up the variables and one down them, by variable: its tight rules with those still to come.
    pub(super) arcs: [Vec<Vec<Arc>>; 2],
    /// The variables that have any.
    pub(super) tied: u64,
    /// Whether each value is taken exactly once.
    pub(super) is_permutation: bool,
    /// The engine's words before any search.
    pub(super) root: Vec<u64>,
}

#[derive(Clone)]
pub struct Arc {
    pub to: usize,
    /// By value: what it leaves there.
    pub supports: [u64; MOST],
}

struct Reading<'t> {
    terms: &'t Terms,
    fixed: FxHashMap<Term, i64>,
    /// Each open variable with its values.
    values: IndexMap<Term, Vec<i64>, FxBuildHasher>,
    /// The value of bit 0.
    lowest: i64,
    pairs: Pairs,
}

impl Pairs {
    /// `None` unless the model is of that kind, and has no helpers or walks.
    pub fn of(
        (terms, rules): (&Terms, &Rules),
        problem: &Problem,
        root: &[u64],
        stop: &Stop,
    ) -> Option<Self> {
        let is_plain = problem.variables.len() == rules.variables.len()
            && rules.variables.iter().all(|variable| !variable.helper);
        let fixed = is_plain.then(|| problem.fixed_in(root))?;
        let open = problem.variables.iter().filter(|(term, _)| !fixed.contains_key(term));
        let count = Some(open.clone().count()).filter(|count| (2..=MOST).contains(count))?;
        let listed: Vec<_> =
            open.map(|(term, input)| Some((*term, facts_of(input, root)?))).collect::<Option<_>>()?;
        let lowest = listed.iter().flat_map(|(_, facts)| facts).map(|&(value, _)| value).min()?;
        let placed = |&(value, lit): &(i64, Lit)| {
            (value.abs_diff(lowest) < MOST as u64 && !lit.is_bound())
                .then(|| ((value - lowest) as usize, lit))
        };
        let facts: Vec<Vec<_>> =
            listed.iter().map(|(_, facts)| facts.iter().map(placed).collect()).collect::<Option<_>>()?;
        let domains: Vec<u64> =
            facts.iter().map(|facts| facts.iter().fold(0, |all, (bit, _)| all | 1 << bit)).collect();
        let values =
            listed.iter().map(|(term, facts)| (*term, facts.iter().map(|&(value, _)| value).collect()));
        let arcs = [0, 1].map(|_| vec![Vec::new(); count]);
        let pairs = Self {
            facts,
            domains,
            rows: Vec::new(),
            arcs,
            tied: 0,
            is_permutation: false,
            root: root.to_vec(),
        };
        let mut reading = Reading { terms, fixed, values: values.collect(), lowest, pairs };
        for constraint in conjuncts(terms, &rules.constraints) {
            (!stop.requested()).then(|| reading.require(constraint))??;
        }
        reading.pairs.finish();
        Some(reading.pairs)
    }

    /// Whether each literal only gives or denies one value to one variable. The engine has others of its own.
    pub(super) fn can_follow(&self, mut lits: impl Iterator<Item = Lit>) -> bool {
        let trimmed = |lit: Lit| lit.as_mask().map(|(word, mask)| (word, mask & self.root[word as usize]));
        let known: FxHashSet<_> =
            self.facts.iter().flatten().flat_map(|&(_, lit)| [trimmed(lit), trimmed(!lit)]).collect();
        lits.all(|lit| self.root.holds(lit) || known.contains(&trimmed(lit)))
    }

    #[inline]
    pub(super) fn row(&self, variable: usize, bit: usize) -> &[u64] {
        &self.rows[(MOST * variable + bit) * self.domains.len()..][..self.domains.len()]
    }

    fn forbid(&mut self, (a, a_bit): (usize, usize), (b, b_bit): (usize, usize)) {
        let count = self.domains.len();
        self.make_rows();
        if a != b {
            self.rows[(MOST * a + a_bit) * count + b] &= !(1 << b_bit);
            self.rows[(MOST * b + b_bit) * count + a] &= !(1 << a_bit);
        } else if a_bit == b_bit {
            self.domains[a] &= !(1 << a_bit);
        }
    }

    /// Not before they are needed, since most models are refused at their first rules.
    fn make_rows(&mut self) {
        self.rows.resize(MOST * self.domains.len().pow(2), !0);
    }

    fn finish(&mut self) {
        self.make_rows();
        let count = self.domains.len();
        let values = self.domains.iter().fold(0, |all, domain| all | domain);
        self.is_permutation = values.count_ones() as usize == count;
        for (from, to) in
            (0..count).flat_map(|from| (0..count).map(move |to| (from, to))).filter(|(a, b)| a != b)
        {
            let (here, there) = (self.domains[from], self.domains[to]);
            let left = |bit: usize| self.row(from, bit)[to] & there;
            let allowed: u32 = bits(here).map(|bit| left(bit).count_ones()).sum();
            let differ = bits(here).all(|bit| left(bit) >> bit & 1 == 0);
            if f64::from(allowed) < TIGHT * f64::from(here.count_ones() * there.count_ones()) {
                let arc = Arc { to, supports: std::array::from_fn(left) };
                self.arcs[usize::from(to < from)][from].push(arc);
                self.tied |= 1 << from;
            }
            self.is_permutation &= differ;
        }
    }
}

impl Reading<'_> {
    fn scope(&self, term: Term) -> Vec<usize> {
        let variables = variables_under(self.terms, [term]).into_iter();
        variables.filter_map(|variable| self.values.get_index_of(&variable)).collect()
    }

    /// Calls `visit` with the bits of each two values of the variables, and the term's value there.
    ///
    /// One that is missing has only the bit 0.
    fn tabulate(&self, term: Term, scope: [Option<usize>; 2], mut visit: impl FnMut([usize; 2], i64)) {
        let [(a, rows), (b, columns)] = scope.map(|variable| {
            let entry = variable.and_then(|variable| self.values.get_index(variable));
            entry.map_or((Term::FALSE, &[0][..]), |(&term, values)| (term, &values[..]))
        });
        let bit = |side: usize, value: i64| scope[side].map_or(0, |_| (value - self.lowest) as usize);
        let formula = Formula::new(self.terms, term, &[a, b], &|term| self.fixed.get(&term).copied());
        formula.for_each_row(rows, columns, |row, line| {
            line.iter()
                .zip(columns)
                .for_each(|(&value, &column)| visit([bit(0, rows[row]), bit(1, column)], value));
        });
    }

    /// `None` if the rule is of another kind, or plainly false.
    fn require(&mut self, constraint: Term) -> Option<()> {
        let (scope, mut clashes) = (self.scope(constraint), Vec::new());
        if scope.len() > 2 {
            (self.terms.op(constraint) == Op::Distinct).then_some(())?;
            return self.require_distinct(self.terms.arguments(constraint));
        }
        let scope = [scope.first().filter(|_| scope.len() == 2).copied(), scope.last().copied()];
        self.tabulate(constraint, scope, |bits, truth| clashes.extend((truth == 0).then_some(bits)));
        clashes
            .into_iter()
            .try_for_each(|bits| self.forbid([0, 1].map(|side| Some((scope[side]?, bits[side])))))
    }

    fn require_distinct(&mut self, members: &[Term]) -> Option<()> {
        let mut takers = FxHashMap::<i64, Vec<_>>::default();
        for &member in members {
            let variable = Some(self.scope(member)).filter(|scope| scope.len() < 2)?.pop();
            self.tabulate(member, [None, variable], |[_, bit], value| {
                takers.entry(value).or_default().push(variable.map(|variable| (variable, bit)))
            });
        }
        takers.values().try_for_each(|takers| {
            (0..takers.len()).try_for_each(|at| {
                takers[..at].iter().try_for_each(|&other| self.forbid([takers[at], other]))
            })
        })
    }

    /// Two values that cannot both be taken. One that is missing is sure to be.
    fn forbid(&mut self, [a, b]: [Option<(usize, usize)>; 2]) -> Option<()> {
        self.pairs.forbid(a.or(b)?, b.or(a)?);
        Some(())
    }
}
