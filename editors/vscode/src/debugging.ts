// Starts the editor's debugger on an input, or else the language's own in a terminal.

import { dirname } from "node:path";
import * as vscode from "vscode";
import type { Launch } from "./output";
import type { Source } from "./source";

/** The grader's exit status when it could not do its job. */
const COULD_NOT_START = 2;

export async function debug(source: Source, inputFile: string): Promise<void> {
  // The editor would take this for one of its variables, some of which run commands.
  if (`${source.path} ${inputFile}`.includes("${")) throw new Error("A path with ${ in it cannot be debugged.");
  await source.save();
  const args = ["exec", source.path, inputFile, "--debug"];
  const building = source.start(args).document;
  vscode.window.setStatusBarMessage("$(loading~spin) Building for the debugger…", building);
  const document = await building;
  if (!document) return;
  if (!("debug" in document)) {
    throw new Error(
      document.diagnostics
        .filter((it) => it.level === "error")
        .map((it) => `${it.message} ${it.help ?? ""}`)
        .join(" "),
    );
  }
  const types = installedDebuggers();
  const configuration = configurationsFor(document.debug).find((it) => types.has(it.type));
  if (configuration) {
    await vscode.debug.startDebugging(vscode.workspace.getWorkspaceFolder(vscode.Uri.file(source.path)), configuration);
    return;
  }
  const options = { name: `Debug ${source.name}`, shellPath: source.services.grader.executable, shellArgs: args };
  const terminal = vscode.window.createTerminal({
    ...options,
    cwd: dirname(source.path),
    isTransient: true,
    message: "Starting the debugger…",
  });
  terminal.show();
  const closing = vscode.window.onDidCloseTerminal((closed) => {
    if (closed !== terminal) return;
    closing.dispose();
    const advice = "No debugger could be started. C and C++ need gdb or lldb, and Java and Kotlin a whole JDK.";
    if (closed.exitStatus?.code === COULD_NOT_START) void vscode.window.showErrorMessage(advice);
  });
}

function installedDebuggers(): Set<string> {
  const manifests = vscode.extensions.all.map(
    (it) => it.packageJSON as { contributes?: { debuggers?: { type: string }[] } },
  );
  return new Set(manifests.flatMap((it) => it.contributes?.debuggers ?? []).map((it) => it.type));
}

/** A program with no breakpoint would run to its end, so it then stops where it starts. */
function configurationsFor(launch: Launch): vscode.DebugConfiguration[] {
  const stops = vscode.debug.breakpoints.every((it) => !it.enabled);
  if (launch.kind === "other") return [];
  const common = { name: "Debug this test", request: "launch", program: launch.program, cwd: launch.folder };
  if (launch.kind === "python") {
    return [
      {
        ...common,
        type: "debugpy",
        python: launch.interpreter,
        args: launch.args,
        console: "internalConsole",
        stopOnEntry: stops,
      },
    ];
  }
  return [
    {
      ...common,
      type: "lldb",
      stdio: [launch.input, null, null],
      preRunCommands: stops ? ["breakpoint set --name main"] : [],
    },
    { ...common, type: "cppdbg", args: ["<", launch.input], stopAtEntry: stops },
  ];
}
