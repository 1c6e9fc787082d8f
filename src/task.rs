//! What to ask of the solver, and what it reports.

use std::time::Duration;

use num_bigint::BigUint;

use crate::engine::{Cube, Engine, Lit};

/// A tree is cut into this many subtrees for each shard, so that large and small ones even out.
const CUBES_PER_SHARD: usize = 256;
const MOST_CUBES: usize = 1 << 18;

/// Which solutions are wanted. With an objective, only optimal ones count.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Task {
    /// Up to this many.
    First(u64),
    /// One, and a second if there is one.
    Unique,
    /// Every one.
    All,
    /// Only how many there are.
    Count,
}

/// One of several shares of some work.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shard {
    /// From 0.
    pub(crate) index: u64,
    pub(crate) count: u64,
}

impl Shard {
    /// Share `number` of `count`, if that is from 1 to `count`.
    pub fn new(number: u64, count: u64) -> Option<Self> {
        (1..=count).contains(&number).then(|| Self { index: number - 1, count })
    }

    /// Whether this share gets an item, numbered from 1, when items are dealt out in turn.
    pub fn owns(self, item: u64) -> bool {
        item.wrapping_sub(1) % self.count == self.index
    }

    /// Its subtrees of the search under `given`, the largest last.
    pub(crate) fn cubes(self, engine: &mut Engine, given: &[Lit]) -> Vec<Cube> {
        let cubes = engine.cubes(given, CUBES_PER_SHARD.saturating_mul(self.count as usize).min(MOST_CUBES));
        let numbered = cubes.into_iter().enumerate().rev();
        numbered.filter(|&(at, _)| self.owns(at as u64 + 1)).map(|(_, cube)| cube).collect()
    }
}

/// As `2/7`.
impl std::fmt::Display for Shard {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}/{}", self.index + 1, self.count)
    }
}

/// How a puzzle came out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    /// The search was stopped early.
    Unknown,
    /// There is no solution.
    Unsolvable,
    /// Under [`Task::Unique`], there is one solution.
    Unique,
    /// Under [`Task::Unique`], there are several.
    Multiple,
    /// The objective is proven the best.
    Optimal,
    /// There is a solution.
    Solved,
}

/// The result of one puzzle.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Summary {
    /// How it came out.
    pub status: Status,
    /// How many solutions were found, or `u128::MAX` if more: [`Self::exact_count`] has no limit.
    pub count: u128,
    /// The count, if `count` cannot hold it.
    pub(crate) large_count: Option<BigUint>,
    /// The share of the solutions that this is about, if not all. One without any is still solved.
    pub shard: Option<Shard>,
    /// Whether the search ran to its end, so that there are no more solutions.
    pub exhausted: bool,
    /// The best value found for the objective.
    pub objective: Option<i64>,
    /// What it took.
    pub stats: Stats,
}

impl Summary {
    /// How many solutions were found, however many they are.
    pub fn exact_count(&self) -> BigUint {
        self.large_count.clone().unwrap_or_else(|| self.count.into())
    }
}

/// The work spent on one puzzle.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Stats {
    /// Nodes of the search tree, less the root.
    pub nodes: u64,
    /// Dead ends.
    pub failures: u64,
    /// Reading the data, evaluating the model and lowering it.
    pub build_time: Duration,
    /// Searching.
    pub search_time: Duration,
}

/// How far a search has come.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Progress {
    /// Solutions found so far.
    pub count: u128,
    /// An estimate of the share of the search tree that is done, from 0 to 1.
    pub share: f64,
    /// The best value found so far for the objective.
    pub objective: Option<i64>,
}
