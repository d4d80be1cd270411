// What the page and `wasm/src` say to each other. Exact numbers travel as text.

/** What replaces a param: text as `-D` takes it, or one of the files. */
export type Argument = { text: string } | { file: string };

/** All that an answer depends on. */
export interface Inputs {
  readonly text: string;
  readonly params: ReadonlyMap<string, Argument>;
  readonly files: ReadonlyMap<string, ArrayBuffer>;
}

export type Question =
  | { kind: "params" | "lint" | "format" | "solve" | "count" | "check" | "explain" }
  | { kind: "open"; path: string }
  | { kind: "more"; known: number[][] };

/** What diagnostics call the text in the editor. */
export const SPEC_FILE = "<spec>";

/** Lines and columns count from 1. Columns count characters once accents are composed. */
export interface Place {
  file: string;
  line: number;
  column: number;
  end_line: number;
  end_column: number;
}

export interface Label {
  text: string;
  location: Place;
}

export interface Diagnostic {
  severity: string;
  code: string;
  message: string;
  notes: string[];
  help: string | null;
  labels: Label[];
}

export interface Report {
  diagnostics: Diagnostic[];
  /** As the command prints it. */
  text: string;
}

export interface Param {
  name: string;
  usual: string;
  comment: string;
}

export interface Goal {
  text: string;
  value: string;
  bound: string | null;
}

export type Vars = [name: string, value: string][];

export interface Solution {
  /** Of all its options. `options` and `penalties` may be cut short. */
  positions: number[];
  picture: string | null;
  svg: string;
  csv: string;
  options: { name: string; vars: Vars; cost: string }[];
  penalties: { amount: string; line: number; statement: string; vars: Vars }[];
  penaltyCount: number;
}

export interface Claim {
  claim: string;
  status: "passed" | "failed" | "error" | "undecided";
  failure: Report | null;
}

export type Message =
  | {
      kind: "progress";
      nodes: number;
      found: number;
      fraction: number | null;
      best: string | null;
      bound: string | null;
    }
  | { kind: "started" }
  | { kind: "note"; text: string }
  | { kind: "text"; text: string }
  | { kind: "params"; params: Param[] }
  | { kind: "compiled"; items: number; options: number; warnings: Report[] }
  | { kind: "solved"; status: "solved" | "optimal" | "feasible"; goals: Goal[]; solution: Solution }
  | { kind: "more"; solutions: Solution[]; isAll: boolean }
  | { kind: "count"; count: string; goals: Goal[] }
  | { kind: "claims"; claims: Claim[] }
  | { kind: "solvable" }
  | { kind: "unsolvable"; reason: Report | null }
  | { kind: "error"; report: Report }
  | { kind: "stopped" }
  | { kind: "crashed"; message: string };

export type MessageOf<Kind extends Message["kind"]> = Extract<Message, { kind: Kind }>;

export type ToWorker = "stop" | { module: WebAssembly.Module; question: Question; inputs: Inputs };

/** The last message before `done` is the answer. A spent worker holds much memory. */
export type FromWorker = Message | { kind: "done"; isSpent: boolean };
