// The editor and the console over one draft. Its markup is web/internal/workbench.
import type { EditorState, Extension } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { session } from "../api.ts";
import { openConsole } from "../console/index.ts";
import { byId } from "../dom.ts";
import { type Draft, openDraft, type SaveState } from "../draft/index.ts";
import { type Diagnostic, marks, offsetOf, setMarkedLine, underline } from "../editor/marks.ts";
import { editorSetup } from "../editor/setup.ts";
import { notebookCells, watchCells } from "../notebook/index.ts";
import { watchPictures } from "../pictures/index.ts";
import { offerStepper } from "../stepper/index.ts";
import { tell } from "./ask.ts";
import { addMenuItem, enableCommands } from "./commands.ts";
import { Explorer } from "./explorer.ts";
import { FileTabs, type SourceFile } from "./files.ts";
import { givenIn, REPUBLISHED } from "./given.ts";
import { enableDividers } from "./panes.ts";
import { Project, type Refusal } from "./project.ts";
import { showSaveState } from "./save.ts";

export type { Diagnostic, SourceFile };

export interface WorkbenchOptions {
  /** The draft's route under /api/. */
  draftUrl: string;
  /** Names the person and the draft in this browser. */
  storageKey: string;
  language: string;
  /** The file that is run. */
  main: string;
  /** The file that is shown first, unless that is `main`. */
  first?: string | undefined;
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
  putFile(name: string, content: string): Refusal;
  removeFile(name: string): Refusal;
  isReadOnly(name: string): boolean;
  /** Hears when an open file's text changes, and when a file comes or goes. */
  onEdit(listener: () => void): void;
  showTree(): void;
  addMenuItem(label: string, action: () => void): HTMLButtonElement;
}

export async function openWorkbench(options: WorkbenchOptions): Promise<Workbench> {
  const root = byId("main");
  enableDividers(root.querySelector(".panes") ?? root);
  let saveState: SaveState = "saved";
  let onFiles = () => {};
  let onRefused = () => {};
  const draft = await openDraft({
    url: options.draftUrl,
    storageKey: options.storageKey,
    onState(state, detail) {
      if (state === "refused" && saveState !== "refused") onRefused();
      saveState = state;
      showSaveState(state, detail);
      options.onSaveState?.();
    },
    onFiles: () => onFiles(),
  });
  // Saving is what shows the way to sign in again, and what notices when that is done.
  session.addEventListener("signed-out", () => void draft.flush());

  const project = new Project(draft, options, givenIn(root));
  const editListeners: (() => void)[] = [];
  const edited = () => {
    for (const listener of editListeners) listener();
  };
  const tabs = new FileTabs(project, options.first ?? options.main, (name) => [
    editorSetup(name, root.nonce ?? "", () =>
      draft.files().flatMap((file) => (file.name === name ? [] : file.content)),
    ),
    marks,
    notebookCells(name),
    EditorView.updateListener.of((update) => {
      if (update.docChanged) edited();
      if (update.view.hasFocus) showPlace(update.state);
    }),
    options.extend?.(name) ?? [],
  ]);
  const explorer = new Explorer(project, tabs);
  onFiles = () => {
    project.changed();
    edited();
  };
  const renew = async (restore: boolean) => {
    // Whatever fails here, the save state goes on saying what is wrong.
    const copies = await project.renew(restore).catch(() => []);
    if (copies.length === 0) return;
    tell([
      `Your teacher's files cannot be changed. What you wrote is kept in ${copies.join(", ")}.`,
    ]);
  };
  onRefused = () => void renew(true);
  root.addEventListener(REPUBLISHED, () => void renew(false));
  if ((saveState as SaveState) === "refused") onRefused();

  const bench: Workbench = {
    options,
    draft,
    tabs,
    saveState: () => saveState,
    files: () => draft.files(),
    isReadOnly: (name) => project.isReadOnly(name),
    onEdit: (listener) => void editListeners.push(listener),
    reveal(file, line, column) {
      tabs.show(file);
      const view = draft.view(file);
      const anchor = view ? offsetOf(view.state.doc, line, column) : 0;
      view?.dispatch({ selection: { anchor }, scrollIntoView: true });
      view?.focus();
    },
    setDiagnostics(list) {
      for (const name of draft.names()) {
        const own = list.filter(({ file }) => file === name);
        const view = own.length > 0 ? tabs.open(name) : draft.view(name);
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
      view.dispatch({ effects: setMarkedLine.of(line) });
      // Not scrollIntoView, which on a phone would move the page away from the stepper.
      const { top, bottom } = view.lineBlockAt(offsetOf(view.state.doc, line));
      const { scrollTop, clientHeight } = view.scrollDOM;
      view.scrollDOM.scrollTop = Math.min(
        Math.max(scrollTop, bottom + 48 - clientHeight),
        top - 48,
      );
    },
    putFile: (name, content) => project.put(name, content),
    removeFile: (name) =>
      name === options.main ? `Your program starts in ${name}.` : project.remove(name),
    showTree: () => void explorer.showTree(true),
    addMenuItem,
  };
  enableCommands(bench);
  openConsole(bench);
  watchPictures();
  watchCells(options.main);
  offerStepper(bench);
  return bench;
}

function showPlace({ doc, selection }: EditorState): void {
  const { head } = selection.main;
  const line = doc.lineAt(head);
  byId("editor-place").textContent = `Line ${line.number}, column ${head - line.from + 1}`;
}
