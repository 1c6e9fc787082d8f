//! `btsolve compare`.

use serde_json::{Value as Json, json};

use super::{Run, shipped};

fn rows(run: &Run, fields: &[&str]) -> Json {
    let row = |line| {
        let row: Json = serde_json::from_str(line).unwrap();
        fields.iter().map(|field| row[field].clone()).collect::<Json>()
    };
    run.out.lines().map(row).collect()
}

#[test]
fn each_level_has_the_figures_of_a_run_at_that_level() {
    let run =
        Run::of(&shipped("queens"), "", "compare model.bt -D n=5 --unique --format json --time-limit 600");
    let levels = ["none", "check", "forward", "propagate", "probe", "learn", "auto"];
    let alone = levels.map(|level| {
        let arguments = format!("model.bt -D n=5 --unique --format json --stats --threads 1 --prune {level}");
        let out = Run::of(&shipped("queens"), "", &arguments).out;
        let stats = serde_json::from_str::<Json>(out.lines().last().unwrap()).unwrap()["stats"].take();
        json!([level, "multiple", stats["nodes"], stats["failures"]])
    });
    assert_eq!((run.code, rows(&run, &["level", "status", "nodes", "failures"])), (1, json!(alone)));
}

#[test]
fn the_table_has_the_figures_of_the_textbooks() {
    let run =
        Run::of(&shipped("queens"), "", "compare model.bt --order input --prune check --time-limit 600");
    let table: Vec<Vec<&str>> = run.out.lines().map(|line| line.split_whitespace().collect()).collect();
    assert_eq!(table[0], ["level", "nodes", "failures", "time", "result"]);
    assert_eq!((run.code, &table[1][..3], table[1][5]), (0, &["check", "876", "763"][..], "solved"));
}

#[test]
fn every_level_reads_all_of_a_pipe() {
    let run =
        Run::of(&shipped("queens"), "4\n5", "compare model.bt - --count --prune check,learn --format json");
    assert_eq!(rows(&run, &["level", "puzzles", "count"]), json!([["check", 2, 12], ["learn", 2, 12]]));
}

#[test]
fn a_level_that_runs_out_of_time_makes_way_for_the_next() {
    let arguments = "compare model.bt -D n=20 --format json --time-limit";
    let run = Run::of(&shipped("queens"), "", &format!("{arguments} 1 --prune none,auto"));
    assert_eq!(
        (run.code, rows(&run, &["finished", "status"])),
        (0, json!([[false, "unknown"], [true, "solved"]]))
    );
    assert_eq!(Run::of(&shipped("queens"), "", &format!("{arguments} 0.05 --prune none")).code, 3);
}

#[test]
fn bad_data_is_an_error_with_its_place() {
    let run = Run::of(&shipped("queens"), "four", "compare model.bt -");
    assert!(run.code == 2 && run.out.is_empty() && run.err.contains("stdin:1:1"), "{}", run.err);
}
