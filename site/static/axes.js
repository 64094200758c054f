// The plots' frame and curves, by the rules of the build. Positions are shares of the frame, from its lower left.

const HEADROOM = 1.1;

/** Up to seven round values. @type {(start: number, span: number) => [number, string][]} */
function ticks(start, span) {
  const unit = 10 ** Math.floor(Math.log10(span / 5));
  const step = unit * ([1, 2, 5].find((m) => span / (m * unit) < 6.4) ?? 10);
  const places = Math.max(0, -Math.floor(Math.log10(step) + 1e-9));
  const first = Math.ceil(start / step - 1e-9);
  const values = [0, 1, 2, 3, 4, 5, 6]
    .map((i) => (first + i) * step)
    .filter((value) => (value - start) / span < 1 + 1e-9);
  return values.map((value) => [(value - start) / span, value ? fixed(value, places) : "0"]);
}

/** Both axes place a point by its log-likelihood. @type {(logarithmic: boolean, top: number, depth: number) => Axis} */
function axis(logarithmic, top, depth) {
  const size = Math.floor(logarithmic ? Math.log10(Math.max(Math.abs(top - depth), Math.abs(top))) : top / Math.LN10);
  const exponent = (logarithmic ? size > 4 : Math.abs(size) > 3) ? size : 0;
  const unit = 10 ** exponent;
  const [start, span] = logarithmic ? [(top - depth) / unit, depth / unit] : [0, 10 ** (top / Math.LN10 - exponent)];
  return {
    ticks: ticks(start, span * HEADROOM),
    scale: exponent ? `in units of ${tenTo(exponent)}` : "",
    height: (log) => Math.min(2, logarithmic ? 1 + (log - top) / depth : Math.exp(log - top)) / HEADROOM,
    rise: (log) => (logarithmic ? 1 / depth : Math.exp(log - top)) / HEADROOM,
  };
}

/** The curve's top and its fall, leaving out the ends, where it may plunge.
 * @type {(logAt: (x: number) => number, peak: number | null) => [number, number]} */
function extent(logAt, peak) {
  const logs = Array.from({ length: 21 }, (_, i) => logAt(i / 20));
  const top = Math.max(...[...logs, logAt(peak ?? 0)].filter(isFinite));
  return isFinite(top) ? [top, top - Math.min(top, ...logs.slice(1, -1).filter(isFinite))] : [0, 0];
}

/** Points are closer where the curve bends.
 * @type {(heightAt: (x: number) => number, peak: number | null) => number[][]} */
function trace(heightAt, peak) {
  /** @type {(x: number) => number[]} */
  const point = (x) => [x, Math.max(-0.05, heightAt(x) || 0)];
  const points = [point(0)];
  /** @type {(right: number[]) => void} */
  const reach = (right) => {
    const left = points[points.length - 1];
    const middle = point((left[0] + right[0]) / 2);
    if (right[0] - left[0] < 1e-4 || Math.abs(middle[1] - (left[1] + right[1]) / 2) < 0.001) points.push(right);
    else [middle, right].forEach(reach);
  };
  Array.from({ length: 41 }, (_, i) => (i ? i / 40 : (peak ?? 0)))
    .sort((a, b) => a - b)
    .map(point)
    .forEach(reach);
  return points;
}
