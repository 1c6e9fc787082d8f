//! How all the puzzles of a run came out.

use std::fmt::{self, Display};

use btsolve::Status;

use super::exit::Exit;

const OUTCOMES: [(Status, &str, Exit); 6] = [
    (Status::Solved, "solved", Exit::Solved),
    (Status::Optimal, "solved to optimality", Exit::Solved),
    (Status::Unique, "with one solution", Exit::Solved),
    (Status::Multiple, "with more than one", Exit::Unsolved),
    (Status::Unsolvable, "with no solution", Exit::Unsolved),
    (Status::Unknown, "stopped early", Exit::Stopped),
];

/// The number of puzzles with each status.
#[derive(Default)]
pub struct Tally([u64; OUTCOMES.len()]);

impl Tally {
    pub fn add(&mut self, status: Status) {
        self.0[status as usize] += 1;
    }

    pub fn puzzles(&self) -> u64 {
        self.0.iter().sum()
    }

    fn outcomes(&self) -> impl Iterator<Item = (u64, &'static str, Exit)> {
        let counted = OUTCOMES.iter().map(|&(status, words, exit)| (self.0[status as usize], words, exit));
        counted.filter(|&(count, ..)| count > 0)
    }

    pub fn exit(&self) -> Exit {
        self.outcomes().map(|(.., exit)| exit).max().unwrap_or(Exit::Solved)
    }
}

impl Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let parts: Vec<_> = self.outcomes().map(|(count, words, _)| format!("{count} {words}")).collect();
        write!(f, "{} puzzles: {}", self.puzzles(), parts.join(", "))
    }
}
