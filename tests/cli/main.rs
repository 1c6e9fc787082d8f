//! The command as a user runs it.

mod explain;
mod generate;
mod installed;
#[cfg(target_os = "linux")]
mod memory;
mod pictures;
mod play;
mod solve;
mod tutorial;

use std::io::Write;
use std::process::{Child, Command, Stdio};

use tempfile::TempDir;

const BTSOLVE: &str = env!("CARGO_BIN_EXE_btsolve");

struct Outcome {
    code: i32,
    out: String,
    err: String,
}

/// A folder that holds these files, each given as its name and its text.
fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = TempDir::new().unwrap();
    files.iter().for_each(|(name, text)| std::fs::write(folder.path().join(name), text).unwrap());
    folder
}

fn start(folder: &TempDir, arguments: &str) -> Child {
    let mut command = Command::new(BTSOLVE);
    // The terminal decides which characters an error is drawn with.
    command.current_dir(folder).args(arguments.split_whitespace()).env("TERM", "xterm");
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
}

/// Standard input stays as the test left it, open or closed.
fn finish(mut child: Child) -> Outcome {
    let _input = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Outcome { code: output.status.code().unwrap(), out, err }
}

/// A whole run, with `typed` on standard input.
fn btsolve(folder: &TempDir, arguments: &str, typed: &str) -> Outcome {
    let mut child = start(folder, arguments);
    // The command need not read it.
    let _ = child.stdin.take().unwrap().write_all(typed.as_bytes());
    finish(child)
}
