// The types that the JSDoc comments in templates/scripts/ name.

// numbers/

type Real = { n: bigint; d: bigint; rounded?: boolean };
/** One side of what was typed. Only a bare decimal or percentage has places. */
type Side = { value: Real; places: number | null; eitherSign?: boolean };
type DecimalMark = "." | ",";
type Style = { mark: DecimalMark; tight: boolean };
/** What an exercise asks for: the unit of its answer, and the text of the formula that states it. */
type Asked = { unit?: string; formula?: string };

// data/

/** A part of the reader's text, and where in it that starts. */
type Piece = { text: string; start: number };
type Fault = { message: string; piece?: Piece };
/** One way to read a text. The notes tell of each choice that it makes. */
type Reading = { values: Real[]; entries: Piece[]; notes: string[]; column?: string; fault?: Fault };
type Table = { body: Piece[][]; heading: Piece[]; names: string[]; delimiter: string; isRegular: boolean };
/** `objectionTo` ends the sentence "Entry 3, “−1”, …", or is empty. `hint` follows any fault. */
type DataRules = { binary: boolean; most: number; hint: string; objectionTo?: (value: Real) => string };

/** Numbers or outcomes. Its readers return at least one reading, which may have a fault. */
interface ValueKind {
  isValue(text: string): boolean;
  /** The first of these cells is their heading. */
  heads(cells: Piece[]): boolean;
  /** It could be a value or their heading. */
  mayHead?(cells: Piece[]): boolean;
  /** With one value to a cell. */
  readCells(cells: Piece[]): Reading[];
  /** `commasPart` if a comma was seen to part two cells. */
  readList(cells: Piece[], commasPart: boolean): Reading[];
}

interface Preview {
  /** Her answer to a question still holds, unless the text is new. */
  show(text: string, isNew: boolean): void;
  /** Null while there is no text, or a question is open. */
  meant(): Reading | null;
}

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

/** What mlesite/output/script_data.py writes into the page. */
interface Settings {
  model: Model;
  kind: Kind;
  window: { low: string; high: string; step: string };
  start: string;
  presets: string[];
  factors: string[];
  limits: Limits;
}

type Stops = { low: Real; high: Real; step: Real; width: Real; places: number };
type Readout = { text: string; exact?: Real | null };
type HistoryEntry = { address: string; draft: string };

interface Sample {
  data: Real[];
  addressed: string;
  /** Its place among the presets, or −1. */
  preset: number;
  fit: Fit;
  stops: Stops;
  /** The window is not the lesson's. */
  refitted: boolean;
  bestStop: Real | null;
}

type Plotted = { sample: Sample; at: Real };
type State = Plotted & { draft: string };

interface Store {
  current(): State;
  /** Calls this now and after every change. */
  watch(watcher: (state: State) => void): void;
  /** Moves the candidate, which needs no undoing. */
  adjust(changes: Partial<State>): void;
  /** Changes the draft. Changes of one kind in a row are undone together. */
  write(draft: string, kind?: string): void;
  /** Undo reverses this, and so does Back unless it is small. */
  replace(next: Plotted, how: { remark?: string; small?: boolean }): void;
  step(way: "undo" | "redo"): void;
  say(about: "data" | "candidate", content: string | (string | Element)[], isFault?: boolean): void;
}

interface UndoList {
  record(left: HistoryEntry): void;
  undo(): HistoryEntry | undefined;
  redo(): HistoryEntry | undefined;
  can(): { undo: boolean; redo: boolean };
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
type Judgement = { verdict: "right" | "near" | "wrong" | "hedged"; option?: Choice };

/** These two are described in values/answers.py. */
interface KeyLetter {
  stems: string[];
  accent: string;
  subscript: string;
  html: string;
  role: "number" | "list" | "working" | "sought";
  values: (number | number[])[];
}
interface AnswerKey {
  asked: string;
  answer: string;
  asked_html: string;
  letters: KeyLetter[];
  count: string;
  degree: number;
  options: (number | null)[][];
}
type TokenKind = "letter" | "number" | "function" | "series" | "frac" | "constant" | "sign";
type Token = { kind?: TokenKind; text: string; start: number; end: number; letter?: KeyLetter };
type Tree = { op: string; parts: Tree[]; text?: string; letter?: KeyLetter };
type Line = { sides: Tree[]; continues: boolean; fault?: string; readings?: string[] };
type Approximation = { value: number; error: number };
interface Marking {
  holds: (boolean | null)[];
  verdict: "right" | "near" | "wrong";
  option: number;
  link?: [Tree, Tree];
  point?: number;
  shortfall?: string;
}

// page/

type Memory = { kept: Record<string, any>; keep(name: string, value: unknown): void };

// figure/, calculus/ and ranges/, which follow mlesite/values/figure.py

type Floats = Record<string, number>;
type Curve = (value: number) => number;
/** A number of any size: sign × e^size. An integral has an error, as a share of it. */
type Scaled = { sign: number; size: number; error?: number };
type Term = [Formula, Floats];
type Ends = [low: number, high: number];
type Bounds = { value: Ends; slope: Ends; gaps: boolean; shift: number };
/** A piece of an axis. Its scope is that of its middle. */
type Box = { scope: Floats; moving: Record<string, Bounds>; radius: number };
type Strip = { start: number; end: number; area: number; error: number; doubt: number };
type Span = { low: Expression; high: Expression };
type Sampling = Span & { chance: Expression };
type Outcome = { value: number; chance: number; upTo: number; count: number };
type Draws = { outcomes: Outcome[]; latest: number[]; count: number; fault: string };
type Frame = { scope: Floats; states: Floats[]; draws: Draws; across: Ends; up: Ends; ruled: boolean; fault?: string };
type Panel = { x: Span; y?: Span; marks: Mark[] };

/** A compiled expression, as in mlesite/figures/compiled.py. */
interface Formula {
  operator: string;
  parts: Formula[];
  variable: string;
  letters: string[];
  value(scope: Floats): number;
  scaled(scope: Floats): Scaled;
}

interface Slider extends Span {
  name: string;
  least: Expression;
  most: Expression;
  assumed: { text: string; conditions: Condition[] }[];
  step: number;
  value: number;
  whole?: boolean;
  /** The values outside its ends that it has been given. */
  beyond?: number[];
}

interface Mark {
  kind: string;
  rows: Expression[][];
  where: Condition[];
  covers?: Expression;
  drawn?: boolean;
  /** It stays as the build drew it. */
  still?: boolean;
  drags: number[];
  levels?: number[];
}

/** What mlesite/output/script_data.py writes into the page. */
interface FigureModel {
  sliders: Slider[];
  sample?: Sampling;
  climb?: Expression;
  iteration?: { count: string; start: Record<string, Expression>; next: Record<string, Expression> };
  buttons: Record<string, Expression>[];
  readouts: { value: Expression }[];
  panels: Panel[];
}
