// The part that needs a real browser: editors, localStorage and the page's events.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { build } from "esbuild";
import { chromium, type Page } from "playwright-core";
import { newPerson, request, saved } from "./browser.ts";

const { outputFiles } = await build({
  bundle: true,
  write: false,
  format: "esm",
  stdin: {
    resolveDir: "src/draft",
    contents: `
      import { minimalSetup } from "codemirror";
      import { openDraft } from "./index.ts";
      const draft = await openDraft({
        url: "/draft",
        storageKey: "exercise",
        onState: (state) => { document.body.className = state; },
        onFiles() {},
      });
      draft.attach("main.py", document.body, minimalSetup);`,
  },
});
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: ["--host-resolver-rules=MAP * ~NOTFOUND", "--no-proxy-server"],
});
after(() => browser.close());

/** A profile whose every request is answered here, for a site that is not a secure context. */
async function profile() {
  const person = newPerson();
  const network = { online: true };
  const context = await browser.newContext();
  await context.route("**/*", async (route) => {
    const sent = route.request();
    const { pathname } = new URL(sent.url());
    if (pathname === "/page.js") {
      return route.fulfill({ contentType: "text/javascript", body: outputFiles[0]?.text });
    }
    if (pathname !== "/draft") {
      return route.fulfill({
        contentType: "text/html",
        body: '<script type="module" src="/page.js"></script>',
      });
    }
    if (!network.online) return route.abort();
    const answer = await request(person, { method: sent.method(), body: sent.postData() });
    return route.fulfill({
      status: answer.status,
      contentType: "application/json",
      body: await answer.text(),
    });
  });
  const open = async () => {
    const page = await context.newPage();
    await page.goto("http://school.test/");
    await page.click(".cm-content");
    await page.keyboard.press("Control+End");
    return page;
  };
  return { person, network, open };
}

const reaches = (page: Page, state: string) => page.waitForSelector(`body.${state}`);
const shows = (page: Page, text: string) => page.getByText(text, { exact: true }).waitFor();
const signal = (page: Page, event: string) => page.evaluate(`dispatchEvent(new Event("${event}"))`);

test("text typed offline outlives its tab, over plain HTTP", async () => {
  const { person, network, open } = await profile();
  const first = await open();
  assert.equal(await first.evaluate("isSecureContext"), false);
  network.online = false;
  await first.keyboard.type("a😀b");
  await reaches(first, "offline");
  await first.close();
  const second = await open();
  await second.keyboard.type("c");
  network.online = true;
  await reaches(second, "saved");
  assert.equal((await saved(person))["main.py"], "# start\na😀bc");
});

test("a tab catches up on focus, and undo spares the other tab's text", async () => {
  const { person, open } = await profile();
  const [first, second] = [await open(), await open()];
  await first.keyboard.insertText("mine");
  await reaches(first, "saved");
  await second.keyboard.press("Control+Home");
  await second.keyboard.insertText("theirs ");
  await reaches(second, "saved");
  await signal(first, "focus");
  await shows(first, "theirs # start");
  await first.keyboard.press("Control+z");
  await reaches(first, "saved");
  assert.equal((await saved(person))["main.py"], "theirs # start\n");
});

test("leaving is questioned when storage is full and edits are unsent", async () => {
  const { network, open } = await profile();
  const page = await open();
  network.online = false;
  await page.evaluate(`
    for (let size = 1 << 23; size > 0; size >>= 1) {
      try { localStorage.setItem(size, "x".repeat(size)); } catch {}
    }`);
  await page.keyboard.type("a");
  const question = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  assert.equal((await question).type(), "beforeunload");
  await (await question).accept();
});
