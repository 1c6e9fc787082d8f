//! What to ask of the solver, and what it reports.

use std::time::Duration;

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
    /// How many solutions were found.
    pub count: u128,
    /// Whether the search ran to its end, so that there are no more solutions.
    pub exhausted: bool,
    /// The best value found for the objective.
    pub objective: Option<i64>,
    /// What it took.
    pub stats: Stats,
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
