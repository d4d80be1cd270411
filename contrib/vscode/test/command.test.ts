import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { findProblem, resolveCommand } from "../src/command";

test("the setting is a name or a path", () => {
  assert.equal(resolveCommand(" ", "/project"), "coverc");
  assert.equal(resolveCommand("coverc-2", "/project"), "coverc-2");
  assert.equal(resolveCommand("/opt/my tools/coverc", undefined), "/opt/my tools/coverc");
  assert.equal(resolveCommand(".venv/bin/coverc", "/project"), "/project/.venv/bin/coverc");
  assert.equal(resolveCommand("${workspaceFolder}/coverc", "/a$&b"), "/a$&b/coverc");
  assert.equal(resolveCommand("~/bin/coverc", "/project"), join(homedir(), "bin/coverc"));
});

test("a command that cannot serve is explained", async (context) => {
  const folder = mkdtempSync(join(tmpdir(), "cover "));
  context.after(() => {
    rmSync(folder, { recursive: true });
  });
  const script = (name: string, body: string, mode: number): string => {
    writeFileSync(join(folder, name), `#!/bin/sh\n${body}\n`, { mode });
    return join(folder, name);
  };
  assert.equal(await findProblem(script("new", '[ "$1" = lsp ]', 0o755)), undefined);
  for (const [command, message] of [
    ["no-such-coverc", /"no-such-coverc" is not on the PATH.*coverc\.path/],
    [join(folder, "missing"), /there is no .*missing/],
    [script("old", "exit 2", 0o755), /Install a newer coverc/],
    [script("text", "", 0o644), /cannot be run \(EACCES\)/],
  ] as const) {
    assert.match((await findProblem(command)) ?? "", message);
  }
});
