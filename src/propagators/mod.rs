//! The propagators, one to a file. `engine/propagator.rs` says what one must do.

mod arithmetic;
mod check;
mod circulation;
mod claims;
mod completion;
mod connected;
mod cover_search;
mod cumulative;
mod disjunctive;
mod distances;
mod distinct_bounds;
mod distinct_wide;
mod element;
mod equal;
mod exact_cover;
mod extreme;
mod hall_sets;
mod hidden_singles;
mod linear;
mod lookup;
mod loop_cuts;
mod overlaps;
mod packing;
mod parity;
mod precedes;
mod reach;
mod records;
mod regions;
mod relaxation;
mod route;
mod runs;
mod single_loop;
mod spectrum;
mod steps;
mod supports;
mod total;
mod tuples;
mod value_sets;

use crate::engine::{Lit, Table};
pub use arithmetic::Arithmetic;
pub use check::{Check, Input};
pub use circulation::{Circulation, Pipe};
pub use claims::Claims;
pub use completion::Completion;
pub use connected::Connected;
pub use cover_search::CoverSearch;
pub use cumulative::{Cumulative, Task};
pub use disjunctive::Disjunctive;
pub use distances::Distances;
pub use distinct_bounds::DistinctBounds;
pub use distinct_wide::DistinctWide;
pub use element::Element;
pub use equal::Equal;
pub use exact_cover::ExactCover;
pub use extreme::Extreme;
pub use hall_sets::HallSets;
pub use hidden_singles::HiddenSingles;
pub use linear::Linear;
pub use lookup::{Lookup, Values, View};
pub use overlaps::Overlaps;
pub use packing::Packing;
pub use parity::{Cost, Parity};
pub use precedes::Precedes;
pub use reach::Reach;
pub use records::Records;
pub use regions::Regions;
pub use relaxation::{Relaxation, Row};
pub use route::{Route, Stage};
pub use runs::{Run, Runs};
pub use single_loop::SingleLoop;
pub use steps::{Fact, Steps};
pub use supports::{SupportTable, Supports};
pub use total::Total;
pub use tuples::{TupleTable, Tuples};
pub use value_sets::ValueSets;

/// By vertex: each neighbor, and the link to it.
pub fn neighbors(vertices: usize, links: &[(Lit, [u32; 2])]) -> Table<(u32, u32)> {
    let ends = links
        .iter()
        .zip(0..)
        .flat_map(|(&(_, [a, b]), link)| [(a as usize, (b, link)), (b as usize, (a, link))]);
    Table::new(vertices, ends)
}
