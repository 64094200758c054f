// One step uphill in all of a figure's sliders.

/** Straight up the steepest slope, for as long as that rises. Each slider's whole range counts as one unit.
 * @type {(model: FigureModel, objective: Expression, scope: Floats) => Floats} */
function climbed(model, objective, scope) {
  const widths = model.sliders.map((slider) => endsOf(slider, scope)).map(([low, high]) => high - low);
  /** @type {(direction: number[], length: number) => Floats} */
  function stepped(direction, length) {
    const moved = direction.map((part, index) => [`p${index}`, scope[`p${index}`] + length * part * widths[index]]);
    return settled(model, Object.fromEntries(moved));
  }

  const slopes = widths.map((_, index) => {
    const direction = widths.map((_, other) => Number(other === index));
    return floatOf(objective, stepped(direction, 1e-6)) - floatOf(objective, stepped(direction, -1e-6));
  });
  const uphill = slopes.map((slope) => slope / Math.hypot(...slopes));
  const next = stepped(uphill, summitOf((length) => floatOf(objective, stepped(uphill, length)), [0, 0.25]));
  return floatOf(objective, next) > floatOf(objective, scope) ? next : scope;
}
