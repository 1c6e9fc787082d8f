//! `region_sums`, lowered last, when it is known which totals are used and which are fixed.
//!
//! A vertex with a fixed total *anchors* a region, which cannot reach far. Each vertex within reach
//! gets a literal for being in it, which gives learning the words it needs. If every vertex with
//! any weight is such an anchor, a total is a sum of those literals. The rest is left to `Regions`.

use std::collections::VecDeque;

use indexmap::IndexMap;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::Lowering;
use super::graphs::Link;
use super::sums::Sum;
use crate::engine::{Int, Lit, Outlook, State, Table};
use crate::model::graph::Graph;
use crate::model::{Op, Term};
use crate::propagators::{Reach, Regions, neighbors};

/// Literals for membership, and the clauses between them, stop at this many for each vertex of the graph.
const MEMBERSHIPS_PER_VERTEX: usize = 400;

/// By `Regions` term: the variable for each total that is used.
pub type Totals = IndexMap<Term, Vec<Option<Int>>, FxBuildHasher>;

/// What is shared by the sums over one set of links.
struct Board {
    links: Vec<Link>,
    beside: Table<(u32, u32)>,
    /// By vertex: a literal that each of its links implies.
    present: Vec<Lit>,
    /// By link: whether it is there whenever both its ends are present.
    follows: Vec<bool>,
    /// By vertex: the anchored region that it is surely in.
    anchored: Vec<Option<usize>>,
    /// By vertex: each region that it may be in, and whether it is.
    memberships: Vec<Vec<(usize, Lit)>>,
    /// By region: its anchor.
    anchors: Vec<usize>,
    budget: usize,
}

impl Lowering<'_> {
    pub(super) fn note_region_total(&mut self, term: Term, total: Int) {
        let regions = self.terms.arguments(term)[0];
        let vertices = Graph::new(self.terms.data(regions)).vertices;
        self.region_totals.entry(regions).or_insert_with(|| vec![None; vertices])
            [self.terms.data(term)[0] as usize] = Some(total);
    }

    pub(super) fn add_regions(&mut self) {
        let terms = self.terms;
        let same_links = |a: Term, b: Term| {
            terms.arguments(a) == terms.arguments(b)
                && Graph::new(terms.data(a)).links().eq(Graph::new(terms.data(b)).links())
                && terms.data(a)[0] == terms.data(b)[0]
        };
        // Links may depend on the totals of earlier regions, so the latest go first.
        while let Some(&latest) = self.region_totals.keys().max() {
            let mut board = self.board(latest);
            self.settings.outlook.note(Outlook::Pays);
            let mut sums: Vec<_> =
                self.region_totals.extract_if(.., |&other, _| same_links(other, latest)).collect();
            sums.retain(|(term, totals)| {
                !self.anchor_all(&mut board, Graph::new(terms.data(*term)).extra, totals)
            });
            self.keep_apart(&board);
            for (term, totals) in sums {
                self.settle_totals(&board, Graph::new(terms.data(term)).extra, totals);
            }
        }
    }

    fn board(&mut self, regions: Term) -> Board {
        let (graph, terms) = (Graph::new(self.terms.data(regions)), self.terms.arguments(regions));
        let links = self.links(&graph, terms);
        let beside = neighbors(graph.vertices, &links);
        let conjuncts = |link: u32| match &terms[link as usize] {
            and if self.terms.op(*and) == Op::And => self.terms.arguments(*and),
            other => std::slice::from_ref(other),
        };
        let shared = |vertex: usize| {
            let (&(_, first), rest) = beside.row(vertex).split_first()?;
            conjuncts(first)
                .iter()
                .copied()
                .find(|part| rest.iter().all(|&(_, link)| conjuncts(link).contains(part)))
        };
        let present: Vec<Term> =
            (0..graph.vertices).map(|vertex| shared(vertex).unwrap_or(Term::TRUE)).collect();
        let follows = |(link, ends): (u32, [usize; 2])| {
            conjuncts(link).iter().all(|part| ends.iter().any(|&end| present[end] == *part))
        };
        let follows = (0..).zip(graph.links()).map(follows).collect();
        let (present, count) = (self.lits_of(&present), graph.vertices);
        let budget = MEMBERSHIPS_PER_VERTEX * count;
        Board {
            links,
            beside,
            present,
            follows,
            anchored: vec![None; count],
            memberships: vec![Vec::new(); count],
            anchors: Vec::new(),
            budget,
        }
    }

    /// Returns whether that settles every total.
    fn anchor_all(&mut self, board: &mut Board, weights: &[i64], totals: &[Option<Int>]) -> bool {
        let first_region = board.anchors.len();
        if weights.contains(&0) {
            return false;
        }
        for vertex in 0..weights.len() {
            if let Some(total) = totals[vertex].and_then(|total| self.engine.fixed(total))
                && board.anchored[vertex].is_none()
                && !self.is_over()
                && let Some(candidates) = self.within_reach(board, weights, totals, vertex, total)
            {
                self.anchor(board, weights, totals, &candidates, total);
            }
        }
        totals
            .iter()
            .zip(&board.anchored)
            .all(|(total, region)| total.is_none() || *region >= Some(first_region))
    }

    /// The vertices that a region of this total could hold, the anchor first.
    fn within_reach(
        &self,
        board: &mut Board,
        weights: &[i64],
        totals: &[Option<Int>],
        anchor: usize,
        total: i64,
    ) -> Option<IndexMap<u32, i64, FxBuildHasher>> {
        let mut spent = IndexMap::from_iter([(anchor as u32, weights[anchor])]);
        let mut queue = VecDeque::from([anchor as u32]);
        let may_hold = |vertex: u32| {
            totals[vertex as usize]
                .is_none_or(|own| (self.engine.low(own)..=self.engine.high(own)).contains(&total))
        };
        while let Some(from) = queue.pop_front() {
            for &(to, link) in board.beside.row(from as usize) {
                let cost = spent[&from] + weights[to as usize];
                if cost <= total
                    && spent.get(&to).is_none_or(|&known| cost < known)
                    && may_hold(to)
                    && !self.engine.refutes(board.links[link as usize].0)
                {
                    spent.insert(to, cost);
                    queue.push_back(to);
                }
            }
        }
        board.budget = board
            .budget
            .checked_sub(spent.len())
            .filter(|_| (weights[anchor]..=Reach::HEAVIEST / spent.len() as i64).contains(&total))?;
        Some(spent)
    }

    fn anchor(
        &mut self,
        board: &mut Board,
        weights: &[i64],
        totals: &[Option<Int>],
        candidates: &IndexMap<u32, i64, FxBuildHasher>,
        total: i64,
    ) {
        let region = board.anchors.len();
        board.anchors.push(candidates.keys()[0] as usize);
        let (mut members, mut sure) = (vec![None; candidates.len()], vec![0]);
        while let Some(at) = sure.pop() {
            let vertex = candidates.keys()[at] as usize;
            (members[at], board.anchored[vertex]) = (Some(Lit::TRUE), Some(region));
            let joined = board
                .beside
                .row(vertex)
                .iter()
                .filter(|&&(_, link)| self.engine.holds(board.links[link as usize].0));
            sure.extend(
                joined.filter_map(|(to, _)| candidates.get_index_of(to)).filter(|&to| members[to].is_none()),
            );
        }
        let members: Vec<(Lit, i64)> = members
            .iter()
            .zip(candidates.keys())
            .map(|(lit, &vertex)| (lit.unwrap_or_else(|| self.engine.new_lit()), weights[vertex as usize]))
            .collect();
        // Taking a vertex in says far more than leaving it out.
        members.iter().for_each(|&(inside, _)| self.engine.prefer(inside));
        let mut links = Vec::new();
        for (at, (&vertex, &(inside, _))) in candidates.keys().zip(&members).enumerate() {
            if at > 0 {
                let can_lead_here = |(other, _, spent): (usize, _, &i64)| {
                    (spent + weights[vertex as usize] <= total).then_some(members[other].0)
                };
                let ways_in = board
                    .beside
                    .row(vertex as usize)
                    .iter()
                    .filter_map(|(to, _)| candidates.get_full(to).and_then(can_lead_here));
                self.engine.clause(&ways_in.chain([!inside]).collect::<super::booleans::Lits>());
            }
            board.memberships[vertex as usize].push((region, inside));
            self.engine.clause(&[
                !inside,
                if total == weights[vertex as usize] { Lit::TRUE } else { board.present[vertex as usize] },
            ]);
            for bound in
                totals[vertex as usize].into_iter().flat_map(|own| [own.at_least(total), own.at_most(total)])
            {
                self.engine.clause(&[!inside, bound]);
            }
            for &(to, link) in board.beside.row(vertex as usize) {
                let (joined, other) = (board.links[link as usize].0, candidates.get_index_of(&to));
                self.engine.clause(&[!inside, !joined, other.map_or(Lit::FALSE, |other| members[other].0)]);
                links.extend(other.filter(|&other| at < other).map(|other| {
                    (if board.follows[link as usize] { Lit::TRUE } else { joined }, [at as u32, other as u32])
                }));
            }
        }
        let weight =
            Sum { lits: members.iter().map(|&(lit, weight)| (weight, lit)).collect(), ..Sum::default() };
        self.require_sum(weight, (Some(total), Some(total)), &[]);
        if members.iter().any(|&(lit, _)| lit != Lit::TRUE) {
            let reach = Reach::new(&mut self.engine, members, &links, total);
            self.engine.post(reach);
        }
    }

    /// Where a link is there whenever its ends are, those ends cannot be in different regions.
    fn keep_apart(&mut self, board: &Board) {
        let links = || {
            board
                .links
                .iter()
                .zip(&board.follows)
                .filter(|(_, follows)| **follows)
                .map(|((_, ends), _)| ends.map(|end| end as usize))
        };
        if links().map(|[a, b]| board.memberships[a].len() * board.memberships[b].len()).sum::<usize>()
            > board.budget
        {
            return;
        }
        // A member is present, but for an anchor that is a region by itself.
        let absent = |vertex: usize, region: usize| {
            if board.anchors[region] == vertex { !board.present[vertex] } else { Lit::FALSE }
        };
        for [here, there] in links() {
            for &(region, inside) in &board.memberships[here] {
                for &(other, beside) in board.memberships[there].iter().filter(|&&(other, _)| other != region)
                {
                    let is_same =
                        board.memberships[board.anchors[other]].iter().find(|&&(at, _)| at == region);
                    let is_same = is_same.map_or(Lit::FALSE, |&(_, lit)| lit);
                    self.engine.clause(&[
                        !inside,
                        !beside,
                        absent(here, region),
                        absent(there, other),
                        is_same,
                    ]);
                }
            }
        }
    }

    fn settle_totals(&mut self, board: &Board, weights: &[i64], totals: Vec<Option<Int>>) {
        let mut region_weights = FxHashMap::<usize, i64>::default();
        let weighty = (0..weights.len()).filter(|&vertex| weights[vertex] > 0);
        if weighty
            .map(|vertex| {
                board.anchored[vertex]
                    .map(|region| *region_weights.entry(region).or_default() += weights[vertex])
            })
            .all(|anchored| anchored.is_some())
        {
            for (memberships, total) in board.memberships.iter().zip(totals) {
                let Some(total) = total else { continue };
                let lits = memberships
                    .iter()
                    .filter_map(|(region, lit)| Some((*region_weights.get(region)?, *lit)))
                    .collect();
                self.require_sum(Sum { lits, ..Sum::of([(-1, total)]) }, (Some(0), Some(0)), &[]);
            }
        } else {
            self.settings.bounds_last = true;
            self.engine.post(Regions::new(weights.to_vec(), totals, board.links.clone()));
        }
    }
}
