//! Probing where a solution is known. It finds what the engine's own would, with far fewer trials.
//!
//! A value of the solution cannot fail. Nor can one that followed from a trial that did not fail.

use crate::Stop;
use crate::engine::{Engine, Lit, State, is_single};

pub struct Prober {
    /// The values that are not the solution's, in the order of their words.
    wrong: Vec<Lit>,
    /// By word: the values that are known not to fail as things stand.
    safe: Vec<u64>,
    /// By word: the values that were safe earlier in this pass, and wait for the next.
    put_off: Vec<u64>,
    stop: Stop,
}

impl Prober {
    pub fn new(engine: &Engine, solution: Option<&[u64]>, stop: &Stop) -> Self {
        let (mut wrong, none) = (engine.open_values(), vec![0; engine.words().len()]);
        wrong.retain(|&lit| solution.is_none_or(|words| words.refutes(lit)));
        Self { wrong, safe: none.clone(), put_off: none, stop: stop.clone() }
    }

    /// Adds what probing finds to the engine's last level, until the goal holds. Returns whether it does.
    pub fn reach(&mut self, engine: &mut Engine, goal: &[Lit]) -> bool {
        let open = |engine: &Engine| goal.iter().copied().find(|&lit| !engine.store().holds(lit));
        self.safe.fill(0);
        while let Some(lit) = open(engine) {
            let near = self.wrong.partition_point(|other| other.index() < lit.index());
            if !self.pass(engine, near, |engine| open(engine).is_none()) {
                return false;
            }
        }
        true
    }

    /// Adds what one pass finds.
    pub fn make_a_start(&mut self, engine: &mut Engine) {
        self.safe.fill(0);
        self.pass(engine, 0, |_| false);
    }

    /// Tries each value once, outwards from a place, until `is_enough`. Returns whether any failed.
    fn pass(&mut self, engine: &mut Engine, near: usize, is_enough: impl Fn(&Engine) -> bool) -> bool {
        let (depth, mut has_found) = (engine.depth(), false);
        self.put_off.copy_from_slice(&self.safe);
        // Variables that were declared together tend to lie together.
        let steps = 0..near.max(self.wrong.len() - near);
        let places = steps.flat_map(|step| [near + step, near.wrapping_sub(step + 1)]);
        for &lit in places.filter_map(|at| self.wrong.get(at)) {
            let is_put_off =
                lit.as_mask().is_some_and(|(word, value)| self.put_off[word as usize] & value != 0);
            if is_put_off || engine.store().refutes(lit) {
                continue;
            } else if self.stop.requested() {
                return false;
            }
            if engine.push([lit]).is_ok() {
                for (word, value) in engine.changed().map(|word| (word, engine.words()[word])) {
                    let value = if is_single(value) { value } else { 0 };
                    self.safe[word] |= value;
                    self.put_off[word] |= value;
                }
                engine.pop_to(depth);
            } else {
                has_found = true;
                self.safe.fill(0);
                if engine.add([!lit]).is_err() || is_enough(engine) {
                    return is_enough(engine);
                }
            }
        }
        has_found
    }
}
