// Starts the grader, and reads the events of `--format jsonl`.

import { spawn } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import * as vscode from "vscode";
import type { Document, Event } from "./output";

/** After this long, a grader that was asked to stop is killed. */
const MILLISECONDS_TO_STOP = 4000;

export interface Run {
  /** It is null if the grader broke down. */
  document: Promise<Document | null>;
  stop: () => void;
}

export class Grader implements vscode.Disposable {
  /** Why a command could not be started, or ended without a document. */
  breakdown: string | null = null;
  private readonly runs = new Set<Run>();

  constructor(private readonly extensionFolder: string) {}

  get executable(): string {
    const own = join(this.extensionFolder, "bin", process.platform === "win32" ? "grader.exe" : "grader");
    return vscode.workspace.getConfiguration("grader").get<string>("path") || own;
  }

  start(args: string[], folder: string, onEvent?: (event: Event) => void): Run {
    // The pipe to its standard input also closes if the editor is killed, so the grader never outlives it.
    const child = spawn(this.executable, ["--format", "jsonl", "--stop-at-eof", ...args], {
      cwd: folder,
      windowsHide: true,
    });
    let last: Document | null = null;
    let complaint = "";
    let killer: NodeJS.Timeout | undefined;
    child.stdin.on("error", () => undefined);
    child.stderr.setEncoding("utf8").on("data", (text: string) => (complaint = (complaint + text).slice(-1000)));
    createInterface({ input: child.stdout }).on("line", (line) => {
      const event = parseEvent(line);
      if (event?.event === "end") last = event.document as unknown as Document;
      else if (event) onEvent?.(event);
    });
    const document = new Promise<Document | null>((resolve) => {
      const end = (breakdown: string): void => {
        if (!this.runs.delete(run)) return;
        clearTimeout(killer);
        if (!last && !killer) this.breakdown = breakdown;
        resolve(last);
      };
      child.on("error", (error) => end(`The grader could not be started: ${error.message}`));
      child.on("close", (status, signal) =>
        end(`The grader ended unexpectedly (${signal ?? `status ${status ?? "?"}`}). ${complaint}`),
      );
    });
    const stop = (): void => {
      if (!this.runs.has(run)) return;
      child.stdin.end();
      killer ??= setTimeout(() => child.kill("SIGKILL"), MILLISECONDS_TO_STOP);
    };
    const run = { document, stop };
    this.runs.add(run);
    return run;
  }

  dispose(): void {
    this.runs.forEach((run) => run.stop());
  }
}

/** A grader that is killed may leave half a line. */
function parseEvent(line: string): Event | null {
  try {
    return JSON.parse(line) as Event;
  } catch {
    return null;
  }
}
