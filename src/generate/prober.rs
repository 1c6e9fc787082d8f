//! Probing where a solution is known. It finds what the engine's own would, with far fewer trials.
//!
//! A value of the solution cannot fail. Nor can one that followed from a trial that did not fail.

use crate::Stop;
use crate::engine::{Engine, Lit, State, is_single};

pub struct Prober {
    /// The values that are not the solution's.
    wrong: Vec<Lit>,
    /// By word: the values that need no trial in this pass.
    safe: Vec<u64>,
    stop: Stop,
}

impl Prober {
    pub fn new(engine: &Engine, solution: Option<&[u64]>, stop: &Stop) -> Self {
        let mut wrong = engine.open_values();
        wrong.retain(|&lit| solution.is_none_or(|words| words.refutes(lit)));
        Self { wrong, safe: vec![0; engine.words().len()], stop: stop.clone() }
    }

    /// Adds what probing finds to the engine's last level, until the goal holds. Returns whether it does.
    pub fn reach(&mut self, engine: &mut Engine, goal: &[Lit]) -> bool {
        let holds = |engine: &Engine| goal.iter().all(|&lit| engine.store().holds(lit));
        while !holds(engine) {
            if !self.pass(engine, holds) {
                return false;
            }
        }
        true
    }

    /// Tries each value once, or until `is_enough`. Returns whether any failed.
    pub fn pass(&mut self, engine: &mut Engine, is_enough: impl Fn(&Engine) -> bool) -> bool {
        let (depth, mut has_found) = (engine.depth(), false);
        self.safe.fill(0);
        for &lit in &self.wrong {
            let is_safe = lit.as_mask().is_some_and(|(word, value)| self.safe[word as usize] & value != 0);
            if is_safe || engine.store().refutes(lit) {
                continue;
            } else if self.stop.requested() {
                return false;
            }
            if engine.push([lit]).is_ok() {
                for word in engine.changed() {
                    let values = engine.words()[word];
                    self.safe[word] |= if is_single(values) { values } else { 0 };
                }
                engine.pop_to(depth);
            } else {
                has_found = true;
                if engine.add([!lit]).is_err() || is_enough(engine) {
                    return is_enough(engine);
                }
            }
        }
        has_found
    }
}
