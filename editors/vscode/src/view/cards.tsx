// The cards of a source's tests.

import { Component, type JSX } from "preact";
import type { TestJson } from "../output";
import type { Card, SourceState } from "../protocol";
import { Button, duration, mebibytes, Notices, Output, send, VerdictLabel } from "./parts";
import { TextBox } from "./text-box";

export function Cards({ source }: { source: SourceState }): JSX.Element {
  const { cards, newCard, deleted, running, summary } = source;
  return (
    <section aria-label="Tests">
      <div class="buttons">
        {running ? (
          <Button does={{ do: "stop" }} kind="primary">
            Stop
          </Button>
        ) : (
          <Button does={{ do: "run" }} kind="primary">
            Run all
          </Button>
        )}
        <Button does={{ do: "add" }}>Add</Button>
        <Button does={{ do: "paste" }} label="Paste an input, and then its expected output">
          Paste
        </Button>
        <strong class="summary" role="status">
          {summary}
        </strong>
      </div>
      <Notices notices={source.notices.filter((it) => it.level !== "note")} />
      {deleted !== null && (
        <div key={deleted} class="notice" role="status">
          Deleted {deleted}.{" "}
          <Button does={{ do: "undo" }} kind="quiet" takesFocus>
            Undo
          </Button>
        </div>
      )}
      {newCard && (
        <article class="card" aria-label="New test">
          <TextBox label="Input" text={newCard.input} takesFocus />
          <TextBox label="Expected" text={newCard.expected} placeholder="Leave this empty to only run the input" />
          <div class="buttons">
            <Button does={{ do: "saveNew" }} kind="primary">
              Save
            </Button>
            <Button does={{ do: "discardNew" }}>Discard</Button>
          </div>
        </article>
      )}
      {cards.length === 0 && !newCard && (
        <p class="dim">There are no tests yet. Add one, or receive the problem from the browser.</p>
      )}
      {cards.map((card) => (
        <TestCard key={card.name} card={card} hasSanitizers={source.hasSanitizers} />
      ))}
    </section>
  );
}

class TestCard extends Component<{ card: Card; hasSanitizers: boolean }> {
  /** Of a thousand cards, only a few change at a time. */
  override shouldComponentUpdate(next: { card: Card }): boolean {
    return JSON.stringify(next.card) !== JSON.stringify(this.props.card);
  }

  override render(): JSX.Element {
    const { name, editable, running, result, open } = this.props.card;
    const hasRun = result !== null && result.wall_ms > 0;
    const kind = !result || result.verdict === "SKIP" ? "" : result.verdict === "AC" ? "passed" : "failed";
    return (
      <article class={`card ${kind}`} aria-label={name}>
        <button class="heading" aria-expanded={open !== null} onClick={() => send({ do: "toggle", name })}>
          <span class="name">{name}</span>
          {running ? <span class="dim">running…</span> : result && <VerdictLabel verdict={result.verdict} />}
          {hasRun && (
            <span class="usage dim">
              {duration(result.cpu_ms)} · {mebibytes(result.memory_kib)}
            </span>
          )}
        </button>
        {open && (
          <>
            {open.input && <TextBox label="Input" text={open.input} />}
            {open.expected && (
              <TextBox
                label="Expected"
                text={open.expected}
                placeholder={open.expected.hasFile ? "Empty, so nothing may be printed" : "Not given"}
              />
            )}
            {result && <Outcome result={result} expected={open.expected?.text} />}
            <div class="buttons">
              <Button does={{ do: "runOne", name }} kind="quiet">
                Run
              </Button>
              {kind === "failed" && this.props.hasSanitizers && (
                <Button
                  does={{ do: "sanitize", name }}
                  kind="quiet"
                  label="Run it with sanitizers, which name the line of a crash or an overflow"
                >
                  Sanitize
                </Button>
              )}
              <Button does={{ do: "debug", name }} kind="quiet" label="Debug this test">
                Debug
              </Button>
              {editable ? (
                <Button does={{ do: "delete", name }} kind="quiet">
                  Delete
                </Button>
              ) : (
                open.input?.access === "locked" && (
                  <Button does={{ do: "copy", name }} kind="quiet">
                    Edit a copy
                  </Button>
                )
              )}
            </div>
          </>
        )}
      </article>
    );
  }
}

/** `expected` is what the card shows as that. It is empty where the reference gives the answer. */
function Outcome({
  result: { texts, message, hints, wrong_line },
  expected,
}: {
  result: TestJson;
  expected?: string;
}): JSX.Element {
  const dialogue = texts?.dialogue
    ?.map((it) => `${it.from === "submission" ? "you  " : "judge"} │ ${it.line}`)
    .join("\n");
  return (
    <>
      {texts?.expected && !expected && <Output label="The reference's output" text={texts.expected} />}
      {texts && (
        <Output
          label={dialogue === undefined ? (texts.whole ? "Output" : "Output (its start)") : "Dialogue"}
          text={dialogue ?? texts.output}
          wrongLine={wrong_line}
        />
      )}
      {texts?.stderr && <Output label="Standard error" text={texts.stderr} />}
      {message && <p class="message">{message}</p>}
      {hints?.map((hint) => (
        <p class="message dim">{hint}</p>
      ))}
    </>
  );
}
