//! The pruning levels do different work.

use btsolve::{Options, Order, Program, Prune, Task};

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
