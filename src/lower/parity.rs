//! Parity constraints, and elimination over GF(2) before the search.
//!
//! Elimination fixes some variables and merges others. What is left of each independent system is
//! a function of its free variables, and if those fit in a word, one propagator takes it over.

use rustc_hash::FxHashMap;

use super::Lowering;
use super::booleans::Lits;
use super::elimination::{Solved, eliminate};
use super::forms::bare;
use crate::engine::{Int, Lit, Method, Outlook, Table};
use crate::model::graph::Groups;
use crate::model::{Intervals, Objective, Op, Term};
use crate::propagators::{Cost, Parity};

/// Longer equations are cut into pieces of this many literals, as each takes 2^(n-1) clauses.
const LONGEST_PIECE: usize = 4;
/// With no more free variables than this, the search is too short to gain from a bound on the objective.
const FEWEST_COSTED: u32 = 4;

/// The XOR of some Boolean terms is `odd`.
struct Equation {
    atoms: Vec<Term>,
    odd: bool,
    has_remainder: bool,
}

/// Tells apart the literals of Booleans, whatever they say of bits that those do not have.
fn truth_of(lit: Lit) -> Option<(u32, u64)> {
    lit.as_mask().map(|(word, mask)| (word, mask & 3))
}

impl Lowering<'_> {
    /// Adds a Boolean term to the left side of the equation, taking apart whatever is itself a parity.
    #[inline(always)]
    fn add_parity(&self, equation: &mut Equation, term: Term, depth: usize) {
        match self.fixed_leaf(term) {
            Some(value) => equation.odd ^= value == 1,
            None if self.terms.op(term) == Op::Variable => equation.atoms.push(term),
            None => self.add_compound_parity(equation, term, depth),
        }
    }

    fn add_compound_parity(&self, equation: &mut Equation, term: Term, depth: usize) {
        let (terms, arguments) = (self.terms, self.terms.arguments(term));
        let of_booleans = |terms: &[Term]| depth < 4 && terms.iter().all(|&term| self.terms.is_boolean(term));
        match terms.op(term) {
            Op::Not | Op::Equal if of_booleans(arguments) => {
                equation.odd ^= true;
                arguments
                    .iter()
                    .for_each(|&side| self.add_parity(equation, side, depth + arguments.len() - 1));
            }
            Op::Remainder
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
        let mut equation = Equation { odd: truth, atoms: Vec::with_capacity(8), has_remainder: false };
        self.add_parity(&mut equation, term, 0);
        (equation.has_remainder || equation.atoms.len() > 2).then_some(equation)
    }

    /// Takes out of the constraints the systems of parity equations that it can solve.
    pub(super) fn solve_parity(&mut self, constraints: &mut Vec<Term>) {
        let terms = self.terms;
        let may_be_parity = |term: Term| match terms.op(term) {
            Op::Equal => terms.is_boolean(terms.arguments(term)[0]),
            op => op == Op::Remainder,
        };
        let mut equations = Vec::with_capacity(if terms.has(Op::Remainder) { constraints.len() } else { 0 });
        for (at, &term) in
            constraints.iter().enumerate().filter(|&(_, &term)| may_be_parity(bare(terms, (term, true)).0))
        {
            let is_over_variables = |Equation { atoms, .. }: &Equation| {
                !atoms.is_empty() && atoms.iter().all(|&atom| terms.op(atom) == Op::Variable)
            };
            equations
                .extend(self.equation(term, true).filter(is_over_variables).map(|equation| (at, equation)));
        }
        if equations.len() < 2 {
            return;
        }
        // By term: its place among the atoms, and later its column in its system.
        let (mut places, mut atoms) = (vec![u32::MAX; terms.count()], Vec::with_capacity(equations.len()));
        for (_, equation) in &equations {
            atoms.extend(equation.atoms.iter().filter(|atom| std::mem::take(&mut places[atom.index()]) != 0));
        }
        atoms.sort_unstable();
        atoms.iter().zip(0..).for_each(|(atom, place): (&Term, _)| places[atom.index()] = place);
        let place = |atom: &Term| places[atom.index()] as usize;
        let mut groups = Groups::joined_by(atoms.len(), []);
        for (_, Equation { atoms, .. }) in &equations {
            atoms[1..].iter().for_each(|atom| groups.join(place(&atoms[0]), place(atom)));
        }
        let leaders: Vec<usize> = (0..atoms.len()).map(|at| groups.leader(at)).collect();
        let members = Table::new(atoms.len(), leaders.iter().copied().zip(0..atoms.len()));
        let systems =
            equations.iter().enumerate().map(|(at, (_, equation))| (leaders[place(&equation.atoms[0])], at));
        let systems = Table::new(atoms.len(), systems);
        for leader in (0..atoms.len()).filter(|&leader| systems.row(leader).len() > 1) {
            let members: Vec<Term> = members.row(leader).iter().map(|&at| atoms[at]).collect();
            members.iter().zip(0..).for_each(|(member, column)| places[member.index()] = column);
            let system = || systems.row(leader).iter().map(|&at| &equations[at]);
            let rows = system().map(|(_, Equation { atoms, odd, .. })| {
                (atoms.iter().map(|atom| places[atom.index()] as usize), *odd)
            });
            match eliminate(rows, members.len()) {
                Solved::Impossible => return self.engine.require(Lit::FALSE),
                Solved::Unwieldy => {}
                Solved::Columns(solved) => {
                    self.substitute(&members, &solved);
                    system().for_each(|(at, _)| constraints[*at] = Term::TRUE);
                }
            }
        }
        constraints.retain(|&constraint| constraint != Term::TRUE);
    }

    fn substitute(&mut self, variables: &[Term], solved: &[(u64, bool)]) {
        let mut lits = FxHashMap::with_capacity_and_hasher(variables.len().min(64), Default::default());
        let mut rows = Vec::new();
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
            self.parities.push(rows);
            self.settings.outlook.note(Outlook::Doubtful);
        }
    }

    /// Posts the solved systems, each with its part of the objective.
    pub(super) fn add_parities(&mut self, objective: Option<(Objective, Int)>) {
        let is_worth_it = |rows: &Vec<(Lit, u64)>| rows.iter().any(|(_, free)| free >> FEWEST_COSTED != 0);
        let is_wanted = self.settings.method == Method::Adaptive && self.parities.iter().any(is_worth_it);
        let goal = objective.filter(|_| is_wanted).map(|(Objective { term, maximize }, total)| {
            let mut sum = self.sum([(if maximize { -1 } else { 1 }, term)]);
            self.tidy(&mut sum);
            let weights: FxHashMap<_, i64> =
                sum.lits.iter().map(|&(weight, lit)| (truth_of(lit), weight)).collect();
            (weights, sum.bounds(&self.engine).0, total, maximize)
        });
        for rows in std::mem::take(&mut self.parities) {
            let cost =
                goal.as_ref().filter(|_| is_worth_it(&rows)).and_then(|(weights, least, total, maximize)| {
                    let weight = |lit: Lit| weights.get(&truth_of(lit)).copied().unwrap_or(0);
                    Cost::new(
                        rows.iter().map(|&(lit, _)| weight(lit) - weight(!lit)),
                        *least,
                        (*total, *maximize),
                    )
                });
            let parity = Parity::new(&mut self.engine, &rows, cost);
            self.engine.post(parity);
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
            let clause =
                lits.iter().enumerate().map(|(at, &lit)| if truths >> at & 1 == 1 { !lit } else { lit });
            self.engine.clause_of(unless.iter().copied().chain(clause));
        }
    }
}
