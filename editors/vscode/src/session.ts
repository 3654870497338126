// Carries out what the user asks of one source.

import * as vscode from "vscode";
import { debug } from "./debugging";
import { isWhy } from "./documents";
import type { SourceAction, SourceState } from "./protocol";
import { Search } from "./search";
import { type Services, Source } from "./source";
import { Tests } from "./tests";

export class Session {
  readonly source: Source;
  readonly tests: Tests;
  readonly search: Search;

  constructor(path: string, services: Services) {
    this.source = new Source(path, services);
    this.tests = new Tests(this.source);
    this.search = new Search(this.source);
  }

  async act(action: SourceAction): Promise<void> {
    const { tests, search } = this;
    switch (action.do) {
      case "run":
        return tests.run();
      case "runOne":
        return tests.run(action.name);
      case "sanitize":
        return tests.run(action.name, ["--sanitize"]);
      case "editLimits":
        return this.source.editLimits();
      case "add":
        return tests.add();
      case "paste":
        return tests.paste();
      case "copy":
        return tests.copy(action.name);
      case "delete":
        return tests.delete(action.name);
      case "undo":
        return tests.undo();
      case "debug":
        return this.debugTest(action.name);
      case "stress":
      case "why":
      case "speed":
        return search.start(action.do);
      case "pickBrute":
        return search.pickBrute();
      case "startBrute":
        return search.startSideFile("brute");
      case "startChecker":
        return search.startSideFile("checker");
      case "forbid":
        return search.forbid(action.rule);
      case "forgetRules":
        return search.forgetRules();
      case "debugCounterexample":
        return debug(this.source, this.source.scratchFile("input", search.counterexample?.input ?? ""));
      case "repair":
        return this.repair();
      case "showLine":
        await this.showLine(action.line);
        break;
      case "saveNew":
        await tests.saveNew();
        break;
      case "discardNew":
        tests.discardNew();
        break;
      case "toggle":
        tests.toggle(action.name);
        break;
      case "allow":
        search.allow();
        break;
      case "keep":
        tests.openCardOf(await search.keep());
        return tests.run();
      case "stop":
        tests.stop();
        search.stop();
        break;
    }
  }

  private async debugTest(name: string): Promise<void> {
    const file = this.tests.inputFileOf(name);
    if (file === undefined) throw new Error("This test's input is not kept in a file.");
    await debug(this.source, file);
  }

  private async showLine(line: number): Promise<vscode.TextEditor> {
    const selection = new vscode.Range(line - 1, 0, line - 1, 0);
    return vscode.window.showTextDocument(vscode.Uri.file(this.source.path), { selection });
  }

  private async repair(): Promise<void> {
    const { result } = this.search.state();
    if (!result || !isWhy(result) || !result.fix) return;
    const edit = this.source.services.marks.repairOf((await this.showLine(result.fix.line)).document);
    if (!edit) throw new Error("The source has changed since the repair was found. Ask why again.");
    await vscode.workspace.applyEdit(edit);
    await this.tests.run();
  }

  state(): SourceState {
    const problem = this.source.listing?.problems[0];
    const time = problem?.time_limit_ms == null ? "" : `${problem.time_limit_ms / 1000} s`;
    const limits = problem
      ? [problem.title, time, `${Math.round(problem.memory_limit_kib / 1024)} MiB`].filter(Boolean).join(" · ")
      : "";
    return {
      path: this.source.path,
      name: this.source.name,
      limits,
      hasSanitizers: this.source.isCOrCpp,
      ...this.tests.state(),
      search: this.search.state(),
    };
  }
}
