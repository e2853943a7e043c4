// Saves one draft as it is edited. Knows nothing of the DOM.

import { deliver } from "./deliver.ts";
import type { Edit, Files, Op } from "./edit.ts";
import { Replica } from "./replica.ts";
import { Failure, Server } from "./server.ts";
import { type Leftover, Shelf, type Store } from "./shelf.ts";

export type SaveState = "saved" | "saving" | "offline" | "signed-out" | "refused";

const saveDelayMs = 400;
const firstRetryMs = 1000;
const slowestRetryMs = 5000;

export interface SyncOptions {
  url: string;
  storageKey: string;
  fetch(url: string, init: RequestInit): Promise<Response>;
  store(): Store;
  /** Calls `run` after a delay, and returns a function that cancels the call. */
  later(ms: number, run: () => void): () => void;
  onState(state: SaveState, detail?: string): void;
  /** An op from elsewhere has just reached `files`. */
  onRemote(op: Op): void;
}

export class Sync {
  // Unlike randomUUID, getRandomValues exists on pages served over plain HTTP.
  readonly #client = [...crypto.getRandomValues(new Uint32Array(3))]
    .map((n) => n.toString(36))
    .join("-");
  readonly #options: SyncOptions;
  readonly #server: Server;
  readonly #shelf: Shelf;
  #replica = new Replica({ draft: "", version: 0, files: [] });
  #seq = 0;
  #shelved = true;
  #failure: Failure | undefined;
  #failures = 0;
  #reported = "";
  #running: Promise<void> | undefined;
  #wanted = false;
  #sweep = false;
  #cancelTimer: (() => void) | undefined;

  private constructor(options: SyncOptions) {
    this.#options = options;
    this.#server = new Server(options.url, options.fetch);
    this.#shelf = new Shelf(options.store, options.storageKey, this.#client);
  }

  /** Resolves once there is text to show, from the server or else from this browser. */
  static async open(options: SyncOptions): Promise<Sync> {
    const sync = new Sync(options);
    while (!(await sync.#load())) {
      sync.#report();
      await new Promise<void>((resolve) => options.later(sync.#retryDelay(), resolve));
    }
    sync.#replica.onRemote = options.onRemote;
    sync.#plan();
    sync.#report();
    return sync;
  }

  get files(): Files {
    return this.#replica.screen;
  }

  /** Whether closing the page now would lose edits. */
  get atRisk(): boolean {
    return !this.#shelved;
  }

  /** Records an edit made on screen. It is in storage by the time this returns. */
  edit(op: Op): void {
    this.#replica.push(this.#stamp(op));
    this.shelve();
    this.#schedule(saveDelayMs);
    this.#report();
  }

  shelve(): void {
    this.#shelved = this.#shelf.put(this.#server.url, this.#replica);
  }

  /** Tries now to save all edits so far. Resolves either way: the state tells how it went. */
  flush(): Promise<void> {
    this.#wanted = true;
    this.#running ??= this.#run();
    return this.#running;
  }

  /** Like `flush`, but also brings in what other tabs have not sent. */
  catchUp(): Promise<void> {
    this.#sweep = true;
    return this.flush();
  }

  async #load(): Promise<boolean> {
    let unsent: Leftover | undefined;
    try {
      this.#replica = new Replica(await this.#server.load());
      if (this.#shelf.leftovers().length > 0) {
        [unsent] = await this.#deliverLeftovers();
        if (unsent) this.#adopt(unsent);
        await this.#deliverOwn();
      }
      this.#note(undefined);
    } catch (error) {
      this.#note(error);
      this.#sweep = true;
      const { draft } = this.#replica;
      const ours = (left: Leftover) =>
        draft ? left.replica.draft === draft : left.url === this.#server.url;
      const latest = unsent ? undefined : this.#shelf.leftovers().find(ours);
      if (latest) this.#adopt(latest);
    }
    return this.#replica.draft !== "";
  }

  /** The edits keep their identities, so it does no harm if their tab is still sending them too. */
  #adopt(leftover: Leftover): void {
    this.#replica = leftover.replica;
    this.shelve();
    if (this.#shelved) leftover.discard();
  }

  async #run(): Promise<void> {
    try {
      while (this.#wanted) {
        this.#wanted = false;
        await this.#attempt();
        this.#report();
      }
    } finally {
      this.#running = undefined;
      this.#plan();
    }
  }

  async #attempt(): Promise<void> {
    this.#cancelTimer?.();
    this.#cancelTimer = undefined;
    const sweep = this.#sweep;
    this.#sweep = false;
    try {
      if (sweep) await this.#deliverLeftovers();
      await this.#deliverOwn();
      this.#note(undefined);
    } catch (error) {
      this.#note(error);
      this.#sweep ||= sweep && this.#failure?.reason !== "refused";
    }
  }

  async #deliverOwn(): Promise<void> {
    const own = { onProgress: () => this.shelve() };
    try {
      await deliver(this.#server, this.#replica, own);
    } catch (error) {
      if (!(error instanceof Failure) || error.reason !== "diverged") throw error;
      const snapshot = await this.#server.load();
      if (snapshot.draft !== this.#replica.draft) throw error;
      this.#replica.restart(snapshot, (op) => this.#stamp(op));
      this.shelve();
      await deliver(this.#server, this.#replica, own);
    }
  }

  /** Sends other page loads' edits to this draft, and returns those that the server will not take. */
  async #deliverLeftovers(): Promise<Leftover[]> {
    const stuck: Leftover[] = [];
    for (const leftover of this.#shelf.leftovers()) {
      if (leftover.replica.draft !== this.#replica.draft) continue;
      try {
        await deliver(this.#server, leftover.replica);
        leftover.discard();
      } catch (error) {
        if (!(error instanceof Failure) || isPassing(error)) throw error;
        stuck.push(leftover);
      }
    }
    return stuck;
  }

  #stamp(op: Op): Edit {
    return { ...op, client: this.#client, seq: ++this.#seq, at: Date.now() };
  }

  #note(error: unknown): void {
    this.#failures = error ? this.#failures + 1 : 0;
    if (error === undefined || error instanceof Failure) this.#failure = error;
    else this.#failure = new Failure("offline", `Saving failed: ${error}`);
  }

  #plan(): void {
    if (this.#failure) {
      // Sending the same edits again cannot mend a refusal; the next edit or focus tries anew.
      if (this.#failure.reason !== "refused") this.#schedule(this.#retryDelay());
    } else if (this.#replica.pending.length > 0) {
      this.#schedule(saveDelayMs);
    }
  }

  #retryDelay(): number {
    const delay = Math.min(firstRetryMs * 2 ** (this.#failures - 1), slowestRetryMs);
    // The spread keeps a class from coming back to a restarted server all at once.
    return delay * (0.5 + Math.random() / 2);
  }

  #schedule(ms: number): void {
    this.#cancelTimer ??= this.#options.later(ms, () => {
      this.#cancelTimer = undefined;
      void this.flush();
    });
  }

  #report(): void {
    const reason = this.#failure?.reason;
    const progress = this.#replica.pending.length > 0 ? "saving" : "saved";
    const state = reason === "diverged" ? "offline" : (reason ?? progress);
    const risk = this.atRisk
      ? "This browser cannot keep your unsaved changes, so leave this tab open."
      : "";
    const detail = [this.#failure?.message, risk].filter(Boolean).join(" ");
    if (this.#reported === state + detail) return;
    this.#reported = state + detail;
    this.#options.onState(state, detail || undefined);
  }
}

function isPassing({ reason }: Failure): boolean {
  return reason === "offline" || reason === "signed-out";
}
