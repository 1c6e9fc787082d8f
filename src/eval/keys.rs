//! The keys of an array, and how one is found.

use std::cell::OnceCell;
use std::hash::{BuildHasher, Hash, Hasher};
use std::rc::Rc;

use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;

use super::array::{Array, gather};
use super::value::{Plain, Value};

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

    #[inline(always)]
    fn slot(&self, row: i64, column: i64) -> Option<usize> {
        let offset = |from: i64, to: i64| to.wrapping_sub(from) as usize;
        let (down, across, last) =
            (offset(self.top, row), offset(self.left, column), offset(self.left, self.right));
        (down <= offset(self.top, self.bottom) && across <= last).then(|| down * (last + 1) + across)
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
    /// Whether the keys are cells, and in reading order.
    pub is_in_reading_order: bool,
    /// The kind of every key, if they share one.
    pub plain: Option<Plain>,
    /// How deeply arrays nest in the keys.
    pub(super) depth: u16,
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

#[inline]
fn hash(key: &Value) -> u64 {
    match *key {
        Value::Int(number) => FxBuildHasher.hash_one(number),
        Value::Char(only) => FxBuildHasher.hash_one(only),
        Value::Pair(row, column) => FxBuildHasher.hash_one((row, column)),
        _ => key.as_link().map_or_else(|| FxBuildHasher.hash_one(key), hash_link),
    }
}

#[inline]
fn hash_link([from, to]: [(i64, i64); 2]) -> u64 {
    FxBuildHasher.hash_one((from, to))
}

impl Keys {
    /// Drops repeats.
    pub fn new(mut values: Vec<Value>) -> Rc<Self> {
        let frame = Frame::around(&values);
        let plain = values.first().and_then(Value::plain);
        let plain = plain.filter(|_| frame.is_some() || values.iter().all(|value| value.plain() == plain));
        let mut finder = match frame.filter(|frame| frame.area() <= 24 * values.len() as u64 + 64) {
            Some(frame) => Finder::Dense(frame, vec![0; frame.area() as usize]),
            None if values.len() <= 8 => Finder::Few,
            None => Finder::Hashed(HashTable::with_capacity(values.len())),
        };
        let (mut kept, mut repeated) = (0, None);
        for next in 0..values.len() {
            if kept < next {
                values.swap(kept, next);
            }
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
        let is_in_reading_order = frame.is_some() && values.is_sorted_by_key(Value::as_cell);
        Rc::new(Self {
            values,
            repeated,
            frame,
            is_in_reading_order,
            plain,
            depth,
            finder,
            as_list: OnceCell::new(),
        })
    }

    /// Every cell of a grid, in reading order.
    pub fn grid(height: i64, width: i64) -> Rc<Self> {
        let rows = if width > 0 { height } else { 0 };
        Self::new(
            (1..=rows).flat_map(|row| (1..=width).map(move |column| Value::Pair(row, column))).collect(),
        )
    }

    /// The frame, if the keys are all of its cells in reading order.
    pub fn rectangle(&self) -> Option<Frame> {
        self.frame.filter(|frame| self.is_in_reading_order && frame.area() == self.values.len() as u64)
    }

    #[inline(always)]
    pub fn position(&self, key: &Value) -> Option<usize> {
        match *key {
            Value::Pair(row, column) => self.cell_position((row, column)),
            Value::Char(only) => self.character_position(only),
            _ => self.search(key),
        }
    }

    #[inline(always)]
    pub fn cell_position(&self, (row, column): (i64, i64)) -> Option<usize> {
        match &self.finder {
            Finder::Dense(..) => self.dense_position(row, column),
            _ => self.search(&Value::Pair(row, column)),
        }
    }

    /// Finds a cell, but only among keys that fill much of their frame.
    #[inline(always)]
    pub fn dense_position(&self, row: i64, column: i64) -> Option<usize> {
        let Finder::Dense(frame, slots) = &self.finder else { return None };
        (*slots.get(frame.slot(row, column)?)? as usize).checked_sub(1)
    }

    fn character_position(&self, wanted: char) -> Option<usize> {
        self.find(
            || FxBuildHasher.hash_one(wanted),
            |key| matches!(*key, Value::Char(only) if only == wanted),
        )
    }

    /// Finds a link without making a value of it.
    pub fn link_position(&self, link: [(i64, i64); 2]) -> Option<usize> {
        self.find(|| hash_link(link), |key| key.as_link() == Some(link))
    }

    fn search(&self, wanted: &Value) -> Option<usize> {
        match wanted.as_link() {
            Some(link) => self.link_position(link),
            None => self.find(|| hash(wanted), |key| key.is(wanted)),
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
        self.as_list.get_or_init(|| Array::new(None, gather(self.values.iter().cloned())))
    }

    #[inline]
    pub(super) fn counts_from_one(&self) -> bool {
        self.values.iter().zip(1..).all(|(key, expected)| matches!(*key, Value::Int(key) if key == expected))
    }
}

impl Finder {
    /// Files the value at `position`, unless an equal one is filed.
    #[inline]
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
            (Self::Few, value) => !values[..position].iter().any(|other| other.is(value)),
            (Self::Hashed(table), value) => {
                let entry = table.entry(hash(&(position as u32)), |&at| values[at as usize].is(value), hash);
                *entry.or_insert(position as u32).get() == position as u32
            }
        }
    }
}

impl PartialEq for Keys {
    fn eq(&self, other: &Self) -> bool {
        self.values.len() == other.values.len() && self.values.iter().zip(&other.values).all(|(a, b)| a.is(b))
    }
}

impl Eq for Keys {}

impl Hash for Keys {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.values.len().hash(state);
    }
}
