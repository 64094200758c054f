// Takes the reader to what a link names, and back to where she was reading. A browser remembers only a distance from
// the top, which is wrong once anything above has changed its height.

const landmarks = () => [...document.querySelectorAll("main > *, footer")];

function notePlace() {
  const index = landmarks().findIndex((landmark) => landmark.getBoundingClientRect().bottom > 0);
  const place = { index, top: landmarks()[index]?.getBoundingClientRect().top };
  history.replaceState({ ...history.state, place }, "");
}

function returnToPlace() {
  const { place, ...rest } = history.state ?? {};
  const landmark = landmarks()[place?.index];
  if (!landmark) return;
  history.replaceState(rest, "");
  // After the browser's own attempt.
  requestAnimationFrame(() => setTimeout(() => scrollBy(0, landmark.getBoundingClientRect().top - place.top)));
}

function unfoldTarget() {
  const target = document.getElementById(location.hash.slice(1));
  if (!target?.closest("details:not([open])")) return;
  for (const fold of document.querySelectorAll("details")) {
    if (fold.contains(target)) fold.open = true;
  }
  target.scrollIntoView();
}

document.addEventListener("click", (event) => {
  const link = /** @type {Element} */ (event.target).closest("a[href]:not([download])");
  const opensElsewhere = event.ctrlKey || event.metaKey || event.shiftKey;
  if (link && !opensElsewhere) notePlace();
});
addEventListener("popstate", returnToPlace);
addEventListener("pageshow", returnToPlace);
addEventListener("hashchange", unfoldTarget);
unfoldTarget();
