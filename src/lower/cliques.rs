//! What a web of `x != y` implies: cliques that use up the values, and values that are interchangeable.

use rustc_hash::FxHashSet;

use super::distinct::unequal_variables;
use super::{Lowering, Memo, Rules};
use crate::engine::{Lit, Outlook, State, Table};
use crate::limits::Stop;
use crate::model::{Op, Term, Unknown};

/// Fewer inequalities than this are not worth looking at.
const FEWEST_PAIRS: usize = 10;
/// The neighbors looked at in the hunt for cliques, for each inequality.
const EFFORT: usize = 12;
/// With more neighbors than this to a variable, weighing them costs more than it saves.
const SPARSE: usize = 16;
/// Interchangeable values are ordered over this many variables for each value.
const ORDERED_PER_VALUE: usize = 8;

struct Web {
    variables: Vec<Term>,
    beside: Table<u32>,
    /// By variable: how many members of the growing set it is beside.
    hits: Vec<u32>,
    /// By variable: one that it is beside.
    last_beside: Vec<u32>,
    work: usize,
}

impl Web {
    /// Grows a clique from its first members, taking the best connected variable each time.
    fn clique(&mut self, first: &[u32]) -> Vec<u32> {
        let (mut clique, mut candidates) = (vec![first[0]], self.beside.row(first[0] as usize).to_vec());
        let degree = |vertex: &u32| self.beside.row(*vertex as usize).len();
        while let Some(next) =
            first.get(clique.len()).copied().or_else(|| candidates.iter().copied().max_by_key(degree))
        {
            self.work += candidates.len();
            let beside = self.beside.row(next as usize);
            if beside.len() > 8 * candidates.len() {
                candidates.retain(|candidate| beside.binary_search(candidate).is_ok());
            } else {
                beside.iter().for_each(|&other| self.last_beside[other as usize] = next);
                candidates.retain(|&candidate| self.last_beside[candidate as usize] == next);
            }
            clique.push(next);
        }
        clique
    }

    /// Extends a clique to `length` variables, each the one with the most neighbors among those before.
    fn order_from(&mut self, mut order: Vec<u32>, length: usize, stop: &Stop) -> Vec<u32> {
        let mut is_placed = vec![false; self.variables.len()];
        for at in (0..length.min(self.variables.len())).take_while(|_| !stop.requested()) {
            if at == order.len() {
                let rest = (0..self.variables.len() as u32).filter(|&vertex| !is_placed[vertex as usize]);
                let next = rest.max_by_key(|&vertex| {
                    (self.hits[vertex as usize], self.beside.row(vertex as usize).len())
                });
                order.extend(next);
            }
            is_placed[order[at] as usize] = true;
            self.beside.row(order[at] as usize).iter().for_each(|&other| self.hits[other as usize] += 1);
        }
        order
    }
}

impl Lowering<'_> {
    fn web(&mut self, constraints: &[Term]) -> Option<Web> {
        let terms = Some(self.terms).filter(|terms| terms.has(Op::Equal))?;
        let unequal = |&constraint: &Term| unequal_variables(terms, constraint);
        let is_open = |sides: &[Term; 2]| {
            sides.iter().all(|&side| self.fixed_leaf(side).is_none() && self.is_small(side))
        };
        let (mut variables, mut numbers) = (Vec::new(), Memo::new(terms.count()));
        let mut number = |variable: Term| {
            numbers.get(variable).copied().unwrap_or_else(|| {
                numbers.insert(variable, variables.len() as u32);
                variables.push(variable);
                variables.len() as u32 - 1
            })
        };
        let pairs: Vec<[u32; 2]> = constraints
            .iter()
            .filter_map(unequal)
            .filter(is_open)
            .map(|sides| sides.map(&mut number))
            .collect();
        let mut beside =
            Table::new(variables.len(), pairs.iter().flat_map(|&[a, b]| [(a as usize, b), (b as usize, a)]));
        beside.sort_rows_by_key(|&other| other);
        beside.merge_by_key(variables.len(), |&other| other as usize, |kept, _| kept);
        (pairs.len() >= FEWEST_PAIRS).then(|| Web {
            hits: vec![0; variables.len()],
            last_beside: vec![u32::MAX; variables.len()],
            variables,
            beside,
            work: 0,
        })
    }

    pub(super) fn add_cliques(&mut self, rules: &Rules) {
        let Some(mut web) = self.web(&rules.constraints) else { return };
        // Whether a clique uses up its values shows only once the fixed ones are gone.
        for &constraint in &rules.constraints {
            if unequal_variables(self.terms, constraint).is_some()
                && self.source(constraint).is_some_and(|it| self.terms.op(it) == Op::Variable)
            {
                self.require(constraint, true, &[]);
            }
        }
        let budget = EFFORT * rules.constraints.len() + 20_000;
        let (mut largest, mut covered) = (Vec::new(), FxHashSet::default());
        let mut starts: Vec<u32> = (0..web.variables.len() as u32).collect();
        starts.sort_by_key(|&vertex| std::cmp::Reverse(web.beside.row(vertex as usize).len()));
        let pairs = |rank: usize| starts.iter().map(move |&vertex| (vertex, rank));
        let most_neighbors = starts.first().map_or(0, |&vertex| web.beside.row(vertex as usize).len());
        for (vertex, rank) in (0..most_neighbors).flat_map(pairs) {
            let Some(&other) = web
                .beside
                .row(vertex as usize)
                .get(rank)
                .filter(|&&other| !covered.contains(&[vertex, other]))
            else {
                continue;
            };
            if web.work > budget || self.is_over() {
                break;
            }
            let clique = web.clique(&[vertex, other]);
            let members: Vec<Term> = clique.iter().map(|&member| web.variables[member as usize]).collect();
            if members.len() > 2 && self.note_clique(&members) {
                covered.extend(clique.iter().flat_map(|&a| clique.iter().map(move |&b| [a, b])));
            }
            if clique.len() > largest.len() {
                largest = clique;
            }
        }
        // A web that is all permutations is searched as if they had been written as such.
        let permutations = self.groups.iter().filter(|group| group.permuted.is_some());
        let permuted: usize = permutations.map(|group| group.words.len() * (group.words.len() - 1)).sum();
        let pairs: usize = (0..web.variables.len()).map(|vertex| web.beside.row(vertex).len()).sum();
        if permuted < pairs {
            self.settings.outlook.note(Outlook::Doubtful);
            self.settings.weighs_peers = pairs <= SPARSE * web.variables.len();
        }
        if rules.any_solution
            && let Some(values) = self.interchangeable_values(rules, &web.variables)
        {
            let (fixed, order) = (
                largest.len(),
                web.order_from(largest, ORDERED_PER_VALUE * values.len(), &self.settings.stop),
            );
            self.order_values(
                &order.iter().map(|&vertex| web.variables[vertex as usize]).collect::<Vec<_>>(),
                fixed,
                &values,
            );
        }
    }

    /// The domain of all the variables, if they share one and are only ever compared with each other.
    fn interchangeable_values(&self, rules: &Rules, variables: &[Term]) -> Option<Vec<i64>> {
        let (terms, domain) = (self.terms, self.terms.set(variables[0]));
        // Constraints that were already dealt with are gone from the list, but have left these marks.
        let is_untouched = |term: Term| !self.narrowed.contains(term) && !self.lits.contains(term);
        let is_alike = |term: Term| {
            terms.op(term) == Op::Variable && terms.data(term) == domain.ends() && is_untouched(term)
        };
        let is_plain = |variable: &crate::model::Variable| matches!(variable.unknown, Unknown::Integer(term) if is_alike(term));
        let (mut open, mut seen) = (rules.constraints.clone(), Memo::new(terms.count()));
        open.extend(rules.objective.map(|objective| objective.term));
        while let Some(term) = open.pop() {
            let compares = matches!(terms.op(term), Op::Equal | Op::Distinct)
                && terms.arguments(term).iter().all(|&side| is_alike(side));
            if terms.op(term) == Op::Variable {
                return None;
            } else if !compares && !seen.contains(term) {
                seen.insert(term, ());
                open.extend_from_slice(terms.arguments(term));
            }
        }
        rules.variables.iter().all(is_plain).then(|| domain.values().collect())
    }

    /// Makes the values first appear in order. The first `fixed` variables all differ.
    fn order_values(&mut self, variables: &[Term], fixed: usize, values: &[i64]) {
        let mut seen: Vec<Lit> = (0..values.len()).map(|rank| (rank < fixed).into()).collect();
        for (at, &variable) in variables.iter().enumerate() {
            let takes = |this: &mut Self, rank: usize| {
                this.within(variable, &crate::model::Intervals::range(values[rank], values[rank]))
            };
            if at < fixed {
                let lit = if at < values.len() { takes(self, at) } else { Lit::FALSE };
                self.engine.require(lit);
                continue;
            }
            for rank in (fixed + 1..values.len()).rev() {
                let (this, earlier) = (takes(self, rank), takes(self, rank - 1));
                self.engine.clause(&[!this, seen[rank - 1]]);
                if !self.engine.holds(seen[rank - 1]) {
                    seen[rank - 1] = self.any(&[seen[rank - 1], earlier]);
                }
            }
        }
    }
}
