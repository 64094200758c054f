// Evaluates the lesson's model. A value is a Rational while it is exact, and a number after that.

/** @type {(value: Value) => number} */
function float(value) {
  if (typeof value === "number") return value;
  const spare = BigInt(Math.max(0, value.d.toString(16).length * 4 - 800)); // keeps both parts finite
  return Number(value.n >> spare) / Number(value.d >> spare);
}
/** @type {(value: Value) => value is Rational} */
const isExact = (value) => typeof value !== "number";
/** @type {(value: Value, limit: number) => boolean} */
const isWhole = (value, limit) => isExact(value) && value.d === 1n && Math.abs(float(value)) <= limit;
/** @type {(a: Value, b: Value) => Value} */
const add = (a, b) => (isExact(a) && isExact(b) ? rational(a.n * b.d + b.n * a.d, a.d * b.d) : float(a) + float(b));
/** @type {(a: Value, b: Value) => Value} */
const times = (a, b) => (isExact(a) && isExact(b) ? rational(a.n * b.n, a.d * b.d) : float(a) * float(b));
/** @type {(text: string | number) => Value} */
const constant = (text) => readRational(`${text}`) ?? (text === "e" ? Math.E : Math.PI);
/** @type {(n: bigint) => bigint} */
const factorial = (n) => (n > 1n ? n * factorial(n - 1n) : 1n);

/** Stirling's series. @type {(x: number) => number} */
function logFactorial(x) {
  if (x < 60) return x >= 0 ? logFactorial(x + 1) - Math.log(x + 1) : NaN;
  return (x + 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + 1 / (12 * x) - 1 / (360 * x ** 3);
}

/** @type {(expression: Expression, scope: Scope) => Value} */
function evaluate(expression, scope) {
  if (typeof expression === "string") return scope[expression] ?? constant(expression);
  const [operator, ...operands] = expression;
  if (operator === "log") {
    const log = logOf(operands[0], scope);
    return log === 0 ? rational(0n) : log;
  }
  const values = operands.map((operand) => evaluate(operand, scope));
  const [a, b] = values;
  if (operator === "+" || operator === "*") return values.reduce(operator === "+" ? add : times);
  if (operator === "abs") return float(a) < 0 ? times(a, rational(-1n)) : a;
  if (operator === "!")
    return isWhole(a, 170) ? rational(factorial(BigInt(float(a)))) : Math.exp(logFactorial(float(a)));
  if (!isExact(a) || !isWhole(b, 64) || (!a.n && float(b) < 0)) return float(a) ** float(b);
  const power = BigInt(float(b));
  return power < 0n ? rational(a.d ** -power, a.n ** -power) : rational(a.n ** power, a.d ** power);
}

/** @type {(expression: Expression, scope: Scope) => number} */
function logOf(expression, scope) {
  const value = evaluate(expression, scope);
  const size = float(value);
  if (expression[0] === "!" && size === Infinity) return logFactorial(float(evaluate(expression[1], scope)));
  return size > 0.5 && size < 2 ? Math.log1p(float(add(value, rational(-1n)))) : Math.log(size);
}

/** @type {(conditions: Condition[], scope: Scope) => boolean} */
const holds = (conditions, scope) =>
  conditions.every((c) => c.signs.includes(Math.sign(float(evaluate(c.value, scope)))));

/** A sum of logs cannot underflow. 0 log 0 is 0. @type {(factors: Factor[], scope: Scope) => number} */
const logProduct = (factors, scope) =>
  factors.reduce((sum, factor) => {
    const power = float(evaluate(factor.power, scope));
    return power === 0 ? sum : sum + power * logOf(factor.base, scope);
  }, 0);

/** The product as powers of whole numbers, if it is plainly rational and not huge.
 * @type {(factors: Factor[], scope: Scope) => Power[] | null} */
function exactPowers(factors, scope) {
  /** @type {Power[]} */
  const powers = [];
  for (const factor of factors) {
    const base = evaluate(factor.base, scope);
    const power = evaluate(factor.power, scope);
    if (float(power) === 0 || float(base) === 1) continue;
    if (!isExact(base) || !isWhole(power, 2e5 / Math.log2(Math.abs(Number(base.n * base.d))))) return null;
    powers.push([base.n < 0n ? -base.n : base.n, float(power)], [base.d, -float(power)]);
  }
  return powers;
}

/** Splits the small bases until they are coprime, so the huge product needs no gcd.
 * @type {(powers: Power[]) => Rational} */
function multiplyOut(powers) {
  const waiting = [...powers];
  const coprime = /** @type {Power[]} */ ([]);
  const product = rational(1n);
  for (let next; (next = waiting.pop());) {
    const [a, p] = next;
    const index = coprime.findIndex(([b]) => gcd(a, b) > 1n);
    if (index < 0) {
      coprime.push(next);
      continue;
    }
    const [[b, q]] = coprime.splice(index, 1);
    const common = gcd(a, b);
    waiting.push([a / common, p], [b / common, q], [common, p + q]);
  }
  for (const [base, power] of coprime) product[power < 0 ? "d" : "n"] *= base ** BigInt(Math.abs(power));
  return product;
}

/** @type {(model: Model, data: number[]) => Fit} */
function fitTo(model, data) {
  const tally = new Map();
  const scope = /** @type {Scope} */ ({ n: constant(data.length) });
  for (const x of data) tally.set(x, (tally.get(x) ?? 0n) + 1n);
  model.statistics.forEach((term, i) => {
    const terms = [...tally].map(([x, count]) => times(rational(count), evaluate(term, { x: constant(x) })));
    scope[`s${i}`] = terms.reduce(add, rational(0n));
  });
  const found = model.cases.find(({ when }) => holds(when, scope));
  return {
    tally,
    lack: found?.lack ?? "unreached",
    estimate: found?.estimate ? evaluate(found.estimate, scope) : null,
    log: (at) => logProduct(model.likelihood, { ...scope, at }),
    powers: (at) => exactPowers(model.likelihood, { ...scope, at }),
    slope: (at) => float(evaluate(model.slope, { ...scope, at })),
  };
}
