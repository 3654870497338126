// The search for a counterexample, and what it has found.

import type { JSX } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { type Failure, isWhy, type Stress, type Why } from "../documents";
import type { CounterexampleJson } from "../output";
import type { SearchState } from "../protocol";
import { Findings } from "./findings";
import { Button, Notices, Output, send, VerdictLabel } from "./parts";
import { Speed } from "./speed";
import { TextBox } from "./text-box";

export function Search({ search }: { search: SearchState }): JSX.Element {
  const { statement, trusted, rules, progress, failing, result } = search;
  const found = useRef<HTMLDivElement>(null);
  useLayoutEffect(() => found.current?.scrollIntoView({ block: "nearest" }), [result !== null]);
  return (
    <section aria-label="Counterexample">
      <TextBox label="Statement" text={statement} placeholder="Paste it here, with its constraints" />
      <div class="field">
        <div class="label">Compare with</div>
        <div class="buttons">
          <span class={trusted.length > 0 ? "name" : "dim"}>{trusted.join(", ") || "nothing yet"}</span>
          <Button does={{ do: "pickBrute" }} kind="quiet">
            Pick a solution
          </Button>
          {trusted.length === 0 && (
            <Button does={{ do: "startBrute" }} kind="quiet">
              Start a brute force
            </Button>
          )}
          <Button
            does={{ do: "startChecker" }}
            kind="quiet"
            label="Start a checker, for a problem with several right answers"
          >
            Start a checker
          </Button>
        </div>
      </div>
      {rules.length > 0 && (
        <p>
          Your rules: {rules.join("; ")}{" "}
          <Button does={{ do: "forgetRules" }} kind="quiet">
            Forget them
          </Button>
        </p>
      )}
      <div class="buttons">
        {progress ? (
          <Button does={{ do: "stop" }} kind="primary">
            Stop
          </Button>
        ) : (
          <Button does={{ do: "stress" }} kind="primary">
            Find a counterexample
          </Button>
        )}
        <Button does={{ do: "why" }}>Why?</Button>
        <Button does={{ do: "speed" }}>Is it fast enough?</Button>
      </div>
      {progress && (
        <div class="field">
          <progress value={progress.share} aria-label="Progress" />
          <div class="dim">{progress.activity}</div>
        </div>
      )}
      {failing && (
        <article class="card">
          {failing.verdict === "TLE" && (
            <p>
              <VerdictLabel verdict="TLE" /> It is too slow.
            </p>
          )}
          <div class="label">The smallest so far has {failing.input_bytes} bytes</div>
          <FailingRun failure={failing} />
        </article>
      )}
      {result && (
        <div ref={found} role="status">
          {search.outdated && <div class="notice warning">The source has been edited since this was found.</div>}
          <Result search={search} result={result} />
        </div>
      )}
      <Notices notices={search.notices} />
    </section>
  );
}

function FailingRun({ failure: { input, expected, output } }: { failure: Failure }): JSX.Element {
  return (
    <>
      <Output label="Input" text={input} />
      {expected !== null && <Output label="Expected" text={expected} />}
      <Output label="Output" text={output} />
    </>
  );
}

function Result({ search, result }: { search: SearchState; result: Stress | Why }): JSX.Element {
  const found = result.counterexample;
  return (
    <>
      {!found && search.goal !== "speed" && (
        <p>
          {result.hardly_ran
            ? `The search hardly ran: only ${result.rounds} inputs were tried.`
            : `Nothing went wrong on ${result.rounds} inputs.`}
          {!result.has_reference && " No answer was compared, since there is no solution to compare with."}
        </p>
      )}
      {(search.goal === "speed" || result.growth) && <Speed result={result} />}
      {found && <Counterexample search={search} found={found} />}
      {isWhy(result) && <Findings why={result} repair={search.outdated ? null : search.repair} />}
      {result.inferred_input !== null && (
        <details>
          <summary>The input format that was inferred</summary>
          <pre tabIndex={0}>{result.inferred_input}</pre>
        </details>
      )}
    </>
  );
}

function Counterexample({ search, found }: { search: SearchState; found: CounterexampleJson }): JSX.Element {
  const isValid = found.confirmed || search.allowed;
  return (
    <article class={isValid ? "card failed" : "card"} aria-label="The input that was found">
      <p class="message">
        {isValid ? (
          <>
            <VerdictLabel verdict={found.verdict} /> {found.message}
          </>
        ) : (
          <strong>It goes wrong on an input that the problem may not allow.</strong>
        )}
        {found.flaky && " It passed when it was run again."}
      </p>
      <FailingRun failure={found} />
      {isValid ? (
        <div class="buttons">
          {search.kept ? (
            <span class="dim">Kept as a test.</span>
          ) : (
            <Button does={{ do: "keep" }} kind="primary">
              Keep as a test
            </Button>
          )}
          <Button does={{ do: "debugCounterexample" }} label="Debug this input">
            Debug
          </Button>
        </div>
      ) : (
        <Question unread={found.unread} />
      )}
    </article>
  );
}

function Question({ unread }: { unread: string[] }): JSX.Element {
  const rule = useRef<HTMLInputElement>(null);
  const forbid = (): void => send({ do: "forbid", rule: rule.current?.value.trim() ?? "" });
  return (
    <>
      <p>
        {unread.length > 0
          ? "Check it against these sentences, which were not read:"
          : "Its format was partly guessed, so check it against the statement."}
      </p>
      {unread.map((sentence) => (
        <blockquote>{sentence}</blockquote>
      ))}
      <div class="buttons">
        <Button does={{ do: "allow" }}>Allowed</Button>
        <button onClick={forbid}>Not allowed</button>
      </div>
      <input
        ref={rule}
        aria-label="The rule that it breaks"
        placeholder="The rule that it breaks, such as K <= N (optional)"
        onKeyDown={({ key }) => {
          if (key === "Enter") forbid();
        }}
      />
    </>
  );
}
