// Draws on one plot.

/** @type {<T extends Element = HTMLElement>(root: ParentNode, selector: string) => T} */
const find = (root, selector) => /** @type {any} */ (root.querySelector(selector));
/** @type {(share: number) => string} */
const percent = (share) => `${(100 * share).toFixed(3)}%`;

/** A preset brings matplotlib's path. @type {(plot: Element, axis: Axis, path: string | number[][]) => void} */
function drawCurve(plot, axis, path) {
  const outline =
    typeof path === "string" ? path : "M" + path.map(([x, y]) => [x, 1 - y].map((v) => Math.round(2000 * v)));
  find(plot, ".curve path").setAttribute("d", outline);
  find(plot, ".scale").textContent = axis.scale;
  find(plot, ".y-axis").innerHTML = axis.ticks
    .map(([y, label]) => `<svg y="${percent(1 - y)}"><line x2="100%"/><text>${label}</text></svg>`)
    .join("");
}

/** `slope` is the log-likelihood's, per width of the frame; `peak` is NaN if there is none to mark.
 * @type {(plot: Element, axis: Axis, view: {x: number, log: number, slope: number, peak: number, top: number}) => void} */
function drawMarks(plot, axis, { x, log, slope, peak, top }) {
  /** @type {(name: string, ...ends: number[]) => void} */
  const line = (name, ...ends) => {
    const element = find(plot, name);
    const shown = ends.every(isFinite);
    element.setAttribute("display", shown ? "inline" : "none");
    if (shown)
      ["x1", "y1", "x2", "y2"].forEach((end, i) => element.setAttribute(end, percent(i % 2 ? 1 - ends[i] : ends[i])));
  };
  const y = Math.max(-1, axis.height(log));
  const summit = axis.height(top);
  const tilt = y < 0 ? NaN : slope * axis.rise(log);
  const run = 0.14 / Math.hypot(1, tilt / 2);
  const rise = run * tilt;
  line(".estimate", peak, summit, peak, 0);
  line(".level", peak, summit, x, summit);
  line(".gap", x, summit, x, y);
  line(".tangent", x - run, y - rise, x + run, y + rise);
  const candidate = find(plot, ".candidate");
  candidate.setAttribute("x", percent(x));
  candidate.setAttribute("y", percent(1 - Math.max(0, y || 0)));
  candidate.classList.toggle("below", y < 0);
}

/** @type {(frame: HTMLElement, moveTo: (share: number) => void) => void} */
function followDrags(frame, moveTo) {
  let startX = 0;
  let dragging = false;
  /** @param {PointerEvent} event */
  const move = (event) => {
    const { left, width } = frame.getBoundingClientRect();
    // A finger may only be scrolling past, so it counts once it has gone sideways or tapped.
    dragging ||= event.pointerType === "mouse" || event.type === "pointerup" || Math.abs(event.clientX - startX) > 12;
    if (dragging && frame.hasPointerCapture(event.pointerId)) moveTo((event.clientX - left) / width);
  };
  frame.onpointermove = frame.onpointerup = move;
  frame.onpointerdown = (event) => {
    [startX, dragging] = [event.clientX, false];
    if (!event.button) frame.setPointerCapture(event.pointerId);
    move(event);
  };
}
