// A box for a text that lives in a file.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import type { Text } from "../protocol";
import { Button, send } from "./parts";

const MAX_ROWS = 10;

interface Props {
  label: string;
  text: Text;
  placeholder?: string;
  takesFocus?: boolean;
}

export function TextBox({
  label,
  text: { id, text, revision, access, unsaved },
  placeholder,
  takesFocus,
}: Props): JSX.Element {
  const box = useRef<HTMLTextAreaElement>(null);
  const fit = (area: HTMLTextAreaElement): void => {
    area.rows = Math.min(area.value.split("\n", MAX_ROWS).length, MAX_ROWS);
  };
  // A state may be older than the last keystroke, so its text is taken only with a new revision.
  useLayoutEffect(() => {
    if (!box.current) return;
    box.current.value = text;
    fit(box.current);
  }, [id, revision]);
  useLayoutEffect(() => {
    if (takesFocus) box.current?.focus();
  }, []);
  const onInput = ({ currentTarget: area }: { currentTarget: HTMLTextAreaElement }): void => {
    fit(area);
    send({ do: "type", id, text: area.value, revision });
  };
  return (
    <div class="field">
      <div class="label">
        {label}
        {access === "partial" && (
          <Button does={{ do: "openFile", id }} kind="quiet">
            Open the whole file
          </Button>
        )}
      </div>
      <textarea
        ref={box}
        aria-label={label}
        placeholder={placeholder}
        readOnly={access !== "editable"}
        spellcheck={false}
        wrap="off"
        onInput={onInput}
      />
      {unsaved && (
        <div class="notice warning" role="alert">
          {unsaved === "conflict"
            ? "The file was changed elsewhere, and that version is used."
            : "The file cannot be written."}{" "}
          What you typed is kept here.
          <div class="buttons">
            <Button does={{ do: "keepTyped", id }}>Save mine</Button>
            <Button does={{ do: "takeFile", id }}>Take the file's</Button>
          </div>
        </div>
      )}
    </div>
  );
}
