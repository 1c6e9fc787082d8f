//! Grids, and places on them.

use std::rc::Rc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use crate::error::{Fallible, Fault};
use crate::eval::arithmetic::fitting;
use crate::eval::convert::needs_constant;
use crate::eval::{Array, Evaluator, Keys, Value, Values, within_limit};

/// An array whose keys are cells.
pub struct Grid {
    pub cells: Rc<Keys>,
    /// `None` where a list of cells stands for the grid that holds each cell's own position.
    values: Option<Rc<Array>>,
}

impl Grid {
    pub fn of(this: &mut Evaluator, value: &Value) -> Fallible<Self> {
        let grid = Self::on_pairs(this, value)?;
        if grid.cells.frame.is_none() && !grid.cells.values.is_empty() {
            return Err(this
                .expected("a grid", value)
                .help("the keys of a grid are cells, such as `(1, 2)`"));
        }
        Ok(grid)
    }

    fn on_pairs(this: &mut Evaluator, value: &Value) -> Fallible<Self> {
        match value {
            Value::Array(array) => match &array.keys {
                Some(keys) => Ok(Self { cells: keys.clone(), values: Some(array.clone()) }),
                None if array.constant => Ok(Self { cells: array.as_keys().clone(), values: None }),
                None if array.values[0].may_be_tuple() => Err(needs_constant("the cells of a grid")),
                None => Err(this.expected("a grid", value)),
            },
            _ => Err(this.expected("a grid", value)),
        }
    }

    fn values(&self) -> &[Value] {
        self.values.as_ref().map_or(&self.cells.values, |array| &array.values)
    }

    #[inline]
    fn position(&self, row: i64, column: i64) -> Option<usize> {
        self.cells.cell_position((row, column))
    }

    fn is_in_reading_order(&self) -> bool {
        self.cells.is_in_reading_order || self.cells.values.is_empty()
    }

    /// The positions of the cells, in reading order.
    fn reading_order(&self) -> Vec<usize> {
        let mut order: Vec<usize> = (0..self.cells.values.len()).collect();
        if self.cells.frame.is_some() && !self.is_in_reading_order() {
            order.sort_by(|&a, &b| self.cells.values[a].plain_order(&self.cells.values[b]));
        }
        order
    }

    /// The positions of each two side-by-side cells.
    pub fn links(&self) -> Vec<[u32; 2]> {
        let mut links = Vec::with_capacity(2 * self.cells.values.len());
        for at in self.reading_order() {
            if let Value::Pair(row, column) = self.cells.values[at] {
                let after =
                    [self.position(row, column.wrapping_add(1)), self.position(row.wrapping_add(1), column)];
                links.extend(after.into_iter().flatten().map(|other| [at as u32, other as u32]));
            }
        }
        links
    }
}

fn cell(this: &mut Evaluator, value: &Value) -> Fallible<(i64, i64)> {
    match value {
        Value::Pair(row, column) => Ok((*row, *column)),
        _ if value.is_constant() => Err(this.expected("a cell, such as `(1, 2)`", value)),
        _ => Err(needs_constant("a place on a grid")),
    }
}

pub fn cells(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    if let [height, width] = arguments {
        let size = (this.integer(height, "a height")?.max(0), this.integer(width, "a width")?.max(0));
        within_limit(size.0.saturating_mul(size.1) as u64)?;
        let cells = match this.last_grid.take() {
            Some((known, cells)) if known == size => cells,
            _ => {
                let places = (0..size.0 * size.1).map(|at| Value::Pair(at / size.1 + 1, at % size.1 + 1));
                Keys::new(this.listing((size.0 * size.1) as u64, places)?.into_vec())
            }
        };
        let (_, cells) = this.last_grid.insert((size, cells));
        return Ok(Value::Array(cells.as_list().clone()));
    }
    let grid = Grid::of(this, &arguments[0])?;
    if grid.is_in_reading_order() {
        return Ok(Value::Array(grid.cells.as_list().clone()));
    }
    Ok(Value::list(grid.reading_order().into_iter().map(|at| grid.cells.values[at].clone())))
}

pub fn height(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Int(Grid::of(this, &arguments[0])?.cells.frame.map_or(0, |frame| frame.bottom)))
}

pub fn width(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    Ok(Value::Int(Grid::of(this, &arguments[0])?.cells.frame.map_or(0, |frame| frame.right)))
}

/// `rows` or `columns`: the values grouped by that half of their keys.
pub fn lines(this: &mut Evaluator, grid: &Value, half: usize) -> Fallible<Value> {
    let on_pairs = Grid::on_pairs(this, grid)?;
    if let Some(frame) = on_pairs.cells.rectangle() {
        let (values, width) = (on_pairs.values(), frame.right.abs_diff(frame.left) as usize + 1);
        let column =
            |at: usize| Value::list((0..values.len() / width).map(|row| values[row * width + at].clone()));
        return Ok(match half {
            0 => Value::list(values.chunks(width).map(|row| Value::list(row.iter().cloned()))),
            _ => Value::list((0..width).map(column)),
        });
    }
    let mut lines = IndexMap::<Value, Values, FxBuildHasher>::default();
    for at in on_pairs.reading_order() {
        this.keep_going()?;
        let Some(halves) = on_pairs.cells.values[at].as_pair() else {
            return Err(this.expected("a grid, or an array whose keys are pairs", grid));
        };
        lines.entry(halves[half].clone()).or_default().push(on_pairs.values()[at].clone());
    }
    if on_pairs.cells.frame.is_some() {
        lines.sort_by(|a, _, b, _| a.plain_order(b));
    }
    Ok(Value::list(lines.into_values().map(|line| Value::Array(Array::new(None, line)))))
}

/// `windows` if `overlapping`, or else `blocks`.
pub fn rectangles(this: &mut Evaluator, arguments: &[Value], overlapping: bool) -> Fallible<Value> {
    let grid = Grid::of(this, &arguments[0])?;
    let (height, width) = (this.integer(&arguments[1], "a height")?, this.integer(&arguments[2], "a width")?);
    if height < 1 || width < 1 {
        return Err(Fault::new(format!("a rectangle cannot be {height} x {width}")));
    }
    let Some(frame) = grid.cells.frame else { return Ok(Value::list([])) };
    // Where the rectangles start along one axis, and how many cells they cover there in all.
    let axis = |first: i64, last: i64, size: i64| {
        let (first, step) = (first.min(1), if overlapping { 1 } else { size });
        let last_start = if overlapping { last.saturating_sub(size - 1) } else { last };
        let count = Value::Range(first, last_start).range_length().div_ceil(step as u64);
        let covered = count.saturating_mul((size as u64).min(Value::Range(first, last).range_length()));
        (
            (first..=last_start)
                .step_by(step as usize)
                .map(move |start| start..=start.saturating_add(size - 1).min(last)),
            covered,
        )
    };
    let ((tops, rows), (lefts, columns)) =
        (axis(frame.top, frame.bottom, height), axis(frame.left, frame.right, width));
    if within_limit(rows.saturating_mul(columns))? == 0 {
        return Ok(Value::list([]));
    }
    let mut rectangles = Values::new();
    for rows in tops {
        this.keep_going()?;
        rectangles.extend(lefts.clone().map(|columns| {
            let mut values = Vec::with_capacity(rows.clone().count() * columns.clone().count());
            for row in rows.clone() {
                values.extend(
                    columns
                        .clone()
                        .filter_map(|column| Some(grid.values()[grid.position(row, column)?].clone())),
                );
            }
            Value::Array(Array::new(None, values.into()))
        }));
    }
    Ok(Value::Array(Array::new(None, rectangles)))
}

/// `surrounding` if `corners`, or else `neighbors`.
pub fn around(this: &mut Evaluator, arguments: &[Value], corners: bool) -> Fallible<Value> {
    const SIDES: &[(i64, i64)] = &[(-1, 0), (0, -1), (0, 1), (1, 0)];
    const ALL: &[(i64, i64)] = &[(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 1), (1, -1), (1, 0), (1, 1)];
    let (grid, (row, column)) = (Grid::of(this, &arguments[0])?, cell(this, &arguments[1])?);
    let steps = if corners { ALL } else { SIDES };
    let mut near = Vec::with_capacity(steps.len());
    for (down, right) in steps {
        let (row, column) = (row.wrapping_add(*down), column.wrapping_add(*right));
        if grid.position(row, column).is_some() {
            near.push(Value::Pair(row, column));
        }
    }
    Ok(Value::Array(Array::new(None, near.into())))
}

pub fn ray(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let (grid, start, step) =
        (Grid::of(this, &arguments[0])?, cell(this, &arguments[1])?, cell(this, &arguments[2])?);
    if step == (0, 0) {
        return Err(Fault::new("a ray with the step (0, 0) never ends"));
    }
    let next = |&(row, column): &(i64, i64)| {
        Some((row.checked_add(step.0)?, column.checked_add(step.1)?))
            .filter(|&(row, column)| grid.position(row, column).is_some())
    };
    let length = std::iter::successors(next(&start), next).count() as i64;
    let along = |from: i64, step: i64, at: i64| from.wrapping_add(step.wrapping_mul(at + 1));
    Ok(Value::list((0..length).map(|at| Value::Pair(along(start.0, step.0, at), along(start.1, step.1, at)))))
}

pub fn links(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let grid = Grid::of(this, &arguments[0])?;
    let cell = |at: u32| grid.cells.values[at as usize].clone();
    this.list(grid.links().into_iter().map(|[a, b]| Value::pair(cell(a), cell(b))))
}

#[inline]
pub fn ends(this: &mut Evaluator, link: &Value) -> Fallible<[Value; 2]> {
    link.as_pair().ok_or_else(|| this.expected("a link, which is a tuple of its two ends", link))
}

pub fn both_ways(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let links = this.array(&arguments[0])?;
    this.spend(2 * (links.values.len() as u64 + u64::from(links.size)))?;
    let mut moves = Vec::with_capacity(2 * links.values.len());
    for link in &links.values {
        this.keep_going()?;
        let [a, b] = ends(this, link)?;
        moves.extend([link.clone(), Value::pair(b, a)]);
    }
    Ok(Value::Array(Array::new(None, moves.into())))
}

pub fn sides(this: &mut Evaluator, arguments: &[Value]) -> Fallible<Value> {
    let (top, left) = cell(this, &arguments[0])?;
    let (bottom, right) = (fitting(top.checked_add(1))?, fitting(left.checked_add(1))?);
    let sides = [
        (top, left, top, right),
        (top, left, bottom, left),
        (top, right, bottom, right),
        (bottom, left, bottom, right),
    ];
    Ok(Value::list(sides.map(|(a, b, c, d)| Value::pair(Value::Pair(a, b), Value::Pair(c, d)))))
}
