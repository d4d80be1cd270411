// Compiles the spec as it is typed, in a worker of its own, for its diagnostics and its params.

import type { Editor } from "./editor/editor.ts";
import { type Diagnostic, type Inputs, type Message, type Param, SPEC_FILE } from "./solver/protocol.ts";
import { Solver } from "./solver/solver.ts";
import { byId, type Child, element, fill, prose } from "./views/dom.ts";
import { counted, placeName } from "./views/words.ts";

const PAUSE_MILLISECONDS = 250;
const MOST_PROBLEMS_LISTED = 20;

export class Linter {
  readonly #solver = new Solver();
  readonly #editor: Editor;
  readonly #onParams: (params: Param[]) => void;
  #timer?: number;

  constructor(editor: Editor, onParams: (params: Param[]) => void) {
    this.#editor = editor;
    this.#onParams = onParams;
  }

  /** Starts once the typing pauses. What was under way is for an older text, and is dropped. */
  schedule(inputs: Inputs, pause = PAUSE_MILLISECONDS): void {
    this.#cancel();
    this.#timer = window.setTimeout(() => void this.#lint(inputs), pause);
  }

  /** Shows this in place of any problems. */
  rest(text: string): void {
    this.#cancel();
    this.#list([], text);
  }

  #cancel(): void {
    clearTimeout(this.#timer);
    this.#solver.abandon();
  }

  async #lint(inputs: Inputs): Promise<void> {
    const declared = await this.#solver.ask({ kind: "params" }, { ...inputs, files: new Map() });
    if (!declared) return;
    if (declared.kind === "params") this.#onParams(declared.params);
    const slow = setTimeout(() => this.#list([], "Compiling…"), 2 * PAUSE_MILLISECONDS);
    const answer = await this.#solver.ask({ kind: "lint" }, inputs);
    clearTimeout(slow);
    if (answer) this.#show(answer);
  }

  #show(answer: Message): void {
    if (answer.kind === "compiled") {
      const size = `Compiles: ${counted(answer.items, "item")}, ${counted(answer.options, "option")}`;
      this.#list(
        answer.warnings.flatMap(({ diagnostics }) => diagnostics),
        size,
      );
    } else if (answer.kind === "error") {
      this.#list(answer.report.diagnostics, "");
    } else {
      this.#list(
        [],
        answer.kind === "crashed"
          ? answer.message
          : "Too slow to compile as you type. Solve gives it all the time it needs.",
      );
    }
  }

  #list(problems: Diagnostic[], otherwise: string): void {
    this.#editor.mark(problems);
    const rows = problems.slice(0, MOST_PROBLEMS_LISTED).map((problem) => this.#problemView(problem));
    fill(byId("problems"), ...(rows.length > 0 ? rows : [element("p", {}, ...prose(otherwise))]));
  }

  #problemView({ severity, message, labels, help }: Diagnostic): Child {
    const first = labels[0]?.location;
    const inSpec = labels.find(({ location }) => location.file === SPEC_FILE)?.location;
    return element(
      inSpec ? "button" : "p",
      {
        className: severity === "warning" ? "problem warn" : "problem bad",
        onclick: () => inSpec && this.#editor.select(inSpec),
      },
      first && element("span", { className: "place" }, placeName(first)),
      ...prose(message),
      help && element("span", { className: "remark" }, " – ", ...prose(help)),
    );
  }
}
