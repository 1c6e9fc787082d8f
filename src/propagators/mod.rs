//! The propagators, one to a file. `engine/propagator.rs` says what one must do.

mod arithmetic;
mod check;
mod connected;
mod distinct_bounds;
mod distinct_wide;
mod element;
mod equal;
mod extreme;
mod hidden_singles;
mod linear;
mod lookup;
mod overlaps;
mod parity;
mod supports;
mod tuples;

pub use arithmetic::Arithmetic;
pub use check::{Check, Input};
pub use connected::Connected;
pub use distinct_bounds::DistinctBounds;
pub use distinct_wide::DistinctWide;
pub use element::Element;
pub use equal::Equal;
pub use extreme::Extreme;
pub use hidden_singles::HiddenSingles;
pub use linear::Linear;
pub use lookup::{Lookup, Values, View};
pub use overlaps::Overlaps;
pub use parity::Parity;
pub use supports::{SupportTable, Supports};
pub use tuples::{TupleTable, Tuples};
