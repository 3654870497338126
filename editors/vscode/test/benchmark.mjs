// Measures the time from the key to the first card's result, against the same command's time to its first result.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { Editor } from "./editor.mjs";

const TURNS = 21;
const editor = new Editor();

async function timeOfKey(panel, output) {
  const waiting = await panel.evaluateHandle((text) => {
    const { document, MutationObserver } = globalThis;
    const shown = new Promise((resolve) => {
      const check = () => document.querySelector("pre")?.textContent === text && resolve(Date.now());
      new MutationObserver(check).observe(document.body, { subtree: true, childList: true, characterData: true });
    });
    return { shown };
  }, output);
  const started = Date.now();
  await editor.page.keyboard.press("Control+Alt+R");
  return (await waiting.evaluate(({ shown }) => shown)) - started;
}

async function timeOfCommand() {
  const started = Date.now();
  const words = ["--format", "jsonl", "test", "a.cpp", "--show"];
  const grader = spawn(process.env.GRADER_TEST_BINARY, words, { cwd: editor.folder, env: editor.environment });
  const exit = once(grader, "exit");
  let time;
  for await (const line of createInterface({ input: grader.stdout })) {
    if (JSON.parse(line).event === "test_end") time ??= Date.now() - started;
  }
  await exit;
  return time;
}

try {
  await editor.start();
  await editor.trust();
  editor.write("a.cpp", "#include <iostream>\nint main() { int n; std::cin >> n; std::cout << n; }\n");
  await editor.command("Focus on Grader View");
  await editor.open("a.cpp");
  const panel = await editor.view("a.cpp");
  const [ofKey, ofCommand] = [[], []];
  for (let turn = 0; turn < TURNS; turn++) {
    for (const name of ["a_1.in", "a_1.out"]) editor.write(name, `${turn}\n`);
    await sleep(1000);
    ofKey.push(await timeOfKey(panel, `${turn}`));
    await sleep(500);
    ofCommand.push(await timeOfCommand());
  }
  const [key, command] = [ofKey, ofCommand].map((times) => times.sort((a, b) => a - b)[TURNS >> 1]);
  console.log(`| From the key to the first card | ${key} ms | the command: ${command} ms | ${key - command} ms more |`);
} finally {
  await editor.stop();
}
