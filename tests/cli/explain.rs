//! `btsolve why` and `btsolve hint`.

use crate::{Outcome, btsolve, folder};

const SUDOKU: &str = include_str!("../../models/sudoku.bt");

/// The exit code and the output, in a folder with `model.bt` and one more file.
fn run(model: &str, file: &str, arguments: &str) -> (i32, String) {
    let Outcome { code, out, .. } =
        btsolve(&folder(&[("model.bt", model), ("file.txt", file)]), arguments, "");
    (code, out)
}

#[test]
fn the_commands_mark_the_board_and_give_exit_codes() {
    let (code, out) = run(SUDOKU, "4..4\n....\n....\n...1", "why model.bt file.txt");
    assert!(code == 1 && out.contains("c = (1, 1);  c = (1, 4)") && out.contains("│[4](·)│(·)[4]│"), "{out}");
    let model = "var x in 1..3 var y in 1..3\nrequire x < y\nrequire y != 3";
    let (code, out) = run(model, "x = 2", "hint model.bt --all --progress file.txt");
    assert!(code == 1 && out.starts_with("x = 2 is wrong\n\n1. x = 1 follows from 2 rules\n"), "{out}");
    assert!(out.ends_with("solved: every variable has its value\n"), "{out}");
    assert_eq!(run(model, "", "hint model.bt --format json").1.lines().count(), 2);
    assert_eq!(run(model, "z = 1", "hint model.bt --progress file.txt").0, 2);
    let endless = "var x[1..30] in 0..400 require distinct(abs(a - b) for (a, b) in pairs(x))";
    assert_eq!(run(endless, "", "why model.bt --time-limit 0.1").0, 3);
}

#[test]
fn boxes_are_drawn_whatever_other_groups_lie_over_them() {
    let draw = |model: &str| run(model, "1...\n....\n....\n....", "hint model.bt file.txt").1;
    let window = "require distinct(answer[r, c] for r in 2..3 for c in 2..3)";
    let board = "┌─────┬─────┐\n│ 1 · │ · · │\n│ · · │ · · │\n├─────┼─────┤\n";
    for model in [SUDOKU.to_owned(), format!("{SUDOKU}\n{window}")] {
        assert!(draw(&model).starts_with(board), "{}", draw(&model));
    }
}
