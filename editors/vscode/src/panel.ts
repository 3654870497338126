// Keeps the side bar's panel and the status bar on the current source, and passes on what the user asks.

import * as fs from "node:fs";
import { basename, dirname, join, parse, sep } from "node:path";
import * as vscode from "vscode";
import type { Companion } from "./companion";
import { showError } from "./notifications";
import { loadPage, openSettings } from "./pages";
import type { Message, PageState } from "./protocol";
import { isSourceName } from "./search";
import { Session } from "./session";
import type { Services } from "./source";
import type { Tests } from "./tests";

/** The page is drawn at most this often, so that a thousand tests cost little more than ten. */
const MILLISECONDS_BETWEEN_DRAWS = 30;
const MILLISECONDS_FOR_FILES_TO_SETTLE = 200;
const SIDE_PROGRAM = /[_-](brute|gen|checker|interactor)\.\w+$/i;
const MEMORY_KEY = "source";

export class Panel implements vscode.WebviewViewProvider, vscode.Disposable {
  private view: vscode.WebviewView | undefined;
  private current: Session | undefined;
  private readonly sessions = new Map<string, Session>();
  private readonly statusBar = vscode.window.createStatusBarItem("grader.verdict", vscode.StatusBarAlignment.Left);
  private drawing: NodeJS.Timeout | undefined;
  private lastDraw = 0;
  private settling: NodeJS.Timeout | undefined;
  /** What Retry does again. */
  private lastMessage: Message | undefined;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly services: Services,
    private readonly companion: Companion,
    /** Called when the panel or a source is opened. */
    private readonly onUse: () => void,
  ) {
    this.statusBar.name = "Grader";
    this.statusBar.command = "grader.panel.focus";
  }

  resolveWebviewView(view: vscode.WebviewView): void {
    this.view = view;
    view.onDidDispose(() => (this.view = undefined));
    view.onDidChangeVisibility(() => this.refresh());
    loadPage(view.webview, this.extension, (message) => void this.receive(message));
  }

  /** While a brute force or a statement is edited, the panel stays on the solution that it is for. */
  follow(editor: vscode.TextEditor | undefined): void {
    const active =
      editor?.document.uri.scheme === "file" && isSourceName(editor.document.fileName)
        ? editor.document.fileName
        : undefined;
    const last = this.current?.source.path ?? this.services.memory.get<string>(MEMORY_KEY);
    const path = active === undefined ? last : solutionFor(active, last);
    if (path === undefined || path === this.current?.source.path) return;
    if (active === undefined && !vscode.workspace.textDocuments.some((it) => it.fileName === path)) return;
    this.current = this.sessions.get(path) ?? new Session(path, this.services);
    this.sessions.set(path, this.current);
    void this.services.memory.update(MEMORY_KEY, path);
    this.refresh();
    this.onUse();
  }

  /** Nothing is started for a user who has not opened the panel. */
  refresh(): void {
    if (this.view?.visible) void this.current?.source.list();
    this.redraw();
  }

  noteChangeOf(file: vscode.Uri, mayChangeTheListing: boolean): void {
    if (!this.current || !file.fsPath.startsWith(dirname(this.current.source.path) + sep)) return;
    this.redraw();
    if (!mayChangeTheListing) return;
    clearTimeout(this.settling);
    this.settling = setTimeout(() => this.refresh(), MILLISECONDS_FOR_FILES_TO_SETTLE);
  }

  noteEditOf(document: vscode.TextDocument): void {
    this.services.marks.noteEditOf(document);
    const session = this.sessions.get(document.fileName);
    if (!session || (session.tests.isOutdated && session.search.isOutdated)) return;
    [session.tests.isOutdated, session.search.isOutdated] = [true, true];
    this.redraw();
  }

  noteSaveOf(document: vscode.TextDocument): void {
    this.current?.tests.noteChangeOf(document.fileName);
    const runsOnSave = vscode.workspace.getConfiguration("grader").get<boolean>("runOnSave", false);
    if (runsOnSave && this.current?.source.path === document.fileName && !this.current.source.isSaving)
      void this.receive({ do: "run" });
  }

  /** For a command or a key. The focus stays in the editor. */
  async command(message: Message): Promise<void> {
    const done = this.receive(message);
    if (this.view) this.view.show(true);
    else {
      await vscode.commands.executeCommand("grader.panel.focus", { preserveFocus: true });
    }
    await done;
  }

  async receive(message: Message): Promise<void> {
    const done = this.carryOut(message).catch(showError);
    this.redraw();
    await done;
    this.redraw();
  }

  private async carryOut(message: Message): Promise<void> {
    const { texts, grader } = this.services;
    switch (message.do) {
      case "ready":
        this.refresh();
        // No earlier, since in a browser one of two web views that load at once may stay blank.
        this.onUse();
        return;
      case "listen":
        return this.companion.toggle();
      case "settings":
        return openSettings();
      case "retry":
        grader.breakdown = null;
        this.refresh();
        this.companion.restart().catch(showError);
        return this.lastMessage && this.carryOut(this.lastMessage);
      case "type":
        if (texts.type(message.id, message.text, message.revision)) this.current?.tests.noteChangeOf(message.id);
        return;
      case "keepTyped":
        texts.keepTyped(message.id);
        this.current?.tests.noteChangeOf(message.id);
        return;
      case "takeFile":
        texts.replace(message.id, null);
        return;
      case "openFile":
        await vscode.commands.executeCommand("vscode.open", vscode.Uri.file(message.id));
        return;
      case "stop":
        await Promise.all([...this.sessions.values()].map(async (session) => session.act(message)));
        return;
      default:
        if (!this.current) throw new Error("Open a solution first, and save it as a file such as a.cpp.");
        if (["run", "runOne", "sanitize", "stress", "why", "speed"].includes(message.do))
          [this.lastMessage, grader.breakdown] = [message, null];
        return this.current.act(message);
    }
  }

  redraw(): void {
    this.drawing ??= setTimeout(
      () => {
        [this.drawing, this.lastDraw] = [undefined, Date.now()];
        this.draw();
      },
      Math.max(0, this.lastDraw + MILLISECONDS_BETWEEN_DRAWS - Date.now()),
    );
  }

  private draw(): void {
    const summary = this.current?.tests.summary ?? "";
    const icon = this.current ? iconOf(this.current.tests) : "";
    this.statusBar.text = `$(${icon}) ${summary}`;
    this.statusBar.tooltip = `The tests of ${this.current?.source.name ?? ""}`;
    this.statusBar.backgroundColor =
      icon === "error" ? new vscode.ThemeColor("statusBarItem.errorBackground") : undefined;
    if (summary) this.statusBar.show();
    else this.statusBar.hide();
    if (!this.view?.visible) return;
    const state: PageState = {
      page: "panel",
      source: this.current?.state() ?? null,
      port: this.companion.port,
      breakdown: this.services.grader.breakdown,
    };
    void this.view.webview.postMessage(state);
  }

  dispose(): void {
    clearTimeout(this.drawing);
    clearTimeout(this.settling);
    this.statusBar.dispose();
  }
}

/** A side program belongs to the source that it is named after, or else to the last one, if that is beside it. */
function solutionFor(file: string, last: string | undefined): string {
  if (!SIDE_PROGRAM.test(file)) return file;
  const [folder, stem] = [dirname(file), basename(file).replace(SIDE_PROGRAM, "")];
  const lastBeside = last !== undefined && dirname(last) === folder ? [last] : [];
  const names = fs.existsSync(folder) ? fs.readdirSync(folder).filter(isSourceName) : [];
  const sources = [...lastBeside, ...names.map((name) => join(folder, name))];
  return sources.find((it) => parse(it).name === stem) ?? lastBeside[0] ?? file;
}

function iconOf(tests: Tests): string {
  if (tests.isRunning) return "loading~spin";
  if (tests.isOutdated) return "edit";
  if (tests.result?.verdict === "SKIP") return "circle-outline";
  return tests.result?.verdict === "AC" ? "pass" : "error";
}
