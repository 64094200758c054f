// The types that the JSDoc comments in templates/static/*.js name. Model follows mlesite/model.py.

type Rational = { n: bigint; d: bigint };
type Value = Rational | number;
type Scope = Record<string, Value>;
type Power = [base: bigint, power: number];

type Expression = string | Expression[];
type Factor = { base: Expression; power: Expression };
type Condition = { value: Expression; signs: number[] };

interface Model {
  parameter: string;
  support: Condition[];
  statistics: Expression[];
  likelihood: Factor[];
  observation: Factor[];
  slope: Expression;
  cases: { when: Condition[]; estimate: Expression | null; lack: string }[];
}

/** What mlesite/output/body.py writes into the page. */
interface Settings {
  model: Model;
  kind: "binary" | "count" | "real";
  low: string;
  high: string;
  step: string;
  at: string;
  places: number;
  presets: string[];
  factors: string[];
  most: number;
  largest: number;
}

/** A model with its data. */
interface Fit {
  tally: Map<number, bigint>;
  estimate: Value | null;
  lack: string;
  log(at: Value): number;
  powers(at: Value): Power[] | null;
  slope(at: Value): number;
}

/** The explorer's picture of one set of data. */
interface View {
  /** The slider's best stop, if the data have an estimate. */
  best: number | null;
  /** Shows a candidate, and returns a sentence about it. */
  draw(at: number): string;
}

interface Axis {
  ticks: [share: number, label: string][];
  scale: string;
  height(log: number): number;
  /** How fast the height grows with the log-likelihood. */
  rise(log: number): number;
}
