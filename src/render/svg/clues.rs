//! Finds what a puzzle gives, as against what its solver fills in, and where on the board it belongs.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::eval::{Array, Evaluator, Outline, Value};
use crate::model::{Op, Term, Terms};
use crate::render::board::{Board, Point, Square, as_grid, cells, layers};
use crate::render::{Groups, boxes_among, label};

/// What the model and its data say before any search.
pub struct Facts {
    pub givens: Vec<(String, Value)>,
    /// The variables that a rule sets outright.
    pinned: FxHashMap<Term, i64>,
    /// The arguments of each `distinct` that is a rule by itself.
    distinct: Vec<Vec<Term>>,
}

#[derive(Clone, Default)]
pub struct Clue {
    /// In the middle of the square.
    pub label: Option<String>,
    /// Small, since the middle is for the answer.
    pub corner: Option<String>,
    pub is_block: bool,
    /// Whether it is in a group that must differ, and that nothing else on the board shows.
    pub is_tinted: bool,
    /// Whether the label that the `on` grid has here is accounted for.
    pub is_given: bool,
}

#[derive(Default)]
pub struct Clues {
    /// By square.
    pub squares: Vec<Clue>,
    pub regions: Option<Vec<usize>>,
    /// Rectangles that tile the board, and whose cells must differ.
    pub boxes: Option<Vec<usize>>,
    /// Labels around the board, by row and column. The first square is at (0, 0).
    pub outside: Vec<(Point, String)>,
    /// Which of the givens are drawn.
    pub placed: Vec<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Side {
    Left,
    Right,
    Top,
    Bottom,
}

/// The words in a list's name that say beside which side it stands, unless another list is there.
const SIDES: [(&[&str], Side); 4] = [
    (&["top", "up", "col", "cols", "column", "columns", "down"], Side::Top),
    (&["bottom", "down"], Side::Bottom),
    (&["left", "row", "rows", "across"], Side::Left),
    (&["right"], Side::Right),
];

impl Facts {
    pub fn of(evaluator: &Evaluator) -> Self {
        let terms: &Terms = &evaluator.model.terms;
        let givens = evaluator.givens().map(|(name, value)| (name.into(), value.clone())).collect();
        let mut facts = Self { givens, pinned: FxHashMap::default(), distinct: Vec::new() };
        for constraint in evaluator.model.constraints() {
            let is_conjunction = terms.op(constraint.term) == Op::And;
            for &rule in if is_conjunction {
                terms.arguments(constraint.term)
            } else {
                std::slice::from_ref(&constraint.term)
            } {
                match (terms.op(rule), terms.arguments(rule), terms.data(rule)) {
                    (Op::In, &[term], &[low, high]) if low == high => _ = facts.pinned.insert(term, low),
                    (Op::Distinct, group, _) => facts.distinct.push(group.to_vec()),
                    _ => {}
                }
            }
        }
        facts
    }
}

/// By square: the term that writes a label in it, and the label if a rule sets it outright.
type Entries = Vec<Option<(Term, Option<String>)>>;

fn entries(board: &Board, outline: &Outline, facts: &Facts) -> Entries {
    let mut entries = vec![None; board.squares.len()];
    for (point, value) in outline.value.as_ref().and_then(as_grid).into_iter().flat_map(cells) {
        let entry = match value {
            Value::Number(term) => (*term, facts.pinned.get(term).map(i64::to_string)),
            Value::Choice(term, options) => {
                (*term, facts.pinned.get(term).and_then(|&at| options.values.get(at as usize)).map(label))
            }
            _ => continue,
        };
        board.find(point).into_iter().for_each(|at| entries[at] = Some(entry.clone()));
    }
    entries
}

impl Clues {
    /// `backdrop` is the `on` grid with no variable set. Data that it leaves out is added where it fits.
    pub fn find(board: &Board, backdrop: Option<&Value>, outline: &Outline, facts: &Facts) -> Self {
        let entries = entries(board, outline, facts);
        let squares = vec![Clue::default(); entries.len()];
        let groups = groups(&entries, facts);
        let mut clues = Self {
            squares,
            boxes: boxes_among(&groups, board.squares.len(), board.width),
            ..Self::default()
        };
        let layers = backdrop.map(layers).unwrap_or_default();
        for layer in layers.iter().filter_map(|layer| board.with_only(as_grid(layer)?)) {
            clues.add_layer(layer, &entries);
        }
        let mut taken = Vec::new();
        for (index, (name, value)) in facts.givens.iter().enumerate() {
            let is_placed = match value {
                _ if layers.contains(value) => Some(()),
                Value::Array(list) if list.keys.is_none() => clues.add_margin(board, name, list, &mut taken),
                _ => as_grid(value).and_then(|grid| clues.add_grid(board, grid, &entries)),
            };
            clues.placed.extend(is_placed.map(|()| index));
        }
        clues.tint(board, &groups);
        // Without a grid of clues, they may be written in the rules, or come as a list.
        if clues.squares.iter().all(|clue| !clue.is_given) && clues.outside.is_empty() {
            for (clue, entry) in clues.squares.iter_mut().zip(entries) {
                clue.label = entry.and_then(|(_, pinned)| pinned);
            }
        }
        clues
    }

    /// Tints the groups that are as large as a row, and lie in no row, column, box or region.
    fn tint(&mut self, board: &Board, groups: &Groups) {
        let is_shown = |group: &[usize]| {
            let shares = |part: &dyn Fn(usize) -> usize| group.iter().all(|&at| part(at) == part(group[0]));
            let mut tilings = self.boxes.iter().chain(&self.regions);
            shares(&|at| at / board.width)
                || shares(&|at| at % board.width)
                || tilings.any(|tiles| shares(&|at| tiles[at]))
        };
        let extra = groups.iter().filter(|group| group.len() == board.width && !is_shown(group));
        let tinted: FxHashSet<usize> = extra.flatten().copied().collect();
        if tinted.len() < self.squares.len() {
            tinted.into_iter().for_each(|at| self.squares[at].is_tinted = true);
        }
    }

    /// For a board that is itself data: every label is a clue.
    pub fn of_data(board: &Board) -> Self {
        let clue = |square: &Square| Clue { label: square.label.clone(), ..Clue::default() };
        Self { squares: board.squares.iter().map(clue).collect(), ..Self::default() }
    }

    fn add_layer(&mut self, layer: Board, entries: &Entries) {
        let is_filler = |text: &str, at: usize| text == "." || (text == "0" && entries[at].is_some());
        let labels =
            layer.squares.iter().enumerate().filter_map(|(at, square)| Some((at, square.label.as_ref()?)));
        let labels: Vec<_> = labels.filter(|&(at, text)| !is_filler(text, at)).collect();
        let is_aside = |&(at, text): &(usize, &String)| {
            entries[at].as_ref().is_some_and(|(_, pinned)| pinned.as_ref() != Some(text))
        };
        let in_corners = labels.iter().any(is_aside);
        for (clue, square) in self.squares.iter_mut().zip(&layer.squares) {
            clue.is_block |= square.shaded;
            clue.is_given |= square.label.is_some();
        }
        for (at, text) in labels {
            match (text.as_str(), &mut self.squares[at]) {
                ("#" | "-", clue) => clue.is_block = true,
                (_, Clue { label: label @ None, .. }) if !in_corners => *label = Some(text.clone()),
                (_, Clue { corner: Some(corner), .. }) => corner.extend([" ", text]),
                (_, clue) => clue.corner = Some(text.clone()),
            }
        }
        self.regions = self.regions.take().or(layer.regions);
    }

    /// A grid of the board's size, or one with a ring of clues around it.
    fn add_grid(&mut self, board: &Board, grid: &Array, entries: &Entries) -> Option<()> {
        let frame = grid.keys.as_ref()?.frame?;
        let (height, width) = (board.height as i64, board.width as i64);
        if board.origin != (1, 1) || (frame.top, frame.left) != (1, 1) {
            return None;
        }
        if (frame.bottom, frame.right) == (height, width) {
            self.add_layer(board.with_only(grid)?, entries);
            return Some(());
        }
        ((frame.bottom, frame.right) == (height + 2, width + 2)).then(|| {
            for ((row, column), value) in cells(grid).filter(|(_, value)| **value != Value::Blank) {
                match board.find((row - 1, column - 1)) {
                    Some(at) => self.squares[at].label = Some(label(value)),
                    None => self.outside.push(((row - 2, column - 2), label(value))),
                }
            }
        })
    }

    /// A list with a clue, or a list of clues, for each row or each column.
    fn add_margin(&mut self, board: &Board, name: &str, list: &Array, taken: &mut Vec<Side>) -> Option<()> {
        let (height, width) = (board.height as i64, board.width as i64);
        let fits = |&(words, side): &(&[&str], Side)| {
            let length = if matches!(side, Side::Left | Side::Right) { height } else { width };
            let is_named = name.split('_').any(|word| words.contains(&word));
            is_named && list.values.len() as i64 == length && !taken.contains(&side)
        };
        let (_, side) = SIDES.into_iter().find(fits)?;
        taken.push(side);
        for (entry, line) in list.values.iter().zip(0..) {
            let run =
                if let Value::Array(run) = entry { &run.values[..] } else { std::slice::from_ref(entry) };
            for (value, at) in run.iter().zip(0..).filter(|(value, _)| **value != Value::Blank) {
                let place = match side {
                    Side::Left => (line, at - run.len() as i64),
                    Side::Right => (line, width + at),
                    Side::Top => (at - run.len() as i64, line),
                    Side::Bottom => (height + at, line),
                };
                self.outside.push((place, label(value)));
            }
        }
        Some(())
    }
}

fn groups(entries: &Entries, facts: &Facts) -> Groups {
    let square_of: FxHashMap<Term, usize> =
        entries.iter().enumerate().filter_map(|(at, entry)| Some((entry.as_ref()?.0, at))).collect();
    let groups = facts.distinct.iter().filter_map(|group| {
        let mut squares: Vec<usize> =
            group.iter().map(|term| square_of.get(term).copied()).collect::<Option<_>>()?;
        squares.sort_unstable();
        Some(squares)
    });
    groups.collect()
}
