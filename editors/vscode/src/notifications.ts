// Shows messages in the corner of the window.

import * as vscode from "vscode";

export function showWarning(message: string): void {
  void vscode.window.showWarningMessage(plainText(message));
}

export function showError(error: unknown): void {
  void vscode.window.showErrorMessage(plainText(error instanceof Error ? error.message : String(error)));
}

/** A notification would turn `[text](command:...)` into a link. */
function plainText(text: string): string {
  return text.replaceAll("](", "] (");
}
