//! Model files on disk: their encodings, and `use`.

use btsolve::{Error, Options, Program, Task};
use serde_json::{Value as Json, json};

use crate::common::solve;

/// The first solution of the first file's example.
fn first_solution(files: &[(&str, &[u8])]) -> Result<Json, Error> {
    let folder = tempfile::tempdir().unwrap();
    for (name, bytes) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    let program = Program::load(folder.path().join(files[0].0))?;
    Ok(solve(&program, None, Options::default(), Task::First(1))?.remove(0).solutions.remove(0))
}

#[test]
fn line_ends_and_encodings_change_nothing() {
    let model = "# é\nshow t = \"\"\"\n  é\n  b\n\"\"\"\n";
    let wide: Vec<u8> = format!("\u{feff}{model}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let narrow = [model.replace('\n', "\r\n"), model.replace('\n', "\r"), format!("\u{feff}{model}")];
    for bytes in narrow.iter().map(String::as_bytes).chain([&wide[..]]) {
        assert_eq!(first_solution(&[("a.bt", bytes)]).unwrap(), json!({"t": "é\nb"}));
    }
}

#[test]
fn another_encoding_is_refused_at_its_first_odd_byte() {
    let error = first_solution(&[("a.bt", b"show t = 1\r# caf\xe9\r")]).unwrap_err();
    assert!(error.to_string().contains("UTF-8"), "{error}");
    assert!(matches!(error.position(), Some((_, 2, 6))), "{:?}", error.position());
}

#[test]
fn a_file_is_included_once_and_relative_to_its_includer() {
    let solution = first_solution(&[
        ("main.bt", br#"use "parts/a.bt" use "parts/b.bt" show total = a + b example "7""#),
        ("parts/a.bt", br#"use "b.bt" use "../main.bt" let a = 10 * b"#),
        ("parts/b.bt", br#"given b: int example "1" show total = 0 show b"#),
    ]);
    assert_eq!(solution.unwrap(), json!({"total": 77, "b": 7}));
}

#[test]
fn an_error_names_the_included_file() {
    let error = first_solution(&[("a.bt", br#"use "b.bt""#), ("b.bt", b"\nlet n = 1 / 0")]).unwrap_err();
    assert!(matches!(error.position(), Some((name, 2, 9)) if name.ends_with("b.bt")));
}
