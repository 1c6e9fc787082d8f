//! Builds statements from pest's nodes.

use super::grammar::{Node, Rule, nesting_fault, next, parts};
use super::scopes::Meaning;
use super::text::unquote;
use super::*;
use crate::error::Fallible;
use crate::limits::NESTING;

impl Builder<'_> {
    pub(super) fn top_statement(&mut self, node: Node) -> Fallible<()> {
        let (span, earlier_slots) = (self.span(&node), self.scopes.global_slots);
        let statement = match node.as_rule() {
            Rule::given => Some(self.given(node)?),
            Rule::objective => Some(self.objective(node)?),
            Rule::show => self.show(node).map(|()| None)?,
            Rule::ask => self.ask(node).map(|()| None)?,
            Rule::example | Rule::include => {
                let is_example = node.as_rule() == Rule::example;
                let literal = next(&mut parts(node).skip(1));
                let span = self.span(&literal);
                let text = unquote(literal.as_str()).map_err(|fault| fault.at(span))?;
                let done = if is_example { self.example(text, span) } else { self.include(&text) };
                return done.map_err(|fault| fault.at(span));
            }
            _ => self.statement(node).map_err(|fault| fault.at(span))?,
        };
        let is_loop = matches!(statement, Some(Statement::For { .. }));
        let rounds = is_loop.then(|| self.scopes.round_reads(earlier_slots));
        let (reads, writes) =
            (self.scopes.take_reads(earlier_slots), std::mem::take(&mut self.scopes.writes));
        self.tree.statements.extend(statement.map(|statement| TopStatement {
            statement,
            reads,
            writes,
            rounds,
        }));
        Ok(())
    }

    /// A function is no statement of the tree, so it gives `None`.
    fn statement(&mut self, node: Node) -> Fallible<Option<Statement>> {
        let (rule, span) = (node.as_rule(), self.span(&node));
        Ok(Some(match rule {
            Rule::binding => Statement::Let(self.binding(node)?),
            Rule::variable => Statement::Var(self.variable(parts(node))?),
            Rule::function => return self.function(node).map(|()| None),
            Rule::require => Statement::Require(self.expression(next(&mut parts(node).skip(1)))?),
            Rule::assertion => {
                let mut parts = parts(node).skip(1);
                let condition = self.expression(next(&mut parts))?;
                Statement::Assert { condition, message: self.expression(next(&mut parts))? }
            }
            Rule::repetition => self.repetition(node)?,
            Rule::branch => self.branch(node)?,
            Rule::bare => return Err(slips::missing_keyword(node.as_str()).at(span)),
            _ => {
                let keyword = next(&mut parts(node));
                let fault = Fault::new(format!("`{}` stands at the top level only", keyword.as_str()));
                return Err(fault.at(self.span(&keyword)).help("move it out of the braces"));
            }
        }))
    }

    fn block(&mut self, node: Node) -> Fallible<Vec<Statement>> {
        self.scopes.open();
        let statements = parts(node).filter_map(|part| self.statement(part).transpose()).collect();
        self.scopes.close();
        statements
    }

    fn given(&mut self, node: Node) -> Fallible<Statement> {
        let mut parts = parts(node).skip(1);
        let name = next(&mut parts);
        let shape = self.shape(next(&mut parts), 0)?;
        let default = parts.next().map(|default| self.expression(default)).transpose()?;
        let (span, slot) = (self.span(&name), self.declare_global(&name));
        Ok(Statement::Given(Given { name: name.as_str().into(), span, slot, shape, default }))
    }

    fn shape(&mut self, node: Node, depth: usize) -> Fallible<Shape> {
        let (rule, span) = (node.as_rule(), self.span(&node));
        if depth > NESTING {
            return Err(nesting_fault().at(span));
        }
        let mut parts = parts(node);
        if rule == Rule::tuple_shape {
            return Ok(Shape::Tuple(parts.map(|part| self.shape(part, depth + 1)).collect::<Fallible<_>>()?));
        }
        let first = next(&mut parts);
        let container = match first.as_rule() {
            Rule::LIST => Container::List,
            Rule::LINES => Container::Lines,
            Rule::GRID => Container::Grid,
            Rule::SQUARE => Container::SquareGrid,
            word => {
                let word = match word {
                    Rule::INT => Word::Int,
                    Rule::TEXT => Word::Text,
                    _ => Word::OneOf(self.expression(first)?),
                };
                return Ok(Shape::Word { word, or_blank: parts.next().is_some() });
            }
        };
        Ok(Shape::Container(container, Box::new(self.shape(next(&mut parts.rev()), depth + 1)?), span))
    }

    fn example(&mut self, text: String, span: Span) -> Fallible<()> {
        if self.tree.example.as_ref().is_some_and(|other| other.span.file == span.file) {
            return Err(Fault::new("a model has one `example`").help("one example may hold several puzzles"));
        }
        if self.example_depth.is_none_or(|depth| self.open_files.len() <= depth) {
            self.example_depth = Some(self.open_files.len());
            self.tree.example = Some(Example { text, span });
        }
        Ok(())
    }

    fn objective(&mut self, node: Node) -> Fallible<Statement> {
        if std::mem::replace(&mut self.has_objective, true) {
            let fault = Fault::new("a model has at most one objective").at(self.span(&node));
            return Err(
                fault.help("combine them in one sum, with a larger weight on the one that matters more")
            );
        }
        let mut parts = parts(node);
        let maximize = next(&mut parts).as_rule() == Rule::MAXIMIZE;
        Ok(Statement::Objective { maximize, value: self.expression(next(&mut parts))? })
    }

    fn show(&mut self, node: Node) -> Fallible<()> {
        let earlier_slots = self.scopes.global_slots;
        let mut parts = parts(node).skip(1).peekable();
        let name = next(&mut parts);
        let value = match parts.next_if(|part| part.as_rule() == Rule::expression) {
            Some(value) => self.expression(value)?,
            None => self.name(&name),
        };
        let backdrop =
            parts.next().map(|on| self.expression(next(&mut on.into_inner().skip(1)))).transpose()?;
        let show = Show {
            name: name.as_str().into(),
            value,
            backdrop,
            reads: self.scopes.take_reads(earlier_slots),
        };
        let depth = self.open_files.len();
        match self.shows.iter_mut().find(|(other, _)| other.name == show.name) {
            None => self.shows.push((show, depth)),
            Some((other, _)) if other.value.span.file == show.value.span.file => {
                return Err(Fault::new(format!("`{}` is shown twice", show.name)).at(self.span(&name)));
            }
            Some(other) if depth <= other.1 => *other = (show, depth),
            Some(_) => {}
        }
        Ok(())
    }

    fn ask(&mut self, node: Node) -> Fallible<()> {
        let mut parts = parts(node);
        let reply = next(&mut parts.by_ref().rev());
        self.scopes.open();
        let ask = Ask { question: self.variable(parts)?, reply: self.expression(reply)? };
        self.scopes.close();
        if self.tree.ask.as_ref().is_some_and(|other| other.question.span.file == ask.question.span.file) {
            return Err(Fault::new("a model has one `ask`").at(ask.question.span));
        }
        if self.ask_depth.is_none_or(|depth| self.open_files.len() <= depth) {
            (self.tree.ask, self.ask_depth) = (Some(ask), Some(self.open_files.len()));
        }
        Ok(())
    }

    fn binding(&mut self, node: Node) -> Fallible<Binding> {
        let mut parts = parts(node).skip(1);
        let pattern = next(&mut parts);
        let value = self.expression(next(&mut parts))?;
        Ok(Binding { pattern: self.pattern(pattern), value })
    }

    fn variable<'t>(&mut self, mut rest: impl DoubleEndedIterator<Item = Node<'t>>) -> Fallible<Declaration> {
        let helper = next(&mut rest).as_rule() == Rule::HELPER;
        let (name, domain) = (next(&mut rest), next(&mut rest.by_ref().rev()));
        let dimensions = rest.flat_map(parts).map(|keys| self.expression(keys)).collect::<Fallible<_>>()?;
        let domain = self.expression(domain)?;
        let (span, slot) = (self.span(&name), self.declare_global(&name));
        if !helper && self.scopes.at_top_level() {
            let value = Expr { span, kind: ExprKind::Name(Slot::Global(slot)) };
            let reads = vec![Read { slot, keys_only: false }];
            self.variables.push(Show { name: name.as_str().into(), value, backdrop: None, reads });
        }
        Ok(Declaration { span, slot, helper, dimensions, domain })
    }

    fn function(&mut self, node: Node) -> Fallible<()> {
        let mut rest = parts(node);
        let result = next(&mut rest.by_ref().rev());
        let name = next(&mut rest.by_ref().skip(1));
        let parameters: Vec<Node> = parts(next(&mut rest)).collect();
        self.declare(&name, Meaning::Function { index: self.tree.functions.len(), arity: parameters.len() });

        let outer_uses = std::mem::take(&mut self.scopes.uses);
        self.scopes.local_slots = Some(0);
        self.scopes.open();
        let parameters = parameters.into_iter().map(|parameter| self.pattern(parameter)).collect();
        let argument_slots = self.scopes.local_slots.unwrap_or(0);
        self.scopes.open();
        let bindings = rest.map(|binding| self.binding(binding)).collect::<Fallible<_>>()?;
        let result = self.expression(result)?;
        self.scopes.close();
        self.scopes.close();
        let local_slots = self.scopes.local_slots.take().unwrap_or(0);
        let reads = self.scopes.take_reads(usize::MAX);
        self.scopes.function_reads.push(reads);
        self.scopes.uses = outer_uses;
        let mut function =
            Function { parameters, bindings, result, local_slots, argument_slots, forks: Vec::new() };
        function.forks = super::forks::of(&function, self.tree.functions.len());
        self.tree.functions.push(function);
        Ok(())
    }

    fn repetition(&mut self, node: Node) -> Fallible<Statement> {
        let mut parts = parts(node);
        let (clauses, body) = self.under_clauses(next(&mut parts), |this| this.block(next(&mut parts)))?;
        let mut nested = clauses.into_iter().rfold(body, |body, clause| match clause {
            Clause::For(pattern, items) => vec![Statement::For { pattern, items, body }],
            Clause::If(condition) => {
                vec![Statement::If { branches: vec![(condition, body)], otherwise: Vec::new() }]
            }
        });
        Ok(nested.remove(0))
    }

    fn branch(&mut self, node: Node) -> Fallible<Statement> {
        let (mut branches, mut otherwise) = (Vec::new(), Vec::new());
        let mut parts = parts(node);
        while let Some(part) = parts.next() {
            match part.as_rule() {
                Rule::block => otherwise = self.block(part)?,
                _ => branches.push((self.expression(part)?, self.block(next(&mut parts))?)),
            }
        }
        Ok(Statement::If { branches, otherwise })
    }

    pub(super) fn pattern(&mut self, node: Node) -> Pattern {
        let span = self.span(&node);
        let mut parts: Vec<Node> = parts(node).collect();
        let kind = match &parts[..] {
            [name] if name.as_str() == "_" => PatternKind::Ignore,
            [name] if name.as_rule() == Rule::name => PatternKind::Name(self.declare_value(name)),
            [_] => return self.pattern(parts.remove(0)),
            _ => PatternKind::Tuple(parts.into_iter().map(|part| self.pattern(part)).collect()),
        };
        Pattern { span, kind }
    }

    fn declare_global(&mut self, name: &Node) -> usize {
        let (Slot::Global(slot) | Slot::Local(slot)) = self.declare_value(name);
        slot
    }

    fn declare_value(&mut self, name: &Node) -> Slot {
        let slot = self.scopes.new_slot();
        self.declare(name, Meaning::Value(slot));
        slot
    }

    fn declare(&mut self, name: &Node, meaning: Meaning) {
        if !self.scopes.declare(name.as_str(), meaning) {
            let fault = Fault::new(format!("`{}` is already declared in this block", name.as_str()));
            self.faults.push(fault.at(self.span(name)).help("a name keeps its value, so choose another"));
        }
    }
}
