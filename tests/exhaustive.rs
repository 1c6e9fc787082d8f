//! What `auto` adds to long searches must leave each optimum and each count as plain propagation finds it.

use std::time::Duration;

use btsolve::{BigUint, Data, Options, Program, Prune, Shard, Solver, Task};
use fastrand::Rng;

/// The objective, and how many solutions reach it.
fn outcome(model: &str, prune: Prune, threads: usize, shard: Option<Shard>) -> (Option<i64>, BigUint) {
    let program = Program::parse("model.bt", model).unwrap_or_else(|error| panic!("{error}: {model}"));
    let mut solver = Solver::new(&program, Options { prune, ..Options::default() });
    solver.use_threads(threads, Duration::ZERO);
    shard.into_iter().for_each(|shard| solver.use_shard(shard));
    let search = solver.next_puzzle(&mut Data::default(), Task::Count);
    let mut search = search.unwrap_or_else(|error| panic!("{error}: {model}")).unwrap();
    search.next_solution().unwrap();
    assert!(search.summary().exhausted);
    (search.summary().objective, search.summary().exact_count())
}

fn check(usual: u64, make: impl Fn(&mut Rng) -> String) {
    let cases = usual * std::env::var("BTSOLVE_EFFORT").map_or(1, |effort| effort.parse().unwrap());
    let mut solvable = 0;
    for seed in 0..cases {
        let model = make(&mut Rng::with_seed(seed));
        let expected = outcome(&model, Prune::Propagate, 1, None);
        assert_eq!(outcome(&model, Prune::Auto, 1 + seed as usize % 2 * 2, None), expected, "{model}");
        if seed % 4 == 0 {
            let shares = (1..=2).map(|number| outcome(&model, Prune::Auto, 1, Shard::new(number, 2)).1);
            assert_eq!(shares.sum::<BigUint>(), expected.1, "shards of {model}");
        }
        solvable += u64::from(expected.1 > BigUint::ZERO);
    }
    assert!(2 * solvable >= cases, "only {solvable} of {cases} models had solutions");
}

fn numbers(random: &mut Rng, count: usize, range: std::ops::Range<i64>) -> Vec<i64> {
    (0..count).map(|_| random.i64(range.clone())).collect()
}

fn matrix(random: &mut Rng, rows: usize, columns: usize, range: std::ops::Range<i64>) -> Vec<Vec<i64>> {
    (0..rows).map(|_| numbers(random, columns, range.clone())).collect()
}

fn goal(random: &mut Rng) -> &'static str {
    ["minimize", "maximize"][random.usize(..2)]
}

#[test]
fn objectives_over_parities() {
    check(40, |random| {
        let equations = random.usize(4..16);
        let (rows, weights) = (matrix(random, equations, 4, 1..19), numbers(random, 20, -3..6));
        format!(
            "var x[1..20] in bool var y in 0..2 let w = {weights:?}
            for row in {rows:?} {{ require count(x[i] for i in row) % 2 == row[1] % 2 }}
            require y > 0 or x[1]
            {} 7 + y + sum(w[i] for i in 1..20 if x[i])",
            goal(random)
        )
    });
}

#[test]
fn many_counts_of_the_same_variables() {
    check(20, |random| {
        let (secret, guesses) = (numbers(random, 15, 1..6), matrix(random, 16, 15, 1..6));
        format!(
            "var x[1..15] in 1..5 let secret = {secret:?}
            for g in {guesses:?} {{
                let hits = count(secret[i] == g[i] for i in 1..15)
                require count(x[i] == g[i] for i in 1..15) in hits - g[1] / 5..hits
            }}"
        )
    });
}

#[test]
fn assignments_with_capacities() {
    check(16, |random| {
        let (sizes, costs) = (matrix(random, 15, 4, 3..12), matrix(random, 15, 4, -3..9));
        format!(
            "var x[1..15] in 1..4 let size = {sizes:?} let cost = {costs:?}
            for b in 1..4 {{
                require sum(size[i][b] for i in 1..15 if x[i] == b) <= 22
                require count(x[i] == b for i in 1..15) >= 1
            }}
            {} sum(cost[i][x[i]] for i in 1..15)",
            goal(random)
        )
    });
}

#[test]
fn bins_that_cost_when_used() {
    check(12, |random| {
        let (sizes, prices) = (numbers(random, 9, 3..9), numbers(random, 6, 1..9));
        format!(
            "var x[1..9] in 1..6 var used[1..6] in bool let size = {sizes:?} let price = {prices:?}
            for b in 1..6 {{ require sum(size[i] for i in 1..9 if x[i] == b) <= (9 + b) * used[b] }}
            minimize sum(price[b] for b in 1..6 if used[b])"
        )
    });
}

#[test]
fn routes() {
    check(40, |random| {
        let (steps, costs) = (matrix(random, 8, 8, -5..15), numbers(random, 8, 0..9));
        let (length, values) = (random.usize(7..9), random.usize(7..9));
        let extra = ["t[1] == 1", "t[4] == 2", "t[2] < t[5]", "t[3] != 3"][random.usize(..4)];
        format!(
            "let n = {} var t[1..n] in 1..{values} var y in 1..3 let d = {steps:?} let c = {costs:?}
            require distinct(t) and {extra} and y != t[2]
            {} 3 + 2 * sum(d[t[i]][t[i % n + 1]] for i in 1..n - {}) - c[t[3]] + y",
            length.min(values),
            goal(random),
            random.u8(..2)
        )
    });
}

#[test]
fn rulers() {
    check(12, |random| {
        let (marks, start) = (random.usize(5..8), random.i64(-3..4));
        format!(
            "var m[1..{marks}] in {start}..{start} + {} for (a, b) in steps(m) {{ require a < b }}
            require distinct(b - a for (a, b) in pairs(m)) and m[1] < {start} + 2 and m[3] % 3 != 1 {}",
            5 * marks - random.usize(..6),
            ["", "minimize last(m)"][random.usize(..2)]
        )
    });
}

#[test]
fn tilings() {
    check(4, |random| {
        // The pieces are cut from the line, so they fit it in at least one way.
        let mut free: Vec<usize> = (0..36).collect();
        let mut piece = |_| {
            let cells = [1, 12, 12].map(|reach: usize| free.remove(random.usize(..reach.min(free.len()))));
            cells.map(|cell| cell - cells[0])
        };
        let pieces: Vec<[usize; 3]> = (0..12).map(&mut piece).collect();
        format!(
            "let pieces = {pieces:?} var x[1..12] in 1..36
            require distinct(x[i] + offset for i in 1..12 for offset in pieces[i])
            for i in 1..12 {{ require x[i] + max(pieces[i]) <= 36 }}"
        )
    });
}

#[test]
fn rules_about_pairs() {
    let rules = [
        "distinct(x)",
        "distinct([x[i] + i for i in 1..n] ++ [5])",
        "distinct([x[1], x[1] + 2, 2 * x[1] - 3, x[2] / 2, x[n]])",
        "all(abs(x[i] - x[i % n + 1]) <= 3 for i in 1..n)",
        "all(abs(x[i] - x[j]) != j - i for (i, j) in pairs(1..n))",
        "all((x[i] * x[j]) % 7 != 1 for (i, j) in pairs(1..n))",
        "x[2] < x[5] and x[3] % 3 != 0",
        "x[4] == 3",
        "x[6] == x[7] + 2",
    ];
    check(40, |random| {
        let chosen = rules.iter().filter(|_| random.u8(..4) == 0).map(|rule| format!("require {rule}\n"));
        let chosen: String = chosen.collect();
        let (count, low) = (random.i32(8..10), random.i32(-1..2));
        format!(
            "let n = {count} var x[1..n] in {low}..{low} + n - {}
            require all(x[i] != x[j] and x[i] + j != x[j] + i for (i, j) in pairs(1..n) if j - i < n - {})
            {chosen}",
            random.u8(..2),
            random.u8(..2)
        )
    });
}

/// The engine branches on one variable for each three here, which rules out no value of any one of them.
#[test]
fn pairs_that_the_engine_has_merged() {
    let model = "var a[1..4] in 1..30 var b[1..4] in 1..30 var c[1..4] in 1..30
        for i in 1..4 { require a[i] * b[i] in [6, 8, 12] and b[i] * c[i] in [4, 6, 12] }
        for i in 1..3 { require a[i] < 3 or c[i + 1] < 4 }";
    check(1, |_| model.into());
}

#[test]
fn symmetric_counts_with_helpers_and_objectives() {
    let queens = "var q[1..10] in 1..10 for s in -1..1 { require distinct(q[i] + s * i for i in 1..10) }";
    for rest in [
        "minimize abs(q[1] - q[10])",
        "maximize count(q[i] <= 5 for i in 1..5)",
        "helper h in 1..10 require q[h] == h or q[h] == 11 - h",
        "helper h[1..2] in 1..10 require h[1] != q[1] and h[2] != q[10] and h[1] != h[2]",
    ] {
        check(2, |_| format!("{queens} {rest}"));
    }
}

#[test]
fn a_count_may_be_mostly_symmetry() {
    let latin = "var x[cells(6, 6)] in 1..6 for line in rows(x) ++ columns(x) { require distinct(line) }";
    assert_eq!(outcome(latin, Prune::Auto, 1, None).1, 812_851_200u32.into());
    // More than a weight can hold, so the last values are searched.
    let order = "var p[1..36] in 1..36 require distinct(p)";
    assert_eq!(outcome(order, Prune::Auto, 2, None).1, (1..=36u8).map(BigUint::from).product());
}
