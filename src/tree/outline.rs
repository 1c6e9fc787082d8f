//! Reads the log of a search back into nodes.
//!
//! The engine splits in two: `x = 1`, or else `x != 1`. Where it goes on with `x = 2`, the state
//! between is left out, so that the values of a variable are siblings, as textbooks draw them.

use indexmap::IndexSet;

use super::blame::Blame;
use super::cause::Cause;
use super::frames::Frames;
use super::unknowns::{Label, Unknowns};
use crate::engine::watch::{End, Log, Move, Visit};
use crate::{Options, Solver, Status, Summary};

/// In the order of the search, so a node comes right before those under it.
pub struct Node {
    pub parent: Option<usize>,
    pub label: Label,
    pub is_solution: bool,
    /// For a solution, if the model has an objective.
    pub objective: Option<i64>,
    /// For a dead end: its place in [`Outline::causes`].
    pub cause: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Cut {
    Nodes,
    Size,
    Stopped,
}

#[derive(Default)]
pub struct Outline {
    pub title: String,
    pub nodes: Vec<Node>,
    pub causes: IndexSet<Cause>,
    pub frames: Frames,
    pub cut: Option<Cut>,
    /// How the search came out, if the tree is all of it.
    pub verdict: Option<String>,
}

impl Outline {
    pub fn of(
        solver: &mut Solver,
        options: Options,
        log: &Log,
        summary: &Summary,
        most_nodes: usize,
        has_boards: bool,
    ) -> Self {
        let mut outline = Self::default();
        let Some(problem) = &solver.problem else { return outline };
        let mut unknowns = Unknowns::new(problem, &solver.evaluator);
        let mut blame = Blame::new(&solver.evaluator, &unknowns, options);
        let painter = has_boards.then(|| crate::render::svg::Painter::new(&mut solver.evaluator));
        // By depth: the node that guesses from there hang on.
        let mut path: Vec<usize> = Vec::new();
        for (at, visit) in log.visits.iter().enumerate() {
            unknowns.apply(&visit.changes);
            if is_between_values(&unknowns, visit, log.visits.get(at + 1)) {
                continue;
            }
            outline.cut = match () {
                () if outline.nodes.len() >= most_nodes => Some(Cut::Nodes),
                () if outline.frames.is_full() => Some(Cut::Size),
                () if solver.is_stopped() => Some(Cut::Stopped),
                () => None,
            };
            if outline.cut.is_some() {
                break;
            }
            let (parent, (decided, label)) = match visit.step {
                Move::Start if path.is_empty() => (None, (None, Label::words("start"))),
                Move::Start => {
                    blame.demand(&mut solver.evaluator, &unknowns, None);
                    (Some(0), (None, Label::words("again, for all the best")))
                }
                Move::Resume => (Some(path[visit.depth]), (None, Label::words("restart"))),
                Move::Guess(lit) => (Some(path[visit.depth - 1]), unknowns.describe(lit, false)),
                Move::Otherwise { lit, is_last } => {
                    (Some(path[visit.depth]), unknowns.describe(lit, is_last))
                }
                Move::Learned(lit) => {
                    let (decided, label) = unknowns.describe(lit, false);
                    (Some(path[visit.depth]), (decided, Label::words(&format!("learned: {label}"))))
                }
            };
            path.truncate(visit.depth);
            path.push(outline.nodes.len());

            let is_solution = visit.end == End::Solution;
            let objective = unknowns.objective().filter(|_| is_solution).map(|(value, _)| value);
            if objective.is_some() {
                blame.demand(&mut solver.evaluator, &unknowns, objective);
            }
            let failure = match &visit.end {
                End::Dead { words } => {
                    Some(blame.find(&mut solver.evaluator, &unknowns, words, decided, at == 0))
                }
                _ => None,
            };
            if let Some(painter) = &painter {
                let focus = super::frames::Focus { decided, failure: failure.as_ref(), is_solution };
                outline.frames.draw(painter, &mut solver.evaluator, &unknowns, &focus);
            }
            let cause = failure.map(|failure| outline.causes.insert_full(failure.cause).0);
            outline.nodes.push(Node { parent, label, is_solution, objective, cause });
        }
        let unlogged = if log.is_cut { Cut::Size } else { Cut::Stopped };
        outline.cut = outline.cut.or((log.is_cut || summary.status == Status::Unknown).then_some(unlogged));
        outline.verdict = outline.cut.is_none().then(|| summary.to_string());
        outline
    }
}

fn is_between_values(unknowns: &Unknowns, visit: &Visit, next: Option<&Visit>) -> bool {
    match (visit.step, &visit.end, next.map(|next| next.step)) {
        (Move::Otherwise { lit, is_last: false }, End::Open, Some(Move::Guess(guess))) => {
            lit.index() == guess.index() || unknowns.are_on_one_variable(lit, guess)
        }
        _ => false,
    }
}
