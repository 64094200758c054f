// Exact fractions, always in lowest terms.

/** @type {(a: bigint, b: bigint) => bigint} */
const gcd = (a, b) => (b ? gcd(b, a % b) : a < 0n ? -a : a);

/** @type {(n: bigint, d?: bigint) => Rational} */
function rational(n, d = 1n) {
  const common = d < 0n ? -gcd(n, d) : gcd(n, d);
  return { n: n / common, d: d / common };
}

/** Reads 7/10, 0.7, .70, 0,7 or 70%. @type {(text: string) => Rational | null} */
function readRational(text) {
  const parts = text.trim().match(/^([-−–+]?)\s*(?=[.,]?\d)(\d*)(?:[.,](\d*))?\s*(?:[/⁄]\s*(0*[1-9]\d*)|(%))?$/);
  if (!parts) return null;
  const [, sign, whole, decimals = "", under = "1", percent] = parts;
  const n = BigInt(whole + decimals);
  const d = BigInt(under + "0".repeat(decimals.length + (percent ? 2 : 0)));
  return rational(sign && sign !== "+" ? -n : n, d);
}
