//! The board at each node. Shapes are stored once, and a frame lists those that come or go.

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashSet};

use super::blame::Failure;
use super::unknown::{Spelling, Unknown};
use super::unknowns::Unknowns;
use crate::eval::Evaluator;
use crate::lower::Subject;
use crate::render::svg::{Canvas, Choice, Choices, Layer, Mark, Painter, Spot};

/// About what the page may weigh.
const MOST_BYTES: usize = 20 << 20;
/// More values than this do not fit in a square.
const MOST_CANDIDATES: u64 = 16;
/// Of the table that stands in for a board.
const MOST_COLUMNS: u64 = 32;
const MOST_ROWS: usize = 100;

#[derive(Default)]
pub struct Frames {
    pub shapes: IndexSet<(Layer, String), FxBuildHasher>,
    /// By node: the shapes that it has and the node before has not, or the other way round.
    pub toggles: Vec<Vec<usize>>,
    pub size: (i64, i64),
    showing: FxHashSet<usize>,
    bytes: usize,
}

/// What is special about a node.
pub struct Focus<'f> {
    pub decided: Option<usize>,
    pub failure: Option<&'f Failure>,
    pub is_solution: bool,
}

impl Focus<'_> {
    /// By unknown: the class that lights it up.
    fn lights(&self, count: usize) -> Vec<Option<&'static str>> {
        let mut lights = vec![None; count];
        if let Some(Failure { involved, blamed, .. }) = self.failure {
            for (variables, class) in [(involved, "involved"), (blamed, "blamed")] {
                // Lighting up most of the board would say nothing.
                if variables.len() <= (count / 2).max(4) {
                    variables.iter().for_each(|&at| lights[at] = Some(class));
                }
            }
        }
        if let Some(at) = self.decided.filter(|&at| lights[at] != Some("blamed")) {
            lights[at] = Some("decided");
        }
        lights
    }
}

impl Frames {
    pub fn is_full(&self) -> bool {
        self.bytes > MOST_BYTES
    }

    pub fn draw(&mut self, painter: &Painter, evaluator: &mut Evaluator, unknowns: &Unknowns, focus: &Focus) {
        let lights = focus.lights(unknowns.all.len());
        let mut partial = unknowns.partial(&evaluator.model.terms);
        let mut canvas = Canvas::default();
        let marks = marks(unknowns, &lights);
        if painter.sketch(&mut canvas, evaluator.sketched(&mut partial), &marks).is_none() {
            list(&mut canvas, unknowns, &lights);
        } else if focus.is_solution
            && evaluator.model.terms.walks.is_empty()
            && let Ok(shown) = evaluator.shown(&mut partial.assignment)
        {
            canvas = painter.answer(&shown, &evaluator.model.terms);
        }
        self.add(canvas);
    }

    fn add(&mut self, canvas: Canvas) {
        self.size = (self.size.0.max(canvas.width), self.size.1.max(canvas.height));
        let mut showing = FxHashSet::default();
        for shape in canvas.shapes {
            let bytes = shape.1.len();
            let (number, is_new) = self.shapes.insert_full(shape);
            self.bytes += if is_new { bytes } else { 0 };
            showing.insert(number);
        }
        let toggles: Vec<usize> = showing.symmetric_difference(&self.showing).copied().collect();
        self.bytes += 6 * toggles.len();
        self.toggles.push(toggles);
        self.showing = showing;
    }
}

fn marks(unknowns: &Unknowns, lights: &[Option<&'static str>]) -> Vec<(Spot, Mark)> {
    let mut marks = Vec::new();
    for (unknown, light) in unknowns.all.iter().zip(lights) {
        marks.extend(unknown.spot().zip(light.map(Mark::Lit)));
        marks.extend(unknown.home.zip(state(unknown)).filter(|_| unknown.is_listed));
    }
    marks
}

/// What the `show` does not tell of a variable that has a place on the board.
fn state(unknown: &Unknown) -> Option<Mark> {
    let is_link = matches!(unknown.home?, Spot::Link(..));
    let is_truth = matches!(unknown.spelling, Spelling::Truth);
    let is_move = matches!(unknown.subject, Subject::Move { .. });
    match unknown.value() {
        Some(0) if is_link || is_truth => Some(Mark::Off),
        _ if is_link => ((is_truth || is_move) && !unknown.domain.contains(0)).then_some(Mark::On),
        None if unknown.domain != unknown.declared && unknown.declared.size() <= MOST_CANDIDATES => {
            let candidate = |value| unknown.domain.contains(value).then(|| unknown.spell(value));
            Some(Mark::Candidates(unknown.declared.values().map(candidate).collect()))
        }
        _ => None,
    }
}

/// For a model with no board: a table of choices if its variables have like values, or else a list.
fn list(canvas: &mut Canvas, unknowns: &Unknowns, lights: &[Option<&'static str>]) {
    let listed = || unknowns.all.iter().zip(lights).filter(|(unknown, _)| unknown.is_listed);
    let rows: Vec<_> = listed().take(MOST_ROWS).collect();
    let spelled = |unknown: &Unknown| -> Option<Vec<String>> {
        let fits = (1..=MOST_COLUMNS).contains(&unknown.declared.size());
        fits.then(|| unknown.declared.values().map(|value| unknown.spell(value)).collect())
    };
    let values = rows.first().and_then(|(first, _)| spelled(first));
    match values.filter(|values| rows.iter().all(|(unknown, _)| spelled(unknown).as_ref() == Some(values))) {
        Some(values) => {
            let row = |&(unknown, light): &(&Unknown, &Option<&'static str>)| {
                let choice = |value| match unknown.domain.contains(value) {
                    true if unknown.value().is_some() => Choice::Taken,
                    true => Choice::Open,
                    false => Choice::RuledOut,
                };
                (unknown.name.clone(), *light, unknown.declared.values().map(choice).collect())
            };
            Choices { values, rows: rows.iter().map(row).collect() }.draw(canvas);
        }
        None => {
            for &(unknown, &light) in &rows {
                let (ink, relation) =
                    if unknown.value().is_some() { ("answer", "=") } else { ("quiet", "in") };
                let ink = if light.is_some() { "clue" } else { ink };
                canvas.lit_line(
                    light,
                    ink,
                    &format!("{} {relation} {}", unknown.name, unknown.list(&unknown.domain)),
                );
            }
        }
    }
    if let more @ 1.. = listed().count() - rows.len() {
        canvas.line_of_text("quiet", 14, &format!("and {more} more variables"));
    }
}
