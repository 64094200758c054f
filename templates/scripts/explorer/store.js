// Holds the state. Every change passes through here, to the page, the address and the list of what can be undone.

/** @type {(parts: Parts, settings: Settings) => Store} */
function storeOf(parts, settings) {
  const { root } = parts;
  const show = viewOf(parts, settings);
  const writer = historyWriter();
  /** @type {State[]} */
  const earlier = [];
  const loaded = stateAt(location, settings);
  let state = { ...loaded.state, draft: history.state?.draft ?? null };
  let search = location.search;

  /** @type {Store["say"]} */
  function say(about, text, isFault = false) {
    const message = find(root, about === "data" ? "#explorer-message" : "#explorer-candidate-message");
    message.textContent = text;
    message.classList.toggle("fault", isFault);
  }

  /** @param {State} next */
  function adopt(next) {
    state = next;
    show(state);
    say("candidate", "");
    find(root, "[name=undo]").setAttribute("aria-disabled", `${!earlier.length}`);
  }

  /** @type {(isNew: boolean) => void} */
  function save(isNew) {
    const address = addressOf(state);
    search = address.split("#")[0];
    writer.write({ address, draft: state.draft }, isNew);
  }

  /** @type {Store["adjust"]} */
  function adjust(changes) {
    adopt({ ...state, ...changes });
    save(false);
  }

  /** @type {Store["replace"]} */
  function replace(next, { remark = "", small = false }) {
    const differs = next.sample.addressed !== state.sample.addressed || compare(next.at, state.at) !== 0;
    const losesDraft = state.draft !== null && !next.usesDraft && next.draft !== state.draft;
    // Text that has been used needs no keeping.
    const before = next.usesDraft ? { ...state, draft: null } : state;
    if (differs || losesDraft) earlier.push(before);
    if (before !== state && !small) writer.write({ address: addressOf(before), draft: null }, false);
    adopt({ sample: next.sample, at: next.at, draft: next.draft });
    say("data", remark);
    save((differs || losesDraft) && !small);
  }

  function undo() {
    const last = earlier.pop();
    if (!last) return;
    adopt(last);
    say("data", "");
    save(true);
  }

  /** @param {URL | Location} address */
  function load(address) {
    const found = stateAt(address, settings, state.sample);
    if (found.state.sample !== state.sample || state.draft !== null) earlier.push(state);
    adopt(found.state);
    say("data", found.remark, true);
    search = address.search;
  }

  onLinkToState((address) => {
    writer.write({ address: address.search + address.hash, draft: null }, true);
    writer.flush();
    load(address);
    root.scrollIntoView();
    root.focus({ preventScroll: true });
  });

  addEventListener("popstate", (event) => {
    writer.forget();
    const followsAnchor = !event.state && location.search === search && !location.hash.startsWith("#data=");
    if (followsAnchor) {
      history.replaceState({ draft: state.draft }, "");
      // Long data stood where the anchor now does. They go back there once the browser has scrolled.
      if (needsFragment(state.sample)) setTimeout(() => save(false));
      return;
    }
    load(location);
    if (event.state?.draft != null) adopt({ ...state, draft: event.state.draft });
  });

  arriveAt(root, state.draft);
  adopt(state);
  say("data", loaded.remark, true);
  return { current: () => state, adjust, replace, undo, say };
}
