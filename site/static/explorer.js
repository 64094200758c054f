// The explorer's state (the data and the candidate), its controls, and its place in the address.

/** @param {Settings} settings */
function startExplorer(settings) {
  const { presets, places, low, high } = settings;
  const binary = settings.kind === "binary";
  const root = find(document, "#explorer");
  const message = find(root, ".message");
  const [field, slider, number] = root.querySelectorAll("input");
  const presetButtons = [...find(root, ".presets").children];
  const curves = [...root.querySelectorAll(".curve path")].map((path) => `${path.getAttribute("d")}`);
  let data = /** @type {number[]} */ ([]);
  let at = 0;
  let timer = 0;
  let savedAt = -Infinity;
  let address = "";
  /** @type {View} */
  let view;

  const written = () => data.join(binary ? "" : ",");
  const read = (/** @type {string} */ text) => readData(text, settings);

  /** @param {number[]} next */
  function show(next) {
    data = next;
    const preset = presets.indexOf(written());
    view = showData(root, settings, data, preset < 0 ? [] : curves.slice(2 * preset));
    presetButtons.forEach((button, i) => button.setAttribute("aria-pressed", `${i === preset}`));
    find(root, "[name=remove]").setAttribute("aria-disabled", `${!data.length}`);
    find(root, "[name=nearest]").setAttribute("aria-disabled", `${view.best === null}`);
    field.value = data.join(" ");
  }

  function save() {
    savedAt = performance.now();
    address = `?data=${written()}&at=${at.toFixed(places)}`;
    history.replaceState(null, "", address + location.hash);
  }

  /** @type {(value: number, problem: string) => string} */
  function place(value, problem) {
    clearTimeout(timer);
    at = stopNear(settings, value);
    slider.value = at.toFixed(places);
    if (document.activeElement !== number || +number.value !== at) number.value = at.toFixed(places);
    message.textContent = problem;
    return view.draw(at);
  }

  /** @type {(value: number, problem?: string) => void} */
  function move(value, problem = "") {
    const summary = place(value, problem);
    if (performance.now() - savedAt > 400) save(); // browsers limit how often the address may change
    timer = setTimeout(() => {
      // once the value has settled
      save();
      find(root, "#explorer-status").textContent = `${summary} ${find(root, ".notes").innerText}`;
    }, 250);
  }

  /** @type {(next: number[] | string, candidate?: number) => void} */
  function edit(next, candidate = at) {
    if (typeof next === "string") return void (message.textContent = `${next} The data are unchanged.`);
    show(next);
    move(candidate);
    save();
  }

  function load() {
    const query = new URLSearchParams((address = location.search));
    const text = query.get("at") ?? settings.at;
    const found = read(query.get("data") ?? presets[0]);
    const value = float(readRational(text.slice(0, 40)) ?? NaN);
    let fault = typeof found === "string" ? found : "";
    if (!(value >= +low && value <= +high))
      fault ||= `The candidate “${text.slice(0, 30)}” is not a number from ${low} to ${high}.`;
    show(/** @type {number[]} */ (fault ? read(presets[0]) : found));
    if (fault) place(+settings.at, `This address could not be read, so the default is shown. ${fault}`);
    else
      place(value, stopNear(settings, value) === value ? "" : "The candidate was moved to the slider’s nearest stop.");
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    success: () => edit(read(written() + "1")),
    failure: () => edit(read(written() + "0")),
    remove: () => edit(data.slice(0, -1)),
    reset: () => edit(read(presets[0]), +settings.at),
    nearest: () => move(view.best ?? at),
  };
  root.onclick = (event) => {
    const button = /** @type {Element} */ (event.target).closest("button");
    const index = Number(button?.dataset.index);
    if (!button) return;
    if (presetButtons.includes(button)) return edit(read(presets[presetButtons.indexOf(button)]));
    if (isNaN(index)) return actions[button.name]?.();
    edit(data.flatMap((x, i) => (i !== index ? x : binary ? 1 - x : [])));
    if (!button.isConnected) (find(root, ".observations > :last-child") ?? field).focus();
  };
  root.onsubmit = (event) => {
    event.preventDefault();
    edit(read(field.value));
  };
  slider.oninput = () => move(+slider.value);
  number.oninput = () => number.value && number.validity.valid && move(+number.value);
  number.onchange = () => {
    const fine = number.value && number.validity.valid;
    move(+(number.value || at), fine ? "" : `The candidate runs from ${low} to ${high} in steps of ${settings.step}.`);
  };
  for (const plot of find(root, ".plots").children)
    followDrags(find(plot, ".frame"), (x) => move(+low + x * (+high - +low)));

  // A link to another state of this page loads in place.
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link?.search || !link.href.startsWith(location.href.split(/[?#]/)[0] + link.search + "#explorer")) return;
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    history.pushState(null, "", link.href);
    load();
    root.scrollIntoView();
    root.focus({ preventScroll: true });
  });
  addEventListener("popstate", () => location.search !== address && load());
  load();
}
