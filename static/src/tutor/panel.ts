// The tutor's panel. The server words the conversation and holds the question that is
// being answered, so a reload or a dropped connection loses nothing.
import { explain, Failure } from "../api.ts";
import { announce, byId, fill, h, notice } from "../dom.ts";
import type { SourceFile } from "../workspace/files.ts";

const POLL_MS = 1000;
const RETRY_MS = 5000;
const TIMEOUT_MS = 45_000;

/** Brings the panel to life, on a page that has one. */
export function offerTutor(files: () => SourceFile[]): void {
  const address = document.getElementById("tutor-panel")?.dataset.address;
  if (address) new Panel(address, files);
}

class Panel {
  private readonly question = byId<HTMLTextAreaElement>("tutor-question");
  private readonly button = byId<HTMLButtonElement>("tutor-ask");
  private timer: ReturnType<typeof setTimeout> | undefined;
  private turn = 0;
  private busy = false;

  constructor(
    private readonly address: string,
    private readonly files: () => SourceFile[],
  ) {
    const form = byId<HTMLFormElement>("tutor-form");
    form.onsubmit = (event) => {
      event.preventDefault();
      void this.ask();
    };
    this.question.onkeydown = (event) => {
      const modified = event.shiftKey || event.ctrlKey || event.metaKey || event.isComposing;
      if (event.key !== "Enter" || modified) return;
      event.preventDefault();
      this.button.click();
    };
    this.button.disabled = false;
    // Each visit to the tab also learns of a budget that has been raised.
    byId("tutor-tab").addEventListener("focus", () => void this.refresh());
    void this.refresh();
  }

  private async ask(): Promise<void> {
    if (this.busy) return;
    const question = this.question.value;
    this.hold(true);
    this.turn++;
    try {
      const talk = await fetchTalk(this.address, { question, files: this.files() });
      if (this.question.value === question) this.question.value = "";
      announce("Question sent.");
      this.show(talk);
    } catch (error) {
      this.hold(false);
      report(error);
    }
  }

  private async refresh(): Promise<void> {
    const turn = ++this.turn;
    try {
      const talk = await fetchTalk(this.address);
      if (turn === this.turn) this.show(talk);
    } catch (error) {
      if (turn !== this.turn) return;
      report(error);
      if (error instanceof Failure && error.passing) this.refreshIn(RETRY_MS);
    }
  }

  private refreshIn(ms: number): void {
    clearTimeout(this.timer);
    this.timer = setTimeout(() => void this.refresh(), ms);
  }

  private show(talk: HTMLElement): void {
    const { left = "", question = "", waiting } = talk.dataset;
    fill(byId("tutor-trouble"));
    byId("tutor-left").textContent = left;
    // Replacing what has not changed would drop a selection in it.
    if (!talk.isEqualNode(byId("tutor-talk"))) byId("tutor-talk").replaceWith(talk);
    const last = [...talk.querySelectorAll(".reply, .notice.bad")].pop();
    const scroll = byId("tutor-scroll");
    if (talk.isConnected || !this.busy) scroll.scrollTop = scroll.scrollHeight;
    if (waiting !== undefined) this.refreshIn(POLL_MS);
    else {
      if (this.busy) announce(last?.textContent ?? "");
      // A question that got no answer need not be typed again.
      this.question.value ||= question;
    }
    this.hold(waiting !== undefined);
  }

  private hold(busy: boolean): void {
    this.busy = busy;
    this.button.setAttribute("aria-disabled", String(busy));
  }
}

function report(error: unknown): void {
  fill(byId("tutor-trouble"), notice("bad", h("p", {}, explain(error))));
}

async function fetchTalk(address: string, body?: object): Promise<HTMLElement> {
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), TIMEOUT_MS);
  try {
    const response = await fetch(address, {
      signal: request.signal,
      ...(body && {
        method: "POST",
        headers: { "Content-Type": "application/json" },
        body: JSON.stringify(body),
      }),
    });
    const text = await response.text();
    if (response.headers.get("Content-Type")?.startsWith("text/plain")) {
      throw new Failure(response.status, text);
    }
    const talk = new DOMParser().parseFromString(text, "text/html").getElementById("tutor-talk");
    if (talk) return talk;
    // A student who has started an exam is led to its page.
    if (response.redirected) throw new Failure(403, "The tutor is closed during your exam.");
    throw new Failure(response.status, `The server answered with status ${response.status}.`);
  } catch (error) {
    throw error instanceof Failure ? error : new Failure(0, "The server cannot be reached.");
  } finally {
    clearTimeout(timer);
  }
}
