//! Values that run across a board: links, bridges, walks, and sets of cells.

use rustc_hash::FxHashSet;

use super::board::{Board, Bounds, Point, Stroke, StrokeKind};
use super::label;
use crate::eval::{Array, Shown, Value};

pub enum Path {
    /// So many lines between two points of one row or column.
    Links(Vec<(Point, Point, i64)>),
    /// Each step is to the next square.
    Walk(Vec<Point>),
    /// Some step leaps.
    Tour(Vec<Point>),
    /// Labels to write on squares.
    Labels(Vec<(Point, String)>),
    Set(Vec<Point>),
}

fn distance(a: Point, b: Point) -> u64 {
    a.0.abs_diff(b.0).saturating_add(a.1.abs_diff(b.1))
}

/// `(a, b)`, `(a, b, lines)` or `((a, b), lines)`.
fn link(value: &Value) -> Option<(Point, Point, i64)> {
    let Value::Tuple(parts) = value else { return None };
    match &parts.values[..] {
        [Value::Tuple(_), lines] => {
            link(&parts.values[0]).zip(lines.as_int()).map(|((a, b, _), n)| (a, b, n))
        }
        [a, b] => Some((a.as_cell()?, b.as_cell()?, 1)),
        [a, b, lines] => Some((a.as_cell()?, b.as_cell()?, lines.as_int()?)),
        _ => None,
    }
}

fn links(array: &Array) -> Option<Vec<(Point, Point, i64)>> {
    let keyed =
        |(key, lines): (Value, &Value)| link(&key).zip(lines.as_int()).map(|((a, b, _), n)| (a, b, n));
    let mut links: Vec<_> = match array.keys {
        None => array.values.iter().map(link).collect::<Option<_>>()?,
        Some(_) => array.entries().map(keyed).collect::<Option<_>>()?,
    };
    links.retain(|&(.., lines)| lines != 0);
    let drawable =
        |&(a, b, lines): &(Point, Point, i64)| (a.0 == b.0) != (a.1 == b.1) && (1..=2).contains(&lines);
    links.iter().all(drawable).then_some(links)
}

impl Path {
    /// Without a backdrop, pairs of numbers are taken for points only where they act like them.
    pub fn depicted(shown: &Shown, has_backdrop: bool) -> Option<Self> {
        let Value::Array(array) = &shown.value else { return None };
        let path = match links(array) {
            Some(links) => Self::Links(links),
            None => {
                let points: Vec<Point> = array.values.iter().map(Value::as_cell).collect::<Option<_>>()?;
                if array.keys.is_some() {
                    let names = array.entries().map(|(key, _)| label(&key));
                    return has_backdrop.then(|| Self::Labels(points.into_iter().zip(names).collect()));
                }
                Self::through(points, has_backdrop, shown.link_reach.is_some())?
            }
        };
        let count = path.points().count();
        let is_compact = count > 0 && Bounds::around(path.points()).suits(count);
        (has_backdrop || is_compact).then_some(path)
    }

    fn through(points: Vec<Point>, has_backdrop: bool, is_from_links: bool) -> Option<Self> {
        let steps = || points.iter().zip(&points[1..]).map(|(&a, &b)| (a, b));
        let closing = (*points.last()?, points[0]);
        let longest = steps().map(|(a, b)| distance(a, b)).max().unwrap_or(0);
        if steps().all(|(a, b)| distance(a, b) == 1) && (has_backdrop || points.len() > 2) {
            // A list of points that comes from links is a loop's `tour`, which ends where it began.
            if is_from_links && points.len() > 2 && distance(closing.0, closing.1) == 1 {
                return Some(Self::Links(steps().chain([closing]).map(|(a, b)| (a, b, 1)).collect()));
            }
            return Some(Self::Walk(points));
        }
        if points.is_sorted_by(|a, b| a < b) {
            return has_backdrop.then_some(Self::Set(points));
        }
        let fills_its_board =
            points.len() > 3 && Bounds::around(points.clone()).area() <= 2 * points.len() as i64;
        (has_backdrop || (longest <= 3 && fills_its_board)).then_some(Self::Tour(points))
    }

    pub fn points(&self) -> Box<dyn Iterator<Item = Point> + '_> {
        match self {
            Self::Links(links) => Box::new(links.iter().flat_map(|&(a, b, _)| [a, b])),
            Self::Walk(points) | Self::Tour(points) | Self::Set(points) => Box::new(points.iter().copied()),
            Self::Labels(labels) => Box::new(labels.iter().map(|&(point, _)| point)),
        }
    }

    /// Corners have one row and one column more than cells do.
    pub fn runs_on_corners(&self, backdrop: Bounds, reached: Bounds, link_reach: Option<Point>) -> bool {
        let Bounds(first, (bottom, right)) = backdrop;
        let beyond = (reached.1.0.saturating_sub(bottom), reached.1.1.saturating_sub(right));
        let fits = reached.0.0 >= first.0 && reached.0.1 >= first.1 && beyond.0.max(beyond.1) == 1;
        matches!(self, Self::Links(_) | Self::Walk(_)) && fits && (link_reach.is_none() || beyond == (1, 1))
    }

    pub fn lay_on(self, board: &mut Board, has_backdrop: bool) {
        let stroke = |board: &mut Board, from, to, kind| {
            board.strokes.push(Stroke { from: board.place(from), to: board.place(to), kind });
        };
        match self {
            Self::Links(links) => {
                links.into_iter().for_each(|(a, b, lines)| stroke(board, a, b, StrokeKind::Lines(lines)));
            }
            Self::Walk(points) => {
                points.windows(2).for_each(|step| stroke(board, step[0], step[1], StrokeKind::Arrow));
                if points.iter().collect::<FxHashSet<_>>().len() < points.len() {
                    let step = |step: &[Point]| (step[1].0 - step[0].0, step[1].1 - step[0].1);
                    board.moves = points.windows(2).map(step).collect();
                }
                if !has_backdrop {
                    number_squares(board, &points);
                }
                board.route = points;
            }
            Self::Tour(points) => {
                number_squares(board, &points);
                board.route = points;
            }
            Self::Labels(labels) => write_labels(board, labels),
            Self::Set(points) => {
                board.is_shading = true;
                for point in points {
                    let square = board.square(point);
                    (square.shaded, square.is_answer) = (true, true);
                }
            }
        }
    }
}

fn number_squares(board: &mut Board, points: &[Point]) {
    write_labels(board, points.iter().zip(1..).map(|(&point, step)| (point, format!("{step}"))));
}

/// Labels replace a square's clue, and several on one square are all kept.
fn write_labels(board: &mut Board, labels: impl IntoIterator<Item = (Point, String)>) {
    let mut written = FxHashSet::default();
    for (point, text) in labels {
        board.square(point).is_answer = true;
        match (&mut board.square(point).label, written.insert(point)) {
            (Some(earlier), false) => earlier.extend([",", &text]),
            (label, _) => *label = Some(text),
        }
    }
}
