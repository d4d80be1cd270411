// The spec's editor.

import {
  autocompletion,
  closeBrackets,
  closeBracketsKeymap,
  completeAnyWord,
} from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { bracketMatching } from "@codemirror/language";
import { type Diagnostic as Mark, lintGutter, lintKeymap, setDiagnostics } from "@codemirror/lint";
import { highlightSelectionMatches, searchKeymap } from "@codemirror/search";
import { EditorState, type Extension } from "@codemirror/state";
import {
  EditorView,
  highlightActiveLine,
  highlightActiveLineGutter,
  highlightSpecialChars,
  keymap,
  lineNumbers,
  placeholder,
} from "@codemirror/view";
import { type Diagnostic, type Place, SPEC_FILE } from "../solver/protocol.ts";
import { element, prose } from "../views/dom.ts";
import { cover } from "./language.ts";
import { rangeOf } from "./places.ts";

/** Tab is left unbound, so that it moves the focus. */
const BEHAVIOUR: Extension = [
  cover,
  lineNumbers(),
  lintGutter(),
  history(),
  highlightSpecialChars(),
  highlightActiveLine(),
  highlightActiveLineGutter(),
  highlightSelectionMatches(),
  bracketMatching(),
  closeBrackets(),
  autocompletion({ activateOnTyping: false, override: [completeAnyWord] }),
  keymap.of([...closeBracketsKeymap, ...defaultKeymap, ...historyKeymap, ...searchKeymap, ...lintKeymap]),
  placeholder("Declare some items, and the options that cover them."),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ "aria-label": "Spec" }),
  // The page takes dropped files, which would otherwise be pasted in.
  EditorView.domEventHandlers({ drop: (event) => Boolean(event.dataTransfer?.files.length) }),
];

export class Editor {
  readonly #view: EditorView;
  readonly #extensions: Extension;

  constructor(parent: HTMLElement, onEdit: (text: string) => void) {
    const listener = EditorView.updateListener.of(({ docChanged, state }) => {
      if (docChanged) onEdit(state.doc.toString());
    });
    this.#extensions = [BEHAVIOUR, listener];
    this.#view = new EditorView({ parent });
  }

  /** Shows another spec, with a history of its own. */
  open(text: string): void {
    this.#view.setState(EditorState.create({ doc: text, extensions: this.#extensions }));
    this.#view.scrollDOM.scrollTop = 0;
  }

  /** An edit that can be undone. The cursor keeps its line. */
  replace(text: string): void {
    const { state } = this.#view;
    const insert = state.toText(text);
    if (insert.eq(state.doc)) return;
    const line = Math.min(state.doc.lineAt(state.selection.main.head).number, insert.lines);
    this.#view.dispatch({
      changes: { from: 0, to: state.doc.length, insert },
      selection: { anchor: insert.line(line).from },
      annotations: isolateHistory.of("full"),
    });
  }

  select(place: Place): void {
    const { from, to } = rangeOf(this.#view.state.doc, place);
    this.#view.dispatch({
      selection: { anchor: from, head: to },
      effects: EditorView.scrollIntoView(from, { y: "center" }),
    });
    this.#view.focus();
  }

  /** Underlines each diagnostic at its first place in the spec. */
  mark(diagnostics: Diagnostic[]): void {
    const { state } = this.#view;
    const marks = diagnostics.flatMap(({ severity, message, labels, help }): Mark[] => {
      const label = labels.find(({ location }) => location.file === SPEC_FILE);
      if (!label) return [];
      const lines = [message, label.text, help ?? ""].filter(Boolean);
      return [
        {
          ...rangeOf(state.doc, label.location),
          severity: severity === "warning" ? "warning" : "error",
          message: lines.join("\n"),
          renderMessage: () => element("div", {}, ...lines.map((line) => element("p", {}, ...prose(line)))),
        },
      ];
    });
    this.#view.dispatch(setDiagnostics(state, marks));
  }
}
