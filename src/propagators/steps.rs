//! A walk that grows a step at a time, as in a textbook, and looks no further ahead.
//!
//! The next position is a vertex that a move leads to and that has visits left, or the end. What the
//! rules ask about the walk is set once it is known, which for most is at the end. O(length) a run.

use super::Input;
use crate::engine::{Enum, Outcome, Propagator, State, Store, Subscriptions, Table};
use crate::model::Intervals;

/// Something that a rule may ask about a walk.
#[derive(Clone, Copy)]
pub enum Fact {
    /// The vertex at a position from 0.
    At(usize),
    Last,
    Visits(usize),
    Uses([usize; 2]),
}

#[derive(Clone)]
pub struct Steps {
    /// After the last vertex, each has the value `limits.len()`.
    pub positions: Vec<Enum>,
    /// By vertex: where its moves lead.
    pub exits: Table<usize>,
    /// By vertex: the most visits.
    pub limits: Vec<u32>,
    pub facts: Vec<(Fact, Input)>,
}

impl Propagator for Steps {
    fn subscribe(&self, on: &mut Subscriptions) {
        self.positions.iter().for_each(|&position| on.variable(position));
        self.facts.iter().for_each(|(_, input)| input.subscribe(on));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let end = self.limits.len();
        let (mut route, mut visits) = (Vec::<usize>::new(), vec![0; end]);
        let mut has_ended = true;
        for &position in &self.positions {
            let is_allowed = |next: usize| match route.last() {
                last if next == end => last.is_some(),
                last => {
                    visits[next] < self.limits[next]
                        && last.is_none_or(|&last| self.exits.row(last).contains(&next))
                }
            };
            let Some(next) = store.position(position).filter(|&next| is_allowed(next)) else {
                has_ended = false;
                let mut masks = position.masks(is_allowed).into_iter().enumerate();
                masks.try_for_each(|(word, mask)| store.enforce(position.keeps(word, mask), 0))?;
                break;
            };
            if next == end {
                break;
            }
            visits[next] += 1;
            route.push(next);
        }
        let mut lits = Vec::new();
        if has_ended {
            lits.extend(self.positions[route.len()..].iter().map(|position| position.is(end)));
        }
        for (fact, input) in &self.facts {
            let value = match *fact {
                Fact::At(at) if at < route.len() => route[at],
                _ if !has_ended => continue,
                Fact::At(_) => end,
                Fact::Last => route[route.len() - 1],
                Fact::Visits(vertex) => visits[vertex] as usize,
                Fact::Uses(ends) => route.windows(2).filter(|&step| step == ends).count(),
            };
            input.keep_within(&Intervals::range(value as i64, value as i64), &mut lits);
        }
        lits.into_iter().try_for_each(|lit| store.enforce(lit, 0))
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let positions = [(); 3].map(|()| case.variable(3));
        let moves: Vec<_> =
            [(0, 0), (0, 1), (1, 0), (1, 1)].into_iter().filter(|_| case.random.u8(..4) > 0).collect();
        let limits = vec![2, case.random.u32(..3)];
        let asked = [Fact::At(1), Fact::Last, Fact::Visits(0), Fact::Uses([0, 1])];
        let (which, int) = (case.random.usize(..asked.len()), case.int(0, 2));
        let steps = Steps {
            positions: positions.into(),
            exits: Table::new(2, moves.iter().copied()),
            limits: limits.clone(),
            facts: vec![(asked[which], Input::Int(int))],
        };
        case.post(steps, move |at| {
            let all = positions.map(|position| at.position(position).unwrap());
            let (route, rest) = all.split_at(all.iter().position(|&vertex| vertex == 2).unwrap_or(3));
            let visits = |vertex| route.iter().filter(|&&other| other == vertex).count();
            let uses = route.windows(2).filter(|step| step == &[0, 1]).count();
            route.last().is_some_and(|&last| [all[1], last, visits(0), uses][which] as i64 == at.low(int))
                && rest.iter().all(|&vertex| vertex == 2)
                && route.windows(2).all(|step| moves.contains(&(step[0], step[1])))
                && (0..2).all(|vertex| visits(vertex) <= limits[vertex] as usize)
        })
    });
}
