// The inspector. mlesite/figures/readouts.py says the same of the presets.

/** Each output's text and exact value. On a flat curve any candidate is a best one.
 * @type {(fit: Fit, at: Real, log: Real, flat: boolean) => Record<string, Readout>} */
function readoutsOf(fit, at, log, flat) {
  /** @type {(powers: Power[] | null, log: Real) => Readout} */
  function readoutOf(powers, log) {
    const exact = powers && multiplyOut(powers);
    return { text: product(exact, log), exact };
  }

  const { estimate } = fit;
  const lack = fit.lack === "tie" ? "no unique estimate" : "no maximum";
  const here = fit.powers(at);
  const found = {
    mle: estimate ? { text: quantity(estimate), exact: isExact(estimate) ? estimate : null } : { text: lack },
    likelihood: readoutOf(here, log),
    loglik: { text: logarithm(log) },
  };
  const allTie = fit.lack === "tie" && flat;
  const best = allTie ? at : estimate;
  const peak = allTie ? log : fit.peak;
  if (!best || !hasSize(peak)) return found;

  const most = fit.powers(best);
  const inverse = most?.map(([base, power]) => /** @type {Power} */ ([base, -power]));
  const quotient = here && inverse ? [...here, ...inverse] : null;
  return {
    ...found,
    "max-likelihood": readoutOf(most, peak),
    ratio: readoutOf(compare(best, at) === 0 ? [] : quotient, minus(log, peak)),
    gap: { text: logarithm(minus(peak, log)) },
  };
}

/** @type {(root: Element, found: Record<string, Readout>) => void} */
function showReadouts(root, found) {
  for (const output of root.querySelectorAll("output")) {
    const { text, exact } = found[output.name] ?? { text: "none" };
    showText(output, text);
    const more = output.parentElement?.querySelector("details");
    if (!more) continue;
    more.toggleAttribute("hidden", !exact || !isLong(exact));
    // Thousands of digits are slow to write, so they wait until they are asked for.
    const writeDigits = () => {
      find(more, "p").textContent = more.open && exact ? `${exact.n}/${exact.d}` : "";
    };
    more.ontoggle = writeDigits;
    writeDigits();
  }
}
