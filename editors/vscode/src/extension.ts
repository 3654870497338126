// Connects the editor's commands and events to the panel. All judging is done by the grader.

import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as vscode from "vscode";
import { Companion } from "./companion";
import { Grader } from "./grader";
import { Marks } from "./marks";
import { showError } from "./notifications";
import { openSetupPage } from "./pages";
import { Panel } from "./panel";
import type { Services } from "./source";
import { Texts } from "./texts";

const HAS_SHOWN_SETUP = "hasShownSetup";

export function activate(context: vscode.ExtensionContext): void {
  const storage = context.globalStorageUri.fsPath;
  const services: Services = {
    grader: new Grader(context.extensionPath),
    texts: new Texts(join(storage, "drafts")),
    marks: new Marks(),
    memory: context.workspaceState,
    scratchFolder: fs.mkdtempSync(join(tmpdir(), "grader-editor-")),
    trashFolder: join(storage, "deleted"),
    redraw: () => panel.redraw(),
  };
  fs.mkdirSync(services.trashFolder, { recursive: true });
  const companion = new Companion(services);
  // The extension may start under the dialog that trusts the folder, where a page would be drawn over it and then lost.
  const showSetupOnce = (): void => {
    if (context.globalState.get<boolean>(HAS_SHOWN_SETUP)) return;
    void context.globalState.update(HAS_SHOWN_SETUP, true);
    openSetupPage(context.extensionUri, services.grader);
  };
  const panel = new Panel(context.extensionUri, services, companion, showSetupOnce);
  const watcher = vscode.workspace.createFileSystemWatcher("**/*");
  const commands = (["run", "stop", "add", "paste", "stress", "why", "speed", "listen"] as const).map((name) =>
    vscode.commands.registerCommand(`grader.${name}`, async () => panel.command({ do: name })),
  );
  context.subscriptions.push(
    ...commands,
    vscode.commands.registerCommand("grader.setup", () => openSetupPage(context.extensionUri, services.grader)),
    vscode.window.registerWebviewViewProvider("grader.panel", panel, {
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.languages.registerCodeActionsProvider({ scheme: "file" }, services.marks, {
      providedCodeActionKinds: [vscode.CodeActionKind.QuickFix],
    }),
    vscode.window.onDidChangeActiveTextEditor((editor) => panel.follow(editor)),
    // Files outside the workspace are not watched.
    vscode.window.onDidChangeWindowState(({ focused }) => {
      if (focused) panel.refresh();
    }),
    vscode.workspace.onDidSaveTextDocument((document) => panel.noteSaveOf(document)),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) panel.noteEditOf(document);
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("grader.template")) companion.restart().catch(showError);
    }),
    watcher.onDidCreate((file) => panel.noteChangeOf(file, true)),
    watcher.onDidDelete((file) => panel.noteChangeOf(file, true)),
    watcher.onDidChange((file) => panel.noteChangeOf(file, /\.(toml|prob)$/.test(file.path))),
    watcher,
    panel,
    services.marks,
    services.grader,
    { dispose: () => fs.rmSync(services.scratchFolder, { recursive: true, force: true }) },
  );
  panel.follow(vscode.window.activeTextEditor);
  companion.resume().catch(showError).finally(services.redraw);
}
