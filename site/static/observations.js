// Shows the observations as buttons.

const FOLD = 20; // more observations than this are shown as counts

/** Buttons are reused, so focus stays put. Returns a function that shows their factors at a candidate.
 * @type {(box: HTMLElement, data: number[], fit: Fit, settings: Settings) => (at: Value) => void} */
function showObservations(box, data, fit, { kind, model, factors }) {
  const folded = data.length > FOLD;
  const binary = kind === "binary";
  const values = !folded ? data : [...fit.tally.keys()].sort((a, b) => (binary ? b - a : a - b)).slice(0, FOLD);
  const buttons = values.map((x, i) => {
    const button = /** @type {HTMLElement} */ (box.children[i] ?? box.appendChild(document.createElement("button")));
    const count = folded ? ` (${fit.tally.get(x)?.toLocaleString("en")} of them)` : "";
    const factor = factors[x] ?? "";
    const value = `${x}`.replace("-", "−");
    const action = `${binary ? "Flip" : "Remove"} ${folded ? "one" : `observation ${i + 1}:`}`;
    button.innerHTML = `<span class="unseen">${action} </span>
      <b>${value}<small>${count}</small></b><span class="unseen">, factor </span><i></i><span></span>`;
    button.children[3].textContent = folded && factor ? factor.replace(/..+/, "($&)") + raised(Number(fit.tally.get(x))) : factor;
    button.className = binary && x ? "success" : "";
    button.dataset.index = `${folded ? data.lastIndexOf(x) : i}`;
    return button;
  });
  while (box.children.length > values.length) box.lastElementChild?.remove();
  box.dataset.rest = !data.length
    ? "No observations"
    : folded && fit.tally.size > FOLD
      ? `… ${data.length} in all`
      : "= likelihood";
  return (at) =>
    buttons.forEach((button, i) => {
      const log = logProduct(model.observation, { at, x: constant(values[i]) });
      const exponent = Math.floor(log / Math.LN10); // written short, to fit the button
      button.children[4].textContent =
        Math.abs(exponent) > 3 && isFinite(log)
          ? `${Math.round(10 ** (log / Math.LN10 - exponent))}×${tenTo(exponent)}`
          : `${+Math.exp(log).toPrecision(exponent < -2 ? 2 : 3)}`;
    });
}
