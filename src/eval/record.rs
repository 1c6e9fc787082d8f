//! What explanations need and solving does not: the loop values of each `require`, and the name of
//! each variable. It is kept only on request.

use rustc_hash::FxHashMap;

use super::{Evaluator, Value};
use crate::error::Span;
use crate::model::{Op, Term, Terms, Unknown};
use crate::syntax::{Declaration, Pattern, PatternKind, Slot, Tree};

/// The names of the enclosing `for` statements, outermost first, with their values.
pub type LoopValues = Vec<(Span, Value)>;

#[derive(Default)]
pub struct Record {
    /// By top-level statement.
    parts: Vec<Notes>,
    running: usize,
    loops: Vec<(Span, Slot)>,
}

/// In step with a part's constraints and variables.
#[derive(Default)]
struct Notes {
    constraints: Vec<LoopValues>,
    variables: Vec<Declared>,
}

/// One variable, as its `var` or `helper` statement made it.
#[derive(Clone)]
pub struct Declared {
    /// The name in the statement.
    pub span: Span,
    /// Its place in an array of variables.
    pub key: Option<Value>,
    pub loop_values: LoopValues,
    /// What the name and key evaluate to. `Undefined` if the domain is empty.
    pub value: Value,
}

impl Record {
    pub(super) fn begin(&mut self, statement: usize) {
        self.parts.resize_with(self.parts.len().max(statement + 1), Notes::default);
        (self.parts[statement], self.running) = (Notes::default(), statement);
    }

    /// Returns what to give [`Self::leave`].
    pub(super) fn enter(&mut self, pattern: &Pattern) -> usize {
        let outer = self.loops.len();
        match &pattern.kind {
            PatternKind::Name(slot) => self.loops.push((pattern.span, *slot)),
            PatternKind::Tuple(parts) => parts.iter().for_each(|part| _ = self.enter(part)),
            PatternKind::Ignore => {}
        }
        outer
    }

    pub(super) fn leave(&mut self, outer: usize) {
        self.loops.truncate(outer);
    }

    /// In the order of `Model::constraints`.
    pub fn constraints(&self) -> impl Iterator<Item = &LoopValues> {
        self.parts.iter().flat_map(|notes| &notes.constraints)
    }

    /// In the order of `Model::variables`.
    pub fn variables(&self) -> impl Iterator<Item = &Declared> {
        self.parts.iter().flat_map(|notes| &notes.variables)
    }
}

impl Evaluator<'_> {
    /// Keeps a [`Record`] of every puzzle. To be called before the first.
    pub fn keep_record(&mut self) {
        self.record = Some(Box::default());
    }

    /// The record of the current puzzle. It must have been asked for.
    pub fn record(&self) -> &Record {
        self.record.as_ref().expect("`keep_record` comes first")
    }

    /// The names of the current puzzle's variables, from its record.
    pub fn variable_names(&self) -> Names {
        let mut names = Names::default();
        for (variable, declared) in self.model.variables().zip(self.record().variables()) {
            let name = names.declared(declared, self.tree, &self.model.terms);
            match variable.unknown {
                Unknown::Integer(term) => _ = names.integers.insert(term, name),
                Unknown::Walk(walk) => _ = names.walks.insert(walk, name),
            }
        }
        names
    }

    /// Notes the constraint that was just added.
    #[cold]
    pub(super) fn note_constraint(&mut self) {
        let loop_values = self.loop_values();
        self.notes().constraints.push(loop_values);
    }

    #[cold]
    pub(super) fn note_variables(&mut self, &Declaration { span, slot, ref dimensions, .. }: &Declaration) {
        let entries = match &self.stack[slot] {
            Value::Array(array) if !dimensions.is_empty() => {
                array.entries().map(|(key, value)| (Some(key), value.clone())).collect()
            }
            value => vec![(None, value.clone())],
        };
        let loop_values = self.loop_values();
        let declared = |(key, value)| Declared { span, key, loop_values: loop_values.clone(), value };
        self.notes().variables.extend(entries.into_iter().map(declared));
    }

    fn loop_values(&self) -> LoopValues {
        self.record().loops.iter().map(|&(name, slot)| (name, self.slot(slot).clone())).collect()
    }

    fn notes(&mut self) -> &mut Notes {
        let record = self.record.get_or_insert_default();
        &mut record.parts[record.running]
    }
}

/// Writes values with their variables by name, as in `[answer[1,1], answer[1,2]]`.
#[derive(Default)]
pub struct Names {
    integers: FxHashMap<Term, String>,
    walks: FxHashMap<usize, String>,
}

impl Names {
    /// `x`, `answer[1,1]`, or for one declared in a loop `x{i=1}`.
    fn declared(&self, declared: &Declared, tree: &Tree, terms: &Terms) -> String {
        let mut name = tree.text(declared.span).to_owned();
        if !declared.loop_values.is_empty() {
            let setting = |(name, value): &(Span, Value)| {
                format!("{}={}", tree.text(*name), self.write(value, terms, ",", 4))
            };
            name +=
                &format!("{{{}}}", declared.loop_values.iter().map(setting).collect::<Vec<_>>().join(","));
        }
        match declared.key.as_ref().map(|key| (key.is_tuple(), self.tight(key, terms))) {
            Some((true, key)) => format!("{name}[{}]", &key[1..key.len() - 1]),
            Some((false, key)) => format!("{name}[{key}]"),
            None => name,
        }
    }

    /// The name of a variable of the model.
    pub fn of(&self, unknown: Unknown) -> &str {
        match unknown {
            Unknown::Integer(term) => &self.integers[&term],
            Unknown::Walk(walk) => &self.walks[&walk],
        }
    }

    /// A whole value with no spaces, as it stands in a name.
    pub fn tight(&self, value: &Value, terms: &Terms) -> String {
        self.write(value, terms, ",", usize::MAX)
    }

    /// A value on one line, with the middle of a long list left out.
    pub fn spell(&self, value: &Value, terms: &Terms) -> String {
        self.write(value, terms, ", ", 4)
    }

    /// `c = (1, 2), k = 3`.
    pub fn spell_loops(&self, loop_values: &LoopValues, tree: &Tree, terms: &Terms) -> String {
        let setting =
            |(name, value): &(Span, Value)| format!("{} = {}", tree.text(*name), self.spell(value, terms));
        loop_values.iter().map(setting).collect::<Vec<_>>().join(", ")
    }

    fn write(&self, value: &Value, terms: &Terms, comma: &str, most: usize) -> String {
        match value {
            Value::Number(term) | Value::Condition(term) | Value::Choice(term, _) => self.term(*term, terms),
            Value::Guarded(_, inner) => self.write(inner, terms, comma, most),
            Value::Walk(walk, _) => self.of(Unknown::Walk(*walk)).into(),
            Value::Steps(walk, _) => format!("steps({})", self.of(Unknown::Walk(*walk))),
            Value::Undefined => "undefined".into(),
            Value::Pair(row, column) => format!("({row}{comma}{column})"),
            Value::Text(text) if most == usize::MAX => format!("{text:?}"),
            Value::Tuple(array) | Value::Array(array) => {
                let element = |at: usize| self.write(&array.values[at], terms, comma, most);
                let elements = match array.values.len() {
                    length if length > most => {
                        vec![element(0), element(1), "...".into(), element(length - 1)]
                    }
                    length => (0..length).map(element).collect(),
                };
                let elements = elements.join(comma);
                if value.is_tuple() { format!("({elements})") } else { format!("[{elements}]") }
            }
            _ => value.to_string(),
        }
    }

    /// A variable, or a sum of them. The arena no longer knows how anything else was written.
    fn term(&self, term: Term, terms: &Terms) -> String {
        let names: Option<Vec<&String>> =
            terms.arguments(term).iter().map(|part| self.integers.get(part)).collect();
        match (self.integers.get(&term), terms.op(term), terms.data(term), names) {
            (Some(name), ..) => name.clone(),
            (_, Op::Constant, [value], _) => value.to_string(),
            (_, Op::Not, _, Some(names)) => format!("not {}", names[0]),
            (_, Op::Linear, [offset, factors @ ..], Some(names)) => {
                let product = |(factor, name): (&i64, &String)| match factor {
                    1 => name.clone(),
                    -1 => format!("-{name}"),
                    _ => format!("{factor} * {name}"),
                };
                let addends =
                    factors.iter().zip(names).map(product).chain((*offset != 0).then(|| offset.to_string()));
                addends
                    .reduce(|sum, addend| match addend.strip_prefix('-') {
                        Some(subtrahend) => format!("{sum} - {subtrahend}"),
                        None => format!("{sum} + {addend}"),
                    })
                    .unwrap_or_default()
            }
            _ => "<expression>".into(),
        }
    }
}
