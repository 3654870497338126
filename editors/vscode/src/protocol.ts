// What the extension and its pages say to each other. A page keeps no state: it draws the last one that it was sent.

import type { Doctor, Failure, Stress, Why } from "./documents";
import type { DiagnosticJson, TestJson } from "./output";

export type Notice = Pick<DiagnosticJson, "level" | "message" | "help"> &
  Partial<Pick<DiagnosticJson, "file" | "line">> & { isFromACompiler?: boolean };

/** The content of a text box. */
export interface Text {
  id: string;
  text: string;
  /** It rises when the text changes in any other way than by typing. */
  revision: number;
  /** `partial` is a file that is too long to show whole, or is not UTF-8. */
  access: "editable" | "locked" | "partial";
  hasFile: boolean;
  /** Why the typed text is not in its file. */
  unsaved: "conflict" | "unwritable" | null;
}

export interface Card {
  name: string;
  editable: boolean;
  running: boolean;
  /** It has its texts only while the card is open. */
  result: TestJson | null;
  open: { input: Text | null; expected: Text | null } | null;
}

export type Goal = "stress" | "why" | "speed";

export interface SearchState {
  statement: Text;
  /** The names of the solutions to compare with. */
  trusted: string[];
  rules: string[];
  goal: Goal | null;
  progress: { activity: string; share: number } | null;
  /** The smallest failing input so far, while the search goes on. */
  failing: Failure | null;
  result: Stress | Why | null;
  /** The source has been edited since the result was found. */
  outdated: boolean;
  /** The lines that the repair puts in. */
  repair: string;
  allowed: boolean;
  kept: boolean;
  notices: Notice[];
}

export interface SourceState {
  path: string;
  name: string;
  limits: string;
  hasSanitizers: boolean;
  running: boolean;
  summary: string;
  notices: Notice[];
  cards: Card[];
  newCard: { input: Text; expected: Text } | null;
  /** The name of the test that Undo brings back. */
  deleted: string | null;
  search: SearchState;
}

export type PageState =
  | { page: "panel"; source: SourceState | null; port: number | null; breakdown: string | null }
  | { page: "setup"; doctor: Doctor | null; breakdown: string | null };

export type SourceAction =
  | { do: "run" | "stop" | "add" | "paste" | "saveNew" | "discardNew" | "undo" | "editLimits" }
  | { do: "runOne" | "sanitize" | "toggle" | "delete" | "copy" | "debug"; name: string }
  | {
      do:
        | Goal
        | "pickBrute"
        | "startBrute"
        | "startChecker"
        | "allow"
        | "keep"
        | "debugCounterexample"
        | "forgetRules"
        | "repair";
    }
  | { do: "forbid"; rule: string }
  | { do: "showLine"; line: number };

export type Message =
  | SourceAction
  | { do: "ready" | "listen" | "retry" | "settings" }
  | { do: "type"; id: string; text: string; revision: number }
  | { do: "keepTyped" | "takeFile" | "openFile"; id: string };
