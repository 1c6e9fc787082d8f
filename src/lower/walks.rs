//! Walk variables.
//!
//! Where constraints ask what is at a position, there is a variable for each position. Otherwise
//! the search decides only how often each move is made: the degrees must balance and the moves must
//! be connected. The walks are then the ways to put those moves in order, which `trails.rs` lists.

use rustc_hash::{FxHashMap, FxHashSet};

use super::plain::variables_under;
use super::sums::Sum;
use super::trails::Trails;
use super::{Lowering, Prune, Rules};
use crate::engine::{Enum, Int, Lit, Role, State, Store};
use crate::model::{Intervals, Term, Walk};
use crate::propagators::{Connected, Values, View};

/// A vertex's degree is tabulated if that has no more combinations than this.
const MOST_COMBINATIONS: u64 = 2048;

/// How to read a walk from a solution.
#[derive(Clone)]
pub struct Route {
    pub walk: usize,
    /// Whether different walks are different solutions.
    pub primary: bool,
    pub(super) encoding: Encoding,
}

#[derive(Clone)]
pub(super) enum Encoding {
    /// The position after the last vertex stands for "the walk has ended".
    Positions(Vec<Enum>),
    Moves {
        first: View,
        uses: Vec<([u32; 2], Int)>,
        directed: bool,
    },
}

impl Route {
    pub fn trails(&self, walk: &Walk, store: &Store) -> Trails {
        match &self.encoding {
            Encoding::Positions(positions) => {
                let vertices = positions
                    .iter()
                    .filter_map(|&position| store.position(position))
                    .filter(|&vertex| vertex < walk.limits.len());
                Trails::only(vertices.map(|vertex| vertex as u32).collect())
            }
            Encoding::Moves { first, uses, directed } => {
                let first = store.position(first.variable).map_or(0, |position| first.at(position) as u32);
                Trails::new(
                    walk.limits.len(),
                    first,
                    uses.iter().map(|&(ends, uses)| (ends, store.low(uses) as u32)),
                    *directed,
                )
            }
        }
    }

    /// Whether each solution of the engine is exactly one walk.
    pub fn is_single(&self, walk: &Walk) -> bool {
        !self.primary
            || matches!(self.encoding, Encoding::Positions(_))
            || walk.limits.iter().all(|&limit| limit <= 1)
    }
}

impl Lowering<'_> {
    pub(super) fn walk(&mut self, index: usize, role: Role, rules: &Rules, prune: Prune) -> Route {
        let walk = &self.terms.walks[index];
        let mut used = Vec::new();
        if !walk.positions.is_empty() || !walk.uses.is_empty() {
            used = variables_under(
                self.terms,
                rules
                    .constraints
                    .iter()
                    .chain(&rules.watched)
                    .copied()
                    .chain(rules.objective.map(|objective| objective.term)),
            );
        }
        let is_used = |term: Term| used.binary_search(&term).is_ok() || self.narrowed.contains(term);
        let positions: Vec<_> =
            walk.positions.iter().map(|(&at, &term)| (at, term)).filter(|&(_, term)| is_used(term)).collect();
        let uses: Vec<_> =
            walk.uses.iter().map(|(&at, &term)| (at, term)).filter(|&(_, term)| is_used(term)).collect();
        let variables = [walk.first, walk.last].into_iter().chain(walk.visits.iter().copied());
        variables
            .chain(positions.iter().chain(&uses).map(|&(_, term)| term))
            .for_each(|variable| self.prepare(variable));
        self.engine.require((walk.longest() > 0).into());
        let encoding = if self.is_over() {
            Encoding::Positions(Vec::new())
        } else if prune == Prune::Check {
            self.by_steps(walk, role, &positions, &uses)
        } else if prune.is_plain() || !positions.is_empty() {
            self.by_positions(walk, role, &positions, &uses)
        } else {
            self.by_moves(walk, role, &uses)
        };
        Route { walk: index, primary: role == Role::Primary, encoding }
    }

    pub(super) fn new_positions(&mut self, walk: &Walk, role: Role) -> Vec<Enum> {
        let positions: Vec<Enum> =
            (0..walk.longest()).map(|_| self.engine.new_enum(walk.limits.len() + 1)).collect();
        positions.iter().for_each(|position| self.engine.declare(position.is(0), role));
        positions
    }

    fn by_positions(
        &mut self,
        walk: &Walk,
        role: Role,
        asked: &[(usize, Term)],
        uses: &[(usize, Term)],
    ) -> Encoding {
        let end = walk.limits.len();
        let positions = self.new_positions(walk, role);
        self.engine.require(!positions[0].is(end));
        let moves = walk
            .moves
            .iter()
            .map(|step| step.map(|vertex| vertex as usize))
            .chain((0..=end).map(|vertex| [vertex, end]));
        self.relate_each(positions.windows(2).map(|step| [step[0], step[1]]), moves);
        for (at, term) in asked.iter().copied().chain([(0, walk.first)]) {
            let view = self.view(term);
            self.relate(&View { variable: positions[at], values: Values::From(0) }, &view, |a, b| a == b);
        }
        let last = self.view(walk.last);
        for (vertex, &visits) in walk.visits.iter().enumerate() {
            if self.is_over() {
                break;
            }
            self.count_is(positions.iter().map(|position| position.is(vertex)).collect(), visits);
            let is_last = self.view_within(&last, &Intervals::range(vertex as i64, vertex as i64));
            for (at, position) in positions.iter().enumerate() {
                let goes_on = positions.get(at + 1).map_or(Lit::FALSE, |next| !next.is(end));
                self.engine.clause(&[!position.is(vertex), goes_on, is_last]);
            }
        }
        for &(index, term) in uses {
            let [from, to] = walk.moves[index].map(|vertex| vertex as usize);
            let steps =
                positions.windows(2).map(|step| self.all(&[step[0].is(from), step[1].is(to)])).collect();
            self.count_is(steps, term);
        }
        Encoding::Positions(positions)
    }

    fn count_is(&mut self, lits: Vec<Lit>, count: Term) {
        let sum = Sum { ints: [(-1, self.int(count))].into_iter().collect(), ..Sum::count(lits) };
        self.require_sum(sum, (Some(0), Some(0)), &[]);
    }

    fn by_moves(&mut self, walk: &Walk, role: Role, asked: &[(usize, Term)]) -> Encoding {
        let (moves, asked): (FxHashSet<_>, FxHashMap<_, _>) =
            (walk.moves.iter().collect(), asked.iter().copied().collect());
        let directed = !asked.is_empty()
            || walk.moves.iter().any(|&[from, to]| from == to || !moves.contains(&[to, from]));
        let mut uses = Vec::new();
        for (at, &[from, to]) in walk.moves.iter().enumerate().filter(|(_, [from, to])| directed || from < to)
        {
            let (a, b) = (i64::from(walk.limits[from as usize]), i64::from(walk.limits[to as usize]));
            let most =
                if directed { walk.most_uses([from, to]) } else { (2 * a.min(b)).min(a + b - 1).max(0) };
            let int = match asked.get(&at) {
                Some(&term) => self.int(term),
                None => self.engine.new_int(0, most),
            };
            self.engine.declare(int.at_most(0), role);
            uses.push(([from, to], int));
        }
        let ends = [walk.first, walk.last].map(|end| self.view(end));
        ends.iter().for_each(|end| self.engine.declare(end.variable.is(0), role));
        let visits = self.ints_of(&walk.visits);

        // By vertex: the moves that arrive and those that leave, the walk's own ends among them.
        let mut sides = vec![[Vec::new(), Vec::new()]; visits.len()];
        for &([from, to], int) in &uses {
            sides[to as usize][0].push(int);
            sides[from as usize][1].push(int);
        }
        let mut at_ends = Vec::new();
        for (side, end) in ends.iter().enumerate() {
            for vertex in
                self.engine.positions(end.variable).map(|position| end.at(position)).collect::<Vec<_>>()
            {
                let here = self.view_within(end, &Intervals::range(vertex, vertex));
                let here = self.view_of_lit(here);
                let here = self.int_of_view(&here);
                sides[vertex as usize][side].push(here);
                at_ends.push((vertex as usize, here));
            }
        }
        for (sides, &visits) in sides.iter().zip(&visits) {
            if directed {
                sides.iter().for_each(|side| self.balance(side, 1, visits));
            } else {
                self.balance(&sides.concat(), 2, visits);
            }
        }
        self.balance_colors(walk, &visits, &ends, Some(&uses[..]).filter(|_| !directed), &at_ends);
        let links = uses.iter().map(|&(ends, int)| (int.at_least(1), ends)).collect();
        let connected = Connected::new(
            &mut self.engine,
            visits.iter().map(|visits| visits.at_least(1)).collect(),
            links,
            Lit::TRUE,
        );
        self.engine.post(connected);
        let [first, _] = ends;
        Encoding::Moves { first, uses, directed }
    }

    /// Requires the parts to add up to `times` the visits.
    fn balance(&mut self, parts: &[Int], times: i64, visits: Int) {
        let all = || parts.iter().copied().chain([visits]);
        if times == 2 && all().all(|int| self.engine.high(int) <= 1) {
            let links: Vec<Lit> = parts.iter().map(|part| part.at_least(1)).collect();
            return self.two_or_none(&links, visits.at_least(1));
        }
        let combinations =
            all().fold(1u64, |count, int| count.saturating_mul(self.engine.high(int) as u64 + 1));
        if times == 2 && !parts.is_empty() && combinations <= MOST_COMBINATIONS {
            let views: Vec<View> = all().map(|int| self.view_of_int(int)).collect();
            return self.relate_sum(&views, 2);
        }
        self.require_sum(
            Sum::of(parts.iter().map(|&part| (1, part)).chain([(-times, visits)])),
            (Some(0), Some(0)),
            &[],
        );
    }
}
