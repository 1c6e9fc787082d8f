//! Models too large to sweep, on which `auto` meets enough dead ends to bring in all that it has.

use btsolve::{Options, Program, Prune, Task};
use fastrand::Rng;

use crate::case::{Case, Variable, list, pick, sample};
use crate::common::solve;
use crate::shapes::{cells, written};

fn case_of(variables: Vec<Variable>) -> Case {
    let mut case = Case::new(variables);
    case.weakest = Prune::Propagate;
    case
}

/// Clauses of three, about as many as can be met.
pub fn formulas(rng: &mut Rng) -> Case {
    let (flags, digits) = (Variable::boolean("b").over(1..=70), Variable::range("d", 1, 4).over(1..=6));
    let mut claims: Vec<String> = flags.elements();
    claims
        .extend(digits.elements().iter().flat_map(|it| [format!("({it} <= 2)"), format!("({it} % 2 == 0)")]));
    let mut case = case_of(vec![flags, digits]);
    for _ in 0..345 {
        let clause =
            sample(rng, &claims, 3).into_iter().map(|claim| format!("{}{claim}", pick(rng, &["", "not "])));
        case.always_require(clause.collect::<Vec<_>>().join(" or "));
    }
    case
}

/// Exact counts in the rows, the columns and some regions that wind through them.
pub fn tallies(rng: &mut Rng) -> Case {
    let (board, regions) = (cells(6, 6), rng.usize(5..8));
    let marks: Vec<bool> = board.iter().map(|_| rng.u8(..3) == 0).collect();
    let places = (0..board.len()).map(|at| (at + rng.usize(..4)) * regions / board.len());
    let region: Vec<usize> = places.collect();
    let mut case = case_of(vec![Variable::boolean("on").over(written(&board))]);
    let families: [&dyn Fn(usize) -> usize; 3] = [&|at| at / 6, &|at| at % 6, &|at| region[at]];
    let families = sample(rng, &families, 3);
    for unit in 0..regions.max(6) {
        for family in &families {
            let members: Vec<usize> = (0..board.len()).filter(|&at| family(at) == unit).collect();
            let total = members.iter().filter(|&&at| marks[at]).count();
            if !members.is_empty() && rng.u8(..16) > 0 {
                let items = list(members.iter().map(|&at| format!("on[{:?}]", board[at])));
                case.always_require(format!("count({items}) == {total}"));
            }
        }
    }
    case
}

/// A loop through most of a board, so that it often walls off a part.
pub fn long_loops(rng: &mut Rng) -> Case {
    let board = cells(6, 6);
    let mut links = crate::boards::links(&board);
    links.retain(|_| rng.u8(..16) > 0);
    let mut case = case_of(vec![Variable::boolean("on").over(written(&links))]);
    case.always_require("loop(on)");
    for cell in sample(rng, &board, 27) {
        case.always_require(format!("count(on[l] for l in keys(on) if {cell:?} in [l[1], l[2]]) == 2"));
    }
    case
}

#[test]
fn a_long_strip_has_all_its_walks() {
    let model = "var route in walks(both_ways(links(cells(2, 50))), 1)\nrequire all(c in route for c in cells(2, 50))";
    let program = Program::parse("strip.bt", model).unwrap();
    let outcomes = solve(&program, None, Options::default(), Task::Count).unwrap();
    // A 2 x n grid has n * n - n + 2 paths through every cell, each with two directions.
    assert_eq!(outcomes[0].summary.count, 2 * (50 * 50 - 50 + 2));
}
