//! Follows `docs/tutorial.md` as a reader does.
//!
//! A fence such as ```` ```text save a.bt ```` or `append a.bt` makes a file. In a `console` fence,
//! each `$ btsolve` line must print what stands below it.

use std::io::Write;

use tempfile::TempDir;

use crate::{Outcome, btsolve, folder};

fn run(line: &str, folder: &TempDir) -> String {
    let arguments = line.strip_prefix("btsolve ").expect("the tutorial runs nothing else");
    let Outcome { out, err, .. } = btsolve(folder, arguments, "");
    out + &err
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().map(str::trim_end).collect()
}

#[test]
fn every_snippet_does_what_the_page_says() {
    let folder = folder(&[]);
    let mut commands = 0;
    for block in include_str!("../../docs/tutorial.md").split("```").skip(1).step_by(2) {
        let (fence, body) = block.split_once('\n').unwrap();
        match fence.split(' ').collect::<Vec<_>>()[..] {
            ["text", "save", name] => std::fs::write(folder.path().join(name), body).unwrap(),
            ["text", "append", name] => {
                let file = std::fs::File::options().append(true).open(folder.path().join(name));
                write!(file.unwrap(), "\n{body}").unwrap();
            }
            ["console"] => {
                for exchange in body.split("$ ").skip(1) {
                    let (line, shown) = exchange.split_once('\n').unwrap();
                    assert_eq!(lines(&run(line, &folder)), lines(shown), "{line}");
                    commands += 1;
                }
            }
            _ => panic!("no test runs a snippet fenced as `{fence}`"),
        }
    }
    assert!(commands > 5);
}
