//! The worked examples of the five papers that the project grew from. Where a paper is wrong, the
//! test has the right value.

mod common;

use btsolve::{Program, Prune, Task};
use common::{LEVELS, Outcome, at_level, solve};
use serde_json::{Value as Json, json};

/// Every solution of each puzzle, for a shipped model with more statements.
fn solved(shipped: &str, more: &str, data: &str) -> Vec<Outcome> {
    let program = Program::parse("paper.bt", &format!("use \"{shipped}.bt\" {more}")).unwrap();
    solve(&program, Some(data), at_level(Prune::Auto), Task::All).unwrap()
}

fn counts(outcomes: &[Outcome]) -> Vec<u128> {
    outcomes.iter().map(|outcome| outcome.summary.count).collect()
}

fn sorted(outcome: &Outcome, name: &str) -> Vec<i64> {
    let mut values: Vec<i64> = outcome.solutions.iter().map(|shown| shown[name].as_i64().unwrap()).collect();
    values.sort_unstable();
    values
}

fn evaluated(model: &str) -> Json {
    let program = Program::parse("paper.bt", model).unwrap();
    solve(&program, None, at_level(Prune::Auto), Task::First(1)).unwrap().remove(0).solutions.remove(0)
}

const MENDED_SUDOKU: &str =
    ".3....9....6.........241.3....9..7.......2..4.8..7..2.85........9.7.4........6..1";
const SECOND_SUDOKU: &str =
    "4.875.21.3..4.....62....78.2..8....115..2..979....1..2.12....49.....5..6.64.135.8";

#[test]
fn the_first_sudoku_has_68_solutions_until_two_clues_are_moved() {
    let mut printed = MENDED_SUDOKU.as_bytes().to_vec();
    printed.swap(5 * 9 + 7, 5 * 9 + 8);
    printed.swap(8 * 9 + 4, 8 * 9 + 5);
    let outcomes = solved("sudoku", "", &format!("{}\n{MENDED_SUDOKU}", str::from_utf8(&printed).unwrap()));
    assert_eq!(counts(&outcomes), [68, 1]);
    assert!(!outcomes[0].solutions.contains(&outcomes[1].solutions[0]));
}

#[test]
fn the_second_sudoku_needs_no_backtracking() {
    let program = Program::parse("paper.bt", "use \"sudoku.bt\"").unwrap();
    for level in LEVELS.into_iter().skip_while(|&level| level != Prune::Propagate) {
        let summary = &solve(&program, Some(SECOND_SUDOKU), at_level(level), Task::All).unwrap()[0].summary;
        assert_eq!((summary.count, summary.stats.failures), (1, 0), "at {level:?}");
    }
}

#[test]
fn the_candidates_of_two_sudoku_cells_lack_6() {
    let candidates = "
        let known = [c: if c[1] == 1 then answer[c] else clues[c] for c in cells(clues)]
        fn sees((r, c), (s, d)) = r == s or c == d or ((r - 1) / 3, (c - 1) / 3) == ((s - 1) / 3, (d - 1) / 3)
        show left = [
            [v for v in 1..9 if v not in [known[d] for d in cells(clues) if sees(c, d)]] for c in [(2, 5), (2, 6)]
        ]";
    assert_eq!(
        solved("sudoku", candidates, SECOND_SUDOKU)[0].solutions[0]["left"],
        json!([[8, 9], [2, 8, 9]])
    );
}

const LAMPS: &str = ".#.#.\n#....\n##...\n..##.\n.#.#.\n\n#####\n#####\n#####\n#####\n#####\n\n\
                     #.###\n#.#..\n#.###\n#.#..\n#.#..";

#[test]
fn lights_out_takes_13_presses_then_15_and_then_cannot_be_done() {
    let best: Vec<_> =
        solved("lights_out", "", LAMPS).iter().map(|outcome| outcome.summary.objective).collect();
    assert_eq!(best, [Some(13), Some(15), None]);
}

#[test]
fn a_solvable_lights_out_board_has_four_solutions_and_the_top_row_forces_each() {
    let model = r##"
        given lamps: grid of "#."
        var press[cells(lamps)] in bool
        for c in cells(lamps) { require count(press[[c] ++ neighbors(lamps, c)]) % 2 == (lamps[c] == "#") }
        show presses = count(press)
        show top = sum(pow(2, c - 1) * press[1, c] for c in 1..5)"##;
    let program = Program::parse("paper.bt", model).unwrap();
    let outcomes = solve(&program, Some(LAMPS), at_level(Prune::Auto), Task::All).unwrap();
    let presses: Vec<_> = outcomes.iter().map(|outcome| sorted(outcome, "presses")).collect();
    assert_eq!(presses, [vec![13, 15, 15, 17], vec![15; 4], vec![]]);
    assert!(sorted(&outcomes[0], "top").is_sorted_by(|a, b| a < b));
}

#[test]
fn abc_path_is_a_good_fit_for_backtracking() {
    assert_eq!(evaluated("show nodes = pow(3, 24)")["nodes"], 282_429_536_481u64);
    let program = Program::parse("paper.bt", "use \"abc_path.bt\"").unwrap();
    let summary = &solve(&program, None, at_level(Prune::Check), Task::All).unwrap()[0].summary;
    assert_eq!(summary.count, 1);
    assert!(summary.stats.nodes < 1_000_000, "{}", summary.stats.nodes);
}

#[test]
fn each_tile_trial_board_has_one_walk_of_12_steps() {
    let boards = "S...*..#\n###*.#.F\n###*..*#\n\nS*.o.o*..oF\n#########*#";
    let outcomes = solved("tile_trial", "show moves = len(steps(answer))", boards);
    assert_eq!([sorted(&outcomes[0], "moves"), sorted(&outcomes[1], "moves")], [[12], [12]]);
}

#[test]
fn a_crystal_on_a_yellow_tile_counts_once() {
    assert_eq!(counts(&solved("tile_trial", "", "S@F\n#*#\n\nS@F*\n#.##")), [1, 0]);
}

#[test]
fn mastermind_openings_and_the_14_scores() {
    for (opening, most_left, scores) in
        [("AAAA", 625, 5), ("AAAB", 317, 11), ("AABB", 256, 13), ("AABC", 276, 14), ("ABCD", 312, 14)]
    {
        let replies = (0..=4).flat_map(|black| (0..=4 - black).map(move |white| (black, white)));
        let games: String =
            replies.map(|(black, white)| format!("4 ABCDEF\n{opening} {black} {white}\n\n")).collect();
        let left = counts(&solved("mastermind", "", &games));
        assert_eq!((left.iter().sum::<u128>(), left.iter().max()), (1296, Some(&most_left)), "{opening}");
        assert_eq!(left.iter().filter(|&&codes| codes > 0).count(), scores, "{opening}");
    }
}

#[test]
fn the_mastermind_game_narrows_to_one_code() {
    let turns = [
        "AABB 1 0", "CCDD 1 0", "EEFF 0 2", "FFEE 2 0", "AFEE 1 1", "FAEE 2 0", "FBEE 2 1", "FCEE 3 0",
        "ACEE 2 0", "FCAE 3 0", "FCBE 4 0",
    ];
    let games: String =
        (1..=turns.len()).map(|played| format!("4 ABCDEF\n{}\n\n", turns[..played].join("\n"))).collect();
    let outcomes = solved("mastermind", "show code = join(answer, \"\")", &games);
    assert_eq!(counts(&outcomes), [256, 48, 12, 12, 2, 2, 2, 2, 2, 1, 1]);
    assert_eq!(outcomes[10].solutions[0]["code"], "FCBE");
    // The paper rates this guess 4, as two blacks alone would be.
    let rated = solved("mastermind", "show pegs = score(answer, \"FBEE\")", "4 ABCDEF\nFCBE 4 0");
    assert_eq!(rated[0].solutions[0]["pegs"], json!([2, 1]));
}

#[test]
fn knuths_mastermind_strategy_needs_5801_guesses_for_all_codes() {
    let model = r#"
        let codes = [[a, b, c, d] for a in 1..6 for b in 1..6 for c in 1..6 for d in 1..6]
        let tallies = [[count(p == k for p in code) for k in 1..6] for code in codes]
        fn score(g, s) = 5 * count(a == b for (a, b) in zip(codes[g], codes[s]))
            + sum(min(a, b) for (a, b) in zip(tallies[g], tallies[s]))
        let scores = [[score(g, s) for s in 1..g] for g in keys(codes)]
        fn parts(g, left) = groups([s: scores[max(g, s)][min(g, s)] for s in left])
        fn choice(left) = min((max(len(part) for part in parts(g, left)), g not in left, g) for g in keys(codes))[3]
        fn turns(left, turn) {
            let guess = if len(left) <= 2 then first(left) else choice(left)
            return sum(if part == [guess] then pow(1000, turn - 1) else turns(part, turn + 1) for part in parts(guess, left))
        }
        show opening = codes[choice(keys(codes))]
        show by_turn = turns(keys(codes), 1)"#;
    let shown = evaluated(model);
    assert_eq!(shown["opening"], json!([1, 1, 2, 2]));
    // Three digits for each turn, the fifth first.
    assert_eq!(shown["by_turn"], 694_533_062_006_001u64);
}
