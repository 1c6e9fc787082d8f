//! The tree page in a browser, under real keys and clicks.

use serde_json::json;

use super::browser::Browser;
use super::{MARKUP, MARKUP_MODEL, Run, markup_data, shipped};

fn page_of(model: &str, input: &str, arguments: &str) -> Option<(Browser, Run)> {
    let mut browser = Browser::start()?;
    let run = Run::of(model, input, &format!("model.bt {arguments} --order input --tree tree.html"));
    browser.open(&run.path("tree.html"));
    Some((browser, run))
}

/// The texts of the answer that can be seen, in reading order.
const ANSWER: &str = "[...document.querySelectorAll('#board text.answer')]
    .filter((text) => getComputedStyle(text).display != 'none')
    .sort((a, b) => a.getBBox().y - b.getBBox().y || a.getBBox().x - b.getBBox().x)
    .map((text) => text.textContent).join('')";

#[test]
fn keys_step_through_the_tree_and_the_board_follows() {
    let Some((mut page, _run)) = page_of(&shipped("sudoku"), "1.3.\n3..2\n.1.3\n4.21", "- --prune check")
    else {
        return;
    };
    assert_eq!(page.text("totals"), "21 nodes, 13 dead ends, 1 solution · solved");
    assert_eq!(page.value("document.querySelectorAll('[role=tree] [role=treeitem]').length"), 21);
    for (key, step, answer) in [
        ("ArrowLeft", "start", ""),
        ("ArrowRight", "answer[1,2] = 1", "1"),
        ("ArrowRight", "answer[1,2] = 2", "2"),
        ("ArrowDown", "answer[1,4] = 1", "21"),
        ("s", "answer[4,2] = 3", "2441243"),
        ("ArrowUp", "answer[3,3] = 4", "244124"),
        ("Home", "start", ""),
        ("End", "answer[4,2] = 3", "2441243"),
        ("d", "answer[1,2] = 1", "1"),
    ] {
        page.press(key);
        assert_eq!((page.text("move"), page.value(ANSWER)), (step.into(), json!(answer)), "after {key}");
    }
    assert_eq!(page.text("finding"), "Dead end. This rule is broken.");
    let rule = page.text("rules");
    assert!(rule.contains("sudoku.bt, line "), "{rule}");
    assert!(rule.contains("\nrequire distinct(unit)\nwhen unit = [answer[1,1], answer[1,2], "), "{rule}");
    assert_eq!(page.value("document.querySelectorAll('#board .blamed.on').length"), 2);
    let active = "document.getElementById(pane.getAttribute('aria-activedescendant')).ariaLabel";
    assert_eq!(page.value(active), "answer[1,2] = 1, dead end");

    page.click("#node-3 rect");
    assert_eq!(page.text("position"), "Node 3 of 21 · depth 1");
    page.value("speed.value = '16'");
    page.press(" ");
    page.value("new Promise((done) => setInterval(() => play.innerText == 'Play' && done(), 20))");
    assert_eq!(page.text("finding"), "A solution.");
    page.click("#back");
    assert_eq!(page.text("move"), "answer[4,2] = 2");
}

#[test]
fn a_large_tree_says_that_it_is_cut_and_no_two_nodes_overlap() {
    let Some((mut page, _run)) = page_of(&shipped("queens"), "", "--prune check --all") else { return };
    assert_eq!(page.text("cut"), "The tree is cut after 2,000 nodes: the search goes on beyond them.");
    let overlaps =
        "[...document.querySelectorAll('[role=treeitem] rect')].map((rect) => rect.getBoundingClientRect())
        .sort((a, b) => a.top - b.top || a.left - b.left)
        .filter((box, at, all) => box.top == all[at - 1]?.top && box.left < all[at - 1].right).length";
    assert_eq!(page.value(overlaps), 0);
}

#[test]
fn markup_stays_text() {
    let Some((mut page, _run)) = page_of(MARKUP_MODEL, &markup_data(), "data.json --prune none") else {
        return;
    };
    page.press("d");
    assert_eq!(page.text("move"), format!("pick[\"plain\"] = {MARKUP}"));
    assert!(page.text("rules").contains("\"<b>&amp;</b>\""));
    assert!(page.text("rules").contains("</script><script>"));
    assert!(page.value("board.textContent").as_str().unwrap().contains(MARKUP));
    assert_eq!(
        page.value("[document.scripts.length, document.querySelector('b'), typeof x]"),
        json!([2, null, "undefined"])
    );
}
