// The open spec with its params and files. Every change goes through here, to be saved and shown.

import { Editor } from "./editor/editor.ts";
import { Linter } from "./linter.ts";
import { Runner } from "./runner.ts";
import type { Argument, Inputs } from "./solver/protocol.ts";
import * as drafts from "./store/drafts.ts";
import type { Draft } from "./store/drafts.ts";
import { enable } from "./views/answer.ts";
import { button, byId } from "./views/dom.ts";
import { showFiles } from "./views/files.ts";
import { showMenu } from "./views/menu.ts";
import { clearNotice, notify } from "./views/notice.ts";
import { type ParamActions, ParamFields } from "./views/params.ts";

export class Workspace {
  readonly editor = new Editor(byId("editor"), (text) => this.#change({ text }));
  readonly runner = new Runner((place) => this.editor.select(place));
  readonly #fields: ParamFields;
  readonly #linter = new Linter(this.editor, (declared) => this.#fields.show(this.#draft.params, declared));
  #draft: Draft = { id: "", name: "", text: "", params: new Map(), isTrusted: false };
  #files: Inputs["files"] = new Map();
  #opening?: Draft;

  constructor(attach: ParamActions["attach"]) {
    this.#fields = new ParamFields({ set: (name, argument) => this.setParam(name, argument), attach });
    drafts.onChangeInOtherTab((id) => void this.#follow(id));
  }

  get draft(): Draft {
    return this.#draft;
  }

  get inputs(): Inputs {
    return { text: this.#draft.text, params: this.#draft.params, files: this.#files };
  }

  /** An example that is as it was bundled is solved at once. */
  async open(draft: Draft): Promise<void> {
    clearNotice();
    if (!drafts.isOriginal(draft)) this.#save(draft);
    drafts.setCurrent(draft.id);
    if (!(await this.#load(draft))) return;
    this.runner.clear();
    if (drafts.isOriginal(draft)) await this.runner.ask("solve", this.inputs);
  }

  /** Lets a spec from a link be compiled from now on. */
  trust(): void {
    if (!this.#draft.isTrusted) this.#change({ isTrusted: true });
  }

  setParam(name: string, argument?: Argument): void {
    const params = new Map(this.#draft.params);
    if (argument) params.set(name, argument);
    else params.delete(name);
    this.#change({ params });
  }

  /** With no bytes, removes the file. A param that read it has its default again. */
  setFile(path: string, bytes?: ArrayBuffer): void {
    const files = new Map(this.#files);
    if (bytes) files.set(path, bytes);
    else files.delete(path);
    this.#files = files;
    this.#saveFiles(this.#draft.id, files);
    const params = [...this.#draft.params].filter(
      ([, value]) => bytes ?? !("file" in value && value.file === path),
    );
    this.#change({ params: new Map(params) });
  }

  /** Resets an example, or deletes a spec of the user's own. Either can be undone. */
  discard(): void {
    const [draft, files] = [this.#draft, this.#files];
    drafts.remove(draft.id);
    const example = drafts.original(draft.id);
    const next = example ?? drafts.load(drafts.current());
    if (next) void this.open(next);
    const undo = button("Undo", () => {
      this.#saveFiles(draft.id, files);
      void this.open(draft);
    });
    notify("info", example ? `${draft.name} is as it was bundled.` : `${draft.name} is deleted.`, undo);
    undo.focus();
  }

  /** Takes on another tab's change, which the next one here would otherwise overwrite. */
  async #follow(id: string): Promise<void> {
    if (id !== this.#opening?.id) return showMenu(this.#draft);
    const [wasShown, draft] = [id === this.#draft.id, drafts.load(id)];
    if (!draft) {
      notify("info", `${this.#opening.name} was deleted in another tab.`);
      const next = drafts.load(drafts.current());
      if (next && (await this.#load(next))) this.runner.clear();
    } else if (await this.#load(draft)) {
      if (wasShown) this.runner.noteChange();
      else this.runner.clear();
    }
  }

  /** False if another draft was opened meanwhile. */
  async #load(draft: Draft): Promise<boolean> {
    this.#opening = draft;
    const files = await drafts.loadFiles(draft.id);
    if (this.#opening !== draft) return false;
    [this.#draft, this.#files] = [draft, files];
    this.editor.open(draft.text);
    this.#linter.rest("Loading…");
    // Until the spec is compiled, only the params that have values are known.
    this.#fields.show(
      draft.params,
      [...draft.params.keys()].map((name) => ({ name, usual: "", comment: "" })),
    );
    showMenu(draft);
    this.#refresh(0);
    return true;
  }

  #change(change: Partial<Draft>): void {
    const wasOriginal = drafts.isOriginal(this.#draft);
    this.#draft = { ...this.#draft, ...change };
    this.#save(this.#draft);
    if (wasOriginal !== drafts.isOriginal(this.#draft)) showMenu(this.#draft);
    this.runner.noteChange();
    this.#refresh();
  }

  #refresh(pause?: number): void {
    const draft = this.#draft;
    this.#fields.show(draft.params);
    showFiles(this.inputs, (path) => this.setFile(path));
    byId("untrusted").hidden = draft.isTrusted;
    byId("discard").textContent = drafts.original(draft.id) ? "Reset" : "Delete";
    enable("discard", !drafts.isOriginal(draft) || this.#files.size > 0);
    if (draft.isTrusted) this.#linter.schedule(this.inputs, pause);
    else this.#linter.rest("Not compiled yet.");
  }

  #save(draft: Draft): void {
    if (!drafts.save(draft))
      notify(
        "bad",
        "This browser would not store your edits, so a reload will lose them. Save downloads the spec.",
      );
  }

  #saveFiles(id: string, files: Inputs["files"]): void {
    void drafts.saveFiles(id, files).then((isSaved) => {
      if (!isSaved)
        notify("bad", "This browser would not store the files, so after a reload they must be added again.");
    });
  }
}
