//! `--format svg`, and sheets made through the library.

use btsolve::{Data, Options, Program, Sheet, Solver, Task};

use super::{MARKUP, MARKUP_MODEL, Run, markup_data, shipped, shipped_models, texts};

const CHOICE: &str = "given k: int\nassert k < 9999, \"too many\"\nvar x in 1..9999\nrequire x <= k";

fn of_class(svg: &str, class: &str) -> Vec<String> {
    let has_class = |(classes, _): &(String, String)| classes.split(' ').any(|one| one == class);
    texts(svg).into_iter().filter(has_class).map(|(_, text)| text).collect()
}

/// The puzzle as it is set, and its answer.
fn sheets(program: &Program, mut data: Data) -> [String; 2] {
    let mut solver = Solver::new(program, Options::default());
    let mut search = solver.next_puzzle(&mut data, Task::First(1)).unwrap().unwrap();
    let solution = search.next_solution().unwrap().unwrap();
    [search.puzzle_picture(), search.picture(&solution)].map(|picture| {
        let mut sheet = Sheet::default();
        sheet.push(picture).unwrap();
        sheet.to_string()
    })
}

#[test]
fn every_shipped_model_has_an_answer_in_its_picture_and_none_in_its_puzzle() {
    let has_answer = |svg: &str| {
        !of_class(svg, "answer").is_empty()
            || ["answer", "shade", "line", "thin"]
                .iter()
                .any(|class| svg.contains(&format!("class=\"{class}\"")))
    };
    for path in shipped_models() {
        let program = Program::load(&path).unwrap();
        let [puzzle, answer] = sheets(&program, Data::example(&program));
        assert!(has_answer(&answer) && !has_answer(&puzzle), "{}", path.display());
    }
}

#[test]
fn clues_are_set_apart_from_the_answer() {
    let program = Program::parse("sudoku.bt", &shipped("sudoku")).unwrap();
    let [puzzle, answer] = sheets(&program, Data::text("data.txt", "1.3.\n3..2\n.1.3\n4.21"));
    assert_eq!(of_class(&puzzle, "clue").concat(), "133213421");
    assert_eq!(of_class(&answer, "clue").concat(), "133213421");
    assert_eq!(of_class(&answer, "answer").concat(), "2441243");
}

#[test]
fn several_puzzles_and_solutions_make_one_document() {
    let run = Run::of(CHOICE, "1\n0\n2", "model.bt - --all --order input --format svg");
    assert_eq!(of_class(&run.out, "answer"), ["x = 1", "x = 1", "x = 2"]);
    let captions = ["puzzle 1", "puzzle 2: no solution", "puzzle 3: solution 1", "puzzle 3: solution 2"];
    assert_eq!((run.code, of_class(&run.out, "quiet")), (1, captions.map(String::from).into()));
}

#[test]
fn the_document_is_whole_after_an_error_or_a_stop() {
    let run = Run::of(CHOICE, "1\n9999", "model.bt - --format svg");
    assert_eq!((run.code, of_class(&run.out, "answer")), (2, vec!["x = 1".to_owned()]));

    let run = Run::of(CHOICE, "1001", "model.bt - --all --format svg");
    assert_eq!((run.code, of_class(&run.out, "answer").len()), (2, 1000));
    assert!(run.err.contains("at most 1,000 pictures"), "{}", run.err);

    let run = Run::of(&shipped("queens"), "", "model.bt -D n=30 --count --format svg --time-limit 0.1");
    assert_eq!(run.code, 3);
    assert!(of_class(&run.out, "quiet").concat().contains("stopped early"));
}

#[test]
fn markup_stays_text() {
    let run = Run::of(MARKUP_MODEL, &markup_data(), "model.bt data.json --format svg");
    assert_eq!(of_class(&run.out, "clue"), [MARKUP, "plain"]);
    assert_eq!(of_class(&run.out, "answer"), ["plain", MARKUP]);

    let model = "given g: grid of text\nvar x[cells(g)] in [true]\nshow x on g";
    let run =
        Run::of(model, r#"{"g": [["<a>", "\u0001&"], ["]]>", "<a>"]]}"#, "model.bt data.json --format svg");
    assert_eq!(of_class(&run.out, "clue"), ["<a>", "␁&", "]]>", "<a>"]);
}
