// A field for each param.

import type { Argument, Inputs, Param } from "../solver/protocol.ts";
import { button, byId, element, fill, pickFiles, prose } from "./dom.ts";
import { onFileDrop } from "./files.ts";

export interface ParamActions {
  /** With no argument, the param has its default again. */
  set: (name: string, argument?: Argument) => void;
  attach: (files: File[], name: string) => void;
}

const MOST_ROWS = 6;

export class ParamFields {
  readonly #actions: ParamActions;
  #declared: Param[] = [];
  #updates: ((values: Inputs["params"]) => void)[] = [];

  constructor(actions: ParamActions) {
    this.#actions = actions;
  }

  /** Fields are made anew only if the params have changed, so one that is being typed in stays. */
  show(values: Inputs["params"], declared = this.#declared): void {
    if (JSON.stringify(declared) !== JSON.stringify(this.#declared)) {
      this.#declared = declared;
      this.#updates = [];
      fill(byId("params"), ...declared.map((param, index) => this.#row(param, `param-${index}`)));
    }
    for (const update of this.#updates) update(values);
  }

  #row({ name, usual, comment }: Param, id: string): HTMLElement {
    const { set, attach } = this.#actions;
    // Even a short default may be replaced by a grid or a table, so every field takes lines.
    const field = element("textarea", { id, spellcheck: false, autocapitalize: "off", wrap: "off" });
    field.oninput = (): void => set(name, field.value === usual ? undefined : { text: field.value });
    const reset = button("Reset", () => (set(name), field.focus()), "link", `Reset ${name}`);
    const pick = button(
      "File…",
      () => pickFiles({}, (files) => attach(files, name)),
      "link",
      `Read ${name} from a file`,
    );
    const hint = element("p", { className: "remark", id: `${id}-hint` }, ...prose(comment));
    field.setAttribute("aria-describedby", hint.id);
    const row = element(
      "div",
      { className: "param" },
      element("label", { htmlFor: id }, name),
      field,
      reset,
      pick,
      hint,
    );
    onFileDrop(row, (files) => attach(files, name));
    this.#updates.push((values) => {
      const value = values.get(name);
      const text = value === undefined ? usual : "file" in value ? `From ${value.file}` : value.text;
      if (field.value !== text) field.value = text;
      field.readOnly = value !== undefined && "file" in value;
      field.rows = Math.min(text.split("\n").length, MOST_ROWS);
      reset.hidden = value === undefined;
      row.classList.toggle("changed", value !== undefined);
    });
    row.classList.toggle("wide", usual.length > 20 || comment !== "");
    return row;
  }
}
