//! Long searches, taken apart into independent parts, threads and shards.

use std::time::Duration;

use btsolve::{BigUint, Data, Options, Program, Prune, Shard, Solver, Status, Summary, Task};

const QUEENS: &str = "var q[1..10] in 1..10
    require distinct(q)
    require distinct(q[i] + i for i in 1..10)
    require distinct(q[i] - i for i in 1..10)";

fn summary(model: &str, task: Task, prune: Prune, set_up: impl FnOnce(&mut Solver)) -> Summary {
    let program = Program::parse("model.bt", model).unwrap();
    let mut solver = Solver::new(&program, Options { prune, ..Options::default() });
    set_up(&mut solver);
    let mut search = solver.next_puzzle(&mut Data::default(), task).unwrap().unwrap();
    while search.next_solution().unwrap().is_some() {}
    search.summary()
}

/// The count must be the same alone, on threads, and added up over shards.
fn assert_count(model: &str, expected: BigUint) {
    for prune in [Prune::Auto, Prune::Learn] {
        for (threads, shards) in [(1, 1), (3, 1), (1, 5), (2, 3)] {
            let share = |number| {
                let share = summary(model, Task::Count, prune, |solver| {
                    solver.use_threads(threads, Duration::ZERO);
                    Shard::new(number, shards)
                        .filter(|_| shards > 1)
                        .into_iter()
                        .for_each(|shard| solver.use_shard(shard));
                });
                assert!(share.exhausted);
                share.exact_count()
            };
            assert_eq!(
                (1..=shards).map(share).sum::<BigUint>(),
                expected,
                "{prune:?}, {threads}, {shards}: {model}"
            );
        }
    }
}

fn power(base: u32, exponent: u32) -> BigUint {
    BigUint::from(base).pow(exponent)
}

#[test]
fn one_tree_is_counted_once() {
    assert_count(QUEENS, 724u32.into());
    assert_count(
        &format!("{QUEENS} helper h[1..3] in 1..10 require all(h[i] != q[i] for i in 1..3)"),
        724u32.into(),
    );
}

#[test]
fn free_variables_multiply() {
    assert_count("var x[1..100] in 0..9", power(10, 100));
    assert_count("var x in 1..1000000000000 require x != 7", power(10, 12) - 1u32);
    assert_count(
        "var x[1..60] in 1..3 helper h[1..60] in 1..5 require all(x[i] != 2 for i in 1..60)",
        power(2, 60),
    );
}

#[test]
fn independent_parts_multiply() {
    let pairs = "var x[1..50] in 1..4 var y[1..50] in 1..4 for i in 1..50 { require x[i] < y[i] }";
    assert_count(pairs, power(6, 50));
    assert_count(&format!("{pairs} {QUEENS}"), power(6, 50) * 724u32);
    assert_count(&format!("{pairs} var z[1..4] in 1..3 require distinct(z)"), BigUint::ZERO);
    assert_count(&format!("{pairs} maximize y[1] - x[1] + x[2]"), power(6, 48));
    assert_count(
        "var x[1..40] in 1..4 helper y[1..40] in 1..4 for i in 1..40 { require x[i] < y[i] }",
        power(3, 40),
    );
}

#[test]
fn a_fixed_variable_ties_nothing() {
    let model =
        "var hub in 1..9 var x[1..70] in 1..9 require hub * hub == 16 for i in 1..70 { require x[i] < hub }";
    assert_count(model, power(3, 70));
}

#[test]
fn narrow_models_are_swept() {
    let chain = "var x[1..100] in 0..9 for (a, b) in steps(x) { require a != b }";
    assert_count(chain, power(9, 99) * 10u32);
    assert_count(&format!("{chain} {QUEENS}"), power(9, 99) * 7240u32);
    let binomial = |n: u32, k: u32| (1..=k).fold(BigUint::from(1u8), |ways, at| ways * (n + 1 - at) / at);
    assert_count("var x[1..150] in bool require count(x) == 60", binomial(150, 60));
    assert_count("var x[1..40] in 0..30 require sum(x) == 30", binomial(69, 30));
    assert_count(
        "var x[1..30] in 1..5 require max(x) == 4 and min(x) == 1",
        power(4, 30) + power(2, 30) - power(3, 30) * 2u32,
    );
    // The domino tilings of a chessboard, and the derangements of 12.
    let dominoes = "let board = cells(8, 8) var laid[links(board)] in bool
        for c in board { require count(laid[min(c, d), max(c, d)] for d in neighbors(board, c)) == 1 }";
    assert_count(dominoes, 12_988_816u32.into());
    assert_count(
        "var p[1..12] in 1..12 require distinct(p) for i in 1..12 { require p[i] != i }",
        176_214_841u32.into(),
    );
}

#[test]
fn walks_multiply_with_the_rest() {
    let walk = "let board = cells(2, 3) var w in walks(both_ways(links(board)), 2)";
    let listed = summary(walk, Task::All, Prune::Auto, |_| {}).count;
    assert!(listed > 1000);
    assert_count(walk, listed.into());
    assert_count(&format!("{walk} var x[1..50] in 1..7"), power(7, 50) * listed);
}

#[test]
fn rivals_agree_on_optima_and_verdicts() {
    let ruler = "var m[1..8] in 0..63 require m[1] == 0 for i in 1..7 { require m[i] < m[i + 1] }
        require distinct(m[j] - m[i] for i in 1..8 for j in i + 1..8) minimize m[8]";
    let pigeons = "var p[1..8, 1..7] in bool
        for i in 1..8 { require any(p[i, h] for h in 1..7) }
        for h in 1..7 { for i in 1..8 { for j in 1..i - 1 { require not p[i, h] or not p[j, h] } } }";
    for threads in 2..=4 {
        for prune in [Prune::Auto, Prune::Learn] {
            let race = |model: &str, task| {
                summary(model, task, prune, |solver| solver.use_threads(threads, Duration::ZERO))
            };
            let shortest = race(ruler, Task::First(1));
            assert_eq!((shortest.status, shortest.objective), (Status::Optimal, Some(34)));
            assert_eq!(race(ruler, Task::Count).count, 2);
            assert_eq!(race(pigeons, Task::First(1)).status, Status::Unsolvable);
            assert_eq!(race(QUEENS, Task::Unique).status, Status::Multiple);
            let unmirrored =
                format!("{ruler} require m[2] < m[8] - m[7]").replace("minimize m[8]", "require m[8] <= 34");
            assert_eq!(race(&unmirrored, Task::Unique).status, Status::Unique);
        }
    }
}
