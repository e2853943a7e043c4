// The server's clock for one sitting. It counts on by itself between answers, and while offline.
import { call } from "../api.ts";
import { elapsed, type Ticks } from "./time.ts";

const ASK_EVERY_MS = 5000;
/** After the end, only a reopening or a decision on late edits is waited for. */
const ASK_AFTER_END_MS = 15_000;
const TIMEOUT_MS = 10_000;

export interface Announcement {
  id: number;
  body: string;
  at: string;
}

/** As web/pages/exams sends it. */
export interface State {
  now: number;
  ends: number;
  ending: "" | "time_up" | "handed_in" | "stopped";
  /** What keeps this browser out, or 0. */
  bar: number;
  announcements: Announcement[];
  late: string[];
}

/** "expired" is the time having run out by this page's count, which the server has yet to confirm. */
export type Phase = "working" | "barred" | "expired" | "ended";

const ticks = (): Ticks => ({ wall: Date.now(), steady: performance.now() });

export class Clock {
  /** Whether the last question to the server was answered. */
  reachable = true;
  #heard = ticks();
  #turn = 0;
  #asking = 0;
  #ticking = 0;
  readonly #listeners: (() => void)[] = [];

  constructor(
    readonly id: string,
    public state: State,
  ) {
    const ask = () => void this.ask();
    window.addEventListener("online", ask);
    window.addEventListener("pageshow", ({ persisted }) => persisted && ask());
    document.addEventListener("visibilitychange", () => document.hidden || ask());
    this.#plan();
    this.#tick();
  }

  /** Milliseconds. */
  get left(): number {
    return this.state.ends - this.state.now - elapsed(this.#heard, ticks());
  }

  get phase(): Phase {
    if (this.state.ending) return "ended";
    if (this.state.bar) return "barred";
    return this.left > 0 ? "working" : "expired";
  }

  /** Calls listener now, every second and after every answer. */
  watch(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  /** Calls listener whenever what `read` gives has changed. */
  onChange(read: () => unknown, listener: () => void): void {
    let known = JSON.stringify(read());
    this.watch(() => {
      const before = known;
      known = JSON.stringify(read());
      if (known !== before) listener();
    });
  }

  async ask(): Promise<void> {
    const turn = ++this.#turn;
    window.clearTimeout(this.#asking);
    const url = `/api/exams/${this.id}/clock`;
    const state = await call<State>(url, { timeoutMs: TIMEOUT_MS }).catch(() => undefined);
    if (turn !== this.#turn) return;
    this.reachable = Boolean(state);
    if (state) [this.state, this.#heard] = [state, ticks()];
    this.#plan();
    this.#tick();
  }

  #plan(): void {
    // Time may be added in the last seconds, so the server is asked again just before and after the end.
    const near = Math.max(1000, this.reachable ? this.left - 500 : ASK_EVERY_MS);
    const wait = this.state.ending ? ASK_AFTER_END_MS : Math.min(ASK_EVERY_MS, near);
    this.#asking = window.setTimeout(() => void this.ask(), wait);
  }

  #tick(): void {
    window.clearTimeout(this.#ticking);
    const left = this.left;
    this.#ticking = window.setTimeout(() => this.#tick(), left > 0 ? (left % 1000) + 1 : 1000);
    for (const listener of this.#listeners) listener();
  }
}
