// Brings notebooks into a page. What shows them is fetched when there is one.
import type { Extension } from "@codemirror/state";
import { ViewPlugin } from "@codemirror/view";
import { onSequence, onStart } from "../console/hooks.ts";
import type { NotebookEditor } from "./editor.ts";
import { isNotebook } from "./file.ts";

const OUTPUT_SEQUENCE = 7771;

const editors = new Map<string, Promise<NotebookEditor | undefined>>();

/** Shows a file's editor as cells if it is a notebook. If they cannot be fetched, it stays text. */
export function notebookCells(name: string): Extension {
  if (!isNotebook(name)) return [];
  return ViewPlugin.define((view) => {
    const editor = import("./editor.ts").then(
      ({ NotebookEditor }) => new NotebookEditor(name, view),
      () => undefined,
    );
    editors.set(name, editor);
    return {
      update({ docChanged, state, startState }) {
        const relocked = state.readOnly !== startState.readOnly;
        if (!docChanged && !relocked) return;
        void editor.then((cells) => {
          if (relocked || !cells?.shows(view.state.doc.toString())) cells?.refresh();
        });
      },
      destroy: () => void editor.then((cells) => cells?.destroy()),
    };
  });
}

/** Puts what a Run of the notebook `main` shows under its cells. */
export function watchCells(main: string): void {
  if (!isNotebook(main)) return;
  onStart(() => void editors.get(main)?.then((cells) => cells?.startRun()));
  onSequence(OUTPUT_SEQUENCE, (data) => void editors.get(main)?.then((c) => c?.receive(data)));
}
