import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { Browser, newPerson, online, saved, Tab } from "./browser.ts";
import { Chaos, Typist } from "./faults.ts";
import { Random } from "./random.ts";

const seeds = process.env.SPARKLER_TEST_SHORT ? 5 : 10;
const steps = 400;

for (let seed = 1; seed <= seeds; seed++) {
  test(`two clients converge with every character exactly once, seed ${seed}`, async () => {
    const random = new Random(seed);
    const [chaos, typist, person] = [new Chaos(random), new Typist(random), newPerson()];
    // Two tabs of one browser share storage; now and then they are on two computers.
    const first = new Browser(person);
    const browsers = [first, seed % 5 === 0 ? new Browser(person) : first];
    const tabs = browsers.map((browser) => new Tab(browser, chaos.network));

    for (let step = 0; step < steps; step++) {
      const which = random.below(2);
      const tab = tabs[which] as Tab;
      const roll = random.below(100);
      if (roll < 30) {
        if (tab.sync) typist.edit(tab);
      } else if (roll < 45) {
        tab.tick();
      } else if (roll < 48) {
        void tab.focus();
      } else if (roll < 51) {
        tab.crash();
        tabs[which] = new Tab(browsers[which] as Browser, chaos.network);
      } else {
        await chaos.move();
      }
      await settle();
    }

    chaos.faults = false;
    while ((await chaos.move()) || tabs.some((tab) => tab.tick())) await settle();
    for (const tab of [...tabs, ...tabs]) {
      tab.network = online;
      assert.equal(await tab.focus(), "saved", tab.detail);
    }

    const files = await saved(person);
    for (const tab of tabs) assert.deepEqual(tab.screen, files);
    for (const browser of browsers) assert.equal(browser.store.length, 0);
    const typed = [...Object.values(files).join("")].filter((char) => char > "\x7f");
    assert.ok(typist.alive.size > 10, "the run typed too little to show anything");
    assert.deepEqual(typed.sort(), [...typist.alive].sort());
  });
}
