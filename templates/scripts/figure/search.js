// Looks along an axis, as mlesite/figures/stretches.py does.

const STATIONS = 50;

/** Evenly spaced, from end to end. @type {(ends: Ends, parts?: number) => number[]} */
function stationsOf([low, high], parts = STATIONS) {
  return Array.from({ length: parts + 1 }, (_, index) => low + ((high - low) * index) / parts);
}

/** Where a function is highest, found by zooming in on the best station. @type {(height: Curve, ends: Ends) => number} */
function summitOf(height, [low, high]) {
  let best = low;
  for (const parts of [STATIONS, 10, 10, 10, 10]) {
    const stations = stationsOf([low, high], parts);
    const heights = stations.map(height).map((y) => (isNaN(y) ? -Infinity : y));
    const apart = (high - low) / parts;
    best = stations[heights.indexOf(Math.max(...heights))];
    [low, high] = [Math.max(low, best - apart), Math.min(high, best + apart)];
  }
  return best;
}
