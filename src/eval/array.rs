//! Arrays and their keys.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::mem::ManuallyDrop;
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;

use super::value::{Plain, Value};

pub type Values = SmallVec<[Value; 2]>;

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
    as_keys: OnceCell<Rc<Keys>>,
}

impl Array {
    pub fn new(keys: Option<Rc<Keys>>, values: Values) -> Rc<Self> {
        let (mut constant, mut depth, mut size) = (true, 0, values.len() as u32);
        for value in &values {
            constant &= value.is_constant();
            let value = if let Value::Guarded(_, inner) = value { inner } else { value };
            match value {
                Value::Array(inner) | Value::Tuple(inner) => {
                    (depth, size) = (depth.max(inner.depth), size.saturating_add(inner.size));
                }
                Value::Choice(_, options) => depth = depth.max(options.depth),
                _ => {}
            }
        }
        depth = depth.max(keys.as_ref().map_or(0, |keys| keys.depth));
        let keys = keys.filter(|keys| !keys.counts_from_one());
        Rc::new(Self {
            keys,
            values,
            constant,
            depth: depth.saturating_add(1),
            size,
            as_keys: OnceCell::new(),
        })
    }

    pub fn key(&self, position: usize) -> Value {
        self.keys.as_ref().map_or(Value::Int(position as i64 + 1), |keys| keys.values[position].clone())
    }

    pub fn entries(&self) -> impl Iterator<Item = (Value, &Value)> {
        self.values.iter().enumerate().map(|(position, value)| (self.key(position), value))
    }

    #[inline]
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

    /// The values, less repeats, ready to be looked up.
    pub fn as_keys(&self) -> &Rc<Keys> {
        self.as_keys.get_or_init(|| Keys::new(self.values.to_vec()))
    }
}

impl PartialEq for Array {
    fn eq(&self, other: &Self) -> bool {
        self.same_keys(other) && self.values == other.values
    }
}

impl Eq for Array {}

impl Hash for Array {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Value::hash_slice(&self.values, state);
    }
}

/// The smallest rectangle around some cells.
#[derive(Clone, Copy, Debug)]
pub struct Frame {
    pub top: i64,
    pub left: i64,
    pub bottom: i64,
    pub right: i64,
}

impl Frame {
    fn around(cells: &[Value]) -> Option<Self> {
        let mut frame = Self { top: i64::MAX, left: i64::MAX, bottom: i64::MIN, right: i64::MIN };
        for cell in cells {
            let &Value::Pair(row, column) = cell else { return None };
            (frame.top, frame.bottom) = (frame.top.min(row), frame.bottom.max(row));
            (frame.left, frame.right) = (frame.left.min(column), frame.right.max(column));
        }
        (!cells.is_empty()).then_some(frame)
    }

    pub fn area(&self) -> u64 {
        let side = |low: i64, high: i64| high.abs_diff(low).saturating_add(1);
        side(self.top, self.bottom).saturating_mul(side(self.left, self.right))
    }

    #[inline]
    fn slot(&self, row: i64, column: i64) -> Option<usize> {
        let inside = (self.top..=self.bottom).contains(&row) && (self.left..=self.right).contains(&column);
        inside.then(|| ((row - self.top) * (self.right - self.left + 1) + column - self.left) as usize)
    }
}

/// Distinct values in a given order, each of which can be found at once.
#[derive(Debug)]
pub struct Keys {
    pub values: Vec<Value>,
    /// The first value that was given twice.
    pub repeated: Option<Value>,
    /// Present if every key is a cell.
    pub frame: Option<Frame>,
    /// The kind of every key, if they share one.
    pub plain: Option<Plain>,
    /// How deeply arrays nest in the keys.
    depth: u16,
    finder: Finder,
    as_list: OnceCell<Rc<Array>>,
}

#[derive(Debug)]
enum Finder {
    /// For each cell of the frame, its position plus one.
    Dense(Frame, Vec<u32>),
    /// So few that looking at each is quickest.
    Few,
    Hashed(HashTable<u32>),
}

fn hash(key: &Value) -> u64 {
    match (key, key.as_link()) {
        (_, Some(link)) => FxBuildHasher.hash_one(link),
        (Value::Char(only), _) => FxBuildHasher.hash_one(only),
        _ => FxBuildHasher.hash_one(key),
    }
}

impl Keys {
    /// Drops repeats.
    pub fn new(mut values: Vec<Value>) -> Rc<Self> {
        let frame = Frame::around(&values);
        let plain = values.first().and_then(Value::plain);
        let plain = plain.filter(|_| frame.is_some() || values.iter().all(|value| value.plain() == plain));
        let mut finder = match frame.filter(|frame| frame.area() <= 8 * values.len() as u64 + 64) {
            Some(frame) => Finder::Dense(frame, vec![0; frame.area() as usize]),
            None if values.len() <= 8 => Finder::Few,
            None => Finder::Hashed(HashTable::with_capacity(values.len())),
        };
        let (mut kept, mut repeated) = (0, None);
        for next in 0..values.len() {
            values.swap(kept, next);
            if finder.add(&values, kept) {
                kept += 1;
            } else if repeated.is_none() {
                repeated = Some(values[kept].clone());
            }
        }
        values.truncate(kept);
        let depth_of =
            |key: &Value| if let Value::Array(key) | Value::Tuple(key) = key { key.depth } else { 0 };
        let depth = if plain.is_some() { 0 } else { values.iter().map(depth_of).max().unwrap_or(0) };
        Rc::new(Self { values, repeated, frame, plain, depth, finder, as_list: OnceCell::new() })
    }

    /// Every cell of a grid, in reading order.
    pub fn grid(height: i64, width: i64) -> Rc<Self> {
        let rows = if width > 0 { height } else { 0 };
        Self::new(
            (1..=rows).flat_map(|row| (1..=width).map(move |column| Value::Pair(row, column))).collect(),
        )
    }

    #[inline]
    pub fn position(&self, key: &Value) -> Option<usize> {
        match (&self.finder, key) {
            (Finder::Dense(frame, slots), &Value::Pair(row, column)) => {
                (slots[frame.slot(row, column)?] as usize).checked_sub(1)
            }
            (Finder::Few, &Value::Char(wanted)) => {
                self.values.iter().position(|key| matches!(*key, Value::Char(only) if only == wanted))
            }
            _ => self.search(key),
        }
    }

    #[inline]
    pub fn cell_position(&self, (row, column): (i64, i64)) -> Option<usize> {
        self.position(&ManuallyDrop::new(Value::Pair(row, column)))
    }

    /// Finds a link without making a value of it.
    pub fn link_position(&self, link: [(i64, i64); 2]) -> Option<usize> {
        self.find(|| FxBuildHasher.hash_one(link), |key| key.as_link() == Some(link))
    }

    fn search(&self, wanted: &Value) -> Option<usize> {
        match (wanted, wanted.as_link()) {
            (_, Some(link)) => self.link_position(link),
            (&Value::Char(wanted), _) => self.find(
                || FxBuildHasher.hash_one(wanted),
                |key| matches!(*key, Value::Char(only) if only == wanted),
            ),
            _ => self.find(|| hash(wanted), |key| key == wanted),
        }
    }

    #[inline]
    fn find(&self, hash: impl Fn() -> u64, is_wanted: impl Fn(&Value) -> bool) -> Option<usize> {
        match &self.finder {
            Finder::Dense(..) => None,
            Finder::Few => self.values.iter().position(is_wanted),
            Finder::Hashed(table) => {
                table.find(hash(), |&at| is_wanted(&self.values[at as usize])).map(|&at| at as usize)
            }
        }
    }

    pub fn as_list(&self) -> &Rc<Array> {
        self.as_list.get_or_init(|| Array::new(None, self.values[..].into()))
    }

    fn counts_from_one(&self) -> bool {
        self.values.iter().zip(1..).all(|(key, expected)| *key == Value::Int(expected))
    }
}

impl Finder {
    /// Files the value at `position`, unless an equal one is filed.
    fn add(&mut self, values: &[Value], position: usize) -> bool {
        let hash = |at: &u32| hash(&values[*at as usize]);
        match (self, &values[position]) {
            (Self::Dense(frame, slots), &Value::Pair(row, column)) => {
                frame.slot(row, column).is_some_and(|slot| {
                    let new = slots[slot] == 0;
                    if new {
                        slots[slot] = position as u32 + 1;
                    }
                    new
                })
            }
            (Self::Dense(..), _) => false,
            (Self::Few, value) => !values[..position].contains(value),
            (Self::Hashed(table), value) => {
                let entry = table.entry(hash(&(position as u32)), |&at| values[at as usize] == *value, hash);
                *entry.or_insert(position as u32).get() == position as u32
            }
        }
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        self.values == other.values
    }
}

impl Eq for Keys {}

impl Hash for Keys {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.values.len().hash(state);
    }
}
