// The first-run page, with what `grader doctor` has found.

import type { JSX } from "preact";
import type { Doctor } from "../documents";
import { Breakdown, Button } from "./parts";

export function Setup({ doctor, breakdown }: { doctor: Doctor | null; breakdown: string | null }): JSX.Element {
  return (
    <main class="setup">
      <h1>Grader</h1>
      <p>
        Open a solution and press <kbd>Ctrl+Alt+R</kbd> (on a Mac, <kbd>Ctrl+Cmd+R</kbd>) to run its tests. They are
        shown in the Grader panel of the side bar, which also receives problems from the browser and looks for
        counterexamples.
      </p>
      <Breakdown message={breakdown} />
      {!doctor && breakdown === null && <p role="status">Looking for compilers…</p>}
      {doctor && (
        <>
          <h2>Languages</h2>
          <p class="dim">You need only those that you use. After you install one, restart the editor.</p>
          <Checks checks={doctor.toolchains} />
          <h2>Limits and the sandbox</h2>
          <Checks checks={[...doctor.measurements, ...doctor.sandbox]} />
          <div class="buttons">
            <Button does={{ do: "retry" }} kind="primary">
              Check again
            </Button>
            <Button does={{ do: "settings" }}>Choose your template</Button>
          </div>
        </>
      )}
    </main>
  );
}

function Checks({ checks }: { checks: Doctor["toolchains"] }): JSX.Element {
  return (
    <table>
      {checks.map(({ name, ok, detail, fix }) => (
        <tr>
          <th scope="row">{name}</th>
          <td class={ok ? "good" : "bad"}>{ok ? "ready" : "not ready"}</td>
          <td>
            {detail}
            {fix !== null && (
              <div>
                <strong>{fix}</strong>
              </div>
            )}
          </td>
        </tr>
      ))}
    </table>
  );
}
