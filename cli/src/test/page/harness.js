import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../../..", import.meta.url));

/** Long enough for a loaded machine. A test that passes never waits for it. */
const PATIENCE_MILLIS = Number(process.env.PATIENCE_MILLIS ?? 120_000);

/** The one that BROWSER_TO_TEST names: `chromium`, or Firefox by its command, such as `firefox-esr`. */
export function launchBrowser() {
  const name = process.env.BROWSER_TO_TEST ?? "chromium";
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, name));
  const executablePath = name === "chromium" && process.env.CHROMIUM ? process.env.CHROMIUM : onPath.find(existsSync);
  assert(executablePath, `${name} is not on the PATH; install it`);
  return name === "chromium"
    ? chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] })
    : firefox.launch({ executablePath, channel: "moz-firefox" });
}

export const newFolder = () => mkdtempSync(join(tmpdir(), "pipeline-page-"));

/** Starts `pipeline serve` in a folder, which goes when it is stopped. @param {string} folder @param {string[]} options */
export async function serve(folder, options) {
  const server = spawn(join(ROOT, "pipeline"), ["serve", "--cache", "cache", ...options], {
    cwd: folder,
    stdio: ["ignore", "pipe", "pipe"],
  });
  let log = "";
  server.stderr.on("data", (text) => {
    log += text;
  });
  const ended = once(server, "close");
  const { value: url } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  if (!url) assert.fail(await ended.then(() => log));
  const stop = async () => {
    server.kill();
    await ended;
    rmSync(folder, { recursive: true, force: true });
  };
  return { url: String(url), stop };
}

/**
 * A tab whose uncaught errors, and requests to anywhere else, are added to the faults.
 * @param {import("playwright-core").Browser} browser @param {string} url @param {string[]} faults
 */
export async function openTab(browser, url, faults) {
  const page = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  page.setDefaultTimeout(PATIENCE_MILLIS);
  page.on("pageerror", (error) => faults.push(String(error.stack)));
  page.on("request", (request) => request.url().startsWith(new URL(".", url).href) || faults.push(request.url()));
  await page.goto(url);
  return page;
}

/** @param {import("playwright-core").Page} page */
export async function settled(page) {
  for (const side of ["left", "right"]) await page.locator(`#${side}[aria-busy=false]`).waitFor({ state: "attached" });
}

/** @param {import("playwright-core").Page} page @param {string} name */
export async function shows(page, name) {
  await page.locator("#name").getByText(name, { exact: true }).waitFor();
  await settled(page);
}

/** @param {import("playwright-core").Page} page @param {...string} keys */
export async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}
