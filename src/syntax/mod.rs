//! From `.bt` text to a [`Tree`] with resolved names. pest stays in here.

mod expression;
mod files;
mod forks;
mod grammar;
#[cfg(test)]
mod highlighting;
mod scopes;
mod shipped;
mod slips;
mod statement;
mod text;
mod tree;

use crate::error::{Error, Fault, Source, Span};
pub use files::{Origin, open};
use grammar::Node;
use scopes::Scopes;
pub use shipped::ShippedModel;
pub use tree::*;

/// More than this many errors would bury the first.
const MOST_ERRORS: usize = 10;

/// Parses a model. If it comes from a file, `use` looks beside that.
pub fn parse(source: Source, origin: Origin, builtins: &[Signature]) -> Result<Tree, Error> {
    let mut builder = Builder { builtins, ..Builder::default() };
    builder.scopes.open();
    if let Err(fault) = builder.file(source, origin) {
        builder.faults.push(fault);
    }
    let Builder { mut tree, faults, scopes, shows, variables, .. } = builder;
    let mut errors = faults.into_iter().take(MOST_ERRORS).map(|fault| fault.report(&tree.sources));
    if let Some(first) = errors.next() {
        return Err(first.with_related(errors.collect()));
    }
    tree.global_slots = scopes.global_slots;
    tree.shows = if shows.is_empty() { variables } else { shows.into_iter().map(|(show, _)| show).collect() };
    Ok(tree)
}

#[derive(Default)]
struct Builder<'a> {
    builtins: &'a [Signature],
    tree: Tree,
    scopes: Scopes,
    /// Mistakes after which reading can go on, so that one run reports several.
    faults: Vec<Fault>,
    /// The files being read, outermost first.
    open_files: Vec<(u32, Origin)>,
    included: Vec<Origin>,
    /// Each `show` with how many `use`s deep it stands, since an includer's replaces it.
    shows: Vec<(Show, usize)>,
    example_depth: Option<usize>,
    ask_depth: Option<usize>,
    /// What to show if the model does not say.
    variables: Vec<Show>,
    has_objective: bool,
    /// How deeply the expression being built is nested.
    depth: usize,
}

impl Builder<'_> {
    fn span(&self, node: &Node) -> Span {
        let (file, _) = self.open_files.last().expect("nodes come from an open file");
        let start = node.as_span().start();
        // pest counts the space after a rule that ends in an absent option.
        let end = node
            .clone()
            .into_inner()
            .next_back()
            .map_or(node.as_span().end(), |last| self.span(&last).end as usize);
        Span { file: *file, start: start as u32, end: end as u32 }
    }
}
