import assert from "node:assert/strict";
import { test } from "node:test";
import {
  Browser,
  losingAnswers,
  type Network,
  newPerson,
  offline,
  online,
  saved,
  server,
  Tab,
} from "./browser.ts";

const starter = "# start\n";
const tooLong = "x".repeat(60 << 10);

function scenario(
  name: string,
  run: (tab: Tab, browser: Browser, person: string) => Promise<void>,
) {
  test(name, { timeout: 120_000 }, async () => {
    const person = newPerson();
    const browser = new Browser(person);
    await run(await browser.open(), browser, person);
  });
}

async function assertSaved(person: string, typed: string) {
  assert.equal((await saved(person))["main.py"], starter + typed);
}

scenario("typing is stored at once and saved by itself", async (tab, browser, person) => {
  assert.equal(tab.state, "saved");
  tab.type("😀\n\ud83d");
  assert.deepEqual([tab.state, browser.store.length], ["saving", 1]);
  await tab.reaches("saved");
  await assertSaved(person, "😀\n\ud83d");
  assert.equal(browser.store.length, 0);
});

scenario("an edit whose acknowledgement is lost applies once", async (tab, _, person) => {
  tab.network = losingAnswers;
  tab.type("a");
  assert.equal(await tab.flush(), "offline");
  tab.type("b");
  tab.network = online;
  await tab.reaches("saved");
  await assertSaved(person, "ab");
});

scenario("a crashed tab's edits merge with another computer's", async (tab, browser, person) => {
  tab.type("here");
  tab.crash();
  const elsewhere = await new Browser(person).open();
  elsewhere.type("there", "main.py", 0);
  await elsewhere.flush();
  const reopened = await browser.open();
  assert.equal(reopened.screen["main.py"], `there${starter}here`);
  assert.deepEqual(await saved(person), reopened.screen);
  assert.equal(browser.store.length, 0);
});

scenario(
  "a page that opens offline shows the unsent text and goes on",
  async (tab, browser, person) => {
    tab.type("a");
    tab.crash();
    const reopened = await browser.open(offline);
    assert.deepEqual([reopened.state, reopened.screen["main.py"]], ["offline", `${starter}a`]);
    reopened.type("b");
    reopened.network = online;
    await reopened.reaches("saved");
    await assertSaved(person, "ab");
  },
);

scenario("with nothing to show, opening waits for the server", async (_, browser) => {
  const tab = new Tab(browser, offline);
  await tab.reaches("offline");
  assert.equal(tab.sync, undefined);
  tab.network = online;
  await tab.reaches("saved");
  await tab.opened;
  assert.equal(tab.screen["main.py"], starter);
});

scenario(
  "adopting the edits of a tab that is still open duplicates nothing",
  async (tab, browser, person) => {
    tab.type("a");
    const second = await browser.open(offline);
    tab.type("b");
    second.type("c");
    second.network = online;
    await Promise.all([tab.flush(), second.flush()]);
    await Promise.all([tab.focus(), second.focus()]);
    assert.match((await saved(person))["main.py"] ?? "", /^# start\na(bc|cb)$/);
    assert.deepEqual([tab.screen, second.screen], [await saved(person), await saved(person)]);
  },
);

scenario("saving resumes by itself after signing in again", async (tab, browser, person) => {
  browser.person = undefined;
  tab.type("a");
  await tab.reaches("signed-out");
  tab.type("b");
  browser.person = person;
  await tab.reaches("saved");
  await assertSaved(person, "ab");
});

scenario("unsent edits never reach the next person's draft", async (tab, browser, person) => {
  tab.type("mine");
  const other = newPerson();
  browser.person = other;
  assert.equal(await tab.flush(), "signed-out");
  const theirs = await browser.open();
  assert.equal(await tab.flush(), "signed-out");
  assert.equal(await theirs.focus(), "saved");
  assert.equal(theirs.screen["main.py"], starter);
  await assertSaved(other, "");
  tab.crash();
  browser.person = person;
  await browser.open();
  await assertSaved(person, "mine");
});

scenario("each file keeps its text while saves are delayed", async (tab, browser, person) => {
  const stale = await browser.open();
  let release = () => {};
  const held = new Promise<void>((resolve) => {
    release = resolve;
  });
  tab.network = (send) => held.then(send);
  tab.type("one");
  const flushed = tab.flush();
  tab.edit({ kind: "add", file: "lib.py", content: "" });
  tab.type("two", "lib.py");
  tab.type("three");
  release();
  await flushed;
  await tab.reaches("saved");
  stale.type("zero", "main.py", 0);
  await stale.flush();
  const want = { "main.py": `zero${starter}onethree`, "lib.py": "two" };
  assert.deepEqual([await saved(person), stale.screen], [want, want]);
});

scenario(
  "typing in a file that another tab removed brings it back",
  async (tab, browser, person) => {
    tab.edit({ kind: "add", file: "lib.py", content: "a" });
    await tab.flush();
    const second = await browser.open();
    tab.edit({ kind: "remove", file: "lib.py" });
    await tab.flush();
    second.type("b", "lib.py");
    await second.flush();
    await tab.focus();
    assert.deepEqual([(await saved(person))["lib.py"], tab.screen["lib.py"]], ["ab", "ab"]);
  },
);

scenario(
  "too long a file stays on screen and is saved once trimmed",
  async (tab, browser, person) => {
    tab.type("before");
    tab.type(tooLong);
    assert.equal(await tab.flush(), "refused");
    assert.match(tab.detail, /main\.py.* too large.*50 KB/);
    assert.equal(tab.tick(), false, "a refusal is not retried");
    await assertSaved(person, "before");

    const second = await browser.open();
    assert.deepEqual([second.state, second.screen], ["refused", tab.screen]);
    tab.type("after");
    const length = second.screen["main.py"]?.length ?? 0;
    second.type("", "main.py", length - tooLong.length + 2, length);
    await second.reaches("saved");
    assert.equal(await tab.focus(), "saved");
    await assertSaved(person, "beforexxafter");
  },
);

scenario("a paste too large for any request can still be trimmed", async (tab, browser, person) => {
  tab.type("y".repeat(5 << 20));
  assert.equal(await tab.flush(), "refused");
  const second = await browser.open();
  second.type("", "main.py", starter.length + 3, starter.length + (5 << 20));
  assert.equal(await second.flush(), "saved");
  assert.equal(await tab.focus(), "saved");
  await assertSaved(person, "yyy");
  assert.deepEqual(tab.screen, second.screen);
});

scenario(
  "more edits than a request holds are saved, also past the size limit",
  async (tab, browser, person) => {
    browser.blocked = true; // Storing each would only slow the test.
    for (let i = 0; i < 2100; i++) tab.type("a");
    tab.type(tooLong);
    for (let i = 0; i < 2100; i++) tab.type("b");
    tab.type("", "main.py", starter.length + 2100, starter.length + 2100 + tooLong.length);
    assert.equal(await tab.flush(), "saved");
    await assertSaved(person, "a".repeat(2100) + "b".repeat(2100));
  },
);

scenario(
  "a bad file name holds saving up only until the file is removed",
  async (tab, _, person) => {
    tab.edit({ kind: "add", file: "../up.py", content: "" });
    tab.type("a");
    assert.equal(await tab.flush(), "refused");
    assert.match(tab.detail, /\.\.\/up\.py/);
    tab.edit({ kind: "remove", file: "../up.py" });
    await tab.reaches("saved");
    assert.deepEqual(await saved(person), { "main.py": `${starter}a` });
  },
);

for (const fault of ["full", "blocked"]) {
  scenario(
    `with ${fault} storage, unsent edits are at risk until saved`,
    async (_, browser, person) => {
      browser.store.full = fault === "full";
      browser.blocked = fault === "blocked";
      const tab = await browser.open();
      assert.equal(tab.sync?.atRisk, false);
      tab.type("a");
      assert.equal(tab.sync?.atRisk, true);
      assert.match(tab.detail, /leave this tab open/);
      await tab.reaches("saved");
      assert.deepEqual([tab.sync?.atRisk, tab.detail], [false, ""]);
      await assertSaved(person, "a");
    },
  );
}

scenario("a full disk is named, and the edit is saved once there is room", async (tab, browser) => {
  const body = JSON.stringify({ error: "The server's disk is full.", code: "unavailable" });
  tab.network = async () => new Response(body, { status: 503 });
  tab.type("a");
  assert.deepEqual([await tab.flush(), browser.store.length], ["unavailable", 1]);
  tab.network = online;
  assert.equal(await tab.flush(), "saved");
});

scenario("a captive portal's page is no acknowledgement", async (tab, browser) => {
  const portal: Network = async () => new Response("<h1>Welcome</h1>");
  tab.network = portal;
  tab.type("a");
  assert.deepEqual([await tab.flush(), browser.store.length], ["offline", 1]);
});

scenario("an unreadable record is left alone", async (_, browser) => {
  browser.store.setItem("sparkler.draft/exercise/torn", '{"pending":[');
  assert.equal((await browser.open()).state, "saved");
  assert.equal(browser.store.length, 1);
});

scenario(
  "text from a version that the server no longer has is saved",
  async (tab, browser, person) => {
    tab.type("a");
    tab.crash();
    // As if the server had been restored from a backup older than this record.
    for (const [key, value] of browser.store.items) {
      const files = [{ name: "main.py", content: "# later\n" }];
      browser.store.setItem(key, JSON.stringify({ ...JSON.parse(value), version: 99, files }));
    }
    assert.equal((await browser.open()).state, "saved");
    assert.deepEqual(await saved(person), { "main.py": "# later\na" });
  },
);

scenario("edits on a pruned version merge in place, each once", async (tab, browser, person) => {
  tab.network = losingAnswers;
  tab.type("sent");
  await tab.flush();
  tab.network = offline;
  tab.type("[", "main.py", 2);
  tab.crash();
  const elsewhere = await new Browser(person).open();
  elsewhere.type("top\n", "main.py", 0);
  elsewhere.type("\nend");
  await elsewhere.flush();
  await fetch(new URL("/prune", server.url));
  elsewhere.type("!");
  await elsewhere.flush();
  const reopened = await browser.open();
  assert.equal(reopened.screen["main.py"], "top\n# [start\nsent\nend!");
  assert.deepEqual(await saved(person), reopened.screen);
});
