//! Links the release command statically on Linux, since loading libraries is a fifth of a short run.
//!
//! Cargo can ask for that only under `--target`, which `cargo install` does not have.

use std::path::Path;
use std::process::Command;
use std::{env, fs, io};

/// Each library that the compiler names, and the archives that stand in for it.
const ARCHIVES: [(&str, &[&str]); 3] = [
    ("libc.so", &["libc.a", "libgcc_eh.a", "libgcc.a"]),
    ("libm.so", &["libm.a"]),
    ("libgcc_s.so", &["libgcc_eh.a", "libgcc.a"]),
];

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
    for (library, archives) in ARCHIVES {
        let Some(paths) = archives.iter().map(|name| find(name)).collect::<Option<String>>() else {
            return Ok(());
        };
        fs::write(Path::new(&folder).join(library), format!("GROUP({paths})\n"))?;
    }
    for flag in [&format!("-L{folder}"), "-static", "-no-pie"] {
        println!("cargo::rustc-link-arg-bins={flag}");
    }
    Ok(())
}

/// The archive's path in quotes. Some systems keep it in a package that is not installed.
fn find(archive: &str) -> Option<String> {
    let printed = Command::new("cc").arg(format!("-print-file-name={archive}")).output().ok()?.stdout;
    let path = String::from_utf8(printed).ok()?;
    Path::new(path.trim()).is_absolute().then(|| format!(" \"{}\"", path.trim()))
}
