// The draft's files: a tab and an editor for each, and adding and removing them.
import { type Extension, StateEffect } from "@codemirror/state";
import type { EditorView } from "@codemirror/view";
import { byId, h } from "../dom.ts";
import type { Draft } from "../draft/index.ts";
import { loadLanguage } from "../editor/language.ts";
import { editorSetup } from "../editor/setup.ts";
import { enableTabs, selectTab } from "../tabs.ts";

export interface SourceFile {
  name: string;
  content: string;
}

interface OpenFile {
  tab: HTMLElement;
  panel: HTMLElement;
  /** Made when the tab is first chosen. */
  view?: EditorView;
}

export class FileTabs {
  private readonly list = byId("file-tabs");
  private readonly open = new Map<string, OpenFile>();
  private selected = "";
  private serial = 0;

  /** main names the file to show first. extend gives what its editor has besides the usual. */
  constructor(
    private readonly draft: Draft,
    private readonly main: string,
    private readonly nonce: string,
    private readonly extend: (name: string) => Extension = () => [],
  ) {
    byId("editors").replaceChildren();
    enableTabs(this.list, (tab) => this.show(tab.textContent ?? ""));
    this.enableAdding();
    this.enableRemoving();
    this.update();
  }

  /** Brings the tabs in line with the draft's list of files. */
  update(): void {
    const names = this.draft.names();
    names.sort((a, b) => Number(b === this.main) - Number(a === this.main));
    for (const [name, file] of this.open) {
      if (names.includes(name)) continue;
      file.tab.remove();
      file.panel.remove();
      this.open.delete(name);
    }
    for (const name of names) if (!this.open.has(name)) this.addTab(name);
    byId("remove-file").hidden = names.length < 2;
    for (const id of ["add-file", "remove-file"]) {
      byId<HTMLButtonElement>(id).disabled = this.draft.readOnly;
    }
    this.show(this.open.has(this.selected) ? this.selected : (names[0] ?? ""));
  }

  private addTab(name: string): void {
    const id = `file-${this.serial++}`;
    const tab = h(
      "button",
      { type: "button", role: "tab", id: `${id}-tab`, "aria-controls": id },
      name,
    );
    const panel = h("div", { role: "tabpanel", id, "aria-labelledby": tab.id });
    this.list.append(tab);
    byId("editors").append(panel);
    this.open.set(name, { tab, panel });
  }

  show(name: string): void {
    const file = this.open.get(name);
    if (!file) return;
    this.selected = name;
    selectTab(file.tab);
    this.draft.choose(name);
    if (file.view) return;
    const extensions = [editorSetup(name, this.nonce), this.extend(name)];
    const view = this.draft.attach(name, file.panel, extensions);
    file.view = view;
    void loadLanguage(name).then((language) => {
      if (language) view.dispatch({ effects: StateEffect.appendConfig.of(language) });
    });
  }

  /** The name of the file that is shown. */
  get current(): string {
    return this.selected;
  }

  private focusEditor(): void {
    this.open.get(this.selected)?.view?.focus();
  }

  private enableAdding(): void {
    const input = byId<HTMLInputElement>("new-file-name");
    input.addEventListener("input", () => {
      const typed = input.value.toLowerCase();
      const taken = this.draft.names().some((name) => name.toLowerCase() === typed);
      input.setCustomValidity(taken ? "You already have a file with this name." : "");
    });
    ask("add-file", () => {
      input.value = "";
      return () => {
        this.draft.add(input.value);
        this.show(input.value);
        this.focusEditor();
      };
    });
  }

  private enableRemoving(): void {
    ask("remove-file", () => {
      const name = this.selected;
      byId("removed-file-name").textContent = name;
      return () => {
        if (this.open.has(name)) this.draft.remove(name);
        this.focusEditor();
      };
    });
  }
}

/** Makes a button open its dialog. prepare fills it in, and returns what confirming does. */
function ask(id: string, prepare: () => () => void): void {
  const dialog = byId<HTMLDialogElement>(`${id}-dialog`);
  byId(`${id}-cancel`).onclick = () => dialog.close();
  byId(id).onclick = () => {
    const confirmed = prepare();
    dialog.onsubmit = (event) => {
      event.preventDefault();
      dialog.close();
      confirmed();
    };
    dialog.showModal();
  };
}
