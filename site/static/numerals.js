// Numbers as the reader sees them.

const READABLE = 10n ** 12n; // a longer fraction is shown rounded

/** @type {(value: number, places: number) => string} */
const fixed = (value, places) =>
  value
    .toFixed(places)
    .replace(/^-(?=[0.]*$)/, "")
    .replace("-", "−");
/** @type {(exponent: number) => string} */
const raised = (exponent) => `${exponent}`.replace(/./g, (digit) => "⁰¹²³⁴⁵⁶⁷⁸⁹"[+digit] ?? "⁻");
const tenTo = (/** @type {number} */ exponent) => "10" + raised(exponent);
/** @type {(value: Rational) => boolean} */
const isLong = ({ n, d }) => n >= READABLE || -n >= READABLE || d >= READABLE;

/** A positive number from its log: six digits, or three in scientific form. @type {(log: number) => string} */
function fromLog(log) {
  const exponent = Math.floor(log / Math.LN10);
  const mantissa = fixed(10 ** (log / Math.LN10 - exponent), 2);
  if (exponent >= -4 && exponent < 6) return `${+Math.exp(log).toPrecision(6)}`;
  return mantissa === "10.00" ? `1.00 × ${tenTo(exponent + 1)}` : `${mantissa} × ${tenTo(exponent)}`;
}

/** @type {(exact: Rational | null, log: number, negative?: boolean) => string} */
function quantity(exact, log, negative) {
  const sign = negative ? "−" : "";
  const rounded = fromLog(log);
  if (!exact || isLong(exact)) return (exact && rounded.includes("×") ? "" : "≈ ") + sign + rounded;
  const n = negative ? -exact.n : exact.n;
  const size = Math.abs(float(exact));
  if (exact.d === 1n) return sign + n;
  const decimal = size >= 1e-4 && size < 1e6 ? `${+size.toPrecision(6)}` : rounded;
  const read = readRational(decimal);
  return `${sign}${n}/${exact.d} ${read?.n === n && read.d === exact.d ? "=" : "≈"} ${sign}${decimal}`;
}

/** Six decimals, unless a float as large as `largest` holds fewer.
 * @type {(value: number, largest: number) => string} */
function logarithm(value, largest) {
  if (!isFinite(value)) return value > 0 ? "+∞" : "−∞";
  if (largest >= 1e14) return value ? quantity(null, Math.log(Math.abs(value)), value < 0) : "0";
  return fixed(value, Math.min(6, 14 - `${Math.floor(largest)}`.length));
}
