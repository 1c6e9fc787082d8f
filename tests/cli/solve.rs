//! Solving: flags, output and exit codes.

use std::io::{BufRead, BufReader, Read, Write};
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::{Outcome, finish, folder};

/// `k` solutions for each number `k` in the data.
const CHOICE: &str =
    "given k: int\nassert k < 100, \"too many\"\nvar x in 1..99\nrequire x <= k\nexample \"1\"";
/// More solutions than any run will reach.
const ENDLESS: &str = "var x[1..40] in 1..40\nrequire distinct(x)\nrequire distinct(x[i] + i for i in 1..40)";

fn start(model: &str, files: &[(&str, &str)], arguments: &str) -> (Child, TempDir) {
    let folder = folder(&[&[("model.bt", model)], files].concat());
    (crate::start(&folder, &format!("model.bt {arguments}")), folder)
}

fn run(model: &str, data: &str, arguments: &str) -> Outcome {
    let (child, _folder) = start(model, &[("data.txt", data)], arguments);
    finish(child)
}

#[test]
fn the_example_is_used_only_without_data_and_settings() {
    let Outcome { code, out, err } = run(CHOICE, "", "--unique");
    assert_eq!((code, &*out, &*err), (0, "x = 1\nthe only solution\n", ""));
    assert_eq!(run(CHOICE, "", "-D k=7 --count").out, "exactly 7 solutions\n");
    assert_eq!(run(CHOICE, "5", "data.txt --count --threads 4 --seed 9").out, "exactly 5 solutions\n");
}

fn numbers(last: usize) -> String {
    (0..last).map(|at| format!("{}\n", at * 7 % 23)).collect()
}

#[test]
fn threads_print_what_one_thread_prints() {
    let model = format!("var unused in 1..1 {CHOICE}");
    for (data, arguments) in [
        (numbers(6000), "--count --format data"),
        (numbers(3000), "--all --prune check --order input"),
        (numbers(3000) + "500\n4\n", "--count --format json"),
        (numbers(3000) + "four\n4\n", "--count"),
    ] {
        let [one, many] =
            [1, 4].map(|threads| run(&model, &data, &format!("data.txt {arguments} --threads {threads}")));
        assert!(one.out.lines().count() >= 3000 && one.err.contains("unused"), "{}", one.err);
        assert_eq!((one.code, one.err), (many.code, many.err));
        assert!(one.out == many.out, "{arguments}");
    }
}

#[test]
fn threads_answer_a_puzzle_while_the_next_is_awaited() {
    let (mut child, _folder) = start(CHOICE, &[], "- --count --format data --threads 2");
    let (mut input, mut output) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    writeln!(input, "# numbers").unwrap();
    for round in 0..200 {
        writeln!(input, "{}", round % 99).unwrap();
        assert_eq!(output.next().unwrap().unwrap(), (round % 99).to_string());
    }
    writeln!(input, "100").unwrap();
    assert_eq!(finish(child).code, 2);
}

#[test]
fn shards_deal_out_the_puzzles_of_a_file() {
    let lines = |arguments: &str| {
        let out = run(CHOICE, &numbers(100), &format!("data.txt --count --format json {arguments}")).out;
        out.lines().map(String::from).collect::<Vec<_>>()
    };
    let whole = lines("");
    for shard in 1..=3 {
        let expected: Vec<_> = whole.iter().skip(shard - 1).step_by(3).cloned().collect();
        assert_eq!(lines(&format!("--shard {shard}/3")), expected);
    }
    assert_eq!(run(CHOICE, "", "--shard 0/3").code, 2);
    assert_eq!(run(CHOICE, "", "--shard 4/3").code, 2);
}

#[test]
fn shards_divide_a_single_count_and_an_empty_one_is_no_failure() {
    let shares =
        (1..=5).map(|shard| run(CHOICE, "", &format!("-D k=3 --count --format data --shard {shard}/5")));
    let shares: Vec<_> =
        shares.map(|Outcome { code, out, .. }| (code, out.trim().parse().unwrap())).collect();
    assert_eq!(shares, [(0, 1), (0, 1), (0, 1), (0, 0), (0, 0)]);
    let json = run(CHOICE, "", "-D k=3 --count --format json --shard 5/5").out;
    assert_eq!(json.trim(), r#"{"puzzle":1,"status":"solved","count":0,"shard":"5/5"}"#);
}

#[test]
fn a_count_of_any_size_is_printed_whole() {
    let googol = format!("1{}", "0".repeat(100));
    let counted = |format: &str| run("var x[1..100] in 0..9", "", &format!("--count --format {format}")).out;
    assert_eq!(counted("text"), format!("exactly {googol} solutions\n"));
    assert_eq!(counted("data"), format!("{googol}\n"));
    assert_eq!(counted("json"), format!("{{\"puzzle\":1,\"status\":\"solved\",\"count\":{googol}}}\n"));
}

#[test]
fn json_has_a_line_per_solution_and_per_puzzle() {
    let Outcome { code, out, err } = run(CHOICE, "1\n0", "data.txt --unique --format json");
    let expected = [
        r#"{"puzzle":1,"solution":{"x":1}}"#,
        r#"{"puzzle":1,"status":"unique","count":1}"#,
        r#"{"puzzle":2,"status":"unsolvable","count":0}"#,
    ];
    assert_eq!(out.lines().collect::<Vec<_>>(), expected);
    assert_eq!((code, &*err), (1, "2 puzzles: 1 with one solution, 1 with no solution\n"));

    let out = run("var x in 1..5 maximize x", "", "--stats --format json").out;
    let summary: serde_json::Value = serde_json::from_str(out.lines().last().unwrap()).unwrap();
    assert_eq!((summary["status"].as_str(), summary["objective"].as_i64()), (Some("optimal"), Some(5)));
    assert!(summary["stats"]["nodes"].is_u64() && summary["stats"]["search_seconds"].is_f64());
}

#[test]
fn each_task_has_its_verdict_and_exit_code() {
    for (arguments, solutions, verdict, code) in [
        ("-D k=5", 1, "solved", 0),
        ("-D k=5 -n 3", 3, "the first 3 solutions", 0),
        ("-D k=2 -n 3", 2, "exactly 2 solutions", 0),
        ("-D k=5 --all", 5, "exactly 5 solutions", 0),
        ("-D k=5 --unique", 2, "more than one solution", 1),
        ("-D k=0", 0, "no solution", 1),
        ("-D k=0 --count", 0, "no solution", 1),
    ] {
        let outcome = run(CHOICE, "", arguments);
        let found = (outcome.out.matches("x = ").count(), outcome.out.lines().last(), outcome.code);
        assert_eq!(found, (solutions, Some(verdict), code), "{arguments}");
    }
    assert_eq!(run("var x in 2..5 minimize x", "", "").out, "x = 2\noptimal (objective 2)\n");
}

#[test]
fn files_and_standard_input_are_read_in_order() {
    let files = [("a.txt", "1 2"), ("b.json", r#"{"k": 4}"#)];
    let (mut child, _folder) = start(CHOICE, &files, "a.txt - b.json --count --format data");
    child.stdin.take().unwrap().write_all(br#"{"k": 3}"#).unwrap();
    assert_eq!(finish(child).out, "1\n2\n3\n4\n");
}

#[test]
fn data_output_keeps_a_line_for_a_puzzle_with_no_answer() {
    assert_eq!(run(CHOICE, "1 0 1", "data.txt --format data").out, "1\n# puzzle 2: no solution\n1\n");
}

#[test]
fn puzzles_before_a_bad_one_are_printed() {
    for (data, places) in
        [("0\n1\n1O\n1", ["data.txt:3:1"; 2]), ("0\n1\n100\n1", ["model.bt:2:8", "data.txt:3:1"])]
    {
        let Outcome { code, out, err } = run(CHOICE, data, "data.txt --count --format data");
        assert_eq!((code, &*out), (2, "0\n1\n"));
        assert!(places.iter().all(|place| err.contains(place)), "{err}");
        assert!(!err.contains('\x1b'), "no colors go to a pipe");
    }
}

#[test]
fn a_bad_command_line_exits_with_2() {
    for (arguments, words) in [
        ("--all --count", "cannot be used with"),
        ("-n 0", "-n"),
        ("--prune fast", "possible values"),
        ("--time-limit soon", "seconds"),
        ("-D k", "NAME=VALUE"),
        ("-D k=1 -D j=1", "no `given j`"),
        ("missing.txt", "cannot read missing.txt"),
    ] {
        let Outcome { code, out, err } = run(CHOICE, "", arguments);
        assert!(code == 2 && out.is_empty() && err.contains(words), "{arguments}: {err}");
    }
}

#[test]
fn a_stopped_count_is_not_shown_as_complete() {
    let Outcome { code, out, .. } = run(ENDLESS, "", "--count --time-limit 0.1 --format json");
    assert!(code == 3 && out.contains(r#""status":"unknown""#), "{out}");
    let Outcome { code, out, .. } = run(ENDLESS, "", "--count --time-limit 0.1");
    assert!(code == 3 && out.starts_with("stopped early"), "{out}");
}

#[test]
fn the_time_limit_ends_a_wait_for_data() {
    let Outcome { code, err, .. } = run(CHOICE, "", "- --time-limit 0.05");
    assert_eq!((code, &*err), (3, "stopped while reading the data\n"));
}

#[test]
fn a_result_is_printed_before_the_next_puzzle_arrives() {
    let (mut child, _folder) = start(CHOICE, &[], "- --count --format data");
    let (mut input, mut lines) =
        (child.stdin.take().unwrap(), BufReader::new(child.stdout.take().unwrap()).lines());
    // The decoder waits for enough bytes to rule out a byte-order mark.
    writeln!(input, "# numbers").unwrap();
    for k in ["3", "8"] {
        writeln!(input, "{k}").unwrap();
        assert_eq!(lines.next().unwrap().unwrap(), k);
    }
    drop(input);
    assert_eq!(finish(child).code, 0);
}

#[test]
fn a_closed_pipe_ends_the_run_quietly() {
    let (mut child, _folder) = start(ENDLESS, &[], "--all");
    child.stdout.take().unwrap().read_exact(&mut [0]).unwrap();
    let Outcome { code, err, .. } = finish(child);
    assert_eq!((code, &*err), (0, ""));
}

#[cfg(unix)]
#[test]
fn ctrl_c_prints_what_was_found() {
    let (mut child, _folder) = start(ENDLESS, &[], "--all --format json");
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    let interrupt = Command::new("sh").args(["-c", &format!("kill -INT {}", child.id())]).status();
    assert!(interrupt.unwrap().success());
    let Outcome { code, out, .. } = finish(child);
    assert!(code == 3 && out.lines().last().unwrap().contains(r#""status":"unknown""#));
}
