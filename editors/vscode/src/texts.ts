// Keeps what is typed into a text box. Each keystroke goes straight to the file. Text that cannot go there is a draft,
// which is kept in the extension's own folder until the user decides.

import { isUtf8 } from "node:buffer";
import { createHash } from "node:crypto";
import * as fs from "node:fs";
import { isAbsolute, join } from "node:path";
import type { Text } from "./protocol";

/** No more of a file than this is shown. */
const MAX_BYTES = 32 * 1024;
const DRAFT_VERSION = 1;

interface Box {
  /** The file's text as the page knows it. */
  saved: string;
  wasTyped: boolean;
  /** Whether typing has made the file. Clearing the box then removes it, since an empty answer is not a missing one. */
  isNew: boolean;
  draft: string | null;
  unwritable: boolean;
  revision: number;
}

/** An id is a file's absolute path, or any other name for a text that has no file yet. */
export class Texts {
  private readonly boxes = new Map<string, Box>();

  constructor(private readonly draftsFolder: string) {
    fs.mkdirSync(draftsFolder, { recursive: true });
  }

  show(id: string, editable = true): Text {
    const { text, isWhole } = read(id);
    const box = this.follow(id, text);
    const access = !isWhole && box.draft === null ? "partial" : editable ? "editable" : "locked";
    const unsaved = box.draft === null || !isAbsolute(id) ? null : box.unwritable ? "unwritable" : "conflict";
    return { id, text: box.draft ?? box.saved, revision: box.revision, access, unsaved, hasFile: fs.existsSync(id) };
  }

  draft(id: string): string | null {
    return this.follow(id, read(id).text).draft;
  }

  /** Returns false for a text that no page has been shown. */
  type(id: string, text: string, revision: number): boolean {
    if (!this.boxes.has(id)) return false;
    const box = this.follow(id, read(id).text);
    const isUpToDate = box.revision === revision;
    if (isAbsolute(id) && isUpToDate && (box.draft === null || box.unwritable)) this.write(id, box, text);
    else this.setDraft(id, box, text);
    if (!isUpToDate) box.revision += 1;
    return true;
  }

  /** Replaces the draft, or with null drops it. */
  replace(id: string, text: string | null): void {
    const box = this.follow(id, read(id).text);
    this.setDraft(id, box, text);
    box.revision += 1;
  }

  keepTyped(id: string): void {
    const box = this.boxes.get(id);
    if (box?.draft != null) this.write(id, box, box.draft);
  }

  /** The file is about to be deleted or restored, which is no conflict. */
  forgetTyping(id: string): void {
    const box = this.boxes.get(id);
    if (box) box.wasTyped = false;
  }

  /** Takes in a change from outside. That never replaces what was typed. */
  private follow(id: string, inFile: string): Box {
    const box = this.boxes.get(id) ?? {
      saved: inFile,
      wasTyped: false,
      isNew: false,
      draft: this.storedDraft(id),
      unwritable: false,
      revision: 0,
    };
    this.boxes.set(id, box);
    if (box.saved !== inFile) {
      if (box.wasTyped && box.draft === null) this.setDraft(id, box, box.saved);
      if (box.draft === null) box.revision += 1;
      [box.saved, box.wasTyped] = [inFile, false];
    }
    return box;
  }

  private write(id: string, box: Box, text: string): void {
    try {
      box.isNew ||= !fs.existsSync(id);
      if (box.isNew && text === "") fs.rmSync(id, { force: true });
      else fs.writeFileSync(id, asFile(text));
      [box.saved, box.wasTyped, box.unwritable] = [read(id).text, true, false];
      this.setDraft(id, box, null);
    } catch {
      box.unwritable = true;
      this.setDraft(id, box, text);
    }
  }

  private setDraft(id: string, box: Box, text: string | null): void {
    if (text !== null) fs.writeFileSync(this.draftFile(id), JSON.stringify({ version: DRAFT_VERSION, id, text }));
    else if (box.draft !== null) fs.rmSync(this.draftFile(id), { force: true });
    box.draft = text;
  }

  private storedDraft(id: string): string | null {
    try {
      return (JSON.parse(fs.readFileSync(this.draftFile(id), "utf8")) as { text: string }).text;
    } catch {
      return null;
    }
  }

  private draftFile(id: string): string {
    return join(this.draftsFolder, `${createHash("sha256").update(id).digest("hex")}.json`);
  }
}

/** A text box does not show a file's final newline. */
export function asFile(text: string): string {
  return text === "" || text.endsWith("\n") ? text : `${text}\n`;
}

function read(id: string): { text: string; isWhole: boolean } {
  if (!isAbsolute(id) || !fs.statSync(id, { throwIfNoEntry: false })?.isFile()) return { text: "", isWhole: true };
  const [file, buffer] = [fs.openSync(id, "r"), Buffer.allocUnsafe(MAX_BYTES + 1)];
  try {
    const bytes = buffer.subarray(0, fs.readSync(file, buffer));
    const text = new TextDecoder().decode(bytes).replaceAll("\r\n", "\n").replace(/\n$/, "");
    return { text, isWhole: bytes.length <= MAX_BYTES && isUtf8(bytes) };
  } finally {
    fs.closeSync(file);
  }
}
