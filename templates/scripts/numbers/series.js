// Logs, powers and factorials, to the precision of real.js. The series are summed in whole multiples of 1/UNIT.

const UNIT = 1n << PRECISION;
const LOG_TWO = logNearOne(2n * UNIT);
const LOG_TEN = logOf(whole(10));
const PI = ratio(314159265358979323846264338327950288419716939937510582097494459n, 10n ** 62n, true);
const LOG_TWO_PI = logOf(times(whole(2), PI));
const EULER = expOf(ONE);

/** log x = 2 (z + z³/3 + z⁵/5 + …), where z = (x − 1)/(x + 1). @type {(x: bigint) => bigint} */
function logNearOne(x) {
  const z = (unsigned(x - UNIT) << PRECISION) / (x + UNIT);
  const square = (z * z) >> PRECISION;
  let sum = 0n;
  for (let term = z, divisor = 1n; term; divisor += 2n) {
    sum += term / divisor;
    term = (term * square) >> PRECISION;
  }
  return x < UNIT ? -2n * sum : 2n * sum;
}

/** @type {(x: Real) => Real} */
function logOf(x) {
  if (signOf(x) === 0) return MINUS_INFINITY;
  if (x.n < 0n) return NO_VALUE;
  if (!hasSize(x)) return x;
  const doublings = bitsOf(x.n) - bitsOf(x.d);
  const rest = (x.n << (PRECISION - doublings)) / x.d;
  return ratio(logNearOne(rest) + doublings * LOG_TWO, UNIT, true);
}

/** @type {(x: Real) => Real} */
function expOf(x) {
  const size = toFloat(x);
  if (isNaN(size)) return NO_VALUE;
  if (Math.abs(size) > 1e4) return size < 0 ? ZERO : negative(MINUS_INFINITY);
  const units = (x.n << PRECISION) / x.d;
  const doublings = units / LOG_TWO;
  const rest = units % LOG_TWO;
  let sum = 0n;
  for (let term = UNIT, divisor = 1n; term; divisor++) {
    sum += term;
    term = (term * rest) / (UNIT * divisor);
  }
  return doublings < 0n ? ratio(sum, UNIT << -doublings, true) : ratio(sum << doublings, UNIT, x.n !== 0n);
}

/** 0⁰ is 1. @type {(base: Real, power: Real) => Real} */
function raise(base, power) {
  if (!isWhole(power)) return expOf(times(power, logOf(base)));
  const count = unsigned(power.n);
  if (count > 64n) {
    const size = expOf(times(power, logOf(absolute(base))));
    return base.n < 0n && count % 2n ? negative(size) : size;
  }
  const product = ratio(base.n ** count, base.d ** count, base.rounded);
  return power.n < 0n ? over(ONE, product) : product;
}

/** By Stirling's series, which from 60 up is right to 18 decimals. @type {(x: Real) => Real} */
function logFactorial(x) {
  if (!hasSize(x) || x.n < 0n) return NO_VALUE;
  let passed = ONE;
  while (toFloat(x) < 60) {
    x = plus(x, ONE);
    passed = times(passed, x);
  }
  const half = ratio(1n, 2n);
  const leading = plus(minus(times(plus(x, half), logOf(x)), x), times(half, LOG_TWO_PI));
  const corrections = [12, -360, 1260, -1680].map((under, i) => over(raise(x, whole(-1 - 2 * i)), whole(under)));
  return minus(corrections.reduce(plus, leading), logOf(passed));
}

/** @type {(x: Real) => Real} */
function factorial(x) {
  if (!isWhole(x) || x.n < 0n || x.n > 100n) return expOf(logFactorial(x));
  return x.n ? times(x, factorial(minus(x, ONE))) : ONE;
}
