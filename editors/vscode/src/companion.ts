// Receives problems from the Competitive Companion browser extension, with `grader listen`, and opens their solutions.

import * as fs from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";
import * as vscode from "vscode";
import type { Run } from "./grader";
import { showError, showWarning } from "./notifications";
import type { Event } from "./output";
import { isSourceName } from "./search";
import type { Services } from "./source";

/** The browser sends to these and to 27121, which is CPH's. */
const PORTS = [10043, 10045];
/** A contest's problems are sent one by one. */
const MILLISECONDS_FOR_THE_NEXT_PROBLEM = 400;
const MEMORY_KEY = "listens";
const EXTENSIONS: Partial<Record<string, string>> = { python: "py", kotlin: "kt" };

/** Each window that listens would get every problem, so it is off until the user turns it on in a folder. */
export class Companion {
  port: number | null = null;
  private current: Run | null = null;
  /** Each gives the path of a solution that is yet to be opened. */
  private readonly arrived: (() => string)[] = [];
  private waiting: NodeJS.Timeout | undefined;

  constructor(private readonly services: Services) {}

  async resume(): Promise<void> {
    if (this.services.memory.get<boolean>(MEMORY_KEY)) await this.listen();
  }

  async toggle(): Promise<void> {
    await this.services.memory.update(MEMORY_KEY, this.current === null);
    if (this.current) this.stop();
    else await this.listen();
  }

  async restart(): Promise<void> {
    const run = this.current;
    this.stop();
    await run?.document;
    await this.resume();
  }

  private stop(): void {
    this.current?.stop();
    [this.current, this.port] = [null, null];
    this.services.redraw();
  }

  private async listen(): Promise<void> {
    const folder = vscode.workspace.workspaceFolders?.[0]?.uri.fsPath;
    if (folder === undefined) throw new Error("Open a folder first, for the problems to go into.");
    const template = vscode.workspace
      .getConfiguration("grader")
      .get("template", "")
      .replace(/^~(?=[/\\])/, homedir());
    let complaint = "";
    for (const port of PORTS) {
      const args = ["listen", `--port=${port}`, ...(template ? [`--template=${template}`] : [])];
      const run = this.services.grader.start(args, folder, (event) => this.follow(event, folder));
      this.current = run;
      const document = await run.document;
      if (this.current !== run) return;
      this.stop();
      if (!document) return;
      complaint = document.diagnostics.map((it) => [it.file, it.message].filter(Boolean).join(": ")).join("; ");
    }
    throw new Error(`Problems cannot be received: ${complaint}`);
  }

  private follow(event: Event, workspace: string): void {
    if (event.event === "listening") {
      this.port = event.port;
      this.services.redraw();
    } else if (event.event === "diagnostic" && event.level === "warning") {
      showWarning(event.message);
    } else if (event.event === "received") {
      this.arrived.push(() =>
        event.source === null
          ? solutionIn(resolve(workspace, event.folder), event.letter)
          : resolve(workspace, event.source),
      );
      clearTimeout(this.waiting);
      this.waiting = setTimeout(() => void this.openArrived().catch(showError), MILLISECONDS_FOR_THE_NEXT_PROBLEM);
    }
  }

  /** Each tab opens to the right of the last, and then a contest's first problem comes to the front. */
  private async openArrived(): Promise<void> {
    const files = this.arrived.splice(0).map((solution) => vscode.Uri.file(solution()));
    for (const file of [...files, ...files.slice(0, 1)]) await vscode.window.showTextDocument(file, { preview: false });
  }
}

/** Makes an empty solution if the folder has none. */
function solutionIn(folder: string, letter: string | null): string {
  const language = vscode.workspace.getConfiguration("grader").get<string>("language", "cpp");
  const [shortest] = fs
    .readdirSync(folder)
    .filter(isSourceName)
    .sort((a, b) => a.length - b.length);
  const name = language === "java" ? "Main.java" : `${letter ?? "sol"}.${EXTENSIONS[language] ?? language}`;
  const file = join(folder, shortest ?? name);
  fs.appendFileSync(file, "");
  return file;
}
