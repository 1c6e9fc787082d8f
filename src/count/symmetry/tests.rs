//! The weighted branches of random models, symmetric or nearly so, against trying every assignment.

use fastrand::Rng;

use super::{Finding, divide};
use crate::count::tree::Tree;
use crate::engine::Step;
use crate::lower::Rules;
use crate::{Data, Options, Program, Prune, Solver, Task};

/// Rules about three cells, each with a constant `#` that a flaw may change.
const RULES: [&str; 22] = [
    "x[a] != x[b] or # == 1",
    "x[a] + # != x[b]",
    "abs(x[a] - x[b]) != 1 + #",
    "x[a] <= x[b] + 1 + #",
    "distinct([x[a], x[b] + #])",
    "distinct([x[a], x[b], x[c] + #])",
    "distinct([x[a] + x[b], x[c] + #, 2])",
    "distinct([x[a] / 2, x[b], 1 + #])",
    "x[a] + x[b] + x[c] in 4 + #..8",
    "x[a] + 2 * x[b] - x[c] in 1..5 + #",
    "x[a] * x[b] + x[c] in 3 + #..7",
    "x[a] + x[b] != x[c] + #",
    "(x[a] + x[b]) % x[c] != 1 + #",
    "count(x[d] == 1 + # for d in [a, b, c]) == 1",
    "count([x[a] == x[b], x[b] == x[c], x[c] == 1 + #]) <= 1",
    "max(x[a], x[b]) != min(x[b], x[c]) + #",
    "[x[a], x[b], 2, 1 + #][x[c]] != 1",
    "no_overlap([x[a], x[b], x[c]], [1, 1, #])",
    "has_runs([x[a] > 1, x[b] > 1, x[c] > 1 + #], [1]) or x[a] == x[c]",
    "h[a % 2] != x[a] + # and h[b % 2] != x[c]",
    "h[a % 2] + x[a] + x[b] > 4 + #",
    "w[a % 2] == 100 * x[a] + # or w[b % 2] > 50 * x[c]",
];

fn ring(random: &mut Rng) -> String {
    let (size, values) = [(4, 4), (5, 3), (6, 3), (6, 2)][random.usize(..4)];
    let mut model = format!("var x[0..{size} - 1] in 1..{values}\n");
    for _ in 0..random.u8(1..3) {
        let rule = RULES[random.usize(..RULES.len())];
        if rule.contains("h[") && !model.contains("h[") {
            model += ["var h[0..1] in 1..3\n", "helper h[0..1] in 1..3\n"][random.usize(..2)];
        } else if rule.contains("w[") && !model.contains("w[") {
            model += "helper w[0..1] in 0..300\n";
        }
        let flaw = if random.u8(..4) == 0 { random.i32(0..size) } else { -1 };
        let (turns, far) = (["[1]", "[1, -1]"][random.usize(..2)], random.i32(2..size));
        model += &format!(
            "for a in 0..{size} - 1 {{ for t in {turns} {{
                let b = (a + t) % {size} let c = (a + {far} * t) % {size}
                require {}
            }} }}\n",
            rule.replace('#', &format!("(if a == {flaw} then 1 else 0)"))
        );
    }
    let clues =
        ["x[0] != 2", "x[1] == 1", "sum(x) % 2 == 0", "count(v == 2 for v in x) == 1", "true", "true"];
    model + &format!("require {}", clues[random.usize(..clues.len())])
}

fn network(random: &mut Rng) -> String {
    let links = ["links(cells(3, 3))", "links(cells(2, 4))", "pairs(1..5)"][random.usize(..3)];
    let left_out = if random.bool() { 0 } else { random.u8(1..=10) };
    let rule = [
        "var on[ways] in bool require loop(on)",
        "var on[ways] in bool require not loop(on) and count(on) == 4",
        "var on[ways] in bool require connected([v: true for v in ends], on)",
        "var on[ends] in bool require connected(on, ways)",
        "var y[1..4] in bool require loop([ways[i]: y[i % 4 + 1] for i in keys(ways)]) or count(y) == 2",
        "var on[ways] in bool require all(n <= 3 for n in region_sums([v: 1 for v in ends], on))",
        "var on[ways] in bool for v in ends { require count(on[w] for w in ways if v in w) in 1..2 }",
    ][random.usize(..7)];
    format!(
        "let every = {links} let ways = [every[i] for i in keys(every) if i != {left_out}]
        let ends = set(w[i] for w in ways for i in 1..2) {rule}"
    )
}

/// Whether a symmetry was found.
fn is_divided_rightly(model: &str) -> bool {
    let program = Program::parse("model.bt", model).unwrap_or_else(|error| panic!("{error}: {model}"));
    let mut solver = Solver::new(&program, Options { prune: Prune::Forward, ..Options::default() });
    let search = solver.next_puzzle(&mut Data::default(), Task::Count);
    let mut search = search.unwrap_or_else(|error| panic!("{error}: {model}")).unwrap();
    search.next_solution().unwrap();
    let expected = search.summary().exact_count();

    let mut solver = Solver::new(&program, Options::default());
    solver.next_puzzle(&mut Data::default(), Task::Count).unwrap();
    let (problem, built) = (solver.problem.as_mut().unwrap(), &solver.evaluator.model);
    problem.engine.start(&solver.clues, u64::MAX);
    let Some(root) = problem.engine.look_at_root() else { return false };
    let (rules, stop, mut tree) = (Rules::of(&built.parts), &solver.options.stop, Tree::default());
    // Some budgets run out on the way.
    let steps = [1 << 15, 1 << 17, 1 << 30, 1 << 30][model.len() % 4];
    let found = divide((&built.terms, &rules), problem, (&solver.clues, &root), steps, stop);
    let Finding::Branches(branches) = found else { return false };
    for branch in branches {
        problem.engine.start(&branch.cube, u64::MAX);
        while tree.advance(problem, &built.terms, &branch.weight) == Step::Pause {}
    }
    assert_eq!(tree.census.total(), expected, "{model}");
    true
}

fn check(usual: u64, make: fn(&mut Rng) -> String) {
    let seeds = std::env::var("BTSOLVE_SYMMETRY_CASES").map_or(usual, |cases| cases.parse().unwrap());
    let divided = (0..seeds).filter(|&seed| is_divided_rightly(&make(&mut Rng::with_seed(seed)))).count();
    assert!(divided as u64 > seeds / 4, "only {divided} of {seeds} models had a symmetry");
}

#[test]
fn rings_are_counted_exactly() {
    check(600, ring);
}

#[test]
fn networks_are_counted_exactly() {
    check(150, network);
}
