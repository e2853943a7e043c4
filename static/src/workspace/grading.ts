// "Try tests" and "Submit", which share the panel of results.
import { backoff, call, explain, Failure } from "../api.ts";
import { announce, byId, type Child, fill, h, notice } from "../dom.ts";
import { follow, receipt, working } from "../result/follow.ts";
import { headline, renderResult } from "../result/result.ts";
import type { Result, Submission } from "../result/types.ts";
import { selectTab } from "../tabs.ts";
import type { SourceFile } from "./files.ts";
import { newPending, type Pending, PendingStore } from "./pending.ts";

/** A try is answered only when all its tests have run, which may follow a wait in line. */
const TRY_TIMEOUT_MS = 10 * 60_000;

export interface GradingOptions {
  checkUrl: string;
  submitUrl: string;
  /** Names the person and the exercise in this browser. */
  owner: string;
  /** Rejects unless the one who is signed in is still the page's student. */
  confirmPerson(): Promise<void>;
  /** Hears that a submission was taken, refused or graded. */
  onChange(): void;
  /** Hears the result of a try or submission made on this page, and of which files. */
  onResult(result: Result, files: SourceFile[]): void;
}

export class Grading {
  private readonly panel = byId("results");
  private readonly store: PendingStore;
  private task = new AbortController();
  private pending: Pending | undefined;
  /** The id of the submission in the panel, or 0 while it shows something else. */
  private shown = 0;

  constructor(private readonly options: GradingOptions) {
    this.store = new PendingStore(options.owner);
  }

  /** Picks up where an earlier page left off: an unconfirmed submission, or else the latest. */
  resume(latest: number): void {
    const pending = this.store.load();
    if (pending) void this.send(pending);
    else {
      this.shown = latest;
      this.reload();
    }
  }

  /** Fetches the submission that the panel shows, if it shows one. */
  reload(): void {
    if (!this.shown) return;
    void follow(this.panel, { id: this.shown, heading: receipt, signal: this.task.signal });
  }

  async tryTests(files: SourceFile[]): Promise<void> {
    if (this.pending) return;
    const signal = this.begin("Trying the visible tests…");
    try {
      const request = { body: { files }, signal, timeoutMs: TRY_TIMEOUT_MS };
      const result = await call<Result>(this.options.checkUrl, request);
      fill(this.panel, ...renderResult(result, "try"));
      announce(headline(result, "try"));
      this.options.onResult(result, files);
    } catch (error) {
      if (!signal.aborted) this.report("bad", "The tests were not run.", explain(error));
    }
  }

  /** The same files as the unconfirmed submission are that submission again. */
  submit(files: SourceFile[]): Promise<void> {
    const same = JSON.stringify(this.pending?.files) === JSON.stringify(files);
    return this.send(this.pending && same ? this.pending : newPending(files));
  }

  private async send(pending: Pending): Promise<void> {
    const signal = this.begin("Submitting…");
    this.hold(pending);
    this.store.save(pending);
    let known: Submission | undefined;
    try {
      known = await this.deliver(pending, signal);
    } catch (error) {
      if (signal.aborted) return;
      this.report("bad", "Not submitted.", explain(error));
    }
    this.hold(undefined);
    this.store.settle(pending);
    this.options.onChange();
    if (!known) return;
    this.shown = known.id;
    announce(`Attempt ${known.attempt} received.`);
    const graded = await follow(this.panel, { id: known.id, known, heading: receipt, signal });
    if (graded?.result) this.options.onResult(graded.result, pending.files);
    this.options.onChange();
  }

  private async deliver(pending: Pending, signal: AbortSignal): Promise<Submission> {
    for (let failures = 0, told = ""; ; failures++) {
      try {
        await this.options.confirmPerson();
        signal.throwIfAborted();
        return await call<Submission>(this.options.submitUrl, { body: pending, signal });
      } catch (error) {
        if (signal.aborted || !(error instanceof Failure && error.passing)) throw error;
        const next = working("Trying again by itself. It will count only once.");
        if (error.message !== told) this.report("warn", "No receipt yet.", error.message, next);
        told = error.message;
      }
      await new Promise((resume) => setTimeout(resume, backoff(failures)));
    }
  }

  /** A try would take the panel from a submission that still needs it. */
  private hold(pending: Pending | undefined): void {
    this.pending = pending;
    byId("try").setAttribute("aria-disabled", String(Boolean(pending)));
  }

  /** Gives the panel to a new task, and stops the one that had it. */
  private begin(text: string): AbortSignal {
    this.task.abort();
    this.task = new AbortController();
    this.shown = 0;
    fill(this.panel, working(text));
    selectTab(byId("results-tab"));
    byId("results-tab").scrollIntoView({ block: "nearest" });
    return this.task.signal;
  }

  private report(tone: "warn" | "bad", title: string, cause: string, next?: Child): void {
    fill(this.panel, notice(tone, h("strong", {}, title), h("p", {}, cause)), next);
    announce(`${title} ${cause}`);
  }
}
