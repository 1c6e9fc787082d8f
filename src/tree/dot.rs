//! The tree as a graph for Graphviz.

use std::fmt::Write;

use super::cause::{Cause, Citation};
use super::outline::{Node, Outline};
use super::shortened;

const STYLE: &str = r##"    graph [ordering=out, labelloc=t, fontname="Helvetica", nodesep=0.15, ranksep=0.35];
    node [shape=box, style="rounded,filled", fontname="Helvetica", fontsize=11, height=0.3, color="#1c55b0", fillcolor="#eaf1fc"];
    edge [arrowhead=none, color="#656c78"];
"##;
const DEAD: &str = r##", class="dead", color="#b3261e", fillcolor="#fde4e1""##;
const SOLUTION: &str = r##", class="solution", color="#1b6e35", fillcolor="#d9efd2", penwidth=2"##;
/// So that a dead end does not push its siblings apart.
const LONGEST_LINE: usize = 64;

pub fn write(outline: &Outline) -> String {
    let heading = [outline.title.clone(), outline.totals()].into_iter().chain(outline.cut_in_words());
    let mut out = format!("digraph search {{\n    label={};\n{STYLE}", quoted(heading));
    for (number, node) in outline.nodes.iter().enumerate() {
        let _ = writeln!(out, "    n{number} [{}];", attributes(outline, node));
        if let Some(parent) = node.parent {
            let _ = writeln!(out, "    n{parent} -> n{number};");
        }
    }
    out + "}\n"
}

fn attributes(outline: &Outline, node: &Node) -> String {
    let mut lines = vec![node.label.to_string()];
    let mut style = String::new();
    if node.is_solution {
        lines.push(node.objective.map_or("solution".into(), |value| format!("solution, objective {value}")));
        style = SOLUTION.into();
    }
    if let Some(Cause { finding, rules }) = node.cause.map(|at| &outline.causes[at]) {
        for (at, Citation { line, loop_values, .. }) in rules.iter().enumerate() {
            lines.push(if at == 0 { format!("line {line} fails") } else { format!("with line {line}") });
            lines.push(shortened(loop_values, LONGEST_LINE));
        }
        lines.extend(rules.is_empty().then(|| "several rules fail".into()));
        let cited = |rule: &Citation| {
            [format!("{}:{}: {}", rule.file, rule.line, rule.quote), rule.loop_values.clone()]
        };
        style = format!(
            "{DEAD}, tooltip={}",
            quoted([finding.clone()].into_iter().chain(rules.iter().flat_map(cited)))
        );
    }
    format!("label={}{style}", quoted(lines))
}

/// Graphviz gives a meaning to backslashes and to entities, even in quotes.
fn quoted(lines: impl IntoIterator<Item = String>) -> String {
    let escaped = |line: String| {
        let line: String = line.chars().map(crate::render::svg::visible).collect();
        line.replace('\\', "\\\\").replace('"', "\\\"").replace('&', "&amp;")
    };
    let lines: Vec<String> = lines.into_iter().filter(|line| !line.is_empty()).map(escaped).collect();
    format!("\"{}\"", lines.join("\\n"))
}
