// The small parts of every page. Text only ever goes into text nodes.

import type { ComponentChildren, JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Verdict } from "../output";
import type { Message, Notice } from "../protocol";

declare function acquireVsCodeApi(): { postMessage: (message: Message) => void };

const editor = acquireVsCodeApi();

const MEANINGS: Partial<Record<Verdict, string>> = {
  AC: "Accepted",
  WA: "Wrong answer",
  PE: "Wrong spacing",
  TLE: "Time limit exceeded",
  MLE: "Memory limit exceeded",
  OLE: "Output limit exceeded",
  RE: "Runtime error",
  CE: "Compile error",
  JE: "The problem's own programs failed",
  SKIP: "Not judged",
};

export function send(message: Message): void {
  editor.postMessage(message);
}

interface ButtonProps {
  does: Message;
  children: ComponentChildren;
  kind?: "primary" | "quiet";
  /** For a screen reader and a tooltip, where the caption is not enough. */
  label?: string;
  takesFocus?: boolean;
}

export function Button({ does, children, kind, label, takesFocus }: ButtonProps): JSX.Element {
  const button = useRef<HTMLButtonElement>(null);
  useLayoutEffect(() => {
    if (takesFocus && document.hasFocus()) button.current?.focus();
  }, []);
  return (
    <button ref={button} class={kind} aria-label={label} title={label} onClick={() => send(does)}>
      {children}
    </button>
  );
}

export function VerdictLabel({ verdict }: { verdict: Verdict }): JSX.Element {
  const kind = verdict === "AC" ? "good" : verdict === "SKIP" ? "dim" : "bad";
  return (
    <span class={`verdict ${kind}`} title={MEANINGS[verdict]}>
      {verdict === "SKIP" ? "not judged" : verdict}
    </span>
  );
}

/** `wrongLine` counts from 1. */
export function Output({
  label,
  text,
  wrongLine,
}: {
  label: string;
  text: string;
  wrongLine?: number | null;
}): JSX.Element {
  const lines = text.replace(/\n$/, "").split("\n");
  const at = (wrongLine ?? Infinity) - 1;
  const reveal = (mark: HTMLElement | null): void => {
    if (mark?.parentElement) mark.parentElement.scrollTop = mark.offsetTop - mark.parentElement.clientHeight / 2;
  };
  return (
    <div class="field">
      <div class="label">{label}</div>
      <pre tabIndex={0} role="group" aria-label={label}>
        {text === "" ? <span class="dim">(nothing)</span> : lines.slice(0, at).join("\n")}
        {text !== "" && at <= lines.length && (
          <mark ref={reveal} title="The first difference">
            {lines[at] ?? "(the output ends here)"}
          </mark>
        )}
        {lines.slice(at + 1).join("\n")}
      </pre>
    </div>
  );
}

export function Notices({ notices }: { notices: Notice[] }): JSX.Element {
  const item = ({ level, file, line, message, help, isFromACompiler }: Notice): JSX.Element => (
    <div class={`notice ${level}`} role={level === "error" ? "alert" : undefined}>
      {file && level !== "note" ? `${file}${line ? `:${line}` : ""}: ` : ""}
      {isFromACompiler ? <pre tabIndex={0}>{message}</pre> : message}
      {help && level !== "note" && <div class="dim">{help}</div>}
    </div>
  );
  return <>{notices.slice(0, 20).map(item)}</>;
}

export function Breakdown({ message }: { message: string | null }): JSX.Element | null {
  return message === null ? null : (
    <div class="notice error" role="alert">
      {message}
      <div class="buttons">
        <Button does={{ do: "retry" }} kind="primary">
          Retry
        </Button>
        <Button does={{ do: "settings" }}>Settings</Button>
      </div>
    </div>
  );
}

export function duration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Math.round(milliseconds)} ms`;
  return milliseconds < 1e7 ? `${(milliseconds / 1000).toFixed(1)} s` : "hours";
}

export function mebibytes(kibibytes: number): string {
  return `${Math.round(kibibytes / 1024)} MiB`;
}
