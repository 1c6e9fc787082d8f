//! A few variables that describe one thing, as a corner and two sides do a rectangle of a given area.
//!
//! They become one variable, with a value for each way to meet the constraints that tie them.

use smallvec::SmallVec;

use super::Rewriting;
use super::listing::{MOST_VARIABLES, Row, bounds_within, solutions};
use crate::lower::forms::bare;
use crate::lower::{Memo, clued_domains};
use crate::model::{Intervals, Op, Term, Terms};

/// A constraint on more variables than this, or of more terms, ties nothing.
const LARGEST_TIE: usize = 4;
const LONGEST_TIE: usize = 200;
/// Fewer variables than this are served as well by a table.
const FEWEST_MEMBERS: usize = 3;
/// With fewer things than this, listing their values would be the search itself.
const FEWEST_JOINTS: usize = 3;
const MOST_VALUES: usize = 1024;

pub type Members = SmallVec<[Term; MOST_VARIABLES]>;

pub struct Joint {
    pub members: Members,
    pub rows: Vec<Row>,
}

impl Joint {
    /// The value in each row of a small term over the members.
    pub fn values(&self, terms: &Terms, term: Term) -> impl Iterator<Item = i64> {
        self.rows.iter().map(move |row| bounds_within(terms, term, &self.members, &row.map(|at| (at, at))).0)
    }
}

/// A small term.
pub struct Tie {
    term: Term,
    pub variables: Members,
    /// Whether bounds say all that there is to say about it.
    is_linear: bool,
}

impl Tie {
    pub fn new(terms: &Terms, term: Term) -> Option<Self> {
        Self::of_at_most(LARGEST_TIE, terms, term)
    }

    pub fn of_at_most(most: usize, terms: &Terms, term: Term) -> Option<Self> {
        let (mut tie, mut room) = (Self { term, variables: Members::new(), is_linear: true }, LONGEST_TIE);
        tie.read(terms, term, most, &mut room).map(|()| tie)
    }

    fn read(&mut self, terms: &Terms, term: Term, most: usize, room: &mut usize) -> Option<()> {
        *room = room.checked_sub(1)?;
        match terms.op(term) {
            Op::Variable if !self.variables.contains(&term) => {
                (self.variables.len() < most).then(|| self.variables.push(term))?
            }
            Op::Variable | Op::Constant | Op::Not | Op::In | Op::Equal | Op::AtMost | Op::Linear => {}
            Op::Regions | Op::Plugin => return None,
            _ => self.is_linear = false,
        }
        terms.arguments(term).iter().try_for_each(|&argument| self.read(terms, argument, most, room))
    }
}

/// Sets of variables that grow by merging, until they are too large.
struct Clusters {
    homes: Memo<usize>,
    /// `None` for one that grew too large.
    members: Vec<Option<Members>>,
}

impl Clusters {
    fn merge(&mut self, variables: &[Term]) {
        let (home, mut all, mut is_spoilt) = (self.members.len(), Members::new(), false);
        for &variable in variables {
            match self.homes.get(variable).map(|&old| &mut self.members[old]) {
                None => all.push(variable),
                Some(None) => is_spoilt = true,
                Some(Some(members)) => all.append(members),
            }
        }
        all.iter().for_each(|&member| self.homes.insert(member, home));
        self.members.push((!is_spoilt && all.len() <= MOST_VARIABLES).then_some(all));
    }

    fn is_open(&self, variable: Term) -> bool {
        self.homes.get(variable).is_some_and(|&home| self.members[home].is_some())
    }
}

impl Rewriting<'_> {
    pub(super) fn merge_joints(&mut self) {
        let Some(mut joints) = self.find_joints().filter(|joints| joints.len() >= FEWEST_JOINTS) else {
            return;
        };
        let boxes = self.take_boxes(&mut joints);
        if joints.iter().any(|joint| joint.rows.is_empty()) {
            return self.rules.constraints = vec![Term::FALSE];
        }
        if boxes.is_none()
            && (joints.iter().any(|joint| joint.rows.len() > MOST_VALUES) || !self.are_only_tested(&joints))
        {
            return;
        }
        let mut heirs = Vec::new();
        for Joint { members, rows } in &joints {
            let heir = self.new_variable(&Intervals::range(0, rows.len() as i64 - 1));
            for (at, &member) in members.iter().enumerate() {
                self.substitution.tabulate(
                    self.terms,
                    member,
                    heir,
                    rows.iter().map(|row| row[at]).collect(),
                );
                self.heirs.insert(member, heir);
            }
            heirs.push(heir);
        }
        boxes.into_iter().for_each(|boxes| self.cover_cells(&boxes, &heirs));
    }

    /// Whether all else only asks yes or no of one joint at a time. Arithmetic across them needs their bounds.
    fn are_only_tested(&self, joints: &[Joint]) -> bool {
        let terms = &*self.terms;
        let mut owners = Memo::new(terms.count());
        for (number, joint) in joints.iter().enumerate() {
            joint.members.iter().for_each(|&member| owners.insert(member, number));
        }
        let objective = self.rules.objective.map(|objective| objective.term);
        for term in terms.under(self.rules.constraints.iter().copied().chain(objective)) {
            let mut arguments =
                terms.arguments(term).iter().filter(|&&argument| terms.value(argument).is_none());
            let owner = arguments
                .clone()
                .map(|&argument| owners.get(argument).copied())
                .reduce(|a, b| a.filter(|_| a == b));
            if let Some(owner) = owner.flatten() {
                owners.insert(term, owner);
            } else if arguments.any(|&argument| owners.contains(argument) && !terms.is_boolean(argument)) {
                return false;
            }
        }
        true
    }

    /// The clusters of variables, each with its ties.
    fn clusters(&self) -> Option<Vec<(Members, Vec<Tie>)>> {
        let terms = &*self.terms;
        let is_free = |variable: &Term| !terms.is_boolean(*variable) && !self.distinct.contains(*variable);
        self.rules.integers().filter(is_free).nth(FEWEST_JOINTS * FEWEST_MEMBERS - 1)?;
        let compares_numbers = |constraint: &Term| {
            let (term, truth) = bare(terms, (*constraint, true));
            (matches!(terms.op(term), Op::AtMost | Op::In) || (truth && terms.op(term) == Op::Equal))
                && terms.arguments(term).iter().any(|&side| !terms.is_boolean(side))
        };
        let tie = |&constraint: &Term| Tie::new(terms, constraint).filter(|tie| tie.variables.len() > 1);
        let constraints = || self.rules.constraints.iter().take_while(|_| !self.stop.requested());
        let mut ties: Vec<Tie> =
            constraints().filter(|&term| compares_numbers(term)).filter_map(tie).collect();
        let mut clusters = Clusters { homes: Memo::new(terms.count()), members: Vec::new() };
        ties.iter().for_each(|tie| clusters.merge(&tie.variables));
        clusters.members.iter().flatten().filter(|members| !members.is_empty()).nth(FEWEST_JOINTS - 1)?;
        // A choice between cases may join clusters that are still all linear, but it starts none.
        if ties.iter().all(|tie| tie.is_linear) {
            for tie in constraints().filter(|&term| !compares_numbers(term)).filter_map(tie) {
                if tie.variables.iter().all(|&variable| clusters.is_open(variable)) {
                    clusters.merge(&tie.variables);
                    ties.push(tie);
                }
            }
        }
        let mut found: Vec<_> =
            clusters.members.into_iter().map(|members| (members.unwrap_or_default(), Vec::new())).collect();
        for tie in ties {
            found[*clusters.homes.get(tie.variables[0])?].1.push(tie);
        }
        let mut helpers = Memo::new(terms.count());
        self.rules
            .integers()
            .zip(&self.rules.variables)
            .for_each(|(term, it)| helpers.insert(term, it.helper));
        found.retain(|(members, ties)| {
            members.len() >= FEWEST_MEMBERS
                && ties.iter().any(|tie| !tie.is_linear)
                && members.iter().all(|&member| {
                    !self.distinct.contains(member)
                        && helpers.contains(member)
                        && helpers.get(member) == helpers.get(members[0])
                })
        });
        Some(found)
    }

    fn find_joints(&self) -> Option<Vec<Joint>> {
        let (terms, clusters) = (&*self.terms, self.clusters().filter(|found| found.len() >= FEWEST_JOINTS)?);
        let is_clue = |constraint: &Term| terms.op(bare(terms, (*constraint, true)).0) == Op::In;
        let clued = clued_domains(terms, self.rules.constraints.iter().copied().filter(is_clue));
        let joint = |(members, mut ties): (Members, Vec<Tie>)| {
            let domain = |member: &Term| clued.get(member).cloned().unwrap_or_else(|| terms.set(*member));
            let domains: Vec<Intervals> = members.iter().map(domain).collect();
            // What is not linear tends to leave the fewest values.
            ties.sort_by_key(|tie| tie.is_linear);
            let scope = |tie: &Tie| {
                members.iter().rev().fold(0, |bits, it| bits << 1 | u64::from(tie.variables.contains(it)))
            };
            let ties: Vec<(Term, u64)> = ties.iter().map(|tie| (tie.term, scope(tie))).collect();
            let rows = solutions(terms, &members, &domains, &ties).filter(|_| !self.stop.requested())?;
            Some(Joint { members, rows })
        };
        clusters.into_iter().map(joint).collect()
    }
}
