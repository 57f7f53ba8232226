import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, test } from "node:test";
import { launchBrowser, newFolder, openTab, press, ROOT, serve, shows } from "./harness.js";

const MINE = "# my notes\nfunctions:\n  - entry: 0x1260 # Euclid\n    name: gcd\n";
const GCD = "0x1260";
const CALL_OF_SUMMARISE = "1109";

const folder = newFolder();
const model = join(folder, "sample.model.yml");
writeFileSync(model, MINE);
const [server, browser] = await Promise.all([
  serve(folder, ["--input", join(ROOT, "examples/sample")]),
  launchBrowser(),
]);
/** @type {string[]} */
const faults = [];

afterEach(async () => {
  await Promise.all(browser.contexts().map((context) => context.close()));
  assert.deepEqual(faults.splice(0), []);
});
after(() => Promise.all([browser.close(), server.stop()]));

/** @param {string} hash */
const open = (hash) => openTab(browser, server.url + hash, faults);

/** Opens gcd with the model as it was at first. @param {string} query */
async function openGcd(query = "") {
  writeFileSync(model, MINE);
  const page = await open(`#/function/${GCD}${query}`);
  await shows(page, "gcd");
  await page.locator("#prototype", { hasText: "(rdi, rsi) → rax" }).waitFor();
  return page;
}

test("a line marks its address in both panes, and the URL brings all of it back", async () => {
  const page = await open("");
  await shows(page, "main");
  await page.locator("#right select").selectOption("stages/promote-csvs");
  await page.locator("#right .line", { hasText: "@csv.rsp" }).first().waitFor();
  await page.locator(`#left .line[data-address="${CALL_OF_SUMMARISE}"]`).click({ position: { x: 5, y: 5 } });

  await page.waitForFunction((at) => location.hash.includes(at), CALL_OF_SUMMARISE);
  for (const tab of [page, await openTab(browser, page.url(), faults)]) {
    await tab.locator("#left .marked", { hasText: /call +summarise/ }).waitFor();
    await tab.locator("#right .marked", { hasText: "@summarise(" }).waitFor();
    const marked = await tab.locator(".marked").evaluateAll((lines) => lines.map((line) => line.dataset.address));
    assert.deepEqual([...new Set(marked)], [CALL_OF_SUMMARISE]);
  }
});

test("a call is a link, a caller leads to its call, and back goes back", async () => {
  const page = await open("#/function/main");
  await page.locator("#right a", { hasText: "summarise" }).last().click();
  await shows(page, "summarise");
  await page.locator("#references a", { hasText: "main" }).click();
  await page.locator("#left .marked", { hasText: "summarise" }).waitFor();
  await page.goBack();
  await shows(page, "summarise");
});

test("the keyboard finds a function, moves through it and follows a call", async () => {
  const page = await open("");
  await shows(page, "main");
  await press(page, "/", "P", "u", "s", "h", "Enter");
  await shows(page, "push_word");
  await press(page, "/");
  await page.keyboard.type("0x1106");
  await press(page, "Enter");
  await page.locator('#left .cursor[data-address="1106"]').waitFor();
  await press(page, "h", "ArrowDown", "Enter");
  await shows(page, "summarise");
});

test("an address inside an instruction marks that instruction", async () => {
  const page = await open("#/function/main?at=0x110b");
  await page.locator(`#left .marked[data-address="${CALL_OF_SUMMARISE}"]`).waitFor();
});

test("a string is found, shows its bytes, and leads to its user", async () => {
  const page = await open("");
  await shows(page, "main");
  await press(page, "/");
  await page.keyboard.type("not a num");
  await page.locator("#list a", { hasText: "not a number" }).click();
  await page.locator("#right .line", { hasText: "6e 6f 74 20" }).waitFor();
  assert.equal(await page.locator("#search:focus").count(), 0);
  await page.locator("#references a", { hasText: "push_word" }).waitFor();
  await press(page, "x", "Enter");
  await page.locator("#left .marked", { hasText: '"not a number"' }).waitFor();
});

test("the lists are sorted, and a table shows where its pointers lead", async () => {
  const page = await open("");
  await page.locator("#list a", { hasText: "gcd" }).waitFor();
  await page.getByRole("button", { name: "callers", exact: true }).click();
  assert.match(String(await page.locator("#list a").first().textContent()), /^(fail|sum)3$/);
  await page.getByRole("button", { name: "globals" }).click();
  await page.locator("#list a", { hasText: "names" }).click();
  await page.locator("#right a", { hasText: '"sqrt"' }).waitFor();
});

test("a click marks a variable's uses, and n, y, ; and u edit it where it is read", async () => {
  writeFileSync(model, MINE);
  const page = await open("#/function/push_word");
  await shows(page, "push_word");
  const word = (/** @type {string} */ text) => page.locator("#right .token").getByText(text, { exact: true });
  const edit = async (/** @type {string} */ key, /** @type {string} */ text) => {
    await press(page, key);
    await page.locator("#edit-title", { hasNotText: "…" }).waitFor();
    await page.keyboard.type(text);
    await press(page, "Enter");
    await page.locator("#edit").waitFor({ state: "hidden" });
  };
  await word("a3").first().click();
  assert.equal(await page.locator("#right .same").count(), await word("a3").count());
  await edit("n", "text");
  await page.locator("#right .line", { hasText: "strcmp(text, " }).waitFor();
  await edit("y", "const char *text");
  await page.locator("#right .line", { hasText: ", const char *text) {" }).waitFor();
  await word("i").first().click();
  await edit("n", "operation");
  await word("operation").first().waitFor();
  await page.locator("#right .line", { hasText: "strtod(" }).click({ position: { x: 5, y: 5 } });
  await edit(";", "<b>no</b> operator");
  await page.locator("#right .line", { hasText: "/* <b>no</b> operator */" }).waitFor();
  await page.locator("#left .line", { hasText: "; <b>no</b> operator" }).waitFor();
  await word("names").hover();
  await word("names").hover({ position: { x: 3, y: 3 } });
  await edit("n", "operators");
  await word("operators").waitFor();

  for (let left = 5; left > 0; left--) {
    const answered = page.waitForResponse("**/undo");
    await press(page, "u");
    await answered;
  }
  await word("a3").first().waitFor();
  assert.equal(readFileSync(model, "utf8"), MINE);
});

test("a type is made in the editor, and its fields are renamed in its view", async () => {
  const page = await openGcd();
  await page.getByRole("button", { name: "types" }).click();
  await page.getByRole("button", { name: "new…" }).click();
  await page.keyboard.type("struct pair { int one; long two; };");
  await press(page, "Control+Enter");
  await shows(page, "struct pair");
  await page.locator("#right .token", { hasText: "two" }).click();
  await press(page, "n");
  await page.locator("#edit-title", { hasText: "field two" }).waitFor();
  await page.keyboard.type("other");
  await press(page, "Enter");
  await page.locator("#right .line", { hasText: /0x8 \*\/ long other;/ }).waitFor();
});

test("back and reload return to the line, however fast the keys came", async () => {
  const page = await open("#/function/push_word?left=stages/collect-cfg&right=stages/promote-csvs");
  await shows(page, "push_word");
  await press(page, "h", "-", "l");
  const zoom = () => page.locator("#left .sheet").evaluate((sheet) => sheet.style.getPropertyValue("--zoom"));
  const chosen = await zoom();
  await page.evaluate(() => {
    for (let i = 0; i < 400; i++)
      document.body.dispatchEvent(new KeyboardEvent("keydown", { key: i % 2 ? "j" : "k", bubbles: true }));
  });
  await page.locator("#right .line", { hasText: "@fail(" }).first().waitFor();
  await press(page, "End");
  while (!/call .*@fail\(/.test(String(await page.locator("#right .cursor").textContent()))) await press(page, "k");
  const place = () =>
    page.locator("#right .cursor").evaluate((line) => [line.dataset.line, Math.round(line.getBoundingClientRect().y)]);
  const before = await place();
  await page.waitForFunction((line) => location.hash.endsWith(`line=right:${line}`), before[0]);
  await press(page, "Enter");
  await shows(page, "fail");
  await press(page, "Backspace");
  await shows(page, "push_word");
  assert.deepEqual(await place(), before);
  await page.reload();
  await shows(page, "push_word");
  assert.deepEqual(await place(), before);
  assert.equal(await zoom(), chosen);
});

test("while a function loads, keys are for that one, and a double click is one step", async () => {
  const page = await open("#/function/main");
  await shows(page, "main");
  const steps = await page.evaluate(() => history.length);
  await page.locator("#right a", { hasText: "summarise" }).dblclick();
  await shows(page, "summarise");
  assert.equal(await page.evaluate(() => history.length), steps + 1);
  await page.evaluate(() => {
    document
      .querySelector("#list a[title^=fail]")
      ?.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
    document.body.dispatchEvent(new KeyboardEvent("keydown", { key: "n", bubbles: true }));
  });
  await page.locator("#edit-title", { hasText: "Rename fail" }).waitFor();
});

test("every stage is shown, and the graphs are drawn", async () => {
  const page = await open("#/function/apply?left=stages/collect-cfg&right=disassembly");
  await shows(page, "apply");
  assert.ok((await page.locator("#left .box").count()) > 5);
  assert.ok((await page.locator("#left .arrow.case").count()) > 3);
  await page.locator("#left .box .line").nth(1).click();
  await page.locator("#right .marked").first().waitFor();

  await press(page, "l");
  const stages = await page.locator("#right option").allTextContents();
  let before = await page.locator("#right .body > *").elementHandle();
  for (const stage of stages.slice(1)) {
    await press(page, "]");
    await page.waitForFunction((old) => !old?.isConnected, before);
    before = await page.locator("#right .body > *").elementHandle();
    assert.equal(await page.locator("#right option:checked").textContent(), stage);
    await page
      .locator(/^(ScopeGraph|CFG|Callers)/.test(stage) ? "#right .box .line" : "#right .line")
      .first()
      .waitFor();
  }
});

test("a rename and a prototype from the keyboard reach the model and every open view", async () => {
  const page = await openGcd();
  const other = await open("#/function/apply?right=stages/promote-csvs");
  await press(page, "n");
  await page.keyboard.type("euclid");
  await press(page, "Enter");
  await shows(page, "euclid");
  await page.locator("#edit").waitFor({ state: "hidden" });
  await other.locator("#left a", { hasText: "euclid" }).waitFor();
  await other.locator("#list a", { hasText: "euclid" }).waitFor();

  await press(page, "p");
  await page.keyboard.type("edi");
  await press(page, "Enter");
  await page.locator("#edit-problem", { hasText: "'edi' is not a register" }).waitFor();
  await page.getByLabel("Arguments", { exact: true }).fill("rdi rsi rdx");
  await press(page, "Enter");
  await other.locator("#right", { hasText: "@euclid(i64, i64, i64)" }).waitFor();
  assert.equal(readFileSync(model, "utf8"), `${MINE.replace("gcd", "euclid")}    arguments: [rdi, rsi, rdx]\n`);
});

test("a change made in an editor shows, and is replaced only when the user insists", async () => {
  const page = await openGcd();
  await press(page, "n");
  await page.keyboard.type("ours");
  writeFileSync(model, MINE.replace("gcd", "theirs"));
  await shows(page, "theirs");
  await press(page, "Enter");
  await page.locator("#edit-problem", { hasText: `'name' is now "theirs"` }).waitFor();
  assert.match(readFileSync(model, "utf8"), /theirs/);
  await press(page, "Enter");
  await shows(page, "ours");

  writeFileSync(model, "functions: [");
  await page.locator("#banner", { hasText: "sample.model.yml:1: not valid YAML" }).waitFor();
  await shows(page, "ours");
  writeFileSync(model, MINE);
  await page.locator("#banner").waitFor({ state: "hidden" });
});

test("the pipeline shows what is cached, and what an edit has made stale", async () => {
  const page = await openGcd();
  await press(page, "2");
  await page.locator(".box", { hasText: "enforce-abi" }).click();
  await page.locator("#entry h1", { hasText: "enforce-abi" }).waitFor();
  await page.getByRole("button", { name: "Compute all" }).click();
  await page.locator(".box", { hasText: /enforce-abi.*16 cached/ }).waitFor();

  writeFileSync(model, `${MINE}    arguments: [rdi, rsi, r9]\n`);
  await page.locator(".box", { hasText: /enforce-abi.*2 stale/ }).waitFor();
  await page.locator(".reason", { hasText: "the prototype of gcd changed" }).getByText("apply").click();
  await shows(page, "apply");
  assert.equal(await page.locator("#right select").inputValue(), "stages/enforce-abi");
});
