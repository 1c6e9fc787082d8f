//! A board in characters with brackets around some squares, for explanations.

use super::board::{Board, Point, as_grid};
use super::drawing::draw;
use crate::eval::{Shown, Value};

/// Of two on one square, the later is drawn.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Mark {
    Part,
    Focus,
    Wrong,
}

#[derive(Clone, Copy)]
pub struct Marked {
    pub point: Point,
    /// It is then no square where links join corners.
    pub is_link_end: bool,
    pub mark: Mark,
}

impl Mark {
    pub(super) fn brackets(self) -> [char; 2] {
        match self {
            Self::Part => ['(', ')'],
            Self::Focus => ['[', ']'],
            Self::Wrong => ['!', '!'],
        }
    }
}

/// `None` for a value that depicts nothing on a board.
pub fn marked_board(shown: &Shown, marks: &[Marked]) -> Option<String> {
    let (mut board, mut out) = (Board::depicting(shown)?, String::new());
    // Patches of a partly filled grid mean nothing, so only the backdrop gives borders.
    if as_grid(&shown.value).is_some_and(|grid| grid.values.contains(&Value::Blank)) {
        let bare = Board::depicting(&Shown { value: Value::list([]), ..shown.clone() });
        board.regions =
            bare.filter(|bare| bare.squares.len() == board.squares.len()).and_then(|bare| bare.regions);
    }
    for &Marked { point, is_link_end, mark } in marks {
        if let Some(at) = board.find(point).filter(|_| !(is_link_end && board.on_corners)) {
            let square = &mut board.squares[at];
            // Brackets take the place of the shading beside a label.
            if mark > Mark::Part || !(square.shaded && square.label.is_some()) {
                square.mark = square.mark.max(Some(mark));
            }
        }
    }
    draw(&board, &mut out);
    Some(out)
}
