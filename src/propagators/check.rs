//! `result == formula(inputs)`, by nothing but the formula's plain meaning.
//!
//! It waits until the inputs are set. Looking ahead, it also acts while one is still open, and
//! tries each value of that one.

use super::View;
use crate::engine::{Int, Lit, Outcome, Propagator, State, Store, Subscriptions, bits, is_single};
use crate::model::{Formula, Intervals, Registers};

#[derive(Clone)]
pub enum Input {
    Lit(Lit),
    View(View),
    Int(Int),
}

impl Input {
    /// Some literal on its variable.
    pub fn about(&self) -> Lit {
        match self {
            Self::Lit(lit) => *lit,
            Self::View(view) => view.variable.is(0),
            Self::Int(int) => int.at_most(0),
        }
    }

    pub fn subscribe(&self, on: &mut Subscriptions) {
        match self {
            Self::Lit(lit) => [*lit, !*lit].into_iter().for_each(|lit| on.truth(lit)),
            Self::View(view) => on.variable(view.variable),
            Self::Int(int) => on.int(*int),
        }
    }

    #[inline]
    pub fn value(&self, store: &(impl State + ?Sized)) -> Option<i64> {
        match self {
            Self::Lit(lit) => store.truth(*lit).map(i64::from),
            Self::View(view) if view.variable.is_one_word() => Some(store.mask(view.variable, 0))
                .filter(|&mask| is_single(mask))
                .map(|mask| view.at(mask.trailing_zeros() as usize)),
            Self::View(view) => store.position(view.variable).map(|position| view.at(position)),
            Self::Int(int) => store.fixed(*int),
        }
    }

    pub fn words(&self) -> std::ops::Range<usize> {
        let first = self.about().index();
        match self {
            Self::View(view) => first..first + view.variable.word_count(),
            _ => first..first + 1 + usize::from(self.about().is_bound()),
        }
    }

    pub fn domain(&self, state: &(impl State + ?Sized)) -> Intervals {
        match self {
            Self::Lit(lit) => Intervals::range(state.holds(*lit).into(), (!state.refutes(*lit)).into()),
            Self::View(view) => state.positions(view.variable).map(|position| view.at(position)).collect(),
            Self::Int(int) => match int.as_small() {
                Some((word, base)) => bits(state.word(word as usize)).map(|bit| base + bit as i64).collect(),
                None => Intervals::range(state.low(*int), state.high(*int)),
            },
        }
    }

    /// Adds literals that keep it in a set that is not empty, as far as its words can say so.
    pub fn keep_within(&self, set: &Intervals, lits: &mut Vec<Lit>) {
        let Some((low, high)) = set.bounds() else { return };
        match self {
            Self::Lit(lit) => lits.extend((low == high).then_some(if low == 0 { !*lit } else { *lit })),
            Self::View(view) => {
                lits.extend((0..view.variable.word_count()).map(|word| {
                    view.variable.keeps(word, view.mask_where(word, |value| set.contains(value)))
                }))
            }
            Self::Int(int) => lits.extend([int.at_least(low), int.at_most(high)]),
        }
    }
}

#[derive(Clone)]
pub struct Check {
    formula: Formula,
    inputs: Vec<Input>,
    result: Int,
    looks_ahead: bool,
    values: Vec<i64>,
    registers: Registers,
}

impl Check {
    pub fn new(formula: Formula, inputs: Vec<Input>, result: Int, looks_ahead: bool) -> Self {
        Self {
            formula,
            values: vec![0; inputs.len()],
            inputs,
            result,
            looks_ahead,
            registers: Registers::default(),
        }
    }

    /// Removes the values of the one open input that the result does not allow.
    fn look_ahead(&mut self, store: &mut Store, open: usize) -> Outcome {
        let (low, high) = store.bounds(self.result);
        let mut fails = |value: i64| {
            self.values[open] = value;
            !(low..=high).contains(&self.formula.value(&self.values, &mut self.registers))
        };
        match &self.inputs[open] {
            Input::Lit(lit) => [(0, *lit), (1, !*lit)]
                .into_iter()
                .filter(|&(value, _)| fails(value))
                .try_for_each(|(_, other)| store.enforce(other, 0)),
            Input::View(view) => (0..view.variable.word_count()).try_for_each(|word| {
                let failing =
                    bits(store.mask(view.variable, word)).filter(|bit| fails(view.at(63 * word + bit)));
                store.enforce(view.variable.keeps(word, !failing.fold(0, |mask, bit| mask | 1 << bit)), 0)
            }),
            Input::Int(_) => Ok(()),
        }
    }
}

impl Propagator for Check {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.int(self.result);
        self.inputs.iter().for_each(|input| input.subscribe(on));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        let mut open = None;
        // Variables tend to be set in order, so the open ones are found soonest from the end.
        for (at, input) in self.inputs.iter().enumerate().rev() {
            match input.value(store) {
                Some(value) => self.values[at] = value,
                None if self.looks_ahead && open.is_none() => open = Some(at),
                None => return Ok(()),
            }
        }
        if let Some(open) = open {
            return self.look_ahead(store, open);
        }
        let value = self.formula.value(&self.values, &mut self.registers);
        store.enforce(self.result.at_least(value), 0)?;
        store.enforce(self.result.at_most(value), 0)
    }
}

#[test]
fn agrees_with_its_meaning() {
    use crate::model::Terms;
    crate::engine::harness::check(|case| {
        let mut terms = Terms::default();
        let leaves = [(); 3].map(|()| terms.variable(&Intervals::range(0, 3)));
        let sum = terms.linear(0, &[(2, leaves[0]), (1, leaves[1]), (-1, leaves[2])]).unwrap();
        let (lit, variable, int, result) = (case.lit(), case.variable(4), case.int(0, 3), case.int(0, 2));
        let inputs = vec![
            Input::Lit(lit),
            Input::View(View { variable, values: super::Values::From(0) }),
            Input::Int(int),
        ];
        let check =
            Check::new(Formula::new(&terms, sum, &leaves, &|_| None), inputs, result, case.random.bool());
        case.post(check, move |at| {
            2 * i64::from(at.holds(lit)) + at.position(variable).unwrap() as i64 - at.low(int)
                == at.low(result)
        })
    });
}
