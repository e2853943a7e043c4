// Keeps one CodeMirror view for each open file in step with the draft.

import { Annotation, type Extension, Prec, type Text, Transaction } from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import type { Op } from "./edit.ts";

/** Marks a transaction whose change the draft already has. */
const fromDraft = Annotation.define<true>();

export class Views {
  readonly #views = new Map<string, EditorView>();

  /** Replaces the file's earlier view, if it has one. */
  attach(
    file: string,
    doc: Text,
    parent: HTMLElement,
    extensions: Extension,
    onEdit: (op: Op) => void,
  ): EditorView {
    this.#close(file);
    const listener = EditorView.updateListener.of(({ view, transactions }) => {
      if (this.#views.get(file) !== view) return;
      for (const transaction of transactions) {
        if (transaction.docChanged && !transaction.annotation(fromDraft)) {
          onEdit({ kind: "change", file, changes: transaction.changes });
        }
      }
    });
    // First among the listeners, so that the page's own find the change in the draft.
    const view = new EditorView({ doc, parent, extensions: [Prec.highest(listener), extensions] });
    this.#views.set(file, view);
    return view;
  }

  /** Shows an op that was not typed in a view. Undo leaves it alone. */
  follow(op: Op): void {
    if (op.kind === "remove") this.#close(op.file);
    if (op.kind !== "change") return;
    this.#views.get(op.file)?.dispatch({
      changes: op.changes,
      annotations: [
        fromDraft.of(true),
        Transaction.remote.of(true),
        Transaction.addToHistory.of(false),
      ],
      filter: false,
    });
  }

  #close(file: string): void {
    this.#views.get(file)?.destroy();
    this.#views.delete(file);
  }
}
