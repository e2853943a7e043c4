// The files of a starter or a solution, one at a time in a code editor.
import { Compartment, EditorState } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { fill, h } from "../dom.ts";
import { loadLanguage } from "../editor/language.ts";
import { editorSetup } from "../editor/setup.ts";
import { enableTabs, selectTab } from "../tabs.ts";
import { button, type Editing } from "./controls.ts";
import type { SourceFile } from "./types.ts";

export class Program {
  private readonly tabs = h("div", { role: "tablist", "aria-label": "Files" });
  private readonly panels = h("div", { class: "author-code" });
  private views = new Map<SourceFile, EditorView>();
  private selected: SourceFile | undefined;

  constructor(
    private readonly root: HTMLElement,
    private readonly files: SourceFile[],
    private readonly editing: Editing,
    private readonly nonce: string,
  ) {
    const tools = [
      button("New file", () => this.add()),
      button("Rename", () => this.askToRename()),
      button("Delete", () => this.remove()),
    ];
    for (const tool of tools) tool.classList.add("quiet");
    const offered = editing.editable && !editing.fixedFiles ? tools : [];
    const bar = h("div", { class: "pane-bar" }, this.tabs, ...offered);
    fill(root, bar, this.panels);
    enableTabs(this.tabs, (tab) => {
      this.selected = files[Number(tab.dataset.at)];
    });
    this.show(files.find((file) => /^main\./i.test(file.name)));
  }

  /** Renames a file if there is one, unless the new name is taken. */
  rename(from: string, to: string): void {
    const file = this.files.find(({ name }) => name === from);
    if (!file || this.files.some(({ name }) => name === to)) return;
    file.name = to;
    this.forget(file);
    this.editing.changed();
    this.show(file);
  }

  destroy(): void {
    for (const file of this.views.keys()) this.forget(file);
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
    this.forget(file);
    this.editing.changed();
    this.show();
  }

  private show(selected = this.files[0]): void {
    this.selected = selected;
    fill(this.tabs);
    fill(this.panels, !selected && h("p", { class: "reading muted" }, "No files. Press New file."));
    let chosen: HTMLElement | undefined;
    for (const [at, file] of this.files.entries()) {
      const id = `${this.root.id}-file-${at}`;
      const attributes = { type: "button", role: "tab", "aria-controls": id, "data-at": `${at}` };
      const tab = h("button", attributes, file.name);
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
        EditorState.readOnly.of(!this.editing.editable),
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
