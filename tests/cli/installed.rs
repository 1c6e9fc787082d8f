//! The command in a folder that holds no models: what is built into it.

use btsolve::ShippedModel;
use tempfile::TempDir;

use crate::{Outcome, btsolve, folder};

/// The exit code, and both outputs.
fn run(folder: &TempDir, arguments: &str) -> (i32, String) {
    let Outcome { code, out, err } = btsolve(folder, arguments, "");
    (code, out + &err)
}

#[test]
fn a_shipped_model_is_found_by_its_name() {
    let folder = folder(&[("puzzle.txt", "12.4\n3.12\n2.43\n432.\n"), ("mine.bt", "use \"sudoku.bt\"")]);
    std::fs::create_dir(folder.path().join("sudoku")).unwrap();
    for model in ["sudoku", "sudoku.bt", "mine", "mine.bt"] {
        let (code, out) = run(&folder, &format!("{model} puzzle.txt --format data"));
        assert_eq!((code, out.trim()), (0, "1234\n3412\n2143\n4321"), "{model}");
    }
    assert_eq!(run(&folder, "play mastermind --secret AABB").0, 0);
}

#[test]
fn a_file_comes_before_a_shipped_model() {
    let folder = folder(&[("queens.bt", "var x in 1..7 require x > 2")]);
    for model in ["queens", "queens.bt"] {
        assert_eq!(run(&folder, &format!("{model} --count --format data")), (0, "5\n".into()));
    }
}

#[test]
fn a_wrong_name_gets_advice() {
    for (arguments, words) in [
        ("soduku", "did you mean `sudoku`?"),
        ("models soduku", "did you mean `sudoku`?"),
        ("xyz.bt", "`btsolve models` lists"),
        ("mine/sudoku.bt", "cannot read mine/sudoku.bt"),
    ] {
        let (code, out) = run(&folder(&[]), arguments);
        assert!(code == 2 && out.contains(words), "{arguments}: {out}");
    }
}

#[test]
fn the_models_are_listed_and_printed() {
    let (folder, files) = (folder(&[]), std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/models")));
    let list = run(&folder, "models").1;
    assert_eq!(list.lines().count(), files.unwrap().count());
    for (line, model) in list.lines().zip(ShippedModel::all()) {
        assert!(line.starts_with(model.name) && line.ends_with(['.', '?']), "{line}");
    }
    assert_eq!(run(&folder, "models hashi"), (0, include_str!("../../models/hashi.bt").into()));
}

#[test]
fn help_leads_with_examples() {
    for flag in ["-h", "--help"] {
        let help = run(&folder(&[]), flag).1;
        assert!(help.find("btsolve sudoku puzzle.txt").unwrap() < help.find("Usage:").unwrap(), "{help}");
    }
}

#[test]
fn completions_and_manual_pages_know_the_flags() {
    let folder = folder(&[]);
    for arguments in ["completions bash", "completions zsh", "completions fish", "man"] {
        let (code, out) = run(&folder, arguments);
        assert!(code == 0 && out.contains("unique"), "{arguments}");
    }
    assert_eq!(run(&folder, "man pages").0, 0);
    assert!(std::fs::read_to_string(folder.path().join("pages/btsolve-play.1")).unwrap().contains("secret"));
}
