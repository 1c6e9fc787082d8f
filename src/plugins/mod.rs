//! Constraints and variable orders that users write, and the small face of the engine that they see.

mod adaptors;
mod domains;

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use smallvec::SmallVec;

pub(crate) use adaptors::{Chooser, Pruner};
pub use domains::{Conflict, Domains, Variable};

/// A constraint of your own, which a model calls like a built-in. See [`Plugins::constraint`].
///
/// Each argument of a call is a number or a collection of numbers, and comes as a slice: of one item
/// for a number. Booleans count as 0 and 1.
pub trait Constraint: Send + Sync {
    /// Whether these values satisfy the constraint. This is its whole meaning.
    ///
    /// It must depend on nothing but `arguments`, and may be asked about values outside the domains.
    fn holds(&self, arguments: &[&[i64]]) -> bool;

    /// Removes values that belong to no solution of the constraint. It only makes the search faster.
    ///
    /// It runs again after every change to the arguments, its own included. It must not keep state
    /// between calls, since the search backtracks and threads share the constraint.
    fn propagate(&self, _arguments: &[&[Variable]], _domains: &mut Domains) -> Result<(), Conflict> {
        Ok(())
    }
}

/// A rule of your own for which variable to guess next. See [`Plugins::order`].
pub trait VariableOrder: Send + Sync {
    /// One of `open`: the model's `var`s that still have several values, in the order of declaration.
    ///
    /// There is always at least one. Its smallest value is tried first, or the lower half of a wide range.
    fn choose(&self, open: &[Variable], domains: &Domains) -> Variable;
}

/// What to add to a [`Program`](crate::Program) as it is loaded.
///
/// ```
/// use btsolve::{Constraint, Plugins, Program};
///
/// struct Palindrome;
///
/// impl Constraint for Palindrome {
///     fn holds(&self, arguments: &[&[i64]]) -> bool {
///         arguments[0].iter().eq(arguments[0].iter().rev())
///     }
/// }
///
/// let plugins = Plugins::default().constraint("palindrome", 1, Palindrome);
/// Program::parse_with("mirror.bt", "var x[1..5] in 0..9  require palindrome(x)", &plugins)?;
/// # Ok::<(), btsolve::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Plugins {
    pub(crate) constraints: Vec<Named>,
    pub(crate) order: Option<Arc<dyn VariableOrder>>,
}

#[derive(Clone)]
pub(crate) struct Named {
    pub name: &'static str,
    pub arity: usize,
    pub constraint: Arc<dyn Constraint>,
}

impl Named {
    pub fn holds(&self, lengths: &[i64], values: &[i64]) -> bool {
        self.constraint.holds(&arguments(lengths, values))
    }
}

impl PartialEq for Named {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.constraint, &other.constraint)
    }
}

impl Eq for Named {}

impl Hash for Named {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.name.hash(state);
    }
}

impl Plugins {
    /// Lets models call `name` with `arity` arguments. It hides a built-in of that name, as a `fn` does.
    #[must_use]
    pub fn constraint(
        mut self,
        name: &'static str,
        arity: usize,
        constraint: impl Constraint + 'static,
    ) -> Self {
        self.constraints.push(Named { name, arity, constraint: Arc::new(constraint) });
        self
    }

    /// Has every search of the program guess in this order, in place of [`Options::order`](crate::Options::order).
    #[must_use]
    pub fn order(mut self, order: impl VariableOrder + 'static) -> Self {
        self.order = Some(Arc::new(order));
        self
    }
}

/// Cuts the items of all the arguments into a slice for each.
fn arguments<'a, T>(lengths: &[i64], mut items: &'a [T]) -> SmallVec<[&'a [T]; 4]> {
    let next = |&length: &i64| items.split_off(..length as usize).expect("the lengths add up to the items");
    lengths.iter().map(next).collect()
}

impl fmt::Debug for Plugins {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let names: Vec<_> = self.constraints.iter().map(|named| named.name).collect();
        f.debug_struct("Plugins").field("constraints", &names).field("order", &self.order.is_some()).finish()
    }
}
