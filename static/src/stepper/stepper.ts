// The Steps tab: asks for a trace, and shows one step of it at a time.
import { call, explain } from "../api.ts";
import { byId, fill, h, notice } from "../dom.ts";
import { sideTab } from "../pictures/side.ts";
import { withCode } from "../result/advice.ts";
import type { SourceFile, Workbench } from "../workspace/workbench.ts";
import { Controls, type Move } from "./controls.ts";
import { MemoryView } from "./memory.ts";
import { OutputView } from "./output.ts";
import { Timeline } from "./timeline.ts";
import type { Step, Trace } from "./types.ts";
import { changes, happening } from "./words.ts";

/** What is asked of /api/trace. */
interface Run {
  files: SourceFile[];
  test: string | undefined;
  /** A generated test's input or call. */
  input: string | undefined;
  stdin: string;
  ask: boolean;
  seed: number;
}

const isPython = ({ name }: SourceFile) => name.endsWith(".py");

function button(label: string, action: () => void, look = ""): HTMLElement {
  const element = h("button", { type: "button", class: `button small ${look}` }, label);
  element.onclick = action;
  return element;
}

export class Stepper {
  private readonly side = sideTab("steps", "Steps");
  private readonly controls = new Controls(
    this.side.panel,
    (how) => this.move(how),
    (at) => this.goTo(at),
  );
  private readonly subject = h("h2");
  private readonly notes = h("div", { class: "step-notes", role: "status" });
  private readonly said = h("div", { class: "step-said", role: "status" });
  private readonly memory = new MemoryView();
  private readonly output = new OutputView((line) => this.give(line));
  private readonly body: HTMLElement;
  private run: Run | undefined;
  private timeline: Timeline | undefined;
  private request: AbortController | undefined;
  private at = 0;
  private edited = false;

  constructor(private readonly bench: Workbench) {
    const { panel } = this.side;
    const head = h(
      "div",
      { class: "step-head" },
      this.subject,
      button("Close", () => this.close(), "quiet"),
    );
    const parts = [this.controls.element, this.said, this.memory.element, this.output.element];
    this.body = h("div", { class: "step-body" }, ...parts);
    panel.className = "stepper";
    fill(panel, head, this.notes, this.body);
    // The mark in the editor means nothing while another tab is in front.
    new MutationObserver(() => this.mark()).observe(panel, { attributeFilter: ["hidden"] });
    bench.onEdit(() => {
      if (!this.timeline) return;
      const edited = this.isStale();
      if (edited === this.edited) return;
      this.edited = edited;
      this.showNotes();
      // The editor is in the middle of its own update.
      queueMicrotask(() => this.mark());
    });
  }

  /** Steps through the files on screen, as the named test runs them or else as Run does. */
  start(test?: string, input?: string): void {
    const seed = Math.floor(Math.random() * 2 ** 32);
    this.subject.textContent = test === undefined ? "Your program" : `Test: ${test}`;
    this.timeline = undefined;
    this.edited = false;
    this.body.hidden = true;
    this.side.show();
    this.side.panel.focus();
    void this.load({ files: this.bench.files(), test, input, stdin: "", ask: true, seed });
  }

  private give(line: string | null): void {
    if (!this.run || this.request) return;
    const stdin = line === null ? this.run.stdin : `${this.run.stdin}${line}\n`;
    // The step that waited gives way to the one after the input.
    void this.load({ ...this.run, stdin, ask: line !== null }, this.at);
  }

  private async load(run: Run, at?: number): Promise<void> {
    const { language, exercise, course } = this.bench.options;
    this.request?.abort();
    this.request = new AbortController();
    const { signal } = this.request;
    if (at === undefined) fill(this.notes, h("p", { class: "working" }, "Recording the steps…"));
    try {
      const body = { ...run, language, exercise };
      const url = `/api/trace${course ? `?course=${course}` : ""}`;
      const trace = await call<Trace>(url, { body, signal, timeoutMs: 90_000 });
      this.run = run;
      this.timeline = new Timeline(trace);
      this.edited = this.isStale();
      this.body.hidden = false;
      this.showNotes();
      const hadFocus = this.side.panel.contains(document.activeElement);
      this.goTo(at ?? trace.steps.findIndex((step) => step.start));
      if (hadFocus && !this.output.focus()) this.controls.next.focus();
    } catch (error) {
      if (signal.aborted) return;
      const again = button("Try again", () => void this.load(run, at));
      fill(this.notes, notice("bad", h("p", {}, explain(error)), again));
    }
    this.request = undefined;
  }

  /** Whether the code on screen is no longer the code that was traced. */
  private isStale(): boolean {
    const code = (files: SourceFile[] = []) => JSON.stringify(files.filter(isPython));
    return code(this.bench.files()) !== code(this.run?.files);
  }

  private showNotes(): void {
    const again = button("Start again", () => this.start(this.run?.test, this.run?.input));
    const message = this.timeline?.trace.message;
    fill(
      this.notes,
      this.edited && notice("info", h("p", {}, "The code has changed since these steps."), again),
      message && notice("warn", h("p", {}, message)),
    );
  }

  private move(how: Move): void {
    const { at, timeline } = this;
    if (!timeline) return;
    const places = {
      first: 0,
      back: at - 1,
      forward: at + 1,
      last: timeline.steps.length - 1,
      over: timeline.over(at, 1),
      "back over": timeline.over(at, -1),
    };
    this.goTo(places[how]);
    if (how === "forward" && this.at === at) this.output.focus();
  }

  private goTo(at: number): void {
    const { timeline, run } = this;
    if (!timeline || !run) return;
    const total = timeline.steps.length;
    this.at = Math.max(Math.min(at, total - 1), 0);
    const step = timeline.steps[this.at];
    const source = run.files.find(({ name }) => name === step?.file)?.content;
    const line = source?.split("\n")[(step?.line ?? 0) - 1]?.trim();
    const manyFiles = run.files.filter(isPython).length > 1;
    const cause = step?.event === "end" && timeline.trace.cause;
    this.said.classList.toggle("bad", Boolean(step?.error));
    fill(
      this.said,
      h("span", { class: "unseen" }, changes(timeline, this.at)),
      h("p", {}, happening(timeline, this.at, manyFiles)),
      line && h("pre", {}, line),
      cause && h("p", { class: "step-cause" }, ...withCode(cause)),
    );
    this.controls.show(this.at, total);
    this.output.show(timeline, this.at);
    this.memory.show(timeline, this.at);
    this.mark();
  }

  private mark(): void {
    const { file, line } = this.side.panel.hidden || this.edited ? {} : this.place();
    this.bench.markLine(file ?? "", (file && line) || null);
  }

  /** Where the step is. The last has no line of its own, but its error may. */
  private place(): Pick<Step, "file" | "line"> {
    const step = this.timeline?.steps[this.at];
    return (step?.event === "end" ? this.timeline?.trace.diagnostics?.[0] : step) ?? {};
  }

  private close(): void {
    this.request?.abort();
    this.request = this.timeline = undefined;
    this.mark();
    this.side.remove();
    // A phone has no room for the button.
    byId(byId("step").offsetParent ? "step" : "run").focus();
  }
}
