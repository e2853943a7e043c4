import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate as settle } from "node:timers/promises";
import { Browser, type Network, newPerson, online, saved, Tab } from "./browser.ts";
import { Random } from "./random.ts";

const seeds = 25;
const steps = 400;

/** A network that does nothing until told, so that the seed alone decides what happens when. */
class Chaos {
  readonly #moves: (() => Promise<void>)[] = [];
  faults = true;

  constructor(private readonly random: Random) {}

  readonly network: Network = (send) =>
    new Promise((resolve, reject) => {
      const fail = () => reject(new TypeError("Failed to fetch"));
      this.#moves.push(async () => {
        const fate = this.faults ? this.random.below(10) : -1;
        if (fate === 0) return fail();
        if (fate === 1) {
          // The client gives up, and the request arrives some time after.
          this.#moves.push(async () => void (await (await send()).text()));
          return fail();
        }
        const answer = await send();
        const { status } = answer;
        const body = await answer.json();
        const read = { status, json: async () => body } as Response;
        this.#moves.push(async () => (fate === 2 ? fail() : resolve(read)));
      });
    });

  /** Moves one request or answer along, and reports whether there was any. */
  async move(): Promise<boolean> {
    if (this.#moves.length === 0) return false;
    await this.#moves.splice(this.random.below(this.#moves.length), 1)[0]?.();
    return true;
  }
}

/** Types characters that are all different, so that each can be followed to the end. */
class Typist {
  readonly alive = new Set<string>();
  #count = 0;

  constructor(private readonly random: Random) {}

  edit(tab: Tab): void {
    const file = this.random.pick(["main.py", "main.py", "lib.py"]);
    const content = tab.screen[file];
    if (content === undefined) {
      tab.edit({ kind: "add", file, content: this.#fresh() });
      return;
    }
    const chars = [...content];
    const at = this.random.below(chars.length + 1);
    const gone = chars.slice(at, at + this.random.pick([0, 0, 0, 1, 2]));
    const insert = gone.length > 0 && this.random.below(2) ? "" : this.#fresh();
    const from = chars.slice(0, at).join("").length;
    for (const char of gone) this.alive.delete(char);
    tab.type(insert, file, from, from + gone.join("").length);
  }

  #fresh(): string {
    const char = String.fromCodePoint(this.random.pick([0x4e00, 0x1f300]) + this.#count++);
    this.alive.add(char);
    return char;
  }
}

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
