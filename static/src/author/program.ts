// The files of a starter or a solution, one at a time in a code editor.
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { fill, h } from "../dom.ts";
import { loadLanguage } from "../editor/language.ts";
import { editorSetup } from "../editor/setup.ts";
import { isNotebook } from "../notebook/file.ts";
import { enableTabs, selectTab } from "../tabs.ts";
import { button, type Editing } from "./controls.ts";
import type { SourceFile } from "./types.ts";

export class Program {
  private readonly tabs = h("div", { role: "tablist", "aria-label": "Files" });
  private readonly panels = h("div", { class: "author-code" });
  private views = new Map<SourceFile, EditorView>();
  private selected: SourceFile | undefined;
  private readonly lock = h("input", { type: "checkbox" });

  /** `locks` names the read-only files. An author chooses them; with fixed files, they hold. */
  constructor(
    private readonly root: HTMLElement,
    private readonly files: SourceFile[],
    private readonly editing: Editing,
    private readonly nonce: string,
    private readonly locks?: { read_only?: string[] },
  ) {
    const tools = [
      button("New file", () => this.add()),
      button("Rename", () => this.askToRename()),
      button("Delete", () => this.remove()),
    ];
    for (const tool of tools) tool.classList.add("quiet");
    const offered = editing.editable && !editing.fixedFiles ? tools : [];
    const bar = h("div", { class: "pane-bar" }, this.tabs, ...offered);
    const choice = h(
      "label",
      { class: "author-lock" },
      this.lock,
      "Students can read this file, but not change it",
    );
    this.lock.disabled = !editing.editable;
    this.lock.onchange = () => {
      this.setLocked(this.selected?.name ?? "", this.lock.checked);
      editing.changed();
    };
    fill(root, bar, this.panels, locks && !editing.fixedFiles && choice);
    enableTabs(this.tabs, (tab) => {
      this.selected = files[Number(tab.dataset.at)];
      this.lock.checked = this.isLocked(this.selected?.name);
    });
    const own = editing.fixedFiles ? files.filter(({ name }) => !this.isLocked(name)) : files;
    this.show(own.find((file) => /^main\./i.test(file.name)) ?? own[0]);
  }

  /** Renames a file if there is one, unless the new name is taken. `convert` changes its text too. */
  rename(from: string, to: string, convert = (text: string) => text): void {
    const file = this.files.find(({ name }) => name === from);
    if (!file || this.files.some(({ name }) => name === to)) return;
    file.name = to;
    file.content = convert(file.content);
    this.setLocked(to, this.isLocked(from));
    this.forget(file);
    this.editing.changed();
    this.show(file);
  }

  /** Shows the files after somebody else has added one. */
  refresh(): void {
    this.editing.changed();
    this.show(this.selected);
  }

  destroy(): void {
    for (const file of this.views.keys()) this.forget(file);
  }

  private isLocked(name = ""): boolean {
    return this.locks?.read_only?.includes(name) ?? false;
  }

  private holds(file: SourceFile): boolean {
    return Boolean(this.editing.fixedFiles) && this.isLocked(file.name);
  }

  /** Also drops the names of files that are gone. */
  private setLocked(name: string, locked: boolean): void {
    if (!this.locks) return;
    const names = this.files.map((file) => file.name);
    this.locks.read_only = names.filter((one) => (one === name ? locked : this.isLocked(one)));
  }

  private forget(file: SourceFile): void {
    this.views.get(file)?.destroy();
    this.views.delete(file);
  }

  private askForName(question: string, name: string): string | undefined {
    const answer = prompt(question, name)?.trim();
    if (!answer || !this.files.some((file) => file.name === answer && file.name !== name)) {
      return answer;
    }
    return this.askForName(`There is a file ${answer} already. Choose another name:`, name);
  }

  private add(): void {
    const name = this.askForName("Name of the new file, such as helpers.py:", "");
    if (!name) return;
    const file = { name, content: "" };
    this.files.push(file);
    this.editing.changed();
    this.show(file);
    this.views.get(file)?.focus();
  }

  private askToRename(): void {
    const from = this.selected?.name;
    const to = from && this.askForName(`New name for ${from}:`, from);
    if (from && to) this.rename(from, to);
  }

  private remove(): void {
    const file = this.selected;
    if (!file || !confirm(`Delete ${file.name}?`)) return;
    this.files.splice(this.files.indexOf(file), 1);
    this.setLocked(file.name, false);
    this.forget(file);
    this.editing.changed();
    this.show();
  }

  private show(selected = this.files[0]): void {
    // A notebook's cells lie beside its editor, in a panel that is about to go.
    for (const file of this.files) if (isNotebook(file.name)) this.forget(file);
    this.selected = selected;
    this.lock.checked = this.isLocked(selected?.name);
    fill(this.tabs);
    fill(this.panels, !selected && h("p", { class: "reading muted" }, "No files. Press New file."));
    let chosen: HTMLElement | undefined;
    for (const [at, file] of this.files.entries()) {
      const id = `${this.root.id}-file-${at}`;
      const attributes = { type: "button", role: "tab", "aria-controls": id, "data-at": `${at}` };
      const tab = h("button", attributes, file.name, this.holds(file) && " (read-only)");
      this.tabs.append(tab);
      const panel = { id, role: "tabpanel", "aria-label": file.name };
      this.panels.append(h("div", panel, this.viewOf(file).dom));
      if (file === selected) chosen = tab;
    }
    if (chosen) selectTab(chosen);
  }

  private viewOf(file: SourceFile): EditorView {
    const known = this.views.get(file);
    if (known) return known;
    const language = new Compartment();
    const view = new EditorView({
      doc: file.content,
      extensions: [
        editorSetup(file.name, this.nonce),
        language.of([]),
        this.editing.extend?.(file.name) ?? [],
        EditorState.readOnly.of(!this.editing.editable || this.holds(file)),
        EditorView.updateListener.of(({ docChanged, state }) => {
          if (!docChanged) return;
          file.content = state.doc.toString();
          this.editing.changed();
        }),
      ],
    });
    this.views.set(file, view);
    void loadLanguage(file.name).then(
      (mode) => mode && view.dispatch({ effects: language.reconfigure(mode) }),
    );
    return view;
  }
}
