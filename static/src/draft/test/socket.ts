// The sync core with its socket, which is a real one.

import assert from "node:assert/strict";
import { type TestContext, test } from "node:test";
import { setTimeout as pause, setImmediate as settle } from "node:timers/promises";
import { Browser, dial, newPerson, offline, online, saved, Tab } from "./browser.ts";
import { Chaos, Typist } from "./faults.ts";
import { Random } from "./random.ts";

const seeds = process.env.SPARKLER_TEST_SHORT ? 3 : 6;
const steps = 500;
const forever = Number.POSITIVE_INFINITY;

/** Dials for a person, and hangs up when the test ends. */
function phone(t: TestContext, person: string): () => WebSocket {
  return () => {
    const socket = dial(person);
    t.after(() => socket.close());
    return socket;
  };
}

/** Lets the tabs' short timers and the network run until something holds. */
async function until(holds: () => unknown, ...tabs: Tab[]): Promise<void> {
  const deadline = Date.now() + 60_000;
  while (!holds()) {
    assert.ok(Date.now() < deadline, `it never came true that ${holds}`);
    for (const tab of tabs) tab.tick();
    await pause(1);
  }
}

/** Two tabs on two computers, which have met over their sockets. */
async function pair(t: TestContext) {
  const person = newPerson();
  const sockets: WebSocket[] = [];
  const call = phone(t, person);
  const first = new Tab(new Browser(person), online, () => {
    sockets.push(call());
    return sockets.at(-1) as WebSocket;
  });
  const second = new Tab(new Browser(person), online, call);
  await until(() => first.sync?.peers.length && second.sync?.peers.length);
  return { person, first, second, sockets };
}

test("edits reach another tab with no request from either", async (t) => {
  const { person, first, second } = await pair(t);
  first.network = second.network = offline;
  first.type("a😀");
  await until(() => second.screen["main.py"] === "# start\na😀", first);
  second.edit({ kind: "add", file: "lib.py", content: "b" });
  await until(() => first.screen["lib.py"] === "b" && second.state === "saved", second);
  assert.deepEqual(await saved(person), first.screen);
});

test("a socket that has died in silence is given up, and its edits go by HTTP", async (t) => {
  const { person, first, second, sockets } = await pair(t);
  const dead = sockets[0] as WebSocket;
  let swallowed = false;
  dead.onmessage = null;
  dead.send = () => {
    swallowed = true;
  };
  first.type("awake");
  await until(() => swallowed, first);
  assert.equal(first.state, "saving");
  first.tick(forever);
  await until(() => first.state === "saved");
  assert.equal((await saved(person))["main.py"], "# start\nawake");

  await until(() => first.sync?.peers.length, first);
  second.type("!", "main.py", 0);
  await until(() => first.screen["main.py"] === "!# start\nawake", second);
});

test("a paste too large for the socket, and a refusal, take the way of HTTP", async (t) => {
  const { first, second, sockets } = await pair(t);
  for (const size of [45_000, 10_000]) {
    first.type("x".repeat(size));
    await until(() => first.state !== "saving", first);
  }
  assert.equal(first.state, "refused");
  assert.match(first.detail, /main\.py.* too large/);
  first.type("", "main.py", 1, 55_008);
  await until(() => second.screen["main.py"] === "#" && first.state === "saved", first);
  assert.equal(sockets.length, 1);
});

for (let seed = 1; seed <= seeds; seed++) {
  test(`three clients converge through cut and sleeping sockets, seed ${seed}`, async (t) => {
    const random = new Random(seed);
    const [chaos, typist, person] = [new Chaos(random), new Typist(random), newPerson()];
    const shared = new Browser(person);
    const browsers = [shared, shared, new Browser(person)];
    const call = phone(t, person);
    const open = (browser: Browser) => {
      let socket: WebSocket | undefined;
      const tab = new Tab(browser, chaos.network, () => {
        socket = call();
        return chaos.wire(socket);
      });
      return { tab, hangUp: () => socket?.close() };
    };
    const pages = browsers.map(open);

    for (let step = 0; step < steps; step++) {
      const which = random.below(3);
      const { tab, hangUp } = pages[which] as (typeof pages)[0];
      const roll = random.below(100);
      if (roll < 15) {
        if (tab.sync) typist.edit(tab);
      } else if (roll < 30) {
        tab.tick();
      } else if (roll < 32) {
        tab.tick(forever);
      } else if (roll < 33) {
        void tab.focus();
      } else if (roll < 34) {
        tab.crash();
        hangUp();
        pages[which] = open(browsers[which] as Browser);
      } else if (!(await chaos.move())) {
        await pause(1);
      }
      await settle();
    }

    // Nobody helps but to bring up each tab once: sockets and timers must do the rest.
    chaos.faults = false;
    const tabs = pages.map(({ tab }) => tab);
    const deadline = Date.now() + 60_000;
    const run = async (done: () => boolean) => {
      for (let idle = 0; !done(); await settle()) {
        assert.ok(Date.now() < deadline, "the tabs never came to rest");
        if (await chaos.move()) continue;
        await pause(1);
        for (const tab of tabs) tab.tick(++idle % 301 === 0 ? forever : undefined);
      }
    };
    await run(() => tabs.every((tab) => tab.sync));
    for (const tab of tabs) void tab.focus();
    const view = (tab: Tab) => JSON.stringify(Object.entries(tab.screen).sort());
    await run(
      () =>
        browsers.every((browser) => browser.store.length === 0) &&
        tabs.every((tab) => tab.state === "saved" && view(tab) === view(tabs[0] as Tab)),
    );

    const typed = (files: object) =>
      [...Object.values(files).join("")].filter((c) => c > "\x7f").sort();
    const files = await saved(person);
    assert.ok(typist.alive.size > 10 && chaos.socketMessages > 10, "the run shows too little");
    assert.deepEqual(typed(files), [...typist.alive].sort());
    await run(() =>
      tabs.every((tab) => view(tab) === JSON.stringify(Object.entries(files).sort())),
    );
  });
}
