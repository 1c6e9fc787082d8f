//! The shipped models: each solves its own example, and refuses clues that cannot be right.

#[expect(dead_code, reason = "one level of pruning is enough here")]
mod common;

use btsolve::{Error, Options, Program, Status, Task};
use common::Outcome;
use serde_json::{Value as Json, json};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn solve(model: &str, data: Option<&str>) -> Result<Outcome, Error> {
    let program = Program::load(format!("{ROOT}/models/{model}.bt"))?;
    Ok(common::solve(&program, data, Options::default(), Task::Unique)?.remove(0))
}

enum Fact {
    /// The only solution has this at a JSON pointer into its answer.
    Only(&'static str, Json),
    /// The best value of the objective.
    Best(i64),
    /// There are several solutions, and the answers pass this check.
    Several(fn(&[Json]) -> bool),
}

fn facts() -> Vec<(&'static str, Fact)> {
    use Fact::*;
    let marks = |row: &str| Json::from_iter(row.chars().map(|mark| mark == '#'));
    let letters = |row: &str| Json::from_iter(row.chars().map(String::from));
    vec![
        ("abc_path", Only("/0", letters("XYRQP"))),
        ("bulls_and_cows", Only("", json!("7395"))),
        ("coloring", Several(colors_the_petersen_graph)),
        ("diagonal_sudoku", Only("/8", json!([4, 7, 5, 8, 6, 9, 3, 1, 2]))),
        ("fillomino", Only("/3", json!([6, 6, 6, 6, 5, 3]))),
        ("golomb", Best(25)),
        ("grand_mastermind", Only("", json!(["C2", "A5", "E2", "B4"]))),
        ("hands_of_time", Only("", json!([5, 4, 6, 3, 9, 8, 7, 2, 10, 1]))),
        ("hashi", Only("/0", json!([[1, 2], [1, 4], 2]))),
        ("heyawake", Only("/3", marks("#.#..#"))),
        ("hidoku", Only("/0", json!([34, 35, 36, 20, 22, 1]))),
        ("hitori", Only("/0", marks("#..#.#"))),
        ("jobshop", Best(19)),
        ("kakuro", Only("/2", json!([0, 1, 4, 9, 3, 6, 8]))),
        ("killer_sudoku", Only("/0", json!([6, 3, 8, 4, 9, 1, 2, 7, 5]))),
        ("knapsack", Only("", json!(["tent", "stove", "camera", "lantern"]))),
        ("knights_tour", Several(is_a_closed_knights_tour)),
        ("lights_out", Best(13)),
        ("lights_out_three", Best(12)),
        ("lights_out_torus", Best(5)),
        ("mastermind", Only("", letters("FCBE"))),
        ("masyu", Only("/0", json!([[1, 2], [1, 3]]))),
        ("nonogram", Only("/4", marks("#####.###"))),
        ("nurikabe", Only("/0", marks("#..###."))),
        ("pentomino", Only("/0", letters("IIIIIZZ##"))),
        ("project", Best(11)),
        ("queens", Several(has_no_queen_attacked)),
        ("roster", Best(5)),
        ("send_more_money", Only("", json!([["SEND", 9567], ["MORE", 1085], ["MONEY", 10652]]))),
        ("slitherlink", Only("/0", json!([[1, 1], [1, 2]]))),
        ("star_battle", Only("/0", marks(".....#."))),
        ("sudoku", Only("/0", json!([4, 9, 8, 7, 5, 6, 2, 1, 3]))),
        ("symbol_sudoku", Only("/5", letters("NEPLAT"))),
        ("tile_trial", Only("/12", json!([2, 8]))),
        ("tile_trial_moving", Only("/10", json!([1, 3]))),
        ("word_mastermind", Only("", json!("ROAD"))),
        ("yajilin", Only("/0", json!([[1, 1], [1, 2]]))),
        ("zebra", Only("/4", json!(["green", "Japanese", "zebra", "coffee", "Parliament"]))),
    ]
}

fn colors_the_petersen_graph(colors: &[Json]) -> bool {
    let edges = (0..5).flat_map(|v| [(v, (v + 1) % 5), (v, v + 5), (v + 5, (v + 2) % 5 + 5)]);
    edges.into_iter().all(|(a, b)| colors[a] != colors[b])
}

fn distance(a: &Json, b: &Json) -> u64 {
    a.as_u64().unwrap().abs_diff(b.as_u64().unwrap())
}

fn is_a_closed_knights_tour(tour: &[Json]) -> bool {
    let is_jump = |a: &Json, b: &Json| distance(&a[0], &b[0]) * distance(&a[1], &b[1]) == 2;
    tour.len() == 64
        && (0..64).all(|i| is_jump(&tour[i], &tour[(i + 1) % 64]) && !tour[..i].contains(&tour[i]))
}

fn has_no_queen_attacked(columns: &[Json]) -> bool {
    let is_safe = |i: usize, j: usize| ![0, (i - j) as u64].contains(&distance(&columns[i], &columns[j]));
    columns.len() == 8 && (0..8).all(|i| (0..i).all(|j| is_safe(i, j)))
}

#[test]
fn each_model_solves_its_example() {
    for (model, fact) in facts() {
        let Outcome { solutions, summary } = solve(model, None).unwrap();
        match fact {
            Fact::Only(pointer, part) => {
                assert_eq!(summary.status, Status::Unique, "{model}");
                assert_eq!(solutions[0]["answer"].pointer(pointer), Some(&part), "{model}");
            }
            Fact::Best(best) => assert_eq!(summary.objective, Some(best), "{model}"),
            Fact::Several(check) => {
                assert_eq!(summary.status, Status::Multiple, "{model}");
                assert!(solutions.iter().all(|one| check(one["answer"].as_array().unwrap())), "{model}");
            }
        }
    }
}

#[test]
fn each_model_is_tested_and_documented() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/models.md")).unwrap();
    for file in std::fs::read_dir(format!("{ROOT}/models")).unwrap() {
        let path = file.unwrap().path();
        let model = path.file_stem().unwrap().to_str().unwrap();
        assert!(facts().iter().any(|(name, _)| *name == model), "{model} has no test");
        assert!(page.contains(&format!("(../models/{model}.bt)")), "{model} is not in docs/models.md");
        assert!(std::fs::read_to_string(&path).unwrap().contains("\n# Data: "), "{model} names no data");
    }
}

#[test]
fn impossible_clues_are_named() {
    let sudoku_with_12 = format!("12{}\n{}", " .".repeat(8), ". . . . . . . . .\n".repeat(8));
    let cases = [
        ("abc_path", "A B\nC D", "5 x 5"),
        ("bulls_and_cows", "4\n1123 0 0", "all different"),
        ("diagonal_sudoku", &sudoku_with_12, "larger than the side"),
        ("fillomino", "5 .\n. .", "larger than the number of cells"),
        ("grand_mastermind", "2 AB 12\nA1B3 0 0 0", "colors and shapes"),
        ("grand_mastermind", "2 AB 12\nA1B 0 0 0", "for each peg"),
        ("heyawake", "3 .\n. .\n\na a\nb b", "larger than its room"),
        ("heyawake", "1 .\n. .\n\na a", "same size"),
        ("hidoku", "5 .\n. .", "larger than the number of cells"),
        ("kakuro", "- 46,\n,3 0", "from 1 to 45"),
        ("kakuro", "- 3\n,3 0", "a clue such as"),
        ("killer_sudoku", "9 .\n3 .\n\na a\nb b", "enough cells"),
        ("knapsack", "5\ntent 1 1\ntent 2 2", "its own name"),
        ("mastermind", "4 ABCDEF\nAAB 1 0", "one letter for each peg"),
        ("mastermind", "4 ABCDEF\nAABG 1 0", "the game's colors"),
        ("mastermind", "4 ABCDEF\nAABB 3 2", "one mark a peg"),
        ("nonogram", "3\n1\n\n1\n1", "no more cells than its line"),
        ("nurikabe", "5 .\n. .", "larger than the number of cells"),
        ("pentomino", ".....\n.....", "60 free cells"),
        ("project", "2\nwalls 1 1\n\nwalls roof", "two of the tasks"),
        ("roster", "Ana Budi\n1 1\n1", "as many nights as days"),
        ("star_battle", "1\na a\na a", "as many regions as rows"),
        ("sudoku", &sudoku_with_12, "larger than the side"),
        ("symbol_sudoku", "ABC\nA .\n. .", "one symbol for each row"),
        ("tile_trial", "..*F", "a start S"),
        ("tile_trial", "S.*.", "a finish F"),
        ("word_mastermind", "bake bakes", "the same length"),
        ("yajilin", "2x .\n. .", "n, e, s or w"),
    ];
    for (model, data, words) in cases {
        let message = solve(model, Some(data)).err().map(|error| error.to_string());
        assert!(message.as_ref().is_some_and(|message| message.contains(words)), "{model}: {message:?}");
    }
}
