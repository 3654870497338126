// Looks for a source's counterexample and its faulty line, with `stress` and `why`.

import * as fs from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import * as vscode from "vscode";
import { type Failure, isWhy, type Stress, type Why } from "./documents";
import type { Run } from "./grader";
import type { CounterexampleJson, Event } from "./output";
import type { Goal, Notice, SearchState } from "./protocol";
import type { Source } from "./source";

/** No more of a text than this goes to the page. */
const MAX_CHARACTERS = 4000;

/** What the user has said about a source's problem. */
interface Choices {
  against?: string;
  rules: string[];
  excludedInputs: string[];
}

export class Search {
  /** Whether the source has been edited since the last search began. */
  isOutdated = false;
  private current: Run | null = null;
  private goal: Goal | null = null;
  private progress: SearchState["progress"] = null;
  private failing: Failure | null = null;
  private result: Stress | Why | null = null;
  private notices: Notice[] = [];
  private allowedInput: string | null = null;
  private keptInput: string | null = null;

  constructor(private readonly source: Source) {}

  get isRunning(): boolean {
    return this.current !== null;
  }

  get counterexample(): CounterexampleJson | null {
    return this.result?.counterexample ?? null;
  }

  private get choices(): Choices {
    return this.source.services.memory.get<Choices>(`search ${this.source.path}`) ?? { rules: [], excludedInputs: [] };
  }

  private async choose(change: Partial<Choices>): Promise<void> {
    await this.source.services.memory.update(`search ${this.source.path}`, { ...this.choices, ...change });
  }

  async start(goal: Goal): Promise<void> {
    await this.source.save();
    this.stop();
    const [args, earlier, wasOutdated] = [this.argumentsFor(goal), this.result, this.isOutdated];
    const text = fs.readFileSync(this.source.path, "utf8");
    const run: Run = this.source.start(args, (event) => {
      if (this.current === run) this.follow(event);
    });
    [this.current, this.goal, this.progress] = [run, goal, { activity: "Starting", share: 0 }];
    [this.failing, this.result, this.notices, this.isOutdated] = [null, null, [], false];
    this.source.services.marks.showFindings(this.source, null, text);
    this.source.services.redraw();
    const document = await run.document;
    if (this.current !== run) return;
    [this.current, this.progress, this.failing] = [null, null, null];
    this.notices = document?.diagnostics ?? [];
    this.result = document && "rounds" in document ? document : null;
    // A search that was stopped or refused must not take away what the last one found.
    if (!this.result && earlier?.counterexample) {
      [this.result, this.isOutdated] = [earlier, wasOutdated || this.isOutdated];
      return;
    }
    if (this.result) this.source.services.marks.showCompilerMessages(this.source, this.result.warnings);
    if (this.result && isWhy(this.result)) this.source.services.marks.showFindings(this.source, this.result, text);
  }

  /** The grader still tells what it has found so far. */
  stop(): void {
    this.current?.stop();
  }

  private argumentsFor(goal: Goal): string[] {
    const { against, rules, excludedInputs } = this.choices;
    const args = [goal === "why" ? "why" : "stress", this.source.path];
    if (goal === "speed") args.push("--alone");
    else if (against !== undefined) args.push(`--against=${against}`);
    // With the same seed, `why` comes to the counterexample that is on show.
    if (goal === "why" && this.result?.counterexample) {
      const { found_with: shaped, seed } = this.result;
      args.push(`--seed=${shaped?.seed ?? seed}`, ...(shaped ? [`--shape=${shaped.shape}`] : []));
    }
    const excluded = excludedInputs.map((input) => `--exclude=${this.source.scratchFile("excluded", input)}`);
    return [...args, ...rules.map((rule) => `--where=${rule}`), ...excluded];
  }

  private follow(event: Event): void {
    if (event.event === "search") {
      this.progress = {
        activity: `Searching: ${event.rounds} inputs tried`,
        share: event.elapsed_ms / (event.max_ms ?? Infinity),
      };
    } else if (event.event === "progress") {
      this.progress = { activity: event.activity, share: event.done / Math.max(event.total, 1) };
    } else if (event.event === "counterexample") {
      this.failing = event;
    } else return;
    this.source.services.redraw();
  }

  allow(): void {
    this.allowedInput = this.counterexample?.input ?? null;
  }

  /** With no rule, only this very input is passed over. */
  async forbid(rule: string): Promise<void> {
    const [{ rules, excludedInputs }, input] = [this.choices, this.counterexample?.input];
    if (input === undefined) return;
    const [goal, before] = [this.goal ?? "stress", this.result];
    await this.choose({ rules: rule ? [...rules, rule] : rules, excludedInputs: [...excludedInputs, input] });
    this.result = null;
    await this.start(goal);
    // A rule that the grader cannot read would make every later search fail.
    if (rule && this.notices.some((it) => it.level === "error")) {
      await this.choose({ rules, excludedInputs });
      this.result = before;
    }
  }

  async forgetRules(): Promise<void> {
    await this.choose({ rules: [], excludedInputs: [] });
  }

  /** Returns the new test's input file. */
  async keep(): Promise<string | undefined> {
    const found = this.counterexample;
    if (!found || !(found.confirmed || found.input === this.allowedInput)) return undefined;
    const { added, file, notices } = await this.source.addTest(found.input, found.expected);
    [this.notices, this.keptInput] = [notices, added ? found.input : null];
    return file;
  }

  async pickBrute(): Promise<void> {
    const folder = dirname(this.source.path);
    const names = fs.readdirSync(folder).filter((name) => isSourceName(name) && name !== this.source.name);
    const items = [
      ...names.map((name) => ({ label: name, file: join(folder, name) })),
      { label: "Another file…", file: null },
    ];
    const picked = await vscode.window.showQuickPick(items, {
      title: "A brute force or an accepted solution to compare with",
    });
    const file =
      picked &&
      (picked.file ?? (await vscode.window.showOpenDialog({ defaultUri: vscode.Uri.file(folder) }))?.[0]?.fsPath);
    if (file !== undefined) await this.choose({ against: file });
  }

  /** Writes a side file to fill in, and opens it. */
  async startSideFile(kind: "brute" | "checker"): Promise<void> {
    await this.source.save();
    const language = this.source.isCOrCpp ? ["--language=cpp"] : [];
    const document = await this.source.start(["new", this.source.path, `--${kind}`, ...language]).document;
    this.notices = document?.diagnostics.filter((it) => it.level !== "note") ?? [];
    const file = document && "changes" in document ? document.changes[0]?.file : undefined;
    if (file === undefined) return;
    if (kind === "brute") await this.choose({ against: undefined });
    await vscode.window.showTextDocument(vscode.Uri.file(this.source.absolute(file)), { preview: false });
    await this.source.list();
  }

  state(): SearchState {
    const [listed, { against, rules, excludedInputs }] = [this.source.listing?.source, this.choices];
    const own = listed?.has_reference ? ["the problem's reference"] : (listed?.brutes ?? []).map((it) => basename(it));
    const statement = this.source.absolute(listed?.statement ?? `${parse(this.source.name).name}_statement.txt`);
    const input = this.counterexample?.input;
    return {
      statement: this.source.services.texts.show(statement),
      trusted: against === undefined ? own : [basename(against)],
      rules: [...rules, ...(excludedInputs.length > rules.length ? [`${excludedInputs.length} passed over`] : [])],
      goal: this.goal,
      progress: this.progress,
      failing: clipped(this.failing),
      result: clipped(this.result),
      outdated: this.isOutdated,
      repair: this.source.services.marks.describeRepairOf(this.source),
      allowed: input === this.allowedInput,
      kept: input === this.keptInput,
      notices: this.notices,
    };
  }
}

export function isSourceName(name: string): boolean {
  return /\.(c|cc|cpp|cxx|py|java|kt|rs|go|js|cs)$/i.test(name);
}

/** A counterexample may have megabytes. */
function clipped<T>(value: T): T {
  const clip = (_: string, part: unknown): unknown =>
    typeof part === "string" && part.length > MAX_CHARACTERS ? `${part.slice(0, MAX_CHARACTERS)}…` : part;
  return JSON.parse(JSON.stringify(value, clip)) as T;
}
