// History: choose an earlier state of the files, see what it would change, and go back to it.
import { call, explain } from "../api.ts";
import { fill, h, notice } from "../dom.ts";
import { type File, listOf } from "../draft/edit.ts";
import { type History, historyUrl, loadHistory, type Whose } from "../replay/history.ts";
import { many } from "../replay/words.ts";
import type { Workbench } from "../workspace/workbench.ts";
import { Chooser, timeOf } from "./chooser.ts";
import { firstVersion, type Point, pointsOf } from "./points.ts";
import { showChanges, showWhole } from "./preview.ts";
import { changesTo, restore } from "./restore.ts";

/** A point whose files are at hand once they have been fetched. */
type Choice = Point & { files?: File[] };

/** `before` is what was on screen before going back, for an Undo that needs a look first. */
export function openHistory(bench: Workbench, whose: Whose, before?: File[]): void {
  if (!document.querySelector("dialog.history")) void new Dialog(bench, whose).open(before);
}

class Dialog {
  private readonly closed = new AbortController();
  private readonly body = h("div", { class: "history-body" });
  private readonly preview = h("div", {
    class: "history-preview stack",
    role: "region",
    "aria-label": "Preview",
    tabindex: "0",
  });
  private readonly state = h("p", { class: "muted", role: "status" });
  private readonly whole = h("input", { type: "checkbox" });
  private readonly go = h("button", { class: "button primary", disabled: "" }, "Go back to this");
  private readonly dialog = h("dialog", { class: "history", "aria-labelledby": "history-title" });
  private chosen: Choice | undefined;
  private frame = 0;

  constructor(
    private readonly bench: Workbench,
    private readonly whose: Whose,
  ) {
    const cancel = h("button", { class: "button" }, "Cancel");
    cancel.onclick = () => this.dialog.close();
    this.go.onclick = () => this.goBack();
    this.whole.onchange = () => this.draw();
    const promise = "Going back loses nothing: what you have now stays here, and you can undo it.";
    fill(
      this.dialog,
      h(
        "header",
        {},
        h("h2", { id: "history-title" }, "History"),
        h("p", { class: "muted" }, promise),
      ),
      this.body,
      h("footer", { class: "row" }, this.state, cancel, this.go),
    );
    this.dialog.onclose = () => {
      this.closed.abort();
      this.dialog.remove();
    };
  }

  async open(before?: File[]): Promise<void> {
    const { signal } = this.closed;
    const waiting = h("p", { class: "working", role: "status" }, "Fetching the history…");
    fill(this.body, waiting);
    document.body.append(this.dialog);
    this.dialog.showModal();
    try {
      await this.bench.draft.flush();
      const history = await loadHistory({
        ...this.whose,
        signal,
        onProgress(loaded, all) {
          waiting.textContent = `Fetching the history… ${Math.floor((100 * loaded) / all)}%`;
        },
        onSetback(failure) {
          waiting.textContent = `${failure.message} Trying again…`;
        },
      });
      this.offer(history, before);
    } catch (error) {
      if (!signal.aborted) fill(this.body, problem(error));
    }
  }

  private offer(history: History, before?: File[]): void {
    const start: Choice =
      "project" in this.whose
        ? {
            label: history.from > 0 ? "The oldest text that is kept" : "The first version",
            version: firstVersion(history),
          }
        : { label: "The starter code" };
    const points: Choice[] = [...pointsOf(history), start];
    const undo = before && { label: "What you had before", at: Date.now(), files: before };
    if (undo) points.unshift(undo);
    const chooser = new Chooser(history, points, (point) => void this.choose(history, point));
    const view = h("label", { class: "row" }, this.whole, "Show whole files");
    const tools = h("div", { class: "history-tools" }, chooser.slider, view);
    fill(this.body, chooser.list, tools, this.preview);
    // The latest point is often the text on screen, which would show nothing.
    const differs = ({ version }: Point) =>
      version === undefined || changesTo(this.bench, listOf(history.filesAt(version))).length > 0;
    chooser.choose(points.find(differs) ?? start);
    chooser.focus();
  }

  private async choose(history: History, point: Choice): Promise<void> {
    this.chosen = point;
    this.go.disabled = true;
    try {
      if (point.version !== undefined) point.files = listOf(history.filesAt(point.version));
      if (!point.files) {
        this.state.textContent = "";
        fill(this.preview, h("p", { class: "working" }, "Fetching the files…"));
        const path = point.submission ? `submissions/${point.submission}` : "starter";
        const url = historyUrl(this.whose, `replay/${path}`);
        point.files = (await call<{ files: File[] }>(url, { signal: this.closed.signal })).files;
      }
      cancelAnimationFrame(this.frame);
      this.frame = requestAnimationFrame(() => this.draw());
    } catch (error) {
      if (this.chosen === point) fill(this.preview, problem(error));
    }
  }

  private draw(): void {
    const { bench, chosen } = this;
    if (!chosen?.files) return;
    const changes = changesTo(bench, chosen.files);
    const whole = this.whole.checked || changes.length === 0;
    fill(this.preview, ...(whole ? showWhole(chosen.files) : showChanges(changes)));
    let obstacle = "";
    if (chosen.files.length === 0) obstacle = "There were no files at this moment.";
    else if (changes.length === 0) obstacle = "This is what you have now.";
    else if (bench.draft.readOnly)
      obstacle = "You can go back once the editor is no longer paused.";
    this.go.disabled = obstacle !== "";
    const legend = whole ? "" : " Lines with + come back, and lines with − go.";
    const outcome = obstacle || `Going back changes ${many(changes.length, "file")}.${legend}`;
    const name = [chosen.label, timeOf(chosen)].filter(Boolean).join(", ");
    fill(this.state, h("strong", {}, `${name}. `), outcome);
  }

  private goBack(): void {
    const { bench, whose, chosen } = this;
    if (!chosen?.files) return;
    this.dialog.close();
    const { label, submission, version } = chosen;
    const dated = version !== undefined && timeOf(chosen);
    const named = submission ? label.replace(/:.*/, "") : label;
    const what = dated ? `your code of ${dated}` : named.toLowerCase();
    restore(bench, chosen.files, what, (before) => openHistory(bench, whose, before));
  }
}

function problem(error: unknown): HTMLElement {
  return notice("bad", h("p", { role: "alert" }, explain(error)));
}
