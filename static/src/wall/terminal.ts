// The teacher's own console. There is one, which each dialog borrows.
import { Runner } from "../console/run.ts";
import { h } from "../dom.ts";
import { enableTabs, selectTab } from "../tabs.ts";
import type { DraftEditor } from "./editor.ts";
import type { Wall } from "./wall.ts";

function tab(id: string, label: string): HTMLElement {
  return h("button", { id: `${id}-tab`, role: "tab", "aria-controls": `${id}-panel` }, label);
}

function panel(id: string, ...children: HTMLElement[]): HTMLElement {
  const attributes = { id: `${id}-panel`, role: "tabpanel", "aria-labelledby": `${id}-tab` };
  return h("div", { ...attributes, class: "console" }, ...children);
}

export class Terminal {
  /** Where a student's console is shown, in a tab before the teacher's. */
  readonly theirs = h("div", {
    class: "screen",
    role: "region",
    "aria-label": "Student's console",
    tabindex: "0",
  });
  private readonly theirTab = tab("theirs", "Their console");
  private readonly ownTab = tab("output", "");
  private readonly list = h("div", { role: "tablist", "aria-label": "Console" });
  private readonly run = h("button", { id: "run", class: "button small", disabled: "" }, "Run");
  private readonly element = h("section", { class: "bench" });
  /** The runner finds its elements by id, so they stay in the document between dialogs. */
  private readonly shelf = h("div", { hidden: "" }, this.element);
  private runner: Runner | undefined;
  private program: object = {};

  constructor(private readonly wall: Wall) {
    const state = h("span", { id: "run-state", class: "unseen", hidden: "" }, "Running");
    this.element.append(
      h("div", { class: "pane-bar" }, this.list, this.run, state),
      panel("theirs", this.theirs),
      panel("output"),
    );
    this.shelf.append(h("p", { id: "editor-keys" }, "Escape and then Tab leaves the editor."));
    wall.root.append(this.shelf);
    enableTabs(this.list);
  }

  /**
   * Puts the console beside an editor, whose code it runs, until `closed` ends. A run of a `copy`
   * is shown to nobody and is on nobody's record.
   */
  lend(editor: DraftEditor, slug: string, copy: boolean, closed: AbortSignal): void {
    this.runner ??= new Runner({
      project: "wall",
      course: this.wall.root.dataset.course,
      resumes: false,
      program: () => this.program,
    });
    const { runner, run } = this;
    editor.element.after(this.element);
    this.list.replaceChildren(this.theirTab, this.ownTab);
    selectTab(copy ? this.theirTab : this.ownTab);
    if (!copy) this.theirTab.remove();
    this.theirs.replaceChildren();
    this.ownTab.textContent = copy ? "Your copy" : "Output";
    runner.reset(
      copy ? "Run a copy" : "Run",
      copy
        ? "A copy of their code runs in your own sandbox. They see nothing of it."
        : "Press Run to see what your program prints.",
    );
    run.disabled = true;
    void editor.opened.then((draft) => {
      run.disabled = false;
      run.onclick = (event) => {
        this.program = { exercise: slug, files: draft.files(), copy };
        if (event.detail < 2) runner.toggle();
      };
    });
    editor.element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && !event.repeat) run.click();
    });
    closed.addEventListener("abort", () => {
      runner.terminal.stop();
      this.shelf.append(this.element);
    });
  }
}
