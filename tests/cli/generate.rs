//! `btsolve generate`.

use std::fs::read_to_string;

use crate::{Outcome, btsolve, folder};

#[test]
fn it_prints_what_the_model_reads() {
    let model = "given shift: int = 8  given clues: grid of 1..99 or blank  given more: list of int = 1..3
        var x[cells(clues)] in 1..height(clues)
        for line in rows(x) ++ columns(x) { require distinct(line) }
        for c in filled(clues) { require x[c] + shift == clues[c] }";
    let folder = folder(&[("own.bt", model)]);
    for setting in ["", "-D shift=20"] {
        let made = btsolve(&folder, &format!("generate own.bt --size 5x5 -n 4 {setting}"), "");
        let checked = btsolve(&folder, &format!("own.bt - --unique {setting}"), &made.out);
        assert_eq!((made.code, checked.code), (0, 0));
        assert!(checked.out.contains("4 puzzles: 4 with one solution"), "{}", checked.out);
    }

    let line: serde_json::Value =
        serde_json::from_str(&btsolve(&folder, "generate sudoku --format json", "").out).unwrap();
    assert_eq!(btsolve(&folder, "sudoku - --unique", line["data"].as_str().unwrap()).code, 0);
}

#[test]
fn the_answers_get_a_sheet_of_their_own() {
    let folder = folder(&[]);
    let Outcome { code, out, .. } = btsolve(&folder, "generate sudoku -n 2 --format svg --answers a.svg", "");
    let answers = read_to_string(folder.path().join("a.svg")).unwrap();
    assert!(code == 0 && out.contains("puzzle 2") && answers.contains("answer 2"));
    assert!(out.matches("<text").count() < 81 && answers.matches("<text").count() >= 2 * 81);
}

#[test]
fn the_answers_replace_only_a_picture() {
    let draft = "1...\n....\n....\n....\n";
    let folder = folder(&[("draft.txt", draft), ("old.svg", "<?xml"), ("old", "<svg/>"), ("empty", "")]);
    let run = |file: &str| {
        let arguments = format!("generate sudoku --size 4x4 --format svg --answers {file}");
        (btsolve(&folder, &arguments, "").code, read_to_string(folder.path().join(file)).unwrap())
    };
    assert_eq!(run("draft.txt"), (2, draft.into()));
    for (code, sheet) in ["old.svg", "old", "empty"].map(run) {
        assert!(code == 0 && sheet.contains("answer 1"), "{sheet}");
    }
}

#[test]
fn each_ending_has_its_exit_code() {
    for (flags, code) in [("--size 2x2 -n 9", 1), ("--size 1x1 -n 2", 2), ("-n 1000000000 --time-limit 0", 3)]
    {
        assert_eq!(btsolve(&folder(&[]), &format!("generate sudoku {flags}"), "").code, code, "{flags}");
    }
}
