//! One variable as a reader knows it, and how its values are written.

use std::rc::Rc;

use super::shortened;
use crate::eval::Keys;
use crate::lower::Subject;
use crate::model::Intervals;
use crate::propagators::Input;
use crate::render::label;
use crate::render::svg::Spot;

pub const LONGEST_NAME: usize = 40;
/// Of the ranges in a set of values, or of the values where they are no numbers.
const MOST_LISTED: usize = 8;

/// How the values of a variable are written.
#[derive(Clone)]
pub enum Spelling {
    Number,
    Truth,
    /// A position in these. Past them is the end of a walk.
    Options(Rc<Keys>),
}

pub struct Unknown {
    pub subject: Subject,
    pub name: String,
    pub spelling: Spelling,
    /// The cell or link that it is keyed by.
    pub home: Option<Spot>,
    /// Whether it is the model's own, or what the search decides of a walk.
    pub is_listed: bool,
    pub declared: Intervals,
    /// What is left. It is empty only if `declared` is.
    pub domain: Intervals,
    pub input: Input,
}

impl Unknown {
    pub fn value(&self) -> Option<i64> {
        self.domain.bounds().filter(|(low, high)| low == high).map(|(value, _)| value)
    }

    /// Where it is on the board: at its key, or at its value.
    pub fn spot(&self) -> Option<Spot> {
        self.home.or_else(|| match &self.spelling {
            Spelling::Options(options) => {
                options.values.get(self.value()? as usize)?.as_cell().map(Spot::Cell)
            }
            _ => None,
        })
    }

    pub fn spell(&self, value: i64) -> String {
        match &self.spelling {
            Spelling::Number => value.to_string(),
            Spelling::Truth => (value != 0).to_string(),
            Spelling::Options(options) => options
                .values
                .get(value as usize)
                .map_or("end".into(), |value| shortened(&label(value), LONGEST_NAME)),
        }
    }

    /// How a set differs from a `wider` one: `= 4`, `≠ 4`, `≤ 4` or `in 1..3, 7`.
    pub fn relation(&self, set: &Intervals, wider: &Intervals) -> String {
        let others = wider.intersection(&set.complement());
        let is_number = matches!(self.spelling, Spelling::Number);
        match (set.pieces(), others.pieces()) {
            (&[[low, high]], _) if low == high => format!("= {}", self.spell(low)),
            (_, &[[low, high]]) if low == high => format!("≠ {}", self.spell(low)),
            (&[.., [_, high]], &[[low, _], ..]) if is_number && high < low => format!("≤ {high}"),
            (&[[low, _], ..], &[.., [_, high]]) if is_number && high < low => format!("≥ {low}"),
            _ => format!("in {}", self.list(set)),
        }
    }

    pub fn list(&self, set: &Intervals) -> String {
        let range =
            |&[low, high]: &[i64; 2]| if low == high { low.to_string() } else { format!("{low}..{high}") };
        let mut parts: Vec<String> = match self.spelling {
            Spelling::Number => set.pieces().iter().take(MOST_LISTED + 1).map(range).collect(),
            _ => set.values().take(MOST_LISTED + 1).map(|value| self.spell(value)).collect(),
        };
        parts.iter_mut().skip(MOST_LISTED).for_each(|part| *part = "…".into());
        parts.join(", ")
    }
}
