// Numbers as the reader sees them. mlesite/figures/numerals.py writes them the same way.

const READABLE = 10n ** 12n; // a longer fraction is shown rounded

/** @type {(text: string) => string} */
const withMinus = (text) => text.replace("-", "−");
/** @type {(count: number) => string} */
const withCommas = (count) => count.toLocaleString("en");
/** @type {(exponent: number | bigint) => string} */
const superscript = (exponent) => `${exponent}`.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[Number(digit)] ?? "⁻");
/** @type {(value: Real) => boolean} */
const isLong = ({ n, d }) => unsigned(n) >= READABLE || d >= READABLE;

/** @type {(value: Real, places: number) => string} */
function fixed(value, places) {
  const units = nearestTo({ n: value.n * 10n ** BigInt(places), d: value.d });
  const digits = `${unsigned(units)}`.padStart(places + 1, "0");
  const text = places ? `${digits.slice(0, -places)}.${digits.slice(-places)}` : digits;
  return units < 0n ? `-${text}` : text;
}

/** How many decimals write it exactly, if any number does. @type {(value: Real) => number | null} */
function placesOf({ d }) {
  let places = 0;
  for (; d > 1n; places++) {
    const common = gcd(d, 10n);
    if (common === 1n) return null;
    d /= common;
  }
  return places;
}

/** In full, as it could be typed. @type {(value: Real, fewestPlaces?: number) => string} */
function plain(value, fewestPlaces = 0) {
  const places = placesOf(value);
  return places === null ? `${value.n}/${value.d}` : fixed(value, Math.max(places, fewestPlaces));
}

/** @type {(exponent: bigint) => string} */
function tenTo(exponent) {
  return unsigned(exponent) < READABLE ? `10${superscript(exponent)}` : `10^(${scientific(ratio(exponent))})`;
}

/** Three digits of value × 10^shift. @type {(value: Real, shift?: bigint) => string} */
function scientific(value, shift = 0n) {
  if (unsigned(shift) >= READABLE) return tenTo(shift); // beside a rounded exponent, digits would mean nothing
  let exponent = magnitudeOf(value);
  if (fixed(over(absolute(value), powerOfTen(exponent)), 2) === "10.00") exponent++;
  return `${withMinus(fixed(over(value, powerOfTen(exponent)), 2))} × ${tenTo(BigInt(exponent) + shift)}`;
}

/** Six digits and at least two decimals, less any zeros at the end. @type {(value: Real) => string} */
function decimal(value) {
  const magnitude = magnitudeOf(value);
  if (magnitude < -4 || magnitude > 15) return scientific(value);
  return withMinus(fixed(value, Math.max(2, 5 - magnitude)).replace(/\.?0*$/, ""));
}

/** The number with this log, as digits from 1 to 10 and a power of ten. @type {(log: Real) => [Real, bigint]} */
function fromLog(log) {
  const nudged = plus(log, powerOfTen(-30)); // or the log of 0.001 could give 9.99… × 10⁻⁴
  const exponent = floorOf(over(nudged, LOG_TEN));
  return [expOf(minus(nudged, times(ratio(exponent), LOG_TEN))), exponent];
}

/** A readable fraction with its decimal, or else the decimal alone. @type {(value: Real) => string} */
function quantity(value) {
  const text = decimal(value);
  if (isWhole(value) && magnitudeOf(value) < 16) return text;
  if (!isExact(value) || isLong(value)) return isExact(value) && text.includes("×") ? text : `≈ ${text}`;
  const relation = text === withMinus(plain(value)) ? "=" : "≈";
  return withMinus(`${value.n}/${value.d} ${relation} `) + text;
}

/** A product, which may be far too small to hold. @type {(exact: Real | null, log: Real) => string} */
function product(exact, log) {
  if (!hasSize(log)) return "0";
  if (exact && !isLong(exact)) return quantity(exact);
  const [digits, exponent] = fromLog(log);
  const ordinary = unsigned(exponent) < 16n;
  const text = ordinary ? decimal(times(digits, powerOfTen(Number(exponent)))) : scientific(digits, exponent);
  return exact && text.includes("×") ? text : `≈ ${text}`;
}

/** Six decimals, or fewer to keep to 14 digits. @type {(value: Real) => string} */
function logarithm(value) {
  if (!hasSize(value)) return value.n > 0n ? "+∞" : "−∞";
  const places = Math.min(6, 13 - magnitudeOf(value));
  return places < 0 ? `≈ ${scientific(value)}` : withMinus(fixed(value, places));
}

/** A reader's text, as a message names it. @type {(text: string) => string} */
const quoted = (text) => `“${text.length > 30 ? text.slice(0, 30) + "…" : text}”`;
