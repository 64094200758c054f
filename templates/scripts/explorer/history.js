// Writes to the browser's history no faster than WebKit allows, which is 100 times in 10 seconds.

const PAUSE = 200; // milliseconds that earn a write
const BURST = 25; // writes that may come at once
const RESERVE = 15; // more, which only new entries may use, so that typing and dragging never hold one up

function historyWriter() {
  /** What waits to be written: an update of this entry, then a new entry.
   * @type {{update?: HistoryEntry, added?: HistoryEntry}} */
  let waiting = {};
  let busyUntil = 0;
  let timer = 0;

  function forget() {
    clearTimeout(timer);
    waiting = {};
  }

  function flush() {
    const { update, added } = waiting;
    forget();
    if (update) history.replaceState({ ...history.state, draft: update.draft }, "", update.address);
    if (added) history.pushState({ draft: added.draft }, "", added.address);
    busyUntil = Math.max(busyUntil, performance.now()) + PAUSE * (Number(!!update) + Number(!!added));
  }

  /** Back undoes a new entry. @type {(entry: HistoryEntry, isNew: boolean) => void} */
  function write(entry, isNew) {
    if (isNew || waiting.added) waiting.added = entry;
    else waiting.update = entry;
    clearTimeout(timer);
    const allowance = waiting.added ? BURST + RESERVE : BURST;
    const delay = busyUntil - performance.now() - allowance * PAUSE;
    if (delay > 0) timer = setTimeout(flush, delay);
    else flush();
  }

  /** The entry that she leaves must be up to date. @param {Event} event */
  function flushAtLink(event) {
    if (/** @type {Element} */ (event.target).closest("a[href]")) flush();
  }
  addEventListener("click", flushAtLink, true);
  addEventListener("beforeunload", flush);
  addEventListener("pagehide", flush);
  return { write, flush, forget };
}
