// Reads a number as people type one: 7/10, 70%, 7 out of 10, 4⅔, 2 ln 2 − 1, θ = 0.7, 0.25 per year.

const LONGEST_TYPED = 200; // characters

/** @type {[RegExp, string][]} */
const RESPELLINGS = [
  [/[−–—‐]/g, "-"],
  [/\*\*/g, "^"],
  [/[×·⋅∙]|\\times|\\cdot|(?<=[\d)]\s*)x(?=\s*[\d(])/g, "*"],
  [/[÷⁄∕]|\\div|(?<=\d\s*)(?:out\s*of|of|in|over|per)(?=\s*\d)/g, "/"],
  [/\\approx|[≈≃≅~]|\b(?:is|about|around|roughly|approx(?:imately)?)\b\.?/g, "="],
  [/,?\s+(?:or|i\.e\.)\s/g, "="],
  [/(?<=[\d%])\s+\(=?\s*([\d./]+%?)\)\s*$/g, "=$1"], // said twice, as in 7/10 (0.7)
  [/per\s*cent\b/g, "%"],
  [/\\left|\\right|\\[,;! ]|[\\$]/g, ""],
  [/[[{]/g, "("],
  [/[\]}]/g, ")"],
  [/√/g, " sqrt "],
  [/π/g, " pi "],
  [/(?<=(?:^|[^\d.])\d{1,3}) (?=\d{3}(?![\d/]))/g, ""], // a space between thousands
  [/(?<![\d./^]|\^-)(\d+)\s+(?:and\s+)?(\d+\s*\/\s*\d+)(?![\d.])/g, "($1+$2)"], // a mixed number
  [/\.(?=\()/g, "?"], // 4.(6) may recur, and is no product
  [/[.…]+\s*(?==|$)/g, ""],
];

/** @type {Map<string, (x: Real) => Real>} */
const FUNCTIONS = new Map([
  ["ln", logOf],
  ["log", logOf],
  ["log10", (x) => over(logOf(x), LOG_TEN)],
  ["exp", expOf],
  ["sqrt", (x) => raise(x, ratio(1n, 2n))],
]);

const TOKENS = /(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|log10(?=\s*\()|[\p{L}\p{M}]+|\S/gu;
const UNITS =
  /(?<=[\d)%]|\se|\/e|pi)\s*(?:\/\s*)?(?!(?:e|pi)\b)(?:\p{L}{2,}|[ghms]\b|a\s+\p{L})[\p{L}\s/]*(?:\^\(?-?\d\)?)?\s*$/u;
// Words that change the number before them, and so are not its unit.
const NOT_UNITS =
  /\b(?:hundred|thousand|[mb]illion|dozen|hal[fv]|third|quarter|(?:four|fif|six|seven|eigh|nin|ten)th|squared|cubed|times|not|ln|log|exp|sqrt|pi)/;

/** @type {(text: string) => string} */
function respelled(text) {
  const flat = text
    .replace(/[⁻⁰¹²³⁴-⁹]+(?![⁰¹²³⁴-⁹⁄])/g, "^($&)")
    .replace(/[¼-¾⅐-⅞]/g, " $&")
    .normalize("NFKC")
    .toLowerCase();
  return RESPELLINGS.reduce((result, [pattern, spelling]) => result.replace(pattern, spelling), flat);
}

/** By recursive descent. A token out of place leaves no value. @type {(text: string) => Real} */
function calculate(text) {
  const tokens = [...(text.match(TOKENS) ?? [])];
  /** @type {(...wanted: string[]) => boolean} */
  const comesNext = (...wanted) => wanted.includes(tokens[0]);
  /** @type {(...wanted: string[]) => string | undefined} */
  const take = (...wanted) => (comesNext(...wanted) ? tokens.shift() : undefined);

  /** @returns {Real} */
  function sum() {
    let value = term();
    while (comesNext("+", "-")) {
      const operate = tokens.shift() === "+" ? plus : minus;
      value = operate(value, term());
    }
    return value;
  }

  function term() {
    let value = signed(adjacent);
    while (comesNext("*", "/")) {
      const operate = tokens.shift() === "*" ? times : over;
      value = operate(value, signed(adjacent));
    }
    return value;
  }

  /** @type {(operand: () => Real) => Real} */
  function signed(operand) {
    return take("+", "-") === "-" ? negative(operand()) : operand();
  }

  /** Factors with no sign between them, as in 2 ln 2. Two bare numbers are not a product. */
  function adjacent() {
    let value = power();
    while (/^[(\p{L}]/u.test(tokens[0] ?? "")) value = times(value, power());
    return value;
  }

  /** @returns {Real} */
  function power() {
    const base = atom();
    if (take("%")) return over(base, whole(100));
    return take("^") ? raise(base, signed(power)) : base;
  }

  /** @returns {Real} */
  function atom() {
    const token = tokens.shift() ?? "";
    const apply = FUNCTIONS.get(token);
    if (apply) return apply(tokens[0] === "(" ? atom() : power());
    if (/^[dt]?frac$/.test(token)) return over(atom(), atom());
    if (token === "e") return EULER;
    if (token === "pi") return PI;
    if (token !== "(") return readNumber(token) ?? NO_VALUE;
    const value = sum();
    return take(")") ? value : NO_VALUE;
  }

  const value = sum();
  return tokens.length ? NO_VALUE : value;
}

/** @type {(text: string) => Side} */
function readSide(text) {
  const bare = text.replace(UNITS, (units) => (NOT_UNITS.test(units) ? units : "")).trim();
  const digits = bare.match(/^[-+]?\s*\d*\.?(\d*)(?:e([-+]?\d+))?\s*(%?)$/);
  const places = digits && digits[1].length - Number(digits[2] ?? 0) + (digits[3] ? 2 : 0);
  return { value: calculate(bare), places };
}

/** The numbers that the text sets equal to each other, or none if it cannot be read. A comma is a decimal comma.
 * @type {(text: string) => Side[]} */
function readTyped(text) {
  if (text.length > LONGEST_TYPED) return [];
  const texts = respelled(text.replace(/,(?=\d)/g, ".")).split(/=|(?<=\p{L}\p{M}*\s*):/u);
  const sides = texts.filter((side) => side.trim()).map((side) => ({ text: side, ...readSide(side) }));
  // What comes first may name the answer, as in θ = k/n = 0.7.
  while (sides.length && !hasSize(sides[0].value) && /\p{L}/u.test(sides[0].text)) sides.shift();
  return sides.every((side) => hasSize(side.value)) ? sides : [];
}

/** Could these digits be that value, rounded or cut short? @type {(side: Side, value: Real) => boolean} */
function abbreviates({ value: written, places }, value) {
  if (places === null || signOf(written) * signOf(value) < 0) return false;
  const lost = toFloat(over(minus(absolute(value), absolute(written)), powerOfTen(-places)));
  return lost >= -0.5 && lost < 1;
}

/** Equal, but for the rounding of logs and roots. @type {(a: Real, b: Real) => boolean} */
function isSame(a, b) {
  const difference = minus(a, b);
  return isExact(difference) ? !difference.n : Math.abs(toFloat(over(difference, b.n ? b : ONE))) < 1e-50;
}

/** The side that all the others equal or abbreviate, if there is one. @type {(sides: Side[]) => Side | undefined} */
function fullestOf(sides) {
  return sides.find(({ value }) => sides.every((other) => isSame(other.value, value) || abbreviates(other, value)));
}
