//! Random models must have the same solutions however they are searched, and on constants.
//!
//! `BTSOLVE_SEEDS=1000..5000 cargo test --test differential` tries other seeds than the usual few.
//! A failure prints its seed and the model, less every rule that the failure does not need.

mod boards;
mod case;
#[path = "../common/mod.rs"]
mod common;
mod compare;
mod expression;
mod hard;
mod mixed;
mod rewrites;
mod shapes;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};

use case::Case;
use compare::{Verdict, compare};
use fastrand::Rng;

/// More failures than this are seldom different ones.
const MOST_FAILURES: usize = 3;

fn seeds(usual: u64) -> Range<u64> {
    let Ok(range) = std::env::var("BTSOLVE_SEEDS") else { return 0..usual };
    let ends = range.split_once("..").and_then(|(start, end)| Some(start.parse().ok()?..end.parse().ok()?));
    ends.expect("BTSOLVE_SEEDS is a range, such as 0..1000")
}

fn judge(case: &Case, seed: u64) -> Result<Verdict, String> {
    catch_unwind(AssertUnwindSafe(|| compare(case, seed))).unwrap_or_else(|_| Err("a panic".into()))
}

fn shrink(mut case: Case, mut symptom: String, seed: u64) -> String {
    while let Some((smaller, its_symptom)) =
        case.smaller().into_iter().find_map(|case| judge(&case, seed).err().map(|symptom| (case, symptom)))
    {
        (case, symptom) = (smaller, its_symptom);
    }
    format!("seed {seed}: {symptom}\n{}", case.model())
}

fn check(usual: u64, generate: fn(&mut Rng) -> Case) {
    let (mut failures, mut telling) = (Vec::new(), 0);
    for seed in seeds(usual) {
        let case = generate(&mut Rng::with_seed(seed));
        // Under `--nocapture` this tells which seed hangs.
        eprint!("{seed} ");
        match judge(&case, seed) {
            Ok(verdict) => telling += usize::from(verdict == Verdict::Solvable),
            Err(symptom) => failures.push(shrink(case, symptom, seed)),
        }
        if failures.len() == MOST_FAILURES {
            break;
        }
    }
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
    let tried = seeds(usual).count();
    assert!(telling >= tried / 4, "only {telling} of {tried} models had solutions to compare");
}

macro_rules! families {
    ($($module:ident::$family:ident $usual:literal,)*) => {$(
        #[test]
        fn $family() {
            check($usual, $module::$family);
        }
    )*};
}

families! {
    mixed::expressions 160,
    mixed::wide_domains 60,
    mixed::walks 60,
    shapes::permutations 30,
    shapes::latin_squares 20,
    shapes::cages 30,
    shapes::colorings 30,
    shapes::exact_covers 30,
    shapes::parities 30,
    boards::loops 16,
    boards::shadings 30,
    boards::islands 6,
    boards::patches 12,
    shapes::sequences 20,
    shapes::schedules 20,
    shapes::rulers 20,
    boards::routes 20,
    hard::formulas 10,
    hard::tallies 12,
    hard::long_loops 4,
    rewrites::records 40,
    rewrites::rectangles 16,
    rewrites::twins 16,
    rewrites::offsets 10,
    rewrites::pointers 30,
    rewrites::exclusions 16,
    rewrites::products 16,
    rewrites::knapsacks 16,
    rewrites::totals 8,
}
