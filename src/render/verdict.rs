//! How a puzzle came out, in words.

use std::fmt::{self, Display};

use crate::{Stats, Status, Summary};

/// The verdict, such as `the only solution`.
impl Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { status, count, exhausted, objective, .. } = *self;
        let kind = if objective.is_some() { "optimal solution" } else { "solution" };
        if let Some(shard) = self.shard {
            write!(f, "shard {shard}: ")?;
        }
        let exact = self.exact_count();
        match (status, count) {
            (Status::Unknown, _) if objective.is_some() => {
                f.write_str("stopped early; the best solution found so far")?;
            }
            (Status::Unknown, 0) => f.write_str("stopped early, with no solution found so far")?,
            (Status::Unknown, 1) => f.write_str("stopped early, with 1 solution found so far")?,
            (Status::Unknown, _) => write!(f, "stopped early, with {exact} solutions found so far")?,
            (Status::Unsolvable, _) => f.write_str("no solution")?,
            (Status::Unique, _) => write!(f, "the only {kind}")?,
            (Status::Multiple, _) => write!(f, "more than one {kind}")?,
            (_, 1) if exhausted => write!(f, "exactly 1 {kind}")?,
            (Status::Optimal, 1) => f.write_str("optimal")?,
            (_, 1) => f.write_str("solved")?,
            _ if exhausted => write!(f, "exactly {exact} {kind}s")?,
            _ => write!(f, "the first {exact} {kind}s")?,
        }
        objective.map_or(Ok(()), |objective| write!(f, " (objective {objective})"))
    }
}

impl Display for Stats {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { nodes, failures, build_time, search_time, .. } = self;
        write!(f, "nodes {nodes}, failures {failures}, build {build_time:.1?}, search {search_time:.1?}")
    }
}
