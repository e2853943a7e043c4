// The draft's WebSocket. It only makes things quicker: whatever it does not answer is sent again
// over HTTP, which is also what explains a refusal.

import type { EditJSON } from "./edit.ts";
import type { Peer } from "./peers.ts";

/** The part of a WebSocket that is used here. */
export interface Wire {
  onopen: ((event: Event) => void) | null;
  onmessage: ((event: MessageEvent) => void) | null;
  onclose: ((event: CloseEvent) => void) | null;
  send(text: string): void;
  close(): void;
}

/** The log after `since`, and who else has the draft open, with their cursors as of `version`. */
export type News = { since: number; entries: EditJSON[]; version: number; peers: Peer[] };

export interface LinkOptions {
  dial(): Wire;
  later(ms: number, run: () => void): () => void;
  /** The socket has opened, or has been quiet for long: it wants a batch. */
  onDue(): void;
  onNews(news: News): void;
  onLost(): void;
}

/** A socket that takes longer to open or to answer is taken for dead, as after a laptop's sleep. */
export const patienceMs = 8000;
const heartbeatMs = 15_000;
/** The server takes 64 KB, and a character is three bytes at most. */
const maxChars = 21_000;

export class Link {
  #wire: Wire | undefined;
  #open = false;
  #stopped = true;
  #failures = 0;
  #answer: ((answer: unknown) => void) | undefined;
  #cancelTimer = () => {};

  constructor(private readonly options: LinkOptions) {}

  get open(): boolean {
    return this.#open;
  }

  /** Connects now, unless connected, and again whenever the connection is lost. */
  start(): void {
    this.#stopped = false;
    if (this.#wire) return;
    this.#after(patienceMs, () => this.drop());
    try {
      this.#wire = this.options.dial();
    } catch {
      return;
    }
    this.#wire.onopen = () => {
      this.#open = true;
      this.options.onDue();
    };
    this.#wire.onmessage = ({ data }) => this.#hear(JSON.parse(data));
    this.#wire.onclose = () => this.drop();
  }

  stop(): void {
    this.#stopped = true;
    this.drop();
  }

  /** Gives up this connection. */
  drop(): void {
    const wire = this.#wire;
    if (wire) wire.onopen = wire.onmessage = wire.onclose = null;
    wire?.close();
    this.#wire = undefined;
    this.#open = false;
    this.#settle(undefined);
    this.#cancelTimer();
    if (wire) this.options.onLost();
    if (this.#stopped) return;
    // Where a proxy blocks WebSockets, trying goes on at leisure.
    const delay = Math.min(500 * 2 ** this.#failures, ++this.#failures > 30 ? 30_000 : 5000);
    // The spread keeps a class from coming back to a restarted server all at once.
    this.#after(delay * (0.5 + Math.random() / 2), () => this.start());
  }

  /** Sends one message at a time. Resolves to undefined if the socket gave no answer. */
  exchange(message: string): Promise<unknown> {
    if (!this.#open || this.#answer || message.length > maxChars) return Promise.resolve(undefined);
    return new Promise((resolve) => {
      this.#answer = resolve;
      this.#after(patienceMs, () => this.drop());
      this.#wire?.send(message);
    });
  }

  #hear(message: { type: string }): void {
    if (message.type === "news") {
      this.options.onNews(message as unknown as News);
      return;
    }
    const answered = message.type === "answer";
    if (answered) this.#failures = 0;
    this.#settle(answered ? message : undefined);
    this.#rest();
  }

  #rest(): void {
    this.#after(heartbeatMs, () => {
      this.#rest();
      this.options.onDue();
    });
  }

  #settle(answer: unknown): void {
    this.#answer?.(answer);
    this.#answer = undefined;
  }

  #after(ms: number, run: () => void): void {
    this.#cancelTimer();
    this.#cancelTimer = this.options.later(ms, run);
  }
}
