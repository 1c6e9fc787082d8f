//! Each variant of the papers' puzzles against a plain enumeration written from its rules.

#[expect(dead_code, reason = "one level of pruning is enough here")]
mod common;

use btsolve::{Options, Program, Summary, Task};

fn count(model: &str, data: &str) -> Summary {
    let program = Program::load(format!("{}/models/{model}.bt", env!("CARGO_MANIFEST_DIR"))).unwrap();
    common::solve(&program, Some(data), Options::default(), Task::Count).unwrap().remove(0).summary
}

#[track_caller]
fn has_solutions(model: &str, data: &str, expected: usize) {
    assert!(expected > 1, "this case tells too little");
    assert_eq!(count(model, data).count, expected as u128);
}

/// Every list of this length over the values.
fn lists<T: Copy>(values: &[T], length: u32) -> impl Iterator<Item = Vec<T>> {
    let base = values.len();
    (0..base.pow(length)).map(move |n| (0..length).map(|at| values[n / base.pow(at) % base]).collect())
}

fn are_distinct<T: PartialEq>(items: &[T]) -> bool {
    (0..items.len()).all(|at| !items[..at].contains(&items[at]))
}

/// Blacks and whites, by striking out each peg that is matched.
fn score<T: PartialEq>(code: &[T], guess: &[T]) -> (usize, usize) {
    let (mut left, wrong): (Vec<&T>, Vec<&T>) = code.iter().zip(guess).filter(|(a, b)| a != b).unzip();
    let strike = |peg: &&&T| left.iter().position(|other| other == *peg).map(|at| left.remove(at)).is_some();
    (code.len() - wrong.len(), wrong.iter().filter(strike).count())
}

#[test]
fn bulls_and_cows() {
    let fits =
        |code: &Vec<u8>| are_distinct(code) && score(code, b"012") == (0, 1) && score(code, b"345") == (1, 1);
    has_solutions("bulls_and_cows", "3\n012 0 1\n345 1 1", lists(b"0123456789", 3).filter(fits).count());
}

#[test]
fn word_mastermind() {
    let words = "stop post pots tops spot toss soot toot loot tool lots slot polo pool loop";
    let fits = |word: &&str| score(word.as_bytes(), b"toot") == (1, 1);
    has_solutions("word_mastermind", &format!("{words}\n\ntoot 1 1"), words.split(' ').filter(fits).count());
}

#[test]
fn grand_mastermind() {
    let pegs: Vec<(char, char)> =
        "ABC".chars().flat_map(|color| "123".chars().map(move |shape| (color, shape))).collect();
    let guess = [('A', '1'), ('A', '1'), ('B', '2'), ('C', '1')];
    let is_half_right = |(a, b): &(&(char, char), &(char, char))| a != b && (a.0 == b.0 || a.1 == b.1);
    let fits = |code: &Vec<_>| {
        score(code, &guess) == (1, 1) && code.iter().zip(&guess).filter(is_half_right).count() == 2
    };
    has_solutions("grand_mastermind", "4 ABC 123\nA1A1B2C1 1 1 2", lists(&pegs, 4).filter(fits).count());
}

/// Every 4 x 4 Sudoku over the digits 0 to 3.
fn small_sudokus() -> Vec<Vec<Vec<u8>>> {
    let rows: Vec<Vec<u8>> = lists(&[0, 1, 2, 3], 4).filter(|row| are_distinct(row)).collect();
    let rows: Vec<&Vec<u8>> = rows.iter().collect();
    let is_valid = |grid: &Vec<&Vec<u8>>| {
        (0..4).all(|i| {
            are_distinct(&[0, 1, 2, 3].map(|j| grid[j][i]))
                && are_distinct(&[0, 1, 2, 3].map(|j| grid[i / 2 * 2 + j / 2][i % 2 * 2 + j % 2]))
        })
    };
    lists(&rows, 4).filter(is_valid).map(|grid| grid.into_iter().cloned().collect()).collect()
}

#[test]
fn sudoku_with_symbols() {
    let fitting = small_sudokus().iter().filter(|grid| grid[0][0] == 0 && grid[2][3] == 1).count();
    has_solutions("symbol_sudoku", "♠♥♦♣\n♠...\n....\n...♥\n....", fitting);
}

#[test]
fn diagonal_sudoku() {
    let has_diagonals = |grid: &&Vec<Vec<u8>>| {
        are_distinct(&[0, 1, 2, 3].map(|i| grid[i][i])) && are_distinct(&[0, 1, 2, 3].map(|i| grid[i][3 - i]))
    };
    has_solutions(
        "diagonal_sudoku",
        &"....\n".repeat(4),
        small_sudokus().iter().filter(has_diagonals).count(),
    );
}

/// The fewest presses that bring every lamp to 0, and in how many ways.
fn fewest_presses(lamps: &[&[usize]], states: usize, wraps: bool) -> (Option<i64>, u128) {
    let (height, width) = (lamps.len(), lamps[0].len());
    let apart = |a: usize, b: usize, size: usize| {
        if wraps { a.abs_diff(b).min(size - a.abs_diff(b)) } else { a.abs_diff(b) }
    };
    let reaches =
        |a: usize, b: usize| apart(a / width, b / width, height) + apart(a % width, b % width, width) <= 1;
    let cells = 0..height * width;
    let darkens = |presses: &Vec<usize>| {
        cells.clone().all(|lamp| {
            let steps: usize =
                cells.clone().filter(|&cell| reaches(cell, lamp)).map(|cell| presses[cell]).sum();
            (lamps[lamp / width][lamp % width] + steps).is_multiple_of(states)
        })
    };
    let times: Vec<usize> = (0..states).collect();
    let totals: Vec<usize> =
        lists(&times, cells.end as u32).filter(darkens).map(|presses| presses.iter().sum()).collect();
    let fewest = totals.iter().min().expect("the case has a solution");
    (Some(*fewest as i64), totals.iter().filter(|&total| total == fewest).count() as u128)
}

#[test]
fn lights_out_with_three_states() {
    let Summary { objective, count, .. } = count("lights_out_three", "1 0 2\n2 2 0\n0 1 1");
    assert_eq!((objective, count), fewest_presses(&[&[1, 0, 2], &[2, 2, 0], &[0, 1, 1]], 3, false));
}

#[test]
fn lights_out_on_a_torus() {
    let Summary { objective, count, .. } = count("lights_out_torus", "#.##\n#.##\n.#..");
    let expected = fewest_presses(&[&[1, 0, 1, 1], &[1, 0, 1, 1], &[0, 1, 0, 0]], 2, true);
    assert_eq!((objective, count), expected);
}

/// How many ways there are to go on from `walk` to one that is `done`.
fn walks<T: Copy>(walk: &mut Vec<T>, next: &dyn Fn(&[T]) -> Vec<T>, done: &dyn Fn(&[T]) -> bool) -> usize {
    let mut count = usize::from(done(walk));
    for place in next(walk) {
        walk.push(place);
        count += walks(walk, next, done);
        walk.pop();
    }
    count
}

#[test]
fn tile_trial_with_moving_crystals() {
    let floor = ["S.o.", ".o*.", "#..F"];
    let track = [(1, 4), (2, 2), (3, 2)];
    let lives = |(row, column): (usize, usize)| {
        let tile = floor.get(row.wrapping_sub(1)).and_then(|row| row.chars().nth(column.wrapping_sub(1)));
        tile.map_or(0, |tile| usize::from(tile != '#') + usize::from(tile == 'o'))
    };
    let next = |walk: &[(usize, usize)]| {
        let (r, c) = walk[walk.len() - 1];
        let bears = |to: &(usize, usize)| walk.iter().filter(|&tile| tile == to).count() < lives(*to);
        [(r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1)].into_iter().filter(bears).collect()
    };
    let done = |walk: &[(usize, usize)]| {
        let meets = walk.iter().zip(track.iter().cycle()).any(|(walker, crystal)| walker == crystal);
        walk.ends_with(&[(3, 4)]) && walk.contains(&(2, 3)) && meets
    };
    let data = format!("{}\n\n1 4 2 2 3 2", floor.join("\n"));
    has_solutions("tile_trial_moving", &data, walks(&mut vec![(1, 1)], &next, &done));
}

#[test]
fn hands_of_time() {
    let dial = [2, 1, 3, 4, 1, 2, 3, 1];
    let next = |walk: &[usize]| {
        let follows =
            |from: usize, to: usize| [from.abs_diff(to), 8 - from.abs_diff(to)].contains(&dial[from]);
        (0..8).filter(|to| !walk.contains(to) && walk.last().is_none_or(|&from| follows(from, *to))).collect()
    };
    has_solutions("hands_of_time", "2 1 3 4 1 2 3 1", walks(&mut Vec::new(), &next, &|walk| walk.len() == 8));
}
