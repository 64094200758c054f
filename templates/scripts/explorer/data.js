// Reads observations from a reader's text, and writes them back.

const SUCCESS = /^(?:1(?:\.0*)?|h|heads?|true|yes|success)$/i;
const FAILURE = /^(?:0(?:\.0*)?|tails?|false|no|failure)$/i;
const RUN = /^[01ht]+$/i;
const MISTYPED_RUN = /^(?:[ht]{3}|[ht]{2}.?[ht]*$)/i;
const COUNT = /(\d{1,3}(?:[, _]\d{3})+|\d+)/.source;
const SHARE = new RegExp(
  `^${COUNT} *(?:success(?:es)?|heads?)? *(?:(?:out *)?of|in|/) *${COUNT} *(?:trials?|flips?|tosses)?$`,
  "i",
);

/** @type {Record<Kind, string>} */
const FORMS = {
  binary: "Write data such as 1 0 1, HHT or 37 of 120.",
  count: "Write whole numbers from 0 up, such as 2 0 1200.",
  real: "Write numbers such as 1.5 0.25 1/3 2e-3.",
};

/** @type {(limits: Limits) => string} */
const tooMany = ({ most }) => `The limit is ${withCommas(most)} observations.`;

/** @type {(count: number, limits: Limits) => void} */
function limitCount(count, limits) {
  if (count > limits.most) throw new DataFault(tooMany(limits));
}

/** @type {(pieces: Piece[], index: number, fault: string) => DataFault} */
function faultAt(pieces, index, fault) {
  return new DataFault(`Entry ${withCommas(index + 1)}, ${quoted(pieces[index].text)}, ${fault}`, pieces[index]);
}

/** @type {(word: string) => boolean} */
const isOutcome = (word) => RUN.test(word) || SUCCESS.test(word) || FAILURE.test(word);
/** @type {(cell: string) => boolean} */
const isHeadingOfOutcomes = (cell) =>
  HEADING.test(cell) && !MISTYPED_RUN.test(cell) && !isOutcome(cell.split(/[ ,]/)[0]);

/** @type {(text: string, words: Piece[], wrong: number) => DataFault} */
function faultInOutcomes(text, words, wrong) {
  const meantAsShare = words.length <= 5 && /^\s*(?:[2-9]|\d+[2-9])\d*\s*[/:a-z]|\d\s*(?:of|out)/i.test(text);
  if (meantAsShare) {
    const all = { text: text.trim(), start: text.search(/\S/) };
    return new DataFault(`${quoted(all.text)} is not a count of successes and trials. ${FORMS.binary}`, all);
  }
  const fault = `is not a success or a failure. ${FORMS.binary}`;
  const run = words[wrong];
  const place = run.text.search(/[^01ht]/i);
  if (run.text.length <= 10 || place < 1) return faultAt(words, wrong, fault);
  const slip = { text: run.text[place], start: run.start + place };
  return new DataFault(
    `${quoted(slip.text)}, at place ${withCommas(place + 1)} of ${quoted(run.text)}, ${fault}`,
    slip,
  );
}

/** @type {(text: string, limits: Limits, remarks: string[]) => Real[]} */
function readOutcomes(text, limits, remarks) {
  const share = text.trim().replace(/ +/g, " ").match(SHARE);
  if (share) {
    const [successes, trials] = share.slice(1).map((count) => Number(count.replace(/\D/g, "")));
    limitCount(trials, limits);
    if (successes > trials) throw new DataFault(`${quoted(share[0])} has more successes than trials. ${FORMS.binary}`);
    return Array.from({ length: trials }, (_, i) => ((i * successes) % trials < successes ? ONE : ZERO)); // spread evenly
  }
  const words = cellsOf(text, isHeadingOfOutcomes, remarks).flatMap((cell) => piecesOf(cell, /[^ ,]+/g));
  const wrong = words.findIndex((word) => !isOutcome(word.text));
  if (wrong >= 0) throw faultInOutcomes(text, words, wrong);
  const outcomes = words.flatMap((word) => (RUN.test(word.text) ? [...word.text] : word.text));
  limitCount(outcomes.length, limits);
  return outcomes.map((outcome) => (SUCCESS.test(outcome) ? ONE : ZERO));
}

/** @type {(x: Real, settings: Settings) => string} */
function objectionTo(x, { kind, model, limits, start }) {
  if (compare(absolute(x), powerOfTen(limits.digits)) > 0)
    return `is beyond the limit of ±${tenTo(BigInt(limits.digits))}.`;
  if (!isExact(x) || x.d > 10n ** BigInt(limits.places)) return `has more than ${limits.places} decimals.`;
  if (kind === "count" && (!isWhole(x) || x.n < 0n)) return `is not a count. ${FORMS.count}`;
  const possible = holds(model.support, { x }) && model.statistics.every((term) => hasSize(evaluate(term, { x })));
  const bounded = possible && toFloat(logProduct(model.observation, { x, at: numberOf(start) })) < Infinity;
  return bounded ? "" : `is not a value that this model allows. ${allowedBy(model)}`;
}

/** @type {(model: Model) => string} */
function allowedBy({ support }) {
  const bound = support.find(({ value, signs }) => value === "x" && !signs.includes(-1));
  if (bound) return bound.signs.includes(0) ? "None may be negative." : "Each must be above 0.";
  const allowed = ["0.5", "1", "2", "12", "150", "-1"].filter((x) => holds(support, { x: numberOf(x) }));
  return allowed.length ? `It takes values such as ${allowed.slice(0, 3).join(" ")}.` : "";
}

/** @type {(text: string, settings: Settings, remarks: string[]) => Real[]} */
function readMeasurements(text, settings, remarks) {
  const entries = entriesOf(text, settings.kind, remarks);
  limitCount(entries.length, settings.limits);
  /** @type {Map<string, Real>} */
  const checked = new Map();
  return entries.map(({ number }, index) => {
    const x = checked.get(number) ?? readNumber(number);
    if (!x) throw faultAt(entries, index, `is not a number. ${FORMS[settings.kind]}`);
    const objection = checked.has(number) ? "" : objectionTo(x, settings);
    if (objection) throw faultAt(entries, index, objection);
    checked.set(number, x);
    return x;
  });
}

/** The remarks tell of any choice that was made in reading.
 * @type {(text: string, settings: Settings) => {data: Real[], remarks: string[]} | DataFault} */
function readData(text, settings) {
  /** @type {string[]} */
  const remarks = [];
  const { kind, limits } = settings;
  try {
    if (text.length > 100 * limits.most) throw new DataFault(tooMany(limits));
    const tidy = tidied(text);
    const data = kind === "binary" ? readOutcomes(tidy, limits, remarks) : readMeasurements(tidy, settings, remarks);
    return { data, remarks };
  } catch (error) {
    if (error instanceof DataFault) return error;
    throw error;
  }
}

/** For the field: with spaces, unless those could be read as parting thousands. @type {(data: Real[]) => string} */
function asTyped(data) {
  const texts = data.map((x) => plain(x));
  const spaced = texts.join(" ");
  return IN_PAIRS.test(spaced) ? texts.join("; ") : spaced;
}
