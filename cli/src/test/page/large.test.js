import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { launchBrowser, newFolder, openTab, serve, settled } from "./harness.js";

const FUNCTIONS = 50_000;
const MARKUP = "<img src=x id=planted>";

/** @param {string} name @param {string} body */
const routine = (name, body) => `.type "${name}", @function\n"${name}":\n${body}\n.size "${name}", . - "${name}"\n`;

const folder = newFolder();
writeFileSync(
  join(folder, "large.s"),
  [
    ".intel_syntax noprefix\n.globl main\n",
    routine("main", `lea rdi, [rip + text]\ncall .Lodd\n${"inc rdi\n".repeat(5000)}call f7\nret`),
    routine(MARKUP, ".Lodd: ret"),
    routine("lost", "push rbx\nadd rdi, rsi\njmp rdi"),
    ...Array.from({ length: FUNCTIONS - 3 }, (_, i) => routine(`f${i}`, "ret")),
    `.section .rodata\ntext: .asciz "${MARKUP}"\n`,
  ].join(""),
);
execFileSync("gcc", ["-nostdlib", "-Wl,-e,main,-z,noexecstack", "-o", "large", "large.s"], { cwd: folder });
const [server, browser] = await Promise.all([serve(folder, ["--input", "large"]), launchBrowser()]);
/** @type {string[]} */
const faults = [];
const page = await openTab(browser, `${server.url}#/function/main?right=stages/isolate`, faults);

afterEach(() => assert.deepEqual(faults.splice(0), []));
after(() => Promise.all([browser.close(), server.stop()]));

test("names and strings from the program stay text", async () => {
  await settled(page);
  await page.locator("#left .note", { hasText: MARKUP }).waitFor();
  await page.locator("#right a[data-subject^=functions]", { hasText: MARKUP }).first().click();
  await page.locator("#name", { hasText: MARKUP }).waitFor();
  await page.locator("#list a", { hasText: MARKUP }).waitFor();
  await settled(page);
  assert.equal(await page.locator("#planted").count(), 0);
});

test("50,000 functions are searched and scrolled with only a screenful in the page", async () => {
  await page.locator("#list-count", { hasText: /^50,000$/ }).waitFor();
  await page.locator("#list").evaluate((list) => list.scrollTo(0, list.scrollHeight));
  await page.locator("#list a", { hasText: `f${FUNCTIONS - 4}` }).waitFor();
  assert.ok((await page.locator("#list a").count()) < 100);

  await page.locator("#search").fill("f4999");
  assert.match(String(await page.locator("#list a").first().textContent()), /^f4999function$/);
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await page.locator("#name", { hasText: /^f49990$/ }).waitFor();
});

test("a caller far down a long function comes into sight", async () => {
  await page.goto(`${server.url}#/function/f7?right=disassembly`);
  await page.locator("#name", { hasText: /^f7$/ }).waitFor();
  await page.locator("#references a", { hasText: "main" }).click();
  const call = await page.locator("#left .marked", { hasText: /call +f7/ }).boundingBox();
  assert.ok(call && call.y > 0 && call.y < 860);
  assert.ok((await page.locator("#left .line").count()) < 1000);
});

test("a diagnostic leads to its instruction", async () => {
  await page.getByRole("link", { name: "Diagnostics" }).click();
  await page.locator("#diagnostics tr", { hasText: "unresolved-jump" }).getByRole("link", { name: "lost" }).click();
  await page.locator("#left .marked", { hasText: /jmp +rdi +unresolved jump/ }).waitFor();
  await page.locator("#own-diagnostics", { hasText: "unresolved-jump" }).waitFor();
});

test("long work shows its progress, lets a view in between, and can be stopped", async () => {
  await fetch(`${server.url}api/job`, { method: "PUT", body: JSON.stringify({ entry: "compile" }) });
  await page.locator("#work-text", { hasText: /^compile: [\d,]+ of 50,000$/ }).waitFor();
  await page.goto(`${server.url}#/function/f49000?right=stages/promote-csvs`);
  await page.locator("#right .line", { hasText: "@f49000(" }).waitFor();
  await page.getByRole("button", { name: "Stop" }).click();
  await page.locator("#work-bar").waitFor({ state: "hidden" });
});
