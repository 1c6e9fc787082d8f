//! Models past a limit are refused with a place, and a stop ends evaluation.

use btsolve::{Options, Program, Status, Task};

use crate::cases::words;
use crate::common::solve;

fn refusal(model: &str) -> String {
    let solved = Program::parse("big.bt", model)
        .and_then(|program| solve(&program, None, Options::default(), Task::First(1)));
    let Err(error) = solved else { panic!("accepted: {model:.80}") };
    assert!(error.position().is_some(), "{error} has no place");
    words(&error)
}

#[test]
fn nesting() {
    let around = |open: &str, close: &str| format!("{}1{}", open.repeat(20_000), close.repeat(20_000));
    for (open, close) in [
        ("(", ")"),
        ("[abs(", ""),
        ("- ", ""),
        ("not ", ""),
        ("1 + not ", ""),
        ("1 == - not ", ""),
        ("true implies ", ""),
        ("if true then 1 else ", ""),
        ("if ", " then 1 else 1"),
        ("", "[1]"),
    ] {
        assert!(refusal(&format!("let x = {}", around(open, close))).contains("limit of 200"), "{open}");
    }
    for model in [
        around("if true { ", "}"),
        format!("{} {{ }}", "for _ in [1] ".repeat(20_000)),
        format!("given x: {} int", "lines of ".repeat(200_000)),
        "fn wrap(v, n) = if n == 0 then v else wrap([v], n - 1) let x = wrap(0, 9000)".into(),
        "fn wrap(v, n) = if n == 0 then v else wrap([v: 1], n - 1) let x = wrap(0, 9000)".into(),
    ] {
        assert!(refusal(&model).contains("limit of 200"), "{model:.80}");
    }
}

#[test]
fn long_flat_expressions_are_not_nested() {
    let model = format!("show s = 0{} require true{}", " + -1".repeat(3000), " and not false".repeat(3000));
    let program = Program::parse("long.bt", &model).unwrap();
    assert_eq!(
        solve(&program, None, Options::default(), Task::First(1)).unwrap()[0].solutions[0]["s"],
        -3000
    );
}

#[test]
fn call_depth() {
    assert!(refusal("fn f(n) = 1 + f(n + 1) let x = f(0)").contains("limit of 10000"));
    let model = "var x in 1..2 fn flip(v) = abs(v - 3)
        fn f(n) = if n == 0 then x else flip(f(n - 1)) require f(9999) == 1";
    let program = Program::parse("deep.bt", model).unwrap();
    assert_eq!(solve(&program, None, Options::default(), Task::All).unwrap()[0].solutions[0]["x"], 2);
}

#[test]
fn elements() {
    for model in [
        "var x[1..100000, 1..100000] in bool",
        "var x[1..90000000] in bool",
        "let a = [i for i in 1..200000000]",
        "let a = cells(20000, 20000)",
        "let a = pairs(1..20000)",
        "let a = [[i + j for j in 1..100000] for i in 1..100000]",
        "let a = [0 for i in 1..1000000 for j in 1..i]",
        "let a = [reverse(1..100000 + i) for i in 1..100000]",
        "var x in 1..9 for i in 1..100000 { for j in 1..100000 { require x != 5 } }",
        "for i in 1..100000 { var x[1..100000] in bool }",
        "fn f(n) = if n == 0 then [1] else [f(n - 1), f(n - 1)] let a = f(60)",
        "fn fib(n) = if n < 2 then n else fib(n - 1) + fib(n - 2) let a = fib(90)",
        "fn fib(n) = if n < 2 then n else fib(n - 2) + fib(n - 1) let a = fib(90)",
        "fn f(n) = n == 0 or (f(n - 1) and f(n - 1)) let a = f(60)",
        "fn f(n, k) = if k == 0 or k == n then 1 else f(n - 1, k) + f(n - 1, k - 1) let a = f(60, 30)",
        "fn f(n, k) = if n == 0 then k else f(n - 1, 2 * k) + f(n - 1, 2 * k + 1) let a = f(40, 0)",
        "fn f(n) = if n == 0 then 1 else sum(f(n - 1) for _ in 1..2) let a = f(60)",
        "fn twice(a, n) = if n == 0 then a else twice(a ++ a, n - 1) let a = twice([1], 60)",
        "fn twice(a, n) = if n == 0 then a else twice([a, a], n - 1) let a = twice([1], 60)",
        "fn twice(a, n) = if n == 0 then a else twice(a ++ a, n - 1) let a = twice(\"ab\", 60)",
    ] {
        assert!(refusal(model).contains("100 million elements"), "{model}");
    }
}

#[test]
fn a_deep_search_whose_loops_end_early_is_not_refused() {
    let model = "fn leaves(n) = if n == 0 then 1 else sum(if i == 1 then leaves(n - 1) else 0 for i in 1..9)
        show total = sum(leaves(40 + i % 300) for i in 1..3000)";
    let program = Program::parse("search.bt", model).unwrap();
    assert_eq!(
        solve(&program, None, Options::default(), Task::First(1)).unwrap()[0].solutions[0]["total"],
        3000
    );
}

#[test]
fn a_branching_recursion_that_fits_is_not_refused() {
    for (model, total) in [
        ("fn f(n) = if n < 2 then n else f(n - 1) + f(n - 2) show total = f(30)", 832_040),
        // What a call gave holds only while the names around it stay as they are.
        (
            "var x[1..2] in 0..9999999 show total = x[2] - x[1]
          for k in 1..2 { fn f(n) = if n < 2 then k * n else f(n - 1) + f(n - 2) require x[k] == f(30) }",
            832_040,
        ),
        (
            "fn f(n, w) = if n < 2 then w[1] * n else f(n - 1, w) + f(n - 2, w)
          fn g() = sum(f(25, [k]) for k in 1..3) show total = g()",
            6 * 75_025,
        ),
        (
            "fn f() = count(i > 0 for i in 1..100000) fn g() = sum(f() for _ in 1..5000)
          let all = g() show total = all",
            500_000_000,
        ),
        (
            "fn f(n, k) = if k == 0 or k == n then 1 else f(n - 1, k) + f(n - 1, k - 1) show total = f(200, 3)",
            1_313_400,
        ),
        (
            "fn f(n, k) = if k == 0 or k == n then 1 else f(n - 1, k - 1) + f(n - 1, k) show total = f(32, 25)",
            3_365_856,
        ),
    ] {
        let program = Program::parse("search.bt", model).unwrap();
        assert_eq!(
            solve(&program, None, Options::default(), Task::First(1)).unwrap()[0].solutions[0]["total"],
            total
        );
    }
}

#[test]
fn file_size() {
    let error = Program::parse("big.bt", &" ".repeat(5 << 20)).unwrap_err();
    assert!(error.to_string().contains("larger than the limit"), "{error}");
}

#[test]
fn a_stop_ends_evaluation() {
    // Each would fail its assertion if evaluation went on.
    for work in ["[i for i in 1..9000]", "f(9000)", "reverse(1..900000)", "cells(900, 900)"] {
        let model = format!("fn f(n) = n == 0 or f(n - 1) let a = {work} assert false, \"went on\"");
        let (program, options) = (Program::parse("slow.bt", &model).unwrap(), Options::default());
        options.stop.request();
        assert_eq!(solve(&program, None, options, Task::Count).unwrap()[0].summary.status, Status::Unknown);
    }
}
