// Numbers as fractions n/d. One stays exact, and in lowest terms, for as long as it can. After that it is `rounded`,
// to far more digits than are ever shown, so a small difference of huge logs comes out right.
// ±1/0 is ±∞, and 0/0 has no value.

const PRECISION = 256n; // bits
const LONGEST_EXACT = 1n << 600n; // cancelling a longer fraction would be slow

/** @type {Real} */ const ZERO = { n: 0n, d: 1n };
/** @type {Real} */ const ONE = { n: 1n, d: 1n };
/** @type {Real} */ const NO_VALUE = { n: 0n, d: 0n };
/** @type {Real} */ const MINUS_INFINITY = { n: -1n, d: 0n };

/** @type {(n: bigint) => bigint} */
const unsigned = (n) => (n < 0n ? -n : n);
/** @type {(n: bigint) => bigint} */
const bitsOf = (n) => BigInt(unsigned(n).toString(2).length);

/** @type {(a: bigint, b: bigint) => bigint} */
function gcd(a, b) {
  while (b) [a, b] = [b, a % b];
  return unsigned(a);
}

/** @type {(n: bigint, d?: bigint, rounded?: boolean) => Real} */
function ratio(n, d = 1n, rounded = false) {
  if (d < 0n) return ratio(-n, -d, rounded);
  if (d === 0n) return { n: BigInt(Math.sign(Number(n))), d };
  if (n === 0n) return ZERO;
  if (!rounded && unsigned(n) < LONGEST_EXACT && d < LONGEST_EXACT) {
    const common = gcd(n, d);
    return { n: n / common, d: d / common };
  }
  const shift = PRECISION + bitsOf(d) - bitsOf(n);
  if (shift < 0n) return { n: n / d, d: 1n, rounded: true };
  return { n: (n << shift) / d, d: 1n << shift, rounded: true };
}

/** @type {(count: number) => Real} */
const whole = (count) => ratio(BigInt(count));
/** @type {(exponent: number) => Real} */
const powerOfTen = (exponent) => (exponent < 0 ? ratio(1n, 10n ** BigInt(-exponent)) : ratio(10n ** BigInt(exponent)));

/** @type {(a: Real) => boolean} */
const hasSize = (a) => a.d !== 0n;
/** @type {(a: Real) => boolean} */
const isExact = (a) => hasSize(a) && !a.rounded;
/** @type {(a: Real) => boolean} */
const isWhole = (a) => isExact(a) && a.d === 1n;

/** −1, 0 or 1, or NaN. @type {(a: Real) => number} */
const signOf = (a) => (a.n || a.d ? Math.sign(Number(a.n)) : NaN);
/** @type {(a: Real, b: Real) => number} */
const compare = (a, b) => signOf({ n: a.n * b.d - b.n * a.d, d: a.d * b.d });
/** @type {(a: Real) => Real} */
const negative = (a) => ({ ...a, n: -a.n });
/** @type {(a: Real) => Real} */
const absolute = (a) => ({ ...a, n: unsigned(a.n) });

/** @type {(a: Real, b: Real) => Real} */
function plus(a, b) {
  if (!hasSize(a) && !hasSize(b)) return a.n === b.n ? a : NO_VALUE;
  return ratio(a.n * b.d + b.n * a.d, a.d * b.d, a.rounded || b.rounded);
}

/** @type {(a: Real, b: Real) => Real} */
const minus = (a, b) => plus(a, negative(b));
/** @type {(a: Real, b: Real) => Real} */
const times = (a, b) => ratio(a.n * b.n, a.d * b.d, a.rounded || b.rounded);
/** @type {(a: Real, b: Real) => Real} */
const over = (a, b) => ratio(a.n * b.d, a.d * b.n, a.rounded || b.rounded);

/** @type {(a: Real) => bigint} */
const floorOf = ({ n, d }) => (n < 0n ? (n - d + 1n) / d : n / d);
/** @type {(a: Real) => bigint} */
const ceilingOf = (a) => -floorOf(negative(a));
/** Halves go away from zero. @type {(a: Real) => bigint} */
const nearestTo = ({ n, d }) => (2n * n + (n < 0n ? -d : d)) / (2n * d);

/** The power of ten of the first digit. @type {(a: Real) => number} */
function magnitudeOf(a) {
  const guess = `${unsigned(a.n)}`.length - `${a.d}`.length;
  return a.n && compare(absolute(a), powerOfTen(guess)) < 0 ? guess - 1 : guess;
}

/** @type {(a: Real) => number} */
function toFloat({ n, d }) {
  const [above, below] = [Number(n), Number(d)];
  if (isFinite(above) && isFinite(below)) return above / below;
  const shift = 64n + bitsOf(d) - bitsOf(n);
  return Number((n << shift) / d) * 2 ** -Number(shift);
}

/** Reads 12, -0.5, .5, 1.5E-03, 1/3 or 70%, and nothing looser. @type {(text: string) => Real | null} */
function readNumber(text) {
  const parts = text.match(/^([-+]?)(?=\.?\d)(\d{0,60})(?:\.(\d{0,60}))?(?:e([-+]?\d{1,3}))?(?:\/(\d{1,60})|(%))?$/i);
  if (!parts) return null;
  const [, sign, units, decimals = "", exponent = "0", under = "1", percent] = parts;
  const digits = ratio(BigInt(sign + units + decimals), BigInt(under));
  const shift = Number(exponent) - decimals.length - (percent ? 2 : 0);
  return hasSize(digits) ? times(digits, powerOfTen(shift)) : null;
}

/** A number that the build wrote. @type {(text: string) => Real} */
const numberOf = (text) => readNumber(text) ?? NO_VALUE;
