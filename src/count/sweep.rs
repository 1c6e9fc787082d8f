//! Counts by sweeping over the variables in order, and merging the partial solutions that agree on all
//! that later rules can see. Chains, narrow grids and sums have few such states, however many solutions.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::limits::Stop;
use crate::lower::{Rules, conjuncts, restrictions};
use crate::model::{Intervals, Op, Term, Terms, Unknown, apply};

/// A sweep is not tried if it could have more states than this, though it seldom reaches most.
const MOST_POSSIBLE_STATES: f64 = 1e10;
/// The most numbers that the states of one step may hold, with each count taken as ten.
const MOST_WORDS: usize = 1 << 23;
/// Below this, no partial sum can overflow.
const LARGEST_SUMMAND: u64 = 1 << 36;

/// Each term has a register. That of a long sum or the like holds its running total.
enum Action {
    Set(Term, i64),
    /// Takes an argument into a running total, which must then lie in the range.
    Add {
        total: Term,
        argument: Term,
        factor: i64,
        range: (i64, i64),
    },
    /// The same for an operation that has no weights.
    Join {
        total: Term,
        argument: Term,
    },
    /// Notes a value of a required `distinct` as a bit, counted from `lowest`.
    Take {
        taken: Term,
        argument: Term,
        lowest: i64,
    },
    Compute(Term),
    Require(Term),
}

struct Step {
    variable: Term,
    values: Intervals,
    actions: Vec<Action>,
    /// The registers that later steps read, which are the state.
    kept: Vec<Term>,
}

pub struct Sweep<'t> {
    terms: &'t Terms,
    /// The first has no real variable, and works out all that is constant.
    steps: Vec<Step>,
    /// By term: the steps at which its register is first written, complete, and last read.
    spans: FxHashMap<Term, [usize; 3]>,
}

impl<'t> Sweep<'t> {
    /// `None` for helpers, walks and regions, and where too much would have to be remembered.
    pub fn plan(terms: &'t Terms, rules: &Rules) -> Option<Self> {
        let constraints = conjuncts(terms, &rules.constraints);
        let mut allowed = FxHashMap::<Term, Intervals>::default();
        for &constraint in &constraints {
            restrictions(terms, constraint, true, &mut |term, set| {
                allowed.entry(term).and_modify(|known| *known = known.intersection(&set)).or_insert(set);
                true
            });
        }
        let step = |variable, values| Step { variable, values, actions: Vec::new(), kept: Vec::new() };
        let mut this = Self {
            terms,
            steps: vec![step(Term::FALSE, Intervals::range(0, 0))],
            spans: FxHashMap::default(),
        };
        for variable in &rules.variables {
            let (Unknown::Integer(term), false) = (variable.unknown, variable.helper) else { return None };
            let values =
                allowed.get(&term).map_or_else(|| terms.set(term), |set| set.intersection(&terms.set(term)));
            match values.ends() {
                &[only, same] if only == same => this.add(0, term, Action::Set(term, only)),
                _ => {
                    this.spans.insert(term, [this.steps.len(); 3]);
                    this.steps.push(step(term, values));
                }
            }
        }
        // A `distinct` that is also part of another rule needs its truth, and so is not split up.
        let under = terms.under(constraints.iter().copied());
        let inner: rustc_hash::FxHashSet<Term> =
            under.iter().flat_map(|&term| terms.arguments(term)).copied().collect();
        let required: rustc_hash::FxHashSet<Term> = constraints.into_iter().collect();
        let mut sizes = FxHashMap::default();
        for term in under {
            let is_alone = required.contains(&term) && !inner.contains(&term);
            let lowest = this.lowest_bit(term).filter(|_| is_alone);
            this.schedule(term, lowest, allowed.get(&term))?;
            match lowest {
                Some((_, width)) => drop(sizes.insert(term, f64::from(width).exp2())),
                None if required.contains(&term) => {
                    this.steps[this.spans[&term][1]].actions.push(Action::Require(term))
                }
                None => {}
            }
        }
        let size = |term: Term| {
            let (low, high) = allowed
                .get(&term)
                .and_then(Intervals::bounds)
                .filter(|_| terms.op(term) == Op::Variable)
                .unwrap_or(terms.bounds(term));
            sizes.get(&term).copied().unwrap_or(high.abs_diff(low) as f64 + 1.0)
        };
        let mut states = vec![1.0; this.steps.len()];
        for (&term, &[first, _, last]) in this.spans.iter().filter(|(_, span)| span[0] > 0) {
            for (step, states) in this.steps[first..last].iter_mut().zip(&mut states[first..last]) {
                *states *= size(term);
                (*states <= MOST_POSSIBLE_STATES).then(|| step.kept.push(term))?;
            }
        }
        Some(this)
    }

    /// Adds an action that writes a term's register.
    fn add(&mut self, step: usize, term: Term, action: Action) {
        self.steps[step].actions.push(action);
        let [_, complete, last] = self.spans.entry(term).or_insert([step; 3]);
        (*complete, *last) = (step, step);
    }

    /// The lowest value of a `distinct`, and how many there are, if they fit in a register.
    fn lowest_bit(&self, term: Term) -> Option<(i64, u32)> {
        let members = self.terms.arguments(term).iter().filter(|_| self.terms.op(term) == Op::Distinct);
        let (low, high) =
            members.map(|&member| self.terms.bounds(member)).reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?;
        (high.abs_diff(low) < 63).then(|| (low, high.abs_diff(low) as u32 + 1))
    }

    /// Has a term worked out as soon as can be. Its arguments must have been.
    fn schedule(
        &mut self,
        term: Term,
        lowest: Option<(i64, u32)>,
        allowed: Option<&Intervals>,
    ) -> Option<()> {
        let (terms, op) = (self.terms, self.terms.op(term));
        let mut arguments: Vec<(usize, Term, usize)> = terms
            .arguments(term)
            .iter()
            .enumerate()
            .map(|(at, argument)| (self.spans[argument][1], *argument, at))
            .collect();
        arguments.sort_unstable();
        let ready = arguments.last().map_or(0, |&(step, ..)| step);
        // A running total begins with its first open argument, so that it is in no state before.
        let begin = arguments.iter().map(|&(step, ..)| step).find(|&step| step > 0).unwrap_or(0);
        let start = match op {
            Op::Variable => return self.spans.contains_key(&term).then_some(()),
            Op::Regions | Op::RegionSum => return None,
            Op::Distinct if lowest.is_some() => 0,
            Op::Linear => terms.data(term)[0],
            Op::And | Op::Min => terms.bounds(term).1,
            Op::Or | Op::Max => terms.bounds(term).0,
            _ => {
                for (_, argument, _) in arguments {
                    self.spans.entry(argument).and_modify(|[.., last]| *last = ready.max(*last));
                }
                self.add(ready, term, Action::Compute(term));
                return Some(());
            }
        };
        let ranges = if op == Op::Linear { self.ranges(term, &arguments, allowed)? } else { Vec::new() };
        self.add(begin, term, Action::Set(term, start));
        for (rank, &(step, argument, at)) in arguments.iter().enumerate() {
            let action = match (op, lowest) {
                (Op::Linear, _) => Action::Add {
                    total: term,
                    argument,
                    factor: terms.data(term)[1 + at],
                    range: ranges[rank],
                },
                (_, Some((lowest, _))) => Action::Take { taken: term, argument, lowest },
                _ => Action::Join { total: term, argument },
            };
            self.add(step.max(begin), term, action);
        }
        Some(())
    }

    /// After each argument of a sum: the running totals from which it can still end up as allowed.
    fn ranges(
        &self,
        sum: Term,
        arguments: &[(usize, Term, usize)],
        allowed: Option<&Intervals>,
    ) -> Option<Vec<(i64, i64)>> {
        let is_small = |value: i64| value.unsigned_abs() < LARGEST_SUMMAND;
        let mut range = allowed.and_then(Intervals::bounds).unwrap_or(self.terms.bounds(sum));
        let mut ranges = Vec::new();
        for &(_, argument, at) in arguments.iter().rev() {
            ranges.push(range);
            let ((low, high), factor) = (self.terms.bounds(argument), self.terms.data(sum)[1 + at]);
            let (a, b) = (
                low.checked_mul(factor).filter(|&a| is_small(a))?,
                high.checked_mul(factor).filter(|&b| is_small(b))?,
            );
            range = (range.0.saturating_sub(a.max(b)), range.1.saturating_sub(a.min(b)));
        }
        ranges.reverse();
        is_small(self.terms.data(sum)[0]).then_some(ranges)
    }

    /// `None` after a stop, or if it takes more than `budget` actions or too much memory.
    pub fn count(&self, mut budget: u64, stop: &Stop) -> Option<BigUint> {
        let mut states = FxHashMap::from_iter([(Box::<[i64]>::default(), BigUint::from(1u8))]);
        let (mut registers, mut kept, mut scratch) = (vec![0; self.terms.count()], &[][..], Vec::new());
        for step in &self.steps {
            let cost = (step.actions.len() + kept.len() + step.kept.len() + 1) as u64;
            budget = budget
                .checked_sub(cost.checked_mul(step.values.size())?.checked_mul(states.len() as u64)?)?;
            let mut next = FxHashMap::<Box<[i64]>, BigUint>::default();
            for (state, count) in states {
                for value in step.values.values() {
                    (!stop.requested() && next.len() * (step.kept.len() + 10) < MOST_WORDS).then_some(())?;
                    kept.iter()
                        .zip(&state)
                        .for_each(|(term, &value): (&Term, _)| registers[term.index()] = value);
                    registers[step.variable.index()] = value;
                    if !step.actions.iter().all(|action| self.act(action, &mut registers, &mut scratch)) {
                        continue;
                    }
                    scratch.clear();
                    scratch.extend(step.kept.iter().map(|term| registers[term.index()]));
                    match next.get_mut(&scratch[..]) {
                        Some(total) => *total += &count,
                        None => drop(next.insert(scratch[..].into(), count.clone())),
                    }
                }
            }
            (states, kept) = (next, &step.kept);
        }
        Some(states.into_values().sum())
    }

    /// False if a rule is broken.
    #[inline]
    fn act(&self, action: &Action, registers: &mut [i64], values: &mut Vec<i64>) -> bool {
        let meaning = |term: Term, values: &[i64]| {
            apply(
                self.terms.op(term),
                self.terms.data(term),
                values,
                &mut Vec::new(),
                &self.terms.plugins.constraints,
            )
        };
        match *action {
            Action::Set(term, value) => registers[term.index()] = value,
            Action::Add { total, argument, factor, range: (low, high) } => {
                registers[total.index()] += factor * registers[argument.index()];
                return (low..=high).contains(&registers[total.index()]);
            }
            Action::Join { total, argument } => {
                registers[total.index()] =
                    meaning(total, &[registers[total.index()], registers[argument.index()]])
            }
            Action::Take { taken, argument, lowest } => {
                let bit = 1 << (registers[argument.index()] - lowest);
                registers[taken.index()] ^= bit;
                return registers[taken.index()] & bit != 0;
            }
            Action::Compute(term) => {
                values.clear();
                values.extend(self.terms.arguments(term).iter().map(|argument| registers[argument.index()]));
                registers[term.index()] = meaning(term, values);
            }
            Action::Require(term) => return registers[term.index()] != 0,
        }
        true
    }
}
