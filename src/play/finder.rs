//! Finds the secrets that fit the replies so far: all of them, or else a sample and an estimate.
//!
//! A sample comes from random boxes, in each of which some variables are fixed. The boxes shrink or
//! grow until a fair share of them hold a secret, and the secrets per volume give the estimate.

use fastrand::Rng;

use crate::engine::{Lit, Step};
use crate::lower::{self, Cache, Options, Problem, Rules};
use crate::model::{Assignment, Intervals, Term, Terms};

/// More secrets, or questions, than this are sampled.
pub const MOST_LISTED: usize = 100_000;
/// The work allowed for a list, and again for a sample. A node is one unit.
const WORK: u64 = 300_000;
const FAILURE_WORK: u64 = 20;
const BOX_WORK: u64 = 40;
const SAMPLE_SIZE: usize = 2000;
/// The secrets of one box are much alike, so it gives only a few to the sample.
const SAMPLED_PER_BOX: usize = 4;
const COUNTED_PER_BOX: usize = 512;

/// The values of the secret's variables.
pub type Numbers = Vec<i64>;

pub struct Finder<'t> {
    terms: &'t mut Terms,
    variables: Vec<Term>,
    problem: Problem,
    assignment: Assignment,
    /// Done since it was last reset.
    work: u64,
}

pub struct Listing {
    pub secrets: Vec<Numbers>,
    pub is_complete: bool,
}

impl<'t> Finder<'t> {
    pub fn new(terms: &'t mut Terms, variables: Vec<Term>, rules: Rules, options: &Options) -> Self {
        let problem = lower::lower(terms, rules, options, &mut Cache::default());
        Self { terms, variables, problem, assignment: Assignment::default(), work: 0 }
    }

    /// Up to `most` secrets, as far as the allowed work goes.
    pub fn list(&mut self, most: usize) -> Listing {
        self.work = 0;
        self.search(&[], most, WORK)
    }

    /// Up to `most` secrets, however long it takes.
    pub fn insist(&mut self, most: usize) -> Listing {
        self.search(&[], most, u64::MAX)
    }

    fn search(&mut self, given: &[Lit], most: usize, allowed: u64) -> Listing {
        let (before, mut secrets) = (self.work, Vec::new());
        self.problem.engine.start(given, most as u64);
        loop {
            let engine = &mut self.problem.engine;
            let step = engine.search();
            self.work = before + engine.nodes + FAILURE_WORK * engine.failures;
            if step == Step::Solution {
                self.problem.read_first(self.terms, &mut self.assignment);
                let value = |&variable: &Term| self.assignment.value(self.terms, variable);
                secrets.push(self.variables.iter().map(value).collect());
            }
            match step {
                Step::Solution if secrets.len() < most => self.problem.engine.move_on(),
                Step::Pause if self.work < allowed => {}
                _ => return Listing { secrets, is_complete: step == Step::Exhausted },
            }
        }
    }

    /// Some secrets, perhaps some twice, and if there are any, an estimate of how many there are in all.
    pub fn sample(&mut self, random: &mut Rng) -> (Vec<Numbers>, Option<f64>) {
        let mut ranges = self.ranges();
        let (mut sample, mut found, mut volume) = (Vec::new(), 0, 0.0);
        let whole: f64 = ranges.iter().map(|&(_, low, high)| width(low, high).log2()).sum();
        let mut halvings = whole;
        self.work = 0;
        while self.work < WORK && sample.len() < SAMPLE_SIZE && halvings > 0.0 {
            random.shuffle(&mut ranges);
            let (walls, share) = self.random_box(&ranges, (-halvings).exp2(), random);
            self.work += BOX_WORK;
            let Listing { secrets, is_complete } = self.search(&walls, COUNTED_PER_BOX, WORK);
            (found, volume) = (found + secrets.len(), volume + share);
            halvings = whole.min(match secrets.len() {
                0 if found == 0 => halvings - (whole / 200.0).max(0.1),
                0 => halvings - 0.1,
                _ if is_complete => halvings + 0.2,
                _ => halvings + 1.0,
            });
            sample.extend(random.choose_multiple(secrets, SAMPLED_PER_BOX));
        }
        (sample, (found > 0).then(|| found as f64 / volume))
    }

    /// Each variable with the bounds that hold before any search.
    fn ranges(&mut self) -> Vec<(Term, i64, i64)> {
        self.problem.engine.start(&[], 1);
        let variables = self.variables.clone();
        let range = |variable| {
            let (low, high) = self.terms.bounds(variable);
            let low = first_where(low, high, |end| self.may_be(variable, low, end));
            (variable, low, -first_where(-high, -low, |start| self.may_be(variable, -start, high)))
        };
        variables.into_iter().map(range).collect()
    }

    fn may_be(&mut self, variable: Term, low: i64, high: i64) -> bool {
        let walls = self.walls(variable, low, high).unwrap_or_default();
        !walls.into_iter().any(|wall| self.problem.engine.rules_out(wall))
    }

    /// The literals that keep a variable within a range, if the engine has them.
    fn walls(&mut self, variable: Term, low: i64, high: i64) -> Option<Vec<Lit>> {
        let (within, mut walls) = (self.terms.within(variable, &Intervals::range(low, high)), Vec::new());
        self.problem.as_clues(self.terms, within, &mut walls).then_some(walls)
    }

    /// Halves one range after another towards a random point, until at most `most` of the volume is left.
    fn random_box(&mut self, ranges: &[(Term, i64, i64)], most: f64, random: &mut Rng) -> (Vec<Lit>, f64) {
        let (mut walls, mut share) = (Vec::new(), 1.0);
        for &(variable, mut low, mut high) in ranges {
            let (point, before) = (random.i64(low..=high), width(low, high));
            while low < high && share * width(low, high) / before > most {
                let middle = lower_middle(low, high);
                if point <= middle { high = middle } else { low = middle + 1 }
            }
            if width(low, high) < before
                && let Some(more) = self.walls(variable, low, high)
            {
                walls.extend(more);
                share *= width(low, high) / before;
            }
        }
        (walls, share)
    }
}

fn width(low: i64, high: i64) -> f64 {
    high.abs_diff(low) as f64 + 1.0
}

fn lower_middle(low: i64, high: i64) -> i64 {
    low + (high.abs_diff(low) / 2) as i64
}

/// The first number of a range from which `holds` is true, or else its last.
fn first_where(mut low: i64, mut high: i64, mut holds: impl FnMut(i64) -> bool) -> i64 {
    while low < high {
        let middle = lower_middle(low, high);
        if holds(middle) { high = middle } else { low = middle + 1 }
    }
    low
}
