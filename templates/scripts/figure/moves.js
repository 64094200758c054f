// How a figure's sliders take new values: as they are asked, or by a drag.

/** Each value is kept within its slider's ends, which may depend on those before it.
 * @type {(model: FigureModel, wanted: Floats) => Floats} */
function settled(model, wanted) {
  /** @type {Floats} */
  const scope = {};
  model.sliders.forEach((slider, index) => {
    const value = wanted[`p${index}`];
    scope[`p${index}`] = within(...endsOf(slider, scope), slider.whole ? Math.round(value) : value);
  });
  model.statistics.forEach((statistic, index) => (scope[`s${index}`] = floatOf(statistic, scope)));
  return scope;
}

/** Two sliders follow the pointer across and up. One follows it across if it moves the point that way, and else up.
 * @type {(model: FigureModel, mark: Mark, scope: Floats, target: number[]) => Floats} */
function dragged(model, mark, scope, target) {
  const [coordinates] = mark.rows;
  mark.drags.forEach((index, place) => {
    const slider = model.sliders[index];
    const ends = endsOf(slider, scope);
    /** @type {(axis: number, value: number) => number} */
    const placeAt = (axis, value) => floatOf(coordinates[axis], settled(model, { ...scope, [`p${index}`]: value }));
    const movesAcross = new Set(stationsOf(ends, 3).map((value) => placeAt(0, value))).size > 1;
    const axis = movesAcross && place === 0 ? 0 : 1;
    const best = summitOf((value) => -Math.abs(placeAt(axis, value) - target[axis]), ends);
    const stop = addUp(ends[0], Math.round((best - ends[0]) / slider.step) * slider.step);
    scope = settled(model, { ...scope, [`p${index}`]: Number(stop.toPrecision(12)) });
  });
  return scope;
}
