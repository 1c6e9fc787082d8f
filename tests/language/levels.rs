//! The pruning levels do different work.

use btsolve::{Options, Order, Program, Prune, Status, Task};

use crate::common::{at_level, solve};

/// The nodes that counting takes at each level, with the variables in the order declared.
fn nodes<const N: usize>(model: &str, solutions: u128, levels: [Prune; N]) -> [u64; N] {
    let program = Program::parse("levels.bt", model).unwrap();
    levels.map(|level| {
        let options = Options { order: Order::Input, ..at_level(level) };
        let summary = &solve(&program, None, options, Task::Count).unwrap()[0].summary;
        assert_eq!(summary.count, solutions, "at {level:?}");
        summary.stats.nodes
    })
}

#[test]
fn checking_early_and_then_ahead_each_save_nodes() {
    let levels = [Prune::None, Prune::Check, Prune::Forward, Prune::Propagate];
    let [none, check, forward, propagate] = nodes(r#"use "queens.bt" example "6""#, 4, levels);
    assert!(none > check && check > forward && forward >= propagate, "{none} {check} {forward} {propagate}");
}

#[test]
fn probing_saves_nodes() {
    let [propagate, probe] = nodes(r#"use "queens.bt" example "8""#, 92, [Prune::Propagate, Prune::Probe]);
    assert!(probe < propagate, "{probe} {propagate}");
}

#[test]
fn learning_does_not_fail_twice_for_one_reason() {
    // The odd ring cannot be colored, whatever is chosen before it.
    let model = "
        var before[1..8] in 1..3
        var ring[1..7] in 1..3
        require all(a != b for (a, b) in steps(before ++ ring))
        require all(v != 3 for v in ring) and last(ring) != first(ring)";
    let [propagate, learn] = nodes(model, 0, [Prune::Propagate, Prune::Learn]);
    assert!(learn < propagate, "{learn} {propagate}");
}

#[test]
fn a_region_of_one_cell_may_lie_beside_another_region() {
    // The corner has a single link, which it does without.
    let model = "
        var x[[c for c in cells(3, 4) if c != (2, 1)]] in 1..5
        require x == region_sizes(x, [(a, b): x[a] == x[b] for (a, b) in links(x)])
        require x[1, 1] == 1 and x[3, 2] == 3";
    nodes(model, 99, [Prune::Propagate, Prune::Learn, Prune::Auto]);
}

/// The status and the objective at each level that propagates.
fn outcomes(model: &str) -> Vec<(Status, Option<i64>)> {
    let program = Program::parse("levels.bt", model).unwrap();
    let outcome = |level| {
        let summary = &solve(&program, None, at_level(level), Task::First(1)).unwrap()[0].summary;
        (summary.status, summary.objective)
    };
    [Prune::Propagate, Prune::Probe, Prune::Learn, Prune::Auto].map(outcome).into()
}

#[test]
fn bounds_do_not_creep_across_huge_ranges() {
    let wide = "var x[1..3] in 0..1000000000000  var p[1..2] in bool";
    for impossible in
        ["x[1] < x[2] and x[2] < x[1]", "2 * x[1] - 2 * x[2] == 1", "max(x[1], x[2]) < x[3] and x[3] == x[1]"]
    {
        assert_eq!(
            outcomes(&format!("{wide} require {impossible}")),
            [(Status::Unsolvable, None); 4],
            "{impossible}"
        );
    }
    let either = "require p[1] implies x[1] < x[2]  require p[2] implies x[2] + 2 <= x[1]  maximize count(p)";
    assert_eq!(outcomes(&format!("{wide} {either}")), [(Status::Optimal, Some(1)); 4]);
}

#[test]
fn a_permutation_and_its_inverse_prune_each_other() {
    let model = "
        var place[1..6] in 1..6
        var number[1..6] in 1..6
        require distinct(place) and distinct(number)
        for n in 1..6 { require number[place[n]] == n }
        require all(number[p] != p for p in 1..6) and number[1] == 2";
    // The derangements of six that start with 2: 265 / 5. A tree with no dead end has at most 2 * 52 nodes.
    let [nodes] = nodes(model, 53, [Prune::Propagate]);
    assert!(nodes <= 104, "{nodes}");
}

#[test]
fn helpers_in_a_choice_do_not_multiply_a_count() {
    let model = "var x[1..3] in bool  helper h[1..4] in bool  require count(x ++ h) == 1";
    nodes(model, 4, [Prune::Propagate, Prune::Learn, Prune::Auto]);
}

#[test]
fn values_that_other_constraints_tell_apart_are_not_interchanged() {
    let alternating = "var x[1..12] in bool  for (a, b) in steps(x) { require a != b }";
    for odd in 0..2 {
        let parity =
            format!("require count(x[[1, 3, 5]]) % 2 == {odd}  require count(x[[3, 5, 7]]) % 2 == {odd}");
        assert_eq!(outcomes(&format!("{alternating} {parity}")), [(Status::Solved, None); 4]);
    }
}

#[test]
fn learning_keeps_every_solution_of_a_distinct_with_a_value_to_spare() {
    let model = "var x[1..6] in 1..7 require distinct(x) let y = x[[2, 5, 1, 6, 4, 3]]
        require count(y[i] == max(y[max(1, i - 2)..i]) for i in 1..6) <= 2";
    let program = Program::parse("spare.bt", model).unwrap();
    for seed in 0..20 {
        let options = Options { seed, ..at_level(Prune::Learn) };
        assert_eq!(
            solve(&program, None, options, Task::Count).unwrap()[0].summary.count,
            1792,
            "seed {seed}"
        );
    }
}
