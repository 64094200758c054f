// The data: read from text, and shown as buttons.

const FOLD = 20; // more observations than this are shown as counts

/** The data, or a message about the first bad entry. @type {(text: string, settings: Settings) => number[] | string} */
function readData(text, { kind, model, most, largest }) {
  const words = text.split(/[\s,;]+/).filter(Boolean), binary = kind === "binary", data = [];
  const entries = binary ? words.flatMap((word) => (/^[01ht]+$/i.test(word) ? [...word] : word)) : words;
  if (entries.length > most) return `That is ${entries.length} observations, and the limit is ${most.toLocaleString("en")}.`;
  for (const entry of entries) {
    const x = entry.length < 40 && readRational(binary ? entry.replace(/^h$/i, "1").replace(/^t$/i, "0") : entry);
    const bad = `“${entry.length > 30 ? entry.slice(0, 30) + "…" : entry}” is`;
    if (binary && entry.length > 1 || !x) return `${bad} not ${binary ? "made of 1 or H for a success, 0 or T for a failure" : "a number"}.`;
    if (binary && x.n > 1n) return `${bad} neither 0 nor 1.`;
    if (kind === "count" && (x.d > 1n || x.n < 0n)) return `${bad} not a count: 0, 1, 2 and so on.`;
    if (1000000n % x.d || Math.abs(float(x)) > largest) return `${bad} not within ±${largest.toLocaleString("en")} and 6 decimals.`;
    if (!holds(model.support, { x })) return `${bad} outside the model’s support: it could never be observed.`;
    data.push(float(x));
  }
  return data;
}

/** Buttons are reused, so focus stays put. Returns a function that shows their factors at a candidate.
 * @type {(box: HTMLElement, data: number[], fit: Fit, settings: Settings) => (at: Value) => void} */
function showObservations(box, data, fit, { kind, model, factors }) {
  const folded = data.length > FOLD, binary = kind === "binary";
  const values = !folded ? data : [...fit.tally.keys()].sort((a, b) => (binary ? b - a : a - b)).slice(0, FOLD);
  const buttons = values.map((x, i) => {
    const button = /** @type {HTMLElement} */ (box.children[i] ?? box.appendChild(document.createElement("button")));
    const count = folded ? ` (${fit.tally.get(x)?.toLocaleString("en")} of them)` : "", value = `${x}`.replace("-", "−");
    button.innerHTML = `<span class="unseen">${binary ? "Flip" : "Remove"} ${folded ? "one" : `observation ${i + 1}:`} </span>
      <b>${value}<small>${count}</small></b><span class="unseen">, factor </span><i></i><span></span>`;
    button.children[3].textContent = factors[x] ?? "";
    button.className = binary && x ? "success" : "";
    button.dataset.index = `${folded ? data.lastIndexOf(x) : i}`;
    return button;
  });
  while (box.children.length > values.length) box.lastElementChild?.remove();
  box.dataset.rest = !data.length ? "No observations" : folded && fit.tally.size > FOLD ? `… ${data.length} in all` : "= likelihood";
  return (at) => buttons.forEach((button, i) => {
    const log = logProduct(model.observation, { at, x: constant(values[i]) });
    button.children[4].textContent = Math.abs(log) > 9.3 && isFinite(log) ? fromLog(log) : `${+Math.exp(log).toPrecision(3)}`;
  });
}
