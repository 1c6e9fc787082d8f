//! Models of loops, regions and walks on small boards.

use btsolve::Prune;
use fastrand::Rng;

use crate::case::{Case, Variable, list, pick, sample};
use crate::shapes::{Cell, cells, finish, pose, sign, some, start, written};

/// The cells of a grid, at times with a hole.
fn board(rng: &mut Rng, sizes: &[Cell]) -> Vec<Cell> {
    let (height, width) = pick(rng, sizes);
    let mut cells = cells(height, width);
    if rng.u8(..4) == 0 {
        cells.remove(rng.usize(..cells.len()));
    }
    cells
}

pub fn links(cells: &[Cell]) -> Vec<(Cell, Cell)> {
    let after =
        |&(row, column): &Cell| [(row, column + 1), (row + 1, column)].map(|next| ((row, column), next));
    cells.iter().flat_map(after).filter(|(_, next)| cells.contains(next)).collect()
}

pub fn loops(rng: &mut Rng) -> Case {
    let board = board(rng, &[(2, 4), (3, 3), (3, 3), (3, 4), (4, 4), (4, 5), (5, 5)]);
    let mut links = links(&board);
    if rng.u8(..5) == 0 {
        links.push((board[0], board[board.len() - 1]));
    }
    let (mut case, on) = start(Variable::boolean("on").over(written(&links)));
    if links.len() < 14 {
        pose(rng, &mut case, "loop(on)")
    } else {
        case.always_require("loop(on)")
    }
    for cell in sample(rng, &board, board.len() / 4) {
        let rule = match rng.u8(..4) {
            0 => format!(
                "count(on[l] for l in keys(on) if {cell:?} in [l[1], l[2]]) == {}",
                pick(rng, &[0, 2, 2])
            ),
            _ => format!(
                "count(get(on, side, false) for side in sides({cell:?})) {} {}",
                sign(rng),
                rng.u8(1..=2)
            ),
        };
        pose(rng, &mut case, &rule);
    }
    finish(rng, case, &on)
}

pub fn shadings(rng: &mut Rng) -> Case {
    let board = board(rng, &[(1, 6), (2, 4), (3, 3), (3, 4), (4, 4), (4, 5)]);
    let (mut case, on) = start(Variable::boolean("on").over(written(&board)));
    pose(rng, &mut case, "connected(on)");
    let rules = [
        "connected([c: not on[c] for c in cells(on)])",
        "all(on[a] or on[b] for (a, b) in links(on))",
        "all(not all(pool) for pool in windows(on, 2, 2))",
        "all(count(row) == 2 for row in rows(on))",
        "connected(on, [(a, b): on[a] == on[first(cells(on))] or a[1] == b[1] for (a, b) in links(on)])",
    ];
    sample(rng, &rules, board.len() / 8).iter().for_each(|rule| case.require(rule));
    for _ in 0..board.len() / 4 {
        case.require(format!("count({}) {} {}", some(rng, &on, 4), sign(rng), rng.u8(1..=2)));
    }
    finish(rng, case, &on)
}

pub fn islands(rng: &mut Rng) -> Case {
    let board = board(rng, &[(2, 4), (3, 3), (3, 4), (4, 4), (4, 5), (5, 5)]);
    let (mut case, sea) = start(Variable::boolean("sea").over(written(&board)));
    let land = "[(a, b): not sea[a] and not sea[b] for (a, b) in links(sea)]";
    let count = rng.usize(1..=board.len() / 6 + 1);
    let clues = written(&sample(rng, &board, count));
    let numbers = format!("region_sums([c: c in {} for c in cells(sea)], {land})", list(&clues));
    let owned = format!(
        "all(sea[c] or {numbers}[c] {} 1 for c in cells(sea))",
        pick(rng, &["==", "==", "==", ">=", "<="])
    );
    if board.len() <= 12 {
        pose(rng, &mut case, &owned)
    } else {
        case.always_require(owned)
    }
    for cell in clues {
        let size = format!(
            "{} {}{}",
            pick(rng, &["==", "==", "==", "<=", ">="]),
            rng.u8(1..=5),
            pick(rng, &["", " + k"])
        );
        case.require(format!("not sea[{cell}] and region_sizes(sea, {land})[{cell}] {size}"));
    }
    for rule in ["connected(sea)", "all(not all(pool) for pool in windows(sea, 2, 2))"] {
        if rng.u8(..3) > 0 {
            case.require(rule);
        }
    }
    finish(rng, case, &sea)
}

pub fn patches(rng: &mut Rng) -> Case {
    let board = board(rng, &[(1, 5), (2, 2), (2, 3), (2, 4), (3, 3), (3, 4)]);
    if rng.u8(..3) == 0 {
        let (mut case, joined) = start(Variable::boolean("joined").over(written(&links(&board))));
        let weights = list(board.iter().map(|cell| format!("{cell:?}: {}", pick(rng, &[0, 1, 1, 1, 2]))));
        let rule = format!("all(s {} {} for s in region_sums({weights}, joined))", sign(rng), rng.u8(2..=4));
        pose(rng, &mut case, &rule);
        return finish(rng, case, &joined);
    }
    let (mut case, x) = start(Variable::range("x", 1, rng.i64(3..=6)).over(written(&board)));
    let rule = "x == region_sizes(x, [(a, b): x[a] == x[b] for (a, b) in links(x)])";
    if board.len() <= 6 {
        pose(rng, &mut case, rule)
    } else {
        case.always_require(rule)
    }
    for element in sample(rng, &x, board.len() / 4) {
        case.require(format!("{element} == {}{}", rng.u8(1..=3), pick(rng, &["", " + k"])));
    }
    finish(rng, case, &x)
}

pub fn routes(rng: &mut Rng) -> Case {
    let board = board(rng, &[(2, 3), (3, 3), (3, 4), (4, 4)]);
    let twice = sample(rng, &board, 24 / board.len());
    let limits = list(board.iter().map(|cell| format!("{cell:?}: {}", 1 + u8::from(twice.contains(cell)))));
    let domain = format!("walks(both_ways({}), {limits})", list(written(&links(&board))));
    // The walks are too many to list, so the weakest level is the reference.
    let mut case = Case::new(vec![Variable::new("route", &domain, 0..10_000)]);
    case.weakest = if board.len() <= 9 { Prune::Check } else { Prune::Propagate };
    case.always_require(format!("first(route) == {:?}", pick(rng, &board)));
    for _ in 0..board.len() / 3 {
        let (cell, link) = (pick(rng, &board), pick(rng, &links(&board)));
        case.require(match rng.u8(..7) {
            0 => format!("last(route) == {cell:?}"),
            1 => format!("{link:?} {} steps(route)", pick(rng, &["in", "not in"])),
            2 => format!("len(route) {} {} - k", sign(rng), board.len()),
            3 => "all(c in route for c in ".to_owned() + &list(written(&board)) + ")",
            4 => format!("route[{}] != {cell:?}", rng.usize(2..board.len())),
            _ => format!("k == 1 or {cell:?} in route"),
        });
    }
    Case { objective: (rng.u8(..3) == 0).then(|| ("len(route)".into(), rng.bool())), ..case }
}
