//! A board in characters with brackets around some squares, for explanations.

use super::board::{Board, Point};
use super::drawing::draw;
use crate::eval::Shown;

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
    for &Marked { point, is_link_end, mark } in marks {
        if let Some(at) = board.find(point).filter(|_| !(is_link_end && board.on_corners)) {
            board.squares[at].mark = board.squares[at].mark.max(Some(mark));
        }
    }
    draw(&board, &mut out);
    Some(out)
}
