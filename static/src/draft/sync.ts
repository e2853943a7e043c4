// Saves one draft as it is edited. Knows nothing of the DOM.

import { deliver, receiveAll } from "./deliver.ts";
import { type Edit, type Files, type Op, parseEdit } from "./edit.ts";
import { Link, type News, type Wire } from "./link.ts";
import { type Cursor, movePeers, type Peer } from "./peers.ts";
import { Replica } from "./replica.ts";
import { type Answer, Failure, Server } from "./server.ts";
import { type Leftover, Shelf, type Store } from "./shelf.ts";

/** "disconnected" is offline with nothing unsent. "unavailable" is a server that answers but cannot save. */
export type SaveState =
  "saved" | "saving" | "disconnected" | "offline" | "unavailable" | "signed-out" | "refused";

const saveDelayMs = 400;
/** On the socket an edit goes at once, unless a batch went less than this long ago. */
const socketGapMs = 50;
const firstRetryMs = 1000;
const slowestRetryMs = 5000;

export interface SyncOptions {
  url: string;
  storageKey: string;
  fetch(url: string, init: RequestInit): Promise<Response>;
  /** Opens the draft's socket. Without it, all goes over HTTP. */
  dial?(): Wire;
  /** The selection on screen. */
  cursor?(): Cursor | undefined;
  store(): Store;
  /** Calls `run` after a delay, and returns a function that cancels the call. */
  later(ms: number, run: () => void): () => void;
  onState(state: SaveState, detail?: string): void;
  /** An op from elsewhere has just reached `files`. */
  onRemote(op: Op): void;
  /** Somebody came, left or moved their cursor. Edits move cursors without a call. */
  onPeers?(peers: readonly Peer[]): void;
}

export class Sync {
  // Unlike randomUUID, getRandomValues exists on pages served over plain HTTP.
  readonly #client = [...crypto.getRandomValues(new Uint32Array(3))]
    .map((n) => n.toString(36))
    .join("-");
  readonly #options: SyncOptions;
  readonly #server: Server;
  readonly #shelf: Shelf;
  readonly #link: Link | undefined;
  #peers: readonly Peer[] = [];
  #replica = new Replica({ draft: "", version: 0, files: [] });
  #seq = 0;
  #shelved = true;
  #failure: Failure | undefined;
  #failures = 0;
  #reported = "";
  #running: Promise<void> | undefined;
  #wanted = false;
  #sweep = false;
  #byHTTP = false;
  #closed = false;
  #fixed = false;
  #sentAt = Number.NEGATIVE_INFINITY;
  #cancelTimer: (() => void) | undefined;

  private constructor(options: SyncOptions) {
    this.#options = options;
    this.#server = new Server(options.url, options.fetch);
    this.#shelf = new Shelf(options.store, options.storageKey, this.#client);
    const { dial, later } = options;
    this.#link =
      dial &&
      new Link({
        dial,
        later,
        onDue: () => void this.#send(),
        onNews: (news) => this.#hear(news),
        onLost: () => this.#meet([]),
      });
  }

  /** Resolves once there is text to show, from the server or else from this browser. */
  static async open(options: SyncOptions): Promise<Sync> {
    const sync = new Sync(options);
    while (!(await sync.#load())) {
      sync.#report();
      await new Promise<void>((resolve) => options.later(sync.#retryDelay(), resolve));
    }
    sync.#replica.onRemote = (op) => {
      sync.#peers = movePeers(sync.#peers, op);
      options.onRemote(op);
    };
    if (sync.#fixed) sync.#closed = true;
    else if (!sync.#failure || sync.#failure.reason === "refused") sync.#link?.start();
    sync.#plan();
    sync.#report();
    return sync;
  }

  get files(): Files {
    return this.#replica.screen;
  }

  get peers(): readonly Peer[] {
    return this.#peers;
  }

  /** Whether the draft is somebody else's, which is read once and never saved. */
  get fixed(): boolean {
    return this.#fixed;
  }

  /** Whether closing the page now would lose edits. */
  get atRisk(): boolean {
    return !this.#shelved;
  }

  /** Records an edit made on screen. It is in storage by the time this returns. */
  edit(op: Op): void {
    this.#replica.push(this.#stamp(op));
    this.#peers = movePeers(this.#peers, op);
    this.shelve();
    this.#schedule(this.#saveDelay());
    this.#report();
  }

  /** Has the cursor sent, if anybody is there to see it. */
  moved(): void {
    if (this.#company && !this.#failure) this.#schedule(this.#saveDelay());
  }

  shelve(): void {
    this.#shelved = this.#shelf.put(this.#server.url, this.#replica);
  }

  /**
   * Tries now to save all edits so far. Resolves either way: the state tells how it went. It uses
   * HTTP, which outlives the page and, unlike an open socket, shows who is signed in now.
   */
  flush(): Promise<void> {
    this.#byHTTP = true;
    return this.#send();
  }

  /** Like `flush`, but also brings in what other tabs have not sent. */
  catchUp(): Promise<void> {
    this.#sweep = true;
    if (!this.#failure && !this.#closed) this.#link?.start();
    // After a sleep the socket may only seem open, which a batch finds out.
    return this.flush().then(() => void (this.#link?.open && !this.#failure && this.#send()));
  }

  /** Gives up the socket for a new one, as when the network has changed. */
  reconnect(): void {
    this.#link?.drop();
  }

  /** Leaves the draft, after a last try to save. */
  close(): Promise<void> {
    this.#closed = true;
    this.#link?.stop();
    this.#cancelTimer?.();
    return this.#replica.pending.length > 0 ? this.flush() : Promise.resolve();
  }

  get #company(): boolean {
    return this.#peers.some((peer) => !peer.self);
  }

  #send(): Promise<void> {
    if (this.#fixed) return Promise.resolve();
    this.#wanted = true;
    this.#running ??= this.#run();
    return this.#running;
  }

  #hear({ since, entries, version, peers }: News): void {
    const replica = this.#replica;
    try {
      receiveAll(replica, since, entries.map(parseEdit));
    } catch {
      // The batch below finds out what is wrong.
    }
    if (replica.version < since + entries.length) void this.#send();
    if (entries.length > 0) {
      this.shelve();
      this.#report();
    }
    if (replica.version === version) {
      this.#meet(replica.pending.reduce(movePeers, peers));
    } else {
      // The cursors are for another version, of which more news is on its way.
      const known = (id: number) => this.#peers.find((peer) => peer.id === id)?.cursor;
      this.#meet(peers.map((peer) => ({ ...peer, cursor: known(peer.id) })));
    }
  }

  #meet(peers: readonly Peer[]): void {
    const alone = !this.#company;
    this.#peers = peers;
    this.#options.onPeers?.(peers);
    if (alone) this.moved();
  }

  async #exchangeOnSocket(link: Link, edits: readonly Edit[]): Promise<Answer> {
    const replica = this.#replica;
    // The cursor is a place on screen, so it goes only with all that is pending.
    const shown = this.#company && edits.length === replica.pending.length;
    const cursor = shown ? this.#options.cursor?.() : undefined;
    this.#sentAt = performance.now();
    const answer = await this.#server.exchange(replica, edits, { link, cursor });
    if (cursor && !answer.accepted) this.moved();
    return answer;
  }

  async #load(): Promise<boolean> {
    let unsent: Leftover | undefined;
    try {
      const snapshot = await this.#server.load();
      this.#replica = new Replica(snapshot);
      this.#fixed = snapshot.fixed === true;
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
    const [sweep, link] = [this.#sweep, this.#byHTTP ? undefined : this.#link];
    this.#sweep = this.#byHTTP = false;
    const wasCutOff = this.#failure && this.#failure.reason !== "refused";
    try {
      if (sweep) await this.#deliverLeftovers();
      await this.#deliverOwn(link);
      this.#note(undefined);
    } catch (error) {
      this.#note(error);
      this.#sweep ||= sweep && this.#failure?.reason !== "refused";
    }
    const reason = this.#failure?.reason;
    if (reason === "signed-out") this.#link?.stop();
    else if (wasCutOff && reason !== "offline" && !this.#closed) this.#link?.start();
  }

  async #deliverOwn(link?: Link): Promise<void> {
    const own = { onProgress: () => this.shelve() };
    const quick = link && {
      exchange: (_: Replica, edits: readonly Edit[]) => this.#exchangeOnSocket(link, edits),
    };
    try {
      await deliver(quick ?? this.#server, this.#replica, own);
    } catch (error) {
      if (!(error instanceof Failure) || error.reason !== "diverged") throw error;
      // Its news would be of a log that this copy does not follow yet.
      this.#link?.drop();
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
      this.#schedule(this.#saveDelay());
    }
  }

  #saveDelay(): number {
    if (!this.#link?.open || this.#failure) return saveDelayMs;
    return Math.max(0, this.#sentAt + socketGapMs - performance.now());
  }

  #retryDelay(): number {
    const delay = Math.min(firstRetryMs * 2 ** (this.#failures - 1), slowestRetryMs);
    // The spread keeps a class from coming back to a restarted server all at once.
    return delay * (0.5 + Math.random() / 2);
  }

  #schedule(ms: number): void {
    if (this.#closed) return;
    this.#cancelTimer ??= this.#options.later(ms, () => {
      this.#cancelTimer = undefined;
      void this.#send();
    });
  }

  #report(): void {
    const reason = this.#failure?.reason;
    const progress = this.#replica.pending.length > 0 ? "saving" : "saved";
    let state: SaveState = reason === "diverged" ? "offline" : (reason ?? progress);
    if (reason === "offline" && progress === "saved" && this.#replica.draft) state = "disconnected";
    if (state === "offline" && this.#failure?.code === "unavailable") state = "unavailable";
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
