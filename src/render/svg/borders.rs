//! The lines between the squares of a board, and the colors of its regions.

use indexmap::IndexSet;

use super::canvas::{Layer, Position};
use super::grid::{Grid, SQUARE, center, corner};

const CAGE_INSET: i64 = 3;
const TINTS: [&str; 12] = [
    "#fbd9d3", "#d6e6fa", "#d9efd2", "#fdf0bf", "#e6dcf5", "#fde0c2", "#cfeeec", "#f9d9ea", "#e8eec2",
    "#dfdcd3", "#c9d0f2", "#c2e4cf",
];

impl Grid<'_> {
    fn draw_sides(&mut self, layer: Layer, class: &str, region: impl Fn(usize) -> usize) {
        let mut sides = self.board.borders(region);
        // In this order, each side goes on from the one before.
        sides.sort_by_key(
            |&(from, to)| if from.0 == to.0 { (0, from.0, from.1) } else { (1, from.1, from.0) },
        );
        sides.dedup_by(|next, side| {
            let goes_on = side.1 == next.0 && (side.0.0 == next.1.0 || side.0.1 == next.1.1);
            goes_on.then(|| side.1 = next.1).is_some()
        });
        self.canvas.lines(layer, class, sides.into_iter().map(|(from, to)| [corner(from), corner(to)]));
    }

    pub(super) fn draw_borders(&mut self) {
        let (board, clues) = (self.board, self.clues);
        if board.on_corners {
            let posts = board.borders(|square| square).into_iter().flat_map(|(from, to)| [from, to]);
            for post in posts.collect::<IndexSet<_>>() {
                self.canvas.disc(Layer::Border, "clue", corner(post), 2);
            }
            return;
        }
        if self.has_islands {
            let (bottom, right) = (board.height - 1, board.width - 1);
            let rows = (0..=bottom).map(|row| [center((row, 0)), center((row, right))]);
            let columns = (0..=right).map(|column| [center((0, column)), center((bottom, column))]);
            return self.canvas.lines(Layer::Grid, "lattice", rows.chain(columns));
        }
        self.draw_sides(Layer::Grid, "grid", |square| square);
        let thick = clues.boxes.as_ref().or(clues.regions.as_ref()).or(board.regions.as_ref());
        self.draw_sides(Layer::Border, "border", |square| thick.map_or(0, |regions| regions[square]));
        match (&clues.boxes, &clues.regions, &board.regions) {
            (Some(_), Some(cages), _) => self.draw_cages(cages),
            (None, None, Some(pieces)) => self.tint(pieces),
            _ => {}
        }
    }

    /// Dashed outlines just inside each region.
    fn draw_cages(&mut self, cages: &[usize]) {
        let (board, mut lines) = (self.board, Vec::new());
        for (at, place) in self.places() {
            let is_in_cage = |(across, down): Position| {
                let beside = (
                    place.0.wrapping_add_signed(down as isize),
                    place.1.wrapping_add_signed(across as isize),
                );
                board.existing(beside).is_some_and(|other| cages[other] == cages[at])
            };
            for out in [(0, -1), (0, 1), (-1, 0), (1, 0)].into_iter().filter(|&out| !is_in_cage(out)) {
                let (x, y) = center(place);
                lines.push([(out.1, out.0), (-out.1, -out.0)].map(|along: Position| {
                    let reach = match (is_in_cage(along), is_in_cage((along.0 + out.0, along.1 + out.1))) {
                        (false, _) => SQUARE / 2 - CAGE_INSET,
                        (true, false) => SQUARE / 2,
                        (true, true) => SQUARE / 2 + CAGE_INSET,
                    };
                    let side = SQUARE / 2 - CAGE_INSET;
                    (x + out.0 * side + along.0 * reach, y + out.1 * side + along.1 * reach)
                }));
            }
        }
        self.canvas.lines(Layer::Border, "cage", lines);
    }

    /// Gives each label a color, if each region has one label throughout.
    fn tint(&mut self, pieces: &[usize]) {
        let squares = || self.places().filter(|&(at, _)| !self.clues.squares[at].is_block);
        let label = |at: usize| &self.board.squares[at].label;
        let labels: IndexSet<_> = squares().map(|(at, _)| label(at)).collect();
        let regions: IndexSet<_> = squares().map(|(at, _)| pieces[at]).collect();
        let pairs: IndexSet<_> = squares().map(|(at, _)| (pieces[at], label(at))).collect();
        let tints = squares().filter_map(|(at, place)| Some((place, labels.get_index_of(label(at))?)));
        for (place, tint) in tints.filter(|_| pairs.len() == regions.len()).collect::<Vec<_>>() {
            self.fill(Layer::Fill, TINTS[tint % TINTS.len()], place);
        }
    }
}
