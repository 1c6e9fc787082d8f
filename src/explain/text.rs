//! Explanations as text for people.

use std::fmt::{self, Display, Formatter};

use unicode_width::UnicodeWidthStr;

use super::citation::{Fact, Kind, Rule};
use super::{Hint, Hints, Why};
use crate::Status;
use crate::error::counted;

/// Lists are wrapped to this many columns.
const WIDTH: usize = 100;

impl Display for Fact {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        write!(f, "{} = {}", self.name, self.value)
    }
}

impl Display for Why {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        let solution = if self.objective.is_some() { "optimal solution" } else { "solution" };
        let objective = self.objective.map(|best| format!(" (objective {best})")).unwrap_or_default();
        match (self.status, self.clash.len()) {
            (Status::Unknown, 0) if self.same.is_empty() && self.open.is_empty() => {
                return writeln!(f, "stopped early, with no reason found so far");
            }
            (Status::Unknown, 0) => {
                writeln!(f, "more than one {solution}; stopped early, so the lists are not full")?
            }
            (Status::Unknown, count) => {
                writeln!(f, "no solution: these {count} rules clash; stopped early, so fewer may do")?;
            }
            (Status::Unique, _) => writeln!(f, "exactly 1 {solution}{objective}, so no variable is open")?,
            (_, 0) => writeln!(f, "more than one {solution}{objective}")?,
            (_, 1) => writeln!(f, "no solution: this rule can never hold")?,
            (_, count) => {
                writeln!(f, "no solution: these {count} rules clash, and without any one the rest can hold")?
            }
        }
        if !self.clash.is_empty() {
            writeln!(f)?;
            write_rules(&self.clash, f)?;
        }
        if let Some(board) = &self.board {
            write!(f, "\n{board}")?;
        }
        if !self.same.is_empty() && (self.status != Status::Unique || self.board.is_none()) {
            writeln!(f, "\nthe same in all ({}):", self.same.len())?;
            write_list("  ", ", ", &self.same, f)?;
        }
        if !self.open.is_empty() {
            writeln!(f, "\nopen ({}):", self.open.len())?;
            write_list("  ", ", ", &self.open, f)?;
        }
        Ok(())
    }
}

impl Display for Hint {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        match self.rules.len() {
            0 => writeln!(f, "{} follows from the known values alone", self.fact)?,
            count => writeln!(f, "{} follows from {}", self.fact, counted(count, "rule"))?,
        }
        write_rules(&self.rules, f)
    }
}

impl Hints<'_> {
    /// The wrong entries, and the known values if there is no board to show them. It may be empty.
    pub fn opening(&mut self) -> String {
        let has_board = self.board().is_some();
        let opening = fmt::from_fn(|f| {
            for group in &self.wrong {
                match &group[..] {
                    [entry] => writeln!(f, "{entry} is wrong")?,
                    _ => {
                        writeln!(f, "these entries cannot all be right:")?;
                        write_list("  ", ", ", group, f)?;
                    }
                }
            }
            if !has_board && !self.known.is_empty() {
                writeln!(f, "known at the start:")?;
                write_list("  ", ", ", &self.known, f)?;
            }
            Ok(())
        });
        opening.to_string()
    }

    /// How the puzzle stands, once there is no further hint.
    pub fn ending(&self) -> String {
        match (self.status, self.left()) {
            (Status::Unknown, _) => "stopped early".into(),
            (Status::Unsolvable, _) => "no solution".into(),
            (_, 0) => "solved: every variable has its value".into(),
            (_, left) => {
                format!(
                    "no more follows: there are several solutions, which differ in {}",
                    counted(left, "variable")
                )
            }
        }
    }
}

/// Each `require` once, as the source has it, and below it the loop values of each time that it is meant.
fn write_rules(rules: &[Rule], f: &mut Formatter) -> fmt::Result {
    let place = |rule: &Rule| format!("{}:{}", rule.file, rule.line);
    let width = rules.iter().map(|rule| place(rule).width()).max().unwrap_or(0);
    let margin = |place: &str| format!("  {place}{} │ ", " ".repeat(width - place.width()));
    for alike in rules.chunk_by(|a, b| a.span == b.span) {
        let mut place = place(&alike[0]);
        for line in alike[0].source.lines() {
            writeln!(f, "{}{line}", margin(&std::mem::take(&mut place)))?;
        }
        let note = |rule: &Rule| match &rule.kind {
            Kind::Require => (!rule.loop_values.is_empty()).then(|| rule.loop_values.clone()),
            Kind::Best(best) => Some(format!("at its best, which is {best}")),
            Kind::EmptyDomain(name) => Some(format!("`{name}` has no value to take")),
        };
        write_list(&(margin("") + "    "), ";  ", &Vec::from_iter(alike.iter().filter_map(note)), f)?;
    }
    Ok(())
}

fn write_list(indent: &str, separator: &str, items: &[impl Display], f: &mut Formatter) -> fmt::Result {
    let mut line = String::new();
    for item in items.iter().map(ToString::to_string) {
        if !line.is_empty() && indent.width() + line.width() + separator.len() + item.width() > WIDTH {
            writeln!(f, "{indent}{}{}", std::mem::take(&mut line), separator.trim_end())?;
        }
        line.extend([if line.is_empty() { "" } else { separator }, &item]);
    }
    if line.is_empty() { Ok(()) } else { writeln!(f, "{indent}{line}") }
}
