//! Tests any propagator against nothing but its constraint's plain meaning.
//!
//! On random small domains, and under random decisions with backtracking, it checks that no
//! solution is pruned, that no wrong assignment survives, and that every explanation cites only
//! earlier facts and implies its conclusion.

use super::branching::Decision;
use super::history::{NEVER, Past};
use super::store::{Entry, Reason};
use super::{
    Builder, Domain, Engine, Enum, Int, Lit, Method, Propagator, Role, Settings, State, Step, Variable,
};

const CASES: u64 = 400;
const MOVES: usize = 40;

type Words = Vec<u64>;
type Meaning = Box<dyn Fn(&[u64]) -> bool>;

pub struct Case {
    pub random: fastrand::Rng,
    pub engine: Builder,
    domains: Vec<Domain>,
}

impl Case {
    /// A variable of this many positions, some of which may be missing.
    pub fn variable(&mut self, size: usize) -> Enum {
        let variable = self.engine.new_enum(size);
        if size > 2 && self.random.bool() {
            self.engine.require(!variable.is(self.random.usize(..size)));
        }
        self.domains.push(Domain::Values(variable));
        variable
    }

    /// A few positions, in one word or around the boundaries of several.
    pub fn variable_of_any_size(&mut self) -> Enum {
        if self.random.bool() {
            return self.variable(4);
        }
        let variable = self.variable(128);
        for position in (0..128).filter(|position| ![1, 62, 63, 64, 126].contains(position)) {
            self.engine.require(!variable.is(position));
        }
        variable
    }

    /// Kept as a mask or as bounds.
    pub fn int(&mut self, low: i64, high: i64) -> Int {
        if self.random.bool() {
            return Int::small(self.variable((high - low + 1) as usize).first, low);
        }
        let int = self.engine.new_bounds(low, high);
        self.domains.push(Domain::Bounds(int));
        int
    }

    /// Mostly a new Boolean; sometimes a constant, or a literal on an earlier variable.
    pub fn lit(&mut self) -> Lit {
        let earlier = self.domains.get(self.random.usize(..4 * self.domains.len() + 1)).copied();
        let lit = match earlier {
            Some(Domain::Values(variable)) => variable.is(self.random.usize(..variable.size as usize)),
            Some(Domain::Bounds(int)) => int.at_most(self.engine.low(int) + 1),
            None if self.random.u8(..12) == 0 => Lit::TRUE,
            None => self.variable(2).is(1),
        };
        if self.random.bool() { lit } else { !lit }
    }

    /// True half of the time.
    pub fn condition(&mut self) -> Lit {
        if self.random.bool() { Lit::TRUE } else { self.lit() }
    }

    pub fn post(
        &mut self,
        propagator: impl Propagator + 'static,
        meaning: impl Fn(&[u64]) -> bool + 'static,
    ) -> Meaning {
        self.engine.post(propagator);
        Box::new(meaning)
    }

    /// Every assignment of the variables, as words.
    fn assignments(&self, words: usize) -> Vec<Words> {
        let mut assignments = vec![(0..words).map(|word| self.engine.word(word)).collect::<Words>()];
        for &domain in &self.domains {
            let range = Variable { domain, role: Role::Primary, place: 0, is_ordered: false }.words();
            let values: Vec<Words> = match domain {
                Domain::Bounds(int) => (self.engine.low(int)..=self.engine.high(int))
                    .map(|value| vec![value as u64, -value as u64])
                    .collect(),
                Domain::Values(variable) => {
                    let or_elsewhere = |mask: u64| if mask == 0 { variable.elsewhere() } else { mask };
                    let words = |position| {
                        let selector = (!variable.is_one_word()).then(|| 1 << variable.place(position).0);
                        variable
                            .masks(|other| other == position)
                            .into_iter()
                            .map(or_elsewhere)
                            .chain(selector)
                            .collect()
                    };
                    self.engine.positions(variable).map(words).collect()
                }
            };
            let with = |words: &Words, value: &Words| {
                [&words[..range.start], value, &words[range.start + value.len()..]].concat()
            };
            assignments = assignments
                .iter()
                .flat_map(|words| values.iter().map(move |value| with(words, value)))
                .collect();
        }
        assignments
    }
}

/// `build` makes variables, and posts a propagator with its meaning.
pub fn check(build: impl Fn(&mut Case) -> Meaning) {
    let mut with_solutions = 0;
    for seed in 0..CASES {
        let mut case =
            Case { random: fastrand::Rng::with_seed(seed), engine: Builder::default(), domains: Vec::new() };
        let meaning = build(&mut case);
        let mut solutions = case.assignments(case.engine.word_count());
        solutions.retain(|words| meaning(words));
        with_solutions += u64::from(!solutions.is_empty());
        for &domain in &case.domains {
            case.engine.declare(
                match domain {
                    Domain::Values(variable) => variable.is(0),
                    Domain::Bounds(int) => int.at_most(0),
                },
                Role::Primary,
            );
        }
        let mut engine = case.engine.build(Settings::default());
        for method in [Method::Plain, Method::Learn] {
            engine.settings.method = method;
            assert_eq!(
                count(&mut engine, &meaning),
                solutions.len(),
                "solutions under {method:?}, seed {seed}"
            );
        }
        wander(&mut engine, &mut case.random, &solutions, seed);
    }
    assert!(with_solutions > CASES / 10, "too few cases have a solution to test anything");
}

fn count(engine: &mut Engine, meaning: &Meaning) -> usize {
    engine.start(&[], u64::MAX);
    let mut count = 0;
    loop {
        match engine.search() {
            Step::Solution => {
                assert!(meaning(&engine.store.words), "a wrong assignment survives");
                count += 1;
                engine.move_on();
            }
            Step::Pause => {}
            Step::Exhausted | Step::Stopped => return count,
        }
    }
}

/// Decides and backtracks at random, and checks every inference on the way.
fn wander(engine: &mut Engine, random: &mut fastrand::Rng, solutions: &[Words], seed: u64) {
    engine.start(&[], u64::MAX);
    if engine.exhausted {
        return;
    }
    engine.start_learning(super::learning::Temper::USUAL);
    for _ in 0..MOVES {
        let Some(lit) = random_decision(engine, random) else {
            engine.backtrack(random.usize(..engine.levels.len().max(1)));
            continue;
        };
        let start = engine.store.trail.len();
        engine.decide(Decision { lit, ways: 2, primary: true });
        // Several changes before one run, as when other propagators have been at work.
        if let Some(second) = random_decision(engine, random).filter(|_| random.bool()) {
            engine.store.assign(second, Reason::CHOICE).unwrap();
        }
        let outcome = engine.network.propagate(&mut engine.store, false);
        engine
            .history
            .catch_up(&engine.store, |level| engine.levels.get(level).map(|level| level.mark.trail));
        let entries = engine
            .store
            .trail
            .iter()
            .zip(0..)
            .skip(start)
            .map(|(&Entry { claim, reason, .. }, at)| ((claim, reason), at));
        for ((claim, reason), moment) in
            entries.chain(outcome.is_err().then_some((engine.store.conflict, NEVER)))
        {
            // Analysis may need less than the claim.
            let weaker = if claim.is_bound() {
                claim
            } else {
                Lit { payload: claim.payload | random.u64(..), ..claim }
            };
            let past = Past { store: &engine.store, history: &engine.history, moment };
            for lit in [claim, weaker].into_iter().filter(|&lit| reason != Reason::CHOICE && !past.holds(lit))
            {
                let mut facts = Vec::new();
                engine.network.explain(&past, (claim, reason), lit, &mut facts);
                assert!(
                    facts.iter().all(|&fact| past.holds(fact)),
                    "a reason cites a later fact, seed {seed}"
                );
                let breaks =
                    |words: &&Words| facts.iter().all(|&fact| words.holds(fact)) && !words.holds(lit);
                assert_eq!(
                    solutions.iter().find(breaks),
                    None,
                    "{facts:?} do not imply {lit:?}, seed {seed}"
                );
            }
        }
        if outcome.is_err() {
            engine.backtrack(random.usize(..engine.levels.len()));
        }
    }
}

fn random_decision(engine: &Engine, random: &mut fastrand::Rng) -> Option<Lit> {
    let store = &engine.store;
    let open: Vec<_> = engine
        .variables
        .iter()
        .filter(|variable| variable.role == Role::Primary && variable.size(store) > 1)
        .collect();
    let lit = match random.choice(open)?.domain {
        Domain::Values(variable) => {
            variable.is(random.choice(store.positions(variable).collect::<Vec<_>>())?)
        }
        Domain::Bounds(int) => int.at_most(random.i64(store.low(int)..store.high(int))),
    };
    Some(if random.bool() { lit } else { !lit }).filter(|&lit| store.truth(lit).is_none())
}
