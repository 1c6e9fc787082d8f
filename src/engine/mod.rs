//! The search engine: one store, one trail and one loop. It knows nothing of models or puzzles.

mod activity;
mod agenda;
mod analysis;
mod assumptions;
mod branching;
mod builder;
mod clauses;
mod cycles;
mod division;
#[cfg(test)]
pub mod harness;
mod history;
mod learning;
mod lit;
mod network;
mod probing;
mod propagator;
mod rivals;
mod search;
mod slots;
mod store;
mod strategy;
mod table;
mod trials;
pub mod watch;
mod weights;

pub use branching::{Choose, Order};
pub use builder::{Builder, Domain, Role, Variable};
pub use cycles::Difference;
pub use division::Cube;
pub use history::Past;
pub use lit::{ELSEWHERE, Enum, Int, Lit, State, bits, is_single};
pub use propagator::{Propagator, Subscriptions};
pub use rivals::Rivals;
pub use search::{Engine, Step};
pub use store::{Cell, Conflict, Outcome, Store};
pub use strategy::{Method, Outlook, Settings};
pub use table::Table;
