//! Builds expressions from pest's nodes, and resolves their names.

use std::sync::LazyLock;

use pest::pratt_parser::{Assoc, Op, PrattParser};

use super::grammar::{Node, Rule, nesting_fault, next, parts};
use super::scopes::Meaning;
use super::text::unquote;
use super::*;
use crate::error::{Fallible, counted, nearest};
use crate::limits::{NESTING, deeper};

static PRECEDENCE: LazyLock<PrattParser<Rule>> = LazyLock::new(|| {
    use Rule::*;
    let left = |rules: &[Rule]| {
        rules[1..]
            .iter()
            .fold(Op::infix(rules[0], Assoc::Left), |ops, &rule| ops | Op::infix(rule, Assoc::Left))
    };
    PrattParser::new()
        .op(Op::prefix(choice))
        .op(Op::infix(implies, Assoc::Right))
        .op(left(&[or]))
        .op(left(&[and]))
        .op(Op::prefix(not))
        .op(left(&[equal, unequal, less, at_most, greater, at_least, within, outside]))
        .op(left(&[concatenate]))
        .op(left(&[range]))
        .op(left(&[add, subtract]))
        .op(left(&[multiply, divide, remainder]))
        .op(Op::prefix(negate))
});

/// Operators grouped by precedence, with the operands still unbuilt.
enum Grouped<'a> {
    Operand(Node<'a>),
    Prefix(Node<'a>, Box<Grouped<'a>>),
    /// Operators of one kind, applied left to right.
    Infix(Box<Grouped<'a>>, Vec<(Node<'a>, Grouped<'a>)>),
}

impl Builder<'_> {
    pub(super) fn expression(&mut self, node: Node) -> Fallible<Expr> {
        let outer_depth = self.depth;
        self.depth += self.nesting_of(&node)?;
        if self.depth > NESTING {
            return Err(nesting_fault().at(self.span(&node)));
        }
        let grouped = PRECEDENCE
            .map_primary(Grouped::Operand)
            .map_prefix(|sign, operand| Grouped::Prefix(sign, Box::new(operand)))
            .map_infix(|left, sign, right| match left {
                Grouped::Infix(first, mut rest) if same_kind(rest[0].0.as_rule(), sign.as_rule()) => {
                    rest.push((sign, right));
                    Grouped::Infix(first, rest)
                }
                left => Grouped::Infix(Box::new(left), vec![(sign, right)]),
            })
            .parse(node.into_inner());
        let expression = deeper(|| self.grouped(grouped));
        self.depth = outer_depth;
        expression
    }

    /// How much deeper the operators can make the tree. Also refuses `=`.
    fn nesting_of(&self, expression: &Node) -> Fallible<usize> {
        let (mut open_ended, mut nots, mut signs, mut deepest) = (1, 0, 0, 0);
        for part in expression.clone().into_inner() {
            match part.as_rule() {
                Rule::slip => return Err(slips::single_equals().at(self.span(&part))),
                Rule::choice | Rule::implies => open_ended += 1,
                // What stands before a `not` stays open for as long as the `not` does.
                Rule::not => nots += 1 + std::mem::take(&mut signs),
                Rule::negate => signs += 1,
                Rule::and | Rule::or => nots = 0,
                Rule::operand => {
                    let indexes = part.into_inner().filter(|part| part.as_rule() == Rule::index).count();
                    deepest = deepest.max(nots + std::mem::take(&mut signs) + indexes.saturating_sub(1));
                }
                _ => {}
            }
        }
        Ok(open_ended + deepest)
    }

    fn grouped(&mut self, grouped: Grouped) -> Fallible<Expr> {
        match grouped {
            Grouped::Operand(node) => self.operand(node),
            Grouped::Prefix(sign, operand) => {
                let (rule, start) = (sign.as_rule(), self.span(&sign));
                let mut heads =
                    parts(sign).map(|part| self.expression(part)).collect::<Fallible<Vec<_>>>()?;
                let operand = self.grouped(*operand)?;
                let span = start.to(operand.span);
                let kind = match (rule, operand.kind) {
                    (Rule::negate, ExprKind::Int(value)) => ExprKind::Int(-value),
                    (Rule::negate, kind) => ExprKind::Negate(Box::new(Expr { kind, ..operand })),
                    (Rule::not, kind) => ExprKind::Not(Box::new(Expr { kind, ..operand })),
                    (_, kind) => {
                        ExprKind::If(Box::new([heads.remove(0), heads.remove(0), Expr { kind, ..operand }]))
                    }
                };
                Ok(Expr { span, kind })
            }
            Grouped::Infix(first, rest) => {
                let first = self.grouped(*first)?;
                let rest = rest.into_iter().map(|(sign, operand)| Ok((sign, self.grouped(operand)?)));
                let rest = rest.collect::<Fallible<Vec<_>>>()?;
                Ok(Expr { span: first.span.to(rest[rest.len() - 1].1.span), kind: self.infix(first, rest)? })
            }
        }
    }

    fn infix(&self, first: Expr, rest: Vec<(Node, Expr)>) -> Fallible<ExprKind> {
        let rule = rest[0].0.as_rule();
        if comparison(rule).is_some() {
            let direction = |sign: &Node| match sign.as_rule() {
                Rule::less | Rule::at_most => Some(true),
                Rule::greater | Rule::at_least => Some(false),
                _ => None,
            };
            let way = direction(&rest[0].0);
            if let Some((sign, _)) =
                rest[1..].iter().find(|(sign, _)| way.is_none() || direction(sign) != way)
            {
                let fault = Fault::new("these comparisons do not chain").at(self.span(sign));
                return Err(fault
                    .help("only one direction chains, as in `a < b <= c`: add parentheses, or use `and`"));
            }
            let rest =
                rest.into_iter().filter_map(|(sign, operand)| Some((comparison(sign.as_rule())?, operand)));
            return Ok(ExprKind::Compare(Box::new(first), rest.collect()));
        }
        if operator(rule).is_some() {
            let rest =
                rest.into_iter().filter_map(|(sign, operand)| Some((operator(sign.as_rule())?, operand)));
            return Ok(ExprKind::Chain(Box::new(first), rest.collect()));
        }
        let first = match rule {
            Rule::implies => Expr { span: first.span, kind: ExprKind::Not(Box::new(first)) },
            _ => first,
        };
        let operands = std::iter::once(first).chain(rest.into_iter().map(|(_, operand)| operand)).collect();
        Ok(if rule == Rule::and { ExprKind::And(operands) } else { ExprKind::Or(operands) })
    }

    fn operand(&mut self, node: Node) -> Fallible<Expr> {
        let mut parts = node.into_inner().peekable();
        let head = next(&mut parts);
        let mut operand = match parts.next_if(|part| part.as_rule() == Rule::arguments) {
            Some(arguments) => self.call(&head, arguments)?,
            None => self.atom(head)?,
        };
        for index in parts {
            let span = operand.span.to(self.span(&index));
            let key = self.tuple(index)?;
            match (&operand.kind, &key.kind) {
                (ExprKind::Name(_), ExprKind::Tuple(keys)) => self.scopes.note_look_up(keys),
                (ExprKind::Name(_), _) => self.scopes.note_look_up(std::slice::from_ref(&key)),
                _ => {}
            }
            operand = Expr { span, kind: ExprKind::Index(Box::new(operand), Box::new(key)) };
        }
        Ok(operand)
    }

    fn atom(&mut self, node: Node) -> Fallible<Expr> {
        let span = self.span(&node);
        let kind = match node.as_rule() {
            Rule::name => return Ok(self.name(&node)),
            Rule::group => self.tuple(node)?.kind,
            Rule::list => self.items(node)?,
            Rule::integer => ExprKind::Int(
                node.as_str()
                    .replace('_', "")
                    .parse()
                    .map_err(|_| Fault::new("this number does not fit in 64 bits").at(span))?,
            ),
            Rule::truth => ExprKind::Bool(true),
            Rule::falsity => ExprKind::Bool(false),
            Rule::blank => ExprKind::Blank,
            Rule::booleans => ExprKind::Booleans,
            _ => {
                let text = unquote(node.as_str()).map_err(|fault| fault.at(span))?;
                text.parse().map_or(ExprKind::Text(text), ExprKind::Char)
            }
        };
        Ok(Expr { span, kind })
    }

    /// The expressions between brackets: one stands for itself, and several make a tuple.
    fn tuple(&mut self, node: Node) -> Fallible<Expr> {
        let mut elements = parts(node).map(|part| self.expression(part)).collect::<Fallible<Vec<_>>>()?;
        Ok(match &elements[..] {
            [first, .., last] => Expr { span: first.span.to(last.span), kind: ExprKind::Tuple(elements) },
            _ => elements.remove(0),
        })
    }

    fn items(&mut self, node: Node) -> Fallible<ExprKind> {
        let mut parts: Vec<Node> = parts(node).collect();
        if let Some(clauses) = parts.pop_if(|last| last.as_rule() == Rule::clauses) {
            let mark = self.scopes.mark();
            let (clauses, item) = self.under_clauses(clauses, |this| this.item(parts.remove(0)))?;
            let (number, inputs) = (self.tree.comprehensions, self.scopes.inputs_since(mark));
            self.tree.comprehensions += 1;
            return Ok(ExprKind::Comprehension(Box::new(Comprehension { clauses, item, number, inputs })));
        }
        let items = parts.into_iter().map(|part| self.item(part)).collect::<Fallible<Vec<_>>>()?;
        match items.iter().find(|item| item.key.is_some() != items[0].key.is_some()) {
            Some(odd) => Err(Fault::new("either every element has a key or none has").at(odd.value.span)),
            None => Ok(ExprKind::List(items)),
        }
    }

    fn item(&mut self, node: Node) -> Fallible<Item> {
        let mut parts = parts(node);
        let first = self.expression(next(&mut parts))?;
        Ok(match parts.next() {
            Some(value) => Item { key: Some(first), value: self.expression(value)? },
            None => Item { key: None, value: first },
        })
    }

    /// Builds `for` and `if` clauses, and then `inner` with their names in scope.
    pub(super) fn under_clauses<T>(
        &mut self,
        node: Node,
        inner: impl FnOnce(&mut Self) -> Fallible<T>,
    ) -> Fallible<(Vec<Clause>, T)> {
        let mut clauses = Vec::new();
        for clause in parts(node) {
            let mut parts = parts(clause);
            let value = self.expression(next(&mut parts.by_ref().rev()))?;
            self.scopes.open();
            self.depth += 1;
            clauses.push(match parts.nth(1) {
                Some(pattern) => {
                    let (first_slot, pattern) = (self.scopes.global_slots, self.pattern(pattern));
                    self.scopes.begin_loop(first_slot);
                    Clause::For(pattern, value)
                }
                None => Clause::If(value),
            });
        }
        let inner = inner(self)?;
        clauses.iter().for_each(|_| self.scopes.close());
        self.depth -= clauses.len();
        Ok((clauses, inner))
    }

    pub(super) fn name(&mut self, node: &Node) -> Expr {
        let (name, span) = (node.as_str(), self.span(node));
        let meaning = self.scopes.meanings(name).next();
        let fault = match meaning {
            Some(Meaning::Value(slot)) => {
                self.scopes.uses.push((slot, false));
                return Expr { span, kind: ExprKind::Name(slot) };
            }
            None if self.builtins.iter().all(|builtin| builtin.name != name) => self.unknown(name),
            _ => Fault::new(format!("`{name}` is a function")).help(format!("call it: `{name}(...)`")),
        };
        self.faults.push(fault.at(span));
        Expr::default()
    }

    fn call(&mut self, name: &Node, arguments: Node) -> Fallible<Expr> {
        let inside = self.span(&arguments);
        let (name_span, name) = (self.span(name), name.as_str());
        let (span, first_read) = (name_span.to(inside), self.scopes.uses.len());
        let arguments = match self.items(arguments)? {
            ExprKind::List(items) if items.iter().all(|item| item.key.is_none()) => {
                items.into_iter().map(|item| item.value).collect()
            }
            kind => vec![Expr { span: inside, kind }],
        };
        let count = arguments.len();
        let function = self.scopes.meanings(name).find(|meaning| matches!(meaning, Meaning::Function { .. }));
        let (arity, kind) = if let Some(Meaning::Function { index, arity }) = function {
            match self.scopes.function_reads.get(index) {
                Some(reads) => self
                    .scopes
                    .uses
                    .extend(reads.iter().map(|read| (Slot::Global(read.slot), read.keys_only))),
                None => self.scopes.recursive_calls += 1,
            }
            (arity..=arity, ExprKind::Call(index, arguments))
        } else if let Some(index) = self.builtins.iter().rposition(|builtin| builtin.name == name) {
            if let [Expr { kind: ExprKind::Name(_), .. }, ..] = arguments[..] {
                self.scopes.uses[first_read].1 = self.builtins[index].keys_only;
            }
            (self.builtins[index].arity.clone(), ExprKind::Builtin(index, arguments))
        } else {
            let fault = match self.scopes.meanings(name).next() {
                Some(_) => Fault::new(format!("`{name}` is no function"))
                    .help(format!("to index it, write `{name}[...]`")),
                None => self.unknown(name),
            };
            self.faults.push(fault.at(name_span));
            return Ok(Expr::default());
        };
        if !arity.contains(&count) {
            let wanted = match (*arity.start(), *arity.end()) {
                (least, most) if least == most => counted(least, "argument"),
                (least, usize::MAX) => format!("at least {}", counted(least, "argument")),
                (least, most) => format!("{least} or {most} arguments"),
            };
            let mut fault = Fault::new(format!("`{name}` takes {wanted}, not {count}")).at(span);
            if arity == (1..=1) && count > 1 && function.is_none() {
                fault = fault.help(format!("to pass a list, write `{name}([a, b])`"));
            }
            self.faults.push(fault);
        }
        Ok(Expr { span, kind })
    }

    fn unknown(&self, name: &str) -> Fault {
        let builtins = self.builtins.iter().map(|builtin| builtin.name);
        let known = self.scopes.names().chain(builtins).chain(["true", "false", "blank", "bool"]);
        Fault::new(format!("unknown name `{name}`")).help(
            match slips::our_word(name).or(nearest(name, known)) {
                Some(other) => format!("did you mean `{other}`?"),
                None => "declare it above its first use, with `let`, `var`, `given` or `fn`".into(),
            },
        )
    }
}

fn same_kind(a: Rule, b: Rule) -> bool {
    a == b
        || (operator(a).is_some() && operator(b).is_some())
        || (comparison(a).is_some() && comparison(b).is_some())
}

fn operator(rule: Rule) -> Option<Operator> {
    Some(match rule {
        Rule::add => Operator::Add,
        Rule::subtract => Operator::Subtract,
        Rule::multiply => Operator::Multiply,
        Rule::divide => Operator::Divide,
        Rule::remainder => Operator::Remainder,
        Rule::range => Operator::Range,
        Rule::concatenate => Operator::Concatenate,
        _ => return None,
    })
}

fn comparison(rule: Rule) -> Option<Comparison> {
    Some(match rule {
        Rule::equal => Comparison::Equal,
        Rule::unequal => Comparison::Unequal,
        Rule::less => Comparison::Less,
        Rule::at_most => Comparison::AtMost,
        Rule::greater => Comparison::Greater,
        Rule::at_least => Comparison::AtLeast,
        Rule::within => Comparison::In,
        Rule::outside => Comparison::NotIn,
        _ => return None,
    })
}
