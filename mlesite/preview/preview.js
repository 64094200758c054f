// Added to each page by `mlesite serve`, and never published. The explorer's state is in the address, so a reload
// keeps it, and the browser keeps the scroll position.
(() => {
  const version = document.currentScript?.dataset.version;
  const panel = document.createElement("pre");
  panel.id = "mlesite-problems";
  panel.tabIndex = 0;
  panel.setAttribute("role", "alert");
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 50vh; overflow: auto; margin: 0;
    padding: 1rem; border: 0; border-top: 4px solid #ff6b6b; border-radius: 0; background: #1d1d21; color: #fff;
    font: 14px/1.5 ui-monospace, monospace; white-space: pre-wrap`;

  /** @type {EventSource | undefined} */
  let events;

  // A browser allows six connections to one host, so tabs that are out of sight give theirs up.
  function listen() {
    events?.close();
    if (document.hidden) return;
    events = new EventSource("/.mlesite/events");
    events.onmessage = (message) => {
      const state = JSON.parse(message.data);
      if (state.version !== version) return location.reload();
      panel.textContent = state.problems.trimEnd();
      if (state.problems) document.body.append(panel);
      else panel.remove();
    };
  }

  document.addEventListener("visibilitychange", listen);
  listen();
})();
