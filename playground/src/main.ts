// Joins the buttons and the keys to what they do.

import "./styles/page.css";
import "./styles/spec.css";
import "./styles/answer.css";
import type { Verb } from "./runner.ts";
import * as drafts from "./store/drafts.ts";
import { addFiles, askForText, openAddress, openFiles, share, takeFiles } from "./transfer.ts";
import { revealAnswer } from "./views/answer.ts";
import { byId, download, pickFiles } from "./views/dom.ts";
import { onFileDrop } from "./views/files.ts";
import { menu } from "./views/menu.ts";
import { notify } from "./views/notice.ts";
import { bindShortcuts } from "./views/shortcuts.ts";
import { Workspace } from "./workspace.ts";

const NEW_SPEC = `# Choose options so that each item is covered exactly once.
item a, b, c

option left { a, b }
option right { b, c }
option first { a }
option last { c }

expect solutions == 2
`;

const workspace: Workspace = new Workspace((files, param) => void addFiles(workspace, files, param));
const { runner } = workspace;

function run(verb: Verb | "next"): void {
  workspace.trust();
  void (verb === "next" ? runner.next(workspace.inputs) : runner.ask(verb, workspace.inputs));
  revealAnswer();
}

async function format(): Promise<void> {
  const before = workspace.draft;
  const text = await askForText(
    { kind: "format" },
    { ...workspace.inputs, files: new Map() },
    "The spec cannot be formatted",
  );
  if (text === undefined || workspace.draft !== before) return;
  if (text === before.text) notify("info", "The spec is already formatted.");
  workspace.editor.replace(text);
}

function downloadSolution(ending: "svg" | "csv", type: string): void {
  const content = runner.solution?.[ending];
  if (content === undefined) return;
  // Excel reads a CSV file as UTF-8 only if it has a byte order mark.
  const mark = ending === "csv" && /\P{ASCII}/u.test(content) ? "\uFEFF" : "";
  download(`${workspace.draft.name}.${ending}`, type, mark + content);
}

/** By the id of the button. */
const ACTIONS: Record<string, () => unknown> = {
  solve: () => run("solve"),
  next: () => run("next"),
  count: () => run("count"),
  check: () => run("check"),
  explain: () => run("explain"),
  stop: () => runner.stop(),
  previous: () => runner.previous(),
  svg: () => downloadSolution("svg", "image/svg+xml"),
  csv: () => downloadSolution("csv", "text/csv"),
  trust: () => (run("solve"), byId("solve").focus()),
  new: () => workspace.open(drafts.create({ name: "untitled", text: NEW_SPEC, params: new Map() }, "own")),
  open: () => pickFiles({}, (files) => void openFiles(workspace, files)),
  save: () => download(`${workspace.draft.name}.cover`, "application/octet-stream", workspace.draft.text),
  format,
  discard: () => workspace.discard(),
  share: () => share(workspace),
  "add-files": () => pickFiles({ multiple: true }, (files) => void addFiles(workspace, files)),
  help: () => (byId("help-dialog") as HTMLDialogElement).showModal(),
};

for (const [id, act] of Object.entries(ACTIONS)) {
  const control = byId(id);
  control.onclick = (): void => void (control.ariaDisabled !== "true" && act());
}
menu.onchange = (): void => {
  const draft = drafts.load(menu.value);
  if (draft) void workspace.open(draft);
};
bindShortcuts();
onFileDrop(document.body, (files) => void takeFiles(workspace, files));
addEventListener("hashchange", () => void openAddress(workspace));
void openAddress(workspace);
