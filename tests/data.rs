//! Data as people write it. Each model here only shows what it was given.

use std::io::{self, Read};

use btsolve::{Data, Error, Options, Program, Solver, Stop, Task};
use miette::Diagnostic;
use serde_json::{Value, json};

const DIGITS: &str = "given x: square grid of 1..99 or blank show x";
const LAMPS: &str = "given x: grid of \"#.\" show x";
const COUNTS: &str = "given x: grid of 0..3 or blank show x";
const RUNS: &str = "given a: lines of list of int given b: lines of list of int show x = (a, b)";
const GAME: &str =
    "given pegs: int = 4 given colors: text = \"AB\" given turns: lines of (text, int, int) = []
                    show x = (pegs, colors, turns)";

const LINE: &str = "1..4..7...5..8..2...9..3..62..5..8...6..9..3...1..4..73..6..9...7..1..4...2..5..8";

/// What each puzzle shows as `x`, and the error that ended the data, if one did.
fn puzzles(model: &str, mut data: Data) -> (Vec<Value>, Option<Error>) {
    let program = Program::parse("model.bt", model).unwrap();
    let mut solver = Solver::new(&program, Options::default());
    let mut values = Vec::new();
    loop {
        match solver.next_puzzle(&mut data, Task::First(1)) {
            Ok(Some(mut search)) => {
                let mut line = Vec::new();
                search.next_solution().unwrap().unwrap().write_json(1, &mut line).unwrap();
                values.push(serde_json::from_slice::<Value>(&line).unwrap()["solution"]["x"].take());
            }
            Ok(None) => return (values, None),
            Err(error) => return (values, Some(error)),
        }
    }
}

fn data(text: &str) -> Data {
    Data::text(if text.starts_with('{') || text.starts_with("[{") { "data.json" } else { "data.txt" }, text)
}

#[track_caller]
fn reads(model: &str, text: &str, expected: &[Value]) {
    let (values, error) = puzzles(model, data(text));
    assert!(error.is_none(), "{text}\n{:?}", error.map(|error| explanation(&error)));
    assert_eq!(values, expected, "{text}");
}

fn explanation(error: &Error) -> String {
    let labels = error.labels().into_iter().flatten().filter_map(|label| label.label().map(String::from));
    let help = error.help().map(|help| help.to_string());
    let place = error.position().map(|(name, line, column)| format!("{name}:{line}:{column}"));
    place.into_iter().chain([error.to_string()]).chain(labels).chain(help).collect::<Vec<_>>().join(" | ")
}

/// The data gives `good` puzzles, then an error at `line` that says `words`.
#[track_caller]
fn refuses(model: &str, text: &str, good: usize, line: usize, words: &str) {
    let (values, error) = puzzles(model, data(text));
    let said = explanation(&error.unwrap_or_else(|| panic!("{text}\nwas read as {values:?}")));
    assert!(said.contains(&format!(":{line}:")) && said.contains(words), "{text}\n{said}");
    assert_eq!(values.len(), good, "{text}");
}

fn nine() -> Value {
    let cells: Vec<_> = LINE.chars().map(|cell| cell.to_digit(10)).collect();
    json!(cells.chunks(9).collect::<Vec<_>>())
}

/// The rows of `LINE`, each with `between` its cells and `across` its groups of three.
fn rows(blank: &str, between: &str, across: &str) -> Vec<String> {
    let cells: Vec<String> = LINE.chars().map(|cell| cell.to_string().replace('.', blank)).collect();
    let groups: Vec<String> = cells.chunks(3).map(|group| group.join(between)).collect();
    groups.chunks(3).map(|row| row.join(across)).collect()
}

fn plain() -> String {
    rows(".", "", "").join("\n")
}

fn sheet(blank: &str, separator: &str) -> String {
    rows(blank, separator, separator).join("\n")
}

fn banded(rows: Vec<String>, rule: &str) -> String {
    rows.chunks(3).map(|band| band.join("\n")).collect::<Vec<_>>().join(&format!("\n{rule}\n"))
}

fn each_line(text: &str, before: &str, after: &str) -> String {
    text.lines().map(|line| format!("{before}{line}{after}\n")).collect()
}

fn with_line(text: &str, number: usize, new: &str) -> String {
    let lines = text.lines().zip(1..).map(|(line, at)| if at == number { new } else { line });
    lines.collect::<Vec<_>>().join("\n")
}

fn layouts() -> Vec<String> {
    let framed = each_line(&banded(rows(".", "", "|"), "---+---+---"), "|", "|");
    let boxed = each_line(&banded(rows("0", " ", " │ "), "──────┼───────┼──────"), "│ ", " │");
    let table = each_line(&sheet(" ", " | "), "| ", " |");
    vec![
        LINE.into(),
        LINE.replace('.', "0"),
        plain(),
        each_line(&plain(), "   ", "  "),
        each_line(&plain(), "\t", "\t"),
        sheet("-", " "),
        sheet("_", "\u{a0}"),
        format!("9 9\n{}", sheet("-", " ")),
        format!("9x9\n\n{}", plain()),
        banded(rows("0", "", " "), ""),
        banded(rows(".", " ", "  "), ""),
        banded(rows(".", " ", " | "), "------|-------|------"),
        banded(rows(".", "", "|"), "-----------"),
        banded(rows(".", "", "|"), "---|---|---"),
        banded(rows("-", "", "|"), "---+---+---"),
        banded(rows("-", "", "|"), "---|---|---"),
        banded(rows("-", "", "!"), "---!---!---"),
        banded(rows("_", "", "|"), "---|---|---"),
        format!("*-----------*\n{framed}*-----------*"),
        format!("┌───────┐\n{boxed}└───────┘"),
        format!("| a | b | c | d | e | f | g | h | i |\n|---|---|---|---|---|---|---|---|---|\n{table}"),
        each_line(&sheet("0", ", "), "[", "],"),
        format!("#Dby somebody\n#B2020-02-02\n{}", plain()),
        format!("[Puzzle]\n{}", plain()),
        format!("Sunday's puzzle\n===============\n\n{}\n# the end", plain()),
        format!("id,puzzle,solution\n7,{LINE},{}", "123456789".repeat(9)),
        format!("\"{LINE}\";hard"),
        format!("{LINE} # rated 3.4"),
        format!("1\n{LINE}"),
        rows(".", "", "").join(" "),
        rows("", ",", ",").join(","),
        rows("0", " ", " ").join(" "),
        sheet("", ","),
        sheet("", "\t"),
        sheet("0", ";"),
    ]
}

#[test]
fn a_slip_in_any_layout_is_blamed_on_its_line() {
    for text in layouts() {
        // The first two of these digits may be in a title.
        for (at, _) in text.match_indices(['7', '8', '9']).skip(2).take(7) {
            let line = text[..at].matches('\n').count() + 1;
            let damaged = format!("{}?{}\n\n{text}", &text[..at], &text[at + 1..]);
            refuses(DIGITS, &damaged, 0, line, "`?`");
        }
    }
}

#[test]
fn a_square_grid_in_every_layout() {
    for text in layouts() {
        reads(DIGITS, &text, &[nine()]);
        reads(DIGITS, &format!("{text}\n\n{text}\n"), &[nine(), nine()]);
    }
}

#[test]
fn a_square_grid_from_a_spreadsheet() {
    for separator in [",", ";", "\t"] {
        for blank in ["", ".", "0"] {
            let (grid, gap) = (sheet(blank, separator), separator.repeat(8));
            let headings = ["A", "B", "C", "D", "E", "F", "G", "H", "I"].join(separator);
            reads(DIGITS, &format!("{headings}\n{grid}"), &[nine()]);
            reads(DIGITS, &format!("My puzzle{gap}\n{gap}\n{grid}\n{gap}\n{gap}"), &[nine()]);
            reads(DIGITS, &each_line(&grid, "", separator), &[nine()]);
            reads(DIGITS, &each_line(&grid, separator, ""), &[nine()]);
            for between in ["\n", "\n\n", &format!("\n{gap}\n")] {
                reads(DIGITS, &[&*grid; 3].join(between), &[nine(), nine(), nine()]);
            }
        }
    }
    reads(DIGITS, &each_line(&sheet("", "\",\""), "\"", "\""), &[nine()]);
    reads(DIGITS, &sheet("", ",").replacen('\n', "\n  \n", 1), &[nine()]);
    reads(DIGITS, &format!("Report,,\n,,\nid,grid,time\n,,(s)\n1,{LINE},2.5"), &[nine()]);
    refuses(DIGITS, "1,0,\n0,2,\n3,0,", 0, 1, "do not make a grid");
    reads(DIGITS, "1.0,\n,2.0", &[json!([[1, null], [null, 2]])]);
}

#[test]
fn empty_cells_are_blanks_unless_blanks_are_written_out() {
    reads(DIGITS, "\t\t\n1\t\t2\n\t3\t", &[json!([[null, null, null], [1, null, 2], [null, 3, null]])]);
    reads(COUNTS, "1\t\t2\n\t3\t0", &[json!([[1, null, 2], [null, 3, 0]])]);
    reads(COUNTS, ",,\n1,2,\n,,", &[json!([[null, null, null], [1, 2, null], [null, null, null]])]);
    reads(COUNTS, ",,\n1,-,\n,,\n-,2,", &[json!([[1, null]]), json!([[null, 2]])]);
    let blank_top = json!([[null, null], [1, 2]]);
    reads(DIGITS, ",\n1,2\n\n,\n1,2", &[blank_top.clone(), blank_top]);
    refuses(DIGITS, ",,\n1,2,\n,3,1\n,,", 0, 1, "two readings fit");
    refuses(COUNTS, "Monday,,\n,,\n1,2,\n,3,1", 0, 2, "two readings fit");
}

#[test]
fn many_puzzles_to_a_file() {
    let titled: String =
        (1..=3).map(|number| format!("Grid {number:02}\n{}\n", rows("0", "", "").join("\n"))).collect();
    reads(DIGITS, &[&*banded(rows("0", "", " "), ""); 2].join("\n"), &[nine(), nine()]);
    reads(DIGITS, &titled, &[nine(), nine(), nine()]);
    reads(DIGITS, &format!("{LINE}\n").repeat(81), &vec![nine(); 81]);
    reads(DIGITS, &format!("{}\n", rows("0", ",", ",").join(",")).repeat(200), &vec![nine(); 200]);
    reads(LAMPS, "Level 1\n#.\n..\nLevel 2\n.#\n", &[json!([["#", "."], [".", "."]]), json!([[".", "#"]])]);
    reads("given x: int show x", "4 5\n\n6", &[json!(4), json!(5), json!(6)]);
}

#[test]
fn an_error_blames_the_first_row_that_differs() {
    refuses(DIGITS, &with_line(&plain(), 6, "..1..4.."), 0, 6, "8 cells");
    refuses(DIGITS, &with_line(&plain(), 1, "1..4..7."), 0, 1, "8 cells");
    refuses(DIGITS, &with_line(&plain(), 1, "1..4?.7.."), 0, 1, "`?`");
    refuses(DIGITS, &with_line(&sheet(".", " "), 4, "2 . . 5 . . 800 . ."), 0, 4, "from 1 to 99");
    refuses(DIGITS, &with_line(&sheet("", ","), 3, ",,9,,,3,,"), 0, 3, "8 cells");
    refuses(DIGITS, &with_line(&sheet("", ";"), 9, ";;2;;;S;;;8"), 0, 9, "`S`");
    refuses(
        DIGITS,
        &with_line(&banded(rows(".", " ", " | "), "--+--"), 6, ". 6 . | . 9 | . 3 ."),
        0,
        6,
        "8 cells",
    );
    refuses(DIGITS, &with_line(&banded(rows("0", "", " "), ""), 10, "070 010 04"), 0, 10, "8 cells");
    refuses(DIGITS, &format!("Puzzle 1\n{}", with_line(&plain(), 2, "x5..8..2.")), 0, 3, "`x`");
    refuses(COUNTS, "1 2\n. 7", 0, 2, "from 0 to 3");
    refuses(COUNTS, "1 2 3\n1 12\n. . .", 0, 2, "`12`");
    refuses(LAMPS, "#..\n.#.\n. #.\n...", 0, 3, "spaces");
}

#[test]
fn a_damaged_row_is_never_a_title() {
    refuses(LAMPS, "#.#\n#...\n....\n.##.", 0, 1, "3 cells");
    refuses(LAMPS, "#.x.\n#...\n....", 0, 1, "`x`");
    refuses(LAMPS, "xxxx\n#...\n....", 0, 1, "`x`");
    refuses(COUNTS, "2\n1 . 2 .\n. . 3 .", 0, 1, "neither a row nor");
    refuses(COUNTS, "5 4\n1 . 2 .\n. . 3 .", 0, 1, "2 rows of 4 cells");
    refuses(DIGITS, &format!("{LINE}\n{}\n{LINE}", &LINE[1..]), 1, 2, "80 cells");
    refuses(DIGITS, &format!("{LINE}\n{}\n{LINE}", &LINE[..12]), 1, 2, "12 cells");
    refuses(DIGITS, &format!("puzzle,solution\n{},{}", &LINE[1..], "123456789".repeat(9)), 0, 2, "80 cells");
    refuses(GAME, "2 AB\nAB 1\nBB 0 0", 0, 2, "ends too soon");
    refuses(RUNS, "l 2\n3\n\n1", 0, 1, "`l`");
}

#[test]
fn a_grid_that_lacks_a_row_borrows_none_from_the_next() {
    let short = rows(".", "", "")[..8].join("\n");
    refuses(DIGITS, &format!("{short}\n\n{}", plain()), 0, 8, "8 rows of 9 cells");
    refuses(DIGITS, &format!("Grid 1\n{short}\nGrid 2\n{}", plain()), 0, 10, "title");
    refuses(DIGITS, &format!("{}\n\n{}", rows(".", "", "")[..3].join("\n"), plain()), 0, 3, "3 rows");
}

#[test]
fn a_rule_is_told_from_a_row_of_dashes_by_its_place() {
    for (dash, bar) in [("-", "|"), ("-", "!"), ("_", ":"), ("-", " | "), ("-", "")] {
        let rule = [&*dash.repeat(3); 3].join(bar);
        for blank_row in 0..9 {
            let (mut rows, mut grid) = (rows(dash, "", bar), nine());
            (rows[blank_row], grid[blank_row]) = (rule.clone(), json!(vec![(); 9]));
            let ruled = banded(rows.clone(), &rule);
            for text in [
                rows.join("\n"),
                banded(rows, "---+---+---"),
                format!("{rule}\n{ruled}\n{rule}"),
                format!("Monday\n{ruled}\n{rule}"),
                ruled,
            ] {
                reads(DIGITS, &format!("{text}\n\n{text}"), &[grid.clone(), grid.clone()]);
            }
        }
    }
}

#[test]
fn rules_of_dashes_never_stand_in_for_missing_rows() {
    for (dash, bar) in [("-", "|"), ("-", "!"), ("_", "|"), ("-", " | ")] {
        let rule = [&*dash.repeat(3); 3].join(bar);
        let first = |count: usize| banded(rows(dash, "", bar)[..count].to_vec(), &rule);
        refuses(DIGITS, &first(7), 0, 4, "a row of blanks, or a rule");
        refuses(DIGITS, &format!("{}\n\n{}", first(7), first(9)), 0, 4, "two readings fit");
        refuses(DIGITS, &format!("{rule}\n{}\n{rule}", first(6)), 0, 5, "two readings fit");
        refuses(DIGITS, &first(8), 0, 10, "8 rows of 9 cells");
        refuses("given x: grid of 1..9 or blank show x", &first(9), 0, 4, "a row of blanks or a rule");
    }
    reads(COUNTS, "1-|-2\n--|--", &[json!([[1, null, null, 2], [null, null, null, null]])]);
}

#[test]
fn a_rule_of_spaced_dashes_is_no_row() {
    for blank in [".", "-", "0"] {
        for (across, rule) in [(" | ", "- - - | - - - | - - -"), (" ", "- - - - - - - - -")] {
            reads(DIGITS, &banded(rows(blank, " ", across), rule), &[nine()]);
        }
    }
    let grid = json!([[1, 2, 3, 4], [3, 4, 1, 2], [null, null, null, null], [4, 3, 2, 1]]);
    reads(DIGITS, "1 2 | 3 4\n3 4 | 1 2\n- - | - -\n4 3 | 2 1", &[grid]);
    let grid = json!([[1, 2, 3, 4], [3, 4, 1, 2], [2, null, 4, 3], [4, 3, 2, 1]]);
    reads(DIGITS, "1 2 | 3 4\n3 4 | 1 2\n- - | - -\n2 . | 4 3\n4 3 | 2 1", &[grid]);
    refuses(DIGITS, "1234\n3412\n----\n2-43\n4321", 0, 3, "a row of blanks or a rule");
    refuses(DIGITS, "1234\n3412\n----\n2-43\n----", 0, 3, "a row of blanks or a rule");
}

#[test]
fn a_ruled_grid_of_dashes_reads_right_or_is_refused() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut read = 0;
    for _ in 0..4000 {
        let (band, side) = [(2, 4), (2, 6), (3, 6), (3, 9)][random.usize(..4)];
        let (dash, bar) = (["-", "_"][random.usize(..2)], ["|", "!", ":", " | "][random.usize(..4)]);
        let frame = if random.bool() { bar.trim() } else { "" };
        let mut grid = vec![vec![None; side]; side];
        for row in &mut grid {
            let share = [0.0, 0.6, 0.6, 0.6][random.usize(..4)];
            row.fill_with(|| (random.f32() < share).then(|| random.usize(1..=side)));
        }
        (grid[1][0], grid[1][1]) = (Some(1), None);
        let line = |row: &Vec<Option<usize>>| {
            let cells: Vec<String> =
                row.iter().map(|cell| cell.map_or(dash.into(), |n| n.to_string())).collect();
            format!(
                "{frame}{}{frame}",
                cells.chunks(side / band).map(<[_]>::concat).collect::<Vec<_>>().join(bar)
            )
        };
        let (rule, rows) = (line(&vec![None; side]), grid.iter().map(line).collect::<Vec<_>>());
        let kept = side - [0, 0, 1, 2][random.usize(..4)];
        let bands: Vec<String> = rows[..kept].chunks(band).map(|band| band.join("\n")).collect();
        let mut text = bands.join(&format!("\n{rule}\n"));
        if random.bool() {
            text = format!("{rule}\n{text}\n{rule}");
        }
        match puzzles(DIGITS, data(&text)) {
            (values, None) if kept == side => {
                assert_eq!(values, [json!(grid)], "{text}");
                read += 1;
            }
            (values, _) => assert!(values.is_empty(), "{text}\nwas read as {}", values[0]),
        }
    }
    assert!(read > 1500, "only {read} grids were read");
}

#[test]
fn a_large_framed_grid_is_blamed_at_its_damaged_row() {
    for row in ["|1-2|-34|", "|1.2|.34|", "| 1 - 2 | - 3 4 |"] {
        let text = format!("{}{}", format!("{row}\n").repeat(20_000), row.replace('3', "x"));
        refuses("given x: grid of 1..9 or blank show x", &text, 0, 20_001, "`x` does not fit");
    }
}

#[test]
fn groups_of_digits_are_not_padded_numbers() {
    let mut grid = vec![vec![None; 9]; 9];
    grid[0][4] = Some(7);
    for (between, rule) in [(" ", ""), ("|", "---+---+---")] {
        let mut rows = vec![["000"; 3].join(between); 9];
        rows[0] = ["000", "070", "000"].join(between);
        reads(DIGITS, &banded(rows, rule), &[json!(grid)]);
    }
    reads(DIGITS, "01 00\n00 16", &[json!([[1, null], [null, 16]])]);
}

#[test]
fn the_plain_reading_wins() {
    reads(COUNTS, "2 2\n- 1", &[json!([[2, 2], [null, 1]])]);
    reads(COUNTS, "2 3\n- 1 0\n3 - -", &[json!([[null, 1, 0], [3, null, null]])]);
    reads(LAMPS, "# a comment\n##.\n#..", &[json!([["#", "#", "."], ["#", ".", "."]])]);
    reads("given x: grid of text show x", "- 4, 3,\n,7 0 0", &[json!([["-", "4,", "3,"], [",7", "0", "0"]])]);
}

#[test]
fn words_follow_their_type() {
    let list = |of: &str| format!("given x: list of {of} show x");
    reads(&list("1..9 or blank"), "1 0 . - _", &[json!([1, null, null, null, null])]);
    reads(&list("int or blank"), "0 - -3 +4", &[json!([0, null, -3, 4])]);
    reads(&list("[\"red\", \"Green\"]"), "RED green", &[json!(["red", "Green"])]);
    reads(&list("\"aAb\""), "a A B", &[json!(["a", "A", "b"])]);
    reads(&list("bool"), "true FALSE 1", &[json!([true, false, true])]);
    reads(&list("(int, text)"), "1 a 2 b", &[json!([[1, "a"], [2, "b"]])]);
    reads(
        "given x: grid of (int, int) show x",
        "1 2 3 4\n5 6 7 8",
        &[json!([[[1, 2], [3, 4]], [[5, 6], [7, 8]]])],
    );
    refuses(&list("[\"ab\", \"AB\"]"), "Ab", 0, 1, "`ab` or `AB`");
    reads(&list("int"), "4.0 1.2E+01 −3", &[json!([4, 12, -3])]);
    for inexact in ["4.5", "1.2E+05", "1.000"] {
        refuses(&list("int"), inexact, 0, 1, inexact);
    }
    refuses(&list("int"), "99999999999999999999", 0, 1, "whole number");
    refuses("given x: int show x", "1,500", 0, 1, "more than the model reads");
}

#[test]
fn lines_of_values_as_people_write_them() {
    let runs = [json!([[[1, 2], [3]], [[2], [1, 1]]])];
    for text in [
        "1 2\n3\n\n2\n1 1",
        "1,2\n3,\n,\n2,\n1,1",
        "1;2\n;3\n\n;2\n1;1",
        "rows\n1 2\n3\ncolumns\n2\n1 1",
        "# A small one\n\nRows:\n1, 2\n3 # the base\n\nColumns:\n[2]\n[1, 1]\n# done",
    ] {
        reads(RUNS, text, &runs);
    }
    let game = [json!([2, "AB", [["AB", 1, 0], ["BB", 0, 0]]])];
    for text in [
        "2 AB\nAB 1 0\nBB 0 0",
        "Game 1\n2 AB\nguess black white\nAB\t1\t0\nBB 0 0",
        "pegs,colors,\n2,AB,\n,,\nguess,black,white\n\"AB\",1,0\nBB, 0, 0\n,,",
        "2 AB\n\nAB 1 0\n# a miss\nBB 0 0",
    ] {
        reads(GAME, text, &game);
    }
    reads("given x: lines of (int, int) show x", "2\n1 2\n3 4", &[json!([[1, 2], [3, 4]])]);
    refuses("given x: lines of (int, int) show x", "3\n1 2\n3 4", 0, 1, "2 lines");
    refuses(GAME, "2 AB\nAB 1 0\nBB 0 0 1", 0, 3, "left over");
    refuses(GAME, "2,AB\nAB,1,0\nBB,x,0", 0, 3, "`x`");
    refuses(RUNS, "# rows\n1\n# columns\n1", 0, 3, "two readings fit");
}

#[test]
fn a_default_applies_where_the_data_ends() {
    reads(GAME, "3", &[json!([3, "AB", []])]);
    reads(GAME, "", &[json!([4, "AB", []])]);
    assert_eq!(puzzles(GAME, Data::default()).0, [json!([4, "AB", []])]);
    refuses(RUNS, "1\n2\n", 0, 2, "ends before `b`");
    refuses("show x = 1", "\n5", 0, 2, "reads none");
}

#[test]
fn json_supplies_values_by_name() {
    let strings = json!(rows(".", "", ""));
    let flat: Vec<_> = LINE.chars().map(|cell| cell.to_digit(10).unwrap_or(0)).collect();
    for grid in [nine(), json!(LINE), json!(plain()), strings, json!(flat)] {
        let object = serde_json::to_string_pretty(&json!({ "x": grid })).unwrap();
        reads(DIGITS, &format!("{object}\n{object}"), &[nine(), nine()]);
        reads(DIGITS, &format!("[{object}, {object}]"), &[nine(), nine()]);
    }
    assert_eq!(puzzles(DIGITS, Data::text("bare.json", &nine().to_string())).0, [nine()]);
    reads(
        GAME,
        r#"{"turns": [["AB", 1, "0"], "BB 0 0"], "pegs": null}"#,
        &[json!([4, "AB", [["AB", 1, 0], ["BB", 0, 0]]])],
    );
}

#[test]
fn json_arrays_are_cut_at_their_own_commas_only() {
    const TEXTS: &str = "given x: lines of list of text show x";
    let texts = json!([["a,b", "]", "[[", "}"], [], ["\"],", "\\", "é\\\"{"], ["x".repeat(600)]]);
    let object = json!({ "x": texts });
    for text in [object.to_string(), serde_json::to_string_pretty(&object).unwrap()] {
        reads(TEXTS, &format!("{text} {text}\n{text}"), &[texts.clone(), texts.clone(), texts.clone()]);
    }
    reads(TEXTS, "{\"x\": [ [ ] ,\t[ \"a\" ] ] }", &[json!([[], ["a"]])]);
    refuses(TEXTS, r#"{"x": [[{"a": 1, "b": [2, {}]}], ["c"]]}"#, 0, 1, "an object does not fit");
    refuses(TEXTS, r#"{"x": [{"a": [1, {}], "b": "}"}, ["c"]]}"#, 0, 1, "an object does not fit");
}

#[test]
fn json_errors_have_their_place() {
    refuses(DIGITS, "{\"x\": [\n[1, 2],\n[2, 100]]}", 0, 3, "from 1 to 99");
    refuses(COUNTS, "{\"x\": [\n[1],\n[2, 1],\n[0, 0]]}", 0, 2, "1 cell");
    refuses(GAME, "{}\n{\n\"peg\": 3}", 1, 3, "did you mean `pegs`?");
    refuses(GAME, "{\"pegs\": 3,\n\"pegs\": 4}", 0, 2, "twice");
    refuses(GAME, "{\"pegs\": 3,\n\"colors\" \"AB\"\n}", 0, 2, "not valid JSON");
    refuses(GAME, "[{\"pegs\": 3}\n", 1, 1, "not valid JSON");
    refuses(RUNS, "{\"a\": [[1]]}", 0, 1, "no value for `b`");
}

#[test]
fn settings_hold_for_every_puzzle_of_every_file() {
    let mut data = data("AB\n\nAB 1 0\n\nXY").chain(data(r#"{"pegs": 9, "colors": "Q"}"#));
    data.set("pegs", "2");
    let expected = [json!([2, "AB", [["AB", 1, 0]]]), json!([2, "XY", []]), json!([2, "Q", []])];
    assert_eq!(puzzles(GAME, data).0, expected);

    let set = |model: &str, name: &str, value: &str| {
        let mut data = Data::default();
        data.set(name, value);
        let (values, error) = puzzles(model, data);
        error.map_or(Ok(values), |error| Err(explanation(&error)))
    };
    assert_eq!(set(DIGITS, "x", LINE), Ok(vec![nine()]));
    for (list, expected) in
        [("1 2", json!([1, 2])), ("1,2", json!([1, 2])), ("[1, 2]", json!([1, 2])), ("", json!([]))]
    {
        assert_eq!(set("given x: list of int show x", "x", list), Ok(vec![expected]));
    }
    assert!(set(GAME, "peg", "3").unwrap_err().contains("did you mean `pegs`?"));
    assert!(set(GAME, "pegs", "3 4").unwrap_err().contains("-D pegs:1:3"));
}

#[test]
fn line_ends_and_encodings_make_no_difference() {
    let text = format!("Rätsel\n{}\n\n{}\n", plain(), plain());
    let utf16 =
        |order: fn(u16) -> [u8; 2]| format!("\u{feff}{text}").encode_utf16().flat_map(order).collect();
    let saved: [Vec<u8>; 6] = [
        text.replace('\n', "\r\n").into(),
        text.replace('\n', "\r").into(),
        format!("\u{feff}{text}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        text.chars().map(|latin| latin as u8).collect(),
    ];
    for bytes in saved {
        let (values, error) = puzzles(DIGITS, Data::reader("data.txt", io::Cursor::new(bytes)));
        assert_eq!((values, error.map(|error| explanation(&error))), (vec![nine(), nine()], None));
    }
    refuses(DIGITS, "12\n2\0", 0, 2, "not a text file");
}

#[test]
fn errors_keep_their_line_far_into_a_stream() {
    let text = format!("{LINE}\n").repeat(3000) + &LINE.replace('9', "?");
    refuses(DIGITS, &text, 3000, 3001, "`?`");
    refuses("given x: list of int show x", &format!("{}x", "1 ".repeat(50_000)), 0, 1, ":1:100001:");
}

#[test]
fn an_endless_puzzle_meets_the_limit() {
    for byte in [b'1', b'\n'] {
        let (_, error) = puzzles(DIGITS, Data::reader("endless", io::repeat(byte).take(u64::MAX)));
        assert!(error.unwrap().to_string().contains("over the limit"));
    }
}

#[test]
fn a_stop_cuts_a_large_puzzle_short() {
    let (mut data, stop) = (data(&"#.\n".repeat(100_000)), Stop::default());
    data.stop_on(stop.clone());
    stop.request();
    assert_eq!(puzzles(LAMPS, data).1.unwrap().to_string(), "stopped while reading data.txt");
}

#[test]
fn the_damage_in_a_large_grid_is_found() {
    let model = "given g: grid of 1..9 or blank  show cells = len(g)";
    let rows = |row: &str| format!("{row}\n").repeat(20_000);
    let long_row = "1 2 ".repeat(20_000);
    for (text, line, column) in [
        (rows("1 2") + "1 x", 20_001, 3),
        (rows("1,,2") + "1,x,2\n1,,2", 20_001, 3),
        (rows("1234") + "123", 20_001, 1),
        (rows("# note") + "1 2\n1 x", 20_002, 3),
        (format!("{long_row}\n{long_row}x"), 2, 80_001),
    ] {
        let error = puzzles(model, data(&text)).1.unwrap();
        let is_placed = error.position() == Some(("data.txt", line, column))
            || error.to_string().starts_with(&format!("data.txt:{line}:{column}:"));
        assert!(is_placed, "{line}: {error}");
    }
    for text in [rows("1 2") + "---\n1 2", rows("# note") + &rows("1 2") + "|1 2|"] {
        assert!(puzzles(model, data(&text)).1.is_none());
    }
}

#[test]
fn a_failed_assert_names_the_puzzle() {
    let (values, error) = puzzles("given x: int assert x < 5, \"too big\" show x", data("1\n\n# next\n7"));
    let error = error.unwrap();
    let place = error.related().unwrap().next().unwrap().to_string();
    assert_eq!(
        (values.len(), error.to_string(), place),
        (1, "too big".into(), "in puzzle 2 of data.txt".into())
    );
}

#[test]
fn an_error_in_the_example_points_into_the_model() {
    let model = "given x: grid of 1..3\nexample \"\"\"\n    1 2\n    3 4\n\"\"\"\nshow x";
    let (_, error) = puzzles(model, Data::example(&Program::parse("model.bt", model).unwrap()));
    assert_eq!(error.unwrap().position(), Some(("model.bt", 4, 7)));
}
