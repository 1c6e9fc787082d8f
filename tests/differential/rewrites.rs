//! Models that lowering rewrites or adds to, in several phrasings, and with flaws that must keep it from that.
//!
//! Their reference is the level `forward`, which recognizes nothing.

use btsolve::Prune;
use fastrand::Rng;

use crate::case::{Case, Variable, list, pick, sample};
use crate::shapes::{cells, finish, pose, sign, written};

fn start(variables: Vec<Variable>) -> (Case, Vec<String>) {
    let elements = variables.iter().filter(|it| !it.helper).flat_map(Variable::elements).collect();
    (Case { weakest: Prune::Forward, ..Case::new(variables) }, elements)
}

/// The usual text, but now and then the flawed one.
fn mostly<'a>(rng: &mut Rng, odds: u8, usual: &'a str, flawed: &'a str) -> &'a str {
    if rng.u8(..odds) == 0 { flawed } else { usual }
}

pub fn records(rng: &mut Rng) -> Case {
    let (n, low) = (rng.i64(3..=6), rng.i64(-1..=1));
    let (mut case, x) =
        start(vec![Variable::range("x", low, low + n - i64::from(rng.u8(..4) > 0)).over(1..=n)]);
    case.always_require(match rng.u8(..8) {
        0 => "distinct(x[2..len(x)])",
        1 | 2 => "all(a != b for (a, b) in pairs(x))",
        _ => "distinct(x)",
    });
    for _ in 0..rng.u8(1..3) {
        let length = n as usize - usize::from(rng.u8(..4) == 0);
        let line = list(sample(rng, &x, length));
        let (item, from) = (format!("{line}[i]"), mostly(rng, 10, "1", "max(1, i - 2)"));
        let (before, upto) = (format!("{line}[{from}..i - 1]"), format!("{line}[{from}..i]"));
        let test = match rng.u8(..9) {
            0 => format!("all(v < {item} for v in {before})"),
            1 => format!("all(v <= {item} for v in {upto})"),
            2 => format!("any(v > {item} for v in {before})"),
            3 => format!("(i == 1 or {item} > max({before}))"),
            4 => format!("({item} {} max({upto}))", sign(rng)),
            5 => format!("(count(v >= {item} for v in {before}) == 0)"),
            6 => format!("(i > 1 and max({upto}) {} max({before}))", pick(rng, &["!=", ">", "==", ">="])),
            7 => format!("all(v < {item} for v in {upto})"),
            _ => format!("all(v > {item} for v in {before})"),
        };
        let count = format!("{}count({test} for i in 1..{length})", mostly(rng, 4, "", "4 - "));
        let rule = format!("{count} {} {}", sign(rng), rng.u8(1..4));
        pose(rng, &mut case, &rule);
    }
    if n < 5 && rng.bool() {
        case.variables
            .push(Variable { helper: rng.bool(), ..Variable::range("top", low, low + n).over(1..=n) });
        case.always_require("top[1] == x[1] and all(top[i] == max(top[i - 1], x[i]) for i in 2..len(x))");
        case.require(format!("count(top[i] == x[i] for i in keys(x)) {} 2", sign(rng)));
    }
    finish(rng, case, &x)
}

pub fn rectangles(rng: &mut Rng) -> Case {
    let (height, width, areas) =
        pick(rng, &[(2, 3, &[1, 2, 3][..]), (3, 3, &[2, 3, 4]), (3, 3, &[2, 2, 2, 3]), (3, 4, &[2, 3, 4])]);
    let (count, is_cornered) = (areas.len(), rng.bool());
    let declare = |(name, most)| Variable::range(name, 1, most).over(1..=count);
    let mut variables = [("t", height), ("l", width), ("h", height), ("w", width)].map(declare).to_vec();
    variables[3].helper = rng.u8(..8) == 0;
    let (mut case, elements) = start(variables);
    let end = |start: &str, other: &str, i: usize| match is_cornered {
        true => format!("({other}[{i}] + 1)"),
        false => format!("({start}[{i}] + {other}[{i}])"),
    };
    for (i, area) in (1..).zip(areas) {
        let (bottom, right, sign) = (end("t", "h", i), end("l", "w", i), mostly(rng, 8, "==", "<="));
        case.always_require(format!("({bottom} - t[{i}]) * ({right} - l[{i}]) {sign} {area}"));
        case.always_require(format!("t[{i}] < {bottom} <= {height} + 1 and l[{i}] < {right} <= {width} + 1"));
        if rng.u8(..3) == 0 {
            case.require(format!("t[{i}] <= {0} < {bottom}", rng.i64(1..=height)));
        }
    }
    if rng.u8(..4) == 0 {
        for (row, column) in cells(height, width) {
            let covers = |i| {
                format!(
                    "(t[{i}] <= {row} < {} and l[{i}] <= {column} < {})",
                    end("t", "h", i),
                    end("l", "w", i)
                )
            };
            case.require(format!("count({}) <= 1", list((1..=count).map(covers))));
        }
        return finish(rng, case, &elements);
    }
    let is_negated = rng.bool();
    for (a, b) in (1..=count).flat_map(|b| (1..b).map(move |a| (a, b))) {
        let ways = [("t", "h", a, b), ("t", "h", b, a), ("l", "w", a, b), ("l", "w", b, a)].map(
            |(start, other, a, b)| {
                let sign = if is_negated { mostly(rng, 60, ">", ">=") } else { mostly(rng, 60, "<=", "<") };
                format!("{} {sign} {}[{b}]", end(start, other, a), mostly(rng, 60, start, "t"))
            },
        );
        if rng.u8(..20) > 0 {
            case.require(if is_negated {
                format!("not ({})", ways.join(" and "))
            } else {
                ways.join(" or ")
            });
        }
    }
    finish(rng, case, &elements)
}

/// Pairs of places at given distances, around a planted solution.
pub fn twins(rng: &mut Rng) -> Case {
    let n = pick(rng, &[2, 3, 4, 17, 34]);
    let high = 2 * n + i64::from(rng.u8(..5) == 0);
    let second = Variable { helper: rng.u8(..4) == 0, ..Variable::range("y", 1, high).over(1..=n) };
    let (mut case, x) = start(vec![Variable::range("x", 1, high).over(1..=n), second]);
    case.always_require("distinct(x ++ y)");
    let mut places: Vec<i64> = (1..=2 * n).collect();
    places.chunks_mut(6).for_each(|chunk| rng.shuffle(chunk));
    for (i, pair) in (1..).zip(places.chunks(2)) {
        let gap = if rng.u8(..200) == 0 { 0 } else { pair[1] - pair[0] };
        case.always_require(match rng.u8(..4) {
            0 => format!("y[{i}] - x[{i}] == {gap}"),
            1 => format!("x[{i}] + 1 == y[{i}] - ({gap} - 1)"),
            2 if n < 5 => format!("abs(x[{i}] - y[{i}]) == abs({gap})"),
            _ => format!("y[{i}] == x[{i}] + {gap}"),
        });
        if n > 4 {
            let reach = if i < 7 { 3 } else { 0 };
            case.always_require(format!("x[{i}] in {0} - {reach}..{0} + {reach}", pair[0]));
        }
    }
    if rng.u8(..3) == 0 {
        case.require(format!("x[2] == y[1] + {}", mostly(rng, 3, &(places[2] - places[1]).to_string(), "1")));
    }
    finish(rng, case, &x[..2])
}

/// Queens on a few squares of a wide board.
pub fn offsets(rng: &mut Rng) -> Case {
    let n = rng.i64(5..=6);
    let (mut case, x) = start(vec![Variable::range("x", 1, 70).over(1..=n)]);
    case.always_require(format!("all(v in 60..{} for v in x)", 59 + rng.i64(n..=7)));
    for (i, j) in (1..=n).flat_map(|j| (1..j).map(move |i| (i, j))) {
        let gap = if rng.u8(..20) == 0 { rng.i64(0..4) } else { j - i };
        case.require(format!("x[{i}] {} x[{j}]", mostly(rng, 30, "!=", ">=")));
        case.require(match rng.u8(..12) {
            0 => format!("x[{i}] + {gap} != x[{j}]"),
            1..4 => format!("x[{i}] + {gap} != x[{j}] and x[{j}] - x[{i}] != -{gap}"),
            4 => format!("x[{i}] - x[{j}] not in [{gap}, -{gap}]"),
            _ => format!("abs(x[{i}] - x[{j}]) != {gap}"),
        });
    }
    finish(rng, case, &x)
}

pub fn pointers(rng: &mut Rng) -> Case {
    let (n, length) = (rng.i64(2..=3), rng.i64(5..=7));
    let pointer = Variable { helper: rng.bool(), ..Variable::range("p", 1, length).over(1..=n) };
    let (mut case, elements) = start(vec![Variable::boolean("on").over(1..=length), pointer]);
    case.require(mostly(rng, 5, "distinct(p)", "distinct(p[i] + i for i in keys(p))"));
    for i in 1..=n {
        case.require(format!(
            "p[{i}] in {}",
            list(rng.choose_multiple(1..=length as u8, 1 + i as usize % 3))
        ));
        case.require(format!(
            "on[{}]",
            mostly(rng, 8, &format!("p[{i}]"), &format!("{length} + 1 - p[{i}]"))
        ));
    }
    let most = n + i64::from(rng.u8(..5) == 0);
    case.require(match rng.u8(..4) {
        0 => format!("count(on[1..3]) == 1 and count(on[{}..{length}]) <= {most} - 1", rng.u8(3..6)),
        _ => format!("count(on) {} {most}", sign(rng)),
    });
    finish(rng, case, &elements)
}

pub fn exclusions(rng: &mut Rng) -> Case {
    let (mut case, x) = start(vec![Variable::range("x", 0, 1).over(written(&cells(3, 3)))]);
    case.require(format!("sum(x) {} {}", pick(rng, &["==", ">="]), rng.u8(2..4)));
    for cell in sample(rng, &written(&cells(3, 3)), 5) {
        let (around, sign) = (format!("(x[c] for c in neighbors(x, {cell}))"), sign(rng));
        case.require(match rng.u8(..5) {
            0 => format!("x[{cell}] == 0 or sum{around} {sign} {}", rng.u8(..3)),
            1 => format!("x[{cell}] == {} implies max{around} == 0", rng.u8(..2)),
            2 => format!("x[{cell}] == 1 implies min{around} == {}", rng.u8(..2)),
            _ => format!("x[{cell}] == 1 implies sum{around} == 0"),
        });
    }
    finish(rng, case, &x)
}

pub fn products(rng: &mut Rng) -> Case {
    let (low, n) = (pick(rng, &[1, 1, -2]), rng.usize(4..=5));
    let (mut case, x) = start(vec![Variable::range("x", low, low + 4).over(1..=n)]);
    for _ in 0..2 {
        case.require(format!("distinct({})", list(sample(rng, &x, 2))));
    }
    let factors = list(x.iter().map(|item| format!("{item}{}", mostly(rng, 8, "", " + 1"))));
    let total: i64 = (0..n).map(|_| rng.i64(low..low + 5)).product();
    pose(rng, &mut case, &format!("product({factors}) == {total}"));
    finish(rng, case, &x)
}

pub fn knapsacks(rng: &mut Rng) -> Case {
    let (mut case, x) = start(vec![Variable::range("x", 0, 1).over(1..=10)]);
    let weighted = |rng: &mut Rng| {
        format!("sum({})", list(x.iter().map(|item| format!("{} * {item}", rng.i64(-2..=9)))))
    };
    for _ in 0..rng.u8(1..3) {
        let rule = format!("{} {} {}", weighted(rng), pick(rng, &["<=", ">=", "=="]), rng.u8(10..25));
        pose(rng, &mut case, &rule);
    }
    case.add_clues(rng, 1);
    case.objective = Some((weighted(rng).into(), rng.bool()));
    case
}

/// Sums with too many sets of values to list.
pub fn totals(rng: &mut Rng) -> Case {
    let low = rng.i64(-3..3);
    let (mut case, x) = start(vec![Variable::range("x", low, low + 23).over(1..=5)]);
    case.always_require(mostly(rng, 5, "distinct(x)", "distinct(x[2..5])"));
    let planted = sample(rng, &(low..low + 24).collect::<Vec<_>>(), 5);
    case.always_require(format!("x[1] in {0} - 1..{0} + 1", planted[0]));
    for skipped in 0..3 {
        let kept = || (0..5).filter(|&at| at != skipped);
        let total: i64 = kept().map(|at| planted[at]).sum();
        case.always_require(format!("sum({}) == {total}", list(kept().map(|at| &x[at]))));
    }
    finish(rng, case, &x)
}
