// Draws on the frame of a plot, and knows nothing of what is plotted.

const CURVE_SIZE = 2000; // the view box of a curve, as in mlesite/figures/curves.py

/** @type {<T extends Element = HTMLElement>(root: ParentNode, selector: string) => T} */
const find = (root, selector) => /** @type {any} */ (root.querySelector(selector));
/** @type {(share: number) => string} */
const percent = (share) => `${(100 * share).toFixed(3)}%`;

/** @type {(points: Point[]) => string} */
function outlineOf(points) {
  return "M" + points.map(({ x, y }) => `${Math.round(CURVE_SIZE * x)} ${Math.round(CURVE_SIZE * (1 - y))}`).join(" ");
}

/** @type {(plot: Element, across: Ruler, up: Ruler) => void} */
function drawAxes(plot, across, up) {
  const labels = across.ticks.map(([x, label]) => `<text x="${percent(x)}">${label}</text>`);
  const rules = up.ticks.map(([y, label]) => `<svg y="${percent(1 - y)}"><line x2="100%"/><text>${label}</text></svg>`);
  find(plot, ".x-ticks").innerHTML = labels.join("");
  find(plot, ".y-axis").innerHTML = rules.join("");
  find(plot, ".x-scale").textContent = across.scale;
  find(plot, ".scale").textContent = up.scale;
}

/** A line with an end that is not finite is hidden. @type {(line: Element, from: Point, to: Point) => void} */
function drawLine(line, from, to) {
  const ends = { x1: from.x, y1: 1 - from.y, x2: to.x, y2: 1 - to.y };
  const shown = Object.values(ends).every(isFinite);
  line.setAttribute("display", shown ? "inline" : "none");
  if (!shown) return;
  for (const [name, share] of Object.entries(ends)) line.setAttribute(name, percent(share));
}

/** Beyond the frame, the dot waits at the edge as an arrow. @type {(dot: Element, point: Point) => void} */
function drawDot(dot, { x, y }) {
  /** @type {(share: number) => number} */
  const inFrame = (share) => Math.min(1, Math.max(0, share || 0));
  dot.setAttribute("x", percent(inFrame(x)));
  dot.setAttribute("y", percent(1 - inFrame(y)));
  dot.classList.toggle("before", x < 0);
  dot.classList.toggle("after", x > 1);
  dot.classList.toggle("below", y < 0);
}
