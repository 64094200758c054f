// Splits a typed or pasted list into its entries. mlesite/markdown/entries.py follows the same rules, and
// tests/cases/observations.toml holds both to them.

/** What is wrong with the data, and where in their text. */
class DataFault extends Error {
  /** @param {string} message @param {Piece} [piece] */
  constructor(message, piece) {
    super(message);
    this.piece = piece;
  }
}

const SPACED = /^[-+]?[1-9]\d{0,2}(?: \d{3})+(?:[.,]\d+)?$/; // 1 200
const WITH_POINT = /^[-+]?(?:[1-9]\d{0,2}(?:,\d{3})+(?:\.\d*)?|[^,]*)$/; // 1,234.5
const WITH_COMMA = /^[-+]?(?:[1-9]\d{0,2}(?:\.\d{3})+|\d+)(?:,\d+)?(?:e[-+]?\d+|%)?$/i; // 1.234,5
const GROUPED = /(?<![\d.])[1-9](?:\d?(?:[\u00a0\u2009\u202f]\d{3})+|\d{0,2}(?:['’]\d{3})+)(?!\d)/g; // 1'200
const IN_PAIRS = /^\d \d{3}(?:[.,]\d+)?(?:,? \d \d{3}(?:[.,]\d+)?)+$/; // 1 200 1 350
const HEADING = /^(?![lio][\d.]*$)[\p{L}#]/iu; // but not a slip such as l72

/** @type {(within: Piece, pattern: RegExp) => Piece[]} */
function piecesOf({ text, start }, pattern) {
  return [...text.matchAll(pattern)].map((found) => ({ text: found[0], start: start + found.index }));
}

/** Signs are made plain, and the brackets and quotes of a list blanked. Every character keeps its place.
 * @type {(text: string) => string} */
function tidied(text) {
  return text
    .replace(/[−–]/g, "-")
    .replace(GROUPED, (number) => number.replace(/\D/g, "_"))
    .replace(/^(\s*)c(?=\()/, "$1 ")
    .replace(/^\s*[([{][^()[\]{}]*[)\]}]\s*$/, (list) => list.replace(/[()[\]{}]/g, " "))
    .replace(/["“”\u200b]|[^\S\n\r\t]/g, " ")
    .replace(/\.(?=\s*$)/, " ");
}

/** The cells between line breaks, tabs and semicolons, less any heading.
 * @type {(text: string, isHeading: (text: string) => boolean, remarks: string[]) => Piece[]} */
function cellsOf(text, isHeading, remarks) {
  const lines = piecesOf({ text, start: 0 }, /[^\r\n]+/g);
  const rows = lines.map((line) => piecesOf(line, /[^\t; ](?:[^\t;]*[^\t; ])?/g)).filter((row) => row.length);
  const cells = rows.flat();
  const isTable = rows.filter((row) => row.length > 1).length > 1;
  const heading = cells.length > 1 && isHeading(cells[0].text) ? cells[0] : null;
  const isNumbered = rows.length > 2 && rows.every((row, index) => row.length > 1 && row[0].text === `${index + 1}`);
  const namesColumns = heading && (isTable || (/\S,\S/.test(heading.text) && cells[1].text.includes(",")));
  if (isNumbered || namesColumns) {
    throw new DataFault("These data have several columns. Paste only the column of observations.", cells[0]);
  }
  if (isTable) remarks.push("The rows were read one after another, as one list.");
  if (!heading) return cells;
  remarks.push(`${quoted(heading.text)} was taken as a heading.`);
  return cells.slice(1);
}

/** @type {(piece: Piece, asOne: string, asSeveral: string) => DataFault} */
function ambiguity(piece, asOne, asSeveral) {
  const forms = `Write ${quoted(asOne)} for one, or ${quoted(asSeveral)} for several.`;
  return new DataFault(`${quoted(piece.text)} could be one number or several. ${forms}`, piece);
}

/** Splits the cells at their spaces, unless those stand between thousands. @type {(cells: Piece[]) => Piece[]} */
function wordsOf(cells) {
  const spaced = cells.filter(({ text }) => text.includes(" "));
  const isColumn = cells.length > 1;
  /** @type {(piece: Piece) => DataFault} */
  const unclear = (piece) => ambiguity(piece, piece.text.replaceAll(" ", ""), piece.text.replaceAll(" ", "; "));

  if (isColumn && spaced.length && spaced.every(({ text }) => SPACED.test(text))) {
    const couldBeRows = spaced.every(({ text }) => /^\d{3} /.test(text));
    if (couldBeRows) throw unclear(spaced[0]);
    return cells;
  }
  for (const cell of spaced) {
    const [doubtful] = piecesOf(cell, IN_PAIRS.test(cell.text) ? /^\d \d{3}/g : /(?<![\d.])\d{1,3} 0\d\d(?!\d)/g);
    if (doubtful) throw unclear(doubtful);
    const isMixed = isColumn && /^\d+ \d+\/\d+$/.test(cell.text);
    if (isMixed) throw ambiguity(cell, plain(readTyped(cell.text)[0]?.value ?? ZERO), cell.text.replace(" ", "; "));
  }
  return cells.flatMap((cell) => piecesOf(cell, /[^ ,](?:[^ ]*[^ ,])?/g));
}

/** Can the commas in it only part numbers? @type {(word: string, alone: boolean) => boolean} */
function isList(word, alone) {
  if (!alone) return /,.*,/.test(word) && !WITH_POINT.test(word);
  if (/,0\d/.test(word)) return false;
  return !WITH_POINT.test(word) || /^(?:\d{3}|\d\d,\d+),/.test(word);
}

/** Settles, for the whole list, whether a comma parts numbers, thousands or decimals.
 * @type {(words: Piece[], isColumn: boolean, kind: Kind) => Entry[]} */
function withoutCommas(words, isColumn, kind) {
  /** @type {(text: string) => string} */
  const joined = (text) => text.replace(/(?<=\d)[ _](?=\d{3}(?!\d))/g, "");
  /** @type {(pieces: Piece[], respell: (text: string) => string) => Entry[]} */
  const read = (pieces, respell) => pieces.map((piece) => ({ ...piece, number: respell(joined(piece.text)) }));
  /** @type {(text: string) => string} */
  const byPoint = (text) => text.replaceAll(",", "");
  /** @type {(text: string) => string} */
  const byComma = (text) => text.replaceAll(".", "").replace(",", ".");

  const doubtful = words.filter(({ text }) => /\d,\d/.test(text));
  const fitsPoint = words.every(({ text }) => WITH_POINT.test(joined(text)));
  const fitsComma = words.every(({ text }) => WITH_COMMA.test(joined(text)));
  if (!doubtful.length || doubtful.some(({ text }) => isList(text, words.length === 1))) {
    const entries = words.flatMap((word) => piecesOf(word, /[^,]+/g));
    return read(entries, (text) => text);
  }
  const hasPoint = doubtful.some(({ text }) => text.includes("."));
  if (words.length > 1 && (isColumn || hasPoint)) {
    if (fitsPoint && (!fitsComma || kind === "count")) return read(words, byPoint);
    if (fitsComma && !fitsPoint) return read(words, byComma);
  }
  const [{ text }] = doubtful;
  throw ambiguity(doubtful[0], WITH_POINT.test(text) ? byPoint(text) : byComma(text), text.replaceAll(",", "; "));
}

/** @type {(text: string, kind: Kind, remarks: string[]) => Entry[]} */
function entriesOf(text, kind, remarks) {
  const cells = cellsOf(text, (first) => HEADING.test(first), remarks);
  const entries = withoutCommas(wordsOf(cells), cells.length > 1, kind);
  const respelled = entries.find((entry) => entry.number !== entry.text);
  if (respelled) remarks.push(`${quoted(respelled.text.replaceAll("_", " "))} was read as ${respelled.number}.`);
  const couldBeDecimal = kind === "real" && entries.length === 2 && /^\s*[-+]?\d+,\d+\s*$/.test(text);
  if (couldBeDecimal) remarks.push("The comma was read as parting two numbers. For one, write a decimal point.");
  return entries;
}
