//! Arrays, lists and the elements of tuples.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};
use std::rc::Rc;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::keys::Keys;
use super::value::Value;

pub type Values = SmallVec<[Value; 2]>;

/// As `collect`, which takes several times as long to fill a `SmallVec` as to fill a `Vec`.
#[inline]
pub fn gather(values: impl IntoIterator<Item = Value>) -> Values {
    let values = values.into_iter();
    if values.size_hint().1.is_some_and(|most| most <= 2) {
        let mut few = Values::new();
        values.for_each(|value| few.push(value));
        return few;
    }
    Values::from_vec(values.collect())
}

/// What `make` gives for each item. Unlike `collect`, it knows the length beforehand.
#[inline]
pub fn try_map<I, T, E>(items: &[I], mut make: impl FnMut(&I) -> Result<T, E>) -> Result<Vec<T>, E> {
    let mut made = Vec::with_capacity(items.len());
    for item in items {
        made.push(make(item)?);
    }
    Ok(made)
}

#[derive(Debug)]
pub struct Array {
    /// `None` for a list, whose keys are 1 to n.
    pub keys: Option<Rc<Keys>>,
    pub values: Values,
    pub constant: bool,
    /// How deeply arrays nest in this one.
    pub depth: u16,
    /// The elements at every depth, saturating.
    pub size: u32,
    /// Whether no element owns memory.
    is_flat: bool,
    as_keys: OnceCell<Rc<Keys>>,
    /// An earlier list with the same values, once one has been looked for.
    twin: OnceCell<Option<Rc<Array>>>,
}

impl Array {
    pub fn new(keys: Option<Rc<Keys>>, values: Values) -> Rc<Self> {
        let (mut constant, mut is_flat, mut depth, mut size) = (true, true, 0, values.len() as u32);
        for value in &values {
            if !value.owns_memory() {
                constant &= !matches!(value, Value::Number(_) | Value::Condition(_) | Value::Undefined);
                continue;
            }
            (constant, is_flat) = (constant && value.is_constant(), false);
            let value = if let Value::Guarded(_, inner) = value { inner } else { value };
            match value {
                Value::Array(inner) | Value::Tuple(inner) => {
                    (depth, size) = (depth.max(inner.depth), size.saturating_add(inner.size));
                }
                Value::Choice(_, options) => depth = depth.max(options.depth),
                _ => {}
            }
        }
        let depth = depth.max(keys.as_ref().map_or(0, |keys| keys.depth)).saturating_add(1);
        let keys = keys.filter(|keys| !keys.counts_from_one());
        Rc::new(Self {
            keys,
            values,
            constant,
            depth,
            size,
            is_flat,
            as_keys: OnceCell::new(),
            twin: OnceCell::new(),
        })
    }

    /// As [`Self::new`], but quicker for the two ends of a link.
    pub fn of_two(a: Value, b: Value) -> Rc<Self> {
        if a.owns_memory() || b.owns_memory() {
            return Self::new(None, Values::from_buf([a, b]));
        }
        let (constant, values) = (a.is_constant() && b.is_constant(), Values::from_buf([a, b]));
        Rc::new(Self {
            keys: None,
            values,
            constant,
            depth: 1,
            size: 2,
            is_flat: true,
            as_keys: OnceCell::new(),
            twin: OnceCell::new(),
        })
    }

    #[inline]
    pub fn key(&self, position: usize) -> Value {
        self.keys.as_ref().map_or(Value::Int(position as i64 + 1), |keys| keys.values[position].clone())
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, &Value)> {
        self.values.iter().enumerate().map(|(position, value)| (self.key(position), value))
    }

    #[inline(always)]
    pub fn position(&self, key: &Value) -> Option<usize> {
        match &self.keys {
            Some(keys) => keys.position(key),
            None => usize::try_from(key.as_int()? - 1).ok().filter(|&position| position < self.values.len()),
        }
    }

    #[inline]
    pub fn get(&self, key: &Value) -> Option<&Value> {
        self.position(key).map(|position| &self.values[position])
    }

    pub fn same_keys(&self, other: &Self) -> bool {
        self.values.len() == other.values.len() && self.keys == other.keys
    }

    /// The first of the short lists in `known` that equals this one, which joins them if there is room.
    #[inline]
    #[expect(clippy::mutable_key_type, reason = "neither hashing nor equality reads the cells")]
    pub(super) fn original<'a>(self: &'a Rc<Self>, known: &mut FxHashSet<Rc<Self>>) -> &'a Rc<Self> {
        const LONGEST: usize = 32;
        const MOST_KNOWN: usize = 4096;
        let find = || {
            (self.keys.is_none() && self.is_flat && self.values.len() <= LONGEST).then_some(())?;
            let twin = known.get(self).cloned();
            if twin.is_none() && known.len() < MOST_KNOWN {
                known.insert(self.clone());
            }
            twin
        };
        self.twin.get_or_init(find).as_ref().unwrap_or(self)
    }

    /// The values, less repeats, ready to be looked up.
    pub fn as_keys(&self) -> &Rc<Keys> {
        self.as_keys.get_or_init(|| Keys::new(self.values.to_vec()))
    }
}

impl Drop for Array {
    #[inline]
    fn drop(&mut self) {
        // A drain that is forgotten leaves no elements to drop.
        if self.is_flat {
            std::mem::forget(self.values.drain(..));
        }
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        self.same_keys(other) && self.values.iter().zip(&other.values).all(|(a, b)| a.is(b))
    }
}

impl Eq for Array {}

impl Hash for Array {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Value::hash_slice(&self.values, state);
    }
}
