//! Every puzzle that is made is handed to the solver as text: it has one solution, and no clue can go.

use std::collections::HashSet;

use btsolve::{
    Data, Difficulty, Ending, Error, Generator, Options, Program, Prune, Puzzle, Recipe, Solver, Status,
    Symmetry, Task,
};

type Grid = Vec<Vec<String>>;

const LEVELS: [Difficulty; 3] = [Difficulty::Propagate, Difficulty::Probe, Difficulty::Search];
const LATIN: &str = "let n = height(clues)  var x[cells(clues)] in 1..n
    for line in rows(x) ++ columns(x) { require distinct(line) }";

fn shipped(name: &str) -> Program {
    Program::parse("test.bt", &format!(r#"use "{name}.bt""#)).unwrap()
}

fn latin(cell: &str, rules: &str) -> Program {
    Program::parse("test.bt", &format!("given clues: grid of {cell} or blank {LATIN} {rules}")).unwrap()
}

fn recipe(count: u64, symmetry: Symmetry, level: Difficulty) -> Recipe {
    let mut recipe = Recipe::default();
    (recipe.count, recipe.seed, recipe.symmetry, recipe.solvable_by) = (count, 7, symmetry, level);
    recipe
}

fn run(generator: &Generator, recipe: &Recipe) -> Result<(Vec<Puzzle>, Ending), Error> {
    let mut puzzles = Vec::new();
    generator.run(recipe, |puzzle| puzzles.push(puzzle)).map(|ending| (puzzles, ending))
}

fn make(program: &Program, size: (usize, usize), recipe: &Recipe) -> Result<Vec<Puzzle>, Error> {
    let (puzzles, ending) = run(&Generator::empty(program, Some(size), &mut Data::default())?, recipe)?;
    assert_eq!((ending, puzzles.len() as u64), (Ending::Done, recipe.count));
    Ok(puzzles)
}

fn grid(text: &str) -> Grid {
    let row = |line: &str| match line.contains(' ') {
        true => line.split_whitespace().map(String::from).collect(),
        false => line.chars().map(String::from).collect(),
    };
    text.lines().filter(|line| !line.is_empty() && !line.starts_with('#')).map(row).collect()
}

/// Whether there is one solution and, below `Search`, the level finds it without a guess.
fn solves(program: &Program, text: &str, level: Difficulty) -> bool {
    let prune = [Prune::Propagate, Prune::Probe, Prune::Auto][level as usize];
    let mut solver = Solver::new(program, Options { prune, ..Options::default() });
    let mut data = Data::text("puzzle.txt", text);
    let mut search = solver.next_puzzle(&mut data, Task::Unique).unwrap().unwrap();
    if level != Difficulty::Search {
        // After a guess, looking for a second solution would only waste time.
        let mut is_guessing = false;
        while !is_guessing && search.next_solution().unwrap().is_some() {
            is_guessing = search.summary().stats.nodes > 0;
        }
        return !is_guessing && search.summary().status == Status::Unique;
    }
    while search.next_solution().unwrap().is_some() {}
    search.summary().status == Status::Unique
}

fn assert_sound_and_minimal(program: &Program, puzzle: &Puzzle, recipe: &Recipe) {
    let (text, cells, level) = (&puzzle.text, grid(&puzzle.text), recipe.solvable_by);
    assert!(solves(program, text, Difficulty::Search) && solves(program, text, level), "{text}");
    assert_eq!(cells.iter().flatten().filter(|cell| *cell != ".").count(), puzzle.clues, "{text}");
    let (height, width) = (cells.len(), cells[0].len());
    for (row, column) in (0..height).flat_map(|row| (0..width).map(move |column| (row, column))) {
        let twin = match recipe.symmetry {
            Symmetry::None => (row, column),
            Symmetry::Rotate => (height - 1 - row, width - 1 - column),
            Symmetry::Mirror => (row, width - 1 - column),
        };
        assert_eq!(cells[row][column] == ".", cells[twin.0][twin.1] == ".", "not symmetric:\n{text}");
        if cells[row][column] != "." && (row, column) <= twin {
            let mut fewer = cells.clone();
            (fewer[row][column], fewer[twin.0][twin.1]) = (".".into(), ".".into());
            let fewer: String = fewer.iter().map(|row| row.join(" ") + "\n").collect();
            assert!(!solves(program, &fewer, level), "({row}, {column}) can go under {level}:\n{text}");
        }
    }
}

fn check(program: &Program, size: (usize, usize), levels: &[Difficulty]) {
    for &level in levels {
        for (count, symmetry) in [(4, Symmetry::None), (1, Symmetry::Rotate), (1, Symmetry::Mirror)] {
            let recipe = recipe(count, symmetry, level);
            for puzzle in make(program, size, &recipe).unwrap() {
                assert_sound_and_minimal(program, &puzzle, &recipe);
                let lowest = levels.iter().find(|&&level| solves(program, &puzzle.text, level));
                assert!(levels.len() == 1 || lowest == Some(&puzzle.difficulty), "{}", puzzle.text);
            }
        }
    }
}

#[test]
fn sudoku() {
    check(&shipped("sudoku"), (9, 9), &LEVELS);
}

#[test]
fn diagonal_sudoku() {
    check(&shipped("diagonal_sudoku"), (9, 9), &LEVELS);
}

#[test]
fn slitherlink() {
    check(&shipped("slitherlink"), (6, 7), &LEVELS);
}

#[test]
fn masyu() {
    check(&shipped("masyu"), (6, 6), &LEVELS);
}

#[test]
fn fillomino() {
    check(&shipped("fillomino"), (4, 5), &LEVELS);
}

#[test]
fn hidoku() {
    check(&shipped("hidoku"), (5, 5), &LEVELS);
}

#[test]
fn a_model_of_ones_own() {
    let mines = "given clues: grid of int or blank  var mine[cells(clues)] in bool
        for c in filled(clues) { require not mine[c] and count(mine[surrounding(clues, c)]) == clues[c] }
        for (a, b) in links(mine) { require not (mine[a] and mine[b]) }";
    check(&Program::parse("mines.bt", mines).unwrap(), (5, 6), &LEVELS);
}

#[test]
fn clues_mean_what_the_model_says() {
    for (cell, rules) in [
        ("-9..9", "for c in filled(clues) { require x[c] == -clues[c] }"),
        ("1..9", "for c in filled(clues) { require x[c] != clues[c] and x[c] % 2 == clues[c] % 2 }"),
        ("text", r#"for c in filled(clues) { require ["ace", "two", "three", "four"][x[c]] == clues[c] }"#),
        // A rule of the empty grid gives way to a stronger one.
        (
            "1..9",
            "for c in cells(x) { require if clues[c] == blank then x[c] + x[1, 1] > 1 + (c != (1, 1)) * (c[1] == 1) else x[c] == clues[c] }",
        ),
        // The variables are declared again for every grid.
        (
            "1..9",
            "for c in cells(x) { var y in 1..n  require y == x[c] and (clues[c] == blank or y == clues[c]) }",
        ),
        // Clues that stand together say more than each alone.
        (
            "1..9",
            "for c in filled(clues) { require x[c] == clues[c] }
            for (a, b) in links(filled(clues)) { require x[1, 1] < x[n, n] }",
        ),
        (
            "1..9",
            r#"for c in filled(clues) { require x[c] == clues[c] }
            assert len(links(filled(clues))) <= 1, "clues hardly touch""#,
        ),
    ] {
        let (program, recipe) = (latin(cell, rules), recipe(5, Symmetry::None, Difficulty::Search));
        for puzzle in make(&program, (4, 4), &recipe).unwrap() {
            assert_sound_and_minimal(&program, &puzzle, &recipe);
        }
    }
}

#[test]
fn helpers_are_no_second_solution() {
    for rules in [
        "helper spare in 1..3  for c in filled(clues) { require x[c] == clues[c] }",
        "helper y[cells(x)] in 1..2 * n  for c in cells(x) { require (y[c] + 1) / 2 == x[c] }
            for c in filled(clues) { require (y[c] + 1) / 2 == clues[c] }",
        "helper y[cells(x)] in 1..n  for c in cells(x) { require y[c] <= x[c] }
            for c in filled(clues) { require y[c] == clues[c] }",
        "for c in filled(clues) { helper y in 0..9  require x[c] == clues[c] and y > x[c] }",
    ] {
        check(&latin("1..9", rules), (4, 4), &[Difficulty::Search]);
    }
}

#[test]
fn a_walk_is_one_solution_only_in_one_order() {
    let path = "given clues: grid of 1..16 or blank  var route in walks(both_ways(links(clues)), 1)
        require len(route) == len(clues)  for c in filled(clues) { require route[clues[c]] == c }";
    check(&Program::parse("path.bt", path).unwrap(), (3, 4), &[Difficulty::Search]);
}

#[test]
fn a_model_that_does_not_fit_is_told_why() {
    let pin = "for c in filled(clues) { require x[c] == clues[c] }";
    for (program, size, reason) in [
        (shipped("queens"), (4, 4), "no grid of clues"),
        (shipped("sudoku"), (4, 6), "square grid"),
        (shipped("sudoku"), (1, 1), "narrows the solutions by itself"),
        (shipped("slitherlink"), (101, 100), "10,000 cells"),
        (shipped("heyawake"), (4, 4), "no value for `rooms`"),
        (shipped("yajilin"), (4, 4), "changes which variables"),
        (shipped("nurikabe"), (7, 7), "no solution on an empty"),
        (latin("1..9", ""), (4, 4), "narrows the solutions by itself"),
        (latin("1..9", &format!("{pin} maximize x[1, 1]")), (4, 4), "objective"),
        (latin("1..9", &format!("{pin} require x[1, 1] == x[1, 2]")), (4, 4), "no solution on an empty"),
        (
            latin("1..9", &format!("{pin} if clues[2, 2] == blank {{ require x[1, 1] < 3 }}")),
            (4, 4),
            "(2, 2) lifts a rule",
        ),
    ] {
        let error = make(&program, size, &Recipe::default()).unwrap_err().to_string();
        assert!(error.contains(reason), "{error}");
    }
}

#[test]
fn a_run_ends_when_there_is_nothing_more() {
    let ending = |rules: &str, side: usize| {
        let program = latin("1..9", &format!("for c in filled(clues) {{ require {rules} }}"));
        let generator = Generator::empty(&program, Some((side, side)), &mut Data::default()).unwrap();
        let (puzzles, ending) = run(&generator, &recipe(20, Symmetry::None, Difficulty::Search)).unwrap();
        (puzzles.len(), ending)
    };
    // Either of two numbers, in any of four cells.
    assert_eq!(ending("x[c] == clues[c]", 2), (8, Ending::OnlyRepeats));
    assert_eq!(ending("x[c] % 2 == clues[c] % 2", 4), (0, Ending::TooFewClues));
}

#[test]
fn a_seed_gives_the_same_puzzles_on_any_number_of_threads() {
    for (name, side, level) in [
        ("sudoku", 9, Difficulty::Search),
        ("slitherlink", 7, Difficulty::Probe),
        ("masyu", 7, Difficulty::Search),
        ("fillomino", 4, Difficulty::Propagate),
    ] {
        let (program, mut recipe) = (shipped(name), recipe(24, Symmetry::None, level));
        let runs = [(1, 24, 7), (3, 16, 7), (2, 4, 8)].map(|choices| {
            (recipe.threads, recipe.count, recipe.seed) = choices;
            make(&program, (side, side), &recipe).unwrap()
        });
        assert_eq!(runs[0][..16], runs[1]);
        assert_eq!(
            runs[0].iter().chain(&runs[2]).map(|puzzle| &puzzle.text).collect::<HashSet<_>>().len(),
            28
        );
    }
}

#[test]
fn loops_wander_over_the_whole_board() {
    let program = shipped("slitherlink");
    for puzzle in make(&program, (16, 16), &recipe(4, Symmetry::None, Difficulty::Propagate)).unwrap() {
        let (mut solver, mut data) =
            (Solver::new(&program, Options::default()), Data::text("a.txt", &puzzle.text));
        let mut search = solver.next_puzzle(&mut data, Task::First(1)).unwrap().unwrap();
        let mut line = Vec::new();
        search.next_solution().unwrap().unwrap().write_json(1, &mut line).unwrap();
        let line: serde_json::Value = serde_json::from_slice(&line).unwrap();
        let links: Vec<[[usize; 2]; 2]> = serde_json::from_value(line["solution"]["answer"].clone()).unwrap();
        let blocks: HashSet<_> =
            links.iter().map(|[corner, _]| corner.map(|at| (at - 1).min(15) / 4)).collect();
        assert!(links.len() > 17 * 17 * 7 / 10 && blocks.len() == 16, "{}", puzzle.text);
    }
}

#[test]
fn a_draft_is_finished_and_thinned() {
    let (program, recipe) = (shipped("sudoku"), recipe(3, Symmetry::None, Difficulty::Search));
    let (full, open, broken) =
        ("1234\n3412\n2143\n4321\n", "12..\n....\n....\n....\n", "11..\n....\n....\n....\n");
    let mut data = Data::text("drafts.txt", &[full, open, broken].join("\n"));
    let mut finish = || run(&Generator::draft(&program, &mut data).unwrap().unwrap(), &recipe).unwrap();
    for (draft, may_add) in [(full, false), (open, true)] {
        let (puzzles, ending) = finish();
        assert_eq!(ending, Ending::Done);
        for puzzle in puzzles {
            assert_sound_and_minimal(&program, &puzzle, &recipe);
            let mut both = grid(&puzzle.text);
            for (cell, drafted) in both.iter_mut().flatten().zip(grid(draft).concat()) {
                assert!(*cell == "." || *cell == drafted || (may_add && drafted == "."), "{}", puzzle.text);
                *cell = if drafted == "." { cell.clone() } else { drafted };
            }
            let both: String = both.iter().map(|row| row.concat() + "\n").collect();
            assert!(solves(&program, &both, Difficulty::Search), "the draft's clues are true of the answer");
        }
    }
    assert_eq!(finish(), (Vec::new(), Ending::Unsolvable));
    assert!(Generator::draft(&program, &mut data).unwrap().is_none());

    let minimal = make(&program, (9, 9), &recipe).unwrap().remove(0);
    let again = Generator::draft(&program, &mut Data::text("a.txt", &minimal.text)).unwrap().unwrap();
    assert_eq!(run(&again, &Recipe::default()).unwrap().0, [minimal]);
}
