// The inspector.

/** Each output's text and exact value. On a flat curve any candidate is a best one.
 * @type {(fit: Fit, at: Value, flat: boolean) => Record<string, [string, (Rational | null)?]>} */
function readouts(fit, at, flat) {
  const { estimate } = fit;
  const best = fit.lack === "tie" && flat ? at : estimate;
  const log = fit.log(at);
  const peak = best === null ? NaN : fit.log(best);
  const size = float(estimate ?? 0);
  const largest = Math.max(0, ...[log, peak].filter(isFinite).map(Math.abs));
  /** @type {(powers: Power[] | null, log: number) => [string, (Rational | null)?]} */
  const product = (powers, log) => {
    if (log === -Infinity) return ["0"];
    const exact = powers && multiplyOut(powers);
    return [quantity(exact, log), exact];
  };
  const exact = estimate && isExact(estimate) ? estimate : null;
  const here = fit.powers(at);
  /** @type {ReturnType<typeof readouts>} */
  const found = { likelihood: product(here, log), loglik: [logarithm(log, largest)] };
  if (estimate === null) found.mle = [fit.lack === "tie" ? "no unique estimate" : "no maximum"];
  else found.mle = [size ? quantity(exact, Math.log(Math.abs(size)), size < 0) : "0", exact];
  if (best === null || !isFinite(peak)) return found;
  const most = fit.powers(best);
  const under = most?.map(([base, power]) => /** @type {Power} */ ([base, -power]));
  found["max-likelihood"] = product(most, peak);
  found.ratio = product(float(best) === float(at) ? [] : here && under ? here.concat(under) : null, log - peak);
  found.gap = [logarithm(Math.max(0, peak - log), largest)];
  return found;
}

/** @type {(root: Element, found: ReturnType<typeof readouts>) => void} */
function showReadouts(root, found) {
  for (const output of root.querySelectorAll("output")) {
    const [text, exact] = found[output.name] ?? ["none"];
    const more = output.parentElement?.querySelector("details");
    output.value = text;
    if (!more) continue;
    more.hidden = !exact || !isLong(exact);
    // Thousands of digits are slow to write, so they wait until they are asked for.
    const write = () => (more.children[1].textContent = more.open && exact ? `${exact.n}/${exact.d}` : "");
    more.ontoggle = write;
    write();
  }
}
