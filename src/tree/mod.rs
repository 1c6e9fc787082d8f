//! The tree of a search, as a page to step through or as a graph.
//!
//! The start of the search is run with a log. `outline` reads the log back into nodes,
//! with help from `unknowns` for names, `blame` for dead ends and `frames` for the board.

mod blame;
mod cause;
mod dot;
mod frames;
mod outline;
mod page;
mod plain;
mod trial;
mod unknown;
mod unknowns;

use std::path::Path;

use indicatif::HumanCount;

use crate::{Data, Error, Options, Program, Solver, Task};
use outline::{Cut, Outline};

/// The kinds of file that a search tree can be written as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TreeFormat {
    /// One page that needs no other file, with the board beside the tree.
    Html,
    /// A graph for Graphviz.
    Dot,
}

/// The tree of a search, or its first part, as the text of a file.
#[derive(Clone, Debug)]
pub struct SearchTree {
    text: String,
    cut: Option<String>,
}

impl SearchTree {
    /// Searches the next puzzle of `data` on one thread, for as long as it takes to draw `most_nodes` nodes.
    pub fn draw(
        program: &Program,
        data: &mut Data,
        options: Options,
        task: Task,
        format: TreeFormat,
        most_nodes: usize,
    ) -> Result<Self, Error> {
        let mut solver = Solver::new(program, options.clone());
        solver.evaluator.keep_record();
        // A count may multiply those of independent parts, and then has no one tree.
        let task = if task == Task::Count { Task::All } else { task };
        let mut search = solver.next_puzzle(data, task)?.ok_or_else(|| Error::new("no puzzle is left"))?;
        // Between two nodes there may be one state that is not drawn.
        let most_visits = most_nodes.saturating_mul(2).saturating_add(2);
        search.solver.problem.iter_mut().for_each(|problem| problem.engine.watch(most_visits));
        while search.next_solution()?.is_some() {}
        let summary = search.summary();
        let log = solver.problem.as_mut().and_then(|problem| problem.engine.take_log());
        let mut outline = match log.filter(|_| !options.stop.requested()) {
            Some(log) => {
                Outline::of(&mut solver, options, &log, &summary, most_nodes, format == TreeFormat::Html)
            }
            None => Outline { cut: Some(Cut::Stopped), ..Outline::default() },
        };
        outline.title = program.tree.sources[0].name.clone();
        let text = match format {
            TreeFormat::Html => page::write(&outline),
            TreeFormat::Dot => dot::write(&outline),
        };
        Ok(Self { text, cut: outline.cut_in_words() })
    }

    /// The whole file.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// If the tree is not complete: a sentence that says where it is cut. The file says so too.
    pub fn cut(&self) -> Option<&str> {
        self.cut.as_deref()
    }

    /// Writes the file, in place of any other of that name.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Error> {
        let path = path.as_ref();
        std::fs::write(path, &self.text)
            .map_err(|error| Error::new(format!("cannot write {}: {error}", path.display())))
    }
}

impl Outline {
    fn cut_in_words(&self) -> Option<String> {
        let why = match self.cut? {
            Cut::Nodes => "the search goes on beyond them",
            Cut::Size => "the model is too large for more",
            Cut::Stopped => "the run was stopped",
        };
        Some(format!("The tree is cut after {}: {why}.", counted(self.nodes.len(), "node")))
    }

    /// `27 nodes, 18 dead ends, 1 solution`.
    fn totals(&self) -> String {
        let dead_ends = self.nodes.iter().filter(|node| node.cause.is_some()).count();
        let solutions = self.nodes.iter().filter(|node| node.is_solution).count();
        [(self.nodes.len(), "node"), (dead_ends, "dead end"), (solutions, "solution")]
            .map(|(count, noun)| counted(count, noun))
            .join(", ")
    }
}

/// `1 node`, `2,000 nodes`.
fn counted(count: usize, noun: &str) -> String {
    format!("{} {noun}{}", HumanCount(count as u64), if count == 1 { "" } else { "s" })
}

/// The first `most` characters of a text, with each run of white space as one space.
fn shortened(text: &str, most: usize) -> String {
    let words = text.split_whitespace().flat_map(|word| [' '].into_iter().chain(word.chars()));
    let mut characters = words.skip(1).map(crate::render::svg::visible);
    let start: String = characters.by_ref().take(most).collect();
    if characters.next().is_some() { start + "…" } else { start }
}
