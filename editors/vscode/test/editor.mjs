// Starts code-server with the extension's package, and opens it in Chromium.

import { execFileSync, spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";
import { chromium } from "playwright-core";

const SETTINGS = {
  "security.workspace.trust.startupPrompt": "never",
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "files.autoSave": "off",
  "editor.minimap.enabled": false,
  "editor.quickSuggestions": { other: false },
  "terminal.integrated.gpuAcceleration": "off",
  "git.enabled": false,
};

export class Editor {
  home = fs.mkdtempSync(join(tmpdir(), "grader-editor-test-"));
  folder = join(this.home, "work");
  environment = {
    ...process.env,
    GRADER_EDITOR_HOME: this.home,
    GRADER_CACHE_DIR: join(this.home, "cache"),
    XDG_CONFIG_HOME: join(this.home, "config"),
  };

  async start(settings) {
    const password = randomUUID();
    fs.mkdirSync(this.folder, { recursive: true });
    this.write("../data/User/settings.json", JSON.stringify({ ...SETTINGS, ...settings }));
    this.configure({});
    const env = { ...this.environment, PASSWORD: password };
    const script = join(import.meta.dirname, "../try");
    this.server = spawn(script, [this.folder], { env, detached: true, stdio: ["ignore", "pipe", "inherit"] });
    let address;
    for await (const line of createInterface({ input: this.server.stdout })) {
      address = /listening on (http:\/\/127\.0\.0\.1:\d+)/.exec(line)?.[1];
      if (address) break;
    }
    if (!address) throw new Error("code-server did not start");
    this.server.stdout.resume();
    const executablePath = execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim();
    this.browser = await chromium.launch({ executablePath });
    const permissions = ["clipboard-read", "clipboard-write"];
    const context = await this.browser.newContext({ viewport: { width: 1100, height: 820 }, permissions });
    context.setDefaultTimeout(60_000);
    this.page = await context.newPage();
    await this.page.goto(address);
    await this.page.locator("input[type=password]").fill(password);
    await this.page.keyboard.press("Enter");
    await this.page.locator(".statusbar-item").first().waitFor();
  }

  /** Trusts the folder, which starts the extension. */
  async trust() {
    await this.command("Workspaces: Manage Workspace Trust");
    await this.page
      .getByRole("button", { name: /^Trust/ })
      .first()
      .click();
    await this.page.getByRole("tab", { name: "Grader" }).waitFor();
    await this.page.getByRole("button", { name: /^Close Modal/ }).click();
  }

  async stop() {
    await this.browser?.close();
    if (this.server?.exitCode === null) {
      process.kill(-this.server.pid);
      await once(this.server, "exit");
    }
    // The editor's terminal host outlives the server for a moment, and still writes its log.
    await until(() => {
      fs.rmSync(this.home, { recursive: true, force: true });
      return true;
    });
  }

  /** Only the machine's settings are read again when they change. */
  configure(settings) {
    this.write("../data/Machine/settings.json", JSON.stringify(settings));
  }

  write(name, text) {
    fs.mkdirSync(dirname(join(this.folder, name)), { recursive: true });
    fs.writeFileSync(join(this.folder, name), text);
    return join(this.folder, name);
  }

  /** Returns null if there is no such file. */
  read(name) {
    return fs.existsSync(join(this.folder, name)) ? fs.readFileSync(join(this.folder, name), "utf8") : null;
  }

  /** Picks an item from the list that F1 opens. A text that starts with > is a command. */
  async pick(text, item) {
    const input = this.page.locator(".quick-input-box input");
    const row = this.page.locator(".quick-input-list .monaco-list-row", { hasText: item }).first();
    // A window that is still loading may drop the key, or take the focus away and so close the list. Only a list that
    // has closed is opened again: a slow click may have had its effect, and a command must not run twice.
    await until(async () => {
      await this.page.locator(".statusbar").click({ position: { x: 600, y: 5 } });
      await this.page.keyboard.press("F1");
      await input.fill(text, { timeout: 5000 });
      await row.waitFor({ timeout: 5000 });
      return row.evaluateAll(([element]) => {
        if (!element?.checkVisibility()) return false;
        element.click();
        return true;
      });
    });
  }

  async command(title) {
    await this.pick(`>${title}`, title);
  }

  async open(name) {
    const base = name.split("/").at(-1);
    await this.pick(join(this.folder, name), base);
    await this.page.locator(`.monaco-editor.focused[data-uri$="/${encodeURI(name)}"]`).waitFor();
  }

  /** Returns the web view that has this heading. */
  async view(heading) {
    return until(async () => {
      for (const frame of this.page.frames()) {
        if (
          frame !== this.page.mainFrame() &&
          (await frame.getByRole("heading", { name: heading, exact: true }).count())
        )
          return frame;
      }
    });
  }

  /** Returns the ids of the graders that this editor has started. */
  graders() {
    const isOurs = (id) => {
      try {
        return fs.readlinkSync(`/proc/${id}/exe`).startsWith(join(this.home, "extensions"));
      } catch {
        return false;
      }
    };
    return fs
      .readdirSync("/proc")
      .filter((id) => /^\d+$/.test(id) && isOurs(id))
      .map(Number);
  }
}

/** Returns the first true value that `check` gives, and fails after a minute. */
export async function until(check) {
  let lastError;
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; await sleep(50)) {
    try {
      const value = await check();
      if (value) return value;
    } catch (error) {
      lastError = error;
    }
  }
  throw new Error(`this never came true: ${check}`, { cause: lastError });
}
