//! The built-in functions: one table, and a file for each group.

mod collections;
mod constraints;
mod folds;
mod graphs;
mod grids;
mod numbers;
mod pattern;
mod plugins;
mod text;
mod walks;

use std::ops::RangeInclusive;
use std::rc::Rc;

use self::folds::Fold;
pub use self::text::spelt_integer;
use super::small::Small;
use super::{Evaluator, Phase, Value, try_map};
use crate::error::Fallible;
use crate::model::Op;
use crate::plugins::{Named, Plugins};
use crate::syntax::{Comprehension, Expr, ExprKind, Signature};

type Run = fn(&mut Evaluator, &[Value]) -> Fallible<Value>;

struct Builtin {
    name: &'static str,
    arity: RangeInclusive<usize>,
    traits: u8,
    run: Run,
    fold: Option<Fold>,
    shortcut: Option<Shortcut>,
}

/// The built-ins whose usual calls `quick.rs` can work out.
#[derive(Clone, Copy, PartialEq)]
pub enum Shortcut {
    Abs,
    Extreme(Op),
    Len,
    Int,
    Get,
}

#[inline(always)]
pub fn shortcut(builtin: usize) -> Option<Shortcut> {
    BUILTINS.get(builtin)?.shortcut
}

impl Builtin {
    const fn or(self, shortcut: Shortcut) -> Self {
        Self { shortcut: Some(shortcut), ..self }
    }
}

/// Gives a Boolean, and so is false where an argument is undefined.
const BOOLEAN: u8 = 1;
/// Its comprehension's filters may depend on variables. They come as a second argument.
const FILTERED: u8 = 2;
/// Looks only at the keys of a grid that is its first argument.
const KEYS_ONLY: u8 = 4;
/// Takes shapes and places, which may not depend on variables.
const SHAPES: u8 = 8;
/// Its arguments are handed over as they are, defined or not.
const LAZY: u8 = 16;

const fn builtin(name: &'static str, arity: RangeInclusive<usize>, traits: u8, run: Run) -> Builtin {
    Builtin { name, arity, traits, run, fold: None, shortcut: None }
}

macro_rules! fold {
    ($name:literal, $traits:expr, $fold:expr) => {
        Builtin {
            fold: Some($fold),
            ..builtin($name, 1..=1, $traits, |this, arguments| $fold.of_collection(this, &arguments[0]))
        }
    };
}

const ANY: RangeInclusive<usize> = 1..=usize::MAX;

static BUILTINS: &[Builtin] = &[
    builtin("abs", 1..=1, 0, numbers::abs).or(Shortcut::Abs),
    builtin("pow", 2..=2, 0, |this, arguments| this.binary(Op::Power, &arguments[0], &arguments[1])),
    fold!("sum", 0, Fold::Sum),
    builtin("product", 1..=1, 0, numbers::product),
    builtin("min", ANY, 0, |this, arguments| numbers::extreme(this, Op::Min, arguments))
        .or(Shortcut::Extreme(Op::Min)),
    builtin("max", ANY, 0, |this, arguments| numbers::extreme(this, Op::Max, arguments))
        .or(Shortcut::Extreme(Op::Max)),
    fold!("count", 0, Fold::Count),
    fold!("all", BOOLEAN, Fold::All),
    fold!("any", BOOLEAN, Fold::Any),
    builtin("chosen", 1..=1, 0, collections::chosen),
    builtin("len", 1..=1, KEYS_ONLY, collections::len).or(Shortcut::Len),
    builtin("keys", 1..=1, KEYS_ONLY, collections::keys),
    builtin("first", 1..=1, 0, |this, arguments| collections::end(this, &arguments[0], false)),
    builtin("last", 1..=1, 0, |this, arguments| collections::end(this, &arguments[0], true)),
    builtin("reverse", 1..=1, 0, collections::reverse),
    builtin("zip", 2..=2, 0, collections::zip),
    builtin("get", 3..=3, LAZY, collections::get).or(Shortcut::Get),
    builtin("set", 1..=1, SHAPES, collections::set),
    builtin("pairs", 1..=1, 0, collections::pairs),
    builtin("steps", 1..=1, 0, collections::steps),
    builtin("filled", 1..=1, SHAPES, collections::filled),
    builtin("groups", 1..=1, SHAPES, collections::groups),
    builtin("int", 1..=1, 0, text::int).or(Shortcut::Int),
    builtin("text", 1..=1, 0, text::text),
    builtin("upper", 1..=1, 0, text::upper),
    builtin("split", 2..=2, 0, text::split),
    builtin("join", 2..=2, 0, text::join),
    builtin("cells", 1..=2, KEYS_ONLY | SHAPES, grids::cells),
    builtin("height", 1..=1, KEYS_ONLY | SHAPES, grids::height),
    builtin("width", 1..=1, KEYS_ONLY | SHAPES, grids::width),
    builtin("rows", 1..=1, SHAPES, |this, arguments| grids::lines(this, &arguments[0], 0)),
    builtin("columns", 1..=1, SHAPES, |this, arguments| grids::lines(this, &arguments[0], 1)),
    builtin("blocks", 3..=3, SHAPES, |this, arguments| grids::rectangles(this, arguments, false)),
    builtin("windows", 3..=3, SHAPES, |this, arguments| grids::rectangles(this, arguments, true)),
    builtin("neighbors", 2..=2, KEYS_ONLY | SHAPES, |this, arguments| grids::around(this, arguments, false)),
    builtin("surrounding", 2..=2, KEYS_ONLY | SHAPES, |this, arguments| grids::around(this, arguments, true)),
    builtin("ray", 3..=3, KEYS_ONLY | SHAPES, grids::ray),
    builtin("links", 1..=1, KEYS_ONLY | SHAPES, grids::links),
    builtin("both_ways", 1..=1, SHAPES, grids::both_ways),
    builtin("sides", 1..=1, SHAPES, grids::sides),
    builtin("distinct", 1..=1, BOOLEAN | FILTERED, constraints::distinct),
    builtin("has_runs", 2..=2, BOOLEAN, constraints::has_runs),
    builtin("matches", 2..=2, BOOLEAN, pattern::matches),
    builtin("no_overlap", 2..=2, BOOLEAN, constraints::no_overlap),
    builtin("cumulative", 4..=4, BOOLEAN, constraints::cumulative),
    builtin("connected", 1..=2, BOOLEAN | SHAPES, graphs::connected),
    builtin("loop", 1..=1, BOOLEAN | SHAPES, graphs::single_loop),
    builtin("tour", 1..=1, SHAPES, graphs::tour),
    builtin("region_sums", 2..=2, SHAPES, graphs::region_sums),
    builtin("region_sizes", 2..=2, KEYS_ONLY | SHAPES, graphs::region_sizes),
    builtin("walks", 2..=2, SHAPES, walks::walks),
];

/// The built-ins, then the plug-ins.
pub fn signatures(plugins: &Plugins) -> Vec<Signature> {
    let signature = |builtin: &Builtin| Signature {
        name: builtin.name,
        arity: builtin.arity.clone(),
        keys_only: builtin.traits & KEYS_ONLY != 0,
    };
    let plugged =
        |&Named { name, arity, .. }: &Named| Signature { name, arity: arity..=arity, keys_only: false };
    BUILTINS.iter().map(signature).chain(plugins.constraints.iter().map(plugged)).collect()
}

impl Evaluator<'_> {
    #[inline(never)]
    pub(super) fn call_builtin(&mut self, index: usize, arguments: &[Expr]) -> Fallible<Value> {
        let Some(builtin) = BUILTINS.get(index) else {
            return self.call_plugin(index - BUILTINS.len(), arguments);
        };
        match arguments {
            [Expr { kind: ExprKind::Comprehension(comprehension), .. }] => {
                self.recall(comprehension, |this| this.run_over(builtin, comprehension))
            }
            [only] => self.eval(only).and_then(|only| self.run_on(builtin, [only])),
            [first, second] => {
                let values = [self.eval(first)?, self.eval(second)?];
                if let (Some(Shortcut::Extreme(op)), [Some(a), Some(b)]) =
                    (builtin.shortcut, values.each_ref().map(Small::of))
                    && let Some(extreme) = a.extreme(op, b, &mut self.model.terms)
                {
                    std::mem::forget(values);
                    return Ok(extreme.value());
                }
                self.run_on(builtin, values)
            }
            [first, second, third] => {
                let values = [self.eval(first)?, self.eval(second)?, self.eval(third)?];
                self.run_on(builtin, values)
            }
            _ => try_map(arguments, |argument| self.eval(argument))
                .and_then(|values| self.run_builtin(builtin, &values)),
        }
    }

    #[inline(always)]
    fn run_on<const N: usize>(&mut self, builtin: &Builtin, values: [Value; N]) -> Fallible<Value> {
        let result = self.run_builtin(builtin, &values);
        if !values.iter().any(Value::owns_memory) {
            std::mem::forget(values);
        }
        result
    }

    fn run_over(&mut self, builtin: &Builtin, comprehension: &Comprehension) -> Fallible<Value> {
        if let Some(fold) = builtin.fold.filter(|_| comprehension.item.key.is_none()) {
            return fold.of_comprehension(self, comprehension);
        }
        let (items, presence) = self.comprehend(comprehension, builtin.traits & FILTERED != 0)?;
        if presence.is_empty() {
            return self.run_builtin(builtin, &[items]);
        }
        self.run_builtin(builtin, &[items, Value::list(presence.into_iter().map(Value::Condition))])
    }

    fn run_builtin(&mut self, builtin: &Builtin, values: &[Value]) -> Fallible<Value> {
        let mut result = self.strictly(builtin.traits & BOOLEAN != 0, |this| this.apply(builtin, values));
        match &mut result {
            Ok(Value::Array(made)) if Rc::strong_count(made) == 1 => self.spend(made.values.len() as u64)?,
            // Built-ins make terms of constants too, and this turns those back.
            Ok(value) if let Value::Number(term) | Value::Condition(term) = *value => {
                if let Some(constant) = self.model.terms.value(term)
                    && (self.phase == Phase::Showing || values.iter().all(Value::is_constant))
                {
                    *value =
                        if value.is_boolean() { Value::Bool(constant != 0) } else { Value::Int(constant) };
                }
            }
            _ => {}
        }
        result
    }

    #[inline(always)]
    fn apply(&mut self, builtin: &Builtin, arguments: &[Value]) -> Fallible<Value> {
        let is_indirect =
            |value: &Value| matches!(value, Value::Guarded(..) | Value::Undefined | Value::Choice(..));
        match arguments.iter().position(is_indirect) {
            Some(at) if builtin.traits & LAZY == 0 => self.apply_within(builtin, arguments, at),
            _ => (builtin.run)(self, arguments),
        }
    }

    /// Applies it to what the argument at `at` holds, under its guard or among its options.
    #[inline(never)]
    fn apply_within(&mut self, builtin: &Builtin, arguments: &[Value], at: usize) -> Fallible<Value> {
        if builtin.traits & SHAPES != 0 && arguments[at] != Value::Undefined {
            return Err(super::convert::needs_constant(&format!("this argument of `{}`", builtin.name)));
        }
        let mut again = |this: &mut Self, argument: &Value| {
            let mut arguments = arguments.to_vec();
            arguments[at] = argument.clone();
            this.apply(builtin, &arguments)
        };
        match self.defined(&arguments[at])? {
            Value::Choice(position, options) => self.lift(*position, options, &mut again),
            inner => again(self, inner),
        }
    }
}
