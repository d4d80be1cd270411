// Finds the `coverc` command, and says what is wrong with it. Nothing here needs VS Code.

import { execFile } from "node:child_process";
import { homedir } from "node:os";
import * as path from "node:path";

const PATIENCE_MS = 20_000;

/** The command that the setting names. A bare name is left for the system to find on the PATH. */
export function resolveCommand(setting: string, folder: string | undefined): string {
  const command = (setting.trim() || "coverc")
    .replace(/^~(?=[/\\])/, homedir)
    .replace("${workspaceFolder}", (variable) => folder ?? variable);
  return isBare(command) || folder === undefined ? command : path.resolve(folder, command);
}

/** Why this command cannot be the language server, and what to do. `undefined` if it can. */
export function findProblem(command: string): Promise<string | undefined> {
  return new Promise((resolve) => {
    execFile(command, ["lsp", "--help"], { timeout: PATIENCE_MS }, (error) => {
      resolve(error ? describe(command, error.code) : undefined);
    });
  });
}

function describe(command: string, code: string | number | null | undefined): string {
  const fix = "or set coverc.path to where it is.";
  if (code === "ENOENT") {
    const missing = isBare(command) ? `"${command}" is not on the PATH` : `there is no ${command}`;
    return `Specs are only coloured, because ${missing}. Install coverc, ${fix}`;
  }
  if (typeof code === "number") {
    return `${command} has no "lsp" command. Install a newer coverc, ${fix}`;
  }
  return `${command} cannot be run (${code ?? "no answer"}). Install coverc, ${fix}`;
}

function isBare(command: string): boolean {
  return path.basename(command) === command;
}
