//! Users' constraints and variable orders, against the same rules written in the language.

mod common;

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use btsolve::explain::Inquiry;
use btsolve::{
    Conflict, Constraint, Data, Domains, Generator, Options, Plugins, Program, Prune, Recipe, Shard, Solver,
    Status, Task, Variable, VariableOrder,
};
use common::{LEVELS, at_level, solve};

/// The same as the plug-ins of [`plugins`], which are false wherever an argument is undefined.
const IN_THE_LANGUAGE: &str = "
    fn rising(xs) = all(a < b for (a, b) in steps(xs))
    fn occurs(xs, value, times) = sum(xs) + value < 999_999_999 and count(x == value for x in xs) == times
    fn thirds(xs) = sum(xs) % 3 == 0
";

struct Rising;

impl Constraint for Rising {
    fn holds(&self, arguments: &[&[i64]]) -> bool {
        arguments[0].is_sorted_by(|a, b| a < b)
    }

    fn propagate(&self, arguments: &[&[Variable]], domains: &mut Domains) -> Result<(), Conflict> {
        arguments[0].windows(2).try_for_each(|step| {
            domains.at_least(step[1], domains.min(step[0]) + 1)?;
            domains.at_most(step[0], domains.max(step[1]) - 1)
        })
    }
}

struct Occurs;

impl Constraint for Occurs {
    fn holds(&self, arguments: &[&[i64]]) -> bool {
        arguments[0].iter().filter(|&&x| x == arguments[1][0]).count() as i64 == arguments[2][0]
    }

    fn propagate(&self, arguments: &[&[Variable]], domains: &mut Domains) -> Result<(), Conflict> {
        let (Some(value), times) = (domains.value(arguments[1][0]), arguments[2][0]) else { return Ok(()) };
        let possible = arguments[0].iter().filter(|&&x| domains.contains(x, value));
        let (sure, open): (Vec<Variable>, Vec<Variable>) =
            possible.partition(|&&x| domains.value(x).is_some());
        let (least, most) = (sure.len() as i64, (sure.len() + open.len()) as i64);
        for count in domains.values(times).take(50).filter(|count| !(least..=most).contains(count)) {
            domains.remove(times, count)?;
        }
        match domains.value(times) {
            Some(count) if count == least => open.iter().try_for_each(|&x| domains.remove(x, value)),
            Some(count) if count == most => open.iter().try_for_each(|&x| domains.fix(x, value)),
            Some(count) if count < least || count > most => Err(Conflict),
            _ => Ok(()),
        }
    }
}

/// It has no propagator.
struct Thirds;

impl Constraint for Thirds {
    fn holds(&self, arguments: &[&[i64]]) -> bool {
        arguments[0].iter().sum::<i64>() % 3 == 0
    }
}

struct Backwards;

impl VariableOrder for Backwards {
    fn choose(&self, open: &[Variable], domains: &Domains) -> Variable {
        assert!(open.iter().all(|&variable| domains.size(variable) > 1));
        open[open.len() - 1]
    }
}

fn plugins() -> Plugins {
    Plugins::default()
        .constraint("rising", 1, Rising)
        .constraint("occurs", 3, Occurs)
        .constraint("thirds", 1, Thirds)
}

fn solutions(model: &str, plugins: &Plugins, prune: Prune) -> Vec<String> {
    let program = Program::parse_with("model.bt", model, plugins).unwrap();
    let outcome = solve(&program, None, at_level(prune), Task::All).unwrap().remove(0);
    let mut solutions: Vec<String> = outcome.solutions.iter().map(ToString::to_string).collect();
    solutions.sort();
    solutions
}

fn random_model(random: &mut fastrand::Rng) -> String {
    let mut pick = |options: &[&str]| options[random.usize(..options.len())].to_owned();
    let mut model = String::new();
    for (name, keyword) in [("a", "var"), ("b", "var"), ("c", "var"), ("d", &*pick(&["var", "helper"]))] {
        model += &format!("{keyword} {name} in {}\n", pick(&["0..3", "-2..2", "0..1", "[1, 2, 70, 9000]"]));
    }
    // Its values take several words, or only its bounds are kept.
    model += &format!(
        "var e in 0..{} require e < 2 or e * a == 64 or e == 130\n",
        pick(&["3", "130", "130", "4200"])
    );
    let items =
        ["a", "b", "c", "d", "e", "2", "a + b", "abs(c)", "b < d", "e - a", "-e", "4 / c", "a * d", "e % 3"];
    let mut call = || {
        let list: Vec<String> = (0..pick(&["2", "3", "4"]).parse().unwrap()).map(|_| pick(&items)).collect();
        let call = pick(&["rising(L)", "occurs(L, V, T)", "occurs(L, 1, T)", "thirds(L)"]);
        call.replace('L', &format!("[{}]", list.join(", ")))
            .replace('V', &pick(&items))
            .replace('T', &pick(&items))
    };
    let calls = [call(), call(), call()];
    let rules = pick(&[
        "require P",
        "require not P require Q",
        "require P or Q require not R",
        "require P == (a < b) if Q { require R }",
        "require count([P, Q, R]) == 2",
        "require P maximize Q + R + a",
    ]);
    model + &rules.replace('P', &calls[0]).replace('Q', &calls[1]).replace('R', &calls[2])
}

#[test]
fn plugins_give_the_solutions_of_their_meaning_at_every_level() {
    let (mut random, mut solvable) = (fastrand::Rng::with_seed(1), 0);
    for _ in 0..150 {
        let model = random_model(&mut random);
        let expected = solutions(&format!("{IN_THE_LANGUAGE}{model}"), &Plugins::default(), Prune::Propagate);
        solvable += usize::from(!expected.is_empty());
        for plugins in [plugins(), plugins().order(Backwards)] {
            for prune in LEVELS.into_iter().skip(if model.contains("4200") { 3 } else { 0 }) {
                assert_eq!(solutions(&model, &plugins, prune), expected, "{prune:?} {plugins:?}\n{model}");
            }
        }
    }
    assert!(solvable > 75, "only {solvable} models have solutions");
}

#[test]
fn what_is_learned_from_a_plugin_loses_no_solution() {
    let model = "var x[1..5, 1..5] in 1..5
        for line in rows(x) ++ columns(x) for v in 1..5 { require occurs(line, v, 1) }
        require rising([x[1, i] for i in 1..5]) or thirds([x[i, i] for i in 1..5]) and rising([x[i, 1] for i in 1..5])";
    let expected = solutions(&format!("{IN_THE_LANGUAGE}{model}"), &Plugins::default(), Prune::Learn);
    assert!(expected.len() > 1344);
    assert_eq!(solutions(model, &plugins(), Prune::Learn), expected);
}

#[test]
fn a_propagator_saves_the_search() {
    let program =
        Program::parse_with("model.bt", "var x[1..200] in 1..200 require rising(x)", &plugins()).unwrap();
    let summary = solve(&program, None, at_level(Prune::Propagate), Task::Count).unwrap().remove(0).summary;
    assert_eq!((summary.count, summary.stats.nodes), (1, 0));
}

#[test]
fn an_order_decides_which_solution_comes_first() {
    let model = "var x[1..3] in 1..3 require distinct(x)";
    let program = Program::parse_with("model.bt", model, &Plugins::default().order(Backwards)).unwrap();
    for prune in LEVELS {
        let first =
            solve(&program, None, at_level(prune), Task::First(1)).unwrap().remove(0).solutions.remove(0);
        assert_eq!(first["x"], serde_json::json!([3, 2, 1]), "{prune:?}");
    }
}

#[test]
fn a_plugin_serves_in_shows_asserts_and_files_of_puzzles() {
    let model = "given low: int assert rising([0, low]), \"too low\"
        var x[1..4] in 1..5 require rising(x) require x[1] >= low show ends = thirds((x[1], x[4]))";
    let program = Program::parse_with("model.bt", model, &plugins()).unwrap();
    let outcomes = solve(&program, Some("1 2 3"), Options::default(), Task::All).unwrap();
    assert_eq!(outcomes.iter().map(|outcome| outcome.summary.count).collect::<Vec<_>>(), [5, 1, 0]);
    assert_eq!(outcomes[0].solutions.iter().filter(|solution| solution["ends"] == true).count(), 3);
    assert_eq!(
        solve(&program, Some("0"), Options::default(), Task::All).err().unwrap().to_string(),
        "too low"
    );
}

#[test]
fn threads_share_a_program_and_its_plugins() {
    let program =
        Program::parse_with("model.bt", "var x[1..3] in 1..6 require rising(x)", &plugins().order(Backwards));
    let program = program.unwrap();
    let count = || solve(&program, None, Options::default(), Task::Count).unwrap()[0].summary.count;
    std::thread::scope(|scope| {
        assert_eq!([scope.spawn(count), scope.spawn(count)].map(|thread| thread.join().unwrap()), [20, 20]);
    });
}

#[test]
fn puzzles_are_made_and_explained_under_a_plugin() {
    let model = "given clues: square grid of 1..9 or blank
        var x[cells(clues)] in 1..9
        for line in rows(x) ++ columns(x) { require rising(line) }
        for cell in filled(clues) { require x[cell] == clues[cell] }";
    let program = Program::parse_with("model.bt", model, &plugins()).unwrap();
    let (mut recipe, mut made) = (Recipe::default(), Vec::new());
    recipe.count = 3;
    let generator = Generator::empty(&program, Some((3, 3)), &mut Data::default()).unwrap();
    generator.run(&recipe, |puzzle| made.push(puzzle.text)).unwrap();
    assert_eq!(made.len(), 3);
    for text in made {
        assert_eq!(
            solve(&program, Some(&text), Options::default(), Task::Count).unwrap()[0].summary.count,
            1
        );
    }
    let inquiry = Inquiry::next(&program, &mut Data::text("clash", "8 .\n. ."), &Options::default());
    assert_eq!(inquiry.unwrap().unwrap().status(), Status::Unsolvable);
}

#[test]
fn a_count_is_divided_among_parts_threads_and_shards() {
    /// Knows that only the last four variables have the value 20.
    struct ByPlace;
    impl VariableOrder for ByPlace {
        fn choose(&self, open: &[Variable], domains: &Domains) -> Variable {
            assert!(open.iter().all(|&variable| variable.index() >= 4 || domains.max(variable) < 20));
            open[open.len() / 2]
        }
    }
    let model = "var x[1..4] in 1..8 require rising(x) var y[1..4] in 11..20 require rising(y)";
    for plugins in [plugins(), plugins().order(ByPlace)] {
        let program = Program::parse_with("model.bt", model, &plugins).unwrap();
        let count = |shard: Option<Shard>| {
            let mut solver = Solver::new(&program, Options::default());
            solver.use_threads(3, Duration::ZERO);
            shard.into_iter().for_each(|shard| solver.use_shard(shard));
            let mut search = solver.next_puzzle(&mut Data::default(), Task::Count).unwrap().unwrap();
            search.next_solution().unwrap();
            search.summary().count
        };
        assert_eq!(count(None), 70 * 210);
        assert_eq!((1..=3).map(|number| count(Shard::new(number, 3))).sum::<u128>(), 70 * 210);
    }
}

#[test]
fn a_plugin_hides_a_builtin() {
    struct Counted(Arc<AtomicU64>);
    impl Constraint for Counted {
        fn holds(&self, _: &[&[i64]]) -> bool {
            self.0.fetch_add(1, Ordering::Relaxed);
            true
        }
    }
    let calls = Arc::new(AtomicU64::new(0));
    let plugins = Plugins::default().constraint("distinct", 1, Counted(calls.clone()));
    assert_eq!(solutions("var x[1..2] in 1..2 require distinct(x)", &plugins, Prune::Auto).len(), 4);
    assert!(calls.load(Ordering::Relaxed) >= 4);
}

#[test]
fn a_bad_call_is_an_error_with_its_place() {
    for (model, words) in [
        ("require rising([1], 2)", "takes 1 argument"),
        ("require risng([1])", "risng"),
        ("require rising([\"a\"])", "expected a number"),
    ] {
        let solved = Program::parse_with("model.bt", model, &plugins())
            .and_then(|program| solve(&program, None, Options::default(), Task::All));
        let error = solved.err().unwrap();
        assert!(error.to_string().contains(words), "{error}");
        assert_eq!(error.position(), Some(("model.bt", 1, 9)));
    }
}
