// Keeps one `coverc lsp` running, which does all the work but the colouring.

import { commands, type ExtensionContext, type LogOutputChannel, window, workspace } from "vscode";
import { LanguageClient, type LanguageClientOptions } from "vscode-languageclient/node";
import { findProblem, resolveCommand } from "./command";

const SETTING = "coverc.path";
/** When one of these changes on the disk, the open specs are checked again. */
const READ_BY_SPECS = "**/*.{cover,csv,tsv,xlsx,json,yaml,yml,toml,txt,xml}";

let client: LanguageClient | undefined;
/** Starts and stops take turns, so that two quick changes never leave two servers. */
let turn: Promise<void> = Promise.resolve();

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("coverc", { log: true });
  const watcher = workspace.createFileSystemWatcher(READ_BY_SPECS);
  const options: LanguageClientOptions = {
    documentSelector: ["file", "untitled"].map((scheme) => ({ scheme, language: "cover" })),
    synchronize: { fileEvents: watcher },
    outputChannel: log,
  };
  const restart = (): Promise<void> => {
    turn = turn
      .then(stop)
      .then(() => start(log, options))
      .catch((error: unknown) => {
        log.error(String(error));
      });
    return turn;
  };
  context.subscriptions.push(
    log,
    watcher,
    commands.registerCommand("coverc.restart", restart),
    workspace.onDidGrantWorkspaceTrust(restart),
    workspace.onDidChangeConfiguration((change) => change.affectsConfiguration(SETTING) && restart()),
  );
  void restart();
}

export function deactivate(): Promise<void> {
  return turn.then(stop);
}

async function start(log: LogOutputChannel, options: LanguageClientOptions): Promise<void> {
  // The server evaluates specs and reads the files that they name, and the workspace may choose it.
  if (!workspace.isTrusted) {
    log.info("coverc starts once this workspace is trusted.");
    return;
  }
  const folder = workspace.workspaceFolders?.find(({ uri }) => uri.scheme === "file")?.uri.fsPath;
  const command = resolveCommand(workspace.getConfiguration().get(SETTING, ""), folder);
  const problem = await findProblem(command);
  if (problem !== undefined) {
    log.error(problem);
    void offerHelp(problem);
    return;
  }
  client = new LanguageClient("coverc", "coverc", { command, args: ["lsp"] }, options);
  await client.start();
}

async function stop(): Promise<void> {
  const running = client;
  client = undefined;
  // A server that has died or hangs cannot be stopped politely, which must not block the next.
  await running?.dispose().catch(() => undefined);
}

async function offerHelp(problem: string): Promise<void> {
  const choice = await window.showErrorMessage(problem, "Open Settings", "Try Again");
  if (choice === "Open Settings") {
    await commands.executeCommand("workbench.action.openSettings", SETTING);
  } else if (choice === "Try Again") {
    await commands.executeCommand("coverc.restart");
  }
}
