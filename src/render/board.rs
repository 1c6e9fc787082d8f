//! What a shown value depicts on a board, whatever it is then drawn with.

use super::paths::Path;
use super::{label, regions};
use crate::eval::{Array, Shown, Value};

/// A row and a column, as the model counts them.
pub type Point = (i64, i64);
/// A row and a column of a board, counted from 0.
pub type Place = (usize, usize);

/// Anything larger is listed, not drawn.
pub const MOST_SQUARES: i64 = 4_000_000;

pub struct Board {
    /// The point of the top left square.
    pub origin: Point,
    pub height: usize,
    pub width: usize,
    /// In reading order.
    pub squares: Vec<Square>,
    /// Whether the squares answer yes or no, by being shaded or not.
    pub is_shading: bool,
    /// Each square's region, if there are borders to draw.
    pub regions: Option<Vec<usize>>,
    pub strokes: Vec<Stroke>,
    /// Whether strokes join the squares' corners, and not their centers.
    pub on_corners: bool,
    /// The steps of a walk that visits a square twice, whose order the strokes cannot show.
    pub moves: Vec<Point>,
    /// The squares of a walk or a tour, in order.
    pub route: Vec<Point>,
}

#[derive(Clone, Default)]
pub struct Square {
    /// False for a hole.
    pub exists: bool,
    pub shaded: bool,
    pub label: Option<String>,
    /// Whether the shown value has set the square, and not only the backdrop.
    pub is_answer: bool,
    pub mark: Option<super::Mark>,
}

/// A straight line along a row or a column, between two places.
pub struct Stroke {
    pub from: Place,
    pub to: Place,
    pub kind: StrokeKind,
}

#[derive(Clone, Copy, PartialEq)]
pub enum StrokeKind {
    /// So many lines side by side.
    Lines(i64),
    Arrow,
}

/// The smallest rectangle that holds (1, 1) and some points, as its first and last point.
#[derive(Clone, Copy)]
pub struct Bounds(pub Point, pub Point);

impl Bounds {
    pub fn around(points: impl IntoIterator<Item = Point>) -> Self {
        points.into_iter().fold(Self((1, 1), (1, 1)), |Self(first, last), (row, column)| {
            Self((first.0.min(row), first.1.min(column)), (last.0.max(row), last.1.max(column)))
        })
    }

    fn size(self) -> Point {
        let side = |first: i64, last: i64| last.saturating_sub(first).saturating_add(1);
        (side(self.0.0, self.1.0), side(self.0.1, self.1.1))
    }

    /// Whether so many points fill enough of it to be taken for a board.
    pub fn suits(self, points: usize) -> bool {
        self.area() <= 16 * points as i64 + 100
    }

    pub fn area(self) -> i64 {
        self.size().0.saturating_mul(self.size().1)
    }
}

pub fn as_grid(value: &Value) -> Option<&Array> {
    match value {
        Value::Array(array) if array.keys.as_ref()?.frame.is_some() => Some(array),
        _ => None,
    }
}

pub fn cells(grid: &Array) -> impl Iterator<Item = (Point, &Value)> {
    grid.keys.iter().flat_map(|keys| keys.values.iter().filter_map(Value::as_cell)).zip(&grid.values)
}

/// The grids behind a value: one, a tuple of them, or a list of cells that stands for a bare board.
pub fn layers(backdrop: &Value) -> Vec<Value> {
    match backdrop {
        _ if as_grid(backdrop).is_some() => vec![backdrop.clone()],
        Value::Tuple(parts) => parts.values.iter().flat_map(layers).collect(),
        Value::Array(list) if list.as_keys().frame.is_some() => {
            let blanks = list.as_keys().values.iter().map(|_| Value::Blank).collect();
            vec![Value::Array(Array::new(Some(list.as_keys().clone()), blanks))]
        }
        _ => Vec::new(),
    }
}

impl Board {
    /// `None` for a value that depicts nothing on a board.
    pub fn depicting(shown: &Shown) -> Option<Self> {
        let layers = shown.backdrop.as_ref().map(layers).unwrap_or_default();
        let layers: Vec<&Array> = layers.iter().filter_map(as_grid).collect();
        let behind = || layers.iter().flat_map(|layer| cells(layer)).map(|(point, _)| point);
        if let Some(grid) = as_grid(&shown.value) {
            let bounds = Bounds::around(cells(grid).map(|(point, _)| point).chain(behind()));
            // A few entries under pairs of numbers are a table, not a board.
            if layers.is_empty() && !bounds.suits(grid.values.len()) {
                return None;
            }
            let mut board = Self::new(bounds)?;
            board.set_grid(grid, &layers);
            return Some(board);
        }

        let path = Path::depicted(shown, !layers.is_empty())?;
        let reached = Bounds::around(path.points().chain(shown.link_reach));
        let backdrop = Bounds::around(behind());
        let on_corners = !layers.is_empty() && path.runs_on_corners(backdrop, reached, shown.link_reach);
        let bounds = Bounds::around([backdrop.0, backdrop.1, reached.0, reached.1]);
        let mut board = Self::new(if on_corners { backdrop } else { bounds })?;
        board.on_corners = on_corners;
        if layers.is_empty() {
            board.squares.iter_mut().for_each(|square| square.exists = true);
        }
        board.set_backdrop(&layers, !on_corners && !matches!(path, Path::Walk(_)));
        path.lay_on(&mut board, !layers.is_empty());
        Some(board)
    }

    fn new(bounds: Bounds) -> Option<Self> {
        let (height, width) = bounds.size();
        (bounds.area() <= MOST_SQUARES).then(|| Self {
            origin: bounds.0,
            height: height as usize,
            width: width as usize,
            squares: vec![Square::default(); bounds.area() as usize],
            is_shading: false,
            regions: None,
            strokes: Vec::new(),
            on_corners: false,
            moves: Vec::new(),
            route: Vec::new(),
        })
    }

    /// A board of the same size with only this backdrop, if all its cells are on this one.
    pub fn with_only(&self, layer: &Array) -> Option<Self> {
        let last = (self.origin.0 + self.height as i64 - 1, self.origin.1 + self.width as i64 - 1);
        let mut board = Self::new(Bounds(self.origin, last))?;
        cells(layer).all(|(point, _)| self.find(point).is_some()).then(|| {
            board.set_backdrop(&[layer], !self.on_corners);
            board
        })
    }

    /// The number of the square at a point, unless that is off the board.
    pub fn find(&self, (row, column): Point) -> Option<usize> {
        let within = |at: i64, first: i64, length: usize| at >= first && at.abs_diff(first) < length as u64;
        (within(row, self.origin.0, self.height) && within(column, self.origin.1, self.width))
            .then(|| self.index((row, column)))
    }

    /// The number of the square at a place, unless there is a hole or no board.
    pub fn existing(&self, (row, column): Place) -> Option<usize> {
        let index = (row < self.height && column < self.width).then(|| row * self.width + column)?;
        self.squares[index].exists.then_some(index)
    }

    /// The sides that part squares of different regions or end the board, each as its two corners.
    pub fn borders(&self, region: impl Fn(usize) -> usize) -> Vec<(Place, Place)> {
        let region = |row: usize, column: usize| self.existing((row, column)).map(&region);
        let mut borders = Vec::new();
        for row in 0..=self.height {
            for column in 0..=self.width {
                if region(row, column) != region(row.wrapping_sub(1), column) {
                    borders.push(((row, column), (row, column + 1)));
                }
                if region(row, column) != region(row, column.wrapping_sub(1)) {
                    borders.push(((row, column), (row + 1, column)));
                }
            }
        }
        borders
    }

    pub fn place(&self, (row, column): Point) -> Place {
        ((row - self.origin.0) as usize, (column - self.origin.1) as usize)
    }

    fn index(&self, point: Point) -> usize {
        let (row, column) = self.place(point);
        row * self.width + column
    }

    pub fn square(&mut self, point: Point) -> &mut Square {
        let index = self.index(point);
        self.squares[index].exists = true;
        &mut self.squares[index]
    }

    /// `moves: →↓↑→`.
    pub fn moves_in_words(&self) -> String {
        let arrows = self.moves.iter().map(|step| match step {
            (-1, _) => '↑',
            (1, _) => '↓',
            (_, -1) => '←',
            _ => '→',
        });
        "moves: ".chars().chain(arrows).collect()
    }

    /// A grid's value for each square, and `None` at its holes.
    fn spread<'v>(&self, grid: &'v Array) -> Vec<Option<&'v Value>> {
        let mut values = vec![None; self.squares.len()];
        cells(grid).for_each(|(point, value)| values[self.index(point)] = Some(value));
        values
    }

    /// A layer that names regions becomes borders, and any other becomes clues.
    fn set_backdrop(&mut self, layers: &[&Array], may_have_regions: bool) {
        for layer in layers {
            let wants_regions = may_have_regions && self.regions.is_none();
            let named = wants_regions.then(|| regions::named(&self.spread(layer), self.width)).flatten();
            for (point, value) in cells(layer) {
                let square = self.square(point);
                match value {
                    Value::Blank | Value::Bool(false) => {}
                    Value::Bool(true) => square.shaded = true,
                    _ if named.is_some() => {}
                    _ => _ = square.label.get_or_insert_with(|| label(value)),
                }
            }
            self.regions = self.regions.take().or(named);
        }
    }

    fn set_grid(&mut self, grid: &Array, layers: &[&Array]) {
        self.set_backdrop(layers, true);
        self.is_shading = grid.values.iter().all(|value| matches!(value, Value::Bool(_) | Value::Blank));
        for (point, value) in cells(grid) {
            let is_shading = self.is_shading;
            let square = self.square(point);
            match value {
                Value::Bool(truth) if is_shading => (square.shaded, square.is_answer) = (*truth, true),
                Value::Blank => {}
                // Zero is the usual filler for a cell that holds a clue and takes no answer.
                Value::Int(0) if let Some(clue) = &square.label => square.shaded |= clue != "0",
                _ => (square.label, square.is_answer) = (Some(label(value)), true),
            }
        }
        if self.regions.is_none() && !self.is_shading {
            self.regions = regions::evident(&self.spread(grid), self.width);
        }
    }
}
