// Lays out the search tree, and shows the board at the selected node.

/**
 * @typedef {object} TreeNode
 * @property {number | null} parent Nodes are in the order of the search, each before those under it.
 * @property {string} name The variable that the move is about, if any.
 * @property {string} rest What the move says of it.
 * @property {"live" | "dead" | "solution"} kind
 * @property {number | null} cause
 * @property {string | null} objective
 * @property {number[]} toggles The board's shapes that came or went since the node before.
 *
 * @typedef {{place: string, quote: string, loopValues: string}} Rule
 * @typedef {{finding: string, rules: Rule[]}} Cause
 * @typedef {{left: number[], right: number[]}} Contour The reach of a subtree by level, deepest first.
 */

const ROW = 72;
const NODE_HEIGHT = 26;
const GAP = 7;
const MARGIN = 36;
const SIGNS = { live: "", dead: "✕", solution: "✓" };
const KINDS = { live: "live", dead: "dead end", solution: "solution" };

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{nodes: TreeNode[], causes: Cause[]}} */
const { nodes, causes } = JSON.parse(part("data").textContent ?? "");
const slider = /** @type {HTMLInputElement} */ (part("slider"));
const speed = /** @type {HTMLSelectElement} */ (part("speed"));
const shapes = [...part("board").children];

/** @type {number[][]} */
const children = nodes.map(() => []);
const depths = nodes.map(() => 0);
nodes.forEach(({ parent }, at) => {
  if (parent !== null) {
    children[parent].push(at);
    depths[at] = depths[parent] + 1;
  }
});

/** @param {number} at */
const move = (at) => `${nodes[at].name} ${nodes[at].rest}`.trim();

/** By node: the variable that all its children set. It is written once, under the node. */
const splits = children.map((under) => {
  const name = under.length > 0 ? nodes[under[0]].name : "";
  return under.every((child) => nodes[child].name === name) ? name : "";
});
const labels = nodes.map(({ parent, rest }, at) =>
  parent !== null && splits[parent] ? rest.replace(/^= /, "") : move(at),
);

const ruler = /** @type {CanvasRenderingContext2D} */ (document.createElement("canvas").getContext("2d"));
ruler.font = `bold 13px ${getComputedStyle(document.body).fontFamily}`;
const widths = labels.map((label) => Math.max(NODE_HEIGHT, ruler.measureText(label).width + 14));

/**
 * Moves a subtree as close to those on its left as it fits, and adds it to their contour.
 * @param {Contour} row
 * @param {Contour} next
 * @returns {number} How far to the right it went.
 */
function pack(row, next) {
  const shared = Math.min(row.left.length, next.left.length);
  let shift = 0;
  for (let level = 1; level <= shared; level++) {
    const gap = level === 1 ? GAP : 3 * GAP;
    shift = Math.max(shift, row.right[row.right.length - level] + gap - next.left[next.left.length - level]);
  }
  const moved = (/** @type {number} */ x) => x + shift;
  row.left = next.left.slice(0, -shared).map(moved).concat(row.left);
  row.right = row.right.slice(0, -shared).concat(next.right.map(moved));
  return shift;
}

/** @returns {{xs: number[], width: number}} The middle of each node, with parents centered over children. */
function layOut() {
  const xs = nodes.map(() => 0);
  /** @type {Contour[]} The subtrees that wait for their parent, leftmost last. */
  const waiting = [];
  for (let at = nodes.length - 1; at >= 0; at--) {
    const under = children[at];
    const [row = { left: [], right: [] }, ...others] = waiting.splice(waiting.length - under.length).reverse();
    const shifts = [0, ...others.map((next) => pack(row, next))];
    const middle = shifts[shifts.length - 1] / 2;
    under.forEach((child, place) => (xs[child] = shifts[place] - middle));
    const half = Math.max(widths[at], 0.85 * ruler.measureText(splits[at]).width) / 2;
    const centered = (/** @type {number} */ x) => x - middle;
    waiting.push({ left: [...row.left.map(centered), -half], right: [...row.right.map(centered), half] });
  }
  const { left, right } = waiting[0];
  const origin = MARGIN - left.reduce((a, b) => Math.min(a, b));
  nodes.forEach(({ parent }, at) => (xs[at] += parent === null ? origin : xs[parent]));
  return { xs, width: origin + right.reduce((a, b) => Math.max(a, b)) + MARGIN };
}

/**
 * @param {Element} parent
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 * @param {string} text
 */
function add(parent, tag, attributes, text = "") {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  Object.entries(attributes).forEach(([name, value]) => element.setAttribute(name, String(value)));
  element.textContent = text;
  return parent.appendChild(element);
}

/** @returns {{item: Element, edge: Element}[]} By node: itself, and the line from its parent. */
function drawTree() {
  const { xs, width } = layOut();
  const tree = part("tree");
  tree.setAttribute("width", String(width));
  tree.setAttribute("height", String(depths.reduce((a, b) => Math.max(a, b)) * ROW + 2 * MARGIN + 16));
  const edges = add(tree, "g", { "aria-hidden": "true" });
  return nodes.map(({ parent, kind }, at) => {
    const [x, y] = [xs[at], MARGIN + depths[at] * ROW];
    const fork = y - ROW + (parent !== null && splits[parent] ? 33 : NODE_HEIGHT / 2);
    const path = parent === null ? "" : `M${xs[parent]} ${fork}L${x} ${y - NODE_HEIGHT / 2}`;
    const edge = add(edges, "path", { d: path, class: "ahead" });
    const item = add(tree, "g", {
      id: `node-${at + 1}`,
      class: `${kind} ahead`,
      transform: `translate(${x} ${y})`,
      role: "treeitem",
      "aria-level": depths[at] + 1,
      "aria-selected": "false",
      "aria-label": `${move(at)}, ${KINDS[kind]}`,
    });
    const radius = NODE_HEIGHT / 2;
    add(item, "rect", { x: -widths[at] / 2, y: -radius, width: widths[at], height: NODE_HEIGHT, rx: radius });
    add(item, "text", { class: "label", y: 4.5 }, labels[at]);
    add(item, "text", { class: splits[at] ? "name" : "sign", y: 28 }, splits[at] || SIGNS[kind]);
    item.addEventListener("click", () => goTo(at));
    return { item, edge };
  });
}

const drawn = nodes.length > 0 ? drawTree() : [];
let selected = -1;
/** @type {number | undefined} */
let timer;

/** @param {number} at @param {boolean} isCurrent */
function markPath(at, isCurrent) {
  drawn[at].item.setAttribute("aria-selected", String(isCurrent));
  for (let step = /** @type {number | null} */ (at); step !== null; step = nodes[step].parent) {
    drawn[step].edge.classList.toggle("current", isCurrent);
  }
}

/** @param {Rule} rule */
function cite({ place, quote, loopValues }) {
  const item = document.createElement("li");
  for (const [tag, textContent] of [["cite", place], ["code", quote], ["code", loopValues && `when ${loopValues}`]]) {
    item.append(Object.assign(document.createElement(tag), { textContent }));
  }
  return item;
}

function describe() {
  const { kind, cause, objective } = nodes[selected];
  const why = cause === null ? null : causes[cause];
  const solved = objective === null ? "A solution." : `A solution, with the objective ${objective}.`;
  part("status").className = kind;
  part("position").textContent = `Node ${selected + 1} of ${nodes.length} · depth ${depths[selected]}`;
  part("move").textContent = move(selected);
  const findings = { live: "Live: not ruled out yet.", dead: `Dead end. ${why?.finding}`, solution: solved };
  part("finding").textContent = findings[kind];
  part("rules").replaceChildren(...(why?.rules ?? []).map(cite));
}

/** Scrolls the tree, but not the page, if the selected node is near an edge. */
function reveal() {
  const pane = part("pane");
  const [frame, box] = [pane, drawn[selected].item].map((element) => element.getBoundingClientRect());
  if (box.left < frame.left + ROW || box.right > frame.right - ROW) {
    pane.scrollLeft += (box.left + box.right - frame.left - frame.right) / 2;
  }
  if (box.top < frame.top + ROW || box.bottom > frame.bottom - ROW) {
    pane.scrollTop += (box.top + box.bottom - frame.top - frame.bottom) / 2;
  }
}

/** @param {number} wanted */
function select(wanted) {
  const target = Math.max(0, Math.min(wanted, nodes.length - 1));
  if (selected >= 0) markPath(selected, false);
  for (let at = Math.min(selected, target) + 1; at <= Math.max(selected, target); at++) {
    nodes[at].toggles.forEach((shape) => shapes[shape].classList.toggle("on"));
    Object.values(drawn[at]).forEach((element) => element.classList.toggle("ahead", at > target));
  }
  selected = target;
  markPath(selected, true);
  slider.value = String(selected + 1);
  part("pane").setAttribute("aria-activedescendant", drawn[selected].item.id);
  describe();
  reveal();
}

/** @param {boolean} plays */
function setPlaying(plays) {
  clearTimeout(timer);
  const step = () => {
    select(selected + 1);
    setPlaying(selected < nodes.length - 1);
  };
  timer = plays ? setTimeout(step, Number(speed.value)) : undefined;
  part("play").textContent = plays ? "Pause" : "Play";
  // A screen reader could not keep up.
  part("status").setAttribute("aria-live", plays ? "off" : "polite");
}

/** @param {number | null | undefined} at Nothing, to stay. */
function goTo(at) {
  setPlaying(false);
  select(at ?? selected);
}

function togglePlay() {
  if (timer === undefined && selected === nodes.length - 1) select(0);
  setPlaying(timer === undefined);
}

/** @param {TreeNode["kind"]} kind */
function nextOf(kind) {
  const found = [...nodes.keys()].filter((at) => nodes[at].kind === kind);
  return found.find((at) => at > selected) ?? found[0];
}

/** @type {Record<string, () => void>} */
const KEYS = {
  home: () => goTo(0),
  end: () => goTo(nodes.length - 1),
  arrowleft: () => goTo(selected - 1),
  arrowright: () => goTo(selected + 1),
  arrowup: () => goTo(nodes[selected].parent),
  arrowdown: () => goTo(children[selected][0]),
  d: () => goTo(nextOf("dead")),
  s: () => goTo(nextOf("solution")),
  " ": togglePlay,
};
const BUTTONS = { first: "home", back: "arrowleft", play: " ", next: "arrowright", last: "end" };

/** @param {KeyboardEvent} event */
function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  const isForControl = event.target === speed || (event.key === " " && event.target instanceof HTMLButtonElement);
  if (action && !isForControl && !event.ctrlKey && !event.metaKey && !event.altKey) {
    event.preventDefault();
    action();
  }
}

if (nodes.length > 0) {
  Object.entries(BUTTONS).forEach(([id, key]) => part(id).addEventListener("click", KEYS[key]));
  document.addEventListener("keydown", onKey);
  slider.max = String(nodes.length);
  slider.addEventListener("input", () => goTo(Number(slider.value) - 1));
  const followLink = () => goTo((parseInt(location.hash.slice(1)) || 1) - 1);
  addEventListener("hashchange", followLink);
  followLink();
}
