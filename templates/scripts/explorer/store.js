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

  function goToExplorer() {
    root.scrollIntoView();
    root.focus({ preventScroll: true });
  }

  /** @param {URL | Location} address */
  function load(address) {
    const found = stateAt(address, settings, state.sample);
    if (found.state.sample !== state.sample || state.draft !== null) earlier.push(state);
    adopt(found.state);
    say("data", found.remark, true);
    search = address.search;
  }

  // A link to another state of this page loads in place.
  addEventListener("click", (event) => {
    const link = /** @type {Element} */ (event.target).closest("a");
    if (!link?.href || event.ctrlKey || event.metaKey || event.shiftKey) return;
    const address = new URL(link.href);
    const [there, here] = [address, location].map(({ host, pathname }) => host + pathname.replace(/index\.html$/, ""));
    const setsState = link.getAttribute("href")?.includes("?") && address.hash.startsWith("#explorer");
    if (there !== here || !setsState) return;
    event.preventDefault();
    writer.write({ address: address.search + address.hash, draft: null }, true);
    writer.flush();
    load(address);
    goToExplorer();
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

  // A link that someone shared leads to the explorer. After Back or a reload, the reader's own place is kept.
  const { data, at } = partsOf(location);
  const isShared = !history.state && (data !== null || at !== null);
  const hash = isShared && !/^#(?:explorer|data=)/.test(location.hash) ? "#explorer" : location.hash;
  history.replaceState({ ...history.state, draft: state.draft }, "", location.href.split("#")[0] + hash);
  if (isShared) addEventListener("DOMContentLoaded", () => root.scrollIntoView());

  adopt(state);
  say("data", loaded.remark, true);
  return { current: () => state, adjust, replace, undo, say };
}
