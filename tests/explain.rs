//! `why` and `hint`, checked against plain solving of the rules that they name.

use std::collections::BTreeSet;

use btsolve::explain::{Attempt, Hint, Inquiry, Why};
use btsolve::{Data, Options, Program, Prune, Solver, Status, Task};
use fastrand::Rng;
use serde_json::{Value as Json, json};

const SUDOKU: &str = include_str!("../models/sudoku.bt");
const SLITHERLINK: &str = include_str!("../models/slitherlink.bt");

const SMALL_SUDOKU: &str = "1...\n..2.\n.3..\n...4";

fn with_inquiry<T>(model: &str, data: Option<&str>, ask: impl FnOnce(Inquiry) -> T) -> T {
    let program = Program::parse("model.bt", model).unwrap();
    let mut data = data.map_or_else(|| Data::example(&program), |text| Data::text("data.txt", text));
    ask(Inquiry::next(&program, &mut data, &Options::default()).unwrap().unwrap())
}

fn why(model: &str, data: Option<&str>) -> Why {
    with_inquiry(model, data, |inquiry| inquiry.why())
}

fn chain(model: &str, data: Option<&str>) -> (Vec<String>, Vec<Hint>) {
    with_inquiry(model, data, |inquiry| {
        let hints = inquiry.hints(None).unwrap();
        (hints.known().iter().map(ToString::to_string).collect(), hints.collect())
    })
}

fn json_of(write: impl FnOnce(u64, &mut Vec<u8>)) -> Json {
    let mut line = Vec::new();
    write(1, &mut line);
    serde_json::from_slice(&line).unwrap()
}

/// By the solver alone, with no part of `explain`.
fn is_solvable<'a>(variables: &str, rules: impl IntoIterator<Item = &'a String>, prune: Prune) -> bool {
    let model =
        rules.into_iter().fold(variables.to_owned(), |model, rule| format!("{model}\nrequire {rule}"));
    let program = Program::parse("check.bt", &model).unwrap();
    let mut solver = Solver::new(&program, Options { prune, ..Options::default() });
    let mut search = solver.next_puzzle(&mut Data::default(), Task::First(1)).unwrap().unwrap();
    search.next_solution().unwrap().is_some()
}

/// With `given`, the rules cannot all hold, but they can without any one of them.
fn assert_minimal_clash(variables: &str, given: &[String], rules: &[String], prune: Prune) {
    assert!(!is_solvable(variables, given.iter().chain(rules), prune), "{given:?} {rules:?}");
    for left_out in 0..rules.len() {
        let others = rules[..left_out].iter().chain(&rules[left_out + 1..]);
        assert!(
            is_solvable(variables, given.iter().chain(others), prune),
            "{left_out} of {given:?} {rules:?}"
        );
    }
}

fn equation(fact: &str) -> String {
    fact.replace(" = ", " == ")
}

/// All on one line, so that rule `k` of a model is on line `k + 2`.
const VARIABLES: &str = "var x[1..4] in 1..4 var b[1..2] in bool var far in [0, 7, 900] helper h in 0..2";
const NAMES: [&str; 7] = ["x[1]", "x[2]", "x[3]", "x[4]", "b[1]", "b[2]", "far"];

fn random_rules(random: &mut Rng) -> Vec<String> {
    let rule = |_| {
        let mut order = [1, 2, 3, 4];
        random.shuffle(&mut order);
        let ([x, y, z, _], k, b) = (order.map(|at| format!("x[{at}]")), random.i32(1..=4), random.i32(1..=2));
        match random.u32(0..13) {
            0 => format!("{x} == {k}"),
            1 => format!("{x} < {y}"),
            2 => format!("{x} + {y} == {z} + {k} - 2"),
            3 => format!("distinct([{x}, {y}, {z}])"),
            4 => "distinct(x)".into(),
            5 => format!("b[{b}] == ({x} > {k})"),
            6 => format!("b[{b}] or {x} == {y}"),
            7 => format!("({x} + {y} + b[{b}]) % 2 == {k} % 2"),
            8 => format!("{x} == h + {k}"),
            9 => format!("x[{x}] == {k}"),
            10 => format!("far > {x} * {k}"),
            11 => format!("far < 900 * b[{b}] + {x}"),
            _ => format!("{x} * {y} != 2 * {z} and {x} != {k}"),
        }
    };
    (0..7).map(rule).collect()
}

fn model_of(rules: &[String]) -> String {
    rules.iter().fold(VARIABLES.into(), |model, rule| format!("{model}\nrequire {rule}"))
}

fn subsets(rules: &[String], size: usize) -> impl Iterator<Item = Vec<&String>> {
    let masks = (0..1u32 << rules.len()).filter(move |mask| mask.count_ones() as usize == size);
    masks.map(|mask| (0..rules.len()).filter(|at| mask >> at & 1 == 1).map(|at| &rules[at]).collect())
}

#[test]
fn two_fours_in_a_row_clash_with_that_row_alone() {
    let (known, hints) = chain(SUDOKU, None);
    let facts = known.into_iter().chain(hints.iter().map(|hint| hint.fact.to_string()));
    let solution: Vec<u8> =
        facts.collect::<BTreeSet<_>>().iter().map(|fact| fact.bytes().last().unwrap()).collect();
    let line = |text| SUDOKU.lines().position(|line| line.contains(text)).unwrap() + 1;
    let mut random = Rng::with_seed(1);
    for round in 0..40 {
        let (row, stray) = (round % 9, random.usize(0..9));
        let at = |column: usize| 9 * row + column;
        let four = (0..9).find(|&column| solution[at(column)] == b'4').unwrap();
        if four / 3 == stray / 3 {
            continue;
        }
        let is_kept = |cell: usize| solution[cell] != b'4' && random.usize(0..40) < round;
        let kept: Vec<bool> = (0..81).map(is_kept).collect();
        let mut grid: Vec<u8> = (0..81).map(|cell| if kept[cell] { solution[cell] } else { b'.' }).collect();
        (grid[at(four)], grid[at(stray)]) = (b'4', b'4');
        let why = why(SUDOKU, Some(str::from_utf8(&grid).unwrap()));
        let clue =
            |column: usize| json!({"line": line("== clues[c]"), "where": {"c": [row + 1, column + 1]}});
        let unit: Vec<String> = (1..=9).map(|column| format!("answer[{},{column}]", row + 1)).collect();
        let row = json!({"line": line("distinct(unit)"), "where": {"unit": unit}});
        let expected = json!({"puzzle": 1, "clash": [clue(four.min(stray)), clue(four.max(stray)), row]});
        assert_eq!(json_of(|puzzle, out| why.write_json(puzzle, out)), expected);
    }
}

#[test]
fn a_clash_is_minimal_and_the_smallest_and_solutions_agree_where_it_says() {
    let mut seen = [0; 2];
    for seed in 0..250 {
        let rules = random_rules(&mut Rng::with_seed(seed));
        let why = why(&model_of(&rules), None);
        seen[usize::from(why.clash.is_empty())] += 1;
        assert_eq!(why.clash.is_empty(), is_solvable(VARIABLES, &rules, Prune::Check), "{rules:?}");
        if why.status == Status::Unsolvable {
            let clash: Vec<String> = why.clash.iter().map(|rule| rules[rule.line - 2].clone()).collect();
            assert_minimal_clash(VARIABLES, &[], &clash, Prune::Check);
            assert!(
                subsets(&rules, clash.len() - 1).all(|fewer| is_solvable(VARIABLES, fewer, Prune::Check)),
                "{rules:?}"
            );
            continue;
        }
        assert_eq!(why.same.len() + why.open.len(), NAMES.len());
        let allows = |rule: String| is_solvable(VARIABLES, rules.iter().chain([&rule]), Prune::Check);
        assert!(why.same.iter().all(|fact| !allows(format!("{} != {}", fact.name, fact.value))), "{rules:?}");
        for name in &why.open {
            let values = [0, 1, 2, 3, 4, 7, 900].iter().filter(|value| allows(format!("{name} == {value}")));
            assert!(values.take(2).count() == 2, "{name} in {rules:?}");
        }
    }
    assert!(seen.iter().all(|&count| count > 40), "{seen:?}");
}

#[test]
fn clashes_around_a_loop_are_minimal() {
    let mut sizes = Vec::new();
    for seed in 0..40 {
        let (mut random, side) = (Rng::with_seed(seed), 3 + seed as usize % 6);
        let mut row = |_| (0..side).map(|_| char::from(b"1222233......."[random.usize(..14)])).collect();
        let grid: Vec<String> = (0..side).map(&mut row).collect();
        let why = why(SLITHERLINK, Some(&grid.join("\n")));
        let rule = |rule: &Json| match rule["where"]["c"]
            .as_array()
            .map(|cell| [0, 1].map(|at| cell[at].as_u64().unwrap()))
        {
            Some([r, c]) => {
                format!("count(f[sides(({r}, {c}))]) == {}", &grid[r as usize - 1][c as usize - 1..][..1])
            }
            None => "loop(f)".into(),
        };
        if let Some(clash) = json_of(|puzzle, out| why.write_json(puzzle, out))["clash"].as_array() {
            let variables = format!("var f[links(cells({0}, {0}))] in bool", side + 1);
            assert_minimal_clash(&variables, &[], &Vec::from_iter(clash.iter().map(rule)), Prune::Auto);
            sizes.push(clash.len());
        }
    }
    assert!(sizes.len() >= 10, "{sizes:?}");
}

#[test]
fn a_clash_too_large_for_the_first_tries_is_still_minimal() {
    let model = "var x[1..900] in 1..2\nrequire sum(x) > 900\n\
        for i in 1..898 { require x[i] == x[i + 1] }\nfor i in 2..899 { require x[i] + x[900] > 2 }\n\
        require x[1] != x[600]";
    let clash = why(model, None).clash;
    let expected = (1..600).map(|i| (3, format!("i = {i}"))).chain([(5, String::new())]);
    assert!(clash.into_iter().map(|rule| (rule.line, rule.loop_values)).eq(expected));
}

#[test]
fn each_hint_follows_from_the_fewest_rules_and_the_chain_is_whole() {
    let mut steps = 0;
    for seed in 0..250 {
        let rules = random_rules(&mut Rng::with_seed(seed));
        let (model, prune) = (model_of(&rules), Prune::Check);
        let (same, (known, hints)) = (why(&model, None).same, chain(&model, None));
        assert_eq!(known.len() + hints.len(), same.len(), "{rules:?}");
        let mut known: Vec<String> = known.iter().map(|fact| equation(fact)).collect();
        for (step, hint) in hints.iter().enumerate() {
            let denying =
                |hint: &Hint| [&known[..], &[format!("{} != {}", hint.fact.name, hint.fact.value)]].concat();
            let cited: Vec<String> = hint.rules.iter().map(|rule| rules[rule.line - 2].clone()).collect();
            assert_minimal_clash(VARIABLES, &denying(hint), &cited, prune);
            for given in hints[step..].iter().map(denying) {
                let mut fewer = subsets(&rules, cited.len() - 1);
                assert!(
                    fewer.all(|fewer| is_solvable(VARIABLES, given.iter().chain(fewer), prune)),
                    "{rules:?}"
                );
            }
            known.push(equation(&hint.fact.to_string()));
            steps += 1;
        }
    }
    assert!(steps > 100, "{steps}");
}

#[test]
fn each_step_of_a_sudoku_follows_from_its_rules_and_from_no_subset() {
    let (known, hints) = chain(SUDOKU, None);
    assert_eq!(known.len() + hints.len(), 81);
    let mut known: Vec<String> = known.iter().map(|fact| equation(fact)).collect();
    for hint in hints {
        let line = json_of(|puzzle, out| hint.write_json(puzzle, out));
        let Json::Object(hint) = &line["hint"] else { panic!("{line}") };
        let rule = |rule: &Json| format!("distinct({})", rule["where"]["unit"]).replace('"', "");
        let rules: Vec<String> = hint["rules"].as_array().unwrap().iter().map(rule).collect();
        let fact = format!("{} == {}", hint["variable"].as_str().unwrap(), hint["value"]);
        let given = [&known[..], &[format!("not ({fact})")]].concat();
        assert_minimal_clash("var answer[1..9, 1..9] in 1..9", &given, &rules, Prune::Auto);
        known.push(fact);
    }
}

#[test]
fn only_optimal_solutions_count_and_the_objective_is_cited() {
    let model = "var x in 1..9 var y in 1..2 helper h in 1..3\nrequire x + h <= 6\nmaximize x";
    let why = why(model, None);
    let expected =
        json!({"puzzle": 1, "status": "multiple", "objective": 5, "same": {"x": 5}, "open": ["y"]});
    assert_eq!(json_of(|puzzle, out| why.write_json(puzzle, out)), expected);
    let (_, hints) = chain(model, None);
    let rules = json!([{"line": 2, "where": {}}, {"line": 3, "where": {}, "objective": 5}]);
    assert_eq!(json_of(|puzzle, out| hints[0].write_json(puzzle, out))["hint"]["rules"], rules);
}

#[test]
fn interchangeable_values_are_all_open() {
    let why = why("var x[1..5] in 1..5 for (a, b) in pairs(x) { require a != b }", None);
    assert_eq!((why.same.len(), why.open.len()), (0, 5));
}

#[test]
fn an_empty_domain_and_a_false_rule_are_clashes() {
    let clash = |model| {
        let why = why(model, None);
        json_of(|puzzle, out| why.write_json(puzzle, out))["clash"].take()
    };
    assert_eq!(clash("var y in 1..2\nvar x in 1..0"), json!([{"line": 2, "where": {}, "empty": "x"}]));
    assert_eq!(
        clash("var x in 1..2\nfor i in 0..2 { require x > i }"),
        json!([{"line": 2, "where": {"i": 2}}])
    );
}

/// The wrong entries, and how many values the entries add to the clues.
fn judge(model: &str, data: Option<&str>, attempt: &str) -> Result<(Vec<String>, usize), String> {
    let clues = with_inquiry(model, data, |inquiry| inquiry.hints(None).unwrap().known().len());
    let attempt = Attempt::read("mine.txt", attempt.as_bytes()).unwrap();
    with_inquiry(model, data, |inquiry| {
        let hints = inquiry.hints(Some(&attempt)).map_err(|error| error.to_string())?;
        let group = |group: &Vec<_>| group.iter().map(ToString::to_string).collect::<Vec<_>>().join(" & ");
        Ok((hints.wrong().iter().map(group).collect(), hints.known().len() - clues))
    })
}

#[test]
fn an_attempt_is_read_in_each_form() {
    let forms = [
        "12..\n..21\n.3..\n4..4",
        "\u{feff}# mine\r\n1,2,,\r\n,,2,1\r\n,3,,\r\n4,,,4\r\n",
        "1 2 · ·\n· · 2 1\n0 3 0 0\n4 _ _ 4\n",
        "answer[1,2] = 2\nanswer[2, 4]=1\n# not sure\nanswer[4,1] = 4\nanswer[4,2] = ?",
        r#"{"answer": [[1,2,null,null],[null,null,2,1],[null,3,null,null],[4,null,null,4]]}"#,
        "{\"puzzle\":1,\"solution\":{\"answer\":[\"12..\",\"..21\",\".3..\",\"4..4\"]}}\n{\"puzzle\":1}",
    ];
    for form in forms {
        assert_eq!(
            judge(SUDOKU, Some(SMALL_SUDOKU), form),
            Ok((vec!["answer[4,1] = 4".into()], 2)),
            "{form}"
        );
    }
    let refusal = |attempt| judge(SUDOKU, None, attempt).unwrap_err();
    assert_eq!(refusal(SMALL_SUDOKU), "in mine.txt, the grid is 4x4, but the answer is 9x9");
    assert_eq!(refusal("answr[1,1] = 3"), "the model has no variable `answr[1,1]`");
    assert_eq!(refusal("answer[1,1] = three"), "`three` is no value of `answer[1,1]`");
}

#[test]
fn entries_that_are_only_wrong_together_are_one_group() {
    let model = "var x[1..4] in 1..4 require distinct(x) require x[4] != 1";
    assert_eq!(judge(model, None, "2 2 3 1"), Ok((vec!["x[4] = 1".into(), "x[1] = 2 & x[2] = 2".into()], 1)));
}

#[test]
fn a_models_own_answer_is_a_right_attempt() {
    let mut read = 0;
    for file in std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/models")).unwrap() {
        let path = file.unwrap().path();
        let program = Program::load(&path).unwrap();
        let (mut solver, mut data) = (Solver::new(&program, Options::default()), Data::example(&program));
        let solution =
            solver.next_puzzle(&mut data, Task::First(1)).unwrap().unwrap().next_solution().unwrap();
        let mut written = [Vec::new(), Vec::new()];
        solution.as_ref().unwrap().write_data(&data, &mut written[0]).unwrap();
        solution.unwrap().write_json(1, &mut written[1]).unwrap();
        for text in written {
            let inquiry = Inquiry::next(&program, &mut Data::example(&program), &Options::default());
            match inquiry.unwrap().unwrap().hints(Some(&Attempt::read("mine", &text[..]).unwrap())) {
                Ok(mut hints) => {
                    assert!(hints.wrong().is_empty(), "{path:?}");
                    assert!(hints.next().is_some() || hints.left() == 0, "{path:?}");
                    read += 1;
                }
                Err(error) => assert!(error.to_string().contains("is shown in a form"), "{path:?}: {error}"),
            }
        }
    }
    assert!(read >= 60, "{read}");
}
