// Finds things again after an edit.

/** For each of the old texts, the index of what it has become among the new ones, or -1 if it is gone.
 * @type {(old: string[], fresh: string[]) => number[]} */
function pairTexts(old, fresh) {
  const pairs = old.map(() => -1);
  let start = 0;
  let oldEnd = old.length;
  let freshEnd = fresh.length;
  for (; start < oldEnd && start < freshEnd && old[start] === fresh[start]; start++) pairs[start] = start;
  while (oldEnd > start && freshEnd > start && old[oldEnd - 1] === fresh[freshEnd - 1]) pairs[--oldEnd] = --freshEnd;

  /** What stands between two unchanged neighbours was edited, as long as there is as much of it as before.
   * @type {(oldStop: number, freshStop: number) => void} */
  function pairEdited(oldStop, freshStop) {
    if (oldStop - oldNext !== freshStop - freshNext) return;
    for (let step = 0; oldNext + step < oldStop; step++) pairs[oldNext + step] = freshNext + step;
  }

  let oldNext = start;
  let freshNext = start;
  for (let index = start; index < oldEnd; index++) {
    const found = fresh.indexOf(old[index], freshNext);
    const isUnique = old.indexOf(old[index]) === old.lastIndexOf(old[index]);
    if (!isUnique || found < 0 || found >= freshEnd) continue;
    pairEdited(index, found);
    pairs[index] = found;
    oldNext = index + 1;
    freshNext = found + 1;
  }
  pairEdited(oldEnd, freshEnd);
  return pairs;
}

/** Each note whose element is still on the page, with that element.
 * @type {<N extends {text: string}, E>(notes: N[], elements: E[], textOf: (element: E) => string) => [N, E][]} */
function reunited(notes, elements, textOf) {
  const texts = notes.map(({ text }) => text);
  const pairs = pairTexts(texts, elements.map(textOf));
  return pairs.flatMap((found, index) => (found < 0 ? [] : [[notes[index], elements[found]]]));
}
