//! The command with too little memory: it exits as on bad input, and says why.

use std::process::Command;

use crate::{BTSOLVE, folder};

fn refusal(model: &str, kilobytes: u32) -> String {
    let folder = folder(&[("big.bt", model)]);
    let script = format!("ulimit -v {kilobytes} && exec \"$0\" big.bt");
    let mut command = Command::new("sh");
    let output = command.args(["-c", &script, BTSOLVE]).current_dir(&folder).output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    assert_eq!(output.status.code(), Some(2), "{message}");
    message
}

#[test]
fn what_is_sure_not_to_fit_is_refused_at_its_place() {
    for (model, words) in [
        ("var x[1..20000000] in bool", "not enough memory"),
        ("let a = reverse(1..90000000)", "not enough memory"),
        ("fn f(n) = if n == 0 then [1] else [f(n - 1), f(n - 1)] let a = f(60)", "100 million elements"),
    ] {
        let message = refusal(model, 2_000_000);
        assert!(message.contains(words) && message.contains("big.bt:1:"), "{message}");
    }
}

#[test]
fn any_other_lack_of_memory_is_no_abort() {
    let message = refusal("let a = [[[i, j, i] for j in 1..3000] for i in 1..3000]", 200_000);
    assert!(message.contains("memory"), "{message}");
}
