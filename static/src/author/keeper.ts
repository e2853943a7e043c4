// Keeps unsaved work on the server, and in this browser until the server has it.
import { backoff, call, Failure } from "../api.ts";
import { shelf } from "./shelf.ts";
import type { Doc } from "./types.ts";

const PAUSE_MS = 1000;
/** Long enough for the largest exercise on a slow line, and for the check of many slow tests. */
export const LONG_CALL_MS = 10 * 60_000;

export interface KeeperOptions {
  /** Names the person and the exercise in this browser. */
  key(): string;
  url(): string;
  doc(): Doc;
  /** Hears of each attempt: what failed, if anything, and whether this browser has the work. */
  onAttempt(failure: Failure | undefined, shelved: boolean): void;
}

export class Keeper {
  /** Changes are counted, to know which of them each place has. */
  revision = 0;
  private onServer = 0;
  private onShelf = 0;
  private shelving = false;
  private failures = 0;
  private timer = 0;
  private turn: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: KeeperOptions) {
    addEventListener("beforeunload", (event) => {
      if (Math.max(this.onServer, this.onShelf) < this.revision) event.preventDefault();
    });
  }

  get pending(): boolean {
    return this.onServer < this.revision;
  }

  changed(): void {
    this.revision++;
    void this.shelve();
    this.sendAfter(PAUSE_MS);
  }

  /** Runs task when no other write is under way, so that none overtakes another. */
  inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.turn.then(task);
    this.turn = result.catch(() => undefined);
    return result;
  }

  /** Notes that the server has dealt with the changes up to revision. */
  async settle(revision: number): Promise<void> {
    this.onServer = revision;
    this.failures = 0;
    if (!this.pending) await shelf.remove(this.options.key());
    this.options.onAttempt(undefined, false);
  }

  private async shelve(): Promise<void> {
    if (this.shelving) return;
    this.shelving = true;
    while (this.pending && this.onShelf < this.revision) {
      const { revision } = this;
      if (!(await shelf.put(this.options.key(), this.options.doc()))) break;
      this.onShelf = revision;
    }
    this.shelving = false;
  }

  private sendAfter(ms: number): void {
    clearTimeout(this.timer);
    this.timer = window.setTimeout(() => void this.inTurn(() => this.send()), ms);
  }

  private async send(): Promise<void> {
    if (!this.pending) return;
    const { revision, options } = this;
    try {
      await call(options.url(), { body: options.doc(), timeoutMs: LONG_CALL_MS });
      await this.settle(revision);
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      options.onAttempt(error, this.onShelf >= revision);
      if (error.passing) this.sendAfter(backoff(this.failures++));
    }
  }
}
