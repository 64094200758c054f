// Shows one set of data in the explorer.

/** The slider's stop at or next to a value.
 * @type {(settings: Settings, value: number, round?: (x: number) => number) => number} */
function stopNear({ low, high, step, places }, value, round = Math.round) {
  const steps = Math.min(Math.floor((+high - +low) / +step + 1e-9), round((value - +low) / +step));
  return +(+low + +step * Math.max(0, steps)).toFixed(places);
}

/** `curves` are matplotlib's, if the data are a preset's.
 * @type {(root: HTMLElement, settings: Settings, data: number[], curves: string[]) => View} */
function showData(root, settings, data, curves) {
  const low = +settings.low;
  const width = +settings.high - low;
  const fit = fitTo(settings.model, data);
  const logAt = (/** @type {number} */ x) => fit.log(low + x * width);
  const estimate = float(fit.estimate ?? NaN);
  const top = fit.log(fit.estimate ?? NaN);
  const peak = (estimate - low) / width;
  const marked = peak >= 0 && peak <= 1 ? peak : null;
  const [highest, fall] = extent(logAt, marked);
  const [below, above] = [Math.floor, Math.ceil].map((round) => stopNear(settings, estimate, round));
  const best = fit.estimate === null ? null : fit.log(above) > fit.log(below) ? above : below;

  const plots = [...find(root, ".plots").children];
  const axes = plots.map((_, i) => axis(i > 0, highest, fall || 1));
  plots.forEach((plot, i) => drawCurve(plot, axes[i], curves[i] ?? trace((x) => axes[i].height(logAt(x)), marked)));
  const showFactors = showObservations(find(root, ".observations"), data, fit, settings);

  /** Which of the page's sentences describes the candidate.
   * @type {(at: number, log: number, slope: number) => string} */
  function standing(at, log, slope) {
    if (log === -Infinity) return "impossible";
    if (at === estimate) return Math.abs(slope) < 1e-3 ? "peak" : "edge";
    if (at === best && marked !== null) return "between";
    return slope > 0 ? "rising" : slope < 0 ? "falling" : "";
  }

  /** @param {number} at */
  function draw(at) {
    const exact = constant(at);
    const log = fit.log(exact);
    const x = (at - low) / width;
    const found = readouts(fit, exact, !fall);
    const inward = x < 0.5 ? 1e-7 : -1e-7;
    const formula = fit.slope(exact) * width;
    const slope = isFinite(formula) ? formula : (logAt(x + inward) - log) / inward; // at a boundary it may be 0/0
    const notes = [
      data.length ? fit.lack : "empty",
      best !== null && marked === null && "outside",
      standing(at, log, slope),
    ];
    if (isFinite(log) && axes[1].height(log) < 0) notes.push("below");
    for (const note of root.querySelectorAll("[data-note]")) {
      note.toggleAttribute("hidden", !notes.includes(`${note.getAttribute("data-note")}`));
    }
    const candidate = fixed(at, settings.places);
    const summary = `Candidate ${candidate}, log-likelihood ${found.loglik[0]}. Estimate: ${found.mle[0]}.`;
    plots.forEach((plot, i) => {
      drawMarks(plot, axes[i], { x, log, slope, peak: marked ?? NaN, top });
      find(plot, ".frame").setAttribute(
        "aria-label",
        `${find(plot, "p").textContent} against ${settings.model.parameter}. ${summary}`,
      );
    });
    showFactors(exact);
    showReadouts(root, found);
    return summary;
  }

  return { best, draw };
}
