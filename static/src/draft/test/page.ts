// The part that needs a real browser: editors, localStorage and the page's events.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { build } from "esbuild";
import { chromium, type Page, type Route } from "playwright-core";
import { newPerson, request, saved, server } from "./browser.ts";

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
        url: location.search ? "/api/exercises/typing/draft" + location.search : "/draft",
        storageKey: "exercise",
        onState: (state) => { document.body.className = state; },
        onFiles() {},
        onPeers: (peers) => { document.title = peers.map((peer) => peer.name).join(); },
        follow: (name) => { document.body.dataset.following = name; },
      });
      draft.attach("main.py", document.body, minimalSetup);
      window.draft = draft;`,
  },
});
const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM ?? "/usr/bin/chromium",
  args: [
    `--host-resolver-rules=MAP live.test ${new URL(server.url).host}, MAP * ~NOTFOUND`,
    "--no-proxy-server",
  ],
});
after(() => browser.close());

function servePage(route: Route): Promise<void> {
  return route.request().url().endsWith("/page.js")
    ? route.fulfill({ contentType: "text/javascript", body: outputFiles[0]?.text })
    : route.fulfill({
        contentType: "text/html",
        body: '<script type="module" src="/page.js"></script>',
      });
}

/** A profile whose every request is answered here, for a site that is not a secure context and has no sockets. */
async function profile() {
  const person = newPerson();
  const network = { online: true };
  const context = await browser.newContext();
  await context.route("**/*", async (route) => {
    const sent = route.request();
    const { pathname } = new URL(sent.url());
    if (pathname !== "/draft") return servePage(route);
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

test("a student and an assistant edit together", async (t) => {
  const open = async ({ session }: { session: string }) => {
    const context = await browser.newContext();
    t.after(() => context.close());
    await context.addCookies([
      { name: "sparkler_session", value: session, url: "http://live.test" },
    ]);
    await context.route("**/page.js", servePage);
    const page = await context.newPage();
    await page.goto(`http://live.test/page?student=${server.student.id}`);
    await page.waitForSelector(".cm-content");
    return page;
  };
  const [student, assistant] = [await open(server.student), await open(server.assistant)];
  const holds = (page: Page, text: string) =>
    page
      .waitForFunction(`draft.files()[0].content === ${JSON.stringify(text)}`)
      .catch(async () => assert.equal(await page.evaluate("draft.files()[0].content"), text));
  const meets = (page: Page, name: string) => page.waitForFunction(`document.title === "${name}"`);
  await meets(student, server.assistant.name);
  await meets(assistant, server.student.name);

  await t.test(
    "the assistant follows the student's cursor, and has none until they join in",
    async () => {
      await student.click(".cm-content");
      await student.keyboard.press("Control+End");
      await assistant.waitForSelector('body[data-following="main.py"]');
      await assistant.locator(".cm-peer", { hasText: server.student.name }).waitFor();
      assert.equal(await student.locator(".cm-peer").count(), 0);
    },
  );

  const [first, last] = ["🙂 look 😀 here\n", "print('🎉 é 🎉')"];
  const whole = `${first}# start\n${last}`;
  await t.test("typing emoji at once ends with the same file", async () => {
    await assistant.click(".cm-content");
    await assistant.keyboard.press("Control+Home");
    await Promise.all([assistant.keyboard.type(first), student.keyboard.type(last)]);
    for (const page of [student, assistant]) await holds(page, whole);
  });

  await t.test("a selection shows on the other screen", async () => {
    await assistant.keyboard.press("Shift+End");
    await student.locator(".cm-peer-selection", { hasText: /^# start$/ }).waitFor();
    await student.locator(".cm-peer", { hasText: server.assistant.name }).waitFor();
  });

  await t.test("a read-only editor takes no keys, and still follows", async () => {
    await student.evaluate("draft.readOnly = true");
    await student.keyboard.type("lost");
    await student.keyboard.press("Backspace");
    await assistant.keyboard.type("!");
    await holds(student, `${first}!\n${last}`);
    await student.evaluate("draft.readOnly = false");
    await student.keyboard.type("?");
    await holds(assistant, `${first}!\n${last}?`);
  });

  await t.test("whoever leaves takes their cursor along", async () => {
    await assistant.evaluate("draft.close()");
    await meets(student, "");
    await student.locator(".cm-peer").waitFor({ state: "detached" });
  });
});
