// Colours for the language. They go by the words alone, so broken text keeps them.

import { HighlightStyle, StreamLanguage, type StringStream, syntaxHighlighting } from "@codemirror/language";
import type { Extension } from "@codemirror/state";
import { tags } from "@lezer/highlight";

const wordsOf = (text: string): Set<string> => new Set(text.split(" "));

const STATEMENTS = wordsOf(
  "param let import assert mode goal primary secondary item option given forbid require penalty show picture expect",
);
const RESERVED = wordsOf("and or not in for where with if then else");
const CONSTANTS = wordsOf("true false none");
const CLAUSES = /^(at (least|most)|exactly|cost|draw|at|as (note|shade|line|field)|region)(?=\s+[^\s=])/;
/** Words that are keywords only in one statement. */
const OWN_WORDS = new Map([
  ["mode", wordsOf("exact repeat")],
  ["goal", wordsOf("any irredundant min max cost")],
  ["picture", wordsOf("square hex tri")],
  ["primary", wordsOf("item")],
  ["secondary", wordsOf("item")],
  ["expect", wordsOf("solvable unsolvable unique distinct solutions cost always never covers")],
]);

interface State {
  isInBlockString: boolean;
  statement: string;
}

function token(stream: StringStream, state: State): string | null {
  if (state.isInBlockString || stream.match('"""')) {
    state.isInBlockString = !stream.match(/^.*?"""/);
    if (state.isInBlockString) stream.skipToEnd();
    return "string";
  }
  if (stream.eatSpace()) return null;
  if (stream.match(/^#.*/)) return "comment";
  if (stream.match(/^"(\\.|[^"\\])*"?/)) return "string";
  if (stream.match(/^\d[\d_]*(\.\d[\d_]*)?/)) return "number";
  if (stream.match(CLAUSES)) return "keyword";
  if (stream.match(/^[\p{XID_Start}_]\p{XID_Continue}*/u)) return word(stream, state);
  stream.next();
  return null;
}

function word(stream: StringStream, state: State): string | null {
  const text = stream.current();
  const next = stream.peek() ?? " ";
  if (RESERVED.has(text)) return "keyword";
  if (CONSTANTS.has(text)) return "number";
  if (next === "(") return "variableName.function";
  if (next === "[") return "typeName";
  if (STATEMENTS.has(text) && stream.start === stream.string.search(/\S/)) {
    state.statement = text;
    return "definitionKeyword";
  }
  if (!OWN_WORDS.get(state.statement)?.has(text)) return null;
  return text === "item" ? "definitionKeyword" : "keyword";
}

const language = StreamLanguage.define<State>({
  name: "cover",
  startState: () => ({ isInBlockString: false, statement: "" }),
  token,
  languageData: {
    commentTokens: { line: "#" },
    closeBrackets: { brackets: ["(", "[", "{", '"', '"""'] },
  },
});

const colours = HighlightStyle.define([
  { tag: tags.definitionKeyword, class: "token-statement" },
  { tag: tags.keyword, class: "token-keyword" },
  { tag: tags.comment, class: "token-comment" },
  { tag: tags.string, class: "token-string" },
  { tag: tags.number, class: "token-number" },
  { tag: tags.typeName, class: "token-family" },
  { tag: tags.function(tags.variableName), class: "token-function" },
]);

export const cover: Extension = [language, syntaxHighlighting(colours)];
