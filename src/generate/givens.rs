//! What a run starts from: which `given` is the grid of clues, and the values of them all.

use crate::data::{Constant, Layout};
use crate::error::{Error, Fault};
use crate::eval::{Array, Evaluator, Inputs, Keys, Type, Value};
use crate::solver::evaluate;
use crate::syntax::{Container, Given, Shape, Statement};
use crate::{Data, Program};

const MOST_CELLS: usize = 10_000;

pub struct Givens<'p> {
    pub program: &'p Program,
    /// In the order of the model.
    pub all: Vec<Entry<'p>>,
    /// Which of them holds the clues.
    pub grid: usize,
    pub height: usize,
    pub width: usize,
    /// In reading order, and all blank unless there is a draft.
    pub draft: Vec<Constant>,
    /// The cells of the model's example.
    pub example: Vec<Constant>,
    pub layout: Option<Layout>,
}

pub struct Entry<'p> {
    pub given: &'p Given,
    pub value: Constant,
    /// Whether a setting supplies it, so that a puzzle's text leaves it out.
    pub is_set: bool,
}

fn givens(program: &Program) -> impl Iterator<Item = &Given> {
    program.tree.statements.iter().filter_map(|top| match &top.statement {
        Statement::Given(given) => Some(given),
        _ => None,
    })
}

/// The first grid that may have blanks, and that no setting supplies.
fn grid_of_clues<'p>(program: &'p Program, data: &Data) -> Result<(usize, &'p Given), Error> {
    let takes_clues = |(_, given): &(usize, &Given)| match &given.shape {
        Shape::Container(Container::Grid | Container::SquareGrid, cell, _) => {
            matches!(**cell, Shape::Word { or_blank: true, .. })
        }
        _ => false,
    };
    let grids = || givens(program).enumerate().filter(takes_clues);
    grids().find(|(_, given)| !data.is_set(&given.name)).ok_or_else(|| match grids().next() {
        Some((_, Given { name, .. })) => Error::new(format!("`-D` sets `{name}`, which is the grid to fill"))
            .with_help("to start from a puzzle of your own, name its file after the model"),
        None => Error::new("the model has no grid of clues")
            .with_help("puzzles are made for a `given` whose type is `grid of T or blank`"),
    })
}

/// Data with an empty grid in the place of one `given`.
struct WithGrid<'a>(&'a mut Data, &'a str, Value);

impl Inputs for WithGrid<'_> {
    fn read(&mut self, name: &str, wanted: &Type, has_default: bool) -> Result<Option<Value>, Error> {
        if name == self.1 { Ok(Some(self.2.clone())) } else { self.0.read(name, wanted, has_default) }
    }
}

impl<'p> Givens<'p> {
    pub fn empty(program: &'p Program, size: Option<(usize, usize)>, data: &mut Data) -> Result<Self, Error> {
        let (grid, given) = grid_of_clues(program, data)?;
        let example = Self::example(program, grid);
        let size = size.or(example.as_ref().map(|example| (example.height, example.width)));
        let (height, width) = size.ok_or_else(|| {
            Error::new("the model has no example to take a size from")
                .with_help("pass one, such as `--size 9x9`")
        })?;
        check_size((height, width))?;
        if height != width && matches!(given.shape, Shape::Container(Container::SquareGrid, ..)) {
            let fault =
                Fault::new(format!("`{}` is a square grid, so it cannot be {height}x{width}", given.name));
            return Err(fault.at(given.span).report(&program.tree.sources));
        }
        let blanks = Array::new(
            Some(Keys::grid(height as i64, width as i64)),
            vec![Value::Blank; height * width].into(),
        );
        let mut evaluator = Evaluator::new(&program.tree, data.stop());
        data.begin_puzzle()?;
        let evaluated = evaluator.next_puzzle(&mut WithGrid(data, &given.name, Value::Array(blanks)));
        evaluated.map_err(|mut fault| {
            fault.0.help.get_or_insert(format!("`{}` was an empty {height}x{width} grid", given.name));
            fault.report(&program.tree.sources)
        })?;
        data.end_puzzle()?;
        Ok(Self::taken_from(&evaluator, program, grid, data)?.with(example))
    }

    pub fn draft(program: &'p Program, data: &mut Data) -> Result<Option<Self>, Error> {
        let (grid, _) = grid_of_clues(program, data)?;
        Ok(Self::read(program, grid, data)?.map(|draft| draft.with(Self::example(program, grid))))
    }

    fn example(program: &'p Program, grid: usize) -> Option<Self> {
        Self::read(program, grid, &mut Data::example(program)).ok()?
    }

    fn with(self, example: Option<Self>) -> Self {
        let Some(example) = example else { return self };
        Self { layout: self.layout.or(example.layout), example: example.draft, ..self }
    }

    fn read(program: &'p Program, grid: usize, data: &mut Data) -> Result<Option<Self>, Error> {
        let mut evaluator = Evaluator::new(&program.tree, data.stop());
        if !data.begin_puzzle()? {
            return Ok(None);
        } else if !evaluate(&mut evaluator, program, data)? {
            return Err(Error::new("stopped"));
        }
        Self::taken_from(&evaluator, program, grid, data).map(Some)
    }

    fn taken_from(
        evaluator: &Evaluator,
        program: &'p Program,
        grid: usize,
        data: &Data,
    ) -> Result<Self, Error> {
        let entry = |given: &'p Given| Entry {
            given,
            value: Constant::of(evaluator.value_of(given)),
            is_set: data.is_set(&given.name),
        };
        let all: Vec<Entry> = givens(program).map(entry).collect();
        let (frame, draft) = match evaluator.value_of(all[grid].given) {
            Value::Array(cells) => (
                cells.keys.as_ref().and_then(|keys| keys.frame),
                cells.values.iter().map(Constant::of).collect(),
            ),
            _ => (None, Vec::new()),
        };
        let (height, width) = frame.map_or((0, 0), |frame| (frame.bottom as usize, frame.right as usize));
        check_size((height, width))?;
        if draft.len() != height * width {
            return Err(Error::new(format!("`{}` is not a full grid", all[grid].given.name)));
        }
        Ok(Self { program, all, grid, height, width, draft, example: Vec::new(), layout: data.layout() })
    }

    pub fn cells(&self) -> usize {
        self.draft.len()
    }

    pub fn has_draft(&self) -> bool {
        self.draft.iter().any(|clue| *clue != Constant::Blank)
    }

    /// A cell as a message names it.
    pub fn place(&self, cell: usize) -> String {
        format!("({}, {})", cell / self.width + 1, cell % self.width + 1)
    }
}

fn check_size((height, width): (usize, usize)) -> Result<(), Error> {
    match height.saturating_mul(width) {
        1..=MOST_CELLS => Ok(()),
        _ => {
            Err(Error::new(format!("a grid to fill has 1 to 10,000 cells, so it cannot be {height}x{width}")))
        }
    }
}
