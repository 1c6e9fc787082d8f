//! Parity constraints, and elimination over GF(2) before the search.
//!
//! Elimination fixes some variables and merges others. What is left of each independent system is
//! a function of its free variables, and if those fit in a word, one propagator takes it over.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Lowering;
use super::booleans::Lits;
use crate::engine::{Lit, bits};
use crate::model::graph::Groups;
use crate::model::{Intervals, Op, Term};
use crate::propagators::Parity;

/// Longer equations are cut into pieces of this many literals, as each takes 2^(n-1) clauses.
const LONGEST_PIECE: usize = 4;
/// The most words of bits that elimination may combine before it gives up.
const BUDGET: usize = 1 << 28;

/// The XOR of some Boolean terms is `odd`.
#[derive(Default)]
struct Equation {
    atoms: SmallVec<[Term; 8]>,
    odd: bool,
    has_remainder: bool,
}

/// An equation over numbered columns, as the words from `start` to its last set bit.
#[derive(Clone, Default)]
struct Row {
    start: usize,
    words: SmallVec<[u64; 4]>,
    odd: bool,
}

impl Row {
    fn new(columns: &[usize], odd: bool) -> Self {
        let start = columns.iter().min().map_or(0, |column| column / 64);
        let length = columns.iter().max().map_or(0, |column| column / 64 + 1 - start);
        let mut row = Self { start, words: smallvec::smallvec![0; length], odd };
        columns.iter().for_each(|column| row.words[column / 64 - start] ^= 1 << (column % 64));
        row
    }

    fn last_column(&mut self) -> Option<usize> {
        while self.words.last() == Some(&0) {
            self.words.pop();
        }
        self.words.last().map(|word| 64 * (self.start + self.words.len() - 1) + word.ilog2() as usize)
    }

    /// `other` must end in the same word.
    fn add(&mut self, other: &Row) {
        if other.start < self.start {
            self.words.insert_many(0, std::iter::repeat_n(0, self.start - other.start));
            self.start = other.start;
        }
        self.words[other.start - self.start..]
            .iter_mut()
            .zip(&other.words)
            .for_each(|(word, more)| *word ^= more);
        self.odd ^= other.odd;
    }

    fn columns(&self) -> impl Iterator<Item = usize> {
        self.words
            .iter()
            .enumerate()
            .flat_map(move |(at, &word)| bits(word).map(move |bit| 64 * (self.start + at) + bit))
    }
}

enum Solved {
    Impossible,
    /// Too much work, or too many free variables.
    Unwieldy,
    /// By column: the free variables that it is the XOR of, and whether it is negated.
    Columns(Vec<(u64, bool)>),
}

fn eliminate(rows: impl Iterator<Item = Row>, columns: usize) -> Solved {
    // By column: the row that ends there. Ending rows keep a banded system banded.
    let (mut pivots, mut work): (Vec<Option<Row>>, _) = (vec![None; columns], 0);
    for mut row in rows {
        loop {
            match row.last_column().map(|column| &mut pivots[column]) {
                Some(Some(pivot)) => {
                    row.add(pivot);
                    work += pivot.words.len();
                }
                Some(vacant) => break *vacant = Some(row),
                None if row.odd => return Solved::Impossible,
                None => break,
            }
        }
        if work > BUDGET {
            return Solved::Unwieldy;
        }
    }
    if pivots.iter().filter(|pivot| pivot.is_none()).count() > Parity::MOST_FREE {
        return Solved::Unwieldy;
    }
    let (mut solved, mut free): (Vec<(u64, bool)>, _) = (Vec::with_capacity(columns), 0..);
    for pivot in &pivots {
        solved.push(match pivot {
            Some(row) => row
                .columns()
                .filter_map(|column| solved.get(column))
                .fold((0, row.odd), |sum, term| (sum.0 ^ term.0, sum.1 ^ term.1)),
            None => (free.next().map_or(0, |bit| 1 << bit), false),
        });
    }
    Solved::Columns(solved)
}

impl Lowering<'_> {
    /// Adds a Boolean term to the left side of the equation, taking apart whatever is itself a parity.
    fn add_parity(&self, equation: &mut Equation, term: Term, depth: usize) {
        let (terms, arguments) = (self.terms, self.terms.arguments(term));
        let of_booleans = |terms: &[Term]| depth < 4 && terms.iter().all(|&term| self.terms.is_boolean(term));
        match (terms.op(term), self.fixed_leaf(term)) {
            (_, Some(value)) => equation.odd ^= value == 1,
            (Op::Not | Op::Equal, _) if of_booleans(arguments) => {
                equation.odd ^= true;
                arguments
                    .iter()
                    .for_each(|&side| self.add_parity(equation, side, depth + arguments.len() - 1));
            }
            (Op::Remainder, _)
                if terms.value(arguments[1]) == Some(2)
                    && terms.op(arguments[0]) == Op::Linear
                    && of_booleans(terms.arguments(arguments[0])) =>
            {
                let data = terms.data(arguments[0]);
                (equation.odd, equation.has_remainder) = (equation.odd ^ (data[0] % 2 != 0), true);
                let odd_ones = terms
                    .arguments(arguments[0])
                    .iter()
                    .zip(&data[1..])
                    .filter(|(_, factor)| *factor % 2 != 0);
                odd_ones.for_each(|(&inner, _)| self.add_parity(equation, inner, depth + 1));
            }
            _ => equation.atoms.push(term),
        }
    }

    fn equation(&self, term: Term, truth: bool) -> Option<Equation> {
        let mut equation = Equation { odd: truth, ..Equation::default() };
        self.add_parity(&mut equation, term, 0);
        (equation.has_remainder || equation.atoms.len() > 2).then_some(equation)
    }

    /// Takes out of the constraints the systems of parity equations that it can solve.
    pub(super) fn solve_parity(&mut self, constraints: &mut Vec<Term>) {
        let is_over_variables =
            |equation: &Equation| equation.atoms.iter().all(|&atom| self.terms.op(atom) == Op::Variable);
        let equations = constraints
            .iter()
            .enumerate()
            .filter_map(|(at, &term)| Some((at, self.equation(term, true).filter(is_over_variables)?)));
        let equations: Vec<(usize, Equation)> =
            equations.filter(|(_, equation)| !equation.atoms.is_empty()).collect();
        if equations.len() < 2 {
            return;
        }
        let mut atoms: Vec<Term> =
            equations.iter().flat_map(|(_, equation)| equation.atoms.iter().copied()).collect();
        atoms.sort_unstable();
        atoms.dedup();
        let mut numbers = super::Memo::new(self.terms.count());
        atoms.iter().enumerate().for_each(|(number, &atom)| numbers.insert(atom, number));
        let number = |atom: &Term| numbers.get(*atom).copied().unwrap_or(0);
        let links = equations.iter().flat_map(|(_, equation)| {
            equation.atoms.windows(2).map(|pair| [number(&pair[0]), number(&pair[1])])
        });
        let mut groups = Groups::joined_by(atoms.len(), links);

        let mut systems = indexmap::IndexMap::<
            usize,
            (Vec<Term>, Vec<&(usize, Equation)>),
            rustc_hash::FxBuildHasher,
        >::default();
        let mut columns = Vec::with_capacity(atoms.len());
        for (at, &atom) in atoms.iter().enumerate() {
            let (members, _) = systems.entry(groups.leader(at)).or_default();
            columns.push(members.len());
            members.push(atom);
        }
        equations.iter().for_each(|entry| systems[&groups.leader(number(&entry.1.atoms[0]))].1.push(entry));
        for (members, equations) in systems.values().filter(|(_, equations)| equations.len() > 1) {
            let row = |equation: &Equation| {
                Row::new(
                    &equation.atoms.iter().map(|atom| columns[number(atom)]).collect::<SmallVec<[_; 8]>>(),
                    equation.odd,
                )
            };
            match eliminate(equations.iter().map(|(_, equation)| row(equation)), members.len()) {
                Solved::Impossible => return self.engine.require(Lit::FALSE),
                Solved::Unwieldy => {}
                Solved::Columns(solved) => {
                    self.substitute(members, &solved);
                    equations.iter().for_each(|(at, _)| constraints[*at] = Term::TRUE);
                }
            }
        }
        constraints.retain(|&constraint| constraint != Term::TRUE);
    }

    fn substitute(&mut self, variables: &[Term], solved: &[(u64, bool)]) {
        let (mut lits, mut rows) = (FxHashMap::default(), Vec::new());
        for (&variable, &(free, negated)) in variables.iter().zip(solved) {
            if free == 0 {
                self.narrowed.insert(variable, Intervals::range(negated.into(), negated.into()));
                continue;
            }
            let sum: Lit = *lits.entry(free).or_insert_with(|| {
                let lit = self.engine.new_lit();
                rows.push((if negated { !lit } else { lit }, free));
                rows[rows.len() - 1].0
            });
            self.lits.insert(variable, if negated { !sum } else { sum });
        }
        if rows.iter().any(|(_, free)| free.count_ones() > 1) {
            let parity = Parity::new(&mut self.engine, &rows);
            self.engine.post(parity);
            self.settings.doubts_learning = true;
        }
    }

    /// Posts a `Remainder` that is the parity of some Booleans. False if it is not one.
    pub(super) fn require_parity(&mut self, term: Term, truth: bool, unless: &[Lit]) -> bool {
        let Some(Equation { atoms, odd, .. }) = self.equation(term, truth) else { return false };
        let lits = self.lits_of(&atoms);
        self.require_odd(&lits, odd, unless);
        true
    }

    /// The literal of such a `Remainder`.
    pub(super) fn parity(&mut self, term: Term) -> Option<Lit> {
        let Equation { atoms, odd, .. } = self.equation(term, false)?;
        let mut lits = self.lits_of(&atoms);
        lits.push(self.engine.new_lit());
        self.require_odd(&lits, odd, &[]);
        lits.pop()
    }

    /// Requires an odd number of the literals to hold, or an even one.
    pub(super) fn require_odd(&mut self, lits: &[Lit], odd: bool, unless: &[Lit]) {
        let mut lits = Lits::from_slice(lits);
        while lits.len() > LONGEST_PIECE + 1 {
            let mut piece: Lits = lits.drain(lits.len() + 1 - LONGEST_PIECE..).collect();
            lits.push(self.engine.new_lit());
            piece.extend(lits.last().copied());
            self.require_odd(&piece, false, &[]);
        }
        for truths in (0u32..1 << lits.len()).filter(|truths| (truths.count_ones() % 2 == 1) != odd) {
            let clause: Lits = lits
                .iter()
                .enumerate()
                .map(|(at, &lit)| if truths >> at & 1 == 1 { !lit } else { lit })
                .collect();
            self.clause_with(unless, &clause);
        }
    }
}
