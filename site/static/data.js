// Reads data from what a reader types, or from the address. A string in place of a result says what is wrong.

/** @type {(entry: string, settings: Settings) => number | string} */
function readObservation(entry, { kind, model, largest, low, high }) {
  const named = `“${entry.length > 30 ? entry.slice(0, 30) + "…" : entry}”`;
  if (kind === "binary") {
    return /^[01ht]$/i.test(entry) ? +/[1h]/i.test(entry) : `${named} is not a success (1, H) or a failure (0, T).`;
  }
  const x = entry.length < 40 && readRational(entry);
  if (!x) return `${named} is not a number.`;
  if (kind === "count" && (x.d > 1n || x.n < 0n)) return `${named} is not a count: 0, 1, 2 and so on.`;
  if (1000000n % x.d) return `${named} has more than 6 decimals.`;
  if (Math.abs(float(x)) > largest) return `${named} is not within ±${largest.toLocaleString("en")}.`;
  const finite = logProduct(model.observation, { x, at: (+low + +high) / 2 }) < Infinity;
  return finite && holds(model.support, { x }) ? float(x) : `${named} is not a value that this model allows.`;
}

/** @type {(text: string, settings: Settings) => number[] | string} */
function readData(text, settings) {
  const tooMany = `The limit is ${settings.most.toLocaleString("en")} observations.`;
  let entries = text.split(/[\s,;]+/).filter(Boolean);
  if (settings.kind === "binary") {
    const counts = text.replace(/,(?=\d{3})/g, "").match(/^\s*(\d+)\s+of\s+(\d+)\s*$/i);
    if (counts) {
      const [, k, n] = counts.map(Number);
      if (k > n) return `“${text.trim().slice(0, 30)}” has more successes than trials.`;
      // Spread evenly, as a preset's are.
      return n > settings.most ? tooMany : Array.from({ length: n }, (_, i) => +((i * k) % n < k));
    }
    entries = entries.flatMap((word) => (/^[01ht]+$/i.test(word) ? [...word] : word));
  } else if (/\d,?[\s;]+\S/.test(text)) {
    const unclear = text.match(/[\d.]{1,15},\d[\d.]{0,15}/);
    if (unclear) return `“${unclear[0]}” could be one number or two. Write decimals with a point.`;
  }
  if (entries.length > settings.most) return tooMany;
  const data = entries.map((entry) => readObservation(entry, settings));
  return data.find((x) => typeof x === "string") ?? /** @type {number[]} */ (data);
}
