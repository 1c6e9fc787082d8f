//! The syntax tree, with every name already resolved to a slot or a function.

use crate::error::{Source, Span};
use crate::plugins::Plugins;

/// A parsed model file, with the files that it includes.
#[derive(Debug, Default)]
pub struct Tree {
    pub sources: Vec<Source>,
    pub statements: Vec<TopStatement>,
    pub functions: Vec<Function>,
    pub shows: Vec<Show>,
    pub ask: Option<Ask>,
    pub example: Option<Example>,
    /// How many slots the names outside functions need.
    pub global_slots: usize,
    pub comprehensions: usize,
    pub plugins: Plugins,
}

#[derive(Debug)]
pub struct Example {
    pub text: String,
    pub span: Span,
}

/// A top-level statement, with what is needed to skip it while its inputs stay the same.
#[derive(Debug)]
pub struct TopStatement {
    pub statement: Statement,
    pub reads: Vec<Read>,
    pub writes: Vec<usize>,
    /// Present if it is a `for`.
    pub rounds: Option<RoundReads>,
}

/// What one round of a top-level `for` depends on.
#[derive(Debug)]
pub struct RoundReads {
    /// The slots of the loop's pattern.
    pub own: std::ops::Range<usize>,
    /// The arrays that it only looks up under those values, as in `clues[c]` or `clues[row, column]`.
    pub elements: Vec<usize>,
    pub whole: Vec<Read>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Read {
    pub slot: usize,
    /// Only the keys of the array matter, as in `cells(clues)`.
    pub keys_only: bool,
}

#[derive(Debug)]
pub struct Show {
    pub name: String,
    pub value: Expr,
    pub backdrop: Option<Expr>,
    pub reads: Vec<Read>,
}

/// The questions of a guessing game. Solving passes over it.
#[derive(Debug)]
pub struct Ask {
    pub question: Declaration,
    pub reply: Expr,
}

#[derive(Debug)]
pub enum Statement {
    Given(Given),
    Let(Binding),
    Var(Declaration),
    Require(Expr),
    Assert { condition: Expr, message: Expr },
    For { pattern: Pattern, items: Expr, body: Vec<Statement> },
    If { branches: Vec<(Expr, Vec<Statement>)>, otherwise: Vec<Statement> },
    Objective { maximize: bool, value: Expr },
}

#[derive(Debug)]
pub struct Given {
    pub name: String,
    pub span: Span,
    pub slot: usize,
    pub shape: Shape,
    pub default: Option<Expr>,
}

#[derive(Debug)]
pub struct Binding {
    pub pattern: Pattern,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Declaration {
    pub span: Span,
    pub slot: usize,
    pub helper: bool,
    pub dimensions: Vec<Expr>,
    pub domain: Expr,
}

/// The type of a `given`, as written.
#[derive(Debug)]
pub enum Shape {
    Word { word: Word, or_blank: bool },
    Tuple(Vec<Shape>),
    Container(Container, Box<Shape>, Span),
}

#[derive(Debug)]
pub enum Word {
    Int,
    Text,
    OneOf(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    List,
    Lines,
    Grid,
    SquareGrid,
}

#[derive(Debug)]
pub struct Function {
    pub parameters: Vec<Pattern>,
    pub bindings: Vec<Binding>,
    pub result: Expr,
    pub local_slots: usize,
    /// How many of those, from the first, the parameters take.
    pub argument_slots: usize,
    /// Its calls of itself that another such call is sure to follow.
    pub forks: Vec<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Slot {
    Global(usize),
    /// Counted from the start of the running function's frame.
    Local(usize),
}

#[derive(Debug)]
pub struct Pattern {
    pub span: Span,
    pub kind: PatternKind,
}

#[derive(Debug)]
pub enum PatternKind {
    Ignore,
    Name(Slot),
    Tuple(Vec<Pattern>),
}

#[derive(Debug, Default)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug, Default)]
pub enum ExprKind {
    #[default]
    Blank,
    Int(i64),
    Bool(bool),
    Booleans,
    Char(char),
    /// Of any length but one.
    Text(String),
    Name(Slot),
    Tuple(Vec<Expr>),
    List(Vec<Item>),
    Comprehension(Box<Comprehension>),
    Index(Box<Expr>, Box<Expr>),
    Call(usize, Vec<Expr>),
    Builtin(usize, Vec<Expr>),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    /// Applied left to right. It is flat so that a long sum does not make the tree deep.
    Chain(Box<Expr>, Vec<(Operator, Expr)>),
    Compare(Box<Expr>, Vec<(Comparison, Expr)>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Box<[Expr; 3]>),
}

#[derive(Debug)]
pub struct Item {
    pub key: Option<Expr>,
    pub value: Expr,
}

#[derive(Debug)]
pub struct Comprehension {
    pub clauses: Vec<Clause>,
    pub item: Item,
    /// Counts the comprehensions of the tree from 0.
    pub number: usize,
    /// The names from outside that it reads, and whether only for their keys. `None` if not known.
    pub inputs: Option<Vec<(Slot, bool)>>,
}

#[derive(Debug)]
pub enum Clause {
    For(Pattern, Expr),
    If(Expr),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Range,
    Concatenate,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    In,
    NotIn,
}

/// What the parser must know about a built-in function.
#[derive(Clone, Debug)]
pub struct Signature {
    pub name: &'static str,
    pub arity: std::ops::RangeInclusive<usize>,
    /// It looks only at the keys of its first argument, if that is a grid.
    pub keys_only: bool,
}

impl Tree {
    /// The expression after `minimize` or `maximize`.
    pub fn objective_span(&self) -> Option<Span> {
        self.statements.iter().find_map(|top| match &top.statement {
            Statement::Objective { value, .. } => Some(value.span),
            _ => None,
        })
    }

    pub fn text(&self, span: Span) -> &str {
        &self.sources[span.file as usize].text[span.start as usize..span.end as usize]
    }
}
