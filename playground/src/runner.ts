// Puts the user's questions to the solver, and keeps the solutions that they page through.

import { Text } from "@codemirror/state";
import type { Inputs, Message, MessageOf, Question, Solution } from "./solver/protocol.ts";
import { Solver } from "./solver/solver.ts";
import { enable, showProgress, showStaleness, showVerdict } from "./views/answer.ts";
import { byId, element, prose } from "./views/dom.ts";
import { notify } from "./views/notice.ts";
import { reportView, type Source } from "./views/report.ts";
import { type Pages, pageVerdict, plain, type Verdict, verdict } from "./views/verdict.ts";
import { counted, duration } from "./views/words.ts";

const DOING = {
  solve: "Solving…",
  more: "Looking for another…",
  count: "Counting…",
  check: "Checking…",
  explain: "Explaining…",
};

export type Verb = Exclude<keyof typeof DOING, "more">;

/** Milliseconds that Stop waits for the solver. A cover that is the best so far is worth a longer wait. */
const PATIENCE = { usual: 150, forBest: 1500 };
const MILLISECONDS_BETWEEN_FRAMES = 100;

/** One question, and what has been heard of it. */
interface Run {
  inputs: Inputs;
  title: string;
  elapsed: number;
  notes: string[];
  compiled?: MessageOf<"compiled">;
  progress?: MessageOf<"progress">;
}

export class Runner {
  readonly #solver = new Solver();
  readonly #select: Source["select"];
  #run?: Run;
  #pages?: Pages;
  #isLoaded = false;
  #isBusy = false;
  #isStale = false;

  constructor(select: Source["select"]) {
    this.#select = select;
  }

  get solution(): Solution | undefined {
    return this.#pages?.solutions[this.#pages.index];
  }

  /** Forgets the last answer, and ends any run. */
  clear(): void {
    this.#solver.abandon();
    this.#run = this.#pages = undefined;
    this.#isBusy = this.#isStale = false;
    this.#show(
      plain(
        "plain",
        "Ready",
        "Solve finds a solution, and Count counts them all. Check tests the spec's `expect` lines, and Explain says why there is no solution.",
      ),
    );
  }

  /** The answer stays on show, marked as being for an earlier spec. */
  noteChange(): void {
    this.#isStale = this.#run !== undefined;
    this.#showControls();
  }

  async ask(kind: Verb, inputs: Inputs): Promise<void> {
    this.#pages = undefined;
    this.#isStale = false;
    const answer = await this.#watch({ kind }, inputs, DOING[kind]);
    if (answer?.kind === "solved") {
      this.#pages = {
        status: answer.status,
        goals: answer.goals,
        solutions: [answer.solution],
        isAll: false,
        index: 0,
      };
      this.#turn(this.#pages, 0);
    } else if (answer) {
      this.#show(verdict(answer, this.#source(), this.#run?.progress?.best ?? null));
    }
  }

  /** The first solution, if none of these inputs is on show. */
  async next(inputs: Inputs): Promise<void> {
    const pages = this.#pages;
    if (!pages || this.#isStale) return this.ask("solve", inputs);
    if (!this.#hasNext()) return;
    if (pages.index + 1 === pages.solutions.length) {
      const known = pages.solutions.map(({ positions }) => positions);
      const answer = await this.#watch({ kind: "more", known }, inputs, DOING.more);
      if (!answer) return;
      if (answer.kind === "more") {
        pages.solutions.push(...answer.solutions);
        pages.isAll = answer.isAll;
      } else if (answer.kind === "stopped") {
        notify("info", "Stopped before it was known whether there is another solution.");
      } else {
        this.#pages = undefined;
        return this.#show(verdict(answer, this.#source(), null));
      }
    }
    this.#turn(pages, Math.min(pages.index + 1, pages.solutions.length - 1));
  }

  previous(): void {
    if (this.#pages?.index && !this.#isBusy) this.#turn(this.#pages, this.#pages.index - 1);
  }

  stop(): void {
    if (!this.#run || !this.#isBusy) return;
    this.#run.title = "Stopping…";
    this.#solver.stop(this.#run.progress?.best ? PATIENCE.forBest : PATIENCE.usual);
  }

  async #watch(question: Question, inputs: Inputs, title: string): Promise<Message | null> {
    const run: Run = (this.#run = { inputs, title, elapsed: 0, notes: [] });
    let started = performance.now();
    const draw = (): void =>
      showProgress(
        this.#isLoaded ? run.title : "Loading the solver…",
        performance.now() - started,
        run.progress,
      );
    const frames = setInterval(draw, MILLISECONDS_BETWEEN_FRAMES);
    this.#isBusy = true;
    this.#showControls();
    draw();
    const answer = await this.#solver.ask(question, inputs, (message) => {
      if (message.kind === "started") [started, this.#isLoaded] = [performance.now(), true];
      if (message.kind === "progress") run.progress = message;
      if (message.kind === "compiled") run.compiled = message;
      if (message.kind === "note") run.notes.push(message.text);
      if (message.kind === "unsolvable") run.title = "No solution. Looking for the reason…";
    });
    clearInterval(frames);
    run.elapsed = performance.now() - started;
    if (answer) this.#isBusy = false;
    return answer;
  }

  #hasNext(): boolean {
    const pages = this.#pages;
    if (!pages || this.#isStale) return true;
    // Ties are only known once the best is.
    if (this.#isBusy || pages.status === "feasible") return false;
    return !pages.isAll || pages.index + 1 < pages.solutions.length;
  }

  #turn(pages: Pages, index: number): void {
    pages.index = index;
    this.#show(pageVerdict(pages, this.#source()));
  }

  #source(): Source {
    return { text: Text.of((this.#run?.inputs.text ?? "").split(/\r\n?|\n/)), select: this.#select };
  }

  #show(verdict: Verdict): void {
    const { elapsed, compiled, notes = [] } = this.#run ?? {};
    const size = compiled ? [counted(compiled.items, "item"), counted(compiled.options, "option")] : [];
    const detail = elapsed === undefined ? "" : [duration(elapsed), ...size].join(" · ");
    const source = this.#source();
    showVerdict(verdict, detail, [
      ...(compiled?.warnings ?? []).map((warning) => reportView(warning, source)),
      ...notes.map((note) => element("p", { className: "remark" }, "Note: ", ...prose(note))),
    ]);
    this.#showControls();
  }

  #showControls(): void {
    showStaleness(this.#isStale);
    byId("solution-actions").hidden = !this.#pages;
    enable("previous", Boolean(this.#pages?.index) && !this.#isBusy);
    enable("next", this.#hasNext());
  }
}
