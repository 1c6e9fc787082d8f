//! Runs the checks of a `.cases` file.

use std::collections::HashSet;

use btsolve::{Data, Error, Options, Program, Solver, Task};
use miette::Diagnostic;
use serde_json::Value as Json;

use crate::common::{LEVELS, Outcome, at_level, solve};

pub fn run(file: &str) {
    let (mut title, mut model, mut data) = ("", String::new(), None);
    let (mut failures, mut checks) = (Vec::new(), 0);
    for (line, number) in file.lines().zip(1..) {
        if let Some(next) = line.strip_prefix("=== ") {
            (title, model, data) = (next, String::new(), None);
        } else if let Some(text) = line.strip_prefix("data ") {
            data = Some(text.replace('|', "\n"));
        } else if let Some((more, expectation)) = line.rsplit_once("=> ") {
            checks += 1;
            if let Err(problem) = check(&model, more.trim(), data.as_deref(), expectation) {
                failures.push(format!("line {number}, {title}: {line}\n    {problem}"));
            }
        } else {
            model += &format!("{line}\n");
        }
    }
    assert!(checks > 0 && failures.is_empty(), "\n{}", failures.join("\n"));
}

/// The message, labels and help of an error, and of those related to it.
pub fn words(error: &dyn Diagnostic) -> String {
    let mut words = vec![error.to_string()];
    words.extend(error.labels().into_iter().flatten().filter_map(|label| label.label().map(String::from)));
    words.extend(error.help().map(|help| help.to_string()));
    words.extend(error.related().into_iter().flatten().map(self::words));
    words.join("; ")
}

fn expect<T: PartialEq + std::fmt::Debug>(found: T, wanted: T, setting: &str) -> Result<(), String> {
    if found == wanted { Ok(()) } else { Err(format!("{setting} gave {found:?}")) }
}

fn check(model: &str, more: &str, data: Option<&str>, expectation: &str) -> Result<(), String> {
    let (kind, wanted) = expectation.split_once(' ').unwrap_or((expectation, ""));
    let text = format!("{model}{}{more}\n", if kind == "is" { "show it = " } else { "" });
    let attempt = |options: Options, task| solve(&Program::parse("case.bt", &text)?, data, options, task);
    let outcomes = |options, task| attempt(options, task).map_err(|error| words(&error));
    let firsts = || {
        let first = |outcome: Outcome| outcome.solutions.into_iter().next().unwrap_or_default();
        Ok::<Json, String>(outcomes(Options::default(), Task::First(1))?.into_iter().map(first).collect())
    };
    let json = || serde_json::from_str::<Json>(wanted).expect("the expectation is JSON").to_string();
    match kind {
        "count" => LEVELS.into_iter().try_for_each(|level| {
            let counted = outcomes(at_level(level), Task::Count)?;
            let counts: Vec<String> =
                counted.iter().map(|outcome| outcome.summary.count.to_string()).collect();
            expect(counts.join(" ").as_str(), wanted, &format!("counting at {level:?}"))?;
            outcomes(at_level(level), Task::All)?.iter().zip(counted).try_for_each(|(listed, counted)| {
                let different = listed.solutions.iter().collect::<HashSet<_>>().len();
                let wanted = [counted.summary.count as usize; 2];
                expect([listed.solutions.len(), different], wanted, &format!("listing at {level:?}"))
            })
        }),
        "best" => LEVELS.into_iter().try_for_each(|level| {
            let best = outcomes(at_level(level), Task::First(1))?[0].summary.objective;
            expect(best, wanted.parse().ok(), &format!("{level:?}"))
        }),
        "is" => expect(firsts()?[0]["it"].to_string(), json(), "it"),
        "shows" => expect(firsts()?.to_string(), json(), "it"),
        "error" => {
            points(&attempt(Options::default(), Task::First(1)).err().ok_or("no error")?, &text, wanted)
        }
        "warning" | "quiet" => {
            let warnings = warnings(&text, data).map_err(|error| words(&error))?;
            let all: Vec<String> = warnings.iter().map(|warning| words(warning)).collect();
            expect(all.len(), (kind == "warning").into(), &format!("warning of {all:?}"))?;
            warnings.iter().try_for_each(|warning| points(warning, &text, wanted))
        }
        _ => Err("there is no such expectation".into()),
    }
}

fn warnings(text: &str, data: Option<&str>) -> Result<Vec<Error>, Error> {
    let program = Program::parse("case.bt", text)?;
    let mut data = data.map_or_else(|| Data::example(&program), |text| Data::text("data.txt", text));
    let mut warnings = Vec::new();
    let mut solver = Solver::new(&program, Options::default());
    solver.on_warning(|warning| warnings.push(warning));
    while solver.next_puzzle(&mut data, Task::First(1))?.is_some() {}
    drop(solver);
    Ok(warnings)
}

fn points(error: &Error, text: &str, wanted: &str) -> Result<(), String> {
    let (place, fragment) =
        wanted.strip_prefix("at ").and_then(|rest| rest.split_once(" ~ ")).expect("`at PLACE ~ WORDS`");
    let (_, line, column) = error.position().ok_or_else(|| format!("no place in: {}", words(error)))?;
    let there: String = text.lines().nth(line - 1).unwrap_or_default().chars().skip(column - 1).collect();
    if there.starts_with(place) && words(error).contains(fragment) {
        return Ok(());
    }
    Err(format!("at `{there}`: {}", words(error)))
}
