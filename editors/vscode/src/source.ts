// One solution's file, and the means to run the grader on it.

import * as fs from "node:fs";
import { basename, dirname, join, parse, resolve } from "node:path";
import * as vscode from "vscode";
import type { Listing } from "./documents";
import type { Grader, Run } from "./grader";
import type { Marks } from "./marks";
import type { Event } from "./output";
import type { Notice } from "./protocol";
import type { Texts } from "./texts";

/** What all sources share. */
export interface Services {
  grader: Grader;
  texts: Texts;
  marks: Marks;
  memory: vscode.Memento;
  /** For files that are handed to the grader. It is removed when the window closes. */
  scratchFolder: string;
  trashFolder: string;
  redraw: () => void;
}

/** `file` is the input of the test that was added. */
interface Addition {
  added: boolean;
  file?: string;
  notices: Notice[];
}

const SETTINGS_TO_FILL_IN = `# Remove the # before each setting that you need.
# time_limit = 2      # seconds
# memory_limit = 256  # MiB
# tolerance = 1e-6    # for real numbers
# ignore_case = true
# compare = "unordered-lines"  # not with a tolerance
`;

export class Source {
  listing: Listing | null = null;
  listingNotices: Notice[] = [];
  /** Whether the source is being saved for a run, which must not start another. */
  isSaving = false;
  private listings = 0;

  constructor(
    readonly path: string,
    readonly services: Services,
  ) {}

  get name(): string {
    return basename(this.path);
  }

  get isCOrCpp(): boolean {
    return /\.(c|cc|cpp|cxx)$/i.test(this.path);
  }

  /** The grader gives paths from the folder in which it runs. */
  absolute(path: string): string {
    return resolve(dirname(this.path), path);
  }

  start(args: string[], onEvent?: (event: Event) => void): Run {
    return this.services.grader.start(args, dirname(this.path), onEvent);
  }

  async list(): Promise<void> {
    const number = ++this.listings;
    const document = await this.start(["list", this.path]).document;
    if (number === this.listings && document) {
      // An error in one file must not take the cards away while it is being corrected.
      if ("problems" in document) this.listing = document;
      this.listingNotices = document.diagnostics;
    }
    this.services.redraw();
  }

  /** The grader reads files, so the source and those beside it are saved first. */
  async save(): Promise<void> {
    const isBeside = (document: vscode.TextDocument): boolean => dirname(document.uri.fsPath) === dirname(this.path);
    this.isSaving = true;
    await Promise.all(
      vscode.workspace.textDocuments.filter((it) => it.isDirty && isBeside(it)).map(async (it) => it.save()),
    );
    this.isSaving = false;
  }

  /** Opens the problem's own file, or else the source's. */
  async editLimits(): Promise<void> {
    const ofProblem = join(this.absolute(this.listing?.problems[0]?.path ?? "."), "problem.toml");
    const file = fs.existsSync(ofProblem) ? ofProblem : this.absolute(`${parse(this.path).name}_problem.toml`);
    if (!fs.existsSync(file)) fs.writeFileSync(file, SETTINGS_TO_FILL_IN, { flag: "wx" });
    await vscode.window.showTextDocument(vscode.Uri.file(file));
  }

  scratchFile(name: string, text: string): string {
    const file = join(fs.mkdtempSync(join(this.services.scratchFolder, "file-")), name);
    fs.writeFileSync(file, text);
    return file;
  }

  async addTest(input: string, expected: string | null): Promise<Addition> {
    const answerFile = expected === null ? undefined : this.scratchFile("expected", expected);
    return this.addTestFrom(this.scratchFile("input", input), answerFile);
  }

  async addTestFrom(inputFile: string, answerFile: string | undefined): Promise<Addition> {
    const answer = answerFile === undefined ? [] : ["--answer", answerFile];
    const document = await this.start(["add", inputFile, ...answer, "-p", this.path]).document;
    await this.list();
    if (!document || !("changes" in document)) return { added: false, notices: document?.diagnostics ?? [] };
    const file = document.changes.at(-1)?.file;
    const notices = document.diagnostics.filter((it) => it.level !== "note" || file === undefined);
    return { added: true, file: file === undefined ? undefined : this.absolute(file), notices };
  }
}
