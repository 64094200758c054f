// The bars of a range, by the rules of mlesite/figures/panels.py.

/** @type {(mark: Mark, scope: Floats, across: Ends) => Ends[]} */
function rangeOf(mark, scope, across) {
  if (mark.margin && !mark.rows.length) return stretchesOf(curveOf(mark.margin, scope), across);
  return /** @type {Ends[]} */ (rowsOf(mark, scope)).filter(([low, high]) => low <= high);
}

/** @type {(stretches: Ends[], across: Ends, y: number) => Point[]} */
function barOf(stretches, across, y) {
  return stretches.flatMap((ends) => [...ends.map((end) => ({ x: within(0, 1, shareAlong(across, end)), y })), GAP]);
}

/** One bar near the bottom, or one for each of the latest draws. It is at some `place` among `count` ranges.
 * @type {(mark: Mark, frame: Frame, place: number, count: number) => {points: Point[], missed?: Point[], text: string}} */
function barsOf(mark, { scope, draws, across }, place, count) {
  if (!mark.drawn) {
    const stretches = rangeOf(mark, scope, across);
    const text = stretches.map((ends) => ends.map(reading).join(" to ")).join(", ") || "none";
    return { points: barOf(stretches, across, 0.07 * (count - place) - 0.02), text };
  }
  const { margin, covers } = mark;
  const marginOf = margin && covers ? curveOf(margin, { ...scope, x: floatOf(covers, scope) }, "d") : () => 0;
  /** @type {Point[][]} */
  const [points, missed] = [[], []];
  const ranges = new Map([...new Set(draws.latest)].map((d) => [d, rangeOf(mark, { ...scope, d }, across)]));
  draws.latest.forEach((d, row) => {
    const y = (row + (place + 1) / (count + 1)) / FIRST_DRAWS;
    (marginOf(d) >= 0 ? points : missed).push(...barOf(ranges.get(d) ?? [], across, y));
  });
  return { points, missed, text: coverageOf(draws, (d) => marginOf(d) >= 0) };
}

/** @type {(draws: Draws, isHit: (value: number) => boolean) => string} */
function coverageOf(draws, isHit) {
  let [hits, exact] = [0, 0];
  for (const outcome of draws.outcomes.filter(({ value }) => isHit(value))) {
    hits += outcome.count;
    exact += outcome.chance;
  }
  const [share, longRun] = [hits / draws.count, exact].map((part) => `${(100 * part).toFixed(1)}%`);
  return `${withCommas(hits)} of ${withCommas(draws.count)} cover it (${share}), and ${longRun} in the long run`;
}
