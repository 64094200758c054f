// Sums, integrals and special functions of floats, as in mlesite/figures/floats.py.

const MOST_TERMS = 2000;

/** By Stirling's series. @type {Curve} */
function logGamma(x) {
  if (!(x > 0)) return Number.isInteger(x) ? Infinity : NaN;
  if (x < 20) return logGamma(x + 1) - Math.log(x);
  const corrections = 1 / (12 * x) - 1 / (360 * x ** 3) + 1 / (1260 * x ** 5) - 1 / (1680 * x ** 7);
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + corrections;
}

/** @type {Curve} */
function erf(x) {
  if (!(Math.abs(x) < 6)) return Math.sign(x);
  let sum = 0;
  for (let term = x, odd = 3; sum + term !== sum; odd += 2) {
    sum += term;
    term *= (2 * x * x) / odd;
  }
  return (2 * Math.exp(-x * x) * sum) / Math.sqrt(Math.PI);
}

/** @type {(term: Curve, low: number, high: number) => number} */
function sumOver(term, low, high) {
  if (!(high - low <= MOST_TERMS)) return NaN;
  let sum = 0;
  for (let index = Math.ceil(low); index <= high; index++) sum += term(index);
  return sum;
}

/** By the tanh-sinh rule, whose points crowd towards the ends. It halves its step until the answer stays.
 * @type {(height: Curve, low: number, high: number) => number} */
function integralOver(height, low, high) {
  /** @type {Curve} */
  const inside = (x) => (x === low || x === high ? 0 : height(x));
  /** @type {Curve} */
  function pairAt(t) {
    const share = 1 / (1 + Math.exp(Math.PI * Math.sinh(t)));
    const inset = share * (high - low);
    return Math.PI * Math.cosh(t) * share * (1 - share) * (inside(low + inset) + inside(high - inset));
  }

  let total = pairAt(0) / 2 + sumOver(pairAt, 1, 4);
  let before = NaN;
  for (let parts = 2; parts <= 1024; parts *= 2) {
    for (let odd = 1; odd < 4 * parts; odd += 2) total += pairAt(odd / parts);
    const area = (total * (high - low)) / parts;
    if (parts > 8 && Math.abs(area - before) <= 1e-6 * Math.abs(area)) return area;
    before = area;
  }
  return NaN;
}
