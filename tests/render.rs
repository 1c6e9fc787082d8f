//! How solutions are drawn and written. The structure of a value decides, so most models here are constants.

use btsolve::{Data, Options, Program, Solution, Solver, Task};

/// `grid(["ab", ".c"])` with `.` for a blank, and grids of numbers and of Booleans made from it.
const HELPERS: &str = r##"
    fn grid(rows) = [(r, c): if rows[r][c] == "." then blank else rows[r][c]
                     for (r, c) in cells(len(rows), len(rows[1]))]
    fn numbers(rows) = [c: int(grid(rows)[c]) for c in filled(grid(rows))]
    fn shading(rows) = [c: grid(rows)[c] == "#" for c in cells(grid(rows))]
"##;

fn render(model: &str, data: &str, write: impl Fn(&Solution, &Data, &mut Vec<u8>)) -> String {
    let program = Program::parse("model.bt", &format!("{HELPERS}{model}")).unwrap();
    let (mut solver, mut data) = (Solver::new(&program, Options::default()), Data::text("data.txt", data));
    let mut out = Vec::new();
    while let Some(mut search) = solver.next_puzzle(&mut data, Task::First(1)).unwrap() {
        write(&search.next_solution().unwrap().unwrap(), &data, &mut out);
    }
    String::from_utf8(out).unwrap()
}

#[track_caller]
fn draws(model: &str, lines: &[&str]) {
    let text = render(model, "", |solution, _, out| out.extend(solution.to_string().bytes()));
    assert_eq!(text.lines().collect::<Vec<_>>(), lines, "\n{text}");
}

fn json(value: &str) -> String {
    let line =
        render(&format!("show x = {value}"), "", |solution, _, out| solution.write_json(1, out).unwrap());
    line.strip_prefix(r#"{"puzzle":1,"solution":{"x":"#).unwrap().strip_suffix("}}\n").unwrap().into()
}

fn as_data(model: &str, data: &str) -> String {
    render(model, data, |solution, data, out| solution.write_data(data, out).unwrap())
}

#[test]
fn a_grid_is_aligned() {
    draws("show x = [(1, 1): 7, (1, 2): 100, (2, 2): blank, (2, 3): -4]", &["  7 100", "      ·  -4"]);
    draws(r#"show x = [(1, 1): "猫", (1, 2): "a", (2, 1): "b", (2, 2): "c"]"#, &["猫  a", " b  c"]);
}

#[test]
fn a_latin_square_gets_boxes_only_where_they_hold() {
    draws(
        r#"show x = numbers(["1234", "3412", "2143", "4321"])"#,
        &[
            "┌─────┬─────┐",
            "│ 1 2 │ 3 4 │",
            "│ 3 4 │ 1 2 │",
            "├─────┼─────┤",
            "│ 2 1 │ 4 3 │",
            "│ 4 3 │ 2 1 │",
            "└─────┴─────┘",
        ],
    );
    draws(
        r#"show x = numbers(["1234", "2341", "3412", "4123"])"#,
        &["1 2 3 4", "2 3 4 1", "3 4 1 2", "4 1 2 3"],
    );
}

#[test]
fn patches_get_borders() {
    draws(
        r#"show x = numbers(["331", "322"])"#,
        &["┌───────┬───┐", "│ 3   3 │ 1 │", "│   ┌───┴───┤", "│ 3 │ 2   2 │", "└───┴───────┘"],
    );
    draws(
        r#"show x = grid(["LII", "LL."])"#,
        &["┌───┬───────┐", "│ L │ I   I │", "│   └───┬───┤", "│ L   L │ · │", "└───────┴───┘"],
    );
}

#[test]
fn shading_keeps_its_clues_and_rooms() {
    draws(r###"show x = shading([".#", "##"])"###, &["· ██", "████"]);
    draws(r##"show x = shading(["..#", "#.."]) on grid(["2..", "..1"])"##, &[" 2  · ███", "███ ·  1"]);
    // Numbers that recur apart from each other are clues, not the names of rooms.
    draws(r##"show x = shading(["#..", "..."]) on grid(["112", "221"])"##, &["█1█ 1  2", " 2  2  1"]);
    draws(
        r##"show x = shading(["#..", "..."]) on (grid(["...", "..0"]), grid(["aab", "abb"]))"##,
        &["┌───────┬───┐", "│███  · │ · │", "│   ┌───┘   │", "│ · │ ·   0 │", "└───┴───────┘"],
    );
    draws("show x = [(1, 1), (2, 3)] on cells(2, 3)", &["██· ·", "· · ██"]);
}

#[test]
fn a_clue_shows_through_where_there_is_no_answer() {
    draws(r#"show x = [(1, 1): 0, (1, 2): 4] on [(1, 1): ",4", (1, 2): "0"]"#, &["█,4█  4"]);
}

/// The same four links, which reach neither the last row nor the last column of either lattice.
fn small_loop(side: usize, shown: &str) -> String {
    format!(
        r#"var line[links(cells({side}, {side}))] in bool
           for link in keys(line) {{ require line[link] == (link in sides((1, 1))) }}
           show x = {shown} on grid(["...", "..w", "..."])"#
    )
}

#[test]
fn the_links_that_could_be_chosen_tell_corners_from_centers() {
    for shown in ["chosen(line)", "line", "tour(line)"] {
        let on_corners =
            ["┌───┐   ·   ·", "│   │", "└───┘   ·   ·", "          w", "·   ·   ·   ·", "", "·   ·   ·   ·"];
        draws(&small_loop(4, shown), &on_corners);
        draws(&small_loop(3, shown), &["┌───┐   ·", "│   │", "└───┘   w", "", "·   ·   ·"]);
    }
}

#[test]
fn bridges_are_single_or_double() {
    draws(
        r#"show x = [((1, 1), (1, 3), 2), ((1, 1), (2, 1), 1), ((1, 3), (2, 3), 2), ((2, 1), (2, 3), 0)]
           on grid(["3.4", "1.2"])"#,
        &["3═══════4", "│       ║", "1   ·   2"],
    );
}

#[test]
fn a_walk_is_drawn_on_its_board() {
    draws(
        r##"show x = [(1, 1), (1, 2), (2, 2), (1, 2), (1, 3)] on grid(["S@F", "#*#"])"##,
        &["S → @ → F", "    ↕", "#   *   #", "moves: →↓↑→"],
    );
    draws("show x = [(1, 1), (1, 2), (2, 2), (2, 1)]", &["1 → 2", "    ↓", "4 ← 3"]);
    draws(
        "show x = [(1, 1), (2, 3), (3, 1), (1, 2), (3, 3), (2, 1), (1, 3), (3, 2)]",
        &["1 4 7", "6 · 2", "3 8 5"],
    );
}

#[test]
fn other_values_are_lines_or_tables() {
    draws(
        r#"show n = 3 show word = "two words" show marks = [0, 1, 4] show spans = [(9, 20), (3, 4)] show none = []"#,
        &["n = 3", "word = two words", "marks = 0 1 4", "spans = [(9, 20), (3, 4)]", "none = []"],
    );
    draws(
        r#"show age = ["Ann": 7, "Bertram": 12] show n = 1"#,
        &["age:", "Ann       7", "Bertram  12", "n = 1"],
    );
    draws("show x = [[0, 12, 100], [15, 7]]", &[" 0  12  100", "15   7"]);
    draws(
        r#"show x = [(who, day): day == len(who) for who in ["A", "Bo"] for day in 1..2]"#,
        &["    1  2", "A   █  ·", "Bo  ·  █"],
    );
    draws("show x = [(1, 1000000000000): 5]", &["   1000000000000", "1              5"]);
}

#[test]
fn json_follows_the_keys() {
    assert_eq!(
        json(r#"(1, -20, true, blank, "a\"\n", (2, 3), 1..3, [])"#),
        r#"[1,-20,true,null,"a\"\n",[2,3],[1,2,3],[]]"#
    );
    assert_eq!(json("[(2, 2): 1, (1, 2): 2, (2, 1): blank]"), "[[null,2],[null,1]]");
    assert_eq!(json(r#"["a": 1, "b": 2]"#), r#"[["a",1],["b",2]]"#);
    assert_eq!(json("[(0, 1): 5]"), "[[[0,1],5]]");
}

#[test]
fn data_keeps_the_layout_of_its_input() {
    let echo = "given x: square grid of 1..99 or blank show x";
    let line = "12.".repeat(27);
    assert_eq!(as_data(echo, &format!("{line}\n7,{line}")), format!("{line}\n{line}\n"));
    assert_eq!(as_data(echo, "10\n02\n\n1 .\n. 20\n\n1;\n;2"), "1.\n.2\n\n1 .\n. 20\n\n1;.\n.;2\n\n");
    let scaled = "given x: grid of int show y = [c: 5 * x[c] for c in cells(x)] show z = [c: x[c] > 1 for c in cells(x)]";
    assert_eq!(as_data(scaled, "12"), "5 10\n\n.#\n\n");
    let records = r#"given x: lines of (int, text) show n = len(x) show x"#;
    assert_eq!(as_data(records, "1 a\n2 b"), "2\n1 a\n2 b\n\n");
    assert_eq!(as_data(records, "1,\"a,b\""), "1\n1,\"a,b\"\n\n");
}
