// The explorer's state (the data and the candidate), its controls, and its place in the address.

/** @param {Settings} settings */
function startExplorer(settings) {
  const { model, kind, presets, places } = settings, low = +settings.low, width = +settings.high - low, step = +settings.step;
  const root = find(document, "#explorer"), box = find(root, ".observations"), message = find(root, ".message");
  const [field, slider, number] = root.querySelectorAll("input"), binary = kind === "binary";
  const plots = [...find(root, ".plots").children], presetButtons = [...find(root, ".presets").children];
  const paths = [...root.querySelectorAll(".curve path")].map((path) => path.getAttribute("d") ?? "");
  let data = /** @type {number[]} */ ([]), at = +settings.at, timer = 0, saved = "", redraw = () => "";
  let fit = fitTo(model, data);

  const written = () => data.join(binary ? "" : ",");
  /** The slider's stop at or next to a value. @type {(value: number, round?: (x: number) => number) => number} */
  const stop = (value, round = Math.round) =>
    +(low + step * Math.max(0, Math.min(Math.floor(width / step + 1e-9), round((value - low) / step)))).toFixed(places);

  function nearest() {
    if (fit.estimate === null) return at;
    const [below, above] = [Math.floor, Math.ceil].map((round) => stop(float(fit.estimate ?? 0), round));
    return fit.log(constant(above)) > fit.log(constant(below)) ? above : below;
  }

  /** @param {number[]} next */
  function show(next) {
    fit = fitTo(model, (data = next));
    const estimate = float(fit.estimate ?? NaN), top = fit.log(fit.estimate ?? NaN), best = nearest();
    const peak = (estimate - low) / width, inside = peak >= 0 && peak <= 1 ? peak : null, preset = presets.indexOf(written());
    const logAt = (/** @type {number} */ x) => fit.log(low + x * width), [highest, fall] = extent(logAt, inside);
    const axes = plots.map((_, i) => axis(i > 0, highest, fall || 1)), showFactors = showObservations(box, data, fit, settings);
    plots.forEach((plot, i) => drawCurve(plot, axes[i], paths[2 * preset + i] ?? trace((x) => axes[i].height(logAt(x)), inside)));
    presetButtons.forEach((button, i) => (button.ariaPressed = `${i === preset}`));
    find(root, "[name=remove]").ariaDisabled = `${!data.length}`;
    find(root, "[name=nearest]").ariaDisabled = `${fit.estimate === null}`;
    field.value = data.join(" ");
    redraw = () => {
      const exact = constant(at), log = fit.log(exact), x = (at - low) / width, found = readouts(fit, exact, !fall);
      let slope = fit.slope(exact) * width;
      const inward = x < 0.5 ? 1e-7 : -1e-7; // at a boundary the slope's formula may be 0/0
      if (!isFinite(slope)) slope = (logAt(x + inward) - log) / inward;
      const position = at === estimate ? (Math.abs(slope) < 1e-4 ? "peak" : "edge") : slope > 0 ? "rising" : slope < 0 && "falling";
      const notes = [
        fit.estimate === null ? (data.length ? fit.lack : "empty") : inside === null && "outside",
        log === -Infinity ? "impossible" : inside !== null && at === best && at !== estimate ? "between" : position,
      ];
      for (const note of root.querySelectorAll("span")) if (note.dataset.note) note.hidden = !notes.includes(note.dataset.note);
      const summary = `Candidate ${fixed(at, places)}, log-likelihood ${found.loglik[0]}. Estimate: ${found.mle[0]}.`;
      plots.forEach((plot, i) => {
        drawMarks(plot, axes[i], { x, log, slope, peak, top });
        find(plot, ".frame").ariaLabel = `${find(plot, "p").textContent?.trim()} against ${model.parameter}. ${summary}`;
      });
      showFactors(exact);
      showReadouts(root, found);
      return summary;
    };
  }

  function save() {
    saved = `?data=${written()}&at=${at.toFixed(places)}`;
    history.replaceState(null, "", saved + location.hash);
  }

  /** @type {(next: number, problem?: string, quiet?: boolean) => void} */
  function move(next, problem = "", quiet = false) {
    at = next;
    slider.value = at.toFixed(places);
    if (document.activeElement !== number || +number.value !== at) number.value = slider.value;
    message.textContent = problem;
    const summary = redraw();
    clearTimeout(timer);
    // Once the value settles: browsers limit how often the address may change, and speech is slow.
    if (!quiet) timer = setTimeout(() => {
      save();
      find(root, "#explorer-status").textContent = `${summary} ${find(root, ".notes").innerText}`;
    }, 300);
  }

  /** @type {(next: number[] | string, candidate?: number) => void} */
  function edit(next, candidate = at) {
    if (typeof next === "string") return void (message.textContent = `${next} The data are unchanged.`);
    show(next);
    move(candidate);
    save();
  }

  function load() {
    const query = new URLSearchParams((saved = location.search)), text = query.get("at") ?? settings.at;
    const read = readData(query.get("data") ?? presets[0], settings), value = float(readRational(text) ?? NaN);
    const fault = typeof read === "string" ? read : !(value >= low && value <= +settings.high) &&
      `The candidate “${text.slice(0, 30)}” is not a number from ${low} to ${settings.high}.`;
    show(/** @type {number[]} */ (fault ? readData(presets[0], settings) : read));
    if (fault) move(+settings.at, `This address could not be read, so the default is shown. ${fault}`, true);
    else move(stop(value), stop(value) === value ? "" : "The address’s candidate was moved to the slider’s nearest stop.", true);
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    success: () => edit(readData(written() + 1, settings)),
    failure: () => edit(readData(written() + 0, settings)),
    remove: () => edit(data.slice(0, -1)),
    reset: () => edit(readData(presets[0], settings), +settings.at),
    nearest: () => move(nearest()),
  };
  root.onclick = (event) => {
    const button = /** @type {Element} */ (event.target).closest("button"), index = Number(button?.dataset.index);
    if (!button) return;
    if (presetButtons.includes(button)) return edit(readData(presets[presetButtons.indexOf(button)], settings));
    if (isNaN(index)) return actions[button.name]?.();
    edit(data.flatMap((x, i) => (i !== index ? x : binary ? 1 - x : [])));
    if (!button.isConnected) (find(box, "button:last-child") ?? field).focus();
  };
  root.onsubmit = (event) => {
    event.preventDefault();
    edit(readData(field.value, settings));
  };
  slider.oninput = () => move(stop(+slider.value));
  number.oninput = () => number.value && number.validity.valid && move(stop(+number.value));
  number.onchange = () => {
    const typed = number.value, fine = typed && number.validity.valid;
    move(typed ? stop(+typed) : at, fine ? "" : `The candidate runs from ${low} to ${settings.high} in steps of ${step}.`);
    number.value = slider.value;
  };
  for (const plot of plots) followDrags(find(plot, ".frame"), (share) => move(stop(low + share * width)));

  // A link to this page with another state loads in place.
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link?.search || link.href.split("?")[0] !== location.href.split(/[?#]/)[0] || link.hash !== "#explorer") return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.href);
    load();
    root.scrollIntoView();
    root.focus({ preventScroll: true });
  });
  addEventListener("popstate", () => location.search !== saved && load());
  load();
}
