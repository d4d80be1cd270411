// Diagnostics: mistakes, reasons, and the evidence against claims.

import type { Text } from "@codemirror/state";
import { rangeOf } from "../editor/places.ts";
import { type Diagnostic, type Label, type Place, type Report, SPEC_FILE } from "../solver/protocol.ts";
import { type Child, element, prose } from "./dom.ts";
import { placeName } from "./words.ts";

/** The spec that an answer is about, and a way to a place in it. */
export interface Source {
  text: Text;
  select: (place: Place) => void;
}

/** Characters of a long line that are quoted before a label, and from its start on. */
const CONTEXT = { before: 60, after: 200 };

export function reportView({ diagnostics, text }: Report, source: Source): HTMLElement {
  // Only the compiler has the lines of a data file or a param.
  const isInSpec = diagnostics.every(({ labels }) =>
    labels.every(({ location }) => location.file === SPEC_FILE),
  );
  return element(
    "div",
    { className: "report" },
    ...diagnostics.map((diagnostic) => diagnosticView(diagnostic, source)),
    !isInSpec &&
      element(
        "details",
        { open: true },
        element("summary", {}, "Full report"),
        element("pre", { tabIndex: 0 }, text),
      ),
  );
}

function diagnosticView({ severity, message, labels, notes, help }: Diagnostic, source: Source): HTMLElement {
  const noteView = (note: string): Child =>
    note.includes("\n")
      ? element("pre", { tabIndex: 0 }, note)
      : element("p", { className: "note" }, ...prose(note));
  return element(
    "div",
    { className: severity === "warning" ? "diagnostic warn" : "diagnostic" },
    element("p", { className: "message" }, ...prose(message)),
    ...labels.map((label) => labelView(label, source)),
    ...notes.map(noteView),
    help && element("p", { className: "help" }, ...prose(help)),
  );
}

function labelView({ text, location }: Label, source: Source): HTMLElement {
  const place = element("span", { className: "place" }, placeName(location));
  const remark = element("span", { className: "remark" }, ...prose(text));
  if (location.file !== SPEC_FILE) {
    return element("p", { className: "quote" }, place, remark);
  }
  const { from, to } = rangeOf(source.text, location);
  const line = source.text.lineAt(from);
  const last = Math.min(line.to, from + CONTEXT.after);
  const end = Math.min(to, last);
  const excerpt = element(
    "code",
    {},
    source.text.sliceString(Math.max(line.from, from - CONTEXT.before), from).trimStart(),
    element("mark", {}, source.text.sliceString(from, end)),
    source.text.sliceString(end, last),
  );
  return element(
    "button",
    { type: "button", className: "quote", onclick: () => source.select(location) },
    place,
    excerpt,
    text && remark,
  );
}
