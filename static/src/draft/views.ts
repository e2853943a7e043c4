// Keeps one CodeMirror view for each open file in step with the draft.

import {
  Annotation,
  Compartment,
  EditorState,
  type Extension,
  Prec,
  type Text,
  Transaction,
} from "@codemirror/state";
import { EditorView } from "@codemirror/view";
import { type RemoteCursor, remoteCursors, setCursors } from "../editor/cursors.ts";
import type { Op } from "./edit.ts";
import type { Cursor, Peer } from "./peers.ts";

/** Marks a transaction whose change the draft already has. */
const fromDraft = Annotation.define<true>();

const lock = new Compartment();
/** The filter is for commands that do not ask whether the state is read-only. */
const locked = [EditorState.readOnly.of(true), EditorState.changeFilter.of(() => false)];

export interface ViewListener {
  onEdit(op: Op): void;
  /** `cursor` has changed. */
  onMove(): void;
}

export class Views {
  readonly #views = new Map<string, EditorView>();
  #current = "";
  #readOnly = false;

  constructor(private readonly listener: ViewListener) {}

  get(file: string): EditorView | undefined {
    return this.#views.get(file);
  }

  /** The selection in the file that was last chosen or had the focus. */
  get cursor(): Cursor | undefined {
    const selection = this.#views.get(this.#current)?.state.selection.main;
    return selection && { file: this.#current, anchor: selection.anchor, head: selection.head };
  }

  get focused(): boolean {
    return [...this.#views.values()].some((view) => view.hasFocus);
  }

  get readOnly(): boolean {
    return this.#readOnly;
  }

  set readOnly(on: boolean) {
    this.#readOnly = on;
    for (const view of this.#views.values()) {
      view.dispatch({ effects: lock.reconfigure(on ? locked : []) });
    }
  }

  choose(file: string): void {
    this.#current = file;
    this.listener.onMove();
  }

  /** Replaces the file's earlier view, if it has one. */
  attach(
    file: string,
    doc: Text,
    peers: readonly Peer[],
    parent: HTMLElement,
    extensions: Extension,
  ): EditorView {
    this.#close(file);
    const listener = EditorView.updateListener.of((update) => {
      const { view, transactions } = update;
      if (this.#views.get(file) !== view) return;
      for (const transaction of transactions) {
        if (transaction.docChanged && !transaction.annotation(fromDraft)) {
          this.listener.onEdit({ kind: "change", file, changes: transaction.changes });
        }
      }
      if (view.hasFocus && (update.selectionSet || update.focusChanged)) this.choose(file);
    });
    const view = new EditorView({
      doc,
      parent,
      extensions: [
        // First among the listeners, so that the page's own find the change in the draft.
        Prec.highest(listener),
        lock.of(this.#readOnly ? locked : []),
        remoteCursors,
        extensions,
      ],
    });
    view.dispatch({ effects: setCursors.of(cursorsIn(file, peers)) });
    this.#views.set(file, view);
    return view;
  }

  showPeers(peers: readonly Peer[]): void {
    for (const [file, view] of this.#views) {
      view.dispatch({ effects: setCursors.of(cursorsIn(file, peers)) });
    }
  }

  /** Scrolls to a cursor, if it is out of sight. */
  reveal({ file, head }: Cursor): void {
    const view = this.#views.get(file);
    const position = Math.min(head, view?.state.doc.length ?? 0);
    view?.dispatch({ effects: EditorView.scrollIntoView(position, { yMargin: 48 }) });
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

  close(): void {
    for (const file of [...this.#views.keys()]) this.#close(file);
  }

  #close(file: string): void {
    this.#views.get(file)?.destroy();
    this.#views.delete(file);
  }
}

function cursorsIn(file: string, peers: readonly Peer[]): RemoteCursor[] {
  return peers.flatMap(({ name, self, cursor }) =>
    !self && cursor?.file === file ? { name, anchor: cursor.anchor, head: cursor.head } : [],
  );
}
