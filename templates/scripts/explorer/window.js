// The window: the range that is plotted, and the stops of the slider in it.

const NARROWEST_PEAK = 0.04; // as a share of the window
const NARROWEST_MARGIN = 0.03; // between a peak and the end of the window, unless the parameter ends there too
const FEWEST_STOPS = 4; // under a peak

/** @type {(low: Real, high: Real, step: Real) => Stops} */
function windowOf(low, high, step) {
  return { low, high, step, width: minus(high, low), places: Math.max(placesOf(low) ?? 0, placesOf(step) ?? 0) };
}

/** @type {(stops: Stops, value: Real) => number} */
const shareOf = (stops, value) => toFloat(over(minus(value, stops.low), stops.width));
/** @type {(stops: Stops, share: number) => Real} */
const valueAt = (stops, share) =>
  plus(stops.low, times(stops.width, ratio(BigInt(Math.round(share * 1e9)), 10n ** 9n)));
/** @type {(stops: Stops, value: Real) => boolean} */
const isWithin = (stops, value) => compare(value, stops.low) >= 0 && compare(value, stops.high) <= 0;

/** @type {(stops: Stops, value: Real, round?: (steps: Real) => bigint) => Real} */
function stopNear({ low, high, step }, value, round = nearestTo) {
  if (compare(value, low) <= 0) return low;
  if (compare(value, high) >= 0) return high;
  return plus(low, multipleNear(minus(value, low), step, round));
}

/** The furthest candidate on one side (±1) of the estimate whose log-likelihood is within `drop` of the peak.
 * @type {(fit: Fit, estimate: Real, side: number, drop: number) => Real} */
function reachOf(fit, estimate, side, drop) {
  /** @type {(exponent: number) => Real} */
  const candidate = (exponent) => plus(estimate, numberOf((side * 10 ** exponent).toExponential(3)));
  // The peak may have any width, so it is the exponent of the distance that is bisected.
  let [near, far] = [-60, 60];
  let reached = estimate;
  while (far - near > 0.005) {
    const middle = (near + far) / 2;
    const at = candidate(middle);
    if (fit.allows(at) && toFloat(minus(fit.peak, fit.log(at))) < drop) [near, reached] = [middle, at];
    else far = middle;
  }
  const neverFalls = far === 60;
  return neverFalls ? plus(estimate, times(whole(3 * side), estimate.n ? absolute(estimate) : ONE)) : reached;
}

/** @type {(stops: Stops, fit: Fit, estimate: Real) => boolean} */
function showsPeak(stops, fit, estimate) {
  if (!isWithin(stops, estimate)) return false;
  const [left, right] = [-1, 1].map((side) => reachOf(fit, estimate, side, 2));
  const breadth = minus(right, left);
  if (toFloat(over(breadth, stops.width)) < NARROWEST_PEAK) return false;
  if (toFloat(over(breadth, stops.step)) < FEWEST_STOPS) return false;

  /** @type {(end: Real, reach: Real) => boolean} */
  function showsSide(end, reach) {
    const parameterEndsAtPeak = compare(reach, estimate) === 0;
    const margin = Math.abs(shareOf(stops, end) - shareOf(stops, estimate));
    const fallsVisibly = toFloat(minus(fit.peak, fit.log(end))) > 0.2;
    return parameterEndsAtPeak || (margin >= NARROWEST_MARGIN && fallsVisibly);
  }
  return showsSide(stops.low, left) && showsSide(stops.high, right);
}

/** A round window that holds all of the peak, with 100 to 400 stops. @type {(fit: Fit, estimate: Real) => Stops | null} */
function windowAround(fit, estimate) {
  const [left, right] = [-1, 1].map((side) => reachOf(fit, estimate, side, 5));
  const breadth = minus(right, left);
  if (!breadth.n) return null;
  const step = roundAbove(over(breadth, whole(250)));
  const grid = times(step, whole(20));

  /** @type {(reach: Real, outward: typeof floorOf, inward: typeof floorOf, stepIn: Real) => Real} */
  function roundEnd(reach, outward, inward, stepIn) {
    const round = multipleNear(reach, grid, outward);
    return [round, plus(round, stepIn)].find(fit.allows) ?? multipleNear(reach, step, inward);
  }
  return windowOf(roundEnd(left, floorOf, ceilingOf, step), roundEnd(right, ceilingOf, floorOf, negative(step)), step);
}

/** The lesson's window while the peak shows well in it. For a preset, its author has judged that.
 * @type {(lessons: Stops, fit: Fit, isPreset: boolean) => Stops} */
function windowFor(lessons, fit, isPreset) {
  const { estimate } = fit;
  if (!estimate || !hasSize(fit.peak)) return lessons;
  const suits = isPreset ? isWithin(lessons, estimate) : showsPeak(lessons, fit, estimate);
  return suits ? lessons : (windowAround(fit, estimate) ?? lessons);
}
