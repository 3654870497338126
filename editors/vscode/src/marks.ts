// Marks the compiler's messages and the suspect lines in the editor, and offers a repair as a quick fix.

import * as vscode from "vscode";
import type { Why } from "./documents";
import type { Source } from "./source";

const COMPILER_MESSAGE = /^(.+?):(\d+):(?:(\d+):)? (?:fatal )?(warning|error): (.*)$/;

interface Repair {
  line: number;
  /** The whole source, before and after. */
  before: string;
  after: string;
}

export class Marks implements vscode.CodeActionProvider, vscode.Disposable {
  private readonly ofCompiler = vscode.languages.createDiagnosticCollection("grader compiler");
  private readonly suspects = vscode.languages.createDiagnosticCollection("grader suspects");
  private readonly repairs = new Map<string, Repair>();

  showCompilerMessages(source: Source, lines: string[]): void {
    const marks = lines.flatMap((text) => {
      const [, file, line, column, level, message] = COMPILER_MESSAGE.exec(text) ?? [];
      if (file === undefined || message === undefined || source.absolute(file) !== source.path) return [];
      const severity = level === "error" ? vscode.DiagnosticSeverity.Error : vscode.DiagnosticSeverity.Warning;
      return [mark(Number(line), Number(column ?? 1), message, severity)];
    });
    this.ofCompiler.set(vscode.Uri.file(source.path), marks);
  }

  /** `text` is the source that the findings are about. */
  showFindings(source: Source, findings: Why | null, text: string): void {
    const lines = text.split("\n");
    const marks = findings?.suspects.map(({ line, reason }, index) => {
      const column = (lines[line - 1] ?? "").search(/\S|$/) + 1;
      return mark(line, column, `Suspect ${index + 1}: ${reason}`, vscode.DiagnosticSeverity.Warning);
    });
    this.suspects.set(vscode.Uri.file(source.path), marks);
    if (findings?.fix)
      this.repairs.set(source.path, { line: findings.fix.line, before: text, after: findings.fix.source });
    else this.repairs.delete(source.path);
  }

  /** Lines may have moved, so the marks go. A repair is offered again if the edit is undone. */
  noteEditOf(document: vscode.TextDocument): void {
    this.ofCompiler.delete(document.uri);
    this.suspects.delete(document.uri);
  }

  provideCodeActions(document: vscode.TextDocument, range: vscode.Range): vscode.CodeAction[] {
    const line = (this.repairs.get(document.uri.fsPath)?.line ?? 0) - 1;
    const edit = range.start.line <= line && line <= range.end.line ? this.repairOf(document) : null;
    if (!edit) return [];
    const action = new vscode.CodeAction(
      "Apply the small change that repairs every failing input",
      vscode.CodeActionKind.QuickFix,
    );
    action.edit = edit;
    return [action];
  }

  /** Returns null unless the document still has the text that the repair was made for. */
  repairOf(document: vscode.TextDocument): vscode.WorkspaceEdit | null {
    const repair = this.repairs.get(document.uri.fsPath);
    if (!repair || linesOf(repair.before).join("\n") !== linesOf(document.getText()).join("\n")) return null;
    // Only the lines that differ are replaced, so that the cursor stays.
    const { first, removed, added } = differenceOf(repair);
    const range = new vscode.Range(
      new vscode.Position(first, 0),
      document.lineAt(first + removed.length - 1).range.end,
    );
    const edit = new vscode.WorkspaceEdit();
    edit.replace(document.uri, range, added.join("\n"));
    return edit;
  }

  describeRepairOf(source: Source): string {
    const repair = this.repairs.get(source.path);
    if (!repair) return "";
    const { removed, added } = differenceOf(repair);
    return [...removed.map((line) => `- ${line.trim()}`), ...added.map((line) => `+ ${line.trim()}`)].join("\n");
  }

  dispose(): void {
    this.ofCompiler.dispose();
    this.suspects.dispose();
  }
}

function linesOf(text: string): string[] {
  return text.replace(/^\uFEFF/, "").split(/\r?\n/);
}

/** `first` counts from 0. At least one line is removed, and one added. */
function differenceOf(repair: Repair): { first: number; removed: string[]; added: string[] } {
  const [before, after] = [linesOf(repair.before), linesOf(repair.after)];
  const shorter = Math.min(before.length, after.length);
  let [first, alikeAtEnd] = [0, 0];
  while (first < shorter - 1 && before[first] === after[first]) first += 1;
  while (first + alikeAtEnd < shorter - 1 && before.at(-1 - alikeAtEnd) === after.at(-1 - alikeAtEnd)) alikeAtEnd += 1;
  const middleOf = (lines: string[]): string[] => lines.slice(first, lines.length - alikeAtEnd);
  return { first, removed: middleOf(before), added: middleOf(after) };
}

/** The line and the column count from 1. The mark runs to the end of the line. */
function mark(line: number, column: number, message: string, severity: vscode.DiagnosticSeverity): vscode.Diagnostic {
  const row = Math.max(line - 1, 0);
  const diagnostic = new vscode.Diagnostic(
    new vscode.Range(row, Math.max(column - 1, 0), row, 10000),
    message,
    severity,
  );
  diagnostic.source = "grader";
  return diagnostic;
}
