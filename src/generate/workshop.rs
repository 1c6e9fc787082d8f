//! Makes one puzzle: a solution whose clues pin it down, less each clue that can go.

use fastrand::Rng;
use rustc_hash::FxHashSet;

use super::board::Board;
use super::catalog::Catalog;
use super::givens::Givens;
use super::judge::{Judge, Verdict};
use super::sample::Sample;
use super::sampler::Sampler;
use super::thinner::Thinner;
use super::{Difficulty, Puzzle, Recipe, Symmetry, notation};
use crate::Stop;
use crate::data::Constant;
use crate::error::{Fallible, Fault};
use crate::eval::Value;

/// A solution is given up after this many repairs in a row, for each group, that gain no clue.
const REPAIRS_PER_GROUP: usize = 2;
/// Each repair is the best of this many redrawings.
const REDRAWINGS: usize = 8;

pub enum Attempt {
    Made(Puzzle),
    /// No solution was found whose clues meet the recipe.
    Failed,
    /// The draft has no solution.
    Unsolvable,
}

/// One thread's tools.
pub struct Workshop<'g> {
    recipe: &'g Recipe,
    catalog: Catalog<'g>,
    sampler: Sampler,
    thinner: Thinner,
    judge: Judge<'g>,
    /// The cells that the symmetry ties together.
    orbits: Vec<Vec<usize>>,
}

impl<'g> Workshop<'g> {
    pub fn new(givens: &'g Givens, recipe: &'g Recipe, stop: &Stop) -> Fallible<Self> {
        let mut catalog = Catalog::new(givens, stop)?;
        let orbit = |cell: usize| {
            let twin = match recipe.symmetry {
                Symmetry::None => cell,
                Symmetry::Rotate => givens.cells() - 1 - cell,
                Symmetry::Mirror => {
                    cell / givens.width * givens.width + givens.width - 1 - cell % givens.width
                }
            };
            (cell <= twin).then(|| if cell == twin { vec![cell] } else { vec![cell, twin] })
        };
        Ok(Self {
            recipe,
            sampler: Sampler::new(&mut catalog),
            thinner: Thinner::new(&mut catalog),
            catalog,
            judge: Judge::new(givens, stop),
            orbits: (0..givens.cells()).filter_map(orbit).collect(),
        })
    }

    /// The result depends on the seed and the number alone, not on what this workshop did before.
    pub fn attempt(&mut self, number: u64) -> Fallible<Attempt> {
        let mut random =
            Rng::with_seed(Rng::with_seed(self.recipe.seed).u64(..) ^ Rng::with_seed(!number).u64(..));
        let (givens, level) = (self.catalog.givens, self.recipe.solvable_by);
        let Some(mut sample) = self.sampler.draw(&self.catalog, &mut random) else {
            return self.without_solution();
        };
        self.judge.renew();
        let verdict = self.repair(&mut sample, &mut random)?;
        let mut groups: Vec<Vec<usize>> = self.full_orbits(&sample).cloned().collect();
        random.shuffle(&mut groups);
        // The draft's clues go last, so that they stay wherever new ones can go instead.
        groups.sort_by_key(|cells| cells.iter().any(|&cell| givens.draft[cell] != Constant::Blank));
        let values = self.values(&sample);
        let mut board = Board { kept: vec![true; groups.len()], groups, values };
        match verdict {
            Verdict::Sound(_) => {}
            Verdict::Open(_) => return Ok(Attempt::Failed),
            Verdict::Broken => {
                let draft: Vec<Value> = givens.draft.iter().map(Constant::value).collect();
                if givens.has_draft() && self.judge.check(&draft, Difficulty::Search)? == Verdict::Broken {
                    return Ok(Attempt::Unsolvable);
                } else if !self.add_one_by_one(&mut board)? {
                    return Ok(Attempt::Failed);
                }
            }
        }
        let mut difficulty = self.thin_quickly(&sample, &mut board, &mut random)?;
        if difficulty.is_none() {
            self.thin_exactly(&mut board)?;
            difficulty = self.judge.rate(&board.grid(), level)?.difficulty();
        }
        let Some(difficulty) = difficulty else { return Ok(Attempt::Failed) };
        let clues = board.grid().iter().filter(|clue| **clue != Value::Blank).count();
        Ok(Attempt::Made(Puzzle {
            text: notation::write(givens, &self.judge.supply, difficulty)?,
            clues,
            difficulty,
        }))
    }

    fn without_solution(&self) -> Fallible<Attempt> {
        if self.catalog.stop.requested() {
            return Err(Fault::stopped());
        }
        if self.catalog.givens.has_draft() {
            Ok(Attempt::Unsolvable)
        } else {
            Err(self.catalog.nothing_to_narrow())
        }
    }

    /// The orbits in which every cell has a clue.
    fn full_orbits(&self, sample: &Sample) -> impl Iterator<Item = &Vec<usize>> {
        self.orbits.iter().filter(|cells| cells.iter().all(|&cell| sample.clues[cell].is_some()))
    }

    /// The grid with every clue that the solution and the symmetry allow.
    fn values(&self, sample: &Sample) -> Vec<Value> {
        let mut values = vec![Value::Blank; sample.clues.len()];
        for (cell, clue) in
            self.full_orbits(sample).flatten().filter_map(|&cell| Some((cell, sample.clues[cell]?)))
        {
            values[cell] = self.catalog.clues[cell][clue].value.clone();
        }
        values
    }

    /// Redraws the solution where all its clues leave doubt, for one that allows at least as many.
    fn repair(&mut self, sample: &mut Sample, random: &mut Rng) -> Fallible<Verdict> {
        let mut verdict = self.judge.check(&self.values(sample), self.recipe.solvable_by)?;
        let mut in_vain = 0;
        while let Verdict::Open(doubts) = &verdict
            && in_vain < REPAIRS_PER_GROUP * self.orbits.len()
        {
            let doubts: FxHashSet<&usize> = doubts.iter().collect();
            let is_in_doubt =
                |cell: &usize| sample.scope(&self.catalog, *cell).iter().any(|at| doubts.contains(at));
            let cells: Vec<usize> = (0..sample.clues.len()).filter(is_in_doubt).collect();
            let Some(&cell) = random.choice(&cells) else { break };
            let (before, mut has_changed) = (self.full_orbits(sample).count(), false);
            for _ in 0..REDRAWINGS {
                let window = (cell, random.usize(2..=4));
                if let Some(other) = self.sampler.redraw(&self.catalog, sample, window, random)
                    && other != *sample
                    && self.full_orbits(&other).count() >= self.full_orbits(sample).count()
                {
                    (*sample, has_changed) = (other, true);
                }
            }
            in_vain = if self.full_orbits(sample).count() > before { 0 } else { in_vain + 1 };
            if has_changed {
                verdict = self.judge.check(&self.values(sample), self.recipe.solvable_by)?;
            }
        }
        Ok(verdict)
    }

    /// For a model that refuses some clues together: adds those that it takes, until they are enough.
    fn add_one_by_one(&mut self, board: &mut Board) -> Fallible<bool> {
        board.kept.fill(false);
        for at in (0..board.kept.len()).rev() {
            board.kept[at] = true;
            match self.judge.check(&board.grid(), Difficulty::Search)? {
                Verdict::Broken => board.kept[at] = false,
                Verdict::Sound(_) if self.meets_recipe(board)? => return Ok(true),
                _ => {}
            }
        }
        Ok(false)
    }

    fn meets_recipe(&mut self, board: &Board) -> Fallible<bool> {
        Ok(self.judge.check(&board.grid(), self.recipe.solvable_by)?.difficulty().is_some())
    }

    /// Whether the model's rules for these clues are just those that the catalog has for each.
    fn is_catalogued(&mut self, sample: &Sample, grid: &[Value]) -> bool {
        let Ok(mut difference) = self.catalog.translator.difference(grid) else { return false };
        let filled = (0..grid.len()).filter(|&cell| grid[cell] != Value::Blank);
        let clues = filled.filter_map(|cell| sample.clue(&self.catalog, cell));
        let mut expected: Vec<_> = clues.flat_map(|clue| clue.rules.iter().copied()).collect();
        for rules in [&mut expected, &mut difference.added] {
            rules.sort_unstable();
            rules.dedup();
        }
        difference.redeclared.is_none() && difference.helpers.is_empty() && difference.added == expected
    }

    /// Gives the difficulty if the puzzle is finished. Otherwise it is left for [`Self::thin_exactly`].
    fn thin_quickly(
        &mut self,
        sample: &Sample,
        board: &mut Board,
        random: &mut Rng,
    ) -> Fallible<Option<Difficulty>> {
        if self.catalog.has_walks || board.kept.contains(&false) || !self.is_catalogued(sample, &board.values)
        {
            return Ok(None);
        }
        let (givens, level, judge) = (self.catalog.givens, self.recipe.solvable_by, &mut self.judge);
        // Neighbors share most of their probing. Taking them in turn from the start would bare one side.
        if level == Difficulty::Probe && !givens.has_draft() {
            let (all, never) = ((sample, &board.groups[..]), &mut |_: &[bool]| Ok(false));
            let easy = self.thinner.thin(&mut self.catalog, all, Difficulty::Propagate, never)?;
            board.gather(&easy.kept, givens.width, random);
        }
        let mut is_sound =
            |kept: &[bool]| Ok(judge.check(&board.grid_with(kept), level)?.difficulty().is_some());
        let thinned = self.thinner.thin(&mut self.catalog, (sample, &board.groups), level, &mut is_sound)?;
        let grid = board.grid_with(&thinned.kept);
        let Some(difficulty) = self.judge.rate(&grid, level)?.difficulty() else { return Ok(None) };
        board.kept = thinned.kept;
        // A level may need fewer clues in the real puzzle: lowering can get more out of those that are not
        // switched, and where propagation alone ends can depend on their order.
        let is_as_strong = match level {
            Difficulty::Propagate => false,
            Difficulty::Probe => thinned.plain_extent == Some(self.judge.extent),
            Difficulty::Search => true,
        };
        Ok((is_as_strong && self.is_catalogued(sample, &grid)).then_some(difficulty))
    }

    /// Asks the model about each group, until none has gone since each was last asked about.
    fn thin_exactly(&mut self, board: &mut Board) -> Fallible<()> {
        let (mut at, mut since_change) = (0, 0);
        while since_change < board.kept.len() {
            since_change += 1;
            if std::mem::take(&mut board.kept[at]) {
                board.kept[at] = !self.meets_recipe(board)?;
                since_change *= usize::from(board.kept[at]);
            }
            at = (at + 1) % board.kept.len();
        }
        Ok(())
    }
}
