// The open files: a tab and an editor for each.
import { diagnosticCount } from "@codemirror/lint";
import { Compartment, EditorState, type Extension, StateEffect } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { byId, h, icon } from "../dom.ts";
import { loadLanguage } from "../editor/language.ts";
import { count } from "../format.ts";
import { enableTabs, selectTab } from "../tabs.ts";
import { showData } from "./data.ts";
import { isData } from "./given.ts";
import type { Project } from "./project.ts";

export interface SourceFile {
  name: string;
  content: string;
}

/** A file gets a tab without being asked for while there are fewer than this. */
const UNASKED_TABS = 5;

const lock = new Compartment();
const locked = EditorState.readOnly.of(true);

/** It outlasts its tab's closing, and so does what Undo can reach. */
interface Sheet {
  tab: HTMLElement;
  panel: HTMLElement;
  /** Made when it is first needed. */
  view?: EditorView | undefined;
  loading?: boolean;
}

export class FileTabs {
  /** Hears that another file is shown. */
  onShow = () => {};
  private readonly list = byId("file-tabs");
  private readonly sheets = new Map<string, Sheet>();
  private selected = "";
  private serial = 0;

  /** `first` names the file to show first. `extend` gives what a file's editor is made of. */
  constructor(
    private readonly project: Project,
    private readonly first: string,
    private readonly extend: (name: string) => Extension,
  ) {
    byId("editors").replaceChildren();
    enableTabs(this.list, (tab) => this.show(tab.dataset.name ?? ""));
    const closeAt = ({ target }: Event) => {
      this.close((target as Element).closest<HTMLElement>("[role=tab]")?.dataset.name ?? "");
      this.sheets.get(this.selected)?.tab.focus();
    };
    this.list.addEventListener("keydown", (event) => event.key === "Delete" && closeAt(event));
    this.list.addEventListener("auxclick", (event) => event.button === 1 && closeAt(event));
    const onCross = (event: Event) => {
      if (!(event.target as Element).closest(".close")) return;
      event.stopImmediatePropagation();
      closeAt(event);
    };
    this.list.addEventListener("click", onCross, { capture: true });
    project.onChange(() => this.update());
    this.update();
  }

  /** The name of the file that is shown. */
  get current(): string {
    return this.selected;
  }

  get view(): EditorView | undefined {
    return this.sheets.get(this.selected)?.view;
  }

  show(name: string): void {
    const sheet = this.sheets.get(name);
    if (!sheet) return;
    const other = name !== this.selected;
    this.selected = name;
    this.open(name);
    selectTab(sheet.tab);
    if (!isData(name)) this.project.draft.choose(name);
    // Not scrollIntoView, which would move a phone's page as well.
    if (other) this.list.scrollLeft = sheet.tab.offsetLeft - this.list.clientWidth / 3;
    this.onShow();
  }

  /** Gives a file its tab and editor, without showing it. */
  open(name: string): EditorView | undefined {
    const sheet = this.sheets.get(name);
    if (!sheet) return undefined;
    this.addTab(sheet);
    if (sheet.view || sheet.loading) return sheet.view;
    if (isData(name)) {
      sheet.loading = true;
      void showData(this.project, name, sheet.panel).then((view) => {
        Object.assign(sheet, { view, loading: false });
      });
      return undefined;
    }
    const readOnly = lock.of(this.project.isReadOnly(name) ? locked : []);
    const relabel = EditorView.updateListener.of(({ state, startState }) => {
      if (diagnosticCount(state) !== diagnosticCount(startState)) this.label(name);
    });
    const extensions = [readOnly, relabel, this.extend(name)];
    const view = this.project.draft.attach(name, sheet.panel, extensions);
    sheet.view = view;
    void loadLanguage(name).then((language) => {
      if (language) view.dispatch({ effects: StateEffect.appendConfig.of(language) });
    });
    return view;
  }

  /** The last tab stays. */
  close(name: string): void {
    const sheet = this.sheets.get(name);
    const beside = sheet?.tab.nextElementSibling ?? sheet?.tab.previousElementSibling;
    if (!sheet || !(beside instanceof HTMLElement)) return;
    if (name === this.selected) this.show(beside.dataset.name ?? "");
    sheet.tab.remove();
    sheet.panel.remove();
  }

  focus(): void {
    (this.view ?? this.sheets.get(this.selected)?.tab)?.focus();
  }

  /** Writes on a file's tab what there is to know of it. */
  private label(name: string): void {
    const sheet = this.sheets.get(name);
    if (!sheet) return;
    const problems = sheet.view ? diagnosticCount(sheet.view.state) : 0;
    const readOnly = this.project.isReadOnly(name);
    const notes = [readOnly && "read-only", problems > 0 && count(problems, "problem")];
    sheet.tab.ariaLabel = [name, ...notes].filter(Boolean).join(", ");
    sheet.tab.classList.toggle("faulty", problems > 0);
    sheet.tab.classList.toggle("read-only", readOnly);
    sheet.panel.classList.toggle("read-only", readOnly);
  }

  private update(): void {
    const { project, first } = this;
    const paths = project.paths().sort((a, b) => Number(b === first) - Number(a === first));
    for (const [name, { tab, panel, view }] of this.sheets) {
      if (paths.includes(name)) continue;
      if (isData(name)) view?.destroy();
      tab.remove();
      panel.remove();
      this.sheets.delete(name);
    }
    for (const name of paths) {
      const { view } = this.sheets.get(name) ?? this.addSheet(name);
      const wanted = project.isReadOnly(name) ? locked : [];
      if (view && !isData(name) && (lock.get(view.state) === locked) !== (wanted === locked)) {
        view.dispatch({ effects: lock.reconfigure(wanted) });
      }
      this.label(name);
    }
    const leftmost = this.list.querySelector("button")?.dataset.name ?? project.draft.names()[0];
    const next = this.sheets.has(this.selected) ? this.selected : leftmost;
    if (next) this.show(next);
  }

  private addSheet(name: string): Sheet {
    const id = `file-${this.serial++}`;
    const tab = h(
      "button",
      { type: "button", role: "tab", "aria-controls": id, "data-name": name, tabindex: "-1" },
      icon("lock"),
      icon("alert"),
      name,
      h("span", { class: "close", title: "Close the tab (Delete)" }, icon("close")),
    );
    tab.ariaSelected = "false";
    const whose = isData(name)
      ? "Your program can read this file, but not change it."
      : "Your teacher's file: you can read and use it, but not change it.";
    const note = h("p", { class: "whose" }, icon("lock"), whose);
    const panel = h("div", { role: "tabpanel", id, "aria-label": name, hidden: "" }, note);
    const sheet = { tab, panel };
    this.sheets.set(name, sheet);
    if (!isData(name) && this.list.childElementCount < UNASKED_TABS) this.addTab(sheet);
    return sheet;
  }

  private addTab({ tab, panel }: Sheet): void {
    if (tab.isConnected) return;
    this.list.append(tab);
    byId("editors").append(panel);
  }
}
