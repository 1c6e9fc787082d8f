//! The ways to put a walk's moves in order, given how often each is made: its Euler trails.

use crate::engine::Table;

#[derive(Clone)]
pub struct Trails {
    pub route: Vec<u32>,
    /// By vertex: where each move leads, and the move's number.
    exits: Table<(u32, u32)>,
    /// By move: how often it is still to be made.
    left: Vec<u32>,
    length: usize,
    /// For each step of the route, which exit it took.
    taken: Vec<usize>,
}

impl Trails {
    pub fn only(route: Vec<u32>) -> Self {
        Self {
            length: route.len(),
            route,
            exits: Table::new(0, [].into_iter()),
            left: Vec::new(),
            taken: Vec::new(),
        }
    }

    /// Starts at the first trail. There must be one.
    pub fn new(
        vertices: usize,
        first: u32,
        uses: impl Iterator<Item = ([u32; 2], u32)>,
        directed: bool,
    ) -> Self {
        let (moves, left): (Vec<[u32; 2]>, Vec<u32>) = uses.filter(|&(_, count)| count > 0).unzip();
        let exits = moves.iter().zip(0..).flat_map(|(&[from, to], number)| {
            [(from as usize, (to, number)), (to as usize, (from, number))].into_iter().take(if directed {
                1
            } else {
                2
            })
        });
        let length = 1 + left.iter().map(|&count| count as usize).sum::<usize>();
        let mut trails =
            Self { route: vec![first], exits: Table::new(vertices, exits), left, length, taken: Vec::new() };
        trails.complete();
        trails
    }

    /// Moves on to the next trail. After the last, goes back to the first and returns false.
    pub fn advance(&mut self) -> bool {
        let mut found = false;
        while !found && let Some(exit) = self.taken.pop() {
            self.route.pop();
            let (_, number) = self.exits.row(self.here())[exit];
            self.left[number as usize] += 1;
            found = self.step(exit + 1);
        }
        self.complete();
        found
    }

    fn here(&self) -> usize {
        self.route[self.route.len() - 1] as usize
    }

    fn complete(&mut self) {
        while self.route.len() < self.length && self.step(0) {}
    }

    /// Takes the first exit from `start` on that leaves all the other moves within reach.
    fn step(&mut self, start: usize) -> bool {
        let here = self.here();
        for (exit, &(to, number)) in self.exits.row(here).iter().enumerate().skip(start) {
            if self.left[number as usize] == 0 {
                continue;
            }
            self.left[number as usize] -= 1;
            let must_return = self.exits.row(here).iter().any(|&(_, number)| self.left[number as usize] > 0);
            if !must_return || self.reaches(to, here) {
                self.route.push(to);
                self.taken.push(exit);
                return true;
            }
            self.left[number as usize] += 1;
        }
        false
    }

    fn reaches(&self, from: u32, goal: usize) -> bool {
        let (mut seen, mut queue) =
            (rustc_hash::FxHashSet::default(), std::collections::VecDeque::from([from]));
        while let Some(vertex) = queue.pop_front() {
            if vertex as usize == goal {
                return true;
            }
            let exits = self.exits.row(vertex as usize).iter();
            queue.extend(
                exits
                    .filter(|&&(to, number)| self.left[number as usize] > 0 && seen.insert(to))
                    .map(|&(to, _)| to),
            );
        }
        false
    }
}
