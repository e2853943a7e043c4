// The editor and the console over one draft. Its markup is web/internal/workbench.
import type { Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { session } from "../api.ts";
import { openConsole } from "../console/index.ts";
import { byId, h } from "../dom.ts";
import { type Draft, openDraft, type SaveState } from "../draft/index.ts";
import {
  type Diagnostic,
  markedLine,
  offsetOf,
  setMarkedLine,
  underline,
} from "../editor/marks.ts";
import { FileTabs, type SourceFile } from "./files.ts";
import { showSaveState } from "./save.ts";

export type { Diagnostic, SourceFile };

export interface WorkbenchOptions {
  /** The draft's route under /api/. */
  draftUrl: string;
  /** Names the person and the draft in this browser. */
  storageKey: string;
  language: string;
  /** The file that is run, and shown first. */
  main: string;
  /** Whether this server has the language. */
  runnable: boolean;
  exercise?: string | undefined;
  course?: string | undefined;
  /** What a file's editor has besides the usual. */
  extend?(name: string): Extension;
  onSaveState?(): void;
}

export interface Workbench {
  readonly options: WorkbenchOptions;
  readonly draft: Draft;
  readonly tabs: FileTabs;
  saveState(): SaveState;
  /** What is on screen, saved or not. */
  files(): SourceFile[];
  /** Shows a file, and puts the cursor and the focus there. Lines and columns count from 1. */
  reveal(file: string, line: number, column?: number): void;
  /** Replaces all underlines. */
  setDiagnostics(list: readonly Diagnostic[]): void;
  /** Shows a file with one line marked, and leaves the focus alone. null takes the mark away. */
  markLine(file: string, line: number | null): void;
  /** Adds a file or replaces its text. Returns why it could not, or undefined. */
  putFile(name: string, content: string): string | undefined;
  addMenuItem(label: string, action: () => void): HTMLButtonElement;
}

export async function openWorkbench(options: WorkbenchOptions): Promise<Workbench> {
  let saveState: SaveState = "saved";
  let onFiles = () => {};
  const draft = await openDraft({
    url: options.draftUrl,
    storageKey: options.storageKey,
    onState(state, detail) {
      saveState = state;
      showSaveState(state, detail);
      options.onSaveState?.();
    },
    onFiles: () => onFiles(),
  });
  // Saving is what shows the way to sign in again, and what notices when that is done.
  session.addEventListener("signed-out", () => void draft.flush());
  const tabs = new FileTabs(draft, options.main, byId("main").nonce ?? "", (name) => [
    markedLine,
    options.extend?.(name) ?? [],
  ]);
  onFiles = () => tabs.update();

  const bench: Workbench = {
    options,
    draft,
    tabs,
    saveState: () => saveState,
    files: () => draft.files(),
    reveal(file, line, column) {
      tabs.show(file);
      const view = draft.view(file);
      const anchor = view ? offsetOf(view.state.doc, line, column) : 0;
      view?.dispatch({ selection: { anchor }, scrollIntoView: true });
      view?.focus();
    },
    setDiagnostics(list) {
      for (const name of draft.names()) {
        const view = draft.view(name);
        const own = list.filter(({ file }) => file === name);
        if (view) underline(view, own);
      }
    },
    markLine(file, line) {
      for (const name of draft.names()) {
        draft.view(name)?.dispatch({ effects: setMarkedLine.of(null) });
      }
      if (line === null) return;
      tabs.show(file);
      const view = draft.view(file);
      if (!view) return;
      const scroll = EditorView.scrollIntoView(offsetOf(view.state.doc, line), { yMargin: 48 });
      view.dispatch({ effects: [setMarkedLine.of(line), scroll] });
    },
    putFile(name, content) {
      if (draft.readOnly) return "The editor is paused.";
      draft.write(name, content);
      return undefined;
    },
    addMenuItem(label, action) {
      const item = h("button", { type: "button", class: "button quiet" }, label);
      item.onclick = () => {
        byId<HTMLDetailsElement>("editor-menu").open = false;
        action();
      };
      byId("editor-menu-items").append(item);
      return item;
    },
  };
  openConsole(bench);
  document.addEventListener("keydown", (event) => {
    if (!(event.ctrlKey || event.metaKey) || !["Enter", "s"].includes(event.key)) return;
    event.preventDefault();
    if (event.key === "s") void draft.flush();
    else if (!event.repeat) byId("run").click();
  });
  return bench;
}
