//! The search tree, read back from its Graphviz form.

use btsolve::{Data, Options, Order, Program, Prune, SearchTree, Solver, Task, TreeFormat};
use clap::ValueEnum;

use super::{MARKUP, MARKUP_MODEL, Run, markup_data, shipped, shipped_models, texts, tool};

#[derive(Debug, PartialEq)]
struct Node {
    /// The moves from the root.
    path: Vec<String>,
    /// The lines of the label after the move.
    end: Vec<String>,
}

fn nodes(dot: &str) -> Vec<Node> {
    let mut nodes: Vec<Node> = Vec::new();
    for line in dot.lines().filter_map(|line| line.strip_prefix("    n")) {
        if let Some((_, rest)) = line.split_once(" [label=\"") {
            let mut lines = rest.split('"').next().unwrap().split("\\n").map(String::from);
            nodes.push(Node { path: lines.next().into_iter().collect(), end: lines.collect() });
        } else if let Some((parent, _)) = line.split_once(" -> ") {
            let above = nodes[parent.parse::<usize>().unwrap()].path.clone();
            nodes.last_mut().unwrap().path.splice(..0, above);
        }
    }
    nodes
}

fn in_order(prune: Prune) -> Options {
    Options { prune, order: Order::Input, ..Options::default() }
}

fn tree(model: &str, options: Options, task: Task) -> Vec<Node> {
    let program = Program::parse("model.bt", model).unwrap();
    let tree =
        SearchTree::draw(&program, &mut Data::example(&program), options, task, TreeFormat::Dot, 20_000);
    nodes(tree.unwrap().text())
}

fn ends(nodes: &[Node]) -> Vec<String> {
    nodes.iter().filter(|node| !node.end.is_empty()).map(|node| node.end.join(", ")).collect()
}

const VARIABLES: usize = 4;
const VALUES: i64 = 3;

/// `x[a] + x[b] != sum` or `x[a] <= x[b]`, or for three variables that their sum is no multiple of 3.
struct Rule(Vec<usize>, i64);

impl Rule {
    fn random(random: &mut fastrand::Rng) -> Self {
        let mut variables: Vec<usize> = (0..VARIABLES).collect();
        random.shuffle(&mut variables);
        variables.truncate(random.usize(2..=3));
        Self(variables, random.i64(1..=2 * VALUES))
    }

    fn source(&self) -> String {
        match (&self.0.iter().map(|at| at + 1).collect::<Vec<_>>()[..], self.1) {
            ([a, b], 1) => format!("require x[{a}] <= x[{b}]"),
            ([a, b], sum) => format!("require x[{a}] + x[{b}] != {sum}"),
            (three, _) => format!("require sum(x[{three:?}]) % 3 != 0"),
        }
    }

    fn is_broken(&self, start: &[i64]) -> bool {
        let values: Option<Vec<i64>> = self.0.iter().map(|&at| start.get(at).copied()).collect();
        values.is_some_and(|values| match (&values[..], self.1) {
            ([a, b], 1) => a > b,
            ([a, b], sum) => a + b == sum,
            (three, _) => three.iter().sum::<i64>() % 3 == 0,
        })
    }
}

/// The rules are on the lines from 2.
fn random_model(seed: u64) -> (String, Vec<Rule>) {
    let mut random = fastrand::Rng::with_seed(seed);
    let rules: Vec<Rule> = (0..random.usize(2..9)).map(|_| Rule::random(&mut random)).collect();
    let lines: Vec<String> = rules.iter().map(Rule::source).collect();
    (format!("var x[1..{VARIABLES}] in 1..{VALUES}\n{}", lines.join("\n")), rules)
}

/// The backtracking of the papers: every start of an assignment that it tries, in order.
fn backtrack(rules: &[Rule], start: Vec<i64>, tried: &mut Vec<Vec<i64>>) {
    tried.push(start.clone());
    if start.len() < VARIABLES && !rules.iter().any(|rule| rule.is_broken(&start)) {
        (1..=VALUES).for_each(|value| backtrack(rules, [&start[..], &[value]].concat(), tried));
    }
}

#[test]
fn checking_in_input_order_gives_the_tree_of_the_papers() {
    for seed in 0..60 {
        let ((model, rules), mut tried) = (random_model(seed), Vec::new());
        backtrack(&rules, Vec::new(), &mut tried);
        let nodes = tree(&model, in_order(Prune::Check), Task::All);
        assert_eq!(nodes.len(), tried.len(), "{model}");
        for (node, start) in nodes.iter().zip(&tried) {
            let moves: Vec<_> =
                start.iter().zip(1..).map(|(value, at)| format!("x[{at}] = {value}")).collect();
            assert_eq!(node.path[1..], moves, "{model}");
            let broken = rules.iter().zip(2..).filter(|(rule, _)| rule.is_broken(start));
            let right: Vec<_> = broken.map(|(_, line)| format!("line {line} fails")).collect();
            match &node.end[..] {
                [] => assert!(right.is_empty() && start.len() < VARIABLES, "{model}"),
                [end] if end == "solution" => {
                    assert!(right.is_empty() && start.len() == VARIABLES, "{model}")
                }
                ends => assert!(right.contains(&ends[0]), "{model}\n{node:?}"),
            }
        }
    }
}

/// Whether the values agree with a move such as `x[2] ≠ 1`. Any other move may hold.
fn agrees(values: &[i64], step: &str) -> bool {
    let Some((at, rest)) =
        step.trim_start_matches("learned: ").strip_prefix("x[").and_then(|rest| rest.split_once("] "))
    else {
        return true;
    };
    let (value, (relation, other)) =
        (values[at.parse::<usize>().unwrap() - 1], rest.split_once(' ').unwrap());
    (value == other.parse::<i64>().unwrap()) == (relation == "=")
}

#[test]
fn at_every_level_the_tree_has_each_solution_and_each_failure() {
    for (seed, &prune) in
        (0..40).flat_map(|seed| Prune::value_variants().iter().map(move |prune| (seed, prune)))
    {
        let ((model, rules), mut solutions) = (random_model(seed), Vec::new());
        backtrack(&rules, Vec::new(), &mut solutions);
        solutions.retain(|all| all.len() == VARIABLES && !rules.iter().any(|rule| rule.is_broken(all)));
        let options = Options { prune, ..Options::default() };
        let nodes = tree(&model, options.clone(), Task::All);
        let found: Vec<_> = nodes.iter().filter(|node| node.end == ["solution"]).collect();
        assert_eq!(found.len(), solutions.len(), "{prune:?}\n{model}");
        for values in &solutions {
            let is_there = found.iter().any(|node| node.path.iter().all(|step| agrees(values, step)));
            assert!(is_there, "{prune:?} {values:?}\n{model}");
        }

        let program = Program::parse("model.bt", &model).unwrap();
        let mut solver = Solver::new(&program, options);
        let mut search = solver.next_puzzle(&mut Data::default(), Task::All).unwrap().unwrap();
        while search.next_solution().unwrap().is_some() {}
        // A clash that is found before any search is one dead end, and no failure.
        let failures = search.summary().stats.failures.max(u64::from(solutions.is_empty()));
        assert_eq!((ends(&nodes).len() - found.len()) as u64, failures, "{prune:?}\n{model}");
    }
}

#[test]
fn a_dead_end_names_its_rule_and_loop_values_at_every_level() {
    let model = "var x[1..4] in 1..4\nrequire sum(x) > 4\nfor k in -1..1 {\nrequire distinct(x[i] + k * i for i in 1..4) }";
    for prune in [Prune::Check, Prune::Forward, Prune::Propagate, Prune::Learn, Prune::Auto] {
        let mut ends = ends(&tree(model, in_order(prune), Task::All));
        ends.retain(|end| end != "solution");
        assert!(
            !ends.is_empty() && ends.iter().all(|end| end.starts_with("line 4 fails, k = ")),
            "{prune:?} {ends:?}"
        );
    }
    assert_eq!(
        ends(&tree(model, in_order(Prune::None), Task::First(1)))[..2],
        ["line 2 fails", "line 4 fails, k = -1"]
    );
}

#[test]
fn rules_that_fail_only_together_are_named_together() {
    // After x = 1, one rule takes a value from y and another takes the other.
    let model =
        "var x in 1..3 var y in 1..2 var z in 1..9\nrequire x != y\nrequire z > x\nrequire x + 1 != y";
    assert_eq!(
        ends(&tree(model, in_order(Prune::Propagate), Task::First(1))),
        ["line 2 fails, with line 4", "solution"]
    );
}

#[test]
fn a_clash_before_any_guess_is_a_dead_root() {
    let sudoku = format!("{}\nexample \"1..1\\n....\\n....\\n....\"", shipped("sudoku"));
    let pigeons = "var x[1..4] in 1..3\nrequire sum(x) > 4\nrequire distinct(x)";
    for &prune in &Prune::value_variants()[1..] {
        let ends = ends(&tree(&sudoku, in_order(prune), Task::Unique));
        assert!(
            matches!(&ends[..], [end] if end.contains("unit = [answer[1,1], answer[1,2], answer[1,3]")),
            "{ends:?}"
        );
    }
    assert_eq!(ends(&tree(pigeons, in_order(Prune::Probe), Task::All)), ["line 3 fails"]);
}

#[test]
fn a_bound_on_the_objective_is_named_as_a_rule_is() {
    let nodes = tree(
        "var x[1..2] in 1..2\nminimize sum(x)\nrequire x[1] != x[2]",
        in_order(Prune::Check),
        Task::First(1),
    );
    assert_eq!(ends(&nodes), ["line 3 fails", "solution, objective 3", "line 2 fails", "line 3 fails"]);
}

#[test]
fn a_walk_grows_step_by_step_and_is_tested_where_it_ends() {
    let model = "var w in walks([(1, 2), (1, 3), (3, 4)], 1)\nrequire first(w) == 1\nrequire last(w) == 4";
    let nodes = tree(model, in_order(Prune::Check), Task::All);
    let told: Vec<_> = nodes.iter().map(|node| [&node.path[1..], &node.end].concat().join(", ")).collect();
    let expected = [
        "",
        "w[2] = 2, line 3 fails",
        "w[2] = 3",
        "w[2] = 3, w[3] = 4, solution",
        "w[2] = 3, w[3] = end, line 3 fails",
        "w[2] = end, line 3 fails",
    ];
    assert_eq!(told, expected);
}

#[test]
fn every_shipped_model_has_a_page() {
    for path in shipped_models() {
        let program = Program::load(&path).unwrap();
        for prune in [Prune::Check, Prune::Propagate, Prune::Learn] {
            let (mut data, options) = (Data::example(&program), Options { prune, ..Options::default() });
            let tree =
                SearchTree::draw(&program, &mut data, options, Task::Unique, TreeFormat::Html, 6).unwrap();
            assert!(tree.text().contains(r#""rest":"start""#), "{} {prune:?}", path.display());
        }
    }
}

#[test]
fn the_run_prints_what_it_would_without_a_tree_and_says_where_that_is_cut() {
    let arguments = "model.bt - --prune check --order input --format json --threads 1";
    let plain = Run::of(&shipped("queens"), "6\n4", arguments);
    let run = Run::of(&shipped("queens"), "6\n4", &format!("{arguments} --tree t.dot --tree-nodes 10"));
    let dot = std::fs::read_to_string(run.path("t.dot")).unwrap();
    assert_eq!((run.code, &run.out, nodes(&dot).len()), (0, &plain.out, 10));
    assert!(
        [&run.err, &dot].iter().all(|text| text.contains("The tree is cut after 10 nodes")),
        "{}",
        run.err
    );

    let run = Run::of(
        &shipped("queens"),
        "4",
        "model.bt - --prune check --order input --tree t.dot --tree-nodes 27",
    );
    assert_eq!(run.err, "");
}

#[test]
fn a_file_that_cannot_be_written_is_an_error() {
    for (file, message) in [("model.bt", "must end in .html or .dot"), ("no/t.dot", "cannot write no/t.dot")]
    {
        let run = Run::of(&shipped("queens"), "", &format!("model.bt --tree {file}"));
        assert!(run.code == 2 && run.err.contains(message), "{}", run.err);
    }
}

#[test]
fn markup_stays_text_in_graphviz() {
    let Some(dot) = tool("dot") else { return };
    let run =
        Run::of(MARKUP_MODEL, &markup_data(), "model.bt data.json --prune none --order input --tree t.dot");
    let output = std::process::Command::new(dot).arg("-Tsvg").arg(run.path("t.dot")).output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr), "");
    let texts = texts(&String::from_utf8(output.stdout).unwrap());
    assert!(texts.iter().any(|(_, text)| *text == format!("pick[\"plain\"] = {MARKUP}")), "{texts:?}");
}
