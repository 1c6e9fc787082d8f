//! Joint variables that are rectangles, no two of which may overlap.
//!
//! "One ends before the other starts, on some axis", for each two, becomes "each cell is covered at
//! most once". If the areas leave no room to spare, each is covered exactly once.

use super::Rewriting;
use super::joints::{Joint, Tie};
use crate::lower::Memo;
use crate::lower::forms::alternatives;
use crate::model::{Intervals, Op, Term, Terms};

const MOST_CELLS: i64 = 1 << 20;
/// The most cells in all the places of all the rectangles.
const MOST_COVERED: i64 = 1 << 24;
/// How often the places that overlap what another rectangle is sure to cover are dropped.
const ROUNDS: usize = 3;

/// On each axis, where a rectangle starts and where the next may.
type Place = [[i64; 2]; 2];

pub struct Boxes {
    /// By joint, and by its row.
    places: Vec<Vec<Place>>,
    frame: Place,
}

fn area(place: &Place) -> i64 {
    place.iter().map(|[start, end]| end.saturating_sub(*start).max(0)).fold(1, i64::saturating_mul)
}

/// The numbers of a place's cells within a frame.
fn cells([rows, columns]: Place, [top, left]: Place) -> impl Iterator<Item = usize> {
    (rows[0]..rows[1]).flat_map(move |row| {
        (columns[0]..columns[1])
            .map(move |column| ((row - top[0]) * (left[1] - left[0]) + column - left[0]) as usize)
    })
}

/// The sides that the constraints compare. A joint has four: two ends, then two starts.
struct Sides {
    /// By term: the one joint that it is about.
    owners: Memo<Option<usize>>,
    /// Each with what is added to it.
    terms: Vec<Option<(Term, i64)>>,
    /// Sides that are compared share an axis, and so a root in this forest.
    parents: Vec<usize>,
}

impl Sides {
    fn owner(&mut self, terms: &Terms, term: Term) -> Option<usize> {
        if !self.owners.contains(term) {
            let owner = Tie::new(terms, term).and_then(|tie| {
                let owners = tie.variables.iter().map(|&variable| *self.owners.get(variable)?);
                owners.reduce(|a, b| a.filter(|_| a == b))?
            });
            self.owners.insert(term, owner);
        }
        *self.owners.get(term)?
    }

    fn number(&mut self, joint: usize, first: usize, side: (Term, i64)) -> Option<usize> {
        (4 * joint + first..4 * joint + first + 2).find(|&at| *self.terms[at].get_or_insert(side) == side)
    }

    fn root(&mut self, mut side: usize) -> usize {
        while self.parents[side] != side {
            self.parents[side] = self.parents[self.parents[side]];
            side = self.parents[side];
        }
        side
    }

    /// The two joints that a constraint keeps apart, if it compares each of their sides once.
    fn read(&mut self, terms: &Terms, constraint: Term) -> Option<[usize; 2]> {
        let mut compared = [([(Term::TRUE, 0); 2], [0; 2]); 4];
        for ((term, truth), (sides, owners)) in
            alternatives::<4>(terms, constraint)?.into_iter().zip(&mut compared)
        {
            let (Op::AtMost, &[a, b]) = (terms.op(term), terms.arguments(term)) else { return None };
            *sides = if truth { [(a, 0), (b, 0)] } else { [(b, 1), (a, 0)] };
            *owners = [self.owner(terms, sides[0].0)?, self.owner(terms, sides[1].0)?];
        }
        let ([a, b], mut seen, mut links) = (compared[0].1, 0u8, [[0; 2]; 4]);
        for (([end, start], owners), link) in compared.into_iter().zip(&mut links) {
            if a == b || (owners != [a, b] && owners != [b, a]) {
                return None;
            }
            *link = [self.number(owners[0], 0, end)?, self.number(owners[1], 2, start)?];
            link.iter().for_each(|side| seen |= 1 << (side % 4 + 4 * usize::from(side / 4 == a)));
        }
        for link in (seen == u8::MAX).then_some(links)? {
            let [one, other] = link.map(|side| self.root(side));
            self.parents[one] = other;
        }
        Some([a.min(b), a.max(b)])
    }

    fn places(&mut self, terms: &Terms, number: usize, joint: &Joint) -> Option<Vec<Place>> {
        let axes = Some([self.root(0), self.root(1)]).filter(|[a, b]| a != b)?;
        let mut places = vec![Place::default(); joint.rows.len()];
        for (axis, root) in axes.into_iter().enumerate() {
            for (which, first) in [4 * number + 2, 4 * number].into_iter().enumerate() {
                let side = (first..first + 2).find(|&side| self.root(side) == root)?;
                let (term, offset) = self.terms[side]?;
                for (place, value) in places.iter_mut().zip(joint.values(terms, term)) {
                    place[axis][which] = Some(value).filter(|value| value.abs() < 1 << 40)? + offset;
                }
            }
        }
        places.iter().all(|place| area(place) > 0).then_some(places)
    }
}

impl Rewriting<'_> {
    /// If all the joints are kept apart: takes out the constraints that say so, and drops hopeless rows.
    pub(super) fn take_boxes(&mut self, joints: &mut [Joint]) -> Option<Boxes> {
        let (terms, count) = (&*self.terms, joints.len());
        let pairs = Some(count * (count - 1) / 2).filter(|&pairs| pairs <= self.rules.constraints.len())?;
        let mut sides = Sides {
            owners: Memo::new(terms.count()),
            terms: vec![None; 4 * count],
            parents: (0..4 * count).collect(),
        };
        for (number, joint) in joints.iter().enumerate() {
            joint.members.iter().for_each(|&member| sides.owners.insert(member, Some(number)));
        }
        let (mut is_apart, mut others) = (vec![false; pairs], Vec::new());
        for &constraint in &self.rules.constraints {
            match (!self.stop.requested()).then(|| sides.read(terms, constraint))? {
                Some([a, b]) => is_apart[b * (b - 1) / 2 + a] = true,
                None => others.push(constraint),
            }
        }
        if is_apart.contains(&false) {
            return None;
        }
        let places: Vec<Vec<Place>> = joints
            .iter()
            .enumerate()
            .map(|(number, joint)| sides.places(terms, number, joint))
            .collect::<Option<_>>()?;
        let hull =
            |a: Place, b: Place| [0, 1].map(|axis| [a[axis][0].min(b[axis][0]), a[axis][1].max(b[axis][1])]);
        let frame =
            places.iter().flatten().copied().reduce(hull).filter(|frame| area(frame) <= MOST_CELLS)?;
        if places.iter().flatten().map(area).sum::<i64>() > MOST_COVERED {
            return None;
        }
        self.rules.constraints = others;
        let mut boxes = Boxes { places, frame };
        boxes.drop_overlaps(joints);
        Some(boxes)
    }

    /// `heirs` holds each joint's variable.
    pub(super) fn cover_cells(&mut self, Boxes { places, frame }: &Boxes, heirs: &[Term]) {
        let mut takers = vec![Vec::<(u32, u32)>::new(); area(frame) as usize];
        for (places, joint) in places.iter().zip(0..) {
            for (&place, row) in places.iter().zip(0..) {
                cells(place, *frame).for_each(|cell| takers[cell].push((joint, row)));
            }
        }
        takers.retain(|takers| !takers.is_empty());
        let needed: i64 = places.iter().filter_map(|places| places.iter().map(area).min()).sum();
        let times = Intervals::range((needed >= takers.len() as i64).into(), 1);
        self.rules.constraints.push((needed <= takers.len() as i64).into());
        takers.dedup();
        for takers in takers.iter().take_while(|_| !self.stop.requested()) {
            let covers = takers.chunk_by(|a, b| a.0 == b.0).map(|rows| {
                (
                    1,
                    self.terms.within(
                        heirs[rows[0].0 as usize],
                        &rows.iter().map(|&(_, row)| row.into()).collect(),
                    ),
                )
            });
            let covers: Vec<(i64, Term)> = covers.collect();
            let count = self.terms.linear(0, &covers).expect("a count is small");
            self.rules.constraints.push(self.terms.within(count, &times));
        }
    }
}

impl Boxes {
    fn drop_overlaps(&mut self, joints: &mut [Joint]) {
        let mut owners = vec![None; area(&self.frame) as usize];
        let common =
            |a: Place, b: Place| [0, 1].map(|axis| [a[axis][0].max(b[axis][0]), a[axis][1].min(b[axis][1])]);
        for _ in 0..ROUNDS {
            for (places, joint) in self.places.iter().zip(0u32..) {
                let sure = places.iter().copied().reduce(common).unwrap_or_default();
                cells(sure, self.frame).for_each(|cell| owners[cell] = Some(joint));
            }
            for ((places, Joint { rows, .. }), joint) in self.places.iter_mut().zip(&mut *joints).zip(0..) {
                let is_free = |place: Place| {
                    cells(place, self.frame).all(|cell| owners[cell].is_none_or(|owner| owner == joint))
                };
                (*places, *rows) = places
                    .iter()
                    .copied()
                    .zip(rows.iter().copied())
                    .filter(|&(place, _)| is_free(place))
                    .unzip();
            }
        }
    }
}
