//! Draws a board: clues in bold black, and the answer in blue.

use indexmap::IndexSet;

use super::canvas::{Canvas, Layer, Position};
use super::clues::Clues;
use super::{Mark, Spot, glyphs};
use crate::render::board::{Board, Place, Point, Stroke, StrokeKind};

pub const SQUARE: i64 = 40;
/// Of the clues around a board, away from it.
const OUTSIDE_PITCH: i64 = 26;
/// Room for the lines that run along the edge.
const EDGE: i64 = 3;

pub struct Grid<'a> {
    pub board: &'a Board,
    pub clues: &'a Clues,
    /// Whether the clues are islands with bridges between them, and not squares.
    pub has_islands: bool,
    pub canvas: &'a mut Canvas,
}

pub fn corner((row, column): Place) -> Position {
    (column as i64 * SQUARE, row as i64 * SQUARE)
}

pub fn center(place: Place) -> Position {
    (corner(place).0 + SQUARE / 2, corner(place).1 + SQUARE / 2)
}

/// The middle of a row or column, which may lie outside the `length` that the board has.
fn middle(line: i64, length: usize) -> i64 {
    let inside = line.clamp(0, length as i64 - 1);
    inside * SQUARE + SQUARE / 2 + (line - inside) * OUTSIDE_PITCH + (line - inside).signum() * 9
}

impl Grid<'_> {
    pub fn draw(mut self, marks: &[(Spot, Mark)]) {
        self.draw_outside();
        self.draw_borders();
        self.draw_squares();
        let ways: IndexSet<_> = self.board.strokes.iter().map(|stroke| (stroke.from, stroke.to)).collect();
        self.board
            .strokes
            .iter()
            .for_each(|stroke| self.draw_stroke(stroke, ways.contains(&(stroke.to, stroke.from))));
        if self.board.strokes.is_empty() {
            let route: Vec<_> =
                self.board.route.iter().map(|&point| center(self.board.place(point))).collect();
            self.canvas.lines(Layer::Line, "leap", route.windows(2).map(|step| [step[0], step[1]]));
            route
                .iter()
                .for_each(|&stop| self.canvas.disc(Layer::Token, "light", stop, glyphs::TOKEN_RADIUS));
        }
        marks.iter().for_each(|(spot, mark)| _ = self.draw_mark(*spot, mark));
        if !self.board.moves.is_empty() {
            self.canvas.line_of_text("answer", 15, &self.board.moves_in_words());
        }
    }

    /// Begins the part, whose size these clues decide.
    fn draw_outside(&mut self) {
        let (board, outside) = (self.board, &self.clues.outside);
        let at = |(row, column): Point| (middle(column, board.width), middle(row, board.height));
        let (mut first, mut last) = ((0, 0), corner((board.height, board.width)));
        for (x, y) in outside.iter().map(|(point, _)| at(*point)) {
            let half = OUTSIDE_PITCH / 2;
            first = (first.0.min(x - half), first.1.min(y - half));
            last = (last.0.max(x + half), last.1.max(y + half));
        }
        let size = (last.0 - first.0 + 2 * EDGE, last.1 - first.1 + 2 * EDGE);
        self.canvas.begin(size, (EDGE - first.0, EDGE - first.1));
        for (point, text) in outside {
            self.canvas.text(
                "clue",
                at(*point),
                super::canvas::size_to_fit(text, 18, OUTSIDE_PITCH - 2),
                text,
            );
        }
    }

    /// The number and the place of each square.
    pub(super) fn places(&self) -> impl Iterator<Item = (usize, Place)> + use<> {
        let squares = self.board.squares.iter().enumerate().filter(|(_, square)| square.exists);
        squares
            .map(|(at, _)| (at, (at / self.board.width, at % self.board.width)))
            .collect::<Vec<_>>()
            .into_iter()
    }

    pub(super) fn fill(&mut self, layer: Layer, paint: &str, place: Place) {
        self.canvas.rectangle(layer, paint, corner(place), (SQUARE, SQUARE));
    }

    fn draw_squares(&mut self) {
        let (board, clues) = (self.board, &self.clues.squares);
        let are_stones = clues.iter().filter_map(|clue| clue.label.as_deref()).all(glyphs::is_stone);
        // Full shading would hide blocks, or borders that are the only clues.
        let has_pieces = clues.iter().any(|clue| clue.is_block)
            || (self.clues.regions.is_some() && clues.iter().all(|clue| clue.label.is_none()));
        let has_corners = clues.iter().any(|clue| clue.corner.is_some());
        let touched: IndexSet<Place> = board
            .strokes
            .iter()
            .filter(|_| !board.on_corners)
            .flat_map(|stroke| [stroke.from, stroke.to])
            .collect();
        for (at, place) in self.places() {
            let (square, clue, middle) = (&board.squares[at], &clues[at], center(place));
            let is_shaded = square.shaded && (square.is_answer || !(clue.is_block || clue.is_given));
            let is_block = clue.is_block || (square.shaded && !is_shaded);
            if is_block {
                self.fill(Layer::Fill, "block", place);
            } else if clue.is_tinted {
                self.fill(Layer::Fill, "checker", place);
            }
            if is_shaded && has_pieces && square.is_answer {
                self.canvas.disc(Layer::Shade, "shade", middle, glyphs::TOKEN_RADIUS - 2);
            } else if is_shaded {
                self.fill(Layer::Shade, "shade", place);
            }

            let is_answer = (square.is_answer && !board.is_shading) || !clue.is_given;
            let repeats_clue = |text: &&String| {
                Some(*text) == clue.label.as_ref() || (is_block && matches!(text.as_str(), "#" | "-"))
            };
            let answer = square.label.as_ref().filter(|text| is_answer && !repeats_clue(text));
            let ink = |class: &str| if is_shaded { format!("{class} light") } else { class.into() };
            let aside = clue.corner.as_ref().or(clue.label.as_ref().filter(|_| answer.is_some()));
            aside.into_iter().for_each(|text| glyphs::corner(self.canvas, &ink("clue"), middle, text));
            let (class, text) = match (answer, &clue.label) {
                (Some(text), _) => ("answer", text.clone()),
                (_, Some(text)) if are_stones => {
                    glyphs::stone(self.canvas, middle, text);
                    continue;
                }
                (_, Some(text)) if is_block && glyphs::split(self.canvas, middle, text).is_some() => continue,
                (_, Some(text)) => ("clue", glyphs::with_arrow(text)),
                _ => continue,
            };
            if self.has_islands || touched.contains(&place) {
                glyphs::token(self.canvas, class, middle, &text);
            } else if text == "*" || (board.strokes.is_empty() && board.route.len() > 1) {
                glyphs::in_disc(self.canvas, class, middle, &text);
            } else {
                // A little lower, where the corners hold clues.
                let drop = if has_corners { 3 } else { 0 };
                glyphs::label(self.canvas, &ink(class), (middle.0, middle.1 + drop), &text);
            }
        }
    }

    /// Where lines meet.
    fn joint(&self, place: Place) -> Position {
        if self.board.on_corners { corner(place) } else { center(place) }
    }

    fn draw_stroke(&mut self, &Stroke { from, to, kind }: &Stroke, comes_back: bool) {
        let [from, to] = [from, to].map(|place| self.joint(place));
        let step = ((to.0 - from.0).signum(), (to.1 - from.1).signum());
        let moved = |(x, y): Position, onward: i64, aside: i64| {
            (x + step.0 * onward - step.1 * aside, y + step.1 * onward + step.0 * aside)
        };
        let shifted = |aside: i64| [moved(from, 0, aside), moved(to, 0, aside)];
        match kind {
            StrokeKind::Lines(1) if !self.has_islands => self.canvas.lines(Layer::Line, "line", [shifted(0)]),
            StrokeKind::Lines(1) => self.canvas.lines(Layer::Line, "thin", [shifted(0)]),
            StrokeKind::Lines(_) => self.canvas.lines(Layer::Line, "thin", [shifted(-4), shifted(4)]),
            StrokeKind::Arrow => {
                // A walk that comes back keeps to the right, so that both ways can be seen.
                let aside = if comes_back { 5 } else { 0 };
                let tip = moved(from, SQUARE / 2 + 3, aside);
                let (start, end) = (moved(from, aside, aside), moved(to, -aside, aside));
                let shaft = [[from, start], [start, end], [end, to]];
                let head = [[moved(tip, -6, -4), tip], [tip, moved(tip, -6, 4)]];
                self.canvas.lines(Layer::Line, "thin", shaft.into_iter().chain(head));
            }
        }
    }

    /// `None` if the spot is not on this board.
    fn draw_mark(&mut self, spot: Spot, mark: &Mark) -> Option<()> {
        let board = self.board;
        match spot {
            Spot::Cell(point) => {
                let place = board.find(point).map(|_| board.place(point))?;
                let is_shaded = board.squares[board.existing(place)?].shaded;
                match mark {
                    Mark::Lit(class) if is_shaded => self.canvas.disc(Layer::Token, class, center(place), 9),
                    Mark::Lit(class) => self.fill(Layer::Mark, class, place),
                    Mark::Off if self.clues.squares[board.existing(place)?].label.is_none() => {
                        self.canvas.disc(Layer::Shade, "quiet", center(place), 2);
                    }
                    Mark::Candidates(left) => glyphs::candidates(self.canvas, center(place), left),
                    Mark::On | Mark::Off => {}
                }
            }
            Spot::Link(from, to) => {
                let joint = |point: Point| {
                    let before =
                        |at: i64, first: i64| if board.on_corners && at > first { at - 1 } else { at };
                    let square = (before(point.0, board.origin.0), before(point.1, board.origin.1));
                    board.find(square).map(|_| self.joint(board.place(point)))
                };
                let ends = [joint(from)?, joint(to)?];
                let is_straight = from.0 == to.0 || from.1 == to.1;
                let (x, y) = (ends[0].0.midpoint(ends[1].0), ends[0].1.midpoint(ends[1].1));
                match mark {
                    Mark::Lit(class) => self.canvas.lines(Layer::Mark, class, [ends]),
                    Mark::On => {
                        self.canvas.lines(Layer::Line, if is_straight { "line" } else { "thin" }, [ends])
                    }
                    Mark::Off if is_straight => self.canvas.cross((x, y), 3),
                    Mark::Off | Mark::Candidates(_) => {}
                }
            }
        }
        Some(())
    }
}
