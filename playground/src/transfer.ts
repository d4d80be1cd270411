// Specs and data on their way in and out: files, and links.

import { paramIn, pathIn } from "./file-names.ts";
import type { Inputs, Question } from "./solver/protocol.ts";
import { Solver } from "./solver/solver.ts";
import * as drafts from "./store/drafts.ts";
import { fromFragment, isLink, toFragment } from "./store/link.ts";
import { element } from "./views/dom.ts";
import { revealFiles } from "./views/files.ts";
import { notify } from "./views/notice.ts";
import type { Workspace } from "./workspace.ts";

/** The library's limit on a data file. */
const MOST_FILE_BYTES = 512 << 20;
const SPEC_ENDING = /\.cover$/i;

const solver = new Solver();

/** Asks for a spec's text. If there is none, it tells the user why, after `failure`. */
export async function askForText(
  question: Question,
  inputs: Inputs,
  failure: string,
): Promise<string | undefined> {
  const answer = await solver.ask(question, inputs);
  if (answer?.kind === "text") return answer.text;
  if (answer?.kind === "error") notify("bad", `${failure}: ${answer.report.diagnostics[0]?.message ?? ""}`);
  if (answer?.kind === "crashed") notify("bad", answer.message);
  return undefined;
}

async function read(file: File): Promise<ArrayBuffer | undefined> {
  const isTooLarge = file.size > MOST_FILE_BYTES;
  const bytes = isTooLarge ? undefined : await file.arrayBuffer().catch(() => undefined);
  if (!bytes)
    notify(
      "bad",
      isTooLarge
        ? `${file.name} is over 512 MiB.`
        : `${file.name} cannot be read. If it is a folder, add the files in it.`,
    );
  return bytes;
}

async function readSpec(file: File): Promise<string | undefined> {
  const bytes = await read(file);
  if (!bytes) return undefined;
  const inputs = { text: "", params: new Map(), files: new Map([[file.name, bytes]]) };
  return askForText({ kind: "open", path: file.name }, inputs, "The file cannot be opened");
}

/** Opens the one of `specs` that the others do not import, and gives it all the other files. */
export async function openFiles(workspace: Workspace, specs: File[], files = specs): Promise<void> {
  const opened: { file: File; text: string }[] = [];
  for (const file of specs) {
    const text = await readSpec(file);
    if (text === undefined) return;
    opened.push({ file, text });
  }
  const isImported = ({ name }: File): boolean =>
    opened.some(({ file, text }) => file.name !== name && pathIn(text, name));
  const main = opened.find(({ file }) => !isImported(file)) ?? opened[0];
  if (!main) return;
  const name = main.file.name.replace(SPEC_ENDING, "");
  await workspace.open(drafts.create({ name, text: main.text, params: new Map() }, "own"));
  await addFiles(
    workspace,
    files.filter((file) => file !== main.file),
  );
}

/** A `.cover` file that nothing imports is opened, and all else is data. */
export async function takeFiles(workspace: Workspace, files: File[]): Promise<void> {
  const specs = files.filter(({ name }) => SPEC_ENDING.test(name) && !pathIn(workspace.draft.text, name));
  await (specs.length > 0 ? openFiles(workspace, specs, files) : addFiles(workspace, files));
}

/** A file replaces `param`, or else the param of its own name, unless the spec reads it by itself. */
export async function addFiles(workspace: Workspace, files: File[], param?: string): Promise<void> {
  for (const file of param === undefined ? files : files.slice(0, 1)) {
    const bytes = await read(file);
    if (!bytes) continue;
    const named = pathIn(workspace.draft.text, file.name);
    const path = named ?? file.name.normalize();
    const reader = param ?? (named ? undefined : paramIn(workspace.draft.text, file.name));
    workspace.setFile(path, bytes);
    if (reader !== undefined) workspace.setParam(reader, { file: path });
    if (param === undefined) revealFiles();
  }
}

export async function share(workspace: Workspace): Promise<void> {
  const fragment = await toFragment(workspace.draft);
  if (!fragment) return notify("bad", "The spec is too large for a link. Save downloads it as a file.");
  const link = new URL(fragment, location.href).href;
  const field = element("input", { readOnly: true, value: link, ariaLabel: "Link to this spec" });
  let text = "The link is copied.";
  try {
    await navigator.clipboard.writeText(link);
  } catch {
    text = "Copy this link.";
  }
  notify(
    "info",
    `${text} It carries the spec and its params${workspace.inputs.files.size > 0 ? ", but not the data files" : ""}.`,
    field,
  );
  field.select();
}

/** Opens the link in the address bar if there is one, and otherwise what was open last. */
export async function openAddress(workspace: Workspace): Promise<void> {
  const hasLink = isLink(location.hash);
  const work = hasLink ? await fromFragment(location.hash).catch(() => undefined) : undefined;
  // From here on the draft is what a reload should show.
  if (hasLink) history.replaceState(null, "", location.pathname + location.search);
  const draft = work ? drafts.create(work, "link") : drafts.load(drafts.current());
  if (draft && (work ?? draft.id !== workspace.draft.id)) void workspace.open(draft);
  if (hasLink && !work)
    notify(
      "bad",
      "That link is damaged or cut short, so its spec could not be opened. Ask for it again. Your own specs are untouched.",
    );
}
