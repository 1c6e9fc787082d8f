//! Any bytes are puzzles or an error. The first byte picks the types, and text or JSON.
#![no_main]

use std::sync::LazyLock;

use btsolve::{Data, Program, Stop};

const MODELS: [&str; 12] = [
    "given x: square grid of 1..99 or blank",
    "given x: square grid of \"A\"..\"Y\" or blank",
    "given x: square grid of (int or blank, bool)",
    "given x: grid of 0..3 or blank",
    "given x: grid of \"#.\"",
    "given x: grid of text",
    "given x: grid of (text or blank, int or blank)",
    "given n: int given x: square grid of int",
    "given n: int = 4 given y: text = \"a\" given x: lines of (text, int, int) = []",
    "given y: lines of list of int given x: lines of list of (int, int or blank)",
    "given x: (list of [\"red\", \"blue\"] or blank, grid of bool)",
    "given x: lines of ((int, int), (int, int), int)",
];

static PROGRAMS: LazyLock<[Program; MODELS.len()]> =
    LazyLock::new(|| MODELS.map(|model| Program::parse("model.bt", &format!("{model} show x")).unwrap()));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some((&choice, bytes)) = bytes.split_first() else { return };
    let name = if choice < 192 { "data.txt" } else { "data.json" };
    let data = Data::reader(name, std::io::Cursor::new(bytes.to_vec()));
    if let Err(error) = btsolve_fuzz::solve(&PROGRAMS[choice as usize % MODELS.len()], data, Stop::default())
    {
        btsolve_fuzz::report(&error);
    }
});
