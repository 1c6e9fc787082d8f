//! `result == a OP b` for a product, quotient, remainder or power, on bounds.
//!
//! The model's interval arithmetic bounds the result. Each end of an operand then moves in past
//! whatever stretch that arithmetic rules out, found by bisection: O(log width) for a run.

use crate::engine::{Int, Outcome, Propagator, State, Store, Subscriptions};
use crate::model::{Op, binary_bounds};

#[derive(Clone)]
pub struct Arithmetic {
    pub op: Op,
    pub operands: [Int; 2],
    pub result: Int,
}

impl Arithmetic {
    /// How many values, from one end of an operand, cannot give the result.
    fn hopeless(&self, store: &Store, side: usize, from_below: bool) -> u64 {
        let (mut ranges, wanted) =
            (self.operands.map(|operand| store.bounds(operand)), store.bounds(self.result));
        let (low, high) = ranges[side];
        let mut rules_out = |count: u64| {
            let reach = (count - 1) as i64;
            ranges[side] =
                if from_below { (low, low.wrapping_add(reach)) } else { (high.wrapping_sub(reach), high) };
            let (least, most) = binary_bounds(self.op, ranges[0], ranges[1]);
            least > wanted.1.into() || most < wanted.0.into()
        };
        let (mut proven, mut open) = (0, if rules_out(1) { high.abs_diff(low) } else { 0 });
        while proven < open {
            let middle = proven + (open - proven).div_ceil(2);
            if rules_out(middle) { proven = middle } else { open = middle - 1 }
        }
        proven
    }
}

impl Propagator for Arithmetic {
    fn subscribe(&self, on: &mut Subscriptions) {
        [self.operands[0], self.operands[1], self.result].into_iter().for_each(|int| on.int(int));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let (low, high) =
            binary_bounds(self.op, store.bounds(self.operands[0]), store.bounds(self.operands[1]));
        let narrowed = |bound: i128| bound.clamp((-i64::MAX).into(), i64::MAX.into()) as i64;
        store.enforce(self.result.at_least(narrowed(low)), 0)?;
        store.enforce(self.result.at_most(narrowed(high)), 0)?;
        for (side, &operand) in self.operands.iter().enumerate() {
            store.enforce(
                operand.at_least(store.low(operand).wrapping_add(self.hopeless(store, side, true) as i64)),
                0,
            )?;
            store.enforce(
                operand.at_most(store.high(operand).wrapping_sub(self.hopeless(store, side, false) as i64)),
                0,
            )?;
        }
        Ok(())
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let op = [Op::Multiply, Op::Divide, Op::Remainder, Op::Power][case.random.usize(..4)];
        let (operands, result) = ([case.int(-4, 4), case.int(-3, 3)], case.int(-8, 8));
        case.post(Arithmetic { op, operands, result }, move |at| {
            crate::model::binary(op, at.low(operands[0]), at.low(operands[1])) == at.fixed(result)
        })
    });
}
