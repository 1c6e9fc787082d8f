//! `--tree FILE`: draws the search of the first puzzle, before the run proper.

use std::path::PathBuf;

use btsolve::{Data, Error, Program, SearchTree, Stop, TreeFormat};

use super::arguments::Arguments;
use super::console::SharedConsole;
use super::input;
use super::replay::Replay;

pub fn file(text: &str) -> Result<(PathBuf, TreeFormat), &'static str> {
    let path = PathBuf::from(text);
    match path.extension().unwrap_or_default().to_ascii_lowercase().to_str() {
        Some("html" | "htm") => Ok((path, TreeFormat::Html)),
        Some("dot" | "gv") => Ok((path, TreeFormat::Dot)),
        _ => Err("the name must end in .html or .dot"),
    }
}

/// The puzzles of a run. If a tree is asked for, it is drawn first.
pub fn data_after_drawing(
    program: &Program,
    arguments: &Arguments,
    console: &SharedConsole,
    stop: &Stop,
) -> Result<Data, Error> {
    let Arguments { data: paths, settings, tree, tree_nodes, .. } = arguments;
    let Some((path, format)) = tree else {
        return Ok(input::joined_or_example(program, input::files(paths, console, stop), settings, stop));
    };
    let replay = Replay::new(paths, settings, console, stop);
    let (mut data, options) = (replay.data(program, stop), arguments.options(stop.clone()));
    let tree =
        SearchTree::draw(program, &mut data, options, arguments.task(), *format, *tree_nodes as usize)?;
    tree.save(path)?;
    if let Some(cut) = tree.cut() {
        console.borrow_mut().remark(&format!("{}: {cut}", path.display()));
    }
    Ok(replay.data(program, stop))
}
