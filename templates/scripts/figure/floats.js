// A figure's expressions as functions of floats. mlesite/figures/floats.py does the same for the build.

const ROUNDING = 1e-14; // a sum that is this small a share of its terms is taken for 0
const SAFE = 1e100; // a factor beyond this, or below its reciprocal, may have left the range of a float

/** @type {Record<string, number>} */
const NAMED = { e: Math.E, pi: Math.PI, inf: Infinity, "-inf": -Infinity, nan: NaN };

/** @type {Record<string, (...values: number[]) => number>} */
const OPERATORS = {
  "+": addUp,
  "^": Math.pow,
  abs: Math.abs,
  sign: Math.sign,
  min: Math.min,
  max: Math.max,
  sin: Math.sin,
  cos: Math.cos,
  atan: Math.atan,
  erf: (x) => erf(x), // which only a page that needs it has loaded
  is: (value, ...signs) => Number(signs.includes(Math.sign(value))),
  if: (truth, value, otherwise) => (truth ? value : otherwise),
};

/** @type {(...terms: number[]) => number} */
function addUp(...terms) {
  let total = 0;
  let size = 0;
  for (const term of terms) {
    total += term;
    size += Math.abs(term);
  }
  return Math.abs(total) < ROUNDING * size ? 0 : total;
}

/** @type {Map<Expression, Formula>} */
const formulas = new Map();

/** @type {(expression: Expression) => Formula} */
function remembered(expression) {
  const formula = formulas.get(expression) ?? formulaOf(expression);
  formulas.set(expression, formula);
  return formula;
}

/** @type {(expression: Expression, scope: Floats) => number} */
const floatOf = (expression, scope) => remembered(expression)(scope);

/** @type {(expression: Expression) => Formula} */
function formulaOf(expression) {
  if (typeof expression === "string") {
    if (!(expression in NAMED) && /^[a-z]/.test(expression)) return (scope) => scope[expression];
    const [top, bottom = 1] = expression.split("/").map(Number);
    const constant = NAMED[expression] ?? top / bottom;
    return () => constant;
  }
  const [operator, ...operands] = expression;
  if (operator === "*") return productOf(expression);
  if (operator === "log") {
    const scaled = scaledOf(operands[0]);
    return (scope) => {
      const { sign, size } = scaled(scope);
      return sign >= 0 ? size : NaN;
    };
  }
  if (operator === "!") {
    const scaled = scaledOf(expression);
    return (scope) => Math.exp(scaled(scope).size);
  }
  const parts = operands.map(formulaOf);
  if (operator === "sum" || operator === "integral") {
    const [, low, high, body] = parts;
    const gather = operator === "sum" ? sumOver : integralOver;
    return (scope) => gather(along(body, scope, `${operands[0]}`), low(scope), high(scope));
  }
  const operate = OPERATORS[`${operator}`];
  const [first, second] = parts;
  if (parts.length === 2) return (scope) => operate(first(scope), second(scope)); // the usual case, kept quick
  return (scope) => operate(...parts.map((part) => part(scope)));
}

/** As a function of one letter. @type {(formula: Formula, scope: Floats, letter: string) => Curve} */
function along(formula, scope, letter) {
  const own = { ...scope };
  return (value) => {
    own[letter] = value;
    return formula(own);
  };
}

/** By logs, if a factor is too large or too small to hold. 0 log 0 is 0. @type {(product: Expression[]) => Formula} */
function productOf(product) {
  const factors = product.slice(1).map(formulaOf);
  const scaled = scaledOf(product);
  const hasLog = product.some((factor) => factor[0] === "log");
  return (scope) => {
    let plainly = 1;
    let isSafe = true;
    for (const factor of factors) {
      const value = factor(scope);
      plainly *= value;
      isSafe &&= Math.abs(value) < SAFE && Math.abs(value) > 1 / SAFE;
    }
    if (isSafe) return plainly;
    const values = hasLog ? factors.map((factor) => factor(scope)) : [];
    if (values.includes(0) && values.includes(-Infinity)) return 0;
    const { sign, size } = scaled(scope);
    return sign * Math.exp(size);
  };
}

/** Its sign, and the log of its size. @type {(expression: Expression) => (scope: Floats) => Scaled} */
function scaledOf(expression) {
  const [operator, ...operands] = typeof expression === "string" ? [] : expression;
  if (operator === "*") {
    const factors = operands.map(scaledOf);
    return (scope) => {
      const product = { sign: 1, size: 0 };
      for (const factor of factors) {
        const { sign, size } = factor(scope);
        product.sign *= sign;
        product.size += size;
      }
      return product;
    };
  }
  if (operator === "^") {
    const [base, exponent] = [scaledOf(operands[0]), formulaOf(operands[1])];
    return (scope) => {
      const { sign, size } = base(scope);
      const power = exponent(scope);
      return power === 0 ? { sign: 1, size: 0 } : { sign: sign < 0 ? sign ** power : 1, size: power * size };
    };
  }
  if (operator === "!") {
    const countOf = formulaOf(operands[0]);
    let last = { count: NaN, sign: 1, size: NaN }; // along a curve, it is usually the same every time
    return (scope) => {
      const count = countOf(scope);
      if (count !== last.count) last = { count, sign: 1, size: logGamma(count + 1) };
      return last;
    };
  }
  const formula = formulaOf(expression);
  return (scope) => {
    const value = formula(scope);
    return { sign: Math.sign(value), size: Math.log(Math.abs(value)) };
  };
}
