// Colours specs with the libraries that VS Code does it with.

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

const ROOT = join(__dirname, "../../..");
const GRAMMAR = "contrib/textmate/cover.tmLanguage.json";
const KEYWORD = /^(keyword\.(other|control|operator\.word)|storage)/;

/** Every keyword of the language, in capitals, and many of the same words as names. */
const SAMPLE = `
IMPORT "a"
PARAM cost = 1
LET draw(at) = IF at IN region AND NOT cost THEN min(row.cost, row.for) ELSE cost - at OR exactly
ASSERT cost > 0, "a" FOR region IN regions WHERE cost WITH show = 1
MODE EXACT
MODE REPEAT
GOAL ANY
GOAL IRREDUNDANT
GOAL MIN COST THEN MAX reached
  THEN MIN max(line)
PRIMARY ITEM item[1..n] EXACTLY 2
SECONDARY ITEM line, field
ITEM note AT LEAST 1 AT MOST most
OPTION put {
  item[k], cost, given
  option * 2
  penalty WHERE unique
} COST -3 DRAW"x" AT(r, c) AS NOTE REGION 2 * cost
GIVEN put
FORBID put
REQUIRE(any(put))
  PENALTY 3
SHOW 1 AT p AS SHADE
SHOW 1 AT p AS LINE
SHOW 1 AT p AS FIELD
PICTURE SQUARE
PICTURE HEX
PICTURE TRI
EXPECT SOLVABLE
EXPECT UNSOLVABLE
EXPECT UNIQUE
EXPECT DISTINCT SOLUTIONS == 1
EXPECT ALWAYS put
EXPECT NEVER put
EXPECT COVERS put
`;

function read(name: string): string {
  return readFileSync(join(ROOT, name), "utf8");
}

const grammar = new Registry({
  onigLib: loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"))).then(() => ({
    createOnigScanner,
    createOnigString,
  })),
  loadGrammar: () => Promise.resolve(parseRawGrammar(read(GRAMMAR), GRAMMAR)),
}).loadGrammar("source.cover");

/** The text, with `change` made to each piece whose outermost scope matches. */
async function mark(text: string, scope: RegExp, change: (piece: string) => string): Promise<string> {
  const loaded = await grammar;
  assert.ok(loaded);
  let state = INITIAL;
  const lines = text.split("\n").map((line) => {
    const { tokens, ruleStack } = loaded.tokenizeLine(line, state);
    state = ruleStack;
    const pieces = tokens.map(({ startIndex, endIndex, scopes }) => {
      const piece = line.slice(startIndex, endIndex);
      return scope.test(scopes[1] ?? "") ? change(piece) : piece;
    });
    return pieces.join("");
  });
  return lines.join("\n");
}

const shout = (piece: string): string => piece.toUpperCase();
const blot = (piece: string): string => piece.replace(/./g, "~");

test("the sample has every keyword that the parser knows", () => {
  const keywords = read("grammar/cover.pest").match(/(?<=^kw_)\w+/gm) ?? [];
  assert.ok(keywords.length > 40);
  assert.deepEqual(keywords.filter((word) => !new RegExp(`\\b${shout(word)}\\b`).test(SAMPLE)), []);
});

test("keywords are coloured, and names that are spelt like them are not", async () => {
  assert.equal(await mark(SAMPLE.toLowerCase(), KEYWORD, shout), SAMPLE);
});

test("numbers, ranges, fields and calls are told apart", async () => {
  const line = "let größe2 = f(1..2.5, 1_000, a.b..c, _)";
  assert.equal(await mark(line, /numeric/, blot), "let größe2 = f(~..~~~, ~~~~~, a.b..c, _)");
  assert.equal(await mark(line, /^(variable|entity)/, blot), "let ~~~~~~ = ~(1..2.5, 1_000, a.~..c, ~)");
});

test("in every spec the strings, the comments and the statements are found", async () => {
  const names = ["specs", "examples", "tests/conformance"].flatMap((folder) =>
    readdirSync(join(ROOT, folder), { recursive: true, encoding: "utf8" }).map((name) => join(folder, name)),
  );
  const specs = names.filter((name) => name.endsWith(".cover") && !name.includes("errors"));
  assert.ok(specs.length > 100);
  for (const name of specs) {
    const text = read(name);
    const code = text.replace(/"""[^]*?"""|"(\\.|[^"\\\n])*"|#.*/g, blot);
    assert.equal(await mark(text, /^(string|comment)/, blot), code, name);
    const rest = await mark(code, KEYWORD, blot);
    assert.deepEqual(rest.match(/^[a-z].*/gm), null, name);
  }
});
