//! Links the release command statically on Linux, since loading libraries is a fifth of a short run.
//!
//! Cargo can ask for that only under `--target`, which `cargo install` does not have.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// The libraries that the compiler names. A linker script under each name leads to its archives instead.
const LIBRARIES: [&str; 7] = ["gcc_s", "util", "rt", "pthread", "m", "dl", "c"];

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=build.rs");
    let setting = |name: &str| env::var(name).unwrap_or_default();
    // Flags of the user's own, such as a sanitizer's, may need the libraries as they are.
    let is_plain = setting("CARGO_ENCODED_RUSTFLAGS").is_empty() && setting("RUSTC_LINKER").is_empty();
    let is_native = ["HOST", "TARGET"].iter().all(|side| setting(side) == "x86_64-unknown-linux-gnu");
    if !(is_plain && is_native && setting("PROFILE") == "release") {
        return Ok(());
    }
    let folder = setting("OUT_DIR");
    for library in LIBRARIES {
        let own = Some(library).filter(|&library| library != "gcc_s");
        let Some(paths) = own.into_iter().chain(["gcc_eh", "gcc"]).map(archive).collect::<Option<String>>()
        else {
            return Ok(());
        };
        fs::write(Path::new(&folder).join(format!("lib{library}.so")), format!("GROUP({paths})\n"))?;
    }
    for flag in [&format!("-L{folder}"), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    Ok(())
}

/// The path of a library's archive, in quotes. Some systems keep it in a package that is not installed.
fn archive(library: &str) -> Option<String> {
    let printed = Command::new("cc").arg(format!("-print-file-name=lib{library}.a")).output().ok()?.stdout;
    let path = String::from_utf8(printed).ok()?;
    Path::new(path.trim()).is_absolute().then(|| format!(" \"{}\"", path.trim()))
}
