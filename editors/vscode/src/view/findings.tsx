// What `grader why` has found: suspect lines, the program's values, and a repair.

import type { JSX } from "preact";
import type { Why } from "../documents";
import type { Moment, Obstacle, ValueJson, VariableJson } from "../output";
import { Button, Output } from "./parts";

const OBSTACLES: Record<Obstacle, string> = {
  unchecked_fix:
    "A small change passes the tests, but too few new inputs could be tried. A quicker brute force would help.",
  interrupted: "It was stopped, so this is only what was known by then.",
  flaky: "The program does not fail every time, so small changes could not be tried.",
  unknown_language: "Lines are found only in C, C++, Python, Java and Kotlin.",
  not_parsed: "The source could not be parsed, so its lines could not be examined.",
  endless_loop: "The program seems to be in an endless loop.",
  too_slow: "The program is too slow on this input for small changes to be tried.",
  no_reference: "There is no solution to compare with, so no repair could be checked.",
};

const MOMENTS: Record<Moment, string> = {
  after_wrong_print: "when it printed the wrong answer",
  after_last_print: "after its last print",
  before_return: "before it returned",
  before_crash: "before it crashed",
};

export function Findings({ why, repair }: { why: Why; repair: string | null }): JSX.Element {
  const { counterexample, passing, suspects, values, fix, obstacle, symptom, tiniest, contradiction } = why;
  return (
    <section aria-label="Why">
      {obstacle && <p>{OBSTACLES[obstacle]}</p>}
      {symptom && (
        <p>
          {symptom === "overflow"
            ? "The wrong answer looks like an overflow."
            : "Something is left over from an earlier case."}
        </p>
      )}
      {passing && <Output label="A nearly identical input passes" text={passing.input} />}
      {counterexample && <h3>{suspects.length > 0 ? "Suspect lines" : "No line stands out"}</h3>}
      {suspects.map(({ line, source, reason }) => (
        <div class="field">
          <Button does={{ do: "showLine", line }} kind="quiet">
            Line {line}: <code>{source}</code>
          </Button>
          <div class="dim">{reason}</div>
        </div>
      ))}
      {fix && repair !== null && (
        <div class="field">
          <p>
            A small change to line {fix.line} passes the tests and {fix.rounds} new inputs.
          </p>
          <details>
            <summary>Show it</summary>
            <pre tabIndex={0}>{repair}</pre>
            <div class="buttons">
              <Button does={{ do: "repair" }} label="Apply the change, which Undo takes back">
                Apply it
              </Button>
            </div>
          </details>
        </div>
      )}
      {values && (
        <>
          <h3>
            Values at line {values.line}, {MOMENTS[values.moment]}
          </h3>
          <Values variables={values.variables} />
        </>
      )}
      {contradiction && (
        <>
          <h3>
            {contradiction.check === "cases_alone"
              ? "Its cases give other answers alone than together"
              : "It answers otherwise without optimisation"}
          </h3>
          <Output label="Input" text={contradiction.input} />
          <Output label="Output" text={contradiction.output} />
          <Output label="The other output" text={contradiction.other_output} />
        </>
      )}
      {tiniest.length > 0 && (
        <table>
          <caption>Check its answers to the tiniest inputs</caption>
          <tr>
            <th>Input</th>
            <th>Output</th>
          </tr>
          {tiniest.map(({ input, output }) => (
            <tr>
              <td class="text">{input.trimEnd()}</td>
              <td class="text">{output.trimEnd()}</td>
            </tr>
          ))}
        </table>
      )}
    </section>
  );
}

function Values({ variables }: { variables: VariableJson[] }): JSX.Element {
  const single = variables.filter((it) => typeof it.value === "string");
  return (
    <>
      <p class="text">{single.map(({ name, value }) => `${name} = ${inline(value)}`).join(", ")}</p>
      {variables.map(
        ({ name, value, first_index }) =>
          typeof value !== "string" && <Table name={name} items={value} firstIndex={first_index} />,
      )}
    </>
  );
}

function Table({ name, items, firstIndex }: { name: string; items: ValueJson[]; firstIndex: number }): JSX.Element {
  const isGrid = items.length > 0 && items.every((it) => typeof it !== "string");
  const rows = isGrid ? items : [items];
  const columns = Array.from({ length: Math.max(...rows.map((row) => row.length)) }, (_, index) => index);
  return (
    <div class="scrolls" tabIndex={0} role="group" aria-label={name}>
      <table>
        <tr>
          <th scope="col">{name}</th>
          {columns.map((index) => (
            <th scope="col" class="dim">
              {isGrid ? index : firstIndex + index}
            </th>
          ))}
        </tr>
        {rows.map((row, index) => (
          <tr>
            <th scope="row" class="dim">
              {isGrid && firstIndex + index}
            </th>
            {row.map((item) => (
              <td>{inline(item)}</td>
            ))}
          </tr>
        ))}
      </table>
    </div>
  );
}

function inline(value: ValueJson): string {
  return typeof value === "string" ? value : `[${value.map(inline).join(", ")}]`;
}
