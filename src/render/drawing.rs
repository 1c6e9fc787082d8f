//! Draws a board in characters.
//!
//! The picture is a lattice of spots, twice as fine as the board: squares lie at odd rows and
//! columns, and the sides and corners between them at even ones.

use unicode_width::UnicodeWidthStr;

use super::Mark;
use super::board::{Board, Square, Stroke, StrokeKind};

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;
/// By the set of directions in which a line leaves a spot.
const JOINTS: [char; 16] = [' ', '╵', '╷', '│', '╴', '┘', '┐', '┤', '╶', '└', '┌', '├', '─', '┴', '┬', '┼'];
const SHADE: char = '█';
const EMPTY: char = '·';

#[derive(Clone, Copy, Default)]
struct Spot {
    lines: u8,
    double_lines: u8,
    arrows: u8,
}

impl Spot {
    fn mark(self) -> Option<char> {
        Some(match (self.arrows, self.double_lines) {
            (0, 0) if self.lines == 0 => return None,
            (0, double) if double == self.lines && double == UP | DOWN => '║',
            (0, double) if double == self.lines && double == LEFT | RIGHT => '═',
            (0, _) => JOINTS[self.lines as usize],
            (UP, _) => '↑',
            (DOWN, _) => '↓',
            (LEFT, _) => '←',
            (RIGHT, _) => '→',
            (both, _) if both == UP | DOWN => '↕',
            _ => '↔',
        })
    }

    /// What fills the room on one side of the mark.
    fn filler(self, side: u8) -> char {
        match (self.lines & side, self.double_lines & side) {
            (0, _) => ' ',
            (_, 0) => '─',
            _ => '═',
        }
    }
}

struct Lattice {
    spots: Vec<Spot>,
    height: usize,
    width: usize,
}

impl Lattice {
    fn of(board: &Board) -> Self {
        let (height, width) = (2 * board.height + 1, 2 * board.width + 1);
        let mut lattice = Self { spots: vec![Spot::default(); height * width], height, width };
        if let Some(regions) = &board.regions {
            for (from, to) in board.borders(|square| regions[square]) {
                lattice.add((2 * from.0, 2 * from.1), (2 * to.0, 2 * to.1), StrokeKind::Lines(1));
            }
        }
        let offset = usize::from(!board.on_corners);
        let spot = |(row, column): (usize, usize)| (2 * row + offset, 2 * column + offset);
        for &Stroke { from, to, kind } in &board.strokes {
            lattice.add(spot(from), spot(to), kind);
        }
        lattice
    }

    fn at(&self, row: usize, column: usize) -> Spot {
        self.spots[row * self.width + column]
    }

    fn add(&mut self, from: (usize, usize), to: (usize, usize), kind: StrokeKind) {
        let (stride, onward, back) = if from.0 == to.0 { (1, RIGHT, LEFT) } else { (self.width, DOWN, UP) };
        let (from, to) = (from.0 * self.width + from.1, to.0 * self.width + to.1);
        let StrokeKind::Lines(count) = kind else {
            self.spots[from.midpoint(to)].arrows |= if from < to { onward } else { back };
            return;
        };
        for at in (from.min(to)..from.max(to)).step_by(stride) {
            for (spot, direction) in [(at, onward), (at + stride, back)] {
                self.spots[spot].lines |= direction;
                self.spots[spot].double_lines |= if count > 1 { direction } else { 0 };
            }
        }
    }

    /// Whether each border runs right across the board, so that the other gaps can be closed.
    fn is_ruled(&self) -> bool {
        let is_drawn = |row, column| self.at(row, column).lines != 0;
        let mut rows = (0..self.height).step_by(2);
        let mut columns = (0..self.width).step_by(2);
        rows.all(|row| (1..self.width).step_by(2).all(|column| is_drawn(row, column) == is_drawn(row, 1)))
            && columns.all(|column| {
                (1..self.height).step_by(2).all(|row| is_drawn(row, column) == is_drawn(1, column))
            })
    }
}

fn repeat(character: char, times: usize, out: &mut String) {
    (0..times).for_each(|_| out.push(character));
}

/// In columns of a terminal.
fn width_of(label: &str) -> usize {
    if label.bytes().all(|byte| byte.is_ascii_graphic()) { label.len() } else { label.width() }
}

pub fn end_line(out: &mut String) {
    out.truncate(out.trim_end_matches(' ').len());
    out.push('\n');
}

pub fn draw(board: &Board, out: &mut String) {
    let widest = board.squares.iter().filter_map(|square| square.label.as_deref().map(width_of)).max();
    if board.regions.is_some() || !board.strokes.is_empty() {
        draw_lattice(board, widest.unwrap_or(1).max(1), out);
    } else {
        draw_squares(board, widest, out);
    }
    if !board.moves.is_empty() {
        out.push_str(&board.moves_in_words());
        out.push('\n');
    }
}

fn has_marks(board: &Board) -> bool {
    board.squares.iter().any(|square| square.mark.is_some())
}

/// A board with no lines on it.
fn draw_squares(board: &Board, widest: Option<usize>, out: &mut String) {
    let has_shade = board.is_shading || board.squares.iter().any(|square| square.shaded);
    let padded = (has_shade && widest.is_some()) || has_marks(board);
    for row in board.squares.chunks(board.width) {
        for square in row {
            let filler = if square.shaded { SHADE } else { ' ' };
            let [left, right] = square.mark.map_or([filler; 2], Mark::brackets);
            repeat(left, usize::from(padded), out);
            write_square(square, widest.unwrap_or(1).max(1), filler, EMPTY, out);
            out.push(right);
        }
        end_line(out);
    }
}

/// Writes a square's label, or else `mark`, at the right of `width` columns.
fn write_square(square: &Square, width: usize, filler: char, mark: char, out: &mut String) {
    repeat(filler, width - square.label.as_deref().map_or(1, width_of), out);
    match &square.label {
        Some(label) => out.push_str(label),
        None if square.shaded => out.push(SHADE),
        None if square.exists => out.push(mark),
        None => out.push(' '),
    }
}

fn draw_lattice(board: &Board, widest: usize, out: &mut String) {
    let lattice = Lattice::of(board);
    let is_ruled = board.strokes.is_empty() && lattice.is_ruled();
    let margin = usize::from(board.regions.is_none() && !board.on_corners);
    let is_open = |row, column| is_ruled && lattice.at(row, column).lines == 0;
    let has_marks = has_marks(board);
    let rows = (margin..lattice.height - margin).filter(|&row| row % 2 == 1 || !is_open(row, 1));
    for row in rows {
        for column in margin..lattice.width - margin {
            let spot = lattice.at(row, column);
            if column % 2 == 0 {
                let is_post = board.on_corners && row % 2 == 0;
                if !is_open(1, column) {
                    out.push(spot.mark().unwrap_or(if is_post { EMPTY } else { ' ' }));
                }
                continue;
            }
            let square = (row % 2 == 1).then(|| &board.squares[row / 2 * board.width + column / 2]);
            let shade = square.is_some_and(|square| square.shaded).then_some(SHADE);
            let [left, right] = [LEFT, RIGHT].map(|side| shade.unwrap_or(spot.filler(side)));
            let [before, after] = square.and_then(|square| square.mark).map_or([left, right], Mark::brackets);
            if has_marks || (column > margin && !is_open(1, column - 1)) {
                out.push(before);
            }
            match (square, spot.mark()) {
                (Some(square), None) => {
                    write_square(square, widest, left, if board.on_corners { ' ' } else { EMPTY }, out);
                }
                (Some(square), _) if square.label.is_some() => write_square(square, widest, left, EMPTY, out),
                (_, mark) => {
                    repeat(left, widest - 1, out);
                    out.push(mark.unwrap_or(' '));
                }
            }
            out.push(after);
        }
        end_line(out);
    }
}
