//! Pictures, search trees and the comparison of levels, as the command gives them.

mod browser;
mod compare;
mod page;
mod svg;
mod tree;

use std::io::Write;
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use crate::{Outcome, btsolve, folder};

/// Text that would be markup in HTML, SVG, Graphviz or a JSON string.
const MARKUP: &str = r#"</script><script>x=1</script>&lt;"\N"#;
/// Has the text of its data as a value, a key and a loop value, and some of its own in a rule.
const MARKUP_MODEL: &str = r#"
given words: list of text
var pick[words] in words
for word in words {
    require pick[word] != word and "<b>&amp;</b>" != ""
}
show pick
"#;

fn markup_data() -> String {
    serde_json::json!({ "words": [MARKUP, "plain"] }).to_string()
}

fn shipped(name: &str) -> String {
    format!("use \"{name}.bt\"")
}

fn shipped_models() -> impl Iterator<Item = PathBuf> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("models");
    std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

/// A finished run of the command, in a folder that has `model.bt`.
struct Run {
    code: i32,
    out: String,
    err: String,
    folder: TempDir,
}

impl Run {
    fn of(model: &str, input: &str, arguments: &str) -> Self {
        let folder = folder(&[("model.bt", model), ("data.json", input)]);
        let Outcome { code, out, err } = btsolve(&folder, arguments, input);
        Self { code, out, err, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }
}

/// A program on `PATH`. Without it, says that the test is skipped, even where output is captured.
fn tool(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH").unwrap_or_default();
    let found = std::env::split_paths(&folders).map(|folder| folder.join(name)).find(|path| path.is_file());
    if found.is_none() {
        let test = std::thread::current();
        let note = format!("skipped {}: `{name}` is not on PATH\n", test.name().unwrap_or("a test"));
        std::io::stderr().write_all(note.as_bytes()).unwrap();
    }
    found
}

/// The class and the content of each piece of text in an SVG document, which must be well formed.
fn texts(svg: &str) -> Vec<(String, String)> {
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(svg, options).unwrap();
    assert!(document.root_element().has_tag_name("svg"));
    assert!(!document.descendants().any(|node| node.has_tag_name("script")));
    let texts = document.descendants().filter(|node| node.has_tag_name("text"));
    texts
        .map(|node| (node.attribute("class").unwrap_or("").into(), node.text().unwrap_or("").into()))
        .collect()
}
