// The controls that change the data.

/** Selects a part of the field's text, and scrolls to it. @type {(field: HTMLTextAreaElement, piece: Piece) => void} */
function pointAt(field, { text, start }) {
  const all = field.value;
  field.focus({ preventScroll: true });
  field.value = all.slice(0, start + text.length);
  const bottom = field.scrollHeight;
  field.value = all;
  field.setSelectionRange(start, start + text.length);
  field.scrollTop = bottom - field.clientHeight;
}

/** A list takes the place of an untouched preset. Anywhere else, it is kept apart from its neighbours.
 * @type {(field: HTMLTextAreaElement, text: string, overPreset: boolean) => void} */
function pasteInto(field, text, overPreset) {
  const isSeveral = /\S[\s,;]+\S|^\s*(?:[01ht]{3,}|\d+\/\d+)\s*$/i.test(text);
  if (overPreset && isSeveral && field.selectionStart === field.selectionEnd) field.select();
  const gap = /[\n\t;]/.test(text.trim()) ? "\n" : " ";
  const before = /\S$/.test(field.value.slice(0, field.selectionStart)) ? gap : "";
  const after = /^\S/.test(field.value.slice(field.selectionEnd)) ? gap : "";
  field.setRangeText(before + text.trimEnd() + after, field.selectionStart, field.selectionEnd, "end");
}

/** What is typed or pasted is a draft until it is sent.
 * @type {(field: HTMLTextAreaElement, store: Store, send: () => void) => void} */
function connectField(field, store, send) {
  function keepDraft() {
    store.adjust({ draft: field.value === store.current().sample.typed ? null : field.value });
    store.say("data", "");
  }
  field.oninput = keepDraft;
  field.onpaste = (event) => {
    const { sample, draft } = store.current();
    event.preventDefault();
    pasteInto(field, event.clipboardData?.getData("text/plain") ?? "", sample.preset >= 0 && draft === null);
    keepDraft();
  };
  field.onkeydown = (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    send();
  };
  field.form?.addEventListener("submit", (event) => {
    event.preventDefault();
    send();
  });
}

/** @type {(parts: Parts, settings: Settings, store: Store) => void} */
function connectEditing({ root, field, presets }, settings, store) {
  /** @type {(data: Real[], how: {remarks?: string[], small?: boolean, draft?: string | null, usesDraft?: boolean}) => void} */
  function use(data, { remarks = [], small, draft = null, usesDraft }) {
    const sample = sampleOf(data, settings);
    const before = store.current().at;
    const at = carriedOver(before, sample, settings);
    const move = `The candidate moved to ${candidateText(at, sample)}, to stay on the slider.`;
    const said = compare(at, before) === 0 ? remarks : [...remarks, move];
    store.replace({ sample, at, draft, usesDraft }, { remark: said.join(" "), small });
  }

  /** What the field holds, or null once the reader has been told what is wrong with it. */
  function readField() {
    const { sample, draft } = store.current();
    if (draft === null) return { data: sample.data, remarks: [] };
    const found = readData(draft, settings);
    if (!(found instanceof DataFault)) return found;
    store.say("data", found.message, true);
    if (found.piece) pointAt(field, found.piece);
    find(root, "#explorer-message").scrollIntoView({ block: "nearest" });
    return null;
  }

  function useField() {
    const found = readField();
    if (!found) return;
    const count = found.data.length;
    const read = count ? `Read ${withCommas(count)} observation${count > 1 ? "s" : ""}.` : "Undo brings the data back.";
    use(found.data, { remarks: [read, ...found.remarks], usesDraft: true });
  }

  /** A small edit starts from what the field holds, used or not. @type {(change: (data: Real[]) => Real[]) => void} */
  function edit(change) {
    const found = readField();
    if (!found) return;
    const data = change(found.data);
    if (data.length > settings.limits.most) store.say("data", tooMany(settings.limits), true);
    else use(data, { remarks: found.remarks, small: store.current().draft === null, usesDraft: true });
  }

  /** @param {HTMLElement} tile */
  function pressTile(tile) {
    const { sample, draft } = store.current();
    const index = Number(tile.dataset.index);
    const data = [...sample.data];
    if (settings.kind === "binary") data[index] = minus(ONE, data[index]);
    else data.splice(index, 1);
    use(data, { small: true, draft });
    if (!tile.isConnected) (find(root, ".observations > :last-child") ?? field).focus();
  }

  /** @type {Record<string, () => void>} */
  const actions = {
    success: () => edit((data) => [...data, ONE]),
    failure: () => edit((data) => [...data, ZERO]),
    remove: () => edit((data) => data.slice(0, -1)),
    reset: () => store.replace(firstState(settings), {}),
    undo: store.undo,
  };
  for (const button of find(root, ".actions").querySelectorAll("button")) button.onclick = actions[button.name];
  presets.forEach((button, index) => (button.onclick = () => use(presetData(index, settings), {})));
  find(root, ".observations").onclick = (event) => {
    const tile = /** @type {Element} */ (event.target).closest("button");
    if (tile) pressTile(tile);
  };

  connectField(field, store, useField);
}
