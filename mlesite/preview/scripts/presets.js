// Once the explorer has been touched, the address holds its data. If they are a preset's, they follow its edits.

/** @type {(page: Document) => {names: string[], data: string[], start: string} | null} */
function presetsIn(page) {
  const calls = [...page.scripts].map((script) => script.text.match(/^startExplorer\((.*)\);$/m));
  const call = calls.find(Boolean);
  if (!call) return null;
  /** @type {Settings} */
  const { presets, start } = JSON.parse(call[1]);
  const names = [...page.querySelectorAll(".explorer .presets button")].map((button) => `${button.textContent}`);
  return { names, data: presets, start };
}

/** @type {(old: Document, fresh: Document) => void} */
function followPresets(old, fresh) {
  const [before, after] = [old, fresh].map(presetsIn);
  if (!before || !after) return;
  const address = new URL(location.href);
  const shown = before.data.findIndex((data) => data === partsOf(location).data);
  if (shown === 0 && before.start !== after.start) address.searchParams.delete("at");

  const byName = after.names.indexOf(before.names[shown]);
  const data = after.data[byName >= 0 ? byName : pairTexts(before.data, after.data)[shown]];
  if (data !== undefined && data !== before.data[shown]) {
    if (data.length > LONGEST_QUERY) {
      address.searchParams.delete("data");
      address.hash = `data=${data}`;
    } else {
      address.searchParams.set("data", data);
      address.hash = "explorer";
    }
  }
  history.replaceState(history.state, "", address);
}
