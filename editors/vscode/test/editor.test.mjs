// Drives the extension's main jobs, as a user would. The tests share one window, and run in this order.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, test as independentTest } from "node:test";
import { Editor, until } from "./editor.mjs";

const editor = new Editor();
const RUN = "Control+Alt+R";
const SUM = "a, b = map(int, input().split())\nprint(a + b)\n";
/** It is wrong if all the numbers are -9. */
const LARGEST =
  "n = int(input())\nbest = -8\nfor x in map(int, input().split()):\n    best = max(best, x)\nprint(best)\n";
const STATEMENT = "Constraints\n1 <= N <= 100\n-9 <= A_i <= 9\n";

const button = (place, name) => place.getByRole("button", { name, exact: true });
const card = (panel, name) => panel.getByRole("article", { name, exact: true });
const box = (place, name) => place.getByRole("textbox", { name, exact: true });
const statusBar = (text, options) => editor.page.locator(".statusbar-item", { hasText: text }).waitFor(options);

async function run(source, summary) {
  await editor.open(source);
  const panel = await editor.view(source.split("/").at(-1));
  await editor.page.keyboard.press(RUN);
  await statusBar(summary);
  return panel;
}

let hasFailed = false;

/** After a failure the window is in an unknown state, and each later test would only wait for its time to run out. */
function test(name, body) {
  independentTest(name, async (context) => {
    if (hasFailed) return context.skip("an earlier test has failed");
    hasFailed = true;
    await body().catch(async (error) => {
      const path = join(tmpdir(), "grader-editor-failure.png");
      await editor.page.screenshot({ path });
      context.diagnostic(`the window is shown in ${path}`);
      throw error;
    });
    hasFailed = false;
  });
}

before(() => editor.start({ "grader.template": editor.write("../template.py", SUM) }));
after(() => editor.stop());

test("it is off in an untrusted folder, and then shows the compilers", async () => {
  const { page } = editor;
  await statusBar("Restricted Mode");
  assert.equal(await page.getByRole("tab", { name: "Grader" }).count(), 0);
  await editor.trust();
  await page.getByRole("tab", { name: "Grader" }).click();
  await until(async () => (await editor.view("Languages")).getByRole("row", { name: /^Python ready/ }).count());
  await editor.command("View: Close All Editors");
});

test("a contest arrives from the browser, and opens with the template", async () => {
  await editor.command("Grader: Start or Stop Receiving Problems from the Browser");
  const port = await until(async () => {
    const texts = await Promise.all(editor.page.frames().map((frame) => frame.locator("footer").allInnerTexts()));
    return /port (\d+)/.exec(texts.join())?.[1];
  });
  assert.notEqual(port, "27121");
  for (const name of ["A. Sum", "B. Other"]) {
    const tests = [{ input: "1 2\n", output: "3\n" }];
    const problem = {
      name,
      group: "Round 1",
      url: `https://example.org/${name[0]}`,
      timeLimit: 1000,
      memoryLimit: 256,
      tests,
    };
    const body = JSON.stringify({ ...problem, batch: { id: "1", size: 2 } });
    assert.ok((await fetch(`http://127.0.0.1:${port}/`, { method: "POST", body })).ok);
  }
  await editor.page.locator(".tab", { hasText: "b.py" }).waitFor();
  await editor.page.locator(".tab.active", { hasText: "a.py" }).click();
  await editor.view("a.py");
  await editor.page.keyboard.press(RUN);
  await statusBar("AC 1/1");
});

test("cards are edited in place, added, run singly, and deleted with undo", async () => {
  editor.write("flat/c.py", `${SUM}import sys\nprint('<img src=x onerror=alert(1)>', file=sys.stderr)\n`);
  editor.write("flat/c_1.in", "1 2\n");
  editor.write("flat/c_1.out", "4\n");
  const panel = await run("flat/c.py", "WA 0/1");
  const first = card(panel, "c_1");
  assert.equal(await first.locator("mark").innerText(), "3");
  assert.match(await first.getByRole("group", { name: "Standard error" }).innerText(), /^<img src=x/);
  assert.equal(await panel.locator("img").count(), 0);
  await box(first, "Expected").fill("3");
  await until(() => editor.read("flat/c_1.out") === "3\n");
  await button(first, "Run").click();
  await first.getByText("AC", { exact: true }).waitFor();

  for (const [text, field] of [
    ["5 6\n", "Input"],
    ["11\n", "Expected"],
  ]) {
    await editor.page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await panel.getByRole("button", { name: /^Paste/ }).click();
    await until(async () => (await box(card(panel, "New test"), field).inputValue()) === text);
  }
  await editor.page.keyboard.press(RUN);
  await statusBar("AC 2/2");
  await button(first, "Delete").click();
  await first.waitFor({ state: "detached" });
  assert.equal(editor.read("flat/c_1.in"), null);
  await editor.page.keyboard.press("Enter");
  await first.waitFor();
  assert.equal(editor.read("flat/c_1.out"), "3\n");
});

test("a source with no tests gets a card, whose input alone is run and not judged", async () => {
  editor.write("flat/b.py", SUM);
  await editor.open("flat/b.py");
  const panel = await editor.view("b.py");
  const addAndRun = async (input) => {
    await box(card(panel, "New test"), "Input").pressSequentially(input);
    await editor.page.keyboard.press(RUN);
    await statusBar("Not judged");
  };
  await editor.page.keyboard.press(RUN);
  await addAndRun("20 22");
  const only = card(panel, "b_unanswered-1");
  assert.equal(await only.getByRole("group", { name: "Output" }).innerText(), "42");
  assert.equal(await panel.getByRole("alert").count(), 0);
  await box(only, "Expected").fill("41");
  await until(() => editor.read("flat/b_unanswered-1.out") === "41\n");
  await box(only, "Expected").fill("");
  await until(() => editor.read("flat/b_unanswered-1.out") === null);

  await button(only, "Delete").click();
  await only.waitFor({ state: "detached" });
  await button(panel, "Add").click();
  await addAndRun("1 1");
  await button(panel, "Undo").click();
  await until(() => editor.read("flat/b_unanswered-2.in") === "20 22\n");

  await panel.getByRole("button", { name: /^Change the limits/ }).click();
  await until(() => editor.read("flat/b_problem.toml"));
  editor.write(
    "flat/b_problem.toml",
    editor
      .read("flat/b_problem.toml")
      .replace(/^# (?!tolerance)(?=\w+ =)/gm, "")
      .replace("= 2 ", "= 7 "),
  );
  await panel.getByText("7 s · 256 MiB").waitFor();
});

test("nothing typed is lost to an outside edit, another tab or a reload", async () => {
  await editor.open("flat/c.py");
  let panel = await editor.view("c.py");
  await box(card(panel, "c_1"), "Input").fill("0 3");
  await until(() => editor.read("flat/c_1.in") === "0 3\n");
  editor.write("flat/c_1.in", "2 1\n");
  await panel.getByText("changed elsewhere").waitFor();
  await button(panel, "Add").click();
  await box(card(panel, "New test"), "Input").pressSequentially("7 8");
  await editor.open("round-1/a-sum/a.py");
  await editor.view("a.py");
  await editor.open("flat/c.py");
  await editor.view("c.py");
  await editor.page.reload();
  // The editor stores its tabs and its side bar only now and then.
  await editor.command("Focus on Grader View");
  await editor.open("flat/c.py");
  panel = await editor.view("c.py");
  assert.equal(await box(card(panel, "New test"), "Input").inputValue(), "7 8");
  assert.equal(await box(card(panel, "c_1"), "Input").inputValue(), "0 3");
  await button(panel, "Save mine").click();
  await until(() => editor.read("flat/c_1.in") === "0 3\n");
  await button(panel, "Discard").click();
});

test("it reads the tests of CPH, runs on save, and marks a compile error", async () => {
  const source = editor.write("cph/e.c", '#include <stdio.h>\nint main() { puts("7"); }\n');
  const problem = { name: "e", url: source, timeLimit: 1000, memoryLimit: 256, tests: [{ input: "1", output: "7" }] };
  editor.write(`cph/.cph/.e.c_${createHash("md5").update(source).digest("hex")}.prob`, JSON.stringify(problem));
  editor.configure({ "grader.runOnSave": true });
  const panel = await run("cph/e.c", "AC 1/1");
  await button(panel, "Edit a copy").waitFor();
  await editor.page.locator(".view-line", { hasText: "puts" }).click();
  await editor.page.keyboard.type("oops");
  await statusBar("Edited since the run");
  // The editor may not have read the new setting yet.
  await until(async () => {
    await editor.page.keyboard.press("Control+S");
    await statusBar(/\bCE\b/, { timeout: 10_000 });
    return true;
  });
  await editor.page.locator(".squiggly-error").first().waitFor();
  editor.configure({});
});

test("a counterexample is found, explained, repaired and kept", async () => {
  editor.write("flat/d.py", LARGEST);
  editor.write("flat/d_1.in", "4\n-1 3 -2 5\n");
  editor.write("flat/d_1.out", "5\n");
  const panel = await run("flat/d.py", "AC 1/1");
  await button(panel, "Find a bug").click();
  await box(panel, "Statement").fill(`${STATEMENT}The sum of all A_i is not a lucky number.`);
  await button(panel, "Start a brute force").click();
  await editor.page.locator(".tab.active", { hasText: "d_brute.py" }).waitFor();
  editor.write("flat/d_brute.py", "input()\nprint(max(map(int, input().split())))\n");
  await button(panel, "Find a counterexample").click();
  const found = card(panel, "The input that was found");
  const input = () => found.getByRole("group", { name: "Input" }).innerText();
  assert.match(await found.locator("blockquote").innerText(), /lucky number/);
  assert.equal(await input(), "1\n-9");
  await button(found, "Not allowed").click();
  await until(async () => (await input()) === "2\n-9 -9");
  await button(panel, "Why?").click();
  await button(panel, "Stop").click();
  await button(found, "Allowed").click();
  await button(found, "Keep as a test").click();
  await statusBar("WA 1/2");

  await editor.command("Grader: Why Is It Wrong?");
  await panel.getByRole("button", { name: /^Line 2/ }).click();
  assert.match(await panel.getByRole("region", { name: "Why" }).innerText(), /best = -8/);
  await editor.page.locator(".squiggly-warning").first().waitFor();
  await editor.page.keyboard.press("Control+.");
  await editor.page.locator(".action-widget", { hasText: "Apply the small change" }).waitFor();
  await editor.page.keyboard.press("Enter");
  await editor.page.locator(".tab.active.dirty").waitFor();
  await editor.page.keyboard.press(RUN);
  await statusBar("AC 2/2");
  await editor.page.keyboard.press("Control+Z");
  await editor.page.keyboard.press(RUN);
  await statusBar("WA 1/2");
});

test("a test is debugged in a terminal", async () => {
  const panel = await editor.view("d.py");
  await card(panel, "d_1").getByRole("button", { expanded: false }).click();
  await button(card(panel, "d_1"), "Debug this test").click();
  const terminal = editor.page.locator(".xterm-rows");
  await terminal.getByText("(Pdb)").first().waitFor();
  await editor.page.keyboard.type("b 5\nc\np best * 11\n");
  await terminal.getByText("55").waitFor();
  await editor.page.keyboard.type("q\n");
});

test("a slow solution gets a plot of its growth", async () => {
  editor.write("flat/f.py", "n = int(input())\nprint(sum(i < j for i in range(n) for j in range(n)))\n");
  editor.write("flat/f_problem.toml", "time_limit = 0.5\n[input]\nformat = 'n'\nconstraints = '1 <= n <= 100000'\n");
  await editor.open("flat/f.py");
  const panel = await editor.view("f.py");
  await editor.command("Grader: Is It Fast Enough?");
  await panel.getByRole("img", { name: /^Time by n/ }).waitFor();
});

test("a brute force's tab shows the solution that it is for", async () => {
  await editor.open("flat/d_brute.py");
  await editor.view("d.py");
});

test("a thousand tests and a huge output are shown in part", async () => {
  for (let number = 1; number <= 1000; number++) {
    editor.write(`many/tests/${number}.in`, `${number}\n`);
    editor.write(`many/tests/${number}.out`, number === 2 ? "1\n".repeat(50_000_000) : `${number}\n`);
  }
  editor.write(
    "many/g.c",
    '#include <stdio.h>\nint main() { int n; scanf("%d", &n);\nif (n == 2) for (int i = 0; i < 50000000; i++) puts("1"); else printf("%d\\n", n); }',
  );
  const panel = await run("many/g.c", "AC 1000/1000");
  assert.equal(await panel.getByRole("article").count(), 1000);
  await button(card(panel, "2"), "Open the whole file").waitFor();
  assert.ok((await card(panel, "2").getByRole("group", { name: "Output (its start)" }).innerText()).length < 40_000);
});

test("a run is stopped by its key, and a killed or missing grader can be retried", async () => {
  editor.write("slow/h.py", "import time\ntime.sleep(100)\n");
  editor.write("slow/h_problem.toml", "time_limit = 50\n");
  editor.write("slow/1.in", "1\n");
  editor.write("slow/1.out", "1\n");
  const panel = await run("slow/h.py", "Running");
  await button(panel, "Stop receiving problems").click();
  await editor.page.keyboard.press("Control+Alt+Shift+R");
  await until(() => editor.graders().length === 0);

  await button(panel, "Run all").click();
  await panel.getByText("running…", { exact: true }).waitFor();
  editor.graders().forEach((id) => process.kill(id, "SIGKILL"));
  await panel.getByText("ended unexpectedly").waitFor();
  editor.configure({ "grader.path": join(editor.home, "missing") });
  await until(async () => {
    await button(panel, "Stop")
      .click({ timeout: 200 })
      .catch(() => {});
    await editor.page.keyboard.press(RUN);
    return panel.getByText("could not be started").count();
  });
  editor.configure({});
  await until(async () => {
    await button(panel, "Retry")
      .click({ timeout: 200 })
      .catch(() => {});
    return panel.getByText("running…", { exact: true }).count();
  });
});

test("nothing runs on after the window closes", async () => {
  await button(await editor.view("h.py"), "Receive problems from the browser").click();
  await (await editor.view("h.py")).getByText("It sends to port").waitFor();
  assert.notDeepEqual(editor.graders(), []);
  await editor.page.goto("about:blank");
  await until(() => editor.graders().length === 0);
});
