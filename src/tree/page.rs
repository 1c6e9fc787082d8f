//! The tree as one HTML page. `page.js` has the types of its data.

use serde_json::json;

use super::outline::Outline;
use crate::render::svg::{STYLE, escaped};

pub fn write(outline: &Outline) -> String {
    let frames = &outline.frames;
    // Shapes are painted in the order of the page, so they are numbered anew by layer.
    let mut order: Vec<usize> = (0..frames.shapes.len()).collect();
    order.sort_by_key(|&shape| frames.shapes[shape].0);
    let mut numbers = vec![0; order.len()];
    order.iter().enumerate().for_each(|(number, &shape)| numbers[shape] = number);
    let shapes: String = order.iter().map(|&shape| frames.shapes[shape].1.as_str()).collect();

    let nodes = outline.nodes.iter().zip(&frames.toggles).map(|(node, toggles)| {
        let kind = if node.is_solution { "solution" } else { node.cause.map_or("live", |_| "dead") };
        json!({
            "parent": node.parent,
            "name": node.label.name,
            "rest": node.label.rest,
            "kind": kind,
            "cause": node.cause,
            "objective": node.objective.map(|value| value.to_string()),
            "toggles": toggles.iter().map(|&shape| numbers[shape]).collect::<Vec<_>>(),
        })
    });
    let causes = outline.causes.iter().map(|cause| {
        let rules = cause.rules.iter().map(|rule| {
            let place = format!("{}, line {}", rule.file, rule.line);
            json!({ "place": place, "quote": rule.quote, "loopValues": rule.loop_values })
        });
        json!({ "finding": cause.finding, "rules": rules.collect::<Vec<_>>() })
    });
    let data = json!({ "nodes": nodes.collect::<Vec<_>>(), "causes": causes.collect::<Vec<_>>() });
    let verdict = outline.verdict.as_ref().map_or(String::new(), |verdict| format!(" · {verdict}"));
    format!(
        include_str!("page.html"),
        title = escaped(&outline.title),
        totals = escaped(&(outline.totals() + &verdict)),
        cut = outline.cut_in_words().map_or(String::new(), |cut| format!(r#"<p id="cut">{cut}</p>"#)),
        style = [STYLE, include_str!("page.css")].concat(),
        width = frames.size.0,
        height = frames.size.1,
        shapes = shapes,
        // With no `<`, nothing in the data can end its element.
        data = data.to_string().replace('<', "\\u003c"),
        script = include_str!("page.js"),
    )
}
