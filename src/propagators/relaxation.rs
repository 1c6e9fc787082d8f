//! Beside many sums over the values of the same variables: what a weighted total of them all implies.
//!
//! Whatever multiple of each sum is taken, the variables' best values must reach the total. A few
//! subgradient steps a run move the multiples towards ones at which they cannot, which approaches the
//! linear relaxation. It rests for ever longer while that finds nothing.

use smallvec::SmallVec;

use crate::engine::{
    Conflict, Int, Lit, Outcome, Propagator, State, Store, Subscriptions, Table, bits, is_single,
};

/// So that a short search never pays for it.
const FIRST_REST: u32 = 64;
const LONGEST_REST: u32 = 4096;
/// How many runs in a row may find nothing before it begins to rest.
const PATIENCE: u32 = 4;
const STEPS: usize = 3;
/// A step aims to overshoot a refutation by this much, and keeps this share of the step before.
const OVERSHOOT: f64 = 0.03;
const MOMENTUM: f64 = 0.5;
/// Far above any error of rounding, as weights and multiples are at most 1 in size.
const TOLERANCE: f64 = 1e-4;

/// `least <= sum(weight * lit) + factor * int <= most`. Each literal is on a mask, and each number below 2^20.
#[derive(Clone)]
pub struct Row {
    pub lits: Vec<(i64, Lit)>,
    pub int: (i64, Int),
    pub range: (i64, i64),
}

#[derive(Clone)]
pub struct Relaxation {
    words: Vec<u32>,
    rows: Vec<Row>,
    /// Made at the first run.
    matrix: Option<Matrix>,
    rest: u32,
    misses: u32,
}

#[derive(Clone)]
struct Matrix {
    /// By 64 times a word's place, plus a bit: the rows that count it, each with its scaled weight.
    columns: Table<(u32, f64)>,
    scores: Vec<f64>,
    /// By a word's place: its best score.
    best: Vec<f64>,
    lines: Vec<Line>,
}

#[derive(Clone, Default)]
struct Line {
    /// Brings the row's weights to at most 1.
    scale: f64,
    multiple: f64,
    /// What its literals must now add up to, scaled.
    range: (f64, f64),
    /// What they add up to at the best values.
    reached: f64,
    step: f64,
}

impl Relaxation {
    /// `words` are those of the literals, in order.
    pub fn new(words: Vec<u32>, rows: Vec<Row>) -> Self {
        Self { words, rows, matrix: None, rest: FIRST_REST, misses: 0 }
    }

    /// Returns whether it found anything.
    fn run(&mut self, store: &mut Store) -> Result<bool, Conflict> {
        let Self { words, rows, matrix, .. } = self;
        let matrix = matrix.get_or_insert_with(|| Matrix::new(words, rows));
        for (line, &Row { int: (factor, int), range: (least, most), .. }) in
            matrix.lines.iter_mut().zip(&*rows)
        {
            let [a, b] = [store.low(int), store.high(int)].map(|end| factor * end);
            line.range = ((least - a.max(b)) as f64 * line.scale, (most - a.min(b)) as f64 * line.scale);
        }
        let mut slack = matrix.slack(words, store);
        for step in 0..STEPS {
            if slack < 0.0 {
                break;
            }
            matrix.step(slack, if step == 0 { 0.0 } else { MOMENTUM });
            slack = matrix.slack(words, store);
        }
        let scoring = |place: usize, among: u64, least: f64| {
            let reaches = |&bit: &usize| matrix.scores[64 * place + bit] >= least;
            bits(among).filter(reaches).fold(0u64, |mask, bit| mask | 1 << bit)
        };
        let mut claims: SmallVec<[Lit; 16]> = SmallVec::from_iter((slack < 0.0).then_some(Lit::FALSE));
        for (place, &word) in words.iter().enumerate().filter(|_| slack >= 0.0) {
            let domain = store.word(word as usize);
            let lost = domain & !scoring(place, domain, matrix.best[place] - slack);
            claims.extend((lost != 0).then_some(Lit::among(word, !lost)));
        }
        let mut facts = Vec::new();
        if store.explaining() && !claims.is_empty() {
            for (place, &word) in words.iter().enumerate() {
                let is_better = |&bit: &usize| matrix.score(place, bit) > matrix.best[place];
                let better =
                    bits(!store.word(word as usize)).filter(is_better).fold(0, |mask, bit| mask | 1 << bit);
                facts.push(Lit::among(word, !better));
            }
            for (line, &Row { int: (factor, int), .. }) in matrix.lines.iter().zip(&*rows) {
                let is_capped = (line.multiple > 0.0) == (factor > 0);
                let bound =
                    if is_capped { int.at_most(store.high(int)) } else { int.at_least(store.low(int)) };
                facts.extend((line.multiple != 0.0).then_some(bound));
            }
        }
        store.infer_all(claims.iter().copied(), &facts).map(|()| !claims.is_empty())
    }
}

impl Matrix {
    fn new(words: &[u32], rows: &[Row]) -> Self {
        let (mut entries, mut lines) = (Vec::new(), Vec::new());
        for (row, at) in rows.iter().zip(0..) {
            let scale = 1.0 / row.lits.iter().map(|(weight, _)| weight.abs()).fold(1, i64::max) as f64;
            for (weight, (word, mask)) in
                row.lits.iter().filter_map(|&(weight, lit)| Some((weight, lit.as_mask()?)))
            {
                let place = words.partition_point(|&other| other < word);
                entries.extend(bits(mask).map(|bit| (64 * place + bit, (at, weight as f64 * scale))));
            }
            lines.push(Line { scale, ..Line::default() });
        }
        let columns = Table::new(64 * words.len(), entries.iter().copied());
        Self { columns, scores: vec![0.0; 64 * words.len()], best: vec![0.0; words.len()], lines }
    }

    #[inline]
    fn score(&self, place: usize, bit: usize) -> f64 {
        let column = self.columns.row(64 * place + bit).iter();
        column.fold(0.0, |score, &(row, weight)| score + weight * self.lines[row as usize].multiple)
    }

    /// By how much the best values pass the least that the weighted total can be.
    fn slack(&mut self, words: &[u32], store: &Store) -> f64 {
        let mut slack = TOLERANCE;
        for line in &mut self.lines {
            slack -= line.multiple * if line.multiple > 0.0 { line.range.0 } else { line.range.1 };
            line.reached = 0.0;
        }
        for (place, &word) in words.iter().enumerate() {
            let mut best = (f64::MIN, 0);
            for bit in bits(store.word(word as usize)) {
                let score = self.score(place, bit);
                self.scores[64 * place + bit] = score;
                best = if score > best.0 { (score, bit) } else { best };
            }
            (self.best[place], slack) = (best.0, slack + best.0);
            for &(row, weight) in self.columns.row(64 * place + best.1) {
                self.lines[row as usize].reached += weight;
            }
        }
        slack
    }

    /// Only the direction of the multiples matters, so they are kept at length 1.
    fn step(&mut self, slack: f64, momentum: f64) {
        let mut squares = TOLERANCE;
        for Line { multiple, range: (least, most), reached, step, .. } in &mut self.lines {
            let wanted = if *multiple == 0.0 {
                reached.min(*most).max(*least)
            } else if *multiple > 0.0 {
                *least
            } else {
                *most
            };
            *step = wanted - *reached + momentum * *step;
            squares += *step * *step;
        }
        let (length, mut new_squares) = ((slack + OVERSHOOT) / squares, f64::MIN_POSITIVE);
        for line in &mut self.lines {
            let moved = line.multiple + length * line.step;
            // The other bound of a range would apply beyond 0.
            line.multiple =
                if moved * line.multiple < 0.0 && line.range.0 < line.range.1 { 0.0 } else { moved };
            new_squares += line.multiple * line.multiple;
        }
        let shrink = new_squares.sqrt().recip();
        self.lines.iter_mut().for_each(|line| line.multiple *= shrink);
    }
}

impl Propagator for Relaxation {
    fn subscribe(&self, on: &mut Subscriptions) {
        on.costly();
        on.suggests();
        self.words.iter().for_each(|&word| on.change(Lit::among(word, 0)));
    }

    fn propagate(&mut self, store: &mut Store, _: &[u32]) -> Outcome {
        if self.rest > 0 {
            self.rest -= 1;
            return Ok(());
        }
        let found = self.run(store);
        self.misses = found.map_or(self.misses / 2, |has_pruned| self.misses + u32::from(!has_pruned));
        self.rest = self.misses.saturating_sub(PATIENCE).saturating_pow(2).min(LONGEST_REST);
        found.map(drop)
    }

    /// While it is at work on sums whose totals are known: the value that the most of them count.
    fn suggest(&self, store: &Store, _: u32) -> Option<(Lit, u32)> {
        let matrix = self.matrix.as_ref().filter(|_| self.rest == 0)?;
        self.rows.iter().all(|row| store.fixed(row.int.1).is_some()).then_some(())?;
        let domains =
            self.words.iter().enumerate().map(|(place, &word)| (place, word, store.word(word as usize)));
        let values = domains.filter(|&(.., domain)| !is_single(domain)).flat_map(|(place, word, domain)| {
            bits(domain)
                .map(move |bit| (matrix.columns.row(64 * place + bit).len(), domain.count_zeros(), word, bit))
        });
        values.max().map(|(.., word, bit)| (Lit::among(word, 1 << bit), 2))
    }
}

#[test]
fn agrees_with_its_meaning() {
    crate::engine::harness::check(|case| {
        let words: Vec<u32> = (0..4).map(|_| case.variable(4).first).collect();
        let total = case.int(0, 3);
        let mut rows = Vec::new();
        for factor in [0, 0, case.random.i64(-2..=2)] {
            let lit = |&word: &u32| (case.random.i64(-1..=3), Lit::among(word, case.random.u64(..16)));
            let (lits, least) = (words.iter().map(lit).collect::<Vec<_>>(), case.random.i64(0..4));
            let row = Row { lits, int: (factor, total), range: (least, least + case.random.i64(0..3)) };
            for (sign, bound) in [(1, row.range.1), (-1, row.range.0)] {
                let flipped = row.lits.iter().map(|&(weight, _)| (sign * weight).min(0)).sum::<i64>();
                let lits = row
                    .lits
                    .iter()
                    .map(|&(weight, lit)| (weight.abs(), if sign * weight < 0 { !lit } else { lit }));
                let ints = Vec::from_iter((factor != 0).then_some((sign * factor, total)));
                let bound = (sign * bound - flipped).into();
                let linear = super::Linear::new(&mut case.engine, lits.collect(), ints, bound, Lit::TRUE);
                case.engine.post(linear);
            }
            rows.push(row);
        }
        let mut eager = Relaxation::new(words, rows.clone());
        eager.rest = 0;
        let holds = move |at: &[u64]| {
            rows.iter().all(|Row { lits, int: (factor, int), range: (least, most) }| {
                let sum: i64 = lits.iter().filter(|&&(_, lit)| at.holds(lit)).map(|(weight, _)| weight).sum();
                (*least..=*most).contains(&(sum + factor * at.low(*int)))
            })
        };
        case.post(eager, holds)
    });
}
