// The types that the JSDoc comments in templates/scripts/ name.

// numbers/

type Real = { n: bigint; d: bigint; rounded?: boolean };
/** One side of what was typed. Only a bare decimal or percentage has places. */
type Side = { value: Real; places: number | null };

// model/, which follows mlesite/values/likelihood.py

type Scope = Record<string, Real>;
type Power = [base: bigint, power: bigint];
type Expression = string | Expression[];
type Factor = { base: Expression; power: Expression };
type Condition = { value: Expression; signs: number[] };
type Tally = { x: Real; count: number; last: number };

interface Model {
  parameter: string;
  domain: Condition[];
  support: Condition[];
  statistics: Expression[];
  likelihood: Factor[];
  observation: Factor[];
  slope: Expression;
  cases: { when: Condition[]; estimate: Expression | null; lack: string }[];
}

interface Fit {
  tally: Tally[];
  estimate: Real | null;
  lack: string;
  /** The log-likelihood of the estimate. */
  peak: Real;
  log(at: Real): Real;
  allows(at: Real): boolean;
  powers(at: Real): Power[] | null;
  slope(at: Real): Real;
}

// plot/

type Point = { x: number; y: number };
type Tick = [share: number, label: string];
type Ruler = { ticks: Tick[]; scale: string };

// explorer/

type Kind = "binary" | "count" | "real";
type Limits = { most: number; digits: number; places: number };

/** What mlesite/output/explorer.py writes into the page. */
interface Settings {
  model: Model;
  kind: Kind;
  window: { low: string; high: string; step: string };
  start: string;
  presets: string[];
  factors: string[];
  limits: Limits;
}

/** A part of the reader's text, and where in it that starts. */
type Piece = { text: string; start: number };
type Entry = Piece & { number: string };
type Stops = { low: Real; high: Real; step: Real; width: Real; places: number };
type Readout = { text: string; exact?: Real | null };
type HistoryEntry = { address: string; draft: string | null };

interface Sample {
  data: Real[];
  addressed: string;
  typed: string;
  /** Its place among the presets, or −1. */
  preset: number;
  fit: Fit;
  stops: Stops;
  /** The window is not the lesson's. */
  refitted: boolean;
  best: Real | null;
}

type State = { sample: Sample; at: Real; draft: string | null };

interface Store {
  current(): State;
  /** Moves the candidate or changes the draft, which needs no undoing. */
  adjust(changes: Partial<State>): void;
  /** Undo reverses this, and so does Back unless it is small. */
  replace(next: State & { usesDraft?: boolean }, how: { remark?: string; small?: boolean }): void;
  undo(): void;
  say(about: "data" | "candidate", text: string, isFault?: boolean): void;
}

interface Parts {
  root: HTMLElement;
  field: HTMLTextAreaElement;
  slider: HTMLInputElement;
  number: HTMLInputElement;
  plots: Element[];
  presets: HTMLElement[];
}

interface Axis extends Ruler {
  height(drop: number): number;
  /** How fast the height grows with the log-likelihood. */
  rise(drop: number): number;
}

interface Picture {
  flat: boolean;
  mark(at: Real, log: Real): { slope: number; below: boolean };
}

// exercises/

type Choice = { item: HTMLElement; right: boolean; value: Real; places: number | null };
type Judgement = { verdict: "right" | "near" | "wrong" | "unequal" | "unread"; option?: Choice };

// page/

type Memory = { kept: Record<string, any>; keep(name: string, value: unknown): void };

// figure/, calculus/ and ranges/, which follow mlesite/values/figure.py

type Floats = Record<string, number>;
type Formula = (scope: Floats) => number;
type Curve = (value: number) => number;
type Scaled = { sign: number; size: number };
type Ends = [low: number, high: number];
type Span = { low: Expression; high: Expression };
type Sampling = Span & { chance: Expression };
type Outcome = { value: number; chance: number; upTo: number; count: number };
type Draws = { outcomes: Outcome[]; latest: number[]; count: number };
type Frame = { scope: Floats; draws: Draws; across: Ends; up: Ends; ruled: boolean };
type Panel = { x: Span; y?: Span; marks: Mark[] };

interface Mark {
  kind: string;
  rows: Expression[][];
  margin?: Expression;
  covers?: Expression;
  drawn?: boolean;
  drags: number[];
}

/** What mlesite/output/figure.py writes into the page. */
interface FigureModel {
  sliders: (Span & { step: number; value: number; whole?: boolean })[];
  statistics: Expression[];
  sample?: Sampling;
  climb?: Expression;
  buttons: Record<string, Expression>[];
  readouts: { value: Expression }[];
  panels: Panel[];
}
