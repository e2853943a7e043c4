// The teacher's editor and console, in a tab beside the task.
import type { EditorView } from "@codemirror/view";
import { announce, byId, fill, h } from "../dom.ts";
import type { Draft } from "../draft/index.ts";
import { enableTabs, selectTab } from "../tabs.ts";
import type { ConsoleState } from "../wall/types.ts";
import type { FileTabs, SourceFile } from "../workspace/files.ts";
import { showConsole } from "./console.ts";
import { Copier } from "./copy.ts";
import { desk } from "./desk.ts";
import { openMirror, reflect } from "./mirror.ts";

interface Screen {
  presenter: string;
  files: SourceFile[];
  omitted: string[];
  console: ConsoleState;
}

declare module "./desk.ts" {
  interface DeskParts {
    front: Screen | null;
  }
}

class Front {
  private readonly tab = h(
    "button",
    { id: "front-tab", type: "button", role: "tab", "aria-controls": "front-panel" },
    "Teacher's screen",
  );
  private readonly list = h("div", { role: "tablist", "aria-label": "Teacher's files" });
  private readonly editors = h("div", { class: "editors" });
  private readonly omitted = h("p", { class: "muted" });
  private readonly console = h("div", {
    class: "screen",
    role: "region",
    "aria-label": "Teacher's console",
    tabindex: "0",
  });
  private readonly panel: HTMLElement;
  private readonly files = new Map<string, { tab: HTMLElement; view: EditorView }>();
  private serial = 0;

  constructor(copier: Copier) {
    const copy = h("button", { class: "button small primary" }, "Copy to my editor");
    copy.onclick = () => {
      for (const [name, { tab, view }] of this.files) {
        if (tab.ariaSelected === "true") copier.copy(name, view.state.doc.toString());
      }
    };
    this.panel = h(
      "div",
      { id: "front-panel", class: "front", role: "tabpanel", "aria-labelledby": this.tab.id },
      h("div", { class: "pane-bar" }, this.list, copy),
      this.editors,
      this.omitted,
      this.console,
    );
    enableTabs(this.list);
    byId("task-tabs").append(this.tab);
    byId("task-panel").after(this.panel);
    selectTab(this.tab);
  }

  draw({ presenter, files, omitted, console }: Screen): void {
    for (const [name, { tab, view }] of this.files) {
      if (files.some((file) => file.name === name)) continue;
      tab.remove();
      view.dom.parentElement?.remove();
      view.destroy();
      this.files.delete(name);
    }
    let typedIn: HTMLElement | undefined;
    const main = byId("main").dataset.main;
    const mainFirst = files.toSorted((a, b) => Number(b.name === main) - Number(a.name === main));
    for (const { name, content } of mainFirst) {
      const { tab, view } = this.files.get(name) ?? this.add(name, content);
      if (reflect(view, content, presenter)) typedIn = tab;
    }
    const chosen = this.list.querySelector<HTMLElement>("[aria-selected=true]");
    const [first] = this.files.values();
    const shown = typedIn ?? chosen ?? first?.tab;
    if (shown) selectTab(shown);
    this.omitted.hidden = omitted.length === 0;
    fill(this.omitted, `Too long to show here: ${omitted.join(", ")}`);
    this.console.classList.toggle("unused", !console.output && !console.running);
    showConsole(this.console, console);
  }

  close(): void {
    for (const { view } of this.files.values()) view.destroy();
    if (!this.panel.hidden) selectTab(byId("task-tab"));
    this.tab.remove();
    this.panel.remove();
  }

  private add(name: string, content: string): { tab: HTMLElement; view: EditorView } {
    const id = `front-file-${this.serial++}`;
    const tab = h("button", { role: "tab", id: `${id}-tab`, "aria-controls": id }, name);
    const panel = h("div", { role: "tabpanel", id, "aria-labelledby": tab.id });
    this.list.append(tab);
    this.editors.append(panel);
    const file = { tab, view: openMirror(panel, name, content) };
    this.files.set(name, file);
    return file;
  }
}

export function showFront(draft: Draft, files: FileTabs, owner: string): void {
  const copier = new Copier(draft, files, owner);
  let front: Front | undefined;
  desk.on("front", (screen) => {
    if (!screen) {
      front?.close();
      front = undefined;
      return;
    }
    if (!front) announce(`${screen.presenter} is showing their editor to the class.`);
    front ??= new Front(copier);
    front.draw(screen);
  });
}
