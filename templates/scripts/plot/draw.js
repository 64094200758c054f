// Draws on the frame of a plot, and knows nothing of what is plotted.

const CURVE_SIZE = 2000; // the view box of a curve, as in mlesite/figures/curves.py

/** @type {<T extends Element = HTMLElement>(root: ParentNode, selector: string) => T} */
const find = (root, selector) => /** @type {any} */ (root.querySelector(selector));
/** @type {(share: number) => string} */
const percent = (share) => `${(100 * share).toFixed(3)}%`;

/** Many stay as they are, and need no new layout. @type {(output: HTMLOutputElement | null, text: string) => void} */
function showText(output, text) {
  if (output && output.value !== text) output.value = text;
}

/** A stroke starts with a tiny step, so that a lone point shows as a dot. @type {(points: Point[]) => string} */
function outlineOf(points) {
  let outline = "";
  let pen = GAP;
  for (const { x, y } of points) {
    const next = isNaN(x + y) ? GAP : { x: Math.round(CURVE_SIZE * x), y: Math.round(CURVE_SIZE * (1 - y)) };
    if (next !== GAP) outline += pen === GAP ? `M${next.x} ${next.y}l.01 0` : ` ${next.x - pen.x} ${next.y - pen.y}`;
    pen = next;
  }
  return outline;
}

/** @type {(plot: Element, across: Ruler, up: Ruler) => void} */
function drawAxes(plot, across, up) {
  const labels = across.ticks.map(([x, label]) => `<text x="${percent(x)}">${label}</text>`);
  const heights = up.ticks.map(([y, label]) => `<text y="${percent(1 - y)}">${label}</text>`);
  const rules = up.ticks.flatMap(([y]) => [{ x: 0, y }, { x: 1, y }, GAP]);
  find(plot, ".rules").setAttribute("d", outlineOf(rules));
  find(plot, ".x-ticks").innerHTML = labels.join("");
  find(plot, ".y-axis").innerHTML = heights.join("");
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
  dot.setAttribute("x", percent(within(0, 1, x || 0)));
  dot.setAttribute("y", percent(1 - within(0, 1, y || 0)));
  dot.classList.toggle("before", x < 0);
  dot.classList.toggle("after", x > 1);
  dot.classList.toggle("below", y < 0);
  dot.classList.toggle("above", y > 1);
}
