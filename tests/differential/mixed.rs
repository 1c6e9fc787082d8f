//! Models of a few variables of any kind, under any expressions.

use btsolve::Prune;
use fastrand::Rng;

use crate::case::{Case, Variable, list, pick, sample};
use crate::expression::{Generator, Names};

const MOST_ASSIGNMENTS: f64 = 700.0;

fn small_variable(rng: &mut Rng, name: &str) -> Variable {
    let low = rng.i64(-2..=1);
    let variable = match rng.u8(..10) {
        0..3 => Variable::boolean(name),
        3..7 => Variable::range(name, low, low + rng.i64(0..=4)),
        7 => Variable::listed(name, sample(rng, &[-70, -3, 0, 1, 2, 4, 9, 64, 1000], 4)),
        8 => Variable::listed(name, sample(rng, &["\"a\"", "\"b\"", "\"c\"", "\"d\""], 3)),
        _ => Variable::listed(name, sample(rng, &["(1, 1)", "(1, 2)", "(2, 1)", "(2, 2)", "(3, 1)"], 4)),
    };
    if rng.u8(..4) == 0 { variable.over(1..=rng.u8(2..=3)) } else { variable }
}

fn names<'a>(variables: impl Iterator<Item = &'a Variable>, given: bool) -> Names {
    let mut names = Names { given, ..Names::default() };
    for variable in variables {
        match variable.values[0].as_bytes()[0] {
            b'[' => names.walk = Some(variable.name.clone()),
            b'"' => names.texts.extend(variable.elements()),
            b'(' => names.cells.extend(variable.elements()),
            b'f' => names.booleans.extend(variable.elements()),
            _ => names.integers.extend(variable.elements()),
        }
    }
    names
}

/// Adds small variables to those given, the first of which is a number, and rules about them all.
fn around(rng: &mut Rng, mut variables: Vec<Variable>) -> Case {
    for name in ["x", "y", "z", "u", "v"] {
        let variable = Variable { helper: rng.u8(..6) == 0, ..small_variable(rng, name) };
        if variables.iter().chain([&variable]).map(Variable::assignments).product::<f64>() <= MOST_ASSIGNMENTS
        {
            variables.push(variable);
        }
    }
    let given = rng.bool();
    let (all, shown) = (names(variables.iter(), given), names(variables.iter().filter(|v| !v.helper), given));
    let mut case = Case::new(variables);
    let mut generator = Generator { rng, names: &all };
    for _ in 0..generator.rng.u8(1..=3) {
        let depth = generator.rng.u8(1..=3);
        if generator.rng.u8(..5) == 0 {
            case.branch([1, depth, 1].map(|depth| generator.boolean(depth)));
        } else {
            case.require(generator.boolean(depth));
        }
    }
    case.objective = (generator.rng.u8(..4) == 0).then(|| (generator.integer(2), generator.rng.bool()));
    case.extra = (rng.u8(..3) == 0).then(|| Generator { rng, names: &shown }.integer(2));
    if let Some(extra) = case.extra.as_mut().filter(|_| rng.bool()) {
        // A range that depends on a variable has the `show` evaluated on each solution.
        extra.text = format!("[{} for _ in 0 * w..0][1]", extra.text);
    }
    let clues = rng.usize(..3);
    case.add_clues(rng, clues);
    case
}

pub fn expressions(rng: &mut Rng) -> Case {
    let first = Variable::range("w", rng.i64(-2..=1), rng.i64(1..=3));
    around(rng, vec![first])
}

pub fn wide_domains(rng: &mut Rng) -> Case {
    let low = rng.i64(-70..=1);
    if rng.bool() {
        let first = Variable::range("w", low, low + rng.i64(63..140));
        return around(rng, vec![first]);
    }
    let (low, reach) = (rng.i64(-4..=1), pick(rng, &[300, 100_000, 2_000_000_000]));
    let huge = |name| Variable::new(name, &format!("-{reach}..{reach}"), low..=low + 5);
    let mut case = around(rng, vec![huge("w"), huge("h")]);
    for name in ["w", "h"] {
        case.always_require(match rng.u8(..4) {
            0 => format!("{low} <= {name} <= {low} + 5"),
            1 => format!("{name} in [{low}, {low} + 2, {low} + 3, {low} + 5]"),
            2 => format!("abs({name} - {low} - 2) <= 2"),
            _ => format!("{name} >= {low} and w + h <= 2 * {low} + 5"),
        });
    }
    Case { weakest: Prune::Propagate, ..case }
}

fn extend_walks(route: &mut Vec<usize>, moves: &[(usize, usize)], limits: &[usize], all: &mut Vec<String>) {
    let here = route[route.len() - 1];
    if route.iter().filter(|&&vertex| vertex == here).count() > limits[here - 1] {
        return;
    }
    all.push(list(route.iter()));
    for &(_, next) in moves.iter().filter(|(from, _)| *from == here) {
        route.push(next);
        extend_walks(route, moves, limits, all);
        route.pop();
    }
}

pub fn walks(rng: &mut Rng) -> Case {
    let possible: Vec<_> = (1..=4).flat_map(|from| (1..=4).map(move |to| (from, to))).collect();
    loop {
        let count = rng.usize(3..=9);
        let moves = sample(rng, &possible, count);
        let limits: Vec<usize> = (0..4).map(|_| pick(rng, &[1, 1, 1, 2, 2, 3, 0])).collect();
        let mut all = Vec::new();
        (1..=4).for_each(|start| extend_walks(&mut vec![start], &moves, &limits, &mut all));
        if (1..=200).contains(&all.len()) {
            let domain =
                format!("walks({}, {})", list(moves.iter().map(|step| format!("{step:?}"))), list(limits));
            let route = Variable { helper: rng.u8(..8) == 0, ..Variable::new("route", &domain, all) };
            return around(rng, vec![Variable::range("w", 1, 3), route]);
        }
    }
}
