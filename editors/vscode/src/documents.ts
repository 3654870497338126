// Names the documents of the commands. `output.d.ts` is generated from the schema of the Rust types.

import type { Document, Event } from "./output";

type DocumentWith<Field extends string> = Extract<Document, Record<Field, unknown>>;

export type Changes = DocumentWith<"changes">;
export type Debug = DocumentWith<"debug">;
export type Doctor = DocumentWith<"toolchains">;
export type Listing = DocumentWith<"problems">;
export type Results = DocumentWith<"results">;
export type Stress = DocumentWith<"rounds">;
export type Why = DocumentWith<"suspects">;
export type Failure = Omit<Extract<Event, { event: "counterexample" }>, "event">;

export function isWhy(document: Stress | Why): document is Why {
  return "suspects" in document;
}
