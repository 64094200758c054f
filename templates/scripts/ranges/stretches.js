// Where along an axis a condition holds. mlesite/figures/stretches.py finds the same.

/** @type {(margin: Curve, inside: number, outside: number) => number} */
function edgeOf(margin, inside, outside) {
  for (let halving = 0; halving < 28; halving++) {
    const middle = (inside + outside) / 2;
    if (margin(middle) >= 0) inside = middle;
    else outside = middle;
  }
  return inside * outside <= 0 ? 0 : inside; // or an end at 0 would read 3 × 10⁻¹¹
}

/** The stretches on which the margin is not negative. @type {(margin: Curve, ends: Ends) => Ends[]} */
function stretchesOf(margin, ends) {
  const stations = stationsOf(ends);
  if (!stations.some((x) => margin(x) >= 0)) {
    stations.push(summitOf(margin, ends)); // one may lie between two stations
    stations.sort((a, b) => a - b);
  }
  /** @type {Ends[]} */
  const stretches = [];
  let wasInside = false;
  stations.forEach((x, index) => {
    const before = stations[Math.max(0, index - 1)];
    const isInside = margin(x) >= 0;
    if (isInside && !wasInside) stretches.push([edgeOf(margin, x, before), ends[1]]);
    if (wasInside && !isInside) stretches[stretches.length - 1][1] = edgeOf(margin, before, x);
    wasInside = isInside;
  });
  return stretches;
}
