//! The language, checked by the `.cases` files beside this one.
//!
//! A case is a line `=== title`, any lines of a model, and checks of the form `MORE => EXPECTATION`.
//! Each check runs the lines above it followed by its own `MORE`. `data TEXT` sets the data for the
//! checks below it, with `|` for a line break.
//!
//! | expectation | holds if |
//! | --- | --- |
//! | `count N ...` | each puzzle has that many solutions, at every pruning level |
//! | `best N` | that is the best objective, at every pruning level |
//! | `is JSON` | `MORE` is an expression, and has that value in the first solution |
//! | `shows JSON` | the first solution of each puzzle, in a list, is that |
//! | `error at PLACE ~ WORDS` | an error points where `PLACE` starts, and its report has those words |
//! | `warning at PLACE ~ WORDS` | the same, of the only warning |
//! | `quiet` | there is no warning |

mod cases;
#[path = "../common/mod.rs"]
mod common;
mod files;
mod levels;
mod limits;

macro_rules! case_files {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            cases::run(include_str!(concat!(stringify!($name), ".cases")));
        }
    )*};
}

case_files!(statements values functions variables undefined constraints graphs puzzles mistakes);

#[test]
fn the_models_in_the_reference_have_solutions() {
    let blocks: Vec<&str> = include_str!("../../docs/language.md").split("```bt\n").skip(1).collect();
    assert!(!blocks.is_empty());
    for model in blocks.iter().filter_map(|block| block.split("```").next()) {
        let program = btsolve::Program::parse("reference.bt", model).unwrap();
        let outcomes = common::solve(&program, None, Default::default(), btsolve::Task::First(1)).unwrap();
        assert_eq!(outcomes[0].solutions.len(), 1, "{model}");
    }
}
