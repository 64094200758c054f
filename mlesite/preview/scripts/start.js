// Keeps the open page up with the server. `mlesite serve` joins this folder's files, and never publishes them.

/** @typedef {{page: string, styles: string, others: string}} Stamps checksums of this page and of the files beside it */
/** @typedef {{html: string | null, stamps: Stamps, problems: string}} News `html` is null until a build has passed */

const STOPPED = "The preview server has stopped. Run mlesite serve again, and this page will reconnect.";

function noticePanel() {
  const panel = document.createElement("pre");
  panel.id = "mlesite-problems";
  panel.tabIndex = 0;
  panel.toggleAttribute("data-preview");
  panel.setAttribute("role", "alert");
  panel.style.cssText = `position: fixed; inset: auto 0 0; z-index: 1000; max-height: 50vh; overflow: auto; margin: 0;
    padding: 1rem; border: 0; border-top: 4px solid #ff6b6b; border-radius: 0; background: #1d1d21; color: #fff;
    font: 14px/1.5 ui-monospace, monospace; white-space: pre-wrap`;
  return panel;
}

/** @param {HTMLOrSVGScriptElement} script */
function startPreview(script) {
  const panel = noticePanel();
  /** @type {Stamps} */
  let stamps = JSON.parse(`${script.dataset.preview}`);
  /** The page as it was sent, before any script changed it. @type {Document | undefined} */
  let sent;
  /** @type {EventSource | undefined} */
  let events;

  /** @param {string} text */
  function say(text) {
    if (panel.textContent !== text) panel.textContent = text;
    if (!text) panel.remove();
    else if (!panel.isConnected) document.body.append(panel);
  }

  /** @type {(old: Document, fresh: Document) => boolean} */
  function patchPage(old, fresh) {
    const scroll = noteScroll();
    const isPatched = patchNode(document.documentElement, old.documentElement, fresh.documentElement);
    restoreAttempts(noteAttempts()); // so that the feedback is the new one
    restoreScroll(scroll);
    return isPatched;
  }

  /** @param {News} news */
  function hear({ html, stamps: latest, problems }) {
    say(problems.trimEnd());
    if (html === null) return;
    const fresh = new DOMParser().parseFromString(html, "text/html");
    const hasSameFiles = latest.others === stamps.others;
    const isCurrent = hasSameFiles && (latest.page === stamps.page || (sent && patchPage(sent, fresh)));
    if (!isCurrent) {
      events?.close();
      if (sent) followPresets(sent, fresh);
      return location.reload();
    }
    if (latest.styles !== stamps.styles) reloadStyles();
    sent = fresh;
    stamps = latest;
  }

  function listen() {
    events?.close();
    events = new EventSource(`/.mlesite/events${location.pathname}`);
    events.onerror = () => say(STOPPED);
    events.onmessage = (message) => {
      hear(JSON.parse(message.data));
      restIfHidden();
    };
  }

  // A browser allows six connections to one host, so tabs that are out of sight give theirs up.
  function restIfHidden() {
    if (document.hidden) events?.close();
  }

  document.addEventListener("visibilitychange", () => (document.hidden ? restIfHidden() : listen()));
  addEventListener("DOMContentLoaded", listen);
  // A page that says "not found" while its lesson is away must not forget the place in that lesson.
  if (!script.hasAttribute("data-missing")) keepPlaceOverReloads();
}

if (document.currentScript) startPreview(document.currentScript);
