//! What is allowed but probably a slip. Each place is reported once in a run.

use rustc_hash::FxHashSet;

use super::value::Plain;
use super::{Evaluator, Value};
use crate::error::{Fault, Span, nearest};
use crate::syntax::{Comparison, Expr, ExprKind, Statement, TopStatement, Tree};

#[derive(Default)]
pub struct Warnings {
    pub unreported: Vec<Fault>,
    places: Vec<Span>,
}

impl Warnings {
    /// Those that the text alone shows: the variables that no constraint or objective can reach.
    pub fn of(tree: &Tree) -> Self {
        let (mut reached, mut unreported) = (FxHashSet::default(), Vec::new());
        for TopStatement { statement, reads, writes, .. } in tree.statements.iter().rev() {
            // `len(x)` reads only the keys of an array of variables, but it does constrain a single one.
            let is_reached = |slot: usize, is_array: bool| {
                reached.contains(&(slot, false)) || (!is_array && reached.contains(&(slot, true)))
            };
            let constrains = match statement {
                Statement::Given(_) | Statement::Assert { .. } => false,
                Statement::Let(_) => writes.iter().any(|&slot| is_reached(slot, false)),
                Statement::Var(variable) => {
                    let has_own_rules = tree.text(variable.domain.span).starts_with("walks(");
                    if !has_own_rules && !is_reached(variable.slot, !variable.dimensions.is_empty()) {
                        let fault = Fault::new(format!("`{}` is in no constraint", tree.text(variable.span)));
                        unreported.push(
                            fault.at(variable.span).help("it may take any value: is a `require` missing?"),
                        );
                    }
                    false
                }
                _ => true,
            };
            reached.extend(reads.iter().filter(|_| constrains).map(|read| (read.slot, read.keys_only)));
        }
        unreported.reverse();
        Self { unreported, places: Vec::new() }
    }
}

fn is_written_text(expression: &Expr) -> bool {
    matches!(expression.kind, ExprKind::Char(_) | ExprKind::Text(_))
}

impl Evaluator<'_> {
    /// Warns if a variable is compared with a text in quotes that it can never be.
    pub(super) fn warn_of_foreign_text(&mut self, comparison: Comparison, operands: [(&Expr, &Value); 2]) {
        use Comparison::{Equal, In, NotIn, Unequal};
        let (options, texts) = match (comparison, operands) {
            (
                Equal | Unequal,
                [(_, Value::Choice(_, options)), (written, text)]
                | [(written, text), (_, Value::Choice(_, options))],
            ) if is_written_text(written) => (options, std::slice::from_ref(text)),
            (In | NotIn, [(_, Value::Choice(_, options)), (written, Value::Array(texts))]) if matches!(&written.kind, ExprKind::List(items) if items.iter().all(|item| is_written_text(&item.value))) => {
                (options, &texts.values[..])
            }
            _ => return,
        };
        let span = operands[0].0.span.to(operands[1].0.span);
        let Some(foreign) = texts.iter().find(|text| options.position(text).is_none()) else { return };
        if options.plain != Some(Plain::Text) || self.warnings.places.contains(&span) {
            return;
        }
        let spellings: Vec<String> = options.values.iter().filter_map(Value::as_text).collect();
        let help = match nearest(&foreign.as_text().unwrap_or_default(), spellings.iter().map(String::as_str))
        {
            Some(meant) => format!("did you mean {meant:?}?"),
            None => format!("its values are {}", Value::Array(options.as_list().clone())),
        };
        let fault = Fault::new(format!("{foreign} is not among the values of this variable"));
        self.warnings.places.push(span);
        self.warnings.unreported.push(fault.at(span).help(help));
    }
}
