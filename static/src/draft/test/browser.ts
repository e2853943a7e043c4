// What surrounds the sync core in a browser, under a test's control. The server is a real one,
// started by the Go tests of web/drafts, which run the suites in this folder.

import { ChangeSet } from "@codemirror/state";
import { apply, type Files, listOf } from "../edit.ts";
import { patienceMs, type Wire } from "../link.ts";
import type { Snapshot } from "../replica.ts";
import type { Store } from "../shelf.ts";
import { type SaveState, Sync } from "../sync.ts";

if (!process.env.GIVEN) throw new Error("Run this with: go test ./web/drafts");
type Member = { id: number; name: string; session: string };
export const server: { url: string; keys: string[]; student: Member; assistant: Member } =
  JSON.parse(process.env.GIVEN);

/** Returns the key of somebody whom no other test uses. */
export function newPerson(): string {
  const key = server.keys.pop();
  if (!key) throw new Error("The Go test must make more people.");
  return key;
}

export function request(person: string | undefined, init: RequestInit = {}): Promise<Response> {
  const headers: Record<string, string> = person ? { Authorization: `Bearer ${person}` } : {};
  return fetch(server.url, { method: init.method, body: init.body, headers });
}

/** Opens a person's real socket. Node, unlike a browser, lets it carry a key. */
export function dial(person: string | undefined): WebSocket {
  const url = server.url.replace("http", "ws").replace("/api/", "/ws/");
  return new WebSocket(url, { headers: { Authorization: `Bearer ${person}` } } as never);
}

/** What the server has for a person, by file name. */
export async function saved(person: string): Promise<Record<string, string>> {
  const snapshot: Snapshot = await (await request(person)).json();
  return Object.fromEntries(snapshot.files.map((file) => [file.name, file.content]));
}

export class MemoryStore implements Store {
  readonly items = new Map<string, string>();
  full = false;

  get length() {
    return this.items.size;
  }
  key(index: number) {
    return [...this.items.keys()][index] ?? null;
  }
  getItem(key: string) {
    return this.items.get(key) ?? null;
  }
  setItem(key: string, value: string) {
    if (this.full) throw new DOMException("The quota is used up.", "QuotaExceededError");
    this.items.set(key, value);
  }
  removeItem(key: string) {
    this.items.delete(key);
  }
}

/** Carries one request, by calling `send` or not, and gives the answer or throws. */
export type Network = (send: () => Promise<Response>, init: RequestInit) => Promise<Response>;

export const online: Network = (send) => send();
export const offline: Network = () => Promise.reject(new TypeError("Failed to fetch"));
export const losingAnswers: Network = (send, init) => send().then(() => offline(send, init));

/** One profile: its tabs share a sign-in and a storage. */
export class Browser {
  readonly store = new MemoryStore();
  blocked = false;

  constructor(public person: string | undefined) {}

  async open(network = online): Promise<Tab> {
    const tab = new Tab(this, network);
    await tab.opened;
    return tab;
  }
}

export class Tab {
  readonly opened: Promise<void>;
  sync: Sync | undefined;
  state: SaveState | undefined;
  detail = "";
  /** Follows the draft op by op, as editors do. */
  #views: Files = new Map();
  readonly #timers = new Map<() => void, number>();
  #crashed = false;

  constructor(
    browser: Browser,
    public network: Network,
    /** Without it, the tab has no socket. */
    dial?: () => Wire,
  ) {
    const store = () => {
      if (browser.blocked || this.#crashed) throw new DOMException("Denied.", "SecurityError");
      return browser.store;
    };
    this.opened = Sync.open({
      url: server.url,
      // The same for everybody, so that only the protocol keeps people's edits apart.
      storageKey: "exercise",
      store,
      fetch: (_, init) =>
        this.#crashed
          ? new Promise(() => {})
          : this.network(() => request(browser.person, init), init),
      dial,
      later: (ms, run) => {
        this.#timers.set(run, ms);
        return () => this.#timers.delete(run);
      },
      onState: (state, detail = "") => Object.assign(this, { state, detail }),
      onRemote: (op) => {
        this.#views = apply(this.#views, op);
      },
    }).then((sync) => {
      this.sync = sync;
      this.#views = sync.files;
    });
  }

  get screen(): Record<string, string> {
    return Object.fromEntries(listOf(this.#views).map((file) => [file.name, file.content]));
  }

  /** Replaces a range of a file, which is its end unless given. */
  type(insert: string, file = "main.py", from?: number, to = from): void {
    const length = this.#views.get(file)?.length ?? 0;
    this.edit({
      kind: "change",
      file,
      changes: ChangeSet.of({ from: from ?? length, to, insert }, length),
    });
  }

  edit(op: Parameters<Sync["edit"]>[0]): void {
    this.#views = apply(this.#views, op);
    this.sync?.edit(op);
  }

  /** Ends the tab with no chance to send or store anything more. */
  crash(): void {
    this.#crashed = true;
  }

  /** Fires the timers shorter than `ms`, and reports whether there were any. */
  tick(ms = patienceMs): boolean {
    const due = [...this.#timers].filter(([, delay]) => delay < ms);
    for (const [run] of due) if (this.#timers.delete(run)) run();
    return due.length > 0;
  }

  /** Lets time pass, with no help from the student, until the tab reports a state. */
  async reaches(state: SaveState): Promise<void> {
    do {
      this.tick();
      await new Promise((resolve) => setTimeout(resolve, 2));
    } while (this.state !== state);
  }

  async flush(): Promise<SaveState | undefined> {
    await this.sync?.flush();
    return this.state;
  }

  async focus(): Promise<SaveState | undefined> {
    await this.sync?.catchUp();
    return this.state;
  }
}
