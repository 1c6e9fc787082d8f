//! Models with the structure that lowering looks for: small enough to sweep, or large enough to learn.

use btsolve::Prune;
use fastrand::Rng;

use crate::case::{Case, Variable, list, pick, sample};

pub type Cell = (i64, i64);

pub fn cells(height: i64, width: i64) -> Vec<Cell> {
    (1..=height).flat_map(|row| (1..=width).map(move |column| (row, column))).collect()
}

pub fn written<T: std::fmt::Debug>(items: &[T]) -> Vec<String> {
    items.iter().map(|item| format!("{item:?}")).collect()
}

/// From two to `most` of the elements, as a list.
pub fn some(rng: &mut Rng, elements: &[String], most: usize) -> String {
    let count = rng.usize(2..=most);
    list(sample(rng, elements, count))
}

pub fn sign(rng: &mut Rng) -> &'static str {
    pick(rng, &["==", "==", "<=", ">=", "!="])
}

/// Requires the rule: mostly as it is, but also negated, under a condition, or equal to a variable.
pub fn pose(rng: &mut Rng, case: &mut Case, rule: &str) {
    let form = pick(rng, &["", "", "", "", "", "", "", "not ", "p implies ", "p == ", "p or not "]);
    if form.contains("p ") && case.variables.iter().all(|variable| variable.name != "p") {
        case.variables.push(Variable { helper: rng.u8(..4) == 0, ..Variable::boolean("p") });
    }
    case.require(format!("{form}({rule})"));
}

/// At times adds clues, and an objective over the elements.
pub fn finish(rng: &mut Rng, mut case: Case, elements: &[String]) -> Case {
    let clues = pick(rng, &[0, 0, 1, 2, 4]);
    case.add_clues(rng, clues);
    if rng.u8(..4) == 0 {
        let weighted = list(elements.iter().map(|element| format!("{} * {element}", rng.i64(-2..=4))));
        let objective = pick(rng, &[format!("sum({weighted})"), format!("max({})", list(elements))]);
        case.objective = Some((objective.into(), rng.bool()));
    }
    case
}

pub fn start(variable: Variable) -> (Case, Vec<String>) {
    let elements = variable.elements();
    (Case::new(vec![variable]), elements)
}

pub fn permutations(rng: &mut Rng) -> Case {
    let n = rng.i64(3..=7);
    let (mut case, x) = start(Variable::range("x", 1, n + i64::from(rng.u8(..4) == 0)).over(1..=n));
    pose(rng, &mut case, "distinct(x)");
    for _ in 0..rng.i64(1..n) {
        let [a, b] = [(); 2].map(|()| pick(rng, &x));
        let rule = match rng.u8(..8) {
            0 => "distinct(x[i] + i for i in keys(x))".into(),
            1 => "distinct(x[i] - i for i in keys(x))".into(),
            2 => format!("abs({a} - {b}) {} {}", sign(rng), rng.u8(1..3)),
            3 => {
                format!("all(abs(a - b) in {} for (a, b) in steps(x))", some(rng, &written(&[1, 2, 3, 4]), 3))
            }
            4 => format!("{a} in keys(x) and x[{a}] {} {b}", sign(rng)),
            5 => "all(get(x, x[i], i) == i for i in keys(x))".into(),
            6 => format!(
                "all(any(x[i] == v + 1 for i in keys(x) if abs(i - j) <= 2) or x[j] != v for j in keys(x) for v in 1..{n} - 1)"
            ),
            _ => format!("{a} < {b}"),
        };
        pose(rng, &mut case, &rule);
    }
    finish(rng, case, &x)
}

pub fn latin_squares(rng: &mut Rng) -> Case {
    let n = pick(rng, &[3, 4, 4, 5, 6]);
    let (mut case, x) = start(Variable::range("x", 1, n).over(written(&cells(n, n))));
    case.weakest = if n <= 4 { Prune::Forward } else { Prune::Propagate };
    let boxes = if n % 2 == 0 { format!(" ++ blocks(x, 2, {})", n / 2) } else { String::new() };
    case.always_require(format!("all(distinct(unit) for unit in rows(x) ++ columns(x){boxes})"));
    let planted = |(row, column): Cell| {
        (column + if n % 2 == 0 { (row - 1) % 2 * n / 2 + (row - 1) / 2 } else { row }) % n + 1
    };
    for cell in sample(rng, &cells(n, n), ((n - 3) * 3 + 1) as usize) {
        case.require(format!("k == {} or x[{cell:?}] == ({} + k) % {n} + 1", rng.u8(..12), planted(cell)));
    }
    for _ in 0..rng.u8(..3) {
        let rule = format!("sum({}) {} {}", some(rng, &x, 4), sign(rng), rng.i64(n..3 * n));
        pose(rng, &mut case, &rule);
    }
    finish(rng, case, &x)
}

pub fn cages(rng: &mut Rng) -> Case {
    let ((height, width), top) =
        pick(rng, &[((2, 2), 8), ((2, 3), 4), ((2, 3), 9), ((3, 3), 6), ((2, 4), 4), ((3, 4), 4)]);
    let board = cells(height, width);
    let (mut case, x) = start(Variable::range("x", 1, top).over(written(&board)));
    case.require("all(distinct(unit) for unit in rows(x) ++ columns(x))");
    let digits = sample(rng, &(1..=top).collect::<Vec<_>>(), top as usize);
    let mut order = board.clone();
    for round in 0..2 {
        let mut rest = &order[..];
        while !rest.is_empty() {
            let (cage, after) = rest.split_at(rng.usize(2..=4).min(rest.len()));
            let total: i64 = cage.iter().map(|(row, column)| digits[((row + column) % top) as usize]).sum();
            let cage = format!("x[{}]", list(written(cage)));
            let also = if rng.u8(..3) == 0 { format!(" and distinct({cage})") } else { String::new() };
            if round == 0 || rng.bool() {
                pose(rng, &mut case, &format!("sum({cage}) == {total}{also}"));
            }
            rest = after;
        }
        order.sort_by_key(|&(row, column)| (column, row));
    }
    finish(rng, case, &x)
}

pub fn colorings(rng: &mut Rng) -> Case {
    let (n, colors) = (rng.i64(4..=9), rng.i64(2..=4));
    let (mut case, x) = start(Variable::range("x", 1, colors).over(1..=n));
    let density = 0.1 * colors as f64 + 0.4 * rng.f64();
    for (a, b) in cells(n, n).into_iter().filter(|(a, b)| a < b) {
        if rng.f64() < density {
            case.require(format!("x[{a}] != x[{b}]"));
        }
    }
    match rng.u8(..6) {
        0 => Case { objective: Some(("max(x)".into(), false)), ..case },
        1 => {
            case.variables.push(Variable { helper: rng.bool(), ..Variable::range("used", 1, colors) });
            case.require("all(color <= used for color in x)");
            Case { objective: Some(("used".into(), false)), ..case }
        }
        2 => case,
        _ => finish(rng, case, &x),
    }
}

pub fn exact_covers(rng: &mut Rng) -> Case {
    let (options, items) = (rng.i64(6..=30), rng.usize(4..=10));
    let (mut case, x) = start(Variable::boolean("x").over(1..=options));
    let mut covering = vec![Vec::new(); items];
    for option in &x {
        let size = rng.usize(1..=3);
        sample(rng, &(0..items).collect::<Vec<_>>(), size)
            .iter()
            .for_each(|&item| covering[item].push(option));
    }
    for options in covering.iter().filter(|options| !options.is_empty()) {
        let bound = pick(rng, &["== 1", "== 1", "== 1", "== 1", "<= 1", "== 2", ">= 1"]);
        case.require(format!("count({}) {bound}", list(options)));
    }
    finish(rng, case, &x)
}

pub fn parities(rng: &mut Rng) -> Case {
    let n = pick(rng, &[5, 8, 11, 16, 24]);
    let (mut case, x) = start(Variable::boolean("x").over(1..=n));
    for _ in 0..n - rng.i64(1..=4) {
        let (row, side) = (some(rng, &x, 5), pick(rng, &["0", "1", "k % 2", "k / 2"]));
        let rule = pick(
            rng,
            &[format!("count({row}) % 2 == {side}"), format!("(count({row}) % 2 == 1) == ({side} == 1)")],
        );
        if rng.u8(..6) == 0 { pose(rng, &mut case, &rule) } else { case.require(rule) }
    }
    if rng.bool() {
        return Case { objective: Some(("count(x)".into(), false)), ..case };
    }
    finish(rng, case, &x)
}

pub fn sequences(rng: &mut Rng) -> Case {
    let (height, width) = pick(rng, &[(1, 10), (3, 3), (3, 4), (5, 5), (6, 7), (1, 70)]);
    let board = cells(height, width);
    let (mut case, x) = start(Variable::boolean("x").over(written(&board)));
    let planted: Vec<Cell> = board.iter().copied().filter(|_| rng.u8(..70) < 35 + width as u8 / 3).collect();
    for (lines, count, half) in [("rows", height, 0), ("columns", width * i64::from(height > 1), 1)] {
        for line in 1..=count {
            let on_line = board.iter().filter(|cell| [cell.0, cell.1][half] == line);
            let truths: Vec<bool> = on_line.map(|cell| planted.contains(cell)).collect();
            let runs = truths.split(|on| !on).map(<[bool]>::len).filter(|&length| length > 0);
            let rule = if rng.u8(..3) == 0 {
                let pattern: Vec<String> = runs.map(|length| format!("1{{{length}}}")).collect();
                format!("matches({lines}(x)[{line}], \"0*{}0*\")", pattern.join("0+"))
            } else {
                format!("has_runs({lines}(x)[{line}], {})", list(runs))
            };
            if board.len() <= 12 { pose(rng, &mut case, &rule) } else { case.always_require(rule) }
        }
    }
    finish(rng, case, &x)
}

pub fn schedules(rng: &mut Rng) -> Case {
    let (tasks, horizon, longest) = pick(rng, &[(3, 9, 3), (4, 7, 3), (6, 7, 3), (6, 12, 4), (4, 70, 25)]);
    let (mut case, x) = start(Variable::range("x", 0, horizon).over(1..=tasks));
    let lengths = list((0..tasks).map(|_| rng.i64(0..=longest).max(rng.i64(0..=longest))));
    for first in (1..tasks).step_by(2) {
        case.require(format!("x[{first}] + {lengths}[{first}] <= x[{first} + 1]"));
    }
    for _ in 0..rng.u8(1..=3) {
        let machine = some(rng, &written(&(1..=tasks).collect::<Vec<_>>()), tasks);
        let needs = list((0..tasks).map(|_| rng.u8(0..=3)));
        let rule = match rng.u8(..5) {
            0 | 1 => format!("cumulative(x, {lengths}, {needs}, {})", rng.u8(3..=4)),
            _ => format!("no_overlap(x[{machine}], {lengths}[{machine}])"),
        };
        if horizon < 10 { pose(rng, &mut case, &rule) } else { case.require(rule) }
    }
    if tasks == 3 {
        return finish(rng, case, &x);
    }
    let ends = format!("x[i] + {lengths}[i] for i in keys(x)");
    let objective =
        pick(rng, &[format!("max({ends})"), format!("sum({ends})"), format!("9 * max({ends}) + sum(x)")]);
    Case { objective: Some((objective.into(), false)), ..case }
}

pub fn rulers(rng: &mut Rng) -> Case {
    let (marks, length) = pick(rng, &[(3, 9), (4, 7), (4, 12), (5, 13), (6, 19), (4, 70)]);
    let (mut case, x) = start(Variable::range("x", 0, length).over(1..=marks));
    case.always_require("x[1] == 0 and all(a < b for (a, b) in steps(x))");
    let rule =
        pick(rng, &["distinct(b - a for (a, b) in pairs(x))", "distinct(abs(a - b) for (a, b) in steps(x))"]);
    pose(rng, &mut case, rule);
    if length > 13 || rng.bool() {
        return Case { objective: Some(("last(x)".into(), false)), ..case };
    }
    finish(rng, case, &x)
}
