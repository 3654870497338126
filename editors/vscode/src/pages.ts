// Loads the script that draws the panel and the set-up page into a web view.

import { randomUUID } from "node:crypto";
import { homedir } from "node:os";
import * as vscode from "vscode";
import type { Doctor } from "./documents";
import type { Grader } from "./grader";
import type { Message, PageState } from "./protocol";

export function loadPage(webview: vscode.Webview, extension: vscode.Uri, onMessage: (message: Message) => void): void {
  const [dist, nonce] = [vscode.Uri.joinPath(extension, "dist"), randomUUID()];
  const address = (name: string): string => webview.asWebviewUri(vscode.Uri.joinPath(dist, name)).toString();
  webview.options = { enableScripts: true, enableForms: false, localResourceRoots: [dist] };
  webview.onDidReceiveMessage(onMessage);
  webview.html = `<!DOCTYPE html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src ${webview.cspSource}; script-src 'nonce-${nonce}'">
<link rel="stylesheet" href="${address("view.css")}">
<title>Grader</title>
</head>
<body><script nonce="${nonce}" src="${address("view.js")}"></script></body>
</html>`;
}

export async function openSettings(): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openSettings", "@ext:local-grader.grader");
}

/** Shows what `grader doctor` finds. */
export function openSetupPage(extension: vscode.Uri, grader: Grader): void {
  const panel = vscode.window.createWebviewPanel("grader.setup", "Grader: Set-up", {
    viewColumn: vscode.window.activeTextEditor ? vscode.ViewColumn.Beside : vscode.ViewColumn.One,
    preserveFocus: true,
  });
  const { webview } = panel;
  let doctor: Doctor | null = null;
  let isOpen = true;
  const draw = (): void => {
    if (isOpen) void webview.postMessage({ page: "setup", doctor, breakdown: grader.breakdown } satisfies PageState);
  };
  const check = async (): Promise<void> => {
    [doctor, grader.breakdown] = [null, null];
    draw();
    const document = await grader.start(["doctor"], homedir()).document;
    doctor = document && "toolchains" in document ? document : null;
    if (document && !doctor) grader.breakdown = document.diagnostics.map((it) => it.message).join("; ");
    draw();
  };
  panel.onDidDispose(() => (isOpen = false));
  loadPage(webview, extension, (message) => {
    if (message.do === "retry") void check();
    else if (message.do === "settings") void openSettings();
    else draw();
  });
  void check();
}
