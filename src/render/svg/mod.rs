//! Pictures of puzzles, of solutions, and of the states between, in SVG.
//!
//! `clues` finds what is given, `grid` and `borders` draw a board, and `tables` draws everything else.

mod borders;
mod canvas;
mod clues;
mod glyphs;
mod grid;
mod sheet;
mod tables;

use super::board::{Board, Point, as_grid};
use crate::eval::{Evaluator, Keys, Outline, Partial, Shown, Value};
use crate::model::Terms;
use crate::{Search, Solution};
pub use canvas::{Canvas, Layer, escaped, visible};
use clues::{Clues, Facts};
use grid::Grid;
pub use sheet::{Picture, Sheet};
pub use tables::{Choice, Choices};

pub const STYLE: &str = include_str!("picture.css");
/// A longer permutation is only listed.
const MOST_RANKS: usize = 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Spot {
    Cell(Point),
    Link(Point, Point),
}

#[derive(Clone, Debug)]
pub enum Mark {
    /// A color behind it, by its class: `involved`, `blamed` or `decided`.
    Lit(&'static str),
    /// A link that is taken.
    On,
    /// A cell or a link that is known to stay empty.
    Off,
    /// Each value that a cell could have had, or `None` if it is ruled out.
    Candidates(Vec<Option<String>>),
}

/// Draws one puzzle any number of times.
pub struct Painter<'p> {
    facts: Facts,
    outlines: Vec<Outline>,
    /// Each `show` with no variable set.
    blanks: Vec<Shown<'p>>,
}

impl<'p> Painter<'p> {
    /// For the puzzle that the evaluator has built.
    pub fn new(evaluator: &mut Evaluator<'p>) -> Self {
        let blanks = evaluator.sketched(&mut Partial::new(&evaluator.model.terms));
        Self { facts: Facts::of(evaluator), outlines: evaluator.outlines().collect(), blanks }
    }

    /// The clues alone. Data that has no place on a board is listed.
    fn puzzle(&self) -> Canvas {
        let mut canvas = Canvas::default();
        let placed = self.sketch(&mut canvas, self.blanks.clone(), &[]).unwrap_or_default();
        for (_, (name, value)) in self.facts.givens.iter().enumerate().filter(|(at, _)| !placed.contains(at))
        {
            let shown = Shown { name, value: value.clone(), backdrop: None, link_reach: None };
            match as_grid(value).and_then(|_| Board::depicting(&shown)) {
                Some(board) => {
                    tables::title(&mut canvas, name);
                    let clues = Clues::of_data(&board);
                    Grid { board: &board, clues: &clues, has_islands: false, canvas: &mut canvas }.draw(&[]);
                }
                None => tables::draw(&mut canvas, name, value, "clue", true),
            }
        }
        canvas
    }

    /// The boards of an unfinished answer. Gives the givens that they show, or `None` if there is no board.
    pub fn sketch(
        &self,
        canvas: &mut Canvas,
        sketches: Vec<Shown>,
        marks: &[(Spot, Mark)],
    ) -> Option<Vec<usize>> {
        let mut placed: Option<Vec<usize>> = None;
        for (index, mut shown) in sketches.into_iter().enumerate() {
            // What a `show` gives for open variables is only its filler.
            if let (None, Some(grid), Some(blank)) =
                (&self.outlines[index].value, as_grid(&shown.value), as_grid(&self.blanks[index].value))
            {
                let news = |(key, value): (Value, &Value)| {
                    if blank.get(&key) == Some(value) { Value::Blank } else { value.clone() }
                };
                shown.value = Value::like(grid, grid.entries().map(news).collect());
            }
            // Links with no `on` would otherwise have a board that grows with them.
            if let (None, Some((height, width))) =
                (&shown.backdrop, shown.link_reach.filter(|_| as_grid(&shown.value).is_none()))
            {
                let is_small = height.saturating_mul(width) <= super::board::MOST_SQUARES;
                shown.backdrop = is_small.then(|| Value::list(Keys::grid(height, width).values.clone()));
            }
            if let Some(mut board) = Board::depicting(&shown) {
                board.regions = None;
                placed.get_or_insert_default().extend(self.board(canvas, index, &board, marks));
            }
        }
        placed
    }

    /// A solution over its clues.
    pub fn answer(&self, shown: &[Shown], terms: &Terms) -> Canvas {
        let mut canvas = Canvas::default();
        for (index, one) in shown.iter().enumerate().take(self.outlines.len()) {
            if let Some(board) = Board::depicting(one) {
                self.board(&mut canvas, index, &board, &[]);
            } else if let Some(choices) = permutation(&one.value, &self.outlines[index], terms) {
                self.title(&mut canvas, index);
                choices.draw(&mut canvas);
            } else {
                tables::draw(&mut canvas, one.name, &one.value, "answer", shown.len() > 1);
            }
        }
        canvas
    }

    fn title(&self, canvas: &mut Canvas, index: usize) {
        if self.blanks.len() > 1 {
            tables::title(canvas, self.blanks[index].name);
        }
    }

    /// Draws the board of a `show`, and gives the givens that are on it.
    fn board(&self, canvas: &mut Canvas, index: usize, board: &Board, marks: &[(Spot, Mark)]) -> Vec<usize> {
        let outline = &self.outlines[index];
        let clues = Clues::find(board, self.blanks[index].backdrop.as_ref(), outline, &self.facts);
        let has_islands = outline.counts_links && outline.value.as_ref().and_then(as_grid).is_none();
        self.title(canvas, index);
        Grid { board, clues: &clues, has_islands: has_islands && !board.on_corners, canvas }.draw(marks);
        clues.placed
    }
}

/// `n` variables in `1..n` that all differ, which puts one piece in each row and column of a board.
fn permutation(value: &Value, outline: &Outline, terms: &Terms) -> Option<Choices> {
    let (Value::Array(list), Some(Value::Array(variables))) = (value, &outline.value) else { return None };
    let ranks = 1..=list.values.len() as i64;
    let has_all_ranks = |variable: &Value| matches!(variable, Value::Number(term) if terms.bounds(*term) == (1, *ranks.end()));
    let is_permutation = list.keys.is_none()
        && (2..=MOST_RANKS).contains(&list.values.len())
        && variables.values.iter().all(has_all_ranks)
        && list.as_keys().repeated.is_none();
    let row = |(value, rank): (&Value, i64)| {
        let choice = |column| if *value == Value::Int(column) { Choice::Taken } else { Choice::Open };
        (rank.to_string(), None, ranks.clone().map(choice).collect())
    };
    is_permutation.then(|| Choices {
        values: ranks.clone().map(|rank| rank.to_string()).collect(),
        rows: list.values.iter().zip(1..).map(row).collect(),
    })
}

impl<'p> Search<'_, 'p> {
    /// A picture of a solution of this puzzle, with the clues set apart from the answer.
    pub fn picture(&mut self, solution: &Solution<'p>) -> Picture {
        let canvas =
            self.painter().map(|painter| painter.answer(&solution.shown, &self.solver.evaluator.model.terms));
        canvas.map(Picture::of).unwrap_or_default()
    }

    /// A picture of this puzzle as it would be set: its clues, and room for the answer.
    pub fn puzzle_picture(&mut self) -> Picture {
        self.painter().map(|painter| Picture::of(painter.puzzle())).unwrap_or_default()
    }

    /// `None` if a stop came before the puzzle was built.
    fn painter(&mut self) -> Option<Painter<'p>> {
        self.solver.problem.is_some().then(|| Painter::new(&mut self.solver.evaluator))
    }
}
