// A bad network and a careless typist, for the suites that lose things at random.

import type { Wire } from "../link.ts";
import type { Network, Tab } from "./browser.ts";
import type { Random } from "./random.ts";

/** A network that does nothing until told, so that the seed alone decides what happens when. */
export class Chaos {
  readonly #moves: (() => Promise<void>)[] = [];
  faults = true;
  socketMessages = 0;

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

  /** Wraps a real socket, whose messages then move in order, each way, only when told. */
  wire(real: WebSocket): Wire {
    let dead = false;
    const carry = (queue: (() => void)[], deliver: () => void) => {
      queue.push(deliver);
      this.#moves.push(async () => {
        const fate = this.faults ? this.random.below(40) : -1;
        // A cut is noticed. After a sleep nothing is, and nothing more arrives.
        if (fate === 0 && !dead) wire.onclose?.({} as CloseEvent);
        if (fate === 1) dead = true;
        if (!dead) queue.shift()?.();
      });
    };
    const [up, down]: (() => void)[][] = [[], []];
    const wire: Wire = {
      onopen: null,
      onmessage: null,
      onclose: null,
      send: (text) => carry(up, () => real.readyState === real.OPEN && real.send(text)),
      // What was sent before may still arrive.
      close: () => void this.#moves.push(async () => real.close()),
    };
    real.onopen = (event) => carry(down, () => wire.onopen?.(event));
    real.onclose = (event) => carry(down, () => wire.onclose?.(event));
    real.onmessage = (event) => {
      this.socketMessages++;
      carry(down, () => wire.onmessage?.(event));
    };
    return wire;
  }

  /** Moves one request or answer along, and reports whether there was any. */
  async move(): Promise<boolean> {
    if (this.#moves.length === 0) return false;
    await this.#moves.splice(this.random.below(this.#moves.length), 1)[0]?.();
    return true;
  }
}

/** Types characters that are all different, so that each can be followed to the end. */
export class Typist {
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
