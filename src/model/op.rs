//! The operations that terms are made with.

/// Each has term arguments and constant data. `meaning.rs` says what it computes from them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// Data: the value.
    Constant,
    /// Data: the ends of its domain's intervals.
    Variable,
    Not,
    And,
    Or,
    /// Data: the ends of the set's intervals.
    In,
    Equal,
    AtMost,
    /// Data: a constant, then a factor for each argument.
    Linear,
    Multiply,
    /// 0 for a divisor of 0.
    Divide,
    /// 0 for a divisor of 0.
    Remainder,
    /// 0 for a negative exponent.
    Power,
    Abs,
    Min,
    Max,
    /// Arguments: a position from 0, then the items.
    Element,
    /// Argument: a position from 0. Data: the items.
    Lookup,
    /// Data: distinct rows. The position of the one that equals the arguments, or else the row count.
    Row,
    Distinct,
    /// Arguments: the values, then whether each is present.
    DistinctPresent,
    /// Arguments: the Booleans, then the lengths. Data: how many Booleans.
    Runs,
    /// Data: an [`Automaton`](super::sequence::Automaton).
    Accepts,
    /// Arguments: the starts, then the lengths.
    NoOverlap,
    /// Arguments: the starts, the lengths, the needs, then the capacity.
    Cumulative,
    /// Arguments: the vertices, then the links. Data: a [`Graph`](super::graph::Graph).
    Connected,
    /// Arguments: the links. Data: a graph, with each vertex's cell if it has one.
    Loop,
    /// Stands for all the region sums of a graph. Arguments: the links. Data: a graph with weights.
    Regions,
    /// Argument: a `Regions`. Data: a vertex.
    RegionSum,
    /// A user's constraint. Data: which one, then how many items each argument of the call has.
    Plugin,
}

impl Op {
    /// Whether its value is a truth, rather than a number that may happen to be 0 or 1.
    pub fn is_predicate(self) -> bool {
        use Op::*;
        matches!(
            self,
            Not | And
                | Or
                | In
                | Equal
                | AtMost
                | Distinct
                | DistinctPresent
                | Runs
                | Accepts
                | NoOverlap
                | Cumulative
                | Connected
                | Loop
                | Plugin
        )
    }
}
