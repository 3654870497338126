// Draws each state that the extension sends.

import { type JSX, render } from "preact";
import { useEffect, useState } from "preact/hooks";
import type { PageState, SourceState } from "../protocol";
import { Cards } from "./cards";
import { Breakdown, Button, Notices, send } from "./parts";
import { Search } from "./search";
import { Setup } from "./setup";
import "./style.css";

function Source({ source }: { source: SourceState }): JSX.Element {
  const [showsTests, setShowsTests] = useState(true);
  // A key or a command may start either kind of work.
  useEffect(() => {
    if (source.search.progress) setShowsTests(false);
  }, [source.search.progress !== null]);
  useEffect(() => {
    if (source.running || source.newCard) setShowsTests(true);
  }, [source.running, source.newCard !== null]);
  return (
    <>
      <h2>{source.name}</h2>
      <Button does={{ do: "editLimits" }} kind="quiet" label="Change the limits, or how outputs are compared">
        {source.limits || "Limits"}
      </Button>
      <nav>
        <button aria-pressed={showsTests} onClick={() => setShowsTests(true)}>
          Tests
        </button>
        <button aria-pressed={!showsTests} onClick={() => setShowsTests(false)}>
          Find a bug
        </button>
      </nav>
      {showsTests ? <Cards source={source} /> : <Search search={source.search} />}
      <Notices notices={source.notices.filter((it) => it.level === "note")} />
    </>
  );
}

function Page({ state }: { state: PageState }): JSX.Element {
  if (state.page === "setup") return <Setup doctor={state.doctor} breakdown={state.breakdown} />;
  return (
    <main>
      <Breakdown message={state.breakdown} />
      {state.source ? (
        <Source key={state.source.path} source={state.source} />
      ) : (
        <p>Open a solution, or receive a problem or a contest from the browser.</p>
      )}
      <footer>
        {state.port !== null && (
          <p class="dim">Click Competitive Companion's button in your browser. It sends to port {state.port}.</p>
        )}
        <Button does={{ do: "listen" }} kind={state.source || state.port !== null ? "quiet" : "primary"}>
          {state.port === null ? "Receive problems from the browser" : "Stop receiving problems"}
        </Button>
      </footer>
    </main>
  );
}

const root = document.body.appendChild(document.createElement("div"));
window.addEventListener("message", ({ data }: MessageEvent<PageState>) => render(<Page state={data} />, root));
send({ do: "ready" });
