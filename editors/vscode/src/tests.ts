// A source's cards: runs its tests, and adds and deletes them.

import * as fs from "node:fs";
import { basename, join } from "node:path";
import * as vscode from "vscode";
import type { Run } from "./grader";
import type { Event, ResultJson, TestFilesJson, TestJson } from "./output";
import type { Card, Notice, SourceState } from "./protocol";
import type { Source } from "./source";
import { asFile } from "./texts";

/** This many cards start open, and so do this many failed ones. */
const OPEN_CARDS = 8;

export class Tests {
  /** That of the last run of all tests, until one is changed. */
  result: ResultJson | null = null;
  /** Whether the source has been edited since the last run began. */
  isOutdated = false;
  private current: Run | null = null;
  private activity = "";
  private notices: Notice[] | null = null;
  private readonly results = new Map<string, TestJson>();
  private readonly running = new Set<string>();
  private readonly openness = new Map<string, boolean>();
  /** For each deleted test, its files and where they are now. */
  private readonly deleted: { name: string; moves: [string, string][] }[] = [];
  private readonly newIds: { input: string; expected: string };

  constructor(private readonly source: Source) {
    this.newIds = { input: `new input of ${source.path}`, expected: `new answer of ${source.path}` };
  }

  get isRunning(): boolean {
    return this.current !== null;
  }

  private get files(): TestFilesJson[] {
    return this.source.listing?.source?.tests ?? [];
  }

  inputFileOf(name: string): string | undefined {
    const file = this.files.find((it) => it.name === name)?.input_file;
    return file ? this.source.absolute(file) : undefined;
  }

  async run(only?: string, flags: string[] = []): Promise<void> {
    this.stop();
    await this.source.save();
    if (only === undefined && !(await this.saveNew())) return;
    if (this.files.length === 0) await this.source.list();
    if (this.files.length === 0) return this.add();
    if (only === undefined || this.isOutdated) this.results.clear();
    else this.results.delete(only);
    [this.result, this.notices, this.activity, this.isOutdated] = [null, [], "Running", false];
    const selection = only === undefined ? [] : [`--only=${only.replace(/[*?[\]{}]/g, "[$&]")}`];
    this.stop();
    const run: Run = this.source.start(["test", this.source.path, "--show", ...selection, ...flags], (event) => {
      if (this.current === run) this.follow(event);
    });
    this.current = run;
    this.source.services.redraw();
    const document = await run.document;
    if (this.current !== run) return;
    this.stop();
    this.notices = document?.diagnostics ?? [];
    const result = document && "results" in document ? document.results[0] : undefined;
    if (result) this.finish(result, only === undefined);
    await this.source.list();
  }

  stop(): void {
    this.current?.stop();
    this.current = null;
    this.running.clear();
  }

  private follow(event: Event): void {
    if (event.event === "build_start") this.activity = "Building";
    else if (event.event === "build_end") this.activity = "Running";
    else if (event.event === "test_start") this.running.add(event.name);
    else if (event.event === "test_end") {
      this.running.delete(event.name);
      this.results.set(event.name, event);
    } else return;
    this.source.services.redraw();
  }

  private finish(result: ResultJson, isOfAll: boolean): void {
    for (const test of [...result.tests, ...(result.unanswered ?? [])]) {
      if (isOfAll || test.verdict !== "SKIP" || test.texts) this.results.set(test.name, test);
    }
    const failed = result.tests.filter((it) => it.verdict !== "AC" && it.verdict !== "SKIP");
    const passed = result.tests.filter((it) => it.verdict === "AC");
    // The failures come into view.
    if (isOfAll && failed.length > 0) passed.forEach((test) => this.openness.set(test.name, false));
    failed.slice(0, OPEN_CARDS).forEach((test) => this.openness.set(test.name, true));
    if (isOfAll || result.verdict === "CE") this.result = result;
    const [warnings, failingCase] = [result.diagnosis?.warnings ?? [], result.diagnosis?.failing_case];
    const note = (message: string, help: string | null = null): Notice => ({ level: "warning", message, help });
    this.notices = [
      ...(result.verdict === "CE"
        ? [{ level: "error" as const, message: result.message, help: result.hint ?? null, isFromACompiler: true }]
        : []),
      ...(failingCase ? [note(`Case ${failingCase.number} of ${failingCase.count} is the first to go wrong.`)] : []),
      ...(result.diagnosis?.hint ? [note(result.diagnosis.hint)] : []),
      ...warnings.map((warning) => note(warning)),
      // For the command line, it is an error that nothing could be judged. Here, only running an input is ordinary.
      ...(result.tests.length === 0 && result.unanswered?.length ? [] : (this.notices ?? [])),
    ];
    this.source.services.marks.showCompilerMessages(
      this.source,
      result.verdict === "CE" ? result.message.split("\n") : warnings,
    );
  }

  /** A verdict is of the text that it was given for. */
  noteChangeOf(file: string): void {
    const isItsFile = (path: string | null): boolean => path !== null && this.source.absolute(path) === file;
    const test = this.files.find((it) => isItsFile(it.input_file) || isItsFile(it.answer_file));
    if (test && this.results.delete(test.name)) [this.result, this.notices] = [null, null];
  }

  toggle(name: string): void {
    this.openness.set(
      name,
      !this.isOpen(
        name,
        this.files.findIndex((it) => it.name === name),
      ),
    );
  }

  private isOpen(name: string, index: number): boolean {
    return this.openness.get(name) ?? index < OPEN_CARDS;
  }

  async add(input = "", expected = ""): Promise<void> {
    if (!(await this.saveNew())) return;
    this.source.services.texts.replace(this.newIds.input, input);
    this.source.services.texts.replace(this.newIds.expected, expected);
  }

  /** The first paste is an input, and the second its expected output. */
  async paste(): Promise<void> {
    const [{ texts }, text] = [this.source.services, (await vscode.env.clipboard.readText()).replaceAll("\r\n", "\n")];
    const isForTheAnswer = Boolean(texts.draft(this.newIds.input)) && !texts.draft(this.newIds.expected);
    if (isForTheAnswer) texts.replace(this.newIds.expected, text);
    else await this.add(text);
  }

  async copy(name: string): Promise<void> {
    const test = this.files.find((it) => it.name === name);
    const textOf = (file?: string | null): string =>
      file ? this.source.services.texts.show(this.source.absolute(file)).text : "";
    await this.add(textOf(test?.input_file), textOf(test?.answer_file));
  }

  /** Returns false if the grader has refused the new card, which then stays. */
  async saveNew(): Promise<boolean> {
    const { texts } = this.source.services;
    const [input, expected] = [texts.draft(this.newIds.input) ?? "", texts.draft(this.newIds.expected) ?? ""];
    if (input === "" && expected === "") {
      this.discardNew();
      return true;
    }
    const { added, file, notices } = await this.source.addTest(
      asFile(input),
      expected === "" ? null : asFile(expected),
    );
    [this.notices, this.result] = [notices, null];
    // More may have been typed meanwhile.
    const isAsSaved =
      (texts.draft(this.newIds.input) ?? "") === input && (texts.draft(this.newIds.expected) ?? "") === expected;
    if (added && isAsSaved) this.discardNew();
    this.openCardOf(file);
    return added;
  }

  openCardOf(inputFile: string | undefined): void {
    const test = this.files.find((it) => it.input_file !== null && this.source.absolute(it.input_file) === inputFile);
    if (test) this.openness.set(test.name, true);
  }

  discardNew(): void {
    Object.values(this.newIds).forEach((id) => this.source.services.texts.replace(id, null));
  }

  async delete(name: string): Promise<void> {
    const test = this.files.find((it) => it.name === name && it.editable);
    if (!test) return;
    const files = [test.input_file, test.answer_file].flatMap((it) => (it ? [this.source.absolute(it)] : []));
    const trash = fs.mkdtempSync(join(this.source.services.trashFolder, "test-"));
    const moves = files
      .filter((it) => fs.existsSync(it))
      .map((it, index): [string, string] => [it, join(trash, `${index}-${basename(it)}`)]);
    this.deleted.push({ name, moves });
    for (const [file, inTrash] of moves) await this.move(file, inTrash, file);
    this.results.delete(name);
    [this.result, this.notices] = [null, null];
    await this.source.list();
  }

  async undo(): Promise<void> {
    const moves = this.deleted.at(-1)?.moves ?? [];
    const [input, answer] = moves;
    // A newer test may have taken the name.
    if (input && moves.some(([file]) => fs.existsSync(file))) {
      const { added, notices } = await this.source.addTestFrom(input[1], answer?.[1]);
      this.notices = notices;
      if (!added) return;
    } else for (const [file, inTrash] of moves) await this.move(inTrash, file, file);
    this.deleted.pop();
    this.result = null;
    await this.source.list();
  }

  private async move(from: string, to: string, own: string): Promise<void> {
    this.source.services.texts.forgetTyping(own);
    await vscode.workspace.fs.rename(vscode.Uri.file(from), vscode.Uri.file(to));
  }

  get summary(): string {
    if (this.current) return `${this.activity}…`;
    if (this.isOutdated && (this.result || this.results.size > 0)) return "Edited since the run";
    if (!this.result) return "";
    const { verdict, tests } = this.result;
    if (verdict === "SKIP") return "Not judged";
    return verdict === "CE" ? "CE" : `${verdict} ${tests.filter((it) => it.verdict === "AC").length}/${tests.length}`;
  }

  state(): Pick<SourceState, "running" | "summary" | "notices" | "cards" | "newCard" | "deleted"> {
    const { texts } = this.source.services;
    const cardOf = ({ name, input_file, answer_file, editable }: TestFilesJson, index: number): Card => {
      const [result, isOpen] = [this.results.get(name), this.isOpen(name, index)];
      const box = (file: string | null): ReturnType<typeof texts.show> | null =>
        file ? texts.show(this.source.absolute(file), editable) : null;
      return {
        name,
        editable,
        running: this.running.has(name),
        result: result ? { ...result, texts: isOpen ? result.texts : undefined } : null,
        open: isOpen ? { input: box(input_file), expected: box(answer_file) } : null,
      };
    };
    const hasNewCard = texts.draft(this.newIds.input) !== null;
    const isKnown = (notice: Notice): boolean => this.notices?.some((it) => it.message === notice.message) ?? false;
    return {
      running: this.isRunning,
      summary: this.summary,
      notices: [...(this.notices ?? []), ...this.source.listingNotices.filter((it) => !isKnown(it))],
      cards: this.files.map(cardOf),
      newCard: hasNewCard ? { input: texts.show(this.newIds.input), expected: texts.show(this.newIds.expected) } : null,
      deleted: this.deleted.at(-1)?.name ?? null,
    };
  }
}
